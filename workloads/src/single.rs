//! Work on one entity.

use std::hint::black_box;

use tickwright::{AttributeId, Command, EffectId, Entity, Event, Rules, World};

use super::Workload;
use super::plan::{self, BONUS, BUFF_READINGS};

/// After so many iterations the world steps and its events are read, inside the measured time.
const ITERATIONS_IN_A_FRAME: u64 = 100;

struct Hero {
    world: World,
    entity: Entity,
    done: u64,
    readings: i64,
    /// How many changes of a value the events told of.
    changes: u64,
}

impl Hero {
    fn new(effects: &str) -> Self {
        let rules = Rules::parse(&(plan::attribute_rules() + effects)).unwrap();
        let mut world = World::builder(&rules).checksums(false).build();
        let entity = world.spawn_with(Command::spawn_plain()).unwrap();
        Self { world, entity, done: 0, readings: 0, changes: 0 }
    }

    #[inline]
    fn read(&mut self, attribute: AttributeId) {
        self.readings += i64::from(self.world.get(self.entity, attribute).unwrap().to_int());
    }

    #[inline]
    fn finish_iteration(&mut self) {
        self.done += 1;
        if self.done.is_multiple_of(ITERATIONS_IN_A_FRAME) {
            self.drain();
        }
    }

    fn drain(&mut self) {
        let is_change = |event: &&Event| matches!(event, Event::AttributeChanged { .. });
        self.changes += self.world.step().events().iter().filter(is_change).count() as u64;
    }

    fn check(&mut self, readings: i64, changes_each: u64) {
        self.drain();
        assert_eq!((self.readings, self.changes), (readings, changes_each * self.done));
    }
}

/// `buff`: applies a timed buff, reads the value, removes the buff, and reads again.
pub struct Buff {
    hero: Hero,
    rage: EffectId,
    attack: AttributeId,
}

impl Default for Buff {
    fn default() -> Self {
        let hero = Hero::new(&format!(
            r#"[effect.Rage]
            duration = 100
            modifiers = [{{ attribute = "Attack", add = {BONUS} }}]"#
        ));
        let rules = hero.world.rules();
        Self { rage: rules.id("Rage").unwrap(), attack: rules.id("Attack").unwrap(), hero }
    }
}

impl Workload for Buff {
    fn run(&mut self, iterations: u64) {
        let hero = &mut self.hero;
        for _ in 0..iterations {
            let applied = hero.world.run(Command::apply(self.rage, black_box(hero.entity)));
            let handle = applied.unwrap().handle().unwrap();
            hero.read(self.attack);
            hero.world.run(Command::remove_instance(handle)).unwrap();
            hero.read(self.attack);
            hero.finish_iteration();
        }
    }

    fn check(&mut self) {
        self.hero.check(self.hero.done as i64 * BUFF_READINGS, 2);
    }
}

/// `dependent`: changes a base that two other attributes follow, and reads them.
pub struct Dependent {
    hero: Hero,
    strength: AttributeId,
    followers: [AttributeId; 2],
}

impl Default for Dependent {
    fn default() -> Self {
        let mut hero = Hero::new(
            r#"[effect.Might]
            duration = "infinite"
            modifiers = [
              { attribute = "Attack", add = "target.Strength * 2" },
              { attribute = "Armor", add = "target.Strength * 3" },
            ]"#,
        );
        hero.world.run(Command::apply("Might", hero.entity)).unwrap();
        hero.world.step();
        let id = |name| hero.world.rules().id(name).unwrap();
        Self { strength: id("Strength"), followers: [id("Attack"), id("Armor")], hero }
    }
}

impl Workload for Dependent {
    fn run(&mut self, iterations: u64) {
        let hero = &mut self.hero;
        for _ in 0..iterations {
            let strength = plan::strength(hero.done);
            hero.world.run(Command::set(self.strength, black_box(hero.entity), strength)).unwrap();
            self.followers.into_iter().for_each(|follower| hero.read(follower));
            hero.finish_iteration();
        }
    }

    fn check(&mut self) {
        self.hero.check(plan::dependent_readings(self.hero.done), 3);
    }
}
