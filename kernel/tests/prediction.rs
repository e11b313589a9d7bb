//! A server with predicting clients: keys, corrections, snapshots and bounds.

use tickwright::{
    Client, ClientId, Command, Entity, EventKind, Key, MessageError, Num, Reason, Received,
    Rejection, Rules, Server, ServerLimits, SnapshotError, Status, World,
};

const RULES: &str = r#"
tags = ["Hurt"]
attribute = { Speed.base = 100, Mana.base = 100 }
effect.Haste = { duration = 10, modifiers = [{ attribute = "Speed", multiply = 1.5 }], cues = ["Wind"] }
ability.X = { max_targets = 99, script = [{ apply = "Haste" }] }
ability.Y.cost.Mana = 60
ability.Z = { max_targets = 99, script = [{ cue = "Bang" }] }
ability.Passive.trigger.tag_added = "Hurt"
archetype.Hero = { attributes = { Speed = 100, Mana = 100 }, abilities = ["X", "Y", "Z", "Passive"] }
"#;

struct Link {
    server: Server,
    id: ClientId,
    client: Client,
    hero: Entity,
    foe: Entity,
}

impl Link {
    /// The client owns `hero`, and is four ticks ahead.
    fn new(limits: ServerLimits) -> Self {
        let mut world = World::new(&Rules::parse(RULES).unwrap());
        let (hero, foe) = (world.spawn("Hero").unwrap(), world.spawn("Hero").unwrap());
        let mut server = Server::with_limits(world, limits);
        let id = server.join();
        server.set_owner(hero, id);
        server.step();
        let (_, welcome) = server.messages().next().unwrap();
        let mut client = Client::join(server.world().rules(), &welcome).unwrap();
        (0..4).for_each(|_| client.step());
        Self { server, id, client, hero, foe }
    }

    fn send(&mut self) {
        if let Some(message) = self.client.message() {
            self.server.receive(self.id, &message).unwrap();
        }
    }

    fn update(&mut self) -> Vec<u8> {
        self.server.step();
        self.server.messages().next().unwrap().1
    }

    /// One tick in which the client's message is lost.
    fn tick_unheard(&mut self) -> Received {
        self.client.step();
        let update = self.update();
        self.client.receive(&update).unwrap()
    }

    fn tick(&mut self) -> Received {
        self.send();
        self.tick_unheard()
    }

    fn settle(&mut self) -> Vec<(Key, Result<(), Rejection>)> {
        (0..8).for_each(|_| _ = self.tick());
        let mut server = self.server.world().clone();
        (server.tick()..self.client.world().tick()).for_each(|_| _ = server.step());
        assert_eq!(self.client.world().checksum(), server.checksum());
        self.client.verdicts().collect()
    }

    fn told(&mut self, kind: EventKind) -> Vec<(Status, u64)> {
        let notices = self.client.notices().filter(|notice| notice.event.kind() == kind);
        notices.map(|notice| (notice.status, notice.tick)).collect()
    }

    fn speed(&self) -> Num {
        self.client.world().get(self.hero, "Speed").unwrap()
    }
}

#[test]
fn a_prediction_runs_at_its_tick_and_never_doubles_or_flickers() {
    let mut link = Link::new(ServerLimits::default());
    let key = link.client.predict(Command::activate("X", link.hero)).unwrap();
    for _ in 0..8 {
        assert_eq!(link.speed(), Num::from(150));
        link.tick();
    }
    assert_eq!(link.settle(), [(key, Ok(()))]);
    assert_eq!(link.told(EventKind::CueAdded), [(Status::Predicted, 6), (Status::Confirmed, 6)]);
}

#[test]
fn a_late_request_runs_on_arrival_and_plays_its_cues_once() {
    let mut link = Link::new(ServerLimits::default());
    let key = link.client.predict(Command::activate("X", link.hero)).unwrap();
    for _ in 0..10 {
        link.tick_unheard();
        assert_eq!(link.speed(), Num::from(150));
    }
    assert_eq!(link.settle(), [(key, Ok(()))]);
    assert_eq!(link.told(EventKind::CueAdded), [(Status::Predicted, 6), (Status::Confirmed, 12)]);
}

