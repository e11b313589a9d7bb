//! A world that runs ahead of the server's, and is corrected by it.

use alloc::{boxed::Box, collections::VecDeque, vec::Vec};

use super::{
    MessageError, Rejection, ServerLimits,
    requests::Undecided,
    wire::{self, Snapshot, Update, Verdict, Verdicts},
};
use crate::{
    command::Command,
    feed::{Feed, Key, Notice},
    frame::Frame,
    rules::Rules,
    state::Envelope,
    world::{Checkpoint, World},
};

/// A player's copy of a [`Server`](super::Server)'s world, with their own requests run in advance.
///
/// Each tick: [`receive`](Self::receive) what has arrived, [`predict`](Self::predict) what the player
/// does, [`step`](Self::step), send the [`message`](Self::message), and take out the
/// [`notices`](Self::notices) and [`verdicts`](Self::verdicts).
#[derive(Debug)]
pub struct Client {
    pub(super) world: World,
    pub(super) limits: ServerLimits,
    /// The world at the confirmed tick; none while waiting for a snapshot.
    pub(super) confirmed: Option<Checkpoint>,
    pub(super) decided: Verdicts,
    /// The requests after the last decided one, by key.
    pub(super) undecided: VecDeque<Undecided>,
    /// The places of requests among the open frame's commands.
    pub(super) open_keys: Vec<(usize, Key)>,
    feed: Feed,
    verdicts: VecDeque<(Key, Verdict)>,
}

/// What came of a message from the server.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Received {
    /// This frame is final.
    Confirmed(Frame),
    /// The tick ran to another checksum than the server's. The client asks for a snapshot.
    Mismatch,
    /// The client cannot use updates until the snapshot that it asks for arrives.
    Waiting,
    /// A snapshot held this world, with nothing predicted in it, and the client goes on from there.
    /// The events of the ticks in between are lost: rebuild what is shown, as on joining.
    Restored(Box<World>),
    /// Its tick was final already.
    Duplicate,
}

impl Client {
    /// Starts from the server's first message, at the server's tick. Step it until it is ahead by a
    /// round trip, so that its requests arrive in time.
    ///
    /// # Errors
    ///
    /// The message is damaged or not the first, or the server has other rules.
    pub fn join(rules: &Rules, message: &[u8]) -> Result<Self, MessageError> {
        let update = Update::decode(message)?;
        let snapshot = update.snapshot.as_ref().ok_or(MessageError::NoSnapshot)?;
        if snapshot.verdicts.decided != 0 {
            return Err(MessageError::NoSnapshot);
        }
        let (mut world, mut feed) = (restore(rules, snapshot, &update)?, Feed::new());
        feed.skip_to(world.tick());
        let (confirmed, limits) = (Some(world.checkpoint()), snapshot.limits);
        let (decided, undecided, open_keys, verdicts) = Default::default();
        Ok(Self { world, limits, confirmed, decided, undecided, open_keys, feed, verdicts })
    }

    /// The predicted world: the one to draw.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The last tick that the server has vouched for.
    pub fn confirmed_tick(&self) -> u64 {
        self.feed.confirmed_tick()
    }

    /// Moves the predicted world on one tick.
    pub fn step(&mut self) {
        if self.world.tick() - self.confirmed_tick() >= u64::from(self.limits.history) {
            self.confirmed = None;
        }
        let frame = self.world.step();
        // Without a confirmed tick to go back to, no frame can become final.
        if self.confirmed.is_some() {
            self.feed.push_keyed(frame, &self.open_keys);
        }
        self.open_keys.clear();
    }

    /// Takes one of the server's [`messages`](super::Server::messages): goes back to the confirmed tick,
    /// runs what the server ran, and predicts its way to the present again.
    ///
    /// # Errors
    ///
    /// The message is damaged, or of another version of the protocol. Nothing has then changed.
    pub fn receive(&mut self, message: &[u8]) -> Result<Received, MessageError> {
        let update = Update::decode(message)?;
        if update.tick <= self.confirmed_tick() {
            return Ok(Received::Duplicate);
        }
        let is_next = update.tick == self.confirmed_tick() + 1;
        match (self.confirmed.filter(|_| is_next), &update.snapshot) {
            (Some(confirmed), _) => self.follow(&confirmed, &update),
            (None, Some(snapshot)) => self.start_over(snapshot, &update),
            (None, None) => {
                self.confirmed = None;
                Ok(Received::Waiting)
            }
        }
    }

