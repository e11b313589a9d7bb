//! Writes down what one client may see of an entity.
//!
//! Nothing here may depend on what is hidden, apart from the values of what is visible. So serial numbers
//! and counts of rolls are left out, and a number that was captured is sent only if the client could have
//! worked it out. What comes through a link or a list never is, since that may hold the unseen.

use alloc::{boxed::Box, collections::BTreeMap, sync::Arc, vec::Vec};

use smallvec::SmallVec;

use crate::{
    expr::{Expr, Load, Op, Read, Who},
    id::{AbilityId, AnyId, Entity, Indexed, LinkId, TagId},
    num::Num,
    rules::defs::{AbilityDef, Access, Defs, Inputs, Trigger, Visible},
    state::{
        Attribute, Component, Container, Data, Delivery, Extra, Feature, Global, Grant, Header,
        Image, Instance, Link, Record, Request, Row, Run, State, TagCount, Vars, Veil,
    },
};

/// An image, and for which clients it is right.
#[derive(Debug, Default)]
pub(crate) struct Picture {
    pub image: Image,
    pub hash: u64,
    /// How its client stands to each entity that made a difference, its own first.
    asked: SmallVec<[(Entity, Access); 3]>,
}

impl Picture {
    /// Whether a client that stands so to the entities would get the same.
    #[inline]
    pub fn suits(&self, mut access: impl FnMut(Entity) -> Access) -> bool {
        self.asked.iter().all(|&(entity, answer)| access(entity) == answer)
    }

    /// How its client stood to its entity.
    pub fn access(&self) -> Access {
        self.asked.first().map_or(Access::Unseen, |it| it.1)
    }
}

/// The picture of an entity, or with nobody, of the world. It is empty if the entity is gone or unseen.
/// `like` is one of about its size.
pub(crate) fn picture(
    (defs, state): (&Defs, &State),
    entity: Entity,
    access: &dyn Fn(Entity) -> Access,
    like: &Image,
) -> Picture {
    let (image, asked) = (Image::with_room_of(like), SmallVec::new());
    let mut lens = Lens { defs, entity, own: Access::Seen, access, image, asked };
    match state.row(entity) {
        Some(row) => lens.entity(state.container(row), state),
        None if entity.is_nobody() => lens.world(state),
        None => {}
    }
    Picture { hash: lens.image.hash(), image: lens.image, asked: lens.asked }
}

struct Lens<'a> {
    defs: &'a Defs,
    entity: Entity,
    own: Access,
    access: &'a dyn Fn(Entity) -> Access,
    image: Image,
    asked: SmallVec<[(Entity, Access); 3]>,
}

/// Whom an expression reads, and its snapshots as the client is told them.
#[derive(Clone, Copy)]
struct Parties<'a> {
    source: Entity,
    target: Entity,
    snapshots: &'a [Num],
    /// Where an ability's `let` names are among those.
    first_let: usize,
}

