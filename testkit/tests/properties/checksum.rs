//! The checksum stands for the whole state, and for nothing else.

use std::collections::BTreeMap;

use tickwright::World;

use crate::cases::{check_all, fields, generator, same};

#[test]
fn the_incremental_checksum_equals_a_fresh_one() {
    check_all(generator(), 12, |playable| {
        let mut kept = playable.world();
        let mut fresh =
            World::builder(&playable.rules).seed(playable.seed).checksums(false).build();
        for input in playable.inputs() {
            input.feed(&mut kept);
            input.feed(&mut fresh);
            same("incremental, then fresh", &[kept.checksum()], &[fresh.checksum()])?;
        }
        Ok(())
    });
}

/// Worlds that part by one input differ in few fields, often in one.
#[test]
fn checksums_are_equal_exactly_when_states_are() {
    check_all(generator(), 3, |playable| {
        let (mut states, mut checksums) = (BTreeMap::new(), BTreeMap::new());
        let (mut snapshots, mut world) = (BTreeMap::new(), playable.world());
        for (fed, input) in playable.inputs().enumerate() {
            input.feed(&mut world);
            for other in playable.inputs().skip(fed % 5).step_by(5) {
                let mut branch = world.clone();
                other.feed(&mut branch);
                // A checksum means something only under its own rules.
                let (rules, checksum) = (branch.rules().fingerprint(), branch.checksum());
                let state = fields(&branch);
                let known = states.entry((rules, checksum)).or_insert_with(|| state.clone());
                same("two states with one checksum", known, &state)?;
                let known = *checksums.entry((rules, state)).or_insert(checksum);
                same("two checksums of one state", &[known], &[checksum])?;
                // A snapshot would show what both leave out, but it also holds the last frame.
                let key = (rules, checksum, format!("{:?}", branch.last_frame()));
                let known = snapshots.entry(key).or_insert_with(|| branch.snapshot());
                same("two snapshots with one checksum", known, &branch.snapshot())?;
            }
        }
        Ok(())
    });
}
