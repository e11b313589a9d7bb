//! Checks the game's commands, and hands them to the executor.

use alloc::{boxed::Box, collections::BTreeMap, format, vec::Vec};

use super::{Activation, Refused, Rolls, Sim, View, effects::SpareExtras, perform::by_id};
use crate::{
    action::Values,
    command::{Action, Command, Instances, Name, Outcome, Refusal, Spec},
    event::Cause,
    id::{DataId, EffectId, Entity},
    keyword::Reason,
    num::Num,
    rules::Rules,
    state::Instance,
    tag::Query,
};

impl Command {
    /// Whether it can run as it is. What a game runs most needs one comparison.
    #[inline(always)]
    pub(crate) fn is_prepared(&self, rules: &Rules) -> bool {
        let names = &rules.defs().names;
        match &self.action {
            Action::Apply { effect: Name::Id(effect), data, .. } => {
                data.is_empty() && names.has(*effect)
            }
            Action::Set { attribute: Name::Id(attribute), .. }
            | Action::Add { attribute: Name::Id(attribute), .. } => names.has(*attribute),
            Action::Remove { instances: Instances::One(_), .. } => true,
            _ => false,
        }
    }

    #[cold]
    pub(crate) fn refusal(&self, rules: &Rules, refused: Refused) -> Refusal {
        let entity = match self.action {
            Action::Copy { to, .. } if refused.is_reported => to.somebody(),
            _ => self.action.refused_for(self.on, self.by).somebody(),
        };
        Refusal::new(rules, refused.reason, self.action.subject(), entity, refused.culprit)
    }

    /// What a prepared `Activate` asks for.
    pub(crate) fn activation(&self) -> Option<Activation> {
        let Action::Activate { ability, data: given, targets } = &self.action else { return None };
        Some(Activation::asked(ability, by_id(given).collect(), targets, self.on, self.by))
    }
}

impl View<'_> {
    /// Resolves a command's names and compiles its query, or refuses it as making no sense under the rules.
    #[inline(never)]
    pub fn prepare(
        self,
        command: &mut Command,
        rules: &Rules,
    ) -> Result<Option<Box<Query>>, Refusal> {
        command.resolve_in_place(rules)?;
        let invalid = |cause| Refusal::explained(Reason::Invalid, cause);
        match &mut command.action {
            &mut Action::Feature { lowest, highest, .. }
                if lowest > highest || !highest.is_resting() =>
            {
                let cause =
                    format!("{lowest} to {highest} is not a rising range of resting states");
                return Err(invalid(cause));
            }
            Action::ApplySpec { spec, .. } => self.refit(spec),
            Action::ApplyFor { effect, duration: Some(_), .. }
                if !rules.is_lasting(effect.id()) =>
            {
                return Err(invalid(format!(
                    "`{}` is instant, so it takes no duration",
                    rules.name(effect.id())
                )));
            }
            _ => {}
        }
        let Some(text) = command.action.query() else { return Ok(None) };
        rules.query(text).map(|query| Some(query.into())).map_err(invalid)
    }

    /// Gives a spec from other rules the data names and the snapshots that its effect has now. One that is new is taken.
    #[inline(never)]
    fn refit(self, spec: &mut Spec) {
        let inputs = &self.defs.effects[spec.effect.id().index()].inputs;
        let given = |name| by_id(&spec.data).rfind(|it| it.0 == name).map(|it| it.1);
        let renamed = self.defs.renamed_data(inputs, given).map(|it| (it.0.into(), it.2));
        spec.data.extend(renamed.collect::<Vec<_>>());
        if spec.captured == inputs.captured {
            return;
        }
        let old = spec.captured.iter().map(|signature| self.defs.renamed(signature));
        let old: BTreeMap<_, _> = old.zip(spec.snapshots.iter().copied()).collect();
        let mut application =
            self.application(spec.effect.id(), spec.source, spec.level, &spec.data);
        for (place, snapshot) in inputs.snapshots.iter().enumerate() {
            match old.get(&inputs.captured[place]) {
                _ if snapshot.reads_target => {}
                Some(&value) => application.extra_mut().vars[place] = value,
                None => {
                    self.take_snapshot(&mut application, place, Entity::NOBODY, &Rolls::default())
                }
            }
        }
        spec.snapshots = application.vars()[..inputs.snapshots.len()].to_vec();
        spec.captured = inputs.captured.clone();
    }

    fn application(
        self,
        effect: EffectId,
        source: Entity,
        level: Num,
        data: &Values<DataId>,
    ) -> Instance {
        self.defs.application(
            (effect, source, level),
            by_id(data),
            &[],
            &mut SpareExtras::default(),
        )
    }

    /// The spec of a prepared `Apply`.
    pub fn make_spec(self, command: Command) -> Option<Spec> {
        let Action::Apply { effect, level, data: given, .. } = command.action else { return None };
        let (source, level) = (command.by, level.unwrap_or(Num::ONE));
        let mut application = self.application(effect.id(), source, level, &given);
        self.take_snapshots(&mut application, Entity::NOBODY);
        let captured = self.effect(&application).inputs.captured.clone();
        let snapshots = application.vars()[..captured.len()].to_vec();
        Some(Spec { effect, source, level, data: given, snapshots, captured })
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
        let result = self.perform_or_refuse(command, query);
        self.finish();
        self.end_cause(command);
        result
    }

    /// As [`Self::command`], in a client's world. One that is left out counts as done.
    #[cold]
    #[inline(never)]
    pub fn predict(
        &mut self,
        command: &Command,
        query: Option<&Query>,
    ) -> Result<Outcome, Refused> {
        let mut result = Ok(Outcome::Done);
        if !self.try_out(&mut |sim| result = sim.perform_or_refuse(command, query)) {
            result = Ok(Outcome::Done);
        }
        self.finish();
        self.end_cause(command);
        result
    }

    /// An activation is the cause of all that it has led to, and of nothing after that.
    #[inline(always)]
    fn end_cause(&mut self, command: &Command) {
        if let Action::Activate { .. } = command.action {
            self.events.begin(Cause::Command);
        }
    }

    #[inline(always)]
    fn perform_or_refuse(
        &mut self,
        command: &Command,
        query: Option<&Query>,
    ) -> Result<Outcome, Refused> {
        let result = self.check_and_perform(command, query);
        if let Err(refused) = result {
            self.refuse(refused, &command.action, command.on, command.by);
        }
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
