//! An ability's cost and cooldown.

use std::collections::BTreeMap;

use super::applying::refuse_if;
use super::expr::{Expr, is_within};
use super::number::{Num, ONE, steps};
use super::paths::Path;
use super::rules::Operation;
use super::script::Halves;
use super::state::{Data, Handle, Id, Model, Reason, Run};

/// By payer and attribute.
pub type Costs<'r> = BTreeMap<(Option<Id>, &'r str), Num>;

impl<'r> Model<'r> {
    /// Checks these halves of a commit, and returns the costs that are `tested`.
    pub(super) fn check_commit(
        &self,
        handle: Handle,
        halves: Halves,
        tested: impl Fn(&Expr) -> bool,
    ) -> Result<Costs<'r>, Reason> {
        let Run { ability, owner, .. } = self.runs[&handle];
        let cooling = |tag: &&str| {
            ability.cooldown_effect.grants.iter().any(|cooldown| is_within(tag, cooldown))
        };
        refuse_if(halves.cooldown && self.tags(Some(owner)).iter().any(cooling), "cooldown")?;
        let (scope, mut costs) = (self.run_scope(handle), Costs::new());
        for (path, cost) in ability.cost.iter().filter(|(_, cost)| halves.cost && tested(cost)) {
            let mut names = path.split('.');
            let attribute = names.next_back().expect("a cost names an attribute");
            let payer = names.try_fold(owner, |holder, link| self.follow(Some(holder), link));
            let sum = costs.entry((payer, attribute)).or_default();
            *sum = self.math.add(*sum, self.eval(cost, &scope));
        }
        for (&(payer, attribute), cost) in &costs {
            let slot = self.slot(payer, attribute);
            refuse_if(slot.is_none_or(|slot| steps(slot.base()) < steps(*cost)), "cost")?;
        }
        Ok(costs)
    }

    pub(super) fn commit(&mut self, handle: Handle, halves: Halves, costs: Costs<'r>) {
        let Run { ability, owner, .. } = self.runs[&handle];
        let cooldown = ability.cooldown.as_ref().filter(|_| halves.cooldown);
        let cooldown = cooldown.map(|seconds| self.eval(seconds, &self.run_scope(handle)));
        for ((payer, attribute), cost) in costs.into_iter().filter(|_| halves.cost) {
            let payer = payer.expect("nobody covers no cost");
            self.note_if(payer != owner, Path::LinkPays);
            self.write(payer, attribute, Operation::Add, self.math.sub(0, cost));
        }
        let Some(seconds) = cooldown.filter(|seconds| steps(*seconds) > 0) else {
            return self.settle(Some(owner));
        };
        let effect = &ability.cooldown_effect;
        let spec = self.make_spec(effect, Some(owner), ONE, Data::new());
        let instance = self.propose(spec, Some(owner), 1);
        self.report("effect_applied", Some(owner), &effect.name);
        self.land(instance, Some(self.ticks(seconds)));
        self.settle(Some(owner));
        self.report("effect_executed", Some(owner), &effect.name);
    }
}
