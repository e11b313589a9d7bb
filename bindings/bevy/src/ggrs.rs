//! Rollback with bevy_ggrs, which saves only a checkpoint of the world, and the links.

use std::{collections::BTreeMap, fmt, marker::PhantomData};

use bevy::{
    ecs::{
        schedule::{InternedScheduleLabel, ScheduleLabel},
        world::DeferredWorld,
    },
    prelude::*,
};
use bevy_ggrs::{
    AdvanceWorld, AdvanceWorldSystems, ConfirmedFrameCount, GgrsResourceSnapshots,
    ImmutableComponentSnapshotPlugin, LoadWorld, RollbackFrameCount, RunGgrsSystems, SaveWorld,
    Strategy, ggrs::Config, prelude::*,
};
use tickwright::{Checkpoint, RewindError};

use crate::{
    error::GameplayError,
    gameplay::{Gameplay, InSession},
    link::{self, GameplayEntities, GameplayEntity, Linger, SpawnGameplay},
    plugin::{TickwrightPlugin, TickwrightSystems},
    reload::GameplayRules,
};

/// Runs a [`Gameplay`] under bevy_ggrs, at the rules' `tick_rate`. Add it in place of [`TickwrightPlugin`],
/// beside a `GgrsPlugin` of the same `C`.
///
/// 1. Your systems run commands in `GgrsSchedule`. After it, the plugin links and steps.
/// 2. bevy_ggrs saves a checkpoint and the links. Its checksum covers the world and its rules.
/// 3. Once the rollbacks of an update are over, the plugin writes the messages.
///
/// The same `Gameplay` must stay for the whole session. A session waits for [`GameplayRules`] to load.
pub struct TickwrightGgrsPlugin<C: Config> {
    schedule: InternedScheduleLabel,
    config: PhantomData<fn() -> C>,
}

impl<C: Config> Default for TickwrightGgrsPlugin<C> {
    fn default() -> Self {
        Self::new(PreUpdate)
    }
}

impl<C: Config> TickwrightGgrsPlugin<C> {
    /// For a `GgrsPlugin::new` that was given this schedule.
    pub fn new(schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern(), config: PhantomData }
    }
}

impl<C: Config> fmt::Debug for TickwrightGgrsPlugin<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("TickwrightGgrsPlugin").field(&self.schedule).finish()
    }
}

impl<C: Config> Plugin for TickwrightGgrsPlugin<C> {
    fn build(&self, app: &mut App) {
        use TickwrightSystems::{Commands, Events, Link, Rules, Step};
        let systems = TickwrightPlugin::systems;

        app.add_plugins(TickwrightPlugin::default().with_default_system_setup(false))
            .init_resource::<Saved>()
            .init_resource::<Ticks>()
            .init_resource::<RollbackFrameRate>()
            .rollback_resource_with_copy::<Saved>()
            .checksum_resource::<Saved>(|saved| saved.checksum)
            .add_plugins(ImmutableComponentSnapshotPlugin::<SavedLink>::default())
            .rollback_component_with_copy::<Linger>()
            .register_required_components::<GameplayEntity, Rollback>()
            .add_observer(|it: On<Add, RollbackDespawned>, mut world: DeferredWorld| {
                link::unlink(&mut world, it.entity);
            });
        // It fails if one has been spawned already, which then gets `Rollback` with its link.
        _ = app.try_register_required_components::<SpawnGameplay, Rollback>();

        let before = (notice_session::<C>, systems(Rules), set_rate).chain();
        let after = (notice_session::<C>, confirm, systems(Events)).chain();
        let tick = (systems(Link), systems(Step), note_tick).chain();
        let first_link = link::link.run_if(resource_equals(RollbackFrameCount(0)));
        app.configure_sets(self.schedule, RunGgrsSystems.run_if(is_ready::<C>))
            .add_systems(
                self.schedule,
                (before.before(RunGgrsSystems), after.after(RunGgrsSystems)),
            )
            .configure_sets(GgrsSchedule, Commands.run_if(resource_exists::<Gameplay>))
            // The clock of a frame follows the rate, which a rollback over a reload takes back.
            .add_systems(AdvanceWorld, set_rate.before(AdvanceWorldSystems::First))
            .add_systems(AdvanceWorld, tick.in_set(AdvanceWorldSystems::Last))
            .add_systems(
                SaveWorld,
                (first_link, save::<C>).chain().before(SaveWorldSystems::Checksum),
            )
            // First of all, so that the observers of entities that come back can read the world.
            .add_systems(LoadWorld, rewind.before(LoadWorldSystems::EntityResurrect))
            .add_systems(LoadWorld, forget_dropped.after(LoadWorldSystems::Mapping));
    }
}

