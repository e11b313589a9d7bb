//! The one world that counts.

use alloc::{
    borrow::Cow,
    collections::{BTreeMap, VecDeque},
    vec::Vec,
};
use core::{cell::LazyCell, mem};

use super::{
    ClientId, MessageError, Rejection, Request, ServerLimits,
    wire::{self, Asking, Decision, Snapshot, Update, Verdict, Verdicts},
};
use crate::{
    command::{Command, Outcome, Patch, Refusal},
    event::Event,
    feed::Key,
    frame::Frame,
    id::Entity,
    migration::{Migration, MigrationError},
    rules::Rules,
    world::World,
};

/// Runs the match, decides its [`Client`](super::Client)s' requests, and tells them what really ran.
///
/// Each tick: [`receive`](Self::receive) what has arrived, [`run`](Self::run) the game's own commands,
/// [`step`](Self::step), and send the [`messages`](Self::messages).
#[derive(Debug)]
pub struct Server {
    world: World,
    limits: ServerLimits,
    seats: BTreeMap<ClientId, Seat>,
    owners: BTreeMap<Entity, ClientId>,
    messages: VecDeque<(ClientId, Vec<u8>)>,
    next_client: u64,
    /// Its rules, if they are not those that it began with.
    reloaded: Option<Patch>,
}

/// All that is kept for one client.
#[derive(Debug, Default)]
struct Seat {
    verdicts: Verdicts,
    /// The requests after the last decided one, by key.
    waiting: VecDeque<Waiting>,
    decisions: Vec<Decision>,
    wants_snapshot: bool,
    /// The first tick at which it may have another snapshot.
    next_snapshot: u64,
}

#[derive(Debug)]
struct Waiting {
    tick: u64,
    parent: Option<Key>,
    command: Result<Command, Rejection>,
}

impl Server {
    /// Serves a world, with the default limits.
    pub fn new(world: World) -> Self {
        Self::with_limits(world, ServerLimits::default())
    }

    /// Serves a world.
    pub fn with_limits(world: World, limits: ServerLimits) -> Self {
        let (seats, owners, messages) = Default::default();
        Self { world, limits, seats, owners, messages, next_client: 0, reloaded: None }
    }

    /// The world. Nothing in it is ever rolled back.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// Admits a client, at the start or in mid-match. Its first message comes of the next step, and
    /// is for [`Client::join`](super::Client::join).
    pub fn join(&mut self) -> ClientId {
        let client = ClientId(self.next_client);
        self.next_client += 1;
        self.seats.insert(client, Seat { wants_snapshot: true, ..Seat::default() });
        client
    }

    /// Forgets a client and its undecided requests. Its entities stay, without an owner.
    pub fn leave(&mut self, client: ClientId) {
        self.seats.remove(&client);
        self.owners.retain(|_, owner| *owner != client);
        self.messages.retain(|message| message.0 != client);
    }

    /// Gives a living entity to a client, or to nobody. Ownership is no part of the state.
    pub fn set_owner(&mut self, entity: Entity, owner: impl Into<Option<ClientId>>) {
        match owner.into().filter(|_| self.world.exists(entity)) {
            Some(client) => self.owners.insert(entity, client),
            None => self.owners.remove(&entity),
        };
    }

    /// Runs one of the game's own commands at once. Clients get it with the tick's update.
    ///
    /// # Errors
    ///
    /// As [`World::run`].
    pub fn run(&mut self, command: Command) -> Result<Outcome, Refusal> {
        self.world.run(command)
    }

    /// As [`World::import`]. Clients get the entities with the tick's update.
    ///
    /// # Errors
    ///
    /// As [`World::import`].
    pub fn import(&mut self, export: &[u8]) -> Result<(Vec<Entity>, Migration), MigrationError> {
        self.world.import(export)
    }

    /// As [`World::reload`]. Clients get the rules with the tick's update, and with any later snapshot, so
    /// one may join with the rules that it was built with. They must have every function that these call.
    ///
    /// # Errors
    ///
    /// As [`World::reload`].
    pub fn reload(&mut self, rules: &Rules) -> Result<Migration, MigrationError> {
        self.world.reload(rules)
    }

    /// Adds bytes of the game's own to the open frame. Clients find them in the confirmed frame.
    pub fn attach(&mut self, bytes: &[u8]) {
        self.world.attach(bytes);
    }

