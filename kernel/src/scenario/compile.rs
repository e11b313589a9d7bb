//! Compiles scenarios and invariants against a rule set's names.

use alloc::{boxed::Box, collections::BTreeSet, format, string::String, sync::Arc, vec::Vec};
use core::ops::RangeInclusive;

use super::{
    namespace::{ScenarioNamespace, Slots},
    script::{Invariant, Order, Script, Step, StepKind},
};
use crate::{
    expr::Expr,
    keyword::{FeatureState, Reason},
    num::Num,
    rules::{
        Source,
        compile::{ActionNamespace, Linker, Namespace, action, bases, feature_state},
        document::{self, Keyed, Node, Part},
        report::Lines,
    },
};

/// If an error was reported, what it returns is incomplete.
pub(super) fn compile(
    sources: &[Source],
    part: Part,
    link: Linker,
) -> (Vec<Script>, Vec<Invariant>) {
    let document = document::read(sources, part, link.report);
    let (lines, sources) = (Lines::new(sources), Arc::<[Source]>::from(sources));
    let mut names = BTreeSet::new();
    let script = |node: &Node| {
        let name = node.word("name").unwrap_or_default();
        if !names.insert(name.to_ascii_lowercase()) {
            link.report.warn(node.at, format!("another scenario is named `{name}` too"), None);
        }
        let mut writer = Writer { link, cast: Slots::default(), specs: Slots::default() };
        let steps = node.list("script").iter().filter_map(|node| writer.step(node)).collect();
        Script {
            name: name.into(),
            sources: sources.clone(),
            at: node.at,
            line: lines.line(node.at),
            seed: node.whole("seed").unwrap_or(0),
            allow_refusals: node.flag("allow_refusals").unwrap_or(false),
            cast: writer.cast.names,
            steps,
        }
    };
    let invariant = |node: &Node| {
        let (namespace, holds) = (ScenarioNamespace::new(link, None), node.get("holds")?);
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
struct Writer<'a> {
    link: Linker<'a>,
    cast: Slots,
    specs: Slots,
}

impl Writer<'_> {
    fn step(&mut self, node: &Node) -> Option<Step> {
        let (link, (verb, object)) = (self.link, node.verb()?);
        let new_slot = match verb {
            "spawn" => self.introduce(object),
            "make_spec" => node.word("as").map(|name| self.specs.add(name)),
            _ => None,
        };
        let namespace = ScenarioNamespace::new(link, Some(&self.cast));
        let when = namespace.optional(node.get("when"));
        if let Some(field) = node.field("refused").filter(|_| matches!(verb, "wait" | "expect")) {
            link.report.error(field.at, format!("`{verb}` is no action, and cannot be refused"));
        }
        let kind = match verb {
            "wait" => StepKind::Wait(self.seconds(&namespace, object)),
            "expect" => StepKind::Expect(
                object.items().iter().map(|it| (it.at, namespace.value(it))).collect(),
            ),
            "make_spec" => StepKind::MakeSpec {
                level: namespace.optional(node.get("level")),
                data: namespace.data(node.map("data")),
                effect: link.applied(object)?,
                by: namespace.party(node.get("by"))?,
                slot: new_slot?,
            },
            "spawn" => StepKind::Order(Order::Spawn {
                archetype: node.get("archetype").and_then(|name| link.id(name)),
                bases: bases(link, node),
                slot: new_slot?,
            }),
            _ => StepKind::Order(self.order(&namespace, node)?),
        };
        let refused = node.word("refused").and_then(Reason::from_name);
        Some(Step { at: node.at, when, refused, kind, probes: namespace.probes() })
    }

    fn introduce(&mut self, node: &Node) -> Option<usize> {
        let name = node.text()?;
        if self.cast.find(name).is_some() {
            self.link.report.error(node.at, format!("this script has spawned `{name}` already"));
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

    fn order(&self, namespace: &ScenarioNamespace, node: &Node) -> Option<Order> {
        let (link, (verb, object)) = (self.link, node.verb()?);
        let on = || namespace.party(node.get("on"));
        let request = || link.id(object).zip(node.get("to").and_then(|name| link.id(name)));
        Some(match verb {
            "apply_spec" => {
                let (name, on) = (object.text()?, on());
                let slot = self.specs.find(name);
                if slot.is_none() {
                    let valid = self.specs.names.iter().map(String::as_str);
                    link.report.unknown(object.at, "spec", name, valid);
                }
                Order::ApplySpec {
                    stacks: namespace.optional(node.get("stacks")),
                    slot: slot?,
                    on: on?,
                }
            }
            "feature" => {
                let (feature, range) = link.id(object).zip(self.range(node.get("to")?))?;
                Order::Feature(feature, range)
            }
            "feature_ready" => Order::FeatureReady(link.id(object)?),
            "feature_failed" => Order::FeatureFailed(link.id(object)?),
            "feature_cancel" => Order::FeatureCancel(link.id(object)?),
            "request" => request().map(|(component, to)| Order::Request(component, to))?,
            "release" => request().map(|(component, to)| Order::Release(component, to))?,
            "extension_event" => {
                link.id(object).zip(on()).map(|(tag, on)| Order::ExtensionEvent(tag, on))?
            }
            _ => {
                let needs_entity = !matches!(verb, "set_global" | "broadcast" | "despawn");
                if needs_entity && !node.has("on") && !node.has("by") {
                    link.report.error(node.at, format!("this `{verb}` needs `on` or `by`"));
                }
                let mut action = Box::new(action(namespace, node)?);
                action.when = None;
                Order::Act(action)
            }
        })
    }

    fn range(&self, node: &Node) -> Option<RangeInclusive<FeatureState>> {
        let states: Option<Vec<_>> = node.items().iter().map(feature_state).collect();
        match states?[..] {
            [state] => Some(state..=state),
            [lowest, highest] if lowest <= highest => Some(lowest..=highest),
            _ => {
                let message = "expected one resting state, or a lower one and a higher one";
                self.link.report.error(node.at, message);
                None
            }
        }
    }
}
