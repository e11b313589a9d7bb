//! A rule set: what designers wrote, checked and compiled.
//!
//! Each part uses only those below it:
//!
//! - `lint`, `vary`, `patch`, `bodies`, `outline`, `locate`, `lookup`, `survey`, `schema`, `neighbour`: what
//!   a finished rule set offers
//! - `builder`, with `disk`: gathers the files, and takes them through the parts below
//! - `table`, `mistakes`, `ui`, `upgrade`, `plan`, `fingerprint`: one step of loading each
//! - `review`: the rules as written beside the rules as compiled
//! - `compile`: turns a document into definitions
//! - `canonical`, over `document`: the files as one checked tree
//! - `report`: errors and warnings; `grammar`: the keys; `defs`: what the simulation reads
//! - `source`, over `sheet`, `transcript` and `diagnostic`; `warning`

mod bodies;
mod builder;
mod canonical;
pub(crate) mod compile;
pub(crate) mod defs;
mod diagnostic;
#[cfg(feature = "std")]
mod disk;
pub(crate) mod document;
pub(crate) mod fingerprint;
pub(crate) mod grammar;
pub(crate) mod lint;
mod locate;
mod lookup;
pub(crate) mod mistakes;
mod neighbour;
mod outline;
mod patch;
mod plan;
pub(crate) mod report;
mod review;
#[cfg(feature = "schema")]
mod schema;
mod sheet;
mod source;
mod survey;
mod table;
mod transcript;
pub(crate) mod ui;
pub(crate) mod upgrade;
mod vary;
mod warning;

use alloc::{format, string::String, sync::Arc, vec::Vec};

pub use builder::RulesBuilder;
use compile::{Compiled, Linker};
use defs::Defs;
pub(crate) use diagnostic::printable;
pub use diagnostic::{Diagnostic, LoadError};
pub use lookup::{Lookup, UnknownName};
use report::Report;
pub use source::Source;
pub use ui::Definition;

use crate::{
    BEHAVIOUR,
    expr::parse::{Syntax, parse},
    place::Place,
    tag::Query,
};

/// A checked and compiled rule set. It never changes, and is cheap to clone.
#[derive(Clone)]
pub struct Rules(Arc<Loaded>);

struct Loaded {
    compiled: Compiled,
    /// Of what the files say.
    written: u64,
    /// Of that and the game's functions; with the behaviour number, it makes the fingerprint.
    hash: u64,
    /// Set for old rules.
    behaviour: Option<u32>,
    sources: Vec<Source>,
    /// By kind and name.
    definitions: Vec<Definition>,
}

impl Rules {
    /// Loads a rule set that is one TOML text. Errors call it `rules.toml`.
    ///
    /// # Errors
    ///
    /// As [`RulesBuilder::build`].
    pub fn parse(text: &str) -> Result<Self, LoadError> {
        Self::builder().file("rules.toml", text).build()
    }

    /// Starts a rule set of several files, or one that calls the game's functions.
    pub fn builder() -> RulesBuilder {
        RulesBuilder::default()
    }

    /// Stands for what these rules do in this release. Peers compare it before they play.
    ///
    /// Comments, spacing, letter case, the names and order of files, the order of definitions and
    /// keys, `ui`, scenarios and invariants make no difference to it. The
    /// [version](RulesBuilder::function_version) of a function that the rules call does.
    pub fn fingerprint(&self) -> u64 {
        self.0.hash.wrapping_add(self.behaviour().into())
    }

    /// The behaviour number whose results they give: [`BEHAVIOUR`], unless they are
    /// [old rules](RulesBuilder::behaviour).
    pub fn behaviour(&self) -> u32 {
        self.0.behaviour.unwrap_or(BEHAVIOUR)
    }

    /// Whether a fingerprint of this behaviour number is that of rules which say the same.
    #[doc(hidden)]
    pub fn says_the_same_as(&self, fingerprint: u64, behaviour: u32) -> bool {
        fingerprint.wrapping_sub(behaviour.into()) == self.0.hash
    }

    /// What they say, read again from their files, with curves as points and imports as definitions.
    fn document(&self) -> document::Table {
        let report = self.report();
        let mut document = document::read(self.sources(), document::Part::Rules, &report);
        document.forget("allow");
        document.forget("import");
        table::inline(&mut document, self.sources(), &report);
        document::take_ui(&mut document);
        document
    }

    /// The files that it was made from, tables included.
    pub fn sources(&self) -> &[Source] {
        &self.0.sources
    }

    #[inline]
    pub(crate) fn defs(&self) -> &Defs {
        &self.0.compiled.defs
    }

    /// A report for the scenarios that came with these rules, which are as old as they are.
    pub(crate) fn report(&self) -> Report {
        Report::for_rules_of(self.0.behaviour)
    }

    pub(crate) fn link<'a>(&'a self, report: &'a Report) -> Linker<'a> {
        self.0.compiled.link(report)
    }

    /// Compiles a query that a command or a reader gives as text, or says what is wrong with it.
    pub(crate) fn query(&self, text: &str) -> Result<Query, String> {
        if let Some(tag) = self.id(text) {
            return Ok(Query::Tag(tag));
        }
        let explain = |cause| format!("in the query {text:?}: {cause}");
        let syntax = parse(text, &|_| Place::default()).map_err(|error| explain(error.message))?;
        let report = Report::default();
        let link = self.link(&report);
        // The command may have been stored before a rename.
        let follow = |tag: &Syntax| self.defs().names.follow(&tag.word()?);
        let query = link.query_of(&syntax, &|tag| follow(tag).or_else(|| link.argument(tag)));
        report.first_error().map_or(Ok(query), |cause| Err(explain(cause)))
    }
}

impl core::fmt::Debug for Rules {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        write!(f, "Rules({:016x})", self.fingerprint())
    }
}
