//! Which events a client is told.

use super::Event;
use crate::{
    id::{AnyId, Entity},
    rules::defs::{Access, Defs, Visible},
};

impl Event {
    /// The entity whose viewers may be told of it. Without one, all may.
    #[inline]
    pub(crate) fn party(&self) -> Option<Entity> {
        self.entity().or_else(|| self.source())
    }

    /// Whether it is of an entity or about a thing that the client cannot see. It takes more to tell
    /// whether a cue is a hidden effect's.
    #[inline]
    pub(crate) fn is_hidden(&self, defs: &Defs, access: impl FnOnce(Entity) -> Access) -> bool {
        let visible = self.subject().map_or(Visible::All, |it| defs.visibility.of(it));
        !self.party().map_or(Access::Seen, access).shows(visible)
    }

    /// Whether it is neither hidden, nor of a kind that could give something hidden away.
    #[inline]
    pub(crate) fn is_told(&self, defs: &Defs, access: impl FnOnce(Entity) -> Access) -> bool {
        match *self {
            Self::TagAdded { entity, tag } | Self::TagRemoved { entity, tag } => {
                access(entity).shows(defs.visibility.counts.of(tag.index()))
            }
            Self::Refused { entity: None, source: None, subject, .. } => {
                matches!(subject, Some(AnyId::Feature(_)))
            }
            Self::CycleCut { .. }
            | Self::ChainCut { .. }
            | Self::Saturated
            | Self::DivideByZero => false,
            _ => !self.is_hidden(defs, access),
        }
    }
}
