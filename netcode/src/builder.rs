//! Checks a session's options, and starts it.

use std::{collections::BTreeSet, fmt, io::Write};

use serde::de::DeserializeOwned;
use tickwright::World;
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    Game, Session, StartError,
    following::Audience,
    limits::MAX_TICKS,
    options::{Options, Role},
    packet::{MAX_MACHINES, Terms, to_bytes},
    roster::Roster,
    timeline::{Timeline, Writer},
};

/// The options of a [`Session`]. Machines are numbered by the game, in the same way on all of them.
#[must_use]
pub struct SessionBuilder<G> {
    world: World,
    game: G,
    options: Options,
    patience: u64,
    spectators: Vec<usize>,
    late: Vec<usize>,
    writer: Option<Writer>,
}

impl<G: Game> Session<G> {
    /// Chooses a session's options, then starts it. All machines must give the same world and game; the
    /// world may be at any tick.
    pub fn builder(world: World, game: G) -> SessionBuilder<G> {
        SessionBuilder::new(world, game)
    }
}

impl<G: Game> SessionBuilder<G> {
    fn new(world: World, game: G) -> Self {
        let rate = world.rules().tick_rate();
        let (tick_rate, patience) = (rate as usize, (2 * u64::from(rate)).max(20));
        let options = Options {
            tick_rate,
            prediction: 8,
            delay: 2,
            sparse_saving: false,
            sync_test: false,
            playback_buffer: (tick_rate / 10).max(2),
        };
        let (spectators, late) = Default::default();
        Self { world, game, options, patience, spectators, late, writer: None }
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
    /// worth if not given. A player who has never been heard from is waited for without end, unless
    /// [`late`](Self::late).
    pub fn patience(self, ticks: u64) -> Self {
        Self { patience: ticks, ..self }
    }

    /// Lets a machine [`watch`](Self::watch) through this one. The match does not wait for it.
    pub fn spectator(mut self, machine: usize) -> Self {
        self.spectators.push(machine);
        self
    }

    /// Starts without a machine's players, who have no input until it [`join`](Self::join)s.
    pub fn late(mut self, machine: usize) -> Self {
        self.late.push(machine);
        self
    }

    /// How many ticks a spectator keeps in hand, so that late packets do not stop its playback; a tenth
    /// of a second's worth if not given, and at least 2.
    pub fn playback_buffer(mut self, ticks: usize) -> Self {
        self.options.playback_buffer = ticks;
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
    /// If no player is on this machine or one is on a spectator's, this machine or one with no player
    /// is [`late`](Self::late), an option or the number of machines is past its limit, the world's
    /// history is too short, the game does not serialise, or the replay cannot be begun.
    pub fn play(self, players: &[usize], me: usize) -> Result<Session<G>, StartError> {
        if self.late.contains(&me) {
            return Err(misfit("this machine is late: use `join`"));
        }
        self.start(players, Role::Player { me }, false)
    }

    /// Plays as machine `me` in a match that may be under way: this machine was [`late`](Self::late),
    /// or has been started again after a crash. `players` is the match's own list.
    ///
    /// The world and game that the builder was given are [replaced](crate::Progress::Restored) with
    /// the match's. Only the world's rules and the length of its history count.
    ///
    /// # Errors
    ///
    /// If no player is on another machine; otherwise as [`play`](Self::play).
    pub fn join(self, players: &[usize], me: usize) -> Result<Session<G>, StartError>
    where
        G: DeserializeOwned,
    {
        if players.iter().all(|&machine| machine == me) {
            return Err(misfit("no player is on another machine: use `play`"));
        }
        let mut session = self.start(players, Role::Player { me }, true)?;
        session.rejoin();
        Ok(session)
    }

    /// Follows the confirmed ticks of a player's machine, which must name this one as its
    /// [`spectator`](Self::spectator).
    ///
    /// # Errors
    ///
    /// If no player is on `host`, or this machine has spectators; otherwise as [`play`](Self::play).
    pub fn watch(mut self, players: &[usize], host: usize) -> Result<Session<G>, StartError> {
        if !players.contains(&host) {
            return Err(misfit("a spectator's host must be a player's machine"));
        }
        if !self.spectators.is_empty() {
            return Err(misfit("a spectator cannot have spectators of its own"));
        }
        self.late.clear();
        self.prediction(0).start(players, Role::Spectator { host }, false)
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
        self.options.sparse_saving = false;
        (self.spectators, self.late) = Default::default();
        self.play(&vec![0; players], 0)
    }

    fn check_machines(&self, players: &[usize], role: Role) -> Result<(), StartError> {
        if role.me().is_some_and(|me| !players.contains(&me)) {
            return Err(misfit("no player is on this machine: use `watch`"));
        }
        if self.spectators.iter().any(|spectator| players.contains(spectator)) {
            return Err(misfit("a player's machine cannot be a spectator too"));
        }
        if let Some(late) = self.late.iter().find(|late| !players.contains(late)) {
            return Err(misfit(&format!(
                "machine {late} is late, but is not in the list of players"
            )));
        }
        if BTreeSet::from_iter(players).len() > MAX_MACHINES {
            return Err(misfit(&format!("players may be on at most {MAX_MACHINES} machines")));
        }
        Ok(())
    }

    fn start(self, players: &[usize], role: Role, joins: bool) -> Result<Session<G>, StartError> {
        self.check_machines(players, role)?;
        let Self { world, game, options, patience, spectators, late, writer } = self;
        if options.prediction.max(options.delay) > MAX_TICKS {
            return Err(StartError::TooLong);
        }
        let needed = options.prediction as u64 + 1;
        if world.history() < needed {
            return Err(StartError::History { needed });
        }
        let fingerprint = world.rules().fingerprint();
        // Lockstep needs no save but for its first tick.
        let is_sparse = options.sparse_saving || options.prediction == 0;
        let mut timeline = Timeline::new(world, game, players.len(), is_sparse)?;
        match writer {
            Some(writer) if !joins => timeline.record(writer)?,
            waiting => timeline.waiting_writer = waiting,
        }
        let start = xxh3_64(&to_bytes(&timeline.check(timeline.confirmed)));
        let terms = Terms { fingerprint, players: xxh3_64(&to_bytes(&players)), start };
        let mut roster = Roster::new(role.me(), players, terms, patience);
        late.into_iter().for_each(|machine| roster.remove(machine));
        let audience = Audience::new(&spectators, timeline.confirmed);
        Ok(Session::new(role, timeline, roster, audience, options))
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
