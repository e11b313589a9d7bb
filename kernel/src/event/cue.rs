//! What a cue carries, for the presentation to draw.

use alloc::{boxed::Box, vec::Vec};

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{
    follow::Follow,
    packer::{Pack, Packer},
    wire::{FieldReader, FieldWriter, Wire, read_list, write_list},
};
use crate::{
    id::{AnyId, AttributeId, DataId},
    num::Num,
    rules::Rules,
};

pub(crate) type Changes = SmallVec<[(AttributeId, Num); 2]>;

/// The numbers that come with a [`CueExecuted`](super::Event::CueExecuted).
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
pub struct CueDetail(Option<Box<Numbers>>);

/// The level, the changes and the data.
type Numbers = (Num, Changes, Box<[(DataId, Num)]>);

#[derive(Serialize, Deserialize)]
#[serde(rename = "CueDetail")]
struct Stored {
    level: Num,
    changes: Vec<(AttributeId, Num)>,
    data: Vec<(DataId, Num)>,
}

impl From<Stored> for CueDetail {
    fn from(Stored { level, changes, data }: Stored) -> Self {
        Self::new(level, changes.into(), &data)
    }
}

impl From<CueDetail> for Stored {
    fn from(detail: CueDetail) -> Self {
        Self { level: detail.level(), changes: detail.changes().into(), data: detail.data().into() }
    }
}

impl CueDetail {
    #[inline]
    pub(crate) fn new(level: Num, changes: Changes, data: &[(DataId, Num)]) -> Self {
        let is_plain = level == Num::ONE && changes.is_empty() && data.is_empty();
        Self((!is_plain).then(|| Box::new((level, changes, data.into()))))
    }

    /// The level of the effect, or that of the `cue` action.
    pub fn level(&self) -> Num {
        self.0.as_ref().map_or(Num::ONE, |it| it.0)
    }

    /// The first of the [`changes`](Self::changes), or 0: a damage number.
    pub fn change(&self) -> Num {
        self.changes().first().map_or(Num::ZERO, |it| it.1)
    }

    /// What the execution added to each base of the cue's entity, within its bounds, in the order of the
    /// entries. For a `meta` attribute it is the result.
    pub fn changes(&self) -> &[(AttributeId, Num)] {
        self.0.as_ref().map_or(&[], |it| &it.1)
    }

    /// The `data` that the `cue` action gave, by name.
    pub fn data(&self) -> &[(DataId, Num)] {
        self.0.as_ref().map_or(&[], |it| &it.2)
    }

    /// The same with only what is `shown`, unless that is all of it.
    #[inline]
    pub(crate) fn narrowed(&self, mut shown: impl FnMut(AnyId) -> bool) -> Option<Self> {
        if self.changes().iter().all(|it| shown(it.0.into()))
            && self.data().iter().all(|it| shown(it.0.into()))
        {
            return None;
        }
        let changes: Changes =
            self.changes().iter().copied().filter(|it| shown(it.0.into())).collect();
        let data: Vec<_> = self.data().iter().copied().filter(|it| shown(it.0.into())).collect();
        Some(Self::new(self.level(), changes, &data))
    }
}

impl Pack for CueDetail {
    fn pack(&self, _: &mut Packer<'_>) {}
}

impl Follow for CueDetail {
    fn follow(&mut self, rules: &Rules) {
        if let Some((_, changes, data)) = self.0.as_deref_mut() {
            changes.iter_mut().for_each(|it| it.0.follow(rules));
            data.iter_mut().for_each(|it| it.0.follow(rules));
            data.sort_by_key(|it| it.0);
        }
    }
}

impl Wire for CueDetail {
    fn write(&self, to: &mut impl FieldWriter) {
        self.level().write(to);
        write_list(self.changes(), to);
        write_list(self.data(), to);
    }

    fn read(from: &mut impl FieldReader) -> Option<Self> {
        Some(Self::new(Num::read(from)?, read_list(from)?.into(), &read_list(from)?))
    }
}
