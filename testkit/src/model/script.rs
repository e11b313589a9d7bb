//! Actions and scenarios, as they are written.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::expr::Expr;
use super::parser::parse;

pub type Values = BTreeMap<String, Expr>;

/// A named script that is played in a new world.
#[derive(Debug, Deserialize)]
#[non_exhaustive]
pub struct Scenario {
    /// Its name, in lower case.
    pub name: String,
    /// The seed of its world.
    #[serde(default)]
    pub seed: u64,
    /// Whether a step without `refused` may be refused.
    #[serde(default)]
    pub allow_refusals: bool,
    /// Its steps.
    pub script: Vec<Action>,
}

/// One step of a hook, of an ability's script or of a scenario.
#[derive(Debug, Deserialize)]
pub struct Action {
    pub(super) on: Option<Expr>,
    pub(super) by: Option<Expr>,
    pub(super) from: Option<Expr>,
    pub(super) r#where: Option<Expr>,
    pub(super) sort: Option<Expr>,
    pub(super) take: Option<Expr>,
    pub(super) repeat: Option<Expr>,
    pub(super) when: Option<Expr>,
    pub(super) level: Option<Expr>,
    pub(super) stacks: Option<Expr>,
    pub(super) oldest: Option<Expr>,
    pub(super) newest: Option<Expr>,
    /// The one number of `adjust`, `set`, `set_data`, `set_global`, `copy` or a wait for something.
    #[serde(alias = "seconds", alias = "timeout", alias = "max_duration")]
    pub(super) value: Option<Expr>,
    pub(super) add: Option<Expr>,
    #[serde(default, alias = "attributes")]
    pub(super) data: Values,
    pub(super) duration: Option<Expr>,
    pub(super) targets: Option<Several<Expr>>,
    pub(super) like: Option<Expr>,
    #[serde(default)]
    pub(super) links: Values,
    /// The `do` of a `summon`.
    #[serde(default)]
    pub(super) then: Vec<Action>,
    #[serde(default)]
    pub(super) first: bool,
    #[serde(default)]
    pub(super) r#move: bool,
    #[serde(default, rename = "match")]
    pub(super) matching: Matching,
    pub(super) archetype: Option<String>,
    #[serde(rename = "as")]
    pub(super) alias: Option<String>,
    pub(super) to: Option<Several<Expr>>,
    pub(super) refused: Option<String>,
    #[serde(flatten)]
    pub(super) verb: Verb,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verb {
    Apply(String),
    Remove(String),
    RemoveMatching(Expr),
    Adjust(Expr),
    Set(String),
    SetData(String),
    AddTag(String),
    RemoveTag(String),
    SetGlobal(String),
    Grant(String),
    Revoke(String),
    Activate(String),
    Cancel(Expr),
    Send(String),
    Broadcast(String),
    Cue(String),
    Despawn(Expr),
    Link(String),
    Unlink(String),
    Shuffle(String),
    Summon(String),
    Copy(Expr),
    Do(Vec<Action>),
    Wait(Expr),
    WaitFor(String),
    WaitUntil(Expr),
    Commit(Halves),
    End(bool),
    Spawn(String),
    Expect(Several<String>),
    MakeSpec(String),
    ApplySpec(String),
    Feature(String),
    FeatureReady(String),
    FeatureFailed(String),
    FeatureCancel(String),
    Request(String),
    Release(String),
    ExtensionEvent(String),
    /// The command that no real scenario can spell.
    KeyRolls([u8; 32]),
}

/// What a commit checks and commits.
#[derive(Debug, Default, Clone, Copy, PartialEq, Deserialize)]
#[serde(from = "toml::Value")]
pub struct Halves {
    pub cost: bool,
    pub cooldown: bool,
}

impl Halves {
    pub const BOTH: Self = Self { cost: true, cooldown: true };

    pub fn any(self) -> bool {
        self.cost || self.cooldown
    }
}

impl From<toml::Value> for Halves {
    fn from(value: toml::Value) -> Self {
        let names = |half| value.as_bool().unwrap_or(value.as_str() == Some(half));
        Self { cost: names("cost"), cooldown: names("cooldown") }
    }
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Matching {
    #[default]
    Exact,
    Partial,
}

#[derive(Debug, Deserialize)]
#[serde(untagged)]
pub enum Several<T> {
    Many(Vec<T>),
    One(T),
}

impl<T> Several<T> {
    pub fn all(&self) -> &[T] {
        match self {
            Self::Many(all) => all,
            Self::One(one) => std::slice::from_ref(one),
        }
    }
}

impl Action {
    /// Its `on`, if that is a list.
    pub(super) fn list(&self) -> Option<&Expr> {
        self.on.as_ref().filter(|on| on.is_list())
    }

    /// Whether it takes one turn, and has no actions inside it.
    pub(super) fn is_plain(&self) -> bool {
        self.list().is_none() && self.then.is_empty() && !matches!(self.verb, Verb::Do(_))
    }

    pub(super) fn commits(&self) -> Halves {
        if let Verb::Commit(halves) = self.verb { halves } else { Halves::default() }
    }

    /// The actions of its `do`.
    pub(super) fn inner(&self) -> &[Action] {
        if let Verb::Do(actions) = &self.verb { actions } else { &self.then }
    }

    /// Itself, and the actions inside it at any depth.
    pub(super) fn with_inner(&self) -> Vec<&Action> {
        [self].into_iter().chain(self.inner().iter().flat_map(Self::with_inner)).collect()
    }

    /// The numbers that one turn evaluates, once `when` holds.
    pub(super) fn numbers(&self) -> impl Iterator<Item = &Expr> {
        let keys = [&self.level, &self.stacks, &self.oldest, &self.newest, &self.value, &self.add];
        keys.into_iter().flatten().chain(&self.duration).chain(self.data.values())
    }

    /// Every value, entity and list that it or an action inside it names.
    pub(super) fn values(&self) -> Vec<&Expr> {
        let Self { on, r#where, sort, take, repeat, by, when, from, like, .. } = self;
        let keys = [on, r#where, sort, take, repeat, by, when, from, like];
        let mut values: Vec<_> = keys.into_iter().flatten().chain(self.numbers()).collect();
        if let Verb::Wait(value) | Verb::WaitUntil(value) | Verb::Despawn(value) = &self.verb {
            values.push(value);
        }
        values.extend(self.to.iter().chain(&self.targets).flat_map(Several::all));
        values.extend(self.links.values().chain(self.inner().iter().flat_map(Self::values)));
        values
    }
}

/// `name = value`
#[derive(Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Let(pub String, pub Expr);

impl TryFrom<String> for Let {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let (name, value) =
            text.split_once('=').ok_or_else(|| format!("`{text}` names nothing"))?;
        Ok(Self(name.trim().to_owned(), parse(value)?))
    }
}
