//! Confirmed inputs, handed to a machine that lacks them.

use std::collections::VecDeque;

use crate::{
    Game, Halt,
    packet::{Cargo, Change, History, to_bytes},
    slot::{Chunk, Padded, Slot},
    timeline::{Inputs, Timeline},
};

/// The most ticks in one cargo.
const MAX_TICKS: usize = 256;

impl History {
    /// The bytes of a cargo with the ticks after `has` and up to `last`; none if there are no such
    /// ticks. It ends with the tick that takes it past `budget` bytes.
    pub fn cargo<G: Game>(timeline: &Timeline<G>, has: u64, last: u64, budget: usize) -> Vec<u8> {
        let (first, absent) = (has.saturating_add(1), vec![None; timeline.players()]);
        let (mut ticks, mut before, mut size) = (Vec::new(), &absent, 0);
        for (_, inputs) in (first..=last).take(MAX_TICKS).map_while(|tick| timeline.run_of(tick)) {
            let changes = changes(before, inputs);
            (before, size) = (inputs, size + to_bytes(&changes).len());
            ticks.push(changes);
            if size > budget {
                break;
            }
        }
        if ticks.is_empty() { Vec::new() } else { to_bytes(&Cargo::History(Self { first, ticks })) }
    }
}

fn changes(before: &Inputs, after: &Inputs) -> Vec<(usize, Change)> {
    let mut changes = Vec::new();
    for (player, (was, is)) in before.iter().zip(after).enumerate().filter(|(_, it)| it.0 != it.1) {
        let Some(Slot { input, chunk }) = is else {
            changes.push((player, Change::Absent));
            continue;
        };
        if was.is_none_or(|was| was.input != *input) {
            changes.push((player, Change::Input(input.as_slice().into())));
        }
        if was.unwrap_or_default().chunk != *chunk {
            changes.push((player, Change::Chunk(chunk.offset, chunk.bytes.as_slice().into())));
        }
    }
    changes
}

/// The inputs that have arrived for the ticks straight after a timeline's confirmed one.
#[derive(Debug, Default)]
pub(crate) struct Backlog(VecDeque<Inputs>);

impl Backlog {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// The last tick that is confirmed or held.
    pub fn end<G: Game>(&self, timeline: &Timeline<G>) -> u64 {
        timeline.confirmed + self.0.len() as u64
    }

    pub fn add<G: Game>(&mut self, history: History, timeline: &Timeline<G>) {
        let mut inputs: Inputs = vec![None; timeline.players()];
        for (tick, changes) in (history.first..u64::MAX).zip(history.ticks) {
            for (player, change) in changes {
                let Some(slot) = inputs.get_mut(player) else { return };
                match change {
                    Change::Absent => *slot = None,
                    Change::Input(bytes) => {
                        slot.get_or_insert_default().input = Padded::fill(bytes.iter());
                    }
                    Change::Chunk(offset, bytes) => {
                        let bytes = Padded::fill(bytes.iter());
                        slot.get_or_insert_default().chunk = Chunk { offset, bytes };
                    }
                }
            }
            if tick == self.end(timeline) + 1 {
                self.0.push_back(inputs.clone());
            }
        }
    }

    /// Runs and confirms up to so many ticks. The timeline must be at its confirmed tick.
    pub fn play<G: Game>(&mut self, timeline: &mut Timeline<G>, ticks: usize) -> Result<(), Halt> {
        for inputs in self.0.drain(..ticks.min(self.0.len())) {
            timeline.advance_for_good(inputs)?;
        }
        Ok(())
    }
}
