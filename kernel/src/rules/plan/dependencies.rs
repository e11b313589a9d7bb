//! The graph of what can depend on what, whichever entities are involved.
//!
//! Vertices are numbered so that edges lead upward, and settling just takes the lowest that is
//! pending. The exception is a *knot*, a cycle of this graph. Whether that is a real cycle, or a chain
//! across entities, is known only when it is settled.

use alloc::{boxed::Box, collections::BTreeMap, vec, vec::Vec};
use core::ops::Range;

use crate::{
    aggregate::LAST_CHANNEL,
    expr::{Expr, Fact, Load, Op, Read, Who},
    graph::Graph,
    id::{AttributeId, EffectId, GlobalId, TagId},
    rules::defs::{Defs, EffectDef},
    tag::lineage,
};

pub(crate) type VertexId = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    /// An instance's `while`.
    While(EffectId),
    /// An instance's modifier, by its place in the effect.
    Modifier(EffectId, u32),
    Until(EffectId),
    /// The bounded base. It has a vertex only if something reads it apart from the current value.
    Base(AttributeId),
    Current(AttributeId),
    // The rest store nothing: they only pass a change on to their readers.
    Upto(AttributeId, u8),
    Tag(TagId),
    Stacks(EffectId),
    Global(GlobalId),
}

impl Role {
    /// Whether each instance has one, rather than each entity.
    #[inline]
    pub fn is_of_instance(self) -> bool {
        matches!(self, Self::While(_) | Self::Modifier(..) | Self::Until(_))
    }
}

/// Whose value an effect follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Via {
    Source,
    /// Also for a global, which is nobody's.
    Target,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Reader {
    pub effect: EffectId,
    pub via: Via,
    pub vertex: VertexId,
}

#[derive(Debug)]
pub(crate) struct Vertex {
    pub role: Role,
    /// What depends on it within the same entity or instance.
    pub next: Box<[VertexId]>,
    /// The live expressions that mention it, sorted.
    pub readers: Box<[Reader]>,
    /// Whether any of those reads it through `source`.
    pub read_remotely: bool,
    /// The vertices of its knot; empty if it is in none.
    pub knot: Range<VertexId>,
}

impl Vertex {
    #[inline(always)]
    pub fn readers_in(&self, effect: EffectId) -> impl Iterator<Item = &Reader> {
        let from = self.readers.partition_point(|reader| reader.effect < effect);
        self.readers[from..].iter().take_while(move |reader| reader.effect == effect)
    }
}

#[derive(Default)]
struct Edges {
    next: Vec<Role>,
    readers: Vec<(EffectId, Via, Role)>,
}

struct Draft<'a> {
    defs: &'a Defs,
    vertices: BTreeMap<Role, Edges>,
    /// The tags that the qualified modifiers of each attribute test, and whose they are.
    qualifiers: Vec<Vec<(Via, TagId)>>,
}

pub(super) fn derive(defs: &mut Defs) {
    let mut draft = Draft { defs, vertices: BTreeMap::new(), qualifiers: qualifiers(defs) };
    let effects = || (0..).map(EffectId).zip(&defs.effects);
    effects().for_each(|(effect, def)| draft.add_readers(effect, def));
    (0..defs.attributes.len()).for_each(|index| draft.link_attribute(AttributeId(index as u16)));
    let gives: Vec<_> = effects().map(|(effect, def)| draft.link_effect(effect, def)).collect();
    let (vertices, ids) = number(draft.vertices);

    let id = |role| ids.get(&role).copied();
    for (attribute, def) in (0..).map(AttributeId).zip(&mut defs.attributes) {
        let (base, current) = (id(Role::Base(attribute)), ids[&Role::Current(attribute)]);
        let uptos = ids.range(Role::Upto(attribute, 0)..=Role::Upto(attribute, LAST_CHANNEL));
        def.plan.first = base.unwrap_or(current);
        def.plan.vertices = uptos.map(|(_, &id)| id).chain(base).chain([current]).collect();
    }
    for ((effect, def), gives) in (0..).map(EffectId).zip(&mut defs.effects).zip(gives) {
        let modifiers = ids.range(Role::Modifier(effect, 0)..=Role::Modifier(effect, u32::MAX));
        let conditions = [Role::While(effect), Role::Until(effect)].into_iter().filter_map(id);
        def.plan.own = modifiers.map(|(_, &id)| id).chain(conditions).collect();
        def.plan.gives = gives.iter().map(|role| ids[role]).collect();
        def.plan.stacks = id(Role::Stacks(effect));
    }
    for (tag, plan) in (0..).map(TagId).zip(&mut defs.plan.tags) {
        plan.vertex = id(Role::Tag(tag));
    }
    let globals = (0..).map(GlobalId).take(defs.globals.len());
    defs.plan.globals = globals.map(|global| id(Role::Global(global))).collect();
    defs.plan.vertices = vertices;
}

