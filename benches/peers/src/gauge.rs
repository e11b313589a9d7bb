//! `bevy_gauge`: attributes in a dependency graph, without timers.
//!
//! Its best form: no schedule, one borrow of the system parameter for many calls, readings by interned id, and the
//! timetable for free. Writing takes a name; the crate has no other way.

use std::hint::black_box;

use bevy::ecs::system::SystemState;
use bevy::prelude::*;
use bevy_gauge::attribute_id::{AttributeId, Interner};
use bevy_gauge::prelude::*;
use tickwright_workloads::Workload;
use tickwright_workloads::plan::{
    self, ATTACK, ATTRIBUTES, BONUS, BUFF_READINGS, BUFFS, Change, HEALTH, Plan, SPEED, STRENGTH,
};

use crate::peer::Peer;
use crate::status::Status;

/// The parts of Attack and of Speed, whose product they are.
const PARTS: [(&str, &str); 2] = [("Attack.sum", "Attack.more"), ("Speed.sum", "Speed.more")];

struct Graph {
    world: World,
    state: SystemState<AttributesMut<'static, 'static>>,
    members: Vec<Entity>,
}

impl Graph {
    fn new(size: usize) -> Self {
        let mut world = std::mem::take(App::new().add_plugins(AttributesPlugin).world_mut());
        Self {
            members: world.spawn_batch(vec![Attributes::new(); size]).collect(),
            state: SystemState::new(&mut world),
            world,
        }
    }

    /// One entity whose attributes are plain sums.
    fn of_one() -> Self {
        let mut graph = Self::new(1);
        let (mut attributes, members) = graph.open();
        for (name, base) in ATTRIBUTES {
            attributes.flat_attribute(members[0], name, base as f32);
        }
        graph
    }

    fn open(&mut self) -> (AttributesMut<'_, '_>, &[Entity]) {
        (self.state.get_mut(&mut self.world).unwrap(), &self.members)
    }
}

fn id(name: &str) -> AttributeId {
    Interner::global().get_or_intern(name)
}

fn read(attributes: &AttributesMut, entity: Entity, id: AttributeId) -> f32 {
    attributes.get_attributes(entity).unwrap().get(id)
}

pub struct Gauge {
    graph: Graph,
    plan: Plan,
    health: AttributeId,
    strength: AttributeId,
    statuses: Vec<Status>,
    all: QueryState<&'static Attributes>,
}

impl Peer for Gauge {
    /// The dependency graph is left out, since the crowd never changes it.
    type Saved = (Vec<Attributes>, Vec<Status>);

    fn spawn(plan: Plan) -> Self {
        let mut graph = Graph::new(plan.size);
        let (mut attributes, members) = graph.open();
        for &entity in members {
            for (place, (name, base)) in ATTRIBUTES.into_iter().enumerate() {
                if place == ATTACK || place == SPEED {
                    let parts = [("sum", ReduceFn::Sum), ("more", ReduceFn::Product)];
                    attributes.complex_attribute(entity, name, &parts, "sum * more").unwrap();
                    attributes.flat_attribute(entity, PARTS[place - ATTACK].0, base as f32);
                } else {
                    attributes.flat_attribute(entity, name, base as f32);
                }
            }
        }
        let all = graph.world.query();
        let [health, strength] = [HEALTH, STRENGTH].map(|place| id(ATTRIBUTES[place].0));
        Self { graph, plan, health, strength, statuses: Status::of_all(plan), all }
    }

    fn tick(&mut self, tick: u64) {
        let (mut attributes, members) = self.graph.open();
        for member in self.plan.hurt(tick) {
            let mut health = read(&attributes, members[member], self.health);
            match self.statuses.get_mut(member) {
                None => health -= 1.0,
                Some(status) => {
                    let source = members[self.plan.poisoner(member)];
                    health -= read(&attributes, source, self.strength) / 10.0;
                    status.hurt_to(health);
                }
            }
            attributes.set_base(members[member], ATTRIBUTES[HEALTH].0, health);
        }
        for (buff, (attribute, change)) in BUFFS.into_iter().enumerate() {
            let (sum, more) = PARTS[attribute - ATTACK];
            let (part, amount) = match change {
                Change::Add(amount) => (sum, amount as f32),
                Change::Multiply(factor) => (more, factor - 1.0),
            };
            for member in self.plan.buffed(tick, buff) {
                attributes.remove_modifier(members[member], part, &Modifier::Flat(amount));
                attributes.add_modifier(members[member], part, amount);
                self.statuses.get_mut(member).into_iter().for_each(|status| status.renew(buff));
            }
        }
    }

    fn values(&self, member: usize) -> [f64; 8] {
        let attributes = self.graph.world.get::<Attributes>(self.graph.members[member]).unwrap();
        self.statuses.get(member).into_iter().for_each(Status::check);
        ATTRIBUTES.map(|(name, _)| attributes.value(name).into())
    }

    fn save(&mut self, (attributes, statuses): &mut Self::Saved) {
        attributes.clear();
        attributes.extend(self.all.iter(&self.graph.world).cloned());
        statuses.clone_from(&self.statuses);
    }
}

/// The `buff` workload.
pub struct Buff {
    graph: Graph,
    surplus: i64,
}

impl Buff {
    pub fn new() -> Self {
        Self { graph: Graph::of_one(), surplus: 0 }
    }
}

impl Workload for Buff {
    fn run(&mut self, iterations: u64) {
        let attack = id("Attack");
        let (mut attributes, members) = self.graph.open();
        for _ in 0..iterations {
            let entity = black_box(members[0]);
            attributes.add_modifier(entity, "Attack", BONUS as f32);
            self.surplus += read(&attributes, entity, attack) as i64;
            attributes.remove_modifier(entity, "Attack", &Modifier::Flat(BONUS as f32));
            self.surplus += read(&attributes, entity, attack) as i64 - BUFF_READINGS;
        }
    }

    fn check(&mut self) {
        assert_eq!(self.surplus, 0);
    }
}

/// The `dependent` workload.
pub struct Dependent {
    graph: Graph,
    done: u64,
    readings: i64,
}

impl Dependent {
    pub fn new() -> Self {
        let mut graph = Graph::of_one();
        let (mut attributes, members) = graph.open();
        for (name, formula) in [("Attack", "Strength * 2"), ("Armor", "Strength * 3")] {
            attributes.add_expr_modifier(members[0], name, formula).unwrap();
        }
        Self { graph, done: 0, readings: 0 }
    }
}

impl Workload for Dependent {
    fn run(&mut self, iterations: u64) {
        let followers = [id("Attack"), id("Armor")];
        let (mut attributes, members) = self.graph.open();
        for _ in 0..iterations {
            let entity = black_box(members[0]);
            attributes.set_base(entity, "Strength", plan::strength(self.done) as f32);
            for follower in followers {
                self.readings += read(&attributes, entity, follower) as i64;
            }
            self.done += 1;
        }
    }

    fn check(&mut self) {
        assert_eq!(self.readings, plan::dependent_readings(self.done));
    }
}
