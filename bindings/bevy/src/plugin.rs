//! What runs, and when.

use std::time::Duration;

use bevy::{
    ecs::{
        schedule::{InternedScheduleLabel, ScheduleConfigs, ScheduleLabel},
        system::ScheduleSystem,
    },
    prelude::*,
};

use crate::{
    asset::{self, RuleSet, Watches},
    error::GameplayError,
    events::{self, Cancelled, Confirmed, ConfirmedFrame, Hearing, Predicted},
    gameplay::Gameplay,
    link::{self, GameplayEntities},
    reload::{self, GameplayRules, RulesChanged},
};

/// The plugin's work, to order your own systems by. A tick is `Commands`, `Link`, `Step` and `Events`.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TickwrightSystems {
    /// In `PreUpdate`: loads rule sets, and makes or migrates the world of [`GameplayRules`].
    Rules,
    /// Around the fixed schedules: gives `Time<Fixed>` the rules' `tick_rate`.
    Rate,
    /// For your own systems that run commands. It runs only while there is a [`Gameplay`].
    Commands,
    /// Carries spawns and despawns from each side to the other.
    Link,
    /// Steps the world, and links what that spawned and despawned. A run condition on it pauses the match.
    Step,
    /// Writes the messages of the ticks that have been stepped.
    Events,
}

/// Runs a [`Gameplay`] without rollback: by default in `FixedUpdate`, at the rules' `tick_rate`.
#[derive(Clone, Debug)]
pub struct TickwrightPlugin {
    schedule: InternedScheduleLabel,
    has_default_setup: bool,
}

impl Default for TickwrightPlugin {
    fn default() -> Self {
        Self { schedule: FixedUpdate.intern(), has_default_setup: true }
    }
}

impl TickwrightPlugin {
    /// Steps once for each run of this schedule. Unless it is one of Bevy's fixed schedules, the pace is
    /// yours, and `Time<Fixed>` is left alone.
    #[must_use]
    pub fn in_schedule(self, schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern(), ..self }
    }

    /// With `false` it adds its resources and messages, but no systems: add [`systems`](Self::systems) yourself.
    #[must_use]
    pub fn with_default_system_setup(self, has_default_setup: bool) -> Self {
        Self { has_default_setup, ..self }
    }

    /// The systems of a set, already in that set. `Commands` has none that do anything.
    pub fn systems(set: TickwrightSystems) -> ScheduleConfigs<ScheduleSystem> {
        let systems = match set {
            TickwrightSystems::Rules => {
                let follow = reload::follow.run_if(resource_exists::<GameplayRules>);
                let assets = (asset::load, follow).chain().run_if(resource_exists::<Watches>);
                (assets, link::link).chain()
            }
            TickwrightSystems::Rate => set_fixed_rate.into_configs(),
            TickwrightSystems::Commands => (|| {}).into_configs(),
            TickwrightSystems::Link => link::link.into_configs(),
            TickwrightSystems::Step => (step, link::link).chain(),
            TickwrightSystems::Events => events::tell.into_configs(),
        };
        systems.in_set(set)
    }

    fn is_fixed(&self) -> bool {
        let fixed = [
            FixedFirst.intern(),
            FixedPreUpdate.intern(),
            FixedUpdate.intern(),
            FixedPostUpdate.intern(),
            FixedLast.intern(),
        ];
        fixed.contains(&self.schedule)
    }
}

impl Plugin for TickwrightPlugin {
    fn build(&self, app: &mut App) {
        use TickwrightSystems::{Commands, Events, Link, Rate, Rules, Step};

        app.init_resource::<GameplayEntities>()
            .init_resource::<Hearing>()
            .add_message::<Predicted>()
            .add_message::<Confirmed>()
            .add_message::<Cancelled>()
            .add_message::<ConfirmedFrame>()
            .add_message::<RulesChanged>()
            .add_message::<GameplayError>();
        add_asset(app);
        if !self.has_default_setup {
            return;
        }
        let commands = Commands.run_if(resource_exists::<Gameplay>);
        app.add_systems(PreUpdate, Self::systems(Rules))
            .configure_sets(self.schedule, (Rules, commands, Link, Step, Events, Rate).chain())
            .add_systems(
                self.schedule,
                (Self::systems(Link), Self::systems(Step), Self::systems(Events)),
            );
        if self.is_fixed() {
            let before = Self::systems(Rate).in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop);
            // A reload within a tick may change the rate of the next.
            app.add_systems(RunFixedMainLoop, before).add_systems(FixedLast, Self::systems(Rate));
        }
    }

    /// Bevy's `AssetPlugin` may have come later.
    fn finish(&self, app: &mut App) {
        add_asset(app);
    }
}

fn add_asset(app: &mut App) {
    if app.world().contains_resource::<AssetServer>() && !app.world().contains_resource::<Watches>()
    {
        app.init_asset::<RuleSet>().init_resource::<Watches>();
    }
}

fn set_fixed_rate(gameplay: Option<Res<Gameplay>>, time: Option<ResMut<Time<Fixed>>>) {
    if let (Some(gameplay), Some(mut time)) = (gameplay, time) {
        time.set_timestep(Duration::from_secs(1) / gameplay.rules().tick_rate());
    }
}

fn step(gameplay: Option<ResMut<Gameplay>>) {
    if let Some(mut gameplay) = gameplay {
        gameplay.step();
    }
}
