//! Opaque ids: of entities, of effect instances, and of what the rules define.

use core::{fmt, hash::Hash, num::NonZeroU64};

use serde::{Deserialize, Serialize};

pub(crate) use self::sealed::{Indexed, RawId};

/// One thing in a world that has attributes, tags, effects and abilities.
///
/// Ids rise in the order of spawning and are never reused, but a rewind gives them out again.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Entity(pub(crate) u32);

impl Entity {
    /// Stands in where there is no entity, such as for the source of an effect that a missing sender
    /// applied. It is never spawned.
    pub const NOBODY: Self = Self(u32::MAX);

    /// The id as a number: 0 for a world's first entity, 1 for its second.
    pub const fn to_bits(self) -> u64 {
        self.0 as u64
    }

    /// The entity with this number. A number that was never given out names no entity.
    pub fn from_bits(bits: u64) -> Self {
        u32::try_from(bits).map_or(Self::NOBODY, Self)
    }

    /// Whether this is [`NOBODY`](Self::NOBODY).
    pub fn is_nobody(self) -> bool {
        self == Self::NOBODY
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

    /// For the bindings: its serial, which is never 0.
    #[doc(hidden)]
    pub const fn to_bits(self) -> u64 {
        self.serial()
    }

    /// For the bindings. A serial of 0 names no instance.
    #[doc(hidden)]
    pub fn from_bits(entity: Entity, serial: u64) -> Self {
        Self::new(entity, serial)
    }

    /// The entity that the effect is on.
    pub const fn entity(self) -> Entity {
        self.entity
    }
}

/// The id of something that the rules name. Get one from [`Rules::id`](crate::Rules::id).
///
/// An id stands for its name. Under other rules, as after a patch or a reload, it means the thing
/// of that name, or the one whose `was` gives that name, or else nothing. Two ids are equal if their
/// names are. Those of one kind and one rule set are in the order of their names.
pub trait Id: Copy + Ord + Hash + fmt::Debug + sealed::Indexed {
    /// What messages call this kind of thing, such as `"effect"`.
    const KIND: &'static str;
}

pub(crate) mod sealed {
    use core::{
        fmt,
        hash::{Hash, Hasher},
    };

    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub trait Indexed: Copy {
        /// What the grammar calls a name of this kind.
        const NOUN: crate::shape::Noun;
        /// Which table of names holds this kind.
        const TABLE: usize;
        fn from_raw(raw: RawId) -> Self;
        fn raw(self) -> RawId;

        /// An id that is only a place: the bound of a range, or one that is read without its rules.
        fn at(place: u16) -> Self {
            Self::from_raw(RawId::at(place))
        }

        /// The same without its stamp, as a file that knows its rules stores it.
        fn bare(self) -> Self {
            Self::at(self.raw().place())
        }
    }

    /// A name's *place* among those of its kind, in the top 16 bits, and below it the name's *stamp*,
    /// which is a hash. The simulation goes by the place, and the stamp says whether that is still right.
    ///
    /// Replays and snapshots know their rules, and store only places. An id that is read from one has
    /// its place for a stamp, until the rules give it the real one.
    #[derive(Clone, Copy, PartialOrd, Ord, Eq)]
    pub struct RawId(u64);

    impl RawId {
        /// The stamp of a name, whatever its ASCII letter case: 47 bits, and never a place.
        pub fn stamp_of(name: &str) -> u64 {
            (xxhash_rust::xxh3::xxh3_64(name.to_ascii_lowercase().as_bytes()) >> 17).max(1 << 16)
        }

        pub const fn new(place: u16, stamp: u64) -> Self {
            Self((place as u64) << 48 | stamp)
        }

        pub const fn at(place: u16) -> Self {
            Self::new(place, place as u64)
        }

        #[inline]
        pub const fn place(self) -> u16 {
            (self.0 >> 48) as u16
        }

        /// None if it is only a place.
        #[inline]
        pub fn stamp(self) -> Option<u64> {
            Some(self.0 << 16 >> 16).filter(|&stamp| stamp >= 1 << 16)
        }

        /// The stamp, with its table counted from 1 above it.
        #[inline]
        pub const fn to_bits(self, table: u64) -> u64 {
            (table + 1) << 48 | self.0 << 16 >> 16
        }

