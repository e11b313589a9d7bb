//! The executor: what each action does, whether a game, a scenario or a hook asks for it.
//!
//! An action of a hook comes with a [`Hook`], and differs from a command in two ways. It
//! inherits the level and data of the effect or ability at hand. And its one instance is the hook's
//! own, which may have ended or never have landed, so that is no refusal.

use super::{
    Activation, Context, Refused, Rolls, Sim, Subject, View,
    components::Requester,
    effects::{Copying, Filter, Manner, Which},
    entities::Birth,
};
use crate::{
    action::{Action, DataExprs, Instances, Name, Parties, Pick, Spec},
    command::Outcome,
    event::{Cause, Changes, CueDetail, Event},
    id::{AbilityId, DataId, Entity, TagId},
    keyword::{Operation, Reason},
    num::Num,
    state::{Data, Instance},
    tag::Query,
};

/// What comes with an action of a hook or a script.
#[derive(Clone, Copy)]
pub(super) struct Hook<'a> {
    pub context: &'a Context<'a>,
    /// Stands for the action's `data`, which is empty.
    pub data: &'a DataExprs,
}

#[inline]
pub(super) fn by_id(
    values: &[(Name<DataId>, Num)],
) -> impl ExactSizeIterator<Item = (DataId, Num)> + DoubleEndedIterator {
    values.iter().map(|(name, value)| (name.id(), *value))
}

impl Action {
    /// The entity that a refusal of it is reported for.
    pub(super) fn refused_for(&self, on: Entity, by: Entity) -> Entity {
        if matches!(self.kind().parties(), Parties::OwnedBy | Parties::Summons) { by } else { on }
    }

    /// What an action that spawns asks for.
    fn birth(&self, by: Entity) -> Birth<'_> {
        match self {
            Self::Spawn { archetype, bases, name }
            | Self::SpawnLinked { archetype, bases, name, .. } => {
                let links =
                    if let Self::SpawnLinked { links, .. } = self { &links[..] } else { &[] };
                let (archetype, name) = (archetype.as_ref().map(Name::id), name.as_deref());
                Birth { archetype, bases, links, name, ..Birth::default() }
            }
            Self::Summon { archetype, bases, like, links, name } => {
                let (archetype, name) = (Some(archetype.id()), name.as_deref());
                Birth { archetype, bases, links, like: *like, name, by: by.somebody() }
            }
            _ => Birth::default(),
        }
    }
}

impl View<'_> {
    /// A source may have despawned, but must have been spawned: its effects would come to read a stranger.
    #[inline]
    pub(super) fn check_source(self, source: Entity) -> Result<(), Refused> {
        if source.0 < self.state.counters.next_entity {
            Ok(())
        } else {
            Err(Reason::NoEntity.into())
        }
    }
}

