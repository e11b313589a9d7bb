//! The simulation's shortcuts change no event, no order and no checksum.

use std::cell::RefCell;

use tickwright_testkit::Generator;

use crate::cases::{check_all, frames, same};

#[test]
fn frames_are_equal_with_the_shortcuts_on_and_off() {
    let taken = RefCell::new([[0; 3]; 2]);
    check_all(Generator::new(), 150, |playable| {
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
    });
    let [on, off] = taken.into_inner();
    println!("each shortcut was taken {on:?} times");
    assert!(
        !on.contains(&0) && off == [0; 3],
        "taken {on:?} times while on, and {off:?} while off"
    );
}
