//! Evaluates an action at load, so that a hook need not do it each time.

use alloc::{boxed::Box, string::String};

use crate::{
    action::{Action, DataExprs, Evaluator, On, Spec, Template, Values},
    expr::{Expr, Whom},
    id::{DataId, Entity, Handle},
    num::Num,
};

/// The action without its query and data, if all the rest is constant; and its data.
pub(super) fn constant_part(template: &Template) -> (Option<Action>, DataExprs) {
    let mut load = AtLoad { is_constant: true, data: DataExprs::default() };
    let action = template.evaluate(&mut load);
    (action.filter(|_| load.is_constant), load.data)
}

/// Gives a stand-in for whatever only a running hook can know, so that every field is visited.
struct AtLoad {
    is_constant: bool,
    data: DataExprs,
}

impl AtLoad {
    fn unknown<T>(&mut self, stand_in: T) -> T {
        self.is_constant = false;
        stand_in
    }
}

impl Evaluator for AtLoad {
    fn number(&mut self, expr: &Expr) -> Num {
        expr.constant().unwrap_or_else(|| self.unknown(Num::ZERO))
    }

    fn entity(&mut self, _: &Whom) -> Entity {
        self.unknown(Entity::NOBODY)
    }

    fn entities(&mut self, _: &[On]) -> Box<[Entity]> {
        self.unknown(Box::default())
    }

    fn instance(&mut self) -> Option<Handle> {
        self.unknown(Some(Handle::new(Entity::NOBODY, 1)))
    }

    /// Only a scenario has specs, and it evaluates the template itself.
    fn spec(&self, _: usize) -> Option<Spec> {
        None
    }

    fn query(&self, _: &str) -> String {
        String::new()
    }

    fn data(&mut self, exprs: &DataExprs) -> Values<DataId> {
        self.data.clone_from(exprs);
        Values::new()
    }
}
