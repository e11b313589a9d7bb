//! The entities for which an export's texts are filled in.

use std::collections::BTreeMap;

use tickwright::{
    AbilityId, ArchetypeId, Casting, Command, Definition, EffectId, Entity, Id, Num, Rules, World,
};

use super::Row;
use crate::{functions::Watched, problem::Problem};

/// An archetype, or none for a plain entity, which has every attribute at its `base`.
type Role = Option<ArchetypeId>;

pub struct Cast<'a> {
    rules: &'a Rules,
    caster: Option<ArchetypeId>,
    target: Role,
    watched: Watched,
}

impl<'a> Cast<'a> {
    pub fn new(
        rules: &'a Rules,
        caster: Option<&str>,
        target: Option<&str>,
    ) -> Result<Self, Problem> {
        let role = |name: Option<&str>| name.map(|it| rules.require(it)).transpose();
        let (caster, target) =
            (role(caster).map_err(Problem::usage)?, role(target).map_err(Problem::usage)?);
        Ok(Self { rules, caster, target, watched: Watched::new(rules)? })
    }

    /// A new world with a caster and a target. They are nobody if their numbers would rest on the game's
    /// functions, or there is no room for them.
    fn stage(&self, caster: Role) -> (World, [Entity; 2]) {
        self.watched.take_call();
        let mut world = World::new(&self.watched.rules);
        let entities = [caster, self.target].map(|role| {
            let spawn = role.map_or_else(Command::spawn_plain, Command::spawn);
            world.spawn_with(spawn).unwrap_or(Entity::NOBODY)
        });
        (world, if self.watched.take_call().is_some() { [Entity::NOBODY; 2] } else { entities })
    }

    /// By kind and name, the first archetype that is a thing or spawns with it.
    fn owners(&self) -> BTreeMap<(&'static str, &'a str), ArchetypeId> {
        let (rules, mut owners) = (self.rules, BTreeMap::new());
        for archetype in rules.ids::<ArchetypeId>() {
            let (world, [entity, _]) = self.stage(Some(archetype));
            let abilities =
                world.abilities(entity).map(|it| (AbilityId::KIND, rules.name(it.ability)));
            let effects = world.effects(entity).map(|it| (EffectId::KIND, rules.name(it.effect)));
            for owned in
                abilities.chain(effects).chain([(ArchetypeId::KIND, rules.name(archetype))])
            {
                owners.entry(owned).or_insert(archetype);
            }
        }
        owners
    }

    /// By kind and name.
    pub fn rows(&self, level: Option<Num>) -> Result<Vec<Row<'a>>, Problem> {
        let owners = if self.caster.is_none() { self.owners() } else { BTreeMap::new() };
        let mut by_caster = BTreeMap::<Role, Vec<&Definition>>::new();
        for definition in self.rules.definitions() {
            let owner = owners.get(&(definition.kind(), definition.name())).copied();
            by_caster.entry(self.caster.or(owner)).or_default().push(definition);
        }
        let mut rows = Vec::new();
        for (role, definitions) in by_caster {
            let (world, [caster, target]) = self.stage(role);
            let casting = level.into_iter().fold(Casting::by(caster).on(target), Casting::level);
            for definition in definitions {
                let tooltip = world.tooltip(definition.kind(), definition.name(), &casting);
                let (tooltip, caster) =
                    (tooltip.map_err(Problem::usage)?, role.map(|it| self.rules.name(it)));
                rows.push(Row { definition, caster, tooltip });
            }
        }
        rows.sort_by_cached_key(|it| {
            (it.definition.kind(), it.definition.name().to_ascii_lowercase())
        });
        Ok(rows)
    }
}
