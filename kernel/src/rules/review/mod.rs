//! A rule set both as it was written, for places, and as it was compiled, for meanings.
//!
//! The checks for [mistakes](super::mistakes) and the [warnings](super::lint) both read it.

mod flow;
mod tags;
mod walk;

use alloc::{collections::BTreeSet, format, string::String, vec::Vec};

pub(super) use flow::{Flow, HolderId, Interception, Ledger, Pass, Reached, Recipient};
pub(super) use tags::{Bearer, TagUses};
pub(super) use walk::{Written, each_key, each_reached, each_table, each_value, name_after};

use super::{
    compile::{Folded, Linker, fold},
    defs::{AbilityDef, AttributeDef, EffectDef},
    document::{Keyed, Named, Node, Table, place_of},
};
use crate::{
    expr::{
        Curve,
        parse::{Form, Syntax},
    },
    id::{ArchetypeId, AttributeId, EffectId},
};

const ENTITIES: [&str; 6] = ["source", "target", "sender", "outer", "old", "new"];

/// Only for rules that compiled without an error.
pub(crate) struct Review<'a> {
    pub link: Linker<'a>,
    pub rules: &'a Table,
    /// All but the cooldowns, by name.
    pub effects: Vec<Effect<'a>>,
}

pub(crate) struct Effect<'a> {
    pub id: EffectId,
    pub written: &'a Named,
    pub keys: Folded<'a>,
    pub def: &'a EffectDef,
    /// The places in [`Review::effects`] of the one that it extends, and of those that extend it.
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    /// Whether an action of the rules applies it.
    pub is_applied: bool,
    /// Whether an archetype or a component brings it.
    pub is_innate: bool,
    /// Whether an action of the rules gives it a `duration`, in place of its own.
    pub is_retimed: bool,
}

impl Effect<'_> {
    /// Whether it seems to be there only for others to extend.
    pub fn is_template(&self) -> bool {
        !self.children.is_empty() && !self.is_applied && !self.is_innate
    }
}

impl<'a> Review<'a> {
    pub fn new(link: Linker<'a>, rules: &'a Table) -> Self {
        let definitions = rules.map("effect");
        let place = |name: &Node| place_of(definitions, name.text()?);
        let effect = |(written, keys): (&'a Named, _)| {
            let id: EffectId = link.defs.names.find(&written.name)?;
            Some(Effect {
                id,
                written,
                keys,
                def: &link.defs.effects[id.index()],
                parent: written.node.get("extends").and_then(place),
                children: Vec::new(),
                is_applied: false,
                is_innate: false,
                is_retimed: false,
            })
        };
        let folded = definitions.iter().zip(fold(definitions, link).unwrap_or_default());
        let mut effects: Vec<_> = folded.filter_map(effect).collect();
        for child in 0..effects.len() {
            if let Some(parent) = effects[child].parent {
                effects[parent].children.push(child);
            }
        }
        each_key(rules, &[], |Written { table, key, node, .. }| match key {
            "effects" => {
                let names = node.items().iter().map(|given| given.get("effect").unwrap_or(given));
                names.filter_map(place).for_each(|it| effects[it].is_innate = true);
            }
            "apply" if let Some(place) = place(node) => {
                effects[place].is_applied = true;
                effects[place].is_retimed |= table.has("duration");
            }
            _ => {}
        });
        Self { link, rules, effects }
    }

    /// The place in [`Self::effects`] of the one with this name.
    pub fn place_of_effect(&self, name: &str) -> Option<usize> {
        place_of(self.rules.map("effect"), name)
    }

    /// `None` for a cooldown.
    pub fn effect(&self, id: EffectId) -> Option<&Effect<'a>> {
        let place = self.effects.binary_search_by_key(&id, |effect| effect.id);
        place.ok().map(|place| &self.effects[place])
    }

    pub fn abilities(&self) -> impl Iterator<Item = (&'a Named, &'a AbilityDef)> + use<'a> {
        self.rules.map("ability").iter().zip(&self.link.defs.abilities)
    }

    pub fn attributes(&self) -> impl Iterator<Item = (&'a Named, &'a AttributeDef)> + use<'a> {
        self.rules.map("attribute").iter().zip(&self.link.defs.attributes)
    }

    pub fn attribute(&self, id: AttributeId) -> &'a Named {
        &self.rules.map("attribute")[id.index()]
    }

    /// Those that none extends. One at the end of a long chain is left out, since going through all its
    /// ancestors would take quadratic time.
    pub fn leaf_archetypes(&self) -> impl Iterator<Item = ArchetypeId> + use<'a> {
        const DEEPEST: usize = 32;
        let defs = self.link.defs;
        let extended: BTreeSet<_> = defs.archetypes.iter().filter_map(|def| def.parent).collect();
        let is_shallow = move |it| defs.ancestry(it).nth(DEEPEST).is_none();
        defs.names.ids().filter(move |&it| !extended.contains(&it) && is_shallow(it))
    }

    /// The attribute of `source.Name` and the like.
    pub fn attribute_read(&self, syntax: &Syntax) -> Option<AttributeId> {
        self.link.defs.names.find(ENTITIES.iter().find_map(|who| name_after(who, syntax))?)
    }

    /// The same, or that of `source.Link.Name` or `first(list).Name`.
    pub fn any_attribute_read(&self, syntax: &Syntax) -> Option<AttributeId> {
        let names = match &syntax.form {
            Form::Dotted(_, names) => names,
            _ => ENTITIES.iter().find_map(|who| name_after(who, syntax))?,
        };
        self.link.defs.names.find(names.rsplit('.').next()?)
    }

    pub fn curve(&self, name: &str) -> Option<&'a Curve> {
        self.link.defs.library.curves.get(place_of(self.rules.map("curve"), name)?)
    }

    pub fn each_key<'r>(&'r self, visit: impl FnMut(Written<'r>)) {
        each_key(self.rules, &self.effects, visit);
    }
}

/// The first few names, quoted.
pub(super) fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    const SHOWN: usize = 6;
    let mut names = names.into_iter();
    let shown: Vec<_> = names.by_ref().take(SHOWN).map(|name| format!("`{name}`")).collect();
    match names.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
