//! Carries a cargo of any length to one machine, in packets of a bounded size.
//!
//! A cargo is offered anew for each round of packets. A long one is cut into pieces that are named by
//! its hash, so those of many rounds add up for as long as it stays the same. The receiver says which
//! it has, and the sender goes round the rest.

use std::collections::{BTreeMap, VecDeque};

use xxhash_rust::xxh3::xxh3_64;

use crate::packet::{self, Cargo, Head, Piece, Receipt, Word};

/// The most packets for one machine in one round.
pub(crate) const BURST: usize = 8;

/// How many cargoes may be half there at once.
const MAX_PARTIAL: usize = 8;

/// Both directions between this machine and another.
#[derive(Debug, Default)]
pub(crate) struct Line {
    /// The one that was added to last is at the back.
    partial: VecDeque<Partial>,
    /// What the other machine has said of this one's pieces.
    receipt: Option<Receipt>,
    next_piece: u32,
}

#[derive(Debug, Default)]
struct Partial {
    cargo: u64,
    /// Of the packet that added to it last.
    serial: u64,
    first_missing: u32,
    pieces: BTreeMap<u32, Vec<u8>>,
}

impl Line {
    /// One packet, or several if the cargo's bytes are more than `room`.
    pub fn write(&mut self, serial: u64, word: Word, cargo: &[u8], room: usize) -> Vec<Vec<u8>> {
        let receipt = self.partial.back().map(Partial::receipt);
        let mut head = Head { serial, word, receipt, piece: None };
        if cargo.len() <= room {
            return vec![packet::encode(&head, cargo)];
        }
        let (hash, count) = (xxh3_64(cargo), cargo.len().div_ceil(room) as u32);
        let write = |index| {
            head.piece = Some(Piece { cargo: hash, count, index });
            packet::encode(&head, cargo.chunks(room).nth(index as usize).unwrap_or_default())
        };
        self.due(hash, count).into_iter().map(write).collect()
    }

    /// The next few of the pieces that are not known to have arrived.
    fn due(&mut self, cargo: u64, count: u32) -> Vec<u32> {
        let receipt = self.receipt.filter(|it| it.cargo == cargo && it.first_missing < count);
        let (first, arrived) = receipt.map_or((0, 0), |it| (it.first_missing, it.arrived));
        let window = (first..count).take(u128::BITS as usize);
        let mut missing: Vec<_> = window.filter(|it| arrived >> (it - first) & 1 == 0).collect();
        let sent = missing.partition_point(|&index| index < self.next_piece);
        missing.rotate_left(sent);
        missing.truncate(BURST);
        self.next_piece = missing.last().map_or(0, |last| last + 1);
        missing
    }

    /// The cargo that a packet holds or completes.
    pub fn read(&mut self, head: &Head, bytes: &[u8]) -> Option<Cargo> {
        self.receipt = head.receipt;
        let Some(Piece { cargo, count, index }) = head.piece else {
            self.partial.retain(|it| bytes.is_empty() || it.serial > head.serial);
            return postcard::from_bytes(bytes).ok();
        };
        let place = self.partial.iter().position(|it| it.cargo == cargo);
        let partial = place.and_then(|place| self.partial.remove(place)).unwrap_or_default();
        let mut partial = Partial { cargo, serial: head.serial, ..partial };
        partial.pieces.insert(index, bytes.into());
        while partial.pieces.contains_key(&partial.first_missing) {
            partial.first_missing += 1;
        }
        if partial.first_missing >= count {
            let whole: Vec<_> = partial.pieces.into_values().flatten().collect();
            return postcard::from_bytes(&whole).ok().filter(|_| xxh3_64(&whole) == cargo);
        }
        if self.partial.len() == MAX_PARTIAL {
            self.partial.pop_front();
        }
        self.partial.push_back(partial);
        None
    }
}

impl Partial {
    fn receipt(&self) -> Receipt {
        let Self { cargo, first_missing, .. } = *self;
        let places = self.pieces.range(first_missing..).map(|(index, _)| index - first_missing);
        let arrived = places.map_while(|place| 1u128.checked_shl(place)).sum();
        Receipt { cargo, first_missing, arrived }
    }
}
