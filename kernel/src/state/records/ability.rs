//! The records of abilities: who has them, and which are running.

use alloc::{sync::Arc, vec::Vec};

use super::kind::{NEVER, Record, Timers, Topic, lead};
use crate::{
    expr::Expr,
    id::{AbilityId, AnyId, EffectId, Entity, TagId},
    num::Num,
    rules::defs::{Channel, Defs, StepKind},
    state::{
        data::{Data, Vars},
        encoding::{
            Decoder, Lead, Word, flags, halves, number, word, write_data, write_entities,
            write_vars,
        },
    },
};

/// A grant of the entity's own. Those of effects and components are not stored.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Grant {
    pub serial: u64,
    pub ability: AbilityId,
    pub level: Num,
}

impl Record for Grant {
    const KIND: u8 = 5;
    type Key = (AbilityId, u64);
    type Head = [Word; 3];

    fn key(&self) -> Self::Key {
        (self.ability, self.serial)
    }

    fn stored_rank(&self) -> u64 {
        self.serial
    }

    fn hears(&self, defs: &Defs) -> u16 {
        defs.hearing_of(&[self.ability])
    }

    fn head(&self, owner: Entity) -> Self::Head {
        [lead::<Self>(owner, self.ability.place(), 0), word(self.serial), number(self.level)]
    }

    fn each_id(&self, _: &Defs, visit: &mut impl FnMut(AnyId)) {
        visit(self.ability.into());
    }

    fn decode(lead: Lead, input: &mut Decoder<'_>) -> Option<Self> {
        Some(Self { ability: input.id(lead.id)?, serial: input.count()?, level: input.number()? })
    }

    fn serial(&self) -> Option<u64> {
        Some(self.serial)
    }

    fn topics(&self, _: Entity, defs: &Defs, mut visit: impl FnMut(Topic, u64)) {
        if let Some(channel) = defs.trigger_channel(self.ability) {
            visit(Topic::Channel(channel), self.serial);
        }
    }
}

/// A message as its hearer sees it, or an application as its interceptor does.
#[derive(Clone, Debug)]
pub(crate) struct Delivery {
    pub sender: Entity,
    pub channel: Option<TagId>,
    pub data: Data,
    pub targets: Vec<Entity>,
    /// Only an application has one.
    pub offer: Option<Offer>,
}

impl Delivery {
    pub fn message(sender: Entity, channel: TagId, data: Data, targets: Vec<Entity>) -> Self {
        Self { sender, channel: Some(channel), data, targets, offer: None }
    }
}

/// What it takes to apply an intercepted effect anew, beside its data.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Offer {
    pub effect: EffectId,
    pub level: Num,
    pub stacks: u32,
    pub time: Time,
}

/// How long an application is to last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Time {
    /// As its effect says.
    Own,
    Seconds(Num),
    Ticks(u64),
    Forever,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Wait {
    /// Its script is queued or running. No run is left so when a command returns.
    Nothing,
    /// For this tick.
    Time(u64),
    /// For a message, until this tick.
    Message(u64),
    /// For a condition, until this tick.
    Condition(u64),
}

impl Wait {
    /// The same wait, to another tick.
    pub fn moved(self, to: impl FnOnce(u64) -> u64) -> Self {
        match self {
            Self::Nothing => Self::Nothing,
            Self::Time(tick) => Self::Time(to(tick)),
            Self::Message(tick) => Self::Message(to(tick)),
            Self::Condition(tick) => Self::Condition(to(tick)),
        }
    }
}

/// A running ability.
#[derive(Clone, Debug)]
pub(crate) struct Run {
    pub serial: u64,
    pub ability: AbilityId,
    pub target: Entity,
    pub level: Num,
    /// How many steps of the script it has begun.
    pub step: u32,
    pub wait: Wait,
    pub data: Data,
    pub snapshots: Vars,
    pub targets: Vec<Entity>,
    /// The message that it last received.
    pub heard: Option<Arc<Delivery>>,
}

impl Run {
    /// The step that it last began.
    pub fn present_step<'a>(&self, defs: &'a Defs) -> Option<&'a StepKind> {
        let script = &defs.abilities[self.ability.index()].script;
        Some(&script.get(self.step.checked_sub(1)? as usize)?.kind)
    }

    /// What it is waiting to hear.
    pub fn awaited(&self, defs: &Defs) -> Option<Channel> {
        match (self.wait, self.present_step(defs)?) {
            (Wait::Message(_), StepKind::WaitFor { channel, .. }) => Some(*channel),
            _ => None,
        }
    }

    /// What it is waiting to hold.
    pub fn awaited_condition<'a>(&self, defs: &'a Defs) -> Option<&'a Expr> {
        match (self.wait, self.present_step(defs)?) {
            (Wait::Condition(_), StepKind::WaitUntil { condition, .. }) => Some(condition),
            _ => None,
        }
    }
}

