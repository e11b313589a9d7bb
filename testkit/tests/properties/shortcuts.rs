//! The simulation's shortcuts change no event, no order and no checksum.

use std::cell::Cell;

use tickwright_testkit::Generator;

use crate::cases::{check_all, frames, same};

#[test]
fn frames_are_equal_with_the_shortcuts_on_and_off() {
    let taken = [Cell::new(0), Cell::new(0)];
    check_all(Generator::new(), 150, |playable| {
        let [on, off] = [0, 1].map(|off| {
            let mut count = 0;
            let frames = frames(playable, |world, _| {
                if off == 1 {
                    world.disable_shortcuts();
                }
                count = world.shortcuts_taken();
                Ok(())
            });
            taken[off].set(taken[off].get() + count);
            frames
        });
        same("with shortcuts, then without", &on?, &off?)
    });
    let [on, off] = taken.map(Cell::into_inner);
    assert!(on > 10 * off, "shortcuts were taken {on} times while on, and {off} while off");
}
