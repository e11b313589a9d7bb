//! The record of an effect.

use alloc::{boxed::Box, vec::Vec};
use core::num::NonZeroU64;

use super::kind::{NEVER, Record, Timers, Topic, lead};
use crate::{
    id::{AnyId, EffectId, Entity, Indexed, TagId},
    num::Num,
    rules::defs::{Defs, Duration, EffectDef, Summary, Traits},
    state::{
        data::{Data, Vars},
        encoding::{Decoder, Lead, Word, flags, halves, number, word, write_data, write_vars},
    },
};

/// A lasting effect on its target. An application on its way there, or an instant effect, has the
/// same shape, so expressions read all three alike.
#[derive(Debug)]
pub(crate) struct Instance {
    /// Its place in application order; 0 for an application that would join no stack.
    pub serial: u64,
    pub effect: EffectId,
    pub source: Entity,
    pub level: Num,
    pub stacks: u32,
    pub expires: u64,
    pub next_period: u64,
    pub on: bool,
    /// Whether it was on when that was last reported. Between commands this equals `on`.
    pub announced: bool,
    /// Whether its source has despawned and left constants behind.
    pub frozen: bool,
    /// Copies of bits in its effect's plan, which let a pass over instances skip most at once.
    pub modifies: u16,
    pub traits: Traits,
    /// Never present and empty.
    pub extra: Option<Box<Extra>>,
}

/// A derived one is not inlined, and the journal clones an instance at every period.
impl Clone for Instance {
    #[inline]
    fn clone(&self) -> Self {
        #[inline(never)]
        fn boxed(extra: &Extra) -> Box<Extra> {
            Box::new(extra.clone())
        }
        Self { extra: self.extra.as_deref().map(boxed), ..*self }
    }
}

/// What most instances do without.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Extra {
    pub data: Data,
    /// As the effect's plan lays them out. A frozen instance goes on with one number for each of the
    /// effect's source reads, and then the ids of the source's tags.
    pub vars: Vars,
    /// The part of a tick that the last wait for its period left over.
    pub remainder: Num,
    /// Whether it was given an end though its effect is infinite, or none though that is timed.
    pub overrules: bool,
    /// The ticks of its full duration, unless they are those that its effect's plan has. They are only
    /// shown, and the checksums of released replays are without them.
    pub span: Option<NonZeroU64>,
}

impl TagId {
    /// The number that a frozen instance keeps for a tag of its source.
    pub(crate) fn to_frozen(self) -> Num {
        Num::from_int(self.place().into())
    }

    /// An id that is only a place.
    pub(crate) fn from_frozen(number: Num) -> Self {
        Self::at(number.to_int() as u16)
    }
}

impl Instance {
    #[inline]
    pub fn data(&self) -> Option<&Data> {
        self.extra.as_deref().map(|extra| &extra.data)
    }

    #[inline]
    pub fn vars(&self) -> &[Num] {
        self.extra.as_deref().map_or(&[], |extra| &extra.vars)
    }

    #[inline]
    pub fn remainder(&self) -> Num {
        self.extra.as_deref().map_or(Num::ZERO, |extra| extra.remainder)
    }

    #[inline]
    pub fn set_remainder(&mut self, remainder: Num) {
        if remainder != self.remainder() {
            self.extra_mut().remainder = remainder;
            self.extra.take_if(|extra| **extra == Extra::default());
        }
    }

    #[inline]
    pub fn overrules(&self) -> bool {
        self.extra.as_deref().is_some_and(|extra| extra.overrules)
    }

    #[inline]
    pub fn span(&self) -> Option<NonZeroU64> {
        self.extra.as_deref()?.span
    }

    /// The ticks of its full duration, if it has an end. Nothing has more left than that.
    pub fn full_ticks(&self, def: &EffectDef, now: u64) -> Option<u64> {
        let span = self.span().map_or(def.plan.usual_span, NonZeroU64::get);
        (self.expires != NEVER).then(|| span.max(self.expires.saturating_sub(now)))
    }

