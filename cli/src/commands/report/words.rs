//! The texts of a page, each stored once, and the gaps between ticks.

use std::collections::HashMap;

use serde::Serialize;

/// A text's place among the [`Words`]. The default is the empty text.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Word(u32);

#[derive(Serialize)]
#[serde(transparent)]
pub struct Words {
    texts: Vec<String>,
    #[serde(skip)]
    places: HashMap<String, Word>,
}

impl Default for Words {
    fn default() -> Self {
        Self { texts: vec![String::new()], places: [(String::new(), Word::default())].into() }
    }
}

impl Words {
    pub fn of(&mut self, text: &str) -> Word {
        self.places.get(text).copied().unwrap_or_else(|| {
            let word = Word(self.texts.len() as u32);
            self.texts.push(text.into());
            self.places.insert(text.into(), word);
            word
        })
    }
}

/// Rising ticks, stored as the gaps between them, which compress far better.
#[derive(Default, Serialize)]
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

/// A number on the grid, as the float that prints with the same decimals.
pub fn decimal(number: tickwright::Num) -> f64 {
    (number.to_f64() * 1e4).round() / 1e4
}
