//! Expressions: parsed and compiled at load, and evaluated against a [`Scope`].

mod code;
mod evaluate;
mod function;
mod library;
pub(crate) mod parse;
mod steps;

pub(crate) use code::{Binary, Fact, Load, Op, Read, Unary, Who};
pub(crate) use evaluate::{Code, Expr, Operand, Scope};
pub(crate) use function::StandIn;
pub use function::{Function, FunctionBody};
pub(crate) use library::{Curve, Library};
