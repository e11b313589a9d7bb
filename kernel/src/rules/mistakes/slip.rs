//! Finds names that differ by a slip of the finger.

use alloc::{string::String, vec::Vec};

use xxhash_rust::xxh3::xxh3_64;

/// Nobody types a longer name, and each has as many keys as letters.
const LONGEST: usize = 64;

fn letters(name: &str) -> Vec<char> {
    name.chars().map(|letter| letter.to_ascii_lowercase()).collect()
}

/// Whether one letter was added, left out or changed, or two were swapped. Digits tell names apart.
pub(super) fn is_slip(a: &str, b: &str) -> bool {
    let (a, b) = (letters(a), letters(b));
    let (mut a, mut b) = (&a[..], &b[..]);
    while let ([first, rest_a @ ..], [other, rest_b @ ..]) = (a, b)
        && first == other
    {
        (a, b) = (rest_a, rest_b);
    }
    while let ([rest_a @ .., last], [rest_b @ .., other]) = (a, b)
        && last == other
    {
        (a, b) = (rest_a, rest_b);
    }
    let is_one_edit = match (a, b) {
        ([_], [] | [_]) | ([], [_]) => true,
        ([a, b], [c, d]) => (a, b) == (d, c),
        _ => false,
    };
    is_one_edit && !a.iter().chain(b).any(|letter| letter.is_numeric())
}

/// Hashes of a name, whole and without each letter in turn. Names that are a slip apart share one,
/// so they can be found without comparing every pair.
pub(super) fn keys(name: &str) -> impl Iterator<Item = u64> {
    let letters = letters(name);
    let count = if letters.len() > LONGEST { 0 } else { letters.len() + 1 };
    let mut text = String::new();
    (0..count).filter_map(move |gap| {
        if letters.get(gap).is_some_and(|letter| letter.is_numeric()) {
            return None;
        }
        text.clear();
        text.extend(letters[..gap].iter().chain(letters.iter().skip(gap + 1)));
        Some(xxh3_64(text.as_bytes()))
    })
}
