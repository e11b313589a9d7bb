//! Writes the events that one client is told.
//!
//! To a client, an entity that comes into view spawns, and one that leaves it despawns. For such an entity
//! the real events of its components and lasting cues give way to the difference between its images, so
//! that each that is put up is taken down once.

use alloc::{collections::BTreeMap, sync::Arc, vec::Vec};

use super::{Handles, Revised};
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
    revised: &'a [Revised],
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
        (held, revised): (&'a BTreeMap<Entity, Arc<Picture>>, &'a [Revised]),
        handles: &'a mut Handles,
    ) -> Self {
        let (fleeting, recent) = (BTreeMap::new(), [(Entity::NOBODY, Access::Unseen); 2]);
        let turning = Entity::NOBODY;
        Self {
            writer,
            news,
            sight,
            held,
            revised,
            handles,
            fleeting,
            recent,
            turning,
            told: 0,
            cause: Cause::Command,
        }
    }

    pub fn tell<'m>(mut self, places: &[usize], mut marks: impl Iterator<Item = &'m mut usize>) {
        let (news, mut mark) = (self.news, marks.next());
        let turned = || self.revised.iter().filter(|it| it.has_turned);
        let (any_turned, turned) = (turned().next().is_some(), turned());
        for &Revised { entity, .. } in turned.clone() {
            let [old, new] = self.images(entity);
            let image = if old.is_empty() { new } else { Image::EMPTY };
            for Header { archetype, .. } in image.records(news.defs).map(|it| it.1) {
                self.write(&Event::Spawned { entity, archetype, by: None });
            }
        }
        for &place in places {
            while let Some(passed) = mark.take_if(|mark| **mark <= place) {
                (*passed, mark) = (self.told, marks.next());
            }
            let Some(event) = news.event(place, |entity| self.access(entity)) else { continue };
            let is_of_hidden_effect = match *event {
                Event::CueAdded { handle, .. } | Event::CueRemoved { handle, .. } => {
                    !self.sees_instance(handle)
                }
                _ => false,
            };
            if !(is_of_hidden_effect || any_turned && self.gives_way(&event)) {
                let notice = &news.notices[place];
                let cause = notice.cause(|entity| self.access(entity));
                if *cause != self.cause {
                    self.begin(*cause);
                }
                self.writer.head(notice.head);
                self.write_fields(&event);
            }
        }
        mark.into_iter().chain(marks).for_each(|mark| *mark = self.told);
        if any_turned && self.cause != Cause::Command {
            self.begin(Cause::Command);
        }
        turned.for_each(|it| self.tell_turn(it.entity));
    }

    fn begin(&mut self, cause: Cause) {
        self.cause = cause;
        let (kind, subject) = cause.head();
        self.writer.head(Head::Cause(kind, subject));
        cause.entity().into_iter().for_each(|entity| self.writer.entity(entity));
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
        let Some(revised) = event.entity().and_then(|it| self.revised(it)) else { return false };
        let was_never_held = self.images(revised.entity).iter().all(|it| it.is_empty());
        let is_lasting = matches!(
            event,
            Event::CueAdded { .. }
                | Event::CueRemoved { .. }
                | Event::ComponentAdded { .. }
                | Event::ComponentRemoved { .. }
                | Event::Despawned { .. }
        );
        revised.has_turned && (is_lasting || was_never_held)
    }

    fn tell_turn(&mut self, entity: Entity) {
        let (defs, [old, new]) = (self.news.defs, self.images(entity));
        self.turning = entity;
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

    fn write(&mut self, event: &Event) {
        self.writer.head(Head::of(event));
        self.write_fields(event);
    }

    #[inline(never)]
    fn write_fields(&mut self, event: &Event) {
        match *event {
            Event::AttributeChanged { entity, source, attribute, old, new } => {
                [entity, source].into_iter().for_each(|it| self.entity(it));
                self.writer.expect(self.images(entity)[0].current(attribute.place()));
                [old, new].into_iter().for_each(|it| self.writer.number(it));
            }
            _ => event.write(self),
        }
        self.told += 1;
    }

    #[inline(always)]
    fn access(&mut self, entity: Entity) -> Access {
        match self.recent {
            [(known, access), _] | [_, (known, access)] if known == entity => access,
            _ => self.look_up_access(entity),
        }
    }

    #[inline(never)]
    fn look_up_access(&mut self, entity: Entity) -> Access {
        let access = self.revised(entity).map_or_else(|| self.sight.access(entity), |it| it.access);
        self.recent = [(entity, access), self.recent[0]];
        access
    }

    #[inline]
    fn revised(&self, entity: Entity) -> Option<&'a Revised> {
        self.revised.binary_search_by_key(&entity, |it| it.entity).ok().map(|it| &self.revised[it])
    }

    /// What the client held of an entity before this tick, and what it holds now.
    #[inline]
    fn images(&self, entity: Entity) -> [&'a Image; 2] {
        match self.revised(entity).map(|it| self.news.revisions.at(it.revision)) {
            Some(revision) => [revision.old_image(), &revision.new.image],
            None => [self.held.get(&entity).map_or(Image::EMPTY, |it| &it.image); 2],
        }
    }

    /// How to name an instance that the client has been told of.
    fn find(&self, handle: Handle) -> Option<u64> {
        let [old, new] = self.images(handle.entity());
        let place = |image: &Image| image.place_of_instance(handle.serial());
        (place(new).map(|it| 3 * it as u64 + found::IN_NEW_IMAGE))
            .or_else(|| place(old).map(|it| 3 * it as u64 + found::IN_OLD_IMAGE))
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

    #[inline(always)]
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