impl Sim<'_> {
    /// Carries out an action whose names are ids. `query` is its query, compiled.
    ///
    /// `hook` is generic so that commands and hooks each get a copy without the other's branches.
    #[inline]
    pub(super) fn perform<'c>(
        &mut self,
        action: &Action,
        query: Option<&Query>,
        on: Entity,
        by: Entity,
        hook: impl Into<Option<Hook<'c>>>,
    ) -> Result<Outcome, Refused> {
        let hook = hook.into();
        let context = hook.map(|hook| hook.context);
        let query = || query.ok_or(Reason::Invalid);
        match action {
            Action::Spawn { .. } | Action::SpawnLinked { .. } | Action::Summon { .. } => {
                return self.spawn(&action.birth(by)).map(Outcome::Spawned);
            }
            Action::Despawn {} => self.queue_despawn(on)?,
            Action::Apply { effect, level, stacks, data: given }
            | Action::ApplyFor { effect, level, stacks, data: given, .. } => {
                let evaluated = hook.map(|hook| self.data(hook.data, hook.context));
                let (view, rolled) = (
                    View { defs: self.defs, state: self.state, math: &self.math },
                    Rolls::default(),
                );
                let scope = context.map(|it| view.scope(it, &rolled).remembering(&self.work.ended));
                let (at_hand, inherited) = scope.map_or((Num::ONE, &[][..]), |it| it.inheritance());
                let head = (effect.id(), by, level.unwrap_or(at_hand));
                let spares = &mut self.work.spare_extras;
                let spec = &mut match &evaluated {
                    Some(data) => self.defs.application(
                        head,
                        data.as_slice().iter().copied(),
                        inherited,
                        spares,
                    ),
                    None => self.defs.application(head, by_id(given), inherited, spares),
                };
                let manner = match *action {
                    Action::ApplyFor { duration: Some(time), .. } => {
                        &Manner { time: time.into(), ..Manner::PLAIN }
                    }
                    _ => &Manner::PLAIN,
                };
                let outcome = self.apply(spec, manner, on, *stacks);
                self.work.spare_extras.take_from(spec);
                return outcome;
            }
            Action::ApplySpec { spec, stacks } => return self.apply_spec(spec, on, *stacks),
            Action::Remove {
                instances: Instances::One(handle),
                stacks: None,
                from: None,
                pick: Pick::All,
            } if hook.is_none() => self.remove_instance(on, by, handle.serial())?,
            Action::Remove { instances, stacks, from, pick } => {
                let (on, which) = match (instances, context) {
                    (Instances::Of(effect), _) => (on, Which::Effect(effect.id())),
                    (Instances::Matching(_), _) => (on, Which::Matching(query()?)),
                    (Instances::One(handle), None) => {
                        (on, Which::Serial(self.check_instance(on, handle.serial())?))
                    }
                    (Instances::One(handle), Some(hook)) => {
                        match self.evaluating(hook, |it| it.instance().map(|own| own.serial)) {
                            Some(serial) => (handle.entity(), Which::Serial(serial)),
                            None => return Ok(Outcome::Done),
                        }
                    }
                };
                self.remove(on, by, Filter { which, from: *from, pick: *pick }, *stacks)?;
            }
            Action::Adjust { query: _, seconds, from, pick } => {
                let filter = Filter { which: Which::Matching(query()?), from: *from, pick: *pick };
                self.adjust(on, filter, *seconds)?;
            }
            Action::Set { attribute, value } => {
                self.set(on, by, attribute.id(), Operation::Override, *value)?;
            }
            Action::Add { attribute, value } => {
                self.set(on, by, attribute.id(), Operation::Add, *value)?;
            }
            Action::SetData { handle, name, value } => {
                if let Some(context) = context {
                    self.set_own_data(context.subject, name.id(), *value);
                } else {
                    let serial = self.check_instance(on, handle.serial())?;
                    self.write_data(self.view().living(on)?, serial, name.id(), *value);
                }
                self.settle(by);
            }
            Action::AddTag { tag } => self.set_tag(on, by, tag.id(), true)?,
            Action::RemoveTag { tag } => self.set_tag(on, by, tag.id(), false)?,
            Action::SetGlobal { global, value } => self.set_global(global.id(), *value),
            Action::Grant { ability, level } => {
                let level = self.level_or_inherited(*level, context);
                self.grant(on, ability.id(), level)?;
            }
            Action::Revoke { ability, level } => self.revoke(on, by, ability.id(), *level)?,
            Action::Activate { ability, data, targets } => {
                if hook.is_none() {
                    self.events.begin(Cause::Ability { entity: by, ability: ability.id() });
                }
                let data = self.passed_data(data, hook);
                self.activate(Activation::asked(ability, data, targets, on, by))?;
            }
            Action::Cancel { query: _ } => self.cancel(on, by, query()?)?,
            Action::Send { channel, data, targets } => {
                let data = self.passed_data(data, hook);
                self.send(channel.id(), Some(on), by, &data, targets.to_vec())?;
            }
            Action::Broadcast { channel, data, targets } => {
                let data = self.passed_data(data, hook);
                self.send(channel.id(), None, by, &data, targets.to_vec())?;
            }
            Action::Cue { cue } => self.cue((on, by), cue.id(), (None, &[]), hook)?,
            Action::CueWith { cue, level, data } => {
                self.cue((on, by), cue.id(), (*level, data), hook)?
            }
            Action::Link { link, to, first } => self.link((on, by), link.id(), *to, *first)?,
            Action::Unlink { link } => self.unlink((on, by), link.id())?,
            Action::Shuffle { link } => self.shuffle(on, link.id())?,
            &Action::Copy { query: _, to, from, pick, max_duration, moving, new_source } => {
                let filter = Filter { which: Which::Matching(query()?), from, pick };
                let source = new_source.then_some(by);
                self.copy((on, by), filter, Copying { to, source, max_duration, moving })?;
            }
            Action::Feature { feature, lowest, highest } => {
                self.aim_feature(feature.id(), *lowest, *highest)?;
            }
            Action::FeatureReady { feature } => self.answer_feature(feature.id(), true),
            Action::FeatureFailed { feature } => self.answer_feature(feature.id(), false),
            Action::FeatureCancel { feature } => self.cancel_feature(feature.id()),
            Action::Request { component, archetype } => {
                self.request(&[(component.id(), archetype.id())], Requester::Game);
            }
            Action::Release { component, archetype } => {
                self.release(component.id(), archetype.id(), Requester::Game);
            }
            Action::ExtensionEvent { tag } => {
                let archetype = self.state.header(self.view().living(on)?).archetype;
                self.events.push(Event::Extension { entity: on, archetype, tag: tag.id() });
            }
            Action::KeyRolls { key } => self.key_rolls(key),
            // The world runs the last two itself, since they must be migrated first.
            Action::Malformed { .. } | Action::Import { .. } | Action::Reload { .. } => {
                return Err(Reason::Invalid.into());
            }
        }
        Ok(Outcome::Done)
    }

    #[cold]
    pub(super) fn refuse(&mut self, refused: Refused, action: &Action, on: Entity, by: Entity) {
        if !refused.is_reported {
            self.report_refusal(refused, action.subject(), action.refused_for(on, by), by);
        }
    }

    fn level_or_inherited(&mut self, level: Option<Num>, context: Option<&Context<'_>>) -> Num {
        let inherited = || context.map(|it| self.evaluating(it, |scope| scope.level()));
        level.or_else(inherited).unwrap_or(Num::ONE)
    }

    /// A cue inherits a level, but no data.
    fn cue(
        &mut self,
        (on, by): (Entity, Entity),
        cue: TagId,
        (level, given): (Option<Num>, &[(Name<DataId>, Num)]),
        hook: Option<Hook<'_>>,
    ) -> Result<(), Refused> {
        let data = hook.map_or_else(|| by_id(given).collect(), |it| self.data(it.data, it.context));
        // Only a feature's hook has no target at all.
        if hook.is_none_or(|it| it.context.target != Entity::NOBODY) {
            self.view().living(on)?;
        }
        let level = self.level_or_inherited(level, hook.map(|it| it.context));
        let detail = CueDetail::new(level, Changes::new(), data.as_slice());
        self.events.push(Event::CueExecuted {
            entity: on.somebody(),
            source: by.somebody(),
            cue,
            detail,
        });
        Ok(())
    }

    /// The action's own data, over any that it inherits.
    fn passed_data(&mut self, given: &[(Name<DataId>, Num)], hook: Option<Hook<'_>>) -> Data {
        let Some(hook) = hook else { return by_id(given).collect() };
        let mut data = self.data(hook.data, hook.context);
        self.evaluating(hook.context, |scope| data.fill(scope.inheritance().1));
        data
    }

    fn apply_spec(&mut self, spec: &Spec, on: Entity, stacks: u32) -> Result<Outcome, Refused> {
        self.view().check_source(spec.source)?;
        let (head, spares) =
            ((spec.effect.id(), spec.source, spec.level), &mut self.work.spare_extras);
        let mut application = self.defs.application(head, by_id(&spec.data), &[], spares);
        if !spec.snapshots.is_empty() {
            application.extra_mut().vars[..spec.snapshots.len()].copy_from_slice(&spec.snapshots);
        }
        self.apply(&mut application, &Manner { has_snapshots: true, ..Manner::PLAIN }, on, stacks)
    }

    #[inline]
    fn check_instance(&self, on: Entity, serial: u64) -> Result<u64, Refused> {
        let place = self.state.place::<Instance>(self.view().living(on)?, serial);
        place.map(|_| serial).ok_or(Reason::NoEffect.into())
    }

    /// Rewrites the data of the instance at hand, and of the stack that an overflowing application stands for.
    fn set_own_data(&mut self, subject: Subject<'_>, name: DataId, value: Num) {
        let Subject::InstanceOf(row, own) = subject else { return };
        let stack = self.work.ended.application(own).map_or(own, |it| it.serial);
        for serial in [own, stack] {
            if let Some(kept) = self.work.ended.either_mut(serial) {
                kept.extra_mut().data.set(name, value);
            }
        }
        self.write_data(row, stack, name, value);
    }
}

impl Activation {
    /// What the fields of an `Activate` ask for.
    pub(super) fn asked(
        ability: &Name<AbilityId>,
        data: Data,
        targets: &[Entity],
        on: Entity,
        by: Entity,
    ) -> Self {
        let (ability, targets) = (ability.id(), targets.to_vec());
        Self { ability, owner: by, target: on, data, targets, heard: None, is_triggered: false }
    }
}
