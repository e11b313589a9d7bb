//! What rolls follow during a preview, in place of the world's seed, key and counts.
//!
//! The sample is a Latin hypercube. The words are cut into as many equal bands as there are plays, and
//! each roll takes every band in exactly one play, in an order of its own. So a single chance comes out
//! right to one band, which independent rolls would not.

use alloc::collections::BTreeMap;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::id::Entity;

/// Two factors of the number of plays, between which a play's number is shuffled.
const SIDES: [u64; 2] = [10, 20];

/// How the rolls of one play fall.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Luck {
    /// One of the [`Luck::PLAYS`].
    Fair(u64),
    Lowest,
    Highest,
}

impl Luck {
    pub const PLAYS: u64 = SIDES[0] * SIDES[1];

    /// The word at a place of a stream.
    pub fn word(self, stream: u64, place: u64) -> u32 {
        let play = match self {
            Self::Fair(play) => play,
            Self::Lowest => return 0,
            Self::Highest => return u32::MAX,
        };
        let roll = xxh3_64_with_seed(&place.to_le_bytes(), stream);
        let hash =
            |round: u64, it: u64| xxh3_64_with_seed(&(round << 32 | it).to_le_bytes(), roll) >> 32;
        // Each round can be undone, so no two plays get one band.
        let mut digits = [play % SIDES[0], play / SIDES[0]];
        for round in 0..6 {
            let side = round as usize % 2;
            digits[side] = (digits[side] + hash(round, digits[1 - side])) % SIDES[side];
        }
        let band = digits[0] + digits[1] * SIDES[0];
        ((band << 32 | hash(6, play)) / Self::PLAYS) as u32
    }
}

/// One play of a preview. It is no part of the state, and needs no journal.
#[derive(Clone, Debug)]
pub(crate) struct Sample {
    pub luck: Luck,
    /// Rises when the streams begin anew.
    pub round: u32,
    /// How many words have been read of each stream in this round.
    pub spent: BTreeMap<Entity, u64>,
    pub has_rolled: bool,
    /// Whether something was left out, or guessed, for want of what the world does not know.
    pub is_partial: bool,
}

impl Sample {
    pub fn new(luck: Luck) -> Self {
        Self { luck, round: 0, spent: BTreeMap::new(), has_rolled: false, is_partial: false }
    }

    pub fn spend(&mut self, entity: Entity, words: u64) {
        *self.spent.entry(entity).or_default() += words;
        self.has_rolled |= words > 0;
    }

    pub fn begin_round(&mut self) {
        self.round += 1;
        self.spent.clear();
    }

    /// An entity's stream, and how much of it has been read.
    pub fn stream(&self, entity: Entity) -> (u64, u64) {
        let spent = self.spent.get(&entity).copied().unwrap_or(0);
        (u64::from(self.round) << 32 | entity.to_bits(), spent)
    }
}
