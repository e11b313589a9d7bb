//! Runs a check over seeded cases, and shrinks the first that fails.

use std::env;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

use proptest::test_runner::{Config, RngSeed};
use tickwright::{Frame, World};
use tickwright_testkit::{Case, Generator, Input, Playable, load};

pub type Verdict = Result<(), String>;

fn number_from_env(name: &str) -> Option<u64> {
    env::var(name)
        .ok()
        .map(|text| text.parse().unwrap_or_else(|_| panic!("{name} is not a number")))
}

/// The seeds of a test that plays `usual` cases by default.
pub fn seeds(usual: u64) -> Range<u64> {
    let first = number_from_env("TICKWRIGHT_SEED").unwrap_or(0);
    first..first + number_from_env("TICKWRIGHT_CASES").unwrap_or(usual)
}

/// The same two settings, for a test whose inputs proptest makes.
pub fn config(usual: u64) -> Config {
    let seeds = seeds(usual);
    let (cases, rng_seed) = ((seeds.end - seeds.start) as u32, RngSeed::Fixed(seeds.start));
    Config { cases, rng_seed, failure_persistence: None, ..Config::default() }
}

/// The cases here are only played, so they may hold mistakes.
pub fn generator() -> Generator {
    Generator::new().mistakes(true)
}

/// Checks a property of the kernel alone on a generator's cases, with every kind of command added.
pub fn check_all(generator: Generator, usual: u64, property: impl Fn(&Playable) -> Verdict) {
    for seed in seeds(usual) {
        check(&generator.case(seed), |case| {
            property(&case.playable().ok_or("the case is not playable")?.with_every_command())
        });
    }
}

pub fn check(case: &Case, property: impl Fn(&Case) -> Verdict) {
    let verdict = |case: &Case| {
        catch_unwind(AssertUnwindSafe(|| property(case)))
            .unwrap_or_else(|_| Err("it panics".into()))
    };
    if let Err(fault) = verdict(case) {
        if let Err(error) = load(case.rules()) {
            panic!("TICKWRIGHT_SEED={}: the rules do not load: {error}", case.seed());
        }
        if number_from_env("TICKWRIGHT_SHRINK") == Some(0) {
            panic!("TICKWRIGHT_SEED={}: {fault}\n\n{}", case.seed(), case.text());
        }
        // Shrinking can end at another fault.
        println!(
            "seed {}, before shrinking: {}",
            case.seed(),
            fault.split("\n\n").next().unwrap_or_default()
        );
        let small = case.shrink(|case| verdict(case).is_err());
        panic!(
            "TICKWRIGHT_SEED={}: {}\n\n{}",
            case.seed(),
            verdict(&small).unwrap_err(),
            small.text()
        );
    }
}

/// Fails with the first place at which two lists part.
pub fn same<T: PartialEq + std::fmt::Debug>(what: &str, left: &[T], right: &[T]) -> Verdict {
    match (0..left.len().max(right.len())).find(|&at| left.get(at) != right.get(at)) {
        Some(at) => {
            let [left, right] = [left, right].map(|list| &list[at..list.len().min(at + 3)]);
            Err(format!("{what}:\n  {left:?}\n  {right:?}"))
        }
        None => Ok(()),
    }
}

/// The whole state in words, a field to a line.
pub fn fields(world: &World) -> Vec<String> {
    let of = |owner| {
        let fields = world.fields(owner).into_iter();
        fields.map(move |field| format!("{owner:?}: {} = {}", field.path, field.value))
    };
    world.entities().map(Some).chain([None]).flat_map(of).collect()
}

/// Plays a case to a last step and returns its frames. `before` meddles before each input, and is
/// told how many have been fed.
pub fn frames(
    playable: &Playable,
    mut before: impl FnMut(&mut World, usize) -> Verdict,
) -> Result<Vec<Frame>, String> {
    let mut world = World::builder(&playable.rules).seed(playable.seed).history(u64::MAX).build();
    let mut frames = Vec::new();
    for (fed, input) in playable.inputs().chain([&Input::Step]).enumerate() {
        before(&mut world, fed)?;
        match input {
            Input::Step => frames.push(world.step().clone()),
            command => command.feed(&mut world),
        }
    }
    Ok(frames)
}

/// The frames of a case that nothing meddles with.
pub fn straight(playable: &Playable) -> Vec<Frame> {
    frames(playable, |_, _| Ok(())).unwrap()
}
