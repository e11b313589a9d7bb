//! Opens the files that commands read, and writes whole files or none.

use std::{
    fs::{self, File},
    io::{self, BufReader, Write},
    path::{Path, PathBuf},
};

use tempfile::NamedTempFile;
use tickwright::{Rules, Suite};
use tickwright_replay::Player;

use crate::problem::{About, Problem};

pub type FilePlayer = Player<BufReader<File>>;

pub fn open(path: &Path) -> Result<File, Problem> {
    File::open(path).map_err(Problem::unreadable).about(path)
}

pub fn open_replay(path: &Path) -> Result<FilePlayer, Problem> {
    Player::new(BufReader::new(open(path)?)).about(path)
}

pub fn load_rules(path: &Path) -> Result<Rules, Problem> {
    Rules::load(not_a_replay(path)?).about(path)
}

pub fn load_suite(path: &Path) -> Result<Suite, Problem> {
    Suite::load(not_a_replay(path)?).about(path)
}

fn not_a_replay(path: &Path) -> Result<&Path, Problem> {
    let advice = "expected rules, not a replay: those are for `verify`, `inspect` and `report`";
    if has_extension(path, &["twr"]) { Err(Problem::usage(advice).at(path)) } else { Ok(path) }
}

/// Whatever its ASCII letter case.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|it| extensions.iter().any(|each| it.eq_ignore_ascii_case(each)))
}

/// The whole paths of the files that rules were loaded from, which may lie outside their folder.
pub fn sources_of(root: &Path, rules: &Rules) -> Vec<PathBuf> {
    let folder = root.parent().filter(|_| !root.is_dir()).unwrap_or(root);
    rules.sources().iter().filter_map(|it| fs::canonicalize(folder.join(it.name())).ok()).collect()
}

/// A file that takes its name only once it is whole. Dropping it leaves nothing behind.
pub struct Draft {
    file: NamedTempFile,
    target: PathBuf,
}

impl Draft {
    pub fn new(path: &Path) -> Result<Self, Problem> {
        Self::beside(path).map_err(Problem::unwritable).about(path)
    }

    fn beside(path: &Path) -> io::Result<Self> {
        // Renaming would replace a link or a device, rather than write through it.
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        if fs::metadata(path).is_ok_and(|found| !found.is_file()) {
            return Err(io::Error::other("it is not a regular file"));
        }
        let folder = target.parent().unwrap_or(&target);
        // Unlike `tempfile_in`, this gives the permissions of any other new file.
        let create = |path: &Path| File::create_new(path);
        Ok(Self { file: tempfile::Builder::new().make_in(folder, create)?, target })
    }

    pub fn file(&self) -> &File {
        self.file.as_file()
    }

    pub fn keep(self) -> Result<(), Problem> {
        let Self { file, target } = self;
        let kept = file.as_file().sync_all().and_then(|()| Ok(file.persist(&target)?));
        kept.map(drop).map_err(Problem::unwritable).about(&target)
    }
}

/// A file that cannot be written is better heard of now than after an hour's work.
pub fn check_writable(path: &Path) -> Result<(), Problem> {
    Draft::new(path).map(drop)
}

/// Replaces a file in one step.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Problem> {
    let draft = Draft::new(path)?;
    draft.file().write_all(bytes).map_err(Problem::unwritable).about(path)?;
    draft.keep()
}
