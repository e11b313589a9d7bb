//! The state machine of features.

use super::abilities::Ending;
use super::applying::refuse_if;
use super::effects::Removal;
use super::jobs::Job;
use super::script::Action;
use super::state::{Model, Owner, Reason, Request, Scope};

const RESTING: [&str; 7] =
    ["terminal", "uninstalled", "status_known", "installed", "registered", "loaded", "active"];
const UP: [&str; 13] = [
    "unknown_status",
    "checking_status",
    "status_known",
    "downloading",
    "installed",
    "mounting",
    "waiting_for_dependencies",
    "registering",
    "registered",
    "loading",
    "loaded",
    "activating",
    "active",
];
const DOWN: [&str; 13] = [
    "active",
    "deactivating",
    "loaded",
    "unloading",
    "registered",
    "unregistering",
    "unmounting",
    "installed",
    "releasing",
    "status_known",
    "uninstalling",
    "uninstalled",
    "terminal",
];

/// A state's place among the resting ones.
fn rank(state: &str) -> Option<usize> {
    RESTING.iter().position(|resting| *resting == state)
}

/// The lowest and the highest rank that will do.
type Range = (Option<usize>, Option<usize>);

#[derive(Debug, Clone, Copy)]
pub struct Progress {
    pub state: &'static str,
    /// The resting state that it is in or last left.
    rested: &'static str,
    goal: Option<Range>,
    parked: Option<Awaited>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Awaited {
    Dependencies,
    Game,
}

impl Progress {
    pub const START: Self = Self { state: UP[0], rested: UP[0], goal: None, parked: None };

    /// The next state on the way, unless it has arrived.
    fn next(&self) -> Option<&'static str> {
        let (low, high) = self.goal?;
        let after = |ladder: &[&'static str]| {
            Some(ladder[ladder.iter().position(|it| *it == self.state)? + 1])
        };
        match (self.state, rank(self.state)) {
            ("unknown_status", _) if low == rank("terminal") => Some("terminal"),
            (_, None) => after(&UP).or_else(|| after(&DOWN)),
            (_, here) if (low..=high).contains(&here) => None,
            ("terminal", _) => Some("unknown_status"),
            ("uninstalled", here) if here < low => Some("checking_status"),
            ("status_known", _) if high == rank("terminal") => Some("terminal"),
            (_, here) => after(if here < low { &UP } else { &DOWN }),
        }
    }

    /// The lowest rank at which it needs its dependencies.
    fn needs(&self) -> Option<usize> {
        match self.state {
            "activating" | "active" => rank("active"),
            "waiting_for_dependencies" | "registering" | "registered" | "loading" | "loaded" => {
                rank("registered")
            }
            _ => None,
        }
    }
}

impl<'r> Model<'r> {
    pub(super) fn is_feature_off(&self, feature: &Option<String>) -> bool {
        let usable = |name: &str| {
            matches!(self.features[name].state, "loaded" | "activating" | "active" | "deactivating")
        };
        feature.as_deref().is_some_and(|name| !usable(name))
    }

    fn progress_mut(&mut self, name: &str) -> &mut Progress {
        self.features.get_mut(name).expect("the feature is defined")
    }

    /// `to` is one state, or the two ends of a range.
    pub(super) fn request_state(&mut self, name: &'r str, to: &[String]) -> Result<(), Reason> {
        self.head_for(name, (rank(&to[0]), rank(&to[to.len() - 1])))?;
        self.wake_dependents();
        Ok(())
    }

    /// A dependent may have taken it past its `start` already.
    pub(super) fn start_feature(&mut self, name: &'r str, start: &[String]) -> Result<(), Reason> {
        if rank(self.features[name].rested) >= rank(&start[0]) {
            return Ok(());
        }
        self.request_state(name, start)
    }

    pub(super) fn feature_ready(&mut self, name: &'r str) {
        if self.progress_mut(name).parked.take_if(|awaited| *awaited == Awaited::Game).is_some() {
            self.advance(name);
            self.wake_dependents();
        }
    }

    pub(super) fn feature_failed(&mut self, name: &'r str) {
        if self.features[name].parked == Some(Awaited::Game) {
            self.fail(name);
            self.wake_dependents();
        }
    }

    pub(super) fn feature_cancel(&mut self, name: &'r str) {
        if self.features[name].parked.is_some() {
            self.fall_back(name);
            self.wake_dependents();
        }
    }

