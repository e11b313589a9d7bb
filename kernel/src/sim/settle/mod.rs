//! Brings everything that depends on a change up to date, each thing once and after its inputs.
//!
//! 1. An operation *marks* what it has changed (`marks`). A changed attribute gets an entry in the
//!    list of touched ones. A tag or an instance's expression becomes a pending *node*: a vertex of
//!    the rules' graph, on one entity. What nothing on the entity follows is not marked.
//! 2. The touched attributes that something follows become pending nodes too.
//! 3. The lowest pending node is evaluated (`nodes`). If it has changed, its `successors` are pending.
//!    Nodes that the rules alone cannot order are settled together (`cycles`).
//! 4. The other touched attributes are nobody's input, so each is worked out last, as it is reported.

mod cycles;
mod lists;
mod marks;
mod nodes;
mod pending;
mod successors;

pub(super) use self::{
    lists::{Relinked, Runs, Settling, Stale, Switched, Touched},
    marks::is_followed,
    nodes::update_unfollowed,
};
use super::{Sim, View};

impl Sim<'_> {
    /// Settles all nodes that are pending, and reports nothing.
    #[inline(never)]
    pub(super) fn propagate(&mut self) {
        while let Some(node) = self.work.settling.pending.pop(self.state) {
            let vertex = &self.defs.plan.vertices[node.vertex as usize];
            if !vertex.possible_cycle.is_empty() {
                self.settle_possible_cycle(node);
            } else if self.update_as(vertex.role, node)
                && !self.leave_for_last(vertex.role, node.row)
            {
                let view = View { defs: self.defs, state: self.state, math: &self.math };
                view.successors_of(vertex, node, |next| self.work.settling.pending.push(next));
            }
        }
    }
}
