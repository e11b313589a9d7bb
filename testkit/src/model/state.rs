//! What the model remembers.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::cycles::{Cycle, Reading};
use super::expr::Expr;
use super::features::Progress;
use super::graph::Node;
use super::jobs::Job;
use super::number::{Arithmetic, Num, grid, whole};
use super::possible::Possible;
use super::queues::Work;
use super::rules::{Ability, Effect, Rules, SourceGone, as_strs};

pub type Id = u64;
/// A time, or a length of time.
pub type Ticks = i128;
/// How long something lasts; none if it is infinite.
pub type Span = Option<Ticks>;
/// Nothing that ends at all ends later, however often it is extended.
pub const LAST_TICK: Ticks = u64::MAX as Ticks - 1;
/// Names an application of an effect or a run of an ability.
pub type Handle = u64;
pub type Data<'r> = BTreeMap<&'r str, Num>;
/// `let` names, or a formula's arguments.
pub type Locals = BTreeMap<String, Num>;
/// The values of expressions, by their place in the rules.
pub type Constants<'r> = Vec<(&'r Expr, Num)>;
/// The reason for a refusal.
pub type Reason = &'static str;

/// The number that stands for an entity, or for nobody, in an event or a description.
pub fn number_of(id: Option<Id>) -> i64 {
    id.unwrap_or(u32::MAX.into()) as i64
}

/// Something that the model reported.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Event<'r> {
    /// Its kind, as `events(kind)` spells it.
    pub kind: &'static str,
    /// The entity that it happened to.
    pub entity: Option<u64>,
    /// The attribute, tag, link, effect, ability, channel, feature or component, or nothing.
    pub name: &'r str,
    /// A refusal's reason, a feature's state, how its request ended, or nothing.
    pub detail: &'static str,
    /// An attribute's old and new value as Q32.32 bits, an instance's new stacks, a link's old and
    /// new entity, a summoner, or a cue's level.
    pub numbers: Vec<i64>,
    /// The changes or the data that a cue carries.
    pub carried: Vec<(&'r str, i64)>,
    /// The root of its chain.
    pub cause: Root<'r>,
}

/// `"ability"`, `"period"` or `"expiry"`, with the entity and the name; none for any other command.
pub type Root<'r> = Option<(&'static str, u64, &'r str)>;

/// A world of the reference model.
#[derive(Debug)]
pub struct Model<'r> {
    pub(super) rules: &'r Rules,
    /// The key of the rolls.
    pub(super) key: [u8; 32],
    pub(super) tick: Ticks,
    pub(super) math: Arithmetic,
    pub(super) events: Vec<Event<'r>>,
    /// Of the command or the timer at hand.
    pub(super) root: Root<'r>,
    pub(super) globals: Data<'r>,
    pub(super) entities: BTreeMap<Id, Entity<'r>>,
    pub(super) spawned: Id,
    /// Also holds, until the queue is empty, applications that ended or never landed: their jobs still read them.
    pub(super) instances: BTreeMap<Handle, Instance<'r>>,
    /// Also holds, until the queue is empty, runs that ended or were refused.
    pub(super) runs: BTreeMap<Handle, Run<'r>>,
    pub(super) handles: Handle,
    pub(super) features: BTreeMap<&'r str, Progress>,
    /// Features whose dependency has arrived. They go on once the one that is moving has stopped.
    pub(super) woken_features: VecDeque<&'r str>,
    /// Each with the time since which that component has been requested for that archetype.
    pub(super) requests: Vec<(Request<'r>, Handle)>,
    pub(super) cycles: Vec<Cycle<'r>>,
    pub(super) possible: Possible<'r>,
    /// What each node of a possible cycle read when it was last computed.
    pub(super) readings: BTreeMap<Node<'r>, Reading<'r>>,
    pub(super) paths: RefCell<BTreeSet<&'static str>>,
    pub(super) work: Work<'r>,
    /// The hooks of what has ended since the last settling.
    pub(super) endings: Vec<Job<'r>>,
    /// While a spawn or a component applies its effects, values are computed but not kept or reported.
    pub(super) assembling: bool,
    pub(super) names: BTreeMap<&'r str, Id>,
    pub(super) specs: BTreeMap<&'r str, Spec<'r>>,
}

