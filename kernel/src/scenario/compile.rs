//! Compiles scenarios and invariants against a rule set's names.

use alloc::{boxed::Box, format, sync::Arc, vec::Vec};

use super::{
    balance,
    faults::Excuses,
    namespace::{ScenarioNamespace, Slots},
    script::{Bot, Invariant, Script, Step, StepKind},
    start::{Saves, Start},
};
use crate::{
    BEHAVIOUR,
    action::ActionKind,
    expr::Expr,
    id::Entity,
    keyword::Reason,
    num::Num,
    place::Place,
    rules::{
        Source,
        compile::{Around, Linker, Namespace, action_kind, check_duration, statement},
        document::{self, Keyed, Named, Node, Part, Value},
        fingerprint,
        grammar::ScenarioVerb,
        lint, mistakes,
        report::Lines,
        upgrade,
    },
};

/// Compiles the scenarios and invariants that `wanted` picks by their places. If an error was reported,
/// what it returns is incomplete.
pub(super) fn compile(
    sources: &[Source],
    part: Part,
    has_invariants: bool,
    link: Linker,
    wanted: impl Fn(Place) -> bool,
) -> (Vec<Script>, Vec<Invariant>) {
    let mut document = document::read(sources, part, link.report);
    upgrade::tests(&mut document, link.report.behaviour.unwrap_or(BEHAVIOUR));
    let (lines, sources) = (Lines::new(sources), Arc::<[Source]>::from(sources));
    mistakes::in_tests(&document, link);
    lint::in_tests(&document, has_invariants, link);
    let mut saves = Saves::default();
    let script = |node: &Node| {
        let name = node.word("name").unwrap_or_default();
        let mut writer = ScriptBuilder::new(link);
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
            balance: balance::compile(node, &writer.measures, link),
            measures: writer.measures.names,
            hash: node.table().map_or(0, fingerprint::hash),
        }
    };
    let invariant = |node: &Node| {
        let holds = node.get("holds").filter(|holds| wanted(holds.at))?;
        let namespace = ScenarioNamespace::of_invariant(link);
        Some(Invariant {
            name: node.word("name").unwrap_or_default().into(),
            sources: sources.clone(),
            at: holds.at,
            holds: namespace.value(holds),
            archetype: node.get("archetype").and_then(|name| link.id(name)),
            probes: namespace.probes(),
        })
    };
    let scripts = document.list("scenario").iter().filter(|it| wanted(it.at)).map(script).collect();
    (scripts, document.list("invariant").iter().filter_map(invariant).collect())
}

/// One script while it is compiled.
struct ScriptBuilder<'a> {
    link: Linker<'a>,
    cast: Slots,
    specs: Slots,
    measures: Slots,
}

impl<'a> ScriptBuilder<'a> {
    fn new(link: Linker<'a>) -> Self {
        Self { link, cast: Slots::default(), specs: Slots::default(), measures: Slots::default() }
    }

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
            Some(ScenarioVerb::WaitUntil) => {
                when = self.passive(&namespace, verb, node);
                let timeout = node.get("timeout").map(|it| self.seconds(&namespace, it));
                StepKind::WaitUntil { condition: namespace.value(object), timeout }
            }
            Some(ScenarioVerb::Measure) => {
                when = self.passive(&namespace, verb, node);
                let mut written: Vec<_> = node.map(verb).iter().collect();
                written.sort_by_key(|entry| entry.at);
                let value = |it: &Named| (self.measures.add(&it.name), namespace.value(&it.node));
                StepKind::Measure(written.into_iter().map(value).collect())
            }
            Some(ScenarioVerb::Bot) => {
                when = self.passive(&namespace, verb, node);
                StepKind::Bot(Box::new(self.bot(&namespace, object, node)?))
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

    /// Its actions are compiled as those of a group on its entity.
    fn bot(&self, namespace: &ScenarioNamespace, entity: &Node, step: &Node) -> Option<Bot> {
        let mut site = namespace.site(Around::default()).moved();
        (site.around.source, site.around.groups) = (true, 1);
        let every = step.get("every").map(|node| {
            let seconds = site.value(node);
            if seconds.constant().is_some_and(|seconds| seconds <= Num::ZERO) {
                let message = "`every` must be above 0; without it, a bot has a turn at every tick";
                self.link.report.error(node.at, message);
            }
            seconds
        });
        if let Some(Node { at, value: Value::List(tries) }) = step.get("try")
            && tries.is_empty()
        {
            self.link.report.error(*at, "this bot has nothing to try; give it an action");
        }
        let action = |node| statement(site, action_kind(node), node);
        let tries: Vec<_> = step.list("try").iter().filter_map(action).collect();
        tries.iter().flat_map(|it| it.and_within()).for_each(|it| check_duration(it, self.link));
        Some(Bot { entity: namespace.site(Around::default()).whom(entity)?, every, tries })
    }

    fn copies(&mut self, originals: &Node, step: &Node) -> Option<StepKind> {
        let namespace = ScenarioNamespace::of_step(self.link, &self.cast, &self.specs);
        let slot = |node: &Node| {
            let slot = namespace.site(Around::default()).whom(node)?.slot();
            if slot.is_none() {
                let message = "`import` takes entities by the names that the script gave them";
                self.link.report.error(node.at, message);
            }
            slot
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
