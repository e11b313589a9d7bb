//! The state machine of features.

use std::collections::VecDeque;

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
            self.fall_back(name, "failed");
        }
    }

    pub(super) fn feature_cancel(&mut self, name: &'r str) {
        if self.features[name].parked.is_some() {
            self.fall_back(name, "cancelled");
        }
    }

    fn head_for(&mut self, name: &'r str, (low, high): Range) -> Result<(), Reason> {
        let (low, high) = self.features[name]
            .goal
            .map_or((low, high), |goal| (low.max(goal.0), high.min(goal.1)));
        refuse_if(low > high, "busy")?;
        refuse_if(self.dependents(name).any(|it| self.features[it].needs() > high), "needed")?;
        self.progress_mut(name).goal = Some((low, high));
        self.advance(name);
        Ok(())
    }

    /// Moves a feature until it arrives, parks or fails.
    fn advance(&mut self, name: &'r str) {
        loop {
            if self.waits_for_dependencies(name) {
                self.call_dependencies(name);
            }
            let progress = self.features[name];
            if progress.parked.is_some() || progress.goal.is_none() {
                return;
            }
            match progress.next() {
                Some(state) => self.enter(name, state),
                None => return self.end_request(name, "reached"),
            }
        }
    }

    fn end_request(&mut self, name: &'r str, ending: &'static str) {
        let progress = self.progress_mut(name);
        (progress.goal, progress.parked) = (None, None);
        self.report("feature_request_ended", None, name).detail = ending;
    }

    fn park_if_listed(&mut self, name: &str) {
        let listed =
            self.rules.feature[name].waits.iter().any(|step| step == self.features[name].state);
        self.progress_mut(name).parked = listed.then_some(Awaited::Game);
    }

    /// The features that require this one, by name.
    fn dependents(&self, name: &'r str) -> impl Iterator<Item = &'r str> + use<'r> {
        let features = self.rules.feature.iter();
        let requiring = features.filter(move |(_, it)| it.requires.iter().any(|it| it == name));
        requiring.map(|(dependent, _)| dependent.as_str())
    }

    fn waits_for_dependencies(&self, name: &str) -> bool {
        self.features[name].parked == Some(Awaited::Dependencies)
    }

    /// Whether a dependency has yet to reach the state that its dependent needs.
    fn is_behind(&self, dependency: &str, dependent: &str) -> bool {
        rank(self.features[dependency].rested) < self.features[dependent].needs()
    }

    /// Moves each dependency that is behind, and lets the feature go on if then none is.
    fn call_dependencies(&mut self, name: &'r str) {
        let mut dependencies: Vec<_> = self.rules.feature[name].requires.iter().collect();
        dependencies.sort();
        for &dependency in &dependencies {
            let needed = self.features[name].needs();
            let on_its_way =
                self.features[dependency.as_str()].goal.is_some_and(|it| it.0 >= needed);
            if self.is_behind(dependency, name)
                && !on_its_way
                && self.head_for(dependency, (needed, rank("active"))).is_err()
            {
                self.fall_back(name, "failed");
            }
            if !self.waits_for_dependencies(name) {
                return;
            }
        }
        if !dependencies.iter().any(|dependency| self.is_behind(dependency, name)) {
            self.park_if_listed(name);
        }
    }

    /// Moves the features that waited for a dependency which has since arrived.
    fn wake_dependents(&mut self) {
        while let Some(name) = self.woken_features.pop_front() {
            self.advance(name);
        }
    }

    /// Returns a feature to where it last rested, and fails those that waited for it, nearest first.
    fn fall_back(&mut self, name: &'r str, ending: &'static str) {
        let mut falling = VecDeque::from([(name, ending)]);
        while let Some((name, ending)) = falling.pop_front() {
            let Progress { rested, goal: Some(_), .. } = self.features[name] else { continue };
            if ending == "failed" {
                self.report("feature_failed", None, name);
            }
            self.progress_mut(name).state = rested;
            self.report("feature_state", None, name).detail = rested;
            self.end_request(name, ending);
            let waited = |it: &&str| self.waits_for_dependencies(it) && self.is_behind(name, it);
            falling.extend(self.dependents(name).filter(waited).map(|it| (it, "failed")));
        }
    }

    fn enter(&mut self, name: &'r str, state: &'static str) {
        let (feature, left) = (&self.rules.feature[name], self.features[name].state);
        let requests = || {
            feature.add.iter().map(|add| Request {
                component: &add.component,
                archetype: &add.to,
                by_game: false,
            })
        };
        match left {
            "deactivating" => requests().for_each(|request| self.release_component(request)),
            "unloading" => self.withdraw(name),
            _ => {}
        }
        let progress = self.progress_mut(name);
        progress.state = state;
        if rank(state).is_some() {
            progress.rested = state;
        }
        match state {
            "waiting_for_dependencies" | "activating" => {
                progress.parked = Some(Awaited::Dependencies)
            }
            _ => self.park_if_listed(name),
        }
        self.report("feature_state", None, name).detail = state;
        if left == "activating" {
            self.request_components(&requests().collect::<Vec<_>>());
        }
        if matches!(left, "registering" | "activating") {
            let waiting = self.dependents(name).filter(|it| self.waits_for_dependencies(it));
            self.woken_features.extend(waiting.collect::<Vec<_>>());
        }
        let hook: &[Action] = match (left, state) {
            ("registering", _) => &feature.on_register,
            ("loading", _) => &feature.on_load,
            ("activating", _) => &feature.on_activate,
            (_, "deactivating") => &feature.on_deactivate,
            (_, "unloading") => &feature.on_unload,
            (_, "unregistering") => &feature.on_unregister,
            _ => &[],
        };
        self.enqueue(Job::hook(hook, Scope::new(Owner::Rules, None, None)));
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
