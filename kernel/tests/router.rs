//! The game's own listeners: messages, extension handlers and features.

use tickwright::{
    Command, Entity, Extension, FeatureState, Feed, Fields, Heard, Listen, Payload, Router,
    RouterError, Rules, Status, Subscription, World,
};

const RULES: &str = r#"
tags = ["Ready"]
message."Event".fields = []
message."Event.Hit".fields = ["Amount"]
message."Event.Hit.Critical".fields = ["Factor"]
archetype.Pawn = {}
archetype.Hero.extends = "Pawn"
archetype.Ghost = { extends = "Pawn", receiver = false }
archetype.Tower = {}
feature.Mode.waits = ["downloading"]
"#;

#[derive(Default)]
struct Game {
    log: Vec<String>,
    doomed: Vec<Subscription>,
}

struct Match {
    world: World,
    feed: Feed,
    router: Router<Game>,
    game: Game,
}

impl Match {
    fn new() -> Self {
        let world = World::new(&Rules::parse(RULES).unwrap());
        Self { router: Router::new(&world), world, feed: Feed::new(), game: Game::default() }
    }

    fn deliver(&mut self) -> Result<Vec<String>, RouterError> {
        self.router.deliver(&mut self.game, self.feed.notices())?;
        Ok(std::mem::take(&mut self.game.log))
    }

    fn play(&mut self, commands: &[Command]) -> Result<Vec<String>, RouterError> {
        commands.iter().for_each(|command| _ = self.world.run(command.clone()).unwrap());
        self.feed.push(self.world.step());
        self.feed.confirm(self.world.tick());
        self.deliver()
    }

    fn log(&mut self, label: &'static str, listen: Listen) -> Subscription {
        let rules = self.world.rules().clone();
        let log = move |game: &mut Game, _: &mut Router<Game>, heard: Heard<()>| {
            game.log.push(format!("{label} {}", rules.name(heard.channel)));
        };
        self.router.subscribe(listen, log).unwrap()
    }

    fn extend(&mut self, archetype: &str) -> Subscription {
        let handler = self.router.extend(archetype, |game, _, entity, what| {
            game.log.push(format!("{entity} {what:?}"));
        });
        handler.unwrap()
    }
}

#[derive(Debug, PartialEq)]
struct Hit(u8);

impl Payload for Hit {
    fn read(fields: &Fields<'_>) -> Result<Self, RouterError> {
        fields.whole("amount").map(Self)
    }
}

fn hit(amount: &str) -> Command {
    Command::broadcast("Event.Hit").data("Amount", amount.parse::<tickwright::Num>().unwrap())
}

#[test]
fn a_message_walks_up_from_its_channel() {
    let mut game = Match::new();
    game.log("root", Listen::partial("Event"));
    game.log("deaf", Listen::exact("Event"));
    game.log("exact", Listen::exact("Event.Hit"));
    game.log("partial", Listen::partial("Event.Hit"));
    let heard = game.play(&[hit("1")]).unwrap();
    assert_eq!(heard, ["exact Event.Hit", "partial Event.Hit", "root Event.Hit"]);
    let critical = Command::broadcast("Event.Hit.Critical").data("Amount", 1).data("Factor", 2);
    let heard = game.play(&[critical]).unwrap();
    assert_eq!(heard, ["partial Event.Hit.Critical", "root Event.Hit.Critical"]);
}

#[test]
fn no_callback_fires_twice_because_of_a_rollback() {
    let mut game = Match::new();
    game.log("predicted", Listen::exact("Event.Hit").when(Status::Predicted));
    game.log("cancelled", Listen::exact("Event.Hit").when(Status::Cancelled));
    game.log("confirmed", Listen::exact("Event.Hit"));
    let before = game.world.checkpoint();
    game.world.run(hit("1")).unwrap();
    game.world.run(hit("2")).unwrap();
    game.feed.push(game.world.step());
    assert_eq!(game.deliver().unwrap(), ["predicted Event.Hit"; 2]);
    game.world.rewind(&before).unwrap();
    assert_eq!(game.play(&[hit("3")]).unwrap(), ["cancelled Event.Hit", "confirmed Event.Hit"]);
}

