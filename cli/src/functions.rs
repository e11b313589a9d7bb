//! Works under rules that declare the game's functions, which the command line does not have.

use std::sync::{Arc, Mutex};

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

/// Rules in which the game's functions give no answer, and a call of one is noted.
pub struct Watched {
    pub rules: Rules,
    first_call: Arc<Mutex<Option<String>>>,
}

impl Watched {
    pub fn new(rules: &Rules) -> Result<Self, Problem> {
        let first_call = Arc::<Mutex<Option<String>>>::default();
        let rules = rules.clone().with_bodies(|function| {
            let (first_call, name) = (first_call.clone(), function.name.clone());
            Some(FunctionBody::Answers(Arc::new(move |_| {
                first_call.lock().ok()?.get_or_insert_with(|| name.clone());
                None
            })))
        })?;
        Ok(Self { rules, first_call })
    }

    /// The first function that has been called since this was last asked.
    pub fn take_call(&self) -> Option<String> {
        self.first_call.lock().ok()?.take()
    }
}

/// The result of `work`, unless it called one of the game's functions. A stand-in will not do, since
/// its numbers would end up in a player's save.
pub fn unless_called<T>(
    rules: &Rules,
    work: impl FnOnce(&Rules) -> Result<T, Problem>,
) -> Result<T, Problem> {
    let watched = Watched::new(rules)?;
    let result = work(&watched.rules);
    watched.take_call().map_or(result, |name| {
        let advice = "migrate it through the library, with `World::migrate`";
        let message = format!("what it holds depends on the game's function `{name}`: {advice}");
        Err(Problem::new(Kind::NeedsFunctions, message))
    })
}
