//! Translates one entity, and gives or takes what its archetype and components have gained or lost.

use alloc::{
    collections::{BTreeMap, BTreeSet},
    rc::Rc,
    vec::Vec,
};

use super::{
    gifts::{GIVEN, GiftChanges, RETUNED, TAKEN},
    given_effects::{Fate, Gift},
    instances::Instances,
    report::{MigrationKind as Kind, Who},
    translator::Translator,
};
use crate::{
    id::{ArchetypeId, ComponentId, Entity, TagId},
    rules::defs::GivenEffect,
    sim::{Arrival, Task, View},
    state::{Component, Container, Gifts, Grant, Header, Instance, Link, Run, TagCount},
};

impl Translator<'_> {
    /// `view` shows the world that it comes to.
    pub fn entity(&mut self, view: View<'_>, id: Entity, old: &Container) -> Arrival {
        let (entity, header) = (self.entity_id(id), &old.list::<Header>()[0]);
        (self.who, self.is_leaving) = (Some(Who { entity, name: header.name.clone() }), false);
        let archetype = header.archetype.and_then(|old| self.keep(old));
        // It still arrives, so that its effects on others keep what they read of it.
        self.is_leaving = header.archetype.is_some() && archetype.is_none();
        let changes = self.archetype_changes(header.archetype.zip(archetype)).unwrap_or_default();
        let components = archetype.map_or_else(Vec::new, |it| view.components_for(it));

        let mut tasks = Vec::new();
        let bases = archetype.map_or_else(Vec::new, |it| view.component_bases(it));
        let attributes = self.attributes(old, archetype, &bases, &changes);
        let own_tags = self.own_tags(old.list(), &changes, &mut tasks);
        let grants = self.grants(old.list(), &changes, &mut tasks);
        let links = self.links(old.list());
        let runs = if self.is_leaving { &[] } else { old.list::<Run>() };
        let runs = runs.iter().filter_map(|run| self.run(view, run, &mut tasks)).collect();
        let claims = self.archetype_claims(id, old.list(), &changes);
        let retuned = self.retuned(old, &claims, &components);
        let instances = self.instances(view, old.list(), &retuned, &mut tasks);
        for (instance, _) in claims.iter().filter(|(_, gift)| gift.fate == Fate::Lost) {
            self.take_stack(instance, &instances, &mut tasks);
        }
        let mut gains: Vec<_> =
            changes.effects.gained.iter().map(|it| (it.clone(), None)).collect();
        let components = self.components(old, &components, &instances, &mut tasks, &mut gains);
        tasks.extend(gains.into_iter().map(|(effect, from)| Task::GiveEffect(effect, from)));
        if self.is_leaving {
            tasks = [Task::Despawn].into();
        }

        let tags = old.list::<TagCount>().iter();
        let mut had_tags: Vec<_> = tags.filter_map(|count| self.successor(count.tag)).collect();
        had_tags.sort_unstable();
        let (header, instances) = (Header { archetype, ..header.clone() }, instances.all);
        Arrival {
            entity,
            header,
            attributes,
            own_tags,
            had_tags,
            components,
            grants,
            links,
            instances,
            runs,
            tasks,
        }
    }

    fn links(&mut self, old: &[Link]) -> Vec<Link> {
        let mut kept = Vec::<Link>::with_capacity(old.len());
        for old in old {
            let Some(link) = self.keep(old.link) else { continue };
            match kept.iter().any(|it| it.link == link) {
                true => self.clash(link),
                false => kept.push(Link { link, to: self.entity_id(old.to), ..*old }),
            }
        }
        kept
    }

    fn archetype_changes(
        &mut self,
        ids: Option<(ArchetypeId, ArchetypeId)>,
    ) -> Option<Rc<GiftChanges>> {
        let ((old, new), defs) = (ids?, self.defs);
        let gave = self.expect(self.legend.archetypes.get(&old))?;
        Some(self.gift_changes(old.into(), gave, || Gifts::of_archetype(defs, new)))
    }

    fn own_tags(
        &mut self,
        old: &[TagCount],
        changes: &GiftChanges,
        tasks: &mut Vec<Task>,
    ) -> Vec<(TagId, u64)> {
        let mut kept = Vec::new();
        for &TagCount { tag, mut own, .. } in old.iter().filter(|count| count.own > 0) {
            if changes.tags.lost.contains_key(&tag) {
                self.note(Kind::Dropped, tag, TAKEN);
                own -= 1;
            }
            if own > 0 {
                kept.extend(self.keep(tag).map(|tag| (tag, own)));
            }
        }
        for &tag in &changes.tags.gained {
            self.note(Kind::Added, tag, GIVEN);
            tasks.push(Task::GiveTag(tag));
        }
        kept
    }

    /// An archetype's grant is the oldest of the level that it gave.
    fn grants(
        &mut self,
        old: &[Grant],
        changes: &GiftChanges,
        tasks: &mut Vec<Task>,
    ) -> Vec<Grant> {
        let (mut kept, mut found) = (Vec::with_capacity(old.len()), BTreeSet::new());
        for grant in old {
            let Some(ability) = self.keep(grant.ability) else { continue };
            let mut level = grant.level;
            if changes.old_levels.get(&grant.ability) == Some(&level) && found.insert(grant.ability)
            {
                if changes.abilities.lost.contains_key(&grant.ability) {
                    self.note(Kind::Dropped, ability, TAKEN);
                    continue;
                }
                level = changes.levels.get(&ability).copied().unwrap_or(level);
            }
            if level != grant.level {
                self.note(Kind::Added, ability, RETUNED);
            }
            kept.push(Grant { serial: self.serial(grant.serial), ability, level });
        }
        kept.sort_unstable_by_key(|grant| (grant.ability, grant.serial));
        for &ability in &changes.abilities.gained {
            self.note(Kind::Added, ability, GIVEN);
            tasks.push(Task::GiveAbility(ability, changes.levels[&ability]));
        }
        kept
    }

    /// An archetype's instance is one that the entity gave itself, or else the stack that it is in.
    fn archetype_claims<'c>(
        &self,
        entity: Entity,
        old: &'c [Instance],
        changes: &'c GiftChanges,
    ) -> Vec<(&'c Instance, &'c Gift)> {
        let is_own = |instance: &&Instance| {
            let def = self.successor(instance.effect).map(|it| &self.defs.effects[it.index()]);
            instance.source == entity
                || def.and_then(|it| it.stacking).is_some_and(|it| !it.by_source)
        };
        let own = old.iter().take_while(|_| !changes.effects.is_empty()).filter(is_own);
        let own: Vec<_> = own.map(|instance| (instance, instance.stacks)).collect();
        changes.effects.claims(&own).into_iter().map(|(place, gift)| (own[place].0, gift)).collect()
    }

    /// The gift of each instance that its archetype, or a component that it is `due`, has retuned.
    fn retuned(
        &mut self,
        old: &Container,
        of_archetype: &[(&Instance, &Gift)],
        due: &[ComponentId],
    ) -> BTreeMap<u64, Gift> {
        let mut all: Vec<_> =
            of_archetype.iter().map(|&(it, gift)| (it.serial, gift.clone())).collect();
        for component in old.list::<Component>() {
            let new = self.successor(component.id).filter(|new| due.binary_search(new).is_ok());
            let changes = new.and_then(|new| self.component_changes(component.id, new));
            let Some(changes) = changes.filter(|it| !it.effects.is_empty()) else { continue };
            let landed = landed_instances(old, component);
            let claims = changes.effects.claims(&landed).into_iter();
            all.extend(claims.map(|(place, gift)| (landed[place].0.serial, gift.clone())));
        }
        all.into_iter().filter(|(_, gift)| gift.fate != Fate::Lost).collect()
    }

    fn component_changes(&mut self, old: ComponentId, new: ComponentId) -> Option<Rc<GiftChanges>> {
        let (gave, defs) = (self.legend.components.get(&old)?, self.defs);
        Some(self.gift_changes(old.into(), gave, || Gifts::of_component(defs, new)))
    }

    fn take_stack(&mut self, old: &Instance, instances: &Instances, tasks: &mut Vec<Task>) {
        if let Some(effect) = self.successor(old.effect) {
            self.note(Kind::Dropped, effect, TAKEN);
            tasks.push(Task::TakeStacks(instances.serial_now(self.serial(old.serial)), 1));
        }
    }

    /// The components that it keeps, of those that it is `due`. Effects to give go to `gains`.
    fn components(
        &mut self,
        old: &Container,
        due: &[ComponentId],
        instances: &Instances,
        tasks: &mut Vec<Task>,
        gains: &mut Vec<(GivenEffect, Option<ComponentId>)>,
    ) -> Vec<Component> {
        let (defs, mut kept) = (self.defs, BTreeMap::new());
        for component in old.list::<Component>() {
            if self.expect(self.legend.components.get(&component.id)).is_none() {
                continue;
            }
            let new = self.keep(component.id);
            let stays = new.filter(|new| due.binary_search(new).is_ok() && !kept.contains_key(new));
            let changes = stays.and_then(|new| self.component_changes(component.id, new));
            let (mut landed, candidates) =
                (component.landed.clone(), landed_instances(old, component));
            let lost: Vec<_> = match &changes {
                Some(changes) => {
                    let claims = changes.effects.claims(&candidates).into_iter();
                    claims.filter(|(_, gift)| gift.fate == Fate::Lost).map(|it| it.0).collect()
                }
                None => (0..candidates.len()).collect(),
            };
            for (instance, _) in lost.into_iter().map(|place| candidates[place]) {
                self.take_stack(instance, instances, tasks);
                let place = landed.iter().position(|&serial| serial == instance.serial);
                place.into_iter().for_each(|place| _ = landed.remove(place));
            }
            landed.iter_mut().for_each(|it| *it = instances.serial_now(self.serial(*it)));
            match (stays.zip(changes), new) {
                (Some((id, changes)), _) => {
                    self.note_grants(&changes);
                    kept.insert(id, (landed, changes));
                }
                (None, Some(id)) => self.note(Kind::Dropped, id, "nothing requests it here"),
                (None, None) => {}
            }
        }
        let mut components = Vec::new();
        for &id in due {
            let mut gain = |effects: &[GivenEffect]| {
                gains.extend(effects.iter().map(|it| (it.clone(), Some(id))))
            };
            match kept.remove(&id) {
                Some((landed, changes)) => {
                    gain(&changes.effects.gained);
                    components.push(Component { id, landed });
                }
                None => {
                    gain(&defs.components[id.index()].effects);
                    self.note(Kind::Added, id, "its archetype has it, or a request for it stands");
                    tasks.push(Task::GiveComponent(id));
                }
            }
        }
        components
    }

    /// A component's tags and abilities are derived, so they only need a word.
    fn note_grants(&mut self, changes: &GiftChanges) {
        for &tag in changes.tags.lost.keys() {
            self.note(Kind::Dropped, tag, TAKEN);
        }
        for &ability in changes.abilities.lost.keys() {
            if let Some(ability) = self.keep(ability) {
                self.note(Kind::Dropped, ability, TAKEN);
            }
        }
        for (&old, level) in &changes.old_levels {
            if self
                .successor(old)
                .and_then(|it| changes.levels.get(&it))
                .is_some_and(|it| it != level)
            {
                self.note(Kind::Added, old, RETUNED);
            }
        }
        changes.tags.gained.iter().for_each(|&tag| self.note(Kind::Added, tag, GIVEN));
        changes.abilities.gained.iter().for_each(|&it| self.note(Kind::Added, it, GIVEN));
    }
}

/// The instances that are left of a component's effects, each for one stack.
fn landed_instances<'a>(own: &'a Container, component: &Component) -> Vec<(&'a Instance, u32)> {
    let places = component.landed.iter().filter_map(|&serial| own.place::<Instance>(serial));
    places.map(|place| (&own.list::<Instance>()[place], 1)).collect()
}
