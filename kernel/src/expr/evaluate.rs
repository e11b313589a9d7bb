//! Runs compiled expressions.

use alloc::boxed::Box;

use smallvec::SmallVec;

use super::{
    code::{Binary, Fact, Load, Op, Read, Unary},
    library::Library,
    party::{List, Party, Who},
    steps::{Step, Then, steps},
};
use crate::{
    id::{AttributeId, DataId, Entity},
    num::{Arithmetic, Num, wide},
    place::Place,
};

/// The most dice in one `roll`.
pub(crate) const MOST_DICE: u32 = 1_000;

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
    /// The most values that the steps hold at once, and their locals.
    depth: usize,
    ops: Box<[Op]>,
    at: Place,
}

/// An expression that takes one operand through operators with constants, such as
/// `10 + 0.3 * source.Power` or `data.Left <= 0`. It needs no stack.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Chain {
    pub operand: Operand,
    links: Box<[Then]>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Operand {
    /// A current value of the source, or else of the target.
    Attribute {
        of_source: bool,
        attribute: AttributeId,
    },
    Data(DataId),
    Let(u16),
    Load(Box<Load>),
}

impl Chain {
    fn of(steps: &[Step]) -> Option<Self> {
        let (first, rest) = steps.split_first()?;
        let operand = match *first {
            Step::Current(who @ (Who::Source | Who::Target), attribute) => {
                Operand::Attribute { of_source: who == Who::Source, attribute }
            }
            Step::Data(name) => Operand::Data(name),
            Step::Let(place) => Operand::Let(place),
            Step::Load(ref load) => Operand::Load(load.clone()),
            _ => return None,
        };
        let links =
            rest.iter().map(|step| if let Step::Then(then) = step { Some(*then) } else { None });
        Some(Self { operand, links: links.collect::<Option<_>>()? })
    }

    /// For a comparison such as `target.Health <= 0`, a value of the attribute above which it is false.
    pub fn holds_only_up_to(&self) -> Option<Num> {
        match *self.links {
            [Then::Compare { low: _, high, inside: true }] => Some(high),
            [Then::Compare { low, high: Num::MAX, inside: false }] => Some(low),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn apply(&self, mut value: Num, math: &Arithmetic) -> Num {
        for link in &self.links {
            value = link.apply(value, math);
        }
        value
    }
}

/// The world as one expression sees it.
pub(crate) trait Scope {
    fn library(&self) -> &Library;
    fn math(&self) -> &Arithmetic;
    fn load(&self, load: &Load) -> Num;
    fn read(&self, read: &Read) -> Num;

    /// This and the next two are the most common, and a scope may answer them more quickly.
    fn datum(&self, name: DataId) -> Num {
        self.load(&Load::Data(name))
    }

    fn let_value(&self, place: u16) -> Num {
        self.load(&Load::Let(place))
    }

    fn current(&self, who: Who, attribute: AttributeId) -> Num {
        self.read(&Read::of(who, Fact::Current(attribute)))
    }

    /// As [`nth`](super::nth). This and the rest are for a scope that has entities.
    fn member(&self, _list: List, _place: i32) -> Entity {
        Entity::NOBODY
    }

    /// Adds the term for each member, in a scope that has that one as its target.
    fn add_up(&self, _list: List, _sum: &mut Sum<'_>) {}

    /// Both counts are at least 1.
    fn dice(&self, _count: u32, _sides: u32) -> u64 {
        0
    }
}

/// A `sum` while it is worked out.
pub(crate) struct Sum<'a> {
    term: &'a [Step],
    slots: &'a mut [Num],
    total: i128,
}

impl Sum<'_> {
    pub fn add(&mut self, scope: &impl Scope) {
        self.total += wide(run(self.term, self.slots, scope));
    }
}

impl Expr {
    pub fn new(ops: Box<[Op]>, at: Place) -> Self {
        let (steps, depth) = steps(&ops);
        let locals =
            ops.iter().filter_map(|op| if let Op::Bind(it) = op { Some(it) } else { None });
        let depth = depth + locals.max().map_or(0, |&last| usize::from(last) + 1);
        Self::Code(Box::new(Code { chain: Chain::of(&steps), steps, depth, ops, at }))
    }

    /// The instructions; a constant has none.
    pub fn ops(&self) -> &[Op] {
        match self {
            Self::Const(_) => &[],
            Self::Code(code) => &code.ops,
        }
    }

