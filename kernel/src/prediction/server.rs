//! The one world that counts.

use alloc::{
    collections::{BTreeMap, BTreeSet, VecDeque},
    vec::Vec,
};
use core::mem;

use super::{
    ClientId, MessageError, Request, ServerLimits,
    audience::Audiences,
    cues::HiddenCues,
    news::News,
    seat::{Round, Seat},
    sight::Sight,
};
use crate::{
    command::{Command, Outcome, Patch, Refusal},
    event::Event,
    frame::Frame,
    id::Entity,
    migration::{Migration, MigrationError},
    rules::{Rules, defs::Access},
    state::Mark,
    world::{Preview, World},
};

/// Runs the match, decides its [`Client`](super::Client)s' requests, and tells each what it may see.
///
/// Each tick: [`receive`](Self::receive) what has arrived, [`run`](Self::run) the game's own commands,
/// [`step`](Self::step), and send the [`messages`](Self::messages).
#[derive(Debug)]
pub struct Server {
    world: World,
    limits: ServerLimits,
    /// By id.
    seats: Vec<Seat>,
    audiences: Audiences,
    owners: BTreeMap<Entity, ClientId>,
    messages: VecDeque<(ClientId, Vec<u8>)>,
    next_client: u64,
    /// Its rules, if they are not those that it began with.
    reloaded: Option<Patch>,
    /// The end of the last tick, if any client was told of that.
    told: Option<Mark>,
    /// Of the open frame.
    cues: HiddenCues,
}

/// These need a system that gives random numbers. WebAssembly without one has none.
#[cfg(all(feature = "std", not(all(target_family = "wasm", target_os = "unknown"))))]
impl Server {
    /// Serves a world, with the default limits. Whatever its seed, it rolls from now on by a key that is
    /// drawn from the system, and that no client learns.
    ///
    /// # Panics
    ///
    /// If the system gives no random numbers. [`with_key`](Self::with_key) needs none.
    pub fn new(world: World) -> Self {
        Self::with_limits(world, ServerLimits::default())
    }

    /// As [`new`](Self::new), with other limits.
    ///
    /// # Panics
    ///
    /// As [`new`](Self::new).
    pub fn with_limits(world: World, limits: ServerLimits) -> Self {
        let mut key = [0; 32];
        getrandom::fill(&mut key).expect("a server needs random numbers from the system");
        Self::with_key(world, limits, key)
    }
}

impl Server {
    /// Serves a world, which rolls by this key from now on. Whoever knows the key foresees every roll:
    /// outside tests, draw it from a source that is fit for cryptography.
    pub fn with_key(mut world: World, limits: ServerLimits, key: [u8; 32]) -> Self {
        world.forget_history();
        // No world refuses it.
        _ = world.run(Command::key_rolls(key));
        let (seats, audiences, owners, messages, reloaded, told, cues) = Default::default();
        Self {
            world,
            limits,
            seats,
            audiences,
            owners,
            messages,
            next_client: 0,
            reloaded,
            told,
            cues,
        }
    }

    /// The world. Nothing in it is ever rolled back.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// As [`World::preview`].
    ///
    /// # Errors
    ///
    /// As there.
    pub fn preview(&mut self, command: &Command) -> Result<Preview, Refusal> {
        self.world.preview(command)
    }

    /// As [`World::preview_over`].
    ///
    /// # Errors
    ///
    /// As there.
    pub fn preview_over(&mut self, command: &Command, ticks: u32) -> Result<Preview, Refusal> {
        self.world.preview_over(command, ticks)
    }

    /// Admits a client, at the start or in mid-match. Its first message comes of the next step, and
    /// is for [`Client::join`](super::Client::join). It sees every entity, until the game says otherwise.
    pub fn join(&mut self) -> ClientId {
        let client = ClientId(self.next_client);
        self.next_client += 1;
        self.seats.push(Seat::new(client));
        client
    }

