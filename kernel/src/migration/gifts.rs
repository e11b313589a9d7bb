//! Compares what an archetype or a component gives with what it gave.

use alloc::{collections::BTreeMap, rc::Rc, vec::Vec};

use super::{given_effects::EffectChanges, translator::Translator};
use crate::{
    id::{AbilityId, AnyId, AttributeId, Id, TagId},
    num::Num,
    state::Gifts,
};

pub(super) const GIVEN: &str = "its archetype or a component now gives it";
pub(super) const TAKEN: &str = "its archetype or component no longer gives it";
pub(super) const RETUNED: &str = "its archetype or a component now gives it another level or data";

#[derive(Default)]
pub(super) struct GiftChanges {
    pub attributes: Changes<AttributeId>,
    pub tags: Changes<TagId>,
    pub abilities: Changes<AbilityId>,
    /// The level of each ability that it gave, by old id, and of each that it gives.
    pub old_levels: BTreeMap<AbilityId, Num>,
    pub levels: BTreeMap<AbilityId, Num>,
    pub effects: EffectChanges,
}

pub(super) struct Changes<I> {
    /// Old ids, each with how many times it is lost.
    pub lost: BTreeMap<I, usize>,
    /// In the order in which they are given.
    pub gained: Vec<I>,
}

impl<I> Default for Changes<I> {
    fn default() -> Self {
        Self { lost: BTreeMap::new(), gained: Vec::new() }
    }
}

/// `successor` gives the new id that an old one counts as.
fn compare<I: Id>(old: &[I], new: &[I], successor: impl Fn(I) -> Option<I>) -> Changes<I> {
    let (mut unmatched, mut changes) = (BTreeMap::<I, usize>::new(), Changes::default());
    new.iter().for_each(|&id| *unmatched.entry(id).or_default() += 1);
    for &id in old {
        if !successor(id).is_some_and(|new| take_one(&mut unmatched, new)) {
            *changes.lost.entry(id).or_default() += 1;
        }
    }
    changes.gained = new.iter().rev().copied().filter(|&id| take_one(&mut unmatched, id)).collect();
    changes.gained.reverse();
    changes
}

/// Counts one off, if there is one.
fn take_one<I: Ord>(counts: &mut BTreeMap<I, usize>, id: I) -> bool {
    counts.get_mut(&id).filter(|count| **count > 0).map(|count| *count -= 1).is_some()
}

impl Translator<'_> {
    /// `giver` is the old id of the archetype or the component.
    pub fn gift_changes(
        &mut self,
        giver: AnyId,
        old: &Gifts,
        new: impl FnOnce() -> Gifts,
    ) -> Rc<GiftChanges> {
        if let Some(changes) = self.gift_changes.get(&giver) {
            return changes.clone();
        }
        let new = new();
        let ids = |gifts: &Gifts| gifts.abilities.keys().copied().collect::<Vec<_>>();
        let changes = Rc::new(GiftChanges {
            attributes: compare(&old.attributes, &new.attributes, |id| self.successor(id)),
            tags: compare(&old.tags, &new.tags, |id| self.successor(id)),
            abilities: compare(&ids(old), &ids(&new), |id| self.successor(id)),
            old_levels: old.abilities.clone(),
            levels: new.abilities,
            effects: self.effect_changes(&old.effects, new.effects),
        });
        self.gift_changes.insert(giver, changes.clone());
        changes
    }
}
