//! What an expression sees.

use core::hint::cold_path;

use super::{Ended, View, values::Qualifier};
use crate::{
    expr::{Expr, Fact, Library, List, Load, Operand, Party, Read, Scope, Sum, Who, Whom, nth},
    id::{AttributeId, DataId, Entity, TagId},
    num::{Arithmetic, Fault, Num},
    rules::defs::{SourceGone, Visible},
    sim::Rolls,
    state::{Data, Delivery, Global, Instance, Row, Run, State, Veil},
    tag::Reach,
};

/// The effect or ability at hand.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Subject<'a> {
    None,
    Instance(&'a Instance),
    /// An instance in its `while` or `until`, when those do not see what it kept of its source.
    Forgetful(&'a Instance),
    Run(&'a Run),
    /// By serial, for code that changes the state between one expression and the next. It is looked
    /// up only if an expression asks, as it is then or was when it ended.
    InstanceOf(Row, u64),
    RunOf(Row, u64),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Context<'a> {
    pub subject: Subject<'a>,
    pub source: Entity,
    pub target: Entity,
    /// The target around the list, group or sum at hand, and the place in that list or `repeat`.
    pub outer: Entity,
    pub index: u32,
    pub lets: &'a [Num],
    /// What a listener or an interceptor heard. A run keeps its own.
    pub heard: Option<&'a Delivery>,
    /// `old` and `new`: numbers, or the numbers of entities.
    pub change: [Num; 2],
}

impl<'a> Context<'a> {
    #[inline]
    pub fn new(subject: Subject<'a>, source: Entity, target: Entity) -> Self {
        Self {
            subject,
            source,
            target,
            outer: target,
            index: 0,
            lets: &[],
            heard: None,
            change: [Num::ZERO; 2],
        }
    }

    /// The same with another `target`, and this one's as `outer`.
    #[inline]
    pub fn moved(&self, target: Entity) -> Self {
        Self { target, outer: self.target, ..*self }
    }

    #[inline]
    pub fn of_instance(instance: &'a Instance, target: Entity) -> Self {
        Self::new(Subject::Instance(instance), instance.source, target)
    }

    pub fn of_run(run: &'a Run, owner: Entity) -> Self {
        Self::new(Subject::Run(run), owner, run.target)
    }
}

/// A context over the state.
pub(crate) struct Evaluation<'a> {
    view: View<'a>,
    context: &'a Context<'a>,
    ended: &'a Ended,
    rolled: &'a Rolls,
}

impl<'a> View<'a> {
    #[inline]
    pub fn scope(self, context: &'a Context<'a>, rolled: &'a Rolls) -> Evaluation<'a> {
        Evaluation { view: self, context, ended: Ended::NOTHING, rolled }
    }

    /// The value of an instance's modifier, `while` or `until`. Those make no rolls.
    #[inline(always)]
    pub fn live_value(self, expr: &Expr, holder: Row, instance: &Instance) -> Num {
        match self.plain_value(expr, instance.source, holder) {
            Some(value) => value,
            None => expr.evaluate(
                &self.scope(&Context::of_instance(instance, holder.entity), &Rolls::default()),
            ),
        }
    }

    /// Whether an instance's `while` or `until` holds.
    #[inline]
    pub fn condition_holds(self, condition: &Expr, holder: Row, instance: &Instance) -> bool {
        if instance.frozen && self.effect(instance).source_gone != SourceGone::Keep {
            cold_path();
            let context =
                Context::new(Subject::Forgetful(instance), instance.source, holder.entity);
            return condition.holds(&self.scope(&context, &Rolls::default()));
        }
        self.holds(condition, holder, instance)
    }

    /// The value of an expression that needs no scope.
    #[inline(always)]
    pub fn plain_value(self, expr: &Expr, source: Entity, target: Row) -> Option<Num> {
        let Some(chain) = expr.chain() else { return expr.constant() };
        let Operand::Attribute { of_source, attribute } = chain.operand else { return None };
        let value = match of_source {
            true => self.state.current_for_all(source, attribute),
            false => self.state.current_in_row_for_all(target, attribute),
        };
        Some(chain.apply(value?, self.math))
    }
}

impl Context<'_> {
    /// A `let` name that it holds itself. Those of a running ability are kept with the run.
    #[inline(always)]
    fn own_let(&self, place: u16) -> Option<Num> {
        self.lets.get(usize::from(place)).copied()
    }

    /// The operand of a chain, if finding it takes no search for the subject and no roll.
    #[inline(always)]
    pub fn at_hand(&self, operand: &Operand, state: &State, ended: &Ended) -> Option<Num> {
        match *operand {
            Operand::Attribute { of_source, attribute } => {
                state.current_for_all(if of_source { self.source } else { self.target }, attribute)
            }
            Operand::Data(name) => match self.subject {
                Subject::Instance(instance) => instance.data()?.get(name),
                Subject::InstanceOf(_, serial) => ended.application(serial)?.data()?.get(name),
                _ => None,
            },
            Operand::Let(place) => self.own_let(place),
            Operand::Load(_) => None,
        }
    }
}

impl<'a> Evaluation<'a> {
    /// Lets it read an instance or a run that has ended.
    #[inline]
    pub fn remembering(self, ended: &'a Ended) -> Self {
        Self { ended, ..self }
    }

    /// The same in another context.
    #[inline]
    pub fn within<'b>(&'b self, context: &'b Context<'b>) -> Evaluation<'b> {
        Evaluation { context, ..*self }
    }

    /// The instance or the application at hand.
    #[inline]
    pub fn instance(&self) -> Option<&'a Instance> {
        match self.context.subject {
            Subject::Instance(instance) | Subject::Forgetful(instance) => Some(instance),
            Subject::InstanceOf(row, serial) => {
                self.ended.application(serial).or_else(|| self.find_instance(row, serial))
            }
            Subject::None | Subject::Run(_) | Subject::RunOf(..) => None,
        }
    }

    #[inline(never)]
    fn find_instance(&self, row: Row, serial: u64) -> Option<&'a Instance> {
        self.view.state.get(row, serial).or_else(|| self.ended.instance(serial))
    }

    #[inline]
    fn run(&self) -> Option<&'a Run> {
        match self.context.subject {
            Subject::Run(run) => Some(run),
            Subject::RunOf(row, serial) => self.find_run(row, serial),
            Subject::None
            | Subject::Instance(_)
            | Subject::Forgetful(_)
            | Subject::InstanceOf(..) => None,
        }
    }

    #[inline(never)]
    fn find_run(&self, row: Row, serial: u64) -> Option<&'a Run> {
        self.view.state.get(row, serial).or_else(|| self.ended.run(serial))
    }

    fn heard(&self) -> Option<&'a Delivery> {
        self.run().map_or(self.context.heard, |run| run.heard.as_deref())
    }

    /// A client's run may have heard a message that the client has not.
    fn message(&self) -> Option<&'a Delivery> {
        self.needs(|_| self.heard().is_some());
        self.heard()
    }

    #[inline]
    pub fn entity(&self, who: Who) -> Entity {
        match who {
            Who::Source => self.context.source,
            Who::Target => self.context.target,
            _ => self.rare_entity(who),
        }
    }

    #[inline(never)]
    fn rare_entity(&self, who: Who) -> Entity {
        match who {
            Who::Sender => self.message().map_or(Entity::NOBODY, |heard| heard.sender),
            Who::Outer => self.context.outer,
            Who::Old => Entity::from_number(self.context.change[0]),
            Who::New => Entity::from_number(self.context.change[1]),
            Who::Picked(entity) => entity,
            Who::Source | Who::Target | Who::Named(_) | Who::Local(_) => Entity::NOBODY,
        }
    }

    #[inline]
    pub fn party(&self, party: Party) -> Entity {
        self.view.follow(self.entity(party.who), party.route)
    }

    fn comparable(&self, party: Party) -> Option<Entity> {
        party.comparable(self.party(party))
    }

    pub fn whom(&self, whom: &Whom) -> Entity {
        match whom {
            Whom::Party(party) => self.party(*party),
            Whom::Picked(code) => Entity::from_number(code.evaluate(self)),
        }
    }

    /// Those whose link at this place is `to`.
    pub fn linked(
        &self,
        to: Entity,
        link: u16,
    ) -> impl DoubleEndedIterator<Item = Entity> + ExactSizeIterator + use<'a> {
        self.view.needs_link(to, link);
        self.view.state.linked(to, link)
    }

    /// The list that the ability or listener last received.
    pub fn targets(&self) -> &'a [Entity] {
        let heard = self.context.heard.map(|heard| &heard.targets);
        self.run().map(|run| &run.targets).or(heard).map_or(&[], |targets| targets)
    }

    pub fn level(&self) -> Num {
        self.inheritance().0
    }

    #[inline]
    pub fn data(&self) -> Option<&'a Data> {
        match self.context.subject {
            Subject::Run(_) | Subject::RunOf(..) => self.run().map(|run| &run.data),
            _ => self.instance()?.data(),
        }
    }

    /// The level and the data that an action takes over from the effect or ability at hand.
    #[inline]
    pub fn inheritance(&self) -> (Num, &'a [(DataId, Num)]) {
        let found = match self.instance() {
            Some(instance) => Some((instance.level, instance.data())),
            None => self.run().map(|run| (run.level, Some(&run.data))),
        };
        found.map_or((Num::ONE, &[]), |(level, data)| (level, data.map_or(&[], Data::as_slice)))
    }

    /// The constants that a despawned source left: the effect's reads of it, then its tags.
    #[inline]
    fn frozen_reads(&self) -> Option<(&'a [Num], &'a [Num])> {
        let instance =
            self.instance().filter(|it| it.frozen && it.source == self.context.source)?;
        if let Subject::Forgetful(_) = self.context.subject {
            return None;
        }
        let def = self.view.effect(instance);
        instance.vars().get(def.plan.vars..)?.split_at_checked(def.source_reads.len())
    }

    /// A multiple of 0.0001 below 1, from the next word of the target's stream.
    pub fn roll(&self) -> Num {
        let draws = self.view.draw(self.context.target, 1, self.rolled);
        draws.map_or(Num::ZERO, |mut draws| Num::ten_thousandths(draws.below(10_000)))
    }

    /// What an instance or a run has kept at this place.
    fn kept(&self, place: usize) -> Option<Num> {
        let vars = self.instance().map(Instance::vars);
        let vars = vars.or_else(|| self.run().map(|run| &run.snapshots[..]));
        let value = vars.and_then(|vars| vars.get(place).copied());
        self.needs(|_| value != Some(Veil::UNKNOWN));
        value
    }

    /// In a client's world, notes that the result is only a guess unless this `is_known`.
    #[inline]
    fn needs(&self, is_known: impl FnOnce(&Veil) -> bool) {
        if let Some(veil) = &self.view.state.veil {
            cold_path();
            if !is_known(veil) {
                self.view.math.note(Fault::Unknown);
            }
        }
    }

    fn has(&self, entity: Entity, tag: TagId, reach: Reach) -> bool {
        self.view.state.row(entity).is_some_and(|row| self.view.has_tag(row, tag, reach))
    }

    /// The tags of a despawned source are kept without their counts, so a descendant hides the tag itself.
    fn had(&self, tag: TagId, reach: Reach) -> bool {
        let Some((_, tags)) = self.frozen_reads() else { return false };
        let parent =
            |it: &Num| self.view.defs.parents.get(TagId::from_frozen(*it).index()).copied();
        tags.contains(&tag.to_frozen())
            && !(reach == Reach::Exactly && tags.iter().any(|it| parent(it) == Some(Some(tag))))
    }
}

