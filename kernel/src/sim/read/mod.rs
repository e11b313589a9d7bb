//! Reading the state: values, facts, and the scope of an expression.

mod ended;
mod evaluation;
mod facts;
mod links;
mod rolls;
mod showing;
mod values;

pub(super) use ended::Ended;
pub(super) use evaluation::Evaluation;
pub(crate) use evaluation::{Context, Subject};
pub(crate) use rolls::Rolls;
pub(super) use values::Values;

use crate::{num::Arithmetic, rules::defs::Defs, state::State};

#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    pub defs: &'a Defs,
    pub state: &'a State,
    pub math: &'a Arithmetic,
}