impl Record for Run {
    const KIND: u8 = 4;
    type Key = u64;
    type Head = [Word; 5];

    fn key(&self) -> u64 {
        self.serial
    }

    #[inline]
    fn head(&self, owner: Entity) -> Self::Head {
        let flags = flags([
            matches!(self.wait, Wait::Message(_)),
            self.heard.is_some(),
            matches!(self.wait, Wait::Condition(_)),
        ]);
        [
            lead::<Self>(owner, self.ability.place(), flags),
            word(self.serial),
            halves(self.target.0, self.step),
            number(self.level),
            word(self.due()),
        ]
    }

    fn has_tail(&self) -> bool {
        true
    }

    #[inline]
    fn usual_words(&self, owner: Entity) -> Option<impl AsRef<[Word]>> {
        let ([lead, serial, target, level, due], empty) = (self.head(owner), word(0));
        let has_lists =
            !(self.data.is_empty() && self.snapshots.is_empty() && self.targets.is_empty());
        (!has_lists && self.heard.is_none())
            .then_some([lead, serial, target, level, due, empty, empty, empty])
    }

    fn write_tail(&self, out: &mut Vec<Word>) {
        write_data(out, &self.data);
        write_vars(out, &self.snapshots);
        write_entities(out, &self.targets);
        if let Some(heard) = &self.heard {
            out.push(halves(heard.sender.0, heard.channel.map_or(0, |tag| tag.place().into())));
            write_data(out, &heard.data);
        }
    }

    fn each_id(&self, _: &Defs, visit: &mut impl FnMut(AnyId)) {
        visit(self.ability.into());
        self.data.each_id(visit);
        if let Some(heard) = &self.heard {
            heard.channel.into_iter().for_each(|tag| visit(tag.into()));
            heard.data.each_id(visit);
        }
    }

    fn decode(lead: Lead, input: &mut Decoder<'_>) -> Option<Self> {
        let (serial, (target, step)) = (input.count()?, input.halves()?);
        let mut run = Self {
            serial,
            ability: input.id(lead.id)?,
            target: Entity(target),
            step,
            level: input.number()?,
            wait: input.word().map(match (lead.flag(0), lead.flag(2)) {
                (true, _) => Wait::Message,
                (_, true) => Wait::Condition,
                _ => Wait::Time,
            })?,
            data: input.data()?,
            snapshots: input.vars()?,
            targets: input.entities()?,
            heard: None,
        };
        if lead.flag(1) {
            let (sender, channel) = input.halves()?;
            let (sender, channel) = (Entity(sender), input.id(channel)?);
            // A run reads its own `targets`, never those of the message.
            let heard = Delivery::message(sender, channel, input.data()?, Vec::new());
            run.heard = Some(Arc::new(heard));
        }
        Some(run)
    }

    fn fit(&mut self, defs: &Defs) -> bool {
        let def = &defs.abilities[self.ability.index()];
        let wait_fits = match self.wait {
            Wait::Time(tick) => tick != NEVER && self.step as usize <= def.script.len(),
            _ => self.awaited(defs).is_some() || self.awaited_condition(defs).is_some(),
        };
        wait_fits && self.snapshots.len() == def.inputs.snapshots.len()
    }

    fn timers(&self) -> Timers {
        let end = match self.wait {
            Wait::Nothing => NEVER,
            Wait::Time(tick) | Wait::Message(tick) | Wait::Condition(tick) => tick,
        };
        Timers { serial: self.serial, period: NEVER, end }
    }

    fn serial(&self) -> Option<u64> {
        Some(self.serial)
    }

    #[inline]
    fn may_have_topics(&self, _: Entity, defs: &Defs) -> bool {
        defs.plan.abilities[self.ability.index()].indexed
    }

    fn has_topics_of(&self, _: &Self) -> bool {
        false
    }

    fn topics(&self, owner: Entity, defs: &Defs, mut visit: impl FnMut(Topic, u64)) {
        let def = &defs.abilities[self.ability.index()];
        let mut visit = |topic| visit(topic, self.serial);
        if def.condition.is_some() || matches!(self.wait, Wait::Condition(_)) {
            let sender = self.heard.as_ref().and_then(|heard| heard.sender.somebody());
            let owner = defs.plan.abilities[self.ability.index()].reads_owner.then_some(owner);
            sender
                .into_iter()
                .chain(owner)
                .chain([self.target])
                .map(Topic::Watch)
                .for_each(&mut visit);
        }
        if defs.plan.abilities[self.ability.index()].follows_globals {
            visit(Topic::Watch(Entity::NOBODY));
        }
        self.awaited(defs).into_iter().for_each(|channel| visit(Topic::Channel(channel.tag)));
        def.feature.map(Topic::Feature).into_iter().for_each(visit);
    }
}
