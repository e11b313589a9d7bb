//! Spawning, despawning, and components that come and go.

use std::collections::{BTreeMap, BTreeSet};

use super::actions::remove_newest;
use super::applying::refuse_if;
use super::expr::Expr;
use super::number::{Num, ONE};
use super::paths::Path;
use super::rules::{Entry, Gift, Requests, SourceGone, as_strs};
use super::script::Values;
use super::state::{
    Constants, Data, Entity, Handle, Id, LastSeen, Model, Reason, Request, Slot, number_of,
};

/// What a spawn or a summons is given.
pub struct Origin<'r> {
    pub archetype: Option<&'r str>,
    pub by: Option<Id>,
    pub bases: Data<'r>,
    pub like: Option<Id>,
    /// By name.
    pub links: Vec<(&'r str, Id)>,
}

impl<'r> Model<'r> {
    pub(super) fn spawn(&mut self, origin: Origin<'r>) -> Result<Id, Reason> {
        let Origin { archetype, by, bases, like, links } = origin;
        refuse_if(self.entities.len() >= self.rules.limits.entities, "limit")?;
        let (rules, id) = (self.rules, self.spawned);
        self.spawned += 1;
        self.entities.insert(id, Entity { archetype, ..Entity::default() });
        self.report("spawned", Some(id), archetype.unwrap_or("")).numbers = vec![number_of(by)];
        links.into_iter().for_each(|(link, to)| self.link(id, link, to, false));

        let ancestry: Vec<_> =
            rules.ancestry(archetype).into_iter().map(|name| &rules.archetype[name]).collect();
        bases.iter().for_each(|(name, base)| self.give_attribute(id, name, *base));
        ancestry.iter().for_each(|bundle| self.give_attributes(id, &bundle.attributes));
        for (name, attribute) in rules.attribute.iter().filter(|_| archetype.is_none()) {
            self.give_attribute(
                id,
                name,
                attribute.base.as_ref().map_or(0, |base| self.literal(base)),
            );
        }
        let given = ancestry.iter().rev().flat_map(|bundle| &bundle.abilities);
        let abilities: BTreeMap<_, _> = given
            .map(|gift| self.unwrap_gift(gift))
            .map(|(name, level, _)| (name, level))
            .collect();
        let entity = self.entity_mut(id);
        entity.own_attributes = entity.attributes.keys().copied().collect();
        let tags: BTreeSet<_> = ancestry.iter().flat_map(|bundle| as_strs(&bundle.tags)).collect();
        entity.own_tags.extend(tags);
        entity.own_grants.extend(abilities);

        let lent = self.entity(like).into_iter().flat_map(|like| &like.attributes);
        let lent: Data<'r> = lent.map(|(name, slot)| (*name, slot.bounded)).collect();
        for (name, base) in lent.into_iter().filter(|(name, _)| !bases.contains_key(name)) {
            self.take_base(id, name, base);
        }
        if rules.requests == Requests::Together {
            self.give_oldest_bases(id);
        }
        self.gain_components(id, ancestry.iter().rev().flat_map(|bundle| &bundle.effects));
        Ok(id)
    }

    /// Gives a new entity this base, if its archetypes or its components give it the attribute.
    fn take_base(&mut self, id: Id, name: &'r str, base: Num) {
        let gives =
            |component: &&str| self.rules.component[*component].attributes.contains_key(name);
        let is_brought = self.due_components(id).iter().any(gives);
        if self.entity_mut(id).attributes.remove(name).is_some() || is_brought {
            self.give_attribute(id, name, base);
        }
    }

    /// Of several components that give an attribute, the one that has been due longest gives its base.
    fn give_oldest_bases(&mut self, id: Id) {
        for component in self.due_components(id) {
            for (name, base) in &self.rules.component[component].attributes {
                let (base, entity) = (self.literal(base), &self.entities[&id]);
                let given = entity.attributes.get(name.as_str()).map(|slot| slot.written);
                let loses = given.is_some_and(|given| given != self.with_precision(name, base));
                self.note_if(
                    loses && !entity.own_attributes.contains(name.as_str()),
                    Path::ContestedBase,
                );
                self.give_attribute(id, name, base);
            }
        }
    }

