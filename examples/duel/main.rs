//! Two bots fight under the arena rules, as GGRS peers over UDP on loopback.
//!
//! ```sh
//! cargo run --release --example duel -- --ticks 3600 --latency-ms 100 --loss-percent 20 --record DIR
//! ```

mod game;
mod line;

use std::{
    error::Error,
    fs,
    net::{Ipv4Addr, SocketAddr, UdpSocket},
    path::PathBuf,
    process::ExitCode,
    thread,
    time::{Duration, Instant},
};

use clap::{Parser, value_parser};
use game::Duel;
use line::Line;
use tickwright::World;
use tickwright_ggrs::{Halt, Progress, Session};

type Fallible<T> = Result<T, Box<dyn Error + Send + Sync>>;

/// How long a peer waits for the other to appear.
const PATIENCE: Duration = Duration::from_secs(30);

/// Two bots fight in real time, as peers over UDP on loopback. Exits with 1 after a desync.
#[derive(Parser)]
struct Options {
    /// How long the match is, at 60 ticks a second
    #[arg(long, default_value_t = 600)]
    ticks: u64,
    /// How long each packet is held back
    #[arg(long, default_value_t = 0, value_parser = value_parser!(u32).range(..=400))]
    latency_ms: u32,
    /// How many packets in a hundred are lost
    #[arg(long, default_value_t = 0, value_parser = value_parser!(u32).range(..=80))]
    loss_percent: u32,
    /// Wait for every input instead of predicting
    #[arg(long)]
    lockstep: bool,
    /// Write peer0.twr and peer1.twr into this folder
    #[arg(long, value_name = "DIR")]
    record: Option<PathBuf>,
    /// At this tick, peer 1 gives its hero gold behind the other's back
    #[arg(long, value_name = "TICK", value_parser = value_parser!(u64).range(1..))]
    desync_at: Option<u64>,
    /// Seeds the rolls and the losses
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Run only this peer; start the other as a process of its own, with the same options
    #[arg(long, value_parser = value_parser!(u16).range(..=1))]
    peer: Option<u16>,
    /// With --peer: the port of peer 0. Peer 1 has the next
    #[arg(long, default_value_t = 7000, value_parser = value_parser!(u16).range(1..65535))]
    port: u16,
}

/// How a match ended for one peer.
#[derive(Debug)]
struct Ending {
    peer: usize,
    tick: u64,
    checksum: u64,
    rollbacks: u64,
    hits: u32,
    halt: Option<Halt>,
}

fn main() -> ExitCode {
    let endings = match run(&Options::parse()) {
        Ok(endings) => endings,
        Err(error) => {
            eprintln!("error: {error}");
            return ExitCode::from(2);
        }
    };
    for Ending { peer, tick, checksum, rollbacks, hits, halt } in &endings {
        println!("peer {peer}: {hits} bolts landed, {rollbacks} rollbacks");
        println!("peer {peer}: checksum {checksum:016x} at tick {tick}");
        halt.iter().for_each(|halt| println!("peer {peer}: {halt}"));
    }
    ExitCode::from(u8::from(endings.iter().any(|ending| ending.halt.is_some())))
}

fn run(options: &Options) -> Fallible<Vec<Ending>> {
    let address = |port| SocketAddr::from((Ipv4Addr::LOCALHOST, port));
    let bind = |port| UdpSocket::bind(address(port)).map_err(|why| format!("port {port}: {why}"));
    if let Some(me) = options.peer {
        let (socket, other) = (bind(options.port + me)?, address(options.port + 1 - me));
        return Ok(vec![play(options, me.into(), socket, other)?]);
    }
    let (first, second) = (bind(0)?, bind(0)?);
    let addresses = [first.local_addr()?, second.local_addr()?];
    thread::scope(|scope| {
        let other = scope.spawn(|| play(options, 1, second, addresses[0]));
        let ending = play(options, 0, first, addresses[1]);
        Ok(vec![ending?, other.join().map_err(|_| "peer 1 panicked")??])
    })
}

