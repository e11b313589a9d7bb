//! Memory follows what is there, and not how long the match has lasted.

use tickwright::{Command, Entity, Rules, World};

fn world() -> (World, Entity) {
    let text = r#"
        attribute.Gold.base = 0
        effect.Charm = { duration = "infinite", modifiers = [{ attribute = "Gold", add = 1 }] }"#;
    let mut world = World::builder(&Rules::parse(text).unwrap()).history(4).build();
    let hero = world.spawn_with(Command::spawn_plain()).unwrap();
    (world, hero)
}

#[test]
fn the_journal_forgets_what_no_checkpoint_needs() {
    let (mut world, hero) = world();
    let mut play = |ticks| {
        for _ in 0..ticks {
            world.checkpoint();
            world.run(Command::add("Gold", hero, 1)).unwrap();
            world.step();
        }
    };
    play(100);
    assert_eq!(allocation_counter::measure(|| play(1_000)).bytes_current, 0);
}

#[test]
fn a_short_list_takes_no_spare_room_and_a_long_one_grows_by_leaps() {
    let (mut world, hero) = world();
    let mut gain = || {
        let apply = || {
            world.run(Command::apply("Charm", hero)).unwrap();
            world.step();
        };
        allocation_counter::measure(apply).bytes_current
    };
    // The first two also give the frames their room.
    let gains: Vec<_> = (0..16).map(|_| gain()).skip(2).collect();
    let one = gains[0];
    assert!(one > 0);
    assert_eq!(gains, [&[one; 6][..], &[8 * one], &[0; 7]].concat());
}
