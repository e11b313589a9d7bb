//! Data that is given and never read, read and never given, or passed on by accident.

use alloc::{collections::BTreeMap, format, vec::Vec};
use core::cell::OnceCell;

use super::slip::is_slip;
use crate::{
    id::DataId,
    place::Place,
    rules::{
        document::{Keyed, place_of},
        review::{Effect, Flow, HolderId, Ledger, Pass, Reached, Recipient, Review, name_after},
    },
};

pub(super) fn check(review: &Review) {
    let flow = Flow::of(review);
    flow.passes.iter().for_each(|pass| _ = passed_over_default(&flow, pass));
    let (roots, cued) = (roots(&flow), OnceCell::new());
    for (&id, ledger) in &flow.ledgers {
        let (name, wanted) = (review.link.name(id), OnceCell::new());
        let datum = Datum { flow: &flow, cued: &cued, id, name, ledger, wanted };
        ledger.gifts.iter().for_each(|&pass| _ = datum.given_unread(&flow.passes[pass]));
        ledger.rewriters.iter().for_each(|&entry| _ = datum.rewritten_unread(entry));
        datum.heard_but_absent();
        datum.never_there(&roots);
        datum.dropped_defaults();
    }
}

/// A holder that reads a name has its own use for it, so another's default was meant to stand.
fn passed_over_default(flow: &Flow, pass: &Pass) -> Option<()> {
    let Recipient::Holder(to) = pass.to else { return None };
    let (link, from, to) = (flow.review.link, &flow.holders[pass.from?], &flow.holders[to]);
    flow.spend(to.inputs.defaults.len())?;
    for &(id, default) in &to.inputs.defaults {
        let name = link.name(id);
        if from.reads(id) && to.reads(id) && from.default(id) != Some(default) && !pass.gives(name)
        {
            let (from, to) = (&from.written.name, &to.written.name);
            let message = format!(
                "the `{name}` of `{from}` would pass down over the {default} that `{to}` has for \
                 it; say which is meant, with `data = {{ {name} = {default} }}` or \
                 `data = {{ {name} = \"data.{name}\" }}`"
            );
            link.report.error(pass.at, message);
        }
    }
    Some(())
}

/// What starts a holder with no data but its defaults: where that is written, and what to call it.
type Roots = BTreeMap<HolderId, Vec<(Place, &'static str)>>;

fn roots(flow: &Flow) -> Roots {
    let (review, mut roots) = (flow.review, Roots::new());
    for (kind, called) in [("archetype", "an archetype"), ("component", "a component")] {
        for node in review.rules.map(kind).iter().flat_map(|it| it.node.list("effects")) {
            if let Some(effect) = node.text().and_then(|name| review.place_of_effect(name)) {
                roots.entry(effect).or_default().push((node.at, called));
            }
        }
    }
    for (id, holder) in flow.holders.iter().enumerate() {
        if let Some(trigger) = holder.written.node.field("trigger") {
            roots.entry(id).or_default().push((trigger.at, "a trigger"));
        }
    }
    roots
}

/// The questions about one data name. Each returns `None` if it has nothing to say.
pub(super) struct Datum<'a> {
    pub flow: &'a Flow<'a>,
    /// The holders whose data reaches a cue.
    cued: &'a OnceCell<Option<Reached<()>>>,
    pub id: DataId,
    pub name: &'a str,
    pub ledger: &'a Ledger<'a>,
    /// The holders from which it reaches something that reads it.
    wanted: OnceCell<Option<Reached<()>>>,
}

