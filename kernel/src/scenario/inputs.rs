//! What can change an invariant's answer for an entity that nothing has written to.
//!
//! Nearly all that an invariant reads is in the records of its target, or of those that it looks at. The rest is found here, in its
//! code: the globals and features that all entities share, and `remaining`, which falls as time passes.

use alloc::vec::Vec;

use super::{
    scope::TestScope,
    script::{Invariant, Probe},
};
use crate::{
    expr::{Binary, Expr, Fact, Load, Op, Read, Scope},
    num::{Num, wide},
};

/// Two numbers this far apart are unequal on the grid too, where comparisons are made.
const APART: Num = Num::ten_thousandths(2);

pub(super) struct OutsideInputs<'a> {
    shared: Vec<&'a Load>,
    countdowns: Vec<Countdown<'a>>,
    /// Whether it may read a `remaining` of the members of a list, which only the whole code can find.
    times_members: bool,
}

/// One `remaining(…)`.
struct Countdown<'a> {
    remaining: &'a Read,
    /// What it is compared with, if that is its only use, as in `remaining(target, Stun) <= 2`.
    threshold: Option<Expr>,
}

/// Where an instruction gets its value from.
enum Origin<'a> {
    /// It only works on values that others have pushed.
    Stack,
    /// A constant, or an entity's own records.
    Own,
    Shared(&'a Load),
    Time(&'a Read),
}

/// No match here has a `_` arm: whatever the language gains must be placed, or its changes are missed.
fn origin<'a>(op: &'a Op, probes: &[Probe]) -> Origin<'a> {
    match op {
        Op::Const(_) => Origin::Own,
        Op::Read(read) => read_origin(read),
        Op::Load(load) => load_origin(load, probes),
        Op::Unary(_) | Op::Binary(_) | Op::Clamp | Op::Curve(_) | Op::Call { .. } => Origin::Stack,
        Op::Skip(_) | Op::SkipUnless(_) => Origin::Stack,
        Op::Bind(_) | Op::Local(_) | Op::Pick(_) | Op::Sum(..) | Op::Dice => Origin::Stack,
    }
}

fn read_origin(read: &Read) -> Origin<'_> {
    use Fact::*;
    match read.fact {
        Current(_) | Base(_) | Bonus(_) | Upto(..) | Has(_) | Count(_) | Stacks(..) => Origin::Own,
        Size(_) | Qualified(_) => Origin::Own,
        Remaining(..) => Origin::Time(read),
    }
}

fn load_origin<'a>(load: &'a Load, probes: &[Probe]) -> Origin<'a> {
    use Load::{Channel, Data, Heard, Let, Level, New, Old, Random, Snapshot, Stacks, TimeLeft};
    match *load {
        Load::Global(_) => Origin::Shared(load),
        Load::Same(..) | Load::Exists(_) | Load::Entity(_) | Load::Index | Load::TargetCount => {
            Origin::Own
        }
        Load::Probe(place) => match probes[usize::from(place)] {
            Probe::Instances(..) | Probe::Running(..) => Origin::Own,
            Probe::Feature(..) | Probe::Events(..) => Origin::Shared(load),
        },
        // An invariant has no script, effect, ability or message at hand, and cannot use these.
        Load::Time => Origin::Own,
        Level | Stacks | TimeLeft | Data(_) | Let(_) | Snapshot(_) | Old | New | Heard(_)
        | Channel(_) | Random => Origin::Own,
    }
}

/// What the code that follows a value compares it with, unless that changes with time too.
fn threshold(following: &[Op], probes: &[Probe]) -> Option<Expr> {
    use Binary::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
    let [operand, Op::Binary(operator), ..] = following else { return None };
    let compares =
        matches!(operator, Less | LessOrEqual | Greater | GreaterOrEqual | Equal | NotEqual);
    let is_steady = matches!(origin(operand, probes), Origin::Own | Origin::Shared(_));
    (compares && is_steady).then(|| Expr::new([operand.clone()].into(), Default::default()))
}

impl<'a> OutsideInputs<'a> {
    pub fn of(Invariant { holds, probes, .. }: &'a Invariant) -> Self {
        let (mut shared, mut countdowns) = (Vec::new(), Vec::new());
        for (place, op) in holds.ops().iter().enumerate() {
            match origin(op, probes) {
                Origin::Stack | Origin::Own => {}
                Origin::Shared(load) => shared.push(load),
                Origin::Time(remaining) => {
                    let threshold = threshold(&holds.ops()[place + 1..], probes);
                    countdowns.push(Countdown { remaining, threshold });
                }
            }
        }
        let has_members = holds.ops().iter().any(|op| matches!(op, Op::Bind(_) | Op::Sum(..)));
        Self { times_members: has_members && !countdowns.is_empty(), shared, countdowns }
    }

    pub fn has_shared(&self) -> bool {
        !self.shared.is_empty()
    }

    /// The present values of those that all entities share.
    pub fn shared_values(&self, scope: &TestScope) -> impl Iterator<Item = Num> {
        self.shared.iter().map(|load| scope.load(load))
    }

    /// How many ticks may pass, at least one, before time alone can change the answer for the
    /// scope's target; `None` if it never can. The scope has the traces of that answer.
    pub fn ticks_to_change(&self, scope: &TestScope) -> Option<u64> {
        // The code takes the same branches for as long as what it has read stays the same.
        if !scope.traces.has_read_time.get() {
            return None;
        }
        if self.times_members {
            return Some(1);
        }
        self.countdowns.iter().filter_map(|countdown| countdown.ticks_to_change(scope)).min()
    }
}

impl Countdown<'_> {
    fn ticks_to_change(&self, scope: &TestScope) -> Option<u64> {
        let seconds = Some(scope.read(self.remaining)).filter(|&seconds| seconds != Num::ZERO)?;
        let Some(threshold) = &self.threshold else { return Some(1) };
        // It only falls, so the comparison stays as it is until the two meet, and after they have parted.
        let lead = wide(seconds) - wide(threshold.evaluate(scope));
        let ticks = ((lead - wide(APART)) * i128::from(scope.library().tick_rate)) >> 32;
        (lead > -wide(APART)).then(|| ticks.max(1) as u64)
    }
}
