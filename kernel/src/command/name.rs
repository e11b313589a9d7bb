//! Names in commands, and how they become ids.

use alloc::{boxed::Box, format, string::String};

use serde::{Deserialize, Serialize};

use super::{Action, Command, Instances, Refusal, action::Values};
use crate::{
    id::{AnyId, Id},
    keyword::Reason,
    num::Num,
    rules::{Lookup, Rules},
};

/// Something that the rules define, by id or by name. Commands in a frame hold only ids.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Name<I> {
    /// An id that was looked up before.
    Id(I),
    /// A name, which is looked up when the command runs.
    Text(Box<str>),
}

impl<I: Id> From<I> for Name<I> {
    #[inline]
    fn from(id: I) -> Self {
        Self::Id(id)
    }
}

impl<I: Id> From<&str> for Name<I> {
    fn from(name: &str) -> Self {
        Self::Text(name.into())
    }
}

impl<I: Id> From<&String> for Name<I> {
    fn from(name: &String) -> Self {
        name.as_str().into()
    }
}

impl<I: Id> From<String> for Name<I> {
    fn from(name: String) -> Self {
        Self::Text(name.into())
    }
}

impl<I: Id> Lookup<I> for Name<I> {
    #[inline]
    fn lookup(&self, rules: &Rules) -> Option<I> {
        match self {
            Self::Id(id) => id.lookup(rules),
            Self::Text(name) => rules.id(name),
        }
    }
}

impl<I: Id> Name<I> {
    /// The id of a name that has been resolved.
    #[inline]
    pub(crate) fn id(&self) -> I {
        match self {
            Self::Id(id) => *id,
            Self::Text(_) => unreachable!("a world resolves a command before it runs it"),
        }
    }
}

/// Something done to every name in a command.
trait Rename {
    fn name<I: Id + Into<AnyId>>(&self, name: &mut Name<I>) -> Result<(), Refusal>;

    #[inline]
    fn values<I: Id + Into<AnyId>>(&self, values: &mut Values<I>) -> Result<(), Refusal> {
        values.iter_mut().try_for_each(|(name, _)| self.name(name))
    }
}

struct Resolve<'a>(&'a Rules);

impl Rename for Resolve<'_> {
    #[inline]
    fn name<I: Id>(&self, name: &mut Name<I>) -> Result<(), Refusal> {
        match name {
            Name::Id(id) if id.lookup(self.0).is_some() => Ok(()),
            _ => look_up(name, self.0),
        }
    }
}

#[inline(never)]
fn look_up<I: Id>(name: &mut Name<I>, rules: &Rules) -> Result<(), Refusal> {
    let id = match &*name {
        Name::Id(id) => id.lookup(rules).ok_or_else(|| {
            let cause = format!("these rules have no {} with the id {}", I::KIND, id.index());
            Refusal::explained(Reason::UnknownName, cause)
        })?,
        Name::Text(text) => rules.require(text).map_err(Refusal::unknown)?,
    };
    *name = Name::Id(id);
    Ok(())
}

struct Translate<'a> {
    from: &'a Rules,
    to: &'a Rules,
}

impl Rename for Translate<'_> {
    fn name<I: Id + Into<AnyId>>(&self, name: &mut Name<I>) -> Result<(), Refusal> {
        if let Name::Id(id) = name {
            *name = self.from.name(*id).into();
        }
        look_up(name, self.to)
    }

    fn values<I: Id + Into<AnyId>>(&self, values: &mut Values<I>) -> Result<(), Refusal> {
        values.retain_mut(|(name, _)| self.name(name).is_ok());
        Ok(())
    }
}

impl Command {
    /// Replaces each name by its id, as running it does. The result is smaller on the wire.
    ///
    /// # Errors
    ///
    /// It has a name that the rules lack, or an option that it does not take.
    pub fn resolve(mut self, rules: &Rules) -> Result<Self, Refusal> {
        self.resolve_in_place(rules).map(|()| self)
    }

    #[inline]
    pub(crate) fn resolve_in_place(&mut self, rules: &Rules) -> Result<(), Refusal> {
        self.rename(&Resolve(rules))
    }

    /// The same command under other rules, matched by name.
    ///
    /// Data and bases that `to` lacks are left out. A spec keeps the snapshots that it was made with,
    /// in order, and has 0 for any that `to` adds.
    ///
    /// # Errors
    ///
    /// It has another name that `to` lacks, or an option that it does not take.
    pub fn translate(mut self, from: &Rules, to: &Rules) -> Result<Self, Refusal> {
        self.rename(&Translate { from, to })?;
        if let Action::ApplySpec { spec, .. } = &mut self.action {
            let inputs = &to.defs().effects[spec.effect.id().index()].inputs;
            spec.snapshots.resize(inputs.snapshots.len(), Num::ZERO);
        }
        Ok(self)
    }

    #[inline]
    fn rename(&mut self, rename: &impl Rename) -> Result<(), Refusal> {
        match &mut self.action {
            Action::Spawn { archetype, bases, .. } => {
                archetype.iter_mut().try_for_each(|name| rename.name(name))?;
                rename.values(bases)
            }
            Action::Apply { effect, data, .. } => {
                rename.name(effect)?;
                rename.values(data)
            }
            Action::ApplySpec { spec, .. } => {
                rename.name(&mut spec.effect)?;
                rename.values(&mut spec.data)
            }
            Action::Remove { instances: Instances::Of(effect), .. } => rename.name(effect),
            Action::Set { attribute, .. } | Action::Add { attribute, .. } => rename.name(attribute),
            Action::SetData { name, .. } => rename.name(name),
            Action::AddTag { tag }
            | Action::RemoveTag { tag }
            | Action::Cue { cue: tag }
            | Action::ExtensionEvent { tag } => rename.name(tag),
            Action::SetGlobal { global, .. } => rename.name(global),
            Action::Grant { ability, .. } | Action::Revoke { ability, .. } => rename.name(ability),
            Action::Activate { ability, data, .. } => {
                rename.name(ability)?;
                rename.values(data)
            }
            Action::Send { channel, data, .. } | Action::Broadcast { channel, data, .. } => {
                rename.name(channel)?;
                rename.values(data)
            }
            Action::Feature { feature, .. }
            | Action::FeatureReady { feature }
            | Action::FeatureFailed { feature }
            | Action::FeatureCancel { feature } => rename.name(feature),
            Action::Request { component, archetype } | Action::Release { component, archetype } => {
                rename.name(component)?;
                rename.name(archetype)
            }
            Action::Malformed { option } => {
                let cause = format!("this kind of command does not take the option {option:?}");
                Err(Refusal::explained(Reason::Invalid, cause))
            }
            Action::Despawn {}
            | Action::Remove { .. }
            | Action::Adjust { .. }
            | Action::Cancel { .. } => Ok(()),
        }
    }
}
