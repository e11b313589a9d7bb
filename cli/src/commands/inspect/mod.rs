//! `tickwright inspect`

mod state;

use std::path::PathBuf;

use serde_json::{Value, json};
use tickwright::{Entity, Explanation, World};
use tickwright_replay::ReplayError;

use crate::{
    files::open_replay,
    narrate::Narrator,
    output::Output,
    problem::{About, Problem},
    status::Status,
    text::{hex, offer},
};

#[derive(clap::Args)]
pub struct Args {
    /// The replay
    replay: PathBuf,
    /// Show the state after this tick; without it, after the last
    #[arg(long, value_name = "N")]
    tick: Option<u64>,
    /// Show how this value comes about. ENTITY is a name, or a number such as #3
    #[arg(long, value_name = "ENTITY.Attr")]
    explain: Option<String>,
}

impl Args {
    pub fn run(self, output: &mut Output) -> Result<Status, Problem> {
        let mut player = open_replay(&self.replay)?;
        let mut narrator = Narrator::new(player.world());
        let mut cut = None;
        while self.tick.is_none_or(|tick| player.world().tick() < tick) {
            match player.step() {
                Ok(Some(frame)) => narrator.meet(&frame),
                Ok(None) => break,
                Err(error @ ReplayError::CutShort { .. }) if self.tick.is_none() => {
                    cut = Some(Problem::from(error).at(&self.replay));
                    break;
                }
                Err(error) => return Err(error).about(&self.replay),
            }
        }
        let tick = self.tick.unwrap_or(player.world().tick());
        let world = player.play_to(tick).about(&self.replay)?;
        let explained = self.explain.as_deref().map(|it| explain(world, &narrator, it)).transpose();
        // The entity may be in the part that is missing.
        let explained =
            explained.inspect_err(|_| cut.iter().for_each(|cut| output.complain(cut)))?;

        let (time, checksum) =
            (tick as f64 / f64::from(world.rules().tick_rate()), world.checksum());
        output.line(format_args!("tick {tick} ({time:.2}s), checksum {}", hex(checksum)));
        let mut object = match &explained {
            Some(it) => {
                narrator.explanation(it).iter().for_each(|line| output.line(line));
                json!({ "explanation": narrator.explanation_json(it) })
            }
            None if output.is_json() => state::to_json(world, &narrator),
            None => {
                state::show(output, world, &narrator);
                Value::Null
            }
        };
        (object["tick"], object["checksum"]) = (json!(tick), json!(hex(checksum)));
        if let Some(cut) = &cut {
            output.complain(cut);
            object["error"] = cut.to_json();
        }
        Ok(output.conclude(Status::failed_if(cut.is_some()), object))
    }
}

fn explain(world: &World, narrator: &Narrator, text: &str) -> Result<Explanation, Problem> {
    let malformed =
        || Problem::usage(format!("expected ENTITY.Attr, as in hero.Health, not `{text}`"));
    let (name, attribute) = text.rsplit_once('.').ok_or_else(malformed)?;
    let entity = find(world, narrator, name).ok_or_else(|| {
        let there = offer(world.entities().map(|entity| narrator.name(entity)));
        Problem::usage(format!("no entity is named `{name}` at tick {}; {there}", world.tick()))
    })?;
    world.explain(entity, attribute).ok_or_else(|| {
        let there = offer(world.attributes(entity).map(|(id, _)| world.rules().name(id).into()));
        Problem::usage(format!("{name} has no attribute `{attribute}`; {there}"))
    })
}

/// By the name that is shown, then by its own in any letter case, then by number.
fn find(world: &World, narrator: &Narrator, name: &str) -> Option<Entity> {
    let shown = world.entities().find(|&entity| narrator.name(entity) == name);
    let is_own =
        |&entity: &Entity| world.name(entity).is_some_and(|it| it.eq_ignore_ascii_case(name));
    let numbered = name.trim_start_matches('#').parse().ok().map(Entity::from_bits);
    shown.or_else(|| world.entities().find(is_own)).or(numbered.filter(|&it| world.exists(it)))
}
