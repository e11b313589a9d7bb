//! What comes before the first tick: the rules and the start.
//!
//! These types are stored by position: add variants at the end, and never a field.

use serde::{Deserialize, Serialize};
use tickwright::{
    AbilityId, AnyId, ArchetypeId, AttributeId, Command, ComponentId, DataId, EffectId, FeatureId,
    GlobalId, Id, Rules, TagId, World,
};

use crate::ReplayError;

#[derive(Serialize, Deserialize)]
pub(crate) struct Heading {
    pub fingerprint: u64,
    functions: Vec<String>,
    files: Vec<(String, Vec<u8>)>,
    /// For each kind of id, the names in the order of their ids.
    names: [Vec<String>; 9],
}

impl Heading {
    pub fn of(rules: &Rules) -> Self {
        let needed = rules.sources().iter().filter(|source| source.holds_rules());
        Self {
            fingerprint: rules.fingerprint(),
            functions: rules.functions().map(String::from).collect(),
            files: needed.map(|source| (source.name().into(), source.bytes().into())).collect(),
            names: names(rules),
        }
    }

    pub fn load(&self) -> Result<Rules, ReplayError> {
        if !self.functions.is_empty() {
            return Err(ReplayError::NeedsFunctions { names: self.functions.clone() });
        }
        let files = self.files.iter();
        let builder = files.fold(Rules::builder(), |all, (name, bytes)| all.file(name, bytes));
        // They loaded where they were recorded.
        builder.build().map_err(|error| {
            let first = error.diagnostics().first().map(|it| it.message()).unwrap_or_default();
            ReplayError::TooNew {
                cause: format!("its rules do not load in this release ({first})"),
            }
        })
    }

    /// Whether the ids in the commands mean under `rules` what they meant when they were recorded.
    pub fn has_names_of(&self, rules: &Rules) -> bool {
        self.names.iter().zip(names(rules)).all(|(ours, theirs)| {
            ours.len() == theirs.len()
                && ours.iter().zip(theirs).all(|(a, b)| a.eq_ignore_ascii_case(&b))
        })
    }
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
    /// A new world and the commands run in it so far. Unlike a snapshot, this means something under
    /// changed rules and in later releases.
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
    if world.tick() > 0 {
        return None;
    }
    let (rules, seed, open) = (world.rules(), world.seed(), world.open_frame());
    let forbidden = rules.ids::<FeatureId>().filter(|&id| world.is_forbidden(id));
    let forbidden: Vec<_> = forbidden.map(|id| rules.name(id).into()).collect();
    let mut again = Origin::new_world(rules, seed, &forbidden);
    open.commands().iter().for_each(|command| drop(again.run(command.clone())));
    let same = again.checksum() == world.checksum() && again.open_frame().events() == open.events();
    same.then(|| Origin::New { seed, forbidden, commands: open.commands().into() })
}
