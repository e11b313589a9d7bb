//! How a value comes about.

use serde_json::{Value, json};
use tickwright::{ChannelStep, Contribution, Explanation};

use super::{Narrator, number};

pub fn explanation_lines(narrator: &Narrator, it: &Explanation) -> Vec<String> {
    let (entity, attribute) = (narrator.name(it.entity), narrator.rules().name(it.attribute));
    let steps = it.lines(narrator.rules(), |source| narrator.name(source));
    let steps = steps.into_iter().map(|line| format!("  {line}"));
    [format!("{entity}.{attribute} = {}", it.current)].into_iter().chain(steps).collect()
}

pub fn explanation_json(narrator: &Narrator, it: &Explanation) -> Value {
    let modifier = |it: &Contribution| {
        json!({
            "effect": narrator.rules().name(it.effect),
            "source": narrator.name(it.source),
            "stacks": it.stacks,
            "operation": it.operation.as_str(),
            "magnitude": it.magnitude.map(number),
            "standing": it.standing.as_str(),
        })
    };
    let channel = |step: &ChannelStep| {
        json!({
            "channel": step.channel,
            "input": number(step.input.on_grid()),
            "modifiers": step.modifiers.iter().map(modifier).collect::<Value>(),
            "output": number(step.output.on_grid()),
        })
    };
    let mut object = json!({
        "entity": narrator.name(it.entity),
        "attribute": narrator.rules().name(it.attribute),
        "base": number(it.base),
        "channels": it.channels.iter().map(channel).collect::<Value>(),
        "unbounded": number(it.unbounded),
        "current": number(it.current),
    });
    let bounds = [("min", it.min, it.min_attribute), ("max", it.max, it.max_attribute)];
    for (key, bound, attribute) in bounds {
        object[key] = json!(bound.map(number));
        object[format!("{key}_attribute")] = json!(attribute.map(|id| narrator.rules().name(id)));
    }
    object
}
