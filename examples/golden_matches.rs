//! Records matches that use the whole language, for `tests/golden/matches`.
//!
//! `cargo run --example golden_matches -- DIR`. It never replaces a file: a golden match that no longer
//! verifies means that a result has changed.

use std::{error::Error, fs, io::Write, path::Path};

use tickwright::{Command, FeatureState, Rules, World};
use tickwright_fuzz::Generator;
use tickwright_replay::Recorder;
use tickwright_workspace::arena;

type Replay = Result<Vec<u8>, Box<dyn Error>>;

fn main() -> Result<(), Box<dyn Error>> {
    let folder = std::env::args_os().nth(1).ok_or("give the folder to write to")?;
    let save = |name: &str, replay: Vec<u8>| {
        fs::File::create_new(Path::new(&folder).join(format!("{name}.twr")))?.write_all(&replay)
    };
    for seed in 0..24 {
        save(&format!("generated-{seed:02}"), generated(seed)?)?;
    }
    save("arena", arena_fight()?)?;
    Ok(save("game-only", game_only()?)?)
}

/// Random rules under a random script; every fourth has extreme values.
fn generated(seed: u64) -> Replay {
    let generator = Generator::new().whole_language(true).extreme_values(seed.is_multiple_of(4));
    let playable = generator.steps(300).case(seed).playable().ok_or("the case does not load")?;
    let mut world = playable.world();
    let mut recorder = Recorder::new(Vec::new(), &world)?;
    for commands in playable.ticks() {
        commands.into_iter().for_each(|command| _ = world.run(command));
        recorder.record(world.step())?;
    }
    Ok(recorder.finish()?)
}

/// Four minutes of the ten-player fight, which is long enough for a game mode to come on.
fn arena_fight() -> Replay {
    let rules = arena::rules();
    let (mut world, mut bots) =
        (World::builder(&rules).seed(1).build(), arena::Bots::new(&rules, 1));
    let mut recorder = Recorder::new(Vec::new(), &world)?;
    for _ in 0..4 * 60 * rules.tick_rate() {
        bots.play(&mut world);
        recorder.record(world.step())?;
    }
    Ok(recorder.finish()?)
}

/// What a game can do and a scenario cannot: handles, a policy, attachments and a host's snapshot.
fn game_only() -> Replay {
    let rules = Rules::parse(include_str!("../kernel/tests/everything.toml"))?;
    let winter = rules.id("Winter").ok_or("no Winter")?;
    let mut world = World::builder(&rules).seed(u64::MAX).forbid(winter).build();
    let mut recorder = Recorder::new(Vec::new(), &world)?;
    let bird = world.spawn_with(Command::spawn("Bird").named("жаворонок"))?;
    let curse =
        world.run(Command::apply("Curse", bird).data("Slow", 3))?.handle().ok_or("no handle")?;
    for command in [
        Command::set_data(curse, "Slow", 7),
        Command::feature(winter, FeatureState::Active),
        Command::feature("Storm", FeatureState::Active),
        Command::feature("Storm", FeatureState::Installed),
        Command::extension_event("Mark", bird),
        Command::cue("Mark", bird),
        Command::remove_instance(curse),
        Command::remove_instance(curse),
    ] {
        // A refusal is recorded like any other outcome.
        _ = world.run(command);
        world.attach(b"input");
        recorder.record(world.step())?;
    }
    recorder.snapshot(&world)?;
    Ok(recorder.finish()?)
}
