//! An explanation in words.

use alloc::{format, string::String, vec, vec::Vec};

use crate::{
    id::Entity,
    rules::{Rules, printable},
    world::{Contribution, Explanation, Standing},
};

impl Explanation {
    /// The base, each channel with its modifiers, the rounding and the bounds: a line for each, as a
    /// failed `expect` shows them. The wording may change. `name` says what to call a source.
    pub fn lines(&self, rules: &Rules, name: impl Fn(Entity) -> String) -> Vec<String> {
        let mut lines = vec![format!("base {}", self.base)];
        for step in &self.channels {
            let (input, output) = (step.input.on_grid(), step.output.on_grid());
            lines.push(format!("channel {}: {input} -> {output}", step.channel));
            lines.extend(step.modifiers.iter().map(|it| modifier(it, rules, &name(it.source))));
        }
        if self.channels.last().map_or(self.base, |step| step.output.on_grid()) != self.unbounded {
            lines.push(format!("rounded to {}", self.unbounded));
        }
        let bounds = [("min", self.min, self.min_attribute), ("max", self.max, self.max_attribute)];
        for (key, bound, attribute) in bounds {
            let Some(bound) = bound else { continue };
            let named = attribute.map(|attribute| format!(" ({})", rules.name(attribute)));
            let holds = self.current != self.unbounded && self.current == bound;
            let holds = if holds { ", which holds it" } else { "" };
            lines.push(format!("{key} {bound}{}{holds}", named.unwrap_or_default()));
        }
        lines
    }
}

fn modifier(modifier: &Contribution, rules: &Rules, source: &str) -> String {
    let Contribution { effect, stacks, operation, magnitude, standing, .. } = *modifier;
    let magnitude = magnitude.map(|magnitude| format!(" {magnitude}")).unwrap_or_default();
    let (effect, source) = (rules.name(effect), printable(source));
    let stacks = if stacks == 1 { String::new() } else { format!(" x{stacks}") };
    let excuse = match standing {
        Standing::Counts => "",
        Standing::Inhibited => " (does not count: inhibited)",
        Standing::WhenFalse => " (does not count: its `when` is false)",
        Standing::Qualified => " (does not count: only for readers with certain tags)",
        Standing::Outranked => " (does not count: another of its group is stronger)",
        Standing::Overridden => " (does not count: overridden)",
    };
    format!("  {operation}{magnitude} from {effect}{stacks} by {source}{excuse}")
}
