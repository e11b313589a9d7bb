//! The state machine of a feature. It moves one state at a time, so that `run` can empty the queue between.

use alloc::{collections::VecDeque, vec::Vec};

use FeatureState as S;

use super::{Refused, Sim, components::Requester, ending::RunEnd, jobs::Job};
use crate::{
    event::{Event, RequestEnding},
    id::{Entity, FeatureId},
    keyword::{FeatureState, Reason},
    state::{Feature, Instance, Parked, Row, Topic},
};

/// The resting state that a feature in this state needs its dependencies to have reached.
fn need(state: FeatureState) -> Option<FeatureState> {
    match state {
        S::WaitingForDependencies | S::Registering | S::Registered | S::Loading | S::Loaded => {
            Some(S::Registered)
        }
        S::Activating | S::Active => Some(S::Active),
        _ => None,
    }
}

/// The next state on the way to the nearest of `low..=high`; none once it is there.
fn next(state: FeatureState, low: FeatureState, high: FeatureState) -> Option<FeatureState> {
    let up = state < low;
    Some(match state {
        _ if (low..=high).contains(&state) => return None,
        S::Terminal => S::UnknownStatus,
        S::UnknownStatus if low == S::Terminal => S::Terminal,
        S::UnknownStatus => S::CheckingStatus,
        S::Uninstalled if up => S::CheckingStatus,
        S::StatusKnown if up => S::Downloading,
        S::Installed if up => S::Mounting,
        S::Registered if up => S::Loading,
        S::Loaded if up => S::Activating,
        S::Uninstalled => S::Terminal,
        S::StatusKnown if high == S::Terminal => S::Terminal,
        S::StatusKnown => S::Uninstalling,
        S::Installed => S::Releasing,
        S::Registered => S::Unregistering,
        S::Loaded => S::Unloading,
        S::Active => S::Deactivating,
        S::CheckingStatus | S::Releasing => S::StatusKnown,
        S::Downloading | S::Unmounting => S::Installed,
        S::Mounting => S::WaitingForDependencies,
        S::WaitingForDependencies => S::Registering,
        S::Registering | S::Unloading => S::Registered,
        S::Loading | S::Deactivating => S::Loaded,
        S::Activating => S::Active,
        S::Unregistering => S::Unmounting,
        S::Uninstalling => S::Uninstalled,
    })
}