    fn follow(&mut self, from: &Checkpoint, update: &Update<'_>) -> Result<Received, MessageError> {
        let commands: Vec<Command> = wire::decode(update.commands)?;
        let expected = self.undecided.iter().map(|request| request.key);
        let decided = update.decisions.iter().map(|decision| decision.key);
        if !decided.eq(expected.take(update.decisions.len())) {
            return Err(MessageError::Malformed);
        }
        let present = self.world.tick();
        self.confirmed = None;
        if self.world.rewind(from).is_err() {
            return Ok(Received::Waiting);
        }
        // What the server's world refused, this one must refuse too: it may spend a roll.
        commands.into_iter().for_each(|command| drop(self.world.run(command)));
        self.world.attach(update.attachment);
        let frame = self.world.step();
        let mut received = Received::Mismatch;
        if frame.checksum() == Some(update.checksum) {
            let keys = update.decisions.iter().filter_map(|it| Some((it.place?, it.key)));
            self.feed.push_keyed(frame, &keys.collect::<Vec<_>>());
            received = self.feed.confirm(update.tick).pop().map_or(received, Received::Confirmed);
            update.decisions.iter().for_each(|decision| self.decide(decision.verdict));
            self.confirmed = Some(self.world.checkpoint());
        }
        self.predict_to(present);
        Ok(received)
    }

    fn start_over(
        &mut self,
        snapshot: &Snapshot<'_>,
        update: &Update<'_>,
    ) -> Result<Received, MessageError> {
        let (world, tick) = (restore(self.world.rules(), snapshot, update)?, update.tick);
        let known = self.undecided.iter().map_while(|request| snapshot.verdicts.get(request.key));
        let verdicts: Vec<_> = known.collect();
        let decided = self.decided.decided + verdicts.len() as u64;
        if world.tick() != tick || decided != snapshot.verdicts.decided {
            return Err(MessageError::Malformed);
        }
        // A client that ran on while the server stood still must drop back, or it is lost again at once.
        let present = self.world.tick().min(tick + u64::from(snapshot.limits.history / 2));
        let restored = Received::Restored(world.clone().into());
        (self.world, self.limits) = (world, snapshot.limits);
        self.confirmed = Some(self.world.checkpoint());
        self.feed.skip_to(tick);
        verdicts.into_iter().for_each(|verdict| self.decide(verdict));
        self.predict_to(present);
        Ok(restored)
    }

    /// Ends the oldest undecided request.
    fn decide(&mut self, verdict: Verdict) {
        self.undecided.pop_front();
        let key = self.decided.push(verdict, &self.limits);
        self.feed.cancel_key(key);
        self.verdicts.push_back((key, verdict));
        // The server forgets old verdicts, and takes a parent that it has forgotten for rejected.
        if verdict.is_ok() {
            self.undecided
                .iter_mut()
                .for_each(|request| _ = request.parent.take_if(|it| *it == key));
        }
    }

    /// Runs each undecided request again: at its tick, or at once if that has passed.
    fn predict_to(&mut self, present: u64) {
        self.open_keys.clear();
        for place in 0..self.undecided.len() {
            while self.world.tick() + 1 < self.undecided[place].tick.min(present + 1) {
                self.step();
            }
            self.predict_again(place);
        }
        while self.world.tick() < present {
            self.step();
        }
    }

    /// Takes out what there is to tell of events, as [`Feed::notices`] does.
    pub fn notices(&mut self) -> impl Iterator<Item = Notice> {
        self.feed.notices()
    }

    /// Takes out how requests have ended. Each key comes once, in order.
    pub fn verdicts(&mut self) -> impl Iterator<Item = (Key, Result<(), Rejection>)> {
        core::iter::from_fn(|| self.verdicts.pop_front())
    }
}

/// The server's world, under the rules that came with it, or else under `own`.
fn restore(
    own: &Rules,
    snapshot: &Snapshot<'_>,
    update: &Update<'_>,
) -> Result<World, MessageError> {
    let sent = update.rules.as_ref().filter(|rules| rules.fingerprint() != own.fingerprint());
    let sent = sent.and_then(|rules| rules.load(Some(own)).ok());
    let (rules, envelope) = (sent.as_ref().unwrap_or(own), Envelope::of_snapshot(snapshot.world)?);
    // A save of an earlier behaviour number opens, but a server of one would compute other results.
    if envelope.fingerprint != rules.fingerprint() {
        return Err(envelope.other_rules(rules).into());
    }
    let builder = World::builder(rules).history(snapshot.limits.history.into());
    Ok(builder.restore(snapshot.world)?)
}
