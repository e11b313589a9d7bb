//! What a client may ask for.

use tickwright::{Client, Command, Num, Reason, Rejection, Rules, Server, ServerLimits, World};

use crate::link::Link;

const NO: Result<(), Rejection> = Err(Rejection::NotAllowed);

const RULES: &str = r#"
attribute = { Health.base = 100, Team = {} }
effect.Hit.execute = [{ attribute = "Health", add = -10 }]
effect.Curse = { duration = 60, abilities = ["Doom"], grants = ["Cursed"] }
ability.Doom = { tags = ["Spell"], trigger.tag_added = "Cursed", script = [{ wait = 50 }, { apply = "Hit" }] }
ability.Slash = { tags = ["Attack"], accepts = true, script = [{ apply = "Hit" }, { wait = 2 }] }
ability.Channel = { tags = ["Spell.Channel"], cancellable = true, script = [{ wait = 9 }] }
ability.Sweep = { accepts = true, script = [{ apply = "Hit", on = "targets" }] }
ability.Cleave = { accepts = true, max_targets = 2, script = [{ apply = "Hit", on = "targets" }] }
ability.Mend = { accepts = "target.Team == source.Team", script = [{ set = "Health", add = 5 }] }
ability.Brace.script = [{ set = "Health", add = 1 }]

[archetype.Hero]
attributes = { Health = 100, Team = 1 }
abilities = ["Slash", "Channel", "Sweep", "Cleave", "Mend", "Brace"]
"#;

#[test]
fn by_default_a_client_only_activates_and_cancels_its_own() {
    let mut link = Link::new(ServerLimits::default());
    let (hero, foe) = (link.hero, link.foe);
    let allowed =
        [Command::activate("Z", hero).on(foe).targets([hero]), Command::cancel("Hurt", hero)];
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
fn a_cancel_may_stop_only_what_is_cancellable() {
    let mut link = Link::under(RULES);
    let (hero, foe) = (link.hero, link.foe);
    link.run(Command::activate("Channel", hero));
    assert_eq!(link.verdict(Command::cancel("Spell", hero)), Ok(()));
    assert_eq!(link.server.world().running(hero).count(), 0);

    link.run(Command::activate("Channel", hero));
    link.run(Command::apply("Curse", hero).by(foe));
    assert_eq!(link.verdict(Command::cancel("Spell", hero)), NO);
    assert_eq!(link.verdict(Command::cancel("not Attack", hero)), NO);
    assert_eq!(link.server.world().running(hero).count(), 2);
    assert_eq!(link.verdict(Command::cancel("Spell.Channel", hero)), Ok(()));
}

#[test]
fn cancelling_does_not_skip_a_recovery() {
    let mut link = Link::under(RULES);
    for _ in 0..16 {
        link.client.predict(Command::activate("Slash", link.hero).on(link.foe)).unwrap();
        link.client.predict(Command::cancel("Attack", link.hero)).unwrap();
    }
    assert_eq!(link.get(link.foe, "Health"), Some(-60), "`predict` tests no permission");
    assert_eq!(link.settle().iter().filter(|it| it.1.is_ok()).count(), 1);
    assert_eq!(link.get(link.foe, "Health"), Some(90));
}

#[test]
fn a_client_names_only_whom_the_ability_accepts() {
    let mut link = Link::under(RULES);
    let (hero, foe) = (link.hero, link.foe);
    let mut spawn = |team| {
        link.server.run(Command::spawn("Hero").base("Team", team)).unwrap().entity().unwrap()
    };
    let (ally, other, unseen) = (spawn(1), spawn(2), spawn(2));
    link.server.hide(link.id, unseen);
    let use_ = |ability| Command::activate(ability, hero);
    for (command, verdict) in [
        (use_("Brace"), Ok(())),
        (use_("Brace").on(foe), NO),
        (use_("Sweep").targets([foe]), Ok(())),
        (use_("Sweep").targets([foe, other]), NO),
        (use_("Sweep").on(foe).targets([foe]), NO),
        (use_("Sweep").on(foe).targets([other]), NO),
        (use_("Sweep").targets([unseen]), NO),
        (use_("Cleave").targets([foe, other]), Ok(())),
        (use_("Cleave").targets([foe, foe]), NO),
        (use_("Cleave").targets([foe, other, ally]), NO),
        (use_("Mend").on(ally), Ok(())),
        (use_("Mend").on(other), Err(Rejection::Refused(Reason::BadTarget))),
        (use_("Slash").on(unseen), NO),
    ] {
        assert_eq!(link.verdict(command.clone()), verdict, "{command:?}");
    }
    // So no verdict tells whether an unseen entity is still there.
    link.run(Command::despawn(unseen));
    assert_eq!(link.verdict(use_("Slash").on(unseen)), NO);
}

#[test]
fn the_games_own_rule_is_told_what_a_cancel_would_stop() {
    let mut link = Link::under(RULES);
    let hero = link.hero;
    link.run(Command::activate("Slash", hero).on(link.foe));
    link.run(Command::activate("Channel", hero));
    link.client.request(Command::cancel("Attack", hero)).unwrap();
    link.send();
    let mut stopped = Vec::new();
    for _ in 0..8 {
        link.server.step_with(|request| {
            stopped.extend(request.cancels());
            true
        });
    }
    assert_eq!(stopped, [link.server.world().rules().id("Slash").unwrap()]);
    assert_eq!(link.server.world().running(hero).count(), 1);
}
