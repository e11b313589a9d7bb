//! Brings everything that depends on a change up to date, each thing once and after its inputs.

mod knot;
mod nodes;

use alloc::{boxed::Box, collections::BinaryHeap, vec::Vec};
use core::cmp::Reverse;

use super::{Sim, View, jobs::Job};
use crate::{
    id::{AnyId, AttributeId, Entity, TagId},
    num::Num,
    rules::{
        defs::EffectDef,
        plan::{Reader, Role, VertexId, Via},
    },
    state::{Attribute, Row, Run, Topic},
};

/// A vertex of the rules' graph, on one entity or one of its instances.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Node {
    vertex: VertexId,
    row: Row,
    /// 0 if it belongs to the entity.
    serial: u64,
}

/// An attribute that the settling has written or looked at.
#[derive(Clone, Copy, Debug)]
pub(super) struct Touched {
    pub row: Row,
    pub attribute: AttributeId,
    /// Whether the entity gained it in this settling.
    pub fresh: bool,
    /// The base as written. Only the final bounds may cut it, so each evaluation starts from this.
    pub written: Num,
    /// The current value before the settling.
    pub old: Num,
}

/// An instance that may have gone on or off.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Switched {
    pub row: Row,
    pub serial: u64,
    /// False for one that has just landed.
    pub was_there: bool,
}

/// What is waiting to be settled, and then what is waiting to be reported.
#[derive(Debug, Default)]
pub(super) struct Settling {
    pending: BinaryHeap<Reverse<Node>>,
    pub touched: Vec<Touched>,
    pub switched: Vec<Switched>,
    /// One entry for each time that a count left or reached 0.
    pub tag_flips: Vec<(Row, TagId)>,
    /// Instances whose `until` is to be tested.
    pub untils: Vec<(Row, u64)>,
    /// Entities in which something changed that a running ability may depend on.
    pub stirred: Vec<Row>,
    /// The members of each cycle that was cut.
    pub cuts: Vec<Box<[(Entity, AnyId)]>>,
    /// The hooks of what has just ended.
    pub farewells: Vec<(Job, AnyId)>,
    /// Whether several operations are making one settling, which is reported after the last.
    pub batch: bool,
}

impl Sim<'_> {
    #[inline]
    pub(super) fn mark(&mut self, vertex: VertexId, row: Row) {
        self.work.settling.pending.push(Reverse(Node { vertex, row, serial: 0 }));
    }

    /// Marks an instance's live expressions.
    #[inline]
    pub(super) fn mark_instance(&mut self, def: &EffectDef, row: Row, serial: u64) {
        for &vertex in &def.plan.own {
            self.work.settling.pending.push(Reverse(Node { vertex, row, serial }));
        }
    }

    /// Marks what depends on an effect's being on the entity, and on its stacks.
    #[inline]
    pub(super) fn mark_holder(&mut self, def: &EffectDef, row: Row) {
        def.plan.gives.iter().chain(&def.plan.stacks).for_each(|&vertex| self.mark(vertex, row));
        self.stir(row);
    }

    /// Marks what depends on an attribute that has come or gone, whatever its value.
    pub(super) fn mark_presence(&mut self, row: Row, attribute: AttributeId) {
        for &vertex in &self.defs.attributes[attribute.index()].plan.vertices {
            self.mark_successors(Node { vertex, row, serial: 0 });
        }
        self.stir(row);
    }

    #[inline]
    pub(super) fn stir(&mut self, row: Row) {
        if self.state.count::<Run>() > 0 {
            self.work.settling.stirred.push(row);
        }
    }

    /// The settling's entry for the attribute at this place, which is made on the first call.
    #[inline]
    pub(super) fn touch(&mut self, row: Row, place: usize) -> &mut Touched {
        let record = self.state.list::<Attribute>(row)[place];
        let touched = &mut self.work.settling.touched;
        if touched.get(record.touch as usize).is_some_and(|entry| entry.is(row, record.id)) {
            return &mut touched[record.touch as usize];
        }
        self.state.note_touch(row, place, touched.len() as u32);
        let (written, old) = (record.base, record.current);
        touched.push_mut(Touched { row, attribute: record.id, fresh: false, written, old })
    }

    /// Settles all that is marked, and reports nothing.
    #[inline]
    pub(super) fn propagate(&mut self) {
        while let Some(Reverse(node)) = self.work.settling.pending.pop() {
            if !self.defs.plan.vertices[node.vertex as usize].knot.is_empty() {
                self.settle_knot(node);
            } else if self.work.settling.pending.peek() != Some(&Reverse(node)) && self.update(node)
            {
                self.mark_successors(node);
            }
        }
    }

    #[inline]
    fn mark_successors(&mut self, node: Node) {
        let view = View { defs: self.defs, state: self.state, math: &self.math };
        view.each_successor(node, |next| self.work.settling.pending.push(Reverse(next)));
    }
}

impl Touched {
    #[inline]
    fn is(&self, row: Row, attribute: AttributeId) -> bool {
        self.row == row && self.attribute == attribute
    }
}

impl View<'_> {
    #[inline]
    fn each_successor(self, node: Node, mut visit: impl FnMut(Node)) {
        let vertices = &self.defs.plan.vertices;
        let vertex = &vertices[node.vertex as usize];
        for &next in &vertex.next {
            let serial =
                if vertices[next as usize].role.is_of_instance() { node.serial } else { 0 };
            visit(Node { vertex: next, row: node.row, serial });
        }
        if !vertex.readers.is_empty() {
            self.each_reader(node, visit);
        }
    }

    fn each_reader(self, node: Node, mut visit: impl FnMut(Node)) {
        let vertex = &self.defs.plan.vertices[node.vertex as usize];
        let readers_in = |effect| {
            let from = vertex.readers.partition_point(|reader| reader.effect < effect);
            vertex.readers[from..].iter().take_while(move |reader| reader.effect == effect)
        };
        let mut visit_all = |topic, reader: &Reader| {
            for (entity, serial) in self.state.about(topic) {
                let row = self.state.row(entity);
                row.into_iter().for_each(|row| visit(Node { vertex: reader.vertex, row, serial }));
            }
        };
        if let Role::Global(_) = vertex.role {
            return vertex
                .readers
                .iter()
                .for_each(|each| visit_all(Topic::Globals(each.effect), each));
        }
        let (row, entity) = (node.row, node.row.entity);
        if vertex.read_remotely {
            let readers = self.state.effects_reading(entity).flat_map(readers_in);
            for reader in readers.filter(|reader| reader.via == Via::Source) {
                visit_all(Topic::Source(entity, reader.effect), reader);
            }
        }
        for instance in self.state.instances(row) {
            for reader in readers_in(instance.effect) {
                if reader.via == Via::Target || instance.source == entity {
                    visit(Node { vertex: reader.vertex, row, serial: instance.serial });
                }
            }
        }
    }
}
