//! The follower's side: finding a host, taking its welcome, and running the ticks that it sends.

use super::playback::Playback;
use crate::{
    Game, Halt, Progress,
    contact::Contact,
    history::Backlog,
    packed::Packed,
    packet::{Cargo, Note, Regard, Report, Request, Turn},
    roster::Roster,
    timeline::Timeline,
    welcome::{ReadGame, Welcome},
};

pub(crate) struct Follower<G> {
    /// A player takes the first machine that answers.
    host: Option<usize>,
    contact: Contact,
    state: State<G>,
    backlog: Backlog,
    /// Only a spectator has one: a player runs all that it has.
    playback: Option<Playback>,
    has_played: bool,
    /// What a packet has shown, for the next call to give.
    refusal: Option<Halt>,
}

/// Whether the timeline is the host's.
enum State<G> {
    Wanted(ReadGame<G>),
    Arrived(ReadGame<G>, Packed),
    Held,
}

impl<G: Game> Follower<G> {
    /// With `read_game`, it asks for a welcome. Without, it has the match's first state.
    pub fn spectator(host: usize, buffer: usize, read_game: Option<ReadGame<G>>) -> Self {
        let state = read_game.map_or(State::Held, State::Wanted);
        Self { host: Some(host), playback: Some(Playback::new(buffer)), ..Self::of(state) }
    }

    pub fn player(read_game: ReadGame<G>) -> Self {
        Self::of(State::Wanted(read_game))
    }

    fn of(state: State<G>) -> Self {
        let (host, contact, backlog, playback, refusal) = Default::default();
        Self { host, contact, state, backlog, playback, has_played: false, refusal }
    }

    fn holds_state(&self) -> bool {
        matches!(self.state, State::Held)
    }

    /// Gives false if the sender is not the host.
    pub fn hear(&mut self, from: usize, serial: u64, report: &Report, roster: &mut Roster) -> bool {
        let Some(note) = &report.note else { return false };
        if let (None, Some(me)) = (self.host, roster.me) {
            if note.terms.players != roster.terms.players {
                self.refusal = Some(Halt::OtherStart { machine: from });
                return false;
            }
            // The others may hold that this machine is still present, from before a crash.
            let turn = roster.turn_in(note, me);
            roster.raise(me, turn.unwrap_or_default());
            self.host = (turn == roster.turn(me) && plays_on(roster, from, note)).then_some(from);
        }
        if self.host == Some(from) {
            self.contact.hear(serial, report);
        }
        self.host == Some(from)
    }

    pub fn hear_other_version(&mut self, machine: usize, version: u8) {
        if self.contact.note.is_none() && self.host.is_none_or(|host| host == machine) {
            self.refusal = Some(Halt::OtherVersion { machine, version: version.into() });
        }
    }

    /// Takes a cargo from the host.
    pub fn take(&mut self, cargo: Cargo, timeline: &Timeline<G>) {
        match (cargo, &self.state) {
            (Cargo::History(history), State::Held) => self.backlog.add(history, timeline),
            (Cargo::Welcome(bytes), State::Wanted(read)) => {
                self.state = State::Arrived(*read, bytes)
            }
            _ => {}
        }
    }

    /// What to say, and to whom.
    pub fn request(&self, timeline: &Timeline<G>, roster: &Roster) -> (Request, Vec<usize>) {
        let turn = roster.me.and_then(|me| roster.turn(me)).unwrap_or_default();
        let has = self.holds_state().then(|| self.backlog.end(timeline));
        let to = self.host.map_or_else(|| roster.others().collect(), |host| vec![host]);
        (Request { turn, host: self.host, has }, to)
    }

    /// Gives none if a player must look for a host again. One that has been let in is present in the
    /// roster afterwards.
    pub fn advance(
        &mut self,
        timeline: &mut Timeline<G>,
        roster: &mut Roster,
    ) -> Result<Option<Progress>, Halt> {
        self.refusal.take().map_or(Ok(()), Err)?;
        if !self.holds_state() {
            timeline.stop(false);
        }
        match (roster.me, self.host) {
            (Some(me), _) if roster.turn(me) == Some(Turn::BANNED) => return Err(Halt::Dropped),
            (None, Some(host)) if !roster.is_present(host) => return Err(Halt::HostLost),
            _ => {}
        }
        let (Some(host), Some(note)) = (self.host, self.contact.note.clone()) else {
            return Ok(Some(Progress::Gathering));
        };
        self.contact.silent_ticks += 1;
        if self.holds_state() {
            roster.terms.agree(note.terms, host)?;
            if timeline.has_ended() {
                return self.contact.compare(host, timeline).map(|()| Some(Progress::Over));
            }
        }
        let is_lost = self.contact.silent_ticks > roster.patience || !plays_on(roster, host, &note);
        let is_dismissed = match note.regard {
            Regard::Member => false,
            Regard::Stranger => self.holds_state(),
            Regard::Banned => return Err(Halt::Dropped),
        };
        match roster.me.map(|me| (roster.turn(me), roster.turn_in(&note, me))) {
            Some(_) if is_lost || is_dismissed => return Ok(None),
            Some((ours, theirs)) if self.holds_state() && ours.map(Turn::joined) == theirs => {
                roster.enter(host, &note);
                return Ok(Some(Progress::Gathering));
            }
            Some((ours, theirs)) if ours != theirs => return Ok(None),
            None if is_dismissed => return Err(Halt::Dropped),
            Some(_) | None => {}
        }
        if let State::Arrived(read_game, bytes) = &self.state {
            roster.terms = Welcome::open(bytes, host, timeline, *read_game)?;
            self.state = State::Held;
            return Ok(Some(Progress::Restored));
        }
        let is_dry = self.backlog.len() == 0;
        let progress = self.play(host, timeline)?;
        if is_lost && is_dry { Err(Halt::HostLost) } else { Ok(Some(progress)) }
    }

    fn play(&mut self, host: usize, timeline: &mut Timeline<G>) -> Result<Progress, Halt> {
        let held = self.backlog.len();
        let due = self.playback.as_mut().map_or(held, |playback| playback.due(held));
        self.backlog.play(timeline, due)?;
        if self.holds_state() {
            self.contact.compare(host, timeline)?;
        }
        self.has_played |= due > 0 && self.playback.is_some();
        Ok(match due {
            _ if !self.has_played => Progress::Gathering,
            0 => Progress::Waiting,
            _ => Progress::Advanced,
        })
    }
}

/// Whether a machine's own note says that it is in the match and has not halted.
fn plays_on(roster: &Roster, machine: usize, note: &Note) -> bool {
    roster.turn_in(note, machine).is_some_and(Turn::is_present) && note.desync.is_none()
}
