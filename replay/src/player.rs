//! Simulates a replay again, and checks each tick against the recording.

mod ending;
mod functions;

use std::{
    fmt,
    io::{Read, Seek},
};

use tickwright::{BEHAVIOUR, Command, Event, Frame, Rules, World};

use self::functions::Functions;
use crate::{
    Mismatch, Parted, ReplayError,
    format::{Check, Heading, Seal, Start, Tape, Tick, reload},
};

/// Plays a replay from a reader, one chunk in memory at a time, and checks every tick.
///
/// A replay of an earlier behaviour number gives the results that it had. One of a later number is
/// played too, if this release can start it; a [`Mismatch`] then gives that number. Once a tick has parted or a chunk could not be read, the
/// player goes no further.
///
/// The game's functions are answered from the replay, unless [`with_rules`](Self::with_rules) gives them.
pub struct Player<R> {
    pub(crate) tape: Tape<R>,
    pub(crate) start: Start,
    pub(crate) world: World,
    /// Those that it starts under.
    pub(crate) first_rules: Rules,
    pub(crate) functions: Functions,
    first_tick: u64,
    commands: u64,
    seal: Seal,
    mismatch: Option<Mismatch>,
    /// The first call that had no answer, and its tick. Nothing after it means anything.
    unanswered: Option<(u64, String)>,
    has_played_tail: bool,
}

/// A replay that played to its end as it was recorded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Verified {
    /// The tick of its start.
    pub first_tick: u64,
    /// The tick of its last frame.
    pub last_tick: u64,
    /// How many commands it holds after its start.
    pub commands: u64,
    /// The checksum at its end.
    pub checksum: u64,
}

impl<R: Read> Player<R> {
    /// Reads the rules in the replay, and its start.
    ///
    /// # Errors
    ///
    /// If the reader fails; if the bytes are no replay, are damaged, too new or cut short before the
    /// start; or if it [needs the game's functions](ReplayError::NeedsFunctions).
    pub fn new(reader: R) -> Result<Self, ReplayError> {
        Self::open(reader, None, |heading, tape, functions| functions.load(tape, &heading.rules))
    }

    /// As [`new`](Self::new), under the game's own copy of the rules that it starts with. They bring the
    /// game's functions, for them and for any rules that it reloads. So the functions are put to the
    /// test as well, and recorded answers serve only for those that the rules lack.
    ///
    /// A replay of an earlier behaviour number is played under its own rules, with these functions. If it
    /// calls any, the rules given may have changed since, as an upgrade can require.
    ///
    /// # Errors
    ///
    /// As [`new`](Self::new), and [`ReplayError::OtherRules`] if it was not recorded under these.
    pub fn with_rules(reader: R, rules: &Rules) -> Result<Self, ReplayError> {
        Self::open(reader, Some(rules), |heading, tape, functions| {
            let (recorded, behaviour) = (&heading.rules, tape.behaviour);
            let real: Vec<_> = recorded.missing_functions(None).collect();
            let had_stand_in = |name: &str| !real.iter().any(|it| it.eq_ignore_ascii_case(name));
            let rules = functions.fit(rules, had_stand_in)?;
            let says_the_same =
                (1..=BEHAVIOUR).any(|it| rules.says_the_same_as(recorded.fingerprint(), it));
            let is_old = says_the_same || (behaviour < BEHAVIOUR && !real.is_empty());
            match is_old && recorded.fingerprint() != rules.fingerprint() {
                true => functions.load(tape, recorded),
                false => Ok(rules),
            }
        })
    }

