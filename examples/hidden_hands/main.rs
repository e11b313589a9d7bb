//! A server and two clients play cards over UDP on loopback: `cargo run --example hidden_hands`.
//!
//! Each has a thread and a socket of its own. A client's datagram is the last tick that it has, and then
//! its message. The server's is a tick, and then that tick's update, which it repeats until the client
//! has it.

mod player;
mod table;

use std::{error::Error, io, net::UdpSocket, thread, time::Duration};

use tickwright::Rules;

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

const NAMES: [&str; 2] = ["ann", "bob"];
const TICK: Duration = Duration::from_millis(20);
/// The ticks after which each side gives up.
const PATIENCE: u32 = 3_000;

fn bind() -> io::Result<UdpSocket> {
    let socket = UdpSocket::bind("127.0.0.1:0")?;
    socket.set_nonblocking(true)?;
    Ok(socket)
}

fn datagram(tick: u64, message: &[u8]) -> Vec<u8> {
    [&tick.to_le_bytes(), message].concat()
}

/// The tick and the message of each datagram that has arrived.
fn arrivals(socket: &UdpSocket) -> impl Iterator<Item = (u64, Vec<u8>)> {
    let mut buffer = [0; 1200];
    std::iter::from_fn(move || {
        let length = socket.recv(&mut buffer).ok()?;
        let (tick, message) = buffer[..length].split_first_chunk()?;
        Some((u64::from_le_bytes(*tick), message.to_vec()))
    })
}

/// Gives what each player saw.
fn play() -> Result<Vec<player::Seen>> {
    let rules = &Rules::parse(include_str!("rules.toml"))?;
    let (near, far) = ([bind()?, bind()?], [bind()?, bind()?]);
    for (near, far) in near.iter().zip(&far) {
        near.connect(far.local_addr()?)?;
        far.connect(near.local_addr()?)?;
    }
    thread::scope(|scope| {
        let players = [0, 1].map(|seat| {
            let socket = &far[seat];
            scope.spawn(move || player::play(rules, socket, seat))
        });
        table::serve(rules, &near)?;
        players.into_iter().map(|player| player.join().map_err(|_| "a player panicked")?).collect()
    })
}

fn main() -> Result<()> {
    for (name, seen) in NAMES.iter().zip(play()?) {
        println!("{name} saw:\n  {}", seen.log.join("\n  "));
        println!("  Health ends at {} and {}", seen.health[0], seen.health[1]);
    }
    Ok(())
}

#[test]
fn both_see_the_same_end_and_only_their_own_hand() -> Result<()> {
    let seen = play()?;
    assert_eq!(seen[0].health, seen[1].health);
    assert!(seen[0].health.contains(&0));
    for seen in seen {
        assert!(seen.log.len() >= 3);
        assert!(seen.log.iter().all(|line| line.ends_with("and 0 shown")), "{:?}", seen.log);
    }
    Ok(())
}
