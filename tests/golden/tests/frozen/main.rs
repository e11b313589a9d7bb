//! The golden files are as they were written, still open, and between them use the whole of each format.
//!
//! If a test of coverage fails because something was added, write a new folder that uses it:
//! `docs/formats.md` says how. If any other fails, a format or a result has changed.

mod frames;
mod keys;
mod migrating;
mod opening;
mod records;
mod variety;

use std::{collections::BTreeSet, fs};

use tickwright_golden::{FOLDERS, files};
use xxhash_rust::xxh3::xxh3_64;

const HERE: &str = env!("CARGO_MANIFEST_DIR");

#[test]
fn no_file_has_changed_come_or_gone() {
    let pinned = fs::read_to_string(format!("{HERE}/digests.txt")).unwrap();
    let pinned = pinned.lines().map(|line| {
        let (digest, path) = line.split_once(' ').unwrap();
        let bytes = fs::read(format!("{HERE}/{path}")).expect(path);
        assert_eq!(format!("{:016x}", xxh3_64(&bytes)), digest, "{path} must never change");
        (path.split_once('/').unwrap().1.into(), bytes)
    });
    let built_in = FOLDERS.iter().flat_map(files);
    let built_in = built_in.map(|file| (file.path().to_owned(), file.contents().to_vec()));
    let [pinned, built_in]: [BTreeSet<_>; 2] = [pinned.collect(), built_in.collect()];
    let odd: Vec<_> = pinned.symmetric_difference(&built_in).map(|file| &file.0).collect();
    assert!(odd.is_empty(), "in only one of digests.txt and `FOLDERS`: {odd:?}");
}
