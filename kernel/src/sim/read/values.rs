//! An attribute's value, from its base and the settled magnitudes of its modifiers.

use super::View;
use crate::{
    aggregate::{LAST_CHANNEL, Term, Terms, aggregate},
    arithmetic::wide,
    id::{AttributeId, TagId},
    keyword::Operation,
    num::Num,
    rules::{
        defs::{AttributeDef, Bound, EffectDef, Modifier, Rounding},
        plan::Share,
    },
    state::{Attribute, Instance, Magnitude, Row},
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

/// The bounds that apply, as numbers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounds {
    pub min: Option<Num>,
    pub max: Option<Num>,
}

impl Bounds {
    /// `min` wins over `max`.
    #[inline(always)]
    pub fn hold(self, value: Num) -> Num {
        let capped = self.max.map_or(value, |max| value.min(max));
        self.min.map_or(capped, |min| capped.max(min))
    }
}

impl View<'_> {
    /// The settled magnitude of a modifier that is not constant, if it counts.
    #[inline(always)]
    pub fn settled(self, row: Row, serial: u64, slot: u32) -> Option<Num> {
        let place = self.state.magnitude_place(row, serial, slot)?;
        self.state.list::<Magnitude>(row)[place].value
    }

    /// A modifier's term, or none while its `when` is false.
    #[inline(always)]
    pub fn term(
        self,
        row: Row,
        instance: &Instance,
        def: &EffectDef,
        share: &Share,
    ) -> Option<Term> {
        let mut term = share.term;
        if let Some(slot) = share.slot {
            term.magnitude = self.settled(row, instance.serial, slot)?;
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
        row: Row,
        attribute: AttributeId,
        mut visit: impl FnMut(&Instance, &EffectDef, &Share),
    ) {
        for instance in self.state.instances(row) {
            let def = &self.defs.effects[instance.effect.index()];
            for share in def.shares_of(attribute) {
                if instance.on {
                    visit(instance, def, share);
                }
            }
        }
    }

    /// A base run through the channels up to `last`: before the grid, `round` and the bounds.
    #[inline(always)]
    pub fn through(
        self,
        row: Row,
        attribute: AttributeId,
        base: Num,
        last: u8,
        reader: &impl Qualifier,
    ) -> Num {
        let plan = &self.defs.attributes[attribute.index()].plan;
        match (plan.modified, plan.intricate) {
            (false, _) => base,
            (true, false) => self.through_sums(row, attribute, base),
            (true, true) => self.through_channels(row, attribute, base, last, reader),
        }
    }

    /// Most attributes have only `add` and `multiply`, which need no list of terms.
    #[inline(always)]
    fn through_sums(self, row: Row, attribute: AttributeId, base: Num) -> Num {
        let (mut sum, mut factor) = (wide(base), wide(Num::ONE));
        self.each_share(
            row,
            attribute,
            #[inline(always)]
            |instance, def, share| match self.term(row, instance, def, share) {
                Some(term) if term.operation == Operation::Add => sum += wide(term.magnitude),
                Some(term) => factor += wide(term.magnitude) - wide(Num::ONE),
                None => {}
            },
        );
        self.math.mul(self.math.narrow(sum), self.math.narrow(factor))
    }

    #[inline(never)]
    fn through_channels(
        self,
        row: Row,
        attribute: AttributeId,
        base: Num,
        last: u8,
        reader: &impl Qualifier,
    ) -> Num {
        let qualified = self.defs.attributes[attribute.index()].plan.qualified;
        let mut terms = Terms::new();
        self.each_share(row, attribute, |instance, def, share| {
            if share.term.channel <= last
                && (!qualified || def.modifier(share).admits(reader))
                && let Some(term) = self.term(row, instance, def, share)
            {
                terms.push(term);
            }
        });
        aggregate(base, &mut terms, self.math)
    }

    /// The bounds of an attribute, without any that name one which the entity lacks or which `skip` picks.
    #[inline(always)]
    pub fn bounds(
        self,
        row: Row,
        def: &AttributeDef,
        skip: impl Fn(AttributeId) -> bool,
    ) -> Bounds {
        Bounds { min: self.bound(row, def.min, &skip), max: self.bound(row, def.max, &skip) }
    }

    #[inline(always)]
    fn bound(
        self,
        row: Row,
        bound: Option<Bound>,
        skip: impl Fn(AttributeId) -> bool,
    ) -> Option<Num> {
        match bound? {
            Bound::Number(value) => Some(value),
            Bound::Attribute(other) if skip(other) => None,
            Bound::Attribute(other) => self.state.attribute(row, other).map(|other| other.current),
        }
    }

    /// The grid, then `round`, then the bounds.
    #[inline(always)]
    pub fn finish(self, def: &AttributeDef, value: Num, bounds: Bounds) -> Num {
        bounds.hold(self.rounded(def, value))
    }

    #[inline(always)]
    pub fn rounded(self, def: &AttributeDef, value: Num) -> Num {
        let value = match def.round {
            None => value,
            Some(Rounding::Down) => self.math.floor(value),
            Some(Rounding::Nearest) => self.math.round(value),
            Some(Rounding::Up) => self.math.ceil(value),
        };
        value.on_grid()
    }

    /// What an execution's entries for a meta attribute come to.
    pub fn meta_result(self, row: Row, def: &AttributeDef, written: Num) -> Num {
        self.finish(def, written, self.bounds(row, def, |_| false))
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
            def.shares_of(attribute.id)
                .map(|it| def.modifier(it))
                .any(|it| it.admits(reader) != it.admits(&()))
        };
        let qualified = self.defs.attributes[attribute.id.index()].plan.qualified;
        match qualified && self.state.instances(row).iter().any(differs) {
            true => self.recomputed(row, attribute, reader),
            false => attribute.current,
        }
    }
}
