//! The postfix code that an expression compiles to. It says what an expression reads; `steps` is what runs.

use alloc::boxed::Box;

use crate::{
    id::{AttributeId, DataId, EffectId, GlobalId, TagId},
    num::Num,
    tag::Query,
};

/// One instruction. Operands are on the stack, the last one on top.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Op {
    Const(Num),
    /// Pushes something that the scope knows.
    Load(Load),
    /// Pushes a fact about an entity.
    Read(Read),
    Unary(Unary),
    Binary(Binary),
    /// `clamp(x, low, high)`.
    Clamp,
    /// `curve(Name, x)`, by the curve's place in the library.
    Curve(u16),
    /// One of the game's functions, by its place in the library.
    Call {
        function: u16,
        arguments: u8,
    },
    /// Skips this many instructions.
    Skip(u16),
    /// Pops a condition, and skips this many instructions if it is false.
    SkipUnless(u16),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Unary {
    Negate,
    Not,
    /// 1 if the operand is true, else 0: the result of `and` and `or`.
    Truth,
    Abs,
    Floor,
    Ceil,
    Round,
    Sqrt,
    Ticks,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    NotEqual,
    Min,
    Max,
    Pow,
}

/// Something that an expression takes from its scope.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Load {
    Level,
    Stacks,
    TimeLeft,
    Data(DataId),
    Global(GlobalId),
    /// A `let` name, by its place in the list.
    Let(u16),
    /// A `snapshot(…)`, by its place in the definition's list.
    Snapshot(u16),
    Old,
    New,
    /// `message.Name` in a listener, `incoming.Name` in an interception.
    Heard(DataId),
    /// `channel(query)`.
    Channel(Query),
    Random,
    /// Whether two entities are one: `source == target`.
    Same(Who, Who),
    /// A question that only a scenario can ask, by its place in the scenario's own list.
    Probe(u16),
}

/// An entity, as an expression or an action names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Who {
    Source,
    Target,
    Sender,
    /// An entity of a scenario, by its place in the scenario's own list.
    Named(u32),
    /// In an action on `targets`, the target around it.
    Outer,
}

/// A fact about one entity.
///
/// A frozen instance stores its reads in this type's order, so `Who`, `Fact` and `Query` grow at the end.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Read {
    pub who: Who,
    pub fact: Fact,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fact {
    Current(AttributeId),
    Base(AttributeId),
    Bonus(AttributeId),
    Upto(AttributeId, u8),
    Has(Box<Query>),
    Count(TagId),
    /// With the source whose instances alone count, if there is one.
    Stacks(EffectId, Option<Who>),
    Remaining(Box<Query>, Option<Who>),
}

impl Fact {
    /// The source whose instances alone count, if there is one.
    pub fn source(&self) -> Option<Who> {
        match *self {
            Self::Stacks(_, from) | Self::Remaining(_, from) => from,
            _ => None,
        }
    }
}
