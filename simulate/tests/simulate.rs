//! Simulations with known answers, and the promise that how they are split never shows.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use tickwright::Suite;
use tickwright_simulate::{Error, Report, Simulation, SimulationBuilder, Sweep, Tally};

/// `Damage` is one die and the hero's Power; `Crit` holds one time in four.
const DICE: &str = r#"
attribute = { Damage = {}, Power = { base = 10 }, Luck = { base = 0.25, max = 1 }, Crits = {} }
effect.Hit.data = { Sides = 6 }
effect.Hit.execute = [
  { attribute = "Damage", add = "roll(1, data.Sides) + 2 * source.Power" },
  { attribute = "Crits", add = "random() < source.Luck" },
]
[[scenario]]
name = "swing"
balance = ["mean(Damage) < 25", "min(Damage) >= 21 and runs > timeouts"]
script = [
  { spawn = "hero" },
  { apply = "Hit", on = "hero" },
  { measure = { Damage = "hero.Damage", Crit = "hero.Crits" } },
]
"#;

fn builder(text: &str) -> SimulationBuilder {
    Simulation::builder(&Suite::parse(text).unwrap().scenarios()[0])
}

fn run(builder: SimulationBuilder) -> Report {
    builder.build().unwrap().run().unwrap()
}

fn sweep(text: &str) -> Sweep {
    text.parse().unwrap()
}

/// A tally after each way to split the runs.
fn split_every_way(simulation: &Simulation) -> Vec<Tally> {
    let in_slices = |size: u64| {
        let mut tally = simulation.tally();
        while let Some(runs) = simulation.pending(&tally) {
            simulation.play(&mut tally, runs.start..runs.end.min(runs.start + size)).unwrap();
        }
        tally
    };
    let on_threads = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let (mut tally, stop) = (simulation.tally(), AtomicBool::new(false));
        while let Some(runs) = simulation.pending(&tally) {
            pool.install(|| simulation.play_in_parallel(&mut tally, runs, &stop, || ())).unwrap();
        }
        tally
    };
    let mut all = vec![in_slices(1 << 40), in_slices(7), on_threads(5)];
    if simulation.shard(0, 1).is_ok() {
        let mut merged = simulation.tally();
        for index in [2, 0, 1] {
            let mut part = simulation.tally();
            simulation.play(&mut part, simulation.shard(index, 3).unwrap()).unwrap();
            merged.merge(&Tally::from_bytes(&part.to_bytes()).unwrap()).unwrap();
        }
        all.push(merged);
    }
    assert!(all.iter().all(|it| it.to_bytes() == all[0].to_bytes()));
    all
}

#[test]
fn a_die_has_its_mean_spread_and_quartiles_and_its_seeds_replay() {
    let report = run(builder(DICE).runs(1_500));
    let (damage, crit) = (&report.variants[0].measures[0], &report.variants[0].measures[1]);
    let (low, high) = (damage.low.unwrap(), damage.high.unwrap());
    // The variance of a die is 35 ÷ 12.
    assert!(low < 23.5 && 23.5 < high && ((high - low) / 2.0 - 0.0865).abs() < 0.003);
    assert!(crit.low.unwrap() < 0.25 && 0.25 < crit.high.unwrap());
    assert_eq!([damage.min, damage.q1, damage.q3, damage.max], [21.0, 22.0, 25.0, 26.0].map(Some));
    let histogram = damage.histogram.as_ref().unwrap();
    assert_eq!((histogram.from, histogram.width, histogram.counts.len()), (21.0, 1.0, 6));
    assert_eq!(histogram.counts.iter().sum::<u64>(), 1_500);
    let (suite, seeds) = (Suite::parse(DICE).unwrap(), damage.seeds.unwrap());
    for (seed, value) in
        [(seeds.worst, damage.min), (seeds.median, damage.median), (seeds.best, damage.max)]
    {
        let (_, again) = suite.scenarios()[0].with_seed(seed).play_and_measure(|_, _| ()).unwrap();
        assert_eq!(again.values[0].map(|it| it.to_f64()), value);
    }
}

