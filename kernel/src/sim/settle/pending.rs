//! The nodes that wait to be settled, lowest first.

use alloc::collections::BinaryHeap;
use core::cmp::Reverse;

use crate::{
    rules::defs::VertexId,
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

/// Each node is packed into one number, so that comparing two is one subtraction.
#[derive(Debug, Default)]
pub(super) struct Pending(BinaryHeap<Reverse<u128>>);

impl Pending {
    #[inline]
    pub fn push(&mut self, node: Node) {
        let place = u64::from(node.vertex) << 32 | node.row.index() as u64;
        self.0.push(Reverse(u128::from(place) << 64 | u128::from(node.serial)));
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn lowest_vertex(&self) -> Option<VertexId> {
        self.0.peek().map(|packed| (packed.0 >> 96) as VertexId)
    }

    /// Gives each node once, however often it was pushed.
    #[inline]
    pub fn pop(&mut self, state: &State) -> Option<Node> {
        let packed = loop {
            let packed = self.0.pop()?;
            if self.0.peek() != Some(&packed) {
                break packed.0;
            }
        };
        let row = state.row_at((packed >> 64) as u32 as usize);
        Some(Node { vertex: (packed >> 96) as VertexId, row, serial: packed as u64 })
    }
}
