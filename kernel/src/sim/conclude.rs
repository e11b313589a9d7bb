//! A whole settling: the values, then its events and jobs, then whatever it has made due to end.

use alloc::vec::Vec;
use core::{cell::Cell, mem};

use super::{
    Context, Sim, Subject, View,
    ending::RunEnd,
    jobs::Job,
    settle::{Switched, Touched},
};
use crate::{
    event::Event,
    id::{AttributeId, Entity, Handle},
    num::Num,
    rules::defs::{AttributeDef, Resume, Trigger},
    state::{Instance, Row, Run, Topic},
};

impl View<'_> {
    /// Whether an instance's `until` holds.
    pub fn is_over(self, row: Row, instance: &Instance) -> bool {
        let (context, rolled) = (Context::of_instance(instance, row.entity), Cell::new(0));
        self.effect(instance).until.iter().any(|until| until.holds(&self.scope(&context, &rolled)))
    }

    /// Whether a run's ability is still granted, and its `while` holds.
    pub fn may_go_on(self, row: Row, run: &Run) -> bool {
        let (context, rolled) = (Context::of_run(run, row.entity), Cell::new(0));
        let mut condition = self.defs.abilities[run.ability.index()].condition.iter();
        self.granted(row, run.ability).is_some()
            && condition.all(|condition| condition.holds(&self.scope(&context, &rolled)))
    }
}

impl Sim<'_> {
    /// `cause` is the source of the operation; with nobody, each entity is the source of its own changes.
    pub(super) fn settle(&mut self, cause: Entity) {
        loop {
            self.propagate();
            if self.work.settling.batch {
                return;
            }
            self.report_attributes(cause);
            if !self.work.settling.has_more() || !self.report_the_rest() {
                return;
            }
        }
    }

    /// Ends a settling of leaves, which only a running ability can care about.
    #[inline(always)]
    pub(super) fn review_runs(&mut self, row: Row, cause: Entity) {
        if self.state.count::<Run>() > 0 {
            self.stir(row);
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
                (entry.row.index() as u64) << 16 | u64::from(entry.attribute.0)
            });
        }
        for place in 0..touched.len() {
            self.report_attribute(self.work.settling.touched[place], cause);
        }
        self.work.settling.touched.clear();
    }

    #[inline]
    fn report_attribute(&mut self, touched: Touched, cause: Entity) {
        let Touched { row, attribute, old, .. } = touched;
        self.stir(row);
        let def = &self.defs.attributes[attribute.index()];
        let new = if def.meta {
            self.view().values(row).meta_result(def, touched.written)
        } else {
            touched.new
        };
        if new != old && !touched.fresh {
            self.report_change(row, (attribute, def), cause, [old, new]);
        }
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
            self.report(move || Event::AttributeChanged { entity, source, attribute, old, new });
        }
        if let Some(hook) = def.on_change {
            self.enqueue(Job::Change { hook, row, source, change }, attribute);
        }
    }

    /// Returns whether anything ended, so that the world must settle again.
    #[inline(never)]
    fn report_the_rest(&mut self) -> bool {
        self.report_cuts();

        let mut farewells = mem::take(&mut self.work.settling.farewells);
        farewells.drain(..).for_each(|(job, origin)| self.enqueue(job, origin));
        self.work.settling.farewells = farewells;

        let mut switched = mem::take(&mut self.work.settling.switched);
        switched.sort_unstable();
        switched.dedup_by_key(|each| (each.row, each.serial));
        switched.drain(..).for_each(|each| self.report_switch(each));
        self.work.settling.switched = switched;

        let mut runs = self.report_tags();
        self.find_failed_runs(&mut runs);
        let mut instances = mem::take(&mut self.work.settling.untils);
        instances.sort_unstable();
        instances.dedup();
        let view = self.view();
        instances.retain(|&(row, serial)| {
            view.state.get(row, serial).is_some_and(|it| view.is_over(row, it))
        });

        let any = !instances.is_empty() || !runs.is_empty();
        for (row, serial) in instances.drain(..) {
            if let Some(place) = self.state.place::<Instance>(row, serial) {
                self.end_instance(row, place, false);
            }
        }
        self.work.settling.untils = instances;
        runs.sort_unstable();
        runs.into_iter().for_each(|(row, serial)| self.end_run(row, serial, RunEnd::Cancelled));
        any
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
        self.state.door(row).note_announced(place);
        self.report_cues(row, place, on);
        let period = self.defs.effects[effect.index()].period.as_ref();
        if let Some(period) = period.filter(|period| resumed && period.resume != Resume::Keep) {
            self.schedule_period(row, place);
            if period.resume == Resume::Execute {
                self.enqueue(Job::Resume { row, serial }, effect);
            }
        }
    }

    /// Sets an instance's next execution one period from now.
    pub(super) fn schedule_period(&mut self, row: Row, place: usize) {
        let Instance { effect, serial, source, .. } = self.state.instances(row)[place];
        if let Some(period) = &self.defs.effects[effect.index()].period {
            let context = Context::new(Subject::InstanceOf(row, serial), source, row.entity);
            let next = self.deadline(&period.seconds, &context);
            self.state.edit(row, place, |instance: &mut Instance| instance.next_period = next);
        }
    }

    /// Reports tags and queues their triggers. Returns the runs whose `tag_present` tag has gone.
    fn report_tags(&mut self) -> Vec<(Row, u64)> {
        let mut flips = mem::take(&mut self.work.settling.tag_flips);
        flips.sort_unstable();
        let (defs, mut triggered, mut cancelled) = (self.defs, Vec::new(), Vec::new());
        for same in flips.chunk_by(|a, b| a == b).filter(|same| same.len() % 2 == 1) {
            let (row, tag) = same[0];
            let (entity, present) = (row.entity, self.state.tag_count(row, tag) > 0);
            self.events.push(match present {
                true => Event::TagAdded { entity, tag },
                false => Event::TagRemoved { entity, tag },
            });
            for &ability in &defs.plan.tags[tag.index()].triggers {
                match (defs.abilities[ability.index()].trigger, present) {
                    (Some(Trigger::TagAdded(_) | Trigger::TagPresent(_)), true) => {
                        triggered.extend(self.view().granted(row, ability).map(|_| (row, ability)));
                    }
                    (Some(Trigger::TagPresent(_)), false) => {
                        let runs =
                            self.state.list::<Run>(row).iter().filter(|run| run.ability == ability);
                        cancelled.extend(runs.map(|run| (row, run.serial)));
                    }
                    _ => {}
                }
            }
        }
        flips.clear();
        self.work.settling.tag_flips = flips;
        triggered.sort_unstable();
        for (row, ability) in triggered {
            self.enqueue(Job::Trigger { row, ability, heard: None }, ability);
        }
        cancelled
    }

    fn find_failed_runs(&mut self, failed: &mut Vec<(Row, u64)>) {
        let mut stirred = mem::take(&mut self.work.settling.stirred);
        stirred.sort_unstable();
        stirred.dedup();
        let (view, state) = (self.view(), &*self.state);
        for row in stirred.drain(..) {
            let own = row.entity.somebody().map_or(&[][..], |_| state.list::<Run>(row));
            let watching = state.about(Topic::Watch(row.entity)).filter_map(|(owner, serial)| {
                let row = state.row(owner)?;
                Some((row, state.get::<Run>(row, serial)?))
            });
            let runs = own.iter().map(|run| (row, run)).chain(watching);
            let failing = runs.filter(|&(row, run)| !view.may_go_on(row, run));
            failed.extend(failing.map(|(row, run)| (row, run.serial)));
        }
        self.work.settling.stirred = stirred;
    }
}
