//! `tickwright inspect`

mod moment;
mod state;

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tickwright::{Entity, Explanation, World};

use self::moment::Moment;
use crate::{
    files,
    input::Input,
    narrate::{Narrator, explanation_json, explanation_lines},
    output::Output,
    problem::{About, Kind, Problem},
    product::{Force, Origin, write_product},
    rules::load_rules_of,
    sources::sources_of,
    status::Status,
    text::{count, hex, offer},
};

#[derive(clap::Args)]
pub struct Args {
    /// A replay or a snapshot
    file: PathBuf,
    /// Show the state after this tick; without it, at the end
    #[arg(long, value_name = "N")]
    tick: Option<u64>,
    /// Show how this value comes about. ENTITY is a name, or a number such as #3
    #[arg(long, value_name = "ENTITY.Attr")]
    explain: Option<String>,
    /// The rules of a snapshot; a replay brings its own, and must start under these
    #[arg(long)]
    rules: Option<PathBuf>,
    /// Write the state as a snapshot
    #[arg(long, value_name = "FILE.tws")]
    save: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
}

impl Args {
    pub fn run(self, output: &mut Output) -> Result<Status, Problem> {
        let origin = Origin::of_input("inspect --save", &self.file);
        let Moment { world, narrator, cut, commands_after } = &self.moment(&origin)?;
        let explained = self.explain.as_deref().map(|it| explain(world, narrator, it)).transpose();
        // The entity may be in the part that is missing.
        let explained =
            explained.inspect_err(|_| cut.iter().for_each(|cut| output.complain(cut)))?;

        let (tick, checksum) = (world.tick(), world.checksum());
        let time = narrator.clock().seconds(tick);
        let after = match commands_after {
            0 => String::new(),
            _ => format!(" and {} after it", count(commands_after, "command")),
        };
        output.line(format_args!("tick {tick} ({time:.2}s){after}, checksum {}", hex(checksum)));
        let mut object = match &explained {
            Some(it) => {
                explanation_lines(narrator, it).iter().for_each(|line| output.line(line));
                json!({ "explanation": explanation_json(narrator, it) })
            }
            None if output.is_json() => state::to_json(world, narrator),
            None => {
                state::show(output, world, narrator);
                Value::Null
            }
        };
        (object["tick"], object["checksum"]) = (json!(tick), json!(hex(checksum)));
        let failure = cut.as_ref().map(|_| "the replay is cut short");
        let snapshot = || world.labelled_snapshot(origin.label());
        let save = |path| write_product(output, ("saved", path), failure, &snapshot());
        let saved = self.save.as_deref().map(save).transpose()?.flatten();
        object["saved"] = json!(saved.map(Path::to_string_lossy));
        if let Some(cut) = cut {
            output.complain(cut);
            object["error"] = cut.to_json();
        }
        Ok(output.conclude(Status::failed_if(cut.is_some()), object))
    }

    fn moment(&self, origin: &Origin) -> Result<Moment, Problem> {
        let rules = self.rules.as_deref().map(|it| load_rules_of(&self.file, it)).transpose()?;
        let sources = rules.iter().flat_map(sources_of);
        let inputs: Vec<_> = sources.chain([self.file.clone()]).collect();
        if let Some(path) = &self.save {
            files::check_output(path, "tws", &inputs)?;
            origin.check(path, self.force)?;
        }
        match Input::read(&self.file, rules.as_ref())? {
            Input::Replay(player) => Moment::of_replay(*player, self.tick, &self.file),
            Input::Snapshot(_)
                if rules.is_none() && (self.explain.is_some() || self.save.is_some()) =>
            {
                let advice = "--explain and --save need a snapshot's rules: give them with --rules";
                Err(Problem::new(Kind::NeedsRules, advice).at(&self.file))
            }
            Input::Snapshot(bytes) => {
                Moment::of_snapshot(&bytes, rules.as_ref(), self.tick).about(&self.file)
            }
        }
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
