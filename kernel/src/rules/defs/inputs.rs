//! What effects and abilities both take in: data, snapshots and messages.

use alloc::{boxed::Box, sync::Arc};

use crate::{
    expr::Expr,
    id::{DataId, TagId},
    num::Num,
    place::Place,
    signature::Signature,
};

/// What an effect or an ability is given when it starts.
#[derive(Debug, Default)]
pub(crate) struct Inputs {
    /// Its `data`, sorted by id.
    pub defaults: Box<[(DataId, Num)]>,
    /// Every `data.Name` that any of its expressions reads; sorted and distinct.
    pub required: Box<[DataId]>,
    /// A snapshot within another comes before it.
    pub snapshots: Box<[Snapshot]>,
    /// What each snapshot says, and where it stands.
    pub captured: Arc<[Signature]>,
    pub places: Box<[Signature]>,
}

impl Inputs {
    pub fn default_of(&self, name: DataId) -> Option<Num> {
        let place = self.defaults.binary_search_by_key(&name, |each| each.0);
        place.ok().map(|place| self.defaults[place].1)
    }

    /// Whether it reads this data name, or has a default for it.
    pub fn takes(&self, name: DataId) -> bool {
        self.required.binary_search(&name).is_ok() || self.default_of(name).is_some()
    }

    /// What is read and has no default.
    pub fn needs(&self) -> impl Iterator<Item = DataId> {
        self.required.iter().copied().filter(move |&name| self.default_of(name).is_none())
    }
}

#[derive(Debug)]
pub(crate) struct Snapshot {
    pub value: Expr,
    /// Whether it mentions `target` or `random()`, even through a snapshot within it.
    pub reads_target: bool,
    /// Whether it mentions `random()`, so that two alike may differ.
    pub rolls: bool,
    pub at: Place,
}

/// What a listener, a trigger or a wait hears.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Channel {
    pub tag: TagId,
    pub partial: bool,
}
