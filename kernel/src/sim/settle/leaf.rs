//! The whole settling of an attribute on which nothing depends: no queue, and no list to sort.

use crate::{
    aggregate::LAST_CHANNEL,
    id::AttributeId,
    num::Num,
    sim::Sim,
    state::{Attribute, Row},
};

impl Sim<'_> {
    /// Writes a leaf's base and settles it. Returns its old and new current values if they differ.
    ///
    /// Nothing else may be waiting to be settled, so its bounds have not moved.
    #[inline(always)]
    pub(in crate::sim) fn update_leaf(
        &mut self,
        row: Row,
        attribute: AttributeId,
        write: impl FnOnce(&Self, Num) -> Num,
    ) -> Option<[Num; 2]> {
        let place = self.state.attribute_place(row, attribute)?;
        let Attribute { base: old_base, current: old, .. } = self.state.list(row)[place];
        let (def, view) = (&self.defs.attributes[attribute.index()], self.view());
        let bounds = view.bounds(row, def, |_| false);
        let base = bounds.hold(write(self, old_base));
        let new = view.finish(def, view.through(row, attribute, base, LAST_CHANNEL, &()), bounds);
        if new != old || base != old_base {
            self.state.edit(row, place, |it: &mut Attribute| (it.base, it.current) = (base, new));
        }
        (new != old).then_some([old, new])
    }
}
