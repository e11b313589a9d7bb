//! One machine's part in a match.

mod post;

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
};

use serde::de::DeserializeOwned;
use tickwright::{Command, Frame, Notice, World};
use tickwright_replay::RecordError;

use crate::{
    Game, Halt, IssueError, Progress,
    error::ggrs_failed,
    following::{Audience, Follower},
    history::Backlog,
    limits::MAX_TICKS,
    link::Link,
    mail::Outbox,
    options::{Options, Role},
    packet::{Epoch, Turn},
    pieces::Line,
    roster::Roster,
    slot::{Padded, Slot},
    timeline::Timeline,
    welcome::ReadGame,
};

/// A world and a [`Game`], kept in step with those on other machines.
///
/// Each tick: [`receive`](Self::receive) what has arrived, [`advance`](Self::advance), send the
/// [`packets`](Self::packets), and take out the [`notices`](Self::notices).
pub struct Session<G> {
    role: Role,
    timeline: Timeline<G>,
    roster: Roster,
    audience: Audience,
    options: Options,
    stage: Stage<G>,
    /// Known once this machine has been asked to join.
    read_game: Option<ReadGame<G>>,
    /// By local player.
    outboxes: BTreeMap<usize, Outbox>,
    halt: Option<Halt>,
    is_over: bool,
    /// Counts the rounds of packets.
    serial: u64,
    lines: BTreeMap<usize, Line>,
    /// Machines that are not served, but have written and must be told so.
    owed: BTreeSet<usize>,
}

enum Stage<G> {
    /// The players' machines are agreeing where to start from.
    Gathering(Backlog),
    Playing(Link),
    /// As a spectator, or as a player who is not yet in the match.
    Following(Box<Follower<G>>),
}

impl<G: Game> Session<G> {
    pub(crate) fn new(
        role: Role,
        timeline: Timeline<G>,
        roster: Roster,
        audience: Audience,
        options: Options,
    ) -> Self {
        let locals = roster.machines.iter().enumerate().filter(|it| roster.me == Some(*it.1));
        let outboxes = locals.map(|(player, _)| (player, Outbox::default())).collect();
        let stage = match role {
            Role::Player { .. } => Stage::Gathering(Backlog::default()),
            Role::Spectator { host } => {
                Stage::Following(Follower::spectator(host, options.playback_buffer, None).into())
            }
        };
        Self {
            role,
            timeline,
            roster,
            audience,
            options,
            stage,
            read_game: None,
            outboxes,
            halt: None,
            is_over: false,
            serial: 0,
            lines: BTreeMap::new(),
            owed: BTreeSet::new(),
        }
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
        self.halt.clone().map_or(Ok(()), Err)?;
        let result = match &mut self.stage {
            Stage::Following(follower) => {
                let followed = follower.advance(&mut self.timeline, &mut self.roster);
                followed.map(|progress| self.after_following(progress))
            }
            Stage::Gathering(_) | Stage::Playing(_) => self.play(input),
        };
        result.inspect_err(|halt| self.stop(halt.clone()))
    }

    fn after_following(&mut self, progress: Option<Progress>) -> Progress {
        if progress.is_none() {
            self.ask_to_join();
        } else if self.roster.sponsor.is_some() {
            self.stage = Stage::Gathering(Backlog::default());
        }
        progress.unwrap_or(Progress::Gathering)
    }

    fn play(
        &mut self,
        mut input: impl FnMut(usize, &World, &G) -> G::Input,
    ) -> Result<Progress, Halt> {
        self.roster.call(self.end())?;
        // The others may have gone on from an earlier tick than the sponsor had confirmed.
        if self.roster.sponsor.is_some_and(|sponsor| !self.roster.is_present(sponsor)) {
            self.ask_to_join();
            return Ok(Progress::Gathering);
        }
        self.audience.call(&mut self.timeline, &mut self.roster)?;
        self.gather()?;
        let Self { timeline, options, outboxes, .. } = self;
        let mut progress = Progress::Gathering;
        if let Stage::Playing(link) = &mut self.stage {
            let ask = |player, timeline: &Timeline<G>| {
                let input = input(player, &timeline.world, timeline.game());
                let input = Padded::encode(&input, player)?;
                let chunk = outboxes.get_mut(&player).map(Outbox::next).unwrap_or_default();
                Ok(Slot { input, chunk })
            };
            progress = link.advance(timeline, options, ask)?;
            outboxes.iter_mut().for_each(|(&player, it)| it.forget(timeline.applied(player)));
        }
        self.roster.compare(timeline)?;
        let all_have = |end| self.roster.all_confirmed(end) && self.audience.all_have(end);
        self.is_over = self.is_over || self.end().is_some_and(all_have);
        Ok(if self.is_over { Progress::Over } else { progress })
    }

