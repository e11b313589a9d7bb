//! Reads a rule set's files from disk.

use alloc::{
    collections::{BTreeMap, BTreeSet},
    format,
    string::String,
    string::ToString,
    sync::Arc,
    vec::Vec,
};
use std::{
    ffi::OsStr,
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

use walkdir::WalkDir;

use super::{
    builder::RulesBuilder,
    diagnostic::{Diagnostic, LoadError},
    document::{self, Part, Table},
    report::Report,
    source::{MAX_BYTES, Source, TOO_LARGE, choose, fold_case, has_extension, resolve},
    table,
};
use crate::Rules;

impl Rules {
    /// Loads one `.toml` file, or every one under a folder, with the tables that they name.
    ///
    /// # Errors
    ///
    /// As [`RulesBuilder::build`], or a file cannot be read.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        Self::builder().path(path).build()
    }
}

impl RulesBuilder {
    /// Adds one `.toml` file, or every one under a folder. `build` reads the tables that they name.
    ///
    /// Under a folder, hidden files and folders, whose names start with a dot, are passed over.
    #[must_use]
    pub fn path(mut self, path: impl AsRef<Path>) -> Self {
        let root = path.as_ref();
        let before = self.sources.len() + self.problems.len();
        let walk = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
        for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry.file_name()))
        {
            match entry {
                _ if self.size > MAX_BYTES => break,
                Ok(entry) if entry.file_type().is_dir() => {}
                Ok(entry) if has_extension(&entry.file_name().to_string_lossy(), "toml") => {
                    let name = match entry.path().strip_prefix(root) {
                        Ok(name) if entry.depth() > 0 => name.as_os_str(),
                        _ => entry.file_name(),
                    };
                    match self.read(entry.path(), &name.to_string_lossy()) {
                        Ok(source) => self.sources.push(source),
                        Err(error) => self.complain(entry.path(), &cannot_read(&error)),
                    }
                }
                Ok(_) => {}
                // A link that leads nowhere, such as an editor's lock, is an error before it is an entry.
                Err(error) if error.depth() > 0 && error.path().is_some_and(is_stray_link) => {}
                Err(error) => {
                    let cause = error.io_error().map_or_else(|| error.to_string(), cannot_read);
                    self.complain(error.path().unwrap_or(root), &cause);
                }
            }
        }
        if self.sources.len() + self.problems.len() == before {
            self.complain(root, "expected a `.toml` file, or a folder with one in it");
        }
        self
    }

    /// For the Bevy plugin, which reads files its own way: the most bytes that a rule set may have.
    #[doc(hidden)]
    pub const MAX_BYTES: usize = MAX_BYTES;

    /// For the Bevy plugin: the tables that the files so far name, as [`file`](Self::file) takes them.
    #[doc(hidden)]
    pub fn tables_named(&self) -> BTreeSet<String> {
        let document = document::read(&self.sources, Part::Rules, &Report::default());
        let relative = table::requests(&document).filter(|it| table::is_relative(it.1));
        relative.map(|(at, path)| resolve(&self.sources[at.file as usize].name, path)).collect()
    }

    /// Adds the tables that the files from disk name.
    pub(super) fn fetch_tables(&mut self, document: &Table, report: &Report) {
        let known = self.sources.iter().enumerate().map(|(index, each)| (each.name.clone(), index));
        let mut known: BTreeMap<String, usize> = known.collect();
        let mut fetched = BTreeSet::new();
        for (at, written) in table::requests(document) {
            let naming = &self.sources[at.file as usize];
            let Some(folder) = naming.path.as_deref().and_then(Path::parent) else { continue };
            let name = resolve(&naming.name, written);
            let path: PathBuf = folder.join(written.replace('\\', "/"));
            if !table::is_relative(written) || fetched.contains(&path) {
                continue;
            }
            let read = find(folder, written).and_then(|found| self.read(&found, &name));
            fetched.extend(read.is_ok().then_some(path));
            match (read, known.get(&name).copied()) {
                (Err(error), _) => {
                    report.error(at, format!("`{written}`: {}", cannot_read(&error)))
                }
                (Ok(source), None) => {
                    known.insert(name, self.sources.len());
                    self.sources.push(source);
                }
                (Ok(source), Some(first)) => {
                    self.size -= source.bytes.len();
                    if source.bytes != self.sources[first].bytes {
                        report.error(at, format!("two different tables are named `{name}`"));
                    }
                }
            }
        }
    }

    fn read(&mut self, path: &Path, name: &str) -> io::Result<Source> {
        // Opening a pipe would wait for ever.
        if !path.metadata()?.is_file() {
            return Err(io::Error::other("it is not a file"));
        }
        let mut bytes = Vec::new();
        let room = (MAX_BYTES + 1).saturating_sub(self.size);
        self.size += File::open(path)?.take(room as u64).read_to_end(&mut bytes)?;
        if self.size > MAX_BYTES {
            return Err(io::Error::other(TOO_LARGE));
        }
        let label = path.display().to_string();
        Ok(Source { label, path: Some(path.into()), ..Source::new(name, &bytes) })
    }

    fn complain(&mut self, path: &Path, message: &str) {
        self.problems.push(Diagnostic::about(&path.display().to_string(), message));
    }
}

impl Source {
    /// The file that it was read from, as that is spelt on disk.
    #[doc(hidden)]
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// The same, for a file that this one names.
    #[doc(hidden)]
    pub fn path_of(&self, written: &str) -> Option<PathBuf> {
        find(self.path()?.parent()?, written).ok()
    }
}

/// The most that a replay can start from.
const MAX_SAVE_BYTES: u64 = 1 << 30;

/// The file at a path from `folder`, whatever the letter case of its parts.
fn find(folder: &Path, written: &str) -> io::Result<PathBuf> {
    let written = written.replace('\\', "/");
    let mut path = folder.to_path_buf();
    for part in Path::new(&written).iter().filter_map(OsStr::to_str) {
        let mut found = None;
        if !path.join(part).exists() {
            let entries = path.join(".").read_dir().into_iter().flatten().flatten();
            let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
            let alike = names.filter(|name| fold_case(name) == fold_case(part));
            found =
                choose(part, alike.map(|name| (name.clone(), name))).map_err(io::Error::other)?;
        }
        path.push(found.as_deref().unwrap_or(part));
    }
    Ok(path)
}

pub(super) fn read_save(folder: &Path, written: &str) -> Result<Arc<[u8]>, String> {
    let read = |path: PathBuf| match path.metadata()? {
        found if !found.is_file() => Err(io::Error::other("it is not a file")),
        found if found.len() > MAX_SAVE_BYTES => Err(io::Error::other("it is larger than 1 GiB")),
        _ => std::fs::read(path),
    };
    find(folder, written).and_then(read).map(Arc::from).map_err(|error| cannot_read(&error))
}

fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

/// Whether it is hidden, or named as a file of some other kind. Without an extension it may be a folder of rules.
fn is_stray_link(path: &Path) -> bool {
    let is_other = |extension: &OsStr| !extension.eq_ignore_ascii_case("toml");
    path.file_name().is_some_and(is_hidden)
        || !path.exists() && path.extension().is_some_and(is_other)
}

fn cannot_read(error: &io::Error) -> String {
    format!("cannot read it: {error}")
}
