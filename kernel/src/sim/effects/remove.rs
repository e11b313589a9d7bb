//! How instances go: by removal, or when their time runs out.

use smallvec::SmallVec;

use crate::{
    command::Pick,
    event::Cause,
    id::{EffectId, Entity},
    keyword::Reason,
    num::Num,
    rules::defs::Expiry,
    sim::{Refused, Sim},
    state::{Instance, NEVER, Row},
    tag::Query,
};

#[derive(Clone, Copy, Debug)]
pub(in crate::sim) enum Which<'a> {
    Effect(EffectId),
    Matching(&'a Query),
    Serial(u64),
}

/// The instances that a removal or an adjustment takes.
#[derive(Clone, Copy, Debug)]
pub(in crate::sim) struct Filter<'a> {
    pub which: Which<'a>,
    pub from: Option<Entity>,
    pub pick: Pick,
}

impl Sim<'_> {
    /// Places in application order.
    #[inline]
    pub(super) fn select(
        &self,
        row: Row,
        filter: Filter<'_>,
        counts: impl Fn(&Instance) -> bool,
    ) -> SmallVec<[usize; 8]> {
        let mut places = SmallVec::new();
        for (place, instance) in self.state.instances(row).iter().enumerate() {
            let matches = match filter.which {
                Which::Effect(effect) => instance.effect == effect,
                Which::Matching(query) => self.view().effect(instance).identity.matches(query),
                Which::Serial(serial) => instance.serial == serial,
            };
            if matches
                && filter.from.is_none_or(|source| source == instance.source)
                && counts(instance)
            {
                places.push(place);
            }
        }
        match filter.pick {
            Pick::All => {}
            Pick::Oldest(count) => places.truncate(count as usize),
            Pick::Newest(count) => {
                drop(places.drain(..places.len().saturating_sub(count as usize)))
            }
        }
        places
    }

    /// Takes so many stacks, or all, from each instance that the filter picks.
    #[inline]
    pub(in crate::sim) fn remove(
        &mut self,
        on: Entity,
        by: Entity,
        filter: Filter<'_>,
        stacks: Option<u32>,
    ) -> Result<(), Refused> {
        let row = self.view().living(on)?;
        let mut gone = 0;
        for &place in &self.select(row, filter, |_| true) {
            gone += usize::from(self.take_stacks(row, place - gone, stacks.unwrap_or(u32::MAX)));
        }
        self.settle(by);
        Ok(())
    }

    /// Removes one whole instance, which must be there.
    #[inline]
    pub(in crate::sim) fn remove_instance(
        &mut self,
        on: Entity,
        by: Entity,
        serial: u64,
    ) -> Result<(), Refused> {
        let row = self.view().living(on)?;
        let place = self.state.place::<Instance>(row, serial).ok_or(Reason::NoEffect)?;
        self.end_and_settle(row, place, false, by);
        Ok(())
    }

    #[inline(always)]
    fn end_and_settle(&mut self, row: Row, place: usize, expired: bool, cause: Entity) {
        let def = self.take_instance(row, place, expired);
        self.settle_holder(def, row, cause);
    }

    /// Returns whether the whole instance went. The caller settles.
    #[inline]
    pub(in crate::sim) fn take_stacks(&mut self, row: Row, place: usize, count: u32) -> bool {
        let left = self.state.instances(row)[place].stacks.saturating_sub(count);
        if left == 0 {
            self.end_instance(row, place, false);
        } else {
            self.set_stacks(row, place, left);
        }
        left == 0
    }

    /// Carries out `removes`, which spares the effect's own instances.
    #[inline(never)]
    pub(super) fn remove_others(&mut self, row: Row, effect: EffectId, query: &Query) {
        let filter = Filter { which: Which::Matching(query), from: None, pick: Pick::All };
        let mut places = self.select(row, filter, |_| true);
        places.retain(|place| self.state.instances(row)[*place].effect != effect);
        for (gone, place) in places.into_iter().enumerate() {
            self.end_instance(row, place - gone, false);
        }
    }

    pub(in crate::sim) fn adjust(
        &mut self,
        on: Entity,
        filter: Filter<'_>,
        seconds: Num,
    ) -> Result<(), Refused> {
        let row = self.view().living(on)?;
        let (defs, now) = (self.defs, self.state.tick());
        let ticks = self.math.ticks(seconds, defs.library.tick_rate);
        for place in self.select(row, filter, |it| it.expires != NEVER) {
            self.state.edit(row, place, |instance: &mut Instance| {
                instance.expires =
                    instance.expires.saturating_add_signed(ticks).clamp(now + 1, NEVER - 1);
                let def = &defs.effects[instance.effect.index()];
                instance.set_full_ticks(def, instance.full_ticks(def, now));
            });
        }
        Ok(())
    }

    /// An instance's time has run out.
    #[inline]
    pub(in crate::sim) fn fire_expiry(&mut self, row: Row, place: usize) {
        let (instance, now) = (&self.state.instances(row)[place], self.state.tick());
        if instance.expires > now {
            return;
        }
        let (def, source) = (&self.defs.effects[instance.effect.index()], instance.source);
        self.events.begin(Cause::Expiry { entity: row.entity, effect: instance.effect });
        let left = match def.stacking.map_or(Expiry::Clear, |stacking| stacking.expiry) {
            Expiry::Clear => 0,
            Expiry::DropOne => instance.stacks - 1,
            Expiry::Refresh => instance.stacks,
        };
        match def.plan.duration_var {
            Some(var) if left > 0 => {
                // The bits of an infinite time are negative.
                let ticks = u64::try_from(instance.vars()[var].to_bits()).ok().map(|it| it.max(1));
                self.state.edit(row, place, |instance: &mut Instance| {
                    instance.expires = ticks.map_or(NEVER, |ticks| now + ticks);
                    instance.set_full_ticks(def, ticks);
                });
                self.set_stacks(row, place, left);
                self.settle(source);
            }
            _ => self.end_and_settle(row, place, true, source),
        }
    }
}