/// Cloning the world itself would work, but cost its whole size.
#[derive(Resource, Clone, Copy, Default)]
struct Saved {
    checkpoint: Option<Checkpoint>,
    checksum: u64,
}

/// The component cannot be cloned, since only one Bevy entity may have it.
struct SavedLink;

impl Strategy for SavedLink {
    type Target = GameplayEntity;
    type Stored = tickwright::Entity;

    fn store(link: &GameplayEntity) -> tickwright::Entity {
        link.0
    }

    fn load(id: &tickwright::Entity) -> GameplayEntity {
        GameplayEntity(*id)
    }
}

/// The world's tick after each frame that is not confirmed. A world may start at any tick, and may pause.
#[derive(Resource, Default)]
struct Ticks(BTreeMap<i32, u64>);

fn notice_session<C: Config>(world: &mut World) {
    if !world.contains_resource::<Session<C>>() {
        world.remove_resource::<InSession>();
        world.resource_mut::<Ticks>().0.clear();
    } else if !world.contains_resource::<InSession>() {
        world.insert_resource(InSession { confirmed: 0 });
    }
}

/// Rules load at a different time on each machine, so no frame may run before them.
fn is_ready<C: Config>(
    session: Option<Res<Session<C>>>,
    rules: Option<Res<GameplayRules>>,
    gameplay: Option<Res<Gameplay>>,
) -> bool {
    session.is_none() || rules.is_none() || gameplay.is_some()
}

fn set_rate(gameplay: Option<Res<Gameplay>>, mut rate: ResMut<RollbackFrameRate>) {
    if let Some(gameplay) = gameplay {
        rate.0 = gameplay.rules().tick_rate() as usize;
    }
}

/// The world lets a checkpoint go once it is older than its history, which must span a rollback.
fn save<C: Config>(
    gameplay: Option<ResMut<Gameplay>>,
    session: Option<Res<Session<C>>>,
    mut saved: ResMut<Saved>,
) {
    let window = match session.as_deref() {
        Some(Session::P2P(session)) => session.max_prediction(),
        Some(Session::SyncTest(session)) => session.max_prediction(),
        Some(Session::Spectator(_)) | None => 0,
    };
    *saved = gameplay.map_or_else(Saved::default, |mut gameplay| {
        gameplay.lengthen_history(window as u64 + 1);
        let checksum = gameplay.checksum() ^ gameplay.rules().fingerprint().rotate_left(32);
        Saved { checkpoint: Some(gameplay.checkpoint()), checksum }
    });
}

fn rewind(
    gameplay: Option<ResMut<Gameplay>>,
    snapshots: Res<GgrsResourceSnapshots<Saved>>,
    frame: Res<RollbackFrameCount>,
    mut errors: MessageWriter<GameplayError>,
) {
    let checkpoint = snapshots.peek(frame.0).and_then(|saved| saved.as_ref()?.checkpoint);
    let result = match (gameplay, checkpoint) {
        (Some(mut gameplay), Some(checkpoint)) => gameplay.rewind(&checkpoint),
        (None, None) => Ok(()),
        _ => Err(RewindError::OtherWorld),
    };
    if let Err(error) = result {
        errors.write(GameplayError::Rewind(error).logged());
    }
}

fn forget_dropped(mut links: ResMut<GameplayEntities>) {
    links.forget_dropped();
}

fn note_tick(
    gameplay: Option<Res<Gameplay>>,
    frame: Res<RollbackFrameCount>,
    mut ticks: ResMut<Ticks>,
) {
    ticks.0.insert(frame.0, gameplay.map_or(0, |gameplay| gameplay.tick()));
}

/// Runs after a whole batch of requests: in the middle of one, a confirmed frame may not have been
/// simulated again yet.
fn confirm(
    session: Option<ResMut<InSession>>,
    confirmed: Res<ConfirmedFrameCount>,
    mut ticks: ResMut<Ticks>,
) {
    let last = ticks.0.extract_if(..=confirmed.0, |_, _| true).last();
    if let (Some(mut session), Some((_, tick))) = (session, last) {
        session.confirmed = tick;
    }
}
