//! Counts what a client is told only in part, so that a test can see whether its cases reach that.

use tickwright::{AnyId, Event, Frame, LinkId, World};

use super::Viewer;
use crate::PeerTally;

impl Viewer<'_> {
    /// `world` is as the frame left it.
    pub fn count_partial(self, world: &World, frame: &Frame, tally: &mut PeerTally) {
        for entity in world.entities().filter(|&it| self.sees(it)) {
            for link in world.rules().ids::<LinkId>() {
                let shown = world.linked(entity, link).filter(|&it| self.shows(it, link)).count();
                let is_partial = (1..world.linked(entity, link).count()).contains(&shown);
                tally.partial_lists += u64::from(is_partial);
            }
        }
        for (event, cause) in frame.events_with_causes() {
            let Some(entity) = event.entity().filter(|&it| self.sees(it)) else { continue };
            let hides = |id: AnyId| !self.shows(entity, id);
            if event.subject().is_some_and(hides) {
                continue;
            }
            let root = cause.entity().zip(cause.subject());
            tally.hidden_causes += u64::from(root.is_some_and(|it| !self.shows(it.0, it.1)));
            match event {
                Event::Spawned { by: Some(_), .. } => tally.summons += 1,
                Event::CueExecuted { detail, .. } => {
                    let is_partial = detail.changes().iter().any(|it| hides(it.0.into()))
                        || detail.data().iter().any(|it| hides(it.0.into()));
                    tally.partial_cues += u64::from(is_partial);
                }
                _ => {}
            }
        }
    }
}
