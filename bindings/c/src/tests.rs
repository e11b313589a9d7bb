//! What only Rust can bring about at the border. `tests/border.c` has the rest.

use std::{ptr::null, sync::Barrier, thread};

use tickwright_flat::{self as flat, Status};

use crate::{
    errors::{guard, tw_error_message},
    generated::{tw_rules_parse, tw_world_new, tw_world_step, tw_world_tick},
    table::{self, tw_free},
};

fn world() -> u64 {
    let (mut rules, mut world) = (0, 0);
    assert_eq!(unsafe { tw_rules_parse(c"".as_ptr(), &raw mut rules) }, Status::Ok);
    assert_eq!(unsafe { tw_world_new(rules, null(), null(), 0, &raw mut world) }, Status::Ok);
    assert_eq!(tw_free(rules), Status::Ok);
    world
}

#[test]
fn a_panic_is_an_error_and_poisons_only_what_it_was_changing() {
    let (world, other) = (world(), world());
    let status = guard(|| {
        let _changing = table::write::<flat::World>(world)?;
        let _reading = table::view(other)?;
        panic!("on purpose");
    });
    let (mut text, mut size) = ([0_u8; 200], 0);
    unsafe { tw_error_message(text.as_mut_ptr().cast(), text.len(), &raw mut size) };
    assert_eq!(status, Status::Panic);
    assert!(text[..size].ends_with(b"on purpose"));
    assert_eq!(
        [world, other].map(|it| unsafe { tw_world_step(it) }),
        [Status::Poisoned, Status::Ok]
    );
    assert_eq!([world, other].map(|it| tw_free(it)), [Status::Ok; 2]);
    assert_eq!(unsafe { tw_world_step(self::world()) }, Status::Ok, "its slot is as good as new");
}

#[test]
fn threads_may_read_together_but_not_change_or_free_what_is_in_use() {
    let (world, barrier) = (world(), Barrier::new(2));
    let statuses = thread::scope(|scope| {
        scope.spawn(|| {
            let _reading = table::view(world);
            barrier.wait();
            barrier.wait();
        });
        barrier.wait();
        let statuses =
            unsafe { [tw_world_tick(world, &mut 0), tw_world_step(world), tw_free(world)] };
        barrier.wait();
        statuses
    });
    assert_eq!(statuses, [Status::Ok, Status::Busy, Status::Busy]);
    assert_eq!(tw_free(world), Status::Ok);
}
