//! How a command ends.

use alloc::{boxed::Box, string::String};
use core::fmt;

use crate::{
    id::{AnyId, Entity, Handle},
    keyword::Reason,
    rules::{Rules, UnknownName},
};

/// What a command that was not refused gives back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// It ran.
    Done,
    /// It spawned this entity.
    Spawned(Entity),
    /// It added or stacked this instance, which its own consequences may have ended already.
    Applied(Handle),
}

impl Outcome {
    /// The entity that a spawn made.
    pub fn entity(self) -> Option<Entity> {
        match self {
            Self::Spawned(entity) => Some(entity),
            _ => None,
        }
    }

    /// The instance that applying a lasting effect added or stacked.
    pub fn handle(self) -> Option<Handle> {
        match self {
            Self::Applied(handle) => Some(handle),
            _ => None,
        }
    }
}

/// A command that did not run, and why.
#[derive(Clone)]
pub struct Refusal(Box<(Reason, Cause)>);

#[derive(Clone)]
enum Cause {
    Text(String),
    Unknown(UnknownName),
    /// Put into words only if someone asks: a game may have many refused in a tick.
    Rule {
        rules: Rules,
        subject: Option<AnyId>,
        entity: Option<Entity>,
        culprit: Option<AnyId>,
    },
}

impl Refusal {
    #[cold]
    pub(crate) fn explained(reason: Reason, cause: String) -> Self {
        Self(Box::new((reason, Cause::Text(cause))))
    }

    pub(super) fn unknown(name: UnknownName) -> Self {
        Self(Box::new((Reason::UnknownName, Cause::Unknown(name))))
    }

    pub(crate) fn new(
        rules: &Rules,
        reason: Reason,
        subject: Option<AnyId>,
        entity: Option<Entity>,
        culprit: Option<AnyId>,
    ) -> Self {
        let cause = Cause::Rule { rules: rules.clone(), subject, entity, culprit };
        Self(Box::new((reason, cause)))
    }

    /// The first check that failed.
    pub fn reason(&self) -> Reason {
        self.0.0
    }

    /// What stood in the way, where one thing did: the data that is missing, the attribute that does
    /// not cover the cost, the effect or ability that is immune, intercepts or blocks, the feature
    /// that is off or needs this one.
    pub fn culprit(&self) -> Option<AnyId> {
        match self.0.1 {
            Cause::Text(_) | Cause::Unknown(_) => None,
            Cause::Rule { culprit, .. } => culprit,
        }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, &|_| None)
    }
}

impl Refusal {
    /// As `Display`, with its entity under its `name`, if it has one.
    pub(crate) fn naming<'a>(&self, name: impl Fn(Entity) -> Option<&'a str>) -> impl fmt::Display {
        fmt::from_fn(move |f| self.write(f, &name))
    }

    fn write<'a>(
        &self,
        f: &mut fmt::Formatter<'_>,
        name: &dyn Fn(Entity) -> Option<&'a str>,
    ) -> fmt::Result {
        match &self.0.1 {
            Cause::Text(cause) => write!(f, "the command was refused ({}): {cause}", self.reason()),
            Cause::Unknown(name) => {
                write!(f, "the command was refused ({}): {name}", self.reason())
            }
            Cause::Rule { rules, subject, entity, culprit } => {
                f.write_str(subject.map_or("the command", |subject| rules.name(subject)))?;
                match entity.map(|entity| (entity, name(entity))) {
                    Some((_, Some(name))) => write!(f, " for {name}")?,
                    Some((entity, None)) => write!(f, " for {entity}")?,
                    None => {}
                }
                write!(f, " was refused ({})", self.reason())?;
                match (self.reason(), subject, culprit) {
                    (_, _, Some(culprit)) => write!(f, " because of {}", rules.name(*culprit)),
                    (Reason::Limit, Some(AnyId::Effect(_) | AnyId::Ability(_)), _) => {
                        let limit = rules.defs().limits.effects_per_entity;
                        write!(f, ": `effects_per_entity` under [limits] is {limit}")
                    }
                    (Reason::Limit, ..) => {
                        write!(f, ": `entities` under [limits] is {}", rules.defs().limits.entities)
                    }
                    _ => Ok(()),
                }
            }
        }
    }
}

/// As `Display`, since this is what `unwrap` and a failing `main` print.
impl fmt::Debug for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl core::error::Error for Refusal {}
