//! The small values that records and signatures are made of.

use tickwright as kernel;

use crate::{Error, Result, Status};

/// A fixed-point number with 32 bits of fraction, which gives the same bits on every machine.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Num {
    /// The number, times 2 to the 32nd.
    pub bits: i64,
}

/// One thing in a world that has attributes, tags, effects and abilities. A world's first is 0.
/// Nobody has every bit set, and stands wherever there is no entity.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Entity(pub u32);

/// An id of any kind, or 0 for none. An id stands for its kind and its name, under any rules.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct AnyId(pub u64);

/// One client of a server. Ids rise in the order of joining and are never reused.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ClientId(pub u64);

/// Names one request of one client. Keys rise from 1, and 0 is none.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Key(pub u64);

/// One instance of a lasting effect on one entity.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Handle {
    /// Greater for a later application, and 0 if there is no instance.
    pub serial: u64,
    /// The entity that the effect is on.
    pub entity: Entity,
}

/// A moment that its world can be rewound to, any number of times. It needs no freeing.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Checkpoint {
    /// Tells worlds apart, and is 0 for none.
    pub world: u64,
    /// Tells a world's checkpoints apart.
    pub number: u64,
    /// The world's tick when it was taken.
    pub tick: u64,
}

impl Entity {
    /// No entity.
    pub(crate) const NOBODY: Self = Self(u32::MAX);
}

impl Handle {
    /// No instance.
    pub(crate) const NONE: Self = Self { serial: 0, entity: Entity::NOBODY };
}

macro_rules! conversions {
    ($($from:ty => $to:ty: |$it:pat_param| $body:expr;)*) => {$(
        impl From<$from> for $to {
            #[inline]
            fn from($it: $from) -> Self {
                $body
            }
        }
    )*};
}

conversions! {
    kernel::Num => Num: |it| Self { bits: it.to_bits() };
    Num => kernel::Num: |it| Self::from_bits(it.bits);
    kernel::Entity => Entity: |it| Self(it.to_bits() as u32);
    Option<kernel::Entity> => Entity: |it| it.map_or(Self::NOBODY, Into::into);
    Entity => kernel::Entity: |it| Self::from_bits(it.0.into());
    Option<kernel::AnyId> => AnyId: |it| Self(it.map_or(0, kernel::AnyId::to_bits));
    kernel::ClientId => ClientId: |it| Self(it.to_bits());
    ClientId => kernel::ClientId: |it| Self::from_bits(it.0);
    kernel::Key => Key: |it| Self(it.to_bits());
    kernel::Handle => Handle: |it| Self { serial: it.to_bits(), entity: it.entity().into() };
    Handle => kernel::Handle: |it| Self::from_bits(it.entity.into(), it.serial);
    // Counted from 1, so that a checkpoint that was never set is of no world.
    kernel::Checkpoint => Checkpoint: |it| {
        let [world, number, tick] = it.to_bits();
        Self { world: world + 1, number, tick }
    };
    Checkpoint => kernel::Checkpoint: |it| Self::from_bits([it.world.wrapping_sub(1), it.number, it.tick]);
}

impl AnyId {
    pub(crate) fn of(id: impl Into<kernel::AnyId>) -> Self {
        Self(id.into().to_bits())
    }

    /// The kernel's id, if the rules have its name.
    pub(crate) fn known(self, rules: &kernel::Rules) -> Result<kernel::AnyId> {
        let id = kernel::AnyId::from_bits(self.0).filter(|&id| !rules.name(id).is_empty());
        id.ok_or_else(|| unknown("thing", self.0))
    }
}

#[cold]
pub(crate) fn unknown(kind: &str, id: u64) -> Error {
    Error::new(Status::UnknownName, format!("these rules have no {kind} with the id {id:#x}"))
}
