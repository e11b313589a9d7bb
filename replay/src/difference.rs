//! Where two worlds differ, by entity and field.

use std::collections::{BTreeMap, BTreeSet};

use tickwright::{Entity, World};

/// One field on which two worlds disagree.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Difference {
    /// Whose it is; none for the world's own, such as a global.
    pub entity: Option<Entity>,
    /// The name that the entity was spawned with.
    pub name: Option<String>,
    /// The archetype that the entity was spawned with.
    pub archetype: Option<String>,
    /// Which field, such as `Health`. It is meant for people: its wording may change.
    pub field: String,
    /// What it holds on each side; none where it is absent.
    pub values: [Option<String>; 2],
}

/// Fields with their values, most telling first.
pub(crate) type NamedValues = Vec<(String, String)>;

/// An entity, by its number in each world, which is nobody's where it never was; none for the world itself.
pub(crate) type Owner = Option<[Entity; 2]>;

impl Difference {
    /// The entity goes by its number in the first world, if it has one there.
    pub(crate) fn new(
        worlds: [&World; 2],
        owner: Owner,
        field: String,
        values: [Option<String>; 2],
    ) -> Self {
        let sides = || worlds.into_iter().zip(owner.into_iter().flatten());
        let archetype =
            sides().find_map(|(world, it)| Some(world.rules().name(world.archetype(it)?)));
        Self {
            entity: sides().map(|side| side.1).find(|&entity| entity != Entity::NOBODY),
            name: sides().find_map(|(world, entity)| world.name(entity)).map(String::from),
            archetype: archetype.map(String::from),
            field,
            values,
        }
    }
}

pub(crate) fn exists(worlds: [&World; 2], owner: Owner) -> [bool; 2] {
    [0, 1].map(|side| owner.is_none_or(|entity| worlds[side].exists(entity[side])))
}

/// The differences in one owner's fields, which are matched whatever their ASCII letter case.
pub(crate) fn between(
    worlds: [&World; 2],
    owner: Owner,
    fields: impl FnOnce() -> [NamedValues; 2],
) -> Vec<Difference> {
    let differ = |field, values| Difference::new(worlds, owner, field, values);
    let exists = exists(worlds, owner);
    if exists[0] != exists[1] {
        return vec![differ("exists".into(), exists.map(|exists| Some(exists.to_string())))];
    }
    let (mut places, mut rows) = (BTreeMap::new(), Vec::new());
    for (side, fields) in fields().into_iter().enumerate() {
        for (field, value) in fields {
            let place = *places.entry(field.to_ascii_lowercase()).or_insert(rows.len());
            if place == rows.len() {
                rows.push((field, [None, None]));
            }
            rows[place].1[side] = Some(value);
        }
    }
    let unequal = rows.into_iter().filter(|(_, [a, b])| a != b);
    unequal.map(|(field, values)| differ(field, values)).collect()
}

/// Every difference in the state of two worlds under the same rules.
pub(crate) fn in_state(worlds: [&World; 2]) -> Vec<Difference> {
    if worlds[0].checksum() == worlds[1].checksum() {
        return Vec::new();
    }
    let of = |owner: Option<Entity>| {
        let fields = |world: &World| world.fields(owner).into_iter().map(|it| (it.path, it.value));
        between(worlds, owner.map(|it| [it; 2]), || worlds.map(|world| fields(world).collect()))
    };
    let entities: BTreeSet<_> = worlds.into_iter().flat_map(World::entities).collect();
    entities.into_iter().map(Some).chain([None]).flat_map(of).collect()
}
