//! The world that `inspect` shows, from a replay or from a snapshot.

use std::path::Path;

use tickwright::{MigrationError, Rules, World};
use tickwright_replay::ReplayError;

use crate::{
    functions,
    input::FilePlayer,
    narrate::Narrator,
    problem::{About, Kind, Problem},
};

pub struct Moment {
    pub world: World,
    pub narrator: Narrator,
    /// That a replay was cut short, so that this is only the last tick that is intact.
    pub cut: Option<Problem>,
    /// How many commands the world has run since the replay's last step.
    pub commands_after: usize,
}

impl Moment {
    /// After `tick`, or else at the end.
    pub fn of_replay(
        mut player: FilePlayer,
        tick: Option<u64>,
        path: &Path,
    ) -> Result<Self, Problem> {
        let (mut narrator, mut cut) = (Narrator::new(player.world()), None);
        while tick.is_none_or(|tick| player.world().tick() < tick) {
            match player.step() {
                Ok(Some(frame)) => narrator.meet(&frame, player.world()),
                Ok(None) => break,
                Err(error @ ReplayError::CutShort { .. }) if tick.is_none() => {
                    cut = Some(Problem::from(error).at(path));
                    break;
                }
                Err(error) => return Err(error).about(path),
            }
        }
        // This fails if the replay has no such tick.
        tick.map(|tick| player.play_to(tick)).transpose().about(path)?;
        player.tail().iter().for_each(|tail| narrator.meet(tail, player.world()));
        let commands_after = player.tail().map_or(0, |tail| tail.commands().len());
        Ok(Self { world: player.world().clone(), narrator, cut, commands_after })
    }

    /// Without rules the world is only an outline, which cannot explain a value or take a snapshot.
    pub fn of_snapshot(
        bytes: &[u8],
        rules: Option<&Rules>,
        tick: Option<u64>,
    ) -> Result<Self, Problem> {
        let world = rules.map_or_else(|| outline(bytes), |rules| restore(rules, bytes))?;
        if let Some(tick) = tick.filter(|&tick| tick != world.tick()) {
            let only = world.tick();
            return Err(Problem::usage(format!("this snapshot is of tick {only}, not {tick}")));
        }
        Ok(Self { narrator: Narrator::new(&world), world, cut: None, commands_after: 0 })
    }
}

fn outline(bytes: &[u8]) -> Result<World, Problem> {
    World::outline(bytes).map_err(|error| match error {
        MigrationError::NeedsOldRules => Problem::needs_rules("--rules"),
        _ => error.into(),
    })
}

fn restore(rules: &Rules, bytes: &[u8]) -> Result<World, Problem> {
    functions::restore(rules, bytes).map_err(|error| match Problem::from(error) {
        problem if problem.kind == Kind::OtherRules => {
            let message = format!("{}; `tickwright migrate` carries it over", problem.message);
            problem.saying(message)
        }
        problem => problem,
    })
}