    /// Forgets a client and its undecided requests. Its entities stay, without an owner.
    pub fn leave(&mut self, client: ClientId) {
        if let Some(place) = self.place_of(client) {
            self.seats.remove(place).sight.owned().for_each(|it| _ = self.owners.remove(&it));
            self.audiences.remove_seat(place as u32);
            self.messages.retain(|message| message.0 != client);
        }
    }

    fn place_of(&self, client: ClientId) -> Option<usize> {
        self.seats.binary_search_by_key(&client, |seat| seat.id).ok()
    }

    /// A client that has left has no sight to change.
    fn change_sight(&mut self, client: ClientId, change: impl FnOnce(&mut Sight)) {
        if let Some(place) = self.place_of(client) {
            change(&mut self.seats[place].sight);
        }
    }

    /// Gives a living entity to a client, or to nobody. A client always sees what it owns, and there also
    /// what is `visible = "owner"`. Ownership is no part of the state.
    pub fn set_owner(&mut self, entity: Entity, owner: impl Into<Option<ClientId>>) {
        let owner =
            owner.into().filter(|&it| self.world.exists(entity) && self.place_of(it).is_some());
        let former = match owner {
            Some(client) => self.owners.insert(entity, client),
            None => self.owners.remove(&entity),
        };
        if former != owner {
            former
                .into_iter()
                .for_each(|it| self.change_sight(it, |it| it.set_owned(entity, false)));
            owner.into_iter().for_each(|it| self.change_sight(it, |it| it.set_owned(entity, true)));
        }
    }

    /// From the next step on, a client sees only these entities and its own.
    pub fn show_only(&mut self, client: ClientId, entities: impl IntoIterator<Item = Entity>) {
        self.change_sight(client, |sight| sight.replace(true, entities.into_iter().collect()));
    }

    /// From the next step on, a client sees every entity, present or future, as it does on joining.
    pub fn show_all(&mut self, client: ClientId) {
        self.change_sight(client, |sight| sight.replace(false, BTreeSet::new()));
    }

    /// From the next step on, a client sees this entity too.
    pub fn show(&mut self, client: ClientId, entity: Entity) {
        self.change_sight(client, |sight| sight.set_seen(entity, true));
    }

    /// From the next step on, a client does not see this entity, unless it owns it.
    pub fn hide(&mut self, client: ClientId, entity: Entity) {
        self.change_sight(client, |sight| sight.set_seen(entity, false));
    }

    /// Runs one of the game's own commands at once. Clients get what comes of it with the tick's update.
    ///
    /// # Errors
    ///
    /// As [`World::run`].
    pub fn run(&mut self, command: Command) -> Result<Outcome, Refusal> {
        self.cues.before(&command, &self.world);
        self.world.run(command)
    }

    /// As [`World::import_entities`]. Clients get the entities with the tick's update.
    ///
    /// # Errors
    ///
    /// As [`World::import_entities`].
    pub fn import_entities(
        &mut self,
        export: &[u8],
    ) -> Result<(Vec<Entity>, Migration), MigrationError> {
        self.world.import_entities(export)
    }

    /// As [`World::reload`]. Clients get the rules with the tick's update, and with any later snapshot, so
    /// one may join with the rules that it was built with. They must have every function that these call.
    ///
    /// # Errors
    ///
    /// As [`World::reload`].
    pub fn reload(&mut self, rules: &Rules) -> Result<Migration, MigrationError> {
        self.cues.catch_up(&self.world);
        self.world.reload(rules)
    }

    /// Adds bytes of the game's own to the open frame. Every client finds them in its confirmed frame.
    pub fn attach(&mut self, bytes: &[u8]) {
        self.world.attach(bytes);
    }

    /// As [`attach`](Self::attach), for one client. It finds them after the bytes that are for all. They
    /// are not in the server's frame, and so in no replay.
    pub fn attach_for(&mut self, client: ClientId, bytes: &[u8]) {
        if let Some(place) = self.place_of(client) {
            self.seats[place].attachment.extend_from_slice(bytes);
        }
    }

