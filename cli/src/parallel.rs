//! Work on all cores, with results in order.

use std::{collections::BTreeMap, sync::mpsc, thread};

use rayon::iter::{ParallelBridge, ParallelIterator};

/// Gives each result to `take` as soon as all before it are there, so that output shows progress and
/// is still the same on every run.
pub fn in_order<T: Sync, R: Send>(
    items: &[T],
    work: impl Fn(&T) -> R + Sync,
    mut take: impl FnMut(&T, R),
) {
    let (sender, receiver) = mpsc::channel();
    thread::scope(|scope| {
        scope.spawn(|| {
            let numbered = items.iter().enumerate().par_bridge();
            numbered.for_each_with(sender, |sender, (place, item)| {
                _ = sender.send((place, work(item)));
            });
        });
        let (mut early, mut next) = (BTreeMap::new(), 0);
        for (place, result) in receiver {
            early.insert(place, result);
            while let Some(result) = early.remove(&next) {
                take(&items[next], result);
                next += 1;
            }
        }
    });
}
