//! Takes an event apart into counts, numbers and entities, for a server to send, and puts it together.

use alloc::{boxed::Box, vec::Vec};

use super::{Cause, Message, NewRules, RequestEnding};
use crate::{
    id::{AbilityId, AnyId, EffectId, Entity, Handle, Id, Indexed},
    keyword::{FeatureState, Reason},
    num::Num,
    rules::Rules,
};

pub(crate) trait FieldWriter {
    fn count(&mut self, count: u64);
    fn number(&mut self, number: Num);
    /// One that the client cannot see goes as nobody.
    fn entity(&mut self, entity: Entity);
    fn handle(&mut self, handle: Handle);
    fn sees(&self, entity: Entity) -> bool;
}

/// Each method gives `None` if the bits run out or make no sense.
pub(crate) trait FieldReader {
    fn count(&mut self) -> Option<u64>;
    fn number(&mut self) -> Option<Num>;
    fn entity(&mut self) -> Option<Entity>;
    fn handle(&mut self) -> Option<Handle>;
    fn rules(&self) -> &Rules;
}

pub(super) trait Wire: Sized {
    fn write(&self, to: &mut impl FieldWriter);
    fn read(from: &mut impl FieldReader) -> Option<Self>;
}

macro_rules! wire {
    ($($type:ty: |$this:ident, $to:ident| $write:expr, |$from:ident| $read:expr;)*) => {$(
        impl Wire for $type {
            #[inline]
            fn write(&self, $to: &mut impl FieldWriter) {
                let $this = self;
                $write
            }

            fn read($from: &mut impl FieldReader) -> Option<Self> {
                $read
            }
        }
    )*};
}

fn one_of<T: Copy>(all: &[T], from: &mut impl FieldReader) -> Option<T> {
    all.get(usize::try_from(from.count()?).ok()?).copied()
}

wire! {
    bool: |it, to| to.count((*it).into()), |from| one_of(&[false, true], from);
    u32: |it, to| to.count((*it).into()), |from| from.count()?.try_into().ok();
    Num: |it, to| to.number(*it), |from| from.number();
    Entity: |it, to| to.entity(*it), |from| from.entity();
    Option<Entity>: |it, to| to.entity(it.unwrap_or(Entity::NOBODY)),
        |from| from.entity().map(Entity::somebody);
    Handle: |it, to| to.handle(*it), |from| from.handle();
    Reason: |it, to| to.count(*it as u64), |from| one_of(Self::ALL, from);
    FeatureState: |it, to| to.count(*it as u64), |from| one_of(Self::ALL, from);
    RequestEnding: |it, to| to.count(*it as u64),
        |from| one_of(&[Self::Reached, Self::Failed, Self::Cancelled], from);
    NewRules: |_it, _to| (), |from| Some(Self::new(from.rules()));
    AnyId: |it, to| to.count((it.split().0 as u64) << 16 | u64::from(it.split().1.place())),
        |from| {
            let count = from.count()?;
            from.rules().defs().names.current_any(Self::at(count >> 16, count as u16)?)
        };
    Box<Message>: |it, to| {
        it.channel.write(to);
        it.sender.write(to);
        it.recipient.write(to);
        write_list(&it.fields, to);
        let seen: Vec<_> = it.targets.iter().copied().filter(|&it| to.sees(it)).collect();
        write_list(&seen, to);
    }, |from| {
        let (channel, sender, recipient) = (Wire::read(from)?, Wire::read(from)?, Wire::read(from)?);
        let (fields, targets) = (read_list(from)?, read_list(from)?);
        Some(Box::new(Message { channel, sender, recipient, fields, targets }))
    };
}

impl Cause {
    /// Its kind, and the place of its subject. Its entity follows those.
    pub(crate) fn head(self) -> (u8, u16) {
        match self {
            Self::Command => (0, 0),
            Self::Ability { ability, .. } => (1, ability.place()),
            Self::Period { effect, .. } => (2, effect.place()),
            Self::Expiry { effect, .. } => (3, effect.place()),
        }
    }

    pub(crate) fn read(kind: u8, place: u16, from: &mut impl FieldReader) -> Option<Self> {
        let names = &from.rules().defs().names;
        let (ability, effect) =
            (names.current(AbilityId::at(place)), names.current(EffectId::at(place)));
        Some(match kind {
            0 => Self::Command,
            1 => Self::Ability { entity: from.entity()?, ability: ability? },
            2 => Self::Period { entity: from.entity()?, effect: effect? },
            3 => Self::Expiry { entity: from.entity()?, effect: effect? },
            _ => return None,
        })
    }
}

impl<I: Id> Wire for I {
    #[inline]
    fn write(&self, to: &mut impl FieldWriter) {
        to.count(self.raw().place().into());
    }

    fn read(from: &mut impl FieldReader) -> Option<Self> {
        let place = from.count()?.try_into().ok()?;
        from.rules().defs().names.current(I::at(place))
    }
}

/// What says whether it is there by a flag of its own.
pub(super) trait Flagged: Wire {}

impl<I: Id> Flagged for I {}
impl Flagged for AnyId {}
impl Flagged for Handle {}

impl<T: Flagged> Wire for Option<T> {
    #[inline]
    fn write(&self, to: &mut impl FieldWriter) {
        self.is_some().write(to);
        self.iter().for_each(|value| value.write(to));
    }

    fn read(from: &mut impl FieldReader) -> Option<Self> {
        if bool::read(from)? { T::read(from).map(Some) } else { Some(None) }
    }
}

impl<A: Wire, B: Wire> Wire for (A, B) {
    fn write(&self, to: &mut impl FieldWriter) {
        self.0.write(to);
        self.1.write(to);
    }

    fn read(from: &mut impl FieldReader) -> Option<Self> {
        Some((A::read(from)?, B::read(from)?))
    }
}

impl<T: Wire> Wire for Box<[T]> {
    fn write(&self, to: &mut impl FieldWriter) {
        write_list(self, to);
    }

    fn read(from: &mut impl FieldReader) -> Option<Self> {
        read_list(from).map(Vec::into)
    }
}

pub(super) fn write_list<T: Wire>(items: &[T], to: &mut impl FieldWriter) {
    to.count(items.len() as u64);
    items.iter().for_each(|item| item.write(to));
}

/// Memory grows only as items are really read, whatever length the bits claim.
pub(super) fn read_list<T: Wire>(from: &mut impl FieldReader) -> Option<Vec<T>> {
    (0..from.count()?).map(|_| T::read(from)).collect()
}
