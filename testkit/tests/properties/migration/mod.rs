//! The promises of `docs/saves.md`, on generated rules, patches and play.

mod any_patch;
mod cycles;
mod identity;
mod kept;
mod stored_commands;
mod stored_specs;
mod travel;
mod unused;

use tickwright::{Event, Frame, Rules, World};
use tickwright_testkit::{Edit, Input, Patched, Playable};
use toml::{Table, Value};

use crate::cases::{Verdict, check, generator, seeds};

/// A world in the middle of a case.
struct Moment<'a> {
    world: World,
    /// The inputs that are still to come.
    rest: Vec<&'a Input>,
    /// Whether a cycle has been cut so far.
    has_cut: bool,
}

/// Some moments of a case, evenly spread.
fn moments(playable: &Playable, count: usize) -> Vec<Moment<'_>> {
    let inputs: Vec<_> = playable.inputs().collect();
    let (mut world, mut has_cut, mut moments) = (playable.world(), false, Vec::new());
    for (at, input) in inputs.iter().enumerate() {
        input.feed(&mut world);
        has_cut |= cuts(world.open_frame()) || world.last_frame().is_some_and(cuts);
        if (at + 1) * count / inputs.len() > at * count / inputs.len() {
            moments.push(Moment { world: world.clone(), rest: inputs[at + 1..].to_vec(), has_cut });
        }
    }
    moments
}

fn cuts(frame: &Frame) -> bool {
    frame.events().iter().any(|event| matches!(event, Event::CycleCut { .. }))
}

/// Whether an event says what happened. The others come again whenever something is evaluated.
fn is_news(event: &&Event) -> bool {
    !matches!(event, Event::Saturated | Event::DivideByZero | Event::CycleCut { .. })
}

/// Checks a property on cases and their patches. With no `edits`, those are random too.
fn check_patches(usual: u64, edits: &[Edit], property: impl Fn(&Playable, &Patched) -> Verdict) {
    for seed in seeds(usual) {
        check(&generator().whole_language(seed % 2 == 0).case(seed), |case| {
            let playable = case.playable().ok_or("the case is not playable")?.with_handles();
            let patched = match edits {
                [] => Patched::random(&playable.rules, seed),
                _ => Patched::new(&playable.rules, seed, edits),
            };
            property(&playable, &patched)
                .map_err(|fault| format!("{fault}\n\nwith the patched rules\n{}", patched.text()))
        });
    }
}

/// One of the top-level tables of a generated rule set.
fn definitions(rules: &Rules, kind: &str) -> Table {
    let document: Table = String::from_utf8_lossy(rules.sources()[0].bytes()).parse().unwrap();
    document.get(kind).and_then(Value::as_table).cloned().unwrap_or_default()
}

fn text(error: impl ToString) -> String {
    error.to_string()
}
