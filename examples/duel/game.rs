//! The game's own state: two heroes on a line, and the bolts between them.

use serde::{Deserialize, Serialize};
use tickwright::{Command, Entity, Event, LoadError, Refusal, Rules, Spec, TagId, World};
use tickwright_ggrs::Game;
use tickwright_workloads::arena;

const ARENA: i32 = 1000;
const BOLT_SPEED: i32 = 20;
const SPELL_RANGE: i32 = 400;

pub fn rules() -> Result<Rules, LoadError> {
    Rules::builder().path(arena::FOLDER).file("bolt.toml", include_str!("bolt.toml")).build()
}

/// What is held down.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Input {
    walk: i8,
    shoot: bool,
    /// A place among the hero's abilities.
    cast: Option<u8>,
}

#[derive(Clone, Debug, Serialize)]
struct Fighter {
    entity: Entity,
    x: i32,
}

/// It carries a spec, which fixes its source and its damage as it leaves.
#[derive(Clone, Debug, Serialize)]
struct Bolt {
    x: i32,
    velocity: i32,
    target: usize,
    spec: Spec,
}

#[derive(Clone, Debug, Serialize)]
pub struct Duel {
    fighters: [Fighter; 2],
    bolts: Vec<Bolt>,
    /// How many bolts have landed.
    pub hits: u32,
    last_tick: u64,
    /// Left out of the checksum, as only a fault would be.
    #[serde(skip)]
    cheat_at: Option<u64>,
}

impl Duel {
    pub fn new(world: &mut World, last_tick: u64, cheat_at: Option<u64>) -> Result<Self, Refusal> {
        let mut fighter = |archetype, name, x| {
            let entity = world.spawn_with(Command::spawn(archetype).named(name))?;
            world.run(Command::grant("Shoot", entity))?;
            Ok::<_, Refusal>(Fighter { entity, x })
        };
        let fighters = [fighter("Knight", "knight", 300)?, fighter("Mage", "mage", 700)?];
        Ok(Self { fighters, bolts: Vec::new(), hits: 0, last_tick, cheat_at })
    }

    /// Stands in for a controller: it changes its mind five times a second.
    pub fn bot(&self, player: usize, world: &World) -> Input {
        let mood =
            (world.tick() / 12 * 2 + player as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 40;
        let gap = self.fighters[1 - player].x - self.fighters[player].x;
        let walk = if gap.abs() > SPELL_RANGE { gap.signum() as i8 } else { (mood % 3) as i8 - 1 };
        Input { walk, shoot: mood & 8 != 0, cast: Some((mood >> 4) as u8 % 8).filter(|&it| it < 5) }
    }

    fn act(&mut self, world: &mut World, player: usize, input: Input) {
        let Fighter { entity: foe, x: foe_x, .. } = self.fighters[1 - player];
        let Fighter { entity: me, x } = &mut self.fighters[player];
        if world.has_tag(*me, "State.Dead") {
            return;
        }
        let stride = world.get(*me, "Speed").map_or(0, |speed| speed.to_int() / 60);
        *x = (*x + stride * i32::from(input.walk.signum())).clamp(0, ARENA);

        let spell = input.cast.and_then(|place| world.abilities(*me).nth(place.into()));
        let spell = spell.filter(|_| (foe_x - *x).abs() <= SPELL_RANGE);
        let cast = spell.map(|it| Command::activate(it.ability, *me).on(foe).targets([foe]));
        let shot = input.shoot.then(|| Command::activate("Shoot", *me));
        for command in [cast, shot].into_iter().flatten() {
            // Asking first keeps a held button from filling the replay with refusals.
            if world.can_activate(&command).is_ok() {
                _ = world.run(command);
            }
        }
    }

    fn launch(&mut self, world: &World, player: usize) {
        let (Fighter { entity, x }, target) = (self.fighters[player].clone(), 1 - player);
        let damage = world.get(entity, "Attack").unwrap_or_default();
        if let Ok(spec) = world.make_spec(Command::spec("Physical", entity).data("Amount", damage))
        {
            let velocity = if self.fighters[target].x < x { -BOLT_SPEED } else { BOLT_SPEED };
            self.bolts.push(Bolt { x, velocity, target, spec });
        }
    }
}

impl Game for Duel {
    type Input = Input;

    fn tick(&mut self, world: &mut World, inputs: &[Option<Input>]) {
        for (player, input) in inputs.iter().enumerate() {
            self.act(world, player, input.unwrap_or_default());
        }
        self.bolts.retain_mut(|bolt| {
            bolt.x += bolt.velocity;
            let target = &self.fighters[bolt.target];
            let hits = (bolt.x - target.x).abs() <= BOLT_SPEED;
            if hits {
                self.hits += 1;
                _ = world.run(Command::apply_spec(bolt.spec.clone(), target.entity));
            }
            !hits && (0..=ARENA).contains(&bolt.x)
        });
        if self.cheat_at == Some(world.tick() + 1) {
            _ = world.run(Command::add("Gold", self.fighters[1].entity, 1000));
        }
    }

    /// A bolt leaves when its wind-up ends, which is inside a step.
    fn hear(&mut self, world: &World, events: &[Event]) {
        for event in events {
            if let Event::CueExecuted { cue, source, .. } = *event
                && world.rules().require("Cue.Bolt").is_ok_and(|bolt: TagId| bolt == cue)
                && let Some(player) = self.fighters.iter().position(|it| Some(it.entity) == source)
            {
                self.launch(world, player);
            }
        }
    }

    fn is_over(&self, world: &World) -> bool {
        world.tick() >= self.last_tick
    }
}
