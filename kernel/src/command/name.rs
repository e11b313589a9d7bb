//! How the names in a command become ids.

use alloc::{format, string::String, sync::Arc, vec::Vec};

use super::Refusal;
use crate::{
    action::{Action, Command, Name, Renamer, Spec},
    id::{AnyId, Entity, Id, Indexed},
    keyword::Reason,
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
        if let Name::Id(id) = name
            && let Some(current) = id.lookup(self.0)
        {
            *id = current;
            return Ok(());
        }
        look_up(name, self.0)
    }

    /// A number or a link that is stored under a name which the rules have since `removed` is left out.
    #[inline]
    fn values<I: Id + Into<AnyId>, V>(
        &self,
        values: &mut Vec<(Name<I>, V)>,
    ) -> Result<(), Refusal> {
        let mut result = Ok(());
        values.retain_mut(|(name, _)| match self.name(name) {
            Ok(()) => true,
            Err(refusal) => {
                let former = &self.0.defs().former;
                let is_removed = match name {
                    Name::Id(id) => id.raw().stamp().is_some_and(|it| former.removed.contains(&it)),
                    Name::Text(text) => former.is_removed(text),
                };
                if !is_removed && result.is_ok() {
                    result = Err(refusal);
                }
                false
            }
        });
        result
    }
}

#[inline(never)]
fn look_up<I: Id>(name: &mut Name<I>, rules: &Rules) -> Result<(), Refusal> {
    let Name::Text(text) = &*name else {
        let cause = format!(
            "its {} has an id from other rules; these have none of that name, and no `was` gives it",
            I::KIND
        );
        return Err(Refusal::explained(Reason::UnknownName, cause));
    };
    let found = rules.defs().names.follow(text).map_or_else(|| rules.require(text), Ok);
    *name = Name::Id(found.map_err(Refusal::unknown)?);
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

    fn values<I: Id + Into<AnyId>, V>(
        &self,
        values: &mut Vec<(Name<I>, V)>,
    ) -> Result<(), Refusal> {
        values.retain_mut(|(name, _)| self.name(name).is_ok());
        Ok(())
    }
}

struct Bare;

impl Renamer for Bare {
    type Error = core::convert::Infallible;

    fn name<I: Id>(&self, name: &mut Name<I>) -> Result<(), Self::Error> {
        if let Name::Id(id) = name {
            *id = id.bare();
        }
        Ok(())
    }
}

impl Spec {
    /// Says what its snapshots are, if it has only their places under these rules.
    fn sign(&mut self, rules: &Rules) -> Result<(), Refusal> {
        let is_signed = matches!(self.effect, Name::Id(id) if id.raw().stamp().is_some());
        if !is_signed && let Some(effect) = self.effect.lookup(rules) {
            self.captured = rules.defs().effects[effect.index()].inputs.captured.clone();
        }
        if self.captured.len() == self.snapshots.len() {
            return Ok(());
        }
        let cause = String::from("the spec was made under other rules");
        Err(Refusal::explained(Reason::Invalid, cause))
    }
}

impl Command {
    /// Replaces each name by its id, as running it does.
    ///
    /// # Errors
    ///
    /// It has a name that the rules lack, or an option that it does not take.
    pub fn resolve(mut self, rules: &Rules) -> Result<Self, Refusal> {
        self.resolve_in_place(rules).map(|()| self)
    }

    #[inline]
    pub(crate) fn resolve_in_place(&mut self, rules: &Rules) -> Result<(), Refusal> {
        self.rename(rules, &Resolve(rules))
    }

    /// The same command under other rules, matched by name and by `was`. Running a command does this
    /// by itself, but this also leaves out the data, bases and links that `to` lacks.
    ///
    /// # Errors
    ///
    /// It has another name that `to` lacks, or an option that it does not take.
    pub fn translate(mut self, from: &Rules, to: &Rules) -> Result<Self, Refusal> {
        self.rename(from, &Translate { from, to }).map(|()| self)
    }

    /// A command of a frame with only the places of its names, for bytes that go with their rules.
    #[doc(hidden)]
    #[must_use]
    pub fn bare(&self) -> Self {
        let mut bare = self.clone();
        let Ok(()) = bare.action.rename(&Bare);
        if let Action::ApplySpec { spec, .. } = &mut bare.action {
            spec.captured = Arc::default();
        }
        bare
    }

    /// For a world that numbers its entities otherwise. An entity without a `twin` is left out of `targets`
    /// and `links`; anywhere else, it leaves no command. Handles stay as they are.
    #[doc(hidden)]
    pub fn renumbered(mut self, twin: impl Fn(Entity) -> Option<Entity>) -> Option<Self> {
        let twin = |entity: Entity| entity.somebody().map_or(Some(entity), &twin);
        (self.on, self.by) = (twin(self.on)?, twin(self.by)?);
        self.action.renumber(&twin).map(|()| self)
    }

    /// Ids that are only places are those of `own`.
    #[inline]
    fn rename(
        &mut self,
        own: &Rules,
        renamer: &impl Renamer<Error = Refusal>,
    ) -> Result<(), Refusal> {
        match &mut self.action {
            Action::Malformed { option } => {
                let cause = format!("this kind of command does not take the option {option:?}");
                return Err(Refusal::explained(Reason::Invalid, cause));
            }
            Action::ApplySpec { spec, .. } => spec.sign(own)?,
            _ => {}
        }
        self.action.rename(renamer)
    }
}
