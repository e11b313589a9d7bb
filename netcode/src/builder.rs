//! A session's options.

use std::{fmt, io::Write};

use tickwright::World;
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    Game, Session, StartError,
    packet::Terms,
    roster::{Role, Roster},
    timeline::{Timeline, Writer},
};

/// The longest prediction window and input delay. GGRS holds 128 inputs of a player.
pub(crate) const MAX_TICKS: usize = 30;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Options {
    pub tick_rate: usize,
    pub prediction: usize,
    pub delay: usize,
    pub sparse_saving: bool,
    pub sync_test: bool,
}

impl Options {
    /// In lockstep, an input must be sent before its tick can run.
    pub fn input_delay(&self) -> usize {
        self.delay.max(usize::from(self.prediction == 0))
    }
}

/// The options of a [`Session`]. Machines are numbered by the game, in the same way on all of them.
#[must_use]
pub struct SessionBuilder<G> {
    world: World,
    game: G,
    options: Options,
    patience: u64,
    spectators: Vec<usize>,
    writer: Option<Writer>,
}

impl<G: Game> SessionBuilder<G> {
    pub(crate) fn new(world: World, game: G) -> Self {
        let rate = world.rules().tick_rate();
        let (tick_rate, patience) = (rate as usize, (2 * u64::from(rate)).max(20));
        let options =
            Options { tick_rate, prediction: 8, delay: 2, sparse_saving: false, sync_test: false };
        Self { world, game, options, patience, spectators: Vec::new(), writer: None }
    }

    /// How many ticks may run on guessed inputs, up to 30; 8 if not given. 0 is lockstep.
    pub fn prediction(mut self, ticks: usize) -> Self {
        self.options.prediction = ticks;
        self
    }

    /// How many ticks pass before a local input counts, up to 30; 2 if not given. In lockstep it is at
    /// least 1, and the match slows down unless it covers the latency.
    pub fn input_delay(mut self, ticks: usize) -> Self {
        self.options.delay = ticks;
        self
    }

    /// Saves only confirmed ticks, and rolls back further: for a game that is dearer to clone than to run.
    pub fn sparse_saving(mut self, on: bool) -> Self {
        self.options.sparse_saving = on;
        self
    }

    /// After how many calls of [`Session::advance`] without a packet a machine has left; two seconds'
    /// worth if not given. One that has never been heard from is waited for without end.
    pub fn patience(self, ticks: u64) -> Self {
        Self { patience: ticks, ..self }
    }

    /// Lets a machine [`watch`](Self::watch) through this one.
    pub fn spectator(mut self, machine: usize) -> Self {
        self.spectators.push(machine);
        self
    }

    /// Writes a replay of the confirmed ticks. [`Session::finish`] ends it. The world must keep its
    /// checksums on.
    pub fn record(self, writer: impl Write + Send + Sync + 'static) -> Self {
        Self { writer: Some(Box::new(writer)), ..self }
    }

    /// Plays as machine `me`. `players` has each player's machine: `[0, 1]` is a duel, and `[0, 0, 1]`
    /// puts two players on one couch.
    ///
    /// # Errors
    ///
    /// If no player is on this machine or one is on a spectator's, an option is past its limit, the
    /// world's history is too short, the game does not serialise, or the replay cannot be begun.
    pub fn play(self, players: &[usize], me: usize) -> Result<Session<G>, StartError> {
        if !players.contains(&me) {
            return Err(misfit("no player is on this machine: use `watch`"));
        }
        if self.spectators.iter().any(|spectator| players.contains(spectator)) {
            return Err(misfit("a player's machine cannot be a spectator too"));
        }
        self.start(players, Role::Player { me })
    }

    /// Follows the confirmed ticks of a player's machine, which must name this one as its
    /// [`spectator`](Self::spectator).
    ///
    /// # Errors
    ///
    /// If no player is on `host`, or this machine has spectators; otherwise as [`play`](Self::play).
    pub fn watch(self, players: &[usize], host: usize) -> Result<Session<G>, StartError> {
        if !players.contains(&host) {
            return Err(misfit("a spectator's host must be a player's machine"));
        }
        if !self.spectators.is_empty() {
            return Err(misfit("a spectator cannot have spectators of its own"));
        }
        self.prediction(0).start(players, Role::Spectator { host })
    }

    /// Plays alone, with so many local players. Every tick rolls back by the
    /// [`prediction`](Self::prediction) window, at least 2, and each must then go as before.
    ///
    /// # Errors
    ///
    /// If there are no players; otherwise as [`play`](Self::play).
    pub fn sync_test(mut self, players: usize) -> Result<Session<G>, StartError> {
        if players == 0 {
            return Err(misfit("a sync test needs a player"));
        }
        self.options.sync_test = true;
        self.options.prediction = self.options.prediction.max(2);
        self.spectators.clear();
        self.play(&vec![0; players], 0)
    }

    fn start(self, players: &[usize], role: Role) -> Result<Session<G>, StartError> {
        let Self { world, game, options, patience, spectators, writer } = self;
        if options.prediction.max(options.delay) > MAX_TICKS {
            return Err(StartError::TooLong);
        }
        let needed = options.prediction as u64 + 1;
        if world.history() < needed {
            return Err(StartError::History { needed });
        }
        let fingerprint = world.rules().fingerprint();
        let mut timeline = Timeline::new(world, game, players.len())?;
        writer.map(|writer| timeline.record(writer)).transpose()?;
        let start = postcard::to_allocvec(&(timeline.check(timeline.confirmed), players));
        let terms = Terms { fingerprint, start: xxh3_64(&start.unwrap_or_default()) };
        Ok(Session::new(
            timeline,
            Roster::new(role, players, &spectators, terms, patience),
            options,
        ))
    }
}

fn misfit(cause: &str) -> StartError {
    StartError::Machines { cause: cause.into() }
}

impl<G> fmt::Debug for SessionBuilder<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SessionBuilder").field("options", &self.options).finish_non_exhaustive()
    }
}
