//! Folds an effect's `extends`.

use alloc::{boxed::Box, vec, vec::Vec};

use super::link::{Linker, sorted};
use crate::{
    id::TagId,
    rules::{
        document::{Field, Keyed, Named, Node, Value, base_of, bases_first},
        source::MAX_BYTES,
    },
};

/// An effect's own keys, over those that it inherits.
#[derive(Clone, Default)]
pub(crate) struct Folded<'a> {
    pub fields: Vec<&'a Field>,
    pub tags: Box<[TagId]>,
    pub grants: Box<[TagId]>,
    /// Whether an `extends` above it is in error, so that it may lack keys.
    pub orphaned: bool,
}

impl Keyed for Folded<'_> {
    fn field(&self, key: &str) -> Option<&Field> {
        self.fields.iter().copied().find(|field| field.key.name == key)
    }
}

/// Folds each effect. `None` if that passes the limit on a rule set's size.
pub(crate) fn fold<'a>(effects: &'a [Named], link: Linker) -> Option<Vec<Folded<'a>>> {
    let mut all: Vec<Option<Folded>> = vec![None; effects.len()];
    let mut inherited = 0;
    for index in bases_first(effects, "extends", link.report) {
        let own = &effects[index].node;
        let mut folded = Folded::default();
        if let Some(extends) = own.get("extends") {
            let base = base_of(effects, extends);
            if let (None, Some(name)) = (base, extends.text()) {
                let valid = effects.iter().map(|each| each.name.as_str());
                let valid = valid.filter(|&other| other != effects[index].name);
                link.report.unknown(extends.at, "effect", name, valid);
            }
            let base = base.and_then(|base| all[base].clone());
            folded = base.unwrap_or(Folded { orphaned: true, ..folded });
            folded.fields.retain(|field| !own.has(field.key.name));
            inherited += folded.fields.iter().map(|field| field.size).sum::<usize>();
            inherited += folded.tags.len() + folded.grants.len();
            if inherited > MAX_BYTES {
                let message = "with what effects inherit, the rule set is past the limit of 32 MiB";
                link.report.error(extends.at, message);
                return None;
            }
        }
        folded.fields.extend(own.fields());
        folded.tags = merge(&folded.tags, own.list("tags"), link);
        folded.grants = merge(&folded.grants, own.list("grants"), link);
        all[index] = Some(folded);
    }
    all.into_iter().collect()
}

fn merge(inherited: &[TagId], edits: &[Node], link: Linker) -> Box<[TagId]> {
    let dropped = sorted(edits.iter().filter_map(|edit| {
        let Value::Dropped(name) = &edit.value else { return None };
        link.find::<TagId>(name, edit.at)
    }));
    let kept = inherited.iter().copied().filter(|tag| dropped.binary_search(tag).is_err());
    sorted(kept.chain(link.set(edits)))
}
