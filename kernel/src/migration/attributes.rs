//! Translates an entity's attributes. None is lost unless `removed` allows it.

use alloc::{collections::BTreeMap, format, vec::Vec};

use super::{
    gifts::{GIVEN, GiftChanges},
    names::LACKING,
    report::MigrationKind as Kind,
    translator::Translator,
};
use crate::{
    id::{ArchetypeId, AttributeId},
    num::Num,
    state::{Attribute, Component, Container, Header},
};

impl Translator<'_> {
    /// Sorted. `archetype` is the one that it has now, and `bases` are what its components give.
    pub fn attributes(
        &mut self,
        old: &Container,
        archetype: Option<ArchetypeId>,
        bases: &[(AttributeId, Num)],
        changes: &GiftChanges,
    ) -> Vec<Attribute> {
        let mut due = self.due_attributes(archetype, bases);
        let mut kept = Vec::with_capacity(due.len());
        for attribute in old.list::<Attribute>() {
            let was_meta = self.legend.metas.contains(&attribute.id);
            let stays_own = attribute.own && !changes.attributes.lost.contains_key(&attribute.id);
            let new = self.successor(attribute.id).filter(|new| {
                let can_hold = was_meta || !self.defs.attributes[new.index()].meta;
                can_hold && (stays_own || self.is_leaving || due.contains_key(new))
            });
            match new {
                Some(id) => {
                    let own = stays_own || due.get(&id).is_some_and(|due| due.own);
                    kept.push(Attribute { base: attribute.base, ..Attribute::new(id, own) });
                }
                None if was_meta => self.note(Kind::Dropped, attribute.id, "it stored nothing"),
                None => self.lose_attribute(old, attribute, archetype),
            }
        }
        kept.sort_unstable_by_key(|attribute| attribute.id);
        kept.windows(2).filter(|it| it[0].id == it[1].id).for_each(|it| self.clash(it[0].id));
        kept.iter().for_each(|attribute| _ = due.remove(&attribute.id));
        let why = if archetype.is_some() { GIVEN } else { "one without an archetype has them all" };
        due.keys().for_each(|&id| self.note(Kind::Added, id, why));
        kept.extend(due.into_values());
        kept.sort_by_key(|attribute| attribute.id);
        kept
    }

    /// What a spawn would give it.
    fn due_attributes(
        &self,
        archetype: Option<ArchetypeId>,
        bases: &[(AttributeId, Num)],
    ) -> BTreeMap<AttributeId, Attribute> {
        let (defs, mut due) = (self.defs, BTreeMap::new());
        let mut give = |&(id, base): &(AttributeId, Num), own| {
            let base = defs.attributes[id.index()].written(base);
            due.entry(id).or_insert(Attribute { base, ..Attribute::new(id, own) });
        };
        if archetype.is_none() && !self.is_leaving {
            defs.names
                .ids()
                .zip(&defs.attributes)
                .for_each(|(id, def)| give(&(id, def.base), true));
        }
        for ancestor in archetype.into_iter().flat_map(|it| defs.ancestry(it)) {
            defs.archetypes[ancestor.index()].gives.attributes.iter().for_each(|it| give(it, true));
        }
        bases.iter().for_each(|it| give(it, false));
        due
    }

    /// `removed` may name it alone, or after an archetype or a component that it came from, by their old
    /// names or their new ones. A component that is removed takes its attributes along.
    fn lose_attribute(
        &mut self,
        old: &Container,
        attribute: &Attribute,
        archetype: Option<ArchetypeId>,
    ) {
        let (rules, legend, former) = (self.rules, self.legend, &self.defs.former);
        let new = self.successor(attribute.id);
        let names = [self.old_name(attribute.id), new.map_or("", |new| rules.name(new))];
        let (mut givers, mut is_allowed) = (Vec::new(), false);
        for &Component { id, .. } in old.list().iter().filter(|_| !attribute.own) {
            if legend.components.get(&id).is_some_and(|it| it.attributes.contains(&attribute.id)) {
                let (name, new) = (self.old_name(id), self.successor(id));
                is_allowed |= new.is_none() && former.is_removed(name);
                givers.extend(new.map(|new| rules.name(new)).into_iter().chain([name]));
            }
        }
        givers.extend(
            archetype.into_iter().flat_map(|it| self.defs.ancestry(it)).map(|it| rules.name(it)),
        );
        let gave = old.list::<Header>()[0].archetype.and_then(|old| legend.archetypes.get(&old));
        givers.extend(gave.into_iter().flat_map(|it| &it.ancestry).map(|it| it.as_str()));
        is_allowed |= names.iter().any(|name| {
            former.is_removed(name)
                || givers.iter().any(|it| former.is_removed(&format!("{it}.{name}")))
        });
        let Some(new) = new else {
            return self.lose(attribute.id, is_allowed, LACKING, names[0]);
        };
        match givers.first().filter(|_| !self.defs.attributes[new.index()].meta) {
            None => self.lose(new, is_allowed, "it is now a meta attribute", names[1]),
            Some(_) if is_allowed => self.lose(new, true, "", ""),
            Some(&giver) => self.note_with(Kind::Missing, new, giver, || {
                let listed = format!("removed = [\"{giver}.{}\"]", names[1]);
                format!("it came from {giver}, and no longer does; to let it go, write `{listed}`")
            }),
        }
    }
}
