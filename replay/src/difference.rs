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
    /// Which field, such as `Health`. It is meant for people: its wording may change.
    pub field: String,
    /// What it holds on each side; none where it is absent.
    pub values: [Option<String>; 2],
}

/// Fields with their values, most telling first.
pub(crate) type NamedValues = Vec<(String, String)>;

/// Every entity of either world by id, and then the world itself.
pub(crate) fn owners(worlds: [&World; 2]) -> impl Iterator<Item = Option<Entity>> {
    let entities: BTreeSet<_> = worlds.into_iter().flat_map(World::entities).collect();
    entities.into_iter().map(Some).chain([None])
}

/// The differences in one owner's fields, which are matched whatever their ASCII letter case.
pub(crate) fn between(
    worlds: [&World; 2],
    entity: Option<Entity>,
    fields: impl FnOnce() -> [NamedValues; 2],
) -> Vec<Difference> {
    let name = entity.and_then(|entity| worlds.iter().find_map(|world| world.name(entity)));
    let differ = |field, values| Difference { entity, name: name.map(String::from), field, values };
    let exists = worlds.map(|world| entity.is_none_or(|entity| world.exists(entity)));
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
    let of = |owner| {
        let fields = |world: &World| world.fields(owner).into_iter().map(|it| (it.path, it.value));
        between(worlds, owner, || worlds.map(|world| fields(world).collect()))
    };
    owners(worlds).flat_map(of).collect()
}
