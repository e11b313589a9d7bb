//! The game's functions in a rule set that has been built, and other bodies for them.

use alloc::{sync::Arc, vec::Vec};

use super::{LoadError, Loaded, Rules, RulesBuilder, compile::Unregistered, fingerprint};
use crate::expr::{Function, FunctionBody};

impl Rules {
    /// The names of the game's functions that the rules call.
    pub fn functions(&self) -> impl ExactSizeIterator<Item = &str> {
        self.called().map(|it| it.name.as_str()).collect::<Vec<_>>().into_iter()
    }

    /// Those of them that a [stand-in](RulesBuilder::stand_ins) answers.
    pub fn stand_ins(&self) -> impl Iterator<Item = &str> {
        self.called().filter(|it| it.serving().is_some()).map(|it| it.name.as_str())
    }

    pub(super) fn called(&self) -> impl Iterator<Item = &Function> {
        self.defs().library.functions.iter().filter(|it| it.is_called)
    }

    /// The functions as the game gave them to the builder, called or not.
    pub(super) fn registered(&self) -> Vec<Function> {
        let own = self.defs().library.functions.iter().filter(|it| it.is_the_games());
        own.map(|it| Function { stand_in: None, ..it.clone() }).collect()
    }

    /// For the replay crate and the command line: these rules, with the body that `choose` gives for
    /// any function that they call.
    ///
    /// # Errors
    ///
    /// None that building them has not given already.
    #[doc(hidden)]
    pub fn with_bodies(
        self,
        mut choose: impl FnMut(&Function) -> Option<FunctionBody>,
    ) -> Result<Self, LoadError> {
        let (mut functions, mut is_changed) = (self.defs().library.functions.clone(), false);
        for function in functions.iter_mut().filter(|it| it.is_called) {
            if let Some(body) = choose(function) {
                (function.body, is_changed) = (body, true);
            }
        }
        if !is_changed {
            return Ok(self);
        }
        let own = Arc::try_unwrap(self.0).or_else(|it| Self(it.clone()).again(it.behaviour))?;
        Ok(own.answered_by(functions))
    }

    /// The same files and functions, as old rules.
    pub(crate) fn at_behaviour(&self, number: u32) -> Result<Self, LoadError> {
        Ok(self.again(Some(number))?.answered_by(self.defs().library.functions.clone()))
    }

    /// Compiles its files once more. The result has the same functions, but perhaps other bodies.
    fn again(&self, behaviour: Option<u32>) -> Result<Loaded, LoadError> {
        let mut builder = RulesBuilder { behaviour, ..Self::builder() };
        builder.functions.clone_from(&self.defs().library.functions);
        builder.sources.clone_from(&self.0.sources);
        builder.unregistered = Unregistered::Allow;
        builder.texts = Some(self.packed_texts());
        let mut loaded = builder.compile()?.load()?;
        loaded.compiled.glossary.unregistered = self.0.compiled.glossary.unregistered;
        Ok(loaded)
    }
}

impl Loaded {
    fn answered_by(mut self, functions: Vec<Function>) -> Rules {
        self.hash = fingerprint::with_functions(self.written, &functions);
        self.compiled.defs.library.functions = functions;
        Rules(Arc::new(self))
    }
}
