//! An attribute's value, from its base and the settled magnitudes of its modifiers.

use super::View;
use crate::{
    aggregate::{Bounds, LAST_CHANNEL, Term, Terms, aggregate},
    id::{AttributeId, TagId},
    keyword::Operation,
    num::{Arithmetic, Num, wide},
    rules::{
        defs::{AttributeDef, Bound, Defs, EffectDef, Modifier, Rounding},
        plan::{Share, sieve},
    },
    state::{Attribute, Container, Instance, Row},
};

/// The tags of whoever reads an attribute, which `source_tags` and `target_tags` test.
pub(crate) trait Qualifier {
    fn source_has(&self, tag: TagId) -> bool;
    fn target_has(&self, tag: TagId) -> bool;
}

/// An attribute's own value is tested against no tags.
impl Qualifier for () {
    fn source_has(&self, _: TagId) -> bool {
        false
    }

    fn target_has(&self, _: TagId) -> bool {
        false
    }
}

impl Modifier {
    pub(crate) fn admits(&self, reader: &impl Qualifier) -> bool {
        self.source_tags.iter().all(|query| query.holds(&|tag| reader.source_has(tag)))
            && self.target_tags.iter().all(|query| query.holds(&|tag| reader.target_has(tag)))
    }
}

impl Rounding {
    #[inline(never)]
    fn apply(self, value: Num, math: &Arithmetic) -> Num {
        match self {
            Self::Down => math.floor(value),
            Self::Nearest => math.round(value),
            Self::Up => math.ceil(value),
        }
    }
}

impl EffectDef {
    /// Its modifiers of one attribute, in the order written.
    #[inline(always)]
    pub(crate) fn shares_of(&self, attribute: AttributeId) -> impl Iterator<Item = &Share> {
        let mut shares = &self.plan.shares[..];
        if shares.len() > 4 {
            shares = narrowed(shares, attribute);
        }
        shares.iter().filter(move |share| share.attribute == attribute)
    }

    #[inline]
    pub(crate) fn modifier(&self, share: &Share) -> &Modifier {
        &self.modifiers[share.place as usize]
    }
}

#[inline(never)]
fn narrowed(shares: &[Share], attribute: AttributeId) -> &[Share] {
    let from = &shares[shares.partition_point(|share| share.attribute < attribute)..];
    &from[..from.partition_point(|share| share.attribute == attribute)]
}

/// Works out one entity's values, which takes no records but its own.
#[derive(Clone, Copy)]
pub(crate) struct Values<'a> {
    pub defs: &'a Defs,
    pub math: &'a Arithmetic,
    pub own: &'a Container,
}

impl<'a> View<'a> {
    #[inline(always)]
    pub fn values(self, row: Row) -> Values<'a> {
        Values { defs: self.defs, math: self.math, own: self.state.container(row) }
    }
}

