//! Views and events as text, so that those of worlds with different handles can be compared.

use std::collections::BTreeMap;

use tickwright::Handle;

/// A fact or an event, with the instance that it is about.
pub type Line = (Option<Handle>, String);

/// Numbers instances in the order in which they appear.
#[derive(Debug, Default)]
pub struct Names {
    numbers: BTreeMap<Handle, usize>,
    count: usize,
}

impl Names {
    /// One tick's lines, with numbers for handles. What has left the view is then forgotten.
    pub fn number(&mut self, view: &[Line], events: &[Line]) -> [Vec<String>; 2] {
        let mut text = |(handle, text): &Line| match *handle {
            None => text.clone(),
            Some(handle) => {
                let number = self.numbers.entry(handle).or_insert_with(|| {
                    self.count += 1;
                    self.count
                });
                format!("{text} #{number}")
            }
        };
        let texts = [view, events].map(|lines| lines.iter().map(&mut text).collect());
        self.numbers.retain(|&handle, _| view.iter().any(|line| line.0 == Some(handle)));
        texts
    }

    /// Each handle in view, with the one that has its number in `other`.
    pub fn pairs<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (Handle, Handle)> {
        self.numbers.iter().filter_map(|(&own, number)| {
            Some((own, *other.numbers.iter().find(|it| it.1 == number)?.0))
        })
    }
}

/// Fails with the first place at which two lists part.
pub fn same(what: &str, found: &[String], expected: &[String]) -> Result<(), String> {
    let mut places = 0..found.len().max(expected.len());
    let Some(at) = places.find(|&at| found.get(at) != expected.get(at)) else { return Ok(()) };
    let [found, expected] = [found, expected].map(|it| &it[at..it.len().min(at + 4)]);
    Err(format!("{what}:\n  found {found:?}\n  expected {expected:?}"))
}