    /// The entities that it names, as they are called outside any sum. Members are left out.
    pub fn parties(&self) -> impl Iterator<Item = Party> {
        let mut ends = SmallVec::<[usize; 4]>::new();
        self.ops().iter().enumerate().flat_map(move |(place, op)| {
            ends.retain(|end| *end >= place);
            let sums = ends.len();
            if let Op::Sum(_, length) = *op {
                ends.push(place + usize::from(length));
            }
            op.parties().filter_map(move |party| match (party.who, sums) {
                (Who::Outer, 1) => Some(Party { who: Who::Target, ..party }),
                (Who::Target | Who::Outer, 1..) => None,
                _ => Some(party),
            })
        })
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

    #[inline(never)]
    pub fn evaluate(&self, scope: &impl Scope) -> Num {
        match self {
            Self::Const(value) => *value,
            Self::Code(code) => code.evaluate(scope),
        }
    }

    #[inline]
    pub fn holds(&self, scope: &impl Scope) -> bool {
        self.evaluate(scope).is_true()
    }
}

impl Code {
    #[inline(always)]
    pub fn evaluate(&self, scope: &impl Scope) -> Num {
        self.blaming(
            scope.math(),
            #[inline(always)]
            || self.value(scope),
        )
    }

    /// The value of a chain whose operand can be had without a scope.
    #[inline(always)]
    pub fn evaluate_chain(
        &self,
        math: &Arithmetic,
        operand: impl FnOnce(&Operand) -> Option<Num>,
    ) -> Option<Num> {
        let chain = self.chain.as_ref()?;
        let value = operand(&chain.operand)?;
        Some(self.blaming(
            math,
            #[inline(always)]
            || chain.apply(value, math),
        ))
    }

    /// Lays the faults of `work` at this code's place.
    #[inline(always)]
    fn blaming(&self, math: &Arithmetic, work: impl FnOnce() -> Num) -> Num {
        let before = math.faults();
        let value = work();
        if math.faults() != before {
            math.blame(before, self.at);
        }
        value
    }

    #[inline(always)]
    fn value(&self, scope: &impl Scope) -> Num {
        const SHALLOW: usize = 5;
        let Some(chain) = &self.chain else {
            return match self.depth <= SHALLOW {
                true => run(&self.steps, &mut [Num::ZERO; SHALLOW + 1], scope),
                false => self.evaluate_deep(scope),
            };
        };
        let value = match chain.operand {
            Operand::Attribute { of_source, attribute } => {
                scope.current(if of_source { Who::Source } else { Who::Target }, attribute)
            }
            Operand::Data(name) => scope.datum(name),
            Operand::Let(place) => scope.let_value(place),
            Operand::Load(ref load) => scope.load(load),
        };
        chain.apply(value, scope.math())
    }

