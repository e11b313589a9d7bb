//! The cycles of a directed graph.

use alloc::{vec, vec::Vec};

/// A graph over the nodes `0..len`, added in order with their edges.
#[derive(Debug, Default)]
pub(crate) struct Graph {
    edges: Vec<u32>,
    ends: Vec<usize>,
}

/// The strongly connected components of a graph.
pub(crate) struct Components {
    nodes: Vec<u32>,
    ends: Vec<usize>,
}

impl Components {
    /// In an order in which every edge leads forward, or stays within its component.
    pub fn iter(&self) -> impl Iterator<Item = &[u32]> {
        (0..self.ends.len()).rev().map(|place| slice(&self.nodes, &self.ends, place))
    }
}

fn slice<'a>(items: &'a [u32], ends: &[usize], place: usize) -> &'a [u32] {
    &items[place.checked_sub(1).map_or(0, |before| ends[before])..ends[place]]
}

impl Graph {
    /// Adds the next node.
    pub fn push(&mut self, successors: impl IntoIterator<Item = u32>) {
        self.edges.extend(successors);
        self.ends.push(self.edges.len());
    }

    pub fn successors(&self, node: u32) -> &[u32] {
        slice(&self.edges, &self.ends, node as usize)
    }

    pub fn is_cycle(&self, component: &[u32]) -> bool {
        component.len() > 1 || self.successors(component[0]).contains(&component[0])
    }

    /// Tarjan's algorithm, with a stack of its own because input decides how deep it goes.
    pub fn components(&self) -> Components {
        const UNSEEN: u32 = 0;
        const DONE: u32 = u32::MAX;
        let mut low = vec![UNSEEN; self.ends.len()];
        let mut found = Components { nodes: Vec::with_capacity(low.len()), ends: Vec::new() };
        let (mut open, mut path) = (Vec::new(), Vec::new());
        // A node's number is the height of `open` with the node on top.
        let enter = |node: u32, open: &mut Vec<u32>, low: &mut [u32]| {
            open.push(node);
            low[node as usize] = open.len() as u32;
            (node, open.len() as u32, 0)
        };
        for root in 0..low.len() as u32 {
            if low[root as usize] == UNSEEN {
                path.push(enter(root, &mut open, &mut low));
            }
            while let Some(&mut (node, number, ref mut edge)) = path.last_mut() {
                match self.successors(node).get(*edge) {
                    Some(&next) if low[next as usize] == UNSEEN => {
                        path.push(enter(next, &mut open, &mut low));
                    }
                    Some(&next) => {
                        low[node as usize] = low[node as usize].min(low[next as usize]);
                        *edge += 1;
                    }
                    None => {
                        path.pop();
                        if low[node as usize] == number {
                            let members = open.drain(number as usize - 1..);
                            found.nodes.extend(members.inspect(|&each| low[each as usize] = DONE));
                            found.ends.push(found.nodes.len());
                        }
                    }
                }
            }
        }
        found
    }
}
