//! What comes before the first tick: the rules and the start.
//!
//! These types are stored by position: add variants at the end, and never a field.

use serde::{Deserialize, Serialize};
use tickwright::{
    AbilityId, Action, AnyId, ArchetypeId, AttributeId, Command, ComponentId, DataId, EffectId,
    EventKind, FeatureId, GlobalId, Id, Patch, Rules, SnapshotError, TagId, World,
};

#[derive(Serialize, Deserialize)]
pub(crate) struct Heading {
    pub rules: Patch,
    /// For each kind of id, the names in the order of their ids.
    names: [Vec<String>; 9],
}

impl Heading {
    pub fn of(rules: &Rules) -> Self {
        Self { rules: Patch::of(rules), names: names(rules) }
    }

    /// Whether the ids in the commands mean under `rules` what they meant when they were recorded.
    pub fn has_names_of(&self, rules: &Rules) -> bool {
        self.names.iter().zip(names(rules)).all(|(ours, theirs)| {
            ours.len() == theirs.len()
                && ours.iter().zip(theirs).all(|(a, b)| a.eq_ignore_ascii_case(&b))
        })
    }
}

/// The rules that a command brings, if it is a reload.
#[inline]
pub(crate) fn reload(command: &Command) -> Option<&Patch> {
    if let Action::Reload { patch, .. } = command.action() { Some(patch) } else { None }
}

fn names(rules: &Rules) -> [Vec<String>; 9] {
    fn of<I: Id + Into<AnyId>>(rules: &Rules) -> Vec<String> {
        rules.ids::<I>().map(|id| rules.name(id).into()).collect()
    }
    [
        of::<AttributeId>(rules),
        of::<EffectId>(rules),
        of::<AbilityId>(rules),
        of::<TagId>(rules),
        of::<DataId>(rules),
        of::<GlobalId>(rules),
        of::<ArchetypeId>(rules),
        of::<ComponentId>(rules),
        of::<FeatureId>(rules),
    ]
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Start {
    pub checksum: u64,
    pub origin: Origin,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Origin {
    /// A new world and the commands run in it so far. Unlike a snapshot, it plays the spawns again
    /// under changed rules.
    New {
        seed: u64,
        forbidden: Vec<String>,
        commands: Vec<Command>,
    },
    Snapshot(Vec<u8>),
}

impl Start {
    pub fn of(world: &World) -> Self {
        let origin = as_new(world).unwrap_or_else(|| Origin::Snapshot(world.snapshot()));
        Self { checksum: world.checksum(), origin }
    }

    pub fn world(&self, rules: &Rules) -> Result<World, SnapshotError> {
        match &self.origin {
            Origin::Snapshot(bytes) => World::restore(rules, bytes),
            Origin::New { seed, forbidden, commands } => {
                let mut world = Origin::new_world(rules, *seed, forbidden);
                commands.iter().for_each(|command| drop(world.run(command.clone())));
                Ok(world)
            }
        }
    }
}

impl Origin {
    /// The world before any command.
    pub fn new_world(rules: &Rules, seed: u64, forbidden: &[String]) -> World {
        let forbidden = forbidden.iter().filter_map(|name| rules.id(name));
        forbidden.fold(World::builder(rules).seed(seed), |world, id| world.forbid(id)).build()
    }
}

/// A world at tick 0 may have been restored, so this tries whether its open frame really makes it.
fn as_new(world: &World) -> Option<Origin> {
    let (rules, seed, open) = (world.rules(), world.seed(), world.open_frame());
    if world.tick() > 0 || open.events().iter().any(|event| event.kind() == EventKind::Reloaded) {
        return None;
    }
    let forbidden = rules.ids::<FeatureId>().filter(|&id| world.is_forbidden(id));
    let forbidden: Vec<_> = forbidden.map(|id| rules.name(id).into()).collect();
    let mut again = Origin::new_world(rules, seed, &forbidden);
    open.commands().iter().for_each(|command| drop(again.run(command.clone())));
    let same = again.checksum() == world.checksum() && again.open_frame().events() == open.events();
    same.then(|| Origin::New {
        seed,
        forbidden,
        commands: open.commands().iter().map(Command::bare).collect(),
    })
}