    /// Notes its full duration, or that it has no end.
    #[inline]
    pub fn set_full_ticks(&mut self, def: &EffectDef, ticks: Option<u64>) {
        let overrules = ticks.is_some() == matches!(def.duration, Duration::Infinite);
        let span = ticks.filter(|&it| it != def.plan.usual_span).and_then(NonZeroU64::new);
        if (overrules, span) != (self.overrules(), self.span()) {
            let extra = self.extra_mut();
            (extra.overrules, extra.span) = (overrules, span);
            self.extra.take_if(|extra| **extra == Extra::default());
        }
    }

    /// For a write that leaves it not empty.
    #[inline]
    pub fn extra_mut(&mut self) -> &mut Extra {
        self.extra.get_or_insert_default()
    }

    /// A copy, to which its data and numbers move.
    #[inline]
    pub fn take(&mut self) -> Self {
        Self { extra: self.extra.take(), ..*self }
    }

    /// What it does on this holder.
    #[inline]
    pub fn summary<'a>(&self, holder: Entity, defs: &'a Defs) -> &'a Summary {
        &defs.effects[self.effect.index()].plan.summaries[usize::from(self.source == holder)]
    }

    /// Goes on with these constants in place of its source.
    pub fn freeze(&mut self, reads: &[Num]) {
        self.frozen = true;
        if !reads.is_empty() {
            self.extra_mut().vars.extend_from_slice(reads);
        }
    }

    /// Copies what it keeps of its effect's plan.
    pub fn copy_plan(&mut self, defs: &Defs) {
        let plan = &defs.effects[self.effect.index()].plan;
        (self.modifies, self.traits) = (plan.modifies, plan.summaries[0].traits);
    }
}

/// The flag that a full duration follows the rest.
const HAS_SPAN: u8 = 5;

impl Record for Instance {
    const KIND: u8 = 3;
    type Key = u64;
    type Head = [Word; 6];

    #[inline]
    fn key(&self) -> u64 {
        self.serial
    }

    #[inline]
    fn head(&self, owner: Entity) -> Self::Head {
        [
            lead::<Self>(
                owner,
                self.effect.place(),
                flags([
                    self.on,
                    self.frozen,
                    self.has_tail(),
                    self.remainder() != Num::ZERO,
                    self.overrules(),
                ]),
            ),
            word(self.serial),
            halves(self.source.0, self.stacks),
            number(self.level),
            word(self.expires),
            word(self.next_period),
        ]
    }

    #[inline]
    fn has_tail(&self) -> bool {
        self.extra.as_deref().is_some_and(|it| {
            !(it.data.is_empty() && it.vars.is_empty() && it.remainder == Num::ZERO)
        })
    }

    fn store(&self, owner: Entity, out: &mut Vec<Word>) {
        let lead = out.len();
        self.encode(owner, out);
        if let Some(span) = self.span() {
            out[lead][1] |= 1 << HAS_SPAN;
            out.push(word(span.get()));
        }
    }

    fn write_tail(&self, out: &mut Vec<Word>) {
        if let Some(extra) = &self.extra {
            write_data(out, &extra.data);
            write_vars(out, &extra.vars);
            out.extend((extra.remainder != Num::ZERO).then(|| number(extra.remainder)));
        }
    }

    fn each_id(&self, defs: &Defs, visit: &mut impl FnMut(AnyId)) {
        visit(self.effect.into());
        self.data().into_iter().for_each(|data| data.each_id(visit));
        if self.frozen {
            let def = &defs.effects[self.effect.index()];
            let tags = self.vars().iter().skip(def.plan.vars + def.source_reads.len());
            tags.for_each(|&tag| visit(TagId::from_frozen(tag).into()));
        }
    }

    fn decode(lead: Lead, input: &mut Decoder<'_>) -> Option<Self> {
        let (serial, (source, stacks)) = (input.count()?, input.halves()?);
        let mut instance = Self {
            serial,
            effect: input.id(lead.id)?,
            modifies: 0,
            traits: Traits::default(),
            source: Entity(source),
            stacks,
            level: input.number()?,
            expires: input.word()?,
            next_period: input.word()?,
            on: lead.flag(0),
            announced: lead.flag(0),
            frozen: lead.flag(1),
            extra: None,
        };
        let mut extra = Extra { overrules: lead.flag(4), ..Extra::default() };
        if lead.flag(2) {
            (extra.data, extra.vars) = (input.data()?, input.vars()?);
            extra.remainder = if lead.flag(3) { input.number()? } else { Num::ZERO };
        }
        if lead.flag(HAS_SPAN) {
            extra.span = Some(NonZeroU64::new(input.word()?)?);
        }
        instance.extra = (extra != Extra::default()).then(|| Box::new(extra));
        Some(instance)
    }

