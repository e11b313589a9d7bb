//! Where a result goes. It is checked before the call does anything, so that no result is lost.

use std::ffi::c_char;

use tickwright_flat::{Result, Status};

use crate::input::check;

/// Room for one value.
pub struct Out<T>(*mut T);

impl<T: Copy> Out<T> {
    #[inline]
    pub unsafe fn new(out: *mut T) -> Result<Self> {
        check(out, 1, "out").map(|()| Self(out))
    }

    #[inline]
    pub fn put(self, value: T) -> Status {
        // SAFETY: `new` was promised the room.
        unsafe { self.0.write(value) };
        Status::Ok
    }

    #[inline]
    pub fn put_some(self, value: Option<T>) -> Status {
        value.map_or(Status::Nothing, |value| self.put(value))
    }
}

/// Room for a list.
pub struct Buffer<T> {
    items: *mut T,
    capacity: usize,
    count: Out<usize>,
}

impl<T: Copy> Buffer<T> {
    #[inline]
    pub unsafe fn new(items: *mut T, capacity: usize, count: *mut usize) -> Result<Self> {
        check(items, capacity, "out")?;
        check(count, 1, "count")?;
        Ok(Self { items, capacity, count: Out(count) })
    }

    fn finish(self, count: usize, fits: bool) -> Status {
        self.count.put(count);
        if fits { Status::Ok } else { Status::ShortBuffer }
    }

    #[inline]
    pub fn fill(self, all: impl IntoIterator<Item = T>) -> Status {
        let Self { items, capacity, .. } = self;
        let count = all.into_iter().fold(0, move |place, item| {
            if place < capacity {
                // SAFETY: `new` was promised the room.
                unsafe { items.add(place).write(item) };
            }
            place + 1
        });
        self.finish(count, count <= capacity)
    }
}

impl Buffer<u8> {
    pub fn bytes(self, bytes: impl AsRef<[u8]>) -> Status {
        let bytes = bytes.as_ref();
        let fits = bytes.len() <= self.capacity;
        if fits && !bytes.is_empty() {
            // SAFETY: `new` was promised the room.
            unsafe { self.items.copy_from(bytes.as_ptr(), bytes.len()) };
        }
        self.finish(bytes.len(), fits)
    }
}

impl Buffer<c_char> {
    /// Whatever room there is ends with a NUL, so that a message can be printed even if it is cut.
    pub fn text(self, text: &str) -> Status {
        if let Some(room) = self.capacity.checked_sub(1) {
            let size = text.floor_char_boundary(room);
            // SAFETY: `new` was promised the room.
            unsafe {
                self.items.copy_from(text.as_ptr().cast(), size);
                self.items.add(size).write(0);
            }
        }
        let fits = text.len() < self.capacity;
        self.finish(text.len(), fits)
    }
}