#[test]
fn a_callback_may_subscribe_and_unsubscribe() {
    let mut game = Match::new();
    let first = game.router.subscribe(Listen::exact("Event.Hit"), |game, router, _: Heard<()>| {
        game.log.push("first".into());
        game.doomed.drain(..).for_each(|doomed| assert!(router.unsubscribe(doomed)));
        let late = router.subscribe(Listen::exact("Event.Hit"), |game, _, hit: Heard<Hit>| {
            game.log.push(format!("late {}", hit.payload.0));
        });
        late.unwrap();
    });
    game.game.doomed = vec![first.unwrap(), game.log("second", Listen::exact("Event.Hit"))];
    let second = game.game.doomed[1];
    assert_eq!(game.play(&[hit("1"), hit("2")]).unwrap(), ["first", "late 2"]);
    assert!(!game.router.unsubscribe(second));
}

#[test]
fn a_payload_that_does_not_fit_is_an_error() {
    let mut game = Match::new();
    let unknown = game.router.inbox::<()>(Listen::exact("Event.Hot")).unwrap_err();
    assert_eq!(unknown.to_string(), r#"these rules have no tag "Event.Hot""#);
    let missing = game.router.inbox::<Hit>(Listen::partial("Event")).unwrap_err();
    assert!(missing.to_string().starts_with(r#"messages on Event have no field "amount""#));

    let inbox = game.router.inbox::<Hit>(Listen::exact("Event.Hit")).unwrap();
    let unfit = game.play(&[hit("7"), hit("256"), hit("1.5"), hit("9")]).unwrap_err();
    assert!(unfit.to_string().starts_with("amount of a message on Event.Hit is 256"), "{unfit}");
    let polled = std::iter::from_fn(|| game.router.poll(&inbox)).map(|heard| heard.payload);
    assert_eq!(polled.collect::<Vec<_>>(), [Hit(7), Hit(9)]);
    assert!(game.router.unsubscribe(inbox));
}

#[test]
fn a_handler_hears_each_receiver_added_once_and_removed_once() {
    let mut game = Match::new();
    game.play(&["Hero", "Ghost", "Tower"].map(Command::spawn)).unwrap();
    let handler = game.extend("Pawn");
    let heard = game.play(&[Command::spawn("Pawn")]).unwrap();
    assert_eq!(heard, ["#0 ExtensionAdded", "#3 ReceiverAdded"]);

    let events = [0, 1, 2].map(|bits| Command::extension_event("Ready", Entity::from_bits(bits)));
    let ready = Extension::Event(game.world.rules().id("Ready").unwrap());
    assert_eq!(game.play(&events).unwrap(), [format!("#0 {ready:?}")]);
    let heard = game.play(&[Command::despawn(Entity::from_bits(0))]).unwrap();
    assert_eq!(heard, ["#0 ReceiverRemoved"]);

    assert!(game.router.unsubscribe(handler));
    assert!(!game.router.unsubscribe(handler));
    assert_eq!(game.play(&[Command::spawn("Hero")]).unwrap(), ["#3 ExtensionRemoved"]);
}

#[test]
fn handlers_catch_up_with_a_snapshot_and_ignore_predictions() {
    let mut game = Match::new();
    let first = game.world.spawn("Hero").unwrap();
    game.router = Router::new(&game.world);
    game.extend("Hero");
    assert_eq!(game.play(&[]).unwrap(), ["#0 ExtensionAdded"]);

    game.world.run(Command::despawn(first)).unwrap();
    game.world.spawn("Hero").unwrap();
    game.feed.push(game.world.step());
    assert!(game.deliver().unwrap().is_empty());
    game.router.catch_up(&game.world);
    assert_eq!(game.deliver().unwrap(), ["#0 ReceiverRemoved", "#1 ReceiverAdded"]);
}

#[test]
fn every_state_of_a_feature_is_observed() {
    let mut game = Match::new();
    game.router.observe_features(|game, _, _, state| game.log.push(state.to_string()));
    let heard = game.play(&[Command::feature("Mode", FeatureState::Installed)]).unwrap();
    assert_eq!(heard, ["checking_status", "status_known", "downloading"]);
    assert_eq!(game.play(&[Command::feature_ready("Mode")]).unwrap(), ["installed"]);
}
