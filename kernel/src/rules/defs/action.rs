//! The actions of hooks and scripts.

use crate::{
    action::{Action, DataExprs, On, Template},
    expr::{Expr, Who},
    place::Place,
    tag::Query,
};

/// A place in [`Defs::hooks`](super::Defs::hooks). A hook without actions has none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct HookId(pub u32);

/// One action in a hook, a script or a scenario, with its condition, target and source.
#[derive(Clone, Debug)]
pub(crate) struct Statement {
    pub at: Place,
    pub when: Option<Expr>,
    pub on: On,
    /// `None` is the holder of the effect, the default in `listen` and `intercept`.
    pub by: Option<Who>,
    pub template: Template,
    /// What the template evaluates to in a hook, if that is the same every time.
    pub constant: Option<Action>,
    /// The template's query and data. In a hook they go to the executor beside the action, whose
    /// own fields for them would need an allocation, and stay empty.
    pub query: Option<Query>,
    pub data: DataExprs,
}