        /// A number of another table, or without a stamp, gets a stamp that no name has.
        #[inline]
        pub const fn from_bits(bits: u64, table: u64) -> Self {
            let stamp = bits << 16 >> 16;
            Self(if bits >> 48 == table + 1 && stamp >= 1 << 16 { stamp } else { 3 << 46 })
        }

        /// Whether they agree in their places too.
        #[inline]
        pub const fn is(self, other: Self) -> bool {
            self.0 == other.0
        }
    }

    impl PartialEq for RawId {
        #[inline]
        fn eq(&self, other: &Self) -> bool {
            (self.0 ^ other.0) << 16 == 0
        }
    }

    impl Hash for RawId {
        fn hash<H: Hasher>(&self, state: &mut H) {
            state.write_u64(self.0 << 16);
        }
    }

    impl fmt::Debug for RawId {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            self.place().fmt(f)
        }
    }

    /// One integer: the place in its low 16 bits, and any stamp above.
    impl Serialize for RawId {
        fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
            to.serialize_u64(self.stamp().unwrap_or(0) << 16 | u64::from(self.place()))
        }
    }

    impl<'de> Deserialize<'de> for RawId {
        fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
            let stored = u64::deserialize(from)?;
            let id = Self::new(stored as u16, stored >> 16);
            Ok(id.stamp().map_or(Self::at(id.place()), |_| id))
        }
    }
}

macro_rules! ids {
    ($($(#[$doc:meta])* $id:ident $variant:ident $kind:literal $table:literal,)*) => {
        $(
            $(#[$doc])*
            #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
            #[serde(transparent)]
            pub struct $id(RawId);

            impl $id {
                /// A number below 2⁵³ that stands for its kind and its name under any rules. It is never 0.
                #[inline]
                pub const fn to_bits(self) -> u64 {
                    self.0.to_bits($table)
                }

                /// The id with this number, as `tickwright generate` writes it. A number that stands for
                /// no name of this kind names nothing.
                #[inline]
                pub const fn from_bits(bits: u64) -> Self {
                    Self(RawId::from_bits(bits, $table))
                }

                #[inline]
                pub(crate) const fn place(self) -> u16 {
                    self.0.place()
                }

                #[inline]
                #[allow(dead_code, reason = "not every kind has a list of definitions")]
                pub(crate) const fn index(self) -> usize {
                    self.place() as usize
                }
            }

            impl Id for $id {
                const KIND: &'static str = $kind;
            }

            impl sealed::Indexed for $id {
                const NOUN: crate::shape::Noun = crate::shape::Noun::$variant;
                const TABLE: usize = $table;

                #[inline]
                fn from_raw(raw: RawId) -> Self {
                    Self(raw)
                }

                #[inline]
                fn raw(self) -> RawId {
                    self.0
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
            /// As [`EffectId::to_bits`].
            #[inline]
            pub const fn to_bits(self) -> u64 {
                match self {
                    $(Self::$variant(id) => id.to_bits(),)*
                }
            }

            /// As [`EffectId::from_bits`]; none if the number is of no kind.
            pub const fn from_bits(bits: u64) -> Option<Self> {
                match (bits >> 48).wrapping_sub(1) {
                    $($table => Some(Self::$variant($id::from_bits(bits))),)*
                    _ => None,
                }
            }

            /// The table of names that holds it, and the id within that.
            pub(crate) fn split(self) -> (usize, RawId) {
                match self {
                    $(Self::$variant(id) => ($table, id.0),)*
                }
            }

            /// An id that is only a place in a table of names.
            pub(crate) fn at(table: u64, place: u16) -> Option<Self> {
                match table {
                    $($table => Some(Self::$variant($id::at(place))),)*
                    _ => None,
                }
            }

            /// Another id of the same kind.
            pub(crate) fn with(self, raw: RawId) -> Self {
                match self {
                    $(Self::$variant(_) => Self::$variant($id(raw)),)*
                }
            }

            /// As [`Id::KIND`].
            pub(crate) fn kind(self) -> &'static str {
                match self {
                    $(Self::$variant(_) => $kind,)*
                }
            }
        }

        /// The table of a kind of name, if that kind has ids.
        pub(crate) fn table_of(noun: crate::shape::Noun) -> Option<u8> {
            match noun {
                $(crate::shape::Noun::$variant => Some($table),)*
                _ => None,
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
    /// A link.
    LinkId Link "link" 9,
}
