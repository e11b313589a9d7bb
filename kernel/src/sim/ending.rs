//! Takes instances and runs out of the state. The caller settles afterwards.

use super::{
    Sim,
    jobs::{Caller, Job},
};
use crate::{
    event::Event,
    id::Handle,
    state::{Instance, Magnitude, Row, Run},
};

/// How a run ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum RunEnd {
    Finished,
    Cancelled,
    /// Cancelled without hooks, because its chain was cut.
    Abandoned,
}

impl Sim<'_> {
    /// Reports each cue of an instance as added or removed.
    #[inline]
    pub(super) fn report_cues(&mut self, row: Row, place: usize, on: bool) {
        let instance = &self.state.instances(row)[place];
        let (handle, source) = (Handle::new(row.entity, instance.serial), instance.source);
        for &cue in &self.defs.effects[instance.effect.index()].cues {
            self.events.push(match on {
                true => Event::CueAdded { handle, source, cue },
                false => Event::CueRemoved { handle, source, cue },
            });
        }
    }

    pub(super) fn end_instance(&mut self, row: Row, place: usize, expired: bool) {
        if self.state.instances(row)[place].announced {
            self.report_cues(row, place, false);
        }
        let mut instance = self.state.remove::<Instance>(row, place);
        let Instance { serial, effect, source, .. } = instance;
        let def = &self.defs.effects[effect.index()];
        let handle = Handle::new(row.entity, serial);
        self.events.push(Event::EffectRemoved { handle, source, effect, expired });
        for slot in (0..def.plan.slots).rev() {
            if let Some(place) = self.state.magnitude_place(row, serial, slot) {
                self.state.remove::<Magnitude>(row, place);
            }
        }
        if instance.on {
            self.count_tags(row, &def.grants, false);
        }
        self.mark_holder(def, row);
        if def.plan.hooked {
            let hooks = [if expired { def.on_expire } else { def.on_remove }, def.on_end];
            let caller = Caller::of(row, &instance);
            let jobs = hooks.into_iter().flatten().map(|hook| (caller.job(hook), effect.into()));
            self.work.settling.farewells.extend(jobs);
            instance.expires = 0;
            self.leave().ended.instances.insert(serial, instance);
        }
    }

    /// Ends a run, if it has not ended already.
    pub(super) fn end_run(&mut self, row: Row, serial: u64, end: RunEnd) {
        let Some(place) = self.state.place::<Run>(row, serial) else { return };
        let run = self.state.remove::<Run>(row, place);
        let (entity, target, ability) = (row.entity, run.target, run.ability);
        let def = &self.defs.abilities[ability.index()];
        self.events.push(match end {
            RunEnd::Finished => Event::AbilityEnded { entity, target, ability },
            _ => Event::AbilityCancelled { entity, target, ability },
        });
        self.grant_tags(row, &def.grants, false);
        let hooks = match end {
            RunEnd::Finished => [None, def.on_end],
            RunEnd::Cancelled => [def.on_cancel, def.on_end],
            RunEnd::Abandoned => [None, None],
        };
        let job = |hook| (Job::Ability { hook, row, serial, target }, ability.into());
        self.work.settling.farewells.extend(hooks.into_iter().flatten().map(job));
        self.leave().ended.runs.insert(serial, run);
    }
}
