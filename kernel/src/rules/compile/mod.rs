//! Turns a document into definitions.

mod ability;
mod action;
mod arguments;
mod constant;
mod declare;
mod effect;
mod entity;
mod expression;
mod former;
mod formula;
mod functions;
mod game_functions;
mod inherit;
mod known;
mod link;
mod namespace;
mod signatures;
mod site;
mod visibility;

use alloc::{collections::BTreeMap, format, string::String, vec::Vec};
use core::cell::RefCell;

pub(crate) use ability::default_cooldown_tag;
pub(crate) use action::{
    ActionNamespace, Defaults, action_kind, check_duration, is_on_targets, statement,
};
use declare::{Mentions, cooldown_name, defined};
pub(crate) use declare::{cooldown_name_if_taken, declared_tags, each_tag};
pub(crate) use formula::Formula;
#[cfg(feature = "schema")]
pub(crate) use functions::built_in_names;
pub(crate) use functions::{
    BuiltIn, GeneralFunction, RuleFunction, ScenarioFunction, Tagged, is_built_in, query_within,
};
pub(crate) use game_functions::{Unregistered, join_functions};
pub(crate) use inherit::{Folded, fold};
pub(crate) use link::{Glossary, Linker};
use namespace::{Owner, OwnerKind};
pub(crate) use signatures::{named_argument, of_expression as signature_of};
pub(crate) use site::{Around, Namespace, NotAllowed};

use super::{
    defs::{Defs, EffectDef, Limits},
    document::{Keyed, Named, Node, Table, Value, bases_first},
    report::Report,
};
use crate::{
    expr::{Curve, Function, Interpolation, Library},
    id::{
        AbilityId, ArchetypeId, AttributeId, ComponentId, DataId, EffectId, FeatureId, GlobalId,
        LinkId, TagId,
    },
    num::Num,
};

/// If any error was reported, only its names mean anything.
#[derive(Default)]
pub(crate) struct Compiled {
    pub defs: Defs,
    pub glossary: Glossary,
}

/// The effect of each cooldown tag.
type Cooldowns = BTreeMap<TagId, EffectId>;

/// Compiles all but the plan. `functions` are by name. `None` if a limit put a stop to it.
pub(super) fn compile(
    document: &Table,
    functions: Vec<Function>,
    unregistered: Unregistered,
    report: &Report,
) -> Option<Compiled> {
    let mut compiled = Compiled::default();
    compiled.defs.library = Library {
        tick_rate: document.whole("tick_rate").unwrap_or(60) as u32,
        curves: document.map("curve").iter().map(|each| curve(&each.node, report)).collect(),
        functions,
    };
    compiled.glossary.unregistered = unregistered;
    let cooldowns = compiled.declare(document, report)?;
    compiled.compile_formulas(document, report);
    compiled.compile_stand_ins(document, report);
    compiled.remember(document, &cooldowns, report)?;
    compiled.define(document, &cooldowns, report)?;
    Some(compiled)
}

impl Compiled {
    pub fn link<'a>(&'a self, report: &'a Report) -> Linker<'a> {
        Linker { defs: &self.defs, glossary: &self.glossary, report }
    }

    /// Gives everything its id.
    fn declare(&mut self, document: &Table, report: &Report) -> Option<Cooldowns> {
        let Mentions { tags, data, groups } = Mentions::of(document);
        let close = |key, plural| defined(document, key).close(plural, report);
        let names = &mut self.defs.names;
        names.set::<AttributeId>(close("attribute", "attributes")?);
        names.set::<LinkId>(close("link", "links")?);
        for link in
            document.map("link").iter().filter(|it| names.find::<AttributeId>(&it.name).is_some())
        {
            let message =
                format!("`{}` is an attribute too; a link needs a name of its own", link.name);
            report.error(link.at, message);
        }
        names.set::<AbilityId>(close("ability", "abilities")?);
        names.set::<GlobalId>(close("global", "globals")?);
        names.set::<ArchetypeId>(close("archetype", "archetypes")?);
        names.set::<ComponentId>(close("component", "components")?);
        names.set::<FeatureId>(close("feature", "features")?);
        names.set::<TagId>(tags.close("tags", report)?);
        names.set::<DataId>(data.close("data names", report)?);
        self.glossary.curves = close("curve", "curves")?;
        self.glossary.groups = groups.close("groups", report)?;

        let mut effects = defined(document, "effect");
        let cooled = document.map("ability").iter().filter(|each| each.node.has("cooldown"));
        let cooldown = |ability: &Named| {
            let tag: TagId = names.find(&ability::cooldown_tag(ability))?;
            Some((tag, cooldown_name(&names.all::<TagId>()[tag.index()], &effects), ability.at))
        };
        let cooldowns: Vec<_> = cooled.filter_map(cooldown).collect();
        cooldowns.iter().for_each(|(_, name, at)| effects.add(name, *at));
        names.set::<EffectId>(effects.close("effects and cooldowns", report)?);
        let cooldowns: Cooldowns =
            cooldowns.iter().filter_map(|(tag, name, _)| Some((*tag, names.find(name)?))).collect();
        self.glossary.cooldowns = link::sorted(cooldowns.values().copied()).into();

        let parent = |tag: &String| names.find(tag.rsplit_once('.')?.0);
        self.defs.parents = names.all::<TagId>().iter().map(parent).collect();
        Some(cooldowns)
    }

