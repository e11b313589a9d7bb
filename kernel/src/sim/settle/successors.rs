//! Finds the nodes that depend directly on a node.

use super::pending::Node;
use crate::{
    id::{EffectId, Entity},
    rules::defs::{Followed, Reader, Role, Vertex, Via},
    sim::View,
    state::{Row, Topic},
};

impl View<'_> {
    #[inline]
    pub(super) fn each_successor(self, node: Node, visit: impl FnMut(Node)) {
        self.successors_of(&self.defs.plan.vertices[node.vertex as usize], node, visit)
    }

    #[inline]
    pub(super) fn successors_of(self, vertex: &Vertex, node: Node, mut visit: impl FnMut(Node)) {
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

    #[inline]
    fn each_reader(self, vertex: &Vertex, row: Row, mut visit: impl FnMut(Node)) {
        let bit: Followed = match vertex.role {
            Role::Global(_) => {
                for reader in &vertex.readers {
                    self.each_about(Topic::Globals(reader.effect), reader, &mut visit);
                }
                return;
            }
            Role::Tag(_) => self.state.with_qualifiers(vertex.bit.signals).into(),
            _ => vertex.bit,
        };
        let own = self.state.container(row);
        if own.followed_remotely.meets(bit) {
            self.each_remote_reader((vertex, bit), row.entity, &mut visit);
            if !vertex.routes.is_empty() {
                self.each_reader_through_links(vertex, row.entity, &mut visit);
            }
        }
        if !own.summary.follows.meets(bit) {
            return;
        }
        for instance in self.state.instances(row) {
            if instance.summary(row.entity, self.defs).follows.meets(bit) {
                for reader in vertex.readers_in(instance.effect) {
                    if reader.route.is_empty()
                        && (reader.via == Via::Target || instance.source == row.entity)
                    {
                        visit(Node { vertex: reader.vertex, row, serial: instance.serial });
                    }
                }
            }
        }
    }

    #[inline(never)]
    fn each_remote_reader(
        self,
        (vertex, bit): (&Vertex, Followed),
        source: Entity,
        visit: &mut impl FnMut(Node),
    ) {
        let follows =
            |it: &EffectId| self.defs.effects[it.index()].plan.follows_of_source.meets(bit);
        let effects = self.state.effects_reading(source).filter(follows);
        let readers = effects.flat_map(|effect| vertex.readers_in(effect));
        for reader in readers.filter(|reader| reader.via == Via::Source && reader.route.is_empty())
        {
            self.each_about(Topic::Source(source, reader.effect), reader, visit);
        }
    }

    #[inline(never)]
    fn each_reader_through_links(self, vertex: &Vertex, end: Entity, visit: &mut impl FnMut(Node)) {
        for route in &vertex.routes {
            let readers = |effect| vertex.readers_in(effect).filter(|it| it.route == *route);
            let of_sources =
                vertex.readers.iter().any(|it| it.route == *route && it.via == Via::Source);
            self.each_origin(end, route.links(), &mut |row| {
                for instance in self.state.instances(row) {
                    for reader in readers(instance.effect) {
                        if reader.via == Via::Target || instance.source == row.entity {
                            visit(Node { vertex: reader.vertex, row, serial: instance.serial });
                        }
                    }
                }
                if of_sources {
                    let remote = self.state.effects_reading(row.entity).flat_map(readers);
                    for reader in remote.filter(|it| it.via == Via::Source) {
                        self.each_about(Topic::Source(row.entity, reader.effect), reader, visit);
                    }
                }
            });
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
