//! Recognises the most common shapes of rules, which the simulation can take a shorter way through.

use alloc::{boxed::Box, vec::Vec};

use crate::{
    aggregate::Bounds,
    expr::{Binary, Expr, Fact, Op, Read, Who},
    id::AttributeId,
    keyword::Operation,
    num::{Arithmetic, Num},
    rules::defs::{Bound, Defs, Duration, EffectDef, Entry, Modifier},
};

/// An effect that is nothing but constant modifiers of leaves, for a constant time.
#[derive(Debug)]
pub(crate) struct Buff {
    /// `u64::MAX` if it is infinite.
    pub ticks: u64,
    /// Sorted and distinct.
    pub attributes: Box<[AttributeId]>,
}

/// A period of constant length that does nothing but one constant change to a leaf of its holder.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pulse {
    pub ticks: u64,
    pub attribute: AttributeId,
    pub operation: Operation,
    pub magnitude: Num,
}

/// A magnitude that is just a multiple of an attribute of the holder, which every reader sees alike.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scaled {
    pub attribute: AttributeId,
    pub factor: Num,
}

pub(super) fn derive(defs: &mut Defs) {
    for def in &mut defs.attributes {
        let vertex = &defs.plan.vertices[def.plan.first as usize];
        def.plan.leaf = !def.meta && vertex.next.is_empty() && vertex.readers.is_empty();
        let constant = |bound| match bound {
            None => Some(None),
            Some(Bound::Number(value)) => Some(Some(value)),
            Some(Bound::Attribute(_)) => None,
        };
        def.plan.bounds =
            constant(def.min).zip(constant(def.max)).map(|(min, max)| Bounds::new(min, max));
    }
    let mut effects = core::mem::take(&mut defs.effects);
    for def in &mut effects {
        (def.plan.buff, def.plan.pulse) = (buff(def, defs), pulse(def, defs));
        def.modifiers.iter_mut().for_each(|modifier| modifier.plan.scaled = scaled(modifier, defs));
    }
    defs.effects = effects;
}

fn is_leaf(attribute: AttributeId, defs: &Defs) -> bool {
    defs.attributes[attribute.index()].plan.leaf
}

/// The ticks of a constant time, unless working them out has something to report.
fn ticks(seconds: &Expr, defs: &Defs) -> Option<u64> {
    let math = Arithmetic::default();
    Some(math.span(seconds.constant()?, defs.library.tick_rate)).filter(|_| !math.saturated.get())
}

fn buff(def: &EffectDef, defs: &Defs) -> Option<Buff> {
    let ticks = match &def.duration {
        Duration::Instant => return None,
        Duration::Timed(seconds) => ticks(seconds, defs)?,
        Duration::Infinite => u64::MAX,
    };
    let mut attributes: Vec<_> = def.plan.shares.iter().map(|share| share.attribute).collect();
    attributes.dedup();
    let checks_nothing = def.require.is_none() && def.chance.is_none() && def.feature.is_none();
    let takes_nothing =
        def.inputs.required.is_empty() && def.plan.vars == 0 && def.stacking.is_none();
    let does_nothing = def.removes.is_none() && def.period.is_none() && !def.plan.hooked;
    let executes_nothing = def.lets.is_empty() && def.execute.is_empty();
    let gives_nothing = def.grants.is_empty() && def.cues.is_empty();
    let only_leaves = def.plan.own.is_empty()
        && def.plan.stacks.is_none()
        && attributes.iter().all(|&attribute| is_leaf(attribute, defs));
    let plain = checks_nothing && takes_nothing && does_nothing && executes_nothing;
    (plain && gives_nothing && only_leaves).then(|| Buff { ticks, attributes: attributes.into() })
}

fn pulse(def: &EffectDef, defs: &Defs) -> Option<Pulse> {
    let ticks = ticks(&def.period.as_ref()?.seconds, defs)?;
    let [Entry { attribute, operation, ref value, when: None, on_source: false }] = *def.execute
    else {
        return None;
    };
    let plain = def.lets.is_empty() && def.cues.is_empty() && def.on_execute.is_none();
    let pulse = Pulse { ticks, attribute, operation, magnitude: value.constant()? };
    (plain && is_leaf(attribute, defs)).then_some(pulse)
}

fn scaled(modifier: &Modifier, defs: &Defs) -> Option<Scaled> {
    const TIMES: Op = Op::Binary(Binary::Multiply);
    let (read, factor) = match modifier.value.ops() {
        [Op::Read(read)] => (read, Num::ONE),
        [Op::Read(read), Op::Const(factor), last] | [Op::Const(factor), Op::Read(read), last]
            if *last == TIMES =>
        {
            (read, *factor)
        }
        _ => return None,
    };
    let Read { who: Who::Target, fact: Fact::Current(attribute) } = *read else { return None };
    let plain = modifier.when.is_none() && !defs.attributes[attribute.index()].plan.qualified;
    plain.then_some(Scaled { attribute, factor })
}
