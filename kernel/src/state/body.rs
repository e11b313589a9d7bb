//! The counters and the records of a snapshot or an export, as words.

use alloc::vec::Vec;

use super::{
    container::{Container, EachKind, KINDS, Stored, each_kind},
    encoding::{Decoder, Lead, Word},
    envelope::{SnapshotError, damaged},
    legend::{Legend, LegendBuilder},
    records::{Header, Record},
    store::Counters,
};
use crate::{id::Entity, rules::defs::Defs};

/// The records of each entity by id, and the world's own.
pub(super) struct Body<'a> {
    pub entities: Vec<(Entity, &'a Container)>,
    pub world: &'a Container,
}

impl Body<'_> {
    fn lists<R: Stored>(&self) -> impl Iterator<Item = (Entity, &[R])> {
        let entities = self.entities.iter().copied().take_while(|_| !R::OF_WORLD);
        let world = R::OF_WORLD.then_some((Entity::NOBODY, self.world));
        entities.chain(world).map(|(owner, own)| (owner, own.list()))
    }

    pub fn words(&self, counters: [Word; 4]) -> Vec<Word> {
        struct Write<'a>(&'a Body<'a>, Vec<Word>);
        impl EachKind for Write<'_> {
            fn visit<R: Stored>(&mut self) {
                for (owner, list) in self.0.lists::<R>() {
                    let write = |record: &R| record.store(owner, &mut self.1);
                    if list.is_sorted_by_key(R::stored_rank) {
                        list.iter().for_each(write);
                    } else {
                        let mut list: Vec<_> = list.iter().collect();
                        list.sort_by_key(|record| record.stored_rank());
                        list.into_iter().for_each(write);
                    }
                }
            }
        }
        let mut write = Write(self, counters.into());
        each_kind(&mut write);
        write.1
    }

    pub fn legend(&self, defs: &Defs) -> Legend {
        struct Mention<'a>(&'a Body<'a>, &'a Defs, LegendBuilder<'a>);
        impl EachKind for Mention<'_> {
            fn visit<R: Stored>(&mut self) {
                for record in self.0.lists::<R>().flat_map(|(_, list)| list) {
                    record.each_id(self.1, &mut |id| self.2.mention(id));
                }
            }
        }
        let mut mention = Mention(self, defs, LegendBuilder::new(defs));
        each_kind(&mut mention);
        mention.2.finish()
    }
}

/// Gives the seed too.
pub(super) fn read_counters(words: &mut Decoder<'_>) -> Result<(u64, Counters), SnapshotError> {
    let mut read = || {
        let (seed, tick) = (words.word()?, words.count()?);
        let next_entity = words.word()?.try_into().ok()?;
        let next_serial = words.count().filter(|&serial| serial > 0)?;
        Some((seed, Counters { tick, next_entity, next_serial }))
    };
    read().ok_or_else(|| damaged("bad counters"))
}

/// Where records go as they are read.
pub(super) trait Sink {
    /// The owner's records of this kind so far; `None` if there is no such owner.
    fn list<R: Stored>(&self, owner: Entity) -> Option<&[R]>;

    /// Adds an entity, unless its id is out of order or was never given out.
    fn add_entity(&mut self, entity: Entity) -> Option<()>;

    /// `None` if the record is not allowed.
    fn add<R: Stored>(&mut self, owner: Entity, record: R) -> Option<()>;
}

/// Reads all the records, and checks that each entity's are in order.
pub(super) fn read_records(
    words: &mut Decoder<'_>,
    sink: &mut impl Sink,
) -> Result<(), SnapshotError> {
    let mut last_ranked = (0, Entity(0), 0);
    while let Some(lead) = words.lead() {
        let mut read = Read { sink, words, lead, last_ranked: &mut last_ranked, done: None };
        each_kind(&mut read);
        read.done.ok_or_else(|| match usize::from(lead.kind) < KINDS {
            true => damaged("a record does not fit the rules"),
            false => damaged("a record is of an unknown kind, perhaps that of a later release"),
        })?;
    }
    Ok(())
}

/// Reads one record, of whichever kind its lead names.
struct Read<'a, 'b, S> {
    sink: &'a mut S,
    words: &'a mut Decoder<'b>,
    lead: Lead,
    /// The kind, owner and rank of the last record that is not stored by its key.
    last_ranked: &'a mut (u8, Entity, u64),
    done: Option<()>,
}

impl<S: Sink> EachKind for Read<'_, '_, S> {
    fn visit<R: Stored>(&mut self) {
        if self.lead.kind == R::KIND {
            self.done = self.record::<R>();
        }
    }
}

impl<S: Sink> Read<'_, '_, S> {
    fn record<R: Stored>(&mut self) -> Option<()> {
        let (owner, record) = (self.lead.owner, R::decode(self.lead, self.words)?);
        if R::KIND == Header::KIND {
            self.sink.add_entity(owner)?;
        }
        let (list, rank) = (self.sink.list::<R>(owner)?, (R::KIND, owner, record.stored_rank()));
        let rises = match record.stored_rank() {
            0 => list.last().is_none_or(|last| last.key() < record.key()),
            _ => core::mem::replace(self.last_ranked, rank) < rank,
        };
        if rises { self.sink.add(owner, record) } else { None }
    }
}
