//! A replay or a snapshot that a command writes beside what it prints.

use std::path::Path;

use crate::{files, output::Output, problem::Problem};

/// Writes it and says so with `verb`, and gives the path if it did. What comes of a failure is worth
/// inspecting, but not worth losing an older file for.
pub fn write_product<'a>(
    output: &mut Output,
    (verb, path): (&str, &'a Path),
    failure: Option<&str>,
    bytes: &[u8],
) -> Result<Option<&'a Path>, Problem> {
    if let Some(failure) = failure.filter(|_| path.exists()) {
        output.line(format_args!("{} is left as it was, as {failure}", path.display()));
        return Ok(None);
    }
    files::write(path, bytes)?;
    output.line(format_args!("{verb} {}", path.display()));
    Ok(Some(path))
}
