//! What stands around the records in a snapshot or an export: a heading, a legend, a frame and a check.

use alloc::{format, string::String, vec, vec::Vec};

use xxhash_rust::xxh3::xxh3_64;

use super::{
    encoding::{Decoder, Word, halves, word, write_bytes},
    legend::Legend,
};
use crate::{BEHAVIOUR, rules::Rules};

pub(super) const SNAPSHOT: Word = *b"TWSNAP\r\n";
pub(super) const EXPORT: Word = *b"TWEXPT\r\n";
const VERSION: u32 = 2;
/// Stands before a label. No legend is so long, so it cannot be taken for the length of one.
const LABEL: Word = *b"TWLABL\r\n";
/// The magic, the versions and the fingerprint.
const HEADING_WORDS: usize = 3;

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
    /// It was taken under other rules, or by a release with a later behaviour number.
    #[error("this snapshot was taken {}: fingerprint {found:016x}, not {expected:016x}", difference(*.behaviour, *.found, *.expected))]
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

fn difference(behaviour: u32, found: u64, expected: u64) -> String {
    // A fingerprint is a hash of the rules plus the behaviour number.
    let ours = expected.wrapping_sub(found).wrapping_add(behaviour.into());
    match (1..=BEHAVIOUR.into()).contains(&ours) {
        true => format!("by a release with behaviour {behaviour}, and these rules have {ours}"),
        false => "under other rules".into(),
    }
}

pub(crate) fn damaged(cause: &str) -> SnapshotError {
    SnapshotError::Damaged { cause: cause.into() }
}

/// Bytes whose check holds.
pub(crate) struct Envelope<'a> {
    pub behaviour: u32,
    pub fingerprint: u64,
    /// Format 1 has none.
    legend: Option<&'a [u8]>,
    /// Empty if there is none.
    pub last_frame: &'a [u8],
    /// The counters and the records.
    pub(super) body: &'a [Word],
}

impl<'a> Envelope<'a> {
    pub fn of_snapshot(bytes: &'a [u8]) -> Result<Self, SnapshotError> {
        Self::open(SNAPSHOT, bytes)
    }

    pub fn of_export(bytes: &'a [u8]) -> Result<Self, SnapshotError> {
        Self::open(EXPORT, bytes)
    }

    fn open(magic: Word, bytes: &'a [u8]) -> Result<Self, SnapshotError> {
        let (all, stray) = bytes.as_chunks();
        if all.first() != Some(&magic) {
            return Err(SnapshotError::NotASnapshot);
        }
        let cut_short = || damaged("it is cut short");
        let (check, sealed) = all.split_last().ok_or_else(cut_short)?;
        // Every version ends with this check, so damage is never mistaken for a later version.
        if !stray.is_empty() || *check != word(xxh3_64(sealed.as_flattened())) {
            return Err(damaged("its check does not match; it is cut short or changed"));
        }
        let mut words = Decoder { words: sealed.get(1..).unwrap_or_default(), names: None };
        let (version, behaviour) = words.halves().ok_or_else(cut_short)?;
        let fingerprint = words.word();
        let (legend, last_frame) = match version {
            0 => return Err(damaged("there is no format version 0")),
            1 => (None, &[][..]),
            VERSION => {
                if let (SNAPSHOT, [LABEL, _, rest @ ..]) = (magic, words.words) {
                    words.words = rest;
                }
                let (legend, frame) = words.bytes().zip(words.bytes()).ok_or_else(cut_short)?;
                (Some(legend), frame)
            }
            _ => return Err(SnapshotError::TooNew { version }),
        };
        let fingerprint = fingerprint.ok_or_else(cut_short)?;
        Ok(Self { behaviour, fingerprint, legend, last_frame, body: words.words })
    }

    /// The behaviour number and the label, from the first five words alone and without any check.
    pub fn peek(bytes: &[u8]) -> Option<(u32, Option<u64>)> {
        let [SNAPSHOT | EXPORT, rest @ ..] = bytes.as_chunks().0 else { return None };
        let mut words = Decoder { words: rest, names: None };
        let (version, behaviour) = words.halves()?;
        match (version, words.words) {
            (VERSION, &[_, LABEL, label, ..]) => Some((behaviour, Some(u64::from_le_bytes(label)))),
            _ => Some((behaviour, None)),
        }
    }

    /// Gives a label to a snapshot that `seal` has just made.
    pub fn label(snapshot: &mut Vec<u8>, label: u64) {
        let place = HEADING_WORDS * size_of::<Word>();
        snapshot.truncate(snapshot.len() - size_of::<Word>());
        snapshot.splice(place..place, [LABEL, word(label)].concat());
        snapshot.extend(word(xxh3_64(snapshot)));
    }

    pub fn has_legend(&self) -> bool {
        self.legend.is_some()
    }

    pub(super) fn legend(&self) -> Option<Legend> {
        postcard::from_bytes(self.legend?).ok().filter(|it: &Legend| it.tick_rate > 0)
    }

    /// Whether it was written under these rules, by this release or an earlier one.
    pub fn is_of(&self, rules: &Rules) -> bool {
        self.behaviour <= rules.behaviour()
            && rules.says_the_same_as(self.fingerprint, self.behaviour)
    }

    /// The error for one that cannot be opened under these rules.
    pub fn other_rules(&self, rules: &Rules) -> SnapshotError {
        let (found, expected) = (self.fingerprint, rules.fingerprint());
        SnapshotError::OtherRules { found, expected, behaviour: self.behaviour }
    }
}

pub(super) fn seal(
    (magic, rules): (Word, &Rules),
    legend: &Legend,
    last_frame: &[u8],
    body: &[Word],
) -> Vec<u8> {
    let mut words = vec![magic, halves(VERSION, rules.behaviour()), word(rules.fingerprint())];
    // Writing plain data to a vector cannot fail.
    write_bytes(&mut words, &postcard::to_allocvec(legend).unwrap_or_default());
    write_bytes(&mut words, last_frame);
    words.reserve_exact(body.len() + 1);
    words.extend_from_slice(body);
    words.push(word(xxh3_64(words.as_flattened())));
    words.into_flattened()
}
