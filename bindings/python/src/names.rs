//! Python has names where the flat layer has ids.

use std::{collections::HashMap, ptr};

use tickwright_flat::{AnyId, IdKind, Rules};

/// The names for the ids that one object gives and takes.
#[derive(Default)]
pub struct Names {
    pub rules: Option<Rules>,
    /// Of the rules that it had before a reload, since events from then may still be read.
    former: HashMap<AnyId, String>,
}

impl Names {
    /// Takes these as the present rules.
    pub fn follow(&mut self, rules: &tickwright::Rules) {
        if self.rules.as_ref().is_some_and(|it| ptr::eq(it.0.sources(), rules.sources())) {
            return;
        }
        if let Some(old) = self.rules.replace(Rules(rules.clone())) {
            let ids = IdKind::ALL.iter().flat_map(|&kind| old.ids(kind));
            self.former.extend(ids.filter_map(|id| Some((id, old.name(id).ok()?))));
        }
    }

    /// An id that no rules have had, as in a refused command, goes by its number.
    pub fn of(&self, id: AnyId) -> String {
        let present = self.rules.as_ref().and_then(|it| it.name(id).ok());
        present.or_else(|| self.former.get(&id).cloned()).unwrap_or_else(|| format!("{:#x}", id.0))
    }
}
