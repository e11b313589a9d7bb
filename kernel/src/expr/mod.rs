//! Expressions: parsed and compiled at load, and evaluated against a [`Scope`].

mod code;
mod evaluate;
mod library;
pub(crate) mod parse;

pub(crate) use code::{Binary, Expr, Fact, Load, Op, Read, Unary, Who};
pub(crate) use evaluate::Scope;
pub(crate) use library::{Curve, Function, Library};