fn play(options: &Options, me: usize, socket: UdpSocket, other: SocketAddr) -> Fallible<Ending> {
    let mut world = World::builder(&game::rules()?).seed(options.seed).history(32).build();
    let duel = Duel::new(&mut world, options.ticks, options.desync_at.filter(|_| me == 1))?;
    let period = Duration::from_secs(1) / world.rules().tick_rate();
    let latency = Duration::from_millis(options.latency_ms.into());
    // The latency in ticks, and a few more in which to make up for lost packets.
    let cover = latency.as_nanos().div_ceil(period.as_nanos()) as usize + 5;

    let mut builder = match options.lockstep {
        true => Session::builder(world, duel).prediction(0).input_delay(cover),
        false => Session::builder(world, duel).prediction(cover),
    };
    // An earlier replay is replaced only by a match that was played.
    let mut replay = None;
    if let Some(folder) = &options.record {
        let draft = || tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path));
        let file = fs::create_dir_all(folder).and_then(|()| draft());
        let (file, draft) =
            file.map_err(|why| format!("{}: {why}", folder.display()))?.into_parts();
        builder = builder.record(file);
        replay = Some((draft, folder.join(format!("peer{me}.twr"))));
    }
    let mut session = builder.play(&[0, 1], me)?;
    let seed = options.seed.wrapping_add(me as u64);
    let mut line = Line::new(socket, other, latency, options.loss_percent, seed)?;

    let (began, mut result) = (Instant::now(), Ok(Progress::Gathering));
    // A peer that is done goes on for a moment, so that the other hears its last word.
    let (mut next_tick, mut ticks_to_linger) = (began, cover + 15);
    while ticks_to_linger > 0 {
        line.receive(|packet| _ = session.receive(1 - me, packet));
        result = session.advance(|player, world, duel| duel.bot(player, world));
        session.packets().into_iter().for_each(|(_, packet)| line.send(packet));

        ticks_to_linger -= usize::from(matches!(result, Ok(Progress::Over) | Err(_)));
        if session.world().tick() == 0 && began.elapsed() > PATIENCE {
            return Err(format!("peer {} has not answered at {other}", 1 - me).into());
        }
        next_tick += period;
        thread::sleep(next_tick.saturating_duration_since(Instant::now()));
    }

    let rollbacks = session.rollbacks();
    let (world, duel) = session.finish()?;
    if let Some((draft, path)) = replay.filter(|_| world.tick() > 0) {
        draft.persist(&path).map_err(|why| format!("{}: {why}", path.display()))?;
    }
    let (tick, checksum) = (world.tick(), world.checksum());
    Ok(Ending { peer: me, tick, checksum, rollbacks, hits: duel.hits, halt: result.err() })
}

#[cfg(test)]
mod tests {
    use tickwright_replay::{Parting, Player, diff};

    use super::*;

    fn duel(arguments: &str) -> (Vec<Ending>, Option<Parting>) {
        let folder = tempfile::tempdir().unwrap();
        let arguments = format!("duel --ticks 50 --latency-ms 20 --loss-percent 20 {arguments}");
        let options = Options::parse_from(arguments.split_whitespace());
        let endings = run(&Options { record: Some(folder.path().into()), ..options }).unwrap();
        let file = |me: usize| fs::File::open(folder.path().join(format!("peer{me}.twr")));
        let player = |me| Player::new(file(me).unwrap()).unwrap();
        for ending in &endings {
            assert_eq!(player(ending.peer).verify().unwrap().checksum, ending.checksum);
        }
        (endings, diff(player(0), player(1)).unwrap().parting)
    }

    #[test]
    fn the_peers_agree() {
        for mode in ["", "--lockstep"] {
            let (endings, parting) = duel(mode);
            assert_eq!((parting, endings[0].checksum), (None, endings[1].checksum));
            assert!(endings.iter().all(|ending| ending.tick == 50 && ending.halt.is_none()));
            assert!(endings[0].hits > 0 && endings[0].hits == endings[1].hits);
            assert_eq!(endings[0].rollbacks + endings[1].rollbacks > 0, mode.is_empty());
        }
    }

    #[test]
    fn a_desync_is_reported_and_named() {
        for mode in ["", "--lockstep"] {
            let (endings, parting) = duel(&format!("{mode} --desync-at 20"));
            assert!(endings.iter().all(|ending| matches!(ending.halt, Some(Halt::Desync { .. }))));
            let Parting { tick, differences, .. } = parting.unwrap();
            assert_eq!((tick, differences[0].name.as_deref()), (20, Some("mage")));
            assert!(differences[0].field.contains("Gold"));
        }
    }
}
