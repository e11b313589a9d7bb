//! The simulation's shortcuts change no event, no order and no checksum.

use std::cell::RefCell;

use tickwright::AttributeId;
use tickwright_testkit::{Case, load};

use crate::cases::{check, frames, generator, same, seeds};

/// Gives every entity a plain period as it spawns. Generated periods are seldom that plain.
fn with_steady_periods(case: &Case) -> Case {
    let rules = load(case.rules()).unwrap();
    let names: Vec<_> = rules.ids::<AttributeId>().map(|id| rules.name(id)).collect();
    let pick = |salt| names[(case.seed() / salt) as usize % names.len()];
    let (changed, read) = (pick(2), pick(6));
    let amount = if case.seed() % 4 == 1 { "-1".into() } else { format!("'source.{read} / 8'") };
    let drip = format!(
        "[effect.Drip]\nduration = 'infinite'\nperiod = 'ticks(1)'\n\
         execute = [{{ attribute = '{changed}', add = {amount} }}]"
    );
    let step = |step: &String| {
        let spawned = step.strip_prefix("{ spawn = \"").and_then(|rest| rest.split('"').next());
        let apply = spawned.map(|name| format!("{{ apply = 'Drip', on = '{name}' }}"));
        [Some(step.clone()), apply].into_iter().flatten()
    };
    let steps = case.steps().iter().flat_map(step).collect();
    Case::new(case.seed(), format!("{}\n\n{drip}\n", case.rules()), steps)
}

#[test]
fn frames_are_equal_with_the_shortcuts_on_and_off() {
    let taken = RefCell::new([[0; 3]; 2]);
    let property = |case: &Case| {
        let playable = &case.playable().ok_or("the case is not playable")?.with_every_command();
        let [on, off] = [0, 1].map(|off| {
            let mut counts = [0; 3];
            frames(playable, |world, fed| {
                if off == 1 {
                    world.disable_shortcuts();
                }
                // A world's start may take some before they can be switched off.
                let now = world.shortcuts_taken();
                for shortcut in (0..3).filter(|_| fed > 0) {
                    taken.borrow_mut()[off][shortcut] += now[shortcut] - counts[shortcut];
                }
                counts = now;
                Ok(())
            })
        });
        same("with shortcuts, then without", &on?, &off?)
    };
    for seed in seeds(50) {
        let case = generator().case(seed);
        // A script cannot name an entity whose spawn was refused.
        let steady = (seed % 2 == 1).then(|| with_steady_periods(&case));
        check(&steady.filter(|it| it.playable().is_some()).unwrap_or(case), property);
    }
    let [on, off] = taken.into_inner();
    println!("each shortcut was taken {on:?} times");
    assert!(
        !on.contains(&0) && off == [0; 3],
        "taken {on:?} times while on, and {off:?} while off"
    );
}
