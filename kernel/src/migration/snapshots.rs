//! Matches the snapshots that an instance or a run has with those that its definition now takes.

use alloc::{
    collections::{BTreeMap, VecDeque},
    format, vec,
    vec::Vec,
};

use super::{report::MigrationKind as Kind, translator::Translator};
use crate::{
    id::AnyId,
    num::Num,
    rules::defs::Inputs,
    signature::Signature,
    state::{Capture, Vars},
};

/// For each new place, the old one whose number it gets.
pub(super) type Origins = Vec<Option<usize>>;

impl Translator<'_> {
    /// Two that say the same have the same value, unless they roll. So those that also stand in the same
    /// place are paired first, then the rest in order. One that is left over and does not roll takes
    /// the value of any of the `known`.
    pub fn match_snapshots(
        &self,
        old: &[Capture],
        inputs: &Inputs,
        known: &BTreeMap<Signature, usize>,
    ) -> Origins {
        let (mut origins, mut is_taken) =
            (vec![None; inputs.snapshots.len()], vec![false; old.len()]);
        for by_place in [true, false] {
            let mut free = BTreeMap::<_, VecDeque<_>>::new();
            for (index, capture) in old.iter().enumerate().filter(|it| !is_taken[it.0]) {
                let place = by_place.then(|| self.defs.renamed(&capture.place));
                free.entry((self.defs.renamed(&capture.says), place)).or_default().push_back(index);
            }
            for (index, origin) in origins.iter_mut().enumerate().filter(|it| it.1.is_none()) {
                let key = (
                    inputs.captured[index].clone(),
                    by_place.then(|| inputs.places[index].clone()),
                );
                *origin = free.get_mut(&key).and_then(VecDeque::pop_front);
                origin.iter().for_each(|&old| is_taken[old] = true);
            }
        }
        for (index, origin) in origins.iter_mut().enumerate() {
            if origin.is_none() && !inputs.snapshots[index].rolls {
                *origin = known.get(&inputs.captured[index]).copied();
            }
        }
        origins
    }

    /// The place of a number for each thing that these say, in the terms of the new rules.
    pub fn known<'s>(
        &self,
        says: impl Iterator<Item = (&'s Signature, usize)>,
    ) -> BTreeMap<Signature, usize> {
        says.map(|(says, place)| (self.defs.renamed(says), place)).collect()
    }

    /// The snapshots that are kept, with 0 for each that is to be taken, and the places of those.
    pub fn snapshots(
        &mut self,
        old: &[Num],
        origins: &Origins,
        (owner, inputs): (AnyId, &Inputs),
    ) -> (Vars, Vec<usize>) {
        let (mut kept, mut new) = (Vars::new(), Vec::new());
        for (place, origin) in origins.iter().enumerate() {
            let value = origin.and_then(|origin| old.get(origin));
            kept.push(value.copied().unwrap_or_default());
            if value.is_none() {
                let at = inputs.snapshots[place].at;
                let text = &self.rules.sources()[at.file as usize].text;
                let text = text.get(at.span()).unwrap_or_default();
                let detail = || format!("its snapshot of `{text}` is new, and is taken now");
                self.note_with(Kind::Added, owner, text, detail);
                new.push(place);
            }
        }
        (kept, new)
    }
}
