//! A server, beside an account of its own of what each client may see.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use tickwright::{
    Action, ClientId, Command, Entity, Frame, Handle, Instances, Rejection, Request, Rules, Server,
    ServerLimits, World,
};

use super::Checked;
use crate::secrets::{CueOrigins, Levels, Line, Sight, Turns, Viewer, told};

/// One thing that a game does to its server.
#[derive(Debug, Clone)]
pub(super) enum Call {
    Run(Command),
    Join,
    Leave(ClientId),
    SetOwner(Entity, Option<ClientId>),
    Show(ClientId, Entity),
    Hide(ClientId, Entity),
    ShowOnly(ClientId, Vec<Entity>),
    ShowAll(ClientId),
    AttachFor(ClientId, Vec<u8>),
    Receive(ClientId, Vec<u8>),
}

/// A request that was put to the game.
#[derive(Debug, Clone)]
pub(super) struct Judged {
    pub command: Command,
    pub verdict: Result<(), Rejection>,
    pub rules: Rules,
    /// Whether it has a handle that names nothing.
    pub is_stale: bool,
}

/// One tick for one client: the server's message, and all that the client may learn from it.
#[derive(Debug, Clone)]
pub(super) struct Report {
    pub message: Vec<u8>,
    pub levels: Rc<Levels>,
    pub view: Vec<Line>,
    pub details: Vec<String>,
    pub events: Vec<Line>,
    pub turns: Turns,
    pub has_import: bool,
    pub judged: Vec<Judged>,
    pub attachment: Vec<u8>,
}

#[derive(Default)]
struct Seat {
    sight: Sight,
    /// Its sight at the last step, if it had joined by then.
    earlier: Option<Sight>,
    judged: Vec<Judged>,
    marks: Vec<usize>,
    attachment: Vec<u8>,
}

pub(super) struct Host {
    server: Server,
    pub levels: Rc<Levels>,
    seats: BTreeMap<ClientId, Seat>,
    origins: CueOrigins,
    /// Those that lived at the last step.
    living: BTreeSet<Entity>,
    is_reloaded: bool,
}

pub(super) fn handle_of(command: &Command) -> Option<Handle> {
    match *command.action() {
        Action::SetData { handle, .. }
        | Action::Remove { instances: Instances::One(handle), .. } => Some(handle),
        _ => None,
    }
}

impl Host {
    pub fn new(world: World, key: u8) -> Self {
        let limits = ServerLimits::default().history(16).undecided(8).snapshot_interval(3);
        let levels = Rc::new(Levels::of_rules(world.rules()));
        let (seats, origins, living) = Default::default();
        let server = Server::with_key(world, limits, [key; 32]);
        Self { server, levels, seats, origins, living, is_reloaded: false }
    }

    pub fn world(&self) -> &World {
        self.server.world()
    }

    pub fn clients(&self) -> impl Iterator<Item = ClientId> {
        self.seats.keys().copied()
    }

