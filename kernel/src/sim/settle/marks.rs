//! Notes what an operation has changed, for the settling to follow.

use super::{
    lists::{Runs, Stale, Touched},
    pending::Node,
};
use crate::{
    aggregate::LAST_CHANNEL,
    id::{AttributeId, GlobalId},
    rules::defs::{AttributeDef, EffectDef, Role, Signals, SourceGone, VertexId, bit},
    sim::{Sim, View},
    state::{Attribute, Container, Row, Run},
};

/// False if no other value can depend on this attribute of this entity.
#[inline]
pub(in crate::sim) fn is_followed(own: &Container, def: &AttributeDef) -> bool {
    (own.summary.follows.attributes | own.followed_remotely.attributes) & def.plan.bit != 0
        || own.has_any(&def.plan.bounded)
}

impl Sim<'_> {
    #[inline]
    pub(in crate::sim) fn mark(&mut self, vertex: VertexId, row: Row) {
        self.work.settling.pending.push(Node { vertex, row, serial: 0 });
    }

    /// Marks an instance's live expressions.
    #[inline]
    pub(in crate::sim) fn mark_instance(&mut self, def: &EffectDef, row: Row, serial: u64) {
        for &vertex in &def.plan.own {
            self.work.settling.pending.push(Node { vertex, row, serial });
        }
    }

    /// As [`Self::mark_instance`], for one whose source may have gone.
    pub(in crate::sim) fn mark_source_change(&mut self, def: &EffectDef, row: Row, serial: u64) {
        self.mark_instance(def, row, serial);
        if def.source_gone == SourceGone::Remove {
            self.work.settling.untils.push((row, serial));
        }
    }

    /// Marks what depends on an effect's being on the entity, and on its stacks.
    #[inline]
    pub(in crate::sim) fn mark_holder(&mut self, def: &EffectDef, row: Row) {
        for modifier in &def.plan.modifiers {
            let stale = Stale::channel(modifier.term.channel);
            match self.touch_attribute(row, modifier.attribute) {
                Some(entry) => self.mark_stale(entry, stale),
                None => self.mark_vertices(row, modifier.attribute, stale),
            }
        }
        if self.may_follow(row, def.plan.changes.signals) {
            def.plan.signals.iter().for_each(|&vertex| self.mark(vertex, row));
        }
        self.recheck_runs_reading(row);
    }

    /// False if marking these tags or stacks of the entity would change nothing.
    ///
    /// A batch marks everything: an earlier operation of it may have cut a cycle that must be settled again.
    #[inline]
    pub(in crate::sim) fn may_follow(&self, row: Row, signals: Signals) -> bool {
        let own = self.state.container(row);
        let followed = own.summary.follows.signals.union(own.followed_remotely.signals);
        followed.meets(self.state.with_qualifiers(signals)) || self.work.settling.batch
    }

    #[inline]
    pub(in crate::sim) fn mark_stale(&mut self, entry: usize, stale: Stale) {
        let touched = &mut self.work.settling.touched[entry];
        if self.work.settling.batch {
            let Touched { row, attribute, .. } = *touched;
            self.mark_vertices(row, attribute, stale);
        } else {
            touched.stale = touched.stale.union(stale);
        }
    }

    /// A modifier that has changed needs no successor if nothing follows its attribute. Returns whether
    /// this is one, and its attribute will be worked out last.
    #[inline(always)]
    pub(super) fn leave_for_last(&mut self, role: Role, row: Row) -> bool {
        let Role::Modifier(effect, place) = role else { return false };
        let modifier = &self.defs.effects[effect.index()].modifiers[place as usize];
        let def = &self.defs.attributes[modifier.attribute.index()];
        let own = self.state.container(row);
        if self.work.settling.batch || is_followed(own, def) {
            return false;
        }
        if let Some((place, &record)) = own.attribute(modifier.attribute) {
            let entry = self.touch(row, place, record);
            let stale = &mut self.work.settling.touched[entry].stale;
            *stale = stale.union(Stale::channel(modifier.channel));
        }
        true
    }

    /// Makes nodes of the touched attributes that something follows.
    #[inline]
    pub(in crate::sim) fn mark_followed(&mut self) {
        for entry in 0..self.work.settling.touched.len() {
            let Touched { row, attribute, stale, .. } = self.work.settling.touched[entry];
            if is_followed(self.state.container(row), &self.defs.attributes[attribute.index()]) {
                self.mark_vertices(row, attribute, stale);
            }
        }
    }

    #[inline(never)]
    fn mark_vertices(&mut self, row: Row, attribute: AttributeId, stale: Stale) {
        let defs = self.defs;
        let plan = &defs.attributes[attribute.index()].plan;
        if stale.has_base() {
            self.mark(plan.first, row);
        }
        for &vertex in &plan.vertices {
            match defs.plan.vertices[vertex as usize].role {
                Role::Upto(_, channel) if stale.reaches(channel) => self.mark(vertex, row),
                Role::Current(_) if stale.reaches(LAST_CHANNEL) => self.mark(vertex, row),
                _ => {}
            }
        }
    }

    pub(in crate::sim) fn mark_global(&mut self, global: GlobalId) {
        if let Some(vertex) = self.defs.plan.globals[global.index()] {
            self.mark_successors(Node { vertex, row: Row::WORLD, serial: 0 });
        }
        if self.state.count::<Run>() > 0 {
            self.work.settling.rechecks.push(Runs::Reading(Row::WORLD));
        }
    }

    /// Marks what depends on an attribute that has come or gone, whatever its value.
    pub(in crate::sim) fn mark_presence(&mut self, row: Row, attribute: AttributeId) {
        for &vertex in &self.defs.attributes[attribute.index()].plan.vertices {
            self.mark_successors(Node { vertex, row, serial: 0 });
        }
        self.retest_readers(row, bit(attribute));
    }

    /// Has each `until`, and each running ability's `while`, tested that may read an attribute.
    #[inline]
    pub(in crate::sim) fn retest_readers(&mut self, row: Row, bit: u64) {
        if self.state.container(row).summary.tests.reads(bit) {
            self.retest_untils(row, bit);
        }
        self.recheck_runs_reading(row);
    }

    #[inline(never)]
    fn retest_untils(&mut self, row: Row, bit: u64) {
        for instance in self.state.instances(row) {
            if instance.summary(row.entity, self.defs).tests.reads(bit) {
                self.work.settling.untils.push((row, instance.serial));
            }
        }
    }

    /// Has the runs tested whose `while` may read this entity.
    #[inline]
    pub(in crate::sim) fn recheck_runs_reading(&mut self, row: Row) {
        if self.state.container(row).watched {
            self.work.settling.rechecks.push(Runs::Reading(row));
        }
    }

    /// Has the entity's own runs tested, since it may have lost an ability.
    #[inline]
    pub(in crate::sim) fn recheck_own_runs(&mut self, row: Row) {
        if !self.state.list::<Run>(row).is_empty() {
            self.work.settling.rechecks.push(Runs::Of(row));
        }
    }

    /// The place of the settling's entry for an attribute, if the entity has it. The first call makes it.
    #[inline]
    pub(in crate::sim) fn touch_attribute(&mut self, row: Row, id: AttributeId) -> Option<usize> {
        let (place, &record) = self.state.container(row).attribute(id)?;
        Some(self.touch(row, place, record))
    }

    #[inline(always)]
    pub(in crate::sim) fn touch(&mut self, row: Row, place: usize, record: Attribute) -> usize {
        let Attribute { id: attribute, touch, base: written, current: old, .. } = record;
        let touched = &mut self.work.settling.touched;
        if touched.get(touch as usize).is_some_and(|entry| entry.is(row, attribute)) {
            return touch as usize;
        }
        let entry = touched.len();
        self.state.note_touch(row, place, entry as u32);
        let (place, stale) = (place as u16, Stale::NOTHING);
        touched.push(Touched {
            row,
            attribute,
            place,
            fresh: false,
            stale,
            written,
            old,
            new: old,
        });
        entry
    }

    fn mark_successors(&mut self, node: Node) {
        let view = View { defs: self.defs, state: self.state, math: &self.math };
        view.each_successor(node, |next| self.work.settling.pending.push(next));
    }
}
