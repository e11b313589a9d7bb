//! What a player could see of a world, by name, so that it compares across rule sets.
//!
//! `World::fields` would not do: it holds serial numbers and layouts that any added effect shifts, and
//! putting it into words at every tick would cost far more than the simulation.

use std::{collections::BTreeMap, fmt};

use tickwright::{
    AttributeId, Entity, Event, EventKind, FeatureId, FeatureState, Frame, GlobalId, Num, Rules,
    World,
};

use crate::{
    Difference,
    difference::{NamedValues, between},
};

/// A name, equal to another whatever their ASCII letter case.
#[derive(Clone, Copy)]
struct Name<'a>(&'a str);

impl PartialEq for Name<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.0.eq_ignore_ascii_case(other.0)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Value {
    Number(Num),
    Count(u64),
    Flag(bool),
    State(FeatureState),
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(value) => value.fmt(f),
            Self::Count(value) => value.fmt(f),
            Self::Flag(value) => value.fmt(f),
            Self::State(value) => value.fmt(f),
        }
    }
}

/// What stands before the name in its field, the name, what stands after it, and the value.
#[derive(PartialEq)]
struct Fact<'a>(&'static str, Name<'a>, &'static str, Value);

pub(super) fn differences(worlds: [&World; 2], owner: Option<Entity>) -> Vec<Difference> {
    let facts =
        [(worlds[0], worlds[1]), (worlds[1], worlds[0])].map(|(world, other)| match owner {
            Some(entity) => of_entity(world, other.rules(), entity),
            None => of_world(world, other.rules()),
        });
    let exists = worlds.map(|world| owner.map(|entity| world.exists(entity)));
    if facts[0] == facts[1] && exists[0] == exists[1] {
        return Vec::new();
    }
    between(worlds, owner, || facts.map(in_words))
}

fn of_world<'a>(world: &'a World, other: &Rules) -> Vec<Fact<'a>> {
    let rules = world.rules();
    let globals = rules.ids::<GlobalId>().filter_map(|id| {
        other.id::<GlobalId>(rules.name(id))?;
        Some(Fact("global.", Name(rules.name(id)), "", Value::Number(world.global(id)?)))
    });
    let features = rules.ids::<FeatureId>().filter_map(|id| {
        other.id::<FeatureId>(rules.name(id))?;
        Some(Fact("feature ", Name(rules.name(id)), "", Value::State(world.feature(id)?)))
    });
    globals.chain(features).collect()
}

fn of_entity<'a>(world: &'a World, other: &Rules, entity: Entity) -> Vec<Fact<'a>> {
    let (rules, mut facts) = (world.rules(), Vec::new());
    let mut add = |before, name, after, value| facts.push(Fact(before, Name(name), after, value));
    for (id, current) in world.attributes(entity) {
        if other.id::<AttributeId>(rules.name(id)).is_some() {
            let base = world.base(entity, id).unwrap_or(current);
            add("", rules.name(id), "", Value::Number(current));
            add("base(", rules.name(id), ")", Value::Number(base));
        }
    }
    for (tag, count) in world.tags(entity) {
        add("tag ", rules.name(tag), "", Value::Count(count));
    }
    for instance in world.effects(entity) {
        let name = rules.name(instance.effect);
        add("effect ", name, ".stacks", Value::Count(instance.stacks.into()));
        if instance.inhibited {
            add("effect ", name, ".inhibited", Value::Flag(true));
        }
        if let Some(ticks) = instance.ticks_left {
            add("effect ", name, ".ticks left", Value::Count(ticks));
        }
    }
    for run in world.running(entity) {
        add("ability ", rules.name(run.ability), ".running", Value::Flag(true));
    }
    for component in world.components(entity) {
        add("component ", rules.name(component), "", Value::Flag(true));
    }
    facts
}

fn in_words(facts: Vec<Fact<'_>>) -> NamedValues {
    let mut seen = BTreeMap::new();
    let field = |Fact(before, Name(name), after, value)| {
        let count = seen.entry((before, name, after)).and_modify(|count| *count += 1).or_insert(1);
        let number = if *count == 1 { String::new() } else { format!("[{count}]") };
        (format!("{before}{name}{number}{after}"), value.to_string())
    };
    facts.into_iter().map(field).collect()
}

/// An event without its ids and handles.
#[derive(PartialEq)]
struct Outline<'a> {
    kind: EventKind,
    entity: Option<Entity>,
    source: Option<Entity>,
    subject: Option<Name<'a>>,
    details: Vec<(Name<'a>, Value)>,
}

impl<'a> Outline<'a> {
    fn of(event: &Event, rules: &'a Rules) -> Option<Self> {
        let details = match event {
            Event::Saturated | Event::DivideByZero => return None,
            Event::AttributeChanged { new, .. } => vec![(Name("to"), Value::Number(*new))],
            Event::FeatureState { state, .. } => vec![(Name("to"), Value::State(*state))],
            Event::Refused { reason, .. } => vec![(Name(reason.as_str()), Value::Flag(true))],
            Event::Message(message) => {
                let field = |&(id, value)| (Name(rules.name(id)), Value::Number(value));
                message.fields.iter().map(field).collect()
            }
            _ => Vec::new(),
        };
        let subject = event.subject().map(|id| Name(rules.name(id)));
        Some(Self {
            kind: event.kind(),
            entity: event.entity(),
            source: event.source(),
            subject,
            details,
        })
    }
}

impl fmt::Display for Outline<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.kind.fmt(f)?;
        self.subject.iter().try_for_each(|name| write!(f, " {}", name.0))?;
        self.entity.iter().try_for_each(|entity| write!(f, " on {entity}"))?;
        self.source.iter().try_for_each(|source| write!(f, " by {source}"))?;
        self.details.iter().try_for_each(|(Name(name), value)| match value {
            Value::Flag(_) => write!(f, ", {name}"),
            _ => write!(f, ", {name} {value}"),
        })
    }
}

/// The first event of a tick that differs.
pub(super) fn first_event(worlds: [&World; 2], frames: [&Frame; 2]) -> Option<Difference> {
    let [mut old, mut new] = [0, 1].map(|side| {
        frames[side].events().iter().filter_map(move |it| Outline::of(it, worlds[side].rules()))
    });
    let pairs = std::iter::repeat_with(|| [old.next(), new.next()]);
    let pair = pairs.take_while(|pair| *pair != [None, None]).find(|[old, new]| old != new)?;
    let entity = pair.iter().flatten().find_map(|outline| outline.entity);
    let name = entity.and_then(|entity| worlds.iter().find_map(|world| world.name(entity)));
    let values = pair.map(|outline| outline.map(|outline| outline.to_string()));
    Some(Difference { entity, name: name.map(String::from), field: "event".into(), values })
}
