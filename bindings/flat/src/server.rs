//! The one world that counts.

use tickwright as kernel;

use crate::{
    ClientId, Command, Detail, Entity, Json, Outcome, Preview, Request, Result, Rules,
    ServerLimits, View, World, command::Aftermath, error::at, json,
};

/// Says whether a request may run. It is given the request's lists, and the world.
pub type Permission<'a> = &'a mut dyn FnMut(&Request, &[Detail], View<'_>) -> bool;

/// Runs the match, decides its clients' requests, and tells each what it may see.
/// Each tick: [`receive`] what has arrived, [`run`] the game's own commands, [`step`], and [`poll`] for the
/// messages to send.
#[derive(Debug)]
pub struct Server {
    server: kernel::Server,
    aftermath: Aftermath,
    polled: Vec<(kernel::ClientId, Vec<u8>)>,
}

impl From<ServerLimits> for kernel::ServerLimits {
    fn from(limits: ServerLimits) -> Self {
        type Setter = fn(kernel::ServerLimits, u16) -> kernel::ServerLimits;
        let all: [(u16, Setter); _] = [
            (limits.command_bytes, Self::command_bytes),
            (limits.targets, Self::targets),
            (limits.undecided, Self::undecided),
            (limits.ticks_ahead, Self::ticks_ahead),
            (limits.history, Self::history),
            (limits.snapshot_interval, Self::snapshot_interval),
        ];
        let given = all.into_iter().filter(|it| it.0 > 0);
        given.fold(Self::default(), |limits, (value, set)| set(limits, value))
    }
}

impl Server {
    /// Takes a world over, which the caller can then no longer use. From now on it rolls by a key that is
    /// drawn from the system, and that no client learns.
    #[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
    pub fn new(world: World, limits: ServerLimits) -> Self {
        Self::of(kernel::Server::with_limits(world.world, limits.into()))
    }

    /// Takes a world over, which rolls by these 32 bytes from now on. Whoever knows them foresees every roll.
    pub fn with_key(world: World, key: &[u8; 32], limits: ServerLimits) -> Self {
        Self::of(kernel::Server::with_key(world.world, limits.into(), *key))
    }

    fn of(server: kernel::Server) -> Self {
        Self { server, aftermath: Aftermath::default(), polled: Vec::new() }
    }

    /// The world. Its frames hold all that is hidden: record them, but send them to no client.
    pub fn view(&self) -> View<'_> {
        View(self.server.world())
    }

    /// Admits a client. Its first message comes of the next step, and is for [`Client::join`].
    pub fn join(&mut self) -> ClientId {
        self.server.join().into()
    }

    /// Forgets a client and its undecided requests. Its entities stay, without an owner.
    pub fn leave(&mut self, client: ClientId) {
        self.server.leave(client.into());
    }

    /// Gives a living entity to a client, which then always sees it and may use its abilities.
    pub fn set_owner(&mut self, entity: Entity, client: ClientId) {
        self.server.set_owner(entity.into(), kernel::ClientId::from(client));
    }

    /// Takes an entity from its owner.
    pub fn clear_owner(&mut self, entity: Entity) {
        self.server.set_owner(entity.into(), None);
    }

    /// From the next step on, a client sees only these entities and its own.
    pub fn show_only(&mut self, client: ClientId, entities: &[Entity]) {
        self.server.show_only(client.into(), entities.iter().map(|&it| it.into()));
    }

    /// From the next step on, a client sees every entity, as it does on joining.
    pub fn show_all(&mut self, client: ClientId) {
        self.server.show_all(client.into());
    }

    /// From the next step on, a client sees this entity too.
    pub fn show(&mut self, client: ClientId, entity: Entity) {
        self.server.show(client.into(), entity.into());
    }

    /// From the next step on, a client does not see this entity, unless it owns it.
    pub fn hide(&mut self, client: ClientId, entity: Entity) {
        self.server.hide(client.into(), entity.into());
    }

    /// As [`World::run`]. Clients get what comes of it with the tick's update.
    pub fn run(&mut self, command: Command<'_>) -> Result<Outcome> {
        let command = command.build(self.server.world().rules())?;
        Ok(self.aftermath.of_run(self.server.run(command)))
    }

    /// As [`World::preview`].
    pub fn preview(&mut self, command: Command<'_>) -> Result<Preview> {
        self.preview_over(command, 0)
    }

    /// As [`World::preview_over`].
    pub fn preview_over(&mut self, command: Command<'_>, ticks: u32) -> Result<Preview> {
        let command = command.build(self.server.world().rules())?;
        Ok(Preview(self.server.preview_over(&command, ticks)?))
    }

    /// As [`World::refusal`].
    pub fn refusal(&self) -> String {
        self.aftermath.refusal()
    }

    /// As [`World::reload`]. Clients get the rules with the tick's update.
    pub fn reload(&mut self, rules: &Rules) -> Result<()> {
        self.aftermath.migration = self.server.reload(&rules.0)?;
        Ok(())
    }

    /// As [`World::import_entities`].
    pub fn import_entities(&mut self, bytes: &[u8]) -> Result<()> {
        (self.aftermath.imported, self.aftermath.migration) = self.server.import_entities(bytes)?;
        Ok(())
    }

    /// As [`World::imported`].
    pub fn imported(&self) -> impl Iterator<Item = Entity> {
        self.aftermath.imported.iter().map(|&it| it.into())
    }

    /// As [`World::migration`].
    pub fn migration(&self) -> Json {
        json::migration(&self.aftermath.migration)
    }

    /// Adds bytes of the game's own to the open frame, for every client.
    pub fn attach(&mut self, bytes: &[u8]) {
        self.server.attach(bytes);
    }

    /// As [`attach`], for one client. They are in no replay.
    pub fn attach_for(&mut self, client: ClientId, bytes: &[u8]) {
        self.server.attach_for(client.into(), bytes);
    }

    /// Takes a client's message. No honest client causes an error, so the game may drop one that does.
    pub fn receive(&mut self, client: ClientId, message: &[u8]) -> Result<()> {
        Ok(self.server.receive(client.into(), message)?)
    }

    /// Decides the requests that are due, and steps the world. A client may use the abilities of the
    /// entities that it owns, and nothing else.
    pub fn step(&mut self) {
        self.server.step();
    }

    /// As [`step`], but the game says which requests may run.
    pub fn step_with(&mut self, allows: Permission<'_>) {
        self.server.step_with(|asked| {
            let (request, details) = Request::of(asked);
            allows(&request, &details, View(asked.world))
        });
    }

    /// Takes out the messages to send, and says how many there are. [`recipient`] and [`message`] have
    /// each, until the next poll. They must arrive reliably and in order.
    pub fn poll(&mut self) -> u32 {
        self.polled.clear();
        self.polled.extend(self.server.messages());
        self.polled.len() as u32
    }

    /// The client that a message of the latest [`poll`] is for.
    pub fn recipient(&self, index: u32) -> Result<ClientId> {
        at(&self.polled, index, "message").map(|it| it.0.into())
    }

    /// The bytes of a message of the latest [`poll`].
    pub fn message(&self, index: u32) -> Result<&[u8]> {
        at(&self.polled, index, "message").map(|it| &it.1[..])
    }
}
