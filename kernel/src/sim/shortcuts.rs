//! The three shortcuts of the simulation.
//!
//! Most changes reach nothing else: no other value follows them on that entity. A settling's lists
//! would then hold only what the operation already knows, so these functions work it out and
//! report it directly. Each asks the entity's summary, and otherwise goes the long way. All give the
//! same events in the same order as that, which a test holds by switching them off.

use super::{
    Sim, View,
    read::Values,
    settle::{is_followed, update_unfollowed},
    writes::BaseChange,
};
use crate::{
    event::{Cause, Event, EventList},
    id::{AttributeId, EffectId, Entity},
    num::{Arithmetic, Num},
    rules::defs::{AttributeDef, Defs, EffectDef, Followed, SteadyPeriod},
    state::{Instance, Row, State},
};

/// Their places among the counts of how often each was taken.
const BASE: usize = 0;
const HOLDER: usize = 1;
const PERIOD: usize = 2;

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
        settling.shortcuts_taken[BASE] += 1;
        let Some((place, &old)) = own.attribute(attribute) else { return };
        let written = def.written(operation.execute(old.base, magnitude, math));
        let new = match def.meta {
            true => Values { defs, math, own }.meta_result(def, written),
            false if written == old.base => old.current,
            false => update_unfollowed((&mut writer, defs, math), (place, old), def, written),
        };
        self.follow_up(row, (attribute, def), cause, [old.current, new]);
    }

    #[inline(never)]
    fn retest_and_settle(&mut self, row: Row, bit: u64, cause: Entity) {
        self.retest_readers(row, bit);
        self.settle(cause);
    }

    /// Fires the periods of the first rows, as long as they are of one effect and it allows them, and
    /// returns how many. The last may have queued jobs.
    ///
    /// It allows an entity's only due period, if that is [steady](SteadyPeriod), has one stack and a
    /// magnitude that needs no scope, and changes an attribute that no value or running ability reads.
    #[inline]
    pub(super) fn fire_steady_periods(&mut self, rows: &[Row]) -> usize {
        let defs = self.defs;
        let first = rows.first().and_then(|&row| self.state.only_due_period(row));
        let Some((_, &Instance { effect, .. })) = first else { return 0 };
        let steady = defs.effects[effect.index()].plan.steady_period.as_ref();
        let Some(period) = steady.filter(|_| self.work.settling.allows_shortcuts()) else {
            return 0;
        };
        let def = &defs.attributes[period.attribute.index()];
        let run = PeriodRun { defs, effect, period, def, math: &self.math };
        self.events.begin(Cause::Period { entity: Entity::NOBODY, effect });
        let (count, last) = run.fire(self.state, self.events, rows);
        self.work.settling.shortcuts_taken[PERIOD] += count as u64;
        if let Some((source, change)) = last {
            self.events.begin(Cause::Period { entity: rows[count - 1].entity, effect });
            self.follow_up(rows[count - 1], (period.attribute, def), source, change);
        }
        count
    }

    /// Reports a change that was worked out at once, and tests what may end because of it.
    #[inline(always)]
    fn follow_up(
        &mut self,
        row: Row,
        attribute: (AttributeId, &AttributeDef),
        cause: Entity,
        [old, new]: [Num; 2],
    ) {
        let (own, bit) = (self.state.container(row), attribute.1.plan.bit);
        let is_read = own.watched || own.summary.tests.may_hold(bit, new);
        if new != old {
            self.report_change(row, attribute, cause, [old, new]);
        }
        if is_read {
            self.retest_and_settle(row, bit, cause);
        }
    }

    /// Marks what depends on an effect of which an instance has come or gone, and settles.
    ///
    /// The shortcut allows attributes, tags and stacks that no value, `until` or running ability
    /// reads, when nothing else has been marked.
    #[inline(never)]
    pub(super) fn settle_holder(&mut self, def: &EffectDef, row: Row, cause: Entity) {
        let (own, settling) = (self.state.container(row), &mut self.work.settling);
        let read = own.summary.follows.union(own.followed_remotely);
        let signals = self.state.with_qualifiers(def.plan.changes.signals);
        let is_unread = !read.meets(Followed { signals, ..def.plan.changes })
            && !own.summary.tests.reads(def.plan.changes.attributes)
            && !own.watched
            && !own.has_any(&def.plan.bounded);
        if !(is_unread && settling.allows_shortcuts() && settling.has_only_tags()) {
            return self.mark_holder_and_settle(def, row, cause);
        }
        settling.shortcuts_taken[HOLDER] += 1;
        match *def.plan.attributes {
            [only] => self.update_modified(row, only, cause),
            _ => self.update_each_modified(row, &def.plan.attributes, cause),
        }
        if !self.work.settling.tag_flips.is_empty() {
            self.report_tags();
            if !self.work.settling.ending_runs.is_empty() {
                self.settle(cause);
            }
        }
    }

    /// Works out an attribute whose modifiers have changed, and reports it.
    #[inline(always)]
    fn update_modified(&mut self, row: Row, attribute: AttributeId, cause: Entity) {
        let (def, mut writer) = (&self.defs.attributes[attribute.index()], self.state.writer(row));
        let Some((place, &old)) = writer.own().attribute(attribute) else { return };
        let tools = (&mut writer, self.defs, &self.math);
        let new = update_unfollowed(tools, (place, old), def, old.base);
        if new != old.current {
            self.report_change(row, (attribute, def), cause, [old.current, new]);
        }
    }

    #[cold]
    #[inline(never)]
    fn update_each_modified(&mut self, row: Row, attributes: &[AttributeId], cause: Entity) {
        attributes.iter().for_each(|&attribute| self.update_modified(row, attribute, cause));
    }

    #[inline(never)]
    fn mark_holder_and_settle(&mut self, def: &EffectDef, row: Row, cause: Entity) {
        self.mark_holder(def, row);
        self.settle(cause);
    }
}

