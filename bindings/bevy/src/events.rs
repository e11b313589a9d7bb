//! The world's events, as Bevy's messages.
//!
//! Frames reach the kernel's feed only once any rollback is over. So each event is first told in a
//! timeline that the links agree with, though a rewind gives ids out again.

use std::collections::BTreeMap;

use bevy::{ecs::system::SystemParam, prelude::*};
use tickwright::{Cause, EventId, Feed, Frame, Notice, Status};

use crate::{
    gameplay::{Gameplay, InSession, Serial},
    link::GameplayEntities,
};

/// An event of the rules, with its Bevy entities.
///
/// Those may have been despawned since, so get them from a query. An entity that came and went between
/// two linkings never had one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GameplayEvent {
    /// The same in a prediction, and in its confirmation or cancellation.
    pub id: EventId,
    /// The tick of its frame.
    pub tick: u64,
    /// What happened.
    pub event: tickwright::Event,
    /// Why it happened.
    pub cause: Cause,
    /// The Bevy entity that it happened to.
    pub entity: Option<Entity>,
    /// The Bevy entity that it came from.
    pub source: Option<Entity>,
}

/// A message for each event, once, when it first appears. Start sounds and visuals here.
#[derive(Message, Clone, Debug, Deref)]
pub struct Predicted(pub GameplayEvent);

/// A message for each event, once, when its tick is final. Keep score here. Without rollback that is at once.
#[derive(Message, Clone, Debug, Deref)]
pub struct Confirmed(pub GameplayEvent);

/// A message for a prediction that a rollback has taken back, just as it was predicted.
#[derive(Message, Clone, Debug, Deref)]
pub struct Cancelled(pub GameplayEvent);

/// A message for each frame, once and in order, when it is final: what a replay's `Recorder` takes.
#[derive(Message, Clone, Debug, Deref)]
pub struct ConfirmedFrame(pub Frame);

/// It is never rolled back.
#[derive(Resource, Default)]
pub(crate) struct Hearing {
    /// The world that the feed is of.
    of: Option<Serial>,
    feed: Feed,
    /// The Bevy entity and source of each prediction that is not yet decided.
    predicted: BTreeMap<EventId, [Option<Entity>; 2]>,
}

#[derive(SystemParam)]
pub(crate) struct Writers<'w> {
    predicted: MessageWriter<'w, Predicted>,
    confirmed: MessageWriter<'w, Confirmed>,
    cancelled: MessageWriter<'w, Cancelled>,
    frames: MessageWriter<'w, ConfirmedFrame>,
}

impl Hearing {
    /// Cancels what is undecided, and takes frames from any tick on.
    fn start_again(&mut self, links: &GameplayEntities, writers: &mut Writers) {
        self.feed.skip_to(u64::MAX);
        self.tell(links, writers);
        self.feed = Feed::new();
    }

    fn tell(&mut self, links: &GameplayEntities, writers: &mut Writers) {
        for Notice { id, status, tick, event, cause, .. } in self.feed.notices() {
            let now = [event.entity(), event.source()].map(|it| links.living_or_departed(it?));
            let told =
                |[entity, source]: [_; 2]| GameplayEvent { id, tick, event, cause, entity, source };
            match status {
                Status::Predicted => {
                    self.predicted.insert(id, now);
                    writers.predicted.write(Predicted(told(now)));
                }
                Status::Confirmed => {
                    self.predicted.remove(&id);
                    writers.confirmed.write(Confirmed(told(now)));
                }
                Status::Cancelled => {
                    let then = self.predicted.remove(&id).unwrap_or_default();
                    writers.cancelled.write(Cancelled(told(then)));
                }
            }
        }
    }
}

pub(crate) fn tell(
    gameplay: Option<ResMut<Gameplay>>,
    session: Option<Res<InSession>>,
    mut hearing: ResMut<Hearing>,
    mut links: ResMut<GameplayEntities>,
    mut writers: Writers,
) {
    let serial = gameplay.as_ref().map(|gameplay| gameplay.serial);
    if std::mem::replace(&mut hearing.of, serial) != serial {
        hearing.start_again(&links, &mut writers);
    }
    let Some(mut gameplay) = gameplay else { return };
    let gameplay = gameplay.bypass_change_detection();
    gameplay.forget_abandoned();
    for frame in gameplay.unheard.drain(..) {
        // The game has rewound by itself, as for an undo, and plays those ticks anew.
        if session.is_none() && frame.tick() <= hearing.feed.confirmed_tick() {
            hearing.start_again(&links, &mut writers);
        }
        hearing.feed.push(&frame);
    }
    let confirmed = session.map_or(gameplay.tick(), |session| session.confirmed);
    writers.frames.write_batch(hearing.feed.confirm(confirmed).into_iter().map(ConfirmedFrame));
    hearing.tell(&links, &mut writers);
    links.bypass_change_detection().forget_departed(confirmed);
}
