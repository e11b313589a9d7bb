//! The files of a rule set.

use alloc::{string::String, sync::Arc, vec::Vec};
use core::{fmt, ops::Range};

use super::{
    diagnostic::{Diagnostic, LoadError},
    sheet::{Format, Sheet},
    transcript::Transcript,
};

/// The most bytes that the files of one rule set may hold together.
pub(crate) const MAX_BYTES: usize = 32 << 20;
pub(super) const TOO_LARGE: &str = "the rule set is past the limit of 32 MiB";

/// One file of a rule set: TOML, or a table that a curve or an import names.
///
/// Giving each one's name and bytes to [`RulesBuilder::file`](crate::RulesBuilder::file) makes the
/// same rules again.
#[derive(Clone)]
pub struct Source {
    pub(crate) name: String,
    /// What messages call it: the path that it was read from, or else its name.
    pub(crate) label: String,
    #[cfg(feature = "std")]
    pub(crate) path: Option<std::path::PathBuf>,
    pub(crate) bytes: Arc<[u8]>,
    /// What it says, and then its transcripts.
    pub(crate) text: Arc<str>,
    /// Whether some bytes were not text, and stand in `text` as U+FFFD.
    pub(crate) garbled: bool,
    pub(crate) holds_rules: bool,
    /// Those of a workbook, once it has been read.
    pub(super) sheets: Option<Arc<[Sheet]>>,
    /// One for each import of it, in order.
    pub(super) transcripts: Arc<[Transcript]>,
}

impl Source {
    pub(crate) fn new(name: &str, bytes: &[u8]) -> Self {
        let (text, _, garbled) = encoding_rs::UTF_8.decode(bytes);
        Self {
            name: resolve("", name),
            label: name.into(),
            #[cfg(feature = "std")]
            path: None,
            bytes: bytes.into(),
            text: text.into(),
            garbled,
            holds_rules: false,
            sheets: None,
            transcripts: Arc::default(),
        }
    }

    /// A text of scenarios that stands apart from any rule set's files.
    pub(crate) fn of_tests(label: &str, text: &str) -> Result<Self, LoadError> {
        if text.len() > MAX_BYTES {
            return Err(LoadError([Diagnostic::about(label, TOO_LARGE)].into()));
        }
        Ok(Self { label: label.into(), ..Self::new("tests.toml", text.as_bytes()) })
    }

    /// Its path from the rule set's folder, with `/` between the parts.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its bytes, as they were given.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Whether the rules need it. A file of nothing but scenarios and invariants can be left out.
    pub fn holds_rules(&self) -> bool {
        self.holds_rules
    }

    pub(crate) fn is_toml(&self) -> bool {
        has_extension(&self.name, "toml")
    }

    /// Its text, without the transcripts.
    pub(super) fn written(&self) -> &str {
        &self.text[..self.transcripts.first().map_or(self.text.len(), |first| first.span.start)]
    }

    /// The parts of its text that are TOML.
    pub(super) fn toml_parts(&self) -> impl Iterator<Item = Range<usize>> {
        let whole = self.is_toml().then_some(0..self.text.len());
        whole.into_iter().chain(self.transcripts.iter().map(|it| it.span.clone()))
    }

    /// The part of its text that a message about this byte shows, and the name of that sheet.
    pub(super) fn page(&self, byte: usize) -> (Range<usize>, Option<&str>) {
        let mut sheets = self.sheets.iter().flat_map(|all| all.iter());
        let sheet = sheets.find_map(|sheet| match &sheet.format {
            Format::Workbook { name, span } if span.contains(&byte) => {
                Some((span.clone(), Some(&**name)))
            }
            _ => None,
        });
        sheet.unwrap_or((0..self.written().len(), None))
    }

    /// Makes it a workbook, with a text that shows its sheets.
    pub(super) fn set_sheets(&mut self, text: String, sheets: Vec<Sheet>) {
        (self.text, self.sheets) = (text.into(), Some(sheets.into()));
        (self.garbled, self.transcripts) = (false, Arc::default());
    }

    /// Each comes with its text.
    pub(super) fn set_transcripts(&mut self, all: Vec<(String, Transcript)>) {
        // The line end keeps the table's last place apart from the first of a transcript.
        let mut text = String::from(self.written()) + "\n";
        let append = |(toml, transcript): (String, Transcript)| {
            text += &toml;
            Transcript { span: text.len() - toml.len()..text.len(), ..transcript }
        };
        self.transcripts = all.into_iter().map(append).collect();
        (self.text, self.holds_rules) = (text.into(), true);
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Source({:?}, {} bytes)", self.name, self.bytes.len())
    }
}

/// Some systems ignore letter case in the names of files, so it is ignored on all.
pub(super) fn fold_case(name: &str) -> String {
    name.to_lowercase()
}

/// Of the files that have `name` but for letter case: the one that has it exactly, or else the only one.
pub(super) fn choose<N: AsRef<str>, T>(
    name: &str,
    alike: impl Iterator<Item = (N, T)>,
) -> Result<Option<T>, &'static str> {
    let (exact, mut others): (Vec<_>, Vec<_>) = alike.partition(|file| file.0.as_ref() == name);
    match exact.into_iter().next() {
        None if others.len() > 1 => Err("several files have this name but for letter case"),
        exact => Ok(exact.or(others.pop()).map(|file| file.1)),
    }
}

pub(crate) fn has_extension(name: &str, extension: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, found)| found.eq_ignore_ascii_case(extension))
}

/// The name of the file at `path`, as seen from the file named `from`.
pub(crate) fn resolve(from: &str, path: &str) -> String {
    let mut parts: Vec<_> = from.split('/').collect();
    parts.pop();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
