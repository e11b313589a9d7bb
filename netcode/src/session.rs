//! One machine's part in a match.

use std::{collections::BTreeMap, fmt};

use tickwright::{Command, Frame, Notice, World};
use tickwright_replay::RecordError;

use crate::{
    Game, Halt, IssueError, SessionBuilder,
    builder::{MAX_TICKS, Options},
    error::ggrs_failed,
    link::Link,
    mail::Outbox,
    packet::{Epoch, Note, Packet, Unreadable},
    roster::{Role, Roster},
    slot::{Padded, Slot},
    timeline::Timeline,
};

/// A world and a [`Game`], kept in step with those on other machines.
///
/// Each tick: [`receive`](Self::receive) what has arrived, [`advance`](Self::advance), send the
/// [`packets`](Self::packets), and take out the [`notices`](Self::notices).
pub struct Session<G> {
    timeline: Timeline<G>,
    roster: Roster,
    options: Options,
    /// None while the machines are agreeing where to start from.
    link: Option<Link>,
    /// By local player.
    outboxes: BTreeMap<usize, Outbox>,
    halt: Option<Halt>,
    serial: u64,
}

/// What came of a call of [`Session::advance`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Progress {
    /// The machines are finding one another: at the start, or after one has left.
    Gathering,
    /// No new tick ran: inputs are missing, or this machine is ahead of the others.
    Waiting,
    /// The match moved on.
    Advanced,
    /// The game [is over](Game::is_over), and every machine has confirmed its last tick.
    Over,
}

impl<G: Game> Session<G> {
    /// Chooses a session's options, then starts it. All machines must give the same world and game; the
    /// world may be at any tick.
    pub fn builder(world: World, game: G) -> SessionBuilder<G> {
        SessionBuilder::new(world, game)
    }

    pub(crate) fn new(timeline: Timeline<G>, roster: Roster, options: Options) -> Self {
        let locals = roster.present().filter(|&(_, me)| roster.role == Role::Player { me });
        let outboxes = locals.map(|(player, _)| (player, Outbox::default())).collect();
        Self { timeline, roster, options, link: None, outboxes, halt: None, serial: 0 }
    }

    /// Takes a packet from another machine. Gives false if it is damaged, from a machine that is not
    /// in the match, or in [another version](Halt::OtherVersion) of the protocol.
    pub fn receive(&mut self, from: usize, packet: &[u8]) -> bool {
        let Packet { note, messages } = match Packet::decode(packet) {
            Ok(packet) => packet,
            Err(Unreadable::Damaged) => return false,
            Err(Unreadable::OtherVersion(version)) => {
                self.roster.hear_other_version(from, version);
                return false;
            }
        };
        let link = self.link.as_ref().filter(|link| link.epoch == note.epoch);
        let is_member = self.roster.hear(from, note);
        if let Some(link) = link.filter(|_| is_member) {
            link.wires.deliver(from, messages);
        }
        is_member
    }

    /// Rolls back if a guess was wrong, and runs the next tick if it may. Call it at the tick rate.
    ///
    /// `input` is asked for each local player's input only when that will be used, so none is lost.
    ///
    /// # Errors
    ///
    /// If the match cannot go on. Every later call gives the same [`Halt`]; go on sending the packets
    /// for a moment, so that the other machines learn of it.
    pub fn advance(
        &mut self,
        input: impl FnMut(usize, &World, &G) -> G::Input,
    ) -> Result<Progress, Halt> {
        self.timeline.frames.clear();
        self.notices().for_each(drop);
        match self.halt.clone() {
            Some(halt) => Err(halt),
            None => self.play(input).inspect_err(|halt| self.stop(halt.clone())),
        }
    }

    fn play(
        &mut self,
        mut input: impl FnMut(usize, &World, &G) -> G::Input,
    ) -> Result<Progress, Halt> {
        self.roster.call(self.end())?;
        self.gather()?;
        let Self { timeline, roster, options, outboxes, .. } = self;
        let ask = |player, timeline: &Timeline<G>| {
            let input = Padded::encode(&input(player, &timeline.world, timeline.game()))?;
            Ok(Slot {
                input,
                chunk: outboxes.get_mut(&player).map(Outbox::next).unwrap_or_default(),
            })
        };
        let progress = match &mut self.link {
            Some(link) => link.advance(timeline, roster, options, ask)?,
            None => Progress::Gathering,
        };
        outboxes.iter_mut().for_each(|(&player, outbox)| outbox.forget(timeline.applied(player)));
        roster.compare(timeline)?;
        let is_over = self.end().is_some_and(|end| self.roster.all_confirmed(end));
        Ok(if is_over { Progress::Over } else { progress })
    }

    fn end(&self) -> Option<u64> {
        self.timeline.has_ended().then_some(self.timeline.confirmed)
    }

    fn epoch(&self) -> Epoch {
        let base = self.link.as_ref().map_or(self.timeline.confirmed, |link| link.epoch.base);
        Epoch { gone: self.roster.gone.clone(), base }
    }

