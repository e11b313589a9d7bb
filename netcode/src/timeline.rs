//! The world and the game's state together: saved, loaded, advanced, confirmed and recorded.

use std::{collections::VecDeque, io::Write, mem};

use serde::{Deserialize, Serialize};
use tickwright::{Checkpoint, Feed, Frame, World};
use tickwright_replay::{RecordError, Recorder};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::{Desync, Game, Halt, StartError, mail::Inbox, slot::Slot};

/// How many confirmed ticks are remembered: more than GGRS lets any two machines be apart.
pub(crate) const MEMORY: u64 = 256;

pub(crate) type Writer = Box<dyn Write + Send + Sync>;

/// One slot for each player; none for one who is absent.
pub(crate) type Inputs = Vec<Option<Slot>>;

/// Checksums of every tick up to one, so that a difference shows even if it has healed since.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Check {
    pub tick: u64,
    pub world: u64,
    pub game: u64,
}

impl Check {
    pub fn against(self, other: Self) -> Option<Desync> {
        let (world, game) = (self.world != other.world, self.game != other.game);
        (world || game).then_some(Desync { tick: self.tick, world, game })
    }

    /// The kernel in one half and the game in the other.
    pub fn to_bits(self) -> u128 {
        u128::from(self.world) << 64 | u128::from(self.game)
    }
}

/// All that is rolled back beside the world.
#[derive(Clone, Serialize)]
struct Beside<G> {
    game: G,
    inboxes: Vec<Inbox>,
}

impl<G: Game> Beside<G> {
    fn checksum(&self) -> Result<u64, String> {
        postcard::to_allocvec(self).map(|bytes| xxh3_64(&bytes)).map_err(|error| error.to_string())
    }
}

struct Save<G> {
    position: u64,
    checkpoint: Checkpoint,
    beside: Beside<G>,
}

pub(crate) struct Timeline<G> {
    pub world: World,
    beside: Beside<G>,
    /// The world's tick, but counting on once the game is over, as GGRS does.
    position: u64,
    /// The newest save that is final, and those after it.
    saves: VecDeque<Save<G>>,
    /// Whether only the position of the first guess is saved. Otherwise every one is.
    is_sparse: bool,
    /// The first position from which a tick runs on guessed inputs.
    pub first_guess: u64,
    /// The last run of each tick that is remembered, in order; the start has no inputs.
    runs: VecDeque<(Check, Inputs)>,
    /// A tick to remember, and all after it, however old.
    pub keep_from: Option<u64>,
    /// The first tick, and how many events its open frame held. Another machine's may hold none, since
    /// a snapshot leaves them out.
    opening: (u64, usize),
    pub confirmed: u64,
    pub feed: Feed,
    /// The frames that have become final since this was last cleared.
    pub frames: Vec<Frame>,
    recorder: Result<Option<Recorder<Writer>>, RecordError>,
    /// For a replay that cannot begin until this machine has joined.
    pub waiting_writer: Option<Writer>,
    pub rollbacks: u64,
}

impl<G: Game> Timeline<G> {
    pub fn new(world: World, game: G, players: usize, is_sparse: bool) -> Result<Self, StartError> {
        let (beside, tick) =
            (Beside { game, inboxes: vec![Inbox::default(); players] }, world.tick());
        let game = beside.checksum().map_err(|cause| StartError::Unserialisable { cause })?;
        let start = Check { tick, world: world.checksum(), game };
        Ok(Self {
            opening: (tick, world.open_frame().events().len()),
            world,
            beside,
            position: tick,
            saves: VecDeque::new(),
            is_sparse,
            first_guess: tick,
            keep_from: None,
            waiting_writer: None,
            runs: [(start, Vec::new())].into(),
            confirmed: tick,
            feed: Feed::new(),
            frames: Vec::new(),
            recorder: Ok(None),
            rollbacks: 0,
        })
    }

    pub fn record(&mut self, writer: Writer) -> Result<(), RecordError> {
        self.recorder = Ok(Some(Recorder::new(writer, &self.world)?));
        Ok(())
    }

    /// Begins the replay that has been waiting, at the confirmed tick.
    pub fn begin_recording(&mut self) {
        if let Some(writer) = self.waiting_writer.take() {
            self.recorder = Recorder::new(writer, &self.world).map(Some);
        }
    }

    /// Goes on from another machine's confirmed state. A replay can have no gap, so it ends here.
    pub fn replace(&mut self, world: World, game: G, inboxes: Vec<Inbox>, check: Check) {
        if let Ok(Some(_)) = self.recorder {
            self.recorder = self.end_recording().map(|()| None);
        }
        (self.world, self.beside) = (world, Beside { game, inboxes });
        (self.position, self.confirmed, self.opening) = (check.tick, check.tick, (check.tick, 0));
        (self.runs, self.feed) = ([(check, Vec::new())].into(), Feed::new());
        self.saves.clear();
    }

