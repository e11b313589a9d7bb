//! What a player could see of a world, by name, so that it compares across rule sets.
//!
//! `World::fields` would not do: it holds serial numbers and layouts that any added effect shifts, and
//! putting it into words at every tick would cost far more than the simulation.

use std::{
    collections::{BTreeMap, HashSet},
    fmt,
};

use tickwright::{
    AbilityId, AnyId, AttributeId, ComponentId, Entity, Event, EventKind, FeatureId, FeatureState,
    Frame, GlobalId, Id, LinkId, Lookup, Num, Rules, TagId, World,
};

use super::twins::{NEW, OLD, Twins};
use crate::{
    Difference,
    difference::{NamedValues, Owner, between, exists},
};

/// A name, equal to another whatever their ASCII letter case.
#[derive(Clone, Copy)]
struct Name<'a>(&'a str);

impl PartialEq for Name<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.0.eq_ignore_ascii_case(other.0)
    }
}

/// What the two worlds' things are called, so that one that was renamed has the same name in both.
pub(super) struct Names {
    old: Rules,
    new: Rules,
    /// The ids, on either side, of the attributes, globals and features that both sides have.
    shared: HashSet<AnyId>,
    has_renames: bool,
}

impl Names {
    pub fn new(worlds: [&World; 2]) -> Self {
        let [old, new] = worlds.map(|world| world.rules().clone());
        let mut names = Self { old, new, shared: HashSet::new(), has_renames: false };
        names.pair::<AttributeId>();
        names.pair::<GlobalId>();
        names.pair::<FeatureId>();
        names.pair::<TagId>();
        names.pair::<AbilityId>();
        names.pair::<ComponentId>();
        names.pair::<LinkId>();
        names
    }

    /// Whether they are still those of these worlds, one of which may have reloaded.
    pub fn are_of(&self, worlds: [&World; 2]) -> bool {
        self.old.fingerprint() == worlds[0].rules().fingerprint()
    }

    fn pair<I: Id + Into<AnyId>>(&mut self) {
        for (old, new) in self.old.ids::<I>().filter_map(|id| Some((id, id.lookup(&self.new)?))) {
            self.shared.extend([old.into(), new.into()]);
            self.has_renames |= old != new;
        }
    }

    fn both_have(&self, id: impl Into<AnyId>) -> bool {
        self.shared.contains(&id.into())
    }

    /// Its name in the new rules, or if they lack it, in the old.
    fn of(&self, id: impl Into<AnyId>) -> Name<'_> {
        let id = id.into();
        Name(
            Some(self.new.name(id))
                .filter(|it| !it.is_empty())
                .unwrap_or_else(|| self.old.name(id)),
        )
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Value {
    Number(Num),
    Count(u64),
    Flag(bool),
    State(FeatureState),
    Entity(Both),
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(value) => value.fmt(f),
            Self::Count(value) => value.fmt(f),
            Self::Flag(value) => value.fmt(f),
            Self::State(value) => value.fmt(f),
            Self::Entity(value) => value.fmt(f),
        }
    }
}

/// An entity's number on each side.
#[derive(Clone, Copy, PartialEq)]
struct Both([Entity; 2]);

impl fmt::Display for Both {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            [Entity::NOBODY, Entity::NOBODY] => f.write_str("nobody"),
            [Entity::NOBODY, new] => write!(f, "the new {new}"),
            [old, _] => old.fmt(f),
        }
    }
}

/// What stands before the name in its field, the name, what stands after it, and the value.
#[derive(PartialEq)]
struct Fact<'a>(&'static str, Name<'a>, &'static str, Value);

pub(super) fn differences(
    worlds: [&World; 2],
    names: &Names,
    twins: &Twins,
    owner: Owner,
) -> Vec<Difference> {
    let facts = [OLD, NEW].map(|side| match owner {
        Some(both) => of_entity(worlds[side], names, both[side], |it| Both(twins.both(side, it))),
        None => of_world(worlds[side], names),
    });
    let exists = exists(worlds, owner);
    if facts[0] == facts[1] && exists[0] == exists[1] {
        return Vec::new();
    }
    between(worlds, owner, || facts.map(in_words))
}

fn of_world<'a>(world: &World, names: &'a Names) -> Vec<Fact<'a>> {
    let globals =
        world.rules().ids::<GlobalId>().filter(|&id| names.both_have(id)).filter_map(|id| {
            Some(Fact("global.", names.of(id), "", Value::Number(world.global(id)?)))
        });
    let features =
        world.rules().ids::<FeatureId>().filter(|&id| names.both_have(id)).filter_map(|id| {
            Some(Fact("feature ", names.of(id), "", Value::State(world.feature(id)?)))
        });
    globals.chain(features).collect()
}

