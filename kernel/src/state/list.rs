//! The kinds of list in which a container keeps its records. Each reads as a slice.

use alloc::{boxed::Box, vec::Vec};
use core::{hint::cold_path, mem, slice};

/// Lists up to this long grow one by one, and close up at once: most stay short, and there are very many.
const SHORT: usize = 8;

pub(crate) trait List<R> {
    fn as_slice(&self) -> &[R];
    fn as_mut_slice(&mut self) -> &mut [R];
    fn insert_at(&mut self, place: usize, record: R);
    fn remove_at(&mut self, place: usize);

    #[inline]
    fn append(&mut self, record: impl FnOnce() -> R) {
        self.insert_at(self.as_slice().len(), record());
    }
}

#[inline(always)]
fn make_room<R>(list: &mut Vec<R>) {
    if list.len() == list.capacity() && list.len() < SHORT {
        list.reserve_exact(1);
    }
}

/// Whether so many records are quicker to move one by one than by a call to `memmove`.
#[inline]
fn is_small<R>(count: usize) -> bool {
    size_of::<R>() <= 24 && count <= SHORT
}

/// Pushes an item that is made once there is room, so it is written in place and not copied from the stack.
#[inline(always)]
pub(super) fn push_with<T>(items: &mut Vec<T>, item: impl FnOnce() -> T) {
    while items.len() == items.capacity() {
        cold_path();
        items.reserve(1);
    }
    items.push(item());
}

impl<R> List<R> for Vec<R> {
    #[inline]
    fn as_slice(&self) -> &[R] {
        self
    }

    #[inline]
    fn as_mut_slice(&mut self) -> &mut [R] {
        self
    }

    #[inline(always)]
    fn insert_at(&mut self, place: usize, mut record: R) {
        make_room(self);
        if !is_small::<R>(self.len() - place) {
            return self.insert(place, record);
        }
        self[place..].iter_mut().for_each(|later| mem::swap(later, &mut record));
        self.push(record);
    }

    #[inline(always)]
    fn remove_at(&mut self, place: usize) {
        if place + 1 == self.len() {
            self.truncate(place);
        } else if is_small::<R>(self.len() - place)
            && let Some(mut last) = self.pop()
        {
            self[place..].iter_mut().rev().for_each(|earlier| mem::swap(earlier, &mut last));
        } else {
            self.remove(place);
        }
    }
}

/// For a kind of which an entity has at most one.
impl<R> List<R> for Option<Box<R>> {
    #[inline]
    fn as_slice(&self) -> &[R] {
        self.as_deref().map_or(&[], slice::from_ref)
    }

    #[inline]
    fn as_mut_slice(&mut self) -> &mut [R] {
        self.as_deref_mut().map_or(&mut [], slice::from_mut)
    }

    fn insert_at(&mut self, _: usize, record: R) {
        *self = Some(Box::new(record));
    }

    fn remove_at(&mut self, _: usize) {
        *self = None;
    }
}

/// A list that is as quick to take from at its front as at its end, and is still one slice.
/// Effects mostly end in the order in which they began.
#[derive(Clone, Debug)]
pub(crate) struct Deque<R> {
    items: Vec<R>,
    /// So many at the front of `items` are leftovers, and no part of the list.
    gap: usize,
}

impl<R> Default for Deque<R> {
    fn default() -> Self {
        Self { items: Vec::new(), gap: 0 }
    }
}

impl<R> List<R> for Deque<R> {
    #[inline(always)]
    fn as_slice(&self) -> &[R] {
        if self.gap == 0 {
            return &self.items;
        }
        cold_path();
        &self.items[self.gap..]
    }

    #[inline(always)]
    fn as_mut_slice(&mut self) -> &mut [R] {
        if self.gap == 0 {
            return &mut self.items;
        }
        cold_path();
        &mut self.items[self.gap..]
    }

    #[inline(always)]
    fn insert_at(&mut self, place: usize, record: R) {
        match self.gap {
            0 => self.items.insert_at(place, record),
            _ => self.insert_past_gap(place, record),
        }
    }

    #[inline(always)]
    fn append(&mut self, record: impl FnOnce() -> R) {
        make_room(&mut self.items);
        push_with(&mut self.items, record);
    }

    #[inline(always)]
    fn remove_at(&mut self, place: usize) {
        match self.items.len() <= 4 * SHORT && self.gap == 0 {
            true => self.items.remove_at(place),
            false => self.remove_from_long(place),
        }
    }
}

impl<R> Deque<R> {
    #[cold]
    #[inline(never)]
    fn insert_past_gap(&mut self, place: usize, record: R) {
        if place >= self.as_slice().len() / 2 {
            return self.items.insert(self.gap + place, record);
        }
        self.gap -= 1;
        let front = &mut self.as_mut_slice()[..=place];
        front[0] = record;
        front.rotate_left(1);
    }

    /// Moves whichever side of the record is the shorter.
    #[cold]
    #[inline(never)]
    fn remove_from_long(&mut self, place: usize) {
        if place >= self.as_slice().len() / 2 {
            self.items.remove(self.gap + place);
        } else {
            self.as_mut_slice()[..=place].rotate_right(1);
            self.gap += 1;
        }
        if self.gap > self.as_slice().len() {
            self.items.drain(..self.gap);
            self.gap = 0;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_deque_reads_as_a_vector_given_the_same_changes() {
        let (mut deque, mut vector) = (Deque::default(), Vec::new());
        let mut widest_gap = 0;
        for turn in 0..4_000_usize {
            let scattered = turn * 7_639;
            let grows = turn % 1_000 < 600 - 200 * (turn / 2_000);
            if vector.is_empty() || grows == (turn % 5 != 0) {
                deque.insert_at(scattered % (vector.len() + 1), turn);
                vector.insert(scattered % (vector.len() + 1), turn);
            } else {
                let place = scattered % vector.len();
                deque.remove_at(place);
                vector.remove(place);
            }
            assert_eq!(deque.as_slice(), vector);
            assert!(deque.gap <= vector.len() + 1);
            widest_gap = widest_gap.max(deque.gap);
        }
        assert!(widest_gap > 10);
    }
}