    pub fn inboxes(&self) -> &[Inbox] {
        &self.beside.inboxes
    }

    pub fn game(&self) -> &G {
        &self.beside.game
    }

    pub fn players(&self) -> usize {
        self.beside.inboxes.len()
    }

    /// Whether the game is over, for good.
    pub fn has_ended(&self) -> bool {
        self.world.tick() == self.confirmed && self.game().is_over(&self.world)
    }

    /// How much of a player's stream of commands no rollback can take back.
    pub fn applied(&self, player: usize) -> u64 {
        self.saves.front().map_or(&self.beside, |save| &save.beside).inboxes[player].offset
    }

    fn place(&self, tick: u64) -> Option<usize> {
        usize::try_from(tick.checked_sub(self.runs[0].0.tick)?).ok()
    }

    /// The last run of a tick, which may have been abandoned since.
    pub fn run_of(&self, tick: u64) -> Option<&(Check, Inputs)> {
        self.runs.get(self.place(tick)?)
    }

    /// Of the present or the confirmed tick, which are always remembered.
    pub fn check(&self, tick: u64) -> Check {
        self.runs[(tick - self.runs[0].0.tick) as usize].0
    }

    /// The position may be the one that has just been loaded.
    fn save(&mut self) {
        if self.saves.back().is_none_or(|last| last.position < self.position) {
            let (checkpoint, beside) = (self.world.checkpoint(), self.beside.clone());
            self.saves.push_back(Save { position: self.position, checkpoint, beside });
        }
    }

    /// Goes back to the newest save at or before a position. It stays, as it may be loaded again.
    fn load(&mut self, position: u64) -> Result<(), Halt> {
        self.saves.truncate(self.saves.partition_point(|save| save.position <= position));
        let unsaved = || Halt::Ggrs { cause: "it loaded what it had not saved".into() };
        let save = self.saves.back().ok_or_else(unsaved)?;
        self.world.rewind(&save.checkpoint).map_err(|_| Halt::WorldMoved)?;
        (self.position, self.beside) = (save.position, save.beside.clone());
        Ok(())
    }

    /// Runs ticks again as they last ran, up to a position.
    fn rerun_to(&mut self, position: u64) -> Result<(), Halt> {
        while self.position < position {
            // Once the game is over there are no runs, and no inputs are read.
            let run = self.run_of(self.world.tick() + 1);
            self.advance(run.map(|(_, inputs)| inputs.clone()).unwrap_or_default())?;
        }
        Ok(())
    }

    /// Rolls back to a position, whether or not that very one was saved.
    pub fn go_back(&mut self, position: u64) -> Result<(), Halt> {
        self.load(position)?;
        self.rerun_to(position)
    }

    /// Looks at the confirmed state, and comes back to the present.
    pub fn at_confirmed<T>(&mut self, look: impl FnOnce(&Self) -> T) -> Result<T, Halt> {
        let present = self.position;
        if self.world.tick() != self.confirmed {
            self.go_back(self.confirmed)?;
        }
        let seen = look(self);
        self.rerun_to(present).map(|()| seen)
    }

    /// Under sparse saving, replaces a save that is so many ticks old, or about to leave the world's
    /// history, with one of the first guess.
    pub fn renew_save(&mut self, age: u64) -> Result<(), Halt> {
        let (present, age) = (self.position, age.min(self.world.history() - 1));
        let Some(saved) = self.saves.front().map(|save| save.position) else { return Ok(()) };
        if saved < self.first_guess && present - saved >= age {
            self.load(saved)?;
            self.rerun_to(present)?;
            self.forget_saves(self.first_guess);
        }
        Ok(())
    }

    /// Forgets the saves that no rollback to this position or a later one needs.
    fn forget_saves(&mut self, position: u64) {
        if position >= self.position {
            self.saves.clear();
        }
        while self.saves.get(1).is_some_and(|next| next.position <= position) {
            self.saves.pop_front();
        }
    }

    /// Runs a tick whose inputs are final, straight after the confirmed one.
    pub fn advance_for_good(&mut self, inputs: Inputs) -> Result<(), Halt> {
        if !self.has_ended() {
            self.first_guess = self.position + 1;
            self.advance(inputs)?;
            self.confirm(self.position);
        }
        Ok(())
    }