/// What the periods of one effect have in common.
struct PeriodRun<'a> {
    defs: &'a Defs,
    math: &'a Arithmetic,
    effect: EffectId,
    period: &'a SteadyPeriod,
    def: &'a AttributeDef,
}

impl PeriodRun<'_> {
    /// Returns how many it fired. It stops after one that leaves a hook, a test or a fault to see to,
    /// and gives that one's source and its change, which it has not reported.
    #[inline(never)]
    fn fire(
        &self,
        state: &mut State,
        events: &mut EventList,
        rows: &[Row],
    ) -> (usize, Option<(Entity, [Num; 2])>) {
        let Self { defs, math, effect, period, def } = *self;
        let SteadyPeriod { ticks, attribute, operation, ref value } = *period;
        let next = state.tick() + ticks;
        for (fired, &row) in rows.iter().enumerate() {
            state.prefetch_for_periods(&rows[fired..]);
            let Some((place, instance)) = state.only_due_period(row) else { return (fired, None) };
            let (own, source, entity) = (state.container(row), instance.source, row.entity);
            let is_allowed = instance.effect == effect && instance.stacks == 1 && instance.on;
            if !is_allowed || is_followed(own, def) || own.watched {
                return (fired, None);
            }
            let Some((attribute_place, &old)) = own.attribute(attribute) else {
                return (fired, None);
            };
            let view = View { defs, state, math };
            let Some(magnitude) = view.plain_value(value, source, row) else {
                return (fired, None);
            };

            let writer = &mut state.writer(row);
            writer.move_only_period(place, next);
            events.push(Event::EffectExecuted { entity, source, effect });
            let written = def.written(operation.execute(old.base, magnitude, math));
            let new = match written == old.base {
                true => old.current,
                false => {
                    update_unfollowed((writer, defs, math), (attribute_place, old), def, written)
                }
            };
            let is_tested = writer.own().summary.tests.may_hold(def.plan.bit, new);
            if is_tested || def.on_change.is_some() || math.has_fault() || source == Entity::NOBODY
            {
                return (fired + 1, Some((source, [old.current, new])));
            }
            if new != old.current {
                events.push(Event::AttributeChanged {
                    entity,
                    source,
                    attribute,
                    old: old.current,
                    new,
                });
            }
        }
        (rows.len(), None)
    }
}
