//! An attribute's value, from its base and the settled magnitudes of its modifiers.

use core::hint::cold_path;

use super::View;
use crate::{
    aggregate::{Bounds, LAST_CHANNEL, Term, Terms, aggregate},
    id::{AttributeId, TagId},
    keyword::Operation,
    num::{Arithmetic, Num},
    rules::defs::{
        AttributeDef, Bound, Defs, EffectDef, Modifier, PlannedModifier, Rounding, Traits,
        short_bit,
    },
    state::{Attribute, Container, Instance, Row},
    tag::Reach,
};

/// The tags of whoever reads an attribute, which `source_tags` and `target_tags` test. An attribute's
/// own value has no reader, and is tested against no tags.
pub(crate) trait Qualifier {
    fn source_has(&self, tag: TagId, reach: Reach) -> bool;
    fn target_has(&self, tag: TagId, reach: Reach) -> bool;
}

impl Modifier {
    fn admits(&self, reader: &dyn Qualifier) -> bool {
        self.source_tags
            .iter()
            .all(|query| query.holds(&|tag, reach| reader.source_has(tag, reach)))
            && self
                .target_tags
                .iter()
                .all(|query| query.holds(&|tag, reach| reader.target_has(tag, reach)))
    }
}

impl Rounding {
    #[cold]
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
    #[inline]
    pub(crate) fn modifiers_of(
        &self,
        attribute: AttributeId,
    ) -> impl Iterator<Item = &PlannedModifier> {
        let mut modifiers = &self.plan.modifiers[..];
        if modifiers.len() > 8 {
            modifiers = narrowed(modifiers, attribute);
        }
        modifiers.iter().filter(move |modifier| modifier.attribute == attribute)
    }

    fn counts_for(&self, modifier: &PlannedModifier, reader: Option<&dyn Qualifier>) -> bool {
        let admits = |reader| self.modifiers[modifier.place as usize].admits(reader);
        reader.map_or(modifier.counts_for_holder, admits)
    }
}

#[inline(never)]
fn narrowed(modifiers: &[PlannedModifier], attribute: AttributeId) -> &[PlannedModifier] {
    let from = &modifiers[modifiers.partition_point(|it| it.attribute < attribute)..];
    &from[..from.partition_point(|it| it.attribute == attribute)]
}

/// Works out one entity's values, which takes no records but its own.
#[derive(Clone, Copy)]
pub(crate) struct Values<'a> {
    pub defs: &'a Defs,
    pub math: &'a Arithmetic,
    pub own: &'a Container,
}

impl<'a> View<'a> {
    #[inline]
    pub fn values(self, row: Row) -> Values<'a> {
        Values { defs: self.defs, math: self.math, own: self.state.container(row) }
    }
}

impl<'a> Values<'a> {
    /// The settled magnitude of a modifier that is not constant, if it counts.
    #[inline]
    pub fn settled(self, serial: u64, slot: u32) -> Option<Num> {
        self.own.magnitude(serial, slot)?.1.value()
    }

    /// A modifier's term, or none while its `when` is false.
    #[inline(always)]
    pub fn term(
        self,
        instance: &Instance,
        def: &EffectDef,
        modifier: &PlannedModifier,
    ) -> Option<Term> {
        let mut term = modifier.term;
        if let Some(slot) = modifier.slot {
            term.magnitude = self.settled(instance.serial, slot)?;
        }
        if instance.stacks != 1 && def.plan.scales {
            term.magnitude = term.operation.scale(term.magnitude, instance.stacks, self.math);
        }
        Some(term)
    }

    /// The instances that are on and may modify an attribute, in application order.
    #[inline]
    fn modifying(
        self,
        attribute: AttributeId,
    ) -> impl Iterator<Item = (&'a Instance, &'a EffectDef)> {
        let (effects, bit) = (&self.defs.effects[..], short_bit(attribute));
        let found =
            self.own.list::<Instance>().iter().filter(move |it| it.modifies & bit != 0 && it.on);
        found.map(|instance| (instance, &effects[instance.effect.index()]))
    }

    /// A base run through the channels up to `last`: before the grid, `round` and the bounds.
    #[inline(never)]
    pub fn through(
        self,
        attribute: AttributeId,
        base: Num,
        last: u8,
        reader: Option<&dyn Qualifier>,
    ) -> Num {
        let reader = reader.filter(|_| self.own.summary.traits.has(Traits::QUALIFIES));
        let tallies = self.own.tallies().filter(|_| reader.is_none());
        if let Some(mut terms) = tallies.and_then(|tallies| tallies.terms(attribute)) {
            terms.retain(|term| term.channel <= last);
            return aggregate(base, &mut terms, self.math);
        }
        let mut terms = Terms::new();
        for (instance, def) in self.modifying(attribute) {
            for modifier in def.modifiers_of(attribute) {
                if modifier.term.channel <= last
                    && def.counts_for(modifier, reader)
                    && let Some(term) = self.term(instance, def, modifier)
                {
                    terms.push(term);
                }
            }
        }
        aggregate(base, &mut terms, self.math)
    }