    #[cold]
    fn evaluate_deep(&self, scope: &impl Scope) -> Num {
        run(&self.steps, &mut SmallVec::<[_; 24]>::from_elem(Num::ZERO, self.depth + 1), scope)
    }
}

/// The first operand pushes a 0 that nothing uses, so `slots` needs one place more than the depth. The
/// locals are at its end.
#[inline(never)]
fn run(steps: &[Step], slots: &mut [Num], scope: &impl Scope) -> Num {
    let math = scope.math();
    let mut stack = Stack { slots, top: 0 };
    let mut value = Num::ZERO;
    let mut rest = steps.iter();
    while let Some(step) = rest.next() {
        value = match *step {
            Step::Const(constant) => stack.under(value, constant),
            Step::Current(who, attribute) => stack.under(value, scope.current(who, attribute)),
            Step::Data(name) => stack.under(value, scope.datum(name)),
            Step::Let(place) => stack.under(value, scope.let_value(place)),
            Step::Load(ref load) => stack.under(value, scope.load(load)),
            Step::Read(ref read) => stack.under(value, scope.read(read)),
            Step::Then(ref then) => then.apply(value, math),
            Step::With(binary, constant) => binary.apply(value, constant, math),
            Step::Unary(unary) => unary.apply(value, scope),
            Step::Curve(curve) => scope.library().curves[usize::from(curve)].at(value, math),
            Step::Binary(binary) => binary.apply(stack.pop(), value, math),
            Step::Clamp => {
                let low = stack.pop();
                stack.pop().min(value).max(low)
            }
            Step::Call { function, arguments } => {
                stack.push(value);
                stack.top -= usize::from(arguments);
                let arguments = &stack.slots[stack.top..][..arguments.into()];
                let library = scope.library();
                library.functions[usize::from(function)].call(arguments, library, math)
            }
            Step::Jump(target) => {
                rest = steps[target as usize..].iter();
                value
            }
            Step::JumpUnless(target) => {
                if !value.is_true() {
                    rest = steps[target as usize..].iter();
                }
                stack.pop()
            }
            Step::Bind(local) => {
                *stack.local(local) = value;
                stack.pop()
            }
            Step::Local(local) => {
                let argument = *stack.local(local);
                stack.under(value, argument)
            }
            Step::OfPicked(_) | Step::Sum(_) | Step::Pick(_) | Step::Dice => {
                // Lending a copy lets the stack itself stay in registers.
                let mut lent = Stack { slots: &mut *stack.slots, top: stack.top };
                let value = run_rare(step, value, &mut lent, scope);
                stack.top = lent.top;
                value
            }
        };
    }
    value
}

#[cold]
#[inline(never)]
fn run_rare(step: &Step, value: Num, stack: &mut Stack<'_>, scope: &impl Scope) -> Num {
    match step {
        Step::OfPicked(op) => {
            let read = match **op {
                Op::Read(ref read) => {
                    let mut read = Read::of(stack.party(read.party()), read.fact.clone());
                    if let Fact::Stacks(_, from) | Fact::Remaining(_, from) = &mut read.fact {
                        *from = from.map(|it| stack.party(it));
                    }
                    scope.read(&read)
                }
                Op::Load(Load::Same(a, b)) => {
                    scope.load(&Load::Same(stack.party(a), stack.party(b)))
                }
                Op::Load(Load::Exists(party)) => scope.load(&Load::Exists(stack.party(party))),
                Op::Load(Load::Entity(party)) => scope.load(&Load::Entity(stack.party(party))),
                _ => Num::ZERO,
            };
            stack.under(value, read)
        }
        Step::Sum(sum) => {
            let list = stack.list(sum.0);
            stack.push(value);
            let mut sum = Sum { term: &sum.1, slots: &mut stack.slots[stack.top..], total: 0 };
            scope.add_up(list, &mut sum);
            scope.math().narrow(sum.total)
        }
        Step::Pick(list) => scope.member(stack.list(**list), value.on_grid().to_int()).to_number(),
        _ => match (stack.pop().to_count().min(MOST_DICE), value.to_count()) {
            (0, _) | (_, 0) => Num::ZERO,
            (count, sides) => scope.math().narrow(i128::from(scope.dice(count, sides)) << 32),
        },
    }
}

struct Stack<'a> {
    slots: &'a mut [Num],
    top: usize,
}

impl Stack<'_> {
    #[inline(always)]
    fn push(&mut self, value: Num) {
        self.slots[self.top] = value;
        self.top += 1;
    }

    /// Pushes the latest value, and gives the one that takes its place.
    #[inline]
    fn under(&mut self, latest: Num, next: Num) -> Num {
        self.push(latest);
        next
    }

    #[inline]
    fn pop(&mut self) -> Num {
        self.top -= 1;
        self.slots[self.top]
    }

    #[inline]
    fn local(&mut self, local: u16) -> &mut Num {
        &mut self.slots[self.slots.len() - 1 - usize::from(local)]
    }

    /// The same party, without a local.
    fn party(&mut self, party: Party) -> Party {
        let Who::Local(local) = party.who else { return party };
        Party { who: Who::Picked(Entity::from_number(*self.local(local))), ..party }
    }

    fn list(&mut self, list: List) -> List {
        match list {
            List::Targets => list,
            List::Linked(party, link) => List::Linked(self.party(party), link),
        }
    }
}

impl Then {
    #[inline(always)]
    fn apply(&self, value: Num, math: &Arithmetic) -> Num {
        match *self {
            Self::Add(constant) => math.add(value, constant),
            Self::SubtractFrom(constant) => math.sub(constant, value),
            Self::Multiply(constant) => math.mul(value, constant),
            Self::DivideBy(whole) => value.over(whole),
            Self::Compare { low, high, inside } => ((low..=high).contains(&value) == inside).into(),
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
            Self::Exp => math.exp(x),
            Self::Ln => x.ln(),
            Self::Ticks => math.div(x, Num::from_count(scope.library().tick_rate.into())),
        }
    }
}

impl Binary {
    #[inline(always)]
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
            Self::Mod => math.modulo(a, b),
        }
    }
}
