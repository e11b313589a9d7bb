//! Gathers a rule set's files and the game's functions, and loads them.

use alloc::{collections::BTreeSet, format, sync::Arc, vec::Vec};

use super::{
    Loaded, Rules,
    compile::{Compiled, Unregistered, compile, is_built_in, join_functions},
    defs::Names,
    diagnostic::{Diagnostic, LoadError},
    document::{self, Keyed, Part},
    fingerprint, mistakes, plan,
    report::{MAX_DEFINITIONS, Report},
    source::{MAX_BYTES, Source, TOO_LARGE, has_extension},
    table,
    ui::{self, Definition, Origin},
    upgrade,
};
use crate::{
    BEHAVIOUR,
    expr::{Function, FunctionBody, parse::is_name},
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
    /// By name.
    pub(super) functions: Vec<Function>,
    pub(super) unregistered: Unregistered,
    /// What is wrong with whole files and functions.
    pub(super) problems: Vec<Diagnostic>,
    /// The bytes of all the files.
    pub(super) size: usize,
    /// Set for rules that a release has already run, which are not checked for mistakes.
    pub(super) behaviour: Option<u32>,
    /// For rules that were stored with their fingerprint, which tells their behaviour number.
    pub(super) fingerprint: Option<u64>,
    /// Packed texts, to have in place of the files' `ui`.
    pub(super) texts: Option<Vec<u8>>,
}

/// A rule set that has been compiled, with or without errors.
pub(crate) struct Compilation {
    pub sources: Vec<Source>,
    pub compiled: Compiled,
    pub report: Report,
    definitions: Vec<Definition>,
    written: u64,
    hash: u64,
}

impl RulesBuilder {
    /// Adds a file: rules if its name ends in `.toml`, else a table for curves and imports to
    /// name, or a save for a scenario to `start` from.
    ///
    /// Text is UTF-8, or UTF-16 with a byte-order mark.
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
    /// The function must be pure, and the same on every machine. The fingerprint cannot see into it,
    /// so raise its [version](Self::function_version) when its results change.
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
                let function = Function::new(name, arguments, FunctionBody::Game(Arc::new(body)));
                self.functions.insert(place, function);
                return self;
            }
        };
        self.problems.push(Diagnostic::about(&format!("{name}()"), problem));
        self
    }

    /// Gives a version to a [function](Self::function) that has been registered; it is 0 until then.
    ///
    /// If the rules call the function, its version joins their fingerprint. If they declare it, they must
    /// give the same `version`.
    #[must_use]
    pub fn function_version(mut self, name: &str, version: u32) -> Self {
        match self.functions.binary_search_by(|each| Names::compare(&each.name, name)) {
            Ok(place) => self.functions[place].version = version,
            Err(_) => {
                let problem = "register this function before giving it a version";
                self.problems.push(Diagnostic::about(&format!("{name}()"), problem));
            }
        }
        self
    }

    /// For tests: lets the `stand_in` of a declared function answer, unless the function is registered.
    ///
    /// A stand-in that serves joins the fingerprint, so such rules cannot meet the game's own in a match,
    /// a snapshot or a replay.
    #[must_use]
    pub fn stand_ins(self) -> Self {
        Self { unregistered: Unregistered::StandIn, ..self }
    }

    /// For the command line: a declared function needs no body. Such rules are not for playing.
    #[doc(hidden)]
    #[must_use]
    pub fn without_functions(self) -> Self {
        Self { unregistered: Unregistered::Allow, ..self }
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
        table::open_workbooks(&document, &mut self.sources, &report);
        if document.has("import") {
            table::transcribe(&document, &mut self.sources, &report);
            document = document::read(&self.sources, Part::Rules, &report);
        }
        // It says nothing of what the rules do, so it is no part of the fingerprint.
        document.forget("allow");
        table::inline(&mut document, &self.sources, &report);
        let Self { mut sources, functions, unregistered, .. } = self;
        for field in &document.fields {
            field.node.walk(&mut |node| sources[node.at.file as usize].holds_rules = true);
        }
        document.forget("import");
        let tables = document::take_ui(&mut document);
        let are_stored = self.fingerprint.is_some();
        let functions = join_functions(&document, functions, unregistered, are_stored, &report);
        let written = fingerprint::hash(&document);
        let hash = fingerprint::with_functions(written, &functions);
        if let Some(fingerprint) = self.fingerprint {
            let is_theirs = |&number: &u32| hash.wrapping_add(number.into()) == fingerprint;
            report.behaviour = (1..BEHAVIOUR).find(is_theirs).or(Some(BEHAVIOUR));
        }
        upgrade::rules(&mut document, report.behaviour.unwrap_or(BEHAVIOUR));
        document::extend_abilities(&mut document, &report);
        let Some(compiled) = compile(&document, functions, unregistered, &report) else {
            return Err(report.failure(&sources));
        };
        let is_sound = !report.has_errors();
        mistakes::in_rules(&document, compiled.link(&report));
        let definitions = match self.texts {
            _ if !is_sound => Vec::new(),
            Some(packed) => {
                let unread = Report::default();
                ui::definitions(
                    &document,
                    ui::unpack(&packed),
                    Origin::Packed,
                    compiled.link(&unread),
                )
            }
            None => {
                let (texts, link) =
                    (ui::gather(&tables, &document, &report), compiled.link(&report));
                ui::definitions(&document, texts, Origin::Files(&sources, &tables), link)
            }
        };
        Ok(Compilation { sources, compiled, report, definitions, written, hash })
    }
}

impl Compilation {
    pub fn finish(self) -> Result<Rules, LoadError> {
        self.load().map(|loaded| Rules(Arc::new(loaded)))
    }

    pub(super) fn load(self) -> Result<Loaded, LoadError> {
        let Self { sources, mut compiled, report, definitions, written, hash } = self;
        report.verdict(&sources)?;
        check_names(&sources)?;
        upgrade::faults(&mut compiled.defs, report.behaviour.unwrap_or(BEHAVIOUR));
        plan::derive(&mut compiled.defs);
        Ok(Loaded { compiled, written, hash, behaviour: report.behaviour, sources, definitions })
    }
}

/// Refuses the files that would otherwise be passed over without a word.
fn check_names(sources: &[Source]) -> Result<(), LoadError> {
    let mut tables = BTreeSet::new();
    let problem = |source: &Source| {
        let known = ["csv", "tsv", "json", "xlsx", "xlsm", "ods", "ini", "tws"];
        let is_known = known.iter().any(|each| has_extension(&source.name, each));
        let message = match tables.insert(source.name.clone()) {
            false => "two tables have this name",
            true if is_known || source.holds_rules => return None,
            true => "nothing names this table; a file of rules needs a name that ends in `.toml`",
        };
        Some(Diagnostic::about(&source.label, message))
    };
    let problems: Vec<_> =
        sources.iter().filter(|each| !each.is_toml()).filter_map(problem).collect();
    if problems.is_empty() { Ok(()) } else { Err(LoadError(problems)) }
}
