//! The arena's duel: simulated, and verified from the replays of the same runs.

use std::io::Cursor;

use tickwright::{Scenario, Suite};
use tickwright_replay::{Player, Recorder};
use tickwright_simulate::{Report, Simulation};

use super::Workload;
use crate::arena;

fn duel(runs: usize) -> (Scenario, Simulation) {
    let suite = Suite::load(arena::FOLDER).unwrap();
    let scenario = suite.scenarios().iter().find(|it| it.name() == "duel").unwrap();
    (scenario.clone(), Simulation::builder(scenario).runs(runs as u64).build().unwrap())
}

/// `simulate`: so many runs on one thread, with their bots, invariants and all that is tallied.
pub struct Duels {
    scenario: Scenario,
    simulation: Simulation,
    report: Option<Report>,
}

impl Duels {
    /// Each iteration plays so many.
    pub fn new(runs: usize) -> Self {
        let (scenario, simulation) = duel(runs);
        Self { scenario, simulation, report: None }
    }
}

impl Workload for Duels {
    fn run(&mut self, iterations: u64) {
        let mut last = None;
        for _ in 0..iterations {
            let tally = last.insert(self.simulation.tally());
            self.simulation.play(tally, 0..self.simulation.runs()).unwrap();
            assert_eq!(tally.runs(), self.simulation.runs());
        }
        self.report = last.map(|it| self.simulation.report(&it).unwrap()).or(self.report.take());
    }

    fn check(&mut self) {
        let seconds = self.report.as_ref().unwrap().variants[0].measure("Seconds").unwrap();
        let longest = self.scenario.with_seed(seconds.seeds.unwrap().best);
        let ticks = longest.play_and_measure(|_, _| ()).unwrap().1.ticks;
        assert_eq!((seconds.max.unwrap() * 60.0).round(), ticks as f64);
    }
}

/// `verify_duels`: the frames of those runs. Their replays are in memory and open, with their rules loaded.
pub struct RecordedDuels {
    /// Each with its final checksum.
    replays: Vec<(Player<Cursor<Vec<u8>>>, u64)>,
}

impl RecordedDuels {
    /// Each iteration verifies so many.
    pub fn new(runs: usize) -> Self {
        let (scenario, simulation) = duel(runs);
        let record = |run| {
            let mut recorder = None;
            let played =
                scenario.with_seed(simulation.seed_of(run)).play(|world, frame| match frame {
                    None => recorder = Some(Recorder::new(Vec::new(), world).unwrap()),
                    Some(frame) => recorder.as_mut().unwrap().record(frame).unwrap(),
                });
            let replay = Cursor::new(recorder.unwrap().finish().unwrap());
            (Player::with_rules(replay, scenario.rules()).unwrap(), played.unwrap().checksum())
        };
        Self { replays: (0..runs as u64).map(record).collect() }
    }
}

impl Workload for RecordedDuels {
    fn run(&mut self, iterations: u64) {
        for _ in 0..iterations {
            for (player, checksum) in &mut self.replays {
                assert_eq!(player.seek(0).unwrap().entity_count(), 0);
                assert_eq!(player.verify().unwrap().checksum, *checksum);
            }
        }
    }
}
