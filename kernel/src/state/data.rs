//! The numbers that instances, runs and messages carry.

use smallvec::SmallVec;

use crate::{
    id::{AnyId, DataId},
    num::Num,
};

/// Numbers whose meaning the definition gives by their places.
pub(crate) type Vars = SmallVec<[Num; 4]>;

/// Numbers by name, sorted.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Data(SmallVec<[(DataId, Num); 2]>);

/// A derived one would copy item by item.
impl Clone for Data {
    #[inline]
    fn clone(&self) -> Self {
        Self(SmallVec::from_slice(&self.0))
    }
}

impl Data {
    #[inline]
    pub fn as_slice(&self) -> &[(DataId, Num)] {
        &self.0
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn get(&self, name: DataId) -> Option<Num> {
        match *self.as_slice() {
            [(first, value), ..] if first == name => Some(value),
            ref all => {
                all.binary_search_by_key(&name, |each| each.0).ok().map(|place| all[place].1)
            }
        }
    }

    #[inline]
    pub fn set(&mut self, name: DataId, value: Num) {
        if self.0.is_empty() {
            return self.0.push((name, value));
        }
        match self.0.binary_search_by_key(&name, |each| each.0) {
            Ok(place) => self.0[place].1 = value,
            Err(place) => self.0.insert(place, (name, value)),
        }
    }

    #[inline]
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Adds those of `defaults` that it lacks.
    #[inline]
    pub fn fill(&mut self, defaults: &[(DataId, Num)]) {
        for &(name, value) in defaults {
            if self.get(name).is_none() {
                self.set(name, value);
            }
        }
    }

    pub fn each_id(&self, visit: &mut impl FnMut(AnyId)) {
        self.0.iter().for_each(|&(name, _)| visit(name.into()));
    }

    /// The first of `names` that it lacks.
    #[inline]
    pub fn lacks(&self, names: &[DataId]) -> Option<DataId> {
        names.iter().copied().find(|&name| self.get(name).is_none())
    }
}

/// Of two numbers with one name, the later stands.
impl FromIterator<(DataId, Num)> for Data {
    #[inline]
    fn from_iter<T: IntoIterator<Item = (DataId, Num)>>(values: T) -> Self {
        let mut data = Self::default();
        for (name, value) in values {
            data.set(name, value);
        }
        data
    }
}
