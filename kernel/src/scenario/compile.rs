//! Compiles scenarios and invariants against a rule set's names.

use alloc::{boxed::Box, format, sync::Arc, vec::Vec};

use super::{
    faults::Excuses,
    namespace::{ScenarioNamespace, Slots},
    script::{Invariant, Script, Step, StepKind},
    start::{Saves, Start},
};
use crate::{
    BEHAVIOUR,
    action::ActionKind,
    expr::{Expr, Party, Who, Whom},
    id::Entity,
    keyword::Reason,
    num::Num,
    rules::{
        Source,
        compile::{Around, Linker, Namespace, action_kind, check_duration, statement},
        document::{self, Keyed, Node, Part},
        grammar::ScenarioVerb,
        lint, mistakes,
        report::Lines,
        upgrade,
    },
};

/// If an error was reported, what it returns is incomplete.
pub(super) fn compile(
    sources: &[Source],
    part: Part,
    has_invariants: bool,
    link: Linker,
) -> (Vec<Script>, Vec<Invariant>) {
    let mut document = document::read(sources, part, link.report);
    upgrade::tests(&mut document, link.report.behaviour.unwrap_or(BEHAVIOUR));
    let (lines, sources) = (Lines::new(sources), Arc::<[Source]>::from(sources));
    mistakes::in_tests(&document, link);
    lint::in_tests(&document, has_invariants, link);
    let mut saves = Saves::default();
    let script = |node: &Node| {
        let name = node.word("name").unwrap_or_default();
        let mut writer = ScriptBuilder { link, cast: Slots::default(), specs: Slots::default() };
        let start = node.get("start").and_then(|it| saves.load(it, &sources, link.report));
        if let Some(seed) = node.field("seed").filter(|_| node.has("start")) {
            link.report.error(seed.at, "a save brings its own seed; leave out `seed` or `start`");
        }
        let first_entities = start.as_ref().map_or_else(Vec::new, |start| writer.meet(start));
        // Without its save, every entity of the script would be reported as unknown.
        let steps = node.list("script").iter().filter(|_| start.is_some() || !node.has("start"));
        let steps: Vec<_> = steps.filter_map(|node| writer.step(node)).collect();
        Script {
            name: name.into(),
            sources: sources.clone(),
            at: node.at,
            line: lines.line(node.at),
            seed: node.whole("seed").unwrap_or(0),
            allow_refusals: node.flag("allow_refusals").unwrap_or(false),
            excuses: match node.flag("allow_faults") {
                Some(true) => Excuses::All,
                _ => Excuses::counted_in(&steps),
            },
            start,
            first_entities,
            cast: writer.cast.names,
            steps,
        }
    };
    let invariant = |node: &Node| {
        let (namespace, holds) = (ScenarioNamespace::of_invariant(link), node.get("holds")?);
        Some(Invariant {
            name: node.word("name").unwrap_or_default().into(),
            sources: sources.clone(),
            at: holds.at,
            holds: namespace.value(holds),
            archetype: node.get("archetype").and_then(|name| link.id(name)),
            probes: namespace.probes(),
        })
    };
    let scripts = document.list("scenario").iter().map(script).collect();
    (scripts, document.list("invariant").iter().filter_map(invariant).collect())
}

/// One script while it is compiled.
struct ScriptBuilder<'a> {
    link: Linker<'a>,
    cast: Slots,
    specs: Slots,
}