fn of_entity<'a>(
    world: &World,
    names: &'a Names,
    entity: Entity,
    both: impl Fn(Entity) -> Both,
) -> Vec<Fact<'a>> {
    let mut facts = Vec::new();
    let mut add = |before, name, after, value| facts.push(Fact(before, name, after, value));
    for (id, current) in world.attributes(entity).filter(|it| names.both_have(it.0)) {
        let base = world.base(entity, id).unwrap_or(current);
        add("", names.of(id), "", Value::Number(current));
        add("base(", names.of(id), ")", Value::Number(base));
    }
    for (tag, count) in world.tags(entity) {
        add("tag ", names.of(tag), "", Value::Count(count));
    }
    for instance in world.effects(entity) {
        let name = names.of(instance.effect);
        add("effect ", name, ".stacks", Value::Count(instance.stacks.into()));
        if instance.inhibited {
            add("effect ", name, ".inhibited", Value::Flag(true));
        }
        if let Some(ticks) = instance.ticks_left {
            add("effect ", name, ".ticks left", Value::Count(ticks));
        }
    }
    for run in world.running(entity) {
        add("ability ", names.of(run.ability), ".running", Value::Flag(true));
    }
    for component in world.components(entity) {
        add("component ", names.of(component), "", Value::Flag(true));
    }
    for (link, to) in world.links(entity) {
        add("link ", names.of(link), "", Value::Entity(both(to)));
    }
    for link in world.rules().ids::<LinkId>() {
        for member in world.linked(entity, link) {
            add("list ", names.of(link), "", Value::Entity(both(member)));
        }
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
    entity: Option<Both>,
    source: Option<Both>,
    subject: Option<Name<'a>>,
    details: Vec<(Name<'a>, Value)>,
}

impl<'a> Outline<'a> {
    fn of(event: &Event, names: &'a Names, both: impl Fn(Entity) -> Both) -> Option<Self> {
        let by_name = |numbers: &mut dyn Iterator<Item = (AnyId, Num)>| {
            let mut all: Vec<_> =
                numbers.map(|(id, it)| (names.of(id), Value::Number(it))).collect();
            all.sort_by_key(|(Name(name), _)| name.to_ascii_lowercase());
            all
        };
        let details = match event {
            Event::Saturated | Event::DivideByZero | Event::Reloaded(_) => return None,
            Event::AttributeChanged { new, .. } => vec![(Name("to"), Value::Number(*new))],
            Event::FeatureState { state, .. } => vec![(Name("to"), Value::State(*state))],
            Event::Refused { reason, .. } => vec![(Name(reason.as_str()), Value::Flag(true))],
            Event::Message(message) => {
                by_name(&mut message.fields.iter().map(|it| (it.0.into(), it.1)))
            }
            Event::CueExecuted { detail, .. } => {
                let data = by_name(&mut detail.data().iter().map(|it| (it.0.into(), it.1)));
                let level = Some(detail.level()).filter(|&level| level != Num::ONE);
                level.map(|it| (Name("level"), Value::Number(it))).into_iter().chain(data).collect()
            }
            Event::LinkChanged { new, .. } => vec![(Name("to"), Value::Entity(both(*new)))],
            _ => Vec::new(),
        };
        let subject = event.subject().map(|id| names.of(id));
        Some(Self {
            kind: event.kind(),
            entity: event.entity().map(&both),
            source: event.source().map(&both),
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
pub(super) fn first_event(
    worlds: [&World; 2],
    names: &Names,
    twins: &Twins,
    frames: [&Frame; 2],
) -> Option<Difference> {
    let mut outlines = [OLD, NEW].map(|side| -> Vec<_> {
        let both = |entity| Both(twins.both(side, entity));
        frames[side].events().iter().filter_map(|event| Outline::of(event, names, both)).collect()
    });
    // Much is reported in the order of names, and a rename alone is no change.
    if names.has_renames && outlines[0] != outlines[1] {
        let text = |outline: &Outline<'_>| outline.to_string().to_ascii_lowercase();
        outlines.iter_mut().for_each(|side| side.sort_by_cached_key(text));
    }
    let [mut old, mut new] = outlines.map(Vec::into_iter);
    let pairs = std::iter::repeat_with(|| [old.next(), new.next()]);
    let pair = pairs.take_while(|pair| *pair != [None, None]).find(|[old, new]| old != new)?;
    let owner = pair.iter().flatten().find_map(|outline| Some(outline.entity?.0));
    let values = pair.map(|outline| outline.map(|outline| outline.to_string()));
    Some(Difference::new(worlds, owner, "event".into(), values))
}
