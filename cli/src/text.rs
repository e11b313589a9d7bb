//! Names, counts and numbers as they are printed.

use std::fmt::Display;

/// How many names a message offers in place of one that is not there.
const OFFERED: usize = 20;

/// Escapes what a terminal would obey, what reorders text, and what XML cannot hold.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for each in text.chars() {
        match each {
            '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}' => {
                shown.extend(each.escape_unicode());
            }
            _ if each.is_control() => shown.extend(each.escape_debug()),
            _ => shown.push(each),
        }
    }
    shown
}

/// `1 tick`, `2 ticks`.
pub fn count(number: impl Display, noun: &str) -> String {
    let number = number.to_string();
    match noun.strip_suffix("ty") {
        _ if number == "1" => format!("1 {noun}"),
        Some(stem) => format!("{number} {stem}ties"),
        None => format!("{number} {noun}s"),
    }
}

/// Checksums and fingerprints are text in JSON too, since many readers keep only 53 bits of a number.
pub fn hex(value: u64) -> String {
    format!("{value:016x}")
}

/// `there are witch, hero`.
pub fn offer(names: impl Iterator<Item = String>) -> String {
    let mut names: Vec<_> = names.take(OFFERED + 1).collect();
    names.iter_mut().skip(OFFERED).for_each(|last| *last = "and more".into());
    format!("there are {}", if names.is_empty() { "none".into() } else { names.join(", ") })
}
