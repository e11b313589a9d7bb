//! Translates the records that belong to no entity.

use alloc::{
    collections::{BTreeMap, BTreeSet},
    vec::Vec,
};

use super::{report::MigrationKind as Kind, translator::Translator};
use crate::{
    id::{FeatureId, GlobalId},
    keyword::FeatureState,
    state::{Feature, Global, Request, RollKey, Row, State},
};

const UNUSED: &str = "the rules lack it, and it was as it began";

impl Translator<'_> {
    /// Writes them into a new state, and returns the features that the save did not know.
    pub fn world(&mut self, state: &mut State) -> Vec<FeatureId> {
        self.globals(state);
        let new_features = self.features(state);
        self.requests(state);
        self.save.world.list::<RollKey>().iter().for_each(|&key| _ = state.insert(Row::WORLD, key));
        new_features
    }

    fn globals(&mut self, state: &mut State) {
        let mut new: BTreeSet<GlobalId> = self.rules.ids().collect();
        for &Global { id, value } in self.save.world.list() {
            if self.successor(id).is_none() && self.legend.globals.get(&id) == Some(&value) {
                self.note(Kind::Dropped, id, UNUSED);
            } else if let Some(id) = self.keep(id) {
                if !new.remove(&id) {
                    self.clash(id);
                }
                state.edit(Row::WORLD, id.index(), |global: &mut Global| global.value = value);
            }
        }
        new.into_iter().for_each(|id| self.note(Kind::Added, id, "it starts at its first value"));
    }

    fn features(&mut self, state: &mut State) -> Vec<FeatureId> {
        let mut new: BTreeSet<FeatureId> = self.rules.ids().collect();
        for old in self.save.world.list::<Feature>() {
            if self.successor(old.id).is_none() && old.state == FeatureState::UnknownStatus {
                self.note(Kind::Dropped, old.id, UNUSED);
            } else if let Some(id) = self.keep(old.id) {
                if !new.remove(&id) {
                    self.clash(id);
                }
                let error = old.error.map(|it| (it.0, it.1.and_then(|old| self.successor(old))));
                state.edit(Row::WORLD, id.index(), |it| *it = Feature { id, error, ..*old });
            }
        }
        new.iter().for_each(|&id| self.note(Kind::Added, id, "it starts as in a new world"));
        new.into_iter().collect()
    }

    /// The game's are kept. Those of features are derived, from what the active ones now add.
    fn requests(&mut self, state: &mut State) {
        let mut counts = BTreeMap::<_, [u64; 2]>::new();
        for old in self.save.world.list::<Request>().iter().filter(|old| old.by_game > 0) {
            if let Some(key) = self.keep(old.archetype).zip(self.keep(old.component)) {
                let count = &mut counts.entry(key).or_default()[0];
                *count = (*count).max(old.by_game);
            }
        }
        let features = state.list::<Feature>(Row::WORLD).iter().zip(&self.defs.features);
        for (_, def) in features.filter(|(feature, _)| feature.state == FeatureState::Active) {
            for &(component, archetype) in &def.add {
                counts.entry((archetype, component)).or_default()[1] += 1;
            }
        }
        let old = self.save.world.list::<Request>().iter();
        let turns: BTreeMap<_, _> = old
            .filter_map(|it| {
                Some((self.successor(it.archetype).zip(self.successor(it.component))?, it.turn))
            })
            .collect();
        let next_turn = turns.values().max().map_or(1, |latest| latest + 1);
        for (key @ (archetype, component), [by_game, by_features]) in counts {
            let is_contested = self.defs.plan.contested[component.index()];
            let turn = if is_contested { turns.get(&key).copied().unwrap_or(next_turn) } else { 0 };
            state.insert(Row::WORLD, Request { archetype, component, by_game, by_features, turn });
        }
    }
}
