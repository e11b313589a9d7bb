//! Carries out the game's commands.

use alloc::{boxed::Box, format, vec::Vec};

use super::{
    Activation, Refused, Sim, View,
    components::Requester,
    effects::{Filter, Which},
};
use crate::{
    command::{Action, Command, Instances, Name, Outcome, Pick, Refusal, Spec},
    event::Event,
    id::{AnyId, DataId, Entity},
    keyword::{Operation, Reason},
    num::Num,
    rules::{Lookup, Rules},
    state::{Data, Instance},
    tag::Query,
};

#[inline]
fn data(values: &[(Name<DataId>, Num)]) -> Data {
    values.iter().map(|(name, value)| (name.id(), *value)).collect()
}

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
        match &self.action {
            Action::Remove { instances: Instances::Matching(query), .. }
            | Action::Adjust { query, .. }
            | Action::Cancel { query } => {
                rules.query(query).map(|query| Some(query.into())).map_err(invalid)
            }
            Action::Feature { lowest, highest, .. }
                if lowest > highest || !highest.is_resting() =>
            {
                Err(invalid(format!(
                    "{lowest} to {highest} is not a rising range of resting states"
                )))
            }
            Action::ApplySpec { spec, .. }
                if spec.snapshots.len()
                    != rules.defs().effects[spec.effect.id().index()].inputs.snapshots.len() =>
            {
                Err(invalid("the spec was made under other rules".into()))
            }
            _ => Ok(None),
        }
    }

    /// The thing that a refusal names, and the entity that it is for.
    fn subject(&self) -> (Option<AnyId>, Entity) {
        let subject = match &self.action {
            Action::Spawn { archetype, .. } => archetype.as_ref().map(|it| it.id().into()),
            Action::Apply { effect, .. }
            | Action::Remove { instances: Instances::Of(effect), .. } => Some(effect.id().into()),
            Action::ApplySpec { spec, .. } => Some(spec.effect.id().into()),
            Action::Set { attribute, .. } | Action::Add { attribute, .. } => {
                Some(attribute.id().into())
            }
            Action::AddTag { tag }
            | Action::RemoveTag { tag }
            | Action::Cue { cue: tag }
            | Action::ExtensionEvent { tag }
            | Action::Send { channel: tag, .. }
            | Action::Broadcast { channel: tag, .. } => Some(tag.id().into()),
            Action::Grant { ability, .. } | Action::Revoke { ability, .. } => {
                Some(ability.id().into())
            }
            Action::Activate { ability, .. } => return (Some(ability.id().into()), self.by),
            Action::Feature { feature, .. } => Some(feature.id().into()),
            _ => None,
        };
        (subject, self.on)
    }

    #[cold]
    pub(crate) fn refusal(&self, rules: &Rules, refused: Refused) -> Refusal {
        let (subject, entity) = self.subject();
        Refusal::new(rules, refused.reason, subject, entity.somebody(), refused.culprit)
    }

    /// What a prepared `Activate` asks for.
    pub(crate) fn activation(&self) -> Option<Activation> {
        let Action::Activate { ability, data: given, targets } = &self.action else { return None };
        let (ability, data, targets) = (ability.id(), data(given), targets.to_vec());
        Some(Activation { ability, owner: self.by, target: self.on, data, targets, heard: None })
    }
}

