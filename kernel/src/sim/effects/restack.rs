//! How long an application lasts, and what the values of `stacking` make of it.

use alloc::vec::Vec;

use crate::{
    keyword::Reason,
    rules::defs::{Duration, EffectDef, Restack},
    sim::{Context, Refused, Sim},
    state::{Delivery, Instance, NEVER, Row, Time},
};

/// When an application's own time would run out, and the latest that a stack may then last.
#[derive(Clone, Copy)]
pub(in crate::sim) struct Ending {
    pub own: u64,
    pub latest: u64,
}

impl Ending {
    #[inline]
    pub fn at(own: u64) -> Self {
        Self { own, latest: NEVER }
    }

    /// When a stack that would have ended at `old` ends now.
    #[inline]
    pub fn of_stack(self, restack: Restack, old: u64, now: u64) -> u64 {
        self.latest.min(match restack {
            Restack::Refresh => self.own,
            Restack::Keep => old,
            Restack::Extend if old.max(self.own) == NEVER => NEVER,
            Restack::Extend => old.saturating_add(self.own - now).min(NEVER - 1),
        })
    }
}

impl Sim<'_> {
    /// Refuses a newcomer whose `strongest` is below that of the stack.
    #[inline(never)]
    pub(super) fn check_strength(
        &mut self,
        spec: &Instance,
        def: &EffectDef,
        row: Row,
    ) -> Result<(), Refused> {
        let stack = self.state.get::<Instance>(row, spec.serial);
        let Some((strength, stack)) = def.strongest.as_ref().zip(stack.cloned()) else {
            return Ok(());
        };
        let [standing, new] = [&stack, spec]
            .map(|it| self.value(strength, &Context::of_instance(it, row.entity)).on_grid());
        if new < standing { Err(Reason::Weaker.into()) } else { Ok(()) }
    }

    /// Merges the data of an application that is sure to land, and then evaluates its time.
    #[inline(never)]
    pub(super) fn work_out_ending(
        &mut self,
        spec: &mut Instance,
        def: &EffectDef,
        row: Row,
        time: Time,
    ) -> Ending {
        if !def.merged_data.is_empty() {
            self.merge_data(spec, def, row);
        }
        let (now, context) = (self.state.tick(), &Context::of_instance(spec, row.entity));
        let time = match (time, &def.duration) {
            (Time::Own, Duration::Timed(seconds)) => Time::Seconds(self.value(seconds, context)),
            (time, _) => time,
        };
        let extends =
            spec.serial != 0 && def.stacking.is_some_and(|it| it.duration == Restack::Extend);
        let least = u8::from(!extends);
        let own = match time {
            Time::Seconds(seconds) => {
                now + self.math.ticks(seconds, self.defs.library.tick_rate).max(least.into()) as u64
            }
            Time::Ticks(ticks) => now.saturating_add(ticks.max(least.into())).min(NEVER - 1),
            Time::Own | Time::Forever => NEVER,
        };
        let latest = def.max_duration.as_ref().map_or(NEVER, |it| self.deadline(it, context));
        let own = own.min(latest);
        spec.set_full_ticks(def, (own != NEVER).then(|| own - now));
        Ending { own, latest }
    }

    fn merge_data(&mut self, spec: &mut Instance, def: &EffectDef, row: Row) {
        let Some(stack) = self.state.get::<Instance>(row, spec.serial) else { return };
        let mut seen = Instance { level: stack.level, ..spec.clone() };
        let standing = stack.data().cloned().unwrap_or_default();
        let data = core::mem::replace(&mut seen.extra_mut().data, standing);
        let incoming =
            Delivery { sender: spec.source, channel: None, data, targets: Vec::new(), offer: None };
        let context = Context { heard: Some(&incoming), ..Context::of_instance(&seen, row.entity) };
        for &(name, value) in self.data(&def.merged_data, &context).as_slice() {
            spec.extra_mut().data.set(name, value);
        }
    }
}
