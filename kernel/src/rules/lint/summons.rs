//! Warns of an archetype whose spawn summons another of its kind, at once and without fail.

use alloc::{format, vec, vec::Vec};

use super::sure_actions;
use crate::{
    graph::Graph,
    id::{ArchetypeId, ComponentId, EffectId},
    rules::{
        defs::{ComponentDef, Duration},
        document::{Keyed, Node},
        review::{Effect, Review},
        warning::Warning,
    },
};

/// The graph leads from each archetype to the effects that it brings, and from each effect to what its
/// landing applies and summons. The effects come first, by id.
pub(super) fn review(review: &Review) {
    let (link, defs) = (review.link, review.link.defs);
    let of_archetype = |id: ArchetypeId| (defs.effects.len() + id.index()) as u32;
    let of_effect = |id: EffectId| id.index() as u32;
    let summoned = |action: &Node| defs.names.find(action.word("summon")?).map(of_archetype);
    let applied = |action: &Node| defs.names.find(action.word("apply")?).map(of_effect);
    let (mut graph, mut summons) = (Graph::default(), Vec::new());
    for id in defs.names.ids::<EffectId>() {
        let actions = review.effect(id).map(on_landing).unwrap_or_default();
        graph.push(actions.iter().filter_map(|it| summoned(it).or_else(|| applied(it))));
        summons.extend(actions.iter().filter_map(|&it| Some((id, it, summoned(it)?))));
    }
    if summons.is_empty() {
        return;
    }
    for def in &defs.archetypes {
        let component = |id: &ComponentId| -> &ComponentDef { &defs.components[id.index()] };
        let givers = def.components.iter().map(component).chain([&def.gives]);
        let effects = givers.flat_map(|it| it.effects.iter().map(|given| of_effect(given.effect)));
        graph.push(effects.chain(def.parent.map(of_archetype)));
    }
    let mut cycles = vec![0; defs.effects.len() + defs.archetypes.len()];
    for (number, component) in graph.components().iter().enumerate() {
        component.iter().for_each(|&vertex| cycles[vertex as usize] = number);
    }
    for (id, action, vertex) in summons {
        if let Some(effect) =
            review.effect(id).filter(|_| cycles[id.index()] == cycles[vertex as usize])
        {
            let archetype = &review.rules.map("archetype")[vertex as usize - defs.effects.len()];
            let message = format!(
                "each new `{}` brings about `{}`, which at once summons another, until the chain is \
                 cut; give this a `when`, or summon from `on_execute` with a `period`",
                archetype.name, effect.written.name
            );
            link.report.warn(
                Warning::SummonsItself,
                &[&effect.keys, &archetype.node],
                action.at,
                message,
            );
        }
    }
}

/// The actions that every application of an effect runs before any time has passed.
fn on_landing<'a>(Effect { keys, def, .. }: &'a Effect) -> Vec<&'a Node> {
    if ["require", "chance", "while", "feature"].iter().any(|key| keys.has(key)) {
        return Vec::new();
    }
    let executes = matches!(def.duration, Duration::Instant)
        || def.period.as_ref().is_some_and(|it| it.execute_on_apply);
    let hooks = ["on_apply"].into_iter().chain(executes.then_some("on_execute"));
    hooks.flat_map(|hook| sure_actions(keys.list(hook))).collect()
}
