//! New names for things of every kind, with the `was` that leads to them.

use toml::Table;

use super::document::{list_at, map_words, mentions, names_in, reworded, table_at, text};
use crate::generate::swarm::{DATA, KINDS, Kind, STATES};

/// One thing that has a name.
#[derive(Debug, Clone)]
pub struct Thing {
    /// The table that defines it, or else its part of the top-level `was`.
    kind: &'static str,
    pub name: String,
}

impl Thing {
    /// All that a generated rule set names.
    pub fn all(document: &Table) -> Vec<Self> {
        let defined = Kind::ALL.map(Kind::table).into_iter().chain(["curve", "message", "global"]);
        let mut all: Vec<_> = defined
            .flat_map(|kind| {
                names_in(document, kind).into_iter().map(move |name| Self { kind, name })
            })
            .collect();
        let tags = [STATES, KINDS, &["State", "Kind", "Cue.Glow", "Cue.Flash", "Cooldown.Shared"]];
        let tags = tags.concat().into_iter().map(|name| ("tag", name));
        let others = tags.chain(DATA.iter().map(|&name| ("data", name)));
        let (others, text) =
            (others.map(|(kind, name)| Self { kind, name: name.into() }), text(document));
        all.extend(others.filter(|thing| mentions(&text, thing.word())));
        all
    }

    /// The last part of its name, which nothing else has.
    pub fn word(&self) -> &str {
        self.name.rsplit('.').next().unwrap_or_default()
    }

    fn remember(&self, document: &mut Table, now: &str, former: &str) {
        let names = match self.kind {
            "tag" | "data" | "global" => list_at(table_at(document, &["was", self.kind]), now),
            _ => list_at(table_at(document, &[self.kind, now]), "was"),
        };
        names.push(former.into());
    }
}

/// Things, each with a new last word.
#[derive(Debug, Clone, Default)]
pub struct Renames(pub Vec<(Thing, String)>);

impl Renames {
    fn word(&self, old: &str) -> String {
        self.0.iter().find(|it| it.0.word() == old).map_or(old, |it| &it.1).to_owned()
    }

    pub fn in_text(&self, text: &str) -> String {
        map_words(text, |word| self.word(word))
    }

    /// The document with the new names, and the old ones as `was`.
    pub fn there(&self, document: &Table) -> Option<Table> {
        let mut renamed = reworded(document, |word| self.word(word))?;
        for (thing, _) in &self.0 {
            thing.remember(&mut renamed, &self.in_text(&thing.name), &thing.name);
        }
        Some(renamed)
    }

    /// The document as it is, with the new names as `was`.
    pub fn back(&self, mut document: Table) -> Table {
        for (thing, _) in &self.0 {
            thing.remember(&mut document, &thing.name, &self.in_text(&thing.name));
        }
        document
    }
}
