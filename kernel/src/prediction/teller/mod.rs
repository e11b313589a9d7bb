//! Tells one client how what it sees has changed. It is the server's side of a `mirror`.

mod events;
mod handles;

use alloc::{
    collections::{BTreeMap, btree_map::Entry},
    sync::Arc,
    vec::Vec,
};
use core::{cmp::Ordering, mem};

use self::{events::EventTeller, handles::Handles};
use super::{
    codec::{Habits, Head, Writer},
    news::News,
    sight::{Changes, Sight},
};
use crate::{
    command::Command,
    id::{Entity, Handle},
    rules::defs::Access,
    sight::Picture,
    state::{Image, Instance, Line, Record},
};

#[derive(Debug, Default)]
pub(super) struct Teller {
    /// What the client holds. None is empty.
    held: BTreeMap<Entity, Arc<Picture>>,
    /// The sum of their hashes.
    checksum: u64,
    habits: Habits,
    handles: Handles,
    /// Of this tick: the entities that may look otherwise, and the places of the events that it may be told.
    pub entities: Vec<Entity>,
    pub events: Vec<usize>,
    /// Of this tick: what it held of each of those entities before, by id.
    before: Vec<Before>,
}

#[derive(Debug)]
struct Before {
    entity: Entity,
    picture: Option<Arc<Picture>>,
    /// Whether it came into view, left it or changed hands, other than by spawning or despawning.
    has_turned: bool,
}

fn image_of(picture: Option<&Arc<Picture>>) -> &Image {
    picture.map_or(Image::EMPTY, |it| &it.image)
}

impl Teller {
    pub fn checksum(&self) -> u64 {
        self.checksum
    }

    /// Forgets what the client holds. Returns how many instances it has been told of so far.
    pub fn start_over(&mut self, news: &News<'_>, sight: &Sight) -> u64 {
        let entities =
            news.everyone().filter(|&it| it.is_nobody() || sight.access(it) != Access::Unseen);
        *self = Self {
            handles: self.handles.restarted(),
            entities: entities.collect(),
            ..Self::default()
        };
        self.handles.count()
    }

    /// Adds the entities that may look otherwise though nothing has written to them.
    pub fn review(&mut self, news: &News<'_>, sight: &Sight, changes: Changes) {
        if changes.is_sweeping || news.is_reloaded {
            self.entities.extend(news.everyone().chain(self.held.keys().copied()));
        } else if !changes.entities.is_empty() {
            let stale = self.held.iter().filter(|it| !it.1.suits(|entity| sight.access(entity)));
            self.entities.extend(stale.map(|it| *it.0).chain(changes.entities));
        } else {
            return;
        }
        self.entities.sort_unstable();
        self.entities.dedup();
    }

    /// Writes the changes, and then the events if `with_events`. Each of the rising `marks` is a place
    /// among the frame's events, and becomes that among the client's.
    pub fn tell<'m>(
        &mut self,
        (news, sight): (&mut News<'_>, &Sight),
        with_events: bool,
        marks: impl Iterator<Item = &'m mut usize>,
        bytes: &mut Vec<u8>,
    ) {
        let Self { held, checksum, habits, handles, entities, events, before } = self;
        let mut writer = Writer::new(bytes, habits, news.frame.tick());
        for entity in entities.drain(..) {
            let entry = held.entry(entity);
            let old = match &entry {
                Entry::Occupied(entry) => Some(entry.get()),
                Entry::Vacant(_) => None,
            };
            let new = news.picture(entity, sight, image_of(old));
            let (was, hash) = old.map_or((Access::Unseen, 0), |it| (it.access(), it.hash));
            let is = if new.image.is_empty() { sight.access(entity) } else { new.access() };
            // One that despawned in an earlier tick neither comes nor goes.
            let has_lived = || {
                old.is_some()
                    || !new.image.is_empty()
                    || news.written.binary_search(&entity).is_ok()
            };
            let has_turned = was != is && entity < news.first_newborn && has_lived();
            write_changes(&mut writer, entity, image_of(old), &new.image, handles);
            *checksum = checksum.wrapping_sub(hash).wrapping_add(new.hash);
            let picture = match entry {
                Entry::Occupied(entry) if new.image.is_empty() => Some(entry.remove()),
                Entry::Occupied(entry) => Some(mem::replace(entry.into_mut(), new)),
                Entry::Vacant(_) if new.image.is_empty() => None,
                Entry::Vacant(entry) => {
                    entry.insert(new);
                    None
                }
            };
            before.push(Before { entity, picture, has_turned });
        }
        if with_events {
            EventTeller::new(&mut writer, (news, sight), (held, before), handles)
                .tell(events, marks);
        }
        writer.finish();
        events.clear();
        before.clear();
        handles.forget_ended(news.state);
    }

    /// Gives a client's command the server's handle in place of its own.
    pub fn translate(&self, command: &mut Command) {
        self.handles.translate(command);
    }
}

/// Goes through both images side by side.
fn write_changes(
    writer: &mut Writer<'_>,
    entity: Entity,
    old: &Image,
    new: &Image,
    handles: &mut Handles,
) {
    if new.is_empty() && !old.is_empty() {
        writer.begin_entity(entity);
        return writer.head(Head::Clear);
    }
    let (mut olds, mut news) = (old.lines(), new.lines());
    let (mut old, mut new) = (olds.next(), news.next());
    let (mut kept, mut has_begun) = (0, false);
    let rank = |line: Line<'_>| (line.kind(), line.key);
    loop {
        let order = match (old, new) {
            (Some(old), Some(new)) => rank(old).cmp(&rank(new)),
            (Some(_), None) => Ordering::Less,
            (None, Some(_)) => Ordering::Greater,
            (None, None) => return,
        };
        let gone = old.filter(|_| order.is_le()).inspect(|_| old = olds.next());
        let come = new.filter(|_| order.is_ge()).inspect(|_| new = news.next());
        let head = match (gone, come) {
            (Some(gone), Some(come)) if gone.says_the_same_as(come) => {
                kept += 1;
                continue;
            }
            (Some(_), Some(come)) => Head::Edit(come.lead()),
            (None, Some(come)) => Head::Insert(come.lead()),
            (gone, None) => Head::Remove(gone.map_or(0, Line::lead)),
        };
        if !mem::replace(&mut has_begun, true) {
            writer.begin_entity(entity);
        }
        writer.head(head);
        writer.field(mem::take(&mut kept));
        if let Some(come) = come {
            writer.cells(gone, come);
            if gone.is_none() && come.kind() == Instance::KIND {
                handles.add(Handle::new(entity, come.key));
            }
        }
    }
}
