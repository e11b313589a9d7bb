//! Actions and scenarios, as they are written.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::expr::Expr;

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
    /// Its steps.
    pub script: Vec<Action>,
}

/// One step of a hook, of an ability's script or of a scenario.
#[derive(Debug, Deserialize)]
pub struct Action {
    pub(super) on: Option<String>,
    pub(super) by: Option<String>,
    pub(super) from: Option<String>,
    pub(super) when: Option<Expr>,
    pub(super) level: Option<Expr>,
    pub(super) stacks: Option<Expr>,
    pub(super) oldest: Option<Expr>,
    pub(super) newest: Option<Expr>,
    /// The one number of `adjust`, `set`, `set_data`, `set_global` or `wait_for`.
    #[serde(alias = "seconds", alias = "timeout")]
    pub(super) value: Option<Expr>,
    pub(super) add: Option<Expr>,
    #[serde(default, alias = "attributes")]
    pub(super) data: Values,
    #[serde(default)]
    pub(super) targets: Vec<String>,
    #[serde(default, rename = "match")]
    pub(super) matching: Matching,
    pub(super) archetype: Option<String>,
    #[serde(rename = "as")]
    pub(super) alias: Option<String>,
    pub(super) to: Option<Several<String>>,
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
    Despawn(String),
    Wait(Expr),
    WaitFor(String),
    Commit(bool),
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
    pub(super) fn is_on_targets(&self) -> bool {
        self.on.as_deref() == Some("targets")
    }

    pub(super) fn values(&self) -> impl Iterator<Item = &Expr> {
        let wait = if let Verb::Wait(seconds) = &self.verb { Some(seconds) } else { None };
        let keys = [
            &self.when,
            &self.level,
            &self.stacks,
            &self.oldest,
            &self.newest,
            &self.value,
            &self.add,
        ];
        keys.into_iter().flatten().chain(self.data.values()).chain(wait)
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
        Ok(Self(name.trim().to_owned(), Expr::parse(value)?))
    }
}
