//! Running totals of the modifiers on an entity with many effects, so that one more costs no pass over all.
//!
//! Modifiers that add up are kept as one sum, which is wide and so gives the same bits in any order.
//! Those of a group are kept by strength, and overrides by age, so that the one that counts is the
//! first. Only `compound` factors must each be visited, since their order shows in the rounding.

use alloc::collections::{BTreeMap, btree_map::Entry};
use core::ops::Bound::{Excluded, Unbounded};

use smallvec::SmallVec;

use super::records::{Instance, Magnitude, Record};
use crate::{
    aggregate::{Term, Terms},
    id::AttributeId,
    keyword::Operation,
    num::{Arithmetic, Num, wide},
    rules::defs::{Defs, EffectDef, PlannedModifier},
};

/// The modifiers that an entity's instances that are on give to its own values.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tallies {
    /// A magnitude; or for a sum, the distances of its magnitudes from the neutral one, added up.
    entries: BTreeMap<TallyKey, i128>,
    /// For each attribute, how many of its modifiers saturate, which they must report each time.
    saturating: BTreeMap<AttributeId, i128>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct TallyKey {
    attribute: AttributeId,
    channel: u8,
    operation: Operation,
    group: Option<u16>,
    /// 0 outside a group, but for a bound.
    weakness: u64,
    /// The instance's serial and the modifier's place in it; [`SUM`] for a sum.
    origin: (u64, u32),
}

const SUM: (u64, u32) = (0, 0);

/// Adds to a number in a map that holds no zeros.
fn add<K: Ord>(map: &mut BTreeMap<K, i128>, key: K, amount: i128) {
    match map.entry(key) {
        Entry::Occupied(entry) if *entry.get() == -amount => _ = entry.remove(),
        Entry::Occupied(entry) => *entry.into_mut() += amount,
        Entry::Vacant(entry) if amount != 0 => _ = entry.insert(amount),
        Entry::Vacant(_) => {}
    }
}

impl Tallies {
    pub(super) fn of(instances: &[Instance], magnitudes: &[Magnitude], defs: &Defs) -> Self {
        let mut tallies = Self::default();
        instances.iter().for_each(|it| tallies.count_instance(it, magnitudes, defs, 1));
        tallies
    }

    /// A few terms that come to the same value as all of an attribute's, in application order.
    /// None if something saturates.
    pub fn terms(&self, attribute: AttributeId) -> Option<Terms> {
        if self.saturating.contains_key(&attribute) {
            return None;
        }
        let (operation, group) = (Operation::Add, None);
        let first = TallyKey { attribute, channel: 0, operation, group, weakness: 0, origin: SUM };
        let mut entries = self.entries.range(first..);
        let mut found = SmallVec::<[_; 8]>::new();
        while let Some((&key, &amount)) = entries.next().filter(|it| it.0.attribute == attribute) {
            let TallyKey { channel, operation, group, origin, .. } = key;
            let bits = if origin == SUM { amount + wide(operation.neutral()) } else { amount };
            let magnitude = Num::from_bits(bits.try_into().ok()?);
            found.push((origin, Term { magnitude, group: None, channel, operation }));
            if group.is_some() || operation == Operation::Override || operation.is_bound() {
                let last_rival =
                    TallyKey { weakness: u64::MAX, origin: (u64::MAX, u32::MAX), ..key };
                entries = self.entries.range((Excluded(last_rival), Unbounded));
            }
        }
        found.sort_unstable_by_key(|each| each.0);
        Some(found.into_iter().map(|each| each.1).collect())
    }

    /// Counts an instance in, or with a `sign` of −1, out.
    ///
    /// A live modifier counts while both its instance and its magnitude are there, whichever came
    /// first: a rewind brings them back one kind at a time.
    pub(super) fn count_instance(
        &mut self,
        instance: &Instance,
        magnitudes: &[Magnitude],
        defs: &Defs,
        sign: i128,
    ) {
        let def = &defs.effects[instance.effect.index()];
        for modifier in &def.plan.modifiers {
            let settled = |slot| {
                let place =
                    magnitudes.binary_search_by_key(&(instance.serial, slot), Magnitude::key);
                magnitudes[place.ok()?].value()
            };
            if let Some(magnitude) = modifier.slot.map_or(Some(modifier.term.magnitude), settled) {
                self.count(instance, def, modifier, magnitude, sign);
            }
        }
    }

    pub(super) fn count_magnitude(
        &mut self,
        magnitude: &Magnitude,
        instances: &[Instance],
        defs: &Defs,
        sign: i128,
    ) {
        let Some(value) = magnitude.value() else { return };
        let Ok(place) = instances.binary_search_by_key(&magnitude.serial, Instance::key) else {
            return;
        };
        let def = &defs.effects[instances[place].effect.index()];
        if let Some(modifier) = def.plan.live.get(magnitude.slot as usize) {
            self.count(&instances[place], def, modifier, value, sign);
        }
    }

    fn count(
        &mut self,
        instance: &Instance,
        def: &EffectDef,
        modifier: &PlannedModifier,
        magnitude: Num,
        sign: i128,
    ) {
        if !instance.on || !modifier.counts_for_holder {
            return;
        }
        let (attribute, Term { channel, operation, group, .. }) =
            (modifier.attribute, modifier.term);
        let (stacks, math) =
            (if def.plan.scales { instance.stacks } else { 1 }, Arithmetic::default());
        let term = Term { magnitude: operation.scale(magnitude, stacks, &math), ..modifier.term };
        let key = TallyKey { attribute, channel, operation, group, weakness: 0, origin: SUM };
        if math.has(crate::num::Fault::Saturated) {
            add(&mut self.saturating, attribute, sign);
        } else if group.is_none()
            && !matches!(operation, Operation::Compound | Operation::Override)
            && !operation.is_bound()
        {
            add(&mut self.entries, key, sign * (wide(term.magnitude) - wide(operation.neutral())));
        } else {
            let weakness =
                if group.is_some() || operation.is_bound() { term.weakness() } else { 0 };
            let key = TallyKey { weakness, origin: (instance.serial, modifier.place), ..key };
            match sign > 0 {
                true => self.entries.insert(key, wide(term.magnitude)),
                false => self.entries.remove(&key),
            };
        }
    }
}
