//! The socket that GGRS is given: queues that a session empties into its own packets.

use std::{
    collections::{BTreeMap, VecDeque},
    mem,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use ggrs::{Message, NonBlockingSocket};

/// Room for a handshake's five requests and five replies.
const MAX_REPEATED: usize = 12;

/// Shared with GGRS, which owns its socket.
#[derive(Clone, Debug, Default)]
pub(crate) struct Wires(Arc<Mutex<Queues>>);

#[derive(Debug, Default)]
struct Queues {
    incoming: Vec<(usize, Message)>,
    outgoing: BTreeMap<usize, Outgoing>,
    repeat: Repeat,
}

#[derive(Debug, Default)]
struct Outgoing {
    once: Vec<Message>,
    repeated: VecDeque<Message>,
}

/// Which messages go into every packet from now on. Left alone, GGRS waits 200 ms before it sends a
/// lost one again, and the match stands still meanwhile.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Repeat {
    /// Those of a handshake.
    #[default]
    Recent,
    /// Inputs, each of which holds all that were not acknowledged before it.
    Newest,
    None,
}

impl Wires {
    fn queues(&self) -> MutexGuard<'_, Queues> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Applies to what GGRS sends next. The first call ends the handshake.
    pub fn repeat(&self, repeat: Repeat) {
        let queues = &mut *self.queues();
        if mem::replace(&mut queues.repeat, repeat) == Repeat::Recent {
            queues.outgoing.values_mut().for_each(|outgoing| outgoing.repeated.clear());
        }
    }

    pub fn deliver(&self, from: usize, messages: Vec<Message>) {
        self.queues().incoming.extend(messages.into_iter().map(|message| (from, message)));
    }

    pub fn collect(&self, to: usize) -> Vec<Message> {
        let mut queues = self.queues();
        let Outgoing { once, repeated } = queues.outgoing.entry(to).or_default();
        once.drain(..).chain(repeated.iter().cloned()).collect()
    }
}

impl NonBlockingSocket<usize> for Wires {
    fn send_to(&mut self, message: &Message, to: &usize) {
        let queues = &mut *self.queues();
        let Outgoing { once, repeated } = queues.outgoing.entry(*to).or_default();
        match queues.repeat {
            _ if once.contains(message) || repeated.contains(message) => {}
            Repeat::None => once.push(message.clone()),
            Repeat::Newest => *repeated = [message.clone()].into(),
            Repeat::Recent => {
                repeated.push_front(message.clone());
                repeated.truncate(MAX_REPEATED);
            }
        }
    }

    fn receive_all_messages(&mut self) -> Vec<(usize, Message)> {
        mem::take(&mut self.queues().incoming)
    }
}
