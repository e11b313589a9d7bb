//! A command as every language writes it: the calls that would build it in Rust, as bytes.
//!
//! A call is its number and then its arguments. The first is a constructor, and any others are options.
//! These bytes never leave the process: the kernel's own are the portable ones.

use std::ops::RangeInclusive;

use tickwright::{self as kernel, Lookup};

use crate::{
    AnyId, Entity, Error, FeatureState, Handle, Num, Outcome, Reason, Result, Status,
    generated::commands,
};

/// The calls that build one command.
#[derive(Clone, Copy, Debug)]
pub struct Command<'a>(pub &'a [u8]);

impl Command<'_> {
    /// The kernel's command. Its ids have their places in `rules`, which saves the kernel a search.
    #[inline]
    pub fn build(self, rules: &kernel::Rules) -> Result<kernel::Command> {
        let mut from = Reader { rest: self.0, rules };
        let mut command = commands::construct(&mut from)?;
        while !from.rest.is_empty() {
            command = commands::add_option(command, &mut from)?;
        }
        Ok(command)
    }
}

/// A part of a call. A name is its id, or else an id of 0 and then its text.
pub trait Argument {
    /// Hands on its bytes.
    fn write(&self, to: &mut impl FnMut(&[u8]));
}

macro_rules! arguments {
    ($($type:ty: |$it:ident, $to:ident| $body:expr;)*) => {$(
        impl Argument for $type {
            #[inline]
            fn write(&self, $to: &mut impl FnMut(&[u8])) {
                let $it = self;
                $body
            }
        }
    )*};
}

arguments! {
    u32: |it, to| to(&it.to_le_bytes());
    u64: |it, to| to(&it.to_le_bytes());
    Num: |it, to| to(&it.bits.to_le_bytes());
    Entity: |it, to| it.0.write(to);
    AnyId: |it, to| {
        it.0.write(to);
        if it.0 == 0 {
            "".write(to);
        }
    };
    Handle: |it, to| {
        it.serial.write(to);
        it.entity.write(to);
    };
    str: |it, to| it.as_bytes().write(to);
    [u8]: |it, to| {
        length(it).write(to);
        to(it);
    };
    [Entity]: |it, to| {
        length(it).write(to);
        it.iter().for_each(|entity| entity.write(to));
    };
}

fn length<T>(items: &[T]) -> u32 {
    u32::try_from(items.len()).unwrap_or(u32::MAX)
}

#[cold]
pub(crate) fn bad(why: &str) -> Error {
    Error::new(Status::BadCommand, format!("this is no command: {why}"))
}

pub(crate) struct Reader<'a> {
    rest: &'a [u8],
    rules: &'a kernel::Rules,
}

impl<'a> Reader<'a> {
    #[inline]
    fn take<const N: usize>(&mut self) -> Result<[u8; N]> {
        let (first, rest) = self.rest.split_first_chunk().ok_or_else(|| bad("it ends too soon"))?;
        self.rest = rest;
        Ok(*first)
    }

    /// The bytes of a list whose items are of this size.
    fn list(&mut self, size: usize) -> Result<&'a [u8]> {
        let size = (self.count()? as usize).saturating_mul(size);
        self.rest.split_off(..size).ok_or_else(|| bad("it ends within a list or a text"))
    }

    #[inline]
    pub fn count(&mut self) -> Result<u32> {
        self.take().map(u32::from_le_bytes)
    }

    #[inline]
    pub fn num(&mut self) -> Result<kernel::Num> {
        self.take().map(i64::from_le_bytes).map(kernel::Num::from_bits)
    }

    #[inline]
    pub fn entity(&mut self) -> Result<kernel::Entity> {
        Ok(Entity(self.count()?).into())
    }

    pub fn entities(&mut self) -> Result<impl Iterator<Item = kernel::Entity> + use<'a>> {
        Ok(self.list(4)?.as_chunks().0.iter().map(|&it| Entity(u32::from_le_bytes(it)).into()))
    }

    pub fn handle(&mut self) -> Result<kernel::Handle> {
        let serial = u64::from_le_bytes(self.take()?);
        Ok(kernel::Handle::from_bits(self.entity()?, serial))
    }

    #[inline]
    pub fn name<I: kernel::Id>(&mut self, from_bits: fn(u64) -> I) -> Result<kernel::Name<I>> {
        Ok(match u64::from_le_bytes(self.take()?) {
            0 => self.text()?.into(),
            bits => from_bits(bits).lookup(self.rules).unwrap_or(from_bits(bits)).into(),
        })
    }

    pub fn bytes(&mut self) -> Result<&'a [u8]> {
        self.list(1)
    }

    pub fn text(&mut self) -> Result<&'a str> {
        str::from_utf8(self.bytes()?).map_err(|_| bad("its text is not UTF-8"))
    }

    pub fn spec(&mut self) -> Result<kernel::Spec> {
        match postcard::take_from_bytes(self.bytes()?) {
            Ok((spec, [])) => Ok(spec),
            _ => Err(bad("its spec is not what `make_spec` gives")),
        }
    }

    pub fn state(&mut self) -> Result<kernel::FeatureState> {
        let state = kernel::FeatureState::ALL.get(self.count()? as usize);
        state.copied().ok_or_else(|| bad(&format!("there are {} states", FeatureState::ALL.len())))
    }

    pub fn states(&mut self) -> Result<RangeInclusive<kernel::FeatureState>> {
        Ok(self.state()?..=self.state()?)
    }
}

impl Outcome {
    pub(crate) const DONE: Self = Self {
        handle: Handle::NONE,
        culprit: AnyId(0),
        entity: Entity::NOBODY,
        refused: false,
        reason: Reason::None,
    };

    pub(crate) fn refused(refusal: &kernel::Refusal) -> Self {
        let (reason, culprit) = (refusal.reason().into(), refusal.culprit().into());
        Self { refused: true, reason, culprit, ..Self::DONE }
    }
}

/// What the calls that change a world leave behind, to be read by calls that change nothing.
#[derive(Debug, Default)]
pub(crate) struct Aftermath {
    refusal: Option<kernel::Refusal>,
    pub migration: kernel::Migration,
    pub imported: Vec<kernel::Entity>,
}

impl Aftermath {
    #[inline]
    pub fn of_run(
        &mut self,
        run: std::result::Result<kernel::Outcome, kernel::Refusal>,
    ) -> Outcome {
        match run {
            Ok(outcome) => Outcome {
                handle: outcome.handle().map_or(Handle::NONE, Into::into),
                entity: outcome.entity().into(),
                ..Outcome::DONE
            },
            Err(refusal) => Outcome::refused(self.refusal.insert(refusal)),
        }
    }

    pub fn refusal(&self) -> String {
        self.refusal.as_ref().map(ToString::to_string).unwrap_or_default()
    }
}
