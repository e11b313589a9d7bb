//! Rewinding: what it restores, and which checkpoints it refuses.

use tickwright::{Command, Entity, Reason, RewindError, Rules, World};

const RULES: &str = r#"
tick_rate = 1
attribute.Health.base = 100
[effect.Poison]
duration = 5
period = 1
execute = [{ attribute = "Health", add = -1 }]
[effect.Aura]
duration = "infinite"
modifiers = [{ attribute = "Health", add = "base(source.Health)" }]
"#;

fn world(history: u64) -> (World, Entity) {
    let mut world = World::builder(&Rules::parse(RULES).unwrap()).history(history).build();
    let hero = spawn(&mut world);
    (world, hero)
}

fn spawn(world: &mut World) -> Entity {
    world.spawn_with(Command::spawn_plain()).unwrap()
}

fn wait(world: &mut World, ticks: u64) {
    for _ in 0..ticks {
        world.step();
    }
}

#[test]
fn a_checkpoint_holds_the_open_frame_and_can_be_used_again() {
    let (mut world, hero) = world(8);
    world.attach(b"input");
    let early = world.checkpoint();
    let early_frame = world.open_frame().clone();
    world.run(Command::apply("Poison", hero)).unwrap();
    let late = world.checkpoint();
    let straight = world.clone().step().clone();

    for _ in 0..3 {
        world.attach(b"wrong");
        world.run(Command::despawn(hero)).unwrap();
        wait(&mut world, 2);
        spawn(&mut world);
        world.checkpoint();
        wait(&mut world, 1);
        world.rewind(&late).unwrap();
        assert_eq!(*world.step(), straight);
        world.rewind(&late).unwrap();
    }
    world.rewind(&early).unwrap();
    assert_eq!(*world.open_frame(), early_frame);
    world.validate().unwrap();
}

#[test]
fn a_checkpoint_lasts_exactly_as_long_as_the_history() {
    let (mut world, hero) = world(3);
    let saved = world.checkpoint();
    let frame = world.open_frame().clone();
    world.run(Command::apply("Poison", hero)).unwrap();
    wait(&mut world, 3);
    world.rewind(&saved).unwrap();
    assert_eq!((world.tick(), world.open_frame()), (0, &frame));
    wait(&mut world, 4);
    let before = world.snapshot();
    assert_eq!(world.rewind(&saved), Err(RewindError::TooOld));
    assert_eq!(world.snapshot(), before);
}

#[test]
fn later_checkpoints_stay_good_while_earlier_ones_are_forgotten() {
    let (mut world, hero) = world(2);
    let mut saved = Vec::new();
    for _ in 0..20 {
        world.run(Command::apply("Poison", hero)).unwrap();
        saved.push((world.checkpoint(), world.snapshot(), world.open_frame().clone()));
        world.step();
    }
    assert_eq!(world.rewind(&saved[17].0), Err(RewindError::TooOld));
    for (checkpoint, snapshot, frame) in saved[18..].iter().rev() {
        world.rewind(checkpoint).unwrap();
        assert_eq!((&world.snapshot(), world.open_frame()), (snapshot, frame));
        world.validate().unwrap();
    }
}

#[test]
fn checkpoints_of_an_abandoned_future_or_another_world_are_refused() {
    let (mut world, _) = world(8);
    let first = world.checkpoint();
    world.step();
    let second = world.checkpoint();
    assert_eq!(world.clone().rewind(&first), Err(RewindError::OtherWorld));
    world.rewind(&first).unwrap();
    world.step();
    assert_ne!(world.checkpoint(), second);
    assert_eq!(world.rewind(&second), Err(RewindError::Abandoned));
}

#[test]
fn saving_an_unchanged_world_again_gives_the_same_checkpoint() {
    let (mut world, hero) = world(8);
    let saved = world.checkpoint();
    assert_eq!(world.checkpoint(), saved);
    world.run(Command::apply("Poison", hero)).unwrap();
    assert_ne!(world.checkpoint(), saved);
}

#[test]
fn a_rewind_gives_ids_out_again_and_brings_back_the_despawned() {
    let (mut world, hero) = world(8);
    let friend = spawn(&mut world);
    world.run(Command::apply("Aura", friend).by(hero)).unwrap();
    let saved = world.checkpoint();
    let newcomer = spawn(&mut world);
    world.run(Command::despawn(hero)).unwrap();
    world.step();

    world.rewind(&saved).unwrap();
    assert!(!world.exists(newcomer));
    assert_eq!(spawn(&mut world), newcomer);
    world.run(Command::set("Health", hero, 7)).unwrap();
    assert_eq!(world.get(friend, "Health"), Some(107.into()));
    world.validate().unwrap();
}

#[test]
fn entities_that_come_and_go_by_the_thousand_leave_the_rest_alone() {
    let (mut world, first) = world(2);
    let mut survivors = vec![first];
    for round in 0..60 {
        let crowd: Vec<_> = (0..40).map(|_| spawn(&mut world)).collect();
        survivors.push(crowd[round % 40]);
        world.run(Command::apply("Poison", crowd[round % 40])).unwrap();
        let (saved, before) = (world.checkpoint(), world.snapshot());
        for mispredicted in [true, false] {
            for &entity in crowd.iter().filter(|entity| mispredicted || !survivors.contains(entity))
            {
                world.run(Command::despawn(entity)).unwrap();
            }
            world.step();
            if mispredicted {
                world.step();
                world.rewind(&saved).unwrap();
                assert_eq!(world.snapshot(), before);
            }
        }
        world.validate().unwrap();
    }
    wait(&mut world, 5);
    assert!(world.entities().eq(survivors.iter().copied()));
    assert!(survivors[1..].iter().all(|&entity| world.get(entity, "Health") == Some(95.into())));
}

#[test]
fn stale_entities_and_handles_are_refused_by_name() {
    let (mut world, hero) = world(8);
    let handle = world.run(Command::apply("Poison", hero)).unwrap().handle().unwrap();
    wait(&mut world, 5);
    assert_eq!(world.effect(handle), None);
    let mut reason = |command| world.run(command).map_err(|refusal| refusal.reason()).err();
    assert_eq!(reason(Command::remove_instance(handle)), Some(Reason::NoEffect));
    assert_eq!(
        reason(Command::apply("Poison", hero).by(Entity::from_bits(9))),
        Some(Reason::NoEntity)
    );
    assert_eq!(reason(Command::despawn(hero)), None);
    assert_eq!(reason(Command::despawn(hero)), Some(Reason::NoEntity));
    assert_eq!(reason(Command::apply("Poison", hero)), Some(Reason::NoEntity));
    assert_eq!(reason(Command::remove_instance(handle)), Some(Reason::NoEntity));
}

#[test]
fn a_rewind_finds_its_entities_after_those_before_them_have_been_forgotten() {
    // After some of these delays, the despawned pass out of the history between checkpoint and rewind.
    for delay in 0..8 {
        let (mut world, _) = world(4);
        let crowd: Vec<_> = (0..300).map(|_| spawn(&mut world)).collect();
        let (doomed, others) = crowd.split_at(298);
        world.checkpoint();
        for &entity in doomed {
            world.run(Command::despawn(entity)).unwrap();
        }
        wait(&mut world, delay);
        let (saved, before) = (world.checkpoint(), world.snapshot());
        world.run(Command::apply("Poison", others[0])).unwrap();
        world.run(Command::despawn(others[1])).unwrap();
        wait(&mut world, 4);
        world.rewind(&saved).unwrap();
        assert_eq!(world.snapshot(), before);
        world.validate().unwrap();
    }
}
