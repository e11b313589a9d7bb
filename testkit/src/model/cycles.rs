//! When a cycle is settled, and how.
//!
//! When matters: a cycle through a bound starts from the bases that it last left, and one that is cut
//! is reported each time.

use std::collections::BTreeSet;

use super::graph::Node;
use super::inputs::{Input, Relay};
use super::number::{Num, grid};
use super::possible::Kind;
use super::state::Model;

const PASSES: usize = 10;

/// A node's inputs, each with its result if it is a node too.
pub type Reading<'r> = Vec<(Input<'r>, Option<Num>)>;

/// What the settling at hand has reached.
#[derive(Default)]
pub struct Disturbed<'r> {
    /// Those of possible cycles.
    nodes: BTreeSet<Node<'r>>,
    /// Those that a cycle runs through, if it was disturbed directly or came out changed.
    relays: BTreeSet<Relay<'r>>,
}

/// How a settling reaches a node or a cycle.
#[derive(Clone, Copy, PartialEq)]
pub enum Disturbance {
    /// Something that it reads has been touched.
    Direct,
    /// It reads a node of its own possible cycle that was disturbed, but came out the same.
    Indirect,
}

/// A cycle as it was last settled.
#[derive(Debug)]
pub struct Cycle<'r> {
    members: Vec<Node<'r>>,
    has_cut_to_report: bool,
}

impl<'r> Model<'r> {
    fn possible_cycle(&self, node: Node<'r>) -> Option<usize> {
        let effect = |handle| self.instances[&handle].spec.effect.name.as_str();
        self.possible.cycle_of(match node {
            Node::On(handle) => Kind::On(effect(handle)),
            Node::Base(_, name) => Kind::Base(name),
            Node::Magnitude(handle, index) => Kind::Magnitude(effect(handle), index),
            Node::Value(_, name) => Kind::Value(name),
        })
    }

    fn reading(&self, node: Node<'r>) -> Reading<'r> {
        let with_result = |input| match input {
            Input::Node(node) => (input, self.as_read(node)),
            Input::Fact(_) | Input::Relay(_) => (input, None),
        };
        self.inputs(node).into_iter().map(with_result).collect()
    }

    fn as_read(&self, node: Node<'r>) -> Option<Num> {
        let result = self.result(node);
        if matches!(node, Node::Base(..)) { result.map(grid) } else { result }
    }

    pub(super) fn keep_readings(&mut self) {
        let nodes = self.nodes().into_iter().filter(|node| self.possible_cycle(*node).is_some());
        self.readings = nodes.map(|node| (node, self.reading(node))).collect();
    }

    /// Says how the settling reaches a node, or the members of a cycle, whose inputs are up to date.
    pub(super) fn disturb(
        &self,
        members: &[Node<'r>],
        disturbed: &mut Disturbed<'r>,
    ) -> Option<Disturbance> {
        let possible = Some(self.possible_cycle(members[0])?);
        let is_touched = |node| {
            let reading = self.reading(node);
            let is_loud = |input: &Input<'r>| matches!(input, Input::Relay(it) if disturbed.relays.contains(it));
            self.readings.get(&node) != Some(&reading) || reading.iter().any(|it| is_loud(&it.0))
        };
        let passes_on = |(input, _): &(Input<'r>, _)| match *input {
            Input::Node(it) => disturbed.nodes.contains(&it) && self.possible_cycle(it) == possible,
            _ => false,
        };
        let disturbance = if members.iter().copied().any(is_touched) {
            Disturbance::Direct
        } else if members.iter().flat_map(|it| &self.readings[it]).any(passes_on) {
            Disturbance::Indirect
        } else {
            return None;
        };
        disturbed.nodes.extend(members);
        Some(disturbance)
    }

    /// Settles a cycle if it is disturbed. Otherwise it is among the `earlier` ones, and stands.
    pub(super) fn update_cycle(
        &mut self,
        members: Vec<Node<'r>>,
        earlier: &[Cycle<'r>],
        disturbed: &mut Disturbed<'r>,
    ) -> Cycle<'r> {
        // A spawn or a component may settle a cycle several times, and reports only the last.
        let shares = |cycle: &Cycle<'r>| cycle.members.iter().any(|it| members.contains(it));
        let mut has_cut_to_report = earlier.iter().any(|it| it.has_cut_to_report && shares(it));
        if let Some(disturbance) = self.disturb(&members, disturbed) {
            let before = self.watched(&members);
            let is_cut = !self.iterate(&members);
            let is_news = disturbance == Disturbance::Direct || self.watched(&members) != before;
            let is_news = is_news || has_cut_to_report;
            if is_news {
                disturbed.relays.extend(self.relays_within(&members));
            }
            has_cut_to_report = is_cut && is_news;
        }
        Cycle { members, has_cut_to_report }
    }

    /// The relays through which one member of a cycle reads another.
    fn relays_within(&self, members: &[Node<'r>]) -> Vec<Relay<'r>> {
        let relay = |input| match input {
            Input::Relay(relay) => Some(relay),
            _ => None,
        };
        let reads_member = |relay: &Relay<'r>| {
            let mut inputs = Vec::new();
            self.relay_inputs(*relay, &mut inputs);
            members.iter().any(|member| inputs.contains(&Input::Node(*member)))
        };
        members
            .iter()
            .flat_map(|it| self.inputs(*it))
            .filter_map(relay)
            .filter(reads_member)
            .collect()
    }

    pub(super) fn report_cycles(&mut self) {
        for index in 0..self.cycles.len() {
            if std::mem::take(&mut self.cycles[index].has_cut_to_report) {
                self.report("cycle_cut", None, "");
            }
        }
    }

    /// The results whose change keeps a cycle going. A base's counts only if the rules read it.
    fn watched(&self, members: &[Node<'r>]) -> Vec<Option<Num>> {
        let counts = |node: &&Node<'r>| match **node {
            Node::Base(_, name) => self.possible.reads_base(name),
            _ => true,
        };
        members.iter().filter(counts).map(|node| self.as_read(*node)).collect()
    }

    /// Settles a cycle from scratch, and says whether it came to rest.
    fn iterate(&mut self, members: &[Node<'r>]) -> bool {
        for &node in members {
            match node {
                Node::On(handle) => self.instance_mut(handle).on = false,
                Node::Magnitude(handle, index) => {
                    self.instance_mut(handle).magnitudes[index] = None
                }
                Node::Base(..) | Node::Value(..) => self.compute(node, members),
            }
        }
        for _ in 0..PASSES {
            let before = self.watched(members);
            members.iter().for_each(|&node| self.compute(node, &[]));
            if self.watched(members) == before {
                return true;
            }
        }
        // A current value that is no member is computed next, and starts from a base within the
        // final bounds.
        for &node in members {
            if matches!(node, Node::Base(id, name) if !members.contains(&Node::Value(id, name))) {
                self.compute(node, &[]);
            }
        }
        false
    }
}
