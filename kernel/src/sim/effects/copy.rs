//! Copies instances to another entity.

use alloc::vec::Vec;

use super::{Filter, Manner};
use crate::{
    id::Entity,
    num::Num,
    sim::{Refused, Sim},
    state::{Instance, NEVER, Time},
};

#[derive(Clone, Copy)]
pub(in crate::sim) struct Copying {
    pub to: Entity,
    /// The source of the copies, if not that of each original.
    pub source: Option<Entity>,
    pub max_duration: Option<Num>,
    pub moving: bool,
}

impl Sim<'_> {
    /// A copy that is refused is reported, and the others go on. The last refusal is the result.
    #[inline(never)]
    pub(in crate::sim) fn copy(
        &mut self,
        (on, by): (Entity, Entity),
        filter: Filter<'_>,
        copying: Copying,
    ) -> Result<(), Refused> {
        let (row, mut result) = (self.view().living(on)?, Ok(()));
        let mut refuse = |sim: &mut Self, refused, subject, source| {
            sim.report_refusal(refused, subject, copying.to, source);
            result = Err(Refused { is_reported: true, ..refused });
        };
        if let Err(refused) = self.view().living(copying.to) {
            refuse(self, refused, None, by);
            return result;
        }
        let most = copying.max_duration.map(|it| self.math.span(it, self.defs.library.tick_rate));
        let chosen = self.select(row, filter, |it| !self.view().effect(it).plan.cooldown);
        let originals: Vec<_> =
            chosen.iter().map(|&it| self.state.instances(row)[it].clone()).collect();
        let mut landed = Vec::new();
        for original in originals {
            let Instance { serial, effect, stacks, expires, .. } = original;
            let left = (expires != NEVER).then(|| expires.saturating_sub(self.state.tick()));
            let time = left.into_iter().chain(most).min().map_or(Time::Forever, Time::Ticks);
            let manner = Manner { time, has_snapshots: copying.source.is_none(), ..Manner::PLAIN };
            let spec = &mut self.application_like(&original, copying.source);
            match self.apply(spec, &manner, copying.to, stacks) {
                Ok(_) => landed.push(serial),
                Err(refused) => refuse(self, refused, Some(effect.into()), spec.source),
            }
        }
        if copying.moving {
            for serial in landed {
                if let Some(place) = self.state.place::<Instance>(row, serial) {
                    self.end_instance(row, place, false);
                }
            }
            self.settle(by);
        }
        result
    }

    fn application_like(&mut self, original: &Instance, source: Option<Entity>) -> Instance {
        let head = (original.effect, source.unwrap_or(original.source), original.level);
        let data = original.data().map_or(&[][..], |data| data.as_slice());
        let mut spec =
            self.defs.application(head, core::iter::empty(), data, &mut self.work.spare_extras);
        if source.is_none() {
            spec.frozen = original.frozen;
            if !original.vars().is_empty() {
                spec.extra_mut().vars = original.vars().into();
            }
        }
        spec
    }
}
