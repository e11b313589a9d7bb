//! What came after each head the last time. Both ends of a connection keep the same.

use alloc::boxed::Box;
use core::fmt;

/// How many heads are guessed to come next.
pub(super) const GUESSES: usize = 3;
const FIELDS: usize = 12;

/// One cache line. Heads whose hashes meet share it, which only costs bits.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Habit {
    head: u32,
    /// The latest first.
    next: [u32; GUESSES],
    fields: [u32; FIELDS],
}

#[derive(Clone)]
pub(in crate::prediction) struct Habits {
    all: Box<[Habit; 256]>,
    /// That of the latest head, and how many of its fields have come.
    current: u8,
    field: usize,
}

impl Habits {
    #[inline]
    pub(super) fn place_of(head: u32) -> u8 {
        (head.wrapping_mul(0x9E37_79B1) >> 24) as u8
    }

    /// The head that was last at this place.
    #[inline]
    pub(super) fn head_at(&self, place: u8) -> u32 {
        self.all[usize::from(place)].head
    }

    #[inline]
    pub(super) fn next_heads(&self) -> [u32; GUESSES] {
        self.all[usize::from(self.current)].next
    }

    #[inline]
    pub(super) fn note_head(&mut self, head: u32) {
        let next = &mut self.all[usize::from(self.current)].next;
        if next[0] != head {
            *next = [head, next[0], if next[1] == head { next[2] } else { next[1] }];
        }
        (self.current, self.field) = (Self::place_of(head), 0);
        self.all[usize::from(self.current)].head = head;
    }

    /// The guess at the next field, to be replaced by the truth. The last serves all that follow it.
    #[inline]
    pub(super) fn next_field(&mut self) -> &mut u32 {
        let place = self.field.min(FIELDS - 1);
        self.field += 1;
        &mut self.all[usize::from(self.current)].fields[place]
    }
}

impl Default for Habits {
    fn default() -> Self {
        Self { all: Box::new([Habit::default(); 256]), current: 0, field: 0 }
    }
}

impl fmt::Debug for Habits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Habits").finish_non_exhaustive()
    }
}