#[test]
fn neighbouring_seeds_give_independent_intervals_that_cover_the_mean() {
    let builder = builder(DICE).runs(10);
    let covers = |&seed: &u64| {
        let report = run(builder.clone().seed(seed));
        let damage = &report.variants[0].measures[0];
        damage.low.unwrap() <= 23.5 && 23.5 <= damage.high.unwrap()
    };
    let covering = (0..300).filter(covers).count();
    assert!((273..=295).contains(&covering), "{covering} of 300");
    let [one, two] = [1, 2].map(|seed| builder.clone().seed(seed).build().unwrap());
    assert!((0..100).all(|a| (0..100).all(|b| one.seed_of(a) != two.seed_of(b))));
}

#[test]
fn variants_share_seeds_so_a_difference_has_none_of_their_noise() {
    let sweeps = builder(DICE).vary(sweep("attribute.Power.base=10,12"));
    let report = run(sweeps.vary(sweep("attribute.Luck.base=0.25,1")).runs(40));
    let values: Vec<_> =
        report.variants.iter().map(|it| (it.values[0].1, it.values[1].1)).collect();
    assert_eq!(values, [(10.0, 0.25), (10.0, 1.0), (12.0, 0.25), (12.0, 1.0)]);
    for (variant, wanted) in report.variants.iter().zip([0.0, 0.0, 4.0, 4.0]) {
        let found = variant.measures[0].difference.unwrap();
        assert_eq!((found.mean, found.low, found.high), (wanted, Some(wanted), Some(wanted)));
        assert_eq!([variant.balance[0].ok, variant.balance[1].ok], [wanted == 0.0, true]);
    }
    let crits = report.variants[1].measures[1].difference.unwrap();
    assert!(crits.low.unwrap() < 0.75 && 0.75 < crits.high.unwrap() && !report.is_balanced());
}

#[test]
fn older_rules_come_first_are_not_judged_and_may_lack_the_scenario() {
    let old = DICE.replace("base = 10", "base = 20");
    let reordered = old.replace("{ Damage = \"hero", "{ Other = 1, Damage = \"hero");
    for old in [old.split("[[").next().unwrap(), &reordered] {
        let report = run(builder(DICE).runs(20).against(&Suite::parse(old).unwrap()));
        let [old, new] = &report.variants[..] else { panic!() };
        assert_eq!((&*old.name, &*new.name, report.is_balanced()), ("old", "new", true));
        assert_eq!(new.measure("damage").unwrap().difference.unwrap().mean, -20.0);
    }
    let unfit = builder(DICE).against(&Suite::parse("").unwrap()).build().unwrap_err();
    assert!(unfit.to_string().contains("`old` does not load"), "{unfit}");
}

#[test]
fn a_weight_is_what_one_point_gives() {
    let weigh =
        |all: &[&str]| all.iter().fold(builder(DICE), |it, stat| it.weigh(stat.parse().unwrap()));
    let report = run(weigh(&["HERO.power", "hero.Power=-5", "hero.Luck"]).runs(300));
    let steps: Vec<_> = report.weights.iter().map(|it| (&*it.stat, it.step)).collect();
    assert_eq!(steps, [("hero.Power", 1.0), ("hero.Power", -5.0), ("hero.Luck", 0.1)]);
    assert!(report.weights[..2].iter().all(|it| it.measures[0].1.mean == 2.0));
    let crits = report.weights[2].measures[1].1;
    assert!(crits.low.unwrap() < 1.0 && 1.0 < crits.high.unwrap() && crits.low.unwrap() > 0.3);
    for (stat, wanted) in
        [("hero.Luck=1", "from 0.25 to 1"), ("ogre.Power", "it has hero"), ("hero.Powr", "Powr")]
    {
        let error = weigh(&[stat]).build().unwrap_err().to_string();
        assert!(error.contains(wanted), "{error}");
    }
}

#[test]
fn slices_threads_and_shards_give_the_same_bytes() {
    let simulation = builder(DICE).vary(sweep("effect.Hit.data.Sides=6,1000000")).runs(100);
    assert_eq!(split_every_way(&simulation.build().unwrap())[0].runs(), 100);
}

#[test]
fn a_tolerance_stops_at_one_run_however_it_is_split() {
    let text = DICE.replace("Crit = \"hero.Crits\"", "Never = 0");
    let simulation = builder(&text).until_error("1.2%".parse().unwrap()).build().unwrap();
    let report = simulation.report(&split_every_way(&simulation)[0]).unwrap();
    // The die is known sooner, but it takes 306 runs to bound what has never happened.
    assert_eq!((report.runs, report.complete, report.precise), (316, true, Some(true)));
    let capped = run(builder(DICE).until_error("0.0001".parse().unwrap()).runs(105));
    assert_eq!((capped.runs, capped.complete, capped.precise), (105, true, Some(false)));
}

