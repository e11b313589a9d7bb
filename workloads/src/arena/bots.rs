//! Two teams of five, and the referee who keeps the clock and switches the modes.

use rand_chacha::{ChaCha8Rng, rand_core::SeedableRng};
use tickwright::{Command, Entity, FeatureState, Rules, World};

use super::{
    player::Turn,
    roster::{Roster, TEAM},
};

const PLAYERS: usize = 2 * TEAM;

/// The seconds after which the modes come round again.
const ROUND: u64 = 180;

/// Ten seeded players, of whom one has a turn in each tick. They use integers only, so a seed gives
/// the same match on every machine. To roll them back with a world, keep a clone.
///
/// ```
/// use tickwright::World;
/// use tickwright_workloads::arena::{self, Bots};
///
/// let rules = arena::rules();
/// let mut world = World::builder(&rules).seed(1).build();
/// let mut bots = Bots::new(&rules, 1);
/// for _ in 0..60 {
///     bots.play(&mut world);
///     world.step();
/// }
/// assert_eq!(world.entity_count(), 10);
/// ```
#[derive(Clone, Debug)]
pub struct Bots {
    roster: Roster,
    dice: ChaCha8Rng,
    heroes: Vec<Entity>,
    focus: [usize; PLAYERS],
}

impl Bots {
    /// Looks up all that the bots use.
    ///
    /// # Panics
    ///
    /// If the rules lack one of the arena's heroes, spells, items or modes.
    pub fn new(rules: &Rules, seed: u64) -> Self {
        Self {
            roster: Roster::new(rules),
            dice: ChaCha8Rng::seed_from_u64(seed),
            heroes: Vec::new(),
            focus: std::array::from_fn(|player| player % TEAM),
        }
    }

    /// The blue team, then the red one; nobody before the first [`play`](Self::play).
    pub fn heroes(&self) -> &[Entity] {
        &self.heroes
    }

    /// Runs the commands of one tick, and leaves the step to the caller. The first call spawns the
    /// heroes, under names such as `BlueKnight`.
    pub fn play(&mut self, world: &mut World) {
        if self.heroes.is_empty() {
            self.spawn(world);
        }
        for command in [self.referee(world), self.turn(world)].into_iter().flatten() {
            // A refusal is part of the match, and the frame reports it.
            let _ = world.run(command);
        }
    }

    fn spawn(&mut self, world: &mut World) {
        for team in ["Blue", "Red"] {
            for kit in &self.roster.kits {
                let name = format!("{team}{}", world.rules().name(kit.archetype));
                let hero = world.spawn_with(Command::spawn(kit.archetype).named(&name));
                self.heroes.push(hero.expect("the world has room for ten heroes"));
            }
        }
    }

    fn referee(&self, world: &World) -> Option<Command> {
        let Roster { minute, rapid_fire, blood_moon, .. } = self.roster;
        let rate = u64::from(world.rules().tick_rate());
        let second = world.tick().is_multiple_of(rate).then_some(world.tick() / rate)?;
        match second % ROUND {
            0 | 60 | 120 => Some(Command::set_global(minute, i32::try_from(second / 60).ok()?)),
            30 => Some(Command::feature(rapid_fire, FeatureState::Active)),
            55 => Some(Command::feature(rapid_fire, FeatureState::Registered)),
            80 => Some(Command::feature(blood_moon, FeatureState::Active)),
            82 => Some(Command::feature_ready(blood_moon)),
            115 => Some(Command::feature(blood_moon, FeatureState::Registered)),
            _ => None,
        }
    }

    fn turn(&mut self, world: &World) -> Option<Command> {
        // The teams alternate, so that neither always strikes first.
        let turn = (world.tick() % PLAYERS as u64) as usize;
        let (place, is_blue) = (turn % TEAM, turn.is_multiple_of(2));
        let (blue, red) = self.heroes.split_at(TEAM);
        let (allies, enemies) = if is_blue { (blue, red) } else { (red, blue) };
        let (roster, dice, focus) = (&self.roster, &mut self.dice, &mut self.focus[turn]);
        let (kit, hero) = (&roster.kits[place], allies[place]);
        Turn { world, roster, dice, kit, hero, allies, enemies, focus }.decide()
    }
}
