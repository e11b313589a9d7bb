//! Finds the valid name that a misspelt one was meant to be.

use alloc::string::String;

use super::Report;

impl Report {
    /// The valid spelling that the fewest edits reach, if they are few for its length.
    pub fn nearest<'a>(
        &self,
        word: &str,
        valid: impl IntoIterator<Item = &'a str>,
    ) -> Option<String> {
        let reach = match word.chars().count() {
            0..2 => 0,
            2..5 => 1,
            5..10 => 2,
            _ => 3,
        };
        self.within(reach, word, valid)
    }

    /// As `nearest`, for a word that may well be meant: only a slip of the finger is suggested.
    pub fn slip<'a>(&self, word: &str, valid: impl IntoIterator<Item = &'a str>) -> Option<String> {
        self.within(if word.len() < 8 { 1 } else { 2 }, word, valid)
    }

    /// Each search may take a little effort, and all of them share a fixed reserve, so that many
    /// errors among many names do not take quadratic time.
    fn within<'a>(
        &self,
        mut reach: usize,
        word: &str,
        valid: impl IntoIterator<Item = &'a str>,
    ) -> Option<String> {
        const EACH: usize = 1_000;
        const RESERVE: usize = 20_000_000;
        self.effort.set(self.effort.get().saturating_sub(EACH));
        let mut best = None;
        for candidate in valid {
            let effort =
                self.effort.get().saturating_add(word.len().saturating_mul(candidate.len()) + 1);
            if effort > RESERVE {
                return None;
            }
            self.effort.set(effort);
            let edits = edits(word, candidate)?;
            if (1..=reach).contains(&edits) {
                (best, reach) = (Some(candidate), edits - 1);
            }
            if reach == 0 {
                break;
            }
        }
        best.map(Into::into)
    }
}

#[cfg(feature = "std")]
fn edits(a: &str, b: &str) -> Option<usize> {
    Some(strsim::osa_distance(&a.to_ascii_lowercase(), &b.to_ascii_lowercase()))
}

#[cfg(not(feature = "std"))]
fn edits(_: &str, _: &str) -> Option<usize> {
    None
}
