//! What the designers' fuzzer must know of a whole rule set. It is no part of the public API.

use alloc::{
    collections::{BTreeMap, BTreeSet},
    vec::Vec,
};

use super::{
    Rules,
    defs::{Defs, HookId, Inputs, Statement, StepKind, Trigger},
};
use crate::{
    action::Template,
    id::{AbilityId, AnyId, ArchetypeId, DataId, EffectId, GlobalId, LinkId, TagId},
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
        let given = givers.flat_map(|def| &def.abilities).map(|it| &it.0);
        let given = given.chain(defs.effects.iter().flat_map(|def| &def.abilities));
        let granted = defs.statements().filter_map(|action| match *action.template()? {
            Template::Grant { ability, .. } => Some(ability),
            _ => None,
        });
        given.copied().chain(granted).collect::<BTreeSet<_>>().into_iter()
    }

    /// The globals that no action writes, by name. They are the game's to set.
    #[doc(hidden)]
    pub fn outside_globals(&self) -> impl Iterator<Item = GlobalId> + use<> {
        let written = self.defs().statements().filter_map(|action| match *action.template()? {
            Template::SetGlobal { global, .. } => Some(global),
            _ => None,
        });
        let written: BTreeSet<_> = written.collect();
        self.ids().filter(move |global| !written.contains(global))
    }

    /// The links that no action or summons sets, by name. They are the game's to set.
    #[doc(hidden)]
    pub fn outside_links(&self) -> impl Iterator<Item = LinkId> + use<> {
        let mut set = BTreeSet::new();
        for template in self.defs().statements().filter_map(Statement::template) {
            match template {
                Template::Link { link, .. } => _ = set.insert(*link),
                Template::Summon { links, .. } => set.extend(links.iter().map(|it| it.0)),
                _ => {}
            }
        }
        self.ids().filter(move |link| !set.contains(link))
    }

    /// The archetypes that some action summons with links.
    #[doc(hidden)]
    pub fn linked_summons(&self) -> BTreeSet<ArchetypeId> {
        let summoned = |action: &Statement| match action.template()? {
            Template::Summon { archetype, links, .. } if !links.is_empty() => Some(*archetype),
            _ => None,
        };
        self.defs().statements().filter_map(summoned).collect()
    }

    /// For each effect and ability, the data without a default that it reads, or that some action of
    /// the rules hands it to pass on.
    #[doc(hidden)]
    pub fn usual_data(&self) -> BTreeMap<AnyId, BTreeSet<DataId>> {
        let callers = callers(self.defs());
        let mut pending = Vec::new();
        for (&id, (inputs, _)) in &callers {
            let defaults = inputs.defaults.iter().map(|it| it.0);
            pending.extend(inputs.required.iter().copied().chain(defaults).map(|name| (id, name)));
        }
        for action in self.defs().statements() {
            pending.extend(action.data.iter().filter_map(|it| Some((callee(action)?, it.0))));
        }
        let mut all = BTreeMap::<_, BTreeSet<_>>::new();
        while let Some((id, name)) = pending.pop() {
            if all.entry(id).or_default().insert(name) {
                pending.extend(callers[&id].1.iter().map(|&callee| (callee, name)));
            }
        }
        for (id, names) in &mut all {
            callers[id].0.defaults.iter().for_each(|default| _ = names.remove(&default.0));
        }
        all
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

fn callee(action: &Statement) -> Option<AnyId> {
    match *action.template()? {
        Template::Apply { effect, .. } | Template::ApplyFor { effect, .. } => Some(effect.into()),
        Template::Activate { ability, .. } => Some(ability.into()),
        _ => None,
    }
}

/// Each effect and ability, with those to which it passes its data on.
fn callers(defs: &Defs) -> BTreeMap<AnyId, (&Inputs, BTreeSet<AnyId>)> {
    let actions = |hook: Option<HookId>| hook.into_iter().flat_map(|it| &defs.hooks[it.0 as usize]);
    let effects = defs.names.ids::<EffectId>().zip(&defs.effects).map(|(id, def)| {
        (
            id.into(),
            (
                &def.inputs,
                def.hooks()
                    .flat_map(actions)
                    .flat_map(Statement::and_within)
                    .filter_map(callee)
                    .collect(),
            ),
        )
    });
    let abilities = defs.names.ids::<AbilityId>().zip(&defs.abilities).map(|(id, def)| {
        let all = def.scripted().chain([def.on_cancel, def.on_end].into_iter().flat_map(actions));
        (id.into(), (&def.inputs, all.flat_map(Statement::and_within).filter_map(callee).collect()))
    });
    effects.chain(abilities).collect()
}