    /// Takes a client's [`message`](super::Client::message). These may be lost, repeated or out of
    /// order.
    ///
    /// # Errors
    ///
    /// The client is unknown, or the message is damaged or too large. An honest client of this release
    /// never causes one, so the game may drop a client that does.
    pub fn receive(&mut self, client: ClientId, message: &[u8]) -> Result<(), MessageError> {
        let seat = self.seats.get_mut(&client).ok_or(MessageError::UnknownClient)?;
        if message.len() as u64 > self.limits.message_bytes() {
            return Err(MessageError::TooLarge);
        }
        let Asking { decided, requests, wants_snapshot } = wire::decode(message)?;
        if requests.len() > usize::from(self.limits.undecided) {
            return Err(MessageError::TooLarge);
        }
        // A client cannot know of more verdicts than there are. This is also what bounds `waiting`.
        let unheard = seat.verdicts.decided.checked_sub(decided).ok_or(MessageError::Malformed)?;
        let known = usize::try_from(unheard + seat.waiting.len() as u64).unwrap_or(usize::MAX);
        let horizon = self.world.tick() + 1 + u64::from(self.limits.ticks_ahead);
        for asked in requests.into_iter().skip(known) {
            let (tick, command) = match asked.tick {
                tick if tick > horizon => (0, Err(Rejection::TooEarly)),
                tick => (tick, self.limits.admit(asked.command)),
            };
            seat.waiting.push_back(Waiting { tick, parent: asked.parent, command });
        }
        seat.wants_snapshot |= wants_snapshot;
        Ok(())
    }

    /// As [`step_with`](Self::step_with) and [`Request::is_allowed_by_default`].
    pub fn step(&mut self) -> &Frame {
        self.step_with(|request| request.is_allowed_by_default())
    }

    /// Decides the requests that are due, in the order of joining and then of keys, running those that
    /// the game `allows`. Then steps the world, and writes one message for each client.
    pub fn step_with(&mut self, mut allows: impl FnMut(&Request<'_>) -> bool) -> &Frame {
        let Self { world, limits, seats, owners, .. } = self;
        let tick = world.tick() + 1;
        for (&client, seat) in seats {
            while let Some(waiting) = seat.waiting.pop_front_if(|waiting| waiting.tick <= tick) {
                let place = world.open_frame().commands().len();
                let verdict = waiting.decide(&seat.verdicts, world, |world, command| {
                    allows(&Request { client, command, world, owners })
                });
                let place = Some(place).filter(|&it| it < world.open_frame().commands().len());
                let key = seat.verdicts.push(verdict, limits);
                seat.decisions.push(Decision { key, verdict, place });
            }
        }
        for event in world.step().events() {
            match event {
                Event::Despawned { entity, .. } => _ = owners.remove(entity),
                Event::Reloaded(rules) => self.reloaded = rules.get().map(Patch::of),
                _ => {}
            }
        }
        self.write_updates();
        self.world.closed_frame()
    }

    fn write_updates(&mut self) {
        let (frame, limits) = (self.world.closed_frame(), self.limits);
        let (tick, attachment) = (frame.tick(), frame.attachment());
        let commands: Vec<_> = frame.commands().iter().map(Command::bare).collect();
        let (commands, checksum) = (&wire::encode(&commands), self.world.checksum());
        let world = LazyCell::new(|| self.world.snapshot());
        for (&client, seat) in &mut self.seats {
            let snapshot = (seat.wants_snapshot && seat.next_snapshot <= tick).then(|| {
                seat.wants_snapshot = false;
                seat.next_snapshot = tick + u64::from(limits.snapshot_interval);
                Snapshot { world: &world, limits, verdicts: seat.verdicts.clone() }
            });
            let decisions = mem::take(&mut seat.decisions);
            let rules = self.reloaded.as_ref().filter(|_| snapshot.is_some()).map(Cow::Borrowed);
            let update =
                Update { tick, commands, attachment, checksum, decisions, snapshot, rules };
            self.messages.push_back((client, update.encode()));
        }
    }

    /// Takes out the messages to send. Each must reach its client reliably and in order: a gap costs
    /// that client a snapshot.
    pub fn messages(&mut self) -> impl Iterator<Item = (ClientId, Vec<u8>)> {
        core::iter::from_fn(|| self.messages.pop_front())
    }
}

impl Waiting {
    fn decide(
        self,
        earlier: &Verdicts,
        world: &mut World,
        allows: impl FnOnce(&World, &Command) -> bool,
    ) -> Verdict {
        if self.parent.is_some_and(|parent| !earlier.is_accepted(parent)) {
            return Err(Rejection::Parent);
        }
        let command = self.command?.resolve(world.rules())?;
        if !allows(world, &command) {
            return Err(Rejection::NotAllowed);
        }
        world.run(command)?;
        Ok(())
    }
}
