//! What a false condition read, in words.

use alloc::{format, string::String, string::ToString, vec::Vec};
use core::cell::RefCell;

use super::{
    failure::Reading,
    scope::TestScope,
    script::{Probe, Topic},
};
use crate::{
    expr::{Expr, Fact, Library, List, Load, Party, Read, Scope, Sum, Who, Whom},
    id::{Entity, Indexed, LinkId},
    num::{Arithmetic, Num},
    rules::Rules,
    tag::Query,
};

impl TestScope<'_> {
    /// What an expression reads, each thing once, in the order of reading.
    pub fn readings(&self, expr: &Expr) -> Vec<Reading> {
        let witness = NotingScope { scope: self, readings: RefCell::default() };
        expr.evaluate(&witness);
        witness.readings.take()
    }

    fn name(&self, party: Party) -> String {
        let first = match party.who {
            Who::Named(slot) => self.cast.1[slot as usize].clone(),
            Who::Target if self.cast.0.is_empty() => "target".into(),
            who => self.name_of(self.party(who.into())),
        };
        party
            .route
            .links()
            .iter()
            .fold(first, |way, &link| format!("{way}.{}", self.link_name(link)))
    }

    fn name_of(&self, entity: Entity) -> String {
        let unnamed = || entity.somebody().map_or_else(|| "nobody".into(), |it| it.to_string());
        self.world.name(entity).map_or_else(unnamed, Into::into)
    }

    fn whom_text(&self, whom: &Whom) -> String {
        if let Whom::Party(party) = whom {
            self.name(*party)
        } else {
            self.name_of(self.whom(whom))
        }
    }

    fn link_name(&self, place: u16) -> &str {
        &self.world.rules().defs().names.all::<LinkId>()[LinkId::at(place).index()]
    }

    fn probe_text(&self, probe: &Probe) -> String {
        let rules = self.world.rules();
        match *probe {
            Probe::Instances(ref whom, id) => {
                format!("instances({}, {})", self.whom_text(whom), rules.name(id))
            }
            Probe::Running(ref whom, id) => {
                format!("running({}, {})", self.whom_text(whom), rules.name(id))
            }
            Probe::Feature(id, _) => {
                let state = self.world.feature(id).map_or("", |state| state.as_str());
                format!("feature({}, {state})", rules.name(id))
            }
            Probe::Events(kind, ref topics) => match topics.first() {
                Some(Topic::Subject(id)) => format!("events({kind}, {})", rules.name(*id)),
                Some(Topic::Reason(reason)) => format!("events({kind}, {reason})"),
                _ => format!("events({kind})"),
            },
        }
    }

    fn read_text(&self, read: &Read) -> String {
        let (rules, who) = (self.world.rules(), self.name(read.party()));
        let by = |from: &Option<Party>| from.map(|from| format!(", {}", self.name(from)));
        match &read.fact {
            Fact::Size(link) => format!("size(linked({who}, {}))", self.link_name(*link)),
            Fact::Current(id) | Fact::Qualified(id) => format!("{who}.{}", rules.name(*id)),
            Fact::Base(id) => format!("base({who}.{})", rules.name(*id)),
            Fact::Bonus(id) => format!("bonus({who}.{})", rules.name(*id)),
            Fact::Upto(id, channel) => format!("upto({who}.{}, {channel})", rules.name(*id)),
            Fact::Has(query) => format!("has({who}, {})", query_text(query, rules)),
            Fact::Count(tag) => format!("count({who}, {})", rules.name(*tag)),
            Fact::Stacks(id, from) => {
                format!("stacks({who}, {}{})", rules.name(*id), by(from).unwrap_or_default())
            }
            Fact::Remaining(query, from) => {
                let query = query_text(query, rules);
                format!("remaining({who}, {query}{})", by(from).unwrap_or_default())
            }
        }
    }
}

fn query_text(query: &Query, rules: &Rules) -> String {
    let part = |part: &Query| match part {
        Query::All(_) | Query::Any(_) => format!("({})", query_text(part, rules)),
        _ => query_text(part, rules),
    };
    match query {
        Query::Tag(tag) => rules.name(*tag).to_string(),
        Query::Exactly(tag) => format!("exactly({})", rules.name(*tag)),
        Query::Not(query) => format!("not {}", part(query)),
        Query::All(parts) => parts.iter().map(part).collect::<Vec<_>>().join(" and "),
        Query::Any(parts) => parts.iter().map(part).collect::<Vec<_>>().join(" or "),
    }
}

/// A scope that notes all that is read through it.
struct NotingScope<'a> {
    scope: &'a TestScope<'a>,
    readings: RefCell<Vec<Reading>>,
}

impl NotingScope<'_> {
    fn note(&self, reading: Reading) {
        let mut readings = self.readings.borrow_mut();
        if readings.iter().all(|each| each.text != reading.text) {
            readings.push(reading);
        }
    }
}

impl Scope for NotingScope<'_> {
    fn library(&self) -> &Library {
        self.scope.library()
    }

    fn math(&self) -> &Arithmetic {
        self.scope.math()
    }

    fn load(&self, load: &Load) -> Num {
        let (scope, value) = (self.scope, self.scope.load(load));
        let (text, shown) = match *load {
            Load::Global(global) => (format!("global.{}", scope.world.rules().name(global)), value),
            Load::Time => ("time".into(), value),
            Load::Exists(party) => (format!("exists({})", scope.name(party)), value),
            Load::Same(a, b) if a.is_indirect() || b.is_indirect() => {
                let [a, b] = [a, b].map(|it| scope.name_of(scope.party(it)));
                (format!("{a} == {b}"), value)
            }
            Load::Probe(probe) => match &scope.probes[usize::from(probe)] {
                // The state that a feature is in says more than one that it is not in.
                probe @ Probe::Feature(..) => (scope.probe_text(probe), Num::ONE),
                probe => (scope.probe_text(probe), value),
            },
            _ => return value,
        };
        self.note(Reading { text, value: shown, explanation: None, detail: Vec::new() });
        value
    }

    fn read(&self, read: &Read) -> Num {
        let (scope, value) = (self.scope, self.scope.read(read));
        let explanation = match read.fact {
            Fact::Current(attribute) | Fact::Bonus(attribute) | Fact::Upto(attribute, _) => {
                scope.world.explain(scope.party(read.party()), attribute)
            }
            _ => None,
        };
        let name = |entity| scope.world.name(entity).map_or_else(|| entity.to_string(), Into::into);
        let detail =
            explanation.iter().flat_map(|it| it.lines(scope.world.rules(), name)).collect();
        self.note(Reading { text: scope.read_text(read), value, explanation, detail });
        value
    }

    fn member(&self, list: List, place: i32) -> Entity {
        self.scope.member(list, place)
    }

    fn add_up(&self, list: List, sum: &mut Sum<'_>) {
        self.scope.add_up(list, sum);
    }
}
