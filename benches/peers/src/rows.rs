//! The targets, and who races for each.

use std::thread;

use tickwright_workloads::plan::{Pace, Plan, Style};
use tickwright_workloads::{
    Buff, Checkpoints, Crowd, Dependent, Duels, MATCH, Opening, RecordedDuels, Rollback, Serving,
    Verify, Workload, growth,
};

use crate::alchemy::{self, Alchemy};
use crate::gauge::{self, Gauge};
use crate::peer::{Copies, Ticks};
use crate::race::{Contestant, enter, race};
use crate::report::Target::{AtLeast, AtMost, InInstructions};
use crate::report::{Figure, Row, Target};
use crate::stat::{self, GameStat};

/// Takes a number of rounds.
type Measure = fn(u16) -> Vec<Row>;

pub const MEASUREMENTS: &[(&str, Measure)] = &[
    ("game_churn", |rounds| ticks("game_churn", GAME_CHURN, 7.0, rounds)),
    ("game_all_fire", |rounds| {
        ticks("game_all_fire", Plan { pace: Pace::AllFire, ..GAME_CHURN }, 1.5, rounds)
    }),
    ("game_rollback", |rounds| rollback("game_rollback", GAME_CHURN, rounds)),
    ("unused_rules", unused_rules),
    ("churn", |rounds| ticks("churn", CHURN, 7.0, rounds)),
    ("all_fire", |rounds| ticks("all_fire", Plan { pace: Pace::AllFire, ..CHURN }, 2.0, rounds)),
    ("rollback", |rounds| rollback("rollback", CHURN, rounds)),
    ("buff", buff),
    ("dependent", dependent),
    ("idle", idle),
    ("scaling", scaling),
    ("checkpoint", checkpoint),
    ("memory", memory),
    ("allocations", allocations),
    ("verify", verify),
    ("replay_size", replay_size),
    ("simulate", simulate),
    ("load", load),
    ("migrate", migrate),
    ("traffic", traffic),
    ("serve", serve),
];

/// The size of crowd for which the targets are set.
const CROWD: usize = 10_000;
const CHURN: Plan = Plan { pace: Pace::Churn, style: Style::Bare, size: CROWD };
const GAME_CHURN: Plan = Plan { style: Style::Game, ..CHURN };

const OURS: &str = "Tickwright";
const ALCHEMY: &str = "bevy_alchemy";
const GAUGE: &str = "bevy_gauge";
const GAME_STAT: &str = "game_stat";

/// Races them all. The ratio is the second's time over the first's.
fn contest<const N: usize>(
    name: &'static str,
    target: Target,
    rounds: u16,
    contestants: [Contestant; N],
) -> Row {
    let (figures, ratio) = race(rounds, contestants);
    let ratio_of = format!("{} ÷ {}", figures[1].label, figures[0].label);
    Row::new(name, (ratio_of, ratio), target, figures)
}

fn ticks(name: &'static str, plan: Plan, least: f64, rounds: u16) -> Vec<Row> {
    let contestants = [
        enter(OURS, Crowd::new(plan)),
        enter(ALCHEMY, Ticks::<Alchemy>::new(plan)),
        enter(GAUGE, Ticks::<Gauge>::new(plan)),
        enter(GAME_STAT, Ticks::<GameStat>::new(plan)),
    ];
    vec![contest(name, AtLeast(least), rounds, contestants)]
}

fn rollback(name: &'static str, plan: Plan, rounds: u16) -> Vec<Row> {
    let contestants = [
        enter(OURS, Rollback::new(plan.style, plan.size)),
        enter(ALCHEMY, Copies::<Alchemy>::new(plan)),
        enter(GAUGE, Copies::<Gauge>::new(plan)),
        enter(GAME_STAT, Copies::<GameStat>::new(plan)),
    ];
    vec![contest(name, AtLeast(8.0), rounds, contestants)]
}

fn unused_rules(rounds: u16) -> Vec<Row> {
    let contestants = [
        enter("without", Crowd::new(GAME_CHURN)),
        enter("with 200 unused definitions", Crowd::with_unused_rules(GAME_CHURN)),
    ];
    vec![contest("unused_rules", AtMost(1.05), rounds, contestants)]
}

fn buff(rounds: u16) -> Vec<Row> {
    let contestants = [
        enter(OURS, Buff::default()),
        enter(GAUGE, gauge::Buff::new()),
        enter(ALCHEMY, alchemy::Buff::new()),
        enter(GAME_STAT, stat::Buff::new()),
    ];
    vec![contest("buff", AtLeast(2.0), rounds, contestants)]
}

fn dependent(rounds: u16) -> Vec<Row> {
    let contestants = [enter(OURS, Dependent::default()), enter(GAUGE, gauge::Dependent::new())];
    vec![contest("dependent", AtLeast(2.0), rounds, contestants)]
}

fn idle(rounds: u16) -> Vec<Row> {
    let contestants = [("idle", Pace::Idle), ("churn", Pace::Churn)]
        .map(|(label, pace)| enter(label, Crowd::new(Plan { pace, ..CHURN })));
    vec![contest("idle", AtLeast(50.0), rounds, contestants)]
}

fn scaling(rounds: u16) -> Vec<Row> {
    let sizes = [("10,000 entities", CROWD), ("100,000 entities", 10 * CROWD)];
    let churn = sizes.map(|(label, size)| enter(label, Crowd::new(Plan { size, ..CHURN })));
    let churn = contest("churn_scaling", InInstructions, rounds, churn);
    let rollback = sizes.map(|(label, size)| enter(label, Rollback::new(Style::Bare, size)));
    vec![churn, contest("rollback_scaling", InInstructions, rounds, rollback)]
}