fn qualifiers(defs: &Defs) -> Vec<Vec<(Via, TagId)>> {
    let mut all = vec![Vec::new(); defs.attributes.len()];
    for modifier in defs.effects.iter().flat_map(|effect| &effect.modifiers) {
        let tested = &mut all[modifier.attribute.index()];
        for (via, query) in
            [(Via::Source, &modifier.source_tags), (Via::Target, &modifier.target_tags)]
        {
            query.iter().for_each(|query| query.each_tag(&mut |tag| tested.push((via, tag))));
        }
    }
    all.iter_mut().for_each(sort_distinct);
    all
}

fn sort_distinct<T: Ord>(items: &mut Vec<T>) {
    items.sort_unstable();
    items.dedup();
}

impl Draft<'_> {
    fn edges(&mut self, role: Role) -> &mut Edges {
        self.vertices.entry(role).or_default()
    }

    fn add_readers(&mut self, effect: EffectId, def: &EffectDef) {
        let mut follow = |reader: Role, expr: &Expr| {
            self.edges(reader);
            for op in expr.ops() {
                for (via, role) in self.inputs(op) {
                    self.edges(role).readers.push((effect, via, reader));
                }
            }
        };
        def.condition.iter().for_each(|expr| follow(Role::While(effect), expr));
        def.until.iter().for_each(|expr| follow(Role::Until(effect), expr));
        for (place, modifier) in (0..).zip(&def.modifiers) {
            if modifier.plan.slot.is_some() {
                let exprs = modifier.when.iter().chain([&modifier.value]);
                exprs.for_each(|expr| follow(Role::Modifier(effect, place), expr));
            }
        }
    }

    /// What one instruction of a live expression depends on.
    fn inputs(&self, op: &Op) -> Vec<(Via, Role)> {
        let (via, fact) = match op {
            Op::Load(Load::Global(global)) => return vec![(Via::Target, Role::Global(*global))],
            Op::Read(Read { who: Who::Source, fact }) => (Via::Source, fact),
            Op::Read(Read { fact, .. }) => (Via::Target, fact),
            _ => return Vec::new(),
        };
        let mut inputs = Vec::new();
        let mut add = |role| inputs.push((via, role));
        match *fact {
            Fact::Current(attribute) => add(Role::Current(attribute)),
            Fact::Base(attribute) => add(Role::Base(attribute)),
            Fact::Bonus(attribute) => {
                [Role::Current, Role::Base].map(|of| of(attribute)).into_iter().for_each(add)
            }
            Fact::Upto(attribute, channel) => add(Role::Upto(attribute, channel)),
            Fact::Has(ref query) => query.each_tag(&mut |tag| add(Role::Tag(tag))),
            Fact::Count(tag) => add(Role::Tag(tag)),
            Fact::Stacks(effect, _) => add(Role::Stacks(effect)),
            Fact::Remaining(..) => {}
        }
        if let Fact::Current(attribute) | Fact::Bonus(attribute) | Fact::Upto(attribute, _) = *fact
        {
            let tested = &self.qualifiers[attribute.index()];
            inputs.extend(tested.iter().map(|&(via, tag)| (via, Role::Tag(tag))));
            // A qualified value can move while the current value stays.
            if !tested.is_empty() && !matches!(fact, Fact::Upto(..)) {
                inputs.push((via, Role::Upto(attribute, LAST_CHANNEL)));
            }
        }
        inputs
    }

    fn bounds(&self, attribute: AttributeId) -> impl Iterator<Item = AttributeId> + use<> {
        let def = &self.defs.attributes[attribute.index()];
        [def.min, def.max].into_iter().filter_map(|bound| bound?.attribute())
    }

    /// The vertices of an attribute that depend on its modifiers of this channel.
    fn past(&self, attribute: AttributeId, channel: u8) -> Vec<Role> {
        let uptos = Role::Upto(attribute, channel)..=Role::Upto(attribute, LAST_CHANNEL);
        let uptos = self.vertices.range(uptos).map(|(&role, _)| role);
        uptos.chain([Role::Current(attribute)]).collect()
    }

    fn link_attribute(&mut self, attribute: AttributeId) {
        let (base, current) = (Role::Base(attribute), Role::Current(attribute));
        self.edges(current);
        let mut bounded = vec![current];
        let past = self.past(attribute, 0);
        if past.len() > 1 || self.vertices.contains_key(&base) {
            self.edges(base).next = past;
            bounded.push(base);
        }
        // A qualified read follows the bounds through this, so only while the attribute is there.
        let whole = Role::Upto(attribute, LAST_CHANNEL);
        bounded.extend(self.vertices.contains_key(&whole).then_some(whole));
        if !self.defs.attributes[attribute.index()].meta {
            for bound in self.bounds(attribute) {
                self.edges(Role::Current(bound)).next.extend(&bounded);
            }
        }
    }

    /// Returns what the effect gives.
    fn link_effect(&mut self, effect: EffectId, def: &EffectDef) -> Vec<Role> {
        let (mut gives, mut live) = (Vec::new(), Vec::new());
        for (place, modifier) in (0..).zip(&def.modifiers) {
            let past = self.past(modifier.attribute, modifier.channel);
            gives.extend(&past);
            if modifier.plan.slot.is_some() {
                live.push(Role::Modifier(effect, place));
                self.edges(Role::Modifier(effect, place)).next = past;
            }
        }
        let tags = def.grants.iter().flat_map(|&tag| lineage(tag, &self.defs.parents));
        gives.extend(tags.map(Role::Tag).filter(|role| self.vertices.contains_key(role)));
        sort_distinct(&mut gives);
        if def.condition.is_some() {
            self.edges(Role::While(effect)).next = [&gives[..], &live].concat();
        }
        gives
    }
}

