//! A tally of what exists, and of what has been seen in use.

use std::collections::BTreeMap;

#[derive(Default)]
pub struct Variety(BTreeMap<String, bool>);

impl Variety {
    pub fn note(&mut self, what: impl Into<String>, is_used: bool) {
        *self.0.entry(what.into()).or_default() |= is_used;
    }

    /// Something that must be seen in use.
    pub fn expect(&mut self, what: impl Into<String>) {
        self.note(what, false);
    }

    /// `least` guards against a tally that has looked at nothing.
    #[track_caller]
    pub fn assert_all_used(self, least: usize) {
        let unused: Vec<_> = self.0.iter().filter(|it| !it.1).map(|it| it.0).collect();
        assert!(unused.is_empty(), "no golden file uses {unused:#?}");
        assert!(self.0.len() >= least, "only {} things were tallied", self.0.len());
    }
}
