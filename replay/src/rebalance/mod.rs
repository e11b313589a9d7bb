//! Plays an old match under changed rules, beside the match as it was.

mod carry;
mod facts;

use std::{collections::BTreeSet, io::Read};

use tickwright::{Command, Event, Frame, Rules, World};

use self::carry::Carried;
use crate::{Difference, Player, ReplayError, Verified, difference::owners, format::Origin};

/// What changed rules make of a match.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rebalanced {
    /// The match under its own rules.
    pub original: Verified,
    /// Where it first goes differently; none if it never does.
    pub change: Option<Change>,
    /// How it ends differently. Each difference has the old value first.
    pub ending: Vec<Difference>,
    /// How many commands were left out, because they name something that the new rules lack.
    pub dropped_commands: u64,
    /// Why the first of those was.
    pub first_dropped: Option<String>,
}

/// The first tick that goes differently.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// The tick.
    pub tick: u64,
    /// The values that differ after it, old then new; if none does, the first event that differs.
    pub differences: Vec<Difference>,
}

/// Gives a replay's commands to its own rules and to `rules`, and compares the two matches by name.
///
/// It compares events, values, bases, tags, effects with their stacks and time left, running
/// abilities, components, globals and features. An attribute, global or feature that only one rule set
/// defines counts only through its events. The players' commands stay as they were, tick for tick.
///
/// A [`Spec`](tickwright::Spec) among those commands keeps the snapshots that it was made with, since
/// making it is no command. So a change to a `snapshot(…)` of the source, or to what that reads, does
/// not reach an effect that was applied from a spec.
///
/// # Errors
///
/// As [`Player::verify`]. Under rules with another fingerprint, also
/// [`ReplayError::StartsFromSnapshot`] unless it was recorded from a new world, before the first
/// step; and [`ReplayError::AlreadyPast`] unless the player is at the start.
pub fn rebalance<R: Read>(mut player: Player<R>, rules: &Rules) -> Result<Rebalanced, ReplayError> {
    let old_rules = player.world().rules().clone();
    if old_rules.fingerprint() == rules.fingerprint() {
        let (original, ending) = (player.verify()?, Vec::new());
        return Ok(Rebalanced {
            original,
            change: None,
            ending,
            dropped_commands: 0,
            first_dropped: None,
        });
    }
    let Origin::New { seed, forbidden, commands } = &player.start.origin else {
        return Err(ReplayError::StartsFromSnapshot { tick: player.first_tick() });
    };
    if player.world().tick() > 0 {
        return Err(ReplayError::AlreadyPast { tick: 0, reached: player.world().tick() });
    }
    let mut new = Carried::new(Origin::new_world(rules, *seed, forbidden));
    let mut opening = Origin::new_world(&old_rules, *seed, forbidden);
    commands.iter().for_each(|command| new.run_beside(&mut opening, command.clone()));
    let mut change = found(0, in_all([&opening, &new.world]));
    while let Some(tick) = player.next_tick()? {
        let watching = change.is_none();
        let run = |old: &mut World, command| new.run_beside(old, command);
        let old_frame = player.simulate(tick, run, |frame| watching.then(|| frame.clone()));
        let new_frame = new.world.step();
        if let Some(old_frame) = old_frame {
            let frames = [&old_frame, &new_frame.clone()];
            change = found(old_frame.tick(), in_tick([player.world(), &new.world], frames));
        }
    }
    let (original, ending) = (player.verify()?, in_all([player.world(), &new.world]));
    Ok(Rebalanced {
        original,
        change: change.or_else(|| found(original.last_tick, ending.clone())),
        ending,
        dropped_commands: new.dropped,
        first_dropped: new.first_dropped,
    })
}

fn found(tick: u64, differences: Vec<Difference>) -> Option<Change> {
    (!differences.is_empty()).then_some(Change { tick, differences })
}

fn in_all(worlds: [&World; 2]) -> Vec<Difference> {
    owners(worlds).flat_map(|owner| facts::differences(worlds, owner)).collect()
}

/// Looks only at the entities that something happened to, so that an idle one costs nothing.
fn in_tick(worlds: [&World; 2], frames: [&Frame; 2]) -> Vec<Difference> {
    let touched = frames.into_iter().flat_map(|frame| {
        let by_events = frame.events().iter().map(Event::entity);
        by_events.chain(frame.commands().iter().map(Command::target))
    });
    let touched: BTreeSet<_> = touched.collect();
    let values = touched.into_iter().flat_map(|owner| facts::differences(worlds, owner));
    let values: Vec<_> = values.collect();
    if values.is_empty() {
        facts::first_event(worlds, frames).into_iter().collect()
    } else {
        values
    }
}