    fn fit(&mut self, defs: &Defs) -> bool {
        self.copy_plan(defs);
        let def = &defs.effects[self.effect.index()];
        let vars = self.vars().len();
        let timer_fits = match def.duration {
            Duration::Instant => false,
            Duration::Timed(_) => (self.expires == NEVER) == self.overrules(),
            Duration::Infinite => (self.expires != NEVER) == self.overrules(),
        };
        let vars_fit = match self.frozen {
            true => vars >= def.plan.vars + def.source_reads.len(),
            false => vars == def.plan.vars,
        };
        timer_fits
            && vars_fit
            && def.period.is_some() == (self.next_period != NEVER)
            && (1..=def.stacking.map_or(i32::MAX as u32, |each| each.limit)).contains(&self.stacks)
            && self.remainder().abs() < Num::ONE
            && (self.on || def.condition.is_some())
    }

    #[inline]
    fn timers(&self) -> Timers {
        Timers { serial: self.serial, period: self.next_period, end: self.expires }
    }

    fn serial(&self) -> Option<u64> {
        Some(self.serial)
    }

    #[inline]
    fn may_have_topics(&self, owner: Entity, defs: &Defs) -> bool {
        let plan = &defs.effects[self.effect.index()].plan;
        plan.indexed || (self.source != owner && plan.reads_source)
    }

    #[inline]
    fn has_topics_of(&self, other: &Self) -> bool {
        (self.source, self.frozen) == (other.source, other.frozen)
    }

    fn topics(&self, owner: Entity, defs: &Defs, mut visit: impl FnMut(Topic, u64)) {
        let def = &defs.effects[self.effect.index()];
        if def.plan.reads_source && !self.frozen && self.source != owner {
            visit(Topic::Source(self.source, self.effect), self.serial);
        }
        if def.plan.follows_globals {
            visit(Topic::Globals(self.effect), self.serial);
        }
        def.plan.channels.iter().for_each(|&tag| visit(Topic::Channel(tag), self.serial));
        def.feature.into_iter().for_each(|feature| visit(Topic::Feature(feature), self.serial));
    }
}

/// The settled magnitude of a modifier that is not constant. An instance has one for each of those.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Magnitude {
    pub serial: u64,
    pub slot: u32,
    /// These two are an `Option`, which would make the record a third larger.
    counts: bool,
    number: Num,
}

impl Magnitude {
    #[inline]
    pub fn new(serial: u64, slot: u32, value: Option<Num>) -> Self {
        Self { serial, slot, counts: value.is_some(), number: value.unwrap_or_default() }
    }

    /// None while the effect is off, the `when` is false or the attribute is away.
    #[inline]
    pub fn value(&self) -> Option<Num> {
        self.counts.then_some(self.number)
    }

    #[inline]
    pub fn set(&mut self, value: Option<Num>) {
        *self = Self::new(self.serial, self.slot, value);
    }
}

impl Record for Magnitude {
    const KIND: u8 = 10;
    type Key = (u64, u32);
    type Head = [Word; 4];

    #[inline]
    fn key(&self) -> Self::Key {
        (self.serial, self.slot)
    }

    #[inline]
    fn head(&self, owner: Entity) -> Self::Head {
        let lead = lead::<Self>(owner, 0, self.counts.into());
        [lead, word(self.serial), word(self.slot.into()), number(self.number)]
    }

    #[inline]
    fn may_have_topics(&self, _: Entity, _: &Defs) -> bool {
        false
    }

    fn each_id(&self, _: &Defs, _: &mut impl FnMut(AnyId)) {}

    fn decode(lead: Lead, input: &mut Decoder<'_>) -> Option<Self> {
        let (serial, slot) = (input.count()?, input.word()?.try_into().ok()?);
        Some(Self::new(serial, slot, lead.flag(0).then_some(input.number()?)))
    }
}
