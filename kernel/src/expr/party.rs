//! How expressions and actions name entities, and lists of them.

use super::Expr;
use crate::{id::Entity, num::Num};

/// An entity that a word names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Who {
    Source,
    Target,
    Sender,
    /// An entity of a scenario, by its place in the scenario's own list.
    Named(u32),
    /// In a list, a group or a sum, the target around it.
    Outer,
    /// In a link's `on_change`.
    Old,
    New,
    /// One that the expression has picked from a list, by its place among the locals.
    Local(u16),
    /// What such a one has turned out to be. No scope is asked for a local.
    Picked(Entity),
}

/// Links to follow one after another, each by its place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Route {
    length: u8,
    links: [u16; Self::LONGEST],
}

impl Route {
    pub const LONGEST: usize = 4;

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    #[inline]
    pub fn links(&self) -> &[u16] {
        &self.links[..self.length.into()]
    }

    /// `None` if that is too long.
    pub fn then(mut self, link: u16) -> Option<Self> {
        *self.links.get_mut(usize::from(self.length))? = link;
        Some(Self { length: self.length + 1, ..self })
    }

    /// Each link, after the route that leads to its holder.
    pub fn hops(self) -> impl Iterator<Item = (Self, u16)> {
        self.links.into_iter().take(self.length.into()).scan(Self::default(), |so_far, link| {
            Some((core::mem::replace(so_far, so_far.then(link)?), link))
        })
    }
}

/// The entity at the end of a route.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Party {
    pub who: Who,
    pub route: Route,
}

impl From<Who> for Party {
    #[inline]
    fn from(who: Who) -> Self {
        Self { who, route: Route::default() }
    }
}

impl Party {
    /// Whether it comes of a link or a list. Only then does nobody equal nothing: a missing `source`
    /// equals a missing `sender`.
    pub fn is_indirect(&self) -> bool {
        !self.route.is_empty() || matches!(self.who, Who::Old | Who::New | Who::Picked(_))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum List {
    /// What the ability or listener last received.
    Targets,
    /// Those whose link at this place is that party.
    Linked(Party, u16),
}

/// An entity, as a key of an action names it.
#[derive(Clone, Debug)]
pub(crate) enum Whom {
    Party(Party),
    /// It takes code to find, which gives its [number](Entity::to_number).
    Picked(Expr),
}

impl Whom {
    pub fn is_indirect(&self) -> bool {
        !matches!(self, Self::Party(party) if !party.is_indirect())
    }

    /// Its place in a scenario's cast, if it is just a name from there.
    pub fn slot(&self) -> Option<usize> {
        match self {
            Self::Party(Party { who: Who::Named(slot), route }) if route.is_empty() => {
                Some(*slot as usize)
            }
            _ => None,
        }
    }
}

impl From<Who> for Whom {
    fn from(who: Who) -> Self {
        Self::Party(who.into())
    }
}

impl Entity {
    /// How a place for a number holds it.
    pub(crate) fn to_number(self) -> Num {
        Num::from_bits(self.0.into())
    }

    pub(crate) fn from_number(number: Num) -> Self {
        Self(number.to_bits() as u32)
    }
}

/// The member at a place from 0, or from the end if that is negative. It costs the way from the nearer end.
pub(crate) fn nth(
    mut members: impl DoubleEndedIterator<Item = Entity> + ExactSizeIterator,
    place: i32,
) -> Entity {
    let length = members.len() as i64;
    let place = i64::from(place) + if place < 0 { length } else { 0 };
    let found = match length - 1 - place {
        behind if place < 0 || behind < 0 => None,
        behind if behind < place => members.nth_back(behind as usize),
        _ => members.nth(place as usize),
    };
    found.unwrap_or(Entity::NOBODY)
}
