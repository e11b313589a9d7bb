//! Every action, declared once in [`table`].
//!
//! An action has two forms. A [`Template`] is what the rules or a scenario say, with expressions. An
//! [`Action`] has numbers and entities: a game makes one, or a template evaluates to one. Only an
//! `Action` is stored, and only an `Action` is run.
//!
//! This module knows nothing of rule sets or worlds. It asks what it needs through the traits in
//! [`passes`], which the modules above it implement.

mod columns;
mod declare;
mod field;
mod handover;
mod parts;
mod passes;
mod table;

pub(crate) use columns::{Allowed, BY, DATA, GROUP, LEVEL, Parties, RESTING_STATE};
pub(crate) use handover::Handover;
pub(crate) use parts::{DataExprs, Links, On, Removal, Values};
pub use parts::{Instances, Lasting, Name, Patch, Pick, Spec};
pub(crate) use passes::{Compiler, Evaluator, Renamer, Wording};
pub use table::{Action, Command};
pub(crate) use table::{ActionKind, Template};
