//! How data can flow: from each effect and ability, through its actions, to those that they start.
//!
//! A *holder* is an effect or an ability. It passes all of its data on, under any that the action
//! gives. Each data name has a [`Ledger`] of the holders that read or supply it, and a question about
//! a name spreads from those along the actions.

use alloc::{
    collections::{BTreeMap, BTreeSet},
    vec::Vec,
};
use core::cell::Cell;

use super::{Review, each_table, name_after};
use crate::{
    id::{DataId, TagId},
    num::Num,
    place::Place,
    rules::{
        defs::{Inputs, Intercept},
        document::{Field, Keyed, Named, Node, Table, place_of},
    },
    tag::Query,
};

/// The steps that all the questions may take together. Ordinary rules take a few for each action, but
/// thousands of names that each pass through thousands of holders would take seconds.
const EFFORT: usize = 10_000_000;

/// A place in [`Flow::holders`].
pub(crate) type HolderId = usize;

pub(crate) struct Holder<'a> {
    pub written: &'a Named,
    pub inputs: &'a Inputs,
    /// Places in [`Flow::passes`]: its own actions, and those that start it.
    pub outward: Vec<usize>,
    pub inward: Vec<usize>,
}

impl Holder<'_> {
    pub fn reads(&self, name: DataId) -> bool {
        self.inputs.required.binary_search(&name).is_ok()
    }

    pub fn default(&self, name: DataId) -> Option<Num> {
        self.inputs.default_of(name)
    }
}

/// One action that carries data.
pub(crate) struct Pass<'a> {
    /// `None` in the hook of an attribute or a feature, or in an archetype or a component, which have no
    /// data of their own.
    pub from: Option<HolderId>,
    /// What messages call it then.
    pub called: &'static str,
    pub to: Recipient,
    /// Where it names its recipient.
    pub at: Place,
    pub data: &'a [Named],
}

impl Pass<'_> {
    pub fn gives(&self, name: &str) -> bool {
        place_of(self.data, name).is_some()
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Recipient {
    Holder(HolderId),
    Channel(TagId),
}

/// An entry of `intercept`.
#[derive(Clone, Copy)]
pub(crate) struct Interception<'a> {
    pub written: &'a Node,
    pub def: &'a Intercept,
}

/// What has to do with one data name.
#[derive(Default)]
pub(crate) struct Ledger<'a> {
    pub readers: Vec<HolderId>,
    pub defaulters: Vec<HolderId>,
    /// The effects that write it in themselves, with `set_data` or an interception's `data`.
    pub setters: BTreeSet<HolderId>,
    /// The passes that give it, and the messages that have it as a field but do not.
    pub gifts: Vec<usize>,
    pub messages: Vec<usize>,
    /// The interceptions that read it as `incoming.Name`, and those that write it.
    pub hearers: Vec<Interception<'a>>,
    pub rewriters: Vec<Interception<'a>>,
}

pub(crate) struct Flow<'a> {
    pub review: &'a Review<'a>,
    /// The effects as in [`Review::effects`], and then the abilities.
    pub holders: Vec<Holder<'a>>,
    pub passes: Vec<Pass<'a>>,
    pub ledgers: BTreeMap<DataId, Ledger<'a>>,
    effort: Cell<usize>,
}

/// The holders that a search came to, each with what it started from.
pub(crate) type Reached<T> = BTreeMap<HolderId, T>;

impl<'a> Flow<'a> {
    pub fn of(review: &'a Review<'a>) -> Self {
        let effects = review.effects.iter().map(|effect| (effect.written, &effect.def.inputs));
        let abilities = review.abilities().map(|(written, def)| (written, &def.inputs));
        let holder =
            |(written, inputs)| Holder { written, inputs, outward: Vec::new(), inward: Vec::new() };
        let holders = effects.chain(abilities).map(holder).collect();
        let (passes, ledgers, effort) = Default::default();
        let mut flow = Self { review, holders, passes, ledgers, effort };
        for id in 0..flow.holders.len() {
            let Holder { written, inputs, .. } = flow.holders[id];
            inputs.required.iter().for_each(|&name| flow.ledger(name).readers.push(id));
            inputs.defaults.iter().for_each(|&(name, _)| flow.ledger(name).defaulters.push(id));
            let mut note = |field: &'a Field| each_table(&field.node, |it| flow.note(Some(id), it));
            match review.effects.get(id) {
                Some(effect) => effect.keys.fields.iter().for_each(|field| note(field)),
                None => written.node.fields().iter().for_each(note),
            }
        }
        for definition in ["attribute", "link", "feature", "archetype", "component"]
            .iter()
            .flat_map(|key| review.rules.map(key))
        {
            each_table(&definition.node, |table| flow.note(None, table));
        }
        for effect in &review.effects {
            let own = effect.written.node.list("intercept").iter().zip(&effect.def.intercepts);
            own.for_each(|(written, def)| flow.note_interception(Interception { written, def }));
        }
        flow
    }

