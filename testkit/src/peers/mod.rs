//! Plays random rules between simulated machines, over a seeded bad network.

mod audit;
mod connection;
mod host;
mod prediction;
mod rollback;
mod twin;
mod witness;

use tickwright::{Command, World};

use crate::{
    Generator, Playable,
    dice::Dice,
    load,
    secrets::{with_bait, with_secrets},
};

/// Longer waits in a script are cut to this, so that most ticks have something to mispredict.
const LONGEST_WAIT: usize = 6;
/// How often a match is played again with other secrets.
const TWINS: usize = 4;

/// How much of the rare paths some simulations reached.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PeerTally {
    /// Rewinds after a wrong guess.
    pub rollbacks: u64,
    /// Peers and clients that joined in mid-match.
    pub late_joins: u64,
    /// Events that were confirmed.
    pub confirmed: u64,
    /// Events that were predicted and cancelled.
    pub cancelled: u64,
    /// Events of a request that were confirmed at a later tick than was predicted.
    pub late_events: u64,
    /// Requests that were accepted.
    pub accepted: u64,
    /// Requests that were rejected for themselves.
    pub rejected: u64,
    /// Requests that were rejected for their parent.
    pub orphaned: u64,
    /// Snapshots that a client took in mid-match.
    pub restores: u64,
    /// Confirmed views that were held against the server's world.
    pub views: u64,
    /// Views that lacked something of the server's world.
    pub filtered: u64,
    /// Lists of which a view had only some members.
    pub partial_lists: u64,
    /// Cues in view that carried something hidden.
    pub partial_cues: u64,
    /// Events in view whose cause was hidden.
    pub hidden_causes: u64,
    /// Summonses in view.
    pub summons: u64,
    /// Entities that a client saw come into view, leave it or change hands.
    pub turns: u64,
    /// Reloads that a client followed.
    pub reloads: u64,
    /// Matches that were played again with other secrets.
    pub twins: u64,
    /// Those in which the server's world really differed while the client's bytes were compared.
    pub secret_twins: u64,
    /// The ticks in which it did.
    pub secret_ticks: u64,
}

/// A promise that was broken.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("peer simulation {seed}: {cause}")]
#[non_exhaustive]
pub struct PeerFailure {
    /// Gives the same failure again.
    pub seed: u64,
    /// What went wrong.
    pub cause: String,
}

type Checked<T = ()> = Result<T, Box<dyn std::error::Error>>;

fn ensure(holds: bool, cause: impl FnOnce() -> String) -> Checked {
    if holds { Ok(()) } else { Err(cause().into()) }
}

/// Plays the case for a seed twice: between 2 to 8 rollback peers, and between a server and 1 to 7
/// predicting clients. Some of each join late. It adds what it reached to `tally`.
///
/// A peer must confirm the very frames of an undisturbed run and end on its checksum. A client must
/// confirm what it may see of the server's, and hear of each key once. Both must tell of each event
/// once as predicted and once as decided.
pub fn simulate_peers(seed: u64, tally: &mut PeerTally) -> Result<(), PeerFailure> {
    simulate(Generator::new(), seed, |playable, script, dice| {
        rollback::simulate(playable, script, dice, tally)?;
        prediction::simulate((playable, script), 6, dice, tally).map(drop)
    })
}

/// Plays the case for a seed between a server and 1 or 2 clients, with the checks of [`simulate_peers`].
/// Then plays it again a few times with other secrets: for as long as a client may see the same, it must
/// get the same bytes.
pub fn simulate_secrets(seed: u64, tally: &mut PeerTally) -> Result<(), PeerFailure> {
    simulate(Generator::new().mistakes(true), seed, |playable, script, dice| {
        let ticks = prediction::simulate((playable, script), 1, dice, tally)?;
        (0..TWINS).try_for_each(|_| twin::compare(playable, &ticks, dice, tally))
    })
}

fn simulate(
    generator: Generator,
    seed: u64,
    play: impl FnOnce(&Playable, &[Vec<Command>], &mut Dice) -> Checked,
) -> Result<(), PeerFailure> {
    let simulate = || -> Checked {
        let (case, dice) = (generator.case(seed), &mut Dice::new(seed));
        let case = if dice.one_in(2) { with_bait(&case, dice) } else { case };
        let playable = with_secrets(&case, dice).playable().ok_or("the case is not playable")?;
        // Loading rules takes most of the time, so not every case has reloads.
        let playable =
            if dice.one_in(2) { playable.with_every_command() } else { playable.with_handles() };
        let (mut script, mut idle): (Vec<Vec<Command>>, _) = (playable.ticks(), 0);
        script.retain(|commands| {
            idle = if commands.is_empty() { idle + 1 } else { 0 };
            idle <= LONGEST_WAIT
        });
        // A reload that changes what is hidden.
        if dice.one_in(4) {
            let mut world = World::new(&playable.rules);
            world.reload(&load(with_secrets(&case, dice).rules())?)?;
            let (reload, tick) = (world.open_frame().commands().last(), dice.below(script.len()));
            script[tick].extend(reload.cloned());
        }
        play(&playable, &script, dice)
    };
    simulate().map_err(|cause| PeerFailure { seed, cause: cause.to_string() })
}
