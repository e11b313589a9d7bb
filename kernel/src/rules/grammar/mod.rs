//! Every key of the rules language, with its shape and a line of help.
//!
//! Reading, the fingerprint and the JSON Schema all follow these tables. The keys of actions
//! come from [`crate::action`].

mod actions;
mod definitions;
mod scenarios;

pub(crate) use actions::{HOOK, ScriptVerb, TriggerVerb};
pub(crate) use definitions::{LASTING_ONLY, RULES};
pub(crate) use scenarios::{ScenarioVerb, TESTS};
