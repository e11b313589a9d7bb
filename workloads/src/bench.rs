//! Workloads that are one closure, which asserts as it goes.

use tickwright::{Command, Entity, Event, EventKind, Id, Rules, World};

use super::Workload;

/// A world with checksums on and a checkpoint at each tick, as a rollback game has it.
pub struct Bench {
    pub world: World,
}

impl Bench {
    pub fn new(rules: &str) -> Self {
        Self { world: World::new(&Rules::parse(&format!("tick_rate = 1\n{rules}")).unwrap()) }
    }

    pub fn id<I: Id>(&self, name: &str) -> I {
        self.world.rules().id(name).unwrap()
    }

    pub fn run(&mut self, command: Command) {
        self.world.run(command).unwrap();
    }

    pub fn spawn(&mut self, command: Command, count: usize) -> Vec<Entity> {
        (0..count).map(|_| self.world.spawn_with(command.clone()).unwrap()).collect()
    }

    #[track_caller]
    pub fn expect(&self, entity: Entity, attribute: &str, value: i32) {
        assert_eq!(self.world.get(entity, attribute), Some(value.into()), "{entity}.{attribute}");
    }

    /// Ends the tick, and counts its events of one kind.
    pub fn step(&mut self, kind: EventKind) -> usize {
        let events = self.world.step().events();
        let count = events.iter().map(Event::kind).filter(|&each| each == kind).count();
        self.world.checkpoint();
        count
    }

    /// Closes the frame of the setting up. `iteration` is given its number, from 1.
    pub fn repeat(mut self, iteration: impl FnMut(&mut Self, i32)) -> impl Workload {
        self.step(EventKind::Spawned);
        Repeated { bench: self, done: 0, iteration }
    }
}

struct Repeated<F> {
    bench: Bench,
    done: i32,
    iteration: F,
}

impl<F: FnMut(&mut Bench, i32)> Workload for Repeated<F> {
    fn run(&mut self, iterations: u64) {
        for _ in 0..iterations {
            self.done += 1;
            (self.iteration)(&mut self.bench, self.done);
        }
    }

    fn check(&mut self) {
        self.bench.world.validate().unwrap();
    }
}
