//! Runs compiled expressions.

use smallvec::SmallVec;

use super::{Binary, Expr, Library, Load, Op, Read, Unary};
use crate::num::{Arithmetic, Num};

/// The world as one expression sees it.
pub(crate) trait Scope {
    fn library(&self) -> &Library;
    fn math(&self) -> &Arithmetic;
    fn load(&self, load: &Load) -> Num;
    fn read(&self, read: &Read) -> Num;
}

impl Expr {
    #[inline]
    pub fn evaluate(&self, scope: &impl Scope) -> Num {
        match self {
            Self::Const(value) => *value,
            Self::Code(ops) => run(ops, scope),
        }
    }

    #[inline]
    pub fn holds(&self, scope: &impl Scope) -> bool {
        self.evaluate(scope).is_true()
    }
}

/// The top of the stack is kept in `top`, so most instructions touch no memory.
fn run(ops: &[Op], scope: &impl Scope) -> Num {
    let math = scope.math();
    let mut below = SmallVec::<[Num; 16]>::new();
    let mut top = Num::ZERO;
    let mut next = 0;
    while let Some(op) = ops.get(next) {
        next += 1;
        top = match op {
            Op::Const(value) => {
                below.push(top);
                *value
            }
            Op::Load(load) => {
                below.push(top);
                scope.load(load)
            }
            Op::Read(read) => {
                below.push(top);
                scope.read(read)
            }
            Op::Unary(unary) => unary.apply(top, scope),
            Op::Binary(binary) => binary.apply(below.pop().unwrap_or_default(), top, math),
            Op::Clamp => {
                let low = below.pop().unwrap_or_default();
                below.pop().unwrap_or_default().min(top).max(low)
            }
            Op::Curve(curve) => scope.library().curves[usize::from(*curve)].at(top, math),
            Op::Call { function, arguments } => {
                below.push(top);
                let first = below.len() - usize::from(*arguments);
                let body = &scope.library().functions[usize::from(*function)].body;
                let result = body(&below[first..]);
                below.truncate(first);
                result
            }
            Op::Skip(count) => {
                next += usize::from(*count);
                top
            }
            Op::SkipUnless(count) => {
                if !top.is_true() {
                    next += usize::from(*count);
                }
                below.pop().unwrap_or_default()
            }
        };
    }
    top
}

impl Unary {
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