    fn define(&mut self, document: &Table, cooldowns: &Cooldowns, report: &Report) -> Option<()> {
        let hooks = RefCell::default();
        let nodes = |key| document.map(key).iter().map(|each| &each.node);

        // Messages and attributes come first, since the rest is checked against them.
        self.defs.fields = self.defs.parents.iter().map(|_| [].into()).collect();
        for message in document.map("message") {
            let channel: TagId = self.defs.names.find(&message.name)?;
            self.defs.fields[channel.index()] = self.link(report).set(message.node.list("fields"));
        }
        let owner = Owner::new(self.link(report), &hooks, OwnerKind::Attribute);
        let attribute =
            |node| entity::attribute(owner.namespace(), node, document.map("attribute"));
        self.defs.attributes = nodes("attribute").map(attribute).collect();

        let link = self.link(report);
        let owner = |subject| Owner::new(link, &hooks, subject);
        let mut effects = Vec::new();
        effects.resize_with(link.defs.names.all::<EffectId>().len(), EffectDef::default);
        let written = document.map("effect");
        let folded = inherit::fold(written, link)?;
        for (definition, keys) in written.iter().zip(&folded) {
            let id: EffectId = link.defs.names.find(&definition.name)?;
            effects[id.index()] = effect::effect(&owner(OwnerKind::Effect), keys);
        }
        for (&tag, id) in cooldowns {
            effects[id.index()] = effect::cooldown(tag, &link.defs.parents);
        }
        let ability = |definition| {
            let cooldown = |tag| cooldowns.get(&tag).copied();
            ability::ability(&owner(OwnerKind::Ability), definition, cooldown)
        };
        let feature = |node| entity::feature(owner(OwnerKind::Feature).namespace(), node);
        bases_first(document.map("feature"), "requires", report);
        self.defs = Defs {
            limits: document.get("limits").map(limits).unwrap_or_default(),
            pause: link.query(document.get("pause")),
            one_queue: document.is("order", "queued"),
            requests_in_turn: document.is("requests", "in_turn"),
            bounds_cut_bases_late: false,
            links: nodes("link")
                .map(|it| entity::link(owner(OwnerKind::Link).namespace(), it))
                .collect(),
            effects,
            abilities: document.map("ability").iter().map(ability).collect(),
            archetypes: entity::archetypes(link, document.map("archetype")),
            components: nodes("component").map(|node| entity::component(link, node)).collect(),
            features: nodes("feature").map(feature).collect(),
            globals: nodes("global").map(|it| it.get("value").unwrap_or(it).number()).collect(),
            hooks: hooks.take(),
            ..core::mem::take(&mut self.defs)
        };
        check_durations(self.link(report));
        self.defs.visibility = visibility::visibility(self.link(report), document, &folded);
        Some(())
    }
}

fn check_durations(link: Linker) {
    link.defs.statements().for_each(|statement| check_duration(statement, link));
}

fn limits(node: &Node) -> Limits {
    let limit = |key, default| node.whole(key).map_or(default, |limit| limit as u32);
    let default = Limits::default();
    Limits {
        entities: limit("entities", default.entities),
        effects_per_entity: limit("effects_per_entity", default.effects_per_entity),
        chain_depth: limit("chain_depth", default.chain_depth),
        chain_jobs: limit("chain_jobs", default.chain_jobs),
    }
}

fn curve(node: &Node, report: &Report) -> Curve {
    let mut points: Vec<(Num, Num)> = Vec::new();
    for point in node.list("points") {
        let [Node { value: Value::Number(x), .. }, y] = point.items() else { continue };
        match points.last() {
            Some(last) if last.0 >= *x => {
                report.error(point.at, "each point needs a greater x than the one before it");
            }
            _ => points.push((*x, y.number())),
        }
    }
    if let Some(Node { value: Value::List(written), at }) = node.get("points")
        && written.is_empty()
    {
        report.error(*at, "a curve needs at least one point");
    }
    if points.is_empty() {
        points.push(Default::default());
    }
    let interpolation = match node.word("interpolate") {
        Some("step") => Interpolation::Step,
        Some("cubic") => Interpolation::Cubic,
        _ => Interpolation::Linear,
    };
    Curve { points: points.into(), interpolation }
}
