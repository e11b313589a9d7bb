//! Puts entities that come from a save or an export into the world, in one settling.
//!
//! What they carry lands in silence: it has had its hooks, executions and events already. What the new
//! rules give or take beyond that happens as it does in play. Bounds cut only what is left at the end.

use alloc::vec::Vec;
use core::mem;

use super::{Context, Rolls, Sim, ending::RunEnd, settle::Relinked};
use crate::{
    event::Event,
    id::{AbilityId, AttributeId, ComponentId, EffectId, Entity, TagId},
    num::Num,
    rules::defs::{Duration, GivenEffect, StepKind, Trigger},
    state::{
        Attribute, Component, Counters, Grant, Header, Instance, Link, NEVER, Row, Run, TagCount,
        Wait,
    },
};

/// One entity, in the terms of the rules and the world that it comes to.
pub(crate) struct Arrival {
    pub entity: Entity,
    pub header: Header,
    /// Only their bases count.
    pub attributes: Vec<Attribute>,
    pub own_tags: Vec<(TagId, u64)>,
    /// All the tags that it had, sorted.
    pub had_tags: Vec<TagId>,
    pub components: Vec<Component>,
    pub grants: Vec<Grant>,
    /// Each is to one of those that arrive.
    pub links: Vec<Link>,
    /// A timer that an instance should have and lacks is started now, as is a kept duration of 0.
    pub instances: Vec<Carried<Instance>>,
    pub runs: Vec<Carried<Run>>,
    pub tasks: Vec<Task>,
}

pub(crate) struct Carried<R> {
    pub record: R,
    /// The places of the snapshots that are to be taken now.
    pub new_snapshots: Vec<usize>,
}

/// What the new rules give to an entity or take from it. The numbers are serials.
pub(crate) enum Task {
    GiveTag(TagId),
    GiveAbility(AbilityId, Num),
    /// All of it but its effects.
    GiveComponent(ComponentId),
    GiveEffect(GivenEffect, Option<ComponentId>),
    TakeStacks(u64, u32),
    Cancel(u64),
    Despawn,
}

/// What came of an arrival, beyond what was planned.
pub(crate) enum Consequence {
    Landed(EffectId),
    /// Its `until` holds, or it needs a source that has gone.
    Ended(EffectId),
    Cancelled(AbilityId),
    /// With the base before and after its bounds.
    Cut(AttributeId, [Num; 2]),
}

