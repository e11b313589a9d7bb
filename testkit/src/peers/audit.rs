//! Holds what one machine tells against the frames that it has confirmed.

use std::collections::{BTreeMap, BTreeSet};

use tickwright::{Entity, Event, EventId, Frame, Notice, Status, World};

use super::{Checked, PeerTally, ensure};

#[derive(Default)]
pub(super) struct Audit {
    undecided: BTreeMap<EventId, Notice>,
    seen: BTreeSet<EventId>,
}

impl Audit {
    /// `frames` have just been confirmed.
    pub fn hear(
        &mut self,
        notices: impl Iterator<Item = Notice>,
        frames: &[Frame],
        tally: &mut PeerTally,
    ) -> Checked {
        let mut due =
            frames.iter().flat_map(|it| it.events_with_causes().map(|told| (it.tick(), told)));
        for notice in notices {
            if notice.status == Status::Predicted {
                ensure(self.seen.insert(notice.id), || format!("{notice:?} was told twice"))?;
                self.undecided.insert(notice.id, notice);
                continue;
            }
            let outline = |Notice { event, key, tick, .. }: &Notice| {
                (key.ok_or(*tick), event.kind(), event.subject())
            };
            // A client makes up the id of a summons that it predicts.
            let is_summoned = |entity: Entity| {
                let mut events = frames.iter().flat_map(Frame::events);
                events.any(|it| matches!(*it, Event::Spawned { entity: new, by: Some(_), .. } if new == entity))
            };
            let fits = |guess: Option<Entity>, real: Option<Entity>| {
                guess == real
                    || guess.is_some_and(Entity::is_provisional) && real.is_some_and(is_summoned)
            };
            let predicted = self.undecided.remove(&notice.id);
            let predicted = predicted.filter(|predicted| {
                outline(predicted) == outline(&notice)
                    && fits(predicted.event.entity(), notice.event.entity())
                    && fits(predicted.event.source(), notice.event.source())
            });
            let predicted = predicted.ok_or_else(|| format!("{notice:?} answers no prediction"))?;
            if notice.status == Status::Confirmed {
                let is_next = due.next() == Some((notice.tick, (&notice.event, notice.cause)));
                ensure(is_next, || format!("{notice:?} is not the next event that happened"))?;
                tally.confirmed += 1;
                tally.late_events += u64::from(notice.tick > predicted.tick);
            } else {
                tally.cancelled += 1;
            }
        }
        due.next().map_or(Ok(()), |missed| Err(format!("{missed:?} was never confirmed").into()))
    }

    /// Once all is final.
    pub fn close(&self, world: &World) -> Checked {
        ensure(self.undecided.is_empty(), || format!("{:?} were never decided", self.undecided))?;
        Ok(world.validate()?)
    }
}
