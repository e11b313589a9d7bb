//! Finds the files that a command is given, and this machine's share of them.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use walkdir::{DirEntry, WalkDir};

use crate::{
    files::{has_extension, whole},
    problem::{Kind, Problem},
    shard::Shard,
};

/// What folders are searched for.
#[derive(Clone, Copy)]
pub struct FileKind {
    pub(super) noun: &'static str,
    extension: &'static str,
    none_found: Kind,
}

impl FileKind {
    pub const REPLAY: Self = Self { noun: "replay", extension: "twr", none_found: Kind::NoReplay };
    pub const SAVE: Self = Self { noun: "save", extension: "tws", none_found: Kind::NoSave };

    /// A file that is named outright may have any name.
    fn includes(self, found: &DirEntry) -> bool {
        let path = found.path();
        if found.depth() == 0 {
            return !path.is_dir();
        }
        found.file_type().is_file() && has_extension(path, &[self.extension]) && !is_dot_file(path)
    }
}

/// A file to work on, or a path that gave none.
pub struct Entry {
    pub path: PathBuf,
    /// The file's path from the folder that was searched; only its name if it was named outright.
    pub within: Result<PathBuf, Problem>,
}

/// The files by path, each once. Every shard gets every problem, so that none passes on a wrong path.
pub fn gather(roots: &[PathBuf], kind: FileKind, shard: Shard) -> Vec<Entry> {
    let (mut files, mut entries) = (BTreeMap::new(), Vec::new());
    let mut refuse = |path: &Path, problem: Problem| {
        entries.push(Entry { path: path.into(), within: Err(problem.at(path)) });
    };
    for root in roots {
        let mut is_empty = true;
        for found in WalkDir::new(root).follow_links(true).sort_by_file_name() {
            match found {
                Ok(found) if !kind.includes(&found) => continue,
                Ok(found) => _ = files.insert(found.path().to_owned(), within(root, &found)),
                Err(error) if error.depth() > 0 && is_dot_link(&error) => continue,
                Err(error) => {
                    let cause = error.io_error().map_or(error.to_string(), ToString::to_string);
                    refuse(error.path().unwrap_or(root), Problem::unreadable(cause));
                }
            }
            is_empty = false;
        }
        if is_empty {
            let message = format!("there is no .{} file in this folder", kind.extension);
            refuse(root, Problem::new(kind.none_found, message));
        }
    }
    let mut seen = BTreeSet::new();
    files.retain(|path, _| seen.insert(whole(path)));
    let share = files.into_iter().skip(shard.index as usize).step_by(shard.count.get() as usize);
    entries.extend(share.map(|(path, within)| Entry { path, within: Ok(within) }));
    entries
}

fn within(root: &Path, found: &DirEntry) -> PathBuf {
    let rest = found.path().strip_prefix(root).ok().filter(|_| found.depth() > 0);
    rest.unwrap_or(found.file_name().as_ref()).into()
}

/// Editors lock a file with a link that leads nowhere, such as `.#a.tws`.
fn is_dot_link(error: &walkdir::Error) -> bool {
    error.path().is_some_and(|path| is_dot_file(path) && path.is_symlink())
}

/// Such as the `._a.tws` that macOS leaves beside `a.tws`.
fn is_dot_file(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}
