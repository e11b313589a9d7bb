//! A client, which plays its first card whenever it may.

use std::{net::UdpSocket, thread};

use tickwright::{Client, Command, Entity, Num, Received, Rules, World};

use crate::{NAMES, PATIENCE, Result, TICK, arrivals, datagram};

pub struct Seen {
    /// A line for each of its turns.
    pub log: Vec<String>,
    pub health: [i32; 2],
}

pub fn play(rules: &Rules, socket: &UdpSocket, seat: usize) -> Result<Seen> {
    let mut client = join(rules, socket)?;
    let players = [find(client.world(), 0)?, find(client.world(), 1)?];
    let (me, foe) = (players[seat], players[1 - seat]);
    let (mut log, mut is_waiting) = (Vec::new(), false);
    for _ in 0..PATIENCE {
        for (tick, update) in arrivals(socket) {
            // Updates must come in order. One that is early will come again.
            if tick == client.confirmed_tick() + 1 {
                let (Received::Confirmed(_) | Received::Restored(_)) = client.receive(&update)?
                else {
                    return Err("the client lost track of the server".into());
                };
            }
        }
        is_waiting &= client.verdicts().count() == 0;
        client.notices().for_each(drop); // a game would play the cues
        (0..client.ticks_due()).for_each(|_| client.step());

        let world = client.world();
        let health = players.map(|it| world.get(it, "Health").map_or(0, Num::to_int));
        let card = world.abilities(me).next().filter(|_| world.has_tag(me, "OnTurn"));
        if let Some(card) = card.filter(|_| !is_waiting) {
            log.push(describe(world, me, foe));
            client.predict(Command::activate(card.ability, me).on(foe))?;
            is_waiting = true;
        }
        socket.send(&datagram(client.confirmed_tick(), &client.message().unwrap_or_default()))?;
        if health.contains(&0) && !is_waiting {
            return Ok(Seen { log, health });
        }
        thread::sleep(TICK);
    }
    Err("the server fell silent".into())
}

fn join(rules: &Rules, socket: &UdpSocket) -> Result<Client> {
    for _ in 0..PATIENCE {
        if let Some((_, welcome)) = arrivals(socket).find(|(tick, _)| *tick == 1) {
            return Ok(Client::join(rules, &welcome)?);
        }
        thread::sleep(TICK);
    }
    Err("the server never spoke".into())
}

fn find(world: &World, seat: usize) -> Result<Entity> {
    Ok(world.find(NAMES[seat]).ok_or("a player is missing")?)
}

fn describe(world: &World, me: Entity, foe: Entity) -> String {
    let hand =
        world.abilities(me).map(|it| format!("{} {}", it.grants, world.rules().name(it.ability)));
    format!(
        "I hold {}; my foe has {} cards, and {} shown",
        hand.collect::<Vec<_>>().join(", "),
        world.get(foe, "Cards").unwrap_or_default(),
        world.abilities(foe).count(),
    )
}
