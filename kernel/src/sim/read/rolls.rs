//! The entities' streams of random words.

use alloc::{boxed::Box, collections::BTreeMap};
use core::cell::Cell;

use rand_chacha::{
    ChaCha8Rng,
    rand_core::{Rng, SeedableRng},
};

use super::View;
use crate::{
    id::Entity,
    num::Fault,
    state::{Luck, RollKey, Row},
};

/// How many words have been read of each stream. Whoever owns the counts spends them, or does not.
#[derive(Default)]
pub(crate) struct Rolls {
    first: Cell<Option<(Entity, u64)>>,
    /// Only a `sum` reads more than one stream.
    #[expect(clippy::box_collection, reason = "every evaluation makes and drops one")]
    others: Cell<Option<Box<BTreeMap<Entity, u64>>>>,
}

impl Rolls {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.first.get().is_none()
    }

    pub fn counts(self) -> impl Iterator<Item = (Entity, u64)> {
        self.first.get().into_iter().chain(self.others.take().into_iter().flat_map(|it| *it))
    }

    /// Returns the count so far.
    fn add(&self, entity: Entity, words: u64) -> u64 {
        let (first, before) = self.first.get().unwrap_or((entity, 0));
        if first == entity {
            self.first.set(Some((entity, before + words)));
            return before;
        }
        let mut others = self.others.take().unwrap_or_default();
        let after = *others.entry(entity).and_modify(|it| *it += words).or_insert(words);
        self.others.set(Some(others));
        after - words
    }
}

/// The next words of one stream.
#[expect(clippy::large_enum_variant, reason = "play makes only the large one")]
pub(crate) enum Draws {
    Real(ChaCha8Rng),
    Sample { luck: Luck, stream: u64, place: u64 },
}

impl Draws {
    /// ⌊w × count ÷ 2³²⌋, of the next word w.
    pub fn below(&mut self, count: u32) -> u64 {
        let word = match self {
            Self::Real(stream) => stream.next_u32(),
            Self::Sample { luck, stream, place } => {
                luck.word(*stream, core::mem::replace(place, *place + 1))
            }
        };
        (u64::from(word) * u64::from(count)) >> 32
    }
}

impl View<'_> {
    /// Reserves so many words of a living entity's stream.
    pub fn draw(self, entity: Entity, words: u32, rolls: &Rolls) -> Option<Draws> {
        let state = self.state;
        if let Some(sample) = &state.sample {
            let (stream, spent) = sample.stream(state.row(entity)?.entity);
            let place = spent + rolls.add(entity, words.into());
            return Some(Draws::Sample { luck: sample.luck, stream, place });
        }
        if state.veil.is_some() {
            self.math.note(Fault::Unknown);
        }
        let (row, mut key) = (state.row(entity)?, [0; 32]);
        match state.list(Row::WORLD) {
            [RollKey(secret), ..] => key = *secret,
            [] => key[..8].copy_from_slice(&state.seed.to_le_bytes()),
        }
        let mut stream = ChaCha8Rng::from_seed(key);
        stream.set_stream(entity.to_bits());
        stream.set_word_pos((state.header(row).rolls + rolls.add(entity, words.into())).into());
        Some(Draws::Real(stream))
    }
}
