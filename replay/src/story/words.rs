//! The ways in which a story keeps small: tables that hold each thing once, and gaps for ticks.

use std::{borrow::Borrow, collections::HashMap, hash::Hash};

use serde::{Serialize, Serializer, ser::Error};
use tickwright::{Entity, Num};

use crate::narrator::Narrator;

/// A list without repeats, in the order in which its items first came.
#[derive(Debug, Serialize)]
#[serde(transparent)]
pub struct Table<T> {
    items: Vec<T>,
    #[serde(skip)]
    places: HashMap<T, u32>,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self { items: Vec::new(), places: HashMap::new() }
    }
}

impl<T: Hash + Eq> Table<T> {
    pub fn len(&self) -> usize {
        self.items.len()
    }

    /// Where the item is, and whether it has only now been added.
    pub fn place<Q>(&mut self, item: &Q) -> (u32, bool)
    where
        Q: Hash + Eq + ToOwned<Owned = T> + ?Sized,
        T: Borrow<Q>,
    {
        if let Some(&place) = self.places.get(item) {
            return (place, false);
        }
        let place = self.items.len() as u32;
        self.items.push(item.to_owned());
        self.places.insert(item.to_owned(), place);
        (place, true)
    }
}

/// A text's place among the [`Words`]. The default is the empty text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
pub struct Word(u32);

#[derive(Debug, Serialize)]
#[serde(transparent)]
pub struct Words(Table<String>);

impl Default for Words {
    fn default() -> Self {
        let mut words = Self(Table::default());
        words.of("");
        words
    }
}

impl Words {
    pub fn of(&mut self, text: &str) -> Word {
        Word(self.0.place(text).0)
    }

    pub fn name(&mut self, entity: Option<Entity>, narrator: &Narrator) -> Word {
        entity.map(|entity| self.of(&narrator.name(entity))).unwrap_or_default()
    }
}

/// Rising ticks, stored as the gaps between them, which compress far better.
#[derive(Debug, Default, Serialize)]
#[serde(transparent)]
pub struct Ticks {
    gaps: Vec<u64>,
    #[serde(skip)]
    last: u64,
}

impl Ticks {
    pub fn push(&mut self, tick: u64) {
        self.gaps.push(tick - self.last);
        self.last = tick;
    }

    pub fn ends_with(&self, tick: u64) -> bool {
        !self.gaps.is_empty() && self.last == tick
    }
}

/// A number, serialised as the float that prints with the same digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Decimal(pub Num);

impl Serialize for Decimal {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_f64(self.0.to_string().parse().map_err(S::Error::custom)?)
    }
}
