//! What a game reads to draw an action bar.

use alloc::vec::Vec;

use super::World;
use crate::{
    command::{Command, Refusal},
    id::{AbilityId, AttributeId, Entity},
    keyword::Reason,
    num::Num,
    rules::Lookup,
    sim::Rolls,
    sim::{Activation, Context, Refused, View},
    state::{Record, Run},
    tag::Query,
};

/// An ability that an entity has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GrantedAbility {
    /// Its definition.
    pub ability: AbilityId,
    /// The highest level at which it is granted.
    pub level: Num,
    /// How many times it is granted: to the entity itself, and by components and effects.
    pub grants: u64,
}

/// An ability that has started and is waiting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RunningAbility {
    /// Its definition.
    pub ability: AbilityId,
    /// Its target.
    pub target: Entity,
    /// The level at which it started.
    pub level: Num,
    /// Ticks until its wait is over or times out; none if it waits for a message or a condition without a timeout.
    pub ticks_left: Option<u64>,
}

/// What committing an ability takes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cost {
    /// The amount from each attribute of the owner, by name.
    pub attributes: Vec<(AttributeId, Num)>,
    /// What the entities at its links pay. One that is unset is [`Entity::NOBODY`].
    pub paid_by_others: Vec<(Entity, AttributeId, Num)>,
    /// How many ticks its cooldown lasts; 0 if it starts none.
    pub cooldown_ticks: u64,
}

impl World {
    /// The abilities that the entity has, by name.
    pub fn abilities(&self, entity: Entity) -> impl Iterator<Item = GrantedAbility> + use<> {
        let row = self.state.row(entity);
        let mut grants: Vec<_> =
            self.viewing(|view| row.iter().flat_map(|&row| view.grants(row)).collect());
        grants.retain(|grant| self.shows(entity, grant.0));
        grants.sort_unstable();
        let sum_up = |same: &[(AbilityId, Num)]| {
            same.last().map(|&(ability, level)| GrantedAbility {
                ability,
                level,
                grants: same.len() as u64,
            })
        };
        grants.chunk_by(|a, b| a.0 == b.0).filter_map(sum_up).collect::<Vec<_>>().into_iter()
    }

    /// The entity's running abilities, in order of activation.
    pub fn running(&self, entity: Entity) -> impl Iterator<Item = RunningAbility> {
        self.records::<Run>(entity).iter().map(|run| {
            let Run { ability, target, level, .. } = *run;
            RunningAbility { ability, target, level, ticks_left: self.ticks_until(run.due()) }
        })
    }

    /// Whether a [`Command::activate`] would start its ability now.
    ///
    /// # Errors
    ///
    /// The refusal that running it would give.
    pub fn can_activate(&self, activate: &Command) -> Result<(), Refusal> {
        self.supposing(activate, |view, activation| {
            view.admit_run(activation, &Rolls::default()).map(drop)
        })
    }

    /// What a [`Command::activate`] would take if it were committed now, whether or not its owner can pay.
    ///
    /// # Errors
    ///
    /// The refusals that come before the cooldown's: the owner or the target is gone, the feature is
    /// off, the ability is not granted, or data is missing.
    pub fn cost(&self, activate: &Command) -> Result<Cost, Refusal> {
        self.supposing(activate, |view, activation| {
            let rolled = Rolls::default();
            let (row, run) = view.prepare_run(activation, &rolled)?;
            let costs = view.costs(row, &run, &[], &rolled);
            let costs = costs.iter().map(|it| (it.payer, it.attribute, it.amount.on_grid()));
            let (own, paid_by_others): (Vec<_>, _) = costs.partition(|it| it.0 == row.entity);
            let context = Context::of_run(&run, row.entity);
            let cooldown = view.defs.abilities[run.ability.index()].cooldown.as_ref();
            let seconds =
                cooldown.map(|(seconds, _)| seconds.evaluate(&view.scope(&context, &rolled)));
            Ok(Cost {
                attributes: own.into_iter().map(|it| (it.1, it.2)).collect(),
                paid_by_others,
                cooldown_ticks: seconds.and_then(|it| view.cooldown_ticks(it)).unwrap_or(0),
            })
        })
    }

    fn supposing<T>(
        &self,
        activate: &Command,
        ask: impl FnOnce(View<'_>, Activation) -> Result<T, Refused>,
    ) -> Result<T, Refusal> {
        let activate = activate.clone().resolve(&self.rules)?;
        let not_an_activation =
            || Refusal::explained(Reason::Invalid, "it is not an activation".into());
        let activation = activate.activation().ok_or_else(not_an_activation)?;
        self.evaluating(|view| ask(view, activation))?
            .map_err(|refused| activate.refusal(&self.rules, refused))
    }

    /// Seconds until the effects that grant an ability's cooldown tag have run out.
    pub fn cooldown(&self, entity: Entity, ability: impl Lookup<AbilityId>) -> Num {
        self.viewing(|view| view.seconds_until(self.cooldown_ends(entity, ability)))
    }

    /// As [`cooldown`](Self::cooldown), in ticks; `u64::MAX` if one of those effects is infinite.
    pub fn cooldown_ticks(&self, entity: Entity, ability: impl Lookup<AbilityId>) -> u64 {
        self.ticks_until(self.cooldown_ends(entity, ability).max(self.tick())).unwrap_or(u64::MAX)
    }

    fn cooldown_ends(&self, entity: Entity, ability: impl Lookup<AbilityId>) -> u64 {
        let def =
            ability.lookup(&self.rules).and_then(|id| self.rules.defs().abilities.get(id.index()));
        let found = self.state.row(entity).zip(def.and_then(|def| def.cooldown_tag));
        found.map_or(0, |(row, tag)| {
            self.viewing(|view| view.last_expiry(row, &Query::Tag(tag), None))
        })
    }
}