#[test]
fn rejecting_y_rejects_z_and_leaves_x() {
    let mut link = Link::new(ServerLimits::default());
    let mut window = link.client.window();
    let [x, y, z] = ["X", "Y", "Z"].map(|it| window.predict(Command::activate(it, link.hero)));
    link.client.step();
    link.server.run(Command::set("Mana", link.hero, 10)).unwrap();
    let cost = Err(Rejection::Refused(Reason::Cost));
    let [x, y, z] = [x, y, z].map(Result::unwrap);
    assert_eq!(link.settle(), [(x, Ok(())), (y, cost), (z, Err(Rejection::Parent))]);
    assert_eq!(link.speed(), Num::from(150));
    let bang = link.told(EventKind::CueExecuted);
    assert_eq!(bang, [(Status::Predicted, 6), (Status::Cancelled, 6)]);

    let z = || Command::activate("Z", link.hero);
    assert_eq!(link.client.predict_after(y, z()), Err(Rejection::Parent));
    let after_x = link.client.predict_after(x, z()).unwrap();
    assert_eq!(link.settle(), [(after_x, Ok(()))]);
}

#[test]
fn a_prediction_that_is_refused_at_home_changes_nothing_and_closes_its_window() {
    let mut link = Link::new(ServerLimits::default());
    link.client.predict(Command::activate("Y", link.hero)).unwrap();
    let (before, message) = (link.client.world().open_frame().clone(), link.client.message());
    let mut window = link.client.window();
    let refused = window.predict(Command::activate("Y", link.hero));
    assert_eq!(refused, Err(Rejection::Refused(Reason::Cost)));
    assert_eq!(window.predict(Command::activate("Z", link.hero)), Err(Rejection::Parent));
    assert_eq!((link.client.world().open_frame(), link.client.message()), (&before, message));
}

#[test]
fn predicted_modifiers_come_to_rest_on_a_corrected_base() {
    let mut link = Link::new(ServerLimits::default());
    link.client.predict(Command::activate("X", link.hero)).unwrap();
    link.server.run(Command::set("Speed", link.hero, 200)).unwrap();
    link.tick_unheard();
    assert_eq!(link.speed(), Num::from(300));
}

#[test]
fn a_request_is_not_predicted_and_a_duplicate_is_ignored() {
    let mut link = Link::new(ServerLimits::default());
    let key = link.client.request(Command::activate("X", link.hero)).unwrap();
    assert_eq!(link.speed(), Num::from(100));
    let message = link.client.message().unwrap();
    for _ in 0..10 {
        link.server.receive(link.id, &message).unwrap();
        let update = link.update();
        assert!(matches!(link.client.receive(&update), Ok(Received::Confirmed(_))));
        assert!(matches!(link.client.receive(&update), Ok(Received::Duplicate)));
    }
    assert_eq!(link.settle(), [(key, Ok(()))]);
    assert_eq!(link.server.world().stacks(link.hero, "Haste"), 1);
}

#[test]
fn by_default_a_client_only_activates_and_cancels_its_own() {
    let mut link = Link::new(ServerLimits::default());
    let (hero, foe) = (link.hero, link.foe);
    let allowed =
        [Command::activate("Z", hero).on(foe).targets([hero, foe]), Command::cancel("Hurt", hero)];
    let forbidden = [
        Command::set("Mana", hero, 999),
        Command::apply("Haste", hero),
        Command::spawn("Hero"),
        Command::activate("Z", foe),
        Command::activate("Z", hero).by(foe),
        Command::activate("Z", hero).targets([foe, foe]),
        Command::activate("Passive", hero),
        Command::cancel("Hurt", foe).by(hero),
        Command::cancel("Hurt", hero).by(foe),
    ];
    for (commands, verdict) in [(&allowed[..], Ok(())), (&forbidden, Err(Rejection::NotAllowed))] {
        let ask = |command: &Command| (link.client.request(command.clone()).unwrap(), verdict);
        let expected: Vec<_> = commands.iter().map(ask).collect();
        assert_eq!(link.settle(), expected);
    }
    link.server.set_owner(hero, None);
    let key = link.client.predict(Command::activate("X", hero)).unwrap();
    assert_eq!(link.settle(), [(key, Err(Rejection::NotAllowed))]);
    assert_eq!(link.speed(), Num::from(100));
}