#[derive(Debug, Default)]
pub struct Entity<'r> {
    pub archetype: Option<&'r str>,
    pub attributes: BTreeMap<&'r str, Slot>,
    /// The attributes that no component can take away.
    pub own_attributes: BTreeSet<&'r str>,
    /// One item for each count.
    pub own_tags: Vec<&'r str>,
    pub reported_tags: BTreeSet<&'r str>,
    pub own_grants: Vec<(&'r str, Num)>,
    /// In order of application.
    pub effects: Vec<Handle>,
    /// In order of activation.
    pub runs: Vec<Handle>,
    /// Each with the instances that its effects landed in.
    pub components: BTreeMap<&'r str, Vec<Handle>>,
    pub rolls: Cell<u64>,
    pub links: BTreeMap<&'r str, Id>,
    /// Its links when the last settling ended; none until its spawn has settled.
    pub reported_links: Option<BTreeMap<&'r str, Id>>,
    /// For each link, those who are linked to it, in order.
    pub lists: BTreeMap<&'r str, Vec<Id>>,
}

/// A standing request for a component.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Request<'r> {
    pub component: &'r str,
    pub archetype: &'r str,
    pub by_game: bool,
}

/// An attribute of one entity.
#[derive(Debug, Default)]
pub struct Slot {
    /// The exact base as last written or kept.
    pub written: Num,
    /// How often a write has changed that, even if the next changed it back.
    pub writes: i64,
    /// That base after `follow_max` and the bounds.
    pub bounded: Num,
    pub value: Num,
    /// The value when the last settling ended.
    pub reported: Option<Num>,
    /// What has been written to a meta attribute since then.
    pub meta_written: Option<Num>,
    /// What earlier executions in this settling wrote to it.
    pub meta_earlier: Vec<Num>,
}

impl Slot {
    /// The base as every reader sees it.
    pub fn base(&self) -> Num {
        grid(self.bounded)
    }
}

#[derive(Debug, Clone)]
pub struct Spec<'r> {
    pub effect: &'r Effect,
    pub source: Option<Id>,
    pub level: Num,
    pub data: Data<'r>,
    pub snapshots: Constants<'r>,
    pub last_seen: LastSeen<'r>,
}

/// What an application has besides its spec.
#[derive(Debug, Clone, Copy)]
pub struct Terms {
    pub stacks: i64,
    /// Stands in for the effect's own.
    pub duration: Option<Span>,
    /// Whether it is an interception's `apply = "incoming"`.
    pub reflected: bool,
}

impl Terms {
    pub fn stacks(stacks: i64) -> Self {
        Self { stacks, duration: None, reflected: false }
    }
}

/// The application that an interception was offered, but for its data.
#[derive(Debug, Clone, Copy)]
pub struct Offer<'r> {
    pub effect: &'r Effect,
    pub level: Num,
    pub terms: Terms,
}

/// What a source was like when it despawned.
#[derive(Debug, Clone, Default)]
pub struct LastSeen<'r> {
    /// Whether the source has gone, and the effect can read anything of it.
    pub is_kept: bool,
    pub reads: Constants<'r>,
    pub tags: Vec<&'r str>,
}

#[derive(Debug)]
pub struct Instance<'r> {
    pub spec: Spec<'r>,
    pub target: Option<Id>,
    pub stacks: i64,
    /// The stack that this application would join.
    pub joins: Option<Handle>,
    /// How often its live expressions were touched in a way that nothing else here shows.
    pub touches: i64,
    pub on: bool,
    /// Whether it was last reported as on; none until its landing is reported.
    pub reported_on: Option<bool>,
    /// For each modifier, its settled magnitude if it counts.
    pub magnitudes: Vec<Option<Num>>,
    /// As last evaluated.
    pub duration: Span,
    /// The time that it had when that was last set, or raised past that.
    pub full: Span,
    pub expires: Option<Ticks>,
    pub next_period: Option<Ticks>,
    /// The part of a tick by which the periods so far have been rounded down.
    pub remainder: Num,
}

impl Instance<'_> {
    pub fn set_time(&mut self, now: Ticks, left: Span) {
        self.expires = left.map(|left| LAST_TICK.min(now + left));
        self.full = self.expires.map(|expires| expires - now);
    }
}

