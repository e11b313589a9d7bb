//! The rare readings. A number is a decimal in a string, which loses nothing, and an id is its name.

use serde_json::json;
use tickwright as kernel;

/// A reading that is too rich for a record. It crosses to C as text.
pub type Json = serde_json::Value;

fn number(number: kernel::Num) -> Json {
    number.to_string().into()
}

fn entity(entity: kernel::Entity) -> Json {
    json!((!entity.is_nobody()).then(|| entity.to_bits()))
}

pub(crate) fn diagnostic(it: &kernel::Diagnostic) -> Json {
    json!({
        "file": it.file(),
        "line": it.line(),
        "column": it.column(),
        "span": it.span().map(|span| [span.start, span.end]),
        "message": it.message(),
        "suggestion": it.suggestion(),
        "name": it.name(),
    })
}

pub(crate) fn diagnostics(diagnostics: &[kernel::Diagnostic]) -> Json {
    diagnostics.iter().map(diagnostic).collect()
}

pub(crate) fn migration(migration: &kernel::Migration) -> Json {
    let one = |it: &kernel::MigrationEntry| {
        json!({
            "kind": it.kind.as_str(),
            "what": it.what,
            "name": it.name,
            "detail": it.detail,
            "entities": it.entities.iter().copied().map(entity).collect::<Json>(),
            "text": it.to_string(),
        })
    };
    migration.entries().iter().map(one).collect()
}

pub(crate) fn explanation(it: &kernel::Explanation, rules: &kernel::Rules) -> Json {
    let modifier = |it: &kernel::Contribution| {
        json!({
            "effect": rules.name(it.effect),
            "serial": it.handle.to_bits(),
            "source": entity(it.source),
            "stacks": it.stacks,
            "operation": it.operation.as_str(),
            "magnitude": it.magnitude.map(number),
            "standing": it.standing.as_str(),
        })
    };
    let channel = |it: &kernel::ChannelStep| {
        json!({
            "channel": it.channel,
            "input": number(it.input),
            "modifiers": it.modifiers.iter().map(modifier).collect::<Json>(),
            "output": number(it.output),
        })
    };
    json!({
        "entity": entity(it.entity),
        "attribute": rules.name(it.attribute),
        "base": number(it.base),
        "channels": it.channels.iter().map(channel).collect::<Json>(),
        "unbounded": number(it.unbounded),
        "min": it.min.map(number),
        "max": it.max.map(number),
        "min_attribute": it.min_attribute.map(|id| rules.name(id)),
        "max_attribute": it.max_attribute.map(|id| rules.name(id)),
        "current": number(it.current),
    })
}

pub(crate) fn fields(fields: &[kernel::Field]) -> Json {
    fields.iter().map(|it| json!({ "path": it.path, "value": it.value })).collect()
}
