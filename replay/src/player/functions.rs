//! Answers the calls of the game's functions while a replay plays: with the game's own code where it was
//! given, and else with the answers that the replay holds.

use std::sync::Arc;

use tickwright::{Function, FunctionBody, LoadError, Num, Patch, Rules};

use crate::{
    ReplayError,
    format::{Callee, Table, Tape},
    shared::Shared,
};

pub(crate) struct Functions {
    /// The rules that the game gave, for their functions.
    game: Option<Rules>,
    answers: Shared<Table>,
    /// The first call without an answer, as it would be written.
    missing: Shared<Option<String>>,
    /// Whether any rules have been given the answers.
    pub are_in_use: bool,
    /// How many have been played.
    pub reloads: u32,
}

impl Functions {
    pub fn new<R>(tape: &Tape<R>, game: Option<&Rules>) -> Self {
        let (game, answers, missing) = (game.cloned(), tape.answers.clone(), Shared::default());
        Self { game, answers, missing, are_in_use: false, reloads: 0 }
    }

    /// Refuses rules that call a function which the game has not given, unless answers were recorded.
    pub fn require<R>(&self, tape: &Tape<R>, stored: &Patch) -> Result<(), ReplayError> {
        let names: Vec<_> = stored.missing_functions(self.game.as_ref()).map(Into::into).collect();
        let is_covered = names.is_empty() || tape.has_answers;
        if is_covered { Ok(()) } else { Err(ReplayError::NeedsFunctions { names }) }
    }

    /// Loads rules that the replay holds.
    pub fn load<R>(&mut self, tape: &Tape<R>, stored: &Patch) -> Result<Rules, ReplayError> {
        self.require(tape, stored)?;
        let rules = stored.load_without_functions(self.game.as_ref()).map_err(too_new)?;
        let is_absent = |function: &Function| matches!(function.body, FunctionBody::Absent);
        rules.with_bodies(|it| is_absent(it).then(|| self.recorded(it))).map_err(too_new)
    }

    /// Fits rules from outside to the replay. A stand-in serves only for a function that `had_stand_in`
    /// when the match was played.
    pub fn fit(
        &mut self,
        rules: &Rules,
        had_stand_in: impl Fn(&str) -> bool,
    ) -> Result<Rules, ReplayError> {
        let choose = |function: &Function| match function {
            _ if function.is_the_games() => None,
            _ if function.has_stand_in() && had_stand_in(&function.name) => {
                Some(FunctionBody::StandIn)
            }
            _ => Some(self.recorded(function)),
        };
        rules.clone().with_bodies(choose).map_err(too_new)
    }

    fn recorded(&mut self, function: &Function) -> FunctionBody {
        self.are_in_use = true;
        let (answers, missing) = (self.answers.clone(), self.missing.clone());
        let (name, callee, reloads) = (function.name.clone(), Callee::of(function), self.reloads);
        FunctionBody::Answers(Arc::new(move |arguments| {
            let answer = answers.lock().nearest(&callee, &(arguments.to_vec(), reloads));
            if answer.is_none() {
                missing.lock().get_or_insert_with(|| written(&name, arguments));
            }
            answer
        }))
    }

    /// The first call that has had no answer since this was last asked.
    #[inline]
    pub fn take_missing(&self) -> Option<String> {
        if self.are_in_use { self.missing.lock().take() } else { None }
    }
}

fn written(name: &str, arguments: &[Num]) -> String {
    let arguments: Vec<_> = arguments.iter().map(Num::to_string).collect();
    format!("{name}({})", arguments.join(", "))
}

/// They loaded where they were recorded.
fn too_new(error: LoadError) -> ReplayError {
    let first = error.diagnostics().first().map(|it| it.message()).unwrap_or_default();
    ReplayError::TooNew { cause: format!("its rules do not load in this release ({first})") }
}