#[derive(Debug)]
pub struct Run<'r> {
    pub ability: &'r Ability,
    pub owner: Id,
    pub target: Id,
    pub level: Num,
    pub data: Data<'r>,
    pub snapshots: Constants<'r>,
    pub locals: Locals,
    pub received: Received<'r>,
    /// How many steps of the script have begun.
    pub begun: usize,
    /// Whether the last of them is still waiting.
    pub waiting: bool,
    pub wakes: Option<Ticks>,
}

/// What a listener or an ability last received.
#[derive(Debug, Clone, Default)]
pub struct Received<'r> {
    pub sender: Option<Id>,
    pub channel: Option<&'r str>,
    pub fields: Data<'r>,
    pub targets: Vec<Id>,
}

/// Whose expressions and actions these are.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Owner {
    #[default]
    Scenario,
    /// An attribute's, a link's or a feature's hook, or an invariant.
    Rules,
    Effect(Handle),
    Ability(Handle),
}

/// What the names in an expression or an action mean.
#[derive(Debug, Clone, Default)]
pub struct Scope<'r> {
    pub owner: Owner,
    pub source: Option<Id>,
    pub target: Option<Id>,
    /// In an action on a list, a group or a sum, the target around it.
    pub outer: Option<Id>,
    /// Whether it reads a despawned source as gone, and not as it was.
    pub sees_source_gone: bool,
    /// What `by` defaults to.
    pub actor: Option<Id>,
    /// Whether it is in a group, where even a scenario's actions act on `target` by default.
    pub in_group: bool,
    /// Whether `data` and `level` are those of the stack that the application would join.
    pub merging: bool,
    pub locals: Locals,
    /// The numbers that the place gives, such as `old` and `index`.
    pub given: Data<'r>,
    /// In `on_overflow`, the time left as the application found it.
    pub found_left: Option<Span>,
    /// In a link's `on_change`, `old` and `new`.
    pub relinked: Option<[Option<Id>; 2]>,
    pub incoming: Data<'r>,
    pub offer: Option<Offer<'r>>,
    pub received: Received<'r>,
}

impl Scope<'_> {
    pub fn new(owner: Owner, source: Option<Id>, target: Option<Id>) -> Self {
        Self { owner, source, target, actor: source, ..Self::default() }
    }

    /// With another entity as `target`, and this one's as `outer`.
    pub fn on(&self, target: Option<Id>) -> Self {
        Self { target, outer: self.target, ..self.clone() }
    }

    /// Whether it is that of a scenario's own step.
    pub fn is_of_step(&self) -> bool {
        self.owner == Owner::Scenario && !self.in_group
    }

    pub fn at(mut self, index: usize) -> Self {
        self.given.insert("index", whole(index as i64));
        self
    }
}

impl<'r> Model<'r> {
    /// Everything reported so far, in order.
    pub fn events(&self) -> &[Event<'r>] {
        &self.events
    }

