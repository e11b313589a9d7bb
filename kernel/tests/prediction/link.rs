//! A server and one client, with nothing between them.

use tickwright::{
    Client, ClientId, Command, Entity, EventKind, Key, Num, Received, Rejection, Rules, Server,
    ServerLimits, Status, World,
};

const RULES: &str = r#"
tags = ["Hurt"]
attribute = { Speed.base = 100, Mana.base = 100 }
effect.Haste = { duration = 10, modifiers = [{ attribute = "Speed", multiply = 1.5 }], cues = ["Wind"] }
ability.X = { accepts = true, max_targets = 99, script = [{ apply = "Haste" }] }
ability.Y.cost.Mana = 60
ability.Z = { accepts = true, max_targets = 99, script = [{ cue = "Bang" }] }
ability.Passive.trigger.tag_added = "Hurt"
archetype.Hero = { attributes = { Speed = 100, Mana = 100 }, abilities = ["X", "Y", "Z", "Passive"] }
"#;

pub struct Link {
    pub server: Server,
    pub id: ClientId,
    pub client: Client,
    pub hero: Entity,
    pub foe: Entity,
}

impl Link {
    /// The client owns `hero`, and is four ticks ahead.
    pub fn new(limits: ServerLimits) -> Self {
        Self::serving(RULES, |world| Server::with_key(world, limits, [7; 32]))
    }

    /// The same under other rules, which have a `Hero`.
    pub fn under(rules: &str) -> Self {
        Self::serving(rules, |world| Server::with_key(world, ServerLimits::default(), [7; 32]))
    }

    pub fn serving(rules: &str, serve: impl FnOnce(World) -> Server) -> Self {
        let mut world = World::new(&Rules::parse(rules).unwrap());
        let (hero, foe) = (world.spawn("Hero").unwrap(), world.spawn("Hero").unwrap());
        let mut server = serve(world);
        let id = server.join();
        server.set_owner(hero, id);
        server.step();
        let (_, welcome) = server.messages().next().unwrap();
        let mut client = Client::join(server.world().rules(), &welcome).unwrap();
        (0..4).for_each(|_| client.step());
        Self { server, id, client, hero, foe }
    }

    pub fn send(&mut self) {
        if let Some(message) = self.client.message() {
            self.server.receive(self.id, &message).unwrap();
        }
    }

    pub fn update(&mut self) -> Vec<u8> {
        self.server.step();
        self.server.messages().next().unwrap().1
    }

    /// One tick in which the client's message is lost.
    pub fn tick_unheard(&mut self) -> Received {
        self.client.step();
        let update = self.update();
        self.client.receive(&update).unwrap()
    }

    pub fn tick(&mut self) -> Received {
        self.send();
        self.tick_unheard()
    }

    /// Plays on until all is decided. The client's values must then be the server's.
    pub fn settle(&mut self) -> Vec<(Key, Result<(), Rejection>)> {
        (0..8).for_each(|_| _ = self.tick());
        assert_eq!(self.client.confirmed_tick(), self.server.world().tick());
        let (client, mut server) = (self.client.world(), self.server.world().clone());
        (server.tick()..client.tick()).for_each(|_| _ = server.step());
        for entity in client.entities() {
            for (attribute, value) in client.attributes(entity) {
                assert_eq!(server.get(entity, attribute), Some(value));
            }
        }
        self.client.verdicts().collect()
    }

    /// What comes of one request.
    pub fn verdict(&mut self, command: Command) -> Result<(), Rejection> {
        self.client.request(command).unwrap();
        self.settle().pop().unwrap().1
    }

    pub fn run(&mut self, command: Command) {
        self.server.run(command).unwrap();
    }

    pub fn told(&mut self, kind: EventKind) -> Vec<(Status, u64)> {
        let notices = self.client.notices().filter(|notice| notice.event.kind() == kind);
        notices.map(|notice| (notice.status, notice.tick)).collect()
    }

    /// As the client has it.
    pub fn get(&self, entity: Entity, attribute: &str) -> Option<i32> {
        self.client.world().try_get(entity, attribute).unwrap().map(Num::to_int)
    }

    pub fn speed(&self) -> Num {
        self.client.world().get(self.hero, "Speed").unwrap()
    }
}
