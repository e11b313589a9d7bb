//! Writes whole files or none, and never over a file that a command reads.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Component, Path, PathBuf, is_separator},
};

use tempfile::NamedTempFile;

use crate::{
    interrupt,
    problem::{About, Problem},
};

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
