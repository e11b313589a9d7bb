//! Writes out what a rule set abbreviates, before it is read as definitions.

use toml::{Table, Value};

pub fn expand(rules: &mut Table) {
    for kind in ["effect", "ability"] {
        if let Some(Value::Table(all)) = rules.get_mut(kind) {
            *all = all.keys().map(|name| (name.clone(), inherited(all, name).into())).collect();
        }
    }
    let globals = rules.get_mut("global").and_then(Value::as_table_mut);
    for (_, global) in globals.into_iter().flatten().filter(|(_, it)| it.is_table()) {
        *global = global.get("value").cloned().unwrap_or(0.into());
    }
    let formulas = rules.get("formula").and_then(Value::as_table).cloned().unwrap_or_default();
    rules.iter_mut().for_each(|(_, value)| expand_within(value, &formulas));
}

/// A definition's keys over those of the one that it extends.
fn inherited(definitions: &Table, name: &str) -> Table {
    let own = definitions[name].as_table().cloned().unwrap_or_default();
    let parent = own.get("extends").and_then(Value::as_str);
    let mut keys = parent.map(|parent| inherited(definitions, parent)).unwrap_or_default();
    for (key, mut value) in own {
        if let ("tags" | "grants", Value::Array(tags)) = (key.as_str(), &mut value) {
            let mut merged = keys.get(&key).and_then(Value::as_array).cloned().unwrap_or_default();
            for tag in tags.iter().filter_map(Value::as_str) {
                merged.retain(|kept| kept.as_str() != Some(tag.trim_start_matches('-')));
                merged.extend((!tag.starts_with('-')).then(|| tag.into()));
            }
            *tags = merged;
        }
        keys.insert(key, value);
    }
    keys
}

fn expand_within(value: &mut Value, formulas: &Table) {
    match value {
        Value::String(text) => *text = with_bodies(text, formulas),
        Value::Array(items) => items.iter_mut().for_each(|item| expand_within(item, formulas)),
        Value::Table(keys) => {
            // Beside `summon` it is no verb.
            if keys.contains_key("summon")
                && let Some(actions) = keys.remove("do")
            {
                keys.insert("then".into(), actions);
            }
            keys.iter_mut().for_each(|(_, value)| expand_within(value, formulas));
        }
        _ => {}
    }
}

/// Turns each `Name(` of a formula into `formula(parameters(x, y), body, `. So each call has a body
/// of its own, and its own snapshots.
fn with_bodies(text: &str, formulas: &Table) -> String {
    let written_out = |piece: &str| {
        let call = piece.strip_suffix('(')?.trim_end();
        let before = call.trim_end_matches(|it: char| it.is_alphanumeric() || it == '_');
        let formula = formulas.get(&call[before.len()..])?;
        let names = formula.get("args").and_then(Value::as_array).into_iter().flatten();
        let names = names.filter_map(Value::as_str).collect::<Vec<_>>().join(", ");
        let body = match &formula["value"] {
            Value::String(body) => with_bodies(body, formulas),
            Value::Integer(number) => number.to_string(),
            Value::Float(number) => number.to_string(),
            truth => (truth.as_bool() == Some(true)).to_string(),
        };
        Some(format!("{before}formula(parameters({names}), {body}, "))
    };
    let pieces = text.split_inclusive('(');
    pieces.map(|piece| written_out(piece).unwrap_or_else(|| piece.to_owned())).collect()
}
