//! Expressions: parsed and compiled at load, and evaluated against a [`Scope`].

mod code;
mod evaluate;
mod function;
mod library;
pub(crate) mod parse;
mod party;
mod steps;

pub(crate) use code::{Binary, Fact, Load, Op, Read, Unary};
pub(crate) use evaluate::{Code, Expr, MOST_DICE, Operand, Scope, Sum};
pub(crate) use function::StandIn;
pub use function::{Function, FunctionBody};
pub(crate) use library::{Curve, Interpolation, Library};
pub(crate) use party::{List, Party, Route, Who, Whom, nth};
