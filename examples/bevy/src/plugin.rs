//! Rolls a Tickwright world back with bevy_ggrs. Copy this file into your game.

use bevy::prelude::*;
use bevy_ggrs::{
    AdvanceWorld, AdvanceWorldSystems, ConfirmedFrameCount, LoadWorld, LoadWorldSystems,
    RunGgrsSystems, SaveWorld, SaveWorldSystems, prelude::*,
};
use tickwright::{Checkpoint, Feed};

/// The world, which must be at tick 0 when the session starts. Systems in `GgrsSchedule` run commands
/// on it, and the plugin steps it after them.
#[derive(Resource, Deref, DerefMut)]
pub struct Gameplay(pub tickwright::World);

/// Tells of each event once. Take its notices out in `Update`.
#[derive(Resource, Default, Deref, DerefMut)]
pub struct GameplayFeed(Feed);

/// All that bevy_ggrs copies of the world. Cloning the world itself would work, but cost its whole size.
#[derive(Resource, Clone, Copy, Default)]
struct Saved(Option<Checkpoint>);

pub fn plugin(app: &mut App) {
    app.init_resource::<GameplayFeed>()
        .init_resource::<Saved>()
        .rollback_resource_with_copy::<Saved>()
        .checksum_resource::<Gameplay>(|gameplay| gameplay.checksum())
        .add_systems(SaveWorld, save.before(SaveWorldSystems::Snapshot))
        .add_systems(LoadWorld, load.after(LoadWorldSystems::DataFlush))
        .add_systems(AdvanceWorld, step.in_set(AdvanceWorldSystems::Last))
        .add_systems(PreUpdate, confirm.after(RunGgrsSystems));
}

fn save(mut gameplay: ResMut<Gameplay>, mut saved: ResMut<Saved>) {
    saved.0 = Some(gameplay.checkpoint());
}

fn load(mut gameplay: ResMut<Gameplay>, saved: Res<Saved>) -> Result {
    Ok(gameplay.rewind(&saved.0.ok_or("a frame was loaded before it was saved")?)?)
}

fn step(mut gameplay: ResMut<Gameplay>, mut feed: ResMut<GameplayFeed>) {
    feed.push(gameplay.step());
}

/// Runs after a whole batch of requests: in the middle of one, a confirmed frame may not have been
/// simulated again yet. The frames that it gives are what a `Recorder` takes.
fn confirm(mut feed: ResMut<GameplayFeed>, confirmed: Res<ConfirmedFrameCount>) {
    feed.confirm(u64::try_from(confirmed.0).unwrap_or(0));
}
