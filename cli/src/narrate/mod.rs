//! The kernel's data as lines and as JSON, in the words of a [`Narrator`].
//!
//! The words are not yet safe for any medium: whoever prints them escapes them.

mod difference;
mod event;
mod explanation;
mod failure;

pub use difference::{difference_json, difference_lines};
pub use event::event_json;
pub use explanation::{explanation_json, explanation_lines};
pub use failure::{failure_json, show_failure};
use serde_json::{Value, json};
use tickwright::Num;
pub use tickwright_replay::narrator::Narrator;

/// A JSON number with the digits that the text has.
pub fn number(value: Num) -> Value {
    let text = value.to_string();
    text.parse::<i64>().map_or_else(|_| json!(text.parse::<f64>().ok()), Value::from)
}
