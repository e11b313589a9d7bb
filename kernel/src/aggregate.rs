//! How modifiers combine into one value.

use smallvec::SmallVec;

use crate::{
    keyword::Operation,
    num::{Arithmetic, Num, wide},
};

/// The last channel.
pub(crate) const LAST_CHANNEL: u8 = 9;

/// One modifier's magnitude, scaled by its stacks.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Term {
    pub magnitude: Num,
    pub group: Option<u16>,
    pub channel: u8,
    pub operation: Operation,
}

impl Term {
    /// Of two in one group, the one with the lesser weakness counts.
    pub fn weakness(self) -> u64 {
        let strength = match self.operation {
            Operation::Override => 0,
            Operation::AtLeast => self.magnitude.to_bits().abs_diff(i64::MIN),
            Operation::AtMost => self.magnitude.to_bits().abs_diff(i64::MAX),
            operation => self.magnitude.to_bits().abs_diff(operation.neutral().to_bits()),
        };
        u64::MAX - strength
    }
}

/// Always in application order.
pub(crate) type Terms = SmallVec<[Term; 8]>;

/// The least and the greatest value that an attribute may have now.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounds {
    min: Num,
    max: Num,
}

impl Bounds {
    #[inline]
    pub fn new(min: Option<Num>, max: Option<Num>) -> Self {
        Self { min: min.unwrap_or(Num::MIN), max: max.unwrap_or(Num::MAX) }
    }

    /// `min` wins over `max`.
    #[inline]
    pub fn hold(self, value: Num) -> Num {
        value.min(self.max).max(self.min)
    }
}

impl Operation {
    pub(crate) fn neutral(self) -> Num {
        match self {
            Self::Multiply | Self::Divide | Self::Compound => Num::ONE,
            Self::Add | Self::AddFinal | Self::Override | Self::AtLeast | Self::AtMost => Num::ZERO,
        }
    }

    /// Whether it is `at_least` or `at_most`.
    pub(crate) fn is_bound(self) -> bool {
        matches!(self, Self::AtLeast | Self::AtMost)
    }

    /// What `stacks` of `magnitude` amount to.
    #[inline]
    pub(crate) fn scale(self, magnitude: Num, stacks: u32, math: &Arithmetic) -> Num {
        if stacks == 1 { magnitude } else { self.scale_many(magnitude, stacks, math) }
    }

    #[inline(never)]
    fn scale_many(self, magnitude: Num, stacks: u32, math: &Arithmetic) -> Num {
        let bias = self.neutral();
        match self {
            Self::Override | Self::AtLeast | Self::AtMost => magnitude,
            Self::Compound => math.power(magnitude, stacks),
            _ => math.add(bias, math.narrow(wide(math.sub(magnitude, bias)) * i128::from(stacks))),
        }
    }

    /// A base after one entry of an execution. There is no bias here.
    #[inline]
    pub(crate) fn execute(self, base: Num, magnitude: Num, math: &Arithmetic) -> Num {
        if self == Self::Add {
            math.add(base, magnitude)
        } else {
            self.execute_any(base, magnitude, math)
        }
    }

    #[inline(never)]
    fn execute_any(self, base: Num, magnitude: Num, math: &Arithmetic) -> Num {
        match self {
            Self::Add | Self::AddFinal => math.add(base, magnitude),
            Self::Multiply | Self::Compound => math.mul(base, magnitude),
            Self::Divide => math.try_div(base, magnitude).unwrap_or(base),
            Self::AtLeast => base.max(magnitude),
            Self::AtMost => base.min(magnitude),
            Self::Override => magnitude,
        }
    }
}

/// The places, rising, of the terms that lose to another of their group.
pub(crate) fn outranked(terms: &[Term]) -> SmallVec<[usize; 8]> {
    let mut ranks = SmallVec::<[_; 8]>::new();
    for (place, term) in terms.iter().enumerate() {
        if let Some(group) = term.group {
            ranks.push(((term.channel, term.operation, group), term.weakness(), place));
        }
    }
    ranks.sort_unstable();
    let losers = ranks.windows(2).filter(|pair| pair[0].0 == pair[1].0);
    let mut places: SmallVec<_> = losers.map(|pair| pair[1].2).collect();
    places.sort_unstable();
    places
}

/// Runs `base` through each channel that the terms use.
#[inline]
pub(crate) fn aggregate(base: Num, terms: &mut Terms, math: &Arithmetic) -> Num {
    let (mut channels, mut grouped) = (0_u16, false);
    for term in terms.iter() {
        channels |= 1 << term.channel;
        grouped |= term.group.is_some();
    }
    if grouped {
        drop_outranked(terms);
    }
    let mut value = base;
    while channels != 0 {
        value = channel(value, channels.trailing_zeros() as u8, terms, math);
        channels &= channels - 1;
    }
    value
}

pub(crate) fn drop_outranked(terms: &mut Terms) {
    let mut losers = outranked(terms).into_iter().peekable();
    let mut places = 0..;
    terms.retain(|_| losers.next_if_eq(&places.next().unwrap_or_default()).is_none());
}

/// `(x + Σ add) × (1 + Σ(multiply − 1)) ÷ (1 + Σ(divide − 1)) × Π compound + Σ add_final`, or the first
/// override; then the tightest `at_most` and `at_least`.
///
/// Each sum is taken wide and saturates once, so the order of its terms cannot matter.
#[inline]
pub(crate) fn channel(x: Num, channel: u8, terms: &[Term], math: &Arithmetic) -> Num {
    let one = wide(Num::ONE);
    let (mut sum, mut factor, mut divisor, mut last) = (wide(x), one, one, 0);
    let (mut compounds, mut overridden, mut bounds) = (false, None, Bounds::new(None, None));
    let terms = terms.iter().filter(|term| term.channel == channel);
    for term in terms.clone() {
        let magnitude = wide(term.magnitude);
        match term.operation {
            Operation::Add => sum += magnitude,
            Operation::Multiply => factor += magnitude - one,
            Operation::Divide => divisor += magnitude - one,
            Operation::Compound => compounds = true,
            Operation::AddFinal => last += magnitude,
            Operation::Override => overridden = overridden.or(Some(term.magnitude)),
            Operation::AtLeast => bounds.min = bounds.min.max(term.magnitude),
            Operation::AtMost => bounds.max = bounds.max.min(term.magnitude),
        }
    }
    if let Some(value) = overridden {
        return bounds.hold(value);
    }
    let mut value = math.mul(math.narrow(sum), math.narrow(factor));
    if divisor != one {
        value = math.try_div(value, math.narrow(divisor)).unwrap_or(value);
    }
    if compounds {
        let factors = terms.filter(|term| term.operation == Operation::Compound);
        value = factors.fold(value, |value, term| math.mul(value, term.magnitude));
    }
    bounds.hold(math.narrow(wide(value) + last))
}