    fn open(
        reader: R,
        game: Option<&Rules>,
        rules_for: impl FnOnce(&Heading, &Tape<R>, &mut Functions) -> Result<Rules, ReplayError>,
    ) -> Result<Self, ReplayError> {
        let (tape, heading, start) = Tape::open(reader)?;
        let mut functions = Functions::new(&tape, game);
        let world = rules_for(&heading, &tape, &mut functions).and_then(|rules| {
            let (recorded, given) = (heading.rules.fingerprint(), rules.fingerprint());
            let are_its_own = recorded == given || rules.says_the_same_as(recorded, tape.behaviour);
            if !are_its_own || !heading.has_names_of(&rules) {
                return Err(ReplayError::OtherRules { recorded, given });
            }
            functions.require(&tape, &heading.rules)?;
            start.world(&rules).map_err(|why| tape.refuse_snapshot(why))
        });
        let world = world.map_err(|error| match (error, tape.behaviour) {
            (error @ ReplayError::NeedsFunctions { .. }, _) | (error, 1..=BEHAVIOUR) => error,
            (_, behaviour) => ReplayError::OtherBehaviour { behaviour },
        })?;
        let (first_rules, first_tick, seal) =
            (world.rules().clone(), world.tick(), Seal::default());
        let mut player = Self {
            tape,
            start,
            world,
            first_rules,
            functions,
            first_tick,
            commands: 0,
            seal,
            mismatch: None,
            unanswered: None,
            has_played_tail: false,
        };
        player.check_start();
        Ok(player)
    }

    fn check_start(&mut self) {
        self.note_missing();
        self.note((self.world.checksum() != self.start.checksum).then_some(Parted::State));
    }

    /// The world after the last tick played; at the end, after the [`tail`](Self::tail) too.
    ///
    /// Without the game's functions it knows only the recorded answers, and refuses a reading that needs
    /// another. To play on from it, restore its snapshot under the game's own rules.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The tick at which the replay starts. Its first frame has the next.
    pub fn first_tick(&self) -> u64 {
        self.first_tick
    }

    /// The behaviour number of the release that recorded it.
    pub fn behaviour(&self) -> u32 {
        self.tape.behaviour
    }

    /// Plays one tick and gives its frame. At the end it plays the [`tail`](Self::tail), and gives none.
    ///
    /// # Errors
    ///
    /// As [`verify`](Self::verify).
    pub fn step(&mut self) -> Result<Option<Frame>, ReplayError> {
        self.advance(Frame::clone)
    }

    /// Plays on to a tick. [`seek`](Self::seek) can go back as well.
    ///
    /// # Errors
    ///
    /// As [`verify`](Self::verify); [`ReplayError::NoSuchTick`] for a tick outside the replay; and
    /// [`ReplayError::AlreadyPast`] for one that has been played.
    pub fn play_to(&mut self, tick: u64) -> Result<&World, ReplayError> {
        while self.world.tick() < tick && self.advance(|_| ())?.is_some() {}
        self.verdict()?;
        match self.world.tick() {
            reached if reached == tick && !self.is_past(tick) => Ok(&self.world),
            reached if reached < tick => Err(ReplayError::NoSuchTick { tick, nearest: reached }),
            reached if tick >= self.first_tick => Err(ReplayError::AlreadyPast { tick, reached }),
            _ => Err(ReplayError::NoSuchTick { tick, nearest: self.first_tick }),
        }
    }

    /// Plays on to the end.
    ///
    /// # Errors
    ///
    /// [`ReplayError::Mismatch`] at the first tick that does not go as recorded, unless an answer is
    /// [missing](ReplayError::MissingAnswer) by then; or if the reader fails, or
    /// the rest of the replay is damaged, too new or cut short.
    pub fn verify(&mut self) -> Result<Verified, ReplayError> {
        while self.advance(|_| ())?.is_some() {
            // These ticks are not watched for a missing answer.
            while !self.functions.are_in_use
                && self.mismatch.is_none()
                && let Some(recorded) = self.tape.next_if_idle()
            {
                let check = seal(&mut self.seal, self.world.step());
                self.note(check.against(recorded));
            }
        }
        Ok(Verified {
            first_tick: self.first_tick,
            last_tick: self.world.tick(),
            commands: self.commands,
            checksum: self.world.checksum(),
        })
    }

    fn advance<T>(&mut self, see: impl FnOnce(&Frame) -> T) -> Result<Option<T>, ReplayError> {
        let Some(tick) = self.next_tick()? else {
            return self.end(|world, command| drop(world.run(command))).map(|()| None);
        };
        let seen = self.simulate(tick, |world, command| drop(world.run(command)), see);
        self.verdict().map(|()| Some(seen))
    }

