//! Commands inside inputs, each run exactly once.
//!
//! A player's commands are one stream of bytes, each after its length. A chunk counts only if it is
//! the very next of its stream, so one that GGRS repeats, as a prediction or as filling, is nothing.
//! A player who joins cannot know how its old stream ended, and begins a new one after a gap.

use std::{collections::VecDeque, mem};

use serde::{Deserialize, Serialize};
use tickwright::Command;

use crate::{
    IssueError,
    limits::MAX_COMMAND,
    slot::{Chunk, Padded},
};

const MAX_BACKLOG: usize = 64 * 1024;

/// How far one player's stream has been read. It is rolled back with the world.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Inbox {
    pub offset: u64,
    /// The start of a command whose end has not come. A length has 16 bits, which bounds this.
    partial: Vec<u8>,
}

impl Inbox {
    /// The commands that this chunk completes.
    pub fn read(&mut self, chunk: &Chunk) -> Vec<Command> {
        let mut commands = Vec::new();
        if chunk.offset > self.offset {
            *self = Self { offset: chunk.offset, partial: Vec::new() };
        }
        if chunk.offset == self.offset {
            self.offset += chunk.bytes.as_slice().len() as u64;
            self.partial.extend(chunk.bytes.as_slice());
        }
        while let Some((length, rest)) = self.partial.split_first_chunk()
            && let Some(bytes) = rest.get(..u16::from_le_bytes(*length).into())
        {
            commands.extend(Command::from_bytes(bytes).ok().filter(|_| bytes.len() <= MAX_COMMAND));
            self.partial.drain(..length.len() + bytes.len());
        }
        commands
    }
}

/// A local player's stream, from the first byte that may still have to be sent.
#[derive(Debug, Default)]
pub(crate) struct Outbox {
    bytes: VecDeque<u8>,
    first: u64,
    /// Whether `first` is yet to be chosen, by a player who is joining.
    is_new: bool,
    /// The chunk that was sent last. Repeating it lets the other peers predict it rightly.
    last: Chunk,
}

impl Outbox {
    pub fn of_joiner() -> Self {
        Self { is_new: true, ..Self::default() }
    }

    pub fn push(&mut self, command: &Command) -> Result<(), IssueError> {
        let bytes = command.to_bytes();
        if bytes.len() > MAX_COMMAND {
            return Err(IssueError::TooLarge);
        }
        if self.bytes.len() + bytes.len() > MAX_BACKLOG {
            return Err(IssueError::Backlog);
        }
        self.bytes.extend((bytes.len() as u16).to_le_bytes().into_iter().chain(bytes));
        Ok(())
    }

    /// The chunk for the next input.
    pub fn next(&mut self) -> Chunk {
        let offset = self.last.offset + self.last.bytes.as_slice().len() as u64;
        let unsent = self.bytes.range((offset - self.first) as usize..);
        if unsent.len() > 0 {
            self.last = Chunk { offset, bytes: Padded::fill(unsent) };
        }
        self.last
    }

    /// Sends again from where the stream has been applied, after inputs in flight were given up.
    pub fn resume(&mut self, applied: u64) {
        if mem::take(&mut self.is_new) {
            self.first = applied + 1;
        }
        self.last = Chunk { offset: applied.max(self.first), bytes: Padded::default() };
    }

    /// Forgets what has been applied for good.
    pub fn forget(&mut self, applied: u64) {
        if applied > self.first {
            self.bytes.drain(..(applied - self.first) as usize);
            self.first = applied;
        }
    }
}
