//! The kernel's data in words, with entities and definitions under their names.
//!
//! The words are not yet safe for any medium: whoever prints them escapes them.

mod clock;
mod echo;

use std::{
    collections::{BTreeMap, BTreeSet},
    mem,
};

pub use clock::Clock;
use tickwright::{Action, AnyId, Cause, Command, Entity, Event, Frame, Rules, World};

/// Knows each entity's name, even after it has despawned, and follows the match through reloads.
#[derive(Debug)]
pub struct Narrator {
    rules: Rules,
    /// Those before the last reload, for what it removed.
    earlier_rules: Rules,
    clock: Clock,
    names: BTreeMap<Entity, String>,
    taken: BTreeSet<String>,
    summoners: BTreeMap<Entity, Entity>,
    cooldowns: BTreeSet<AnyId>,
}

impl Narrator {
    /// Begins with the entities and the rules that the world has.
    pub fn new(world: &World) -> Self {
        let (names, taken, summoners) = Default::default();
        let (rules, cooldowns) = (world.rules().clone(), echo::cooldowns(world.rules()));
        let (earlier_rules, clock) = (rules.clone(), Clock::new(rules.tick_rate()));
        let mut narrator = Self { rules, earlier_rules, clock, names, taken, summoners, cooldowns };
        for entity in world.entities() {
            let archetype = world.archetype(entity).map(|id| world.rules().name(id));
            narrator.christen(entity, world.name(entity), archetype);
        }
        narrator
    }

    /// Learns of the rules and the entities that a frame brings, from the world that it has led to. Call
    /// it before putting the frame into words.
    pub fn meet(&mut self, frame: &Frame, world: &World) {
        if reloads(frame) {
            self.earlier_rules = mem::replace(&mut self.rules, world.rules().clone());
            self.cooldowns = echo::cooldowns(&self.rules);
            self.clock.set_rate(frame.tick() - 1, self.rules.tick_rate());
        }
        for (place, command) in frame.commands().iter().enumerate() {
            let events = &frame.events()[frame.events_of(place)];
            self.meet_newcomers(events, new_names(command, events, world));
        }
        // Those that the step itself has summoned.
        self.meet_newcomers(frame.events(), Vec::new());
    }

    /// `names` are those of the first that spawn.
    fn meet_newcomers(&mut self, events: &[Event], names: Vec<Option<String>>) {
        let mut names = names.into_iter();
        for event in events {
            if let Event::Spawned { entity, archetype, by, .. } = *event {
                let archetype = archetype.map(|id| self.name_of(id).to_owned());
                self.christen(entity, names.next().flatten().as_deref(), archetype.as_deref());
                self.summoners.extend(by.map(|by| (entity, by)));
            }
        }
    }

    /// The times of the ticks so far.
    pub fn clock(&self) -> &Clock {
        &self.clock
    }

    /// Those of the last frame that it met.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// A frame that reloads may tell of something that only the earlier rules have.
    fn rules_of(&self, subject: Option<AnyId>) -> &Rules {
        let is_gone = subject.is_some_and(|id| self.rules.name(id).is_empty());
        if is_gone { &self.earlier_rules } else { &self.rules }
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

    pub(crate) fn summoner(&self, entity: Entity) -> Option<Entity> {
        self.summoners.get(&entity).copied()
    }

    /// A phrase for a log.
    pub fn command(&self, command: &Command) -> String {
        command.describe(&self.rules, |entity| self.name(entity))
    }

    /// A sentence for a log.
    pub fn event(&self, event: &Event) -> String {
        event.describe(self.rules_of(event.subject()), |entity| self.name(entity))
    }

    /// The name of a definition, even of one that the last reload removed.
    pub fn name_of(&self, id: impl Into<AnyId>) -> &str {
        let id = id.into();
        self.rules_of(Some(id)).name(id)
    }

    /// Such as `Fireball of mage`.
    pub fn cause(&self, cause: Cause) -> String {
        cause.describe(self.rules_of(cause.subject()), |entity| self.name(entity))
    }

    /// For each event of a frame, a phrase for what led to it. Where that is a command, it says which.
    pub(crate) fn causes(&self, frame: &Frame) -> impl Iterator<Item = String> {
        let mut commands = frame.commands().iter().enumerate().peekable();
        frame.events_with_causes().enumerate().map(move |(place, (_, cause))| {
            while commands.next_if(|it| frame.events_of(it.0).end <= place).is_some() {}
            match commands.peek().filter(|it| frame.events_of(it.0).contains(&place)) {
                Some((_, command)) if cause == Cause::Command => {
                    format!("a command: {}", self.command(command))
                }
                _ => self.cause(cause),
            }
        })
    }
}

pub(crate) fn reloads(frame: &Frame) -> bool {
    frame.commands().iter().any(|command| matches!(command.action(), Action::Reload { .. }))
}

/// The names of the entities that a command itself spawned, in order. They may have despawned since.
fn new_names(command: &Command, events: &[Event], world: &World) -> Vec<Option<String>> {
    let names = |world: &World, entities: &[Entity]| {
        entities.iter().map(|&entity| world.name(entity).map(String::from)).collect()
    };
    match command.action() {
        Action::Spawn { name, .. }
        | Action::SpawnLinked { name, .. }
        | Action::Summon { name, .. } => vec![name.as_deref().map(String::from)],
        Action::Import { export, .. } => {
            let spawns = events.iter().filter(|event| matches!(event, Event::Spawned { .. }));
            let entities: Vec<_> = spawns.filter_map(Event::entity).collect();
            if entities.iter().any(|&entity| !world.exists(entity)) {
                // Only the export still has the name, and only an import reads an export.
                let mut empty = World::new(world.rules());
                if let Ok((copies, _)) = empty.import_entities(export) {
                    return names(&empty, &copies);
                }
            }
            names(world, &entities)
        }
        _ => Vec::new(),
    }
}