impl Lens<'_> {
    fn access(&mut self, entity: Entity) -> Access {
        if entity.is_nobody() {
            return Access::Unseen;
        }
        // One that is asked for again is mostly among the latest.
        if let Some(known) = self.asked.iter().rev().take(4).find(|it| it.0 == entity) {
            return known.1;
        }
        let answer = (self.access)(entity);
        self.asked.push((entity, answer));
        answer
    }

    fn seen(&mut self, entity: Entity) -> Entity {
        if self.access(entity) == Access::Unseen { Entity::NOBODY } else { entity }
    }

    #[inline]
    fn shows(&self, id: impl Into<AnyId>) -> bool {
        self.own.shows(self.defs.visibility.of(id))
    }

    fn world(&mut self, state: &State) {
        for global in state.list::<Global>(Row::WORLD) {
            if self.shows(global.id) {
                self.image.add(self.entity, global.id.place().into(), global);
            }
        }
        for (feature, key) in state.list::<Feature>(Row::WORLD).iter().zip(0..) {
            self.image.add(self.entity, key, feature);
        }
        for (request, key) in state.list::<Request>(Row::WORLD).iter().zip(0..) {
            self.image.add(self.entity, key, request);
        }
    }

    fn entity(&mut self, own: &Container, state: &State) {
        let entity = self.entity;
        self.own = self.access(entity);
        if self.own == Access::Unseen {
            return;
        }
        for header in own.list::<Header>() {
            self.image.add(entity, 0, &Header { rolls: 0, ..header.clone() });
        }
        for attribute in own.list::<Attribute>() {
            if self.shows(attribute.id) {
                self.image.add(entity, attribute.id.place().into(), attribute);
            }
        }
        let (tags, abilities) = self.hidden_gifts(own);
        for count in own.list::<TagCount>() {
            let own = count.own + tags.get(&count.tag).unwrap_or(&0);
            if own > 0 && self.shows(count.tag) {
                self.image.add(
                    entity,
                    count.tag.place().into(),
                    &TagCount { own, total: 0, ..*count },
                );
            }
        }
        for instance in own.list::<Instance>() {
            if self.shows(instance.effect) {
                self.instance(instance, own);
            }
        }
        for run in own.list::<Run>() {
            if self.shows(run.ability) {
                self.run(run);
            }
        }
        self.grants(own.list(), abilities);
        for &Component { id, .. } in own.list() {
            self.image.add(entity, id.place().into(), &Component { id, landed: Vec::new() });
        }
        state.links_to(entity).for_each(|link| self.list(link, state.linked(entity, link)));
        if self.own == Access::Owned {
            self.image.begin(entity, 0, Image::OWNED.into());
        }
    }

    /// A line for each member whose link is visible, with the one before it. Ranks would show the gaps.
    fn list(&mut self, link: u16, members: impl Iterator<Item = Entity>) {
        let (visible, mut last) = (self.defs.visibility.of(LinkId::at(link)), Entity::NOBODY);
        let members = members.take_while(|_| visible != Visible::Server);
        let shown = members.filter(|&it| self.access(it).shows(visible));
        let mut lines: Vec<_> = shown.map(|it| [it, core::mem::replace(&mut last, it)]).collect();
        lines.sort_unstable();
        for line in lines {
            let key = u64::from(link) << 32 | line[0].to_bits();
            self.image.begin(self.entity, key, u32::from(Link::KIND) | u32::from(link) << 16);
            line.into_iter().for_each(|it| self.image.append(it.to_number()));
        }
    }

    /// The tags and abilities that hidden effects and runs grant. The client takes them for the entity's own.
    fn hidden_gifts(&self, own: &Container) -> (BTreeMap<TagId, u64>, Vec<(AbilityId, Num)>) {
        let (mut tags, mut abilities) = (BTreeMap::new(), Vec::new());
        let mut count =
            |granted: &[TagId]| granted.iter().for_each(|&it| *tags.entry(it).or_default() += 1);
        for instance in own.list::<Instance>().iter().filter(|it| it.on && !self.shows(it.effect)) {
            let def = &self.defs.effects[instance.effect.index()];
            count(&def.grants);
            abilities.extend(def.abilities.iter().map(|&ability| (ability, instance.level)));
        }
        for run in own.list::<Run>().iter().filter(|run| !self.shows(run.ability)) {
            count(&self.defs.abilities[run.ability.index()].grants);
        }
        (tags, abilities)
    }

    fn grants(&mut self, own: &[Grant], hidden: Vec<(AbilityId, Num)>) {
        let mut all = SmallVec::<[_; 8]>::new();
        let each = own.iter().map(|it| (it.ability, it.level)).chain(hidden);
        each.filter(|grant| self.shows(grant.0)).for_each(|grant| all.push(grant));
        all.sort_unstable();
        for same in all.chunk_by(|a, b| a.0 == b.0) {
            for (&(ability, level), place) in same.iter().zip(0..) {
                let key = u64::from(ability.place()) << 32 | place;
                self.image.add(self.entity, key, &Grant { serial: 0, ability, level });
            }
        }
    }

    /// Its line ends with the magnitude of each live modifier.
    fn instance(&mut self, instance: &Instance, own: &Container) {
        let def = &self.defs.effects[instance.effect.index()];
        let source = self.seen(instance.source);
        let frozen = instance.frozen && !source.is_nobody();
        let parties = Parties { source, target: self.entity, snapshots: &[], first_let: 0 };
        let extra = instance.extra.as_deref().map(|extra| {
            let mut vars = self.snapshots(&def.inputs, &extra.vars, parties);
            vars.extend_from_slice(&extra.vars[vars.len()..def.plan.vars]);
            if frozen {
                self.frozen_reads(
                    &def.source_reads,
                    &extra.vars[def.plan.vars..],
                    parties,
                    &mut vars,
                );
            }
            // It would give the period away more finely than its ticks do.
            let parties = Parties { snapshots: &vars, ..parties };
            let is_known = def.period.iter().all(|it| self.can_work_out(&it.seconds, parties));
            let remainder = if is_known { extra.remainder } else { Num::ZERO };
            Extra { data: self.data(&def.inputs, &extra.data), vars, remainder, ..*extra }
        });
        let extra = extra.filter(|extra| *extra != Extra::default()).map(Box::new);
        let shown = Instance { serial: 0, source, frozen, extra, ..*instance };
        self.image.add(self.entity, instance.serial, &shown);
        let parties = Parties { snapshots: shown.vars(), ..parties };
        for (live, slot) in def.plan.live.iter().zip(0..) {
            let modifier = &def.modifiers[live.place as usize];
            let mut exprs = modifier.when.iter().chain([&modifier.value]);
            let is_known =
                self.shows(live.attribute) && exprs.all(|it| self.can_work_out(it, parties));
            let value = own.magnitude(instance.serial, slot).and_then(|found| found.1.value());
            self.image.append(value.filter(|_| is_known).unwrap_or(Veil::UNKNOWN));
        }
    }

    fn frozen_reads(
        &mut self,
        reads: &[Read],
        kept: &[Num],
        parties: Parties<'_>,
        vars: &mut Vars,
    ) {
        for (read, &value) in reads.iter().zip(kept) {
            vars.push(if self.can_read(read, parties) { value } else { Veil::UNKNOWN });
        }
        let access = self.access(parties.source);
        let counts = &self.defs.visibility.counts;
        let tags = kept.iter().skip(reads.len());
        vars.extend(
            tags.copied().filter(|&it| access.shows(counts.of(TagId::from_frozen(it).index()))),
        );
    }

    fn run(&mut self, run: &Run) {
        let &AbilityDef { ref inputs, ref trigger, first_let, .. } =
            &self.defs.abilities[run.ability.index()];
        // They are those of the message that started it, which the run does not remember.
        let targets = match *trigger {
            Some(Trigger::Message(channel))
                if self.defs.visibility.counts.of(channel.tag.index()) > Visible::All =>
            {
                &[]
            }
            _ => &run.targets[..],
        };
        let target = self.seen(run.target);
        let parties = Parties { source: self.entity, target, snapshots: &[], first_let };
        let is_told = |heard: &&Arc<Delivery>| {
            let visible = heard.channel.map_or(Visible::All, |it| self.defs.visibility.of(it));
            // A broadcast for its sender's owner is not told apart from a message for this entity's.
            visible == Visible::All
                && (heard.sender.is_nobody() || self.access(heard.sender) != Access::Unseen)
        };
        let shown = Run {
            serial: 0,
            target,
            heard: run.heard.as_ref().filter(is_told).cloned(),
            data: self.data(inputs, &run.data),
            snapshots: self.snapshots(inputs, &run.snapshots, parties),
            targets: targets.iter().filter_map(|&it| self.seen(it).somebody()).collect(),
            ..*run
        };
        self.image.add(self.entity, run.serial, &shown);
    }

    /// Data is handed down from hook to hook, so a visible thing may carry what only a hidden one takes.
    fn data(&self, inputs: &Inputs, data: &Data) -> Data {
        let is_shown = |name| self.defs.visibility.of(name) == Visible::All || inputs.takes(name);
        data.as_slice().iter().copied().filter(|it| is_shown(it.0)).collect()
    }

    fn snapshots(&mut self, inputs: &Inputs, values: &[Num], parties: Parties<'_>) -> Vars {
        let mut shown = Vars::new();
        for (snapshot, &value) in inputs.snapshots.iter().zip(values) {
            let is_known =
                self.can_work_out(&snapshot.value, Parties { snapshots: &shown, ..parties });
            shown.push(if is_known { value } else { Veil::UNKNOWN });
        }
        shown
    }

    fn can_work_out(&mut self, expr: &Expr, parties: Parties<'_>) -> bool {
        let is_told =
            |place: usize| parties.snapshots.get(place).is_some_and(|&it| it != Veil::UNKNOWN);
        expr.ops().iter().all(|op| match *op {
            _ if op.rolls() || op.reaches_others() => false,
            Op::Read(ref read) => self.can_read(read, parties),
            Op::Load(Load::Exists(party)) => !parties.entity(party.who).is_nobody(),
            Op::Load(Load::Global(id)) => self.defs.visibility.of(id) == Visible::All,
            Op::Load(Load::Snapshot(place)) => is_told(place.into()),
            Op::Load(Load::Let(place)) => is_told(parties.first_let + usize::from(place)),
            _ => true,
        })
    }

    fn can_read(&mut self, read: &Read, parties: Parties<'_>) -> bool {
        !read.reaches_others()
            && read.fact.source().is_none_or(|it| !parties.entity(it.who).is_nobody())
            && self.access(parties.entity(read.who)).shows(self.defs.visibility_of(&read.fact))
    }
}

impl Parties<'_> {
    fn entity(self, who: Who) -> Entity {
        match who {
            Who::Source => self.source,
            Who::Target => self.target,
            _ => Entity::NOBODY,
        }
    }
}
