//! Turns postfix code into the fewer, larger steps that the evaluator runs.
//!
//! The evaluator keeps the latest value in a register, and only values that wait for a second operand
//! on a stack. An operator with a constant operand is one step, so `-source.Strength / 10` is three
//! steps that touch no stack. Each step gives the same bits, and reports the same faults, as the
//! instructions that it stands for.

use alloc::{boxed::Box, vec, vec::Vec};

use core::num::NonZeroU32;

use super::{
    code::{Binary, Fact, Load, Op, Read, Unary},
    party::{List, Who},
};
use crate::{
    id::{AttributeId, DataId},
    num::Num,
};

#[derive(Clone, Debug, PartialEq)]
#[repr(u8)]
pub(super) enum Step {
    /// These six give a new value, and put the one before it on the stack.
    Const(Num),
    Current(Who, AttributeId),
    Data(DataId),
    Let(u16),
    Load(Box<Load>),
    Read(Box<Read>),

    Then(Then),
    /// Any other operator with a constant on its right.
    With(Binary, Num),
    Unary(Unary),
    Curve(u16),

    /// These take their earlier operands from the stack.
    Binary(Binary),
    Clamp,
    Call {
        function: u16,
        arguments: u8,
    },

    /// Goes on at this step.
    Jump(u32),
    /// Takes the latest value as a condition, and jumps if it is false.
    JumpUnless(u32),

    Bind(u16),
    /// This and the next two give a new value too.
    Local(u16),
    /// A read or a load that names a local.
    OfPicked(Box<Op>),
    Sum(Box<(List, Box<[Step]>)>),
    Pick(Box<List>),
    Dice,
}

/// The most common operators, each with its constant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Then {
    Add(Num),
    SubtractFrom(Num),
    Multiply(Num),
    /// By a whole number above 0, which the processor can do by itself.
    DivideBy(NonZeroU32),
    /// Whether the value is from `low` to `high`; or the opposite.
    Compare {
        low: Num,
        high: Num,
        inside: bool,
    },
}

/// The steps, and the most values that they hold at once.
pub(super) fn steps(ops: &[Op]) -> (Box<[Step]>, usize) {
    let fused = fuse(ops);
    let (mut steps, mut starts) = (Vec::new(), Vec::new());
    // How many values are on the stack or in the register.
    let (mut held, mut most) = (0_usize, 0);
    for (place, (op, fused)) in ops.iter().zip(fused).enumerate() {
        starts.push(steps.len() as u32);
        let target = |count: u16| (place + 1 + usize::from(count)) as u32;
        let (step, taken, given) = match (fused, op) {
            (Fused::Absorbed, _) => continue,
            (Fused::Into(step), _) => (step, 1, 1),
            (_, &Op::Sum(list, length)) => {
                let (term, depth) = self::steps(&ops[place + 1..][..length.into()]);
                most = most.max(held + depth + 2);
                (Step::Sum(Box::new((list, term))), 0, 1)
            }
            (_, Op::Pick(list)) => (Step::Pick(Box::new(*list)), 1, 1),
            (_, Op::Bind(local)) => (Step::Bind(*local), 1, 0),
            (_, Op::Local(local)) => (Step::Local(*local), 0, 1),
            (_, Op::Dice) => (Step::Dice, 2, 1),
            _ if op.parties().any(|it| matches!(it.who, Who::Local(_))) => {
                (Step::OfPicked(Box::new(op.clone())), 0, 1)
            }
            (_, Op::Const(value)) => (Step::Const(*value), 0, 1),
            (_, Op::Load(Load::Data(name))) => (Step::Data(*name), 0, 1),
            (_, Op::Load(Load::Let(place))) => (Step::Let(*place), 0, 1),
            (_, Op::Load(load)) => (Step::Load(Box::new(load.clone())), 0, 1),
            (_, &Op::Read(Read { who, route, fact: Fact::Current(id) })) if route.is_empty() => {
                (Step::Current(who, id), 0, 1)
            }
            (_, Op::Read(read)) => (Step::Read(Box::new(read.clone())), 0, 1),
            (_, Op::Unary(Unary::Negate)) => (Step::Then(Then::SubtractFrom(Num::ZERO)), 1, 1),
            (_, Op::Unary(unary)) => (Step::Unary(*unary), 1, 1),
            (_, Op::Curve(curve)) => (Step::Curve(*curve), 1, 1),
            (_, Op::Binary(binary)) => (Step::Binary(*binary), 2, 1),
            (_, Op::Clamp) => (Step::Clamp, 3, 1),
            (_, &Op::Call { function, arguments }) => {
                (Step::Call { function, arguments }, arguments.into(), 1)
            }
            // The value that it carries is counted again where it lands.
            (_, Op::Skip(count)) => (Step::Jump(target(*count)), 1, 0),
            (_, Op::SkipUnless(count)) => (Step::JumpUnless(target(*count)), 1, 0),
        };
        steps.push(step);
        held = held.saturating_sub(taken) + given;
        most = most.max(held);
    }
    starts.push(steps.len() as u32);
    for step in &mut steps {
        if let Step::Jump(target) | Step::JumpUnless(target) = step {
            *target = starts[*target as usize];
        }
    }
    (steps.into(), most)
}

