//! Translates one entity, and gives or takes what its archetype and components have gained or lost.

use alloc::{collections::BTreeMap, rc::Rc, vec::Vec};

use super::{
    gifts::{GIVEN, GiftChanges, TAKEN, take_one},
    instances::Instances,
    report::{MigrationKind as Kind, Who},
    translator::Translator,
};
use crate::{
    id::{ArchetypeId, ComponentId, EffectId, Entity, TagId},
    num::Num,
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
        let instances = self.instances(view, old.list(), &mut tasks);
        self.take_lost_effects(id, old.list(), &changes, &instances, &mut tasks);
        let mut gains: Vec<_> = changes.effects.gained.iter().map(|&it| (it, None)).collect();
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

    /// An archetype's grant is the oldest of level 1.
    fn grants(
        &mut self,
        old: &[Grant],
        changes: &GiftChanges,
        tasks: &mut Vec<Task>,
    ) -> Vec<Grant> {
        let (mut kept, mut lost) = (Vec::with_capacity(old.len()), changes.abilities.lost.clone());
        for grant in old {
            let Some(ability) = self.keep(grant.ability) else { continue };
            if grant.level == Num::ONE && take_one(&mut lost, grant.ability) {
                self.note(Kind::Dropped, ability, TAKEN);
            } else {
                kept.push(Grant { serial: self.serial(grant.serial), ability, level: grant.level });
            }
        }
        kept.sort_unstable_by_key(|grant| (grant.ability, grant.serial));
        for &ability in &changes.abilities.gained {
            self.note(Kind::Added, ability, GIVEN);
            tasks.push(Task::GiveAbility(ability));
        }
        kept
    }

    /// An archetype's instance is the oldest that the entity gave itself, or else the stack that it is in.
    fn take_lost_effects(
        &mut self,
        entity: Entity,
        old: &[Instance],
        changes: &GiftChanges,
        instances: &Instances,
        tasks: &mut Vec<Task>,
    ) {
        let mut lost = changes.effects.lost.clone();
        for instance in old.iter().take_while(|_| !changes.effects.lost.is_empty()) {
            let def = self.successor(instance.effect).map(|it| &self.defs.effects[it.index()]);
            let is_shared = def.and_then(|def| def.stacking).is_some_and(|it| !it.by_source);
            let mut stacks =
                if instance.source == entity || is_shared { instance.stacks } else { 0 };
            while stacks > 0 && take_one(&mut lost, instance.effect) {
                self.take_stack(instance, instances, tasks);
                stacks -= 1;
            }
        }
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
        gains: &mut Vec<(EffectId, Option<ComponentId>)>,
    ) -> Vec<Component> {
        let (defs, mut kept) = (self.defs, BTreeMap::new());
        for component in old.list::<Component>() {
            let Some(gave) = self.expect(self.legend.components.get(&component.id)) else {
                continue;
            };
            let new = self.keep(component.id);
            let stays = new.filter(|new| due.binary_search(new).is_ok() && !kept.contains_key(new));
            let changes = stays.map(|new| {
                self.gift_changes(component.id.into(), gave, || Gifts::of_component(defs, new))
            });
            let mut lost = changes.as_ref().map(|changes| changes.effects.lost.clone());
            let mut landed = Vec::new();
            for &serial in &component.landed {
                let instance = old.place::<Instance>(serial).map(|it| &old.list::<Instance>()[it]);
                match instance
                    .filter(|it| lost.as_mut().is_none_or(|lost| take_one(lost, it.effect)))
                {
                    Some(instance) => self.take_stack(instance, instances, tasks),
                    None => landed.push(instances.serial_now(self.serial(serial))),
                }
            }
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
            let mut gain =
                |effects: &[EffectId]| gains.extend(effects.iter().map(|&it| (it, Some(id))));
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
        changes.tags.gained.iter().for_each(|&tag| self.note(Kind::Added, tag, GIVEN));
        changes.abilities.gained.iter().for_each(|&it| self.note(Kind::Added, it, GIVEN));
    }
}
