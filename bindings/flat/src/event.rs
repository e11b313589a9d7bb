//! How a field of each type goes into an event's record, or into its details.

use tickwright as kernel;

use crate::{AnyId, Cause, Detail, DetailKind, Entity, Event, EventKind, Num, generated::events};

/// A field that fits in one word.
pub(crate) trait Word {
    /// What stands for none.
    const NONE: u64 = 0;

    fn word(&self) -> u64;
}

macro_rules! words {
    ($($type:ty: |$it:ident| $body:expr;)*) => {$(
        impl $crate::event::Word for $type {
            #[inline]
            fn word(&self) -> u64 {
                let $it = *self;
                $body
            }
        }
    )*};
}
pub(crate) use words;

words! {
    bool: |it| it.into();
    u32: |it| it.into();
    kernel::Num: |it| it.to_bits() as u64;
    kernel::AnyId: |it| it.to_bits();
    // Its entity is the event's.
    kernel::Handle: |it| it.to_bits();
}

impl Word for kernel::Entity {
    const NONE: u64 = Self::NOBODY.to_bits();

    #[inline]
    fn word(&self) -> u64 {
        self.to_bits()
    }
}

impl<T: Word> Word for Option<T> {
    #[inline]
    fn word(&self) -> u64 {
        self.as_ref().map_or(T::NONE, T::word)
    }
}

/// A field that holds lists.
pub(crate) trait Lists {
    fn list(&self, to: &mut Vec<Detail>);
}

fn numbers<I: Copy + Into<kernel::AnyId>>(
    kind: DetailKind,
    numbers: &[(I, kernel::Num)],
) -> impl Iterator<Item = Detail> {
    let entity = Entity::NOBODY;
    numbers.iter().map(move |it| Detail { kind, entity, id: AnyId::of(it.0), value: it.1.into() })
}

pub(crate) fn party(
    kind: DetailKind,
    entity: Option<kernel::Entity>,
    id: Option<kernel::AnyId>,
) -> Detail {
    Detail { kind, entity: entity.into(), id: id.into(), value: Num::default() }
}

impl Lists for kernel::CueDetail {
    fn list(&self, to: &mut Vec<Detail>) {
        to.extend(numbers(DetailKind::Change, self.changes()));
        to.extend(numbers(DetailKind::Data, self.data()));
    }
}

impl Lists for kernel::Message {
    fn list(&self, to: &mut Vec<Detail>) {
        to.extend(numbers(DetailKind::Data, &self.fields));
        to.extend(self.targets.iter().map(|&it| party(DetailKind::Target, Some(it), None)));
    }
}

impl Lists for [(kernel::Entity, kernel::AnyId)] {
    fn list(&self, to: &mut Vec<Detail>) {
        to.extend(self.iter().map(|it| party(DetailKind::Member, Some(it.0), Some(it.1))));
    }
}

impl Lists for [kernel::AnyId] {
    fn list(&self, to: &mut Vec<Detail>) {
        to.extend(self.iter().map(|&it| party(DetailKind::Member, None, Some(it))));
    }
}

/// What a row of the kernel's table gives: the entity, the source, the subject and the two words.
pub(crate) type Row = (EventKind, [u64; 5]);

impl Event {
    /// The record of one of the kernel's events.
    // Out of line, each record is built on the stack and then copied, which stalls the processor.
    #[inline(always)]
    pub fn of(event: &kernel::Event, cause: kernel::Cause) -> Self {
        let (kind, [entity, source, subject, word0, word1]) = events::row(event);
        let (cause, cause_entity, cause_subject) = match cause {
            kernel::Cause::Ability { entity, ability, .. } => {
                (Cause::Ability, entity.into(), ability.to_bits())
            }
            kernel::Cause::Period { entity, effect, .. } => {
                (Cause::Period, entity.into(), effect.to_bits())
            }
            kernel::Cause::Expiry { entity, effect, .. } => {
                (Cause::Expiry, entity.into(), effect.to_bits())
            }
            _ => (Cause::Command, Entity::NOBODY, 0),
        };
        Self {
            kind,
            cause,
            entity: Entity(entity as u32),
            source: Entity(source as u32),
            cause_entity,
            subject: AnyId(subject),
            cause_subject: AnyId(cause_subject),
            word0,
            word1,
        }
    }
}

impl Detail {
    /// Those of one of the kernel's events.
    pub fn all_of(event: &kernel::Event) -> Vec<Self> {
        let mut details = Vec::new();
        events::list(event, &mut details);
        details
    }
}
