//! What the designers' fuzzer must know of a whole rule set. It is no part of the public API.

use alloc::collections::BTreeSet;

use super::{
    Rules,
    defs::{StepKind, Trigger},
};
use crate::{
    action::Template,
    id::{AbilityId, TagId},
};

impl Rules {
    /// The abilities that an archetype, a component in use, an effect or an action gives, by name.
    /// Only the game can grant any other.
    #[doc(hidden)]
    pub fn given_abilities(&self) -> impl Iterator<Item = AbilityId> + use<> {
        let defs = self.defs();
        let listed = defs.archetypes.iter().flat_map(|def| def.components.iter().copied());
        let added = defs.features.iter().flat_map(|def| def.add.iter().map(|request| request.0));
        let components: BTreeSet<_> = listed.chain(added).collect();
        let components = components.iter().map(|id| &defs.components[id.index()]);
        let givers = defs.archetypes.iter().map(|def| &def.gives).chain(components);
        let lists = givers.map(|def| &def.abilities);
        let lists = lists.chain(defs.effects.iter().map(|def| &def.abilities));
        let steps = defs.abilities.iter().flat_map(|def| &def.script);
        let scripted = steps.filter_map(|step| match &step.kind {
            StepKind::Act(action) => Some(action),
            _ => None,
        });
        let actions = defs.hooks.iter().flatten().chain(scripted);
        let granted = actions.filter_map(|action| match action.template {
            Template::Grant { ability, .. } => Some(ability),
            _ => None,
        });
        lists.flatten().copied().chain(granted).collect::<BTreeSet<_>>().into_iter()
    }

    /// The channels on which a message can reach a listener, a trigger or a `wait_for`, by name.
    #[doc(hidden)]
    pub fn heard_channels(&self) -> impl Iterator<Item = TagId> {
        let defs = self.defs();
        let listeners = defs.effects.iter().flat_map(|def| &def.listeners).map(|it| it.channel);
        let triggers = defs.abilities.iter().filter_map(|def| match def.trigger {
            Some(Trigger::Message(channel)) => Some(channel),
            _ => None,
        });
        let steps = defs.abilities.iter().flat_map(|def| &def.script);
        let waits = steps.filter_map(|step| match step.kind {
            StepKind::WaitFor { channel, .. } => Some(channel),
            _ => None,
        });
        let heard = listeners.chain(triggers).chain(waits).map(|it| (it.tag, it.partial));
        let heard: BTreeSet<_> = heard.collect();
        self.ids().filter(move |&tag| {
            heard.contains(&(tag, false)) || self.lineage(tag).any(|it| heard.contains(&(it, true)))
        })
    }
}
