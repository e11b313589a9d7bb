//! Plays an old match under changed rules, beside the match as it was.

mod carry;
mod facts;
mod twins;

use std::{collections::BTreeSet, io::Read};

use tickwright::{Command, Entity, Event, Frame, Rules, World};

use self::{
    carry::Carried,
    facts::Names,
    twins::{NEW, OLD, Twins},
};
use crate::{
    Difference, Player, ReplayError, Verified,
    difference::Owner,
    format::{Origin, reload},
};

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
    /// How many commands were left out, because they name something that the new rules lack, or have not summoned.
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

/// Gives a replay's commands to its own rules and to `rules`, and compares the two matches by name,
/// following `was`. One that starts from a snapshot is migrated, and one that reloads stays under `rules`.
///
/// It compares events, values, bases, tags, effects with their stacks and time left, running
/// abilities, components, links, lists, globals and features. An attribute, global or feature that only one rule set
/// defines counts only through its events. The players' commands stay as they were, tick for tick.
///
/// The new rules may summon more or fewer, and so number entities otherwise. The first that one entity summons of
/// one archetype stands for its first in the old match, and so on. Commands follow that, but rolls go by the number.
///
/// A [`Spec`](tickwright::Spec) among those commands keeps the snapshots that it was made with, since
/// making it is no command. So a change to what a `snapshot(…)` of the source reads does not reach
/// an effect that was applied from a spec, and a snapshot that is new is taken as the spec lands.
///
/// A function that `rules` have without the game's code gets the recorded answers, so the comparison ends
/// with [`ReplayError::MissingAnswer`] if the change leads to a call that the match never made.
///
/// # Errors
///
/// As [`Player::verify`]; [`ReplayError::StartsFromSnapshot`] if `rules` refuse that snapshot; and under
/// rules with another fingerprint, [`ReplayError::AlreadyPast`] unless the player is at the start.
pub fn rebalance<R: Read>(mut player: Player<R>, rules: &Rules) -> Result<Rebalanced, ReplayError> {
    let had_stand_in =
        |name: &str| player.first_rules.stand_ins().any(|it| it.eq_ignore_ascii_case(name));
    let rules = &player.functions.fit(rules, had_stand_in)?;
    player.functions.take_missing();
    let (mut new, mut change) = match player.world().rules().fingerprint() == rules.fingerprint() {
        true => (None, None),
        false => start(&player, rules).map(|(new, change)| (Some(new), change))?,
    };
    player.note_missing();
    let mut names = None;
    while let Some(tick) = player.next_tick()? {
        branch_at_reload(&mut new, player.world(), &tick.commands);
        let Some(new) = &mut new else {
            player.simulate(tick, |world, command| drop(world.run(command)), |_| ());
            continue;
        };
        let run = |old: &mut World, command| new.run_beside(old, command);
        player.simulate(tick, run, |_| ());
        new.step_beside(player.world());
        player.note_missing();
        if change.is_none() {
            let worlds = [player.world(), &new.world];
            names.take_if(|names: &mut Names| !names.are_of(worlds));
            let names = names.get_or_insert_with(|| Names::new(worlds));
            if let [Some(was), Some(is)] = worlds.map(World::last_frame) {
                change = found(is.tick(), in_frames(worlds, names, &new.twins, [was, is]));
            }
        }
    }
    if let Some(tail) = player.tape.tail().filter(|_| player.tail().is_none()) {
        branch_at_reload(&mut new, player.world(), &tail.commands);
        if let Some(new) = &mut new {
            player.end(|old, command| new.run_beside(old, command))?;
            let worlds = [player.world(), &new.world];
            let in_tails = || {
                in_frames(worlds, &Names::new(worlds), &new.twins, worlds.map(World::open_frame))
            };
            change = change.or_else(|| found(new.world.tick(), in_tails()));
        }
    }
    let original = player.verify()?;
    let ending = new.as_ref().map_or_else(Vec::new, |new| in_all(player.world(), new));
    Ok(Rebalanced {
        original,
        change: change.or_else(|| found(original.last_tick, ending.clone())),
        ending,
        dropped_commands: new.as_ref().map_or(0, |new| new.dropped),
        first_dropped: new.and_then(|new| new.first_dropped),
    })
}

/// Under the same rules there is nothing to compare, until the match itself takes others.
fn branch_at_reload(new: &mut Option<Carried>, old: &World, commands: &[Command]) {
    if new.is_none() && commands.iter().any(|command| reload(command).is_some()) {
        *new = Some(Carried::beside(old, old.clone()));
    }
}

/// The replay's start under other rules, and how that differs.
fn start<R: Read>(
    player: &Player<R>,
    rules: &Rules,
) -> Result<(Carried, Option<Change>), ReplayError> {
    let (old, tick) = (player.world(), player.first_tick());
    if player.is_past(tick) {
        return Err(ReplayError::AlreadyPast { tick, reached: old.tick() });
    }
    let new = match &player.start.origin {
        Origin::New { seed, forbidden, commands } => {
            let mut opening = Origin::new_world(old.rules(), *seed, forbidden);
            let ids = forbidden.iter().filter_map(|name| old.rules().id(name));
            let builder = ids.fold(World::builder(rules).seed(*seed), |it, id| it.forbid(id));
            let mut new = Carried::from_the_start(&opening, builder.build());
            commands.iter().for_each(|command| new.run_beside(&mut opening, command.clone()));
            new
        }
        Origin::Snapshot(_) => match World::migrate(rules, &old.snapshot()) {
            Ok((world, _)) => Carried::beside(old, world),
            Err(cause) => return Err(ReplayError::StartsFromSnapshot { tick, cause }),
        },
    };
    let change = found(tick, in_all(old, &new));
    Ok((new, change))
}

fn found(tick: u64, differences: Vec<Difference>) -> Option<Change> {
    (!differences.is_empty()).then_some(Change { tick, differences })
}

fn in_all(old: &World, Carried { world, twins, .. }: &Carried) -> Vec<Difference> {
    let (worlds, mut entities) = ([old, world], BTreeSet::new());
    for side in [OLD, NEW] {
        entities.extend(worlds[side].entities().map(|entity| twins.both(side, entity)));
    }
    let (names, owners) = (&Names::new(worlds), entities.into_iter().map(Some).chain([None]));
    owners.flat_map(|owner| facts::differences(worlds, names, twins, owner)).collect()
}

/// Looks only at the entities that something happened to, so that an idle one costs nothing.
fn in_frames(
    worlds: [&World; 2],
    names: &Names,
    twins: &Twins,
    frames: [&Frame; 2],
) -> Vec<Difference> {
    let touched = [OLD, NEW].into_iter().flat_map(|side| {
        let by_events = frames[side].events().iter().map(Event::entity);
        let all = by_events.chain(frames[side].commands().iter().map(Command::target));
        all.map(move |owner: Option<Entity>| owner.map(|entity| twins.both(side, entity)))
    });
    let touched: BTreeSet<Owner> = touched.collect();
    let values =
        touched.into_iter().flat_map(|owner| facts::differences(worlds, names, twins, owner));
    let values: Vec<_> = values.collect();
    if values.is_empty() {
        facts::first_event(worlds, names, twins, frames).into_iter().collect()
    } else {
        values
    }
}
