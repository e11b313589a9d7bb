//! Opaque ids: of entities, of effect instances, and of what the rules define.

use core::{fmt, hash::Hash, num::NonZeroU64};

use serde::{Deserialize, Serialize};

/// One thing in a world that has attributes, tags, effects and abilities.
///
/// Ids rise in the order of spawning and are never reused, but a rewind gives them out again.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Entity(pub(crate) u32);

impl Entity {
    /// Stands in where there is no entity. It is never spawned.
    pub(crate) const NOBODY: Self = Self(u32::MAX);

    /// The id as a number: 0 for a world's first entity, 1 for its second.
    pub const fn to_bits(self) -> u64 {
        self.0 as u64
    }

    /// The entity with this number. A number that was never given out names no entity.
    pub fn from_bits(bits: u64) -> Self {
        u32::try_from(bits).map_or(Self::NOBODY, Self)
    }

    pub(crate) fn somebody(self) -> Option<Self> {
        (self != Self::NOBODY).then_some(self)
    }
}

impl fmt::Display for Entity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.somebody() {
            Some(entity) => write!(f, "#{}", entity.0),
            None => f.write_str("nobody"),
        }
    }
}

impl fmt::Debug for Entity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// One instance of a lasting effect on one entity. Later applications have greater handles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Handle {
    serial: NonZeroU64,
    entity: Entity,
}

impl Handle {
    /// Serials begin at 1.
    #[inline]
    pub(crate) fn new(entity: Entity, serial: u64) -> Self {
        Self { serial: NonZeroU64::new(serial).unwrap_or(NonZeroU64::MAX), entity }
    }

    pub(crate) const fn serial(self) -> u64 {
        self.serial.get()
    }

    /// The entity that the effect is on.
    pub const fn entity(self) -> Entity {
        self.entity
    }
}

/// The id of something that the rules name. It is valid only with those rules.
///
/// Ids of one kind are in the order of their names. Get one from [`Rules::id`](crate::Rules::id).
pub trait Id: Copy + Ord + Hash + fmt::Debug + sealed::Indexed {
    /// What messages call this kind of thing, such as `"effect"`.
    const KIND: &'static str;
}

pub(crate) mod sealed {
    pub trait Indexed {
        /// What the grammar calls a name of this kind.
        const NOUN: crate::shape::Noun;
        /// Which table of names holds this kind.
        const TABLE: usize;
        fn from_index(index: usize) -> Self;
        fn index(self) -> usize;
    }
}

macro_rules! ids {
    ($($(#[$doc:meta])* $id:ident $variant:ident $kind:literal $table:literal,)*) => {
        $(
            $(#[$doc])*
            #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
            #[serde(transparent)]
            pub struct $id(pub(crate) u16);

            impl $id {
                #[inline]
                pub(crate) const fn index(self) -> usize {
                    self.0 as usize
                }
            }

            impl Id for $id {
                const KIND: &'static str = $kind;
            }

            impl sealed::Indexed for $id {
                const NOUN: crate::shape::Noun = crate::shape::Noun::$variant;
                const TABLE: usize = $table;

                fn from_index(index: usize) -> Self {
                    Self(index as u16)
                }

                #[inline]
                fn index(self) -> usize {
                    $id::index(self)
                }
            }

            impl From<$id> for AnyId {
                fn from(id: $id) -> Self {
                    Self::$variant(id)
                }
            }
        )*

        /// An id of any kind.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum AnyId {
            $($(#[$doc])* $variant($id),)*
        }

        impl AnyId {
            /// The table of names that holds it, and its place there.
            pub(crate) fn place(self) -> (usize, usize) {
                match self {
                    $(Self::$variant(id) => ($table, id.index()),)*
                }
            }
        }

        /// How many kinds of id there are.
        pub(crate) const TABLES: usize = [$($table),*].len();
    };
}

// Events are digested with the position of an `AnyId`'s kind, so new kinds go at the end.
ids! {
    /// An attribute.
    AttributeId Attribute "attribute" 0,
    /// An effect.
    EffectId Effect "effect" 1,
    /// An ability.
    AbilityId Ability "ability" 2,
    /// A tag, which may also be a cue or a message's channel.
    TagId Tag "tag" 3,
    /// A name of an effect's or an ability's data, or of a message's field.
    DataId Data "data name" 4,
    /// A global.
    GlobalId Global "global" 5,
    /// An archetype.
    ArchetypeId Archetype "archetype" 6,
    /// A component.
    ComponentId Component "component" 7,
    /// A feature.
    FeatureId Feature "feature" 8,
}