/// Only an effect reads qualified unasked.
impl Qualifier for Evaluation<'_> {
    fn source_has(&self, tag: TagId, reach: Reach) -> bool {
        self.instance().is_some_and(|instance| {
            self.view.effect(instance).tags.has(tag, reach)
                || self.has(self.context.source, tag, reach)
                || self.had(tag, reach)
        })
    }

    fn target_has(&self, tag: TagId, reach: Reach) -> bool {
        self.instance().is_some() && self.has(self.context.target, tag, reach)
    }
}

/// An ability that reads `qualified(…)`.
struct AsEffect<'e>(&'e Evaluation<'e>, &'e Run);

impl Qualifier for AsEffect<'_> {
    fn source_has(&self, tag: TagId, reach: Reach) -> bool {
        let Self(scope, run) = self;
        scope.view.defs.abilities[run.ability.index()].tags.has(tag, reach)
            || scope.has(scope.context.source, tag, reach)
    }

    fn target_has(&self, tag: TagId, reach: Reach) -> bool {
        self.0.has(self.0.context.target, tag, reach)
    }
}

impl Scope for Evaluation<'_> {
    #[inline]
    fn library(&self) -> &Library {
        &self.view.defs.library
    }

    #[inline]
    fn math(&self) -> &Arithmetic {
        self.view.math
    }

    #[inline(never)]
    fn load(&self, load: &Load) -> Num {
        let value = match *load {
            Load::Level => Some(self.level()),
            Load::Stacks => {
                Some(self.instance().map_or(Num::ONE, |it| Num::from_count(it.stacks.into())))
            }
            Load::TimeLeft => {
                self.instance().map(|instance| self.view.seconds_until(instance.expires))
            }
            Load::Data(name) => Some(self.datum(name)),
            Load::Global(id) => {
                self.needs(|_| self.view.defs.visibility.of(id) == Visible::All);
                Some(self.view.state.list::<Global>(Row::WORLD)[id.index()].value)
            }
            Load::Let(place) => self.context.own_let(place).or_else(|| {
                let def = &self.view.defs.abilities[self.run()?.ability.index()];
                self.kept(def.first_let + usize::from(place))
            }),
            Load::Snapshot(place) => self.kept(place.into()),
            Load::Old => Some(self.context.change[0]),
            Load::New => Some(self.context.change[1]),
            Load::Heard(name) => self.message().and_then(|heard| heard.data.get(name)),
            Load::Channel(ref query) => self
                .message()
                .and_then(|heard| heard.channel)
                .map(|channel| query.holds_of(channel, &self.view.defs.parents).into()),
            Load::Random => Some(self.roll()),
            Load::Same(a, b) => {
                self.comparable(a).zip(self.comparable(b)).map(|(a, b)| (a == b).into())
            }
            Load::Exists(party) => Some(self.view.state.row(self.party(party)).is_some().into()),
            Load::Entity(party) => Some(self.party(party).to_number()),
            Load::Index => Some(Num::from_count(self.context.index.into())),
            Load::TargetCount => Some(Num::from_count(self.targets().len() as u64)),
            Load::Probe(_) | Load::Time => None,
        };
        value.unwrap_or_default()
    }

    #[inline]
    fn datum(&self, name: DataId) -> Num {
        self.data().and_then(|data| data.get(name)).unwrap_or_default()
    }

    #[inline(always)]
    fn let_value(&self, place: u16) -> Num {
        self.context.own_let(place).unwrap_or_else(|| self.load(&Load::Let(place)))
    }

    #[inline(always)]
    fn current(&self, who: Who, attribute: AttributeId) -> Num {
        match self.view.state.current_for_all(self.entity(who), attribute) {
            Some(value) => value,
            None => self.read(&Read::of(who, Fact::Current(attribute))),
        }
    }

    #[inline(never)]
    fn read(&self, read: &Read) -> Num {
        if let Some(mut row) = self.view.state.row(self.entity(read.who)) {
            if !read.route.is_empty() {
                let end = self.view.state.row(self.view.follow(row.entity, read.route));
                let Some(end) = end else { return Num::ZERO };
                row = end;
            }
            self.needs(|veil| {
                veil.access(row.entity).shows(self.view.defs.visibility_of(&read.fact))
            });
            if let (Fact::Qualified(_), Some(run)) = (&read.fact, self.run()) {
                return self.view.fact(row, &read.fact, Some(&AsEffect(self, run)), |_| None);
            }
            return self.view.fact(row, &read.fact, Some(self), |party| self.comparable(party));
        }
        let frozen =
            self.instance().zip(self.frozen_reads()).and_then(|(instance, (values, _))| {
                Some(values[self.view.effect(instance).source_reads.binary_search(read).ok()?])
            });
        self.needs(|_| frozen.is_some_and(|value| value != Veil::UNKNOWN));
        frozen.unwrap_or_default()
    }

    fn member(&self, list: List, place: i32) -> Entity {
        match list {
            List::Targets => nth(self.targets().iter().copied(), place),
            List::Linked(party, link) => nth(self.linked(self.party(party), link), place),
        }
    }

    fn add_up(&self, list: List, sum: &mut Sum<'_>) {
        let add = |member| sum.add(&self.within(&self.context.moved(member)));
        match list {
            List::Targets => self.targets().iter().copied().for_each(add),
            List::Linked(party, link) => self.linked(self.party(party), link).for_each(add),
        }
    }

    fn dice(&self, count: u32, sides: u32) -> u64 {
        let draws = self.view.draw(self.context.target, count, self.rolled);
        draws.map_or(count.into(), |mut draws| (0..count).map(|_| draws.below(sides) + 1).sum())
    }
}
