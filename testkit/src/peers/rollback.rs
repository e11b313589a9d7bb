//! Peers that guess one another's commands, and roll back.

use std::collections::BTreeMap;

use tickwright::{Checkpoint, Command, Feed, Frame, World};

use super::{Checked, PeerTally, audit::Audit, ensure};
use crate::{Playable, dice::Dice};

/// The most ticks that commands take to arrive. It is within a world's default history.
const LATEST: usize = 12;

/// For each tick, its commands with the player who gives each.
type Script<'a> = [Vec<(usize, &'a Command)>];

struct Peer {
    world: World,
    feed: Feed,
    audit: Audit,
    /// For each tick and player, when that player's commands are known here.
    arrivals: Vec<Vec<usize>>,
    /// From the confirmed tick on: the world before each tick, and the commands that it was last given.
    guesses: BTreeMap<usize, (Checkpoint, Vec<Command>)>,
}

pub(super) fn simulate(
    playable: &Playable,
    script: &[Vec<Command>],
    dice: &mut Dice,
    tally: &mut PeerTally,
) -> Checked {
    let mut truth = playable.world();
    let frames: Vec<_> = script.iter().map(|commands| run(&mut truth, commands).clone()).collect();
    let players = 2 + dice.below(7);
    let script: Vec<Vec<_>> = script
        .iter()
        .map(|tick| tick.iter().map(|it| (dice.below(players), it)).collect())
        .collect();
    let joins =
        |player| if player > 0 && dice.one_in(3) { 1 + dice.below(script.len()) } else { 0 };
    let joins: Vec<_> = (0..players).map(joins).collect();

    let mut peers: Vec<Peer> = Vec::new();
    for now in 0..=script.len() + LATEST {
        for me in (0..players).filter(|&player| joins[player] == now) {
            // A snapshot lacks the open frame, which before the first step holds the features' starts.
            let world = match peers.first_mut().filter(|host| host.feed.confirmed_tick() > 0) {
                Some(host) => {
                    tally.late_joins += 1;
                    let snapshot = host.confirmed_snapshot()?;
                    World::restore(host.world.rules(), &snapshot)?
                }
                None => playable.world(),
            };
            let mut arrival =
                |tick, player| tick + if player == me { 0 } else { dice.below(LATEST + 1) };
            let arrivals =
                (0..script.len()).map(|tick| (0..players).map(|it| arrival(tick, it)).collect());
            let (arrivals, (feed, audit, guesses)) = (arrivals.collect(), Default::default());
            peers.push(Peer { world, feed, audit, arrivals, guesses });
        }
        for peer in &mut peers {
            let confirmed = peer.advance(&script, now, tally)?;
            for frame in &confirmed {
                let real = frames.get(frame.tick() as usize - 1);
                ensure(real == Some(frame), || {
                    format!("{frame:?} was confirmed, but {real:?} ran")
                })?;
            }
            peer.audit.hear(peer.feed.notices(), &confirmed, tally)?;
        }
    }
    peers.iter().try_for_each(|Peer { world, audit, .. }| {
        ensure(world.checksum() == truth.checksum(), || format!("{world:?} is not {truth:?}"))?;
        audit.close(world)
    })
}

fn run<'a>(world: &'a mut World, commands: &[Command]) -> &'a Frame {
    commands.iter().for_each(|command| _ = world.run(command.clone()));
    world.step()
}

impl Peer {
    /// A player whose commands have not arrived is guessed to repeat the tick before.
    fn guess(&self, script: &Script<'_>, tick: usize, now: usize) -> Vec<Command> {
        let is_known = |player: usize| self.arrivals[tick][player] <= now;
        let known = script[tick].iter().filter(|command| is_known(command.0));
        let repeated = script[..tick].last().into_iter().flatten().filter(|it| !is_known(it.0));
        repeated.chain(known).map(|command| command.1.clone()).collect()
    }

    fn advance(
        &mut self,
        script: &Script<'_>,
        now: usize,
        tally: &mut PeerTally,
    ) -> Checked<Vec<Frame>> {
        let mut guesses = self.guesses.iter();
        if let Some((_, (before, _))) = guesses.find(|it| it.1.1 != self.guess(script, *it.0, now))
        {
            self.world.rewind(before)?;
            tally.rollbacks += 1;
        }
        for tick in self.world.tick() as usize..script.len().min(now + 1) {
            let (before, commands) = (self.world.checkpoint(), self.guess(script, tick, now));
            self.feed.push(run(&mut self.world, &commands));
            self.guesses.insert(tick, (before, commands));
        }
        let complete =
            self.arrivals.iter().take_while(|tick| tick.iter().all(|&at| at <= now)).count();
        self.guesses = self.guesses.split_off(&complete);
        Ok(self.feed.confirm(complete as u64))
    }

    /// The next advance catches up again.
    fn confirmed_snapshot(&mut self) -> Checked<Vec<u8>> {
        if let Some((_, (before, _))) = std::mem::take(&mut self.guesses).first_key_value() {
            self.world.rewind(before)?;
        }
        Ok(self.world.snapshot())
    }
}
