//! Writes the events that one client is told.
//!
//! To a client, an entity that comes into view spawns, and one that leaves it despawns. For such an entity
//! the real events of its components and lasting cues give way to the difference between its images, so
//! that each that is put up is taken down once.

use alloc::{collections::BTreeMap, sync::Arc, vec::Vec};

use super::{Before, Handles, image_of};
use crate::{
    event::{Cause, Event, FieldWriter},
    id::{Entity, Handle},
    num::Num,
    prediction::{
        codec::{Head, Writer, found},
        news::News,
        sight::Sight,
    },
    rules::defs::{Access, Defs},
    sight::Picture,
    state::{Component, Header, Image, Instance},
};

pub(super) struct EventTeller<'a, 'w> {
    writer: &'a mut Writer<'w>,
    news: &'a News<'a>,
    sight: &'a Sight,
    held: &'a BTreeMap<Entity, Arc<Picture>>,
    before: &'a [Before],
    handles: &'a mut Handles,
    /// The instances that came and went within the tick, with their places in the order of naming.
    fleeting: BTreeMap<Handle, u64>,
    /// Events come in runs that are about two entities.
    recent: [(Entity, Access); 2],
    /// The entity whose turn is being told. It is named even if it has left the view.
    turning: Entity,
    told: usize,
    /// That of the last event told.
    cause: Cause,
}

impl<'a, 'w> EventTeller<'a, 'w> {
    pub fn new(
        writer: &'a mut Writer<'w>,
        (news, sight): (&'a News<'a>, &'a Sight),
        (held, before): (&'a BTreeMap<Entity, Arc<Picture>>, &'a [Before]),
        handles: &'a mut Handles,
    ) -> Self {
        let (fleeting, recent) = (BTreeMap::new(), [(Entity::NOBODY, Access::Unseen); 2]);
        let turning = Entity::NOBODY;
        Self {
            writer,
            news,
            sight,
            held,
            before,
            handles,
            fleeting,
            recent,
            turning,
            told: 0,
            cause: Cause::Command,
        }
    }

    pub fn tell<'m>(mut self, places: &[usize], marks: impl Iterator<Item = &'m mut usize>) {
        let (news, mut marks) = (self.news, marks.peekable());
        let turned = || self.before.iter().filter(|it| it.has_turned);
        let (any_turned, turned) = (turned().next().is_some(), turned());
        for before in turned.clone().filter(|it| it.picture.is_none()) {
            let (entity, image) = (before.entity, image_of(self.held.get(&before.entity)));
            for Header { archetype, .. } in image.records(news.defs).map(|it| it.1) {
                self.write(&Event::Spawned { entity, archetype, by: None });
            }
        }
        for &place in places {
            while let Some(mark) = marks.next_if(|mark| **mark <= place) {
                *mark = self.told;
            }
            let Some(event) = news.event(place, |entity| self.access(entity)) else { continue };
            let is_of_hidden_effect = match *event {
                Event::CueAdded { handle, .. } | Event::CueRemoved { handle, .. } => {
                    !self.sees_instance(handle)
                }
                _ => false,
            };
            if !(is_of_hidden_effect || any_turned && self.gives_way(&event)) {
                let cause = news.cause(place, |entity| self.access(entity));
                self.begin(cause);
                self.write(&event);
            }
        }
        marks.for_each(|mark| *mark = self.told);
        if any_turned {
            self.begin(Cause::Command);
        }
        turned.for_each(|before| self.tell_turn(before));
    }

    #[inline]
    fn begin(&mut self, cause: Cause) {
        if core::mem::replace(&mut self.cause, cause) != cause {
            let (kind, subject) = cause.head();
            self.writer.head(Head::Cause(kind, subject));
            cause.entity().into_iter().for_each(|entity| self.writer.entity(entity));
        }
    }

    fn sees_instance(&self, handle: Handle) -> bool {
        // A reload may have hidden what the old image holds.
        let is_stale = |name| self.news.is_reloaded && name % 3 == found::IN_OLD_IMAGE;
        match self.news.ended.get(&handle) {
            Some(&visible) => self.sight.access(handle.entity()).shows(visible),
            None => self.find(handle).is_some_and(|name| !is_stale(name)),
        }
    }

    fn gives_way(&self, event: &Event) -> bool {
        let Some(before) = event.entity().and_then(|it| self.before(it)) else { return false };
        let was_never_held = before.picture.is_none() && !self.held.contains_key(&before.entity);
        let is_lasting = matches!(
            event,
            Event::CueAdded { .. }
                | Event::CueRemoved { .. }
                | Event::ComponentAdded { .. }
                | Event::ComponentRemoved { .. }
                | Event::Despawned { .. }
        );
        before.has_turned && (is_lasting || was_never_held)
    }

