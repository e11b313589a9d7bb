//! A whole settling: the values, then its events and jobs, then whatever it has made due to end.

use alloc::vec::Vec;
use core::{hint::cold_path, mem};

use super::{
    Context, Rolls, Sim, View,
    ending::RunEnd,
    jobs::Job,
    settle::{Relinked, Runs, Settling, Stale, Switched, Touched, update_unfollowed},
};
use crate::{
    event::Event,
    id::{AbilityId, AttributeId, Entity, Handle, TagId},
    num::Num,
    rules::defs::{AttributeDef, EffectDef, Resume, SourceGone, Trigger},
    state::{Instance, Row, Run, Topic, Wait},
};

impl View<'_> {
    /// Whether an instance's `until` holds, or it needs a source that has gone.
    pub fn is_over(self, row: Row, instance: &Instance) -> bool {
        let def = self.effect(instance);
        self.misses_source(def, instance.source)
            || def.until.as_ref().is_some_and(|it| self.condition_holds(it, row, instance))
    }

    #[inline]
    pub fn misses_source(self, def: &EffectDef, source: Entity) -> bool {
        def.source_gone == SourceGone::Remove && self.state.row(source).is_none()
    }

    /// Whether a run's ability is still granted, and its `while` holds.
    pub fn may_go_on(self, row: Row, run: &Run) -> bool {
        let (context, rolled) = (Context::of_run(run, row.entity), Rolls::default());
        let mut condition = self.defs.abilities[run.ability.index()].condition.iter();
        self.granted(row, run.ability).is_some()
            && condition.all(|condition| condition.holds(&self.scope(&context, &rolled)))
    }

    /// Whether a run waits for a condition that holds.
    pub fn has_waited_enough(self, row: Row, run: &Run) -> bool {
        let (context, rolled) = (Context::of_run(run, row.entity), Rolls::default());
        run.awaited_condition(self.defs).is_some_and(|it| it.holds(&self.scope(&context, &rolled)))
    }

    /// Visits the runs whose live conditions may read an entity, some more than once. Returns whether
    /// there can be any.
    fn each_watcher(self, row: Row, visit: &mut impl FnMut(Row, &Run)) -> bool {
        let (state, mut is_watched) = (self.state, false);
        let mut of = |origin: Row| {
            for (owner, serial) in state.about(Topic::Watch(origin.entity)) {
                is_watched = true;
                let found = state.row(owner).and_then(|it| Some((it, state.get(it, serial)?)));
                found.into_iter().for_each(|(owner, run)| visit(owner, run));
            }
        };
        of(row);
        let links = state.links_to(row.entity);
        let mut routes =
            links.flat_map(|it| &self.defs.links[usize::from(it)].plan.watched).peekable();
        let is_linked = routes.peek().is_some();
        if state.count::<Run>() > 0 {
            routes.for_each(|route| self.each_origin(row.entity, route.links(), &mut of));
        }
        is_watched || is_linked
    }
}

/// Sorts the flips, and drops those of a tag that came as often as it went.
#[inline(never)]
fn cancel_out(flips: &mut Vec<(Row, TagId, bool)>) {
    flips.sort_unstable();
    let mut kept = 0;
    for place in 0..flips.len() {
        let (row, tag, present) = flips[place];
        let cancels = kept > 0 && flips[kept - 1] == (row, tag, !present);
        flips[kept] = flips[place];
        kept = if cancels { kept - 1 } else { kept + 1 };
    }
    flips.truncate(kept);
}

