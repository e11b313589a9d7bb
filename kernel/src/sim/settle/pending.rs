//! The nodes that wait to be settled, lowest first.

use alloc::{collections::BinaryHeap, vec::Vec};
use core::cmp::Reverse;

use crate::{
    rules::plan::VertexId,
    state::{Row, State},
};

/// A vertex of the rules' graph, on one entity or one of its instances.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Node {
    pub vertex: VertexId,
    pub row: Row,
    /// 0 if it belongs to the entity.
    pub serial: u64,
}

/// Most settlings never have more nodes waiting than this, and a sorted list is quicker than a heap.
const FEW: usize = 8;

/// Each node is packed into one number, so that comparing two is one subtraction.
#[derive(Debug, Default)]
pub(super) struct Pending {
    /// Falling. Empty while `many` is not.
    few: Vec<u128>,
    many: BinaryHeap<Reverse<u128>>,
}

impl Pending {
    #[inline(always)]
    pub fn push(&mut self, node: Node) {
        let place = u64::from(node.vertex) << 32 | node.row.index() as u64;
        let packed = u128::from(place) << 64 | u128::from(node.serial);
        if self.few.len() == FEW || !self.many.is_empty() {
            return self.push_to_many(packed);
        }
        let mut place = self.few.len();
        self.few.push(packed);
        while place > 0 && self.few[place - 1] < packed {
            self.few.swap(place - 1, place);
            place -= 1;
        }
    }

    #[inline(never)]
    fn push_to_many(&mut self, packed: u128) {
        self.many.extend(self.few.drain(..).chain([packed]).map(Reverse));
    }

    #[inline(always)]
    fn lowest(&self) -> Option<u128> {
        self.few.last().or(self.many.peek().map(|lowest| &lowest.0)).copied()
    }

    pub fn lowest_vertex(&self) -> Option<VertexId> {
        self.lowest().map(|packed| (packed >> 96) as VertexId)
    }

    /// Gives each node once, however often it was pushed.
    #[inline(always)]
    pub fn pop(&mut self, state: &State) -> Option<Node> {
        let packed = loop {
            let packed = self.few.pop().or_else(|| self.many.pop().map(|lowest| lowest.0))?;
            if self.lowest() != Some(packed) {
                break packed;
            }
        };
        let row = state.row_at((packed >> 64) as u32 as usize);
        Some(Node { vertex: (packed >> 96) as VertexId, row, serial: packed as u64 })
    }
}
