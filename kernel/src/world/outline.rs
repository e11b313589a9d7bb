//! Looks into a snapshot without its rules.

use alloc::{string::String, vec::Vec};

use super::World;
use crate::{
    id::{
        AbilityId, AnyId, ArchetypeId, AttributeId, ComponentId, DataId, EffectId, FeatureId,
        GlobalId, Id, LinkId, TagId,
    },
    migration::MigrationError,
    rules::{Rules, defs::Defs, report::MAX_DEFINITIONS},
    state::{Envelope, Legend, Save, State},
};

impl World {
    /// For the command line: a world that holds a snapshot's records under their names, and can only be
    /// read.
    #[doc(hidden)]
    pub fn outline(snapshot: &[u8]) -> Result<Self, MigrationError> {
        let envelope = Envelope::of_snapshot(snapshot)?;
        if !envelope.has_legend() {
            return Err(MigrationError::NeedsOldRules);
        }
        let defs = outline(&Save::read(&envelope)?.legend);
        let rules = Rules::outline(defs, envelope.fingerprint, envelope.behaviour);
        Ok(Self::of(&rules, State::outline(&rules, &envelope)?, 0))
    }

    /// For the command line: the behaviour number and the label of what begins as a snapshot or an
    /// export does. The first 40 bytes are enough.
    #[doc(hidden)]
    pub fn peek(snapshot: &[u8]) -> Option<(u32, Option<u64>)> {
        Envelope::peek(snapshot)
    }

    /// For the command line: a snapshot with a label, which only [`peek`](Self::peek) reads.
    #[doc(hidden)]
    pub fn labelled_snapshot(&self, label: u64) -> Vec<u8> {
        let mut snapshot = self.snapshot();
        Envelope::label(&mut snapshot, label);
        snapshot
    }
}

fn outline(legend: &Legend) -> Defs {
    let mut defs = Defs::default();
    defs.library.tick_rate = legend.tick_rate;
    defs.attributes = name::<AttributeId, _>(&mut defs, legend);
    defs.effects = name::<EffectId, _>(&mut defs, legend);
    defs.abilities = name::<AbilityId, _>(&mut defs, legend);
    defs.parents = name::<TagId, _>(&mut defs, legend);
    defs.fields = name::<TagId, _>(&mut defs, legend);
    defs.globals = name::<GlobalId, _>(&mut defs, legend);
    defs.archetypes = name::<ArchetypeId, _>(&mut defs, legend);
    defs.components = name::<ComponentId, _>(&mut defs, legend);
    defs.features = name::<FeatureId, _>(&mut defs, legend);
    defs.links = name::<LinkId, _>(&mut defs, legend);
    name::<DataId, ()>(&mut defs, legend);

    let names = &defs.names;
    let abilities = |old: &[AbilityId]| old.iter().filter_map(|&id| names.current(id)).collect();
    for id in legend.metas.iter().filter_map(|&id| names.current(id)) {
        defs.attributes[id.index()].meta = true;
    }
    for (id, effect) in legend.effects.iter().filter_map(|it| Some((names.current(*it.0)?, it.1))) {
        defs.effects[id.index()].abilities = abilities(&effect.abilities);
        defs.effects[id.index()].plan.usual_span = effect.usual_span;
    }
    for (id, gifts) in legend.components.iter().filter_map(|it| Some((names.current(*it.0)?, it.1)))
    {
        let given =
            gifts.abilities.iter().filter_map(|(&id, &level)| Some((names.current(id)?, level)));
        defs.components[id.index()].abilities = given.collect();
    }
    defs
}

/// Gives one kind the legend's names in their places, and returns an empty definition for each place.
fn name<I: Id, T: Default>(defs: &mut Defs, legend: &Legend) -> Vec<T> {
    let mut names = Vec::<String>::new();
    for (id, name) in &legend.names {
        let (table, raw) = AnyId::split(*id);
        let place = usize::from(raw.place());
        if table == I::TABLE && place < MAX_DEFINITIONS {
            names.resize(names.len().max(place + 1), String::new());
            names[place].clone_from(name);
        }
    }
    let definitions = names.iter().map(|_| T::default()).collect();
    defs.names.set_unsorted::<I>(names);
    definitions
}