impl Sim<'_> {
    /// `cause` is the source of the operation; with nobody, each entity is the source of its own changes.
    #[inline(never)]
    pub(super) fn settle(&mut self, cause: Entity) {
        loop {
            self.mark_followed();
            if self.work.settling.has_pending() {
                self.propagate();
            }
            if self.work.settling.batch {
                return;
            }
            self.report_attributes(cause);
            if self.work.settling.has_rare_reports() {
                self.report_rare();
            } else if !self.work.settling.tag_flips.is_empty() {
                self.report_tags();
            }
            let Settling { untils, rechecks, ending_runs, .. } = &self.work.settling;
            if untils.len() | rechecks.len() | ending_runs.len() == 0 || !self.end_what_is_due() {
                return;
            }
        }
    }

    /// As [`Self::settle`], for an operation that mostly marks nothing.
    #[inline]
    pub(super) fn settle_if_marked(&mut self, cause: Entity) {
        if !(self.work.settling.has_only_tags() && self.work.settling.tag_flips.is_empty()) {
            self.settle(cause);
        }
    }

    /// Makes one settling of all that `operations` does.
    pub(super) fn settle_as_one(&mut self, operations: impl FnOnce(&mut Self)) {
        self.work.settling.batch = true;
        operations(self);
        self.work.settling.batch = false;
        self.settle(Entity::NOBODY);
    }

    #[inline]
    fn report_attributes(&mut self, cause: Entity) {
        let touched = &mut self.work.settling.touched;
        if touched.len() > 1 {
            // Stable, since a meta attribute has an entry for each execution.
            touched.sort_by_key(|entry| {
                (entry.row.index() as u64) << 16 | u64::from(entry.attribute.place())
            });
        }
        for place in 0..touched.len() {
            self.report_attribute(self.work.settling.touched[place], cause);
        }
        self.work.settling.touched.clear();
    }

    #[inline]
    fn report_attribute(&mut self, touched: Touched, cause: Entity) {
        let Touched { row, attribute, place, fresh, stale, written, old, mut new } = touched;
        let def = &self.defs.attributes[attribute.index()];
        if def.meta {
            new = self.view().values(row).meta_result(def, written);
        } else if stale != Stale::NOTHING
            && let Some((place, &record)) =
                self.state.container(row).find_near(attribute, place.into())
        {
            let tools = (&mut self.state.writer(row), self.defs, &self.math);
            new = update_unfollowed(tools, (place, record), def, written);
            if self.state.veil.is_some() {
                new = self.store_offset(row, place);
            }
        }
        if new != old && !fresh {
            self.report_change(row, (attribute, def), cause, [old, new]);
        }
        self.retest_readers(row, def.plan.bit);
    }

    /// Reports a changed value, and queues its `on_change`.
    #[inline(always)]
    pub(super) fn report_change(
        &mut self,
        row: Row,
        (attribute, def): (AttributeId, &AttributeDef),
        cause: Entity,
        change: [Num; 2],
    ) {
        let source = cause.somebody().unwrap_or(row.entity);
        let (entity, [old, new]) = (row.entity, change);
        if !def.meta {
            self.events.push(Event::AttributeChanged { entity, source, attribute, old, new });
        }
        if let Some(hook) = def.on_change {
            cold_path();
            self.enqueue(Job::Change { hook, row, source, change }, attribute);
        }
    }

    /// Queues the hooks of links and of what has ended. Reports the cycles that were cut, what went on or
    /// off, tags and links.
    #[inline(never)]
    fn report_rare(&mut self) {
        let mut relinked = mem::take(&mut self.work.settling.relinked);
        relinked.sort_unstable();
        for &Relinked { row, link, old, new, .. } in relinked.iter().filter(|it| !it.fresh) {
            if let Some(hook) = self.defs.links[link.index()].on_change {
                let change = [old, new].map(Entity::to_number);
                self.enqueue(Job::Change { hook, row, source: row.entity, change }, link);
            }
        }
        self.report_cuts();

        let mut end_hooks = mem::take(&mut self.work.settling.end_hooks);
        end_hooks.drain(..).for_each(|(job, origin)| self.enqueue(job, origin));
        self.work.settling.end_hooks = end_hooks;

        let mut switched = mem::take(&mut self.work.settling.switched);
        switched.sort_unstable();
        switched.dedup_by_key(|each| (each.row, each.serial));
        switched.drain(..).for_each(|each| self.report_switch(each));
        self.work.settling.switched = switched;

        self.report_tags();
        for Relinked { row, link, old, new, .. } in relinked.drain(..) {
            self.events.push(Event::LinkChanged { entity: row.entity, link, old, new });
        }
        self.work.settling.relinked = relinked;
    }

    /// Ends the instances whose `until` holds, then the runs that may not go on. All are found before
    /// the first ends. Returns whether there were any, so that the world must settle again.
    #[inline(never)]
    fn end_what_is_due(&mut self) -> bool {
        if !self.work.settling.rechecks.is_empty() {
            self.recheck_runs();
        }
        let view = View { defs: self.defs, state: self.state, math: &self.math };
        let Settling { untils, ending_runs, .. } = &mut self.work.settling;
        untils.sort_unstable();
        untils.dedup();
        untils.retain(|&(row, serial)| {
            view.state.get(row, serial).is_some_and(|it| view.is_over(row, it))
        });
        if untils.is_empty() && ending_runs.is_empty() {
            return false;
        }
        let (mut instances, mut runs) = (mem::take(untils), mem::take(ending_runs));
        for (row, serial) in instances.drain(..) {
            if let Some(place) = self.state.place::<Instance>(row, serial) {
                self.end_instance(row, place, false);
            }
        }
        runs.sort_unstable();
        runs.drain(..).for_each(|(row, serial)| self.end_run(row, serial, RunEnd::Cancelled));
        (self.work.settling.untils, self.work.settling.ending_runs) = (instances, runs);
        true
    }

    fn report_switch(&mut self, Switched { row, serial, was_there }: Switched) {
        let Some(place) = self.state.place::<Instance>(row, serial) else { return };
        let Instance { effect, source, on, announced, .. } = self.state.instances(row)[place];
        let handle = Handle::new(row.entity, serial);
        if !on && (announced || !was_there) {
            self.events.push(Event::EffectInhibited { handle, source, effect });
        }
        if on == announced {
            return;
        }
        let resumed = on && was_there;
        if resumed {
            self.events.push(Event::EffectResumed { handle, source, effect });
        }
        self.state.note_announced(row, place);
        self.report_cues(row, place, on);
        let def = &self.defs.effects[effect.index()];
        let period = def.period.as_ref();
        if let Some(period) = period.filter(|period| resumed && period.resume != Resume::Keep) {
            self.restart_period(def, row, place);
            if period.resume == Resume::Execute {
                self.enqueue(Job::Resume { row, serial }, effect);
            }
        }
    }

    /// Reports the tags that came or went, and queues the abilities that they trigger.
    #[inline(always)]
    pub(super) fn report_tags(&mut self) {
        let flips = &mut self.work.settling.tag_flips;
        if flips.len() > 1 {
            cancel_out(flips);
        }
        let (view, mut may_trigger) =
            (View { defs: self.defs, state: self.state, math: &self.math }, false);
        for &(row, tag, present) in &*flips {
            let entity = row.entity;
            self.events.push(match present {
                true => Event::TagAdded { entity, tag },
                false => Event::TagRemoved { entity, tag },
            });
            may_trigger |= view.may_hear(row, tag);
        }
        if may_trigger {
            self.trigger_on_tags();
        }
        self.work.settling.tag_flips.clear();
    }

    /// Queues the abilities that a new tag starts, and notes the runs whose `tag_present` tag has gone.
    #[inline(never)]
    fn trigger_on_tags(&mut self) {
        let (defs, mut triggered) = (self.defs, Vec::new());
        let trigger = |ability: AbilityId| defs.abilities[ability.index()].trigger;
        for place in 0..self.work.settling.tag_flips.len() {
            let (row, tag, present) = self.work.settling.tag_flips[place];
            if present {
                let abilities = self.view().triggered_by(row, tag).into_iter();
                let by_tag =
                    abilities.filter(|&it| !matches!(trigger(it), Some(Trigger::Message(_))));
                triggered.extend(by_tag.map(|ability| (row, ability)));
            } else {
                let runs = self.state.list::<Run>(row).iter();
                let ending =
                    runs.filter(|run| trigger(run.ability) == Some(Trigger::TagPresent(tag)));
                self.work.settling.ending_runs.extend(ending.map(|run| (row, run.serial)));
            }
        }
        triggered.sort_unstable();
        for (row, ability) in triggered {
            self.enqueue(Job::Trigger { row, ability }, ability);
        }
    }

    /// Notes the runs that may not go on, and queues the scripts of those whose condition has come to hold.
    fn recheck_runs(&mut self) {
        let Settling { rechecks, ending_runs, .. } = &mut self.work.settling;
        let mut waking = Vec::new();
        rechecks.sort_unstable();
        rechecks.dedup();
        for runs in rechecks.drain(..) {
            let view = View { defs: self.defs, state: self.state, math: &self.math };
            let mut test = |row, run: &Run| {
                if !view.may_go_on(row, run) {
                    ending_runs.push((row, run.serial));
                } else if view.has_waited_enough(row, run) {
                    waking.push((row, run.serial, run.ability));
                }
            };
            match runs {
                Runs::Of(row) => view.state.list::<Run>(row).iter().for_each(|run| test(row, run)),
                Runs::Reading(row) => {
                    if !view.each_watcher(row, &mut test) && row != Row::WORLD {
                        self.state.note_unwatched(row);
                    }
                }
            }
        }
        waking.sort_unstable();
        waking.dedup();
        for (row, serial, ability) in waking {
            self.change_run(row, serial, |run| run.wait = Wait::Nothing);
            self.enqueue(Job::Script { row, serial }, ability);
        }
    }

    pub(super) fn change_run(&mut self, row: Row, serial: u64, change: impl FnOnce(&mut Run)) {
        if let Some(place) = self.state.place::<Run>(row, serial) {
            self.state.rewrite(row, place, change);
        }
    }
}
