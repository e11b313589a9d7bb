//! Takes instances and runs out of the state. The caller settles afterwards.

use super::{
    Sim,
    jobs::{Caller, Job},
};
use crate::{
    event::Event,
    id::{EffectId, Handle},
    rules::defs::{EffectDef, Followed, HookId},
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

impl<'a> Sim<'a> {
    /// Reports each cue of an instance as added or removed.
    pub(super) fn report_cues(&mut self, row: Row, place: usize, on: bool) {
        let instance = &self.state.instances(row)[place];
        let (handle, source) = (Handle::new(row.entity, instance.serial), instance.source);
        for &cue in &self.defs.effects[instance.effect.index()].cues {
            self.events.push(match on {
                true => Event::CueAdded { handle, source, cue, level: instance.level },
                false => Event::CueRemoved { handle, source, cue },
            });
        }
    }

    #[inline(never)]
    pub(super) fn end_instance(&mut self, row: Row, place: usize, expired: bool) {
        let def = self.take_instance(row, place, expired);
        self.mark_holder(def, row);
    }

    /// Ends an instance, but leaves marking its holder to the caller.
    #[inline(always)]
    pub(super) fn take_instance(&mut self, row: Row, place: usize, expired: bool) -> &'a EffectDef {
        let Instance { serial, effect, source, on, announced, .. } =
            self.state.instances(row)[place];
        let def = &self.defs.effects[effect.index()];
        if announced && !def.cues.is_empty() {
            self.report_cues(row, place, false);
        }
        if def.plan.hooked {
            self.keep_for_hooks(def, row, place, expired);
        }
        self.state.remove::<Instance>(row, place);
        let handle = Handle::new(row.entity, serial);
        self.events.push(Event::EffectRemoved { handle, source, effect, expired });
        if !def.plan.own.is_empty() {
            self.stop_following((effect, def), Caller { row, serial, source });
        }
        if on {
            self.count_granted_tags(row, def, false);
        }
        if !def.abilities.is_empty() {
            self.recheck_own_runs(row);
        }
        def
    }

    /// Takes away what an instance with live expressions had beside its own record.
    #[inline(never)]
    fn stop_following(&mut self, (effect, def): (EffectId, &EffectDef), gone: Caller) {
        let row = gone.row;
        for slot in (0..def.plan.live.len() as u32).rev() {
            if let Some(place) = self.state.magnitude_place(row, gone.serial, slot) {
                self.state.remove::<Magnitude>(row, place);
            }
        }
        if def.plan.follows_of_source != Followed::default()
            && let Some(source) = self.state.row(gone.source).filter(|&it| it != row)
        {
            self.state.note_remote_followers(source, effect);
        }
    }

    #[inline(never)]
    fn keep_for_hooks(&mut self, def: &EffectDef, row: Row, place: usize, expired: bool) {
        let instance = self.state.instances(row)[place].clone();
        let hooks = [if expired { def.on_expire } else { def.on_remove }, def.on_end];
        let (caller, origin) = (Caller::of(row, &instance), instance.effect.into());
        let jobs = hooks.into_iter().flatten().map(|hook| (caller.job(hook), origin));
        self.work.settling.end_hooks.extend(jobs);
        self.work_to_finish().ended.keep_instance(Instance { expires: 0, ..instance });
    }

    /// Ends a run, if it has not ended already.
    pub(super) fn end_run(&mut self, row: Row, serial: u64, end: RunEnd) {
        let Some(place) = self.state.place::<Run>(row, serial) else { return };
        let run = &self.state.list::<Run>(row)[place];
        let (entity, target, ability) = (row.entity, run.target, run.ability);
        let def = &self.defs.abilities[ability.index()];
        // One that is cancelled may be in the middle of an action, which goes on reading it.
        if end != RunEnd::Finished || def.on_end.is_some() {
            let run = run.clone();
            self.work_to_finish().ended.keep_run(run);
        }
        self.state.remove::<Run>(row, place);
        self.events.push(match end {
            RunEnd::Finished => Event::AbilityEnded { entity, target, ability },
            _ => Event::AbilityCancelled { entity, target, ability },
        });
        self.grant_tags(row, &def.grants, false);
        let mut queue = |hook: Option<HookId>| {
            if let Some(hook) = hook {
                let job = Job::Ability { hook, row, serial, target };
                self.work.settling.end_hooks.push((job, ability.into()));
            }
        };
        if end == RunEnd::Cancelled {
            queue(def.on_cancel);
        }
        if end != RunEnd::Abandoned {
            queue(def.on_end);
        }
    }
}