#[test]
fn data_needs_the_games_leave() {
    let rules = r#"attribute.Power.base = 0
        ability.Shot.script = [{ set = "Power", value = "data.Charge" }]
        archetype.Hero = { attributes.Power = 0, abilities = ["Shot"] }"#;
    let rules = Rules::parse(rules).unwrap();
    let mut server = Server::new(World::new(&rules));
    let (id, hero) = (server.join(), server.run(Command::spawn("Hero")).unwrap().entity().unwrap());
    server.set_owner(hero, id);
    server.step();
    let mut client = Client::join(&rules, &server.messages().next().unwrap().1).unwrap();
    for (lenient, power) in [(false, 0), (true, 5)] {
        client.predict(Command::activate("Shot", hero).data("Charge", 5)).unwrap();
        server.receive(id, &client.message().unwrap()).unwrap();
        server.step_with(|request| request.is_allowed_by_default() || lenient);
        assert_eq!(server.world().get(hero, "Power"), Some(power.into()));
    }
}

#[test]
fn a_gap_costs_a_snapshot_and_no_verdict() {
    let mut link = Link::new(ServerLimits::default().snapshot_interval(1));
    let keys = ["X", "Passive"].map(|it| link.client.predict(Command::activate(it, link.hero)));
    link.send();
    (0..6).for_each(|_| _ = link.update());
    assert!(matches!(link.tick(), Received::Waiting));
    assert!(matches!(link.tick(), Received::Restored(world) if world.tick() == 9));
    let expected = [(keys[0].unwrap(), Ok(())), (keys[1].unwrap(), Err(Rejection::NotAllowed))];
    assert_eq!(link.settle(), expected);
    assert_eq!(link.speed(), Num::from(150));
}

#[test]
fn a_mismatch_is_mended_by_a_snapshot() {
    let mut link = Link::new(ServerLimits::default().snapshot_interval(1));
    let mut twin = Link::new(ServerLimits::default());
    // The client is given one tick of another match.
    twin.server.run(Command::set("Speed", twin.hero, 1)).unwrap();
    link.client.receive(&twin.update()).unwrap();
    link.update();
    assert!(matches!(link.tick(), Received::Mismatch));
    assert!(matches!(link.tick(), Received::Restored(_)));
    link.settle();
    assert_eq!(link.speed(), Num::from(100));
}

#[test]
fn a_client_that_outruns_its_history_takes_a_snapshot_and_drops_back() {
    let mut link = Link::new(ServerLimits::default().history(16).snapshot_interval(1));
    (0..100).for_each(|_| link.client.step());
    assert!(matches!(link.tick(), Received::Restored(_)));
    assert_eq!(link.client.world().tick(), link.server.world().tick() + 8);
    assert!(matches!(link.tick(), Received::Confirmed(_)));
}

#[test]
fn snapshots_are_rationed() {
    let mut link = Link::new(ServerLimits::default().history(8).snapshot_interval(10));
    (0..10).for_each(|_| link.client.step());
    let plain = link.update().len();
    let with_snapshot = |_: &u32| {
        link.send();
        link.update().len() > plain + 50
    };
    assert_eq!((0..50).filter(with_snapshot).count(), 5);
}

