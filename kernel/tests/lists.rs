//! What a game reads of links, times and costs, and the limits of lists and summons.

use tickwright::{Command, Entity, EventKind, Num, Reason, Rules, World};

fn world(rules: &str) -> (World, Entity) {
    let mut world = World::new(&Rules::parse(rules).unwrap());
    let hero = world.spawn_with(Command::spawn_plain()).unwrap();
    (world, hero)
}

fn count(world: &World, kind: EventKind) -> usize {
    world.open_frame().events().iter().filter(|event| event.kind() == kind).count()
}

#[test]
fn a_summons_that_summons_meets_the_limit_of_its_chain() {
    let rules = r#"
        limits = { chain_jobs = 50, chain_depth = 1000 }
        link.Parent = { gone = "despawn", on_change = [{ summon = "Egg", do = [{ summon = "Egg", links = { Parent = "target" } }, { despawn = "target" }] }] }
        effect.Split = { duration = "infinite", on_apply = [{ summon = "Cell" }, { summon = "Cell" }] }
        archetype = { Cell.effects = ["Split"], Egg = {} }
    "#;
    let (mut cells, _) = world(rules);
    cells.spawn("Cell").unwrap();
    let (mut eggs, hero) = world(rules);
    eggs.spawn_with(Command::spawn("Egg").linked("Parent", hero)).unwrap();
    eggs.run(Command::despawn(hero)).unwrap();
    for world in [cells, eggs] {
        assert_eq!(count(&world, EventKind::ChainCut), 1);
        assert!((10..=52).contains(&count(&world, EventKind::Spawned)));
        world.validate().unwrap();
    }
}

#[test]
fn a_long_line_of_holders_despawns_without_recursion_and_comes_back() {
    let (mut world, hero) = world("link.Leader.gone = 'despawn'");
    let follow =
        |leader, _| world.spawn_with(Command::spawn_plain().linked("Leader", leader)).unwrap();
    let last = (0..20_000).fold(hero, follow);
    let (checkpoint, checksum) = (world.checkpoint(), world.checksum());
    world.run(Command::despawn(hero)).unwrap();
    assert_eq!(world.entity_count(), 0);
    world.rewind(&checkpoint).unwrap();
    assert_eq!((world.checksum(), world.link(last, "Leader").is_some()), (checksum, true));
    world.validate().unwrap();
}

#[test]
fn an_instance_says_its_full_duration() {
    let (mut world, hero) = world(
        r#"
        tick_rate = 10
        effect.Ward = { tags = ["Buff"], duration = "2 * level", stacking = { by = "target" } }
        effect.Rest = { duration = 3, stacking = { by = "target", duration = "extend" } }
        ability.Dash.cooldown = "level"
        "#,
    );
    let mut after = |commands: Vec<Command>, ticks| {
        commands.into_iter().for_each(|command| _ = world.run(command).unwrap());
        (0..ticks).for_each(|_| _ = world.step());
        let times = world.effects(hero).map(|it| it.ticks_left.zip(it.duration_ticks).unwrap());
        (times.collect::<Vec<_>>(), world.effects(hero).next().unwrap().duration.unwrap())
    };
    let [ward, rest] = ["Ward", "Rest"].map(|it| Command::apply(it, hero));
    let dash = [Command::grant("Dash", hero).level(6), Command::activate("Dash", hero)];
    let first = [ward.clone().level(2), rest.clone()].into_iter().chain(dash).collect();
    assert_eq!(after(first, 10), (vec![(30, 40), (20, 30), (50, 60)], Num::from(4)));
    assert_eq!(after(vec![ward, rest], 5).0, [(15, 20), (45, 50), (45, 60)]);
    assert_eq!(after(vec![Command::adjust("Buff", hero, -1)], 0).0[0], (5, 20));
    assert_eq!(after(vec![Command::adjust("Buff", hero, 3)], 1).0[0], (34, 35));
}

#[test]
fn own_tags_are_apart_from_granted_ones() {
    let (mut world, hero) = world(
        "tags = ['State.Wet']\neffect.Rain = { duration = 1, grants = ['State.Wet', 'Cold'] }",
    );
    world.run(Command::apply("Rain", hero)).unwrap();
    assert_eq!(world.own_tags(hero).count(), 0);
    world.run(Command::add_tag("State.Wet", hero)).unwrap();
    assert!(world.own_tags(hero).eq([(world.rules().id("State.Wet").unwrap(), 1)]));
}

#[test]
fn a_cost_says_who_pays() {
    let (mut world, hero) = world(
        "attribute.Gold.base = 60\nlink.Owner = {}\nability.Buy.cost = { Gold = 20, 'Owner.Gold' = 50 }",
    );
    let (gold, buy) = (world.rules().id("Gold").unwrap(), Command::activate("Buy", hero));
    let purse = world.spawn_with(Command::spawn_plain()).unwrap();
    world.run(Command::grant("Buy", hero)).unwrap();
    assert_eq!(world.can_activate(&buy).unwrap_err().reason(), Reason::Cost);

    world.run(Command::link("Owner", hero, purse)).unwrap();
    let cost = world.cost(&buy).unwrap();
    assert_eq!(
        (cost.attributes, cost.paid_by_others),
        (vec![(gold, 20.into())], vec![(purse, gold, 50.into())])
    );
    world.run(Command::link("Owner", hero, hero)).unwrap();
    assert_eq!(world.cost(&buy).unwrap().attributes, [(gold, 70.into())]);
    assert_eq!(world.can_activate(&buy).unwrap_err().reason(), Reason::Cost);
}

#[test]
fn an_instant_effect_takes_no_duration_from_the_game() {
    let (mut world, hero) = world("effect.Zap = {}");
    let refusal = world.run(Command::apply("Zap", hero).duration(3)).unwrap_err();
    assert!(refusal.to_string().contains("`Zap` is instant"), "{refusal}");
}

#[test]
fn an_if_chooses_between_entities() {
    let (mut world, hero) = world(
        r#"
        attribute = { Gold = {}, Share.base = 5 }
        link.Owner = {}
        [[effect.Reward.on_apply]]
        set = "Gold"
        on = "if(exists(target.Owner), target.Owner, target)"
        add = "if(exists(target.Owner), target.Owner, target).Share"
        "#,
    );
    let pet =
        world.spawn_with(Command::spawn_plain().base("Share", 1).linked("Owner", hero)).unwrap();
    [pet, hero].into_iter().for_each(|it| _ = world.run(Command::apply("Reward", it)).unwrap());
    assert_eq!([hero, pet].map(|it| world.get(it, "Gold").unwrap()), [10, 0]);
}
