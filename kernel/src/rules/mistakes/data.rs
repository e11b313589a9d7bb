//! Data that is given and never read, read and never given, or passed on by accident.

use alloc::{
    collections::{BTreeMap, BTreeSet},
    format,
    vec::Vec,
};
use core::cell::OnceCell;

use super::{
    flow::{Flow, HolderId, Interception, Ledger, Pass, Reached, Recipient},
    slip::is_slip,
};
use crate::{
    expr::parse::Place,
    id::DataId,
    num::Num,
    rules::{
        document::Keyed,
        review::{Effect, Review, name_after, place_of},
    },
    tag::lineage,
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
struct Datum<'a> {
    flow: &'a Flow<'a>,
    /// The holders whose data reaches a cue.
    cued: &'a OnceCell<Option<Reached<()>>>,
    id: DataId,
    name: &'a str,
    ledger: &'a Ledger<'a>,
    /// The holders from which it reaches something that reads it.
    wanted: OnceCell<Option<Reached<()>>>,
}

impl Datum<'_> {
    fn is_wanted_by(&self, holder: HolderId) -> Option<bool> {
        let (flow, ledger) = (self.flow, self.ledger);
        if flow.holders[holder].reads(self.id) {
            return Some(true);
        }
        let wanted = self.wanted.get_or_init(|| {
            let senders = ledger.wanting.iter().filter_map(|&pass| flow.passes[pass].from);
            let readers = ledger.readers.iter().copied().chain(flow.offered(&ledger.hearers)?);
            flow.above(readers.chain(senders).map(|it| (it, ())), |_, _| true)
        });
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
                let tags = lineage(channel, &link.defs.parents);
                let lists: Vec<_> = tags.map(|tag| &link.defs.fields[tag.index()]).collect();
                if lists.iter().all(|fields| fields.binary_search(&self.id).is_err()) {
                    let message = format!(
                        "the channel `{}` has no field `{name}`, so the message would not carry \
                         it; add it to the channel's `fields`",
                        link.name(channel)
                    );
                    let fields = lists.into_iter().flatten().map(|&id| link.name(id));
                    link.report.misspelt(at, message, name, fields);
                }
            }
        }
        Some(())
    }

    fn rewritten_unread(&self, entry: Interception) -> Option<()> {
        let (flow, name, query) = (self.flow, self.name, entry.def.effects.as_ref());
        let mut offered = None;
        for effect in self.ledger.readers.iter().copied().chain(0..flow.review.effects.len()) {
            flow.spend(1)?;
            if flow.is_offered(effect, query) {
                if self.is_wanted_by(effect)? {
                    return None;
                }
                offered = offered.or(Some(effect));
            }
        }
        let written = entry.written.map("incoming");
        let (link, read) = (flow.review.link, &flow.holders[offered?].inputs.required);
        let message = format!(
            "no effect that this entry is offered reads `{name}`; mend the spelling, or leave it out"
        );
        let read = read.iter().map(|&id| link.name(id));
        link.report.misspelt(written[place_of(written, name)?].at, message, name, read);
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

    fn heard_but_absent(&self) -> Option<()> {
        let (flow, link, name) = (self.flow, self.flow.review.link, self.name);
        for &entry in &self.ledger.hearers {
            let written = entry.def.incoming.iter().find(|each| each.0 == self.id);
            // An entry may mark an application, for another instance of itself to see.
            let is_mark = written.is_some_and(|each| each.1.constant() == Some(Num::ONE));
            if is_mark || self.can_come_to(entry)? {
                continue;
            }
            let offered = flow.offered(&[entry])?;
            let known = offered.iter().flat_map(|&it| &flow.holders[it].inputs.required);
            let known: BTreeSet<_> = known.map(|&id| link.name(id)).collect();
            let message = format!(
                "no effect that this entry is offered reads or is given `{name}`, so it would \
                 read 0; if the game gives it, give the effect a default in its `data`"
            );
            // `do` runs later, and sees what the entry wrote.
            let fields = entry.written.fields().iter();
            for field in fields.filter(|field| field.key.name != "do" || written.is_none()) {
                field.node.each_value(|part| {
                    if name_after("incoming", part).is_some_and(|it| it.eq_ignore_ascii_case(name))
                    {
                        link.report.misspelt(part.at, &message, name, known.iter().copied());
                    }
                });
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
        let messages = || ledger.wanting.iter().map(|&pass| &flow.passes[pass]);
        for pass in messages().filter(|pass| pass.from.is_none()) {
            refuse(pass.at, "this hook", pass.to, &in_action);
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
                refuse(pass.at, "this hook", needs, &in_action);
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
            field.node.each_value(|part| {
                is_read |=
                    name_after("data", part).is_some_and(|it| it.eq_ignore_ascii_case(self.name));
            });
        }
        is_read
    }
}
