//! The checks that an activation must pass. They change nothing, so a user interface can ask too.

use alloc::{sync::Arc, vec::Vec};

use smallvec::SmallVec;

use crate::{
    expr::Expr,
    id::{AbilityId, AttributeId, Entity},
    keyword::Reason,
    num::{Fault, Num},
    rules::defs::{Halves, Retrigger, Traits},
    sim::Rolls,
    sim::{Context, Refused, View},
    state::{Data, Delivery, Row, Run, Vars, Wait},
    tag::Query,
};

/// What an entity pays of an attribute. Each pair comes once.
#[derive(Clone, Copy)]
pub(crate) struct Payment {
    pub payer: Entity,
    pub attribute: AttributeId,
    pub amount: Num,
}

pub(crate) type Costs = SmallVec<[Payment; 2]>;

pub(crate) struct Activation {
    pub ability: AbilityId,
    pub owner: Entity,
    pub target: Entity,
    pub data: Data,
    pub targets: Vec<Entity>,
    pub heard: Option<Arc<Delivery>>,
    pub is_triggered: bool,
}

impl View<'_> {
    /// Refuses for the first reason that applies, in the documented order.
    pub fn admit_run(
        self,
        activation: Activation,
        rolled: &Rolls,
    ) -> Result<(Row, Run, Costs), Refused> {
        let (row, run) = self.prepare_run(activation, rolled)?;
        let late_costs = &self.defs.plan.abilities[run.ability.index()].late_costs;
        let costs = self.check_commit(row, &run, Halves::BOTH, late_costs, rolled)?;
        self.check_blocks(row, run.ability)?;
        let context = Context::of_run(&run, row.entity);
        let mut require = self.defs.abilities[run.ability.index()].require.iter();
        if !require.all(|require| require.holds(&self.scope(&context, rolled))) {
            return Err(Reason::Require.into());
        }
        self.check_runs(row, run.ability)?;
        Ok((row, run, costs))
    }

    /// The run with its level, data and snapshots, unless something that those need is missing.
    pub fn prepare_run(
        self,
        activation: Activation,
        rolled: &Rolls,
    ) -> Result<(Row, Run), Refused> {
        let Activation { ability, owner, target, mut data, targets, heard, is_triggered } =
            activation;
        let def = &self.defs.abilities[ability.index()];
        let row = self.living(target).and(self.living(owner))?;
        self.check_feature(def.feature)?;
        let level = self.granted(row, ability).ok_or(Reason::NotGranted)?;
        data.fill(&def.inputs.defaults);
        if let Some(name) = data.lacks(&def.inputs.required) {
            return Err(Reason::MissingData.because_of(name));
        }
        if !is_triggered && targets.len() > def.max_targets as usize {
            return Err(Reason::BadTarget.into());
        }
        let (snapshots, wait) = (Vars::new(), Wait::Nothing);
        let mut run = Run {
            serial: 0,
            ability,
            target,
            level,
            step: 0,
            wait,
            data,
            snapshots,
            targets,
            heard,
        };
        if def.accepts.as_ref().is_some_and(|it| !is_triggered && !self.accepts(it, &run, owner)) {
            return Err(Reason::BadTarget.into());
        }
        for snapshot in &def.inputs.snapshots {
            let value = snapshot.value.evaluate(&self.scope(&Context::of_run(&run, owner), rolled));
            run.snapshots.push(value);
        }
        Ok((row, run))
    }

    /// The owner stands in as the target of an ability that is given only a list, and is not tested then.
    #[inline(never)]
    fn accepts(self, condition: &Expr, run: &Run, owner: Entity) -> bool {
        let own = Some(run.target).filter(|&target| target != owner || run.targets.is_empty());
        own.iter().chain(&run.targets).all(|&target| {
            let context = Context { target, ..Context::of_run(run, owner) };
            condition.holds(&self.scope(&context, &Rolls::default()))
        })
    }

    /// All but those whose places are `left_out`.
    pub fn costs(self, row: Row, run: &Run, left_out: &[usize], rolled: &Rolls) -> Costs {
        let context = Context::of_run(run, row.entity);
        let (scope, mut costs) = (self.scope(&context, rolled), Costs::new());
        for (place, cost) in self.defs.abilities[run.ability.index()].cost.iter().enumerate() {
            if left_out.contains(&place) {
                continue;
            }
            let (payer, attribute) = (self.follow(row.entity, cost.payer), cost.attribute);
            let amount = cost.value.evaluate(&scope);
            match costs.iter_mut().find(|it| (it.payer, it.attribute) == (payer, attribute)) {
                Some(same) => same.amount = self.math.add(same.amount, amount),
                None => costs.push(Payment { payer, attribute, amount }),
            }
        }
        costs
    }

    /// How long a cooldown of so many seconds lasts, if it starts at all.
    pub fn cooldown_ticks(self, seconds: Num) -> Option<u64> {
        (seconds.on_grid() > Num::ZERO)
            .then(|| self.math.span(seconds, self.defs.library.tick_rate))
    }

    /// Checks `cooldown`, then `cost`, as far as those are among the halves.
    pub fn check_commit(
        self,
        row: Row,
        run: &Run,
        halves: Halves,
        left_out: &[usize],
        rolled: &Rolls,
    ) -> Result<Costs, Refused> {
        let def = &self.defs.abilities[run.ability.index()];
        if halves.cooldown && def.cooldown_tag.is_some_and(|tag| self.state.tag_count(row, tag) > 0)
        {
            return Err(Reason::Cooldown.into());
        }
        let costs = if halves.cost { self.costs(row, run, left_out, rolled) } else { Costs::new() };
        let covered = |cost: &Payment| {
            let payer = if cost.payer == row.entity { Some(row) } else { self.other_payer(cost) };
            let record = payer.and_then(|payer| self.state.attribute(payer, cost.attribute));
            record.is_some_and(|it| it.base.on_grid() >= cost.amount.on_grid())
        };
        match costs.iter().find(|cost| !covered(cost)) {
            Some(cost) => Err(Reason::Cost.because_of(cost.attribute)),
            None => Ok(costs),
        }
    }

    /// To a client, one that is nobody may only be out of sight.
    #[inline(never)]
    fn other_payer(self, cost: &Payment) -> Option<Row> {
        let row = self.state.row(cost.payer);
        self.needs(cost.payer, cost.attribute);
        if row.is_none() && self.state.veil.is_some() {
            self.math.note(Fault::Unknown);
        }
        row
    }

    fn check_blocks(self, row: Row, ability: AbilityId) -> Result<(), Refused> {
        let tags = &self.defs.abilities[ability.index()].tags;
        let blocks = |query: &Option<Query>| query.iter().any(|query| tags.matches(query));
        if let Some((instance, _)) =
            self.effects_with(row, Traits::BLOCKS).find(|(_, def)| blocks(&def.blocks))
        {
            return Err(Reason::Blocked.because_of(instance.effect));
        }
        let mut others =
            self.state.list::<Run>(row).iter().map(|run| run.ability).filter(|&it| it != ability);
        match others.find(|other| blocks(&self.defs.abilities[other.index()].blocks)) {
            Some(other) => Err(Reason::Blocked.because_of(other)),
            None => Ok(()),
        }
    }

    /// Checks `running`, then `limit`.
    fn check_runs(self, row: Row, ability: AbilityId) -> Result<(), Refused> {
        let runs = self.state.list::<Run>(row);
        let running = runs.iter().any(|run| run.ability == ability);
        match self.defs.abilities[ability.index()].retrigger {
            Retrigger::Refuse if running => Err(Reason::Running.into()),
            Retrigger::Restart if running => Ok(()),
            _ if runs.len() >= self.defs.limits.effects_per_entity as usize => {
                Err(Reason::Limit.into())
            }
            _ => Ok(()),
        }
    }
}
