//! How a value comes about, as data for tooltips and tools.

use alloc::vec::Vec;

use super::World;
use crate::{
    aggregate::{self, Terms},
    id::{AttributeId, EffectId, Entity, Handle},
    keyword::Operation,
    num::{Num, wide},
    rules::Lookup,
    sim::View,
    state::{Attribute, Row},
};

/// Why an attribute has its current value.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Explanation {
    /// Whose it is.
    pub entity: Entity,
    /// The attribute.
    pub attribute: AttributeId,
    /// Where the value starts.
    pub base: Num,
    /// Each channel that has a modifier, in the order in which they run.
    pub channels: Vec<ChannelStep>,
    /// What the channels give, after the grid and `round`.
    pub unbounded: Num,
    /// The lower bound that applies.
    pub min: Option<Num>,
    /// The upper bound that applies.
    pub max: Option<Num>,
    /// The attribute that `min` names, if it names one.
    pub min_attribute: Option<AttributeId>,
    /// The attribute that `max` names, if it names one.
    pub max_attribute: Option<AttributeId>,
    /// The current value.
    pub current: Num,
}

/// What one channel does to a value.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ChannelStep {
    /// From 0 to 9.
    pub channel: u8,
    /// What goes in.
    pub input: Num,
    /// Its modifiers in application order, whether they count or not.
    pub modifiers: Vec<Contribution>,
    /// What comes out.
    pub output: Num,
}

/// One modifier of one instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Contribution {
    /// The instance.
    pub handle: Handle,
    /// Its effect.
    pub effect: EffectId,
    /// Its source.
    pub source: Entity,
    /// Its stacks.
    pub stacks: u32,
    /// What the modifier does.
    pub operation: Operation,
    /// Its magnitude after stacks; none for an expression that is not being evaluated.
    pub magnitude: Option<Num>,
    /// Whether it counts.
    pub standing: Standing,
}

/// Whether a modifier counts, or why not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Standing {
    /// It counts.
    Counts,
    /// Its effect's `while` is false.
    Inhibited,
    /// Its `when` is false.
    WhenFalse,
    /// It counts only for readers that match its `source_tags` or `target_tags`.
    Qualified,
    /// Another of its `group` is stronger.
    Outranked,
    /// An `override` decides its channel, or a later one.
    Overridden,
    /// Another `at_least` or `at_most` of its channel is tighter, or an `at_least` wins over it.
    Superseded,
}

impl Standing {
    /// The word for it in JSON.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Counts => "counts",
            Self::Inhibited => "inhibited",
            Self::WhenFalse => "when_false",
            Self::Qualified => "qualified",
            Self::Outranked => "outranked",
            Self::Overridden => "overridden",
            Self::Superseded => "superseded",
        }
    }
}

impl World {
    /// How an attribute's current value comes about, modifier by modifier.
    pub fn explain(
        &self,
        entity: Entity,
        attribute: impl Lookup<AttributeId>,
    ) -> Option<Explanation> {
        let row = self.state.row(entity)?;
        let attribute = self.state.attribute(row, attribute.lookup(&self.rules)?)?;
        Some(self.viewing(|view| explain(view, row, attribute)))
    }
}

fn explain(view: View<'_>, row: Row, attribute: &Attribute) -> Explanation {
    let mut channels: Vec<ChannelStep> = Vec::new();
    let mut value = attribute.base.on_grid();
    let effects = view.state.instances(row).iter().map(|instance| view.effect(instance));
    let all = effects.flat_map(|def| def.modifiers_of(attribute.id));
    let in_use = all.fold(0_u16, |bits, modifier| bits | 1 << modifier.term.channel);
    for channel in (0..=aggregate::LAST_CHANNEL).filter(|channel| in_use >> channel & 1 == 1) {
        let (mut modifiers, mut terms) = contributions(view, row, attribute.id, channel);
        let counts = |each: &&mut Contribution| each.standing == Standing::Counts;
        let mut counting: Vec<_> = modifiers.iter_mut().filter(counts).collect();
        for place in aggregate::outranked(&terms) {
            counting[place].standing = Standing::Outranked;
        }
        counting.retain(|each| each.standing == Standing::Counts);
        if let Some(winner) = counting.iter().position(|each| each.operation == Operation::Override)
        {
            counting.remove(winner);
            counting.retain(|each| !each.operation.is_bound());
            let earlier = channels.iter_mut().flat_map(|step| &mut step.modifiers).filter(counts);
            earlier.chain(counting).for_each(|each| each.standing = Standing::Overridden);
        }
        mark_superseded(&mut modifiers);
        let input = value;
        value = aggregate::aggregate(input, &mut terms, view.math);
        channels.push(ChannelStep { channel, input, modifiers, output: value });
    }
    let def = &view.defs.attributes[attribute.id.index()];
    let values = view.values(row);
    Explanation {
        entity: row.entity,
        attribute: attribute.id,
        base: attribute.base.on_grid(),
        channels,
        unbounded: values.rounded(def, value),
        min: values.bound(def.min, |_| false),
        max: values.bound(def.max, |_| false),
        min_attribute: def.min.and_then(|bound| bound.attribute()),
        max_attribute: def.max.and_then(|bound| bound.attribute()),
        current: attribute.current,
    }
}

/// Of equal bounds, the first counts.
fn mark_superseded(channel: &mut [Contribution]) {
    let tightest = |operation, sign: i128| {
        let all = channel.iter().enumerate();
        let bounds =
            all.filter(|(_, it)| (it.operation, it.standing) == (operation, Standing::Counts));
        bounds
            .filter_map(|(place, it)| Some((place, it.magnitude?)))
            .min_by_key(|it| sign * wide(it.1))
    };
    let floor = tightest(Operation::AtLeast, -1);
    let cap =
        tightest(Operation::AtMost, 1).filter(|cap| floor.is_none_or(|floor| floor.1 <= cap.1));
    for (place, each) in channel.iter_mut().enumerate() {
        let is_tightest = [floor, cap].iter().flatten().any(|it| it.0 == place);
        if each.operation.is_bound() && each.standing == Standing::Counts && !is_tightest {
            each.standing = Standing::Superseded;
        }
    }
}

/// A channel's modifiers, and the terms of those that count so far.
fn contributions(
    view: View<'_>,
    row: Row,
    attribute: AttributeId,
    channel: u8,
) -> (Vec<Contribution>, Terms) {
    let (mut all, mut terms) = (Vec::new(), Terms::new());
    for instance in view.state.instances(row) {
        let def = view.effect(instance);
        for modifier in def.modifiers_of(attribute).filter(|it| it.term.channel == channel) {
            let term = view.values(row).term(instance, def, modifier);
            let standing = match term {
                _ if !instance.on => Standing::Inhibited,
                None => Standing::WhenFalse,
                Some(_) if !modifier.counts_for_holder => Standing::Qualified,
                Some(_) => Standing::Counts,
            };
            terms.extend(term.filter(|_| standing == Standing::Counts));
            all.push(Contribution {
                handle: Handle::new(row.entity, instance.serial),
                effect: instance.effect,
                source: instance.source,
                stacks: instance.stacks,
                operation: modifier.term.operation,
                magnitude: term.map(|term| term.magnitude),
                standing,
            });
        }
    }
    (all, terms)
}
