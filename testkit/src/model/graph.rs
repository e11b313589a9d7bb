//! Recomputes every value in the world, from a dependency graph that is built anew each time.

use std::collections::BTreeMap;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use super::channels::ReaderTags;
use super::cycles::Disturbed;
use super::inputs::Input;
use super::number::Num;
use super::rules::LAST_CHANNEL;
use super::state::{Handle, Id, Model};

/// Something that a settling computes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Node<'r> {
    /// Whether an instance is on.
    On(Handle),
    Base(Id, &'r str),
    Magnitude(Handle, usize),
    Value(Id, &'r str),
}

impl<'r> Model<'r> {
    pub(super) fn recompute(&mut self) {
        let nodes = self.nodes();
        let mut graph = DiGraph::<(), ()>::with_capacity(nodes.len(), 0);
        let indices: BTreeMap<_, _> =
            nodes.iter().map(|node| (*node, graph.add_node(()))).collect();
        for (node, reader) in &indices {
            for input in self.inputs(*node) {
                if let Input::Node(read) = input
                    && let Some(read) = indices.get(&read)
                {
                    graph.add_edge(*reader, *read, ());
                }
            }
        }
        let (earlier, mut disturbed) = (std::mem::take(&mut self.cycles), Disturbed::default());
        for mut group in kosaraju_scc(&graph) {
            group.sort();
            let members: Vec<_> = group.iter().map(|index| nodes[index.index()]).collect();
            if group.len() == 1 && !graph.contains_edge(group[0], group[0]) {
                self.disturb(&members, &mut disturbed);
                self.compute(members[0], &[]);
            } else {
                let cycle = self.update_cycle(members, &earlier, &mut disturbed);
                self.cycles.push(cycle);
            }
        }
        self.keep_readings();
    }

    /// Every node, in the order in which a pass over a cycle reaches them.
    pub(super) fn nodes(&self) -> Vec<Node<'r>> {
        let mut nodes: Vec<_> = self.find_effects(|_, _| true).into_iter().map(Node::On).collect();
        for (&id, entity) in &self.entities {
            for &name in entity.attributes.keys().filter(|name| !self.rules.attribute[**name].meta)
            {
                let mut modifiers = self.modifiers(Some(id), name);
                modifiers.sort_by_key(|modifier| modifier.entry.channel);
                nodes.push(Node::Base(id, name));
                nodes.extend(
                    modifiers
                        .iter()
                        .map(|modifier| Node::Magnitude(modifier.handle, modifier.index)),
                );
                nodes.push(Node::Value(id, name));
            }
        }
        nodes
    }

    pub(super) fn result(&self, node: Node<'r>) -> Option<Num> {
        match node {
            Node::On(handle) => Some(self.instances[&handle].on.into()),
            Node::Base(id, name) => Some(self.slot(Some(id), name)?.bounded),
            Node::Magnitude(handle, index) => self.instances[&handle].magnitudes[index],
            Node::Value(id, name) => Some(self.slot(Some(id), name)?.value),
        }
    }

    /// Computes one node, without the bounds whose values are in `off`.
    pub(super) fn compute(&mut self, node: Node<'r>, off: &[Node<'r>]) {
        let bounds_off = |id: Id| -> Vec<&str> {
            let attributes = self.entities[&id].attributes.keys().copied();
            attributes.filter(|name| off.contains(&Node::Value(id, name))).collect()
        };
        match node {
            Node::On(handle) => {
                let condition = &self.instances[&handle].spec.effect.r#while;
                self.instance_mut(handle).on =
                    self.test(condition, &self.condition_scope(handle)) != Some(false);
            }
            Node::Base(id, name) => {
                self.slot_mut(id, name).bounded = self.bounded_base(id, name, &bounds_off(id))
            }
            Node::Magnitude(handle, index) => {
                let instance = &self.instances[&handle];
                let entry = instance.on.then_some(&instance.spec.effect.modifiers[index]);
                let magnitude =
                    entry.and_then(|entry| self.magnitude(entry, &self.effect_scope(handle)));
                self.instance_mut(handle).magnitudes[index] = magnitude;
            }
            Node::Value(id, name) => {
                let raw =
                    self.through_channel(Some(id), name, LAST_CHANNEL, &ReaderTags::default());
                self.slot_mut(id, name).value = self.finish(Some(id), name, raw, &bounds_off(id));
            }
        }
    }
}
