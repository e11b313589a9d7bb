//! A story's events, as one column for each field.

use serde::Serialize;
use tickwright::Frame;

use super::words::{Ticks, Word, Words};
use crate::narrator::Narrator;

#[derive(Debug, Default, Serialize)]
pub struct Log {
    ticks: Ticks,
    kinds: Vec<Word>,
    entities: Vec<Word>,
    sources: Vec<Word>,
    texts: Vec<Word>,
    causes: Vec<Word>,
    echoes: Vec<u8>,
}

impl Log {
    pub fn len(&self) -> usize {
        self.texts.len()
    }

    pub fn add(&mut self, frame: &Frame, tick: u64, narrator: &Narrator, words: &mut Words) {
        for event in frame.events() {
            self.ticks.push(tick);
            self.kinds.push(words.of(event.kind().as_str()));
            self.entities.push(words.name(event.entity(), narrator));
            self.sources.push(words.name(event.source(), narrator));
            self.texts.push(words.of(&narrator.event(event)));
        }
        self.causes.extend(narrator.causes(frame).map(|cause| words.of(&cause)));
        self.echoes.extend(narrator.echoes(frame).into_iter().map(u8::from));
    }
}
