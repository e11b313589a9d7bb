//! Two bots play the card game in `rules.toml`, and record it. `docs/tutorial.md` goes through it.

use std::{env, error::Error, fs, io};

use tickwright::{AbilityId, Command, Entity, Event, Num, Rules, World};
use tickwright_replay::Recorder;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn new_game(seed: u64) -> Result<World> {
    let rules = Rules::parse(include_str!("rules.toml"))?;
    let mut world = World::builder(&rules).seed(seed).build();
    for name in ["ann", "bob"] {
        world.spawn_with(Command::spawn("Player").named(name))?;
    }
    Ok(world)
}

/// Whose turn it is, and who waits.
fn players(world: &World) -> Result<(Entity, Entity)> {
    let (ann, bob) = world.find("ann").zip(world.find("bob")).ok_or("a player is missing")?;
    Ok(if world.tick().is_multiple_of(2) { (ann, bob) } else { (bob, ann) })
}

fn health(world: &World, player: Entity) -> Num {
    world.get(player, "Health").unwrap_or_default()
}

/// Such as `2 Strike (1 Energy), 1 Venom (2 Energy)`.
fn hand(world: &World, player: Entity) -> Result<String> {
    let (rules, mut cards) = (world.rules(), Vec::new());
    for card in world.abilities(player) {
        let cost = world.cost(&Command::activate(card.ability, player))?;
        let cost =
            cost.attributes.iter().map(|&(it, amount)| format!("{amount} {}", rules.name(it)));
        let cost = cost.collect::<Vec<_>>().join(", ");
        cards.push(format!("{} {} ({cost})", card.grants, rules.name(card.ability)));
    }
    Ok(cards.join(", "))
}

/// The greatest lead that this turn can give, and the card to play first for it.
fn search(world: &mut World) -> Result<(Num, Option<AbilityId>)> {
    let (me, foe) = players(world)?;
    let now = world.checkpoint();

    // Play no more, and let the poison do its work.
    for _ in 0..6 {
        world.step();
        world.run(Command::apply("Turn", players(world)?.0))?;
    }
    let mut best = (health(world, me) - health(world, foe), None);
    world.rewind(&now)?;

    for card in world.abilities(me) {
        if world.run(Command::activate(card.ability, me).on(foe)).is_ok() {
            let (lead, _) = search(world)?;
            if lead > best.0 {
                best = (lead, Some(card.ability));
            }
        }
        world.rewind(&now)?;
    }
    Ok(best)
}

fn take_turn(world: &mut World, log: &mut impl io::Write) -> Result<()> {
    let (me, foe) = players(world)?;
    world.run(Command::apply("Turn", me))?;
    writeln!(log, "turn {}: {}", world.tick() + 1, hand(world, me)?)?;
    while let (_, Some(card)) = search(world)? {
        world.run(Command::activate(card, me).on(foe))?;
    }
    world.step();
    Ok(())
}

/// Plays to the end, and gives the replay.
fn play(world: &mut World, log: &mut impl io::Write) -> Result<Vec<u8>> {
    let mut recorder = Recorder::new(Vec::new(), world)?;
    while world.entities().all(|player| health(world, player) > 0) {
        take_turn(world, log)?;
        let frame = world.last_frame().ok_or("no turn was taken")?;
        for event in frame.events() {
            if matches!(event, Event::AbilityActivated { .. } | Event::AttributeChanged { .. }) {
                writeln!(log, "  {}", world.describe(event))?;
            }
        }
        recorder.record(frame)?;
    }
    Ok(recorder.finish_with(world)?)
}

fn main() -> Result<()> {
    let replay = play(&mut new_game(1)?, &mut io::stdout())?;
    if let Some(path) = env::args_os().nth(1) {
        fs::write(path, replay)?;
    }
    Ok(())
}

#[test]
fn a_saved_game_ends_as_the_unbroken_one_does() -> Result<()> {
    let mut world = new_game(1)?;
    for _ in 0..3 {
        take_turn(&mut world, &mut io::sink())?;
    }
    let save: Vec<u8> = world.snapshot();
    let mut loaded = World::restore(world.rules(), &save)?;

    play(&mut world, &mut io::sink())?;
    play(&mut loaded, &mut io::sink())?;
    assert_eq!(loaded.checksum(), world.checksum());
    Ok(())
}

#[test]
fn the_replay_verifies_and_holds_nothing_of_the_search() -> Result<()> {
    let mut world = new_game(1)?;
    let replay = play(&mut world, &mut io::sink())?;
    let mut player = tickwright_replay::Player::new(replay.as_slice())?;
    while let Some(frame) = player.step()? {
        assert!(!frame.events().iter().any(|event| matches!(event, Event::Refused { .. })));
    }
    assert_eq!(player.world().checksum(), world.checksum());
    Ok(())
}

#[test]
fn it_prints_what_the_tutorial_shows() -> Result<()> {
    let mut log = Vec::new();
    play(&mut new_game(1)?, &mut log)?;
    let page = include_str!("../../docs/tutorial.md").replace('\r', "");
    let shown = page.split("```").find_map(|block| block.strip_prefix("text\n"));
    let log = String::from_utf8(log)?;
    assert!(log.contains(shown.ok_or("the page shows no log")?), "{log}");
    Ok(())
}
