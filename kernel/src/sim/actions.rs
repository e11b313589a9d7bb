//! Carries out the actions of hooks and scripts.

use alloc::vec::Vec;

use super::{
    Activation, Context, Refused, Sim, Subject,
    effects::{Filter, Which},
};
use crate::{
    command::Pick,
    event::Event,
    expr::{Expr, Who},
    id::{AnyId, DataId, Entity},
    keyword::Operation,
    num::Num,
    rules::defs::{Action, DataExprs, Deed, HookId, On, Removal, Selection},
    state::Data,
};

impl Deed {
    /// The thing that a refusal names.
    fn subject(&self) -> Option<AnyId> {
        Some(match *self {
            Self::Apply { effect, .. } | Self::Remove { what: Removal::Effect(effect), .. } => {
                effect.into()
            }
            Self::Set { attribute, .. } => attribute.into(),
            Self::AddTag(tag)
            | Self::RemoveTag(tag)
            | Self::Cue(tag)
            | Self::Send { channel: tag, .. } => tag.into(),
            Self::Grant { ability, .. }
            | Self::Revoke { ability, .. }
            | Self::Activate { ability, .. } => ability.into(),
            _ => return None,
        })
    }
}

impl Sim<'_> {
    pub(super) fn run_hook(&mut self, hook: HookId, context: &Context<'_>) {
        for action in &self.defs.hooks[hook.0 as usize] {
            self.act(action, context);
        }
    }

    /// A refused action is reported, and the job goes on.
    pub(super) fn act(&mut self, action: &Action, context: &Context<'_>) {
        let by = action.by.map_or(context.target, |who| self.entity(who, context));
        let act_on = |sim: &mut Self, on: Entity, context: &Context<'_>| {
            if sim.passes(&action.when, context)
                && let Err(refused) = sim.perform(&action.deed, on, by, context)
            {
                let entity = if let Deed::Activate { .. } = action.deed { by } else { on };
                sim.report_refusal(refused, action.deed.subject(), entity, by);
            }
        };
        match action.on {
            On::One(who) => {
                let on = self.entity(who, context);
                act_on(self, on, context);
            }
            On::Targets => {
                for target in self.entities(&[On::Targets], context) {
                    act_on(self, target, &Context { target, ..*context });
                }
            }
        }
    }

    fn perform(
        &mut self,
        deed: &Deed,
        on: Entity,
        by: Entity,
        context: &Context<'_>,
    ) -> Result<(), Refused> {
        match deed {
            Deed::Apply { effect, level, stacks, data } => {
                let level = self.level(level, context);
                let stacks = self.count(stacks, context).unwrap_or(1);
                let data = self.passed_data(data, context);
                self.apply(
                    self.defs.application(*effect, by, level, Some(data)),
                    false,
                    on,
                    stacks,
                )?;
            }
            Deed::Remove { what, stacks, selection } => {
                let stacks = self.count(stacks, context);
                let (on, which) = match (what, self.find(context.subject), context.subject) {
                    (Removal::Effect(effect), ..) => (on, Which::Effect(*effect)),
                    (Removal::Matching(query), ..) => (on, Which::Matching(query)),
                    (Removal::Itself, Subject::Instance(it), Subject::InstanceOf(row, _)) => {
                        (row.entity, Which::Serial(it.serial))
                    }
                    (Removal::Itself, ..) => return Ok(()),
                };
                let filter = self.filter(which, selection, context);
                self.remove(on, by, filter, stacks)?;
            }
            Deed::Adjust { query, seconds, selection } => {
                let seconds = self.value(seconds, context);
                let filter = self.filter(Which::Matching(query), selection, context);
                self.adjust(on, filter, seconds)?;
            }
            Deed::Set { attribute, value, add } => {
                let value = self.value(value, context);
                self.set(
                    on,
                    by,
                    *attribute,
                    if *add { Operation::Add } else { Operation::Override },
                    value,
                )?;
            }
            Deed::SetData { name, value } => {
                let value = self.value(value, context);
                self.set_own_data(context.subject, *name, value);
                self.settle(by);
            }
            Deed::AddTag(tag) => self.set_tag(on, by, *tag, true)?,
            Deed::RemoveTag(tag) => self.set_tag(on, by, *tag, false)?,
            Deed::SetGlobal { global, value } => {
                let value = self.value(value, context);
                self.set_global(*global, value);
            }
            Deed::Grant { ability, level } => {
                let level = self.level(level, context);
                self.grant(on, *ability, level)?;
            }
            Deed::Revoke { ability, level } => {
                let level = level.as_ref().map(|level| self.value(level, context));
                self.revoke(on, by, *ability, level)?;
            }
            Deed::Activate { ability, data, targets } => {
                let (data, targets) =
                    (self.passed_data(data, context), self.entities(targets, context));
                self.activate(Activation {
                    ability: *ability,
                    owner: by,
                    target: on,
                    data,
                    targets,
                    heard: None,
                })?;
            }
            Deed::Cancel(query) => self.cancel(on, by, query)?,
            Deed::Send { channel, broadcast, data, targets } => {
                let (data, targets) =
                    (self.passed_data(data, context), self.entities(targets, context));
                self.send(*channel, (!broadcast).then_some(on), by, &data, targets)?;
            }
            Deed::Cue(cue) => {
                // Only a feature's hook has no target at all.
                if context.target != Entity::NOBODY {
                    self.view().living(on)?;
                }
                self.events.push(Event::CueExecuted {
                    entity: on.somebody(),
                    source: by.somebody(),
                    cue: *cue,
                });
            }
            Deed::Despawn => self.queue_despawn(on)?,
        }
        Ok(())
    }

    /// Rewrites the data of the instance at hand, and of the stack that an overflowing application stands for.
    fn set_own_data(&mut self, subject: Subject<'_>, name: DataId, value: Num) {
        let Subject::InstanceOf(row, own) = subject else { return };
        let kept = &mut self.work.ended.instances;
        let stack = kept.get(&own).map_or(own, |it| it.serial);
        for serial in [own, stack] {
            kept.entry(serial).and_modify(|it| it.extra_mut().data.set(name, value));
        }
        self.write_data(row, stack, name, value);
    }

    fn entity(&mut self, who: Who, context: &Context<'_>) -> Entity {
        match who {
            Who::Source => context.source,
            Who::Target => context.target,
            _ => self.evaluating(context, |scope| scope.entity(who)),
        }
    }

    fn entities(&mut self, list: &[On], context: &Context<'_>) -> Vec<Entity> {
        let mut entities = Vec::new();
        for &each in list {
            self.evaluating(context, |scope| match each {
                On::One(who) => entities.extend(scope.entity(who).somebody()),
                On::Targets => entities.extend(scope.targets()),
            });
        }
        entities
    }

    fn level(&mut self, given: &Option<Expr>, context: &Context<'_>) -> Num {
        match given {
            Some(level) => self.value(level, context),
            None => self.evaluating(context, |scope| scope.level()),
        }
    }

    fn count(&mut self, given: &Option<Expr>, context: &Context<'_>) -> Option<u32> {
        given.as_ref().map(|count| self.value(count, context).to_count())
    }

    /// The action's own data, over that of the effect or ability at hand.
    fn passed_data(&mut self, given: &DataExprs, context: &Context<'_>) -> Data {
        let mut data = self.data(given, context);
        self.evaluating(context, |scope| {
            scope.data().into_iter().for_each(|own| data.fill(own.as_slice()))
        });
        data
    }

    fn filter<'q>(
        &mut self,
        which: Which<'q>,
        selection: &Selection,
        context: &Context<'_>,
    ) -> Filter<'q> {
        let from = selection.from.map(|who| self.entity(who, context));
        let oldest = self.count(&selection.oldest, context).map(Pick::Oldest);
        let newest = self.count(&selection.newest, context).map(Pick::Newest);
        Filter { which, from, pick: oldest.or(newest).unwrap_or(Pick::All) }
    }
}
