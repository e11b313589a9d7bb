//! What stands around a snapshot or an export, made valid so that changes reach what is inside.

use tickwright::BEHAVIOUR;
use xxhash_rust::xxh3::xxh3_64;

use super::stage::RULES;

pub const SNAPSHOT: &[u8; 8] = b"TWSNAP\r\n";
pub const EXPORT: &[u8; 8] = b"TWEXPT\r\n";

/// The magic, the versions and the fingerprint.
const HEADING: usize = 24;
const FORMAT_AT: usize = 8;
const BEHAVIOUR_AT: usize = 12;

/// The input with a heading of [`RULES`] and a valid check. It stays of format 1, or of an earlier
/// behaviour, if it says so.
pub fn sealed(magic: &[u8; 8], input: &[u8]) -> Vec<u8> {
    let mut bytes = input.as_chunks::<8>().0.as_flattened().to_vec();
    if let Some(heading) = bytes.get_mut(..HEADING) {
        let format: u32 = if heading[FORMAT_AT] == 1 { 1 } else { 2 };
        let behaviour = BEHAVIOUR.min(heading[BEHAVIOUR_AT].into());
        // A fingerprint is a hash of the rules plus the behaviour number.
        let fingerprint = RULES.fingerprint().wrapping_sub((BEHAVIOUR - behaviour).into());
        let versions = [format, behaviour].map(u32::to_le_bytes).concat();
        heading.copy_from_slice(&[magic, &versions[..], &fingerprint.to_le_bytes()].concat());
    }
    mend_check(&mut bytes);
    bytes
}

/// A command, a message or a chunk, with a valid check for each snapshot and export in it. Each stands
/// after its length, which takes two bytes at the sizes that matter here.
pub fn with_valid_checks(bytes: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    // From the end, since a snapshot's last frame may hold an export.
    for at in (2..bytes.len()).rev() {
        if bytes[at..].starts_with(SNAPSHOT) || bytes[at..].starts_with(EXPORT) {
            let length = usize::from(bytes[at - 2] & 0x7f) | usize::from(bytes[at - 1]) << 7;
            bytes.get_mut(at..at + length).into_iter().for_each(mend_check);
        }
    }
    bytes
}

fn mend_check(bytes: &mut [u8]) {
    if let Some((body, check)) = bytes.split_last_chunk_mut() {
        *check = xxh3_64(body).to_le_bytes();
    }
}

/// Whether this release would write such a behaviour number.
pub fn is_of_this_behaviour(snapshot: &[u8]) -> bool {
    snapshot[BEHAVIOUR_AT..].starts_with(&BEHAVIOUR.to_le_bytes())
}

/// The counters and the records of a valid snapshot: what follows its legend and its last frame.
pub fn records(snapshot: &[u8]) -> &[u8] {
    let mut rest = &snapshot[HEADING..snapshot.len() - 8];
    if snapshot[FORMAT_AT] != 1 && rest.starts_with(b"TWLABL\r\n") {
        rest = &rest[16..];
    }
    for _ in 0..if snapshot[FORMAT_AT] == 1 { 0 } else { 2 } {
        let (&length, after) = rest.split_first_chunk().unwrap();
        rest = &after[u64::from_le_bytes(length).next_multiple_of(8) as usize..];
    }
    rest
}

/// A snapshot under [`RULES`], as format 1 has it.
pub fn in_format_1(snapshot: &[u8]) -> Vec<u8> {
    let mut bytes = [&snapshot[..HEADING], records(snapshot), &[0; 8]].concat();
    bytes[FORMAT_AT] = 1;
    sealed(SNAPSHOT, &bytes)
}
