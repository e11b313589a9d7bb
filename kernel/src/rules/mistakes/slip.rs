//! Finds names that differ by a slip of the finger.

use alloc::{string::String, vec::Vec};

use xxhash_rust::xxh3::xxh3_64_with_seed;

/// In bytes. Nobody types a longer name, and each has as many keys as letters.
const LONGEST: usize = 128;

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

/// Hashes of a name, whole and without each letter in turn. Names of one `family` that are a slip apart
/// share one, so they can be found without comparing every pair.
pub(super) fn each_key(name: &str, family: u64, mut visit: impl FnMut(u64)) {
    if name.len() > LONGEST {
        return;
    }
    let name = name.to_ascii_lowercase();
    visit(xxh3_64_with_seed(name.as_bytes(), family));
    let mut rest = String::with_capacity(name.len());
    for (gap, letter) in name.char_indices().filter(|(_, letter)| !letter.is_numeric()) {
        rest.clear();
        rest.push_str(&name[..gap]);
        rest.push_str(&name[gap + letter.len_utf8()..]);
        visit(xxh3_64_with_seed(rest.as_bytes(), family));
    }
}
