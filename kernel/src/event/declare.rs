//! The macro that reads the table of events.

use crate::{
    id::{AnyId, Id},
    shape::Noun,
};

/// The type of what an event is about.
pub(super) trait EventSubject: Into<AnyId> {
    /// `None` if it can be of any kind.
    const NOUN: Option<Noun>;
}

impl<I: Id + Into<AnyId>> EventSubject for I {
    const NOUN: Option<Noun> = Some(I::NOUN);
}

impl EventSubject for AnyId {
    const NOUN: Option<Noun> = None;
}

/// Declares `Event` and `EventKind`.
macro_rules! events {
    ($(
        $(#[$attribute:meta])*
        $event:ident $word:literal
        $({ $($field:ident: $type:ty $([digested: $digested:literal])?),* })? $(($boxed:ident: $boxed_type:ty))?
        $(on $entity:expr,)? $(by $source:expr,)? $(about $subject_type:ty: $subject:expr)?;
    )*) => {
        /// Something that happened. `entity` is the one that it happened to, and `source` its cause.
        #[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[non_exhaustive]
        #[allow(
            missing_docs,
            reason = "each variant documents the fields that are not plain from their names"
        )]
        pub enum Event {
            $($(#[$attribute])* $event $({ $($field: $type),* })? $(($boxed_type))?,)*
        }

        keywords! {
            /// The kind of an [`Event`].
            pub EventKind {
                $(#[doc = concat!("[`Event::", stringify!($event), "`].")] $event $word,)*
            }
        }

        impl EventKind {
            /// The one kind of thing that its events are about, if there is one.
            pub(crate) fn subject(self) -> Option<Noun> {
                match self {
                    $(Self::$event => None$(.or(<$subject_type as EventSubject>::NOUN))?,)*
                }
            }
        }

        #[allow(unused_variables, reason = "every field is bound, for the table to choose from")]
        impl Event {
            /// Gives it the ids that these rules have for its names.
            pub(crate) fn follow(&mut self, rules: &Rules) {
                match self {
                    $(Self::$event $({ $($field),* })? $(($boxed))? => {
                        $($($field.follow(rules);)*)?
                        $($boxed.follow(rules);)?
                    })*
                }
            }

            /// Writes it for a digest.
            #[inline(always)]
            pub(super) fn pack(&self, to: &mut Packer<'_>) {
                match self {
                    $(Self::$event $({ $($field),* })? $(($boxed))? => {
                        if EventKind::$event.is_digested() {
                            to.byte(EventKind::$event as u8);
                        }
                        $($(if [true $(, $digested)?].ends_with(&[true]) {
                            $field.pack(to);
                        })*)?
                        $($boxed.pack(to);)?
                    })*
                }
            }

            /// Writes its fields for a client.
            #[inline]
            pub(crate) fn write(&self, to: &mut impl FieldWriter) {
                match self {
                    $(Self::$event $({ $($field),* })? $(($boxed))? => {
                        $($($field.write(to);)*)?
                        $($boxed.write(to);)?
                    })*
                }
            }

            /// Reads what `write` wrote.
            pub(crate) fn read(kind: EventKind, from: &mut impl FieldReader) -> Option<Self> {
                Some(match kind {
                    $(EventKind::$event => Self::$event
                        $({ $($field: <$type>::read(from)?),* })? $((<$boxed_type>::read(from)?))?,)*
                })
            }

            /// Its kind.
            pub fn kind(&self) -> EventKind {
                match self {
                    $(Self::$event { .. } => EventKind::$event,)*
                }
            }

            /// The entity that it happened to.
            pub fn entity(&self) -> Option<Entity> {
                match self {
                    $(Self::$event $({ $($field),* })? $(($boxed))? => None$(.or($entity.into()))?,)*
                }
            }

            /// The entity that caused it, if one did. Where none did, as with an effect that comes
            /// from the sender of a message without one, a `source` field names no entity that ever
            /// exists.
            pub fn source(&self) -> Option<Entity> {
                let source = match self {
                    $(Self::$event $({ $($field),* })? $(($boxed))? => None$(.or($source.into()))?,)*
                };
                source.and_then(Entity::somebody)
            }

            /// What it is about: the attribute, tag, effect, ability, channel, feature, component or
            /// archetype.
            pub fn subject(&self) -> Option<AnyId> {
                match self {
                    $(Self::$event $({ $($field),* })? $(($boxed))? => {
                        None$(.or(Option::<$subject_type>::from($subject).map(Into::into)))?
                    })*
                }
            }
        }
    };
}

pub(super) use events;