impl Sim<'_> {
    fn feature(&self, id: FeatureId) -> Feature {
        *self.view().feature(id)
    }

    fn change_feature(&mut self, id: FeatureId, change: impl FnOnce(&mut Feature)) {
        self.state.edit(Row::WORLD, id.index(), change);
    }

    /// Gives a feature a destination, or narrows the one that it has.
    pub(super) fn aim_feature(
        &mut self,
        id: FeatureId,
        low: FeatureState,
        high: FeatureState,
    ) -> Result<(), Refused> {
        let feature = self.feature(id);
        let (low, high) =
            feature.goal.map_or((low, high), |goal| (low.max(goal.0), high.min(goal.1)));
        if feature.forbidden {
            return Err(Reason::Forbidden.into());
        }
        if low > high {
            return Err(Reason::Busy.into());
        }
        let needs_more = |&&dependent: &&FeatureId| {
            need(self.feature(dependent).state).is_some_and(|it| it > high)
        };
        if let Some(&dependent) = self.defs.plan.dependents[id.index()].iter().find(needs_more) {
            return Err(Reason::Needed.because_of(dependent));
        }
        self.change_feature(id, |feature| {
            (feature.goal, feature.error) = (Some((low, high)), None)
        });
        self.work_to_finish().moving.push_back(id);
        Ok(())
    }

    /// The game's answer to a parked feature.
    pub(super) fn answer_feature(&mut self, id: FeatureId, ready: bool) {
        match self.feature(id).parked {
            Parked::ForAnswer if ready => {
                self.change_feature(id, |feature| feature.parked = Parked::No);
                self.work_to_finish().moving.push_back(id);
            }
            Parked::ForAnswer => self.fall_back(id, RequestEnding::Failed, None),
            _ => {}
        }
    }

    pub(super) fn cancel_feature(&mut self, id: FeatureId) {
        if self.feature(id).parked != Parked::No {
            self.fall_back(id, RequestEnding::Cancelled, None);
        }
    }

    /// Lets features that were carried over from other rules catch up with what these say: one that need
    /// not wait any more goes on, and one that has gained a dependency brings that up.
    pub fn resume_features(&mut self) {
        for (id, def) in self.defs.names.ids::<FeatureId>().zip(&self.defs.features) {
            let Feature { state, rested, parked, .. } = self.feature(id);
            for (&dependency, needed) in def.requires.iter().zip(need(rested).iter().cycle()) {
                let other = self.feature(dependency);
                if !other.has_reached(*needed) && other.goal.is_none_or(|goal| goal.0 < *needed) {
                    // One that is forbidden or busy stays where it is.
                    _ = self.aim_feature(dependency, *needed, S::Active);
                    self.finish();
                }
            }
            if parked == Parked::ForAnswer && !def.waits.contains(&state) {
                self.answer_feature(id, true);
            } else if parked == Parked::ForDependencies {
                self.work_to_finish().moving.push_back(id);
            }
            self.finish();
        }
    }

    /// Takes one step with one feature. Returns false once none can move.
    pub(super) fn move_a_feature(&mut self) -> bool {
        let Some(&id) = self.work.moving.back() else { return false };
        let feature = self.feature(id);
        match (feature.goal, feature.parked) {
            (None, _) | (_, Parked::ForAnswer) => _ = self.work.moving.pop_back(),
            (_, Parked::ForDependencies) => self.call_dependencies(feature),
            (Some((low, high)), Parked::No) => match next(feature.state, low, high) {
                Some(state) => self.enter(id, feature.state, state),
                None => self.stop(id, RequestEnding::Reached),
            },
        }
        true
    }

    /// Sends the first dependency that is behind on its way; with none to send, waits or goes on.
    fn call_dependencies(&mut self, feature: Feature) {
        let (id, needed) = (feature.id, need(feature.state).unwrap_or(S::Registered));
        let def = &self.defs.features[id.index()];
        let mut waits = false;
        for &dependency in &def.requires {
            let other = self.feature(dependency);
            if other.has_reached(needed) {
                continue;
            }
            if other.goal.is_none_or(|(low, _)| low < needed) {
                if self.aim_feature(dependency, needed, S::Active).is_err() {
                    self.fall_back(id, RequestEnding::Failed, Some(dependency));
                }
                return;
            }
            waits = true;
        }
        if waits {
            self.work.moving.pop_back();
        } else {
            let parked =
                if def.waits.contains(&feature.state) { Parked::ForAnswer } else { Parked::No };
            self.change_feature(id, |feature| feature.parked = parked);
        }
    }

    fn enter(&mut self, id: FeatureId, left: FeatureState, state: FeatureState) {
        let def = &self.defs.features[id.index()];
        match left {
            S::Deactivating => {
                def.add.iter().for_each(|it| self.release(it.0, it.1, Requester::Feature))
            }
            S::Unloading => self.unload(id),
            _ => {}
        }
        self.change_feature(id, |feature| {
            feature.state = state;
            feature.rested = if state.is_resting() { state } else { feature.rested };
            feature.parked = match state {
                S::WaitingForDependencies | S::Activating => Parked::ForDependencies,
                _ if def.waits.contains(&state) => Parked::ForAnswer,
                _ => Parked::No,
            };
        });
        self.events.push(Event::FeatureState { feature: id, state });
        if left == S::Activating {
            let together = if self.defs.requests_in_turn { 1 } else { usize::MAX };
            def.add
                .chunks(together)
                .for_each(|requests| self.request(requests, Requester::Feature));
        }
        if matches!(left, S::Registering | S::Activating) {
            // At the front, so that they go on once everything that is moving has stopped.
            let waiting = self.waiting_dependents(id);
            waiting
                .into_iter()
                .for_each(|dependent| self.work_to_finish().moving.push_front(dependent));
        }
        let hook = match (left, state) {
            (S::Registering, _) => def.on_register,
            (S::Loading, _) => def.on_load,
            (S::Activating, _) => def.on_activate,
            (_, S::Deactivating) => def.on_deactivate,
            (_, S::Unloading) => def.on_unload,
            (_, S::Unregistering) => def.on_unregister,
            _ => None,
        };
        hook.into_iter().for_each(|hook| self.enqueue(Job::Feature(hook), id));
    }

    /// Removes the feature's effects and cancels its abilities, in one settling.
    fn unload(&mut self, id: FeatureId) {
        let entries = self.state.about(Topic::Feature(id));
        let found: Vec<_> = entries
            .filter_map(|(entity, serial)| Some((self.state.row(entity)?, serial)))
            .collect();
        for &(row, serial) in &found {
            if let Some(place) = self.state.place::<Instance>(row, serial) {
                self.end_instance(row, place, false);
            }
        }
        found.into_iter().for_each(|(row, serial)| self.end_run(row, serial, RunEnd::Cancelled));
        self.settle(Entity::NOBODY);
    }

    fn waiting_dependents(&self, id: FeatureId) -> Vec<FeatureId> {
        let dependents = self.defs.plan.dependents[id.index()].iter().copied();
        dependents
            .filter(|&dependent| self.feature(dependent).parked == Parked::ForDependencies)
            .collect()
    }

    fn stop(&mut self, id: FeatureId, ending: RequestEnding) {
        self.change_feature(id, |feature| (feature.goal, feature.parked) = (None, Parked::No));
        self.events.push(Event::FeatureRequestEnded {
            feature: id,
            state: self.feature(id).state,
            ending,
        });
    }

    /// Returns a feature to the resting state that it last left, and fails those that wait for it.
    fn fall_back(&mut self, id: FeatureId, ending: RequestEnding, dependency: Option<FeatureId>) {
        let mut falling = VecDeque::from([(id, ending, dependency)]);
        while let Some((id, ending, dependency)) = falling.pop_front() {
            let before = self.feature(id);
            if before.goal.is_none() {
                continue;
            }
            let (step, state) = (before.state, before.rested);
            let error = (ending == RequestEnding::Failed).then_some((step, dependency));
            self.change_feature(id, |feature| (feature.state, feature.error) = (state, error));
            self.events.extend(error.map(|_| Event::FeatureFailed {
                feature: id,
                step,
                dependency,
            }));
            self.events.push(Event::FeatureState { feature: id, state });
            self.stop(id, ending);
            let let_down = |&dependent: &FeatureId| {
                need(self.feature(dependent).state)
                    .is_some_and(|needed| !before.has_reached(needed))
            };
            let dependents = self.waiting_dependents(id).into_iter().filter(let_down);
            falling
                .extend(dependents.map(|dependent| (dependent, RequestEnding::Failed, Some(id))));
        }
    }
}
