//! A game mode is switched on and off in mid-match. Its download takes longer on one peer than on the
//! other, and they still agree: the end of a download is an input, like a button.

use std::error::Error;

use serde::Serialize;
use tickwright::{Command, Entity, FeatureState, Router, Rules, World};
use tickwright_ggrs::{Game, Progress, Session};

const RULES: &str = r#"
attribute.Speed = {}
archetype.Hero.attributes = { Speed = 100 }

feature.Turbo = { waits = ["downloading"], add = [{ component = "Boots", to = "Hero" }] }
component.Boots.effects = ["Rush"]
effect.Rush = { duration = "infinite", modifiers = [{ attribute = "Speed", multiply = 2 }] }
"#;

/// What both peers simulate.
#[derive(Clone, Serialize)]
struct Race {
    hero: Entity,
    distance: i32,
}

impl Game for Race {
    /// Whether the player has the mode's files.
    type Input = bool;

    fn tick(&mut self, world: &mut World, has_files: &[Option<bool>]) {
        match world.tick() {
            10 => _ = world.run(Command::feature("Turbo", FeatureState::Active)),
            100 => _ = world.run(Command::feature("Turbo", FeatureState::Installed)),
            _ => {}
        }
        if world.awaits_answer("Turbo") && has_files.iter().flatten().all(|&has| has) {
            _ = world.run(Command::feature_ready("Turbo"));
        }
        self.distance += world.get(self.hero, "Speed").unwrap_or_default().to_int();
    }

    fn is_over(&self, world: &World) -> bool {
        world.tick() >= 120
    }
}

/// What belongs to one peer alone, and is never rolled back.
struct Local {
    me: usize,
    download_ticks: u64,
    tick: u64,
    download_ends: Option<u64>,
}

type Peer = (Session<Race>, Router<Local>, Local);

fn peer(me: usize) -> Result<Peer, Box<dyn Error>> {
    let mut world = World::new(&Rules::parse(RULES)?);
    let race = Race { hero: world.spawn("Hero")?, distance: 0 };
    let mut router = Router::<Local>::new(&world);
    router.observe_features(|local, _, _, state| {
        if state == FeatureState::Downloading {
            local.download_ends = Some(local.tick + local.download_ticks);
        }
        println!("peer {} at tick {:3}: {state}", local.me, local.tick);
    });
    let local = Local { me, download_ticks: [15, 50][me], tick: 0, download_ends: None };
    Ok((Session::builder(world, race).play(&[0, 1], me)?, router, local))
}

/// Gives how far the hero ran on each peer, and its final checksum.
fn play() -> Result<[(i32, u64); 2], Box<dyn Error>> {
    let (mut peers, mut over) = ([peer(0)?, peer(1)?], [false; 2]);
    while over != [true; 2] {
        for me in 0..2 {
            let (session, router, local) = &mut peers[me];
            let has_files = local.download_ends.is_some_and(|end| end <= local.tick);
            over[me] = session.advance(|_, _, _| has_files)? == Progress::Over;
            local.tick = session.confirmed_tick();
            router.deliver(local, session.notices())?;
            if local.download_ends == Some(local.tick) {
                println!("peer {me} at tick {:3}: its download has finished", local.tick);
            }
            for (to, packet) in session.packets() {
                peers[to].0.receive(me, &packet);
            }
        }
    }
    Ok(peers.map(|(session, ..)| (session.game().distance, session.world().checksum())))
}

fn main() -> Result<(), Box<dyn Error>> {
    for (me, (distance, checksum)) in play()?.into_iter().enumerate() {
        println!("peer {me}: the hero ran {distance}; checksum {checksum:016x}");
    }
    Ok(())
}

#[test]
fn the_mode_waits_for_the_slower_download_on_both_peers() {
    let [first, second] = play().unwrap();
    assert_eq!(first, second);
    // The slower download ends at tick 61 or a little later, and its input is delayed by two ticks.
    let doubled_ticks = first.0 / 100 - 120;
    assert!((33..=38).contains(&doubled_ticks), "{doubled_ticks}");
}
