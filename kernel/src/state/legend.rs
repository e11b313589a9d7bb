//! What a snapshot says of the rules that it was taken under, so that it can be read without them.
//!
//! It covers only what the records mention. Ids in it are only places, as they are in the records.
//! It is stored by position, so a field can be added only with a new format version.

use alloc::{
    boxed::Box,
    collections::{BTreeMap, BTreeSet},
    string::String,
    vec::Vec,
};

use serde::{Deserialize, Serialize};

use crate::{
    id::{
        AbilityId, AnyId, ArchetypeId, AttributeId, ComponentId, EffectId, GlobalId, Id, Indexed,
        RawId, TABLES, TagId,
    },
    num::Num,
    rules::defs::{ComponentDef, Defs, Duration, GivenEffect},
    signature::Signature,
};

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Legend {
    pub tick_rate: u32,
    pub names: BTreeMap<AnyId, String>,
    pub metas: BTreeSet<AttributeId>,
    /// The first value of each.
    pub globals: BTreeMap<GlobalId, Num>,
    pub effects: BTreeMap<EffectId, EffectLegend>,
    pub abilities: BTreeMap<AbilityId, AbilityLegend>,
    pub archetypes: BTreeMap<ArchetypeId, Gifts>,
    pub components: BTreeMap<ComponentId, Gifts>,
}

/// The rest of an instance's kept numbers follow its snapshots in the order of the fields here.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct EffectLegend {
    pub lasts: bool,
    /// The full duration of an instance that keeps none, in ticks.
    pub usual_span: u64,
    /// The tag that it grants, if it is a cooldown.
    pub cooldown: Option<TagId>,
    pub abilities: Vec<AbilityId>,
    pub snapshots: Vec<Capture>,
    pub keeps_duration: bool,
    pub source_reads: Box<[Signature]>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct AbilityLegend {
    pub snapshots: Vec<Capture>,
    /// What each step says.
    pub script: Box<[Box<[Signature]>]>,
}

/// One `snapshot(…)`: what it says, and where it stands.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Capture {
    pub says: Signature,
    pub place: Signature,
}

/// What a component gives, or an archetype with its ancestors.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Gifts {
    /// Sorted and distinct, like `tags`.
    pub attributes: Vec<AttributeId>,
    pub tags: Vec<TagId>,
    /// With their levels.
    pub abilities: BTreeMap<AbilityId, Num>,
    /// In the order in which they are applied.
    pub effects: Vec<GivenEffect>,
    /// The name of an archetype, and of each that it extends.
    pub ancestry: Vec<String>,
}

impl Gifts {
    pub fn of_archetype(defs: &Defs, id: ArchetypeId) -> Self {
        let ancestry: Vec<_> = defs.ancestry(id).collect();
        let all = Self::of(ancestry.iter().rev().map(|id| &defs.archetypes[id.index()].gives));
        let name = |id: ArchetypeId| defs.names.all::<ArchetypeId>()[id.index()].clone();
        Self { ancestry: ancestry.into_iter().map(name).collect(), ..all }
    }

    pub fn of_component(defs: &Defs, id: ComponentId) -> Self {
        Self::of([&defs.components[id.index()]].into_iter())
    }

    /// Of two levels for one ability, the later stands.
    fn of<'a>(parts: impl Iterator<Item = &'a ComponentDef> + Clone) -> Self {
        fn set<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
            items.collect::<BTreeSet<_>>().into_iter().collect()
        }
        Self {
            attributes: set(parts.clone().flat_map(|it| &it.attributes).map(|it| it.0)),
            tags: set(parts.clone().flat_map(|it| &it.tags).copied()),
            abilities: parts.clone().flat_map(|it| &it.abilities).copied().collect(),
            effects: parts.flat_map(|it| &it.effects).cloned().collect(),
            ancestry: Vec::new(),
        }
    }
}

/// Gathers the ids that records mention, and then writes their legend.
pub(super) struct LegendBuilder<'a> {
    defs: &'a Defs,
    seen: [Vec<bool>; TABLES],
    undescribed: Vec<AnyId>,
}