    fn tell_turn(&mut self, before: &Before) {
        let (entity, defs) = (before.entity, self.news.defs);
        self.turning = entity;
        let (old, new) = (image_of(before.picture.as_ref()), image_of(self.held.get(&entity)));
        // The old image has the ids of other rules, and the game shows the world anew in any case.
        let readable = if self.news.is_reloaded { Image::EMPTY } else { old };
        let [was_on, is_on] = [readable, new].map(|image| instances_on(defs, image));
        let [had, has] = [readable, new].map(|image| {
            image.records(defs).map(|(_, it): (_, Component)| it.id).collect::<Vec<_>>()
        });
        for (&serial, it) in was_on.iter().filter(|it| !is_on.contains_key(it.0)) {
            let (handle, source) = (Handle::new(entity, serial), it.source);
            for &cue in &defs.effects[it.effect.index()].cues {
                self.write(&Event::CueRemoved { handle, source, cue });
            }
        }
        if new.is_empty() {
            let archetype = readable.records(defs).find_map(|(_, it): (_, Header)| it.archetype);
            let gone = (!old.is_empty()).then_some(Event::Despawned { entity, archetype });
            return gone.iter().for_each(|event| self.write(event));
        }
        for &component in had.iter().filter(|it| has.binary_search(it).is_err()) {
            self.write(&Event::ComponentRemoved { entity, component });
        }
        for &component in has.iter().filter(|it| had.binary_search(it).is_err()) {
            self.write(&Event::ComponentAdded { entity, component });
        }
        for (&serial, it) in is_on.iter().filter(|it| !was_on.contains_key(it.0)) {
            let (handle, source) = (Handle::new(entity, serial), it.source);
            for &cue in &defs.effects[it.effect.index()].cues {
                self.write(&Event::CueAdded { handle, source, cue, level: it.level });
            }
        }
    }

    #[inline(always)]
    fn write(&mut self, event: &Event) {
        let subject = event.subject().map_or(0, |it| it.split().1.place());
        self.writer.head(Head::Event(event.kind(), subject));
        self.write_fields(event);
    }

    #[inline(never)]
    fn write_fields(&mut self, event: &Event) {
        match *event {
            Event::AttributeChanged { entity, source, attribute, old, new } => {
                [entity, source].into_iter().for_each(|it| self.entity(it));
                let held = self
                    .before(entity)
                    .map_or_else(|| self.held.get(&entity), |it| it.picture.as_ref());
                self.writer.expect(image_of(held).current(attribute.place()));
                [old, new].into_iter().for_each(|it| self.writer.number(it));
            }
            _ => event.write(self),
        }
        self.told += 1;
    }

    #[inline]
    fn access(&mut self, entity: Entity) -> Access {
        if entity != self.recent[0].0 {
            self.recent.swap(0, 1);
            if entity != self.recent[0].0 {
                self.recent[0] = (entity, self.sight.access(entity));
            }
        }
        self.recent[0].1
    }

    fn before(&self, entity: Entity) -> Option<&'a Before> {
        self.before.binary_search_by_key(&entity, |it| it.entity).ok().map(|it| &self.before[it])
    }

    /// How to name an instance that the client has been told of.
    fn find(&self, handle: Handle) -> Option<u64> {
        let place = |picture| image_of(picture).place_of_instance(handle.serial());
        let old = || place(self.before(handle.entity())?.picture.as_ref());
        (place(self.held.get(&handle.entity())).map(|it| 3 * it as u64 + found::IN_NEW_IMAGE))
            .or_else(|| old().map(|it| 3 * it as u64 + found::IN_OLD_IMAGE))
            .or_else(|| self.fleeting.get(&handle).map(|it| 3 * it + found::FLEETING))
    }
}

fn instances_on(defs: &Defs, image: &Image) -> BTreeMap<u64, Instance> {
    image.records(defs).filter(|(_, it): &(_, Instance)| it.on).collect()
}

impl FieldWriter for EventTeller<'_, '_> {
    #[inline]
    fn count(&mut self, count: u64) {
        self.writer.field(count);
    }

    #[inline]
    fn number(&mut self, number: Num) {
        self.writer.number(number);
    }

    #[inline]
    fn entity(&mut self, entity: Entity) {
        let is_seen = self.access(entity) != Access::Unseen || entity == self.turning;
        self.writer.entity(if is_seen { entity } else { Entity::NOBODY });
    }

    fn handle(&mut self, handle: Handle) {
        self.writer.entity(handle.entity());
        let name = self.find(handle).unwrap_or_else(|| {
            let place = self.fleeting.len() as u64;
            self.fleeting.insert(handle, place);
            self.handles.add(handle);
            3 * place + found::FLEETING
        });
        self.writer.field(name);
    }

    fn sees(&self, entity: Entity) -> bool {
        self.sight.access(entity) != Access::Unseen
    }
}
