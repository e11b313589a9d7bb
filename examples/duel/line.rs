//! A UDP socket to one other peer, made worse on purpose.

use std::{
    collections::VecDeque,
    io,
    net::{SocketAddr, UdpSocket},
    time::{Duration, Instant},
};

use rand_chacha::{
    ChaCha8Rng,
    rand_core::{Rng, SeedableRng},
};

pub struct Line {
    socket: UdpSocket,
    other: SocketAddr,
    latency: Duration,
    loss_percent: u32,
    dice: ChaCha8Rng,
    held: VecDeque<(Instant, Vec<u8>)>,
}

impl Line {
    pub fn new(
        socket: UdpSocket,
        other: SocketAddr,
        latency: Duration,
        loss_percent: u32,
        seed: u64,
    ) -> io::Result<Self> {
        socket.set_nonblocking(true)?;
        let (dice, held) = (ChaCha8Rng::seed_from_u64(seed), VecDeque::new());
        Ok(Self { socket, other, latency, loss_percent, dice, held })
    }

    pub fn send(&mut self, packet: Vec<u8>) {
        if self.dice.next_u32() % 100 >= self.loss_percent {
            self.held.push_back((Instant::now() + self.latency, packet));
        }
        while let Some((_, due)) = self.held.pop_front_if(|held| held.0 <= Instant::now()) {
            // A packet that cannot be sent is one more lost.
            _ = self.socket.send_to(&due, self.other);
        }
    }

    /// Hands over each packet that has come from the other peer.
    pub fn receive(&self, mut take: impl FnMut(&[u8])) {
        let mut buffer = [0; 1200];
        while let Ok((length, from)) = self.socket.recv_from(&mut buffer) {
            if from == self.other {
                take(&buffer[..length]);
            }
        }
    }
}