/// Puts the vertices in settling order.
fn number(drafts: BTreeMap<Role, Edges>) -> (Vec<Vertex>, BTreeMap<Role, VertexId>) {
    let mut ids: BTreeMap<Role, VertexId> = drafts.keys().copied().zip(0..).collect();
    let drafts: Vec<_> = drafts.into_iter().collect();
    let mut graph = Graph::default();
    for (_, edges) in &drafts {
        let readers = edges.readers.iter().map(|(_, _, reader)| reader);
        graph.push(edges.next.iter().chain(readers).map(|role| ids[role]));
    }
    let mut order = Vec::with_capacity(drafts.len());
    for component in graph.components().iter() {
        let first = order.len() as VertexId;
        let size = if graph.is_cycle(component) { component.len() as VertexId } else { 0 };
        order.extend(component.iter().map(|&draft| (&drafts[draft as usize], first..first + size)));
    }
    ids.extend(order.iter().map(|((role, _), _)| *role).zip(0..));
    let vertices = order.into_iter().map(|((role, edges), knot)| {
        let reader = |&(effect, via, role)| Reader { effect, via, vertex: ids[&role] };
        let mut readers: Vec<_> = edges.readers.iter().map(reader).collect();
        let mut next: Vec<_> = edges.next.iter().map(|role| ids[role]).collect();
        sort_distinct(&mut readers);
        sort_distinct(&mut next);
        let read_remotely = readers.iter().any(|reader| reader.via == Via::Source);
        Vertex { role: *role, next: next.into(), readers: readers.into(), read_remotely, knot }
    });
    (vertices.collect(), ids)
}
