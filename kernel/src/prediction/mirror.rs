//! What a client holds of the server's world. It reads what a `teller` has written.

use alloc::{collections::BTreeMap, vec::Vec};

use super::codec::{Habits, Head, Reader, found};
use crate::{
    event::{Cause, Event, EventKind, EventList, FieldReader},
    id::{AttributeId, Entity, Handle, Indexed},
    num::Num,
    rules::Rules,
    sight::{Developed, develop},
    state::{Image, Instance, Record},
};

#[derive(Debug, Default)]
pub(super) struct Mirror {
    /// None is empty. The key of an instance's line is its serial in the client's world.
    images: BTreeMap<Entity, Image>,
    pub checksum: u64,
    habits: Habits,
    /// How many instances it has been told of.
    named: u64,
}

/// An update that has been read, and has changed nothing yet.
pub(super) struct Staged {
    /// Its images are only those that change. They are empty for entities that go.
    pub next: Mirror,
    pub events: EventList,
}

impl Mirror {
    pub fn after(named: u64) -> Self {
        Self { named, ..Self::default() }
    }

    /// `None` if the bits make no sense.
    pub fn read(&self, rules: &Rules, tick: u64, bits: &[u8]) -> Option<Staged> {
        let mut habits = self.habits.clone();
        let (changed, fleeting, mut events) = (BTreeMap::new(), Vec::new(), EventList::default());
        let reader = Reader::new(bits, &mut habits, tick);
        let mut update = Update { reader, rules, old: self, changed, named: self.named, fleeting };
        let mut head = update.reader.head()?;
        while head == Head::Entity {
            head = update.changes()?;
        }
        while head != Head::End {
            match head {
                Head::Event(EventKind::AttributeChanged, place) => {
                    events.push(update.change(place)?)
                }
                Head::Event(kind, _) => events.push(Event::read(kind, &mut update)?),
                Head::Cause(kind, subject) => {
                    events.begin(Cause::read(kind, subject, &mut update)?)
                }
                _ => return None,
            }
            head = update.reader.head()?;
        }
        update.reader.is_at_end().then_some(())?;
        let Update { changed: images, named, .. } = update;
        let checksum = images.iter().fold(self.checksum, |sum, (&entity, image)| {
            sum.wrapping_sub(self.image(entity).hash()).wrapping_add(image.hash())
        });
        Some(Staged { next: Self { images, checksum, habits, named }, events })
    }

    fn image(&self, entity: Entity) -> &Image {
        self.images.get(&entity).unwrap_or(Image::EMPTY)
    }

    /// The records of the entities that `next` changes, or of `all`. `None` if any makes no sense.
    pub fn develop(
        &self,
        next: &Self,
        all: bool,
        (rules, tick): (&Rules, u64),
    ) -> Option<Vec<(Entity, Developed)>> {
        let kept =
            self.images.iter().take_while(|_| all).filter(|it| !next.images.contains_key(it.0));
        let each = |(&entity, image)| Some((entity, develop(rules.defs(), entity, image, tick)?));
        kept.chain(&next.images).map(each).collect()
    }

    pub fn take(&mut self, next: Self) {
        for (entity, image) in next.images {
            _ = if image.is_empty() {
                self.images.remove(&entity)
            } else {
                self.images.insert(entity, image)
            };
        }
        (self.checksum, self.habits, self.named) = (next.checksum, next.habits, next.named);
    }
}

/// One update while it is read.
struct Update<'a> {
    reader: Reader<'a>,
    rules: &'a Rules,
    old: &'a Mirror,
    changed: BTreeMap<Entity, Image>,
    named: u64,
    /// The serials of the instances that came and went within the tick.
    fleeting: Vec<u64>,
}

impl Update<'_> {
    /// Reads the changes of one entity, and gives the head after them.
    fn changes(&mut self) -> Option<Head> {
        let entity = self.reader.begin_entity()?;
        let old = self.old.image(entity);
        let (mut lines, mut image) = (old.lines(), Image::with_room_of(old));
        loop {
            let head = self.reader.head()?;
            let (Head::Insert(lead) | Head::Edit(lead) | Head::Remove(lead)) = head else {
                let is_cleared = head == Head::Clear;
                lines.take_while(|_| !is_cleared).for_each(|line| image.copy(line));
                self.changed.insert(entity, image);
                return if is_cleared { self.reader.head() } else { Some(head) };
            };
            for _ in 0..self.reader.field()? {
                image.copy(lines.next()?);
            }
            let kind = lead as u8;
            let gone = match head {
                Head::Insert(_) => None,
                _ => Some(lines.next().filter(|line| line.kind() == kind)?),
            };
            if !matches!(head, Head::Remove(_)) {
                let key = match gone {
                    None if kind == Instance::KIND => self.name()?,
                    _ => gone.map_or(0, |line| line.key),
                };
                image.begin(entity, key, lead);
                self.reader.cells(gone, kind, &mut image)?;
            }
        }
    }

    /// Its old value is mostly that of the old image.
    fn change(&mut self, place: u16) -> Option<Event> {
        let attribute = self.rules.defs().names.current(AttributeId::at(place))?;
        let (entity, source) = (self.reader.entity()?, self.reader.entity()?);
        self.reader.expect(self.old.image(entity).current(place));
        let (old, new) = (self.reader.number()?, self.reader.number()?);
        Some(Event::AttributeChanged { entity, source, attribute, old, new })
    }

    fn name(&mut self) -> Option<u64> {
        self.named = self.named.checked_add(1)?;
        Some(self.named)
    }
}

impl FieldReader for Update<'_> {
    fn count(&mut self) -> Option<u64> {
        self.reader.field()
    }

    fn number(&mut self) -> Option<Num> {
        self.reader.number()
    }

    fn entity(&mut self) -> Option<Entity> {
        self.reader.entity()
    }

    fn handle(&mut self) -> Option<Handle> {
        let (entity, name) = (self.reader.entity()?, self.reader.field()?);
        let (place, old) = (usize::try_from(name / 3).ok()?, self.old.image(entity));
        let in_image = |image: &Image| {
            image.line(place).filter(|line| line.kind() == Instance::KIND).map(|line| line.key)
        };
        let serial = match name % 3 {
            found::IN_NEW_IMAGE => in_image(self.changed.get(&entity).unwrap_or(old))?,
            found::IN_OLD_IMAGE => in_image(old)?,
            _ if place == self.fleeting.len() => {
                self.name().inspect(|&it| self.fleeting.push(it))?
            }
            _ => *self.fleeting.get(place)?,
        };
        Some(Handle::new(entity, serial))
    }

    fn rules(&self) -> &Rules {
        self.rules
    }
}