    /// Runs the players' commands in player order, then the game's tick, then the step, whose events
    /// the game hears.
    pub fn advance(&mut self, inputs: Inputs) -> Result<(), Halt> {
        if !self.is_sparse || self.position == self.first_guess {
            self.save();
        }
        self.position += 1;
        if self.game().is_over(&self.world) {
            return Ok(());
        }
        let before = self.check(self.world.tick());
        let decode = |(player, slot): (_, &Option<Slot>)| {
            slot.map(|slot| slot.input.decode(player)).transpose()
        };
        let decoded = inputs.iter().enumerate().map(decode).collect::<Result<Vec<_>, _>>()?;
        let (world, Beside { game, inboxes }) = (&mut self.world, &mut self.beside);
        for (player, (slot, inbox)) in inputs.iter().zip(inboxes).enumerate() {
            for command in slot.iter().flat_map(|slot| inbox.read(&slot.chunk)) {
                let command = command.resolve(world.rules()).ok();
                if let Some(allowed) = command.filter(|it| game.allows(world, player, it)) {
                    // A refusal is among the frame's events.
                    _ = world.run(allowed);
                }
            }
        }
        game.tick(world, &decoded);
        if world.tick() != before.tick {
            return Err(Halt::WorldMoved);
        }

        // With these in the replay, `diff` can tell that the game's own state parted first.
        let unserialisable = |cause| Halt::Unserialisable { cause };
        let mut game = self.beside.checksum().map_err(unserialisable)?;
        let bytes: Vec<_> = inputs.iter().map(|it| Some(it.as_ref()?.input.as_slice())).collect();
        let attachment = (&bytes, (game as u32).to_le_bytes());
        self.world.attach(&postcard::to_allocvec(&attachment).unwrap_or_default());
        self.feed.push(self.world.step());

        let events = self.world.last_frame().map_or(&[][..], Frame::events);
        let unheard = if before.tick == self.opening.0 { self.opening.1 } else { 0 };
        self.beside.game.hear(&self.world, events.get(unheard..).unwrap_or_default());
        // What the game has heard is in the next tick's checksum, if there is a next tick.
        if self.game().is_over(&self.world) {
            game = self.beside.checksum().map_err(unserialisable)?;
        }

        let chain = |earlier, now: u64| xxh3_64_with_seed(&now.to_le_bytes(), earlier);
        let (world, game) = (chain(before.world, self.world.checksum()), chain(before.game, game));
        let run = (Check { tick: before.tick + 1, world, game }, inputs);
        match self.place(before.tick + 1).and_then(|place| self.runs.get_mut(place)) {
            Some(earlier) => *earlier = run,
            None => self.runs.push_back(run),
        }
        Ok(())
    }

    /// Makes everything up to a position final. No rollback may be under way.
    pub fn confirm(&mut self, position: u64) {
        let frames = self.feed.confirm(position.min(self.world.tick()));
        for frame in &frames {
            self.confirmed = frame.tick();
            write(&mut self.recorder, |recorder| recorder.record(frame));
        }
        self.frames.extend(frames);
        self.forget_saves(position);
        let oldest = self.confirmed.saturating_sub(MEMORY).min(self.keep_from.unwrap_or(u64::MAX));
        while self.runs[0].0.tick < oldest {
            self.runs.pop_front();
        }
        if self.has_ended() {
            self.feed.skip_to(u64::MAX);
        }
    }

    /// Gives up what is only predicted, and all saves.
    pub fn return_to_confirmed(&mut self) -> Result<(), Halt> {
        if self.world.tick() != self.confirmed {
            self.go_back(self.confirmed)?;
        }
        self.position = self.confirmed;
        self.saves.clear();
        Ok(())
    }

    /// Ends the match at the confirmed tick, with a snapshot in the replay if that is asked for.
    pub fn stop(&mut self, snapshot: bool) {
        if self.return_to_confirmed().is_ok() && snapshot {
            write(&mut self.recorder, |recorder| recorder.snapshot(&self.world));
        }
        self.feed.skip_to(u64::MAX);
    }

    pub fn end_recording(&mut self) -> Result<(), RecordError> {
        self.begin_recording();
        let Some(recorder) = mem::replace(&mut self.recorder, Ok(None))? else { return Ok(()) };
        // A world that is ahead holds guesses, which belong in no replay.
        match self.world.tick() == recorder.tick() {
            true => recorder.finish_with(&self.world).map(drop),
            false => recorder.finish().map(drop),
        }
    }

    pub fn finish(mut self) -> Result<(World, G), RecordError> {
        self.stop(false);
        self.end_recording()?;
        Ok((self.world, self.beside.game))
    }
}

/// A full disk ends the recording and not the match: the error waits for the finish.
fn write<W: Write>(
    recorder: &mut Result<Option<Recorder<W>>, RecordError>,
    act: impl FnOnce(&mut Recorder<W>) -> Result<(), RecordError>,
) {
    if let Ok(Some(open)) = recorder
        && let Err(error) = act(open)
    {
        *recorder = Err(error);
    }
}
