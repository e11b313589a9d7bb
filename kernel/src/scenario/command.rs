//! Evaluates a step's action into the command that a game would give.

use alloc::{boxed::Box, string::String};

use super::scope::TestScope;
use crate::{
    action::{Command, DataExprs, Evaluator, On, Parties, Spec, Values},
    expr::{Expr, Whom},
    id::{DataId, Entity, Handle},
    num::Num,
    rules::defs::Statement,
};

/// `None` for a spec that was never made.
pub(super) fn command(
    statement: &Statement,
    scope: &TestScope,
    specs: &[Option<Spec>],
) -> Option<Command> {
    let mut step = RunningStep { scope, specs };
    let (on, by) = parties(statement, scope);
    let action = statement.template()?.action(&mut step)?;
    Some(match action.kind().parties() {
        Parties::OnAndBy | Parties::OwnedBy | Parties::NamedByVerb => Command { action, on, by },
        Parties::Summons => Command::new(by, action),
        Parties::OnlyOn => Command::new(on, action),
        Parties::OnlyBy => Command::new(Entity::NOBODY, action).by(by),
        Parties::Ignored | Parties::Neither => Command::new(Entity::NOBODY, action),
    })
}

/// Its `on` and its `by`.
pub(super) fn parties(statement: &Statement, scope: &TestScope) -> (Entity, Entity) {
    let on = scope.whom(&statement.on);
    (on, statement.by.as_ref().map_or(on, |by| scope.whom(by)))
}

/// The entities that a key names. A scenario has no `targets`.
pub(super) fn entities(on: &On, scope: &TestScope) -> impl Iterator<Item = Entity> {
    let (one, (entity, link)) = match on {
        On::One(whom) => (Some(scope.whom(whom)), (Entity::NOBODY, 0)),
        On::Linked(whom, link) => (None, (scope.whom(whom), *link)),
        On::Targets => (None, (Entity::NOBODY, 0)),
    };
    one.into_iter().chain(scope.world.list(entity, link))
}

struct RunningStep<'a> {
    scope: &'a TestScope<'a>,
    specs: &'a [Option<Spec>],
}

impl Evaluator for RunningStep<'_> {
    fn number(&mut self, expr: &Expr) -> Num {
        expr.evaluate(self.scope)
    }

    fn entity(&mut self, whom: &Whom) -> Entity {
        self.scope.whom(whom)
    }

    fn entities(&mut self, list: &[On]) -> Box<[Entity]> {
        list.iter().flat_map(|on| entities(on, self.scope)).collect()
    }

    fn instance(&mut self) -> Option<Handle> {
        None
    }

    fn spec(&self, slot: usize) -> Option<Spec> {
        self.specs.get(slot)?.clone()
    }

    fn query(&self, text: &str) -> String {
        text.into()
    }

    fn data(&mut self, exprs: &DataExprs) -> Values<DataId> {
        exprs.iter().map(|(name, expr)| ((*name).into(), self.number(expr))).collect()
    }
}
