//! Opens the files that commands read, and writes whole files or none.

use std::{
    fs::{self, File},
    io::{self, BufReader, Write},
    path::{Component, Path, PathBuf, is_separator},
};

use tempfile::NamedTempFile;
use tickwright::{BEHAVIOUR, Rules, RulesBuilder, Suite};
use tickwright_replay::Player;

use crate::{
    content::Content,
    interrupt,
    problem::{About, Problem},
};

pub type FilePlayer = Player<BufReader<File>>;

pub fn open(path: &Path) -> Result<File, Problem> {
    File::open(path).map_err(Problem::unreadable).about(path)
}

pub fn open_replay(path: &Path) -> Result<FilePlayer, Problem> {
    Player::new(BufReader::new(open(path)?)).about(path)
}

/// For rules to check, or to use on what the game has stored: no stand-in answers a declared function.
pub fn without_functions(path: &Path) -> Result<RulesBuilder, Problem> {
    Ok(Rules::builder().without_functions().path(named_as_rules(path)?))
}

pub fn load_rules(path: &Path) -> Result<Rules, Problem> {
    without_functions(path)?.build().about(path)
}

/// As the rules inside a replay load: with the results of that behaviour number, and no check for mistakes.
pub fn load_old_rules(path: &Path, behaviour: u32) -> Result<Rules, Problem> {
    Rules::builder()
        .without_functions()
        .behaviour(behaviour)
        .path(named_as_rules(path)?)
        .build()
        .about(path)
}

/// The rules that a replay or a save was made under. They are old ones if an earlier release made it.
pub fn load_rules_of(stored: &Path, path: &Path) -> Result<Rules, Problem> {
    match Content::of(stored) {
        Ok(Content::Stored { behaviour: Some(old), .. }) if old < BEHAVIOUR => {
            load_old_rules(path, old)
        }
        _ => load_rules(path),
    }
}

/// For playing scenarios, with the stand-ins of the game's functions.
pub fn load_suite(path: &Path) -> Result<Suite, Problem> {
    Suite::build(Rules::builder().stand_ins().path(named_as_rules(path)?)).about(path)
}

fn named_as_rules(path: &Path) -> Result<&Path, Problem> {
    let advice = if has_extension(path, &["twr"]) {
        "expected rules, not a replay: those are for `verify`, `inspect` and `report`"
    } else if has_extension(path, &["tws"]) {
        "expected rules, not a save: those are for `inspect` and `migrate`"
    } else {
        return Ok(path);
    };
    Err(Problem::usage(advice).at(path))
}

/// Whatever its ASCII letter case.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|it| extensions.iter().any(|each| it.eq_ignore_ascii_case(each)))
}

/// Whether it has the extension of a kind of file that commands read.
pub fn is_named_as_input(path: &Path) -> bool {
    has_extension(path, &["toml", "csv", "tsv", "xlsx", "xlsm", "ods", "ini", "twr", "tws"])
}

pub fn is_named_as_folder(path: &Path) -> bool {
    path.to_string_lossy().ends_with(is_separator)
}

/// One spelling for all the paths to a file, even if it or its folders are yet to be made.
pub fn whole(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| {
        let mut so_far = PathBuf::new();
        for part in std::path::absolute(path).unwrap_or_else(|_| path.into()).components() {
            match part {
                Component::ParentDir => _ = so_far.pop(),
                _ => so_far.push(part),
            }
            so_far = fs::canonicalize(&so_far).unwrap_or(so_far);
        }
        so_far
    })
}

/// Refuses, before an hour's work, a file that cannot be written or that must not be: one of `inputs`,
/// or one of another kind than `extension` that some command reads.
pub fn check_output(path: &Path, extension: &str, inputs: &[PathBuf]) -> Result<(), Problem> {
    if is_named_as_input(path) && !has_extension(path, &[extension]) {
        let advice = format!("this is named as an input, not an output: name a .{extension} file");
        return Err(Problem::usage(advice).at(path));
    }
    if is_among(path, inputs) {
        return Err(would_replace_input(path));
    }
    let _tidy = interrupt::put_off();
    draft(path).map(drop).map_err(Problem::unwritable).about(path)
}

pub fn would_replace_input(path: &Path) -> Problem {
    Problem::usage("this is an input, which the output would replace").at(path)
}

/// Whether it is one of these files, by whatever path.
pub fn is_among(path: &Path, files: &[PathBuf]) -> bool {
    let path = whole(path);
    files.iter().any(|file| whole(file) == path)
}

/// Replaces a file in one step.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Problem> {
    let _tidy = interrupt::put_off();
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
    if is_named_as_folder(path) || old.iter().any(|old| !old.is_file()) {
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
