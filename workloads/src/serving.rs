//! A server whose entities each act once a second, and what it sends its clients.

use tickwright::{
    AbilityId, Client, ClientId, Command, Entity, Received, Rules, Server, ServerLimits, World,
};

use super::Workload;

const RATE: u64 = 30;

const RULES: &str = r#"
tick_rate = 30

[attribute]
Health = { base = 100000000, min = 0 }
Mana = { base = 100000000, visible = "owner" }
Attack = { base = 50 }
Speed = { base = 300 }
Armor = { base = 20 }
Range = { base = 500 }
Resist = { base = 30 }
Strength = { base = 10 }

[effect.Hit]
execute = [{ attribute = "Health", add = "-round(source.Attack * (0.9 + random() / 5) * 100 / (100 + target.Armor))" }]
cues = ["Cue.Hit"]

[effect.Rage]
duration = 2
modifiers = [{ attribute = "Attack", multiply = 1.2 }]
grants = ["State.Enraged"]
cues = ["Cue.Rage"]

[ability]
Strike = { cooldown = 0.5, script = [{ apply = "Hit" }] }
Roar = { cost = { Mana = 10 }, script = [{ apply = "Rage", on = "source" }] }

[archetype.Unit]
attributes = { Health = 100000000, Mana = 100000000, Attack = 50, Speed = 300, Armor = 20, Range = 500, Resist = 30, Strength = 10 }
abilities = ["Strike", "Roar"]
"#;

/// `serve`: one tick of the server an iteration, with its messages taken out. An entity strikes one of
/// the next eight three times in four, and else buffs itself.
pub struct Serving {
    server: Server,
    units: Vec<Entity>,
    abilities: [AbilityId; 2],
}

impl Serving {
    /// A match in its steady state, without clients.
    pub fn new(size: usize) -> Self {
        let rules = Rules::parse(RULES).unwrap();
        let mut world = World::new(&rules);
        let units = (0..size).map(|_| world.spawn("Unit").unwrap()).collect();
        let server = Server::with_key(world, ServerLimits::default(), [7; 32]);
        let mut serving =
            Self { server, units, abilities: ["Strike", "Roar"].map(|it| rules.id(it).unwrap()) };
        serving.run(8 * RATE);
        serving
    }

    /// With 64 clients, spread evenly, that each own one entity and see 50.
    pub fn with_clients(size: usize) -> Self {
        let mut serving = Self::new(size);
        (0..64).for_each(|client| _ = serving.admit(client * size / 64, Some(50)));
        serving.run(RATE);
        serving
    }

    fn admit(&mut self, first: usize, sees: Option<usize>) -> ClientId {
        let client = self.server.join();
        self.server.set_owner(self.units[first], client);
        if let Some(count) = sees {
            self.server
                .show_only(client, self.units.iter().cycle().skip(first).take(count).copied());
        }
        client
    }

    /// Gives the last message.
    fn tick(&mut self) -> Option<Vec<u8>> {
        let (tick, size) = (self.server.world().tick(), self.units.len());
        for unit in ((tick % RATE) as usize..size).step_by(RATE as usize) {
            let dice = (tick * size as u64 + unit as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
            let dice = ((dice ^ dice >> 32).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 59) as usize;
            let command =
                Command::activate(self.abilities[usize::from(dice < 8)], self.units[unit]);
            let foe = self.units[(unit + 1 + dice % 8) % size];
            self.server.run(if dice < 8 { command } else { command.on(foe) }).unwrap();
        }
        self.server.step();
        self.server.messages().last().map(|message| message.1)
    }

    /// Admits one more client, which sees so many entities or else all, and follows the match for ten
    /// seconds. Gives the bytes of its first message, and those of a second after that.
    pub fn traffic(&mut self, sees: Option<usize>) -> (usize, usize) {
        const SECONDS: u64 = 10;
        let id = self.admit(1, sees);
        let (welcome, mut bytes) = (self.tick().unwrap(), 0);
        let mut client = Client::join(self.server.world().rules(), &welcome).unwrap();
        for _ in 0..SECONDS * RATE {
            let update = self.tick().unwrap();
            assert!(matches!(client.receive(&update), Ok(Received::Confirmed(_))));
            bytes += update.len();
        }
        let (seen, real) = (client.world(), self.server.world());
        assert_eq!(seen.entity_count(), sees.unwrap_or(self.units.len()));
        for (unit, attribute) in seen.entities().flat_map(|it| [(it, "Health"), (it, "Attack")]) {
            assert_eq!(seen.get(unit, attribute), real.get(unit, attribute));
        }
        self.server.leave(id);
        (welcome.len(), bytes / SECONDS as usize)
    }
}

impl Workload for Serving {
    fn run(&mut self, iterations: u64) {
        (0..iterations).for_each(|_| _ = self.tick());
    }

    fn check(&mut self) {
        self.traffic(Some(50));
        self.server.world().validate().unwrap();
    }
}