    fn end(&self) -> Option<u64> {
        self.timeline.has_ended().then_some(self.timeline.confirmed)
    }

    fn link(&self) -> Option<&Link> {
        match &self.stage {
            Stage::Playing(link) => Some(link),
            Stage::Gathering(_) | Stage::Following(_) => None,
        }
    }

    fn epoch(&self) -> Epoch {
        let turns = self.roster.turns();
        let base = match &self.stage {
            Stage::Playing(link) if link.epoch.turns == turns => link.epoch.base,
            // The others may start from the tick that is named, so none that is in hand is left out.
            Stage::Gathering(backlog) => backlog.end(&self.timeline),
            Stage::Playing(_) | Stage::Following(_) => self.timeline.confirmed,
        };
        Epoch { turns, base }
    }

    /// Ends the GGRS session if someone has left or joined, and starts one once all stand at one tick.
    fn gather(&mut self) -> Result<(), Halt> {
        if self.link().is_some_and(|link| link.epoch.turns != self.roster.turns()) {
            self.stage = Stage::Gathering(Backlog::default());
        }
        let Stage::Gathering(backlog) = &mut self.stage else { return Ok(()) };
        self.timeline.return_to_confirmed()?;
        backlog.play(&mut self.timeline, usize::MAX)?;
        let epoch = self.epoch();
        let Self { timeline, roster, options, stage, outboxes, .. } = self;
        if roster.all_ready_for(&epoch) {
            *stage = Stage::Playing(Link::start(epoch, roster, options).map_err(ggrs_failed)?);
            outboxes.iter_mut().for_each(|(&player, it)| it.resume(timeline.applied(player)));
            roster.sponsor = None;
            timeline.begin_recording();
        }
        Ok(())
    }

    fn stop(&mut self, halt: Halt) {
        let is_desync = matches!(halt, Halt::Desync { .. });
        self.timeline.stop(is_desync);
        // After any other halt the rest can play on, and need not wait to find that out.
        if let Some(me) = self.roster.me.filter(|_| !is_desync) {
            self.roster.remove(me);
        }
        if self.link().is_some() {
            self.stage = Stage::Gathering(Backlog::default());
        }
        self.halt = Some(halt);
    }

    /// Gives up this machine's own state of the match, and asks the others for theirs. Call it once,
    /// after [`Halt::Dropped`] or [`Halt::HostLost`], or when this machine has lost its connection and
    /// plays on alone. The others do nothing, and play on while the state is sent.
    ///
    /// [`advance`](Self::advance) then gives [`Progress::Gathering`] for as long as nobody answers, and
    /// [`Progress::Restored`] when the state has come. Commands that were waiting are dropped, the
    /// replay ends, and this machine's spectators must rejoin too. If all players are on this machine,
    /// nothing happens.
    pub fn rejoin(&mut self)
    where
        G: DeserializeOwned,
    {
        if self.roster.others().next().is_some() {
            self.read_game = Some(|bytes| postcard::from_bytes(bytes));
            self.outboxes.values_mut().for_each(|outbox| *outbox = Outbox::of_joiner());
            (self.halt, self.is_over) = (None, false);
            self.ask_to_join();
        }
    }

    fn ask_to_join(&mut self) {
        let Some(read_game) = self.read_game else { return };
        self.roster.withdraw();
        self.audience.dismiss_all();
        self.timeline.keep_from = None;
        self.stage = Stage::Following(Box::new(match self.role {
            Role::Player { .. } => Follower::player(read_game),
            Role::Spectator { host } => {
                Follower::spectator(host, self.options.playback_buffer, Some(read_game))
            }
        }));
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

    /// Goes on without a machine, at once. It may [`rejoin`](Self::rejoin). To leave, give this machine's
    /// own number, and advance and send the packets once more.
    pub fn disconnect(&mut self, machine: usize) {
        self.roster.remove(machine);
        self.audience.dismiss(machine);
    }

    /// Goes on without a machine, for good. A player's machine is refused by all the others too.
    pub fn ban(&mut self, machine: usize) {
        self.roster.raise(machine, Turn::BANNED);
        self.audience.ban(machine);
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

    /// Ends the replay, and gives the world and the game at the confirmed tick. The replay ends in that
    /// world, even if a halt came between commands and their step.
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