    /// Takes a client's [`message`](super::Client::message). These may be lost, repeated or out of
    /// order.
    ///
    /// # Errors
    ///
    /// The client is unknown, or the message is damaged or too large. An honest client of this release
    /// never causes one, so the game may drop a client that does.
    pub fn receive(&mut self, client: ClientId, message: &[u8]) -> Result<(), MessageError> {
        let place = self.place_of(client).ok_or(MessageError::UnknownClient)?;
        self.seats[place].receive(message, &self.limits, self.world.tick())
    }

    /// As [`step_with`](Self::step_with) and [`Request::is_allowed_by_default`].
    pub fn step(&mut self) -> &Frame {
        self.step_with(|request| request.is_allowed_by_default())
    }

    /// Decides the requests that are due, in the order of joining and then of keys, running those that
    /// the game `allows`. Then steps the world, and writes one message for each client.
    ///
    /// The frame holds all that is hidden, and the first one the key: record it, but send it to no client.
    pub fn step_with(&mut self, mut allows: impl FnMut(&Request<'_>) -> bool) -> &Frame {
        for seat in &mut self.seats {
            let client = seat.id;
            seat.decide(&mut self.world, &self.limits, |world, command, sight| {
                self.cues.before(command, world);
                allows(&Request { client, command, world, sight })
            });
        }
        let mut gone = Vec::new();
        for event in self.world.step().events() {
            match event {
                Event::Despawned { entity, .. } => gone.push(*entity),
                Event::Reloaded(rules) => self.reloaded = rules.get().map(Patch::for_clients),
                _ => {}
            }
        }
        let cues = mem::take(&mut self.cues);
        if self.seats.is_empty() {
            self.told.take().into_iter().for_each(|_| self.world.forget_history());
        } else {
            self.write_updates(cues);
            self.told = Some(self.world.watch_writes());
        }
        gone.into_iter().for_each(|entity| self.set_owner(entity, None));
        self.world.closed_frame()
    }

    fn write_updates(&mut self, cues: HiddenCues) {
        let news = News::of(&self.world, self.told.as_ref(), cues);
        for (seat, place) in self.seats.iter_mut().zip(0..) {
            seat.changes = seat.sight.take_changes();
            for &entity in &seat.changes.entities {
                let is_listed =
                    seat.sight.is_listed() && seat.sight.access(entity) != Access::Unseen;
                self.audiences.set(entity, place, is_listed);
            }
        }
        hand_out(&news, &self.audiences, &mut self.seats);
        let (limits, rules, reloaded) = (self.limits, self.world.rules(), self.reloaded.as_ref());
        let mut round = Round { news, limits, rules, reloaded, bits: Vec::new() };
        self.messages.extend(self.seats.iter_mut().map(|seat| (seat.id, seat.update(&mut round))));
    }

    /// Takes out the messages to send. Each must reach its client reliably and in order: a gap costs
    /// that client a snapshot.
    pub fn messages(&mut self) -> impl Iterator<Item = (ClientId, Vec<u8>)> {
        core::iter::from_fn(|| self.messages.pop_front())
    }
}

/// Gives each seat the written entities and the events that may concern it.
fn hand_out(news: &News<'_>, audiences: &Audiences, seats: &mut [Seat]) {
    let mut listed = Vec::new();
    for (seat, place) in seats.iter_mut().zip(0..) {
        if seat.sight.is_listed() {
            listed.push(place);
        } else {
            seat.teller.entities.extend(&news.written);
            seat.teller.events.extend(0..news.frame.events().len());
        }
    }
    let audience = |party: Option<Entity>| party.map_or(&listed[..], |it| audiences.of(it));
    for &entity in &news.written {
        for &seat in audience(entity.somebody()) {
            seats[seat as usize].teller.entities.push(entity);
        }
    }
    let mut last = (None, &listed[..]);
    for (place, notice) in news.notices.iter().enumerate() {
        if mem::replace(&mut last.0, notice.party) != last.0 {
            last.1 = audience(last.0);
        }
        last.1.iter().for_each(|&seat| seats[seat as usize].teller.events.push(place));
    }
}
