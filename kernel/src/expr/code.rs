//! The postfix code that an expression compiles to. It says what an expression reads; `steps` is what runs.

use alloc::boxed::Box;

use super::party::{List, Party, Route, Who};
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
    /// Pops a value into a local: a formula's argument, or an entity that was picked.
    Bind(u16),
    Local(u16),
    /// Pops a place, and pushes the number of the list's entity there.
    Pick(List),
    /// Runs the next so many instructions for each member, and pushes the sum.
    Sum(List, u16),
    /// `roll(n, sides)`.
    Dice,
}

impl Op {
    /// The entities that it names.
    pub fn parties(&self) -> impl Iterator<Item = Party> + use<> {
        let parties = match *self {
            Self::Read(ref read) => [Some(read.party()), read.fact.source()],
            Self::Load(Load::Same(a, b)) => [Some(a), Some(b)],
            Self::Load(Load::Exists(party) | Load::Entity(party))
            | Self::Pick(List::Linked(party, _))
            | Self::Sum(List::Linked(party, _), _) => [Some(party), None],
            _ => [None, None],
        };
        parties.into_iter().flatten()
    }

    /// Whether it goes through a link or a list.
    pub fn reaches_others(&self) -> bool {
        match self {
            Self::Read(read) => read.reaches_others(),
            Self::Pick(_) | Self::Sum(..) | Self::Load(Load::TargetCount) => true,
            _ => self.parties().any(|party| !party.route.is_empty()),
        }
    }

    pub fn rolls(&self) -> bool {
        matches!(self, Self::Load(Load::Random) | Self::Dice)
    }

    /// Whether it needs more than its operands and the rules' curves.
    pub fn needs_scope(&self) -> bool {
        use Op::*;
        !matches!(
            self,
            Const(_) | Unary(_) | Binary(_) | Clamp | Curve(_) | Skip(_) | SkipUnless(_)
        )
    }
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
    Exp,
    Ln,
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
    Mod,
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
    Same(Party, Party),
    Exists(Party),
    /// The entity's number.
    Entity(Party),
    Index,
    /// `size(targets)`.
    TargetCount,
    /// A question that only a scenario can ask, by its place in the scenario's own list.
    Probe(u16),
    /// The seconds since a scenario began.
    Time,
}

/// A fact about one entity.
///
/// A frozen instance stores its reads in this type's order, so `Who`, `Fact` and `Query` grow at the end.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Read {
    pub who: Who,
    pub route: Route,
    pub fact: Fact,
}

impl Read {
    #[inline]
    pub fn of(party: impl Into<Party>, fact: Fact) -> Self {
        let Party { who, route } = party.into();
        Self { who, route, fact }
    }

    #[inline]
    pub fn party(&self) -> Party {
        Party { who: self.who, route: self.route }
    }

    /// As [`Op::reaches_others`].
    pub fn reaches_others(&self) -> bool {
        !self.route.is_empty()
            || matches!(self.fact, Fact::Size(_))
            || self.fact.source().is_some_and(|party| !party.route.is_empty())
    }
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
    Stacks(EffectId, Option<Party>),
    Remaining(Box<Query>, Option<Party>),
    /// How many have the entity as their link at this place.
    Size(u16),
    /// A current value, as an effect with the ability's tags would read it.
    Qualified(AttributeId),
}

impl Fact {
    /// The source whose instances alone count, if there is one.
    pub fn source(&self) -> Option<Party> {
        match *self {
            Self::Stacks(_, from) | Self::Remaining(_, from) => from,
            _ => None,
        }
    }
}
