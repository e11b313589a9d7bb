//! The model's state in words, to compare with another implementation's.

use std::collections::BTreeMap;

use super::expr::lineage;
use super::state::{Id, Instance, Model, Run, Ticks, number_of};

impl Model<'_> {
    /// All that a game could read, one fact on a line. Numbers are Q32.32 bits, and times are ticks
    /// from now. Effects and running abilities stand in their own order, and the rest by name.
    pub fn describe(&self) -> Vec<String> {
        let globals = self.globals.iter().map(|(name, value)| format!("global {name} {value}"));
        let features =
            self.features.iter().map(|(name, it)| format!("feature {name} {}", it.state));
        let entities = self.entities.keys().flat_map(|&id| {
            let facts = std::iter::once("exists".to_owned()).chain(self.describe_entity(id));
            facts.map(move |fact| format!("{id} {fact}"))
        });
        globals.chain(features).chain(entities).collect()
    }

    fn describe_entity(&self, id: Id) -> Vec<String> {
        let entity = &self.entities[&id];
        let left = |tick: Option<Ticks>| tick.map(|tick| tick - self.tick);
        let mut facts = Vec::new();
        for (name, slot) in &entity.attributes {
            facts.push(format!("attribute {name} {} base {}", slot.value, slot.base()));
        }
        let mut counts = BTreeMap::new();
        for tag in self.tags(Some(id)).into_iter().flat_map(lineage) {
            *counts.entry(tag).or_insert(0) += 1;
        }
        facts.extend(counts.iter().map(|(tag, count)| format!("tag {tag} {count}")));
        for (_, Instance { spec, stacks, on, full, expires, next_period, .. }) in
            self.effects_on(Some(id))
        {
            let (name, timers) = (&spec.effect.name, [*expires, *next_period].map(left));
            let (source, level, data) = (number_of(spec.source), spec.level, &spec.data);
            facts.push(format!(
                "effect {name} by {source} level {level} x{stacks} on {on} {timers:?} of {full:?} {data:?}"
            ));
        }
        for name in self.rules.ability.keys() {
            facts.extend(
                self.granted(id, name).map(|level| format!("ability {name} level {level}")),
            );
        }
        for (_, Run { ability, target, level, wakes, .. }) in self.runs_of(Some(id)) {
            facts.push(format!(
                "running {} at {target} level {level} {:?}",
                ability.name,
                left(*wakes)
            ));
        }
        facts.extend(entity.components.keys().map(|name| format!("component {name}")));
        for name in self.rules.link.keys().map(String::as_str) {
            facts.extend(entity.links.get(name).map(|to| format!("link {name} {to}")));
            let list = entity.lists.get(name).filter(|list| !list.is_empty());
            facts.extend(list.map(|list| format!("linked {name} {list:?}")));
        }
        facts
    }
}
