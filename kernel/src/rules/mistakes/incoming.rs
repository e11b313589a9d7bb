//! Names that an interception reads or rewrites, and that the effects offered to it do not have.

use alloc::{collections::BTreeSet, format};

use super::data::Datum;
use crate::{
    num::Num,
    rules::{
        document::{Keyed, place_of},
        review::{Flow, HolderId, Interception, Recipient, name_after},
    },
};

impl Datum<'_> {
    pub(super) fn rewritten_unread(&self, entry: Interception) -> Option<()> {
        let (flow, name, query) = (self.flow, self.name, entry.def.effects.as_ref());
        let mut is_offered_any = false;
        for effect in self.ledger.readers.iter().copied().chain(0..flow.review.effects.len()) {
            flow.spend(1)?;
            if flow.is_offered(effect, query) {
                if self.is_wanted_by(effect)? {
                    return None;
                }
                is_offered_any = true;
            }
        }
        let written = entry.written.map("incoming");
        let at = written[place_of(written, name).filter(|_| is_offered_any)?].at;
        let message = format!(
            "no effect that this entry is offered reads `{name}`; mend the spelling, or leave it out"
        );
        flow.review.link.report.misspelt(at, message, name, names_offered(flow, entry)?);
        Some(())
    }

    /// The holders that have it, or may be given it, before any interception.
    fn first_holders(&self) -> impl Iterator<Item = HolderId> {
        let (flow, ledger) = (self.flow, self.ledger);
        let given = ledger.gifts.iter().filter_map(|&pass| match flow.passes[pass].to {
            Recipient::Holder(to) => Some(to),
            Recipient::Channel(_) => None,
        });
        let own = ledger.readers.iter().chain(&ledger.defaulters).chain(&ledger.setters);
        own.copied().chain(given)
    }

    /// Whether an effect that the entry is offered can have it, other than from the entry itself.
    fn can_come_to(&self, entry: Interception) -> Option<bool> {
        let flow = self.flow;
        let is_offered = |holder| flow.is_offered(holder, entry.def.effects.as_ref());
        for holder in self.first_holders() {
            flow.spend(1)?;
            if is_offered(holder) {
                return Some(true);
            }
        }
        let mut others = self.ledger.rewriters.clone();
        flow.spend(others.len())?;
        others.retain(|other| other.written.at != entry.written.at);
        let reached = flow.below(self.first_holders().chain(flow.offered(&others)?))?;
        Some(reached.into_keys().any(is_offered))
    }

    pub(super) fn heard_but_absent(&self) -> Option<()> {
        let (flow, link, name) = (self.flow, self.flow.review.link, self.name);
        for &entry in &self.ledger.hearers {
            let written = entry.def.incoming.iter().find(|each| each.0 == self.id);
            // An entry may mark an application, for another instance of itself to see.
            let is_mark = written.is_some_and(|each| each.1.constant() == Some(Num::ONE));
            if is_mark || self.can_come_to(entry)? {
                continue;
            }
            let known = names_offered(flow, entry)?;
            let message = format!(
                "no effect that this entry is offered reads or is given `{name}`, so it would \
                 read 0; if the game gives it, give the effect a default in its `data`"
            );
            // `do` runs later, and sees what the entry wrote.
            let fields = entry.written.fields().iter();
            for field in fields.filter(|field| field.key.name != "do" || written.is_none()) {
                field.node.each_value(link, |part| {
                    if name_after("incoming", part).is_some_and(|it| it.eq_ignore_ascii_case(name))
                    {
                        link.report.misspelt(part.at, &message, name, known.iter().copied());
                    }
                });
            }
        }
        Some(())
    }
}

/// The names that the effects offered to an entry read.
fn names_offered<'a>(flow: &'a Flow, entry: Interception) -> Option<BTreeSet<&'a str>> {
    let offered = flow.offered(&[entry])?;
    let read = offered.iter().flat_map(|&effect| &flow.holders[effect].inputs.required);
    Some(read.map(|&name| flow.review.link.name(name)).collect())
}
