//! Adds up the events of a preview's plays.

use alloc::{collections::BTreeMap, vec::Vec};

use super::{Play, Preview, Spread};
use crate::{
    command::Refusal,
    event::Event,
    id::{ArchetypeId, AttributeId, EffectId, Entity},
    num::{Arithmetic, Num},
    rules::defs::Defs,
    state::{Counters, Luck},
};

/// One, in the steps of the grid in which all is counted here.
const ONE: i128 = 10_000;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Change {
    Attribute(Entity, AttributeId),
    Gained(Entity, EffectId),
    Lost(Entity, EffectId),
    /// Kept apart from the last, so that ending early what would have run out anyway counts.
    Expired(Entity, EffectId),
    Spawned(Option<ArchetypeId>),
    Despawned(Entity),
}

/// How much of each change one play has had.
#[derive(Default)]
pub(super) struct Changes(BTreeMap<Change, i128>);

impl Changes {
    /// `start` tells what was there before the play.
    pub fn note(&mut self, event: &Event, defs: &Defs, start: Counters) {
        let (change, amount) = match *event {
            Event::Spawned { archetype, .. } => (Change::Spawned(archetype), ONE),
            _ if event.entity().is_some_and(|it| it.0 >= start.next_entity) => return,
            Event::AttributeChanged { entity, attribute, old, new, .. }
                if !defs.attributes[attribute.index()].meta =>
            {
                (Change::Attribute(entity, attribute), (new.grid_steps() - old.grid_steps()).into())
            }
            Event::EffectApplied { entity, effect, handle: Some(_), .. } => {
                (Change::Gained(entity, effect), ONE)
            }
            Event::EffectRemoved { handle, effect, expired, .. }
                if handle.serial() < start.next_serial =>
            {
                let change = if expired { Change::Expired } else { Change::Lost };
                (change(handle.entity(), effect), ONE)
            }
            Event::Despawned { entity, .. } => (Change::Despawned(entity), ONE),
            _ => return,
        };
        *self.0.entry(change).or_default() += amount;
    }

    /// What it has that `other` has not. Of what only happens or not, that is one or nothing.
    fn beyond(mut self, other: &Self) -> BTreeMap<Change, i128> {
        other.0.iter().for_each(|(&change, amount)| *self.0.entry(change).or_default() -= amount);
        let each = self.0.into_iter().filter_map(|(change, amount)| match change {
            Change::Attribute(..) | Change::Spawned(_) => (amount != 0).then_some((change, amount)),
            _ if amount <= 0 => None,
            Change::Expired(entity, effect) => Some((Change::Lost(entity, effect), ONE)),
            Change::Gained(..) | Change::Lost(..) | Change::Despawned(_) => Some((change, ONE)),
        });
        each.collect()
    }
}

/// One change, over the plays that had it.
struct Series {
    plays: u64,
    least: i128,
    greatest: i128,
    /// Of the fair plays.
    sum: i128,
}

#[derive(Default)]
pub(super) struct Tally {
    plays: u64,
    fair_plays: u64,
    changes: BTreeMap<Change, Series>,
    /// One for each reason, with its count among the fair plays.
    refusals: Vec<(Refusal, i128)>,
    has_rolled: bool,
    is_partial: bool,
}

impl Tally {
    pub fn has_rolled(&self) -> bool {
        self.has_rolled
    }

    /// The extremes of luck widen a spread, and have no weight in a mean.
    pub fn add(&mut self, with: Play, without: &Play) {
        let weight = u64::from(matches!(with.sample.luck, Luck::Fair(_)));
        (self.plays, self.fair_plays) = (self.plays + 1, self.fair_plays + weight);
        self.has_rolled |= with.sample.has_rolled || without.sample.has_rolled;
        self.is_partial |= with.sample.is_partial;
        for (change, amount) in with.changes.beyond(&without.changes) {
            let first = Series { plays: 0, least: amount, greatest: amount, sum: 0 };
            let series = self.changes.entry(change).or_insert(first);
            series.plays += 1;
            series.sum += amount * i128::from(weight);
            (series.least, series.greatest) =
                (series.least.min(amount), series.greatest.max(amount));
        }
        let Some(refusal) = with.refusal else { return };
        match self.refusals.iter_mut().find(|it| it.0.reason() == refusal.reason()) {
            Some(same) => same.1 += i128::from(weight),
            None => self.refusals.push((refusal, weight.into())),
        }
    }

    pub fn finish(self) -> Preview {
        let number = |steps: i128, count: u64| {
            Arithmetic::default().narrow((steps << 32) / (ONE * i128::from(count))).on_grid()
        };
        let refused = self.refusals.iter().map(|it| it.1).sum::<i128>();
        let mut preview = Preview {
            is_estimate: self.has_rolled,
            is_partial: self.is_partial,
            refusal_chance: number(refused * ONE, self.fair_plays),
            refusal: self.refusals.into_iter().max_by_key(|it| it.1).map(|it| it.0),
            ..Preview::default()
        };
        for (change, Series { plays, least, greatest, sum }) in self.changes {
            let [least, greatest] = [least, greatest].map(|it| number(it, 1));
            let mean = number(sum, self.fair_plays);
            let spread = match plays < self.plays {
                true => {
                    Spread { least: least.min(Num::ZERO), mean, greatest: greatest.max(Num::ZERO) }
                }
                false => Spread { least, mean, greatest },
            };
            match change {
                Change::Attribute(entity, id) => preview.attributes.push((entity, id, spread)),
                Change::Gained(entity, id) => preview.gained.push((entity, id, mean)),
                Change::Lost(entity, id) | Change::Expired(entity, id) => {
                    preview.lost.push((entity, id, mean));
                }
                Change::Spawned(archetype) => preview.spawned.push((archetype, spread)),
                Change::Despawned(entity) => preview.despawned.push((entity, mean)),
            }
        }
        preview
    }
}
