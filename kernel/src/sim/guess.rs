//! How far a client predicts.
//!
//! Its world lacks the key of the rolls, and all that is hidden. So it tries each action, and takes it
//! back whole if it rolled, read something hidden or did something hidden. What comes after goes on.

use super::{Refused, Sim};
use crate::{
    id::{AttributeId, Entity},
    num::{Fault, Num},
    state::{Attribute, Row},
};

impl Sim<'_> {
    /// Does one action. Returns false if a client has left it out.
    #[inline(always)]
    pub(super) fn if_known(&mut self, mut action: impl FnMut(&mut Self)) -> bool {
        if self.state.veil.is_some() {
            return self.try_out(&mut action);
        }
        action(self);
        true
    }

    #[cold]
    #[inline(never)]
    pub(super) fn try_out(&mut self, action: &mut dyn FnMut(&mut Self)) -> bool {
        let was_journalling = self.state.is_journalling();
        let (mark, events, jobs) =
            (self.state.mark(), self.events.len(), self.work.queues.extent());
        let (despawns, moving) = (self.work.despawns.len(), self.work.moving.clone());
        self.math.forget(Fault::Unknown);
        action(self);
        let access = |entity| self.state.access(entity);
        let is_known = !self.math.has(Fault::Unknown)
            && !self.events[events..].iter().any(|event| event.is_hidden(self.defs, access));
        if !is_known {
            self.state.rewind(&mark);
            self.events.truncate(events);
            self.work.queues.drop_since(jobs);
            self.work.despawns.truncate(despawns);
            self.work.moving = moving;
            self.note_left_out();
        }
        if !was_journalling {
            self.state.forget(None);
        }
        is_known
    }

    /// Tells a preview that it is not of all that would happen.
    pub(super) fn note_left_out(&mut self) {
        self.state.sample.iter_mut().for_each(|sample| sample.is_partial = true);
    }

    /// A client cannot trust a refusal that is for want of something hidden.
    pub(super) fn doubt(&self, refused: Refused, entity: Entity) {
        refused.culprit.into_iter().for_each(|it| self.view().needs(entity, it));
    }

    /// A current value with what hidden things added to it at the server's last word.
    #[inline]
    pub(super) fn with_offset(&self, row: Row, attribute: AttributeId, current: Num) -> Num {
        let Some(veil) = &self.state.veil else { return current };
        core::hint::cold_path();
        veil.offset(row.entity, attribute).map_or(current, |offset| {
            let def = &self.defs.attributes[attribute.index()];
            let bounds = self.view().values(row).bounds(def, |_| false);
            bounds.hold(self.math.add(current, offset).on_grid())
        })
    }

    /// As [`Self::with_offset`], for a value that has been stored without.
    #[cold]
    pub(super) fn store_offset(&mut self, row: Row, place: usize) -> Num {
        let Attribute { id, current, .. } = self.state.list(row)[place];
        let current = self.with_offset(row, id, current);
        self.state.edit(row, place, |it: &mut Attribute| it.current = current);
        current
    }
}
