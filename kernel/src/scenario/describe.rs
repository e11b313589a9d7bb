//! An explanation in words.

use alloc::{format, string::String, string::ToString, vec, vec::Vec};

use crate::{
    rules::printable,
    world::{Contribution, Explanation, Standing, World},
};

/// The base, each channel with its modifiers, and the bounds: a line for each.
pub(super) fn describe(explanation: &Explanation, world: &World) -> Vec<String> {
    let mut lines = vec![format!("base {}", explanation.base)];
    for step in &explanation.channels {
        let (input, output) = (step.input.on_grid(), step.output.on_grid());
        lines.push(format!("channel {}: {input} -> {output}", step.channel));
        lines.extend(step.modifiers.iter().map(|each| format!("  {}", modifier(each, world))));
    }
    for (key, bound, attribute) in [
        ("min", explanation.min, explanation.min_attribute),
        ("max", explanation.max, explanation.max_attribute),
    ] {
        let named = attribute.map(|attribute| format!(" ({})", world.rules().name(attribute)));
        lines.extend(bound.map(|bound| format!("{key} {bound}{}", named.unwrap_or_default())));
    }
    lines
}

fn modifier(modifier: &Contribution, world: &World) -> String {
    let Contribution { effect, source, stacks, operation, magnitude, standing, .. } = *modifier;
    let magnitude = magnitude.map(|magnitude| format!(" {magnitude}")).unwrap_or_default();
    let effect = world.rules().name(effect);
    let stacks = if stacks == 1 { String::new() } else { format!(" x{stacks}") };
    let source = world.name(source).map_or_else(|| source.to_string(), printable);
    let excuse = match standing {
        Standing::Counts => "",
        Standing::Inhibited => " (does not count: inhibited)",
        Standing::WhenFalse => " (does not count: its `when` is false)",
        Standing::Qualified => " (does not count: only for readers with certain tags)",
        Standing::Outranked => " (does not count: another of its group is stronger)",
        Standing::Overridden => " (does not count: overridden)",
    };
    format!("{operation}{magnitude} from {effect}{stacks} by {source}{excuse}")
}
