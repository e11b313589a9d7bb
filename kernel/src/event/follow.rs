//! Carries the fields of an event over to other rules.

use alloc::boxed::Box;
use core::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize};

use crate::{
    id::{AnyId, Entity, Handle, Id},
    keyword::{FeatureState, Reason},
    num::Num,
    rules::{Lookup, Rules},
};

pub(super) trait Follow {
    /// An id that the rules lack stays as it is, and names nothing in them.
    fn follow(&mut self, _rules: &Rules) {}
}

impl Follow for bool {}
impl Follow for u32 {}
impl Follow for Num {}
impl Follow for Entity {}
impl Follow for Handle {}
impl Follow for Reason {}
impl Follow for FeatureState {}

impl<I: Id> Follow for I {
    fn follow(&mut self, rules: &Rules) {
        *self = self.lookup(rules).unwrap_or(*self);
    }
}

impl Follow for AnyId {
    fn follow(&mut self, rules: &Rules) {
        *self = rules.defs().names.current_any(*self).unwrap_or(*self);
    }
}

impl Follow for (Entity, AnyId) {
    fn follow(&mut self, rules: &Rules) {
        self.1.follow(rules);
    }
}

impl<T: Follow> Follow for Option<T> {
    fn follow(&mut self, rules: &Rules) {
        self.iter_mut().for_each(|value| value.follow(rules));
    }
}

impl<T: Follow> Follow for Box<[T]> {
    fn follow(&mut self, rules: &Rules) {
        self.iter_mut().for_each(|value| value.follow(rules));
    }
}

/// The rules in an [`Event::Reloaded`](crate::Event::Reloaded). They are no part of its bytes, and
/// any two compare as equal.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct NewRules {
    #[serde(skip)]
    rules: Option<Rules>,
}

// Rules never change. Without these, the game's functions in them would take this away from every event.
impl core::panic::UnwindSafe for NewRules {}
impl core::panic::RefUnwindSafe for NewRules {}

impl NewRules {
    pub(crate) fn new(rules: &Rules) -> Self {
        Self { rules: Some(rules.clone()) }
    }

    /// The rules; none in an event that the game has deserialised.
    pub fn get(&self) -> Option<&Rules> {
        self.rules.as_ref()
    }
}

impl Follow for NewRules {
    fn follow(&mut self, rules: &Rules) {
        *self = Self::new(rules);
    }
}

impl PartialEq for NewRules {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for NewRules {}

impl Hash for NewRules {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}