impl Values<'_> {
    /// The settled magnitude of a modifier that is not constant, if it counts.
    #[inline(always)]
    pub fn settled(self, serial: u64, slot: u32) -> Option<Num> {
        self.own.magnitude(serial, slot)?.1.value
    }

    /// A modifier's term, or none while its `when` is false.
    #[inline(always)]
    pub fn term(self, instance: &Instance, def: &EffectDef, share: &Share) -> Option<Term> {
        let mut term = share.term;
        if let Some(slot) = share.slot {
            term.magnitude = self.settled(instance.serial, slot)?;
        }
        if instance.stacks != 1 && def.plan.scales {
            term.magnitude = term.operation.scale(term.magnitude, instance.stacks, self.math);
        }
        Some(term)
    }

    /// Visits an attribute's modifiers in the effects that are on, in application order.
    #[inline(always)]
    fn each_share(
        self,
        attribute: AttributeId,
        mut visit: impl FnMut(&Instance, &EffectDef, &Share),
    ) {
        let (effects, bit) = (&self.defs.effects[..], sieve(attribute));
        for instance in self.own.list::<Instance>() {
            let def = &effects[instance.effect.index()];
            if def.plan.sieve & bit != 0 && instance.on {
                for share in def.shares_of(attribute) {
                    visit(instance, def, share);
                }
            }
        }
    }

    /// A base run through the channels up to `last`: before the grid, `round` and the bounds.
    #[inline(always)]
    pub fn through(
        self,
        attribute: AttributeId,
        base: Num,
        last: u8,
        reader: &impl Qualifier,
    ) -> Num {
        let plan = &self.defs.attributes[attribute.index()].plan;
        match (plan.modified, plan.intricate) {
            (false, _) => base,
            (true, false) => self.through_sums(attribute, base),
            (true, true) => self.through_channels(attribute, base, last, reader),
        }
    }

    /// Most attributes have only `add` and `multiply`, which need no list of terms.
    #[inline(always)]
    fn through_sums(self, attribute: AttributeId, base: Num) -> Num {
        let (mut sum, mut factor) = (wide(base), wide(Num::ONE));
        let product = |sum, factor| self.math.mul(self.math.narrow(sum), self.math.narrow(factor));
        if let Some(tally) = self.own.tally(attribute) {
            return product(sum + tally.sum, factor + tally.excess);
        }
        self.each_share(
            attribute,
            #[inline(always)]
            |instance, def, share| match self.term(instance, def, share) {
                Some(term) if term.operation == Operation::Add => sum += wide(term.magnitude),
                Some(term) => factor += wide(term.magnitude) - wide(Num::ONE),
                None => {}
            },
        );
        product(sum, factor)
    }

    #[inline(never)]
    fn through_channels(
        self,
        attribute: AttributeId,
        base: Num,
        last: u8,
        reader: &impl Qualifier,
    ) -> Num {
        let qualified = self.defs.attributes[attribute.index()].plan.qualified;
        let mut terms = Terms::new();
        self.each_share(attribute, |instance, def, share| {
            if share.term.channel <= last
                && (!qualified || def.modifier(share).admits(reader))
                && let Some(term) = self.term(instance, def, share)
            {
                terms.push(term);
            }
        });
        aggregate(base, &mut terms, self.math)
    }

    /// The bounds of an attribute, without any that name one which the entity lacks or which `skip` picks.
    #[inline(always)]
    pub fn bounds(self, def: &AttributeDef, skip: impl Fn(AttributeId) -> bool) -> Bounds {
        def.plan
            .bounds
            .unwrap_or_else(|| Bounds::new(self.bound(def.min, &skip), self.bound(def.max, &skip)))
    }

    #[inline(always)]
    pub fn bound(self, bound: Option<Bound>, skip: impl Fn(AttributeId) -> bool) -> Option<Num> {
        match bound? {
            Bound::Number(value) => Some(value),
            Bound::Attribute(other) if skip(other) => None,
            Bound::Attribute(other) => self.own.attribute(other).map(|found| found.1.current),
        }
    }

    /// The current value over a base that is within the bounds.
    #[inline(always)]
    pub fn over(
        self,
        attribute: AttributeId,
        def: &AttributeDef,
        base: Num,
        bounds: Bounds,
        reader: &impl Qualifier,
    ) -> Num {
        if !def.plan.modified && def.round.is_none() {
            return base;
        }
        self.finish(def, self.through(attribute, base, LAST_CHANNEL, reader), bounds)
    }

    /// The grid, then `round`, then the bounds.
    #[inline(always)]
    fn finish(self, def: &AttributeDef, value: Num, bounds: Bounds) -> Num {
        bounds.hold(self.rounded(def, value))
    }

    #[inline(always)]
    pub fn rounded(self, def: &AttributeDef, value: Num) -> Num {
        def.round.map_or(value, |rounding| rounding.apply(value, self.math)).on_grid()
    }

    /// What an execution's entries for a meta attribute come to.
    pub fn meta_result(self, def: &AttributeDef, written: Num) -> Num {
        self.finish(def, written, self.bounds(def, |_| false))
    }

    /// The current value, worked out anew for this reader.
    pub fn recomputed(self, attribute: &Attribute, reader: &impl Qualifier) -> Num {
        let def = &self.defs.attributes[attribute.id.index()];
        let value = self.through(attribute.id, attribute.base, LAST_CHANNEL, reader);
        self.finish(def, value, self.bounds(def, |_| false))
    }

    /// The current value as this reader sees it.
    #[inline]
    pub fn current(self, attribute: &Attribute, reader: &impl Qualifier) -> Num {
        let differs = |instance: &Instance| {
            let def = &self.defs.effects[instance.effect.index()];
            def.shares_of(attribute.id)
                .map(|it| def.modifier(it))
                .any(|it| it.admits(reader) != it.admits(&()))
        };
        let qualified = self.defs.attributes[attribute.id.index()].plan.qualified;
        match qualified && self.own.list::<Instance>().iter().any(differs) {
            true => self.recomputed(attribute, reader),
            false => attribute.current,
        }
    }
}
