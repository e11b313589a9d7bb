//! Opens the files that commands read, and writes whole files or none.

use std::{
    fs::{self, File},
    io::{self, BufReader, Write},
    path::{Path, PathBuf, is_separator},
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

/// The kinds of file that commands read. A command writes only its own kind among these.
const INPUTS: [&str; 5] = ["toml", "csv", "tsv", "twr", "tws"];

/// Refuses, before an hour's work, a file that cannot be written or that must not be: one of `inputs`,
/// or one of another kind than `extension` that some command reads.
pub fn check_output(path: &Path, extension: &str, inputs: &[PathBuf]) -> Result<(), Problem> {
    if has_extension(path, &INPUTS) && !has_extension(path, &[extension]) {
        let advice = format!("this is named as an input, not an output: name a .{extension} file");
        return Err(Problem::usage(advice).at(path));
    }
    if is_among(path, inputs) {
        return Err(Problem::usage("this is an input, which the output would replace").at(path));
    }
    draft(path).map(drop).map_err(Problem::unwritable).about(path)
}

/// Whether it is one of these files, by whatever path.
pub fn is_among(path: &Path, files: &[PathBuf]) -> bool {
    let whole = fs::canonicalize(path).ok();
    whole.is_some() && files.iter().any(|file| fs::canonicalize(file).ok() == whole)
}

/// Replaces a file in one step.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Problem> {
    let replace = || -> io::Result<()> {
        let (mut file, target) = draft(path)?;
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        file.persist(target)?;
        Ok(())
    };
    replace().map_err(Problem::unwritable).about(path)
}

/// An empty file that goes when it is dropped, and the path that it is to take once it is whole.
fn draft(path: &Path) -> io::Result<(NamedTempFile, PathBuf)> {
    // Renaming would replace a link or a device, rather than write through it.
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let old = fs::metadata(path).ok();
    if path.to_string_lossy().ends_with(is_separator) || old.iter().any(|old| !old.is_file()) {
        return Err(io::Error::other("it is not a regular file"));
    }
    if old.iter().any(|old| old.permissions().readonly()) {
        return Err(io::Error::other("it is read-only"));
    }
    // Unlike `tempfile_in`, this gives the permissions of any other new file.
    let create = |path: &Path| File::create_new(path);
    let file = tempfile::Builder::new().make_in(target.parent().unwrap_or(&target), create)?;
    old.iter().try_for_each(|old| file.as_file().set_permissions(old.permissions()))?;
    Ok((file, target))
}
