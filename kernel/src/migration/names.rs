//! Matches the things of a save with those of the rules, and says what becomes of the rest.

use alloc::{format, vec::Vec};

use super::{report::MigrationKind as Kind, translator::Translator};
use crate::{
    id::{AnyId, DataId, EffectId, Id, TagId},
    rules::{compile::cooldown_name_if_taken, defs::Inputs},
    state::Data,
};

pub(super) const LACKING: &str = "the rules lack it; if it has a new name, say so with `was`";

impl<'a> Translator<'a> {
    pub(super) fn match_names(&mut self) {
        let (legend, names) = (self.legend, &self.defs.names);
        for (&old, name) in &legend.names {
            let new = match old {
                AnyId::Effect(effect) => self.match_effect(effect, name).map(Into::into),
                _ => names.follow_any(name, old),
            };
            self.successors.insert(old, new);
            if let Some(new) = new.filter(|&new| !self.rules.name(new).eq_ignore_ascii_case(name)) {
                self.note_with(Kind::Renamed, new, name, || format!("it was {name}"));
            }
        }
    }

    /// A cooldown goes by its tag, and never becomes an effect of the rules' own, or the other way round.
    fn match_effect(&self, old: EffectId, name: &str) -> Option<EffectId> {
        let (names, legend) = (&self.defs.names, self.legend);
        let is_cooldown = |effect: &EffectId| self.rules.is_cooldown(*effect);
        let Some(tag) = legend.effects.get(&old)?.cooldown else {
            return names.follow(name).filter(|effect| !is_cooldown(effect));
        };
        let tag = self.rules.name(names.follow::<TagId>(legend.names.get(&tag.into())?)?);
        names.find(tag).filter(is_cooldown).or_else(|| names.find(&cooldown_name_if_taken(tag)))
    }

    pub fn old_name(&mut self, old: impl Into<AnyId>) -> &'a str {
        let name = self.legend.names.get(&old.into());
        self.expect(name).map_or("", |name| name)
    }

    pub fn successor<I: Id + Into<AnyId>>(&self, old: I) -> Option<I> {
        let new = (*self.successors.get(&old.into())?)?;
        Some(I::from_raw(new.split().1))
    }

    /// The successor of something that the save holds. If there is none, that thing is lost.
    pub fn keep<I: Id + Into<AnyId>>(&mut self, old: I) -> Option<I> {
        let new = self.successor(old);
        if new.is_none() {
            let name = self.old_name(old);
            self.lose(old, self.defs.former.is_removed(name), LACKING, name);
        }
        new
    }

    /// Drops something if that is allowed, and else refuses, saying to list it as `listed`.
    pub fn lose(&mut self, id: impl Into<AnyId>, is_allowed: bool, why: &'a str, listed: &str) {
        match is_allowed {
            true => self.note(Kind::Dropped, id, "the rules list it as `removed`"),
            false => self.note_with(Kind::Missing, id, why, || {
                format!("{why}; to let it go, write `removed = [\"{listed}\"]`")
            }),
        }
    }

    /// Refuses, since the save holds two things that have become this one.
    pub fn clash(&mut self, new: impl Into<AnyId>) {
        let why = "the save holds two things that both become it; move one from `was` to `removed`";
        self.note(Kind::Missing, new, why);
    }

    pub fn data(&mut self, old: Option<&Data>) -> Data {
        let mut new = Data::default();
        for &(name, value) in old.map_or(&[][..], Data::as_slice) {
            let Some(name) = self.keep(name) else { continue };
            if new.get(name).is_some() {
                self.clash(name);
            }
            new.set(name, value);
        }
        new
    }

    /// The translated data of an instance or a run, with all that its definition, `owner`, now reads.
    pub fn inputs(&mut self, mut data: Data, owner: AnyId, inputs: &Inputs) -> Data {
        let renamed: Vec<_> = self.defs.renamed_data(inputs, |name| data.get(name)).collect();
        for (name, former, value) in renamed {
            let former = self.rules.name(former);
            self.note_with(Kind::Renamed, name, former, || format!("it was {former}"));
            data.set(name, value);
        }
        let (rules, owner) = (self.rules, self.rules.name(owner));
        for &(name, default) in &inputs.defaults {
            if data.get(name).is_none() {
                self.note_with(Kind::Added, name, owner, || format!("{owner} has it as {default}"));
                data.set(name, default);
            }
        }
        for &name in inputs.required.iter().filter(|&&name: &&DataId| data.get(name).is_none()) {
            self.note_with(Kind::Missing, name, owner, || {
                let name = rules.name(name);
                format!("{owner} now reads it, and has none; give it `data = {{ {name} = … }}`")
            });
        }
        data
    }
}
