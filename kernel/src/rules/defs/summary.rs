//! A few words of bits that say what an effect does, and so what the effects on an entity do.
//!
//! The simulation asks an entity's summary before it looks through the entity's instances. So an
//! operation costs what is on that entity, whatever else the rules define. Many ids share each bit:
//! a clear bit means no, and a set one means perhaps.

use crate::{
    id::{AbilityId, AttributeId, EffectId, TagId},
    num::Num,
};

/// An attribute's bit.
#[inline]
pub(crate) fn bit(attribute: AttributeId) -> u64 {
    1 << (attribute.place() % 64)
}

/// As [`bit`], in the fewer bits that an instance has room for.
#[inline]
pub(crate) fn short_bit(attribute: AttributeId) -> u16 {
    1 << (attribute.place() % 16)
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Summary {
    /// The attributes that have modifiers.
    pub modifies: u64,
    /// What an `until` reads of the holder's attributes. No value depends on an `until`, so these
    /// attributes are not followed, and are tested when they are reported.
    pub tests: Tested,
    /// All else of the holder that a modifier, a `while` or an `until` reads.
    pub follows: Followed,
    /// The channels and tags that listeners hear, and that granted abilities start on or wait for.
    pub hears: u16,
    /// The abilities that are granted.
    pub grants: u8,
    pub traits: Traits,
}

impl Summary {
    #[inline]
    pub fn union(&self, other: &Self) -> Self {
        Self {
            modifies: self.modifies | other.modifies,
            tests: self.tests.union(other.tests),
            follows: self.follows.union(other.follows),
            hears: self.hears | other.hears,
            grants: self.grants | other.grants,
            traits: Traits(self.traits.0 | other.traits.0),
        }
    }

    /// Whether it says all that the other does.
    pub fn covers(&self, other: &Self) -> bool {
        self.union(other) == *self
    }

    #[inline]
    pub fn does_more_than_modify(&self) -> bool {
        self.traits.has(Traits::MORE_THAN_MODIFIES)
    }

    /// A channel's or a tag's bit in [`Self::hears`].
    #[inline]
    pub fn hearing(tag: TagId) -> u16 {
        1 << (tag.place() % 16)
    }

    /// An ability's bit in [`Self::grants`].
    #[inline]
    pub fn granting(ability: AbilityId) -> u8 {
        1 << (ability.place() % 8)
    }
}

/// The attributes that `until` conditions read, and the values at which one may hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Tested {
    /// One bit for each attribute: its id modulo 32.
    attributes: u32,
    /// Most conditions wait for something to run out. None holds while the whole part of each
    /// attribute's value is above this.
    up_to: i32,
}

impl Default for Tested {
    fn default() -> Self {
        Self { attributes: 0, up_to: i32::MIN }
    }
}

impl Tested {
    /// Lifts `up_to` for the whole entity, since a qualified read can differ from the stored value.
    pub const AT_ANY_VALUE: Self = Self { attributes: 0, up_to: i32::MAX };

    #[inline]
    fn fold(bits: u64) -> u32 {
        (bits | bits >> 32) as u32
    }

    pub fn new(bits: u64, up_to: Num) -> Self {
        Self { attributes: Self::fold(bits), up_to: up_to.to_int() }
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { attributes: self.attributes | other.attributes, up_to: self.up_to.max(other.up_to) }
    }

    /// False if no condition reads an attribute with one of these bits.
    #[inline]
    pub fn reads(self, bits: u64) -> bool {
        self.attributes & Self::fold(bits) != 0
    }

    /// False if no condition holds because the attribute with this bit has this value.
    #[inline]
    pub fn may_hold(self, bit: u64, value: Num) -> bool {
        value.to_int() <= self.up_to && self.reads(bit)
    }
}

/// What live expressions read of one entity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, packed(4))]
pub(crate) struct Followed {
    pub attributes: u64,
    pub signals: Signals,
}

impl Followed {
    pub fn attribute(id: AttributeId) -> Self {
        Self { attributes: bit(id), signals: Signals::default() }
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        let signals = self.signals.union(other.signals);
        Self { attributes: self.attributes | other.attributes, signals }
    }

    #[inline]
    pub fn meets(self, other: Self) -> bool {
        self.attributes & other.attributes != 0 || self.signals.meets(other.signals)
    }
}

impl From<Signals> for Followed {
    #[inline]
    fn from(signals: Signals) -> Self {
        Self { attributes: 0, signals }
    }
}

/// Counts of tags, and of effects' stacks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Signals(u32);

impl Signals {
    /// Whichever tags the `source_tags` and `target_tags` of modifiers test.
    pub const QUALIFIERS: Self = Self(1 << 31);

    pub fn tag(tag: TagId) -> Self {
        Self(1 << (tag.place() % 24))
    }

    /// A link, and the size of its list. They share the bits of stacks, from the other end.
    pub fn link(place: u16) -> Self {
        Self(1 << (30 - place % 7))
    }

    pub fn stacks(effect: EffectId) -> Self {
        Self(1 << (24 + effect.place() % 7))
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline]
    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

/// Keys that make an effect matter to operations on others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Traits(u8);

impl Traits {
    pub const IMMUNE: Self = Self(1);
    pub const INTERCEPTS: Self = Self(2);
    pub const BLOCKS: Self = Self(4);
    /// A modifier has `source_tags` or `target_tags`.
    pub const QUALIFIES: Self = Self(8);

    pub const LISTENS: Self = Self(16);
    pub const GRANTS_ABILITIES: Self = Self(32);
    /// The summary has bits other than those of `modifies`.
    pub const MORE_THAN_MODIFIES: Self = Self(64);

    pub fn with(self, other: Self, wanted: bool) -> Self {
        if wanted { Self(self.0 | other.0) } else { self }
    }

    #[inline]
    pub fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}