    /// As [`Self::through`], for the attribute's own value. As long as it meets only `add` and
    /// `multiply`, and their sums fit a number, it needs no list of terms.
    #[inline(never)]
    fn modified(self, attribute: AttributeId, base: Num) -> Num {
        match self.simple_sums(attribute, base) {
            Some([sum, factor]) => self.math.mul(Num::from_bits(sum), Num::from_bits(factor)),
            None => {
                cold_path();
                self.through(attribute, base, LAST_CHANNEL, None)
            }
        }
    }

    #[inline(always)]
    fn simple_sums(self, attribute: AttributeId, base: Num) -> Option<[i64; 2]> {
        if self.own.is_crowded() {
            return None;
        }
        let (mut sum, mut factor, bit) = (base.to_bits(), Num::ONE.to_bits(), short_bit(attribute));
        for instance in self.own.list::<Instance>() {
            if instance.modifies & bit != 0 && instance.on {
                let def = &self.defs.effects[instance.effect.index()];
                let [more, excess] = match *def.plan.modifiers {
                    [PlannedModifier { attribute: only, simple_parts: Some(parts), .. }]
                        if only == attribute && instance.stacks == 1 =>
                    {
                        parts
                    }
                    _ => {
                        cold_path();
                        self.simple_parts(instance, def, attribute)?
                    }
                };
                (sum, factor) = (sum.checked_add(more)?, factor.checked_add(excess)?);
            }
        }
        Some([sum, factor])
    }

    /// What one instance adds to the sum and to the factor.
    #[inline(always)]
    fn simple_parts(
        self,
        instance: &Instance,
        def: &EffectDef,
        attribute: AttributeId,
    ) -> Option<[i64; 2]> {
        let (mut sum, mut excess) = (0_i64, 0_i64);
        for modifier in def.modifiers_of(attribute) {
            if !modifier.is_simple {
                return None;
            }
            let Some(term) = self.term(instance, def, modifier) else { continue };
            let bits = term.magnitude.to_bits();
            match term.operation {
                Operation::Add => sum = sum.checked_add(bits)?,
                _ => excess = excess.checked_add(bits.checked_sub(Num::ONE.to_bits())?)?,
            }
        }
        Some([sum, excess])
    }

    /// The bounds of an attribute, without any that name one which the entity lacks or which `skip` picks.
    #[inline(always)]
    pub fn bounds(self, def: &AttributeDef, skip: impl Fn(AttributeId) -> bool) -> Bounds {
        match def.plan.bounds {
            Some(bounds) => bounds,
            None => {
                cold_path();
                Bounds::new(self.bound(def.min, &skip), self.bound(def.max, &skip))
            }
        }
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
    ) -> Num {
        let base = base.on_grid();
        match self.own.summary.modifies & def.plan.bit != 0 {
            true => self.finish(def, self.modified(attribute, base), bounds),
            false if def.round.is_some() => self.finish(def, base, bounds),
            false => base,
        }
    }

    /// True if no instance modifies the attribute, so that its bit in the summary can be cleared.
    #[inline]
    pub fn is_unmodified(self, attribute: AttributeId) -> bool {
        let bit = short_bit(attribute);
        !self.own.is_crowded()
            && self.own.list::<Instance>().iter().all(|it| it.modifies & bit == 0)
    }

    /// The grid, then `round`, then the bounds.
    #[inline(always)]
    fn finish(self, def: &AttributeDef, value: Num, bounds: Bounds) -> Num {
        bounds.hold(self.rounded(def, value))
    }

    #[inline]
    pub fn rounded(self, def: &AttributeDef, value: Num) -> Num {
        def.round.map_or(value, |rounding| rounding.apply(value, self.math)).on_grid()
    }

    /// What an execution's entries for a meta attribute come to.
    pub fn meta_result(self, def: &AttributeDef, written: Num) -> Num {
        self.finish(def, written, self.bounds(def, |_| false))
    }

    /// The current value, worked out anew for this reader.
    pub fn recomputed(self, attribute: &Attribute, reader: Option<&dyn Qualifier>) -> Num {
        let def = &self.defs.attributes[attribute.id.index()];
        let value = self.through(attribute.id, attribute.base.on_grid(), LAST_CHANNEL, reader);
        self.finish(def, value, self.bounds(def, |_| false))
    }

    /// The current value as this reader sees it.
    pub fn current(self, attribute: &Attribute, reader: Option<&dyn Qualifier>) -> Num {
        let differs = |instance: &Instance| {
            let def = &self.defs.effects[instance.effect.index()];
            def.modifiers_of(attribute.id)
                .any(|it| def.counts_for(it, reader) != it.counts_for_holder)
        };
        let may_differ = reader.is_some() && self.own.summary.traits.has(Traits::QUALIFIES);
        match may_differ && self.own.list::<Instance>().iter().any(differs) {
            true => self.recomputed(attribute, reader),
            false => attribute.current,
        }
    }
}
