//! When a cycle is settled, and how.
//!
//! A cycle is settled when something that it reads from outside itself has changed, and otherwise
//! stands as it is. The rules also let it be settled when nothing has. That matters only if it runs
//! through a bound, since it then starts from what it last left. The model cannot know when the
//! kernel does so. It numbers each such *optional settling*, and makes those that it is told to.

use super::graph::{Input, Node};
use super::number::{Num, grid};
use super::state::Model;

const PASSES: usize = 10;

/// The `detail` of a `cycle_cut` whose tenth pass changed nothing but bases.
pub const ONLY_BASES: &str = "only bases";

/// A cycle as it was last settled.
#[derive(Debug)]
pub struct Cycle<'r> {
    members: Vec<Node<'r>>,
    /// All that its members read, with the result of each node that is not one of them.
    outside: Vec<(Input<'r>, Option<Num>)>,
    outcome: Outcome,
    reported: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Outcome {
    AtRest,
    /// The tenth pass changed something.
    Cut {
        only_bases: bool,
    },
}

/// The settlings that the rules allow but do not ask for, and that would change a result.
#[derive(Debug, Default)]
pub struct OptionalSettlings {
    /// For each so far, made or not, how many events had been reported before it.
    pub events_before: Vec<usize>,
    /// Those to make, by their place in `events_before`.
    pub to_make: Vec<usize>,
}

impl<'r> Cycle<'r> {
    fn is_cut(&self) -> bool {
        self.outcome != Outcome::AtRest
    }

    fn was_cut_with_more_than(&self, members: &[Node<'r>]) -> bool {
        let had_all = members.iter().all(|member| self.members.contains(member));
        self.is_cut() && self.reported && had_all && self.members.len() > members.len()
    }
}

impl<'r> Model<'r> {
    /// Whether some cycle stands as its tenth pass left it.
    pub fn has_cut_cycle(&self) -> bool {
        self.cycles.iter().any(Cycle::is_cut)
    }

    /// Settles a cycle, unless it is among the `earlier` ones and what it reads is as it was.
    pub(super) fn update_cycle(
        &mut self,
        members: Vec<Node<'r>>,
        earlier: &mut Vec<Cycle<'r>>,
    ) -> Cycle<'r> {
        let outside = self.outside(&members);
        if let Some(same) =
            earlier.iter().position(|it| it.members == members && it.outside == outside)
        {
            return self.offer_optional_settling(earlier.swap_remove(same));
        }
        // What is left of a cycle that was cut need not be reported again.
        let reported = earlier.iter().any(|it| it.was_cut_with_more_than(&members));
        Cycle { outcome: self.iterate(&members), reported, members, outside }
    }

    fn offer_optional_settling(&mut self, cycle: Cycle<'r>) -> Cycle<'r> {
        // A base reads nothing but its bounds, so it is a member exactly if the cycle runs through one.
        if !cycle.members.iter().any(|member| matches!(member, Node::Base(..))) {
            return cycle;
        }
        let (before, faults) = (self.results(&cycle.members), self.math.clone());
        let outcome = self.iterate(&cycle.members);
        if self.results(&cycle.members) != before {
            let OptionalSettlings { events_before, to_make } = &mut self.optional_settlings;
            events_before.push(self.events.len());
            if to_make.contains(&(events_before.len() - 1)) {
                return Cycle { outcome, reported: false, ..cycle };
            }
        }
        cycle.members.iter().zip(before).for_each(|(node, result)| self.put_back(*node, result));
        self.math = faults;
        cycle
    }

    /// Ends a settling, once the bases are kept.
    pub(super) fn report_cycles(&mut self) {
        for index in 0..self.cycles.len() {
            // A base that the cycle itself has moved is no change from outside.
            self.cycles[index].outside = self.outside(&self.cycles[index].members);
            let cycle = &mut self.cycles[index];
            if !std::mem::replace(&mut cycle.reported, true)
                && let Outcome::Cut { only_bases } = cycle.outcome
            {
                self.report("cycle_cut", None, "").detail =
                    if only_bases { ONLY_BASES } else { "" };
            }
        }
    }

    /// Settles a cycle from scratch.
    fn iterate(&mut self, members: &[Node<'r>]) -> Outcome {
        for &node in members {
            match node {
                Node::On(handle) => self.instance_mut(handle).on = false,
                Node::Magnitude(handle, index) => {
                    self.instance_mut(handle).magnitudes[index] = None
                }
                Node::Base(..) | Node::Value(..) => self.compute(node, members),
            }
        }
        let mut changed = Vec::new();
        for _ in 0..PASSES {
            changed.clear();
            for &node in members {
                let before = self.result(node);
                self.compute(node, &[]);
                changed.extend((self.result(node) != before).then_some(node));
            }
            if changed.is_empty() {
                return Outcome::AtRest;
            }
        }
        // A current value that is no member is computed next, and starts from a base within the
        // final bounds.
        for &node in members {
            if matches!(node, Node::Base(id, name) if !members.contains(&Node::Value(id, name))) {
                self.compute(node, &[]);
            }
        }
        Outcome::Cut { only_bases: changed.iter().all(|node| matches!(node, Node::Base(..))) }
    }

    fn outside(&self, members: &[Node<'r>]) -> Vec<(Input<'r>, Option<Num>)> {
        let inputs = members.iter().flat_map(|node| self.inputs(*node));
        let seen = |input| match input {
            Input::Node(node) if members.contains(&node) => (input, None),
            Input::Node(node @ Node::Base(..)) => (input, self.result(node).map(grid)),
            Input::Node(node) => (input, self.result(node)),
            Input::Fact(_) => (input, None),
        };
        inputs.map(seen).collect()
    }

    fn results(&self, members: &[Node<'r>]) -> Vec<Option<Num>> {
        members.iter().map(|node| self.result(*node)).collect()
    }

    fn put_back(&mut self, node: Node<'r>, result: Option<Num>) {
        let number = || result.expect("only a magnitude can be absent");
        match node {
            Node::On(handle) => self.instance_mut(handle).on = number() != 0,
            Node::Base(id, name) => self.slot_mut(id, name).bounded = number(),
            Node::Magnitude(handle, index) => self.instance_mut(handle).magnitudes[index] = result,
            Node::Value(id, name) => self.slot_mut(id, name).value = number(),
        }
    }
}
