//! No changed byte verifies as good, and each kind of bad file gets its own error.

use std::{
    io::{self, Read},
    mem,
};

use tickwright::{BEHAVIOUR, Rules, World};
use tickwright_replay::{Player, Recorder, ReplayError};

use crate::{RULES, documented_bytes::File, new_world, record, record_with, tamper, verify};

/// Every kind of chunk, with frames that end at ticks 4, 8 and 12.
fn small() -> Vec<u8> {
    let also = |world: &mut World, recorder: &mut Recorder<_>| match world.tick() {
        4 => recorder.flush().unwrap(),
        8 => recorder.snapshot(world).unwrap(),
        _ => world.attach(b"input"),
    };
    record_with(new_world(), 12, also).0
}

/// As `verify`, without compiling the rules thousands of times.
fn quick_verifier() -> impl Fn(&[u8]) -> Result<u64, ReplayError> {
    let rules = new_world().rules().clone();
    move |bytes| Ok(Player::with_rules(bytes, &rules)?.verify()?.last_tick)
}

#[test]
fn every_flipped_byte_is_damage() {
    let (bytes, verify) = (small(), quick_verifier());
    assert_eq!(verify(&bytes).unwrap(), 12);
    for (place, flip) in (0..bytes.len()).flat_map(|place| [(place, 0x01), (place, 0x80)]) {
        let mut changed = bytes.clone();
        changed[place] ^= flip;
        match verify(&changed) {
            Err(ReplayError::NotAReplay) if place < 8 => {}
            Err(ReplayError::Damaged { offset, .. }) if offset <= place as u64 => {}
            other => panic!("byte {place}: {other:?}"),
        }
    }
}

#[test]
fn every_cut_reads_up_to_the_last_whole_chunk() {
    let (bytes, verify) = (small(), quick_verifier());
    // The preamble, rules, start, frames, frames, snapshot, frames and end.
    let intact = [None, None, None, Some(0), Some(4), Some(8), Some(8), Some(12)];
    let pieces = File::read(&bytes).pieces().into_iter().zip(intact);
    let expected = pieces.flat_map(|(piece, intact)| std::iter::repeat_n(intact, piece.len()));
    for (length, expected) in expected.enumerate().skip(1) {
        match verify(&bytes[..length]) {
            Err(ReplayError::CutShort { intact_to, .. }) if intact_to == expected => {}
            other => panic!("{length} bytes: {other:?}"),
        }
    }
    assert!(matches!(verify(&[]), Err(ReplayError::NotAReplay)));
}

#[test]
fn a_chunk_dropped_repeated_or_moved_is_found() {
    let pieces = File::read(&small()).pieces();
    for place in 1..pieces.len() - 1 {
        let (mut dropped, mut repeated, mut swapped) =
            (pieces.clone(), pieces.clone(), pieces.clone());
        dropped.remove(place);
        repeated.insert(place, pieces[place].clone());
        swapped.swap(place, place + 1);
        for changed in [dropped, repeated, swapped] {
            assert!(matches!(verify(&changed.concat()), Err(ReplayError::Damaged { .. })));
        }
    }
    let longer = [pieces.concat(), vec![0]].concat();
    let mut player = Player::new(&longer[..]).unwrap();
    (0..2).for_each(|_| assert!(matches!(player.verify(), Err(ReplayError::Damaged { .. }))));
}

/// Why it is too new, which a second try must say again.
fn too_new(file: &File) -> String {
    let error = Player::new(&file.write()[..])
        .and_then(|mut player| player.verify().or_else(|_| player.verify()))
        .unwrap_err();
    assert!(matches!(error, ReplayError::TooNew { .. }), "{error}");
    error.to_string()
}

/// Changes what is packed in a chunk, after so many bytes.
fn repack(file: &mut File, chunk: usize, skip: usize, change: impl FnOnce(&mut [u8])) {
    let packed = file.chunks[chunk].1.split_off(skip);
    let mut bytes = lz4_flex::block::decompress_size_prepended(&packed).unwrap();
    change(&mut bytes);
    file.chunks[chunk].1.extend(lz4_flex::block::compress_prepend_size(&bytes));
}

