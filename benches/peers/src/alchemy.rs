//! `bevy_alchemy` with `immediate_stats`: an effect is an entity with a timer, and values are rebuilt every tick.
//!
//! Its best form: only the two schedules that have work, on one thread, no change detection, and effects spawned directly rather than
//! through `with_effect`, which inspects each bundle for a merge mode.
//!
//! It has no tags or conditions. Under a game's rules a tag is a bit that is rebuilt with the values, a member remembers
//! its effects so that a stack is found without a search, and Health is tested only where it changes.

use std::time::Duration;

use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;
use bevy_alchemy::{AlchemyPlugin, Delay, EffectTimer, Effecting, Lifetime};
use immediate_stats::{ImmediateStatsPlugin, Modifier, ResetComponentPlugin, Stat, StatContainer};
use tickwright_workloads::Workload;
use tickwright_workloads::plan::{
    ATTACK, ATTRIBUTES, BONUS, BUFF_READINGS, BUFFS, Change, HEALTH, Pace, Plan, STRENGTH, Style,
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
pub struct Modifies {
    attribute: u8,
    tag: u8,
    stacks: u8,
    modifier: Modifier,
}

impl Modifies {
    fn new(buff: usize) -> Self {
        let (attribute, change) = BUFFS[buff];
        let modifier = match change {
            Change::Add(amount) => Modifier::from_bonus(amount),
            Change::Multiply(factor) => Modifier::from_multiplier(factor),
        };
        Self { attribute: attribute as u8, tag: 1 << buff, stacks: 1, modifier }
    }
}

fn modify(buffs: Query<(&Effecting, &Modifies)>, mut stats: Query<&mut Stats>) {
    buffs.iter().for_each(|(target, &Modifies { attribute, modifier, .. })| {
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

/// What a member has beside its `Stats` under a game's rules.
#[derive(Component, Clone, Copy, Default)]
pub struct Held {
    /// A bit for each buff's tag.
    tags: u8,
    /// The last of each buff, which may have expired.
    buffs: [Option<Entity>; 4],
    /// The effect that lasts until Health is gone.
    alive: Option<Entity>,
}

/// The source of a periodic effect.
#[derive(Component, Clone, Copy)]
pub struct Source(Entity);

fn modify_and_grant(
    buffs: Query<(&Effecting, &Modifies)>,
    mut members: Query<(&mut Stats, &mut Held)>,
) {
    members.iter_mut().for_each(|(_, mut held)| held.bypass_change_detection().tags = 0);
    buffs.iter().for_each(|(target, buff)| {
        if let Ok((mut stats, mut held)) = members.get_mut(target.0) {
            stats.bypass_change_detection().0[usize::from(buff.attribute)].apply(buff.modifier);
            held.bypass_change_detection().tags |= buff.tag;
        }
    });
}

fn hurt_by_strength(
    poisons: Query<(&Effecting, &Delay, &Source)>,
    mut stats: Query<&mut Stats>,
    held: Query<&Held>,
    mut commands: Commands,
) {
    poisons.iter().for_each(|(target, delay, source)| {
        if !delay.timer.is_finished() {
            return;
        }
        let damage = stats.get(source.0).map_or(0, |stats| stats.0[STRENGTH].total() / 10);
        let Ok(mut stats) = stats.get_mut(target.0) else { return };
        let health = &mut stats.bypass_change_detection().0[HEALTH];
        health.base -= damage;
        if health.base <= 0
            && let Some(alive) = held.get(target.0).ok().and_then(|held| held.alive)
        {
            commands.entity(alive).try_despawn();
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
    held: QueryState<&'static Held>,
    sources: QueryState<&'static Source>,
}

impl Alchemy {
    fn buff(&mut self, member: usize, buff: usize) {
        let (world, target) = (&mut self.world, self.members[member]);
        let effect =
            (Effecting(target), Modifies::new(buff), timer::<Lifetime>(self.plan.duration()));
        if self.plan.style == Style::Bare {
            world.spawn(effect);
            return;
        }
        let last = world.get::<Held>(target).unwrap().buffs[buff];
        match last.and_then(|last| world.get_mut::<Modifies>(last)) {
            Some(mut stack) => stack.stacks = (stack.stacks + 1).min(3),
            None => {
                let id = world.spawn(effect).id();
                world.get_mut::<Held>(target).unwrap().buffs[buff] = Some(id);
            }
        }
    }

    fn poison(&mut self, member: usize) {
        let (world, target) = (&mut self.world, self.members[member]);
        let mut poison = world.spawn((Effecting(target), timer::<Delay>(self.plan.period())));
        if self.plan.style == Style::Game {
            poison.insert(Source(self.members[self.plan.poisoner(member)]));
            let alive = world.spawn(Effecting(target)).id();
            world.get_mut::<Held>(target).unwrap().alive = Some(alive);
        }
    }
}

/// `EffectedBy` is left out, since Bevy rebuilds it from `Effecting`.
#[derive(Default)]
pub struct Saved {
    stats: Vec<(Entity, Stats)>,
    buffs: Vec<(Entity, Effecting, Modifies, Lifetime)>,
    poisons: Vec<(Entity, Effecting, Delay)>,
    held: Vec<Held>,
    sources: Vec<Source>,
}

impl Peer for Alchemy {
    type Saved = Saved;

    fn spawn(plan: Plan) -> Self {
        let mut app = App::new();
        app.init_resource::<Time>()
            .add_plugins((AlchemyPlugin, ImmediateStatsPlugin))
            .add_plugins(ResetComponentPlugin::<Stats>::new());
        match plan.style {
            Style::Bare => app.add_systems(Update, (modify, hurt)),
            Style::Game => app.add_systems(Update, (modify_and_grant, hurt_by_strength)),
        };
        let mut world = std::mem::take(app.world_mut());
        for (_, schedule) in world.resource_mut::<Schedules>().iter_mut() {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
        let stats = Stats(ATTRIBUTES.map(|(_, base)| Stat::new(base)));
        Self {
            plan,
            members: match plan.style {
                Style::Bare => world.spawn_batch(vec![stats; plan.size]).collect(),
                Style::Game => {
                    world.spawn_batch(vec![(stats, Held::default()); plan.size]).collect()
                }
            },
            held: world.query(),
            sources: world.query(),
            stats: world.query(),
            buffs: world.query(),
            poisons: world.query(),
            world,
        }
    }

    fn tick(&mut self, tick: u64) {
        self.world.resource_mut::<Time>().advance_by(TICK);
        self.world.run_schedule(PreUpdate);
        for buff in 0..BUFFS.len() {
            self.plan.buffed(tick, buff).for_each(|member| self.buff(member, buff));
        }
        self.plan.poisoned(tick).for_each(|member| self.poison(member));
        self.world.run_schedule(Update);
        self.world.clear_trackers();
    }

    fn values(&self, member: usize) -> [f64; 8] {
        let stats = self.world.get::<Stats>(self.members[member]).unwrap();
        let held = self.world.get::<Held>(self.members[member]);
        assert!(held.is_none_or(|held| held.tags == 0b1111 && held.alive.is_some()));
        stats.0.map(|stat| stat.total().into())
    }

    fn save(&mut self, saved: &mut Saved) {
        saved.stats.clear();
        saved.buffs.clear();
        saved.poisons.clear();
        saved.held.clear();
        saved.sources.clear();
        // `for_each` walks a query table by table, which is faster than the `next` that `extend` calls.
        self.stats.iter(&self.world).for_each(|(id, stats)| saved.stats.push((id, *stats)));
        self.held.iter(&self.world).for_each(|held| saved.held.push(*held));
        self.sources.iter(&self.world).for_each(|source| saved.sources.push(*source));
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
        let alone = Alchemy::spawn(Plan { pace: Pace::Idle, style: Style::Bare, size: 1 });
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
            let change = Modifies { modifier: Modifier::from_bonus(BONUS), ..Modifies::new(0) };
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
