//! What stands behind the points of the tracks. A match says the same things again and again, so each
//! is stored once, and a point holds its place.

use serde::Serialize;
use tickwright::{AttributeId, ChannelStep, Contribution, Num, Rules, World};

use super::{
    readings::{Held, Reading},
    words::{Decimal, Table, Word, Words},
};
use crate::narrator::Narrator;

#[derive(Debug, Default, Serialize)]
pub struct Details {
    pub words: Words,
    explanations: Table<Explanation>,
    modifiers: Table<Modifier>,
    holdings: Table<Vec<Holding>>,
    /// The lengths of the lists in the tables.
    #[serde(skip)]
    listed: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Value {
    Number(Decimal),
    Entity(Word),
    /// Negative if all are inhibited.
    Count(i64),
}

/// It leaves out a `base` or an `unbounded` that equals the value, so all the values of a pool
/// that nothing modifies share one.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
struct Explanation {
    base: Option<Decimal>,
    channels: Vec<Channel>,
    unbounded: Option<Decimal>,
    min: Option<Bound>,
    max: Option<Bound>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
struct Channel {
    channel: u8,
    input: Decimal,
    output: Decimal,
    modifiers: Vec<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
struct Bound {
    value: Decimal,
    attribute: Word,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
struct Modifier {
    effect: Word,
    source: Word,
    stacks: u32,
    operation: &'static str,
    magnitude: Option<Decimal>,
    excuse: Word,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
struct Holding {
    entity: Word,
    stacks: u32,
    inhibited: bool,
    left: Option<u64>,
}

impl Details {
    pub fn size(&self) -> usize {
        self.explanations.len() + self.modifiers.len() + self.listed
    }

    /// A reading's value, and the place of its detail.
    pub fn point(&mut self, reading: &Reading, world: &World, narrator: &Narrator) -> (Value, u32) {
        match reading {
            Reading::Attribute(it) => {
                (Value::Number(Decimal(it.current)), self.explanation(it, world.rules(), narrator))
            }
            Reading::Link(to) => (Value::Entity(self.words.name(Some(*to), narrator)), 0),
            Reading::Held(all) => (count(all), self.holdings(all, world.tick(), narrator)),
            Reading::ActiveFeature => (Value::Count(1), 0),
        }
    }

    fn explanation(
        &mut self,
        it: &tickwright::Explanation,
        rules: &Rules,
        narrator: &Narrator,
    ) -> u32 {
        let unless_current = |number: Num| (number != it.current).then_some(Decimal(number));
        let explanation = Explanation {
            base: unless_current(it.base),
            channels: it.channels.iter().map(|step| self.channel(step, rules, narrator)).collect(),
            unbounded: unless_current(it.unbounded),
            min: self.bound(it.min, it.min_attribute, rules),
            max: self.bound(it.max, it.max_attribute, rules),
        };
        let (place, is_new) = self.explanations.place(&explanation);
        if is_new {
            self.listed += it.channels.iter().map(|step| step.modifiers.len()).sum::<usize>();
        }
        place
    }

    fn channel(&mut self, step: &ChannelStep, rules: &Rules, narrator: &Narrator) -> Channel {
        let modifier = |it: &Contribution| {
            let modifier = Modifier {
                effect: self.words.of(rules.name(it.effect)),
                source: self.words.name(Some(it.source), narrator),
                stacks: it.stacks,
                operation: it.operation.as_str(),
                magnitude: it.magnitude.map(Decimal),
                excuse: self.words.of(it.standing.excuse().unwrap_or_default()),
            };
            self.modifiers.place(&modifier).0
        };
        Channel {
            channel: step.channel,
            input: Decimal(step.input.on_grid()),
            output: Decimal(step.output.on_grid()),
            modifiers: step.modifiers.iter().map(modifier).collect(),
        }
    }

    fn bound(
        &mut self,
        value: Option<Num>,
        id: Option<AttributeId>,
        rules: &Rules,
    ) -> Option<Bound> {
        let attribute = self.words.of(id.map_or("", |id| rules.name(id)));
        Some(Bound { value: Decimal(value?), attribute })
    }

    fn holdings(&mut self, all: &[Held], tick: u64, narrator: &Narrator) -> u32 {
        let holding = |&Held { entity, stacks, inhibited, ends }| {
            let (entity, left) =
                (self.words.name(Some(entity), narrator), ends.map(|it| it - tick));
            Holding { entity, stacks, inhibited, left }
        };
        let holdings: Vec<_> = all.iter().map(holding).collect();
        let (place, is_new) = self.holdings.place(&holdings);
        if is_new {
            self.listed += all.len();
        }
        place
    }
}

/// The stacks that are on, or failing any, those that are inhibited.
fn count(all: &[Held]) -> Value {
    let stacks = |inhibited: bool| -> i64 {
        all.iter().filter(|it| it.inhibited == inhibited).map(|it| i64::from(it.stacks)).sum()
    };
    Value::Count(if stacks(false) > 0 { stacks(false) } else { -stacks(true) })
}
