//! The record of a link.

use core::ops::Range;

use super::kind::{Record, Topic, lead};
use crate::{
    id::{AnyId, Entity, LinkId},
    rules::defs::Defs,
    state::encoding::{Decoder, Lead, Word, word},
};

/// A link that is set, on its holder. Its entity is living.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Link {
    pub link: LinkId,
    pub to: Entity,
    /// Orders the list of `to`. Either end grows by one, so no other member is written.
    pub rank: u64,
}

impl Link {
    /// That of the only member of a new list.
    pub const FIRST_RANK: u64 = 1 << 61;
    /// No match can reach either end.
    const RANKS: Range<u64> = 1 << 60..3 << 60;
}

impl Record for Link {
    const KIND: u8 = 12;
    type Key = u16;
    type Head = [Word; 3];

    #[inline]
    fn key(&self) -> u16 {
        self.link.place()
    }

    #[inline]
    fn head(&self, owner: Entity) -> Self::Head {
        [lead::<Self>(owner, self.link.place(), 0), word(self.to.to_bits()), word(self.rank)]
    }

    fn each_id(&self, _: &Defs, visit: &mut impl FnMut(AnyId)) {
        visit(self.link.into());
    }

    fn decode(lead: Lead, input: &mut Decoder<'_>) -> Option<Self> {
        let (link, to) = (input.id(lead.id)?, Entity(input.word()?.try_into().ok()?));
        Some(Self { link, to, rank: input.word().filter(|rank| Self::RANKS.contains(rank))? })
    }

    fn has_topics_of(&self, other: &Self) -> bool {
        self == other
    }

    fn topics(&self, _: Entity, _: &Defs, mut visit: impl FnMut(Topic, u64)) {
        visit(Topic::List(self.to, self.key()), self.rank);
    }
}
