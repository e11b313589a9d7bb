//! Works on saves under rules that declare the game's functions, which the command line does not have.

use std::sync::{Arc, OnceLock};

use tickwright::{Function, FunctionBody, Rules, SnapshotError, World};

use crate::problem::{Kind, Problem};

/// A save that `run` made has the fingerprint of the stand-ins, and only such a save opens with them.
pub fn restore(rules: &Rules, snapshot: &[u8]) -> Result<World, SnapshotError> {
    World::restore(rules, snapshot).or_else(|error| {
        let stand_in = |it: &Function| it.has_stand_in().then_some(FunctionBody::StandIn);
        let as_tested = rules.clone().with_bodies(stand_in).ok();
        let as_tested = as_tested.filter(|it| it.fingerprint() != rules.fingerprint());
        as_tested.and_then(|rules| World::restore(&rules, snapshot).ok()).ok_or(error)
    })
}

/// The result of `work`, unless it called one of the game's functions. A stand-in will not do, since
/// its numbers would end up in a player's save.
pub fn unless_called<T>(
    rules: &Rules,
    work: impl FnOnce(&Rules) -> Result<T, Problem>,
) -> Result<T, Problem> {
    let called = Arc::new(OnceLock::new());
    let watched = rules.clone().with_bodies(|function| {
        let (called, name) = (called.clone(), function.name.clone());
        Some(FunctionBody::Answers(Arc::new(move |_| {
            called.get_or_init(|| name.clone());
            None
        })))
    })?;
    let result = work(&watched);
    called.get().map_or(result, |name| {
        let advice = "migrate it through the library, with `World::migrate`";
        let message = format!("what it holds depends on the game's function `{name}`: {advice}");
        Err(Problem::new(Kind::NeedsFunctions, message))
    })
}
