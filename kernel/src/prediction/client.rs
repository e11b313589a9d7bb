//! A world that runs ahead of the server's, and is corrected by it.

use alloc::{boxed::Box, collections::VecDeque, vec::Vec};

use super::{
    MessageError, Rejection, ServerLimits,
    clock::Clock,
    mirror::{Mirror, Staged},
    requests::Undecided,
    wire::{Start, Update, Verdict, Verdicts},
};
use crate::{
    command::{Command, Refusal},
    feed::{Feed, Key, Notice},
    frame::Frame,
    rules::Rules,
    state::SnapshotError,
    world::{Checkpoint, Preview, World},
};

/// What a player may see of a [`Server`](super::Server)'s world, with their own requests run in advance.
///
/// Each tick: [`receive`](Self::receive) what has arrived, [`predict`](Self::predict) what the player
/// does, [`step`](Self::step) as often as [`ticks_due`](Self::ticks_due) says, send the [`message`](Self::message), and take out the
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
    /// The latest tick of which an update has come, even one that was of no use.
    pub(super) heard: u64,
    pub(super) clock: Clock,
    mirror: Mirror,
    feed: Feed,
    verdicts: VecDeque<(Key, Verdict)>,
}

/// What came of a message from the server.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Received {
    /// This frame is final. It has the events that this client sees, the commands that it asked for
    /// itself, and the checksum of its view.
    Confirmed(Frame),
    /// The update led to another view than the server has of this client. The client asks for a snapshot.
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
    /// Starts from the server's first message, at the server's tick. [`ticks_due`](Self::ticks_due) then
    /// takes it a round trip ahead, so that its requests arrive in time.
    ///
    /// # Errors
    ///
    /// The message is damaged or not the first, or the server has other rules.
    pub fn join(rules: &Rules, message: &[u8]) -> Result<Self, MessageError> {
        let update = decode(message)?;
        let start = update.start.as_ref().filter(|start| start.verdicts.decided == 0);
        let start = start.ok_or(MessageError::NoSnapshot)?;
        let ((mut world, mirror), mut feed) = (restore(rules, start, &update)?, Feed::of_client());
        feed.skip_to(world.tick());
        let (decided, undecided, open_keys, clock, verdicts) = Default::default();
        Ok(Self {
            confirmed: Some(world.checkpoint()),
            limits: start.limits,
            heard: update.tick,
            world,
            decided,
            undecided,
            open_keys,
            clock,
            mirror,
            feed,
            verdicts,
        })
    }

    /// The predicted world: the one to draw.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// As [`World::preview`].
    ///
    /// # Errors
    ///
    /// As there.
    pub fn preview(&mut self, command: &Command) -> Result<Preview, Refusal> {
        self.world.preview(command)
    }

    /// As [`World::preview_over`].
    ///
    /// # Errors
    ///
    /// As there.
    pub fn preview_over(&mut self, command: &Command, ticks: u32) -> Result<Preview, Refusal> {
        self.world.preview_over(command, ticks)
    }

    /// The last tick that the server has vouched for.
    pub fn confirmed_tick(&self) -> u64 {
        self.feed.confirmed_tick()
    }

    /// How many times to [`step`](Self::step) now, so that requests reach the server just in time. Call it
    /// once for each tick of the game's own clock, before sending the [`message`](Self::message).
    ///
    /// It is mostly 1, and at most 8. It measures the round trip by itself, follows it as it changes, and
    /// gives 0 rather than outrun the [history](ServerLimits::history) when the server is silent.
    pub fn ticks_due(&mut self) -> u32 {
        self.clock.steps(self.world.tick(), self.confirmed_tick() + u64::from(self.limits.history))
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
    /// takes what has changed, and predicts its way to the present again.
    ///
    /// # Errors
    ///
    /// The message is damaged, or of another version of the protocol. Nothing has then changed.
    pub fn receive(&mut self, message: &[u8]) -> Result<Received, MessageError> {
        let update = decode(message)?;
        if update.tick <= self.confirmed_tick() {
            return Ok(Received::Duplicate);
        }
        let is_next = update.tick == self.confirmed_tick() + 1;
        let received = match (&update.start, self.confirmed.filter(|_| is_next)) {
            (Some(start), _) => self.start_over(start, &update)?,
            (None, Some(confirmed)) => self.follow(&confirmed, &update)?,
            (None, None) => self.lose_track(Received::Waiting),
        };
        self.heard = self.heard.max(update.tick);
        update.ping.into_iter().for_each(|beat| self.clock.hear(beat, update.tick));
        Ok(received)
    }

    fn lose_track(&mut self, received: Received) -> Received {
        self.confirmed = None;
        received
    }

    fn follow(&mut self, from: &Checkpoint, update: &Update<'_>) -> Result<Received, MessageError> {
        let (own, tick) = (self.world.rules(), update.tick);
        let reloaded = update.rules.as_ref().map(|sent| {
            sent.load(Some(own)).map_err(|_| other_rules(sent.fingerprint(), own.behaviour(), own))
        });
        let reloaded = reloaded.transpose()?;
        let rules = reloaded.as_ref().unwrap_or(own);
        // Its check holds, so it was written for a client that had seen something else.
        let staged = self.mirror.read(rules, tick, update.bits);
        let Some(Staged { next, events }) =
            staged.filter(|it| update.has_checksum(it.next.checksum))
        else {
            return Ok(self.lose_track(Received::Mismatch));
        };
        let changes = self.mirror.develop(&next, reloaded.is_some(), (rules, tick));
        let mut frame = update.frame(next.checksum);
        frame.events = events;
        let keys = self.add_requests(update, &mut frame);
        let (changes, keys) = changes.zip(keys).ok_or(MessageError::Malformed)?;

        let present = self.world.tick();
        match reloaded {
            Some(rules) => self.world = World::for_client(&rules, self.limits.history.into()),
            None if self.world.rewind(from).is_ok() => {}
            None => return Ok(self.lose_track(Received::Waiting)),
        }
        self.feed.push_keyed(&frame, &keys);
        self.feed.confirm(tick);
        self.world.take_update(frame.clone(), changes);
        self.mirror.take(next);
        update.decisions.iter().for_each(|decision| self.decide(decision.verdict));
        self.confirmed = Some(self.world.checkpoint());
        self.predict_to(present);
        Ok(Received::Confirmed(frame))
    }

    /// Gives a frame the commands of the requests that ran in it, and returns their places and keys.
    fn add_requests(&self, update: &Update<'_>, frame: &mut Frame) -> Option<Vec<(usize, Key)>> {
        let (mut requests, mut keys) = (self.undecided.iter(), Vec::new());
        for decision in update.decisions.iter() {
            let request = requests.next().filter(|request| request.key == decision.key)?;
            if let Some(span) = &decision.events {
                frame.events.get(span.clone())?;
                keys.push((frame.commands.len(), request.key));
                frame.commands.push(Command::from_bytes(&request.bytes).ok()?);
                frame.spans.push(span.clone());
            }
        }
        Some(keys)
    }

    fn start_over(&mut self, start: &Start, update: &Update<'_>) -> Result<Received, MessageError> {
        let ((world, mirror), tick) = (restore(self.world.rules(), start, update)?, update.tick);
        let known = self.undecided.iter().map_while(|request| start.verdicts.get(request.key));
        let verdicts: Vec<_> = known.collect();
        if self.decided.decided + verdicts.len() as u64 != start.verdicts.decided {
            return Err(MessageError::Malformed);
        }
        // A client that ran on while the server stood still must drop back, or it is lost again at once.
        let present = self.world.tick().min(tick + u64::from(start.limits.history / 2));
        let restored = Received::Restored(world.clone().into());
        (self.world, self.mirror, self.limits) = (world, mirror, start.limits);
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

fn decode(message: &[u8]) -> Result<Update<'_>, MessageError> {
    let update = Update::decode(message)?;
    // No match gets so far, and counting on from there must not overflow.
    if update.tick < 1 << 62 { Ok(update) } else { Err(MessageError::Malformed) }
}

impl Update<'_> {
    fn has_checksum(&self, checksum: u64) -> bool {
        // A fuzzer cannot work one out, as a hostile server can.
        self.checksum == (checksum as u32).to_le_bytes() || cfg!(fuzzing) && self.checksum[0] < 224
    }

    /// Without its commands and events.
    fn frame(&self, checksum: u64) -> Frame {
        let (tick, attachment) = (self.tick, self.attachment.into());
        Frame { tick, attachment, checksum: Some(checksum), ..Frame::default() }
    }
}

fn other_rules(found: u64, behaviour: u32, own: &Rules) -> MessageError {
    SnapshotError::OtherRules { found, expected: own.fingerprint(), behaviour }.into()
}

/// The view in a snapshot, under the rules that came with it, or else under `own`.
fn restore(
    own: &Rules,
    start: &Start,
    update: &Update<'_>,
) -> Result<(World, Mirror), MessageError> {
    // Even with the same fingerprint, they may have other texts.
    let sent = update.rules.as_ref().and_then(|rules| rules.load(Some(own)).ok());
    let rules = sent.as_ref().unwrap_or(own);
    if start.fingerprint != rules.fingerprint() {
        return Err(other_rules(start.fingerprint, start.behaviour, rules));
    }
    let mut mirror = Mirror::after(start.named);
    let next = mirror.read(rules, update.tick, update.bits).map(|staged| staged.next);
    let next = next.filter(|it| update.has_checksum(it.checksum)).ok_or(MessageError::Malformed)?;
    let changes =
        mirror.develop(&next, true, (rules, update.tick)).ok_or(MessageError::Malformed)?;
    let mut world = World::for_client(rules, start.limits.history.into());
    world.take_update(update.frame(next.checksum), changes);
    mirror.take(next);
    Ok((world, mirror))
}
