//! Definitions, as they are written.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Table;

use super::expand::expand;
use super::expr::{Expr, is_within};
use super::script::{Action, Halves, Let, Matching, Scenario, Values, Verb};

pub const LAST_CHANNEL: i64 = 9;

/// The text is not a rule set that the model can read.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct ReadError(String);

/// A rule set, as the model reads it. Every name is in lower case.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Rules {
    pub(super) tick_rate: Option<i64>,
    pub(super) order: Order,
    pub(super) requests: Requests,
    pub(super) pause: Option<Expr>,
    pub(super) limits: Limits,
    pub(super) global: Values,
    pub(super) curve: BTreeMap<String, Curve>,
    pub(super) attribute: BTreeMap<String, Attribute>,
    pub(super) link: BTreeMap<String, Link>,
    pub(super) effect: BTreeMap<String, Effect>,
    pub(super) ability: BTreeMap<String, Ability>,
    pub(super) message: BTreeMap<String, Channel>,
    pub(super) component: BTreeMap<String, Bundle>,
    pub(super) archetype: BTreeMap<String, Bundle>,
    pub(super) feature: BTreeMap<String, Feature>,
    pub(super) invariant: Vec<Invariant>,
    scenario: Vec<Scenario>,
}

impl Rules {
    /// Reads one file.
    pub fn parse(text: &str) -> Result<Self, ReadError> {
        let unreadable = |error: toml::de::Error| ReadError(error.to_string());
        let mut table: Table = text.to_ascii_lowercase().parse().map_err(unreadable)?;
        expand(&mut table);
        let mut rules: Self = table.try_into().map_err(unreadable)?;
        for (name, effect) in &mut rules.effect {
            effect.name.clone_from(name);
        }
        for (name, ability) in &mut rules.ability {
            ability.name.clone_from(name);
            let effect = &mut ability.cooldown_effect;
            effect.name = ability.cooldown_tag.clone().unwrap_or(format!("cooldown.{name}"));
            effect.is_cooldown = true;
            if ability.cooldown.is_some() || ability.cooldown_tag.is_some() {
                effect.grants.push(effect.name.clone());
            }
        }
        for name in rules.pools() {
            let pool = rules.attribute.get_mut(&name).expect("the attribute is defined");
            pool.absent.get_or_insert(Expr::Number(0));
        }
        Ok(rules)
    }

    /// The attributes that are `meta`, or that a cost, an execution or a `set` writes.
    fn pools(&self) -> Vec<String> {
        let meta = self.attribute.iter().filter(|(_, it)| it.meta).map(|(name, _)| name);
        let costs = self.ability.values().flat_map(|ability| ability.cost.keys());
        let costs = costs.filter_map(|path| path.rsplit('.').next());
        let executed = self.effect.values().flat_map(|it| &it.execute).map(|it| &it.attribute);
        let actions = (self.attribute.values().flat_map(|attribute| &attribute.on_change))
            .chain(self.link.values().flat_map(|link| &link.on_change))
            .chain(self.effect.values().flat_map(Effect::actions))
            .chain(self.ability.values().flat_map(Ability::actions))
            .chain(self.feature.values().flat_map(Feature::actions));
        let set = actions.flat_map(Action::with_inner).filter_map(|action| match &action.verb {
            Verb::Set(name) => Some(name),
            _ => None,
        });
        meta.chain(executed).chain(set).cloned().chain(costs.map(String::from)).collect()
    }

    /// The scenarios that stood beside the rules.
    pub fn scenarios(&self) -> &[Scenario] {
        &self.scenario
    }

    /// Every modifier of an attribute in these rules, with its effect and its place there.
    pub(super) fn modifiers(
        &self,
        attribute: &str,
    ) -> impl Iterator<Item = (&Effect, usize, &Entry)> {
        let all = self.effect.values().flat_map(|effect| {
            effect.modifiers.iter().enumerate().map(move |(index, entry)| (effect, index, entry))
        });
        all.filter(move |(.., entry)| entry.attribute == attribute)
    }

