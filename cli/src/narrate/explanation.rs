//! How a value comes about.

use serde_json::{Value, json};
use tickwright::{AttributeId, ChannelStep, Contribution, Explanation, Num, Standing};

use super::{Narrator, number};

impl Narrator {
    pub fn explanation(&self, it: &Explanation) -> Vec<String> {
        let (entity, attribute) = (self.name(it.entity), self.rules.name(it.attribute));
        let mut lines = vec![format!("{entity}.{attribute} = {}", it.current)];
        lines.push(format!("  base {}", it.base));
        for step in &it.channels {
            lines.push(format!("  channel {}: {} -> {}", step.channel, step.input, step.output));
            lines.extend(step.modifiers.iter().map(|each| self.modifier(each)));
        }
        if it.channels.last().map_or(it.base, |step| step.output) != it.unbounded {
            lines.push(format!("  rounded to {}", it.unbounded));
        }
        for (key, bound, attribute) in bounds(it) {
            let Some(bound) = bound else { continue };
            let named = attribute.map(|id| format!(" ({})", self.rules.name(id)));
            let holds = it.current != it.unbounded && it.current == bound;
            let holds = if holds { ", which holds it" } else { "" };
            lines.push(format!("  {key} {bound}{}{holds}", named.unwrap_or_default()));
        }
        lines
    }

    fn modifier(&self, it: &Contribution) -> String {
        let magnitude = it.magnitude.map(|value| format!(" {value}")).unwrap_or_default();
        let (effect, source) = (self.rules.name(it.effect), self.name(it.source));
        let excuse = standing(it.standing).1.map(|why| format!(" (does not count: {why})"));
        let (operation, stacks, excuse) = (it.operation, it.stacks, excuse.unwrap_or_default());
        format!("    {operation}{magnitude} from {effect} x{stacks} by {source}{excuse}")
    }

    pub fn explanation_json(&self, it: &Explanation) -> Value {
        let modifier = |it: &Contribution| {
            json!({
                "effect": self.rules.name(it.effect),
                "source": self.name(it.source),
                "stacks": it.stacks,
                "operation": it.operation.as_str(),
                "magnitude": it.magnitude.map(number),
                "standing": standing(it.standing).0,
            })
        };
        let channel = |step: &ChannelStep| {
            json!({
                "channel": step.channel,
                "input": number(step.input),
                "modifiers": step.modifiers.iter().map(modifier).collect::<Value>(),
                "output": number(step.output),
            })
        };
        let mut object = json!({
            "entity": self.name(it.entity),
            "attribute": self.rules.name(it.attribute),
            "base": number(it.base),
            "channels": it.channels.iter().map(channel).collect::<Value>(),
            "unbounded": number(it.unbounded),
            "current": number(it.current),
        });
        for (key, bound, attribute) in bounds(it) {
            object[key] = json!(bound.map(number));
            object[format!("{key}_attribute")] = json!(attribute.map(|id| self.rules.name(id)));
        }
        object
    }
}

fn bounds(it: &Explanation) -> [(&'static str, Option<Num>, Option<AttributeId>); 2] {
    [("min", it.min, it.min_attribute), ("max", it.max, it.max_attribute)]
}

/// Its word in JSON, and why the modifier does not count.
fn standing(standing: Standing) -> (&'static str, Option<&'static str>) {
    match standing {
        Standing::Counts => ("counts", None),
        Standing::Inhibited => ("inhibited", Some("its effect is inhibited")),
        Standing::WhenFalse => ("when_false", Some("its `when` is false")),
        Standing::Qualified => ("qualified", Some("it is only for readers with certain tags")),
        Standing::Outranked => ("outranked", Some("another of its group is stronger")),
        Standing::Overridden => ("overridden", Some("an override decides")),
        _ => ("other", Some("it is switched off")),
    }
}
