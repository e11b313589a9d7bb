//! Abilities: whether one may start, starting it, and granting and cancelling.

mod admit;

use alloc::{sync::Arc, vec::Vec};

use smallvec::SmallVec;

pub(crate) use admit::Activation;
use admit::Payment;

use super::{
    Context, Refused, Rolls, Sim, effects::Ending, ending::RunEnd, jobs::Job, writes::BaseChange,
};
use crate::{
    event::Event,
    id::{AbilityId, Entity},
    keyword::Operation,
    num::Num,
    rules::defs::{AbilityDef, Halves, Retrigger, Summary, Trigger},
    state::{Data, Delivery, Grant, Record, Row, Run},
    tag::Query,
};

impl Sim<'_> {
    pub(super) fn activate(&mut self, activation: Activation) -> Result<(), Refused> {
        let (ability, entity, target) = (activation.ability, activation.owner, activation.target);
        let rolled = Rolls::default();
        let admitted = self.view().admit_run(activation, &rolled);
        self.spend(rolled);
        let (row, run, costs) = admitted?;
        let def = &self.defs.abilities[ability.index()];

        let grants_by_effects =
            self.state.container(row).summary.grants & Summary::granting(ability) != 0;
        let had_its_tag = !self.lacks_its_tag(row, def);

        if def.retrigger == Retrigger::Restart && self.cancel_runs(row, |other| other == ability) {
            self.settle(entity);
        }
        self.events.push(Event::AbilityActivated { entity, target, ability });
        let halves = self.defs.plan.abilities[ability.index()].commits_at_once;
        if halves != Halves::default() {
            self.commit(row, (def, halves), &costs, &Context::of_run(&run, entity));
        }
        let serial = self.state.take_serial();
        self.state.append(row, Run { serial, ..run });
        self.grant_tags(row, &def.grants, true);
        if let Some(query) = &def.cancels {
            let defs = self.defs;
            self.cancel_runs(row, |other| {
                other != ability && defs.abilities[other.index()].tags.matches(query)
            });
        }
        // Committing may have made its `while` false, or switched off the effect that granted it.
        let may_be_taken = grants_by_effects && self.view().granted(row, ability).is_none();
        if def.condition.is_some() || may_be_taken {
            self.recheck_own_runs(row);
        }
        self.settle_if_marked(entity);
        // A tag that the commit took away went before there was a run to cancel.
        if had_its_tag && self.lacks_its_tag(row, def) {
            self.end_run(row, serial, RunEnd::Cancelled);
            self.settle(entity);
        }
        if self.state.place::<Run>(row, serial).is_some() {
            self.enqueue(Job::Script { row, serial }, ability);
        }
        Ok(())
    }

    fn lacks_its_tag(&self, row: Row, def: &AbilityDef) -> bool {
        matches!(def.trigger, Some(Trigger::TagPresent(tag)) if self.state.tag_count(row, tag) == 0)
    }

    /// Starts the cooldown and pays the costs, as far as those are among the halves, in one settling.
    pub(super) fn commit(
        &mut self,
        row: Row,
        (def, halves): (&AbilityDef, Halves),
        costs: &[Payment],
        context: &Context<'_>,
    ) {
        let cooldown = def.cooldown.as_ref().filter(|_| halves.cooldown);
        let cooldown = cooldown.map(|(seconds, effect)| (self.value(seconds, context), *effect));
        for &Payment { payer, attribute, amount } in costs.iter().filter(|_| halves.cost) {
            let Some(row) = self.state.row(payer) else { continue };
            let magnitude = self.math.sub(Num::ZERO, amount);
            self.write_base(BaseChange { row, attribute, operation: Operation::Add, magnitude });
        }
        match cooldown
            .and_then(|(seconds, effect)| Some((self.view().cooldown_ticks(seconds)?, effect)))
        {
            Some((ticks, effect)) => {
                let (def, ending) =
                    (&self.defs.effects[effect.index()], Ending::at(self.state.tick() + ticks));
                let spec = &mut self.defs.bare_application(effect, row.entity);
                spec.set_full_ticks(def, Some(ticks));
                self.land(spec, def, row, 1, ending);
            }
            None => self.settle_if_marked(row.entity),
        }
    }

    /// Returns whether there were any. The caller settles.
    fn cancel_runs(&mut self, row: Row, chosen: impl Fn(AbilityId) -> bool) -> bool {
        let runs = self.state.list::<Run>(row).iter().filter(|run| chosen(run.ability));
        let serials: SmallVec<[u64; 4]> = runs.map(|run| run.serial).collect();
        serials.iter().for_each(|&serial| self.end_run(row, serial, RunEnd::Cancelled));
        !serials.is_empty()
    }

    pub(super) fn cancel(&mut self, on: Entity, by: Entity, query: &Query) -> Result<(), Refused> {
        let defs = self.defs;
        self.cancel_runs(self.view().living(on)?, |ability| {
            defs.abilities[ability.index()].tags.matches(query)
        });
        self.settle(by);
        Ok(())
    }

    pub(super) fn grant(
        &mut self,
        on: Entity,
        ability: AbilityId,
        level: Num,
    ) -> Result<(), Refused> {
        let row = self.view().living(on)?;
        let serial = self.state.take_serial();
        self.state.insert(row, Grant { serial, ability, level });
        Ok(())
    }

    pub(super) fn revoke(
        &mut self,
        on: Entity,
        by: Entity,
        ability: AbilityId,
        level: Option<Num>,
    ) -> Result<(), Refused> {
        let row = self.view().living(on)?;
        let grants = self.state.list::<Grant>(row);
        let [first, end] =
            [0, u64::MAX].map(|it| grants.partition_point(|grant| grant.key() < (ability, it)));
        let fits =
            |grant: &Grant| level.is_none_or(|level| level.on_grid() == grant.level.on_grid());
        if let Some(place) = grants[first..end].iter().rposition(fits).map(|it| first + it) {
            self.state.remove::<Grant>(row, place);
            self.recheck_own_runs(row);
            self.settle(by);
        }
        Ok(())
    }

    /// Activates an ability for a message or a tag, unless the grant, or a tag that must stay, has gone.
    pub(super) fn trigger(&mut self, row: Row, ability: AbilityId, heard: Option<Arc<Delivery>>) {
        let tag_gone = self.lacks_its_tag(row, &self.defs.abilities[ability.index()]);
        if tag_gone || self.view().granted(row, ability).is_none() {
            return;
        }
        let owner = row.entity;
        let target = heard.as_ref().and_then(|heard| heard.sender.somebody()).unwrap_or(owner);
        let targets = heard.as_ref().map_or_else(Vec::new, |heard| heard.targets.clone());
        let activation = Activation {
            ability,
            owner,
            target,
            data: Data::default(),
            targets,
            heard,
            is_triggered: true,
        };
        if let Err(refused) = self.activate(activation) {
            self.report_refusal(refused, Some(ability.into()), owner, owner);
        }
    }
}