    /// Attaches the components that an entity lacks, by name. Then applies `effects`, and theirs.
    fn gain_components(&mut self, id: Id, effects: impl IntoIterator<Item = &'r Gift>) {
        let components = self.lacking_components(id);
        components.iter().for_each(|name| self.attach(id, name));
        self.assemble(|model| {
            effects.into_iter().for_each(|effect| _ = model.apply_own(id, effect));
            components.iter().for_each(|name| model.apply_component(id, name));
        });
    }

    /// Its name, level and data.
    pub(super) fn unwrap_gift(&self, gift: &'r Gift) -> (&'r str, Num, Data<'r>) {
        match gift {
            Gift::Plain(name) => (name, ONE, Data::new()),
            Gift::Tuned { name, level, data } => {
                let data = data.iter().map(|(name, value)| (name.as_str(), self.literal(value)));
                (name, level.as_ref().map_or(ONE, |it| self.literal(it)), data.collect())
            }
        }
    }

    /// Runs several applications as one settling.
    fn assemble(&mut self, applications: impl FnOnce(&mut Self)) {
        self.assembling = true;
        self.settle(None);
        applications(self);
        self.assembling = false;
        self.settle(None);
    }

    /// Does nothing if the entity has the attribute already.
    fn give_attribute(&mut self, id: Id, name: &'r str, base: Num) {
        let written =
            if self.rules.attribute[name].meta { 0 } else { self.with_precision(name, base) };
        self.entity_mut(id).attributes.entry(name).or_insert(Slot { written, ..Slot::default() });
    }

    fn give_attributes(&mut self, id: Id, bases: &'r Values) {
        bases.iter().for_each(|(name, base)| self.give_attribute(id, name, self.literal(base)));
    }

