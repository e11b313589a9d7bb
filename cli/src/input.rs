//! Opens replays and snapshots, and tells them apart by their content.

use std::{
    fs::File,
    io::{BufReader, Read},
    path::Path,
};

use tickwright::{MigrationError, Rules, SnapshotError, World};
use tickwright_replay::Player;

use crate::problem::{About, Kind, Problem};

/// A snapshot is read whole, so it has a limit: the most that a replay or a scenario can start from.
const LARGEST_SNAPSHOT: u64 = 1 << 30;

pub type FilePlayer = Player<BufReader<File>>;

fn open(path: &Path) -> Result<File, Problem> {
    File::open(path).map_err(Problem::unreadable).about(path)
}

pub fn open_replay(path: &Path) -> Result<FilePlayer, Problem> {
    Player::new(BufReader::new(open(path)?)).about(path)
}

pub enum Input {
    Replay(Box<FilePlayer>),
    Snapshot(Vec<u8>),
}

impl Input {
    /// A replay must start under `rules`, if they are given.
    pub fn read(path: &Path, rules: Option<&Rules>) -> Result<Self, Problem> {
        let replay = match rules {
            Some(rules) => Player::with_rules(BufReader::new(open(path)?), rules).about(path),
            None => open_replay(path),
        };
        let is_foreign = |problem: &Problem| problem.kind == Kind::NotOurs;
        let input = match replay {
            Err(problem) if is_foreign(&problem) => read_snapshot(path).map(Self::Snapshot),
            replay => replay.map(|player| Self::Replay(Box::new(player))),
        };
        input.map_err(|problem| match is_foreign(&problem) {
            true => problem.saying("this is not a Tickwright replay or snapshot"),
            false => problem,
        })
    }
}

/// Looks at the first word and the size before the rest, so that a large file is refused quickly.
pub fn read_snapshot(path: &Path) -> Result<Vec<u8>, Problem> {
    let (file, mut bytes) = (open(path)?, Vec::new());
    let read = |most, bytes: &mut Vec<u8>| {
        (&file).take(most).read_to_end(bytes).map_err(Problem::unreadable).about(path)
    };
    let check_size = |size| match size > LARGEST_SNAPSHOT {
        true => Err(Problem::unreadable("it is larger than 1 GiB").at(path)),
        false => Ok(()),
    };
    read(8, &mut bytes)?;
    if let Err(error @ MigrationError::Snapshot(SnapshotError::NotASnapshot)) =
        World::outline(&bytes)
    {
        return Err(error).about(path);
    }
    check_size(file.metadata().map_or(0, |it| it.len()))?;
    read(LARGEST_SNAPSHOT, &mut bytes)?;
    // A pipe has no size until it has been read.
    check_size(bytes.len() as u64)?;
    Ok(bytes)
}