#[test]
fn a_client_keeps_to_the_limits() {
    let limits = ServerLimits::default().undecided(2).targets(1).command_bytes(20).ticks_ahead(3);
    let Link { client, hero, foe, .. } = &mut Link::new(limits);
    let z = || Command::activate("Z", *hero);
    assert_eq!(client.predict(z().targets([*hero, *foe])), Err(Rejection::TooLarge));
    assert_eq!(client.request(Command::cancel("a".repeat(21), *hero)), Err(Rejection::TooLarge));
    assert!(client.predict(z()).and(client.predict(z())).is_ok());
    assert_eq!(client.predict(z()), Err(Rejection::TooMany));
}

#[test]
fn the_server_holds_a_client_to_its_limits() {
    let strict = ServerLimits::default().undecided(3).targets(1).command_bytes(20);
    let (mut link, mut lax) = (Link::new(strict), Link::new(ServerLimits::default()));
    // A client that was told other limits stands for one that ignores them.
    std::mem::swap(&mut link.client, &mut lax.client);
    let z = || Command::activate("Z", lax.hero);
    link.client.request(z().targets([link.hero, link.foe])).unwrap();
    link.client.request(Command::cancel("a".repeat(21), link.hero)).unwrap();
    (0..70).for_each(|_| link.client.step());
    link.client.request(z()).unwrap();
    let verdicts: Vec<_> = link.settle().into_iter().map(|it| it.1.unwrap_err()).collect();
    assert_eq!(verdicts, [Rejection::TooLarge, Rejection::TooLarge, Rejection::TooEarly]);

    (0..4).for_each(|_| _ = link.client.request(z()).unwrap());
    let flood = link.client.message().unwrap();
    assert_eq!(link.server.receive(link.id, &flood), Err(MessageError::TooLarge));
    assert_eq!(link.server.receive(link.id, &[1; 100_000]), Err(MessageError::TooLarge));
    // It claims three verdicts that this server never gave.
    assert_eq!(lax.server.receive(lax.id, &flood), Err(MessageError::Malformed));
    lax.server.leave(lax.id);
    assert_eq!(lax.server.receive(lax.id, &flood), Err(MessageError::UnknownClient));
}

#[test]
fn a_damaged_message_never_panics_or_runs_what_is_not_allowed() {
    let mut link = Link::new(ServerLimits::default());
    link.client.predict(Command::activate("X", link.hero).targets([link.foe])).unwrap();
    let (up, down) = (link.client.message().unwrap(), link.update());
    let damage = |message: &[u8]| -> Vec<Vec<u8>> {
        let changes = (0..message.len()).flat_map(|at| [0, 1, 2, 6, 127, 255].map(|to| (at, to)));
        let changed = changes.map(|(at, to)| [&message[..at], &[to], &message[at + 1..]].concat());
        changed.chain((0..message.len()).map(|end| message[..end].to_vec())).collect()
    };
    let mut taken = 0;
    for message in damage(&up) {
        let mut link = Link::new(ServerLimits::default());
        taken += usize::from(link.server.receive(link.id, &message).is_ok());
        for _ in 0..8 {
            let commands = link.server.step().commands();
            assert!(commands.iter().all(|command| command.source() == Some(link.hero)));
        }
    }
    assert!(taken > 10);
    for message in damage(&down) {
        let mut link = Link::new(ServerLimits::default().snapshot_interval(1));
        let _ = link.client.receive(&message);
        link.settle();
    }
}

#[test]
fn a_client_with_other_rules_cannot_join() {
    let mut link = Link::new(ServerLimits::default());
    let (other, late) = (Rules::parse("").unwrap(), link.server.join());
    assert_eq!(Client::join(&other, &link.update()).unwrap_err(), MessageError::NoSnapshot);
    let (to, welcome) = link.server.messages().next().unwrap();
    assert_eq!(to, late);
    let error = Client::join(&other, &welcome).unwrap_err();
    assert!(matches!(error, MessageError::Snapshot(SnapshotError::OtherRules { .. })));
    assert!(matches!(
        Client::join(&other, &[9]),
        Err(MessageError::OtherVersion { version: 9, .. })
    ));
}
