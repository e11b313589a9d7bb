//! `bevy_alchemy` with `immediate_stats`: an effect is an entity with a timer, and values are rebuilt every tick.
//!
//! Its best form: only the two schedules that have work, on one thread, no change detection, and effects spawned directly rather than
//! through `with_effect`, which inspects each bundle for a merge mode.

use std::time::Duration;

use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;
use bevy_alchemy::{AlchemyPlugin, Delay, EffectTimer, Effecting, Lifetime};
use immediate_stats::{ImmediateStatsPlugin, Modifier, ResetComponentPlugin, Stat, StatContainer};
use tickwright_workloads::Workload;
use tickwright_workloads::plan::{
    ATTACK, ATTRIBUTES, BONUS, BUFF_READINGS, BUFFS, Change, HEALTH, Pace, Plan,
};

use crate::peer::Peer;

const TICK: Duration = Duration::from_millis(16);

#[derive(Component, Clone, Copy)]
pub struct Stats([Stat; 8]);

impl StatContainer for Stats {
    fn reset_modifiers(&mut self) {
        self.0.iter_mut().for_each(Stat::reset_modifiers);
    }
}

/// A place in `Stats`, and what a buff does there.
#[derive(Component, Clone, Copy)]
pub struct Modifies(u8, Modifier);

impl Modifies {
    fn new(attribute: usize, change: Change) -> Self {
        let modifier = match change {
            Change::Add(amount) => Modifier::from_bonus(amount),
            Change::Multiply(factor) => Modifier::from_multiplier(factor),
        };
        Self(attribute as u8, modifier)
    }
}

fn modify(buffs: Query<(&Effecting, &Modifies)>, mut stats: Query<&mut Stats>) {
    buffs.iter().for_each(|(target, &Modifies(attribute, modifier))| {
        if let Ok(mut stats) = stats.get_mut(target.0) {
            stats.bypass_change_detection().0[usize::from(attribute)].apply(modifier);
        }
    });
}

fn hurt(poisons: Query<(&Effecting, &Delay)>, mut stats: Query<&mut Stats>) {
    poisons.iter().for_each(|(target, delay)| {
        if delay.timer.is_finished()
            && let Ok(mut stats) = stats.get_mut(target.0)
        {
            stats.bypass_change_detection().0[HEALTH].base -= 1;
        }
    });
}

fn timer<T: EffectTimer>(ticks: u64) -> T {
    T::new(TICK * ticks as u32)
}

type Buffs = (Entity, &'static Effecting, &'static Modifies, &'static Lifetime);

pub struct Alchemy {
    world: World,
    plan: Plan,
    members: Vec<Entity>,
    stats: QueryState<(Entity, &'static Stats)>,
    buffs: QueryState<Buffs>,
    poisons: QueryState<(Entity, &'static Effecting, &'static Delay)>,
}

/// `EffectedBy` is left out, since Bevy rebuilds it from `Effecting`.
#[derive(Default)]
pub struct Saved {
    stats: Vec<(Entity, Stats)>,
    buffs: Vec<(Entity, Effecting, Modifies, Lifetime)>,
    poisons: Vec<(Entity, Effecting, Delay)>,
}

impl Peer for Alchemy {
    type Saved = Saved;

    fn spawn(plan: Plan) -> Self {
        let mut app = App::new();
        app.init_resource::<Time>()
            .add_plugins((AlchemyPlugin, ImmediateStatsPlugin))
            .add_plugins(ResetComponentPlugin::<Stats>::new())
            .add_systems(Update, (modify, hurt));
        let mut world = std::mem::take(app.world_mut());
        for (_, schedule) in world.resource_mut::<Schedules>().iter_mut() {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
        let stats = Stats(ATTRIBUTES.map(|(_, base)| Stat::new(base)));
        Self {
            plan,
            members: world.spawn_batch(vec![stats; plan.size]).collect(),
            stats: world.query(),
            buffs: world.query(),
            poisons: world.query(),
            world,
        }
    }

    fn tick(&mut self, tick: u64) {
        let Self { world, plan, members, .. } = self;
        world.resource_mut::<Time>().advance_by(TICK);
        world.run_schedule(PreUpdate);
        for (buff, (attribute, change)) in BUFFS.into_iter().enumerate() {
            for member in plan.buffed(tick, buff) {
                let lifetime: Lifetime = timer(plan.duration());
                world.spawn((
                    Effecting(members[member]),
                    Modifies::new(attribute, change),
                    lifetime,
                ));
            }
        }
        for member in plan.poisoned(tick) {
            world.spawn((Effecting(members[member]), timer::<Delay>(plan.period())));
        }
        world.run_schedule(Update);
        world.clear_trackers();
    }

    fn values(&self, member: usize) -> [f64; 8] {
        let stats = self.world.get::<Stats>(self.members[member]).unwrap();
        stats.0.map(|stat| stat.total().into())
    }

    fn save(&mut self, saved: &mut Saved) {
        saved.stats.clear();
        saved.buffs.clear();
        saved.poisons.clear();
        // `for_each` walks a query table by table, which is faster than the `next` that `extend` calls.
        self.stats.iter(&self.world).for_each(|(id, stats)| saved.stats.push((id, *stats)));
        self.buffs.iter(&self.world).for_each(|(id, target, change, lifetime)| {
            saved.buffs.push((id, target.clone(), *change, lifetime.clone()));
        });
        self.poisons.iter(&self.world).for_each(|(id, target, delay)| {
            saved.poisons.push((id, target.clone(), delay.clone()));
        });
    }
}

/// The `buff` workload. A value changes only when the schedules run, so they run before each reading.
pub struct Buff {
    alone: Alchemy,
    surplus: i64,
}

impl Buff {
    pub fn new() -> Self {
        let alone = Alchemy::spawn(Plan { pace: Pace::Idle, size: 1 });
        Self { alone, surplus: 0 }
    }

    fn read(&mut self) -> i64 {
        let Alchemy { world, members, .. } = &mut self.alone;
        world.run_schedule(PreUpdate);
        world.run_schedule(Update);
        world.clear_trackers();
        world.get::<Stats>(members[0]).unwrap().0[ATTACK].total().into()
    }
}

impl Workload for Buff {
    fn run(&mut self, iterations: u64) {
        let target = self.alone.members[0];
        for _ in 0..iterations {
            let change = Modifies::new(ATTACK, Change::Add(BONUS));
            let buff = (Effecting(target), change, timer::<Lifetime>(100));
            let buff = self.alone.world.spawn(buff).id();
            self.surplus += self.read();
            self.alone.world.despawn(buff);
            self.surplus += self.read() - BUFF_READINGS;
        }
    }

    fn check(&mut self) {
        assert_eq!(self.surplus, 0);
    }
}
