//! What one client sees of one entity, or of the world: a *line* of words for each record.
//!
//! Both ends keep the images. The server sends how they change, and their sum is the checksum of the view.

use alloc::vec::Vec;
use core::cmp::Ordering;

use xxhash_rust::xxh3::xxh3_64;

use super::{
    encoding::{Decoder, Lead, Word, halves, number},
    records::{Attribute, Instance, Link, Record, Run},
};
use crate::{id::Entity, num::Num, rules::defs::Defs};

#[derive(Clone, Debug, Default)]
pub(crate) struct Image {
    words: Vec<Word>,
    /// The key of each line, and where its words end.
    lines: Vec<(u64, usize)>,
}

/// One record. Lines are in the order of their kinds, and then of their keys.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Line<'a> {
    /// Tells it from the others of its kind, from tick to tick. It is never sent.
    pub key: u64,
    words: &'a [Word],
}

/// What a word holds, as far as that helps to send it in few bits.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Cell {
    Number,
    Tick,
    /// An entity in the low half, and a count in the high one.
    Party,
}

impl Cell {
    /// `place` counts from the word after the lead.
    #[inline]
    pub fn of(kind: u8, place: usize) -> Self {
        match (kind, place) {
            (Instance::KIND | Run::KIND, 1) | (Link::KIND, _) => Self::Party,
            (Instance::KIND, 3 | 4) | (Run::KIND, 3) => Self::Tick,
            _ => Self::Number,
        }
    }
}

impl Image {
    /// The kind of a line that is only a lead, and says that the client owns the entity. It is the last.
    pub const OWNED: u8 = 15;

    pub const EMPTY: &'static Self = &Self { words: Vec::new(), lines: Vec::new() };

    pub fn with_room_of(other: &Self) -> Self {
        let (words, lines) = (other.words.len(), other.lines.len());
        Self { words: Vec::with_capacity(words + 8), lines: Vec::with_capacity(lines + 2) }
    }

    #[inline]
    pub fn add<R: Record>(&mut self, owner: Entity, key: u64, record: &R) {
        record.store(owner, &mut self.words);
        self.lines.push((key, self.words.len()));
    }

    /// Adds a line that has only the low half of its lead so far.
    pub fn begin(&mut self, owner: Entity, key: u64, lead: u32) {
        self.words.push(halves(lead, owner.0));
        self.lines.push((key, self.words.len()));
    }

    /// Adds a word to the last line.
    pub fn append(&mut self, value: Num) {
        self.words.push(number(value));
        self.lines.last_mut().into_iter().for_each(|line| line.1 += 1);
    }

    pub fn copy(&mut self, line: Line<'_>) {
        self.words.extend_from_slice(line.words);
        self.lines.push((line.key, self.words.len()));
    }

    #[inline]
    pub fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        self.lines.iter().scan(0, |start, &(key, end)| {
            Some(Line { key, words: &self.words[core::mem::replace(start, end)..end] })
        })
    }

    #[inline]
    pub fn line(&self, place: usize) -> Option<Line<'_>> {
        let start = place.checked_sub(1).map_or(Some(0), |it| Some(self.lines.get(it)?.1))?;
        self.lines.get(place).map(|&(key, end)| Line { key, words: &self.words[start..end] })
    }

    /// How many lines in a row, from these places on, have the same keys and words in both images.
    #[inline]
    pub fn lines_alike(&self, place: usize, other: &Self, other_place: usize) -> usize {
        let start =
            |image: &Self, place: usize| place.checked_sub(1).map_or(0, |it| image.lines[it].1);
        let (own_start, other_start) = (start(self, place), start(other, other_place));
        let words = self.words[own_start..].iter().zip(&other.words[other_start..]);
        let alike = words.take_while(|(own, other)| own == other).count();
        let lines = self.lines[place..].iter().zip(&other.lines[other_place..]);
        let alike = lines.take_while(|(own, other)| {
            let length = own.1 - own_start;
            own.0 == other.0 && length == other.1 - other_start && length <= alike
        });
        alike.count()
    }

    /// The place of an instance's line.
    #[inline]
    pub fn place_of_instance(&self, serial: u64) -> Option<usize> {
        // A line's kind is in the word at which the one before it ends, and the first is no instance.
        let (mut low, mut high) = (1, self.lines.len());
        while low < high {
            let middle = low.midpoint(high);
            let kind = self.words[self.lines[middle - 1].1][0];
            match (kind, self.lines[middle].0).cmp(&(Instance::KIND, serial)) {
                Ordering::Less => low = middle + 1,
                Ordering::Greater => high = middle,
                Ordering::Equal => return Some(middle),
            }
        }
        None
    }

    /// The current value of the attribute at this place, or 0.
    #[inline]
    pub fn current(&self, attribute: u16) -> Num {
        let mut lines = self.lines().take_while(|line| line.kind() <= Attribute::KIND);
        let line = lines
            .find(|it| it.kind() == Attribute::KIND && it.lead() >> 16 == u32::from(attribute));
        Num::from_bits(line.and_then(|it| it.cell(1)).unwrap_or(0) as i64)
    }

    /// Those of one kind that the rules allow, with the keys of their lines.
    pub fn records<R: Record>(&self, defs: &Defs) -> impl Iterator<Item = (u64, R)> {
        let lines = self.lines().filter(|line| line.kind() == R::KIND);
        lines.filter_map(|line| Some((line.key, line.read(defs)?.0)))
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// What it adds to the checksum of a view.
    pub fn hash(&self) -> u64 {
        if self.is_empty() { 0 } else { xxh3_64(self.words.as_flattened()) }
    }
}

impl<'a> Line<'a> {
    /// The low half of its lead: its kind, its flags and its id.
    #[inline]
    pub fn lead(self) -> u32 {
        u64::from_le_bytes(self.words[0]) as u32
    }

    #[inline]
    pub fn kind(self) -> u8 {
        self.words[0][0]
    }

    /// How many words follow the lead.
    #[inline]
    pub fn cells(self) -> usize {
        self.words.len() - 1
    }

    #[inline]
    pub fn cell(self, place: usize) -> Option<u64> {
        self.words.get(place + 1).map(|&word| u64::from_le_bytes(word))
    }

    /// Its record, and the numbers after that. `None` if the rules do not allow it.
    pub fn read<R: Record>(self, defs: &Defs) -> Option<(R, Vec<Num>)> {
        let mut words = Decoder { words: self.words, names: Some(&defs.names) };
        let lead: Lead = words.lead()?;
        let mut record = R::decode(lead, &mut words)?;
        record.fit(defs).then(|| (record, core::iter::from_fn(|| words.number()).collect()))
    }
}
