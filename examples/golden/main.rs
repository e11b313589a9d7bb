//! Writes a new folder of golden files: `cargo run --example golden -- RULES FOLDER`.
//!
//! Each folder in `RULES` is a rule set, which is copied and whose scenarios are recorded. The sets
//! `language`, `after` and `secrets` bring more files with them. The digests go at the end of `digests.txt`, beside
//! `FOLDER`. It never replaces a file: a golden file that no longer verifies means that a format or a
//! result has changed.

mod game;
mod patch;
mod served;
mod take;

use std::{
    collections::BTreeMap,
    env,
    error::Error,
    fs,
    io::Write,
    path::{Path, PathBuf},
};

use take::Take;
use tickwright::{Rules, Scenario, Suite, World};
use tickwright_testkit::Generator;
use tickwright_workloads::arena;
use walkdir::WalkDir;
use xxhash_rust::xxh3::xxh3_64;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// By path within the folder.
type Files = BTreeMap<String, Vec<u8>>;

fn main() -> Result<()> {
    let arguments: Vec<PathBuf> = env::args_os().skip(1).map(Into::into).collect();
    let [rules, folder] = &arguments[..] else { return Err("give RULES and FOLDER".into()) };
    if folder.exists() {
        return Err(format!("{} exists, and is never written again", folder.display()).into());
    }
    let mut files = Files::new();
    for set in fs::read_dir(rules)? {
        add_rule_set(&mut files, set?.path())?;
    }

    let (name, mut digests) = (folder.file_name().ok_or("FOLDER has no name")?, String::new());
    for (path, bytes) in &files {
        digests += &format!("{:016x} {}/{path}\n", xxh3_64(bytes), name.display());
        let path = folder.join(path);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(path, bytes)?;
    }
    let list = folder.with_file_name("digests.txt");
    Ok(fs::File::options().create(true).append(true).open(list)?.write_all(digests.as_bytes())?)
}

fn load(set: &Path) -> Result<Suite> {
    let builder = Rules::builder().path(set).function("twice", 1, |x| x[0] + x[0]);
    let builder = builder.function("share", 2, |x| x[0] / x[1]).function_version("share", 3);
    Ok(Suite::build(builder.stand_ins()).map_err(|error| error.to_string())?)
}

fn add_rule_set(files: &mut Files, path: PathBuf) -> Result<()> {
    let suite = load(&path)?;
    let set = path.file_name().ok_or("a rule set has no name")?.to_string_lossy();
    for file in WalkDir::new(&path) {
        let file = file?.into_path();
        if file.is_file() {
            let name = file.strip_prefix(&path)?.to_string_lossy().replace('\\', "/");
            files.insert(format!("rules/{set}/{name}"), fs::read(file)?);
        }
    }
    for scenario in suite.scenarios() {
        played(scenario)?.finish(files, &format!("{set}-{}", scenario.name()))?;
    }
    match &*set {
        "language" => {
            for seed in 0..24 {
                generated(seed)?.finish(files, &format!("generated-{seed:02}"))?;
            }
            arena_fight()?.finish(files, "arena")?;
            game::add(files, suite.rules())
        }
        "after" => patch::add(files, load(&path.with_file_name("before"))?.rules(), suite.rules()),
        "secrets" => served::add(files, suite.rules()),
        _ => Ok(()),
    }
}

fn played(scenario: &Scenario) -> Result<Take> {
    let mut ticks = Vec::new();
    let played = scenario.play(|world, frame| ticks.push((world.clone(), frame.cloned())));
    played.map_err(|failure| failure.to_string())?;
    let mut take = Take::new(&ticks[0].0, ticks[0].0.tick() + 4)?;
    for (world, frame) in &ticks {
        frame.iter().try_for_each(|frame| take.record(world, frame))?;
    }
    Ok(take)
}

/// Random rules under a random script; every fourth has extreme values.
fn generated(seed: u64) -> Result<Take> {
    let generator = Generator::new().whole_language(true).extreme_values(seed.is_multiple_of(4));
    let playable = generator.steps(300).case(seed).playable().ok_or("the case does not load")?;
    let (mut world, ticks) = (playable.world(), playable.ticks());
    let mut take = Take::new(&world, ticks.len() as u64 / 2)?;
    for commands in ticks {
        commands.into_iter().for_each(|command| _ = world.run(command));
        take.step(&mut world)?;
    }
    Ok(take)
}

/// Four minutes of the ten-player fight, which is long enough for a game mode to come on.
fn arena_fight() -> Result<Take> {
    let rules = arena::rules();
    let (mut world, mut bots) =
        (World::builder(&rules).seed(1).build(), arena::Bots::new(&rules, 1));
    let minute = 60 * u64::from(rules.tick_rate());
    let mut take = Take::new(&world, 3 * minute)?;
    while world.tick() < 4 * minute {
        bots.play(&mut world);
        take.step(&mut world)?;
    }
    Ok(take)
}
