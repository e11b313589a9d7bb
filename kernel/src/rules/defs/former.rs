//! What the rules say of their earlier versions: `was` and `removed`.

use alloc::{
    collections::{BTreeMap, BTreeSet},
    vec::Vec,
};

use super::{Defs, Inputs};
use crate::{
    id::{AttributeId, DataId, Indexed, LinkId, RawId},
    num::Num,
    signature::Signature,
};

/// The former names of things with ids are in [`Names`](super::Names). This has the rest.
#[derive(Debug, Default)]
pub(crate) struct Former {
    /// The stamp of each curve's former name, and that of its name.
    pub curves: BTreeMap<u64, u64>,
    /// For a data name, those of its former names that other definitions still use.
    pub data: BTreeMap<DataId, Vec<DataId>>,
    /// The stamps of what `removed` lists.
    pub removed: BTreeSet<u64>,
}

impl Former {
    pub fn is_removed(&self, name: &str) -> bool {
        self.removed.contains(&RawId::stamp_of(name))
    }
}

impl Defs {
    /// What a definition reads and was not `given`, but was given under a former name that is still in
    /// use: the name, the former name and the value.
    pub fn renamed_data(
        &self,
        inputs: &Inputs,
        given: impl Fn(DataId) -> Option<Num>,
    ) -> impl Iterator<Item = (DataId, DataId, Num)> {
        inputs.required.iter().filter_map(move |&name| {
            let mut formers = self.former.data.get(&name).filter(|_| given(name).is_none())?.iter();
            formers.find_map(|&former| Some((name, former, given(former)?)))
        })
    }

    /// A signature from earlier rules, with the names that its things have now.
    pub fn renamed(&self, old: &Signature) -> Signature {
        let now = |&(table, stamp): &(u8, u64)| {
            let found = match table {
                Signature::CURVES => self.former.curves.get(&stamp).copied(),
                // A word does not tell whether a name after its dot is an attribute or a link.
                _ if usize::from(table) == AttributeId::TABLE => {
                    [AttributeId::TABLE, LinkId::TABLE]
                        .into_iter()
                        .find_map(|table| self.names.follow_stamp(table, stamp))
                }
                _ => self.names.follow_stamp(table.into(), stamp),
            };
            (table, found.unwrap_or(stamp))
        };
        Signature { form: old.form, names: old.names.iter().map(now).collect() }
    }
}