#[test]
fn the_first_failing_run_is_reported_and_nothing_is_averaged() {
    for step in [
        "{ expect = 'hero.Damage + hero.Crits < 27' }",
        "{ measure = { X = '1 / (27 - hero.Damage - hero.Crits)' } }",
    ] {
        let text = DICE.replace("  { measure", &format!("{step},\n{{ measure"));
        let simulation = builder(&text).runs(200).build().unwrap();
        let Err(Error::Failed(failed)) = simulation.report(&split_every_way(&simulation)[0]) else {
            panic!("no run failed");
        };
        let suite = Suite::parse(&text).unwrap();
        let fails = |&run: &u64| {
            suite.scenarios()[0].with_seed(simulation.seed_of(run)).play(|_, _| ()).is_err()
        };
        assert_eq!(
            ((0..200).find(fails), failed.seed),
            (Some(failed.run), simulation.seed_of(failed.run))
        );
    }
}

#[test]
fn a_tally_refuses_runs_twice_strangers_and_damage_and_can_be_stopped() {
    let simulation = builder(DICE).runs(1_000).build().unwrap();
    let (mut tally, stop, done) = (simulation.tally(), AtomicBool::new(false), AtomicU64::new(0));
    let progress = || _ = stop.fetch_or(done.fetch_add(1, Relaxed) == 5, Relaxed);
    simulation.play_in_parallel(&mut tally, 0..1_000, &stop, progress).unwrap();
    let report = simulation.report(&tally).unwrap();
    assert!(report.runs == done.load(Relaxed) && report.runs < 1_000 && !report.complete);

    assert!(matches!(tally.merge(&tally.clone()), Err(Error::Repeated(_))));
    assert!(matches!(simulation.play(&mut tally, 0..1_000), Err(Error::Repeated(_))));
    assert!(simulation.play(&mut tally, 1_000..1_001).is_err());
    let others =
        [builder(DICE).seed(1), builder(DICE).runs(999), builder(&DICE.replace("hero.Crits", "1"))];
    for other in others {
        assert!(matches!(
            tally.merge(&other.build().unwrap().tally()),
            Err(Error::OtherSimulation)
        ));
    }
    let bytes = tally.to_bytes();
    assert!((0..bytes.len()).all(|length| Tally::from_bytes(&bytes[..length]).is_err()));
}

