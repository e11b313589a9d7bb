//! The bodies of the libFuzzer targets. Each panics at a fault, and says whether its input was accepted.
//!
//! The `findings` test and the `corpus` example of `tickwright-fuzz` include this as a module.

mod envelope;
mod messages;
mod replays;
mod saves;
mod stage;
mod stored;
mod text;

pub use messages::{client_message, conversation, patch_day, server_message};
pub use replays::{replay, replay_input};
pub use saves::{exports, import, migration, snapshot, snapshots};
pub use stage::{RULES, begun, patched_recording, recording};
pub use stored::{command, stored_commands};
pub use text::{curve_table, expression, rules};

/// The body of a target.
pub type Body = fn(&[u8]) -> bool;

/// Every target, by the name of its binary and its folders.
pub const TARGETS: [(&str, Body); 10] = [
    ("rules", rules),
    ("expression", expression),
    ("curve_table", curve_table),
    ("snapshot", snapshot),
    ("migration", migration),
    ("import", import),
    ("command", command),
    ("replay", replay),
    ("client_message", client_message),
    ("server_message", server_message),
];
