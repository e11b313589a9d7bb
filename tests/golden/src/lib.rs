//! The golden files, built into the program so that it runs the same natively, under an emulator and
//! as WebAssembly.

use std::error::Error;

use include_dir::{Dir, DirEntry, File, include_dir};
use tickwright::{Frame, LoadError, Rules, RulesBuilder, World};
use tickwright_replay::{Player, ReplayError};

/// The frozen folders. What a later release adds to a format goes in a new one.
pub static FOLDERS: &[Dir<'_>] =
    &[include_dir!("$CARGO_MANIFEST_DIR/format-1"), include_dir!("$CARGO_MANIFEST_DIR/format-2")];

/// Every file under a folder.
pub fn files(folder: &'static Dir<'_>) -> Vec<&'static File<'static>> {
    let under = |entry: &'static DirEntry<'_>| match entry {
        DirEntry::Dir(inner) => files(inner),
        DirEntry::File(file) => vec![file],
    };
    folder.entries().iter().flat_map(under).collect()
}

/// Every file in one part, such as `snapshots`, of every frozen folder.
pub fn part(name: &str) -> impl Iterator<Item = &'static File<'static>> {
    FOLDERS.iter().filter_map(move |folder| folder.get_dir(name)).flat_map(files)
}

/// For old rules, with the functions that golden rules may call.
pub fn builder(behaviour: u32) -> RulesBuilder {
    let builder = Rules::builder().behaviour(behaviour).function("twice", 1, |x| x[0] + x[0]);
    builder.function("share", 2, |x| x[0] / x[1]).function_version("share", 3).stand_ins()
}

/// Loads one of the folders in `rules`, at the behaviour number that it was recorded with.
pub fn load(set: &'static Dir<'_>) -> Result<Rules, LoadError> {
    let add = |builder: RulesBuilder, file: &File<'_>| {
        let name = file.path().strip_prefix(set.path()).unwrap_or(file.path());
        builder.file(&name.to_string_lossy(), file.contents())
    };
    let is_first = FOLDERS[0].get_dir(set.path()).is_some_and(|it| core::ptr::eq(it, set));
    files(set).into_iter().fold(builder(if is_first { 1 } else { 2 }), add).build()
}

/// Simulates every replay again, and compares state and events with the record at every tick. The
/// snapshot of the same name must hold the state of its tick, and play on to the same frames.
///
/// `see` is given each frame. The error names the replay.
pub fn verify(mut see: impl FnMut(&Frame)) -> Result<(), String> {
    for (folder, name, replay) in matches() {
        play(folder, &name, replay, &mut see).map_err(|error| format!("{name}: {error}"))?;
    }
    Ok(())
}

/// Each replay's folder, name and bytes.
pub fn matches() -> impl Iterator<Item = (&'static Dir<'static>, String, &'static [u8])> {
    FOLDERS.iter().flat_map(|folder| {
        folder.get_dir("replays").into_iter().flat_map(Dir::files).map(move |replay| {
            let name = replay.path().file_stem().unwrap_or_default().to_string_lossy();
            (folder, name.into_owned(), replay.contents())
        })
    })
}

/// Opens a replay, with the rule set that it is named after if it needs the functions.
pub fn player<'a>(
    folder: &'static Dir<'_>,
    name: &str,
    replay: &'a [u8],
) -> Result<Player<&'a [u8]>, Box<dyn Error>> {
    match Player::new(replay) {
        Err(ReplayError::NeedsFunctions { .. }) => {
            let set = set_of(folder, name).ok_or("no rule set has its name")?;
            Ok(Player::with_rules(replay, &load(set)?)?)
        }
        player => Ok(player?),
    }
}

fn set_of(folder: &'static Dir<'_>, replay: &str) -> Option<&'static Dir<'static>> {
    folder.get_dir(format!("rules/{}", replay.split('-').next().unwrap_or(replay)))
}

fn play(
    folder: &'static Dir<'_>,
    name: &str,
    replay: &[u8],
    mut see: impl FnMut(&Frame),
) -> Result<(), Box<dyn Error>> {
    let mut player = player(folder, name, replay)?;
    let snapshot = folder.get_file(format!("snapshots/{name}.tws")).ok_or("it has no snapshot")?;
    // A reload takes the game's functions from the world, and the player's rules have only their answers.
    let recorded = player.world().rules();
    let games = set_of(folder, name).map(load).transpose()?;
    let games = games.filter(|it| it.fingerprint() == recorded.fingerprint());
    let mut restored = World::restore(games.as_ref().unwrap_or(recorded), snapshot.contents())?;
    let saved_at = restored.tick();
    while let Some(frame) = player.step()? {
        let tick = frame.tick();
        if tick > saved_at {
            frame.commands().iter().for_each(|command| _ = restored.run(command.clone()));
            restored.attach(frame.attachment());
            if *restored.step() != frame {
                return Err(format!("its snapshot plays on differently at tick {tick}").into());
            }
        } else if tick == saved_at && frame.checksum() != Some(restored.checksum()) {
            return Err(format!("its snapshot does not hold the state of tick {tick}").into());
        }
        see(&frame);
    }
    match (player.first_tick() + 1..player.world().tick()).contains(&saved_at) {
        true => Ok(()),
        false => Err("its snapshot is not of a tick within it".into()),
    }
}
