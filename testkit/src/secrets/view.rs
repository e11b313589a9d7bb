//! A world as one client may see it.

use std::collections::BTreeSet;

use tickwright::{AnyId, DataId, Entity, FeatureId, GlobalId, LinkId, TagId, World};

use super::{Level, Levels, Line};

/// What the game has said of one client.
#[derive(Debug, Clone, Default)]
pub struct Sight {
    /// Whether it sees only the exceptions, rather than all but them.
    pub is_listed: bool,
    pub exceptions: BTreeSet<Entity>,
    pub owned: BTreeSet<Entity>,
}

impl Sight {
    /// The most hidden things that it sees of an entity; none if it does not see the entity.
    pub fn reach(&self, entity: Entity) -> Option<Level> {
        let is_shown = self.exceptions.contains(&entity) == self.is_listed;
        self.owned.contains(&entity).then_some(Level::Owner).or(is_shown.then_some(Level::All))
    }
}

#[derive(Clone, Copy)]
pub struct Viewer<'a> {
    pub levels: &'a Levels,
    /// Without one, nothing is left out.
    pub sight: Option<&'a Sight>,
}

impl Viewer<'_> {
    /// What is of no entity, it sees as it would on a stranger.
    pub fn reaches(self, entity: Option<Entity>, level: Level) -> bool {
        let reach = |sight: &Sight| entity.map_or(Some(Level::All), |it| sight.reach(it));
        self.sight.is_none_or(|sight| reach(sight) >= Some(level))
    }

    pub fn sees(self, entity: Entity) -> bool {
        !entity.is_nobody() && self.reaches(Some(entity), Level::All)
    }

    pub fn or_nobody(self, entity: Entity) -> Entity {
        if self.sees(entity) { entity } else { Entity::NOBODY }
    }

    pub(super) fn shows(self, entity: Entity, id: impl Into<AnyId>) -> bool {
        self.reaches(Some(entity), self.levels.of(id))
    }

    fn shows_data(self, holder: impl Into<AnyId>, data: DataId) -> bool {
        self.sight.is_none() || self.levels.shows_data(holder, data)
    }

    /// All that a game can read.
    pub fn view(self, world: &World) -> Vec<Line> {
        let (rules, mut lines) = (world.rules(), Vec::new());
        for id in rules.ids::<GlobalId>().filter(|&id| self.reaches(None, self.levels.of(id))) {
            lines.extend(world.global(id).map(|it| (None, format!("{} = {it:?}", rules.name(id)))));
        }
        for id in rules.ids::<FeatureId>() {
            let state = (world.feature(id), world.awaits_answer(id), world.feature_error(id));
            lines.push((None, format!("{} is {state:?}", rules.name(id))));
        }
        for entity in world.entities().filter(|&it| self.sees(it)) {
            self.entity(world, entity, |handle, text| {
                lines.push((handle, format!("{entity} {text}")));
            });
        }
        lines
    }

    fn entity(
        self,
        world: &World,
        entity: Entity,
        mut add: impl FnMut(Option<tickwright::Handle>, String),
    ) {
        let rules = world.rules();
        let archetype = world.archetype(entity).map(|id| rules.name(id));
        let components = Vec::from_iter(world.components(entity).map(|id| rules.name(id)));
        add(None, format!("is {:?}, {archetype:?}, {components:?}", world.name(entity)));
        for (id, value) in world.attributes(entity).filter(|it| self.shows(entity, it.0)) {
            add(None, format!("{} = {value:?} from {:?}", rules.name(id), world.base(entity, id)));
        }
        for (tag, _) in world.tags(entity) {
            let count = Some(self.count(world, entity, tag)).filter(|&count| count > 0);
            count.into_iter().for_each(|it| add(None, format!("has {} x{it}", rules.name(tag))));
        }
        for it in world.effects(entity).filter(|it| self.shows(entity, it.effect)) {
            let data = it.data.iter().filter(|data| self.shows_data(it.effect, data.0));
            let data = Vec::from_iter(data.map(|data| (rules.name(data.0), data.1)));
            let cues = world.cues(entity).filter(|cue| cue.1 == it.handle).count();
            let state = (
                it.level,
                it.stacks,
                it.inhibited,
                (it.ticks_left, it.duration_ticks),
                it.ticks_to_period,
                cues,
            );
            let (name, source) = (rules.name(it.effect), self.or_nobody(it.source));
            add(Some(it.handle), format!("bears {name} from {source}: {state:?} {data:?}"));
        }
        for link in rules.ids::<LinkId>() {
            let to =
                world.link(entity, link).filter(|&to| self.sees(to) && self.shows(entity, link));
            let list =
                Vec::from_iter(world.linked(entity, link).filter(|&it| self.shows(it, link)));
            add(None, format!("{} is {to:?}, and is that of {list:?}", rules.name(link)));
        }
        for it in world.abilities(entity).filter(|it| self.shows(entity, it.ability)) {
            add(None, format!("can {} x{} at {:?}", rules.name(it.ability), it.grants, it.level));
        }
        for it in world.running(entity).filter(|it| self.shows(entity, it.ability)) {
            let (name, target) = (rules.name(it.ability), self.or_nobody(it.target));
            add(None, format!("runs {name} on {target}: {:?}", (it.level, it.ticks_left)));
        }
    }

    /// A hidden child does not count toward its parent.
    fn count(self, world: &World, entity: Entity, tag: TagId) -> u64 {
        let is_child = |child: TagId| world.rules().lineage(child).nth(1) == Some(tag);
        let children = world.tags(entity).filter(|it| is_child(it.0));
        let hidden: u64 = children.map(|it| it.1 - self.count(world, entity, it.0)).sum();
        if self.shows(entity, tag) { world.tag_count(entity, tag) - hidden } else { 0 }
    }

    /// What else it may know of visible things, which only [`World::fields`] shows. Captured numbers are
    /// left out, since they must follow from what it has seen, unless `with_past`: things have come into
    /// view, and have brought along what they captured before.
    pub fn details(self, world: &World, with_past: bool) -> Vec<String> {
        let (rules, mut lines) = (world.rules(), Vec::new());
        for entity in world.entities().filter(|&it| self.sees(it)) {
            lines.push(format!("{entity} is seen as {:?}", self.sight.map(|it| it.reach(entity))));
            let shows = |kind, name| self.reaches(Some(entity), self.levels.named(kind, name));
            for field in &world.fields(Some(entity)) {
                let Some((kind, rest)) = field.path.split_once([' ', '(']) else { continue };
                let (name, part) = rest.split_once('.').unwrap_or((rest, ""));
                let name = name.split(['[', ')']).next().unwrap_or(name);
                let is_shown = match (kind, part) {
                    (_, "serial") => false,
                    ("base" | "origin", _) => shows("attribute", name),
                    ("grant", _) => shows("ability", name),
                    ("effect", _) => {
                        let is_cooldown = rules.id::<tickwright::EffectId>(name).is_none();
                        with_past && !is_cooldown && shows("effect", name)
                    }
                    ("ability", _) => {
                        shows("ability", name) && (with_past || self.shows_of_run(name, part))
                    }
                    _ => false,
                };
                lines.extend(is_shown.then(|| format!("{entity} {} {}", field.path, field.value)));
            }
        }
        let of_world = world.fields(None).into_iter();
        let of_world = of_world
            .filter(|it| ["request", "feature"].iter().any(|kind| it.path.starts_with(kind)));
        lines.into_iter().chain(of_world.map(|it| format!("{} {}", it.path, it.value))).collect()
    }

    fn shows_of_run(self, name: &str, part: &str) -> bool {
        let rules = &self.levels.rules;
        let Some(ability) = rules.id(name) else { return false };
        let data = part.strip_prefix("data.").and_then(|name| rules.id(name));
        part == "step"
            || part == "targets" && !self.levels.has_hidden_trigger(ability)
            || data.is_some_and(|it| self.shows_data(ability, it))
    }
}