    pub(super) fn qualified_modifiers(&self, attribute: &str) -> impl Iterator<Item = &Entry> {
        self.modifiers(attribute).map(|(.., entry)| entry).filter(|entry| entry.is_qualified())
    }

    /// An archetype, then the one that it extends, and so on.
    pub(super) fn ancestry<'r>(&'r self, archetype: Option<&'r str>) -> Vec<&'r str> {
        std::iter::successors(archetype, |name| self.archetype[*name].extends.as_deref()).collect()
    }
}

#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    #[default]
    Nested,
    Queued,
}

#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Requests {
    #[default]
    Together,
    InTurn,
}

#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SourceGone {
    #[default]
    Absent,
    Keep,
    Remove,
}

#[derive(Debug, Deserialize)]
#[serde(default)]
pub struct Limits {
    pub entities: usize,
    pub effects_per_entity: usize,
    pub chain_depth: u32,
    pub chain_jobs: u32,
}

impl Default for Limits {
    fn default() -> Self {
        Self { entities: 1_000_000, effects_per_entity: 1024, chain_depth: 32, chain_jobs: 100_000 }
    }
}

#[derive(Debug, Deserialize)]
pub struct Curve {
    pub points: Vec<(Expr, Expr)>,
    #[serde(default)]
    pub interpolate: String,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Attribute {
    pub base: Option<Expr>,
    pub min: Option<Expr>,
    pub max: Option<Expr>,
    pub absent: Option<Expr>,
    pub precision: Option<Expr>,
    pub round: String,
    pub follow_max: String,
    pub meta: bool,
    pub on_change: Vec<Action>,
}

impl Attribute {
    /// The attributes that bound it.
    pub fn bounds(&self) -> impl Iterator<Item = &str> {
        self.min.iter().chain(&self.max).map(Expr::word).filter(|bound| !bound.is_empty())
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Link {
    pub gone: String,
    pub on_change: Vec<Action>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Effect {
    pub name: String,
    #[serde(skip)]
    pub is_cooldown: bool,
    pub feature: Option<String>,
    pub data: Values,
    pub duration: Option<Expr>,
    pub modifiers: Vec<Entry>,
    pub execute: Vec<Entry>,
    pub period: Option<Expr>,
    pub period_remainder: String,
    pub execute_on_apply: bool,
    pub resume: String,
    pub r#let: Vec<Let>,
    pub tags: Vec<String>,
    pub grants: Vec<String>,
    pub abilities: Vec<String>,
    pub require: Option<Expr>,
    pub r#while: Option<Expr>,
    pub until: Option<Expr>,
    pub source_gone: SourceGone,
    pub chance: Option<Expr>,
    pub immune_to: Option<Expr>,
    pub removes: Option<Expr>,
    pub blocks: Option<Expr>,
    pub stacking: Option<Stacking>,
    pub cues: Vec<String>,
    pub on_apply: Vec<Action>,
    pub on_execute: Vec<Action>,
    pub on_overflow: Vec<Action>,
    pub on_expire: Vec<Action>,
    pub on_remove: Vec<Action>,
    pub on_end: Vec<Action>,
    pub intercept: Vec<Intercept>,
    pub listen: Vec<Listen>,
}

impl Effect {
    pub fn matches(&self, query: &Expr) -> bool {
        query.matches(&as_strs(self.tags.iter().chain(&self.grants)))
    }

    pub fn grants_within(&self, tag: &str) -> bool {
        self.grants.iter().any(|granted| is_within(granted, tag))
    }

    fn hooks(&self) -> impl Iterator<Item = &Action> {
        let Self { on_apply, on_execute, on_overflow, on_expire, on_remove, on_end, .. } = self;
        [on_apply, on_execute, on_overflow, on_expire, on_remove, on_end].into_iter().flatten()
    }

    fn actions(&self) -> impl Iterator<Item = &Action> {
        self.hooks()
            .chain(self.intercept.iter().flat_map(|entry| &entry.r#do))
            .chain(self.listen.iter().flat_map(|entry| &entry.r#do))
    }

    /// Every node of every value in the definition, in the order in which snapshots roll.
    pub fn nodes(&self) -> Vec<&Expr> {
        self.values().into_iter().flat_map(Expr::nodes).collect()
    }

    /// Those that are outside snapshots.
    pub fn live_nodes(&self) -> Vec<&Expr> {
        self.values().into_iter().flat_map(Expr::live_nodes).collect()
    }

    fn values(&self) -> Vec<&Expr> {
        let mut values: Vec<&Expr> = self.duration.iter().collect();
        values.extend(self.modifiers.iter().flat_map(Entry::values));
        values.extend(self.r#let.iter().map(|binding| &binding.1));
        values.extend(self.execute.iter().flat_map(Entry::values));
        values.extend(
            [&self.period, &self.require, &self.r#while, &self.until, &self.chance]
                .into_iter()
                .flatten(),
        );
        values.extend(self.hooks().flat_map(Action::values));
        for entry in &self.intercept {
            values.extend(entry.order.iter().chain(entry.r#let.iter().map(|binding| &binding.1)));
            values.extend(
                entry.when.iter().chain(entry.incoming.values()).chain(entry.data.values()),
            );
            values.extend(entry.refuse.iter().chain(entry.r#do.iter().flat_map(Action::values)));
        }
        values.extend(self.listen.iter().flat_map(|entry| &entry.r#do).flat_map(Action::values));
        if let Some(Stacking { strongest, data, max_duration, .. }) = &self.stacking {
            values.extend(strongest.iter().chain(data.values()).chain(max_duration));
        }
        values
    }
}

pub fn as_strs<'r>(names: impl IntoIterator<Item = &'r String>) -> Vec<&'r str> {
    names.into_iter().map(String::as_str).collect()
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Operation {
    Add,
    Multiply,
    Divide,
    Compound,
    AddFinal,
    Override,
    AtLeast,
    AtMost,
}

/// An entry of `modifiers` or `execute`.
#[derive(Debug, Deserialize)]
pub struct Entry {
    pub attribute: String,
    pub when: Option<Expr>,
    #[serde(default)]
    pub channel: i64,
    pub source_tags: Option<Expr>,
    pub target_tags: Option<Expr>,
    pub group: Option<String>,
    pub on: Option<String>,
    #[serde(flatten)]
    change: BTreeMap<Operation, Expr>,
}

impl Entry {
    /// Whether it is more than numbers.
    pub fn is_live(&self) -> bool {
        self.when.is_some() || !self.value().is_constant()
    }

    pub fn values(&self) -> impl Iterator<Item = &Expr> {
        self.when.iter().chain(self.change.values())
    }

    pub fn operation(&self) -> Operation {
        *self.change.keys().next().expect("an entry has an operation")
    }

    pub fn value(&self) -> &Expr {
        &self.change[&self.operation()]
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Stacking {
    pub by: String,
    pub limit: Option<i64>,
    pub duration: String,
    pub period: String,
    pub expiry: String,
    pub overflow: String,
    pub scale: Option<bool>,
    pub strongest: Option<Expr>,
    pub data: Values,
    pub max_duration: Option<Expr>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Intercept {
    pub effects: Option<Expr>,
    pub order: Option<Expr>,
    pub r#let: Vec<Let>,
    pub when: Option<Expr>,
    pub incoming: Values,
    pub data: Values,
    pub refuse: Option<Expr>,
    pub r#do: Vec<Action>,
}

impl Intercept {
    /// Whether its `do` applies `"incoming"`.
    pub fn reflects(&self) -> bool {
        let mut actions = self.r#do.iter().flat_map(Action::with_inner);
        actions.any(|action| matches!(&action.verb, Verb::Apply(name) if name == "incoming"))
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Listen {
    pub message: String,
    pub r#match: Matching,
    pub r#do: Vec<Action>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Ability {
    pub name: String,
    pub feature: Option<String>,
    pub data: Values,
    pub tags: Vec<String>,
    pub grants: Vec<String>,
    pub r#let: Vec<Let>,
    /// By attribute, after the links that lead from the owner to whoever pays.
    pub cost: Values,
    precheck_cost: bool,
    max_targets: Option<usize>,
    pub accepts: Option<Expr>,
    pub cooldown: Option<Expr>,
    cooldown_tag: Option<String>,
    #[serde(skip)]
    pub cooldown_effect: Effect,
    pub require: Option<Expr>,
    pub r#while: Option<Expr>,
    pub blocks: Option<Expr>,
    pub cancels: Option<Expr>,
    pub trigger: Trigger,
    pub retrigger: String,
    pub script: Vec<Action>,
    pub on_cancel: Vec<Action>,
    pub on_end: Vec<Action>,
}

impl Ability {
    pub fn matches(&self, query: &Expr) -> bool {
        query.matches(&as_strs(&self.tags))
    }

    /// What activation commits: the halves that no step names.
    pub fn commits_at_once(&self) -> Halves {
        let named = || self.script.iter().map(Action::commits);
        Halves { cost: !named().any(|it| it.cost), cooldown: !named().any(|it| it.cooldown) }
    }

    /// Whether a cost is left untested at activation, since it reads a message that has yet to come.
    pub fn defers(&self, cost: &Expr) -> bool {
        let commit = self.script.iter().position(|step| step.commits().cost);
        let before = &self.script[..commit.unwrap_or(0)];
        let waits = before.iter().any(|step| matches!(step.verb, Verb::WaitFor(_)));
        waits && cost.reads_message() && !self.precheck_cost
    }

    pub fn max_targets(&self) -> usize {
        let uses_them = self.nodes().iter().any(|node| node.word() == "targets");
        self.max_targets.unwrap_or(if uses_them { usize::MAX } else { 0 })
    }

    fn actions(&self) -> impl Iterator<Item = &Action> {
        [&self.script, &self.on_cancel, &self.on_end].into_iter().flatten()
    }

    /// Every node of every value in the definition.
    pub fn nodes(&self) -> Vec<&Expr> {
        let keys =
            [&self.cooldown, &self.require, &self.r#while, &self.accepts].into_iter().flatten();
        (self.r#let.iter().map(|binding| &binding.1))
            .chain(self.cost.values())
            .chain(keys)
            .chain(self.actions().flat_map(Action::values))
            .flat_map(Expr::nodes)
            .collect()
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Trigger {
    pub message: Option<String>,
    pub r#match: Matching,
    pub tag_added: Option<String>,
    pub tag_present: Option<String>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Channel {
    pub fields: Vec<String>,
}

/// An ability or an effect that a bundle gives.
#[derive(Debug, Deserialize)]
#[serde(untagged)]
pub enum Gift {
    Plain(String),
    Tuned {
        #[serde(alias = "ability", alias = "effect")]
        name: String,
        level: Option<Expr>,
        #[serde(default)]
        data: Values,
    },
}

/// A component or an archetype.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Bundle {
    pub attributes: Values,
    pub tags: Vec<String>,
    pub abilities: Vec<Gift>,
    pub effects: Vec<Gift>,
    pub extends: Option<String>,
    pub components: Vec<String>,
    pub receiver: Option<bool>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Feature {
    pub requires: Vec<String>,
    pub add: Vec<Addition>,
    pub start: Option<String>,
    pub waits: Vec<String>,
    pub on_register: Vec<Action>,
    pub on_load: Vec<Action>,
    pub on_activate: Vec<Action>,
    pub on_deactivate: Vec<Action>,
    pub on_unload: Vec<Action>,
    pub on_unregister: Vec<Action>,
}

impl Feature {
    fn actions(&self) -> impl Iterator<Item = &Action> {
        let up = [&self.on_register, &self.on_load, &self.on_activate];
        up.into_iter().chain([&self.on_deactivate, &self.on_unload, &self.on_unregister]).flatten()
    }
}

#[derive(Debug, Deserialize)]
pub struct Addition {
    pub component: String,
    pub to: String,
}

#[derive(Debug, Deserialize)]
pub struct Invariant {
    pub name: String,
    pub holds: Expr,
    pub archetype: Option<String>,
}
