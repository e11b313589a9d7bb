//! Compiles an effect.

use alloc::{boxed::Box, format};

use super::{
    ability::channel,
    inherit::Folded,
    link::position,
    namespace::{Incoming, Owner, RuleNamespace},
    site::{Around, Namespace},
};
use crate::{
    expr::Expr,
    id::{AttributeId, TagId},
    keyword::Operation,
    num::Num,
    rules::{
        defs::{
            Duration, EffectDef, Entry, Expiry, Intercept, Listener, Modifier, Overflow, Period,
            Restack, Resume, SourceGone, Stacking,
        },
        document::{Keyed, Node},
        grammar::LASTING_ONLY,
    },
    tag::TagSet,
};

/// Snapshots are taken, and so their rolls are made, in the order of the keys here.
pub(super) fn effect(owner: &Owner, keys: &Folded) -> EffectDef {
    let namespace = owner.namespace();
    let link = namespace.link();
    let duration = duration(namespace, keys);
    let modifiers = each(keys, "modifiers", |node| modifier(namespace.live(), node));
    let (names, lets) = namespace.lets(keys.list("let"));
    let executing = namespace.seeing(&names);
    let of_stacking = |key| keys.get("stacking")?.get(key);
    let mut def = EffectDef {
        duration,
        modifiers,
        lets,
        execute: each(keys, "execute", |node| entry(executing, node)),
        period: period(namespace, keys),
        tags: TagSet::new(keys.tags.iter().copied(), &link.defs.parents),
        identity: TagSet::new(keys.tags.iter().chain(&keys.grants).copied(), &link.defs.parents),
        grants: keys.grants.clone(),
        abilities: link.set(keys.list("abilities")),
        cues: link.set(keys.list("cues")),
        require: namespace.optional(keys.get("require")),
        condition: namespace.live().optional(keys.get("while")),
        until: namespace.live().optional(keys.get("until")),
        source_gone: match keys.word("source_gone") {
            Some("keep") => SourceGone::Keep,
            Some("remove") => SourceGone::Remove,
            _ => SourceGone::Absent,
        },
        chance: namespace.optional(keys.get("chance")),
        immune_to: link.query(keys.get("immune_to")),
        removes: link.query(keys.get("removes")),
        blocks: link.query(keys.get("blocks")),
        stacking: keys.get("stacking").map(stacking),
        on_apply: namespace.hook(keys, "on_apply"),
        on_execute: executing.hook(keys, "on_execute"),
        on_overflow: namespace.hook(keys, "on_overflow"),
        on_expire: namespace.hook(keys, "on_expire"),
        on_remove: namespace.hook(keys, "on_remove"),
        on_end: namespace.hook(keys, "on_end"),
        intercepts: each(keys, "intercept", |node| Some(intercept(namespace, node))),
        listeners: each(keys, "listen", |node| listener(namespace, node)),
        feature: keys.get("feature").and_then(|node| link.id(node)),
        strongest: namespace.optional(of_stacking("strongest")),
        merged_data: (namespace.hearing(Incoming::Application).site(Around::default()))
            .data(keys.get("stacking").map_or(&[], |it| it.map("data"))),
        max_duration: namespace.optional(of_stacking("max_duration")),
        inputs: owner.inputs(keys, keys.fields.iter().copied()),
        ..EffectDef::default()
    };
    (def.source_reads, def.source_signatures) = owner.source_reads();
    def
}

/// The effect that grants a cooldown tag.
pub(super) fn cooldown(tag: TagId, parents: &[Option<TagId>]) -> EffectDef {
    EffectDef {
        duration: Duration::Timed(Expr::Const(Num::ZERO)),
        identity: TagSet::new([tag], parents),
        grants: [tag].into(),
        ..EffectDef::default()
    }
}

fn each<T>(keys: &Folded, key: &str, compile: impl Fn(&Node) -> Option<T>) -> Box<[T]> {
    keys.list(key).iter().filter_map(compile).collect()
}

fn duration(namespace: RuleNamespace, keys: &Folded) -> Duration {
    if keys.is("duration", "infinite") {
        return Duration::Infinite;
    }
    if !keys.has("duration") && !keys.orphaned {
        for field in LASTING_ONLY.iter().filter_map(|key| keys.field(key.name)) {
            let key = field.key.name;
            let message = format!("an instant effect cannot use `{key}`; give it a `duration`");
            namespace.link().report.error(field.at, message);
        }
    }
    namespace.optional(keys.get("duration")).map_or(Duration::Instant, Duration::Timed)
}

