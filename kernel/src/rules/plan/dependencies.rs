//! Builds the graph of what can depend on what, and numbers its vertices in settling order.

use alloc::{collections::BTreeMap, vec, vec::Vec};

use crate::{
    aggregate::LAST_CHANNEL,
    expr::{Expr, Fact, Load, Op, Party, Read, Route, Who},
    graph::Graph,
    id::{AttributeId, EffectId, GlobalId, TagId},
    rules::defs::{Defs, EffectDef, Followed, Reader, Role, Signals, Vertex, VertexId, Via, bit},
    tag::lineage,
};

#[derive(Default)]
struct Edges {
    next: Vec<Role>,
    /// As the fields of [`Reader`].
    readers: Vec<(EffectId, Via, Route, Role, bool)>,
}

struct Builder<'a> {
    defs: &'a Defs,
    vertices: BTreeMap<Role, Edges>,
    /// The tags that the qualified modifiers of each attribute test, and whose they are.
    qualifiers: Vec<Vec<(Via, TagId)>>,
}

pub(super) fn derive(defs: &mut Defs) {
    let mut builder = Builder { defs, vertices: BTreeMap::new(), qualifiers: qualifiers(defs) };
    let effects = || defs.names.ids::<EffectId>().zip(&defs.effects);
    effects().for_each(|(effect, def)| builder.add_readers(effect, def));
    defs.names.ids().for_each(|attribute| builder.link_attribute(attribute));
    let gives: Vec<_> = effects().map(|(effect, def)| builder.link_effect(effect, def)).collect();
    let (vertices, ids) = number(builder.vertices);

    let id = |role| ids.get(&role).copied();
    for (attribute, def) in defs.names.ids::<AttributeId>().zip(&mut defs.attributes) {
        let (base, current) = (id(Role::Base(attribute)), ids[&Role::Current(attribute)]);
        let uptos = ids.range(Role::Upto(attribute, 0)..=Role::Upto(attribute, LAST_CHANNEL));
        def.plan.first = base.unwrap_or(current);
        def.plan.vertices = uptos.map(|(_, &id)| id).chain(base).chain([current]).collect();
        def.plan.bit = bit(attribute);
    }
    for ((effect, def), gives) in defs.names.ids::<EffectId>().zip(&mut defs.effects).zip(gives) {
        let modifiers = ids.range(Role::Modifier(effect, 0)..=Role::Modifier(effect, u32::MAX));
        let conditions = [Role::While(effect), Role::Until(effect)].into_iter().filter_map(id);
        def.plan.own = modifiers.map(|(_, &id)| id).chain(conditions).collect();
        def.plan.stacks = id(Role::Stacks(effect));
        let tags = gives.iter().filter(|role| matches!(role, Role::Tag(_))).map(|role| ids[role]);
        def.plan.signals = tags.chain(def.plan.stacks).collect();
        let signals = def.plan.signals.iter().map(|&id| vertices[id as usize].bit);
        let attributes = def.plan.attributes.iter().map(|&id| Followed::attribute(id));
        def.plan.changes = signals.chain(attributes).fold(Followed::default(), Followed::union);
    }
    for (tag, plan) in defs.names.ids::<TagId>().zip(&mut defs.plan.tags) {
        plan.vertex = id(Role::Tag(tag));
    }
    for (def, place) in defs.links.iter_mut().zip(0..) {
        (def.plan.vertex, def.plan.size) = (id(Role::Link(place)), id(Role::Size(place)));
    }
    let globals = defs.names.ids::<GlobalId>();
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

impl Builder<'_> {
    fn edges(&mut self, role: Role) -> &mut Edges {
        self.vertices.entry(role).or_default()
    }

    fn add_readers(&mut self, effect: EffectId, def: &EffectDef) {
        let mut follow = |reader: Role, expr: &Expr| {
            self.edges(reader);
            for op in expr.ops() {
                for (Party { who, route }, role) in self.inputs(op) {
                    let via = if who == Who::Source { Via::Source } else { Via::Target };
                    self.edges(role).readers.push((effect, via, route, reader, false));
                }
                for (via, tag) in self.qualifying_tags(op) {
                    let here = Route::default();
                    self.edges(Role::Tag(tag)).readers.push((effect, via, here, reader, true));
                }
            }
        };
        def.condition.iter().for_each(|expr| follow(Role::While(effect), expr));
        def.until.iter().for_each(|expr| follow(Role::Until(effect), expr));
        for (place, modifier) in (0..).zip(&def.modifiers) {
            if modifier.slot.is_some() {
                let exprs = modifier.when.iter().chain([&modifier.value]);
                exprs.for_each(|expr| follow(Role::Modifier(effect, place), expr));
            }
        }
    }

    /// What one instruction of a live expression depends on.
    fn inputs(&self, op: &Op) -> Vec<(Party, Role)> {
        let links = |Party { who, route }| {
            route.hops().map(move |(route, link)| (Party { who, route }, Role::Link(link)))
        };
        let mut inputs: Vec<_> = op.parties().flat_map(links).collect();
        let (via, fact) = match op {
            Op::Load(Load::Global(global)) => {
                return vec![(Who::Target.into(), Role::Global(*global))];
            }
            Op::Read(read) => (read.party(), &read.fact),
            _ => return inputs,
        };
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
            Fact::Size(link) => add(Role::Size(link)),
            Fact::Remaining(..) | Fact::Qualified(_) => {}
        }
        // A qualified value can move while the current value stays.
        if let Fact::Current(attribute) | Fact::Bonus(attribute) = *fact
            && !self.qualifiers[attribute.index()].is_empty()
        {
            inputs.push((via, Role::Upto(attribute, LAST_CHANNEL)));
        }
        inputs
    }

    /// The tags that decide which modifiers count for one instruction's read of an attribute.
    fn qualifying_tags(&self, op: &Op) -> Vec<(Via, TagId)> {
        match op {
            Op::Read(Read {
                fact: Fact::Current(id) | Fact::Bonus(id) | Fact::Upto(id, _),
                ..
            }) => self.qualifiers[id.index()].clone(),
            _ => Vec::new(),
        }
    }

    /// The vertices of an attribute that depend on its modifiers of this channel.
    fn reached_by(&self, attribute: AttributeId, channel: u8) -> Vec<Role> {
        let uptos = Role::Upto(attribute, channel)..=Role::Upto(attribute, LAST_CHANNEL);
        let uptos = self.vertices.range(uptos).map(|(&role, _)| role);
        uptos.chain([Role::Current(attribute)]).collect()
    }

    fn link_attribute(&mut self, attribute: AttributeId) {
        let (base, current) = (Role::Base(attribute), Role::Current(attribute));
        self.edges(current);
        let mut bounded = vec![current];
        let reached_by = self.reached_by(attribute, 0);
        if reached_by.len() > 1 || self.vertices.contains_key(&base) {
            self.edges(base).next = reached_by;
            bounded.push(base);
        }
        // A qualified read follows the bounds through this.
        let whole = Role::Upto(attribute, LAST_CHANNEL);
        bounded.extend(self.vertices.contains_key(&whole).then_some(whole));
        let def = &self.defs.attributes[attribute.index()];
        if !def.meta {
            for bound in def.bounding() {
                self.edges(Role::Current(bound)).next.extend(&bounded);
            }
        }
    }

    /// Returns what the effect gives.
    fn link_effect(&mut self, effect: EffectId, def: &EffectDef) -> Vec<Role> {
        let (mut gives, mut live) = (Vec::new(), Vec::new());
        for (place, modifier) in (0..).zip(&def.modifiers) {
            let reached_by = self.reached_by(modifier.attribute, modifier.channel);
            gives.extend(&reached_by);
            if modifier.slot.is_some() {
                live.push(Role::Modifier(effect, place));
                self.edges(Role::Modifier(effect, place)).next = reached_by;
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
fn number(unnumbered: BTreeMap<Role, Edges>) -> (Vec<Vertex>, BTreeMap<Role, VertexId>) {
    let mut ids: BTreeMap<Role, VertexId> = unnumbered.keys().copied().zip(0..).collect();
    let unnumbered: Vec<_> = unnumbered.into_iter().collect();
    let mut graph = Graph::default();
    for (_, edges) in &unnumbered {
        let readers = edges.readers.iter().map(|(_, _, _, reader, _)| reader);
        graph.push(edges.next.iter().chain(readers).map(|role| ids[role]));
    }
    let mut order = Vec::with_capacity(unnumbered.len());
    for component in graph.components().iter() {
        let first = order.len() as VertexId;
        let size = if graph.is_cycle(component) { component.len() as VertexId } else { 0 };
        order.extend(component.iter().map(|&old| (&unnumbered[old as usize], first..first + size)));
    }
    ids.extend(order.iter().map(|((role, _), _)| *role).zip(0..));
    let vertices = order.into_iter().map(|((role, edges), possible_cycle)| {
        let reader = |&(effect, via, route, role, qualifies)| Reader {
            effect,
            via,
            route,
            vertex: ids[&role],
            qualifies,
        };
        let mut readers: Vec<_> = edges.readers.iter().map(reader).collect();
        let mut next: Vec<_> = edges.next.iter().map(|role| ids[role]).collect();
        sort_distinct(&mut readers);
        sort_distinct(&mut next);
        let mut routes: Vec<_> =
            readers.iter().map(|it| it.route).filter(|it| !it.is_empty()).collect();
        sort_distinct(&mut routes);
        let bit = match *role {
            Role::Base(id) | Role::Current(id) | Role::Upto(id, _) => Followed::attribute(id),
            Role::Tag(tag) => Signals::tag(tag).into(),
            Role::Stacks(effect) => Signals::stacks(effect).into(),
            Role::Link(link) | Role::Size(link) => Signals::link(link).into(),
            Role::While(_) | Role::Modifier(..) | Role::Until(_) | Role::Global(_) => {
                Followed::default()
            }
        };
        Vertex {
            role: *role,
            next: next.into(),
            readers: readers.into(),
            routes: routes.into(),
            bit,
            possible_cycle,
        }
    });
    (vertices.collect(), ids)
}
