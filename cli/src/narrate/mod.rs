//! The kernel's data in words, with entities and definitions under their names.
//!
//! The words are not yet safe for any medium: whoever prints them escapes them.

mod difference;
mod echo;
mod event;
mod explanation;
mod failure;

use std::collections::{BTreeMap, BTreeSet};

pub use difference::{difference_json, difference_lines};
pub use failure::{failure_json, show_failure};
use serde_json::{Value, json};
use tickwright::{Action, AnyId, Command, Entity, Event, Frame, Num, Rules, World};

/// Knows each entity's name, even after it has despawned.
pub struct Narrator {
    rules: Rules,
    names: BTreeMap<Entity, String>,
    taken: BTreeSet<String>,
    cooldowns: BTreeSet<AnyId>,
}

impl Narrator {
    pub fn new(world: &World) -> Self {
        let (names, taken) = Default::default();
        let (rules, cooldowns) = (world.rules().clone(), echo::cooldowns(world.rules()));
        let mut narrator = Self { rules, names, taken, cooldowns };
        for entity in world.entities() {
            let archetype = world.archetype(entity).map(|id| world.rules().name(id));
            narrator.christen(entity, world.name(entity), archetype);
        }
        narrator
    }

    /// Learns of the entities that a frame spawns. Call it before putting the frame into words.
    pub fn meet(&mut self, frame: &Frame) {
        let rules = self.rules.clone();
        for (place, command) in frame.commands().iter().enumerate() {
            if let Action::Spawn { name, .. } = command.action()
                && let [Event::Spawned { entity, archetype, .. }, ..] =
                    frame.events()[frame.events_of(place)]
            {
                self.christen(entity, name.as_deref(), archetype.map(|id| rules.name(id)));
            }
        }
    }

    /// A name stands alone for the first entity that has it; any other gets its number too.
    fn christen(&mut self, entity: Entity, name: Option<&str>, archetype: Option<&str>) {
        self.names.entry(entity).or_insert_with(|| match name {
            Some(name) if !name.is_empty() && self.taken.insert(name.into()) => name.into(),
            _ => format!("{}{entity}", name.or(archetype).unwrap_or_default()),
        });
    }

    /// Such as `hero`, `Minion#12` or `#3`.
    pub fn name(&self, entity: Entity) -> String {
        self.names.get(&entity).cloned().unwrap_or_else(|| entity.to_string())
    }

    pub fn command(&self, command: &Command) -> String {
        command.describe(&self.rules, |entity| self.name(entity))
    }
}

/// A JSON number with the digits that the text has.
pub fn number(value: Num) -> Value {
    let text = value.to_string();
    text.parse::<i64>().map_or_else(|_| json!(text.parse::<f64>().ok()), Value::from)
}
