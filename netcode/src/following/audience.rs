//! The host's side: who follows this machine, and what each of them needs next.

use std::{
    borrow::Cow,
    collections::{BTreeMap, BTreeSet},
};

use crate::{
    Game, Halt,
    packet::{History, Regard, Request, Turn},
    roster::Roster,
    timeline::{MEMORY, Timeline},
    welcome::Welcome,
};

/// For how many ticks, beyond the patience, inputs are kept for a follower that lacks them.
const MAX_LAG: u64 = 16_384;

/// A player is let in once it is within so many ticks. All wait while it runs those.
const NEAR: u64 = MEMORY / 2;

/// After so many silent calls a follower is sent no cargo, until it is heard again.
const QUIET: u64 = 30;

#[derive(Debug)]
pub(crate) struct Audience {
    spectators: BTreeSet<usize>,
    banned: BTreeSet<usize>,
    guests: BTreeMap<usize, Guest>,
}

#[derive(Debug, Default)]
struct Guest {
    /// Of its newest request; 0 before the first.
    serial: u64,
    silent_ticks: u64,
    turn: Turn,
    need: Need,
}

#[derive(Debug, Default)]
enum Need {
    /// A welcome, which is yet to be made.
    #[default]
    State,
    Welcome {
        tick: u64,
        cargo: Vec<u8>,
    },
    TicksAfter(u64),
}

impl Audience {
    /// Each spectator is expected to have the match's first state, which is of the tick `start`.
    pub fn new(spectators: &[usize], start: u64) -> Self {
        let guest =
            |&machine| (machine, Guest { need: Need::TicksAfter(start), ..Guest::default() });
        let guests = spectators.iter().map(guest).collect();
        Self { spectators: spectators.iter().copied().collect(), banned: BTreeSet::new(), guests }
    }

    pub fn is_spectator(&self, machine: usize) -> bool {
        self.spectators.contains(&machine)
    }

    /// Of a machine that is not playing with this one.
    pub fn regard(&self, machine: usize) -> Regard {
        match self.guests.contains_key(&machine) {
            true => Regard::Member,
            false if self.banned.contains(&machine) => Regard::Banned,
            false => Regard::Stranger,
        }
    }

    pub fn ban(&mut self, machine: usize) {
        self.dismiss(machine);
        self.banned.insert(machine);
    }

    /// It can come back only by asking for a welcome.
    pub fn dismiss(&mut self, machine: usize) {
        self.guests.remove(&machine);
    }

    pub fn dismiss_all(&mut self) {
        self.guests.clear();
    }

    /// Gives false if the sender is not served.
    pub fn hear(&mut self, from: usize, serial: u64, request: Request, roster: &Roster) -> bool {
        let may_follow = match roster.turn(from) {
            Some(turn) => turn == request.turn && turn != Turn::BANNED,
            None => self.is_spectator(from) && !self.banned.contains(&from),
        };
        if !may_follow || request.host != roster.me {
            return false;
        }
        if request.has.is_none() {
            self.guests.entry(from).or_default();
        }
        let Some(guest) = self.guests.get_mut(&from) else { return false };
        if serial > guest.serial {
            (guest.serial, guest.silent_ticks, guest.turn) = (serial, 0, request.turn);
            match (request.has, &guest.need) {
                (Some(tick), _) => guest.need = Need::TicksAfter(tick),
                (None, Need::TicksAfter(_)) => guest.need = Need::State,
                (None, Need::State | Need::Welcome { .. }) => {}
            }
        }
        true
    }

    /// Lets a tick pass: gives up on followers that are lost, makes the welcomes that are asked for,
    /// and lets in the players that have caught up.
    pub fn call<G: Game>(
        &mut self,
        timeline: &mut Timeline<G>,
        roster: &mut Roster,
    ) -> Result<(), Halt> {
        let (now, max_lag) = (timeline.confirmed, MAX_LAG.saturating_add(roster.patience));
        self.guests.retain(|&machine, guest| {
            guest.silent_ticks += u64::from(guest.serial > 0);
            let is_in_reach = |has| timeline.run_of(has).is_some() && now - has.min(now) <= max_lag;
            guest.silent_ticks <= roster.patience
                && guest.has().is_none_or(is_in_reach)
                && roster.turn(machine).is_none_or(|turn| turn == guest.turn)
        });
        for (&machine, guest) in &mut self.guests {
            match guest.need {
                Need::State => {
                    let cargo = Welcome::cargo(timeline, roster.terms)?;
                    guest.need = Need::Welcome { tick: now, cargo };
                }
                Need::TicksAfter(has) if has + NEAR >= now && !timeline.has_ended() => {
                    roster.raise(machine, guest.turn.joined());
                }
                Need::TicksAfter(_) | Need::Welcome { .. } => {}
            }
        }
        self.guests.retain(|&machine, _| !roster.is_present(machine));
        timeline.keep_from = self.guests.values().filter_map(Guest::has).min();
        Ok(())
    }

    /// Whether every follower that has been heard from has the ticks up to this one.
    pub fn all_have(&self, tick: u64) -> bool {
        let has = |guest: &Guest| matches!(guest.need, Need::TicksAfter(has) if has >= tick);
        self.guests.values().all(|guest| guest.serial == 0 || has(guest))
    }

    /// Each follower, with the bytes of its cargo. Those never heard from are left out unless
    /// `with_unheard`.
    pub fn cargoes<G: Game>(
        &self,
        timeline: &Timeline<G>,
        budget: usize,
        with_unheard: bool,
    ) -> impl Iterator<Item = (usize, Cow<'_, [u8]>)> {
        let guests = self.guests.iter().filter(move |(_, it)| it.serial > 0 || with_unheard);
        guests.map(move |(&machine, guest)| {
            let cargo = match &guest.need {
                _ if guest.serial == 0 || guest.silent_ticks > QUIET => Cow::default(),
                Need::State => Cow::default(),
                Need::Welcome { cargo, .. } => cargo.into(),
                Need::TicksAfter(has) => {
                    History::cargo(timeline, *has, timeline.confirmed, budget).into()
                }
            };
            (machine, cargo)
        })
    }
}

impl Guest {
    /// The tick that it has, or is being sent.
    fn has(&self) -> Option<u64> {
        match self.need {
            Need::State => None,
            Need::Welcome { tick, .. } | Need::TicksAfter(tick) => Some(tick),
        }
    }
}
