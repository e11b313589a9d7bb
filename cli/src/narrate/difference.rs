//! The fields on which two worlds disagree.

use serde_json::{Value, json};
use tickwright_replay::Difference;

/// A line for each of the first `most`, with `between` between its two values.
pub fn difference_lines(differences: &[Difference], between: &str, most: usize) -> Vec<String> {
    let line = |difference: &Difference| {
        let owner = match (difference.entity, &difference.name) {
            (Some(entity), Some(name)) => format!("{name} ({entity})"),
            (Some(entity), None) => {
                format!("{}{entity}", difference.archetype.as_deref().unwrap_or("entity "))
            }
            (None, _) => "the world".into(),
        };
        let [a, b] = difference.values.each_ref().map(|value| value.as_deref().unwrap_or("none"));
        format!("  {owner} {}: {a} {between} {b}", difference.field)
    };
    // A base that only repeats its current value would crowd out other fields.
    let mut differences: Vec<_> = differences.iter().collect();
    differences.dedup_by(|it, before| {
        (it.entity, &it.values) == (before.entity, &before.values)
            && it.field == format!("base({})", before.field)
    });
    let more = differences.len().saturating_sub(most);
    let more = (more > 0).then(|| format!("  and {more} more, which --json lists"));
    differences.into_iter().take(most).map(line).chain(more).collect()
}

pub fn difference_json(differences: &[Difference]) -> Value {
    let object = |difference: &Difference| {
        let numbered = || difference.entity.map(|entity| entity.to_string());
        json!({
            "entity": difference.name.clone().or_else(numbered),
            "id": difference.entity.map(|entity| entity.to_bits()),
            "archetype": difference.archetype,
            "field": difference.field,
            "values": difference.values,
        })
    };
    differences.iter().map(object).collect()
}
