//! Evaluates an expression for a text.
//!
//! The supposed effect or ability answers for its own numbers, and an ordinary evaluation for the world.
//! Where play would go on with a 0 for want of an entity, a text has no number.

use alloc::vec::Vec;

use super::{Context, Evaluation, Rolls, Subject, View};
use crate::{
    expr::{Expr, Fact, Library, List, Load, Party, Read, Scope, Sum, Who},
    id::Entity,
    num::{Arithmetic, Fault, Num},
    rules::ui::{AtHand, Shown, Supposed},
    state::{Instance, NEVER, Run, Wait},
};

impl View<'_> {
    /// None if it reads what is hidden or missing. The expression makes no roll.
    pub fn show(self, expr: &Expr, supposed: &Supposed, lets: &[Shown]) -> Option<Num> {
        let &Supposed { source, target, .. } = supposed;
        let (application, run);
        // Of these two, only the tags are read.
        let subject = match (supposed.instance, supposed.at_hand) {
            (Some(it), _) => Subject::Instance(
                self.state.get::<Instance>(self.state.row(it.entity())?, it.serial())?,
            ),
            (None, AtHand::Effect(effect)) => {
                application = self.defs.bare_application(effect, source);
                Subject::Instance(&application)
            }
            (None, AtHand::Ability(ability)) => {
                let (serial, step, data, snapshots, heard) = Default::default();
                let (level, wait, targets) = (Num::ONE, Wait::Nothing, Vec::new());
                run = Run {
                    serial,
                    ability,
                    target,
                    level,
                    step,
                    wait,
                    data,
                    snapshots,
                    targets,
                    heard,
                };
                Subject::Run(&run)
            }
            (None, AtHand::Nothing) => Subject::None,
        };
        let (math, rolls) = (&Arithmetic::default(), Rolls::default());
        let (view, context) = (View { math, ..self }, &Context::new(subject, source, target));
        let world = view.scope(context, &rolls);
        let value = expr.evaluate(&Showing { view, context, world, supposed, lets });
        (!math.has(Fault::Unknown) && !math.lacks_answer()).then_some(value)
    }
}

struct Showing<'a> {
    view: View<'a>,
    context: &'a Context<'a>,
    world: Evaluation<'a>,
    supposed: &'a Supposed,
    lets: &'a [Shown],
}

impl Showing<'_> {
    fn needs(&self, is_known: bool) {
        if !is_known {
            self.view.math.note(Fault::Unknown);
        }
    }

    fn is_there(&self, party: Party) -> bool {
        self.view.state.row(self.world.party(party)).is_some()
    }

    /// Needs to know who a party is. On a client, nobody may be somebody who is out of sight.
    fn needs_party(&self, party: Party) {
        let is_picked = matches!(party.who, Who::Picked(_));
        let is_told =
            self.view.state.veil.is_none() && (is_picked || self.is_there(party.who.into()));
        let is_kept = party.route.is_empty() && !self.world.party(party).is_nobody();
        self.needs(is_told || is_kept || self.is_there(party));
    }

    /// A client's list lacks the members that are out of its sight.
    fn needs_list(&self, list: List) {
        let is_whole = matches!(list, List::Linked(party, _) if self.is_there(party.who.into()));
        self.needs(is_whole && self.view.state.veil.is_none());
    }

    /// Whether the instance at hand has kept this of a source that has despawned.
    fn has_kept(&self, read: &Read) -> bool {
        let instance = self.world.instance().filter(|it| it.frozen);
        instance.is_some_and(|it| self.view.effect(it).source_reads.binary_search(read).is_ok())
    }
}

impl Scope for Showing<'_> {
    fn library(&self) -> &Library {
        self.world.library()
    }

    fn math(&self) -> &Arithmetic {
        self.view.math
    }

    fn load(&self, load: &Load) -> Num {
        if let Some(own) = self.supposed.load(load, self.lets) {
            self.needs(own.is_ok());
            return own.unwrap_or_default();
        }
        match *load {
            Load::TimeLeft => {
                let instance = self.supposed.instance.and(self.world.instance());
                self.needs(instance.is_some_and(|it| it.expires != NEVER));
            }
            // This is how a text asks whether it was given a target.
            Load::Exists(party) if party == Who::Target.into() => {}
            Load::Exists(party) | Load::Entity(party) => self.needs_party(party),
            Load::Same(a, b) => [a, b].into_iter().for_each(|it| self.needs_party(it)),
            _ => {}
        }
        self.world.load(load)
    }

    fn read(&self, read: &Read) -> Num {
        if !self.has_kept(read) {
            self.needs(matches!(read.who, Who::Picked(_)) || self.is_there(read.who.into()));
            self.needs_party(read.party());
        }
        read.fact.source().into_iter().for_each(|it| self.needs_party(it));
        self.needs(self.view.state.veil.is_none() || !matches!(read.fact, Fact::Size(_)));
        self.world.read(read)
    }

    fn member(&self, list: List, place: i32) -> Entity {
        self.needs_list(list);
        self.world.member(list, place)
    }

    fn add_up(&self, list: List, sum: &mut Sum<'_>) {
        self.needs_list(list);
        let List::Linked(party, link) = list else { return };
        for member in self.world.linked(self.world.party(party), link) {
            let context = &self.context.moved(member);
            sum.add(&Showing { context, world: self.world.within(context), ..*self });
        }
    }
}
