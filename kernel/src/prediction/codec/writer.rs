//! Writes heads and fields. Each method has its twin in `reader`.

use alloc::vec::Vec;

use super::{Changed, Habits, Head, bits::BitWriter, form, habits::GUESSES, naming, zigzag};
use crate::{
    id::Entity,
    num::Num,
    state::{Cell, Line, NEVER},
};

pub(in crate::prediction) struct Writer<'a> {
    bits: BitWriter<'a>,
    habits: &'a mut Habits,
    tick: u64,
    recent: [Entity; 2],
    changed: Changed,
    /// The item's last number.
    number: Num,
}

impl<'a> Writer<'a> {
    pub fn new(bytes: &'a mut Vec<u8>, habits: &'a mut Habits, tick: u64) -> Self {
        let (bits, recent) = (BitWriter::new(bytes), [Entity::NOBODY; 2]);
        Self { bits, habits, tick, recent, changed: Changed::new(), number: Num::ZERO }
    }

    #[inline(always)]
    pub fn head(&mut self, head: Head) {
        let head = head.to_bits();
        match self.habits.next_heads().iter().position(|&guess| guess == head) {
            Some(place) => self.bits.bits(1 << place, place as u32 + 1),
            None => self.unguessed_head(head),
        }
        self.habits.note_head(head);
        self.number = Num::ZERO;
    }

    #[inline(never)]
    fn unguessed_head(&mut self, head: u32) {
        let place = Habits::place_of(head);
        let is_known = self.habits.head_at(place) == head;
        self.bits.bits(u32::from(is_known) << GUESSES, GUESSES as u32 + 1);
        if is_known { self.bits.bits(place.into(), 8) } else { self.bits.bits(head, 32) }
    }

    #[inline(always)]
    pub fn field(&mut self, value: u64) {
        let guess = core::mem::replace(self.habits.next_field(), value as u32);
        if u64::from(guess) == value { self.bits.bits(1, 1) } else { self.unguessed_field(value) }
    }

    #[inline(never)]
    fn unguessed_field(&mut self, value: u64) {
        self.bits.bits(0, 1);
        self.bits.count(value);
    }

    #[inline(never)]
    fn count(&mut self, count: u64) {
        self.bits.count(count);
    }

    /// Begins the changes of an entity whose id is above the last one's.
    pub fn begin_entity(&mut self, entity: Entity) {
        self.head(Head::Entity);
        self.count((entity.0 - self.changed.last().map_or(0, |last| last.0 + 1)).into());
        self.changed.push(entity);
        self.recent[0] = entity;
    }

    #[inline(always)]
    pub fn entity(&mut self, entity: Entity) {
        if entity == self.recent[0] { self.field(0) } else { self.other_entity(entity) }
    }

    #[inline(never)]
    fn other_entity(&mut self, entity: Entity) {
        if entity == self.recent[1] {
            self.field(1);
        } else if entity.is_nobody() {
            return self.field(naming::NOBODY);
        } else if let Ok(place) = self.changed.binary_search(&entity) {
            self.field(naming::CHANGED);
            self.bits.bits(place as u32, naming::width(self.changed.len()));
        } else {
            self.field(naming::OTHER);
            self.count(entity.0.into());
        }
        self.recent = [entity, self.recent[0]];
    }

    /// Has the next number written as it differs from this one.
    #[inline]
    pub fn expect(&mut self, number: Num) {
        self.number = number;
    }

    /// One of an event, as it differs from the one before.
    #[inline]
    pub fn number(&mut self, number: Num) {
        self.difference(self.number, number);
        self.number = number;
    }

    #[inline]
    fn difference(&mut self, old: Num, new: Num) {
        match new.to_bits().wrapping_sub(old.to_bits()) {
            bits if bits as u32 == 0 => self.field(zigzag(bits >> 32) << 2 | form::WHOLE),
            bits => self.fine_difference(old, new, zigzag(bits)),
        }
    }

    #[inline(never)]
    fn fine_difference(&mut self, old: Num, new: Num, bits: u64) {
        if Num::from_grid_steps(new.grid_steps()) == new {
            self.field(zigzag(new.grid_steps() - old.grid_steps()) << 2 | form::GRID_STEPS);
        } else if bits >> 62 == 0 {
            self.field(bits << 2 | form::BITS);
        } else {
            self.field(form::UNLIKE);
            self.count(new.to_bits() as u64);
        }
    }

    /// The words after a line's lead, as they differ from those of the line that it replaces.
    #[inline]
    pub fn cells(&mut self, old: Option<Line<'_>>, new: Line<'_>) {
        self.field(new.cells() as u64);
        for place in 0..new.cells() {
            let (was, word) = (old.and_then(|it| it.cell(place)), new.cell(place).unwrap_or(0));
            match Cell::of(new.kind(), place) {
                Cell::Number => {
                    let [old, new] = [was.unwrap_or(0), word].map(|it| Num::from_bits(it as i64));
                    self.difference(old, new);
                }
                Cell::Tick if was == Some(word) => self.field(0),
                Cell::Tick if word == NEVER => self.field(1),
                // A timer lies ahead, so this is 2 or more.
                Cell::Tick => self.field(word.wrapping_sub(self.tick).wrapping_add(1)),
                Cell::Party => {
                    self.entity(Entity(word as u32));
                    self.field(word >> 32);
                }
            }
        }
    }

    pub fn finish(mut self) {
        self.head(Head::End);
        self.bits.finish();
    }
}