#[test]
fn what_happened_is_counted_by_entity_and_cause() {
    let report = run(builder(r#"
        tick_rate = 10
        attribute.Health = { base = 1000 }
        effect.Hit.execute = [{ attribute = "Health", add = -30 }]
        effect.Burn = { duration = 2, period = 1, execute = [{ attribute = "Health", add = -5 }] }
        effect.Calm = { duration = "infinite", while = "target.Health > 950" }
        effect.Fading = { duration = 1, on_expire = [{ despawn = "target" }] }
        archetype.Wolf = { attributes = { Health = 9 }, effects = ["Fading"] }
        ability.Bolt = { cooldown = 4, script = [{ apply = "Hit" }, { apply = "Burn" }] }
        ability.Howl = { cooldown = 5, script = [{ summon = "Wolf", do = [{ set = "Health", add = 1 }] }] }
        [[scenario]]
        name = "hunt"
        script = [
          { spawn = "mage" }, { spawn = "ogre" }, { apply = "Calm", on = "ogre" },
          { grant = "Bolt", on = "mage" }, { grant = "Howl", on = "mage" },
          { bot = "mage", every = 1, try = [{ activate = "Bolt", on = "ogre" }, { activate = "Howl" }] },
          { wait_until = "ogre.Health < 0", timeout = 9.9 },
          { apply = "Hit", on = "ogre", by = "mage" },
          { measure = { Lost = "1000 - ogre.Health" } },
          { measure = { Never = 1 }, when = false },
        ]
    "#).runs(3));
    let it = &report.variants[0];
    let changes = it.changes.iter().map(|it| {
        (&*it.entity, it.cause, it.name.as_deref().unwrap(), it.count, it.gained - it.lost)
    });
    // The last period of the burn would come a tick after the script's end.
    let wanted = [
        ("ogre", "ability", "Bolt", 3.0, -90.0),
        ("ogre", "command", "Hit", 1.0, -30.0),
        ("ogre", "period", "Burn", 5.0, -25.0),
        ("Wolf", "ability", "Howl", 2.0, 2.0),
    ];
    assert_eq!(changes.collect::<Vec<_>>(), wanted);
    assert_eq!((it.timeouts, it.measures[0].mean, it.measures[1].mean), (3, Some(145.0), None));
    let uptimes: Vec<_> =
        it.uptimes.iter().map(|it| (&*it.entity, &*it.effect, it.share)).collect();
    assert_eq!(
        uptimes,
        [("ogre", "Burn", 59.0 / 99.0), ("ogre", "Calm", 40.0 / 99.0), ("Wolf", "Fading", 1.0)]
    );
    let casts: Vec<_> = it.casts.iter().map(|it| (&*it.ability, it.count)).collect();
    assert_eq!(casts, [("Bolt", 3.0), ("Howl", 2.0)]);
    let refusals = it.refusals.iter().map(|it| (it.name.as_deref().unwrap(), it.reason, it.count));
    assert_eq!(
        refusals.collect::<Vec<_>>(),
        [("Bolt", "cooldown", 7.0), ("Howl", "cooldown", 5.0)]
    );
}

#[test]
fn a_summons_leaves_its_group_when_the_script_finds_it() {
    let text =
        "attribute.Health = {}\narchetype.Wolf.attributes.Health = 9\n[[scenario]]\nname = 'it'
        script = [
          { spawn = 'mage' },
          { summon = 'Wolf', by = 'mage', do = [{ set = 'Health', add = 1 }] },
          { wait = 0.1 },
          { find = 'pet', archetype = 'Wolf' },
          { set = 'Health', on = 'pet', add = 2 },
        ]";
    let report = run(builder(text).runs(1));
    let gains: Vec<_> =
        report.variants[0].changes.iter().map(|it| (&*it.entity, it.gained)).collect();
    assert_eq!(gains, [("pet", 2.0), ("Wolf", 1.0)]);
}

#[test]
fn a_balance_that_lacks_its_figure_does_not_hold() {
    let text = DICE.replace("mean(Damage) < 25", "low(Damage) < 25");
    assert!(
        !run(builder(&text).runs(1)).is_balanced() && run(builder(&text).runs(9)).is_balanced()
    );
}

#[test]
fn a_range_has_the_numbers_that_one_would_write_and_nonsense_is_refused() {
    assert_eq!(sweep("a=0.1..0.3:0.1,7,2..-1"), sweep("a=0.1,0.2,0.3,7,2,1,0,-1"));
    for text in
        ["a", "a=", "a=1,,2", "a=x", "a=0.1..0.5", "a=1..2:0", "a=0..2000000000", "a=0..1:0.00001"]
    {
        assert!(text.parse::<Sweep>().is_err(), "{text}");
    }
    let wide = builder(DICE).vary(sweep("tick_rate=1..100"));
    for builder in [
        builder(DICE).runs(0),
        wide.clone().vary(sweep("attribute.Power.base=1..11")),
        wide.vary(sweep("TICK_RATE=1")),
    ] {
        assert!(matches!(builder.build(), Err(Error::Invalid(_))));
    }
}

#[test]
fn names_stay_text_in_the_table_and_the_page() {
    let text = r#"
        attribute.Power = { base = 1 }
        [[scenario]]
        name = "<script>&"
        script = [{ spawn = '=1+1,"<b>' }, { measure = { 007 = 1, true = 2 } }]
    "#;
    let report = run(builder(text).runs(2).weigh("=1+1,\"<b>.Power=1".parse().unwrap()));
    let (csv, page) = (report.to_csv(), report.to_html());
    assert!(
        csv.contains("\nbase,'true,2,") && csv.contains("\n\"'=1+1,\"\"<b>.Power+1\",'007,2,"),
        "{csv}"
    );
    assert!(
        !page.contains("<script")
            && !page.contains("<b>")
            && page.contains("&#60;script&#62;&#38;")
    );
}
