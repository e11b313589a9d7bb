//! Running totals of the modifiers on an entity with many effects, so that one more costs no pass over all.
//!
//! They are derived, and exact: a wide sum gives the same bits in any order.

use alloc::collections::BTreeMap;

use super::Instance;
use crate::{
    id::AttributeId,
    keyword::Operation,
    num::{Arithmetic, Num, wide},
    rules::defs::Defs,
};

/// An entity has tallies exactly while it has at least this many instances.
pub(super) const CROWDED: usize = 32;

/// What the instances that are on do to one attribute.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tally {
    /// Of each `add`.
    pub sum: i128,
    /// Of each `multiply`, less 1.
    pub excess: i128,
    /// How many modifiers are in neither: they are live, or saturate and must say so each time.
    others: i128,
}

/// Only attributes that are not intricate have one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Tallies(BTreeMap<AttributeId, Tally>);

impl Tallies {
    pub fn of(instances: &[Instance], defs: &Defs) -> Self {
        let mut tallies = Self::default();
        if instances.len() >= CROWDED {
            instances.iter().for_each(|instance| tallies.count(instance, defs, 1));
        }
        tallies
    }

    /// An attribute's tally, unless that leaves some of its modifiers out.
    pub fn get(&self, attribute: AttributeId) -> Option<Tally> {
        Some(self.0.get(&attribute).copied().unwrap_or_default()).filter(|tally| tally.others == 0)
    }

    /// Counts an instance in, or with a `sign` of −1, out.
    pub fn count(&mut self, instance: &Instance, defs: &Defs, sign: i128) {
        let plan = &defs.effects[instance.effect.index()].plan;
        let stacks = if plan.scales { instance.stacks } else { 1 };
        for share in &plan.shares {
            if !instance.on || defs.attributes[share.attribute.index()].plan.intricate {
                continue;
            }
            let (math, tally) = (Arithmetic::default(), self.0.entry(share.attribute).or_default());
            let magnitude = wide(share.term.operation.scale(share.term.magnitude, stacks, &math));
            match share.term.operation {
                _ if share.slot.is_some() || math.saturated.get() => tally.others += sign,
                Operation::Add => tally.sum += sign * magnitude,
                _ => tally.excess += sign * (magnitude - wide(Num::ONE)),
            }
            if *tally == Tally::default() {
                self.0.remove(&share.attribute);
            }
        }
    }
}