    fn head_for(&mut self, name: &'r str, (low, high): Range) -> Result<(), Reason> {
        let (low, high) = self.features[name]
            .goal
            .map_or((low, high), |goal| (low.max(goal.0), high.min(goal.1)));
        refuse_if(low > high, "busy")?;
        let mut dependents =
            self.rules.feature.iter().filter(|(_, it)| it.requires.iter().any(|it| it == name));
        refuse_if(
            dependents.any(|(dependent, _)| self.features[dependent.as_str()].needs() > high),
            "needed",
        )?;
        self.progress_mut(name).goal = Some((low, high));
        self.advance(name);
        Ok(())
    }

    fn advance(&mut self, name: &'r str) {
        while self.features[name].parked.is_none() {
            let Some(state) = self.features[name].next() else {
                return self.progress_mut(name).goal = None;
            };
            self.enter(name, state);
            if matches!(state, "waiting_for_dependencies" | "activating") {
                self.call_dependencies(name);
            } else {
                self.park_if_listed(name);
            }
        }
    }

    fn park_if_listed(&mut self, name: &str) {
        let listed =
            self.rules.feature[name].waits.iter().any(|step| step == self.features[name].state);
        self.progress_mut(name).parked = listed.then_some(Awaited::Game);
    }

    fn is_short(&self, dependency: &str, of: &str) -> bool {
        rank(self.features[dependency].rested) < self.features[of].needs()
    }

    fn call_dependencies(&mut self, name: &'r str) {
        let mut dependencies: Vec<_> = self.rules.feature[name].requires.iter().collect();
        dependencies.sort();
        for dependency in dependencies {
            let range = (self.features[name].needs(), rank("active"));
            if self.is_short(dependency, name) && self.head_for(dependency, range).is_err() {
                return self.fail(name);
            }
        }
        self.check_dependencies(name);
    }

    /// Goes on if every dependency has arrived, and fails if one never will.
    fn check_dependencies(&mut self, name: &'r str) {
        let short: Vec<_> =
            self.rules.feature[name].requires.iter().filter(|it| self.is_short(it, name)).collect();
        if short.is_empty() {
            self.park_if_listed(name);
        } else if short.iter().any(|dependency| self.features[dependency.as_str()].goal.is_none()) {
            self.fail(name);
        } else {
            self.progress_mut(name).parked = Some(Awaited::Dependencies);
        }
    }

    fn wake_dependents(&mut self) {
        // Each round settles at least one more link of the longest chain.
        for _ in &self.rules.feature {
            for name in self.rules.feature.keys() {
                if self.features[name.as_str()].parked == Some(Awaited::Dependencies) {
                    self.check_dependencies(name);
                    self.advance(name);
                }
            }
        }
    }

    fn fail(&mut self, name: &'r str) {
        self.report("feature_failed", None, name);
        self.fall_back(name);
    }

    fn fall_back(&mut self, name: &'r str) {
        let rested = self.features[name].rested;
        *self.progress_mut(name) = Progress { state: rested, rested, ..Progress::START };
        self.report("feature_state", None, name).detail = rested;
    }

    fn enter(&mut self, name: &'r str, state: &'static str) {
        let feature = &self.rules.feature[name];
        let requests = feature.add.iter().map(|add| Request {
            component: &add.component,
            archetype: &add.to,
            by_game: false,
        });
        let progress = self.progress_mut(name);
        let left = std::mem::replace(&mut progress.state, state);
        if rank(state).is_some() {
            progress.rested = state;
        }
        self.report("feature_state", None, name).detail = state;
        match (left, state) {
            ("registering", _) => self.run_feature_hook(&feature.on_register),
            ("loading", _) => self.run_feature_hook(&feature.on_load),
            ("activating", _) => {
                requests.for_each(|request| self.request_component(request));
                self.run_feature_hook(&feature.on_activate);
            }
            (_, "deactivating") => {
                self.run_feature_hook(&feature.on_deactivate);
                requests.for_each(|request| self.release_component(request));
            }
            (_, "unloading") => {
                self.run_feature_hook(&feature.on_unload);
                self.withdraw(name);
            }
            (_, "unregistering") => self.run_feature_hook(&feature.on_unregister),
            _ => {}
        }
        self.empty_queue();
    }

    fn run_feature_hook(&mut self, hook: &'r [Action]) {
        self.enqueue(Job::Hook(hook, Scope::new(Owner::Rules, None, None)));
        self.empty_queue();
    }

    /// Removes a feature's effects and cancels its abilities.
    fn withdraw(&mut self, name: &str) {
        for handle in self.find_effects(|_, it| it.spec.effect.feature.as_deref() == Some(name)) {
            self.end_effect(handle, Removal::Early);
        }
        for handle in self.find_runs(|_, run| run.ability.feature.as_deref() == Some(name)) {
            self.end_run(handle, Ending::Cancelled);
        }
        self.settle(None);
    }
}