    pub fn viewer(&self, client: ClientId) -> Viewer<'_> {
        Viewer { levels: &self.levels, sight: Some(&self.seats[&client].sight) }
    }

    fn sight(&mut self, client: ClientId) -> &mut Sight {
        &mut self.seats.entry(client).or_default().sight
    }

    pub fn call(&mut self, call: &Call) -> Checked {
        match *call {
            Call::Run(ref command) => self.run(command),
            Call::Join => _ = self.seats.insert(self.server.join(), Seat::default()),
            Call::Leave(client) => {
                self.server.leave(client);
                self.seats.remove(&client);
            }
            Call::SetOwner(entity, owner) => {
                self.server.set_owner(entity, owner);
                self.seats.values_mut().for_each(|seat| _ = seat.sight.owned.remove(&entity));
                if let Some(owner) = owner.filter(|_| self.world().exists(entity)) {
                    self.sight(owner).owned.insert(entity);
                }
            }
            Call::Show(client, entity) => {
                self.server.show(client, entity);
                self.set_shown(client, entity, true);
            }
            Call::Hide(client, entity) => {
                self.server.hide(client, entity);
                self.set_shown(client, entity, false);
            }
            Call::ShowOnly(client, ref entities) => {
                self.server.show_only(client, entities.iter().copied());
                let sight = self.sight(client);
                (sight.is_listed, sight.exceptions) = (true, entities.iter().copied().collect());
            }
            Call::ShowAll(client) => {
                self.server.show_all(client);
                let sight = self.sight(client);
                (sight.is_listed, sight.exceptions) = (false, BTreeSet::new());
            }
            Call::AttachFor(client, ref bytes) => {
                self.server.attach_for(client, bytes);
                self.seats.entry(client).or_default().attachment.extend(bytes);
            }
            Call::Receive(client, ref message) => self.server.receive(client, message)?,
        }
        Ok(())
    }

    fn set_shown(&mut self, client: ClientId, entity: Entity, is_shown: bool) {
        let sight = self.sight(client);
        sight.exceptions.remove(&entity);
        sight.exceptions.extend((is_shown == sight.is_listed).then_some(entity));
    }

    fn run(&mut self, command: &Command) {
        let is_reload = matches!(command.action(), Action::Reload { .. });
        if is_reload {
            let world = self.server.world();
            self.origins.note(world, world.open_frame().events(), &self.levels);
        }
        if self.server.run(command.clone()).is_ok() && is_reload {
            (self.levels, self.is_reloaded) = (Levels::of_rules(self.world().rules()).into(), true);
        }
    }

    /// Whether the two would at once leave different worlds, which look the same to the client.
    pub fn differ_in_secret(&self, client: ClientId, commands: [Option<&Command>; 2]) -> bool {
        let Some(seat) = self.seats.get(&client) else { return false };
        let (before, levels) = (self.world(), &*self.levels);
        let viewer = Viewer { levels, sight: Some(&seat.sight) };
        let [one, other] = commands.map(|command| {
            let (mut after, mut origins) = (before.clone(), CueOrigins::default());
            command.into_iter().for_each(|it| _ = after.run(it.clone()));
            let events = after.open_frame().events().to_vec();
            origins.note(before, &events, levels);
            (told(viewer, (after.open_frame(), &[]), &origins, &Turns::default()), events, after)
        });
        one.0 == other.0
            && (one.1 != other.1 || one.2.checksum() != other.2.checksum())
            && viewer.view(&one.2) == viewer.view(&other.2)
            && viewer.details(&one.2, false) == viewer.details(&other.2, false)
    }

    /// Its game rejects one request in six at whim. Gives the reports of the clients that are `wanted`.
    pub fn step(
        &mut self,
        wanted: impl Fn(ClientId) -> bool,
    ) -> (Frame, BTreeMap<ClientId, Report>) {
        let seats = &mut self.seats;
        let frame =
            self.server.step_with(|it| seats.entry(it.client).or_default().judge(it)).clone();
        let messages = Vec::from_iter(self.server.messages().filter(|it| wanted(it.0)));
        let world = self.server.world();
        self.origins.note(world, frame.events(), &self.levels);
        let reports =
            messages.into_iter().map(|(id, message)| (id, self.report(id, message, &frame)));
        let reports = reports.collect();

        (self.living, self.is_reloaded) = (world.entities().collect(), false);
        self.origins = CueOrigins::default();
        self.origins.note(world, &[], &self.levels);
        for seat in self.seats.values_mut() {
            let mut sight = seat.sight.clone();
            sight.owned.retain(|&entity| world.exists(entity));
            *seat = Seat { earlier: Some(seat.sight.clone()), sight, ..Seat::default() };
        }
        (frame, reports)
    }

    fn report(&self, client: ClientId, message: Vec<u8>, frame: &Frame) -> Report {
        let (Seat { sight, earlier, judged, marks, attachment }, world) =
            (&self.seats[&client], self.world());
        let reach_before = |entity| earlier.as_ref().and_then(|it| it.reach(entity));
        let turned = self.living.iter().copied().filter(|&it| reach_before(it) != sight.reach(it));
        let missed = turned.clone().filter(|&it| reach_before(it).is_none() && !world.exists(it));
        let (entities, missed) = (turned.collect(), missed.collect());
        let turns = Turns { entities, missed, is_reloaded: self.is_reloaded };

        let mut ever = (0..world.next_entity().to_bits()).map(Entity::from_bits);
        let gains = |entity| sight.reach(entity) > reach_before(entity);
        let is_import = |it: &Command| matches!(it.action(), Action::Import { .. });
        let has_import = frame.commands().iter().any(is_import);
        let with_past = ever.any(gains) || self.is_reloaded || has_import;
        let viewer = Viewer { levels: &self.levels, sight: Some(sight) };
        Report {
            message,
            levels: self.levels.clone(),
            view: viewer.view(world),
            details: viewer.details(world, with_past),
            events: told(viewer, (frame, marks), &self.origins, &turns),
            turns,
            has_import,
            judged: judged.clone(),
            attachment: attachment.clone(),
        }
    }
}

impl Seat {
    /// Notes what will come of a request, by running it on a copy of the world.
    fn judge(&mut self, request: &Request<'_>) -> bool {
        let (world, command) = (request.world, request.command.clone());
        let is_allowed = (world.tick() as usize + 5 * self.judged.len()) % 6 != 3;
        let mut verdict = Err(Rejection::NotAllowed);
        if is_allowed {
            let (mut copy, place) = (world.clone(), world.open_frame().commands().len());
            verdict = copy.run(command.clone()).map(drop).map_err(Rejection::from);
            if copy.open_frame().commands().len() > place {
                let span = copy.open_frame().events_of(place);
                self.marks.extend([span.start, span.end]);
            }
        }
        let is_stale = handle_of(&command).is_some_and(|it| world.effect(it).is_none());
        self.judged.push(Judged { command, verdict, rules: world.rules().clone(), is_stale });
        is_allowed
    }
}