#[test]
fn a_later_key_command_or_snapshot_is_too_new_and_not_damage() {
    let find = |bytes: &[u8], it: &[u8]| bytes.windows(it.len()).position(|at| at == it).unwrap();
    let mut key = File::read(&small());
    repack(&mut key, 0, 0, |rules| rules[find(rules, b"duration")] = b'x');
    assert!(too_new(&key).contains("xuration"));

    // The first entry: four idle ticks, one command, and that command's variant.
    let mut command = File::read(&record(5).0);
    repack(&mut command, 2, 1 + 5 * 4 + 8, |entries| entries[2] = 127);
    assert!(too_new(&command).contains("unknown kind of command"));

    let mut snapshot = File::read(&record_with(record(3).1, 6, |_, _| ()).0);
    repack(&mut snapshot, 1, 0, |start| {
        let (body, check) = start.split_at_mut(start.len() - 8);
        let first = find(body, b"TWSNAP");
        body[first + 8] = 3;
        check.copy_from_slice(&xxhash_rust::xxh3::xxh3_64(&body[first..]).to_le_bytes());
    });
    assert!(too_new(&snapshot).contains("a snapshot in it has format version 3"));
}

#[test]
fn a_reader_that_fails_once_is_not_taken_for_damage() {
    struct FailsOnce(bool);
    impl Read for FailsOnce {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            if mem::take(&mut self.0) { Err(io::ErrorKind::TimedOut.into()) } else { Ok(0) }
        }
    }
    let bytes = small();
    let (early, late) = bytes.split_at(bytes.len() - 40);
    let mut player = Player::new(early.chain(FailsOnce(true)).chain(late)).unwrap();
    (0..2).for_each(|_| assert!(matches!(player.verify(), Err(ReplayError::Io(_)))));
}

#[test]
fn a_later_format_is_too_new_unless_its_chunks_may_be_skipped() {
    let mut file = File::read(&small());
    file.chunks.insert(3, (0xc0, b"from the future".into()));
    assert_eq!(verify(&file.write()).unwrap().last_tick, 12);
    file.chunks[3].0 = 0x40;
    assert!(too_new(&file).contains("a chunk of kind 64"));
    file.version = 2;
    assert!(too_new(&file).contains("format version 2"));
    assert!(matches!(verify(&new_world().snapshot()), Err(ReplayError::NotAReplay)));
}

#[test]
fn another_behaviour_number_is_given_as_the_reason() {
    let other = |bytes: &[u8]| {
        let mut file = File { behaviour: BEHAVIOUR + 1, ..File::read(bytes) };
        repack(&mut file, 0, 0, |heading| {
            let (fingerprint, _) = postcard::take_from_bytes::<u64>(heading).unwrap();
            postcard::to_slice(&(fingerprint + 1), heading).unwrap();
        });
        file.write()
    };
    let rebalanced = Rules::parse(&RULES.replace("0.5", "0.4")).unwrap();
    assert!(Player::with_rules(&other(&small())[..], &rebalanced).is_err());
    assert_eq!(verify(&other(&small())).unwrap().last_tick, 12);

    let parted =
        record_with(new_world(), 3, |world, _| _ = (world.tick() == 1).then(|| tamper(world)));
    let message = verify(&other(&parted.0)).unwrap_err().to_string();
    assert!(message.contains("at tick 2; it was recorded at behaviour number"), "{message}");

    // What another release makes of the rules, or of a snapshot, may not load here at all.
    let mut late = File::read(&other(&record_with(record(3).1, 6, |_, _| ()).0));
    repack(&mut late, 1, 0, |start| *start.last_mut().unwrap() ^= 1);
    assert!(matches!(verify(&late.write()), Err(ReplayError::OtherBehaviour { .. })));
}

#[test]
fn a_size_that_the_bytes_cannot_hold_is_refused() {
    let mut file = File::read(&small());
    file.chunks[1].1[..4].copy_from_slice(&(1_u32 << 30).to_le_bytes());
    assert!(matches!(verify(&file.write()), Err(ReplayError::Damaged { .. })));
}

#[test]
fn changed_contents_under_good_checks_never_panic_or_change_the_match() {
    let (bytes, rules) = (small(), new_world().rules().clone());
    let whole = verify(&bytes).unwrap().checksum;
    let mut file = File::read(&bytes);
    for chunk in 1..file.chunks.len() {
        for place in 0..file.chunks[chunk].1.len() {
            file.chunks[chunk].1[place] ^= 0x11;
            let played =
                Player::with_rules(&file.write()[..], &rules).and_then(|mut it| it.verify());
            assert!(played.ok().is_none_or(|it| it.checksum == whole), "{chunk}, byte {place}");
            file.chunks[chunk].1[place] ^= 0x11;
        }
    }
}
