//! Replays, as they come and with their checks made valid.

use std::io::Cursor;
use std::sync::LazyLock;

use tickwright_replay::{Player, diff, rebalance};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::envelope::with_valid_checks;
use super::stage::{PATCHED, RULES, begun, recording, restores};

/// The magic, the versions and their check.
const HEADING: usize = 24;

static RECORDING: LazyLock<Vec<u8>> = LazyLock::new(|| recording(begun(0)));

/// A replay, which is tried as it is and then read as bare chunks: for each a kind, two bytes of
/// length and the payload, neither compressed nor checked. An empty chunk of rules stands for [`RULES`].
pub fn replay(input: &[u8]) -> bool {
    _ = Player::new(input).and_then(|mut it| it.verify()).map_err(|error| error.to_string());
    let (bytes, is_staged) = (seal_replay(input), input.starts_with(&[1, 0, 0]));
    let open = |bytes| match is_staged {
        true => Player::with_rules(Cursor::new(bytes), &RULES),
        false => Player::new(Cursor::new(bytes)),
    };
    let Ok(mut player) = open(&bytes[..]) else { return false };
    let verified = player.verify().map_err(|error| error.to_string());
    restores(player.world());
    _ = player.seek(player.first_tick() + 1);
    // These two play on where the checks of a tick do not match.
    _ = rebalance(open(&bytes).unwrap(), if bytes.len() % 2 == 0 { &RULES } else { &PATCHED });
    _ = diff(open(&bytes).unwrap(), open(&RECORDING).unwrap());
    verified.is_ok()
}

/// The input for [`replay`] that stands for a valid replay.
pub fn replay_input(replay: &[u8]) -> Vec<u8> {
    let mut input = Vec::new();
    for (kind, payload) in chunks(replay) {
        let bare = match packed_from(kind, payload) {
            _ if payload == staged_rules() => Vec::new(),
            Some(start) => {
                let unpacked = lz4_flex::decompress_size_prepended(&payload[start..]).unwrap();
                [&payload[..start], &unpacked].concat()
            }
            None => payload.into(),
        };
        input.push(kind);
        input.extend(u16::try_from(bare.len()).unwrap().to_le_bytes());
        input.extend(bare);
    }
    input
}

fn chunks(replay: &[u8]) -> impl Iterator<Item = (u8, &[u8])> {
    let mut rest = &replay[HEADING..];
    std::iter::from_fn(move || {
        let (&[kind, a, b, c, d, ..], after) = rest.split_first_chunk::<9>()?;
        let (payload, after) = after.split_at(u32::from_le_bytes([a, b, c, d]) as usize);
        rest = &after[8..];
        Some((kind, payload))
    })
}

fn staged_rules() -> &'static [u8] {
    chunks(&RECORDING).next().unwrap().1
}

/// Where the compressed part of a payload starts.
fn packed_from(kind: u8, payload: &[u8]) -> Option<usize> {
    let start = match kind {
        1 | 2 => 0,
        3 => 1 + (usize::from(*payload.first()?) + 1) * 4 + 8,
        0x81 => 8,
        _ => return None,
    };
    (start <= payload.len()).then_some(start)
}

fn seal_replay(mut input: &[u8]) -> Vec<u8> {
    let mut replay = RECORDING[..HEADING].to_vec();
    let mut chain = xxh3_64(&replay[..16]);
    while let Some((&[kind, low, high], rest)) = input.split_first_chunk() {
        let bare;
        (bare, input) = rest.split_at(rest.len().min(u16::from_le_bytes([low, high]).into()));
        let bare = &with_valid_checks(bare)[..];
        let payload = match packed_from(kind, bare) {
            _ if kind == 1 && bare.is_empty() => staged_rules().into(),
            Some(at) => [&bare[..at], &lz4_flex::compress_prepend_size(&bare[at..])].concat(),
            None => bare.to_vec(),
        };
        let header = [&[kind][..], &(payload.len() as u32).to_le_bytes()].concat();
        let check = xxh3_64_with_seed(&header, chain);
        chain = xxh3_64_with_seed(&payload, check);
        replay
            .extend([&header, &check.to_le_bytes()[..4], &payload, &chain.to_le_bytes()].concat());
    }
    replay
}
