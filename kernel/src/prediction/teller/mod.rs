//! Tells one client how what it sees has changed. It is the server's side of a `mirror`.

mod events;
mod handles;

use alloc::{
    collections::{BTreeMap, btree_map::Entry},
    sync::Arc,
    vec::Vec,
};

use self::{events::EventTeller, handles::Handles};
use super::{
    codec::{Habits, Head, Writer},
    news::News,
    revisions::{Edit, Revision},
    sight::{Changes, Sight},
};
use crate::{
    command::Command,
    id::{Entity, Handle},
    rules::defs::Access,
    sight::Picture,
    state::{Instance, Record},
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
    /// Of this tick: what became of each of those entities, by id.
    revised: Vec<Revised>,
}

#[derive(Debug)]
struct Revised {
    entity: Entity,
    /// Its place among the tick's revisions.
    revision: usize,
    access: Access,
    /// Whether it came into view, left it or changed hands, other than by spawning or despawning.
    has_turned: bool,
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
        let Self { held, checksum, habits, handles, entities, events, revised } = self;
        let mut writer = Writer::new(bytes, habits, news.frame.tick());
        for entity in entities.drain(..) {
            let entry = held.entry(entity);
            let old = match &entry {
                Entry::Occupied(entry) => Some(entry.get()),
                Entry::Vacant(_) => None,
            };
            let access = sight.access(entity);
            let stands = |it| if it == entity { access } else { sight.access(it) };
            let revision = news.revisions.find((news.defs, news.state), entity, old, stands);
            let found @ Revision { new, .. } = news.revisions.at(revision);
            let (was, hash) = old.map_or((Access::Unseen, 0), |it| (it.access(), it.hash));
            let is = if new.image.is_empty() { access } else { new.access() };
            // One that despawned in an earlier tick neither comes nor goes.
            let has_lived = || {
                old.is_some()
                    || !new.image.is_empty()
                    || news.written.binary_search(&entity).is_ok()
            };
            let has_turned = was != is && entity < news.first_newborn && has_lived();
            write_changes(&mut writer, entity, found, news.revisions.edits(found), handles);
            *checksum = checksum.wrapping_sub(hash).wrapping_add(new.hash);
            match entry {
                Entry::Occupied(entry) if new.image.is_empty() => _ = entry.remove(),
                Entry::Occupied(entry) => *entry.into_mut() = new.clone(),
                Entry::Vacant(_) if new.image.is_empty() => {}
                Entry::Vacant(entry) => _ = entry.insert(new.clone()),
            }
            revised.push(Revised { entity, revision, access, has_turned });
        }
        if with_events {
            EventTeller::new(&mut writer, (news, sight), (held, revised), handles)
                .tell(events, marks);
        }
        writer.finish();
        events.clear();
        revised.clear();
        handles.forget_ended(news.state);
    }

    /// Gives a client's command the server's handle in place of its own.
    pub fn translate(&self, command: &mut Command) {
        self.handles.translate(command);
    }
}

fn write_changes(
    writer: &mut Writer<'_>,
    entity: Entity,
    revision: &Revision,
    edits: &[Edit],
    handles: &mut Handles,
) {
    let (old, new) = (revision.old_image(), &revision.new.image);
    if new.is_empty() && !old.is_empty() {
        writer.begin_entity(entity);
        return writer.head(Head::Clear);
    }
    if !edits.is_empty() {
        writer.begin_entity(entity);
    }
    for &Edit { head, kept, gone, come } in edits {
        writer.head(head);
        writer.field(kept);
        if let Some(come) = come.and_then(|it| new.line(it)) {
            writer.cells(gone.and_then(|it| old.line(it)), come);
            if gone.is_none() && come.kind() == Instance::KIND {
                handles.add(Handle::new(entity, come.key));
            }
        }
    }
}
