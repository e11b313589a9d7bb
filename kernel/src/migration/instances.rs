//! Translates an entity's effects.

use alloc::{boxed::Box, collections::BTreeMap, format, rc::Rc, vec::Vec};

use core::num::NonZeroU64;

use super::{
    given_effects::Gift, report::MigrationKind as Kind, snapshots::Origins, translator::Translator,
};
use crate::{
    id::{AbilityId, EffectId, Entity, TagId},
    num::Num,
    rules::defs::{Duration, EffectDef},
    sim::{Carried, Task, View},
    state::{EffectLegend, Extra, Instance, NEVER, Vars},
    tag::TagSet,
};

/// Where the numbers that an instance now keeps were among those that it kept.
pub(super) struct InstanceLayout {
    snapshots: Origins,
    source_reads: Origins,
}

/// An entity's instances under the new rules.
#[derive(Default)]
pub(super) struct Instances {
    pub all: Vec<Carried<Instance>>,
    /// For each instance that has joined a stack, the serial of that stack.
    joined: BTreeMap<u64, u64>,
}

impl Instances {
    pub fn serial_now(&self, serial: u64) -> u64 {
        self.joined.get(&serial).copied().unwrap_or(serial)
    }
}

impl Translator<'_> {
    /// `retuned` are by serial.
    pub fn instances(
        &mut self,
        view: View<'_>,
        old: &[Instance],
        retuned: &BTreeMap<u64, Gift>,
        tasks: &mut Vec<Task>,
    ) -> Instances {
        let mut instances =
            Instances { all: Vec::with_capacity(old.len()), ..Instances::default() };
        let mut stacks = BTreeMap::<(EffectId, Option<Entity>), usize>::new();
        for instance in old {
            let Some(new) = self.instance(instance, retuned.get(&instance.serial)) else {
                continue;
            };
            let Instance { effect, source, .. } = new.record;
            let next = instances.all.len();
            let place = self.defs.effects[effect.index()].stacking.map_or(next, |stacking| {
                *stacks.entry((effect, stacking.by_source.then_some(source))).or_insert(next)
            });
            match instances.all.get_mut(place) {
                Some(stack) => {
                    self.note(Kind::Cut, effect, "it now stacks, so its instances become one");
                    instances.joined.insert(new.record.serial, stack.record.serial);
                    join(stack, new, &self.defs.effects[effect.index()]);
                }
                None => instances.all.push(new),
            }
        }
        for Carried { record, .. } in &mut instances.all {
            let (def, stacks) = (&self.defs.effects[record.effect.index()], record.stacks);
            if let Some(limit) = def.stacking.map(|it| it.limit).filter(|&limit| limit < stacks) {
                let detail = || format!("its {stacks} stacks become {limit}, which is its limit");
                self.note_with(Kind::Cut, record.effect, "stacks", detail);
                record.stacks = limit;
            }
            if view.check_feature(def.feature).is_err() {
                self.note(Kind::Dropped, record.effect, "its feature is not loaded");
                tasks.push(Task::TakeStacks(record.serial, u32::MAX));
            }
        }
        instances
    }

    fn instance(&mut self, old: &Instance, gift: Option<&Gift>) -> Option<Carried<Instance>> {
        let legend = self.expect(self.legend.effects.get(&old.effect))?;
        let effect = self.keep_effect(old.effect, legend)?;
        let (def, layout) =
            (&self.defs.effects[effect.index()], self.instance_layout(old.effect, legend, effect));
        let first_read = legend.snapshots.len() + usize::from(legend.keeps_duration);
        let first_tag = first_read + if old.frozen { legend.source_reads.len() } else { 0 };
        let tags = old.vars().get(first_tag..).filter(|tags| old.frozen || tags.is_empty());
        let tags = self.expect(tags)?;

        let (level, data) = self.level_and_data(old, gift);
        let data = self.inputs(data, effect.into(), &def.inputs);
        let (mut vars, new_snapshots) =
            self.snapshots(old.vars(), &layout.snapshots, (effect.into(), &def.inputs));
        if def.plan.duration_var.is_some() {
            let kept = legend.keeps_duration.then(|| old.vars()[first_read - 1]);
            vars.push(self.kept_duration(kept, old, def));
        }
        // An effect that has only now come to read its source did not keep it when it went.
        let missed_its_source = legend.source_reads.is_empty()
            && !def.source_reads.is_empty()
            && old.source != Entity::NOBODY
            && !self.save.has(old.source);
        let frozen = def.plan.reads_source && (old.frozen || missed_its_source);
        if frozen {
            self.add_frozen_reads(&mut vars, old.vars(), effect, &layout.source_reads);
            self.add_frozen_tags(&mut vars, tags);
        }
        // A part of a tick means nothing at another tick rate.
        let carries = def.period.as_ref().is_some_and(|period| period.carries_remainder)
            && self.legend.tick_rate == self.defs.library.tick_rate;
        let remainder = self.expect(Some(old.remainder()).filter(|it| it.abs() < Num::ONE))?;
        let remainder = if carries { remainder } else { Num::ZERO };
        let extra = Extra { data, vars, remainder, ..Extra::default() };
        // A time that was given stands, whatever the effect has become.
        let keeps_time = old.overrules() || matches!(def.duration, Duration::Timed(_));
        let mut record = Instance {
            serial: self.serial(old.serial),
            effect,
            source: self.entity_id(old.source),
            level,
            expires: if keeps_time { self.timer(old.expires) } else { NEVER },
            next_period: if def.period.is_some() { self.timer(old.next_period) } else { NEVER },
            on: old.on || def.condition.is_none(),
            frozen,
            extra: (extra != Extra::default()).then(|| Box::new(extra)),
            ..*old
        };
        record.copy_plan(self.defs);
        if record.expires != NEVER {
            let full = old
                .span()
                .map_or(legend.usual_span, NonZeroU64::get)
                .max(old.expires - self.save.counters.tick);
            record.set_full_ticks(def, Some(self.ticks(full)));
        } else if old.overrules() {
            record.set_full_ticks(def, None);
        }
        Some(Carried { record, new_snapshots })
    }

    /// The successor of an instance's effect, if that can still have instances.
    fn keep_effect(&mut self, old: EffectId, legend: &EffectLegend) -> Option<EffectId> {
        let name = self.old_name(old);
        match (self.successor(old), legend.cooldown) {
            (Some(new), _) if self.rules.is_lasting(new) => return Some(new),
            (Some(new), _) => {
                let (former, listed) = (&self.defs.former, self.rules.name(new));
                let is_allowed = former.is_removed(name) || former.is_removed(listed);
                self.lose(
                    new,
                    is_allowed,
                    "it is now instant, and the save has it lasting",
                    listed,
                );
            }
            (None, Some(tag)) if self.may_forget_cooldown(tag) => {
                self.note(Kind::Dropped, old, "no ability has this cooldown any more");
            }
            (None, _) => _ = self.keep(old),
        }
        None
    }

    /// Whether its tag or its ability is still there without it, or either is `removed`.
    fn may_forget_cooldown(&mut self, old: TagId) -> bool {
        let (tag, former) = (self.old_name(old), &self.defs.former);
        let ability = tag.split_once('.').filter(|it| it.0.eq_ignore_ascii_case("Cooldown"));
        self.successor(old).is_some()
            || former.is_removed(tag)
            || ability.is_some_and(|(_, name)| {
                former.is_removed(name) || self.defs.names.follow::<AbilityId>(name).is_some()
            })
    }

    fn instance_layout(
        &mut self,
        old: EffectId,
        legend: &EffectLegend,
        new: EffectId,
    ) -> Rc<InstanceLayout> {
        if let Some(layout) = self.instance_layouts.get(&old) {
            return layout.clone();
        }
        // A snapshot and what is kept of a source can stand in for one another.
        let def = &self.defs.effects[new.index()];
        let snapshots = legend.snapshots.iter().map(|it| &it.says).zip(0..);
        let first_read = legend.snapshots.len() + usize::from(legend.keeps_duration);
        let reads = legend.source_reads.iter().zip(first_read..);
        let for_snapshots = self.known(reads.clone().chain(snapshots.clone()));
        let for_reads = self.known(snapshots.chain(reads));
        let layout = Rc::new(InstanceLayout {
            snapshots: self.match_snapshots(&legend.snapshots, &def.inputs, &for_snapshots),
            source_reads: def
                .source_signatures
                .iter()
                .map(|it| for_reads.get(it).copied())
                .collect(),
        });
        self.instance_layouts.insert(old, layout.clone());
        layout
    }

    /// The ticks with which an expiry restarts it, as the bits of a number; 0 to have them evaluated.
    fn kept_duration(&self, kept: Option<Num>, old: &Instance, def: &EffectDef) -> Num {
        match (kept, old.expires, &def.duration) {
            (Some(kept), ..) if kept < Num::ZERO && (old.overrules() || old.expires != NEVER) => {
                kept
            }
            (Some(kept), NEVER, Duration::Infinite) => kept,
            (Some(kept), ..NEVER, duration)
                if old.overrules() || matches!(duration, Duration::Timed(_)) =>
            {
                let ticks = self.ticks(kept.to_bits().max(1) as u64);
                Num::from_bits(ticks.try_into().unwrap_or(i64::MAX))
            }
            _ => Num::ZERO,
        }
    }

    fn add_frozen_reads(
        &mut self,
        vars: &mut Vars,
        old: &[Num],
        effect: EffectId,
        origins: &Origins,
    ) {
        for origin in origins {
            let value = origin.and_then(|origin| old.get(origin));
            if value.is_none() {
                self.note(Kind::Added, effect, "it reads more of a source that has gone, as 0");
            }
            vars.push(value.copied().unwrap_or_default());
        }
    }

    fn add_frozen_tags(&self, vars: &mut Vars, old: &[Num]) {
        if self.defs.plan.tests_sources {
            let tags = old.iter().filter_map(|&tag| self.successor(TagId::from_frozen(tag)));
            vars.extend(
                TagSet::new(tags, &self.defs.parents).as_slice().iter().map(|it| it.to_frozen()),
            );
        }
    }
}

/// As in play, the newest application serves the stack, which keeps its handle and its period.
fn join(stack: &mut Carried<Instance>, mut newer: Carried<Instance>, def: &EffectDef) {
    let Instance { serial, stacks, expires, next_period, .. } = stack.record;
    let stacks = (stacks + newer.record.stacks).min(i32::MAX as u32);
    if expires > newer.record.expires {
        let full = stack.record.span().map_or(def.plan.usual_span, NonZeroU64::get);
        match expires {
            NEVER if !stack.record.overrules() && matches!(def.duration, Duration::Timed(_)) => {}
            _ => newer.record.set_full_ticks(def, (expires != NEVER).then_some(full)),
        }
    }
    let expires = expires.max(newer.record.expires);
    newer.record.set_remainder(stack.record.remainder());
    newer.record = Instance { serial, stacks, expires, next_period, ..newer.record };
    *stack = newer;
}
