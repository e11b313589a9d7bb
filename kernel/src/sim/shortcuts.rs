//! The two shortcuts of the simulation.
//!
//! Most changes reach nothing else: no other value follows them on that entity. A settling's lists
//! would then hold only what the operation already knows, so these two functions work it out and
//! report it directly. Each asks the entity's summary, and otherwise goes the long way. Both give the
//! same events in the same order as that, which a test holds by switching them off.

use super::{
    Sim,
    read::Values,
    settle::{is_followed, update_unfollowed},
    writes::BaseChange,
};
use crate::{
    id::Entity,
    rules::defs::{EffectDef, Followed},
    state::Row,
};

impl Sim<'_> {
    /// Changes one base, and settles.
    ///
    /// The shortcut allows an attribute that no value follows, in a settling of its own.
    #[inline(always)]
    pub(super) fn change_base(&mut self, change: BaseChange, cause: Entity) {
        let BaseChange { row, attribute, operation, magnitude } = change;
        let (defs, math, settling) = (self.defs, &self.math, &mut self.work.settling);
        let (def, mut writer) = (&defs.attributes[attribute.index()], self.state.writer(row));
        let own = writer.own();
        if !settling.allows_shortcuts() || is_followed(own, def) {
            return self.change_bases(&[change], cause);
        }
        debug_assert!(settling.has_only_tags() && settling.tag_flips.is_empty());
        settling.shortcuts_taken += 1;
        let Some((place, &old)) = own.attribute(attribute) else { return };
        let (watched, tested) = (own.watched, own.summary.tests & def.plan.bit != 0);
        let written = operation.execute(old.base, magnitude, math).on_grid();
        let new = match def.meta {
            true => Values { defs, math, own }.meta_result(def, written),
            false if written == old.base => old.current,
            false => update_unfollowed((&mut writer, defs, math), (place, old), def, written),
        };
        if new != old.current {
            self.report_change(row, (attribute, def), cause, [old.current, new]);
        }
        if watched || (tested && self.ends_an_instance(row, def.plan.bit)) {
            self.retest_and_settle(row, def.plan.bit, cause);
        }
    }

    /// Whether an `until` holds that may read the attribute with this bit.
    #[inline(always)]
    fn ends_an_instance(&self, row: Row, bit: u64) -> bool {
        let view = self.view();
        view.any_testing(
            row,
            bit,
            #[inline(always)]
            |instance| view.is_over(row, instance),
        )
    }

    #[inline(never)]
    fn retest_and_settle(&mut self, row: Row, bit: u64, cause: Entity) {
        self.retest_readers(row, bit);
        self.settle(cause);
    }

    /// Marks what depends on an effect of which an instance has come or gone, and settles.
    ///
    /// The shortcut allows attributes, tags and stacks that no value, `until` or running ability
    /// reads, when nothing else has been marked.
    #[inline(never)]
    pub(super) fn settle_holder(&mut self, def: &EffectDef, row: Row, cause: Entity) {
        let (own, settling) = (self.state.container(row), &mut self.work.settling);
        let tested = Followed { attributes: own.summary.tests, ..Followed::default() };
        let read = own.summary.follows.union(own.followed_remotely).union(tested);
        let signals = self.state.with_qualifiers(def.plan.changes.signals);
        let is_unread = !read.meets(Followed { signals, ..def.plan.changes })
            && !own.watched
            && !def.plan.modifies_bound;
        if !(is_unread && settling.allows_shortcuts() && settling.has_only_tags()) {
            return self.mark_holder_and_settle(def, row, cause);
        }
        settling.shortcuts_taken += 1;
        for &attribute in &def.plan.attributes {
            let (def, mut writer) =
                (&self.defs.attributes[attribute.index()], self.state.writer(row));
            let Some((place, &old)) = writer.own().attribute(attribute) else { continue };
            let new = update_unfollowed(
                (&mut writer, self.defs, &self.math),
                (place, old),
                def,
                old.base,
            );
            if new != old.current {
                self.report_change(row, (attribute, def), cause, [old.current, new]);
            }
        }
        if !self.work.settling.tag_flips.is_empty() {
            self.report_tags();
            if !self.work.settling.ending_runs.is_empty() {
                self.settle(cause);
            }
        }
    }

    #[inline(never)]
    fn mark_holder_and_settle(&mut self, def: &EffectDef, row: Row, cause: Entity) {
        self.mark_holder(def, row);
        self.settle(cause);
    }
}