    pub(super) fn report(
        &mut self,
        kind: &'static str,
        entity: Option<Id>,
        name: &'r str,
    ) -> &mut Event<'r> {
        let (numbers, carried, cause) = (Vec::new(), Vec::new(), self.root);
        self.events.push_mut(Event { kind, entity, name, detail: "", numbers, carried, cause })
    }

    pub(super) fn new_handle(&mut self) -> Handle {
        self.handles += 1;
        self.handles
    }

    pub(super) fn living(&self, id: Option<Id>) -> Result<Id, Reason> {
        id.filter(|id| self.entities.contains_key(id)).ok_or("no_entity")
    }

    pub(super) fn entity(&self, id: Option<Id>) -> Option<&Entity<'r>> {
        self.entities.get(&id?)
    }

    pub(super) fn entity_mut(&mut self, id: Id) -> &mut Entity<'r> {
        self.entities.get_mut(&id).expect("the entity is alive")
    }

    pub(super) fn slot(&self, id: Option<Id>, attribute: &str) -> Option<&Slot> {
        self.entity(id)?.attributes.get(attribute)
    }

    pub(super) fn slot_mut(&mut self, id: Id, attribute: &str) -> &mut Slot {
        self.entity_mut(id).attributes.get_mut(attribute).expect("the entity has the attribute")
    }

    pub(super) fn instance_mut(&mut self, handle: Handle) -> &mut Instance<'r> {
        self.instances.get_mut(&handle).expect("the instance is remembered")
    }

    pub(super) fn run_mut(&mut self, handle: Handle) -> &mut Run<'r> {
        self.runs.get_mut(&handle).expect("the run is remembered")
    }

    /// An entity's instances, in order of application.
    pub(super) fn effects_on(
        &self,
        id: Option<Id>,
    ) -> impl Iterator<Item = (Handle, &Instance<'r>)> {
        let handles = self.entity(id).into_iter().flat_map(|entity| &entity.effects);
        handles.map(|handle| (*handle, &self.instances[handle]))
    }

    /// An entity's running abilities, in order of activation.
    pub(super) fn runs_of(&self, id: Option<Id>) -> impl Iterator<Item = (Handle, &Run<'r>)> {
        let handles = self.entity(id).into_iter().flat_map(|entity| &entity.runs);
        handles.map(|handle| (*handle, &self.runs[handle]))
    }

    /// The instances that pass a test, by entity and order of application.
    pub(super) fn find_effects(&self, test: impl Fn(Handle, &Instance<'r>) -> bool) -> Vec<Handle> {
        let all = self.entities.values().flat_map(|entity| &entity.effects);
        all.copied().filter(|handle| test(*handle, &self.instances[handle])).collect()
    }

    /// The running abilities that pass a test, by entity and order of activation.
    pub(super) fn find_runs(&self, test: impl Fn(Handle, &Run<'r>) -> bool) -> Vec<Handle> {
        let all = self.entities.values().flat_map(|entity| &entity.runs);
        all.copied().filter(|handle| test(*handle, &self.runs[handle])).collect()
    }

    pub(super) fn is_active(&self, handle: Handle) -> bool {
        let holder = self.instances.get(&handle).and_then(|instance| self.entity(instance.target));
        holder.is_some_and(|holder| holder.effects.contains(&handle))
    }

    pub(super) fn is_on(&self, handle: Handle) -> bool {
        self.is_active(handle) && self.instances[&handle].on
    }

    pub(super) fn is_running(&self, handle: Handle) -> bool {
        let owner = self.runs.get(&handle).and_then(|run| self.entities.get(&run.owner));
        owner.is_some_and(|owner| owner.runs.contains(&handle))
    }

    /// The tags that an entity has from anything but effects, one item for each count.
    pub(super) fn plain_tags(&self, id: Option<Id>) -> Vec<&'r str> {
        let Some(entity) = self.entity(id) else { return Vec::new() };
        let mut tags = entity.own_tags.clone();
        tags.extend(as_strs(
            entity.components.keys().flat_map(|name| &self.rules.component[*name].tags),
        ));
        tags.extend(as_strs(self.runs_of(id).flat_map(|(_, run)| &run.ability.grants)));
        tags
    }

    /// An entity's tags, one item for each count.
    pub(super) fn tags(&self, id: Option<Id>) -> Vec<&'r str> {
        let mut tags = self.plain_tags(id);
        for (_, instance) in self.effects_on(id).filter(|(_, instance)| instance.on) {
            tags.extend(as_strs(&instance.spec.effect.grants));
        }
        tags
    }

    pub(super) fn effect_scope(&self, handle: Handle) -> Scope<'r> {
        let instance = &self.instances[&handle];
        Scope::new(Owner::Effect(handle), instance.spec.source, instance.target)
    }

    /// The scope of `while` and `until`.
    pub(super) fn condition_scope(&self, handle: Handle) -> Scope<'r> {
        let keeps = self.instances[&handle].spec.effect.source_gone == SourceGone::Keep;
        Scope { sees_source_gone: !keeps, ..self.effect_scope(handle) }
    }

    /// The scope of `listen` and `intercept`, whose actions are the holder's doing.
    pub(super) fn holder_scope(&self, handle: Handle, received: Received<'r>) -> Scope<'r> {
        let scope = self.effect_scope(handle);
        Scope { actor: scope.target, received, ..scope }
    }

    pub(super) fn run_scope(&self, handle: Handle) -> Scope<'r> {
        let run = &self.runs[&handle];
        Scope {
            received: run.received.clone(),
            locals: run.locals.clone(),
            ..Scope::new(Owner::Ability(handle), Some(run.owner), Some(run.target))
        }
    }
}
