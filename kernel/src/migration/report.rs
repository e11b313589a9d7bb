//! What a migration changed, or why it was refused.

use alloc::{collections::BTreeMap, format, string::String, sync::Arc, vec::Vec};
use core::fmt;

use crate::{BEHAVIOUR, id::Entity, keyword::keywords, rules::printable, state::SnapshotError};

keywords! {
    /// What a migration did to one thing.
    pub MigrationKind {
        /// It stands in the way: the save holds it, and the rules neither keep it nor let it go.
        Missing "missing",
        /// It has a new name.
        Renamed "renamed",
        /// It was let go.
        Dropped "dropped",
        /// It was given, or taken as a snapshot.
        Added "added",
        /// It was cut to a new limit or bound.
        Cut "cut",
        /// It was a running ability, and could not go on.
        Cancelled "cancelled",
    }
}

/// One line of a [`Migration`], for all the entities that it is true of.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MigrationEntry {
    /// What happened.
    pub kind: MigrationKind,
    /// What kind of thing it happened to, as [`Id::KIND`](crate::Id::KIND) has it.
    pub what: &'static str,
    /// The name of that thing: in the new rules if they have it, and else in the old.
    pub name: String,
    /// Why, or what to write in the rules. Any numbers are the first entity's. The wording may change.
    pub detail: String,
    /// The entities, by id; none if it is about the rules or the world as a whole.
    pub entities: Vec<Entity>,
    first_name: Option<Arc<str>>,
}

impl fmt::Display for MigrationEntry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {}", self.kind, self.what, printable(&self.name))?;
        if let Some((first, others)) = self.entities.split_first() {
            let name = self.first_name.as_deref().map_or_else(|| format!("{first}"), printable);
            write!(f, " of {name}")?;
            if !others.is_empty() {
                write!(f, " and {} more", others.len())?;
            }
        }
        write!(f, ": {}", printable(&self.detail))
    }
}

/// What a migration, an import or a reload changed. It prints as a line for each entry.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Migration(Vec<MigrationEntry>);

impl Migration {
    /// Its entries, by kind and then by name. There is none if everything was simply carried over.
    pub fn entries(&self) -> &[MigrationEntry] {
        &self.0
    }
}

impl fmt::Display for Migration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut separator = "";
        self.0
            .iter()
            .try_for_each(|entry| write!(f, "{}{entry}", core::mem::replace(&mut separator, "\n")))
    }
}

/// Why a save, an export or a world was not carried over. Nothing has changed.
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MigrationError {
    /// Something would be lost, or cannot be made to fit.
    #[error("the rules cannot take all that it holds:\n{missing}")]
    #[non_exhaustive]
    Refused {
        /// Each such thing, with what to write in the rules.
        missing: Migration,
    },
    /// The bytes cannot be read, or the old rules that were given are not theirs.
    #[error(transparent)]
    Snapshot(#[from] SnapshotError),
    /// The snapshot is of format 1, and no [`old_rules`](crate::WorldBuilder::old_rules) were given.
    #[error(
        "this snapshot is of format 1, which holds no names: give the rules that it was taken under"
    )]
    NeedsOldRules,
    /// A release that computes other results wrote it, after this one.
    #[error(
        "it was written by a release with behaviour {behaviour}, and this one has {BEHAVIOUR}: upgrade Tickwright"
    )]
    #[non_exhaustive]
    LaterBehaviour {
        /// Its behaviour number.
        behaviour: u32,
    },
    /// The bytes that were to be imported do not begin as an export does.
    #[error("this is not what `World::export_entities` writes")]
    NotAnExport,
    /// An import would bring more entities than the world may have.
    #[error("there is no room for these entities: `entities` under [limits] is {limit}")]
    #[non_exhaustive]
    NoRoom {
        /// That limit.
        limit: u32,
    },
}

/// As `Display`, since this is what `unwrap` and a failing `main` print.
impl fmt::Debug for MigrationError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

pub(super) struct Who {
    pub entity: Entity,
    pub name: Option<Arc<str>>,
}

/// What happened, to what kind of thing, of what name, and what tells it from other such entries.
pub(super) type Topic<'a> = (MigrationKind, &'static str, &'a str, &'a str);

/// A report while it is gathered.
#[derive(Default)]
pub(super) struct Notes<'a>(BTreeMap<Topic<'a>, MigrationEntry>);

impl<'a> Notes<'a> {
    /// Only the first note on a topic is asked for its `detail`.
    pub fn add(&mut self, topic: Topic<'a>, who: Option<&Who>, detail: impl FnOnce() -> String) {
        let entry = self.0.entry(topic).or_insert_with(|| MigrationEntry {
            kind: topic.0,
            what: topic.1,
            name: topic.2.into(),
            detail: detail(),
            entities: Vec::new(),
            first_name: who.and_then(|who| who.name.clone()),
        });
        entry
            .entities
            .extend(who.map(|it| it.entity).filter(|it| entry.entities.last() != Some(it)));
    }

    /// Refuses if anything is missing.
    pub fn check(&self) -> Result<(), MigrationError> {
        let missing = self.0.values().take_while(|entry| entry.kind == MigrationKind::Missing);
        match missing.cloned().collect::<Vec<_>>() {
            missing if missing.is_empty() => Ok(()),
            missing => Err(MigrationError::Refused { missing: Migration(missing) }),
        }
    }

    pub fn into_report(self) -> Migration {
        Migration(self.0.into_values().collect())
    }
}