impl<'a> LegendBuilder<'a> {
    pub fn new(defs: &'a Defs) -> Self {
        Self { defs, seen: Default::default(), undescribed: Vec::new() }
    }

    #[inline]
    pub fn mention(&mut self, id: AnyId) {
        let (table, raw) = id.split();
        let (seen, place) = (&mut self.seen[table], usize::from(raw.place()));
        if seen.len() <= place {
            seen.resize(place + 1, false);
        }
        if !core::mem::replace(&mut seen[place], true) {
            self.undescribed.extend(self.defs.names.current_any(id));
        }
    }

    pub fn finish(mut self) -> Legend {
        let defs = self.defs;
        let mut legend = Legend { tick_rate: defs.library.tick_rate, ..Legend::default() };
        while let Some(id) = self.undescribed.pop() {
            let name = defs.names.get(id).unwrap_or_default();
            legend.names.insert(id.with(RawId::at(id.split().1.place())), name.into());
            match id {
                AnyId::Attribute(id) => {
                    legend.metas.extend(defs.attributes[id.index()].meta.then_some(id.bare()));
                }
                AnyId::Global(id) => _ = legend.globals.insert(id.bare(), defs.globals[id.index()]),
                AnyId::Effect(id) => _ = legend.effects.insert(id.bare(), self.effect(id)),
                AnyId::Ability(id) => _ = legend.abilities.insert(id.bare(), self.ability(id)),
                AnyId::Archetype(id) => {
                    legend.archetypes.insert(id.bare(), self.gifts(Gifts::of_archetype(defs, id)));
                }
                AnyId::Component(id) => {
                    legend.components.insert(id.bare(), self.gifts(Gifts::of_component(defs, id)));
                }
                AnyId::Tag(_) | AnyId::Data(_) | AnyId::Feature(_) | AnyId::Link(_) => {}
            }
        }
        legend
    }

    /// Mentions each, and gives their places.
    fn all<I: Id + Into<AnyId>>(&mut self, ids: &[I]) -> Vec<I> {
        ids.iter().map(|&id| self.one(id)).collect()
    }

    fn one<I: Id + Into<AnyId>>(&mut self, id: I) -> I {
        self.mention(id.into());
        id.bare()
    }

    fn given_effect(&mut self, GivenEffect { effect, level, data }: GivenEffect) -> GivenEffect {
        let data = data.iter().map(|&(name, value)| (self.one(name), value)).collect();
        GivenEffect { effect: self.one(effect), level, data }
    }

    fn effect(&mut self, id: EffectId) -> EffectLegend {
        let def = &self.defs.effects[id.index()];
        EffectLegend {
            lasts: !matches!(def.duration, Duration::Instant),
            usual_span: def.plan.usual_span,
            cooldown: def.plan.cooldown.then(|| self.all(&def.grants)[0]),
            abilities: self.all(&def.abilities),
            snapshots: captures(&def.inputs.captured, &def.inputs.places),
            keeps_duration: def.plan.duration_var.is_some(),
            source_reads: def.source_signatures.clone(),
        }
    }

    fn ability(&self, id: AbilityId) -> AbilityLegend {
        let def = &self.defs.abilities[id.index()];
        let snapshots = captures(&def.inputs.captured, &def.inputs.places);
        AbilityLegend { snapshots, script: def.step_signatures.clone() }
    }

    fn gifts(&mut self, gifts: Gifts) -> Gifts {
        Gifts {
            attributes: self.all(&gifts.attributes),
            tags: self.all(&gifts.tags),
            abilities: gifts.abilities.iter().map(|(&id, &level)| (self.one(id), level)).collect(),
            effects: gifts.effects.into_iter().map(|it| self.given_effect(it)).collect(),
            ancestry: gifts.ancestry,
        }
    }
}

fn captures(says: &[Signature], places: &[Signature]) -> Vec<Capture> {
    let capture = |(says, place): (&Signature, &Signature)| Capture {
        says: says.clone(),
        place: place.clone(),
    };
    says.iter().zip(places).map(capture).collect()
}
