//! Says the results of behaviour 1 outright, as the changelog tells a designer to.

use toml::{Table, Value};

use super::patch::document::{table_at, text};
use crate::Case;

impl Case {
    /// This case with the keys that keep the results of behaviour 1. Panics unless it comes from a
    /// generator without [`new_keys`](crate::Generator::new_keys).
    #[must_use]
    pub fn said_outright(&self) -> Self {
        let old = floor_exponents(self.rules());
        let mut document: Table = old.parse().expect("the rules are TOML");
        document.insert("order".into(), "queued".into());
        document.insert("requests".into(), "in_turn".into());
        for (_, attribute) in definitions(&mut document, "attribute") {
            attribute.insert("precision".into(), 0.0001.into());
            attribute.insert("absent".into(), 0.into());
        }
        definitions(&mut document, "effect").for_each(|(_, effect)| keep_effect(effect));
        for (name, ability) in definitions(&mut document, "ability") {
            ability.insert("max_targets".into(), 1000.into());
            ability.insert("precheck_cost".into(), true.into());
            let tag = format!("Cooldown.{name}");
            if old.contains(&tag) {
                ability.entry("cooldown_tag").or_insert(tag.into());
            }
        }
        document.iter_mut().for_each(|(_, value)| name_outer(value));
        Self::new(self.seed(), text(&document), self.steps().to_vec())
    }
}

fn definitions<'a>(
    document: &'a mut Table,
    kind: &str,
) -> impl Iterator<Item = (&'a String, &'a mut Table)> {
    let entries = table_at(document, &[kind]).iter_mut();
    entries.filter_map(|(name, keys)| Some((name, keys.as_table_mut()?)))
}

fn keep_effect(effect: &mut Table) {
    let seconds = match effect.get("duration") {
        None => return,
        Some(Value::Integer(seconds)) => seconds.to_string(),
        Some(Value::Float(seconds)) => seconds.to_string(),
        Some(value) => value.as_str().expect("a duration is a value").to_owned(),
    };
    if seconds != "infinite" {
        effect.insert("duration".into(), format!("max({seconds}, ticks(1))").into());
    }
    effect.insert("source_gone".into(), "keep".into());
    effect.insert("period_remainder".into(), "drop".into());
}

/// Turns `by = "target"` into `by = "outer"` in each action on `targets`.
fn name_outer(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(name_outer),
        Value::Table(keys) => {
            let word = |key| keys.get(key).and_then(Value::as_str);
            if (word("on"), word("by")) == (Some("targets"), Some("target")) {
                keys.insert("by".into(), "outer".into());
            }
            keys.iter_mut().for_each(|(_, value)| name_outer(value));
        }
        _ => {}
    }
}

/// Turns each `pow(x, y)` into `pow(x, floor( y))`.
fn floor_exponents(rules: &str) -> String {
    // For each open parenthesis, whether it is that of a `pow`.
    let (mut open, mut floored) = (Vec::new(), String::new());
    for letter in rules.chars() {
        let is_pow = floored.ends_with("pow");
        floored.push(letter);
        match letter {
            '(' => open.push(is_pow),
            ',' if open.last() == Some(&true) => floored.push_str(" floor("),
            ')' if open.pop() == Some(true) => floored.push(')'),
            _ => {}
        }
    }
    floored
}
