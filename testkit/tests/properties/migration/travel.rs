//! Entities that travel together arrive as they left.

use tickwright::{Command, Entity, GlobalId, LinkId, World};

use super::cycles::Excuses;
use super::{cuts, moments, text};
use crate::cases::{check, generator, same, seeds};

/// The same world without its entities: its globals, features and requests stay.
fn emptied(world: &World) -> World {
    let mut empty = world.clone();
    // Generated rules summon only while this is set, and a despawn could make them.
    _ = empty.run(Command::set_global("Open", 0));
    world.entities().for_each(|entity| _ = empty.run(Command::despawn(entity)));
    // Timers must not depend on the tick.
    empty.step();
    for global in world.rules().ids::<GlobalId>() {
        empty.run(Command::set_global(global, world.global(global).unwrap())).unwrap();
    }
    empty
}

/// All that a game can read of some entities, with each called by its place among them.
fn readings(world: &World, entities: &[Entity]) -> Vec<String> {
    let place = |entity| entities.iter().position(|&each| each == entity);
    let mut all = Vec::new();
    for &entity in entities {
        all.push(format!("{:?} {:?}", world.name(entity), world.archetype(entity)));
        all.extend(
            world.attributes(entity).map(|it| format!("{it:?} {:?}", world.base(entity, it.0))),
        );
        all.extend(world.tags(entity).map(|it| format!("{it:?}")));
        all.extend(world.components(entity).map(|it| format!("{it:?}")));
        all.extend(world.abilities(entity).map(|it| format!("{it:?}")));
        all.extend(world.rules().ids::<LinkId>().map(|link| {
            let list: Vec<_> = world.linked(entity, link).map(place).collect();
            format!("{:?} {list:?}", world.link(entity, link).map(place))
        }));
        all.extend(world.effects(entity).map(|it| {
            let times = (it.ticks_left, it.duration_ticks, it.ticks_to_period);
            format!(
                "{:?}",
                (it.effect, place(it.source), it.level, it.stacks, it.inhibited, times, it.data)
            )
        }));
        all.extend(
            world
                .running(entity)
                .map(|it| format!("{:?}", (it.ability, place(it.target), it.level, it.ticks_left))),
        );
    }
    all
}

#[test]
fn all_entities_arrive_in_an_empty_world_with_every_value_stack_and_time() {
    let excuses = Excuses::default();
    // With fewer, the moments of a single case could be more than may be excused.
    for seed in seeds(100) {
        check(&generator().whole_language(seed % 2 == 0).case(seed), |case| {
            let playable = case.playable().ok_or("the case is not playable")?.with_handles();
            for moment in moments(&playable, 5).iter().filter(|it| it.world.entity_count() > 0) {
                let (world, mut other) = (&moment.world, emptied(&moment.world));
                let left: Vec<_> = world.entities().collect();
                let export = world.export_entities(left.clone()).map_err(text)?;
                let (arrived, report) = other.import_entities(&export).map_err(text)?;
                other.validate().map_err(text)?;
                // The bytes also hold what no reading shows: snapshots, rolls and places in scripts.
                let again = other.export_entities(arrived.clone()).unwrap_or_default();
                let verdict = same(
                    "left, then arrived",
                    &readings(world, &left),
                    &readings(&other, &arrived),
                )
                .and_then(|()| same("the report", report.entries(), &[]))
                .and_then(|()| same("the exports", &export, &again));
                excuses.judge(
                    world.rules(),
                    moment.has_cut || cuts(other.open_frame()),
                    verdict,
                )?;
            }
            Ok(())
        });
    }
    excuses.close("travel");
}
