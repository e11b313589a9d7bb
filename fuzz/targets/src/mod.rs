//! The bodies of the libFuzzer targets. Each panics at a fault, and says whether its input was accepted.
//!
//! The `findings` test and the `corpus` example of `tickwright-fuzz` include this as a module.

mod binary;
mod messages;
mod stage;
mod text;

pub use binary::{replay, replay_input, snapshot};
pub use messages::{client_message, conversation, server_message};
pub use stage::{RULES, begun, recording};
pub use text::{curve_table, expression, rules};

/// The body of a target.
pub type Body = fn(&[u8]) -> bool;

/// Every target, by the name of its binary and its folders.
pub const TARGETS: [(&str, Body); 7] = [
    ("rules", rules),
    ("expression", expression),
    ("curve_table", curve_table),
    ("snapshot", snapshot),
    ("replay", replay),
    ("client_message", client_message),
    ("server_message", server_message),
];
