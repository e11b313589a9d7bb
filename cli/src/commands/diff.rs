//! `tickwright diff`

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tickwright::{Action, Command, SnapshotError, World};
use tickwright_replay::{Cause, Diff, Parting, diff, diff_with_world, diff_worlds};

use crate::{
    functions::restore,
    input::{FilePlayer, Input, open_replay},
    narrate::{Narrator, difference_json, difference_lines},
    output::Output,
    problem::{About, Problem},
    rules::load_rules_of,
    status::Status,
    text::hex,
};

/// How many differences are shown.
const SHOWN: usize = 20;

#[derive(clap::Args)]
pub struct Args {
    /// A replay or a snapshot
    a: PathBuf,
    /// Another, of the same match
    b: PathBuf,
    /// The rules of two snapshots; a replay brings its own, and must start under these
    #[arg(long)]
    rules: Option<PathBuf>,
}

impl Args {
    pub fn run(self, output: &mut Output) -> Result<Status, Problem> {
        let paths = [&self.a, &self.b].map(|path| path.display().to_string());
        let diff = self.compare()?;
        let status = Status::failed_if(diff.parting.is_some() || diff.cut_short.contains(&true));
        let parting = diff.parting.as_ref().map(|parting| self.show(output, parting, &paths));
        match (diff.first_tick, diff.last_tick) {
            _ if parting.is_some() => {}
            (first, last) if first == last => {
                output.verdict(status, "equal", format_args!("at tick {last}"));
            }
            (first, last) => {
                output.verdict(status, "equal", format_args!("from tick {first} to tick {last}"));
            }
        }
        for (path, _) in paths.iter().zip(diff.cut_short).filter(|(_, cut)| *cut) {
            output.line(format_args!("{path} is cut short"));
        }
        let object = json!({
            "first_tick": diff.first_tick,
            "last_tick": diff.last_tick,
            "cut_short": diff.cut_short,
            "parting": parting,
        });
        Ok(output.conclude(status, object))
    }

    fn compare(&self) -> Result<Diff, Problem> {
        let rules_of = |side| self.rules.as_deref().map(|it| load_rules_of(side, it)).transpose();
        let (of_a, of_b) = (rules_of(&self.a)?, rules_of(&self.b)?);
        match (Input::read(&self.a, of_a.as_ref())?, Input::read(&self.b, of_b.as_ref())?) {
            (Input::Replay(a), Input::Replay(b)) => {
                diff(*a, *b).map_err(|it| Problem::from(it.error).at([&self.a, &self.b][it.side]))
            }
            (Input::Replay(a), Input::Snapshot(b)) => against(*a, &self.a, &b, &self.b),
            (Input::Snapshot(a), Input::Replay(b)) => {
                let mut diff = against(*b, &self.b, &a, &self.a)?;
                let differences = diff.parting.iter_mut().flat_map(|it| &mut it.differences);
                differences.for_each(|difference| difference.values.reverse());
                Ok(diff)
            }
            (Input::Snapshot(a), Input::Snapshot(b)) => {
                let needed = "a snapshot does not hold its rules: give them with --rules";
                let (of_a, of_b) = of_a.zip(of_b).ok_or_else(|| Problem::usage(needed))?;
                let a = restore(&of_a, &a).about(&self.a)?;
                Ok(diff_worlds(&a, &restore(&of_b, &b).about(&self.b)?))
            }
        }
    }

    fn show(&self, output: &mut Output, parting: &Parting, paths: &[String; 2]) -> Value {
        let Parting { tick, seen_at, differences, in_tail, .. } = parting;
        let (cause, gist) = match parting.cause {
            Cause::Rules => ("rules", "they were played under different rules".into()),
            Cause::Commands { .. } => ("commands", "the commands part first".into()),
            Cause::GameBytes { offset, .. } => {
                ("game_bytes", format!("the game's bytes part first, at byte {offset}"))
            }
            Cause::Events => ("events", "the events part first".into()),
            Cause::Length { shorter, .. } => ("length", format!("{} has ended", paths[shorter])),
            _ => ("state", "the state parts first".to_string()),
        };
        let at = if *in_tail { "after" } else { "at" };
        output.verdict(Status::Failed, "DIFFERENT", format_args!("{at} tick {tick}: {gist}"));
        let commands = self.commands(parting);
        for (path, command) in paths.iter().zip(commands.iter().flatten()) {
            output.line(format_args!("  {path}: {}", command.as_deref().unwrap_or("no more")));
        }
        if !differences.is_empty() {
            let snapshot = if seen_at == tick { "" } else { "in the snapshot " };
            output.line(format_args!("{snapshot}{at} tick {seen_at}, {}:", paths.join(" | ")));
            difference_lines(differences, "|", SHOWN).iter().for_each(|line| output.line(line));
        } else if parting.cause == Cause::State {
            output
                .line("No command explains it, and no snapshot in either replay shows the field.");
            output.line("Have the game call `Recorder::snapshot` when it finds a desync.");
        }
        json!({
            "tick": tick,
            "in_tail": in_tail,
            "cause": cause,
            "commands": commands,
            "seen_at": seen_at,
            "differences": difference_json(differences),
        })
    }

    /// The first commands that differ, in words that differ too.
    fn commands(&self, parting: &Parting) -> Option<[Option<String>; 2]> {
        let Cause::Commands { first, .. } = &parting.cause else { return None };
        let mut player = open_replay(&self.a).ok()?;
        // This is only for the entities' names, so however far it gets will do.
        _ = player.play_to(parting.tick - u64::from(!parting.in_tail));
        let narrator = Narrator::new(player.world());
        let words = first.each_ref().map(|it| it.as_ref().map(|it| narrator.command(it)));
        let fuller = || first.each_ref().map(|it| it.as_ref().map(in_full));
        Some(if words[0] == words[1] { fuller() } else { words })
    }
}

/// An export may be megabytes long, and ends with a hash of the rest.
fn in_full(command: &Command) -> String {
    match command.action() {
        Action::Import { export, .. } => {
            let check = export.last_chunk().map_or(0, |&word| u64::from_le_bytes(word));
            format!("import the export whose check is {}", hex(check))
        }
        _ => format!("{command:?}"),
    }
}

fn against(
    mut player: FilePlayer,
    replay: &Path,
    bytes: &[u8],
    snapshot: &Path,
) -> Result<Diff, Problem> {
    let mut world = World::restore(player.world().rules(), bytes);
    // The replay may have taken the snapshot's rules at a reload.
    if let Err(SnapshotError::OtherRules { .. }) = world
        && let Ok(outline) = World::outline(bytes)
    {
        let played = player.play_to(outline.tick()).map(drop);
        world = World::restore(player.world().rules(), bytes);
        // Or after its last step.
        if world.is_err() && matches!(player.step(), Ok(None)) {
            world = World::restore(player.world().rules(), bytes);
        }
        if world.is_err() {
            played.about(replay)?;
        }
    }
    diff_with_world(player, &world.about(snapshot)?).about(replay)
}
