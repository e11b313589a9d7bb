//! The server.

use std::{collections::VecDeque, net::UdpSocket, thread};

use tickwright::{Command, Rules, Server, World};

use crate::{NAMES, PATIENCE, Result, TICK, arrivals, datagram};

/// Runs the match until a player has lost, and both have heard of it.
pub fn serve(rules: &Rules, sockets: &[UdpSocket; 2]) -> Result<()> {
    let mut server = Server::new(World::new(rules));
    let clients = [server.join(), server.join()];
    let mut players = Vec::new();
    for (name, client) in NAMES.into_iter().zip(clients) {
        let player =
            server.run(Command::spawn("Player").named(name))?.entity().ok_or("no player")?;
        server.set_owner(player, client);
        (0..3).try_for_each(|_| server.run(Command::apply("Draw", player)).map(drop))?;
        players.push(player);
    }
    server.run(Command::apply("Turn", players[0]))?;

    let mut unheard: [VecDeque<(u64, Vec<u8>)>; 2] = Default::default();
    for _ in 0..PATIENCE {
        for (seat, socket) in sockets.iter().enumerate() {
            for (heard, message) in arrivals(socket) {
                unheard[seat].retain(|update| update.0 > heard);
                if !message.is_empty() {
                    server.receive(clients[seat], &message)?;
                }
            }
        }
        if players.iter().any(|&player| server.world().has_tag(player, "OnTurn")) {
            let tick = server.step().tick();
            for (client, update) in server.messages() {
                unheard[usize::from(client == clients[1])].push_back((tick, update));
            }
        } else if unheard.iter().all(VecDeque::is_empty) {
            return Ok(());
        }
        for (socket, updates) in sockets.iter().zip(&unheard) {
            for (tick, update) in updates {
                socket.send(&datagram(*tick, update))?;
            }
        }
        thread::sleep(TICK);
    }
    Err("the players fell silent".into())
}
