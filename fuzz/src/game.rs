//! Plays steps in a world just as a scenario would, and watches for faults.

use std::collections::{BTreeMap, BTreeSet};

use tickwright::{AnyId, Entity, Event, Mode, Reason, Suite, World};

use crate::{
    fault::Fault,
    step::{Actor, Script, Step, Verb},
};

/// A run that has reported so many events has had its share of the time.
const MOST_EVENTS: usize = 100_000;
/// So has one whose summoned entities have been checked so often, between them.
const MOST_CHECKS: usize = 200_000;

/// What the events so far have shown.
#[derive(Default)]
pub struct Seen {
    events: usize,
    /// The effects that landed and the abilities that started.
    pub reached: BTreeSet<AnyId>,
    pub fault: Option<Fault>,
    /// The members of the cycle or chain that was cut.
    pub culprits: Vec<AnyId>,
}

impl Seen {
    fn note(&mut self, events: &[Event]) {
        self.events += events.len();
        for event in events {
            let (fault, culprits) = match event {
                Event::EffectApplied { .. } | Event::AbilityActivated { .. } => {
                    self.reached.extend(event.subject());
                    continue;
                }
                _ if self.fault.is_some() => continue,
                Event::CycleCut { members, .. } => {
                    (Fault::CycleCut, members.iter().map(|member| member.1).collect())
                }
                Event::ChainCut { chain, .. } => (Fault::ChainCut, chain.to_vec()),
                Event::Saturated => (Fault::Saturated, Vec::new()),
                Event::DivideByZero => (Fault::DivideByZero, Vec::new()),
                Event::Refused { reason: Reason::MissingData, .. } => {
                    (Fault::MissingData, Vec::new())
                }
                _ => continue,
            };
            (self.fault, self.culprits) = (Some(fault), culprits);
        }
    }
}

pub struct Game<'a> {
    suite: &'a Suite,
    pub world: World,
    cast: BTreeMap<Actor, Entity>,
    /// Those of the cast that the rules summoned.
    found: BTreeSet<Actor>,
    checks: usize,
    /// What has been played, with a wait cut short where the game ended.
    pub script: Script,
    pub seen: Seen,
}

impl<'a> Game<'a> {
    pub fn new(suite: &'a Suite, seed: u32) -> Self {
        let world = World::builder(suite.rules()).seed(seed.into()).checksums(false).build();
        let (script, mut seen) = (Script { seed, steps: Vec::new() }, Seen::default());
        seen.note(world.open_frame().events());
        Self {
            suite,
            world,
            cast: BTreeMap::new(),
            found: BTreeSet::new(),
            checks: 0,
            script,
            seen,
        }
    }

    /// Plays a script as far as its first fault, or a step that is out of place.
    pub fn of(suite: &'a Suite, script: &Script) -> Self {
        let mut game = Self::new(suite, script.seed);
        for step in &script.steps {
            if game.is_out_of_place(step) {
                break;
            }
            game.play(step.clone());
        }
        game
    }

    pub fn is_over(&self) -> bool {
        self.seen.fault.is_some() || self.seen.events > MOST_EVENTS || self.checks > MOST_CHECKS
    }

    pub fn entity(&self, actor: Option<Actor>) -> Entity {
        actor.and_then(|actor| self.cast.get(&actor).copied()).unwrap_or(Entity::NOBODY)
    }

    pub fn living(&self) -> Vec<Actor> {
        let living = self.cast.iter().filter(|(_, entity)| self.world.exists(**entity));
        living.map(|(&actor, _)| actor).collect()
    }

    /// The living that the game made itself, and not the rules.
    pub fn own(&self) -> Vec<Actor> {
        self.living().into_iter().filter(|actor| !self.found.contains(actor)).collect()
    }

    /// Whether a step is a spawn into a list that the rules keep, for which the invariants leave no room.
    /// A scenario may take that shortcut once, but a game does not overfill the list.
    pub fn is_out_of_place(&self, step: &Step) -> bool {
        let is_kept = |link| self.suite.rules().outside_links().all(|it| it != link);
        if step.spawns().is_none() || self.is_over() || !step.links.iter().any(|it| is_kept(it.0)) {
            return false;
        }
        let mut world = self.world.clone();
        _ = step.command(&self.world, |actor| self.entity(actor)).map(|it| world.run(it));
        self.suite.check(&world).is_err()
    }

    /// The living entities that are not of the cast, oldest first.
    pub fn strangers(&self) -> impl Iterator<Item = Entity> {
        let known: BTreeSet<_> = self.cast.values().collect();
        self.world.entities().filter(move |entity| !known.contains(entity))
    }

    pub fn play(&mut self, mut step: Step) {
        if self.is_over() {
            return;
        }
        if let Some(command) = step.command(&self.world, |actor| self.entity(actor)) {
            let known = self.world.open_frame().events().len();
            if let Some(first) = self.world.run(command).ok().and_then(|it| it.entity()) {
                self.cast.extend(step.newcomers().zip((first.to_bits()..).map(Entity::from_bits)));
            }
            self.seen.note(&self.world.open_frame().events()[known..]);
            self.check_invariants();
        } else if let Verb::Wait(ticks) = step.verb {
            step.verb = Verb::Wait(self.wait(ticks));
        } else if let Verb::Find(archetype, place) = step.verb {
            let fits = |&entity: &Entity| self.world.archetype(entity) == Some(archetype);
            let entity = self.strangers().filter(fits).nth(place);
            self.cast.extend(step.on.zip(entity));
            self.found.extend(step.on);
        }
        self.script.steps.push(step);
    }

    /// Gives the ticks that passed.
    fn wait(&mut self, ticks: u64) -> u64 {
        let start = self.world.tick();
        while self.world.tick() - start < ticks && !self.is_over() {
            let known = self.world.open_frame().events().len();
            self.seen.note(&self.world.step().events()[known..]);
            self.check_invariants();
        }
        self.world.tick() - start
    }

    /// As in a scenario, a fault in the events comes first.
    fn check_invariants(&mut self) {
        self.checks += self.world.entity_count().saturating_sub(self.cast.len());
        if self.seen.fault.is_none()
            && let Err(failure) = self.suite.check(&self.world)
        {
            let name = failure.invariant().unwrap_or_default().into();
            self.seen.fault = Some(Fault::Invariant { name });
        }
    }
}

/// Whether a script goes differently with rewinds or through snapshots. It is tested as a scenario,
/// so that the one that is saved fails in just the same way.
pub fn disagrees(suite: &Suite, script: &Script) -> bool {
    let tests = suite.with_text("fuzz", &script.scenario(suite, "fuzz"));
    let mut scenarios = tests.iter().flat_map(Suite::scenarios);
    scenarios.any(|it| it.test().is_err_and(|failure| failure.mode() != Mode::Straight))
}
