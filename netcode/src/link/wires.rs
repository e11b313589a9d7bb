//! The socket that GGRS is given.
//!
//! Of GGRS's messages only the compressed inputs and the acknowledgement travel, and every packet
//! repeats the newest of both: left alone, GGRS waits 200 ms before it sends a lost one again. Its
//! handshake is answered here, since the machines have met already. The rest follows the wall clock,
//! and is dropped.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use ggrs::{Frame, Message, NULL_FRAME, NonBlockingSocket};

use super::message::{Body, blank_frame};
use crate::{packed::Packed, packet::Unacknowledged, slot::SLOT_BYTES};

/// Shared with GGRS, which owns its socket.
#[derive(Clone, Debug)]
pub(super) struct Wires(Arc<Mutex<Ends>>);

#[derive(Debug)]
struct Ends {
    players: usize,
    by_machine: BTreeMap<usize, End>,
}

#[derive(Debug, Default)]
struct End {
    /// How many players the machine has.
    players: usize,
    /// The newest frame that has come from it.
    ack: Option<Frame>,
    outgoing: Option<Unacknowledged>,
    /// The serial of the packet that brought its newest inputs, which hold all that older ones did.
    inputs_serial: u64,
    /// For GGRS's next poll.
    incoming: Option<Unacknowledged>,
    incoming_ack: Option<Frame>,
    sync_request: Option<u32>,
}

impl Wires {
    /// `machines` has each player's machine.
    pub fn new(machines: &[usize]) -> Self {
        let mut by_machine = BTreeMap::<_, End>::new();
        machines.iter().for_each(|&machine| by_machine.entry(machine).or_default().players += 1);
        Self(Arc::new(Mutex::new(Ends { players: machines.len(), by_machine })))
    }

    fn ends(&self) -> MutexGuard<'_, Ends> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn deliver(&self, from: usize, serial: u64, ack: Frame, inputs: Option<Unacknowledged>) {
        let mut ends = self.ends();
        let Some(end) = ends.by_machine.get_mut(&from) else { return };
        end.incoming_ack = end.incoming_ack.max(Some(ack));
        if inputs.is_some() && serial > end.inputs_serial {
            (end.inputs_serial, end.incoming) = (serial, inputs);
        }
    }

    /// The newest frame that has come from a machine.
    pub fn ack(&self, of: usize) -> Option<Frame> {
        self.ends().by_machine.get(&of)?.ack
    }

    pub fn outgoing(&self, to: usize) -> Option<Unacknowledged> {
        self.ends().by_machine.get(&to)?.outgoing.clone()
    }
}

impl End {
    fn take_incoming(&mut self, players: usize) -> Vec<Body> {
        let mut bodies = Vec::from_iter(self.sync_request.take().map(Body::SyncReply));
        bodies.extend(self.incoming_ack.take().map(Body::InputAck));
        let Some(Unacknowledged { start, bytes }) = self.incoming.take() else { return bodies };
        let Some(bytes) = bytes.unpack() else { return bodies };
        let input = |start, bytes| {
            let statuses = vec![(false, NULL_FRAME); players];
            Body::Input { statuses, disconnect: false, start, ack: NULL_FRAME, bytes }
        };
        // Under an input delay the first inputs are encoded against a frame that is never sent. Without
        // that frame, GGRS would decode only one packet in the first round trip.
        if self.ack.is_none() && start > 0 {
            bodies.push(input(start - 1, blank_frame(self.players * SLOT_BYTES)));
        }
        bodies.push(input(start, bytes));
        bodies
    }
}

impl NonBlockingSocket<usize> for Wires {
    fn send_to(&mut self, message: &Message, to: &usize) {
        let mut ends = self.ends();
        let Some(end) = ends.by_machine.get_mut(to) else { return };
        match Body::of(message) {
            Some(Body::SyncRequest(number)) => end.sync_request = Some(number),
            Some(Body::Input { start, bytes, .. }) => {
                end.outgoing = Some(Unacknowledged { start, bytes: Packed::new(&bytes) });
            }
            Some(Body::InputAck(frame)) => end.ack = Some(frame),
            _ => {}
        }
    }

    fn receive_all_messages(&mut self) -> Vec<(usize, Message)> {
        let Ends { players, by_machine } = &mut *self.ends();
        let mut messages = Vec::new();
        for (&from, end) in by_machine {
            let bodies = end.take_incoming(*players);
            messages.extend(bodies.iter().filter_map(|body| Some((from, body.to_message()?))));
        }
        messages
    }
}
