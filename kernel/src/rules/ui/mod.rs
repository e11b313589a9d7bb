//! What players are shown: each definition's `ui` table, and the expressions in its texts.
//!
//! The tables leave the document before anything else reads it, and are compiled last, against
//! definitions that are finished. So a text can read the rules, and can add nothing to them.
//!
//! - `compile` makes the [`Definition`]s, from the texts that `written` gathers
//! - `namespace`: what a text's expression may name
//! - `figure`: a number that a definition has, such as its duration
//! - `supposed`: the effect or ability at hand, which need not have started
//! - `template`: the braces in a text

mod compile;
mod figure;
mod namespace;
mod supposed;
mod template;
mod written;

use alloc::{string::String, vec::Vec};
use core::cmp::Ordering;

pub(super) use compile::{Origin, definitions};
pub(crate) use supposed::{AtHand, Gap, Reader, Shown, Supposed};
pub(crate) use template::fill;
pub(super) use written::{gather, pack, unpack};

use self::figure::Figure;
use super::{Rules, defs::Names};
use crate::{expr::Expr, num::Num};

/// Something that the rules define, with its `ui` table.
///
/// ```
/// # use tickwright::Rules;
/// let rules = Rules::parse(r#"effect.Rest.ui = { icon = "bed.png", name.de = "Ruhe" }"#)?;
/// let rest = rules.definition("effect", "Rest").unwrap();
/// assert_eq!(rest.text("icon"), Some("bed.png"));
/// assert_eq!(rest.text("name.de"), Some("Ruhe"));
/// # Ok::<(), tickwright::LoadError>(())
/// ```
#[derive(Debug)]
pub struct Definition {
    kind: &'static str,
    name: String,
    /// By key.
    texts: Vec<(String, String)>,
    /// The distinct expressions in those, by how they are written.
    blanks: Vec<Blank>,
}

/// An expression in braces.
#[derive(Debug)]
struct Blank {
    written: String,
    /// Its `let` names are the figures. None if it came from other rules, and does not fit these.
    value: Option<Expr>,
    figures: Vec<Figure>,
}

impl Definition {
    /// The top-level key that it stands under, such as `"effect"`.
    pub fn kind(&self) -> &'static str {
        self.kind
    }

    /// Its name, as it was defined.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The entries of its `ui` by key, with those that it inherits. Their braces are as they were written;
    /// [`World::tooltip`](crate::World::tooltip) fills them in.
    pub fn texts(&self) -> impl ExactSizeIterator<Item = (&str, &str)> {
        self.texts.iter().map(|(key, text)| (key.as_str(), text.as_str()))
    }

    /// One of those.
    pub fn text(&self, key: &str) -> Option<&str> {
        entry(&self.texts, key).map(String::as_str)
    }

    /// What each of its expressions comes to.
    pub(crate) fn values(&self, at_hand: &Supposed, reader: Reader) -> Vec<(String, Option<Num>)> {
        self.blanks.iter().map(|it| (it.written.clone(), it.value(at_hand, reader).ok())).collect()
    }

    fn compare(&self, kind: &str, name: &str) -> Ordering {
        Names::compare(self.kind, kind).then_with(|| Names::compare(&self.name, name))
    }
}

impl Blank {
    fn value(&self, at_hand: &Supposed, reader: Reader) -> Shown {
        let mut figures = Vec::new();
        for figure in &self.figures {
            figures.push(figure.value(at_hand, &figures, reader));
        }
        at_hand.value_with(self.value.as_ref().ok_or(Gap::Unknown)?, &figures, reader)
    }
}

/// Looks in a list that is by name.
pub(crate) fn entry<'a, T>(entries: &'a [(String, T)], key: &str) -> Option<&'a T> {
    let place = entries.binary_search_by(|it| Names::compare(&it.0, key)).ok()?;
    Some(&entries[place].1)
}

impl Rules {
    /// Everything that the files define, by kind and then by name. Cooldowns are not among them, nor
    /// tags without a table.
    pub fn definitions(&self) -> &[Definition] {
        &self.0.definitions
    }

    /// The one of a kind, such as `"ability"`, that has this name.
    pub fn definition(&self, kind: &str, name: &str) -> Option<&Definition> {
        let all = self.definitions();
        all.binary_search_by(|it| it.compare(kind, name)).ok().map(|place| &all[place])
    }

    /// Their texts as bytes, for rules that are loaded without their files.
    pub(crate) fn packed_texts(&self) -> Vec<u8> {
        pack(self.definitions())
    }
}