fn entry(namespace: RuleNamespace, node: &Node) -> Option<Entry> {
    let attribute = node.get("attribute").and_then(|name| namespace.link().id::<AttributeId>(name));
    let when = namespace.optional(node.get("when"));
    let operation = *Operation::ALL.iter().find(|operation| node.has(operation.as_str()))?;
    let value = namespace.value(node.get(operation.as_str())?);
    Some(Entry {
        attribute: attribute?,
        operation,
        value,
        when,
        on_source: node.is("on", "source"),
    })
}

fn modifier(namespace: RuleNamespace, node: &Node) -> Option<Modifier> {
    let link = namespace.link();
    let [source_tags, target_tags] =
        ["source_tags", "target_tags"].map(|key| link.query(node.get(key)));
    // Only for the error, which must not suggest a meta attribute.
    if let Some((name, at)) = node.get("attribute").and_then(|it| Some((it.text()?, it.at))) {
        link.find_among(name, at, |id: AttributeId| !link.defs.attributes[id.index()].meta);
    }
    let Entry { attribute, operation, value, when, .. } = entry(namespace, node)?;
    if link.defs.attributes[attribute.index()].meta {
        let name = link.name(attribute);
        let message = format!("`{name}` is a meta attribute and stores nothing; use `execute`");
        link.report.error(node.get("attribute")?.at, message);
    }
    let group = node.word("group").and_then(|name| position(&link.glossary.groups, name));
    Some(Modifier {
        attribute,
        operation,
        value,
        when,
        channel: node.whole("channel").unwrap_or(0) as u8,
        group: group.map(|group| group as u16),
        source_tags,
        target_tags,
        slot: None,
    })
}

fn period(namespace: RuleNamespace, keys: &Folded) -> Option<Period> {
    Some(Period {
        seconds: namespace.value(keys.get("period")?),
        carries_remainder: !keys.is("period_remainder", "drop"),
        execute_on_apply: keys.flag("execute_on_apply").unwrap_or(false),
        resume: match keys.word("resume") {
            Some("reset") => Resume::Reset,
            Some("execute") => Resume::Execute,
            _ => Resume::Keep,
        },
    })
}

fn stacking(node: &Node) -> Stacking {
    Stacking {
        by_source: node.is("by", "source"),
        limit: node.whole("limit").map_or(i32::MAX as u32, |limit| limit as u32),
        duration: match node.word("duration") {
            Some("keep") => Restack::Keep,
            Some("extend") => Restack::Extend,
            _ => Restack::Refresh,
        },
        reset_period: node.is("period", "reset"),
        expiry: match node.word("expiry") {
            Some("drop_one") => Expiry::DropOne,
            Some("refresh") => Expiry::Refresh,
            _ => Expiry::Clear,
        },
        overflow: match node.word("overflow") {
            Some("deny") => Overflow::Deny,
            Some("clear") => Overflow::Clear,
            _ => Overflow::Allow,
        },
        scale: node.flag("scale").unwrap_or(true),
    }
}

fn intercept(namespace: RuleNamespace, node: &Node) -> Intercept {
    let namespace = namespace.hearing(Incoming::Application);
    let order = namespace.optional(node.get("order")).unwrap_or(Expr::Const(Num::ZERO));
    let (names, lets) = namespace.lets(node.list("let"));
    let namespace = namespace.seeing(&names);
    let site = namespace.site(Around::default());
    let entry = Intercept {
        effects: namespace.link().query(node.get("effects")),
        order,
        lets,
        when: namespace.optional(node.get("when")),
        incoming: site.data(node.map("incoming")),
        data: site.data(node.map("data")),
        refuse: namespace.optional(node.get("refuse")),
        actions: namespace.hook(node, "do"),
        reflects: false,
    };
    Intercept { reflects: entry.actions.is_some_and(|hook| namespace.reflects(hook)), ..entry }
}

fn listener(namespace: RuleNamespace, node: &Node) -> Option<Listener> {
    let channel = channel(namespace.link(), node, "message")?;
    let actions = namespace.hearing(Incoming::Message(&[channel.tag])).hook(node, "do");
    Some(Listener { channel, actions })
}
