//! When a periodic effect next executes.

use super::{Sim, jobs::Caller};
use crate::{
    num::Num,
    rules::defs::EffectDef,
    state::{Instance, NEVER, Row},
};

impl Sim<'_> {
    /// Sets an instance's next execution one period from now, with its remainder.
    #[inline]
    pub(super) fn schedule_period(&mut self, def: &EffectDef, row: Row, place: usize) {
        let next = match def.plan.period_ticks {
            Some(ticks) => self.state.tick() + ticks,
            None => self.next_period(def, row, place),
        };
        self.state.writer(row).set_next_period(place, next);
    }

    /// The same, without its remainder.
    pub(super) fn restart_period(&mut self, def: &EffectDef, row: Row, place: usize) {
        self.set_remainder(row, place, Num::ZERO);
        self.schedule_period(def, row, place);
    }

    #[inline(never)]
    fn next_period(&mut self, def: &EffectDef, row: Row, place: usize) -> u64 {
        let Some(period) = &def.period else { return NEVER };
        let instance = &self.state.instances(row)[place];
        let (context, remainder) = (Caller::of(row, instance).own_context(), instance.remainder());
        if !period.carries_remainder {
            return self.deadline(&period.seconds, &context);
        }
        let seconds = self.value(&period.seconds, &context);
        let (wait, remainder) = self.math.carry(seconds, self.defs.library.tick_rate, remainder);
        self.set_remainder(row, place, remainder);
        self.state.tick() + wait
    }

    #[inline]
    fn set_remainder(&mut self, row: Row, place: usize, remainder: Num) {
        if self.state.instances(row)[place].remainder() != remainder {
            self.state.edit(row, place, |it: &mut Instance| it.set_remainder(remainder));
        }
    }
}
