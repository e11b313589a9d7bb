//! A world that runs ahead of the server's.

use tickwright as kernel;

use crate::{
    Command, Detail, Key, Notice, Preview, Reason, Received, Rejection, Result, Rules, Verdict,
    View, feed::Polled,
};

/// What a player may see of a server's world, with their own requests run in advance.
/// Each tick: [`receive`] what has arrived, [`predict`] what the player does, [`step`] as often as
/// [`ticks_due`] says, send the [`message`], and [`poll`].
#[derive(Debug)]
pub struct Client {
    client: kernel::Client,
    confirmed: Option<kernel::Frame>,
    polled: Polled,
    verdicts: Vec<Verdict>,
}

fn verdict(key: Key, rejection: Option<kernel::Rejection>) -> Verdict {
    let (rejection, reason) = match rejection {
        None => (Rejection::None, Reason::None),
        Some(kernel::Rejection::Refused(reason)) => (Rejection::Refused, reason.into()),
        Some(kernel::Rejection::Parent) => (Rejection::Parent, Reason::None),
        Some(kernel::Rejection::TooEarly) => (Rejection::TooEarly, Reason::None),
        Some(kernel::Rejection::TooLarge) => (Rejection::TooLarge, Reason::None),
        Some(kernel::Rejection::TooMany) => (Rejection::TooMany, Reason::None),
        Some(kernel::Rejection::Malformed) => (Rejection::Malformed, Reason::None),
        Some(_) => (Rejection::NotAllowed, Reason::None),
    };
    Verdict { key, rejected: rejection != Rejection::None, rejection, reason }
}

fn asked(result: std::result::Result<kernel::Key, kernel::Rejection>) -> Verdict {
    verdict(result.map(Into::into).unwrap_or_default(), result.err())
}

impl Client {
    /// Starts from the server's first message, at the server's tick.
    pub fn join(rules: &Rules, message: &[u8]) -> Result<Self> {
        let client = kernel::Client::join(&rules.0, message)?;
        Ok(Self { client, confirmed: None, polled: Polled::default(), verdicts: Vec::new() })
    }

    /// The predicted world: the one to draw.
    pub fn view(&self) -> View<'_> {
        View(self.client.world())
    }

    /// Takes one of the server's messages: goes back to the confirmed tick, takes what has changed, and
    /// predicts its way to the present again.
    pub fn receive(&mut self, message: &[u8]) -> Result<Received> {
        let (received, frame) = match self.client.receive(message)? {
            kernel::Received::Confirmed(frame) => (Received::Confirmed, Some(frame)),
            kernel::Received::Restored(world) => (Received::Restored, world.last_frame().cloned()),
            kernel::Received::Mismatch => return Ok(Received::Mismatch),
            kernel::Received::Duplicate => return Ok(Received::Duplicate),
            _ => return Ok(Received::Waiting),
        };
        self.confirmed = frame;
        Ok(received)
    }

    /// The last tick that the server has vouched for.
    pub fn confirmed_tick(&self) -> u64 {
        self.client.confirmed_tick()
    }

    /// The bytes that the server attached to the latest tick that [`receive`] confirmed or restored.
    pub fn confirmed_attachment(&self) -> &[u8] {
        self.confirmed.as_ref().map_or(&[], kernel::Frame::attachment)
    }

    /// Runs a command at once, and asks the server to run it at the same tick. If it is rejected here,
    /// nothing changes and nothing is sent.
    pub fn predict(&mut self, command: Command<'_>) -> Result<Verdict> {
        let command = command.build(self.client.world().rules())?;
        Ok(asked(self.client.predict(command)))
    }

    /// As [`predict`], for a command that must be rejected if its parent is, or was.
    pub fn predict_after(&mut self, parent: Key, command: Command<'_>) -> Result<Verdict> {
        let command = command.build(self.client.world().rules())?;
        Ok(asked(match parent {
            Key(0) => Err(kernel::Rejection::Parent),
            Key(parent) => self.client.predict_after(kernel::Key::from_bits(parent), command),
        }))
    }

    /// Asks the server to run a command, without predicting it.
    pub fn request(&mut self, command: Command<'_>) -> Result<Verdict> {
        let command = command.build(self.client.world().rules())?;
        Ok(asked(self.client.request(command)))
    }

    /// As [`World::preview`].
    pub fn preview(&mut self, command: Command<'_>) -> Result<Preview> {
        self.preview_over(command, 0)
    }

    /// As [`World::preview_over`].
    pub fn preview_over(&mut self, command: Command<'_>, ticks: u32) -> Result<Preview> {
        let command = command.build(self.client.world().rules())?;
        Ok(Preview(self.client.preview_over(&command, ticks)?))
    }

    /// How many times to [`step`] now. Call it once for each tick of the game's own clock.
    pub fn ticks_due(&mut self) -> u32 {
        self.client.ticks_due()
    }

    /// Moves the predicted world on one tick.
    pub fn step(&mut self) {
        self.client.step();
    }

    /// What to send the server now; empty if there is nothing. It may travel unreliably.
    pub fn message(&self) -> Vec<u8> {
        self.client.message().unwrap_or_default()
    }

    /// Takes out what there is to tell. [`notices`] and [`verdicts`] have it, until the next poll.
    pub fn poll(&mut self) {
        self.polled.replace(self.client.notices());
        self.verdicts.clear();
        self.verdicts.extend(self.client.verdicts().map(|it| verdict(it.0.into(), it.1.err())));
    }

    /// What the latest [`poll`] took out about events, oldest first.
    pub fn notices(&self) -> impl Iterator<Item = Notice> {
        self.polled.records()
    }

    /// The lists that the event of one of the [`notices`] carries.
    pub fn notice_details(&self, index: u32) -> Result<Vec<Detail>> {
        self.polled.event(index).map(Detail::all_of)
    }

    /// The event of one of the [`notices`] as a sentence for a log.
    pub fn describe_notice(&self, index: u32) -> Result<String> {
        self.polled.event(index).map(|event| self.client.world().describe(event))
    }

    /// How requests have ended, as of the latest [`poll`]. Each key comes once, in order.
    pub fn verdicts(&self) -> impl Iterator<Item = Verdict> {
        self.verdicts.iter().copied()
    }
}
