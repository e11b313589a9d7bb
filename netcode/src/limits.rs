//! The numbers that errors quote: the limits of a session, and the version of its protocol.

/// The longest prediction window and input delay. GGRS holds 128 inputs of a player.
pub(crate) const MAX_TICKS: usize = 30;

/// The bytes of one command.
pub(crate) const MAX_COMMAND: usize = 1024;

/// The room for the game's input, and again for commands. GGRS sends only what changes.
pub(crate) const WIDTH: usize = 32;

/// In every version a packet begins with this byte and ends with the same check.
pub(crate) const VERSION: u8 = 2;