    /// Reads a tick. If there is none, [`end`](Self::end) comes next.
    pub(crate) fn next_tick(&mut self) -> Result<Option<Tick>, ReplayError> {
        self.verdict()?;
        let tick = self.tape.next(drop)?;
        // A reload that could not run would look like a mismatch.
        for rules in tick.iter().flat_map(|tick| &tick.commands).filter_map(reload) {
            self.functions.load(&self.tape, rules).inspect_err(|error| self.tape.stop(error))?;
        }
        Ok(tick)
    }

    /// Plays a tick whatever has gone before, and notes the first mismatch.
    pub(crate) fn simulate<T>(
        &mut self,
        tick: Tick,
        run: impl FnMut(&mut World, Command),
        see: impl FnOnce(&Frame) -> T,
    ) -> T {
        self.commands += tick.commands.len() as u64;
        self.run_all(tick.commands, run);
        self.world.attach(&tick.attachment);
        let frame = self.world.step();
        let check = seal(&mut self.seal, frame);
        let seen = see(frame);
        self.note_missing();
        let unsealed = tick.seal.is_some_and(|seal| seal != self.seal);
        self.note(check.against(tick.check).or(unsealed.then_some(Parted::Lately)));
        seen
    }

    /// Gives `run` all but the reloads, whose rules need this player's functions.
    fn run_all(&mut self, commands: Vec<Command>, mut run: impl FnMut(&mut World, Command)) {
        // What a reading of the world has lacked is nothing to the match.
        self.functions.take_missing();
        for command in commands {
            let Some(patch) = reload(&command) else {
                run(&mut self.world, command);
                continue;
            };
            self.functions.reloads = self.functions.reloads.saturating_add(1);
            if let Ok(rules) = self.functions.load(&self.tape, patch) {
                _ = self.world.reload(&rules);
            }
        }
    }

    pub(crate) fn note_missing(&mut self) {
        if let Some(call) = self.functions.take_missing() {
            self.unanswered.get_or_insert((self.world.tick(), call));
        }
    }

    fn note(&mut self, parted: Option<Parted>) {
        if let (Some(parted), None, None) = (parted, self.mismatch, &self.unanswered) {
            let (tick, behaviour) = (self.world.tick(), self.tape.behaviour);
            self.mismatch = Some(Mismatch { tick, parted, behaviour });
        }
    }

    pub(crate) fn verdict(&self) -> Result<(), ReplayError> {
        self.mismatch.map_or_else(|| self.check_answers(), |mismatch| Err(mismatch.into()))
    }

    /// Whether every call so far has had its answer.
    pub(crate) fn check_answers(&self) -> Result<(), ReplayError> {
        match &self.unanswered {
            Some((tick, call)) => {
                Err(ReplayError::MissingAnswer { tick: *tick, call: call.clone() })
            }
            None => Ok(()),
        }
    }
}

impl<R: Read + Seek> Player<R> {
    /// Goes to any tick. Going back plays again from the start.
    ///
    /// # Errors
    ///
    /// As [`verify`](Self::verify), and [`ReplayError::NoSuchTick`] for a tick outside the replay.
    pub fn seek(&mut self, tick: u64) -> Result<&World, ReplayError> {
        if self.is_past(tick) {
            self.restart()?;
        }
        self.play_to(tick)
    }

    pub(crate) fn restart(&mut self) -> Result<(), ReplayError> {
        self.tape.rewind()?;
        self.functions.take_missing();
        self.world =
            self.start.world(&self.first_rules).map_err(|why| self.tape.refuse_snapshot(why))?;
        (self.functions.reloads, self.unanswered) = (0, None);
        (self.commands, self.seal, self.mismatch, self.has_played_tail) = Default::default();
        self.check_start();
        Ok(())
    }
}

#[inline]
fn seal(seal: &mut Seal, frame: &Frame) -> Check {
    seal.add(frame.checksum().unwrap_or(0), Event::digest(frame.events()))
}

impl<R> fmt::Debug for Player<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Player").field("world", &self.world).finish_non_exhaustive()
    }
}
