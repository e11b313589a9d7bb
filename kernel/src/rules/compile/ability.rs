//! Compiles an ability.

use alloc::{boxed::Box, format, string::String, vec::Vec};

use super::{
    action::{action_kind, statement},
    link::{Linker, sorted},
    namespace::{Incoming, Owner, RuleNamespace},
    signatures,
    site::{Around, Namespace},
};
use crate::{
    id::{EffectId, TagId},
    rules::{
        defs::{AbilityDef, Channel, Cost, Halves, Retrigger, ScriptStep, StepKind, Trigger},
        document::{Keyed, Named, Node},
        grammar::{ScriptVerb, TriggerVerb},
    },
    tag::TagSet,
};

/// The cooldown tag of an ability that names none.
pub(crate) fn default_cooldown_tag(ability: &str) -> String {
    format!("Cooldown.{ability}")
}

/// The name of the tag that keeps an ability from starting.
pub(super) fn cooldown_tag(ability: &Named) -> String {
    let written = ability.node.word("cooldown_tag");
    written.map_or_else(|| default_cooldown_tag(&ability.name), Into::into)
}

pub(super) fn channel(link: Linker, node: &Node, key: &str) -> Option<Channel> {
    Some(Channel { tag: link.id(node.get(key)?)?, partial: node.is("match", "partial") })
}

pub(super) fn ability(
    owner: &Owner,
    definition: &Named,
    cooldown_effect: impl Fn(TagId) -> Option<EffectId>,
) -> AbilityDef {
    let (namespace, node) = (owner.namespace(), &definition.node);
    let link = namespace.link();
    let trigger = node.get("trigger").and_then(|node| trigger(link, node));
    let at_start = match trigger {
        Some(Trigger::Message(channel)) => Vec::from([channel.tag]),
        _ => Vec::new(),
    };
    let steps = node.list("script");
    let heard_in = |steps: &[Node]| {
        let awaited = steps.iter().filter_map(|step| link.id(step.get("wait_for")?));
        sorted(at_start.iter().copied().chain(awaited))
    };
    let last_commit = steps.iter().rposition(|step| step.has("commit")).unwrap_or(0);
    let (ever, by_commit) = (heard_in(steps), heard_in(&steps[..last_commit]));
    let (names, lets) = after(namespace, &at_start).lets(node.list("let"));
    let (before_lets, namespace) = (namespace, namespace.seeing(&names));
    let [starting, running, committing] =
        [&at_start[..], &ever, &by_commit].map(|it| after(namespace, it));
    let has_cooldown = node.has("cooldown") || node.has("cooldown_tag");
    let cooldown_tag = link.defs.names.find(&cooldown_tag(definition)).filter(|_| has_cooldown);
    // A run stores its snapshots in the order in which these are compiled, so new keys go last.
    AbilityDef {
        tags: TagSet::new(link.set(node.list("tags")), &link.defs.parents),
        grants: link.set(node.list("grants")),
        feature: node.get("feature").and_then(|node| link.id(node)),
        cost: node.map("cost").iter().filter_map(|entry| cost(committing, entry)).collect(),
        cooldown: (committing.optional(node.get("cooldown")))
            .zip(cooldown_tag.and_then(cooldown_effect)),
        cooldown_tag,
        require: starting.optional(node.get("require")),
        condition: running.live().optional(node.get("while")),
        blocks: link.query(node.get("blocks")),
        cancels: link.query(node.get("cancels")),
        trigger,
        retrigger: match node.word("retrigger") {
            Some("restart") => Retrigger::Restart,
            Some("parallel") => Retrigger::Parallel,
            _ => Retrigger::Refuse,
        },
        script: script(namespace, steps, at_start.clone()),
        on_cancel: running.hook(node, "on_cancel"),
        on_end: running.hook(node, "on_end"),
        accepts: before_lets.before_snapshots().optional(node.get("accepts")),
        first_let: owner.keep_lets(lets, node.list("let")),
        inputs: owner.inputs(node, node.fields().iter()),
        step_signatures: steps.iter().map(signatures::of_step).collect(),
        precheck_cost: node.flag("precheck_cost").unwrap_or(false),
        max_targets: match node.whole("max_targets") {
            Some(most) => most as u32,
            None if owner.mentions_targets() => u32::MAX,
            None => 0,
        },
        client_targets: match node.has("accepts") {
            true => node.whole("max_targets").map_or(1, |most| most.max(1) as u32),
            false => 0,
        },
        cancellable: node.flag("cancellable").unwrap_or(false),
    }
}

fn cost(namespace: RuleNamespace, Named { name, at, node }: &Named) -> Option<Cost> {
    let (link, value) = (namespace.link(), namespace.value(node));
    let mut names = name.split('.');
    let attribute = link.find(names.next_back()?, *at);
    Some(Cost { payer: link.route(Default::default(), names, *at)?, attribute: attribute?, value })
}

/// The namespace where the latest message may have come on any of `channels`.
fn after<'a>(namespace: RuleNamespace<'a>, channels: &'a [TagId]) -> RuleNamespace<'a> {
    if channels.is_empty() { namespace } else { namespace.hearing(Incoming::Message(channels)) }
}

fn trigger(link: Linker, node: &Node) -> Option<Trigger> {
    let (verb, tag) = node.verb()?;
    match TriggerVerb::from_name(verb)? {
        TriggerVerb::Message => channel(link, node, verb).map(Trigger::Message),
        TriggerVerb::TagAdded => link.id(tag).map(Trigger::TagAdded),
        TriggerVerb::TagPresent => link.id(tag).map(Trigger::TagPresent),
    }
}

fn script(namespace: RuleNamespace, steps: &[Node], mut latest: Vec<TagId>) -> Box<[ScriptStep]> {
    let compile = |node| {
        let step = step(after(namespace, &latest), node)?;
        if let StepKind::WaitFor { channel, .. } = step.kind {
            // A wait that may be skipped leaves the earlier message possible.
            if step.when.is_none() {
                latest.clear();
            }
            if let Err(place) = latest.binary_search(&channel.tag) {
                latest.insert(place, channel.tag);
            }
        }
        Some(step)
    };
    steps.iter().filter_map(compile).collect()
}

fn step(namespace: RuleNamespace, node: &Node) -> Option<ScriptStep> {
    let (verb, object) = node.verb()?;
    let kind = match ScriptVerb::from_name(verb) {
        Some(ScriptVerb::Wait) => StepKind::Wait(namespace.value(object)),
        Some(ScriptVerb::WaitFor) => StepKind::WaitFor {
            timeout: namespace.optional(node.get("timeout")),
            channel: channel(namespace.link(), node, verb)?,
        },
        Some(ScriptVerb::WaitUntil) => StepKind::WaitUntil {
            condition: namespace.live().value(object),
            timeout: namespace.optional(node.get("timeout")),
        },
        Some(ScriptVerb::Commit) => StepKind::Commit(Halves {
            cost: !node.is(verb, "cooldown"),
            cooldown: !node.is(verb, "cost"),
        }),
        Some(ScriptVerb::End) => StepKind::End,
        None => {
            let statement = statement(namespace.site(Around::default()), action_kind(node), node)?;
            return Some(ScriptStep { when: None, kind: StepKind::Act(statement) });
        }
    };
    Some(ScriptStep { when: namespace.optional(node.get("when")), kind })
}