impl Sim<'_> {
    /// `arrivals` are by id, and `counters` are past all that they use. Entities that `are_new` to the game
    /// are reported as spawned, with their cues. Each consequence comes with the place of its arrival.
    pub fn receive(
        &mut self,
        arrivals: &mut [Arrival],
        counters: Counters,
        are_new: bool,
    ) -> Vec<(usize, Consequence)> {
        let rows: Vec<_> = arrivals.iter().map(|it| self.add_header(it, are_new)).collect();
        self.state.counters = counters;
        let mut consequences = Vec::new();
        let (mut lasting, mut bases) = (Vec::new(), Vec::new());
        self.settle_as_one(|sim| {
            sim.carry_in(arrivals, &rows, are_new);
            for (place, (arrival, &row)) in arrivals.iter().zip(&rows).enumerate() {
                let landed = arrival.tasks.iter().filter_map(|task| sim.carry_out_task(row, task));
                consequences.extend(landed.map(|effect| (place, Consequence::Landed(effect))));
            }
            sim.propagate();
            sim.hush(arrivals, &rows, counters.next_serial, are_new);
            lasting = sim.may_end(&rows);
            let touched = sim.work.settling.touched.iter().filter(|entry| entry.fresh);
            bases.extend(touched.map(|entry| (entry.row, entry.attribute, entry.written)));
        });
        let place_of = |row: Row| row.index() - rows[0].index();
        for (row, serial, consequence) in lasting {
            if self
                .state
                .place::<Instance>(row, serial)
                .or(self.state.place::<Run>(row, serial))
                .is_none()
            {
                consequences.push((place_of(row), consequence));
            }
        }
        for (row, id, written) in bases {
            let base = self.state.attribute(row, id).map_or(written, |attribute| attribute.base);
            let [written, base] = [written, base].map(Num::on_grid);
            if base != written && !self.defs.attributes[id.index()].meta {
                consequences.push((place_of(row), Consequence::Cut(id, [written, base])));
            }
        }
        self.finish();
        consequences
    }

    fn add_header(&mut self, arrival: &Arrival, is_new: bool) -> Row {
        let Arrival { entity, ref header, .. } = *arrival;
        if is_new {
            self.events.push(Event::Spawned { entity, archetype: header.archetype, by: None });
        }
        self.state.add_entity_as(entity, header.clone(), arrival.attributes.len())
    }

    /// An instance with a snapshot to take stays out until its turn, so that it does not read itself
    /// without that snapshot. Those turns go in application order.
    fn carry_in(&mut self, arrivals: &mut [Arrival], rows: &[Row], are_new: bool) {
        let (defs, mut held_back, mut runs) = (self.defs, Vec::new(), Vec::new());
        for (arrival, &row) in arrivals.iter_mut().zip(rows) {
            for &Attribute { id, base, own, .. } in &arrival.attributes {
                self.add_attribute(row, id, base, own);
            }
            for &(tag, own) in &arrival.own_tags {
                self.count_tag(row, TagCount { tag, own, total: own }, true);
            }
            for component in mem::take(&mut arrival.components) {
                self.grant_tags(row, &defs.components[component.id.index()].tags, true);
                self.state.insert(row, component);
            }
            arrival.grants.iter().for_each(|&grant| _ = self.state.insert(row, grant));
            for &link in &arrival.links {
                self.state.insert(row, link);
                let (Link { link, to: new, .. }, old) = (link, Entity::NOBODY);
                let news = are_new.then_some(Relinked { row, link, old, new, fresh: true });
                self.work.settling.relinked.extend(news);
            }
            for instance in mem::take(&mut arrival.instances) {
                match instance.new_snapshots.is_empty() {
                    true => self.carry_in_instance(row, instance.record, are_new),
                    false => held_back.push((row, instance)),
                }
            }
            for run in mem::take(&mut arrival.runs) {
                self.grant_tags(row, &defs.abilities[run.record.ability.index()].grants, true);
                runs.push((row, run));
            }
        }
        held_back.sort_by_key(|(_, instance)| instance.record.serial);
        for (row, Carried { mut record, new_snapshots }) in held_back {
            self.propagate();
            let (snapshots, rolled) =
                (&defs.effects[record.effect.index()].inputs.snapshots, Rolls::default());
            for place in new_snapshots {
                let target =
                    if snapshots[place].reads_target { row.entity } else { Entity::NOBODY };
                self.view().take_snapshot(&mut record, place, target, &rolled);
            }
            self.spend(rolled);
            self.carry_in_instance(row, record, are_new);
        }
        self.propagate();
        rows.iter().for_each(|&row| self.start_timers(row));
        runs.into_iter().for_each(|(row, run)| self.carry_in_run(row, run));
        self.work.settling.tag_flips.clear();
    }

    fn carry_in_instance(&mut self, row: Row, instance: Instance, is_new: bool) {
        let Instance { effect, serial, on, .. } = instance;
        let def = &self.defs.effects[effect.index()];
        self.state.insert(row, Instance { announced: on && !is_new, ..instance });
        self.add_magnitudes(def, row, serial);
        if on {
            self.count_granted_tags(row, def, true);
        }
        self.mark_source_change(def, row, serial);
        self.mark_holder(def, row);
    }

    fn start_timers(&mut self, row: Row) {
        for place in 0..self.state.instances(row).len() {
            let instance = &self.state.instances(row)[place];
            let def = &self.defs.effects[instance.effect.index()];
            let lacks_period = def.period.is_some() && instance.next_period == NEVER;
            let lacking = def.plan.duration_var.filter(|&var| instance.vars()[var] == Num::ZERO);
            let (now, lacks_end) =
                (self.state.tick(), instance.expires == NEVER && !instance.overrules());
            let end = match &def.duration {
                Duration::Timed(seconds) if lacks_end || lacking.is_some() => Some(
                    self.deadline(seconds, &Context::of_instance(&instance.clone(), row.entity)),
                ),
                _ => lacking.map(|_| NEVER),
            };
            if let Some(end) = end {
                self.state.edit(row, place, |instance: &mut Instance| {
                    if lacks_end {
                        instance.expires = end;
                        instance.set_full_ticks(def, (end != NEVER).then(|| end - now));
                    }
                    if let Some(var) = lacking {
                        instance.extra_mut().vars[var] = Num::from_bits((end - now) as i64);
                    }
                });
            }
            if lacks_period {
                self.restart_period(def, row, place);
            }
        }
    }

    fn carry_in_run(&mut self, row: Row, Carried { record: mut run, new_snapshots }: Carried<Run>) {
        let def = &self.defs.abilities[run.ability.index()];
        for place in new_snapshots {
            let snapshot = &def.inputs.snapshots[place].value;
            run.snapshots[place] = self.value(snapshot, &Context::of_run(&run, row.entity));
        }
        if let Some(StepKind::WaitFor { timeout, .. } | StepKind::WaitUntil { timeout, .. }) =
            run.present_step(self.defs)
            && matches!(run.wait, Wait::Message(_) | Wait::Condition(_))
        {
            run.wait = run.wait.moved(|end| match timeout {
                Some(seconds) if end == NEVER => {
                    self.deadline(seconds, &Context::of_run(&run, row.entity))
                }
                Some(_) => end,
                None => NEVER,
            });
        }
        self.state.insert(row, run);
        self.recheck_own_runs(row);
    }

    /// Returns an effect that has landed.
    fn carry_out_task(&mut self, row: Row, task: &Task) -> Option<EffectId> {
        match *task {
            Task::GiveTag(tag) => self.count_own_tag(row, tag, true),
            Task::GiveAbility(ability, level) => _ = self.grant(row.entity, ability, level),
            Task::GiveComponent(component) => self.add_component(row, component),
            Task::GiveEffect(ref given, component) => {
                let handle = self.apply_own(row, given)?.handle();
                let place = component.and_then(|it| self.state.place::<Component>(row, it));
                if let Some((place, handle)) = place.zip(handle) {
                    self.state
                        .edit(row, place, |it: &mut Component| it.landed.push(handle.serial()));
                }
                return Some(given.effect);
            }
            Task::TakeStacks(serial, count) => {
                self.take_stacks(row, self.state.place::<Instance>(row, serial)?, count);
            }
            Task::Cancel(serial) => self.end_run(row, serial, RunEnd::Cancelled),
            Task::Despawn => _ = self.queue_despawn(row.entity),
        }
        None
    }

    /// Leaves only real news for the settling to report. Instances below `first_new` were carried.
    fn hush(&mut self, arrivals: &[Arrival], rows: &[Row], first_new: u64, are_new: bool) {
        let Some(first) = rows.first().map(|row| row.index()) else { return };
        let had = |row: Row, tag| {
            let arrival = row.index().checked_sub(first).map(|place| &arrivals[place]);
            arrival.is_some_and(|it| it.had_tags.binary_search(&tag).is_ok())
        };
        let state = &*self.state;
        let flips = &mut self.work.settling.tag_flips;
        flips.iter_mut().for_each(|flip| flip.2 = state.tag_count(flip.0, flip.1) > 0);
        flips.retain(|&(row, tag, present)| present != had(row, tag));
        flips.sort_unstable();
        flips.dedup();
        self.work.settling.switched.retain(|switched| switched.serial >= first_new);
        for &row in rows {
            for place in 0..self.state.instances(row).len() {
                let Instance { serial, on, .. } = self.state.instances(row)[place];
                if serial < first_new {
                    self.state.note_announced(row, place);
                    if are_new && on {
                        self.report_cues(row, place, true);
                    }
                }
            }
            let lost_its_tag = |run: &&Run| match self.defs.abilities[run.ability.index()].trigger {
                Some(Trigger::TagPresent(tag)) => {
                    had(row, tag) && self.state.tag_count(row, tag) == 0
                }
                _ => false,
            };
            let ending = self.state.list::<Run>(row).iter().filter(lost_its_tag);
            self.work.settling.ending_runs.extend(ending.map(|run| (row, run.serial)));
        }
    }

    /// The instances and runs that the end of the settling may end, and what that would be.
    fn may_end(&self, rows: &[Row]) -> Vec<(Row, u64, Consequence)> {
        let mut all = Vec::new();
        for &row in rows {
            let instances = self.state.instances(row).iter();
            let instances = instances.filter(|it| self.view().effect(it).may_be_over());
            all.extend(instances.map(|it| (row, it.serial, Consequence::Ended(it.effect))));
            let runs = self.state.list::<Run>(row).iter();
            all.extend(runs.map(|it| (row, it.serial, Consequence::Cancelled(it.ability))));
        }
        all
    }
}
