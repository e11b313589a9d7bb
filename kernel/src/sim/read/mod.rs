//! Reading the state: values, facts, and the scope of an expression.

mod facts;
mod scope;
mod values;

pub(super) use scope::Evaluation;
pub(crate) use scope::{Context, Subject};
pub(super) use values::Values;

use crate::{num::Arithmetic, rules::defs::Defs, state::State};

#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    pub defs: &'a Defs,
    pub state: &'a State,
    pub math: &'a Arithmetic,
}
