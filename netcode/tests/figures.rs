//! The pace of a match, its traffic and a spectator's playback. `--nocapture` shows the figures.

use rand_chacha::{
    ChaCha8Rng,
    rand_core::{Rng, SeedableRng},
};
use serde::{Serialize, de::DeserializeOwned};
use tickwright::{Command, Rules, World};
use tickwright_ggrs::{Game, Session, SessionBuilder};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

/// A hash of all inputs so far.
#[derive(Clone, Serialize)]
struct Digest<I>(u64, std::marker::PhantomData<I>);

trait Input: Clone + Default + Serialize + DeserializeOwned {
    fn at(player: usize, tick: u64) -> Self;
}

/// A stick, which moves five times a second.
impl Input for [u8; 2] {
    fn at(player: usize, tick: u64) -> Self {
        let [x, y, ..] = xxh3_64_with_seed(&[player as u8], tick / 12).to_le_bytes();
        [x, y]
    }
}

/// The widest input, and new in every byte on every tick.
impl Input for [u8; 32] {
    fn at(player: usize, tick: u64) -> Self {
        std::array::from_fn(|place| xxh3_64_with_seed(&[player as u8, place as u8], tick) as u8)
    }
}

impl<I: Input> Game for Digest<I> {
    type Input = I;

    fn tick(&mut self, _: &mut World, inputs: &[Option<I>]) {
        self.0 = xxh3_64_with_seed(&postcard::to_allocvec(inputs).unwrap(), self.0);
    }
}

fn builder<I: Input>() -> SessionBuilder<Digest<I>> {
    let world = World::builder(&Rules::parse("").unwrap()).history(32).build();
    Session::builder(world, Digest(0, Default::default()))
}

struct Net<I> {
    sessions: Vec<Session<Digest<I>>>,
    latency: u64,
    /// A packet takes up to so many ticks more.
    jitter: u64,
    /// In a hundred.
    loss: u64,
    /// Packets are taken once in so many calls.
    send_every: u64,
    now: u64,
    in_flight: Vec<(u64, usize, usize, Vec<u8>)>,
    dice: ChaCha8Rng,
    /// The sender and length of each packet.
    sent: Vec<(usize, usize)>,
}

impl<I: Input> Net<I> {
    fn new(latency: u64, sessions: impl IntoIterator<Item = Session<Digest<I>>>) -> Self {
        let (sessions, dice) = (sessions.into_iter().collect(), ChaCha8Rng::seed_from_u64(1));
        let (in_flight, sent) = Default::default();
        Self { sessions, latency, jitter: 0, loss: 0, send_every: 1, now: 0, in_flight, dice, sent }
    }

    /// Gives how many ticks a machine has run in so many calls.
    fn run(&mut self, calls: u64, machine: usize) -> u64 {
        let before = self.sessions[machine].world().tick();
        for _ in 0..calls {
            self.now += 1;
            for (_, from, to, packet) in self.in_flight.extract_if(.., |it| it.0 <= self.now) {
                self.sessions[to].receive(from, &packet);
            }
            for (from, session) in self.sessions.iter_mut().enumerate() {
                session.advance(|player, world, _| I::at(player, world.tick())).unwrap();
                let is_due = self.now.is_multiple_of(self.send_every);
                for (to, packet) in if is_due { session.packets() } else { Vec::new() } {
                    self.sent.push((from, packet.len()));
                    let arrival =
                        self.now + self.latency + self.dice.next_u64() % (self.jitter + 1);
                    if self.dice.next_u64() % 100 >= self.loss {
                        self.in_flight.push((arrival, from, to, packet));
                    }
                }
            }
        }
        self.sessions[machine].world().tick() - before
    }
}

#[test]
fn no_prediction_window_is_slower_than_lockstep() {
    let ticks = [0, 1, 2, 4, 8].map(|window| {
        let session = |me| builder().prediction(window).input_delay(8).play(&[0, 1], me).unwrap();
        let mut net = Net::<[u8; 2]>::new(6, [0, 1].map(session));
        let first = net.run(40, 0);
        let ticks = net.run(600, 0);
        println!("window {window}: {first} ticks in the first 40 calls, then {ticks} in 600");
        (first, ticks)
    });
    assert!(ticks.iter().all(|&(first, ticks)| first >= 28 && ticks == 600));
}

#[test]
fn four_peers_send_little() {
    let rates = [(3, 1), (6, 1), (3, 2)].map(|(latency, send_every)| {
        let session = |me| builder().play(&[0, 1, 2, 3], me).unwrap();
        let mut net = Net { send_every, ..Net::<[u8; 2]>::new(latency, (0..4).map(session)) };
        net.run(40, 0);
        net.sent.clear();
        let ticks = net.run(120, 0);
        let lengths = net.sent.iter().filter(|it| it.0 == 0).map(|it| it.1);
        let (bytes, packets) = (lengths.clone().sum::<usize>() / 2, lengths.count() / 2);
        println!("latency {latency}: {bytes} bytes and {packets} packets a second, {ticks} ticks");
        (bytes, packets, ticks)
    });
    assert!(matches!(rates, [(..8_500, 180, 120), (..9_500, 180, 120), (..4_500, 90, 120)]));
}

#[test]
fn the_widest_inputs_travel_in_small_packets_and_keep_moving_under_loss() {
    let results = [&[0, 1][..], &[0, 0, 0, 0, 1, 1, 1, 1]].map(|players| {
        let player = |me| builder().prediction(20).spectator(2).play(players, me);
        let sessions = [player(0), player(1), builder().watch(players, 0)].map(Result::unwrap);
        let mut net = Net { loss: 20, ..Net::<[u8; 32]>::new(12, sessions) };
        let name = format!("{:x}", xxh3_64(b"")).repeat(60);
        for _ in 0..12 {
            net.sessions[0].issue(0, Command::spawn_plain().named(&name)).unwrap();
        }
        let ticks = net.run(200, 0);
        let watched = net.sessions[2].world().tick();
        let largest = net.sent.iter().map(|it| it.1).max().unwrap();
        println!("{players:?}: {largest} bytes at most; {ticks} ticks, {watched} of them watched");
        (largest, ticks, watched)
    });
    assert!(results.iter().all(|it| matches!(it, (..=1200, 170.., 100..))));
}

#[test]
fn a_spectator_plays_one_tick_in_each_call_despite_jitter() {
    let uneven = [(1, 0), (3, 10)].map(|(jitter, loss)| {
        let player =
            |me| if me == 0 { builder().spectator(2) } else { builder() }.play(&[0, 1], me);
        let sessions = [player(0), player(1), builder().watch(&[0, 1], 0)].map(Result::unwrap);
        let mut net = Net { jitter, loss, ..Net::<[u8; 2]>::new(3, sessions) };
        net.run(60, 2);
        let moves: Vec<_> = (0..600).map(|_| net.run(1, 2)).collect();
        let still = moves.iter().filter(|&&ticks| ticks == 0).count();
        let behind = net.sessions[0].confirmed_tick() - net.sessions[2].world().tick();
        println!(
            "jitter {jitter}, loss {loss}: {still} of 600 calls move no tick; {behind} behind"
        );
        assert!(behind <= 16);
        moves.iter().filter(|&&ticks| ticks != 1).count()
    });
    assert!(matches!(uneven, [0, ..=6]), "{uneven:?}");
}