    /// The components that an entity's archetypes list, and then those that are requested for it,
    /// the longest standing first. Equals go by name, and a component may come more than once.
    fn due_components(&self, id: Id) -> Vec<&'r str> {
        let ancestry = self.rules.ancestry(self.entities[&id].archetype);
        let bundles = || ancestry.iter().map(|name| &self.rules.archetype[*name]);
        let receives = bundles().find_map(|bundle| bundle.receiver).unwrap_or(true);
        let listed = bundles().flat_map(|bundle| &bundle.components).map(|it| (None, it.as_str()));
        let requested = self
            .requests
            .iter()
            .filter(|(it, _)| receives && ancestry.contains(&it.archetype))
            .map(|(it, since)| (Some(*since), it.component));
        let in_order: BTreeSet<_> = listed.chain(requested).collect();
        in_order.into_iter().map(|(_, name)| name).collect()
    }

    fn lacking_components(&self, id: Id) -> BTreeSet<&'r str> {
        let held = &self.entities[&id].components;
        self.due_components(id).into_iter().filter(|name| !held.contains_key(name)).collect()
    }

    fn attach(&mut self, id: Id, component: &'r str) {
        self.entity_mut(id).components.insert(component, Vec::new());
        self.give_attributes(id, &self.rules.component[component].attributes);
        self.report("component_added", Some(id), component);
        self.touch_modifiers(id, component);
    }

    /// Touches the effects that modify an attribute of a component, as that comes or goes.
    fn touch_modifiers(&mut self, id: Id, component: &str) {
        for name in self.rules.component[component].attributes.keys() {
            for modifier in self.modifiers(Some(id), name) {
                self.instance_mut(modifier.handle).touches += 1;
            }
        }
    }

    fn apply_component(&mut self, id: Id, component: &'r str) {
        let effects = &self.rules.component[component].effects;
        let landed = effects.iter().filter_map(|effect| self.apply_own(id, effect)).collect();
        self.entity_mut(id).components.insert(component, landed);
    }

    fn detach(&mut self, id: Id, component: &'r str) {
        self.report("component_removed", Some(id), component);
        for handle in self.entity_mut(id).components.remove(component).unwrap_or_default() {
            if self.is_active(handle) {
                self.take_stacks(handle, 1);
            }
        }
        let rules = self.rules;
        let Entity { attributes, own_attributes, components, .. } = self.entity_mut(id);
        let is_given = |name: &str| {
            components.keys().any(|it| rules.component[*it].attributes.contains_key(name))
        };
        attributes.retain(|name, _| own_attributes.contains(name) || is_given(name));
        self.touch_modifiers(id, component);
        self.settle(None);
    }

    /// Makes the requests of one feature, or one of the game's.
    pub(super) fn request_components(&mut self, requests: &[Request<'r>]) {
        match self.rules.requests {
            Requests::Together => self.request_at_once(requests),
            Requests::InTurn => requests.chunks(1).for_each(|one| self.request_at_once(one)),
        }
    }

    fn request_at_once(&mut self, requests: &[Request<'r>]) {
        let now = self.new_handle();
        for &request in requests {
            let standing = self.requests.iter().find(|(it, _)| {
                (it.component, it.archetype) == (request.component, request.archetype)
            });
            self.requests.push((request, standing.map_or(now, |(_, since)| *since)));
        }
        for id in self.entities.keys().copied().collect::<Vec<_>>() {
            if !self.lacking_components(id).is_empty() {
                self.gain_components(id, []);
            }
        }
    }

    pub(super) fn release_component(&mut self, request: Request<'r>) {
        remove_newest(&mut self.requests, |(standing, _)| *standing == request);
        for id in self.entities.keys().copied().collect::<Vec<_>>() {
            let is_held = self.entities[&id].components.contains_key(request.component);
            if is_held && !self.due_components(id).contains(&request.component) {
                self.detach(id, request.component);
            }
        }
    }

    /// The numbers that an instance reads of its source, or through its source's links.
    fn reads_of_source(&self, handle: Handle) -> Constants<'r> {
        let scope = self.effect_scope(handle);
        let mut reads = Constants::new();
        let effect = self.instances[&handle].spec.effect;
        // A read inside a snapshot is kept only if there is one like it outside.
        let outside = effect.live_nodes();
        for node in effect.nodes().into_iter().filter(|node| outside.contains(node)) {
            let counted = || node.arguments()[0].arguments().first();
            let of = if node.is_call("size") { counted() } else { node.subject() };
            if let Some(of) = of.filter(|of| of.root().word() == "source")
                && !self.is_entity(node, &scope)
            {
                let value = self.eval(node, &scope);
                self.note_if(value != 0 && of.word() != "source", Path::KeptThroughLink);
                reads.push((node, value));
            }
        }
        reads
    }

    /// Whether it can matter to an instance that its source goes, given all that it `reads` of it.
    fn depends_on_source(&self, handle: Handle, reads: &Constants<'r>) -> bool {
        let effect = self.instances[&handle].spec.effect;
        let is_read = |node: &&Expr| reads.iter().any(|(read, _)| std::ptr::eq(*read, *node));
        let live = effect.modifiers.iter().flat_map(Entry::values);
        let mut live = live.chain(&effect.r#while).chain(&effect.until).flat_map(Expr::live_nodes);
        self.possible.tests_sources
            || effect.source_gone == SourceGone::Remove
            || effect.live_nodes().iter().any(is_read)
            || live.any(|node| node.field_of("source").is_some())
    }

    pub(super) fn despawn(&mut self, id: Id) {
        let Some(entity) = self.entities.get(&id) else { return };
        entity.effects.clone().into_iter().for_each(|handle| self.remove_cues(handle));
        for handle in self.find_effects(|_, it| it.spec.source == Some(id) && it.target != Some(id))
        {
            let reads = self.reads_of_source(handle);
            let is_kept = self.depends_on_source(handle, &reads);
            self.instance_mut(handle).spec.last_seen =
                LastSeen { is_kept, reads, tags: self.tags(Some(id)) };
        }
        self.cut_links(id);
        let archetype = self.entities.remove(&id).and_then(|entity| entity.archetype);
        self.report("despawned", Some(id), archetype.unwrap_or(""));
        self.settle(None);
    }
}
