//! Finds the replays that `verify` is given, and this machine's share of them.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use walkdir::WalkDir;

use crate::{
    files::has_extension,
    problem::{Kind, Problem},
    shard::Shard,
};

/// A file to verify, or a path that gave none.
pub struct Entry {
    pub path: PathBuf,
    pub problem: Option<Problem>,
}

/// The files by path, each once. Every shard gets every problem, so that none passes on a wrong path.
pub fn gather(roots: &[PathBuf], shard: Shard) -> Vec<Entry> {
    let (mut files, mut entries) = (BTreeSet::new(), Vec::new());
    let mut refuse = |path: &Path, problem: Problem| {
        entries.push(Entry { path: path.into(), problem: Some(problem.at(path)) });
    };
    for root in roots {
        let mut is_empty = true;
        for found in WalkDir::new(root).follow_links(true).sort_by_file_name() {
            match found {
                Ok(found) if !is_replay(&found) => continue,
                Ok(found) => _ = files.insert(found.into_path()),
                Err(error) => {
                    let cause = error.io_error().map_or(error.to_string(), ToString::to_string);
                    refuse(error.path().unwrap_or(root), Problem::unreadable(cause));
                }
            }
            is_empty = false;
        }
        if is_empty {
            refuse(root, Problem::new(Kind::NoReplay, "there is no .twr file in this folder"));
        }
    }
    let mut seen = BTreeSet::new();
    files.retain(|path| seen.insert(fs::canonicalize(path).unwrap_or_else(|_| path.clone())));
    let share = files.into_iter().skip(shard.index as usize).step_by(shard.count.get() as usize);
    entries.extend(share.map(|path| Entry { path, problem: None }));
    entries
}

/// A file that is named outright may have any name.
fn is_replay(found: &walkdir::DirEntry) -> bool {
    let is_twr = has_extension(found.path(), &["twr"]);
    if found.depth() == 0 { !found.path().is_dir() } else { found.file_type().is_file() && is_twr }
}
