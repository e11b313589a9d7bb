//! The crowd: entities with eight attributes, four timed buffs and a periodic effect.

use std::hint::black_box;

use tickwright::{AttributeId, Checkpoint, Command, EffectId, Entity, Event, Num, Rules, World};

use super::Workload;
use super::crowd_rules;
use super::plan::{ATTRIBUTES, HEALTH, Pace, Plan, ROLLBACK, Style};

/// What the game keeps beside its world.
struct Game {
    plan: Plan,
    members: Vec<Entity>,
    buffs: [EffectId; 4],
    poison: EffectId,
    health: AttributeId,
}

impl Game {
    /// Runs the commands of the world's tick.
    fn command(&self, world: &mut World) {
        let tick = world.tick();
        for (buff, effect) in self.buffs.into_iter().enumerate() {
            for member in self.plan.buffed(tick, buff) {
                world.run(Command::apply(effect, self.members[member])).unwrap();
            }
        }
        for member in self.plan.poisoned(tick) {
            let [target, source] = [member, self.plan.poisoner(member)].map(|it| self.members[it]);
            world.run(Command::apply(self.poison, target).by(source)).unwrap();
            if self.plan.style == Style::Game {
                world.run(Command::apply("Alive", target)).unwrap();
            }
        }
    }
}

/// `idle`, `churn` and `all_fire`: one tick an iteration.
pub struct Crowd {
    world: World,
    game: Game,
    /// Ticks simulated since the crowd was ready, repeated ones too.
    ticks: u64,
    /// The losses of Health that those ticks' events told of.
    losses: u64,
}

impl Crowd {
    /// A crowd in its steady state, with the checksum off.
    pub fn new(plan: Plan) -> Self {
        Self::build(plan, "", false)
    }

    /// `unused_rules`: as [`new`](Self::new), under rules with 200 more definitions that nothing uses.
    pub fn with_unused_rules(plan: Plan) -> Self {
        Self::build(plan, &crowd_rules::unused(), false)
    }

    fn build(plan: Plan, more_rules: &str, checksums: bool) -> Self {
        let rules = Rules::parse(&(crowd_rules::used(plan) + more_rules)).unwrap();
        let mut world = World::builder(&rules).history(ROLLBACK).checksums(checksums).build();
        let spawn = |_| world.spawn_with(Command::spawn_plain()).unwrap();
        let game = Game {
            plan,
            members: (0..plan.size).map(spawn).collect(),
            buffs: std::array::from_fn(|buff| rules.id(&format!("Buff{buff}")).unwrap()),
            poison: rules.id("Poison").unwrap(),
            health: rules.id(ATTRIBUTES[HEALTH].0).unwrap(),
        };
        world.step();
        let mut crowd = Self { world, game, ticks: 0, losses: 0 };
        crowd.run(Plan::READY);
        Self { ticks: 0, losses: 0, ..crowd }
    }

    /// Its world, as it is now.
    pub fn into_world(self) -> World {
        self.world
    }

    /// Runs a tick's commands, steps, reads every event, and gives the frame's checksum.
    fn tick(&mut self) -> Option<u64> {
        self.game.command(&mut self.world);
        let frame = self.world.step();
        let is_loss = |event: &&Event| matches!(event, Event::AttributeChanged { attribute, .. } if *attribute == self.game.health);
        self.losses += frame.events().iter().filter(is_loss).count() as u64;
        self.ticks += 1;
        frame.checksum()
    }
}

impl Workload for Crowd {
    fn run(&mut self, iterations: u64) {
        for _ in 0..iterations {
            black_box(self.tick());
        }
    }

    fn check(&mut self) {
        let plan = self.game.plan;
        assert_eq!(self.losses, self.ticks * (plan.size as u64 / plan.period()));
        // The buffs that the last step ended are still to be given again.
        let mut world = self.world.clone();
        self.game.command(&mut world);
        for (member, &entity) in self.game.members.iter().enumerate() {
            let values = ATTRIBUTES.map(|(name, _)| world.get(entity, name).unwrap());
            assert_eq!(values, plan.values(world.tick(), member).map(Num::from), "{entity}");
            if plan.style == Style::Game {
                let held = (world.tag_count(entity, "State"), world.stacks(entity, "Alive"));
                assert_eq!(held, (4, 1), "{entity}");
            }
        }
        self.world.validate().unwrap();
    }
}

/// `rollback`: goes back eight ticks of `churn` and simulates nine, with a checkpoint and a checksum at each.
pub struct Rollback {
    crowd: Crowd,
    /// The last nine ticks, oldest first.
    saved: [(Checkpoint, u64); ROLLBACK as usize + 1],
}

impl Rollback {
    /// A crowd with eight ticks of history.
    pub fn new(style: Style, size: usize) -> Self {
        let mut crowd = Crowd::build(Plan { pace: Pace::Churn, style, size }, "", true);
        Self { saved: Self::simulate(&mut crowd), crowd }
    }

    fn simulate(crowd: &mut Crowd) -> [(Checkpoint, u64); ROLLBACK as usize + 1] {
        std::array::from_fn(|_| {
            let checksum = crowd.tick().unwrap();
            (crowd.world.checkpoint(), checksum)
        })
    }
}

impl Workload for Rollback {
    fn run(&mut self, iterations: u64) {
        for _ in 0..iterations {
            self.crowd.world.rewind(&self.saved[0].0).unwrap();
            let again = Self::simulate(&mut self.crowd);
            let mut repeated = self.saved[1..].iter().zip(&again);
            assert!(repeated.all(|(first, second)| first.1 == second.1), "a checksum changed");
            self.saved = again;
        }
    }

    fn check(&mut self) {
        self.crowd.check();
    }
}

/// `checkpoint`: changes ten members of an idle crowd, steps for the checksum, and takes a checkpoint.
/// The ten are spread evenly, and are others each time.
pub struct Checkpoints {
    crowd: Crowd,
    mana: AttributeId,
    checksum: Option<u64>,
}

impl Checkpoints {
    /// An idle crowd, whose size is a multiple of ten.
    pub fn new(size: usize) -> Self {
        let crowd = Crowd::build(Plan { pace: Pace::Idle, style: Style::Bare, size }, "", true);
        Self { mana: crowd.world.rules().id("Mana").unwrap(), crowd, checksum: None }
    }
}

impl Workload for Checkpoints {
    fn run(&mut self, iterations: u64) {
        let Crowd { world, game, ticks, .. } = &mut self.crowd;
        let stride = game.members.len() / 10;
        for _ in 0..iterations {
            for &entity in game.members[*ticks as usize % stride..].iter().step_by(stride) {
                world.run(Command::add(self.mana, entity, 1)).unwrap();
            }
            let frame = world.step();
            assert_eq!(frame.events().len(), 10);
            self.checksum = frame.checksum();
            black_box(world.checkpoint());
            *ticks += 1;
        }
    }

    fn check(&mut self) {
        let Crowd { world, game, ticks, .. } = &self.crowd;
        let gain = |&entity| world.get(entity, self.mana).unwrap().to_int() as u64 - 200;
        assert_eq!(game.members.iter().map(gain).sum::<u64>(), 10 * ticks);
        let afresh = World::restore(world.rules(), &world.snapshot()).unwrap();
        assert!(self.checksum.is_none_or(|checksum| checksum == afresh.checksum()));
    }
}
