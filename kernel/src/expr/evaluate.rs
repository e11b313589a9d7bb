//! Runs compiled expressions.

use alloc::boxed::Box;

use smallvec::SmallVec;

use super::{
    code::{Binary, Fact, Load, Op, Read, Unary, Who},
    library::Library,
    steps::{Step, Then, steps},
};
use crate::{
    id::AttributeId,
    num::{Arithmetic, Num},
};

/// A value of the rules.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Expr {
    /// A literal, or an expression of literals whose evaluation reports nothing.
    Const(Num),
    Code(Box<Code>),
}

/// Postfix code that leaves one number on the stack, and the steps that do the same.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Code {
    chain: Option<Chain>,
    steps: Box<[Step]>,
    ops: Box<[Op]>,
}

/// An expression that takes one attribute through operators with constants, such as
/// `10 + 0.3 * source.Power` or `target.Health <= 0`. Whoever has that value needs no [`Scope`].
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Chain {
    /// Whether the attribute is the source's, and not the target's.
    pub of_source: bool,
    pub attribute: AttributeId,
    links: Box<[Then]>,
}

impl Chain {
    fn of(steps: &[Step]) -> Option<Self> {
        let &[Step::Current(who @ (Who::Source | Who::Target), attribute), ref rest @ ..] = steps
        else {
            return None;
        };
        let links =
            rest.iter().map(|step| if let Step::Then(then) = step { Some(*then) } else { None });
        Some(Self {
            of_source: who == Who::Source,
            attribute,
            links: links.collect::<Option<_>>()?,
        })
    }

    #[inline(always)]
    pub fn apply(&self, mut value: Num, math: &Arithmetic) -> Num {
        for link in &self.links {
            value = link.apply(value, math);
        }
        value
    }
}

impl<T: Into<Box<[Op]>>> From<T> for Expr {
    fn from(ops: T) -> Self {
        let ops = ops.into();
        let steps = steps(&ops);
        Self::Code(Box::new(Code { chain: Chain::of(&steps), steps, ops }))
    }
}

/// The world as one expression sees it.
pub(crate) trait Scope {
    fn library(&self) -> &Library;
    fn math(&self) -> &Arithmetic;
    fn load(&self, load: &Load) -> Num;
    fn read(&self, read: &Read) -> Num;

    /// The most common read, which a scope may answer more quickly.
    fn current(&self, who: Who, attribute: AttributeId) -> Num {
        self.read(&Read { who, fact: Fact::Current(attribute) })
    }
}

impl Expr {
    /// The instructions; a constant has none.
    pub fn ops(&self) -> &[Op] {
        match self {
            Self::Const(_) => &[],
            Self::Code(code) => &code.ops,
        }
    }

    #[inline]
    pub fn constant(&self) -> Option<Num> {
        match self {
            Self::Const(value) => Some(*value),
            Self::Code(_) => None,
        }
    }

    #[inline]
    pub fn chain(&self) -> Option<&Chain> {
        match self {
            Self::Const(_) => None,
            Self::Code(code) => code.chain.as_ref(),
        }
    }

    #[inline]
    pub fn evaluate(&self, scope: &impl Scope) -> Num {
        match self {
            Self::Const(value) => *value,
            Self::Code(code) => run(&code.steps, scope),
        }
    }

    #[inline]
    pub fn holds(&self, scope: &impl Scope) -> bool {
        self.evaluate(scope).is_true()
    }
}

#[inline(never)]
fn run(steps: &[Step], scope: &impl Scope) -> Num {
    let math = scope.math();
    let mut stack = SmallVec::<[Num; 16]>::new();
    let mut value = Num::ZERO;
    let mut rest = steps.iter();
    while let Some(step) = rest.next() {
        value = match *step {
            Step::Push => {
                stack.push(value);
                value
            }
            Step::Const(constant) => constant,
            Step::Current(who, attribute) => scope.current(who, attribute),
            Step::Load(ref load) => scope.load(load),
            Step::Read(ref read) => scope.read(read),
            Step::Then(ref then) => then.apply(value, math),
            Step::With(binary, constant) => binary.apply(value, constant, math),
            Step::Unary(unary) => unary.apply(value, scope),
            Step::Curve(curve) => scope.library().curves[usize::from(curve)].at(value, math),
            Step::Binary(binary) => binary.apply(stack.pop().unwrap_or_default(), value, math),
            Step::Clamp => {
                let low = stack.pop().unwrap_or_default();
                stack.pop().unwrap_or_default().min(value).max(low)
            }
            Step::Call { function, arguments } => {
                stack.extend((arguments > 0).then_some(value));
                let first = stack.len() - usize::from(arguments);
                let result =
                    (scope.library().functions[usize::from(function)].body)(&stack[first..]);
                stack.truncate(first);
                result
            }
            Step::Jump(target) => {
                rest = steps[target as usize..].iter();
                value
            }
            Step::JumpUnless(target) => {
                if !value.is_true() {
                    rest = steps[target as usize..].iter();
                }
                stack.pop().unwrap_or_default()
            }
        };
    }
    value
}

impl Then {
    #[inline(always)]
    fn apply(&self, value: Num, math: &Arithmetic) -> Num {
        match *self {
            Self::Add(constant) => math.add(value, constant),
            Self::SubtractFrom(constant) => math.sub(constant, value),
            Self::Multiply(constant) => math.mul(value, constant),
            Self::DivideBy(constant) => math.div(value, constant),
            Self::Compare { low, high, inside } => {
                ((low..=high).contains(&value.on_grid()) == inside).into()
            }
        }
    }
}

impl Unary {
    #[inline(never)]
    fn apply(self, x: Num, scope: &impl Scope) -> Num {
        let math = scope.math();
        match self {
            Self::Negate => math.sub(Num::ZERO, x),
            Self::Not => (!x.is_true()).into(),
            Self::Truth => x.is_true().into(),
            Self::Abs => math.abs(x),
            Self::Floor => math.floor(x),
            Self::Ceil => math.ceil(x),
            Self::Round => math.round(x),
            Self::Sqrt => x.sqrt(),
            Self::Ticks => math.div(x, Num::from_count(scope.library().tick_rate.into())),
        }
    }
}

impl Binary {
    #[inline]
    fn apply(self, a: Num, b: Num, math: &Arithmetic) -> Num {
        match self {
            Self::Add => math.add(a, b),
            Self::Subtract => math.sub(a, b),
            Self::Multiply => math.mul(a, b),
            Self::Divide => math.div(a, b),
            Self::Less => (a.on_grid() < b.on_grid()).into(),
            Self::LessOrEqual => (a.on_grid() <= b.on_grid()).into(),
            Self::Greater => (a.on_grid() > b.on_grid()).into(),
            Self::GreaterOrEqual => (a.on_grid() >= b.on_grid()).into(),
            Self::Equal => (a.on_grid() == b.on_grid()).into(),
            Self::NotEqual => (a.on_grid() != b.on_grid()).into(),
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Pow => math.pow(a, b),
        }
    }
}
