//! Settles nodes that the rules alone cannot order: it finds their real dependencies, and their cycles.

use alloc::{
    collections::{BTreeMap, BTreeSet},
    vec,
    vec::Vec,
};
use core::ops::Range;

use super::pending::Node;
use crate::{
    event::Event,
    graph::Graph,
    id::{AnyId, AttributeId, Indexed},
    num::Num,
    rules::defs::{Role, VertexId},
    sim::Sim,
    state::{Instance, Row},
};

const PASSES: usize = 10;

impl Sim<'_> {
    /// Settles `first`, the other pending nodes of its possible cycle, and all of that which they lead to.
    ///
    /// Every node found is evaluated, changed input or not. A cycle that was cut leaves its members at
    /// odds with one another, and none of that may outlive the cycle.
    #[inline(never)]
    pub(super) fn settle_possible_cycle(&mut self, first: Node) {
        let vertices = self.defs.plan.vertices[first.vertex as usize].possible_cycle.clone();
        if self.is_alone(first, &vertices) {
            if self.update(first) {
                self.mark_beyond(first, &vertices);
            }
            return;
        }
        let mut nodes = vec![first];
        let pending = &mut self.work.settling.pending;
        while pending.lowest_vertex().is_some_and(|vertex| vertices.contains(&vertex)) {
            nodes.extend(pending.pop(self.state));
        }
        let mut disturbed = vec![true; nodes.len()];
        let graph = self.discover(&mut nodes, &vertices);
        disturbed.resize(nodes.len(), false);
        // Within one batch a cycle may be settled again, and only its last result is reported.
        self.work.settling.cuts.retain(|cut| {
            let again = nodes
                .iter()
                .zip(&mut disturbed)
                .filter(|(node, _)| cut.binary_search(node).is_ok());
            again.map(|(_, disturbed)| *disturbed = true).count() == 0
        });

        for component in graph.components().iter() {
            let was_disturbed = component.iter().any(|&member| disturbed[member as usize]);
            let mut pass_on = |sim: &mut Self, member: u32| {
                graph.successors(member).iter().for_each(|&next| disturbed[next as usize] = true);
                sim.mark_beyond(nodes[member as usize], &vertices);
            };
            if graph.is_cycle(component) {
                let members = component.iter().map(|&member| (nodes[member as usize], member));
                for member in self.settle_cycle(members.collect(), was_disturbed) {
                    pass_on(self, member);
                }
                continue;
            }
            let node = nodes[component[0] as usize];
            if self.update(node) && (was_disturbed || self.stored(node).is_some()) {
                pass_on(self, component[0]);
            }
        }
    }

    /// Whether the cycle that the rules allow is absent here: nothing else of it is pending or follows the node.
    fn is_alone(&self, node: Node, vertices: &Range<VertexId>) -> bool {
        let settling = &self.work.settling;
        let mut alone = settling.cuts.is_empty()
            && !settling.pending.lowest_vertex().is_some_and(|vertex| vertices.contains(&vertex));
        if alone {
            self.each_real_successor(node, |next| alone &= !vertices.contains(&next.vertex));
        }
        alone
    }

    /// Adds to `nodes` all of the possible cycle that they lead to, and gives the edges between them.
    fn discover(&self, nodes: &mut Vec<Node>, vertices: &Range<VertexId>) -> Graph {
        let mut places: BTreeMap<Node, u32> = nodes.iter().copied().zip(0..).collect();
        let (mut graph, mut successors) = (Graph::default(), Vec::new());
        let mut done = 0;
        while let Some(&node) = nodes.get(done) {
            done += 1;
            self.each_real_successor(node, |next| {
                if vertices.contains(&next.vertex) {
                    successors.push(*places.entry(next).or_insert_with(|| {
                        nodes.push(next);
                        nodes.len() as u32 - 1
                    }));
                }
            });
            graph.push(successors.drain(..));
        }
        graph
    }

    /// Nothing depends on an attribute that the entity lacks, or on an instance that has gone.
    fn each_real_successor(&self, node: Node, visit: impl FnMut(Node)) {
        let real = match self.role(node) {
            Role::Base(id) | Role::Current(id) | Role::Upto(id, _) => {
                self.state.attribute_place(node.row, id).is_some()
            }
            role if role.is_of_instance() => {
                self.state.place::<Instance>(node.row, node.serial).is_some()
            }
            _ => true,
        };
        if real {
            self.view().each_successor(node, visit);
        }
    }

    fn mark_beyond(&mut self, node: Node, vertices: &Range<VertexId>) {
        let mut pending = core::mem::take(&mut self.work.settling.pending);
        self.each_real_successor(node, |next| {
            if !vertices.contains(&next.vertex) {
                pending.push(next);
            }
        });
        self.work.settling.pending = pending;
    }

    /// Returns the places of the members that came out changed.
    fn settle_cycle(&mut self, mut members: Vec<(Node, u32)>, disturbed: bool) -> Vec<u32> {
        members.sort_by_cached_key(|member| self.turn(member.0));
        let nodes: Vec<_> = members.iter().map(|member| member.0).collect();
        let before: Vec<_> = nodes.iter().map(|&node| self.stored(node)).collect();
        self.start_cycle(&nodes);

        let mut passes = 0..PASSES;
        let at_rest = passes.any(|_| {
            let stored = nodes.iter().zip(&before).filter(|(_, stored)| stored.is_some());
            stored.fold(true, |at_rest, (&node, _)| !self.update(node) && at_rest)
        });
        if !at_rest && !self.defs.bounds_cut_bases_late {
            self.bound_lone_bases(&nodes);
        }

        let changed = |(&node, before): (&Node, &Option<_>)| self.stored(node) != *before;
        let changed: Vec<_> = nodes.iter().zip(&before).map(changed).collect();
        let disturbed = disturbed || changed.contains(&true);
        if !at_rest && disturbed {
            let mut cut = nodes.clone();
            cut.sort_unstable();
            self.work.settling.cuts.push(cut);
        }
        let follows = |place: usize| changed[place] || (before[place].is_none() && disturbed);
        (0..members.len()).filter(|&place| follows(place)).map(|place| members[place].1).collect()
    }

    /// Switches off the effects, modifiers and bounds that are part of the cycle.
    fn start_cycle(&mut self, nodes: &[Node]) {
        nodes.iter().for_each(|&node| self.switch_off(node));
        let attribute = |node: &Node| match self.role(*node) {
            Role::Base(id) => Some((node.row, id, false)),
            Role::Current(id) => Some((node.row, id, true)),
            _ => None,
        };
        let attributes: Vec<_> = nodes.iter().filter_map(attribute).collect();
        for &(row, id, whole) in &attributes {
            let in_cycle = |bound| attributes.binary_search(&(row, bound, true)).is_ok();
            self.update_attribute(row, id, whole, in_cycle);
        }
    }

    /// Gives their final bounds to the bases of a cut cycle whose current values are no part of it.
    /// Working those values out would do so too, but by then another may have read the base.
    fn bound_lone_bases(&mut self, nodes: &[Node]) {
        let whole = nodes.iter().filter_map(|&node| match self.role(node) {
            Role::Current(id) => Some((node.row, id)),
            _ => None,
        });
        let whole: Vec<_> = whole.collect();
        for &node in nodes {
            if matches!(self.role(node), Role::Base(id) if whole.binary_search(&(node.row, id)).is_err())
            {
                self.update(node);
            }
        }
    }

    /// A node's place in a pass: each `while` by entity and application order; then each attribute by
    /// entity and name, with its base first and its modifiers next.
    fn turn(&self, node: Node) -> (bool, Row, AttributeId, u8, u64, u32) {
        let Node { row, serial, .. } = node;
        match self.role(node) {
            Role::Base(attribute) => (true, row, attribute, 0, 0, 0),
            Role::Modifier(effect, place) => {
                let modifier = &self.defs.effects[effect.index()].modifiers[place as usize];
                (true, row, modifier.attribute, 1 + modifier.channel, serial, place)
            }
            Role::Current(attribute) => (true, row, attribute, u8::MAX, 0, 0),
            _ => (false, row, AttributeId::at(0), 0, serial, 0),
        }
    }

    fn update(&mut self, node: Node) -> bool {
        self.update_as(self.role(node), node)
    }

    fn role(&self, node: Node) -> Role {
        self.defs.plan.vertices[node.vertex as usize].role
    }

    /// What the state holds for a node; nothing for one that only passes changes on.
    fn stored(&self, Node { vertex, row, serial }: Node) -> Option<Option<Num>> {
        Some(match self.defs.plan.vertices[vertex as usize].role {
            Role::Base(id) => self.state.attribute(row, id).map(|it| it.base.on_grid()),
            Role::Current(id) => self.state.attribute(row, id).map(|attribute| attribute.current),
            Role::While(_) => {
                self.state.get::<Instance>(row, serial).map(|instance| instance.on.into())
            }
            Role::Modifier(effect, place) => {
                let slot = self.defs.effects[effect.index()].modifiers[place as usize].slot;
                slot.and_then(|slot| self.view().values(row).settled(serial, slot))
            }
            _ => return None,
        })
    }

    /// Reports each cycle that was cut. The order in which they were found is no part of the rules.
    pub(in crate::sim) fn report_cuts(&mut self) {
        if self.work.settling.cuts.is_empty() {
            return;
        }
        let member = |node: &Node| match self.role(*node) {
            Role::Base(id) | Role::Current(id) => Some((node.row.entity, AnyId::from(id))),
            Role::While(id) | Role::Modifier(id, _) => Some((node.row.entity, id.into())),
            _ => None,
        };
        let members = |cut: &Vec<Node>| cut.iter().filter_map(member).collect::<BTreeSet<_>>();
        let mut cuts: Vec<_> = self.work.settling.cuts.iter().map(members).collect();
        cuts.sort_unstable();
        self.work.settling.cuts.clear();
        self.events.extend(
            cuts.into_iter().map(|cut| Event::CycleCut { members: cut.into_iter().collect() }),
        );
    }
}
