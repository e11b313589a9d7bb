//! Turns a step into the command that a game would give.

use alloc::string::String;

use super::{
    script::Order,
    view::{View, query_text},
};
use crate::{
    command::{Command, Spec},
    expr::{Expr, Who},
    id::{DataId, Entity},
    rules::defs::{Action, Deed, On, Removal, Selection},
};

/// `None` for a spec that was never made.
pub(super) fn command(
    order: &Order,
    view: &View,
    cast: &[String],
    specs: &[Option<Spec>],
) -> Option<Command> {
    Some(match *order {
        Order::Spawn { slot, archetype, ref bases } => {
            let spawn = archetype.map_or_else(Command::spawn_plain, Command::spawn);
            let spawn = spawn.named(&cast[slot]);
            bases.iter().fold(spawn, |spawn, &(attribute, base)| spawn.base(attribute, base))
        }
        Order::Act(ref action) => Draft::of(action, view)?.command,
        Order::ApplySpec { slot, on, ref stacks } => {
            let command = Command::apply_spec(specs.get(slot)?.clone()?, view.entity(on));
            Draft { command, view }.count(stacks, Command::stacks).command
        }
        Order::Feature(feature, ref range) => Command::feature_within(feature, range.clone()),
        Order::FeatureReady(feature) => Command::feature_ready(feature),
        Order::FeatureFailed(feature) => Command::feature_failed(feature),
        Order::FeatureCancel(feature) => Command::feature_cancel(feature),
        Order::Request(component, to) => Command::request(component, to),
        Order::Release(component, to) => Command::release(component, to),
        Order::ExtensionEvent(tag, on) => Command::extension_event(tag, view.entity(on)),
    })
}

/// A command that is being given its options.
pub(super) struct Draft<'a> {
    pub command: Command,
    pub view: &'a View<'a>,
}

impl<'a> Draft<'a> {
    fn of(action: &Action, view: &'a View) -> Option<Self> {
        let (on, by) = (one(action.on, view), view.entity(action.by.unwrap_or(Who::Target)));
        let draft = |command: Command| Self { command: command.by(by), view };
        let text = |query| query_text(query, view.world.rules());
        Some(match &action.deed {
            Deed::Apply { effect, level, stacks, data } => draft(Command::apply(*effect, on))
                .level(level)
                .count(stacks, Command::stacks)
                .data(data),
            Deed::Remove { what, stacks, selection } => {
                let removal = match what {
                    Removal::Effect(effect) => Command::remove(*effect, on),
                    Removal::Matching(query) => Command::remove_matching(text(query), on),
                    Removal::Itself => return None,
                };
                draft(removal).count(stacks, Command::stacks).select(selection)
            }
            Deed::Adjust { query, seconds, selection } => {
                draft(Command::adjust(text(query), on, seconds.evaluate(view))).select(selection)
            }
            Deed::Set { attribute, value, add: false } => {
                draft(Command::set(*attribute, on, value.evaluate(view)))
            }
            Deed::Set { attribute, value, add: true } => {
                draft(Command::add(*attribute, on, value.evaluate(view)))
            }
            Deed::SetData { .. } => return None,
            Deed::AddTag(tag) => draft(Command::add_tag(*tag, on)),
            Deed::RemoveTag(tag) => draft(Command::remove_tag(*tag, on)),
            Deed::SetGlobal { global, value } => {
                Self { command: Command::set_global(*global, value.evaluate(view)), view }
            }
            Deed::Grant { ability, level } => draft(Command::grant(*ability, on)).level(level),
            Deed::Revoke { ability, level } => draft(Command::revoke(*ability, on)).level(level),
            Deed::Activate { ability, data, targets } => {
                draft(Command::activate(*ability, by).on(on)).data(data).targets(targets)
            }
            Deed::Cancel(query) => draft(Command::cancel(text(query), on)),
            Deed::Send { channel, broadcast, data, targets } => {
                let message = match broadcast {
                    true => Command::broadcast(*channel),
                    false => Command::send(*channel, on),
                };
                draft(message).data(data).targets(targets)
            }
            Deed::Cue(cue) => draft(Command::cue(*cue, on)),
            Deed::Despawn => draft(Command::despawn(on)),
        })
    }

    fn with<T>(self, value: Option<T>, option: impl Fn(Command, T) -> Command) -> Self {
        Self { command: value.into_iter().fold(self.command, option), view: self.view }
    }

    pub fn level(self, level: &Option<Expr>) -> Self {
        let level = level.as_ref().map(|level| level.evaluate(self.view));
        self.with(level, Command::level)
    }

    fn count(self, count: &Option<Expr>, option: fn(Command, u32) -> Command) -> Self {
        let count = count.as_ref().map(|count| count.evaluate(self.view).to_count());
        self.with(count, option)
    }

    pub fn data(self, data: &[(DataId, Expr)]) -> Self {
        let give = |command: Command, (name, value): &(DataId, Expr)| {
            command.data(*name, value.evaluate(self.view))
        };
        Self { command: data.iter().fold(self.command, give), view: self.view }
    }

    fn targets(self, targets: &[On]) -> Self {
        let command = self.command.targets(targets.iter().map(|&on| one(on, self.view)));
        Self { command, view: self.view }
    }

    fn select(self, Selection { from, oldest, newest }: &Selection) -> Self {
        let from = from.map(|from| self.view.entity(from));
        let draft = self.with(from, Command::from_source);
        draft.count(oldest, Command::oldest).count(newest, Command::newest)
    }
}

fn one(on: On, view: &View) -> Entity {
    match on {
        On::One(who) => view.entity(who),
        On::Targets => Entity::NOBODY,
    }
}
