//! A message's fields, read into the game's own types.

use alloc::string::String;

use crate::{
    id::{DataId, TagId},
    num::Num,
    rules::Rules,
};

/// A type of the game's that a message's fields can be read into. `()` reads none.
pub trait Payload: Sized {
    /// Reads the fields that it needs. It is also tried once on zeros when subscribing, so that a
    /// field that the channel lacks is an error then, and not in mid-match.
    ///
    /// # Errors
    ///
    /// Those of the [`Fields`] that it reads.
    fn read(fields: &Fields<'_>) -> Result<Self, RouterError>;
}

impl Payload for () {
    fn read(_: &Fields<'_>) -> Result<Self, RouterError> {
        Ok(())
    }
}

/// The fields of one message, by name in any letter case.
#[derive(Clone, Copy, Debug)]
pub struct Fields<'a> {
    pub(super) rules: &'a Rules,
    pub(super) channel: TagId,
    pub(super) values: &'a [(DataId, Num)],
}

impl Fields<'_> {
    /// A field's value.
    ///
    /// # Errors
    ///
    /// The channel has no such field.
    pub fn number(&self, field: &str) -> Result<Num, RouterError> {
        let id = self.rules.id::<DataId>(field);
        let found = self.values.iter().find(|value| Some(value.0) == id);
        found.map(|value| value.1).ok_or_else(|| RouterError::MissingField {
            channel: self.rules.name(self.channel).into(),
            field: field.into(),
        })
    }

    /// A field's value as an integer type, if it is whole and that type can hold it.
    ///
    /// # Errors
    ///
    /// The channel has no such field, or the value does not fit.
    pub fn whole<T: TryFrom<i32>>(&self, field: &str) -> Result<T, RouterError> {
        let value = self.number(field)?;
        let whole = Some(value.to_int()).filter(|&whole| Num::from_int(whole) == value);
        whole.and_then(|whole| whole.try_into().ok()).ok_or_else(|| RouterError::Unfit {
            channel: self.rules.name(self.channel).into(),
            field: field.into(),
            value,
        })
    }
}

/// The game's listeners and the rules do not fit one another.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RouterError {
    /// The rules do not define the channel or the archetype.
    #[error("these rules have no {kind} {name}")]
    #[non_exhaustive]
    UnknownName {
        /// What kind of thing was asked for.
        kind: &'static str,
        /// The name in quotes, or the id.
        name: String,
    },
    /// A payload reads a field that the channel lacks.
    #[error("messages on {channel} have no field {field:?}: add it to the channel's `fields`")]
    #[non_exhaustive]
    MissingField {
        /// The channel.
        channel: String,
        /// The field.
        field: String,
    },
    /// A value does not fit the integer type that a payload reads it into.
    #[error("{field} of a message on {channel} is {value}, which the payload's type cannot hold")]
    #[non_exhaustive]
    Unfit {
        /// The channel.
        channel: String,
        /// The field.
        field: String,
        /// Its value.
        value: Num,
    },
}
