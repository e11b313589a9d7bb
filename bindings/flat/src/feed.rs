//! Hearing of each event once, however often its tick is simulated.

use tickwright as kernel;

use crate::{Detail, Event, Notice, NoticeStatus, Result, View, error::at};

/// The notices that the latest poll took out.
#[derive(Debug, Default)]
pub(crate) struct Polled(Vec<kernel::Notice>);

impl Polled {
    pub fn replace(&mut self, notices: impl Iterator<Item = kernel::Notice>) {
        self.0.clear();
        self.0.extend(notices);
    }

    pub fn records(&self) -> impl Iterator<Item = Notice> {
        self.0.iter().map(|it| Notice {
            event: Event::of(&it.event, it.cause),
            id: it.id.to_bits(),
            tick: it.tick,
            key: it.key.map(Into::into).unwrap_or_default(),
            status: match it.status {
                kernel::Status::Predicted => NoticeStatus::Predicted,
                kernel::Status::Confirmed => NoticeStatus::Confirmed,
                kernel::Status::Cancelled => NoticeStatus::Cancelled,
            },
        })
    }

    pub fn event(&self, index: u32) -> Result<&kernel::Event> {
        at(&self.0, index, "notice").map(|it| &it.event)
    }
}

/// For lockstep and rollback: turns frames, some of them simulated many times, into notices. Each event is
/// told as predicted, and once more as confirmed or cancelled. A feed is never rolled back.
#[derive(Debug, Default)]
pub struct Feed {
    feed: kernel::Feed,
    polled: Polled,
    pub(crate) confirmed: Vec<kernel::Frame>,
}

impl Feed {
    /// A feed that has heard nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes a world's last frame, whether its tick is new or simulated again, and abandons any later ones.
    pub fn push(&mut self, world: View<'_>) -> Result<()> {
        self.feed.push(world.last_frame()?);
        Ok(())
    }

    /// Makes the frames up to a tick final. Call it only once any re-simulation is over.
    /// [`Recorder::record_confirmed`] takes those frames, until the next call.
    pub fn confirm(&mut self, tick: u64) {
        self.confirmed = self.feed.confirm(tick);
    }

    /// Gives up on the ticks up to this one, as when a snapshot has replaced them.
    pub fn skip_to(&mut self, tick: u64) {
        self.feed.skip_to(tick);
    }

    /// The last tick that is final; 0 at first.
    pub fn confirmed_tick(&self) -> u64 {
        self.feed.confirmed_tick()
    }

    /// Takes out what there is to tell. [`notices`] has it, until the next poll.
    pub fn poll(&mut self) {
        self.polled.replace(self.feed.notices());
    }

    /// What the latest [`poll`] took out, oldest first.
    pub fn notices(&self) -> impl Iterator<Item = Notice> {
        self.polled.records()
    }

    /// The lists that the event of one of the [`notices`] carries.
    pub fn notice_details(&self, index: u32) -> Result<Vec<Detail>> {
        self.polled.event(index).map(Detail::all_of)
    }

    /// The event of one of the [`notices`] as a sentence for a log, with a world's names.
    pub fn describe_notice(&self, index: u32, world: View<'_>) -> Result<String> {
        self.polled.event(index).map(|event| world.0.describe(event))
    }
}
