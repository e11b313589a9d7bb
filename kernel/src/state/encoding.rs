//! The encoding that checksums and snapshots share: little-endian 64-bit words.

use alloc::vec::Vec;

use super::data::{Data, Vars};
use crate::{
    id::{DataId, Entity, Id},
    num::Num,
    rules::defs::Names,
};

pub(crate) type Word = [u8; 8];

/// Counters from a snapshot must be below this, so that no match can make them overflow.
pub(super) const LARGEST_COUNT: u64 = 1 << 62;

#[inline]
pub(super) fn word(value: u64) -> Word {
    value.to_le_bytes()
}

#[inline]
pub(super) fn number(value: Num) -> Word {
    value.to_bits().to_le_bytes()
}

#[inline]
pub(super) fn halves(low: u32, high: u32) -> Word {
    word(u64::from(low) | u64::from(high) << 32)
}

/// The first word of a record.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lead {
    pub kind: u8,
    pub flags: u8,
    pub id: u16,
    pub owner: Entity,
}

impl Lead {
    #[inline]
    pub fn word(self) -> Word {
        let low = u32::from(self.kind) | u32::from(self.flags) << 8 | u32::from(self.id) << 16;
        halves(low, self.owner.0)
    }

    pub fn flag(self, bit: u8) -> bool {
        self.flags >> bit & 1 == 1
    }
}

/// Flags, lowest bit first.
#[inline]
pub(super) fn flags<const N: usize>(bits: [bool; N]) -> u8 {
    bits.iter().rev().fold(0, |flags, &bit| flags << 1 | u8::from(bit))
}

/// Writes a length, then each item.
#[inline]
pub(super) fn write_list<T, const N: usize>(
    out: &mut Vec<Word>,
    items: &[T],
    encode: impl Fn(&T) -> [Word; N],
) {
    out.push(word(items.len() as u64));
    for item in items {
        out.extend_from_slice(&encode(item));
    }
}

#[inline]
pub(super) fn write_data(out: &mut Vec<Word>, data: &Data) {
    write_list(out, data.as_slice(), |&(name, value)| [word(name.place().into()), number(value)]);
}

#[inline]
pub(super) fn write_vars(out: &mut Vec<Word>, vars: &[Num]) {
    write_list(out, vars, |&value| [number(value)]);
}

#[inline]
pub(super) fn write_entities(out: &mut Vec<Word>, entities: &[Entity]) {
    write_list(out, entities, |entity| [word(entity.to_bits())]);
}

/// Writes a length, then the bytes, padded with zeros to whole words.
pub(super) fn write_bytes(out: &mut Vec<Word>, bytes: &[u8]) {
    out.push(word(bytes.len() as u64));
    out.extend(bytes.chunks(8).map(|chunk| {
        let mut padded = Word::default();
        padded[..chunk.len()].copy_from_slice(chunk);
        padded
    }));
}

/// Reads words from outside. Each method gives `None` if they run out or make no sense.
pub(crate) struct Decoder<'a> {
    pub words: &'a [Word],
    /// Those of the rules that the words were written under. Without them, ids are only places.
    pub names: Option<&'a Names>,
}

impl<'a> Decoder<'a> {
    pub fn word(&mut self) -> Option<u64> {
        self.words.split_off_first().map(|&word| u64::from_le_bytes(word))
    }

    pub fn count(&mut self) -> Option<u64> {
        self.word().filter(|&count| count < LARGEST_COUNT)
    }

    pub fn number(&mut self) -> Option<Num> {
        self.word().map(|bits| Num::from_bits(bits as i64))
    }

    pub fn halves(&mut self) -> Option<(u32, u32)> {
        self.word().map(|word| (word as u32, (word >> 32) as u32))
    }

    pub fn lead(&mut self) -> Option<Lead> {
        let (low, owner) = self.halves()?;
        let (kind, flags, id) = (low as u8, (low >> 8) as u8, (low >> 16) as u16);
        Some(Lead { kind, flags, id, owner: Entity(owner) })
    }

    pub fn id<I: Id>(&self, index: impl Into<u64>) -> Option<I> {
        let place = I::at(index.into().try_into().ok()?);
        self.names.map_or(Some(place), |names| names.current(place))
    }

    pub fn next_id<I: Id>(&mut self) -> Option<I> {
        self.word().and_then(|index| self.id(index))
    }

    /// Memory grows only as items are really read, whatever length the bytes claim.
    pub fn list<T, C: FromIterator<T>>(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Option<T>,
    ) -> Option<C> {
        (0..self.word()?).map(|_| item(self)).collect()
    }

    pub fn bytes(&mut self) -> Option<&'a [u8]> {
        let length = usize::try_from(self.word()?).ok()?;
        self.words.split_off(..length.div_ceil(8))?.as_flattened().get(..length)
    }

    pub fn data(&mut self) -> Option<Data> {
        self.list(|words| Some((words.next_id::<DataId>()?, words.number()?)))
    }

    pub fn vars(&mut self) -> Option<Vars> {
        self.list(Self::number)
    }

    pub fn entities(&mut self) -> Option<Vec<Entity>> {
        self.list(|words| words.word().map(Entity::from_bits))
    }
}
