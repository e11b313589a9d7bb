//! Brings everything that depends on a change up to date, each thing once and after its inputs.

mod knot;
mod leaf;
mod nodes;
mod pending;

use alloc::vec::Vec;

pub(super) use self::leaf::update_leaf;
use self::pending::{Node, Pending};
use super::{Sim, View, jobs::Job};
use crate::{
    id::{AnyId, AttributeId, Entity, GlobalId, TagId},
    num::Num,
    rules::{
        defs::EffectDef,
        plan::{Reader, Role, Vertex, VertexId, Via},
    },
    state::{Attribute, Row, Run, Topic},
};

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
    pub new: Num,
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
    pending: Pending,
    pub touched: Vec<Touched>,
    pub switched: Vec<Switched>,
    /// One entry for each time that a count left or reached 0.
    pub tag_flips: Vec<(Row, TagId)>,
    /// Instances whose `until` is to be tested.
    pub untils: Vec<(Row, u64)>,
    /// Entities in which something changed that a running ability may depend on.
    pub stirred: Vec<Row>,
    /// The members of each cycle that was cut, sorted.
    cuts: Vec<Vec<Node>>,
    /// The hooks of what has just ended.
    pub farewells: Vec<(Job, AnyId)>,
    /// Whether several operations are making one settling, which is reported after the last.
    pub batch: bool,
}

impl Settling {
    /// Whether there is anything but attributes to report or to test.
    #[inline]
    pub fn has_more(&self) -> bool {
        let more = self.cuts.len() + self.farewells.len() + self.switched.len();
        more + self.tag_flips.len() + self.untils.len() + self.stirred.len() != 0
    }
}

impl Sim<'_> {
    #[inline]
    pub(super) fn mark(&mut self, vertex: VertexId, row: Row) {
        self.work.settling.pending.push(Node { vertex, row, serial: 0 });
    }

    /// Marks an instance's live expressions.
    #[inline]
    pub(super) fn mark_instance(&mut self, def: &EffectDef, row: Row, serial: u64) {
        for &vertex in &def.plan.own {
            self.work.settling.pending.push(Node { vertex, row, serial });
        }
    }

    /// Marks what depends on an effect's being on the entity, and on its stacks.
    #[inline]
    pub(super) fn mark_holder(&mut self, def: &EffectDef, row: Row) {
        def.plan.gives.iter().chain(&def.plan.stacks).for_each(|&vertex| self.mark(vertex, row));
        self.stir(row);
    }

    pub(super) fn mark_global(&mut self, global: GlobalId) {
        if let Some(vertex) = self.defs.plan.globals[global.index()] {
            self.mark_successors(Node { vertex, row: Row::WORLD, serial: 0 });
        }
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

    /// The place of the settling's entry for the attribute at this place. The first call makes it.
    #[inline(always)]
    pub(super) fn touch(&mut self, row: Row, place: usize) -> usize {
        self.touch_found(row, place, self.state.list(row)[place])
    }

    #[inline(always)]
    fn touch_found(&mut self, row: Row, place: usize, record: Attribute) -> usize {
        let Attribute { id: attribute, touch, base: written, current: old, .. } = record;
        let touched = &mut self.work.settling.touched;
        if touched.get(touch as usize).is_some_and(|entry| entry.is(row, attribute)) {
            return touch as usize;
        }
        self.state.door(row).note_touch(place, touched.len() as u32);
        touched.push(Touched { row, attribute, fresh: false, written, old, new: old });
        touched.len() - 1
    }

    /// Settles all that is marked, and reports nothing.
    pub(super) fn propagate(&mut self) {
        while let Some(node) = self.work.settling.pending.pop(self.state) {
            let vertex = &self.defs.plan.vertices[node.vertex as usize];
            if !vertex.knot.is_empty() {
                self.settle_knot(node);
            } else if self.update_as(vertex.role, node) {
                let view = View { defs: self.defs, state: self.state, math: &self.math };
                view.successors_of(vertex, node, |next| self.work.settling.pending.push(next));
            }
        }
    }

    #[inline(always)]
    fn mark_successors(&mut self, node: Node) {
        let view = View { defs: self.defs, state: self.state, math: &self.math };
        view.each_successor(node, |next| self.work.settling.pending.push(next));
    }
}

impl Touched {
    #[inline]
    fn is(&self, row: Row, attribute: AttributeId) -> bool {
        self.row == row && self.attribute == attribute
    }
}

impl View<'_> {
    #[inline(always)]
    fn each_successor(self, node: Node, visit: impl FnMut(Node)) {
        self.successors_of(&self.defs.plan.vertices[node.vertex as usize], node, visit)
    }
    #[inline(always)]
    fn successors_of(self, vertex: &Vertex, node: Node, mut visit: impl FnMut(Node)) {
        let vertices = &self.defs.plan.vertices;
        for &next in &vertex.next {
            let serial =
                if vertices[next as usize].role.is_of_instance() { node.serial } else { 0 };
            visit(Node { vertex: next, row: node.row, serial });
        }
        if !vertex.readers.is_empty() {
            self.each_reader(vertex, node.row, visit);
        }
    }

    #[inline(always)]
    fn each_reader(self, vertex: &Vertex, row: Row, mut visit: impl FnMut(Node)) {
        if let Role::Global(_) = vertex.role {
            for reader in &vertex.readers {
                self.each_about(Topic::Globals(reader.effect), reader, &mut visit);
            }
            return;
        }
        if vertex.read_remotely {
            self.each_remote_reader(vertex, row.entity, &mut visit);
        }
        for instance in self.state.instances(row) {
            for reader in vertex.readers_in(instance.effect) {
                if reader.via == Via::Target || instance.source == row.entity {
                    visit(Node { vertex: reader.vertex, row, serial: instance.serial });
                }
            }
        }
    }

    #[inline(never)]
    fn each_remote_reader(self, vertex: &Vertex, source: Entity, visit: &mut impl FnMut(Node)) {
        let readers =
            self.state.effects_reading(source).flat_map(|effect| vertex.readers_in(effect));
        for reader in readers.filter(|reader| reader.via == Via::Source) {
            self.each_about(Topic::Source(source, reader.effect), reader, visit);
        }
    }

    #[inline(never)]
    fn each_about(self, topic: Topic, reader: &Reader, visit: &mut impl FnMut(Node)) {
        for (entity, serial) in self.state.about(topic) {
            if let Some(row) = self.state.row(entity) {
                visit(Node { vertex: reader.vertex, row, serial });
            }
        }
    }
}