fn checkpoint(rounds: u16) -> Vec<Row> {
    let contestants = [("1,000 entities", 1_000), ("100,000 entities", 100_000)]
        .map(|(label, size)| enter(label, Checkpoints::new(size)));
    vec![contest("checkpoint", InInstructions, rounds, contestants)]
}

fn verify(rounds: u16) -> Vec<Row> {
    let contestants = [
        enter("one match", Verify::new(MATCH)),
        enter("two on two threads", Twice(Verify::new(MATCH))),
    ];
    let ([one, two], ratio) = race(rounds, contestants);
    let speed = ("30 minutes ÷ one match".into(), MATCH as f64 / 60.0 / one.value);
    let gain = ("2 × one match ÷ two".into(), 2.0 / ratio);
    vec![
        Row::new("verify", speed, AtLeast(2000.0), [one]),
        Row::new("verify_two_cores", gain, AtLeast(1.7), [one, two]),
    ]
}

/// Verifies a file twice at once in each iteration, as a folder of two is on two cores.
struct Twice(Verify);

impl Workload for Twice {
    fn run(&mut self, iterations: u64) {
        for _ in 0..iterations {
            thread::scope(|scope| {
                // Counting is switched off for each thread by itself.
                scope.spawn(|| allocation_counter::opt_out(|| self.0.once()));
                self.0.once();
            });
        }
    }
}

fn replay_size(_: u16) -> Vec<Row> {
    let mut replay = Verify::new(MATCH);
    replay.run(1);
    // A replay without ticks is the rules and the start.
    let frames = (replay.bytes() - Verify::new(0).bytes()) as f64;
    let (ticks, commands) = (MATCH as f64, replay.commands() as f64);
    let ratio =
        ("bytes ÷ (5 × ticks + 12 × commands)".into(), frames / (5.0 * ticks + 12.0 * commands));
    let figures = [
        Figure::new("frames", frames, "B"),
        Figure::new("lasting", ticks, "ticks"),
        Figure::new("holding", commands, "commands"),
    ];
    vec![Row::new("replay_size", ratio, AtMost(1.0), figures)]
}

fn simulate(rounds: u16) -> Vec<Row> {
    let contestants =
        [enter("verify 10 duels", RecordedDuels::new(10)), enter("simulate them", Duels::new(10))];
    vec![contest("simulate", AtMost(2.0), rounds, contestants)]
}

fn load(rounds: u16) -> Vec<Row> {
    let contestants = [("1,000 effects", 1_000), ("10,000 effects", 10_000)]
        .map(|(label, size)| enter(label, growth::load(size)));
    vec![contest("load", InInstructions, rounds, contestants)]
}

fn migrate(rounds: u16) -> Vec<Row> {
    let contestants =
        [enter("restore", Opening::restore(CROWD)), enter("migrate", Opening::migrate(CROWD))];
    vec![contest("migrate", AtMost(3.0), rounds, contestants)]
}

fn traffic(_: u16) -> Vec<Row> {
    let row = |name, limit: f64, figures: Vec<Figure>| {
        let most = figures.iter().map(|it| it.value).fold(0.0, f64::max);
        Row::new(name, (format!("bytes ÷ {limit}"), most / limit), AtMost(1.0), figures)
    };
    let (join, all) = Serving::new(1_000).traffic(None);
    let some = [("of 1,000", 1_000), ("of 100,000", 100_000)].map(|(label, size)| {
        Figure::new(label, Serving::new(size).traffic(Some(50)).1 as f64, "B/s")
    });
    vec![
        row("traffic_all", 30_000.0, vec![Figure::new("sees 1,000", all as f64, "B/s")]),
        row("traffic_50", 2_000.0, some.into()),
        row("traffic_join", 40_000.0, vec![Figure::new("sees 1,000", join as f64, "B")]),
    ]
}

fn serve(rounds: u16) -> Vec<Row> {
    let contestants = [
        enter("no client", Serving::new(1_000)),
        enter("64 clients", Serving::with_clients(1_000)),
    ];
    vec![contest("serve", AtMost(4.0), rounds, contestants)]
}

/// What `figure` makes of each contestant's `churn`, ours first.
fn of_each_churn(
    figure: fn(&'static str, &dyn Fn() -> Box<dyn Workload>) -> Figure,
) -> [Figure; 4] {
    [
        figure(OURS, &|| Box::new(Crowd::new(CHURN))),
        figure(ALCHEMY, &|| Box::new(Ticks::<Alchemy>::new(CHURN))),
        figure(GAUGE, &|| Box::new(Ticks::<Gauge>::new(CHURN))),
        figure(GAME_STAT, &|| Box::new(Ticks::<GameStat>::new(CHURN))),
    ]
}

fn memory(_: u16) -> Vec<Row> {
    let figures = of_each_churn(|label, build| {
        let mut crowd = None;
        let heap = allocation_counter::measure(|| crowd = Some(build()));
        crowd.unwrap().check();
        Figure::new(label, heap.bytes_current as f64 / CROWD as f64, "B")
    });
    let ratio = ("bytes an entity ÷ 1,024".into(), figures[0].value / 1024.0);
    vec![Row::new("memory", ratio, AtMost(1.0), figures)]
}

fn allocations(_: u16) -> Vec<Row> {
    const TICKS: u64 = 500;
    let figures = of_each_churn(|label, build| {
        let mut crowd = build();
        crowd.run(TICKS);
        let heap = allocation_counter::measure(|| crowd.run(TICKS));
        crowd.check();
        Figure::new(label, heap.count_total as f64 / TICKS as f64, "a tick")
    });
    let ratio = ("allocations ÷ ticks".into(), figures[0].value);
    vec![Row::new("allocations", ratio, AtMost(0.0), figures)]
}
