//! Carries what a save or an export holds over to other rules.
//!
//! It goes in two parts, so that a refusal changes nothing:
//!
//! 1. A [`Translator`] reads the records beside their legend, and makes a [`Plan`] in the terms of the new
//!    rules. It keeps only what was *done*. `names` matches things by name; `entities` (with `gifts`),
//!    `attributes`, `instances`, `runs` and `world` each take their kind of record; `snapshots` matches captures.
//! 2. The simulation carries the plan out, and works out anew all that is derived.
//!
//! Both leave notes for the `report`. `export` writes the entities that an import reads.

mod attributes;
mod entities;
mod export;
mod gifts;
mod given_effects;
mod instances;
mod names;
mod report;
mod runs;
mod snapshots;
mod translator;
mod world;

use alloc::{format, vec::Vec};

pub(crate) use export::export;
pub use report::{Migration, MigrationEntry, MigrationError, MigrationKind};
use report::{MigrationKind as Kind, Notes, Who};
use translator::Translator;

use crate::{
    id::{AnyId, Entity, FeatureId},
    num::Arithmetic,
    rules::Rules,
    sim::{Arrival, Consequence, Sim, View},
    state::{Counters, Header, Save, State},
};

/// A migration that cannot be refused any more.
pub(crate) struct Plan<'a> {
    rules: &'a Rules,
    arrivals: Vec<Arrival>,
    /// The world's, once they have arrived.
    counters: Counters,
    /// For a whole world, the features that are new to it; for an import, none.
    new_features: Option<Vec<FeatureId>>,
    notes: Notes<'a>,
}

/// Plans a whole world. `state` is a new one, and gets the counters and the world's own records.
pub(crate) fn plan_world<'a>(
    rules: &'a Rules,
    save: &'a Save,
    state: &mut State,
) -> Result<Plan<'a>, MigrationError> {
    state.counters.tick = save.counters.tick;
    let mut translator = Translator::new(rules, save, state.counters);
    let new_features = Some(translator.world(state));
    Ok(Plan { new_features, ..plan(translator, state)? })
}

pub(crate) fn plan_import<'a>(
    rules: &'a Rules,
    export: &'a Save,
    state: &State,
) -> Result<Plan<'a>, MigrationError> {
    let limit = rules.defs().limits.entities;
    let last_id = state.counters.next_entity.checked_add(export.counters.next_entity);
    if last_id.is_none() || state.count::<Header>() + export.entities.len() > limit as usize {
        return Err(MigrationError::NoRoom { limit });
    }
    plan(Translator::new(rules, export, state.counters), state)
}

fn plan<'a>(mut translator: Translator<'a>, state: &State) -> Result<Plan<'a>, MigrationError> {
    let Translator { rules, save, .. } = translator;
    let view = View { defs: rules.defs(), state, math: &Arithmetic::default() };
    let arrivals =
        save.entities.iter().map(|(id, own)| translator.entity(view, *id, own)).collect();
    let (counters, notes) = translator.finish()?;
    Ok(Plan { rules, arrivals, counters, new_features: None, notes })
}

impl Plan<'_> {
    pub fn entities(&self) -> impl Iterator<Item = Entity> {
        self.arrivals.iter().map(|arrival| arrival.entity)
    }

    pub fn carry_out(mut self, sim: &mut Sim<'_>) -> Migration {
        let is_import = self.new_features.is_none();
        for (place, consequence) in sim.receive(&mut self.arrivals, self.counters, is_import) {
            let (kind, id, why): (_, AnyId, _) = match consequence {
                Consequence::Landed(id) => (Kind::Added, id.into(), gifts::GIVEN),
                Consequence::Ended(id) => (Kind::Dropped, id.into(), "its `until` holds"),
                Consequence::Cancelled(id) => {
                    (Kind::Cancelled, id.into(), "its `while`, its grant or its tag has gone")
                }
                Consequence::Cut(id, _) => (Kind::Cut, id.into(), "its base is out of bounds"),
            };
            let Arrival { entity, header, .. } = &self.arrivals[place];
            let who = Some(Who { entity: *entity, name: header.name.clone() });
            let detail = || match consequence {
                Consequence::Cut(_, [old, new]) => format!("{why}, so {old} becomes {new}"),
                _ => why.into(),
            };
            self.notes.add((kind, id.kind(), self.rules.name(id), why), who.as_ref(), detail);
        }
        if let Some(new_features) = self.new_features {
            sim.resume_features();
            sim.start(new_features.into_iter());
        }
        self.notes.into_report()
    }
}
