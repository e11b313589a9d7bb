//! Gathers a rule set's files and the game's functions, and loads them.

use alloc::{collections::BTreeSet, format, sync::Arc, vec::Vec};

use super::{
    Loaded, Rules,
    compile::{Compiled, compile, is_built_in},
    defs::Names,
    diagnostic::{Diagnostic, LoadError},
    document::{self, Part},
    fingerprint, plan,
    report::{MAX_DEFINITIONS, Report},
    source::{MAX_BYTES, Source, TOO_LARGE, has_extension},
    table, upgrade,
};
use crate::{
    BEHAVIOUR,
    expr::{Function, parse::is_name},
    num::Num,
};

/// Makes [`Rules`] from several files, or with functions of the game's.
///
/// ```
/// use tickwright::Rules;
///
/// let rules = Rules::builder()
///     .file("stats.toml", "attribute.Health = { base = 100 }")
///     .file("hit.toml", r#"effect.Hit.execute = [{ attribute = "Health", add = "-twice(5)" }]"#)
///     .function("twice", 1, |x| x[0] + x[0])
///     .build()?;
/// assert!(rules.functions().eq(["twice"]));
/// # Ok::<(), tickwright::LoadError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct RulesBuilder {
    pub(super) sources: Vec<Source>,
    pub(super) functions: Vec<Function>,
    /// What is wrong with whole files and functions.
    pub(super) problems: Vec<Diagnostic>,
    /// The bytes of all the files.
    pub(super) size: usize,
    /// Set for rules that a release has already run, which are not checked for mistakes.
    pub(super) behaviour: Option<u32>,
    /// For rules that were stored with their fingerprint, which tells their behaviour number.
    pub(super) fingerprint: Option<u64>,
}

/// A rule set that has been compiled, with or without errors.
pub(crate) struct Compilation {
    pub sources: Vec<Source>,
    pub compiled: Compiled,
    pub report: Report,
    hash: u64,
}

impl RulesBuilder {
    /// Adds a file: rules if its name ends in `.toml`, else a table for curves to name, or a save
    /// for a scenario to `start` from.
    ///
    /// The bytes are UTF-8, or UTF-16 with a byte-order mark.
    #[must_use]
    pub fn file(mut self, name: &str, bytes: impl AsRef<[u8]>) -> Self {
        // Stored rules have their curves as points, which take more room than a table.
        let most = if self.fingerprint.is_some() { 2 * MAX_BYTES } else { MAX_BYTES };
        let was_within = self.size <= most;
        self.size = self.size.saturating_add(bytes.as_ref().len());
        if self.size <= most {
            self.sources.push(Source::new(name, bytes.as_ref()));
        } else if was_within {
            self.problems.push(Diagnostic::about(name, TOO_LARGE));
        }
        self
    }

    /// Lets expressions call `name` with so many arguments.
    ///
    /// The function must be pure, and the same on every machine: the fingerprint cannot see into it.
    #[must_use]
    pub fn function(
        mut self,
        name: &str,
        arguments: u8,
        body: impl Fn(&[Num]) -> Num + Send + Sync + 'static,
    ) -> Self {
        let place = self.functions.binary_search_by(|each| Names::compare(&each.name, name));
        let problem = match place {
            _ if !is_name(name) => "a function's name is letters, digits and `_`",
            _ if is_built_in(name) => "the language has a function of this name",
            _ if self.functions.len() == MAX_DEFINITIONS => "this is past the limit of 65,000",
            Ok(_) => "this function is registered twice",
            Err(place) => {
                let function = Function { name: name.into(), arguments, body: Arc::new(body) };
                self.functions.insert(place, function);
                return self;
            }
        };
        self.problems.push(Diagnostic::about(&format!("{name}()"), problem));
        self
    }

    /// Takes these as old rules, which a release with this [behaviour number](crate::BEHAVIOUR) has run.
    /// They load as those inside a replay do: they give that release's results, and are not checked
    /// for mistakes. Release 0.1 has behaviour 1.
    #[must_use]
    pub fn behaviour(self, number: u32) -> Self {
        Self { behaviour: Some(number), ..self }
    }

    /// Checks and compiles the rules.
    ///
    /// # Errors
    ///
    /// All that is wrong with the rules, each with its file and line.
    pub fn build(self) -> Result<Rules, LoadError> {
        self.compile()?.finish()
    }

    /// Fails only if going on would report errors that are not there.
    pub(crate) fn compile(mut self) -> Result<Compilation, LoadError> {
        if !self.problems.is_empty() {
            return Err(LoadError(self.problems));
        }
        self.sources.sort_by(|a, b| a.name.cmp(&b.name));
        if let Some(number) = self.behaviour.filter(|it| !(1..=BEHAVIOUR).contains(it)) {
            let message = format!("this release knows the numbers from 1 to {BEHAVIOUR}");
            return Err(LoadError(
                [Diagnostic::about(&format!("behaviour {number}"), &message)].into(),
            ));
        }
        let mut report = Report::for_rules_of(self.behaviour);
        let mut document = document::read(&self.sources, Part::Rules, &report);
        #[cfg(feature = "std")]
        self.fetch_tables(&document, &report);
        table::inline(&mut document, &self.sources, &report);
        let Self { mut sources, functions, .. } = self;
        for field in &document.fields {
            field.node.walk(&mut |node| sources[node.at.file as usize].holds_rules = true);
        }
        let hash = fingerprint::hash(&document);
        if let Some(fingerprint) = self.fingerprint {
            let is_theirs = |&number: &u32| hash.wrapping_add(number.into()) == fingerprint;
            report.behaviour = (1..BEHAVIOUR).find(is_theirs).or(Some(BEHAVIOUR));
        }
        upgrade::rules(&mut document, report.behaviour.unwrap_or(BEHAVIOUR));
        let Some(compiled) = compile(&document, functions, &report) else {
            return Err(report.failure(&sources));
        };
        Ok(Compilation { sources, compiled, report, hash })
    }
}

impl Compilation {
    pub fn finish(self) -> Result<Rules, LoadError> {
        let Self { sources, mut compiled, report, hash } = self;
        report.verdict(&sources)?;
        check_names(&sources)?;
        plan::derive(&mut compiled.defs);
        Ok(Rules(Arc::new(Loaded { compiled, hash, behaviour: report.behaviour, sources })))
    }
}

/// Refuses the files that would otherwise be passed over without a word.
fn check_names(sources: &[Source]) -> Result<(), LoadError> {
    let mut tables = BTreeSet::new();
    let problem = |source: &Source| {
        let is_known = ["csv", "tsv", "tws"].iter().any(|each| has_extension(&source.name, each));
        let message = match tables.insert(source.name.clone()) {
            false => "two tables have this name",
            true if is_known || source.holds_rules => return None,
            true => "no curve names this table; a file of rules needs a name that ends in `.toml`",
        };
        Some(Diagnostic::about(&source.label, message))
    };
    let problems: Vec<_> =
        sources.iter().filter(|each| !each.is_toml()).filter_map(problem).collect();
    if problems.is_empty() { Ok(()) } else { Err(LoadError(problems)) }
}