#[derive(Clone)]
enum Fused {
    No,
    /// A constant that has become part of its operator, or a part of a sum's term.
    Absorbed,
    Into(Step),
}

/// Finds the operators that have a constant operand, by running the code on a stack that holds only
/// which constants there are.
fn fuse(ops: &[Op]) -> Vec<Fused> {
    let mut fused = vec![Fused::No; ops.len()];
    let mut stack: Vec<Option<(usize, Num)>> = Vec::new();
    let mut branches_meet = vec![false; ops.len() + 1];
    let mut rest = ops.iter().enumerate();
    while let Some((place, op)) = rest.next() {
        if let Some(top) = stack.last_mut().filter(|_| branches_meet[place]) {
            *top = None;
        }
        let mut take = |count: usize| stack.truncate(stack.len().saturating_sub(count));
        match *op {
            Op::Const(value) => {
                stack.push(Some((place, value)));
                continue;
            }
            Op::Skip(count) => {
                branches_meet[place + 1 + usize::from(count)] = true;
                take(1);
                continue;
            }
            Op::SkipUnless(_) | Op::Bind(_) => {
                take(1);
                continue;
            }
            Op::Sum(_, length) => {
                rest.by_ref().take(length.into()).for_each(|it| fused[it.0] = Fused::Absorbed);
            }
            Op::Load(_) | Op::Read(_) | Op::Local(_) => {}
            Op::Unary(_) | Op::Curve(_) | Op::Pick(_) => take(1),
            Op::Dice => take(2),
            Op::Clamp => take(3),
            Op::Call { arguments, .. } => take(arguments.into()),
            Op::Binary(binary) => {
                let (right, left) = (stack.pop().flatten(), stack.pop().flatten());
                let right = right.map(|(at, value)| (at, with_right(binary, value)));
                let left = || left.and_then(|(at, value)| Some((at, with_left(binary, value)?)));
                if let Some((constant, step)) = right.or_else(left) {
                    (fused[constant], fused[place]) = (Fused::Absorbed, Fused::Into(step));
                }
            }
        }
        stack.push(None);
    }
    fused
}

fn with_right(binary: Binary, value: Num) -> Step {
    let compare = |low, high, inside| Step::Then(Then::Compare { low, high, inside });
    // Comparisons are on the grid, so these are the least and the greatest numbers equal to the constant.
    let (least, most) = value.grid_cell();
    match binary {
        Binary::Add => Step::Then(Then::Add(value)),
        Binary::Multiply => Step::Then(Then::Multiply(value)),
        Binary::Divide if let Some(whole) = value.as_positive_whole() => {
            Step::Then(Then::DivideBy(whole))
        }
        Binary::Less => compare(least, Num::MAX, false),
        Binary::LessOrEqual => compare(Num::MIN, most, true),
        Binary::Greater => compare(Num::MIN, most, false),
        Binary::GreaterOrEqual => compare(least, Num::MAX, true),
        Binary::Equal => compare(least, most, true),
        Binary::NotEqual => compare(least, most, false),
        Binary::Subtract
        | Binary::Divide
        | Binary::Min
        | Binary::Max
        | Binary::Pow
        | Binary::Mod => Step::With(binary, value),
    }
}

fn with_left(binary: Binary, value: Num) -> Option<Step> {
    match binary {
        Binary::Subtract => Some(Step::Then(Then::SubtractFrom(value))),
        Binary::Add | Binary::Multiply | Binary::Min | Binary::Max => {
            Some(with_right(binary, value))
        }
        _ => None,
    }
}
