//! The kernel's state and events in the form in which the model describes its own.

use std::collections::BTreeMap;

use tickwright::{
    AnyId, Cause, Entity, Event, FeatureId, GlobalId, LinkId, RequestEnding, Rules, World,
};
use tickwright_testkit::model;

fn name(rules: &Rules, id: impl Into<AnyId>) -> String {
    rules.name(id).to_ascii_lowercase()
}

pub fn state(world: &World) -> Vec<String> {
    let rules = world.rules();
    let global = |id| format!("global {} {}", name(rules, id), world.global(id).unwrap().to_bits());
    let feature = |id| format!("feature {} {}", name(rules, id), world.feature(id).unwrap());
    let globals = rules.ids::<GlobalId>().map(global);
    let entities = world.entities().flat_map(|id| {
        entity(world, id).into_iter().map(move |fact| format!("{} {fact}", id.to_bits()))
    });
    globals.chain(rules.ids::<FeatureId>().map(feature)).chain(entities).collect()
}

pub fn entity(world: &World, id: Entity) -> Vec<String> {
    let rules = world.rules();
    let mut facts = vec!["exists".to_owned()];
    for (attribute, value) in world.attributes(id) {
        let base = world.base(id, attribute).unwrap().to_bits();
        facts.push(format!("attribute {} {} base {base}", name(rules, attribute), value.to_bits()));
    }
    facts.extend(world.tags(id).map(|(tag, count)| format!("tag {} {count}", name(rules, tag))));
    for it in world.effects(id) {
        let data: BTreeMap<_, _> =
            it.data.iter().map(|(id, x)| (name(rules, *id), x.to_bits())).collect();
        let (source, level, stacks, on) =
            (it.source.to_bits(), it.level.to_bits(), it.stacks, !it.inhibited);
        let (name, timers) = (name(rules, it.effect), [it.ticks_left, it.ticks_to_period]);
        let full = it.duration_ticks;
        facts.push(format!(
            "effect {name} by {source} level {level} x{stacks} on {on} {timers:?} of {full:?} {data:?}"
        ));
    }
    for tickwright::GrantedAbility { ability, level, .. } in world.abilities(id) {
        facts.push(format!("ability {} level {}", name(rules, ability), level.to_bits()));
    }
    for it in world.running(id) {
        let (name, target, level) =
            (name(rules, it.ability), it.target.to_bits(), it.level.to_bits());
        facts.push(format!("running {name} at {target} level {level} {:?}", it.ticks_left));
    }
    facts.extend(
        world.components(id).map(|component| format!("component {}", name(rules, component))),
    );
    for link in rules.ids::<LinkId>() {
        let name = name(rules, link);
        facts.extend(world.link(id, link).map(|to| format!("link {name} {}", to.to_bits())));
        let list: Vec<_> = world.linked(id, link).map(|holder| holder.to_bits()).collect();
        facts.extend((!list.is_empty()).then(|| format!("linked {name} {list:?}")));
    }
    facts
}

/// What is compared of an event.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Report {
    pub kind: &'static str,
    pub entity: Option<u64>,
    pub name: String,
    pub detail: &'static str,
    pub numbers: Vec<i64>,
    pub carried: Vec<(String, i64)>,
    pub cause: Option<(&'static str, u64, String)>,
}

impl Report {
    pub fn of_kernel(rules: &Rules, event: &Event, cause: Cause) -> Self {
        let mut carried = Vec::new();
        let (detail, numbers) = match *event {
            Event::Refused { reason, .. } => (reason.as_str(), vec![]),
            Event::FeatureState { state, .. } => (state.as_str(), vec![]),
            Event::FeatureRequestEnded { ending, .. } => match ending {
                RequestEnding::Reached => ("reached", vec![]),
                RequestEnding::Failed => ("failed", vec![]),
                RequestEnding::Cancelled => ("cancelled", vec![]),
                other => panic!("the model does not know the ending {other:?}"),
            },
            Event::AttributeChanged { old, new, .. } => ("", vec![old.to_bits(), new.to_bits()]),
            Event::EffectStacksChanged { stacks, .. } => ("", vec![stacks.into()]),
            Event::LinkChanged { old, new, .. } => {
                ("", vec![old.to_bits() as i64, new.to_bits() as i64])
            }
            Event::Spawned { by, .. } => ("", vec![by.unwrap_or(Entity::NOBODY).to_bits() as i64]),
            Event::CueAdded { level, .. } => ("", vec![level.to_bits()]),
            Event::CueExecuted { ref detail, .. } => {
                carried
                    .extend(detail.changes().iter().map(|it| (name(rules, it.0), it.1.to_bits())));
                carried.extend(detail.data().iter().map(|it| (name(rules, it.0), it.1.to_bits())));
                ("", vec![detail.level().to_bits()])
            }
            _ => ("", vec![]),
        };
        let root = cause.entity().zip(cause.subject());
        let cause = root.map(|(entity, id)| (cause.kind(), entity.to_bits(), name(rules, id)));
        let name = event.subject().map(|id| name(rules, id)).unwrap_or_default();
        Self {
            kind: event.kind().as_str(),
            entity: event.entity().map(Entity::to_bits),
            name,
            detail,
            numbers,
            carried,
            cause,
        }
    }

    pub fn of_model(event: &model::Event<'_>) -> Self {
        let model::Event { kind, entity, name, detail, ref numbers, .. } = *event;
        let carried = event.carried.iter().map(|&(name, x)| (name.to_owned(), x)).collect();
        let cause = event.cause.map(|(kind, entity, name)| (kind, entity, name.to_owned()));
        Self {
            kind,
            entity,
            name: name.to_owned(),
            detail,
            numbers: numbers.clone(),
            carried,
            cause,
        }
    }
}