impl Datum<'_> {
    pub fn is_wanted_by(&self, holder: HolderId) -> Option<bool> {
        let (flow, ledger) = (self.flow, self.ledger);
        if flow.holders[holder].reads(self.id) {
            return Some(true);
        }
        let wanted = self.wanted.get_or_init(|| flow.wanting(ledger));
        Some(wanted.as_ref()?.contains_key(&holder) || self.is_for_cue(holder)?)
    }

    /// The game may read any data for a cue. A slip of a name that the holder reads is still a slip.
    fn is_for_cue(&self, holder: HolderId) -> Option<bool> {
        let (flow, link) = (self.flow, self.flow.review.link);
        let cued = self.cued.get_or_init(|| {
            let effects = flow.review.effects.iter().enumerate();
            let with_cues = effects.filter(|(_, effect)| !effect.def.cues.is_empty());
            flow.above(with_cues.map(|(id, _)| (id, ())), |_, _| true)
        });
        let read = &flow.holders[holder].inputs.required;
        flow.spend(read.len())?;
        let mut read = read.iter().map(|&id| link.name(id));
        Some(cued.as_ref()?.contains_key(&holder) && !read.any(|it| is_slip(it, self.name)))
    }

    fn given_unread(&self, pass: &Pass) -> Option<()> {
        let (link, name) = (self.flow.review.link, self.name);
        let at = pass.data[place_of(pass.data, name)?].at;
        match pass.to {
            Recipient::Holder(to) if !self.is_wanted_by(to)? => {
                let to = &self.flow.holders[to];
                let message = format!(
                    "`{name}` is given, but neither `{}` nor anything that it starts reads it; \
                     mend the spelling, or leave it out",
                    to.written.name
                );
                let read = to.inputs.required.iter().map(|&id| link.name(id));
                link.report.misspelt(at, message, name, read);
            }
            Recipient::Holder(_) => {}
            Recipient::Channel(channel) => {
                if !link.defs.has_field(channel, self.id) {
                    let message = format!(
                        "the channel `{}` has no field `{name}`, so the message would not carry \
                         it; add it to the channel's `fields`",
                        link.name(channel)
                    );
                    let fields = link.defs.fields_of(channel).map(|id| link.name(id));
                    link.report.misspelt(at, message, name, fields);
                }
            }
        }
        Some(())
    }

    /// What a holder reads is checked before any hook or interception runs, so those can supply
    /// only what it passes on.
    fn never_there(&self, roots: &Roots) -> Option<()> {
        let (flow, link, ledger, name) = (self.flow, self.flow.review.link, self.ledger, self.name);
        let lacks_default = |holder: HolderId| flow.holders[holder].default(self.id).is_none();
        let rewritten = OnceCell::new();
        let supplies = |holder| {
            let rewritten = || rewritten.get_or_init(|| flow.offered(&ledger.rewriters)).as_ref();
            !lacks_default(holder)
                || ledger.setters.contains(&holder)
                || rewritten().is_none_or(|all| all.binary_search(&holder).is_ok())
        };
        let refuse = |at, called: &str, needs: Recipient, advice: &str| {
            let needs = match needs {
                Recipient::Holder(holder) => &flow.holders[holder].written.name,
                Recipient::Channel(channel) => link.name(channel),
            };
            let message = format!(
                "`{needs}` needs the data `{name}`, but {called} gives none, so it would always \
                 be refused; {advice}"
            );
            link.report.error(at, message);
        };
        let in_action = format!("give it here, as `data = {{ {name} = … }}`");
        let messages = || ledger.messages.iter().map(|&pass| &flow.passes[pass]);
        for pass in messages().filter(|pass| pass.from.is_none()) {
            refuse(pass.at, pass.called, pass.to, &in_action);
        }
        let senders =
            messages().filter_map(|it| Some((it.from.filter(|&it| !supplies(it))?, it.to)));
        let readers = ledger.readers.iter().copied().filter(|&it| lacks_default(it));
        let starts = senders.chain(readers.map(|it| (it, Recipient::Holder(it))));
        let needy = flow.above(starts, |from, pass| !pass.gives(name) && !supplies(from))?;
        for (id, &needs) in &needy {
            let holder = &flow.holders[*id];
            for &(at, called) in roots.get(id).into_iter().flatten() {
                let first = &holder.written.name;
                let advice = format!("give `{first}` a default, as `data = {{ {name} = … }}`");
                refuse(at, called, needs, &advice);
            }
            let passes = holder.inward.iter().map(|&pass| &flow.passes[pass]);
            for pass in passes.filter(|pass| pass.from.is_none() && !pass.gives(name)) {
                refuse(pass.at, pass.called, needs, &in_action);
            }
        }
        Some(())
    }

    /// `data` is replaced whole, which is easy to take for a merge.
    fn dropped_defaults(&self) -> Option<()> {
        let (flow, ledger, name) = (self.flow, self.ledger, self.name);
        let effects = &flow.review.effects;
        let needs = |id: HolderId| {
            flow.holders[id].reads(self.id) && flow.holders[id].default(self.id).is_none()
        };
        if !ledger.gifts.is_empty() {
            return None;
        }
        let supplied = OnceCell::new();
        for (id, effect) in ledger.readers.iter().filter_map(|&id| Some((id, effects.get(id)?))) {
            let Some((parent, data)) = effect.parent.zip(effect.written.node.field("data")) else {
                continue;
            };
            let Some(default) = flow.holders[parent].default(self.id) else { continue };
            let is_mended = effect.is_template() && !effect.children.iter().any(|&it| needs(it));
            if !needs(id) || is_mended || !self.is_read_by_inherited_key(effect) {
                continue;
            }
            let suppliers = ledger.defaulters.iter().chain(&ledger.setters).copied();
            let supplied = supplied.get_or_init(|| flow.below(suppliers)).as_ref()?;
            let mut senders = flow.holders[id].inward.iter().filter_map(|&it| flow.passes[it].from);
            if !senders.any(|it| supplied.contains_key(&it) || flow.holders[it].reads(self.id)) {
                let child = &effect.written.name;
                let message = format!(
                    "`data` is replaced whole, so `{child}` has no `{name}` for the keys that it \
                     inherits; add `{name} = {default}`"
                );
                flow.review.link.report.error(data.at, message);
            }
        }
        Some(())
    }

    fn is_read_by_inherited_key(&self, Effect { written, keys, .. }: &Effect) -> bool {
        let mut is_read = false;
        for field in keys.fields.iter().filter(|field| !written.node.has(field.key.name)) {
            field.node.each_value(self.flow.review.link, |part| {
                is_read |=
                    name_after("data", part).is_some_and(|it| it.eq_ignore_ascii_case(self.name));
            });
        }
        is_read
    }
}
