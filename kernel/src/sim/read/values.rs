//! An attribute's value, from its base and the settled magnitudes of its modifiers.

use super::View;
use crate::{
    aggregate::{LAST_CHANNEL, Term, Terms, aggregate},
    id::{AttributeId, TagId},
    num::Num,
    rules::defs::{AttributeDef, Bound, EffectDef, Modifier, Rounding},
    state::{Attribute, Instance, Row},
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

impl EffectDef {
    /// Its modifiers of one attribute, in the order written.
    #[inline]
    pub(crate) fn modifiers_of(&self, attribute: AttributeId) -> impl Iterator<Item = &Modifier> {
        let sorted = &self.plan.by_attribute;
        let from = sorted[sorted.partition_point(|each| each.0 < attribute)..].iter();
        from.take_while(move |each| each.0 == attribute)
            .map(|each| &self.modifiers[each.1 as usize])
    }
}

/// The bounds that apply, as numbers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounds {
    pub min: Option<Num>,
    pub max: Option<Num>,
}

impl Bounds {
    /// `min` wins over `max`.
    #[inline]
    pub fn hold(self, value: Num) -> Num {
        value.min(self.max.unwrap_or(Num::MAX)).max(self.min.unwrap_or(Num::MIN))
    }
}

impl View<'_> {
    /// A modifier's share, or none while its `when` is false.
    #[inline]
    pub fn term(self, instance: &Instance, def: &EffectDef, modifier: &Modifier) -> Option<Term> {
        let magnitude = match modifier.plan.var {
            None => modifier.value.constant()?,
            Some(var) if instance.vars()[var] == Num::ZERO => return None,
            Some(var) => instance.vars()[var + 1],
        };
        let Modifier { operation, group, channel, .. } = *modifier;
        let stacks = if def.plan.scales { instance.stacks } else { 1 };
        Some(Term {
            magnitude: operation.scale(magnitude, stacks, self.math),
            group,
            channel,
            operation,
        })
    }

    /// A base run through the channels up to `last`: before the grid, `round` and the bounds.
    #[inline]
    pub fn through(
        self,
        row: Row,
        attribute: AttributeId,
        base: Num,
        last: u8,
        reader: &impl Qualifier,
    ) -> Num {
        let plan = &self.defs.attributes[attribute.index()].plan;
        if !plan.modified {
            return base;
        }
        let mut terms = Terms::new();
        for instance in self.state.instances(row).iter().filter(|instance| instance.on) {
            let def = &self.defs.effects[instance.effect.index()];
            for modifier in def.modifiers_of(attribute) {
                if modifier.channel <= last
                    && (!plan.qualified || modifier.admits(reader))
                    && let Some(term) = self.term(instance, def, modifier)
                {
                    terms.push(term);
                }
            }
        }
        aggregate(base, &mut terms, self.math)
    }

    /// The bounds of an attribute, without any that name one which the entity lacks or which `skip` picks.
    #[inline]
    pub fn bounds(
        self,
        row: Row,
        def: &AttributeDef,
        skip: impl Fn(AttributeId) -> bool,
    ) -> Bounds {
        let value = |bound| match bound? {
            Bound::Number(value) => Some(value),
            Bound::Attribute(other) if skip(other) => None,
            Bound::Attribute(other) => self.state.attribute(row, other).map(|other| other.current),
        };
        Bounds { min: value(def.min), max: value(def.max) }
    }

    /// The grid, then `round`, then the bounds.
    #[inline]
    pub fn finish(self, def: &AttributeDef, value: Num, bounds: Bounds) -> Num {
        bounds.hold(self.rounded(def, value))
    }

    #[inline]
    pub fn rounded(self, def: &AttributeDef, value: Num) -> Num {
        let value = match def.round {
            None => value,
            Some(Rounding::Down) => self.math.floor(value),
            Some(Rounding::Nearest) => self.math.round(value),
            Some(Rounding::Up) => self.math.ceil(value),
        };
        value.on_grid()
    }

    /// The current value, worked out anew for this reader.
    pub fn recomputed(self, row: Row, attribute: &Attribute, reader: &impl Qualifier) -> Num {
        let def = &self.defs.attributes[attribute.id.index()];
        let value = self.through(row, attribute.id, attribute.base, LAST_CHANNEL, reader);
        self.finish(def, value, self.bounds(row, def, |_| false))
    }

    /// The current value as this reader sees it.
    #[inline]
    pub fn current(self, row: Row, attribute: &Attribute, reader: &impl Qualifier) -> Num {
        let differs = |instance: &Instance| {
            let def = &self.defs.effects[instance.effect.index()];
            def.modifiers_of(attribute.id).any(|each| each.admits(reader) != each.admits(&()))
        };
        let qualified = self.defs.attributes[attribute.id.index()].plan.qualified;
        match qualified && self.state.instances(row).iter().any(differs) {
            true => self.recomputed(row, attribute, reader),
            false => attribute.current,
        }
    }
}
