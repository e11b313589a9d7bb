//! Checks the game's commands, and hands them to the executor.

use alloc::{boxed::Box, format};

use super::{Activation, Refused, Sim, View, effects::SpareExtras, perform::by_id};
use crate::{
    command::{Action, Command, Instances, Name, Outcome, Refusal, Spec},
    id::Entity,
    keyword::Reason,
    num::Num,
    rules::{Lookup, Rules},
    tag::Query,
};

impl Command {
    /// Resolves its names and compiles its query, or refuses it as making no sense under the rules.
    #[inline(always)]
    pub(crate) fn prepare(&mut self, rules: &Rules) -> Result<Option<Box<Query>>, Refusal> {
        match &self.action {
            // What a game runs most needs one comparison.
            Action::Apply { effect: effect @ Name::Id(_), data, .. }
                if data.is_empty() && effect.lookup(rules).is_some() =>
            {
                Ok(None)
            }
            Action::Set { attribute: attribute @ Name::Id(_), .. }
            | Action::Add { attribute: attribute @ Name::Id(_), .. }
                if attribute.lookup(rules).is_some() =>
            {
                Ok(None)
            }
            Action::Remove { instances: Instances::One(_), .. } => Ok(None),
            _ => self.prepare_fully(rules),
        }
    }

    #[inline(never)]
    fn prepare_fully(&mut self, rules: &Rules) -> Result<Option<Box<Query>>, Refusal> {
        self.resolve_in_place(rules)?;
        let invalid = |cause| Refusal::explained(Reason::Invalid, cause);
        if let Action::Feature { lowest, highest, .. } = self.action
            && (lowest > highest || !highest.is_resting())
        {
            let cause = format!("{lowest} to {highest} is not a rising range of resting states");
            return Err(invalid(cause));
        }
        if let Action::ApplySpec { spec, .. } = &self.action
            && let inputs = &rules.defs().effects[spec.effect.id().index()].inputs
            && spec.snapshots.len() != inputs.snapshots.len()
        {
            return Err(invalid("the spec was made under other rules".into()));
        }
        let Some(text) = self.action.query() else { return Ok(None) };
        rules.query(text).map(|query| Some(query.into())).map_err(invalid)
    }

    #[cold]
    pub(crate) fn refusal(&self, rules: &Rules, refused: Refused) -> Refusal {
        let entity = self.action.refused_for(self.on, self.by).somebody();
        Refusal::new(rules, refused.reason, self.action.subject(), entity, refused.culprit)
    }

    /// What a prepared `Activate` asks for.
    pub(crate) fn activation(&self) -> Option<Activation> {
        let Action::Activate { ability, data: given, targets } = &self.action else { return None };
        Some(Activation::asked(ability, by_id(given).collect(), targets, self.on, self.by))
    }
}

impl View<'_> {
    /// The spec of a prepared `Apply`.
    pub fn make_spec(self, command: Command) -> Option<Spec> {
        let Action::Apply { effect, level, data: given, .. } = command.action else { return None };
        let (source, level) = (command.by, level.unwrap_or(Num::ONE));
        let mut application = self.defs.application(
            (effect.id(), source, level),
            by_id(&given),
            &[],
            &mut SpareExtras::default(),
        );
        self.take_snapshots(&mut application, Entity::NOBODY);
        let snapshots =
            application.vars()[..self.effect(&application).inputs.snapshots.len()].to_vec();
        Some(Spec { effect, source, level, data: given, snapshots })
    }
}

impl Sim<'_> {
    /// Runs a prepared command, and all that it causes.
    #[inline(always)]
    pub fn command(
        &mut self,
        command: &Command,
        query: Option<&Query>,
    ) -> Result<Outcome, Refused> {
        let result = self.check_and_perform(command, query);
        if let Err(refused) = result {
            self.refuse(refused, &command.action, command.on, command.by);
        }
        self.finish();
        result
    }

    #[inline]
    fn check_and_perform(
        &mut self,
        command: &Command,
        query: Option<&Query>,
    ) -> Result<Outcome, Refused> {
        let Command { on, by, .. } = *command;
        if let Err(refused) = self.view().check_source(by)
            && (on, by) != (Entity::NOBODY, Entity::NOBODY)
        {
            return Err(refused);
        }
        self.perform(&command.action, query, on, by, None)
    }
}