    fn ledger(&mut self, name: DataId) -> &mut Ledger<'a> {
        self.ledgers.entry(name).or_default()
    }

    fn ledger_of(&mut self, name: &str) -> Option<&mut Ledger<'a>> {
        self.review.link.defs.names.find(name).map(|name| self.ledger(name))
    }

    fn note(&mut self, from: Option<HolderId>, table: &'a Table) {
        let verb = table.kind.name;
        let own = table.map("data").iter().filter(|_| verb == "intercept").map(|it| &*it.name);
        for name in own.chain(table.word("set_data")) {
            self.ledger_of(name).into_iter().for_each(|ledger| ledger.setters.extend(from));
        }
        // A stack's new data is its own, and is made from that of the newcomer.
        for entry in table.map("data").iter().filter(|_| verb == "stacking") {
            self.ledger_of(&entry.name).into_iter().for_each(|ledger| ledger.setters.extend(from));
            entry.node.each_value(self.review.link, |part| {
                let ledger = name_after("incoming", part).and_then(|name| self.ledger_of(name));
                ledger.into_iter().for_each(|ledger| ledger.readers.extend(from));
            });
        }
        let (verb, object, called) = match verb {
            "given effect" => ("apply", table.get("effect"), "this entry"),
            _ => (verb, table.get(verb), "this hook"),
        };
        let Some((object, to)) = object.and_then(|it| Some((it, self.recipient(verb, it)?))) else {
            return;
        };
        let (place, pass) =
            (self.passes.len(), Pass { from, called, to, at: object.at, data: table.map("data") });
        for entry in pass.data {
            self.ledger_of(&entry.name).into_iter().for_each(|ledger| ledger.gifts.push(place));
        }
        from.into_iter().for_each(|from| self.holders[from].outward.push(place));
        match to {
            Recipient::Holder(to) => self.holders[to].inward.push(place),
            Recipient::Channel(channel) => {
                let link = self.review.link;
                for field in link.defs.fields_of(channel) {
                    if self.spend(1).is_none() {
                        break;
                    } else if !pass.gives(link.name(field)) {
                        self.ledger(field).messages.push(place);
                    }
                }
            }
        }
        self.passes.push(pass);
    }

    /// What an action with this verb carries its data to.
    pub fn recipient(&self, verb: &str, object: &Node) -> Option<Recipient> {
        let (review, name) = (self.review, object.text()?);
        match verb {
            "apply" | "make_spec" => review.place_of_effect(name).map(Recipient::Holder),
            "activate" => place_of(review.rules.map("ability"), name)
                .map(|place| Recipient::Holder(review.effects.len() + place)),
            "send" | "broadcast" => review.link.defs.names.find(name).map(Recipient::Channel),
            _ => None,
        }
    }

    fn note_interception(&mut self, entry: Interception<'a>) {
        let mut heard = BTreeSet::new();
        let names = &self.review.link.defs.names;
        entry.written.each_value(self.review.link, |part| {
            heard.extend(name_after("incoming", part).and_then(|name| names.find::<DataId>(name)));
        });
        heard.into_iter().for_each(|name| self.ledger(name).hearers.push(entry));
        entry.def.incoming.iter().for_each(|&(name, _)| self.ledger(name).rewriters.push(entry));
    }

    /// `None` once the effort is used up. Every question then goes unanswered, and refuses nothing.
    pub fn spend(&self, steps: usize) -> Option<()> {
        self.effort.set(self.effort.get().saturating_add(steps));
        (self.effort.get() <= EFFORT).then_some(())
    }

    /// Whether an interception with this query can be offered a holder.
    pub fn is_offered(&self, holder: HolderId, query: Option<&Query>) -> bool {
        let effect = self.review.effects.get(holder);
        effect.is_some_and(|effect| query.is_none_or(|query| effect.def.identity.matches(query)))
    }

    /// The effects that any of these interceptions can be offered.
    pub fn offered(&self, entries: &[Interception]) -> Option<Vec<HolderId>> {
        let queries: BTreeSet<_> = entries.iter().map(|entry| entry.def.effects.as_ref()).collect();
        let effects = 0..if queries.is_empty() { 0 } else { self.review.effects.len() };
        self.spend(effects.len() * queries.len())?;
        Some(
            effects.filter(|&it| queries.iter().any(|&query| self.is_offered(it, query))).collect(),
        )
    }

    /// The holders from which a name reaches an expression that reads it, or a message that carries it.
    pub fn wanting(&self, ledger: &Ledger) -> Option<Reached<()>> {
        let senders = ledger.messages.iter().filter_map(|&pass| self.passes[pass].from);
        let readers = ledger.readers.iter().copied().chain(self.offered(&ledger.hearers)?);
        self.above(readers.chain(senders).map(|it| (it, ())), |_, _| true)
    }

    /// `starts`, and all that they pass their data to, however indirectly.
    pub fn below(&self, starts: impl Iterator<Item = HolderId>) -> Option<Reached<()>> {
        let next = |pass: &Pass| match pass.to {
            Recipient::Holder(to) => Some(to),
            Recipient::Channel(_) => None,
        };
        self.spread(starts.map(|start| (start, ())), |holder| &holder.outward, next)
    }

    /// `starts`, and all that pass their data to them through the actions that `lets_through`.
    pub fn above<T: Copy>(
        &self,
        starts: impl Iterator<Item = (HolderId, T)>,
        lets_through: impl Fn(HolderId, &Pass) -> bool,
    ) -> Option<Reached<T>> {
        let next = |pass: &Pass| pass.from.filter(|&from| lets_through(from, pass));
        self.spread(starts, |holder| &holder.inward, next)
    }

    fn spread<T: Copy>(
        &self,
        starts: impl Iterator<Item = (HolderId, T)>,
        passes: impl for<'h> Fn(&'h Holder) -> &'h Vec<usize>,
        next: impl Fn(&Pass) -> Option<HolderId>,
    ) -> Option<Reached<T>> {
        let mut reached: Reached<T> = starts.collect();
        let mut open: Vec<_> = reached.iter().map(|(&holder, &start)| (holder, start)).collect();
        while let Some((holder, start)) = open.pop() {
            let passes = passes(&self.holders[holder]);
            // A visit costs about as much as several tests of a query.
            self.spend(4 * (1 + passes.len()))?;
            for next in passes.iter().filter_map(|&pass| next(&self.passes[pass])) {
                reached.entry(next).or_insert_with(|| {
                    open.push((next, start));
                    start
                });
            }
        }
        Some(reached)
    }
}
