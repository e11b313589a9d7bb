//! How the names in a command become ids.

use alloc::format;

use super::Refusal;
use crate::{
    action::{Action, Command, Name, Renamer, Values},
    id::{AnyId, Id},
    keyword::Reason,
    num::Num,
    rules::{Lookup, Rules},
};

impl<I: Id> Lookup<I> for Name<I> {
    #[inline]
    fn lookup(&self, rules: &Rules) -> Option<I> {
        match self {
            Self::Id(id) => id.lookup(rules),
            Self::Text(name) => rules.id(name),
        }
    }
}

struct Resolve<'a>(&'a Rules);

impl Renamer for Resolve<'_> {
    type Error = Refusal;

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

impl Renamer for Translate<'_> {
    type Error = Refusal;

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
    fn rename(&mut self, renamer: &impl Renamer<Error = Refusal>) -> Result<(), Refusal> {
        if let Action::Malformed { option } = &self.action {
            let cause = format!("this kind of command does not take the option {option:?}");
            return Err(Refusal::explained(Reason::Invalid, cause));
        }
        self.action.rename(renamer)
    }
}
