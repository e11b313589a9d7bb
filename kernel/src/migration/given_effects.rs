//! Compares the effects that an archetype or a component gives with those that it gave, and finds the
//! instances that came of those.

use alloc::{
    collections::{BTreeMap, BTreeSet, VecDeque},
    vec,
    vec::Vec,
};
use core::cmp::Reverse;

use super::{gifts::RETUNED, report::MigrationKind as Kind, translator::Translator};
use crate::{
    id::EffectId,
    num::Num,
    rules::defs::GivenEffect,
    state::{Data, Instance},
};

#[derive(Default)]
pub(super) struct EffectChanges {
    /// What it gave of each effect that has a change, in old ids. Those with more data come first, since
    /// their instances fit the others too.
    gave: Vec<Gift>,
    /// In the order in which they are given.
    pub gained: Vec<GivenEffect>,
}

#[derive(Clone)]
pub(super) struct Gift {
    pub old: GivenEffect,
    pub fate: Fate,
}

#[derive(Clone, PartialEq)]
pub(super) enum Fate {
    Kept,
    /// It is now given with another level or other data.
    Retuned(GivenEffect),
    Lost,
}

impl Gift {
    fn fits(&self, instance: &Instance) -> bool {
        let has =
            |&(name, value): &_| instance.data().is_some_and(|it| it.get(name) == Some(value));
        instance.level == self.old.level && self.old.data.iter().all(has)
    }
}

impl EffectChanges {
    pub fn is_empty(&self) -> bool {
        self.gave.is_empty()
    }

    /// Each gift that is lost or retuned, with the place of its instance among `candidates`, by place.
    ///
    /// A candidate has its number of stacks. A gift has the first that is as it was given, or else the
    /// first that is left.
    pub fn claims(&self, candidates: &[(&Instance, u32)]) -> Vec<(usize, &Gift)> {
        let mut stacks: Vec<_> = candidates.iter().map(|it| it.1).collect();
        let mut claim = |gift: &Gift, must_fit: bool| {
            let place = (0..candidates.len()).find(|&place| {
                let instance = candidates[place].0;
                stacks[place] > 0
                    && instance.effect == gift.old.effect
                    && (!must_fit || gift.fits(instance))
            })?;
            stacks[place] -= 1;
            Some(place)
        };
        let fitting: Vec<_> = self.gave.iter().map(|gift| (claim(gift, true), gift)).collect();
        let changed = fitting.into_iter().filter(|(_, gift)| gift.fate != Fate::Kept);
        let all =
            changed.filter_map(|(place, gift)| Some((place.or_else(|| claim(gift, false))?, gift)));
        let mut all: Vec<_> = all.collect();
        all.sort_by_key(|claim| claim.0);
        all
    }
}

impl Translator<'_> {
    /// Those that are given just as before are paired first, and then the rest of each effect in order.
    pub fn effect_changes(&self, old: &[GivenEffect], new: Vec<GivenEffect>) -> EffectChanges {
        let mut fates = vec![Fate::Lost; old.len()];
        let mut alike = BTreeMap::<&GivenEffect, VecDeque<usize>>::new();
        new.iter()
            .enumerate()
            .for_each(|(place, it)| alike.entry(it).or_default().push_back(place));
        let mut unpaired: BTreeSet<_> = new.iter().map(|it| it.effect).zip(0..).collect();
        for (gave, fate) in old.iter().zip(&mut fates) {
            if let Some(place) = self.given_now(gave).and_then(|it| alike.get_mut(&it)?.pop_front())
            {
                unpaired.remove(&(new[place].effect, place));
                *fate = Fate::Kept;
            }
        }
        for (gave, fate) in old.iter().zip(&mut fates).filter(|(_, fate)| **fate == Fate::Lost) {
            let Some(effect) = self.given_successor(gave.effect) else { continue };
            if let Some(&first) = unpaired.range((effect, 0)..=(effect, usize::MAX)).next() {
                unpaired.remove(&first);
                *fate = Fate::Retuned(new[first.1].clone());
            }
        }
        let all = old.iter().zip(fates);
        let changed = all.clone().filter(|(_, fate)| *fate != Fate::Kept).map(|it| it.0.effect);
        let changed: BTreeSet<_> = changed.collect();
        let gave = all.filter(|it| changed.contains(&it.0.effect));
        let mut gave: Vec<_> = gave.map(|(old, fate)| Gift { old: old.clone(), fate }).collect();
        gave.sort_by_key(|gift| (Reverse(gift.old.data.len()), gift.fate == Fate::Kept));
        let gained =
            new.iter().zip(0..).filter(|&(it, place)| unpaired.contains(&(it.effect, place)));
        EffectChanges { gave, gained: gained.map(|it| it.0.clone()).collect() }
    }

    /// An effect that was instant left no instance, so one that now lasts has yet to be given.
    fn given_successor(&self, old: EffectId) -> Option<EffectId> {
        let lasted = self.legend.effects.get(&old)?.lasts;
        self.successor(old).filter(|&new| lasted || !self.rules.is_lasting(new))
    }

    fn given_now(&self, old: &GivenEffect) -> Option<GivenEffect> {
        let data = old.data.iter().map(|&(name, value)| Some((self.successor(name)?, value)));
        let mut data: Vec<_> = data.collect::<Option<_>>()?;
        data.sort_unstable();
        Some(GivenEffect { effect: self.given_successor(old.effect)?, data: data.into(), ..*old })
    }

    /// The level and the data of an instance. Those that are still as a retuned `gift` gave them follow it.
    pub fn level_and_data(&mut self, old: &Instance, gift: Option<&Gift>) -> (Num, Data) {
        let Some(Gift { old: gave, fate: Fate::Retuned(gives) }) = gift else {
            return (old.level, self.data(old.data()));
        };
        self.note(Kind::Added, gives.effect, RETUNED);
        let held = old.data().map_or(&[][..], Data::as_slice).iter();
        let others: Data = held.copied().filter(|it| !gave.data.contains(it)).collect();
        let played = gave.data.iter().map(|it| it.0).filter(|&name| others.get(name).is_some());
        let played: Vec<_> = played.filter_map(|name| self.successor(name)).collect();
        let mut data = self.data(Some(&others));
        for &(name, value) in gives.data.iter().filter(|it| !played.contains(&it.0)) {
            data.set(name, value);
        }
        (if old.level == gave.level { gives.level } else { old.level }, data)
    }
}
