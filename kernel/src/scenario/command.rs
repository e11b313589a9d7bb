//! Evaluates a step's action into the command that a game would give.

use alloc::{boxed::Box, string::String};

use super::scope::TestScope;
use crate::{
    action::{Command, DataExprs, Evaluator, On, Parties, Spec, Values},
    expr::{Expr, Who},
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
    let action = statement.template.evaluate(&mut step)?;
    let (on, by) = (step.one(statement.on), step.entity(statement.by.unwrap_or(Who::Target)));
    Some(match action.kind().parties() {
        Parties::OnAndBy | Parties::OwnedBy | Parties::NamedByVerb => {
            Command::new(on, action).by(by)
        }
        Parties::OnlyOn => Command::new(on, action),
        Parties::OnlyBy => Command::new(Entity::NOBODY, action).by(by),
        Parties::Ignored | Parties::Neither => Command::new(Entity::NOBODY, action),
    })
}

struct RunningStep<'a> {
    scope: &'a TestScope<'a>,
    specs: &'a [Option<Spec>],
}

impl RunningStep<'_> {
    /// A scenario has no list of targets.
    fn one(&self, on: On) -> Entity {
        match on {
            On::One(who) => self.scope.entity(who),
            On::Targets => Entity::NOBODY,
        }
    }
}

impl Evaluator for RunningStep<'_> {
    fn number(&mut self, expr: &Expr) -> Num {
        expr.evaluate(self.scope)
    }

    fn entity(&mut self, who: Who) -> Entity {
        self.scope.entity(who)
    }

    fn entities(&mut self, list: &[On]) -> Box<[Entity]> {
        list.iter().map(|&on| self.one(on)).collect()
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
