//! Bits in bytes, lowest first.

use alloc::vec::Vec;

/// The widths that a count can have. Three bits before it say which.
const WIDTHS: [u32; 8] = [4, 8, 12, 16, 22, 30, 44, 64];

/// For each number of bits, the place of the first width that has room for them.
const CLASSES: [u8; 65] = {
    let (mut classes, mut needed) = ([0; 65], 1);
    while needed < classes.len() {
        let last = classes[needed - 1];
        classes[needed] = last + (WIDTHS[last as usize] < needed as u32) as u8;
        needed += 1;
    }
    classes
};

pub(super) struct BitWriter<'a> {
    bytes: &'a mut Vec<u8>,
    waiting: u64,
    count: u32,
}

impl<'a> BitWriter<'a> {
    pub fn new(bytes: &'a mut Vec<u8>) -> Self {
        Self { bytes, waiting: 0, count: 0 }
    }

    /// `value` fits in `width` bits, and those are at most 32.
    #[inline(always)]
    pub fn bits(&mut self, value: u32, width: u32) {
        self.waiting |= u64::from(value) << self.count;
        self.count += width;
        if self.count >= 32 {
            self.flush();
        }
    }

    #[cold]
    #[inline(never)]
    fn flush(&mut self) {
        self.bytes.extend_from_slice(&(self.waiting as u32).to_le_bytes());
        (self.waiting, self.count) = (self.waiting >> 32, self.count - 32);
    }

    #[inline]
    pub fn count(&mut self, count: u64) {
        let class = usize::from(CLASSES[(u64::BITS - count.leading_zeros()) as usize]);
        if WIDTHS[class] + 3 <= 32 {
            return self.bits((count as u32) << 3 | class as u32, WIDTHS[class] + 3);
        }
        self.bits(class as u32, 3);
        self.bits(count as u32, WIDTHS[class].min(32));
        if WIDTHS[class] > 32 {
            self.bits((count >> 32) as u32, WIDTHS[class] - 32);
        }
    }

    pub fn finish(self) {
        self.bytes
            .extend_from_slice(&self.waiting.to_le_bytes()[..self.count.div_ceil(8) as usize]);
    }
}

pub(super) struct BitReader<'a> {
    bytes: &'a [u8],
    waiting: u64,
    count: u32,
}

impl<'a> BitReader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, waiting: 0, count: 0 }
    }

    /// At most 32.
    pub fn bits(&mut self, width: u32) -> Option<u32> {
        while self.count < width {
            self.waiting |= u64::from(*self.bytes.split_off_first()?) << self.count;
            self.count += 8;
        }
        let value = self.waiting & ((1 << width) - 1);
        (self.waiting, self.count) = (self.waiting >> width, self.count - width);
        Some(value as u32)
    }

    pub fn flag(&mut self) -> Option<bool> {
        self.bits(1).map(|bit| bit == 1)
    }

    pub fn count(&mut self) -> Option<u64> {
        let width = WIDTHS[self.bits(3)? as usize];
        let low = self.bits(width.min(32))?;
        Some(u64::from(low) | u64::from(self.bits(width.saturating_sub(32))?) << 32)
    }

    pub fn is_at_end(&self) -> bool {
        self.bytes.is_empty() && self.waiting == 0
    }
}