impl View<'_> {
    /// The spec of a prepared `Apply`.
    pub fn make_spec(self, command: Command) -> Option<Spec> {
        let Action::Apply { effect, level, data: given, .. } = command.action else { return None };
        let (source, level) = (command.by, level.unwrap_or(Num::ONE));
        let mut application = self.defs.application(effect.id(), source, level, Some(data(&given)));
        self.take_snapshots(&mut application, Entity::NOBODY);
        let snapshots =
            application.vars()[..self.effect(&application).inputs.snapshots.len()].to_vec();
        Some(Spec { effect, source, level, data: given, snapshots })
    }

    /// A source may have despawned, but must have been spawned: its effects would come to read a stranger.
    #[inline]
    fn check_source(self, source: Entity) -> Result<(), Refused> {
        if source.0 < self.state.counters.next_entity {
            Ok(())
        } else {
            Err(Reason::NoEntity.into())
        }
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
        let result = self.obey(command, query);
        if let Err(refused) = result {
            let (subject, entity) = command.subject();
            self.report_refusal(refused, subject, entity, command.by);
        }
        self.finish();
        result
    }

    #[inline]
    fn obey(&mut self, command: &Command, query: Option<&Query>) -> Result<Outcome, Refused> {
        let Command { on, by, .. } = *command;
        if (on, by) != (Entity::NOBODY, Entity::NOBODY) {
            self.view().check_source(by)?;
        }
        let query = || query.ok_or(Reason::Invalid);
        match &command.action {
            Action::Spawn { archetype, bases, name } => {
                let bases = bases.iter().map(|(name, base)| (name.id(), *base));
                return self
                    .spawn(archetype.as_ref().map(Name::id), bases, name.as_deref())
                    .map(Outcome::Spawned);
            }
            Action::Despawn {} => self.queue_despawn(on)?,
            Action::Apply { effect, level, stacks, data: given } => {
                let data = (!given.is_empty()).then(|| data(given));
                let spec = self.defs.application(effect.id(), by, level.unwrap_or(Num::ONE), data);
                return self.apply(spec, false, on, *stacks);
            }
            Action::ApplySpec { spec, stacks } => return self.apply_spec(spec, on, *stacks),
            Action::Remove {
                instances: Instances::One(handle),
                stacks: None,
                from: None,
                pick: Pick::All,
            } => {
                self.remove_instance(on, by, handle.serial())?;
            }
            Action::Remove { instances, stacks, from, pick } => {
                let which = match instances {
                    Instances::Of(effect) => Which::Effect(effect.id()),
                    Instances::Matching(_) => Which::Matching(query()?),
                    Instances::One(handle) => {
                        Which::Serial(self.check_instance(on, handle.serial())?)
                    }
                };
                self.remove(on, by, Filter { which, from: *from, pick: *pick }, *stacks)?;
            }
            Action::Adjust { seconds, from, pick, .. } => {
                self.adjust(
                    on,
                    Filter { which: Which::Matching(query()?), from: *from, pick: *pick },
                    *seconds,
                )?;
            }
            Action::Set { attribute, value } => {
                self.set(on, by, attribute.id(), Operation::Override, *value)?
            }
            Action::Add { attribute, value } => {
                self.set(on, by, attribute.id(), Operation::Add, *value)?
            }
            Action::SetData { handle, name, value } => {
                let serial = self.check_instance(on, handle.serial())?;
                self.write_data(self.view().living(on)?, serial, name.id(), *value);
                self.settle(by);
            }
            Action::AddTag { tag } => self.set_tag(on, by, tag.id(), true)?,
            Action::RemoveTag { tag } => self.set_tag(on, by, tag.id(), false)?,
            Action::SetGlobal { global, value } => self.set_global(global.id(), *value),
            Action::Grant { ability, level } => {
                self.grant(on, ability.id(), level.unwrap_or(Num::ONE))?
            }
            Action::Revoke { ability, level } => self.revoke(on, by, ability.id(), *level)?,
            Action::Activate { .. } => {
                self.activate(command.activation().ok_or(Reason::Invalid)?)?
            }
            Action::Cancel { .. } => self.cancel(on, by, query()?)?,
            Action::Send { channel, data: given, targets } => {
                self.send(channel.id(), Some(on), by, &data(given), Vec::from(&targets[..]))?;
            }
            Action::Broadcast { channel, data: given, targets } => {
                self.send(channel.id(), None, by, &data(given), Vec::from(&targets[..]))?;
            }
            Action::Cue { cue } => {
                self.view().living(on)?;
                self.events.push(Event::CueExecuted {
                    entity: Some(on),
                    source: Some(by),
                    cue: cue.id(),
                });
            }
            Action::Feature { feature, lowest, highest } => {
                self.aim_feature(feature.id(), *lowest, *highest)?
            }
            Action::FeatureReady { feature } => self.answer_feature(feature.id(), true),
            Action::FeatureFailed { feature } => self.answer_feature(feature.id(), false),
            Action::FeatureCancel { feature } => self.cancel_feature(feature.id()),
            Action::Request { component, archetype } | Action::Release { component, archetype } => {
                let up = matches!(command.action, Action::Request { .. });
                self.request(component.id(), archetype.id(), Requester::Game, up);
            }
            Action::ExtensionEvent { tag } => {
                let archetype = self.state.header(self.view().living(on)?).archetype;
                self.events.push(Event::Extension { entity: on, archetype, tag: tag.id() });
            }
            Action::Malformed { .. } => return Err(Reason::Invalid.into()),
        }
        Ok(Outcome::Done)
    }

    fn apply_spec(&mut self, spec: &Spec, on: Entity, stacks: u32) -> Result<Outcome, Refused> {
        self.view().check_source(spec.source)?;
        let mut application = self.defs.application(
            spec.effect.id(),
            spec.source,
            spec.level,
            Some(data(&spec.data)),
        );
        if !spec.snapshots.is_empty() {
            application.extra_mut().vars[..spec.snapshots.len()].copy_from_slice(&spec.snapshots);
        }
        self.apply(application, true, on, stacks)
    }

    #[inline]
    fn check_instance(&self, on: Entity, serial: u64) -> Result<u64, Refused> {
        let place = self.state.place::<Instance>(self.view().living(on)?, serial);
        place.map(|_| serial).ok_or(Reason::NoEffect.into())
    }
}
