//! The faults that fail a scenario, unless it counts or allows them.

use alloc::{collections::BTreeSet, format, string::String, vec::Vec};

use super::script::{Probe, Step, Topic};
use crate::{
    event::{Event, EventKind},
    id::AnyId,
    keyword::Reason,
    place::Place,
    rules::Rules,
};

/// The faults that a scenario expects.
pub(super) enum Excuses {
    All,
    /// What its steps give to `events(…)`.
    Counted(BTreeSet<(EventKind, Topic)>),
}

/// An event that tells of a fault.
pub(super) struct Fault {
    event: Event,
    /// The expression or the action, if that is known.
    at: Option<Place>,
    /// The definitions that may be to blame, the likeliest first.
    suspects: Vec<AnyId>,
}

impl Excuses {
    pub fn counted_in(steps: &[Step]) -> Self {
        let counts = steps.iter().flat_map(|step| &step.probes).filter_map(|probe| match probe {
            Probe::Events(kind, topics) => Some(topics.iter().map(|&topic| (*kind, topic))),
            _ => None,
        });
        Self::Counted(counts.flatten().collect())
    }

    /// Whether an event is a fault that is not excused.
    pub fn lack(&self, event: &Event) -> bool {
        let Self::Counted(counted) = self else { return false };
        let is_counted = |topic| counted.contains(&(event.kind(), topic));
        match event {
            Event::Saturated
            | Event::DivideByZero
            | Event::ChainCut { .. }
            | Event::CycleCut { .. } => !is_counted(Topic::Any),
            Event::Refused { reason: reason @ Reason::MissingData, subject, .. } => {
                let topics = [Topic::Any, Topic::Reason(*reason)];
                !topics.into_iter().chain(subject.map(Topic::Subject)).any(is_counted)
            }
            _ => false,
        }
    }

    /// The first fault from `events[from]` on. `places` are as `World::noting_faults` gives them.
    pub fn first_fault(
        &self,
        events: &[Event],
        from: usize,
        places: &[(usize, Place)],
    ) -> Option<Fault> {
        let found = from + events[from..].iter().position(|event| self.lack(event))?;
        let at = places.iter().find(|it| it.0 == found).map(|it| it.1);
        let mut suspects: Vec<_> = match &events[found] {
            Event::ChainCut { chain } => chain.iter().rev().copied().collect(),
            Event::CycleCut { members } => members.iter().map(|member| member.1).collect(),
            Event::Refused { subject, .. } => subject.iter().copied().collect(),
            _ => events[from..found].iter().rev().filter_map(Event::subject).collect(),
        };
        suspects.retain(|it| !matches!(it, AnyId::Tag(_)));
        suspects.sort_by_key(|it| matches!(it, AnyId::Attribute(_)));
        Some(Fault { event: events[found].clone(), at, suspects })
    }
}

impl Fault {
    /// One in a step's own values.
    pub fn of_step(event: Event) -> Self {
        Self { event, at: None, suspects: Vec::new() }
    }

    pub fn kind(&self) -> EventKind {
        self.event.kind()
    }

    /// Its place in the rules, if it has one, and what to say of it.
    pub fn explain(&self, rules: &Rules) -> (Option<Place>, String) {
        let at = self.at.or_else(|| rules.place_of(self.suspects.iter().copied()));
        let who = at.and_then(|at| rules.definition_at(at)).unwrap_or_else(|| "this step".into());
        let mut count = format!("{}", self.event.kind());
        let what = match self.event {
            Event::DivideByZero => format!("{who} divides by zero, which gives 0"),
            Event::Saturated => format!("{who} makes a number beyond ±2.1 billion, which is cut"),
            Event::ChainCut { .. } => {
                format!("a chain of jobs through {who} does not end, and is cut")
            }
            Event::CycleCut { .. } => format!("a cycle through {who} does not settle, and is cut"),
            _ => {
                count += ", missing_data";
                let subject = self.event.subject().map_or("", |id| rules.name(id));
                format!("`{subject}` is refused for missing data, in {who}")
            }
        };
        (at, format!("{what}; if that is meant, expect `events({count})`"))
    }
}