    /// Ends the GGRS session if someone has left, and starts one once all stand at the same tick.
    fn gather(&mut self) -> Result<(), Halt> {
        let Self { timeline, roster, .. } = self;
        let is_stale = |link: &mut Link| {
            link.epoch.gone != roster.gone
                || roster.host().is_some_and(|host| host.epoch.base > link.epoch.base)
        };
        self.link.take_if(is_stale);
        if self.link.is_some() {
            return Ok(());
        }
        timeline.return_to_confirmed()?;
        while !timeline.has_ended()
            && let Some(inputs) = roster.inputs_of(timeline.confirmed + 1)
        {
            timeline.advance(inputs)?;
            timeline.confirm(timeline.confirmed + 1);
        }
        self.outboxes.iter_mut().for_each(|(&player, it)| it.resume(timeline.applied(player)));
        let epoch = self.epoch();
        if self.roster.all_ready_for(&epoch) {
            self.link = Some(Link::start(epoch, &self.roster, &self.options).map_err(ggrs_failed)?);
        }
        Ok(())
    }

    fn stop(&mut self, halt: Halt) {
        self.timeline.stop(matches!(halt, Halt::Desync { .. }));
        // After any other halt the rest can play on, and need not wait to find that out.
        if let Role::Player { me } = self.roster.role
            && !matches!(halt, Halt::Desync { .. })
        {
            self.roster.remove(me);
        }
        (self.link, self.halt) = (None, Some(halt));
    }

    /// What to send now: one packet for each other machine, with its number. Take them after each
    /// [`advance`](Self::advance).
    pub fn packets(&mut self) -> Vec<(usize, Vec<u8>)> {
        self.serial += 1;
        let (epoch, check) = (self.epoch(), self.timeline.check(self.timeline.confirmed));
        let desync = match self.halt {
            Some(Halt::Desync { desync, .. }) => Some((desync.tick, desync.world, desync.game)),
            _ => None,
        };
        let recipients = self.roster.recipients(&self.timeline, epoch.base);
        let (serial, terms) = (self.serial, self.roster.terms);
        let write = |(to, history)| {
            let (epoch, dismissed) = (epoch.clone(), !self.roster.talks_with(to));
            let note = Note { serial, terms, epoch, check, desync, dismissed, history };
            let messages =
                self.link.as_ref().map(|link| link.wires.collect(to)).unwrap_or_default();
            (to, Packet { note, messages }.encode())
        };
        recipients.into_iter().map(write).collect()
    }

    /// Sends a command inside a local player's inputs. It runs exactly once on every machine, before
    /// [`Game::tick`] and in player order, if [`Game::allows`] it.
    ///
    /// It must not name an entity whose spawn is not confirmed: a rollback may give that id to another.
    ///
    /// # Errors
    ///
    /// If the player is not on this machine, the command is too large or names what the rules lack, or
    /// too many are waiting. It is then not sent.
    pub fn issue(&mut self, player: usize, command: Command) -> Result<(), IssueError> {
        let outbox = self.outboxes.get_mut(&player).ok_or(IssueError::NotLocal)?;
        outbox.push(&command.resolve(self.timeline.world.rules())?)
    }

    /// Changes the input delay, up to 30 ticks, as soon as GGRS safely can. Raising it repeats an input.
    pub fn set_input_delay(&mut self, ticks: usize) {
        self.options.delay = ticks.min(MAX_TICKS);
    }

    /// Goes on without a machine, at once. To leave, give this machine's own number, and advance and
    /// send the packets once more.
    pub fn disconnect(&mut self, machine: usize) {
        self.roster.remove(machine);
    }

    /// The predicted world: the one to draw.
    pub fn world(&self) -> &World {
        &self.timeline.world
    }

    /// The game's own state, at the same tick as the world.
    pub fn game(&self) -> &G {
        self.timeline.game()
    }

    /// The last tick that is final.
    pub fn confirmed_tick(&self) -> u64 {
        self.timeline.confirmed
    }

    /// The frames that the last [`advance`](Self::advance) made final.
    pub fn confirmed_frames(&self) -> &[Frame] {
        &self.timeline.frames
    }

    /// Takes out what the last [`advance`](Self::advance) has to tell of events, as
    /// [`Feed::notices`](tickwright::Feed::notices) does. The next one drops any that are left.
    pub fn notices(&mut self) -> impl Iterator<Item = Notice> {
        self.timeline.feed.notices()
    }

    /// How many times it has rolled back.
    pub fn rollbacks(&self) -> u64 {
        self.timeline.rollbacks
    }

    /// Ends the replay at the confirmed tick, and lets the match go on.
    ///
    /// # Errors
    ///
    /// If recording failed, now or in mid-match.
    pub fn end_recording(&mut self) -> Result<(), RecordError> {
        self.timeline.end_recording()
    }

    /// Ends the replay, and gives the world and the game at the confirmed tick: what a new session with
    /// other players starts from. The replay ends in that world, even if a halt came between commands and
    /// their step.
    ///
    /// # Errors
    ///
    /// If recording failed, now or in mid-match. To have the world even then, call
    /// [`end_recording`](Self::end_recording) first.
    pub fn finish(self) -> Result<(World, G), RecordError> {
        self.timeline.finish()
    }
}

impl<G> fmt::Debug for Session<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut session = f.debug_struct("Session");
        session.field("world", &self.timeline.world).field("confirmed", &self.timeline.confirmed);
        session.field("halt", &self.halt).finish_non_exhaustive()
    }
}