impl ScriptBuilder<'_> {
    /// Gives the save's named entities the first slots. Of two with one name, the older has it.
    fn meet(&mut self, start: &Start) -> Vec<Entity> {
        let is_first =
            |(name, _): &&(Arc<str>, Entity)| self.cast.names.len() == self.cast.add(name);
        start.named.iter().filter(is_first).map(|named| named.1).collect()
    }

    fn step(&mut self, node: &Node) -> Option<Step> {
        let (link, (verb, object)) = (self.link, node.verb()?);
        let (own_verb, action) = (ScenarioVerb::from_name(verb), action_kind(node));
        // A name counts from its own step on, even if that has an error.
        let spawns = match action {
            Some(ActionKind::Spawn | ActionKind::SpawnLinked) => self.introduce(object),
            Some(ActionKind::Summon) => node.get("as").and_then(|name| self.introduce(name)),
            None if own_verb == Some(ScenarioVerb::Find) => self.introduce(object),
            _ => None,
        };
        let copies = (own_verb == Some(ScenarioVerb::Import)).then(|| self.copies(object, node));
        let spec = node.word("as").filter(|_| action.is_none()).map(|name| self.specs.add(name));
        let namespace = ScenarioNamespace::of_step(link, &self.cast, &self.specs);
        let mut when = None;
        let mut act = |kind| {
            let mut statement = statement(namespace.site(Around::default()), kind, node)?;
            statement.and_within().for_each(|it| check_duration(it, link));
            if statement.is_single() {
                when = statement.when.take();
            }
            Some(Box::new(statement))
        };
        let kind = match own_verb {
            Some(ScenarioVerb::Wait) => {
                when = self.passive(&namespace, verb, node);
                StepKind::Wait(self.seconds(&namespace, object))
            }
            Some(ScenarioVerb::Expect) => {
                when = self.passive(&namespace, verb, node);
                let conditions = object.items().iter().map(|it| (it.at, namespace.value(it)));
                StepKind::Expect(conditions.collect())
            }
            Some(ScenarioVerb::MakeSpec) => {
                StepKind::MakeSpec { apply: act(Some(ActionKind::Apply))?, slot: spec? }
            }
            Some(ScenarioVerb::Import) => {
                when = namespace.optional(node.get("when"));
                copies.flatten()?
            }
            Some(ScenarioVerb::Find) => {
                when = namespace.optional(node.get("when"));
                let nth = namespace.optional(node.get("nth"));
                StepKind::Find { archetype: link.id(node.get("archetype")?)?, nth, slot: spawns? }
            }
            None => StepKind::Act { statement: act(action)?, spawns },
        };
        let refused = node.word("refused").and_then(Reason::from_name);
        Some(Step { at: node.at, when, refused, kind, probes: namespace.probes() })
    }

    fn copies(&mut self, originals: &Node, step: &Node) -> Option<StepKind> {
        let namespace = ScenarioNamespace::of_step(self.link, &self.cast, &self.specs);
        let slot = |node: &Node| match namespace.site(Around::default()).whom(node)? {
            Whom::Party(Party { who: Who::Named(slot), route }) if route.is_empty() => {
                Some(slot as usize)
            }
            _ => {
                self.link.report.error(
                    node.at,
                    "`import` takes entities by the names that the script gave them",
                );
                None
            }
        };
        let from: Vec<_> = originals.items().iter().map(slot).collect();
        let into: Vec<_> = step.list("as").iter().filter_map(|name| self.introduce(name)).collect();
        if from.is_empty() || from.len() != step.list("as").len() {
            let message = "`import` needs at least one entity, and `as` a name for each";
            self.link.report.error(step.at, message);
        }
        Some(StepKind::Import { from: from.into_iter().collect::<Option<_>>()?, into })
    }

    /// Checks a step that gives no command, and compiles its `when`.
    fn passive(&self, namespace: &ScenarioNamespace, verb: &str, node: &Node) -> Option<Expr> {
        if let Some(field) = node.field("refused") {
            self.link
                .report
                .error(field.at, format!("`{verb}` is no action, and cannot be refused"));
        }
        namespace.optional(node.get("when"))
    }

    fn introduce(&mut self, node: &Node) -> Option<usize> {
        let name = node.text()?;
        if self.cast.find(name).is_some() {
            self.link.report.error(node.at, format!("this script has an entity `{name}` already"));
        } else if name.eq_ignore_ascii_case("global") {
            self.link.report.error(node.at, "`global` has a meaning already; use another name");
        }
        Some(self.cast.add(name))
    }

    fn seconds(&self, namespace: &ScenarioNamespace, node: &Node) -> Expr {
        let seconds = namespace.value(node);
        if seconds.constant().is_some_and(|seconds| seconds < Num::ZERO) {
            self.link.report.error(node.at, "a wait cannot be negative");
        }
        seconds
    }
}
