//! Works out which clients see each thing, and refuses what would give a hidden tag away.

use alloc::{collections::BTreeMap, format, vec::Vec};

use super::{inherit::Folded, link::Linker};
use crate::{
    id::{AbilityId, AnyId, AttributeId, EffectId, GlobalId, Id, LinkId, TagId},
    rules::{
        defs::{Defs, Inputs, Visibility, Visible},
        document::{Keyed, Named, Table},
    },
    tag::lineage,
};

fn written(keys: &impl Keyed) -> Visible {
    match keys.word("visible") {
        Some("owner") => Visible::Owner,
        Some("server") => Visible::Server,
        _ => Visible::All,
    }
}

/// `effects` are the document's, in its order. All else must have been compiled.
pub(super) fn visibility(link: Linker, document: &Table, effects: &[Folded]) -> Visibility {
    let (defs, mut all) = (link.defs, Visibility::default());
    hide_written::<AttributeId>(&mut all, defs, document.map("attribute"));
    hide_written::<LinkId>(&mut all, defs, document.map("link"));
    hide_written::<AbilityId>(&mut all, defs, document.map("ability"));
    hide_written::<GlobalId>(&mut all, defs, document.map("global"));
    hide_written::<TagId>(&mut all, defs, document.map("tag"));
    hide_written::<TagId>(&mut all, defs, document.map("message"));
    let effects: Vec<_> = (document.map("effect").iter().zip(effects))
        .filter_map(|(it, keys)| Some((it, defs.names.find::<EffectId>(&it.name)?, keys)))
        .collect();
    effects.iter().for_each(|&(_, id, keys)| all.hide(id, written(keys)));
    hide_cooldowns(&mut all, defs);
    derive(&mut all, defs);

    let check = |kind: &str, giver: &Named, visible: Visible, tags: &[TagId]| {
        let Some(&tag) = tags.iter().find(|&&tag| all.of(tag) > visible) else { return };
        let advice = match (kind, all.of(tag)) {
            ("component", _) => "let it apply a hidden effect that grants the tag",
            (_, Visible::Owner) => "give it `visible = \"owner\"`",
            _ => "give it `visible = \"server\"`",
        };
        let (name, tag) = (&giver.name, link.name(tag));
        let message =
            format!("the {kind} `{name}` would give away the hidden tag `{tag}`; {advice}");
        link.report.error(giver.at, message);
    };
    for (giver, id, _) in effects {
        let def = &defs.effects[id.index()];
        check("effect", giver, all.of(id), &[&def.grants[..], &def.cues].concat());
    }
    for (giver, def) in document.map("ability").iter().zip(&defs.abilities) {
        check("ability", giver, written(&giver.node), &def.grants);
    }
    for (giver, def) in document.map("component").iter().zip(&defs.components) {
        check("component", giver, Visible::All, &def.tags);
    }
    all
}

fn hide_written<I: Id + Into<AnyId>>(all: &mut Visibility, defs: &Defs, definitions: &[Named]) {
    for Named { name, node, .. } in definitions {
        defs.names.find::<I>(name).into_iter().for_each(|id| all.hide(id, written(node)));
    }
}

/// A cooldown is as visible as the most visible thing that gives its tag.
fn hide_cooldowns(all: &mut Visibility, defs: &Defs) {
    let mut tags = BTreeMap::new();
    for (ability, def) in defs.names.ids::<AbilityId>().zip(&defs.abilities) {
        if let Some((tag, (_, effect))) = def.cooldown_tag.zip(def.cooldown.as_ref()) {
            let (visible, _) = tags.entry(tag).or_insert((Visible::Server, *effect));
            *visible = all.of(ability).min(*visible);
        }
    }
    let cooldowns: BTreeMap<_, _> =
        tags.values().map(|&(visible, effect)| (effect, visible)).collect();
    let effects = defs.names.ids::<EffectId>().zip(&defs.effects);
    let effects =
        effects.map(|(id, def)| (cooldowns.get(&id).copied().unwrap_or(all.of(id)), &def.grants));
    let runs = defs
        .names
        .ids::<AbilityId>()
        .zip(&defs.abilities)
        .map(|(id, def)| (all.of(id), &def.grants));
    let components = defs.components.iter().map(|def| (Visible::All, &def.tags));
    for (giver, grants) in effects.chain(runs).chain(components) {
        for tag in grants.iter().flat_map(|&tag| lineage(tag, &defs.parents)) {
            tags.entry(tag).and_modify(|(visible, _)| *visible = giver.min(*visible));
        }
    }
    for (&tag, &(visible, _)) in &tags {
        all.hide(tag, visible);
    }
    for (tag, (_, effect)) in tags {
        let strictest = lineage(tag, &defs.parents).map(|it| all.of(it)).max();
        all.hide(effect, strictest.unwrap_or_default());
    }
}

/// Hides what follows from the rest.
fn derive(all: &mut Visibility, defs: &Defs) {
    // A parent's name sorts before its children's.
    for (tag, parent) in defs.names.ids::<TagId>().zip(&defs.parents) {
        parent.iter().for_each(|&parent| all.hide(tag, all.of(parent)));
        let visible = all.of(tag);
        lineage(tag, &defs.parents).for_each(|it| all.counts.hide(it.index(), visible));
        defs.fields[tag.index()].iter().for_each(|&name| all.hide(name, visible));
    }
    let hide_data = |all: &mut Visibility, inputs: &Inputs, visible| {
        let defaults = inputs.defaults.iter().map(|it| it.0);
        defaults.chain(inputs.required.iter().copied()).for_each(|name| all.hide(name, visible));
    };
    for (ability, def) in defs.names.ids::<AbilityId>().zip(&defs.abilities) {
        let visible = all.of(ability);
        hide_data(all, &def.inputs, visible);
    }
    for (effect, def) in defs.names.ids::<EffectId>().zip(&defs.effects) {
        let visible = all.of(effect);
        hide_data(all, &def.inputs, visible);
        all.hidden_effects.extend((visible > Visible::All).then_some(effect));
        for modifier in &def.modifiers {
            all.channels.hide(modifier.attribute.index(), visible);
            if modifier.source_tags.is_some() || modifier.target_tags.is_some() {
                all.qualified.hide(modifier.attribute.index(), visible);
            }
        }
    }
}
