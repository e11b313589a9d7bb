//! The graph of what can depend on what, whichever entities are involved.
//!
//! Vertices are numbered so that edges lead upward, and settling just takes the lowest that is
//! pending. The exception is a *possible cycle*: vertices that the rules let depend on one another.
//! Whether that is a real cycle, or a chain across entities, is known only when it is settled.

use alloc::boxed::Box;
use core::ops::Range;

use super::summary::Followed;
use crate::{
    expr::Route,
    id::{AttributeId, EffectId, GlobalId, TagId},
};

pub(crate) type VertexId = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    /// An instance's `while`.
    While(EffectId),
    /// An instance's modifier, by its place in the effect.
    Modifier(EffectId, u32),
    Until(EffectId),
    /// The bounded base. It has a vertex only if something reads it apart from the current value.
    Base(AttributeId),
    Current(AttributeId),
    // The rest store nothing: they only pass a change on to their readers.
    Upto(AttributeId, u8),
    Tag(TagId),
    Stacks(EffectId),
    Global(GlobalId),
    /// By its place, a link of the entity, and the size of the entity's list of that link.
    Link(u16),
    Size(u16),
}

impl Role {
    /// Whether each instance has one, rather than each entity.
    #[inline]
    pub fn is_of_instance(self) -> bool {
        matches!(self, Self::While(_) | Self::Modifier(..) | Self::Until(_))
    }
}

/// Whose value an effect follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Via {
    Source,
    /// Also for a global, which is nobody's.
    Target,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Reader {
    pub effect: EffectId,
    pub via: Via,
    /// From there to the entity that it reads.
    pub route: Route,
    pub vertex: VertexId,
    /// Whether it does not mention this tag, but an attribute with modifiers that test the tag.
    pub qualifies: bool,
}

#[derive(Debug)]
pub(crate) struct Vertex {
    pub role: Role,
    /// What depends on it within the same entity or instance.
    pub next: Box<[VertexId]>,
    /// The live expressions that mention it, sorted.
    pub readers: Box<[Reader]>,
    /// The routes of those that read it through links, sorted and distinct.
    pub routes: Box<[Route]>,
    /// What those who follow it have in their summaries.
    pub bit: Followed,
    /// The vertices of its possible cycle; empty if it is in none.
    pub possible_cycle: Range<VertexId>,
}

impl Vertex {
    #[inline]
    pub fn readers_in(&self, effect: EffectId) -> impl Iterator<Item = &Reader> {
        let from = self.readers.partition_point(|reader| reader.effect < effect);
        self.readers[from..].iter().take_while(move |reader| reader.effect == effect)
    }
}
