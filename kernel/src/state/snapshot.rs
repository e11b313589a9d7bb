//! The whole state as portable bytes: a heading, the counters, every record, and a check.

use alloc::{format, string::String, vec::Vec};

use xxhash_rust::xxh3::xxh3_64;

use super::{
    container::{EachKind, KINDS, Stored, each_kind},
    encoding::{Decoder, Lead, Word, halves, word},
    records::{Feature, Global, Header, Record},
    row::Row,
    store::{Counters, State},
};
use crate::{BEHAVIOUR, id::Entity, rules::Rules};

const MAGIC: Word = *b"TWSNAP\r\n";
const VERSION: u32 = 1;

/// Why bytes could not be restored as a world.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SnapshotError {
    /// The bytes do not begin as a snapshot does.
    #[error("this is not a Tickwright snapshot")]
    NotASnapshot,
    /// A later release wrote it.
    #[error(
        "this snapshot has format version {version}, and this release reads up to {VERSION}: upgrade Tickwright"
    )]
    #[non_exhaustive]
    TooNew {
        /// Its format version.
        version: u32,
    },
    /// It was taken under other rules, or by a release with another behaviour number.
    #[error("this snapshot was taken {}: fingerprint {found:016x}, not {expected:016x}", difference(*.behaviour))]
    #[non_exhaustive]
    OtherRules {
        /// The fingerprint in the snapshot.
        found: u64,
        /// The fingerprint of the rules given.
        expected: u64,
        /// The behaviour number in the snapshot.
        behaviour: u32,
    },
    /// It is cut short or changed, or holds a state that no world can be in.
    #[error("this snapshot is damaged: {cause}")]
    #[non_exhaustive]
    Damaged {
        /// What gave it away.
        cause: String,
    },
}

fn difference(behaviour: u32) -> String {
    match behaviour {
        BEHAVIOUR => "under other rules".into(),
        _ => format!("by a release with behaviour {behaviour}, and this one has {BEHAVIOUR}"),
    }
}

fn damaged(cause: &str) -> SnapshotError {
    SnapshotError::Damaged { cause: cause.into() }
}

impl State {
    pub fn snapshot(&self) -> Vec<u8> {
        struct Write<'a>(&'a State, Vec<Word>);
        impl EachKind for Write<'_> {
            fn visit<R: Stored>(&mut self) {
                for (row, list) in self.0.lists::<R>() {
                    let write = |record: &R| record.encode(row.entity, &mut self.1);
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
        let heading = [MAGIC, halves(VERSION, BEHAVIOUR), word(self.ledger.rules.fingerprint())];
        let mut write = Write(self, [&heading[..], &self.counter_words()].concat());
        each_kind(&mut write);
        let mut words = write.1;
        words.push(word(xxh3_64(words.as_flattened())));
        words.into_flattened()
    }

    /// Checks each record, but not that they agree with one another: `sim` does that.
    pub fn restore(rules: &Rules, bytes: &[u8], checksums: bool) -> Result<Self, SnapshotError> {
        let mut words = open(rules, bytes)?;
        let (seed, counters) = counters(&mut words).ok_or_else(|| damaged("bad counters"))?;
        let mut state = Self::empty(rules, seed, checksums);
        state.counters = counters;
        let mut last_ranked = (0, Entity(0), 0);
        while let Some(lead) = words.lead() {
            let last_ranked = &mut last_ranked;
            let mut read =
                Read { state: &mut state, words: &mut words, lead, last_ranked, done: None };
            each_kind(&mut read);
            read.done.ok_or_else(|| match usize::from(lead.kind) < KINDS {
                true => damaged("a record does not fit the rules"),
                false => damaged("a record is of an unknown kind, perhaps that of a later release"),
            })?;
        }
        let defs = rules.defs();
        if state.count::<Global>() != defs.globals.len()
            || state.count::<Feature>() != defs.features.len()
        {
            return Err(damaged("a global or a feature is missing"));
        }
        // One state has one encoding, so this finds stray bits, and records out of order.
        if state.snapshot() != bytes {
            return Err(damaged("it is not encoded as this release would encode it"));
        }
        Ok(state)
    }
}

/// Checks the heading and the check, and gives the words between them.
fn open<'a>(rules: &'a Rules, bytes: &'a [u8]) -> Result<Decoder<'a>, SnapshotError> {
    let (all, stray) = bytes.as_chunks();
    if all.first() != Some(&MAGIC) {
        return Err(SnapshotError::NotASnapshot);
    }
    let cut_short = || damaged("it is cut short");
    let (check, body) = all.split_last().ok_or_else(cut_short)?;
    // Every version ends with this check, so damage is never mistaken for a later version.
    if !stray.is_empty() || *check != word(xxh3_64(body.as_flattened())) {
        return Err(damaged("its check does not match; it is cut short or changed"));
    }
    let mut words = Decoder { words: body.get(1..).unwrap_or_default(), defs: rules.defs() };
    let (version, behaviour) = words.halves().ok_or_else(cut_short)?;
    if version > VERSION {
        return Err(SnapshotError::TooNew { version });
    }
    let (found, expected) = (words.word().ok_or_else(cut_short)?, rules.fingerprint());
    if found != expected {
        return Err(SnapshotError::OtherRules { found, expected, behaviour });
    }
    Ok(words)
}

fn counters(words: &mut Decoder<'_>) -> Option<(u64, Counters)> {
    let (seed, tick) = (words.word()?, words.count()?);
    let next_entity = words.word()?.try_into().ok()?;
    let next_serial = words.count().filter(|&serial| serial > 0)?;
    Some((seed, Counters { tick, next_entity, next_serial }))
}

/// Reads one record, of whichever kind its lead names.
struct Read<'a, 'b> {
    state: &'a mut State,
    words: &'a mut Decoder<'b>,
    lead: Lead,
    /// The kind, owner and rank of the last record that is not stored by its key.
    last_ranked: &'a mut (u8, Entity, u64),
    done: Option<()>,
}

impl EachKind for Read<'_, '_> {
    fn visit<R: Stored>(&mut self) {
        if self.lead.kind == R::KIND {
            self.done = self.record::<R>();
        }
    }
}

impl Read<'_, '_> {
    fn record<R: Stored>(&mut self) -> Option<()> {
        let (state, owner) = (&mut *self.state, self.lead.owner);
        let record = R::decode(self.lead, self.words)?;
        let row = if R::OF_WORLD {
            Row::WORLD
        } else if R::KIND == Header::KIND {
            let rises = state.ids.last().is_none_or(|&last| last < owner);
            (rises && owner < Entity(state.counters.next_entity)).then(|| state.add_row(owner))?
        } else {
            state.row(owner)?
        };
        let rank = (R::KIND, owner, record.stored_rank());
        let rises = match record.stored_rank() {
            0 => state.list::<R>(row).last().is_none_or(|last| last.key() < record.key()),
            _ => core::mem::replace(self.last_ranked, rank) < rank,
        };
        rises.then(|| _ = state.insert(row, record))
    }
}
