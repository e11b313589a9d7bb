//! What every expression of a rule set can call: curves and the game's functions.

use alloc::{boxed::Box, vec::Vec};

use super::Function;
use crate::num::{Arithmetic, Num, wide};

#[derive(Clone, Debug, Default)]
pub(crate) struct Library {
    /// At least 1.
    pub tick_rate: u32,
    pub curves: Vec<Curve>,
    pub functions: Vec<Function>,
}

#[derive(Clone, Debug)]
pub(crate) struct Curve {
    /// At least one, with `x` strictly rising.
    pub points: Box<[(Num, Num)]>,
    pub interpolation: Interpolation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Interpolation {
    Linear,
    Step,
    Cubic,
}

impl Curve {
    pub fn at(&self, x: Num, math: &Arithmetic) -> Num {
        // A step is a comparison, so it is taken on the grid: 0.1 × 30 has reached the point at 3.
        let reached = |point: &(Num, Num)| match self.interpolation {
            Interpolation::Step => point.0.on_grid() <= x.on_grid(),
            Interpolation::Linear | Interpolation::Cubic => point.0 <= x,
        };
        let after = self.points.partition_point(reached);
        let (x0, y0) = self.points[after.saturating_sub(1)];
        let Some(&(x1, y1)) = self.points.get(after).filter(|_| after > 0) else { return y0 };
        match self.interpolation {
            Interpolation::Step => y0,
            Interpolation::Linear => {
                let rise = math.mul(math.sub(y1, y0), math.sub(x, x0));
                math.add(y0, math.div(rise, math.sub(x1, x0)))
            }
            Interpolation::Cubic => math.narrow(self.cubic(after - 1, x)),
        }
    }

    /// The bits of the Hermite spline from the point at `from` to the next. At each point its slope is
    /// that of the line through the neighbours, and at the ends it is level.
    #[inline(never)]
    fn cubic(&self, from: usize, x: Num) -> i128 {
        // Fractions have as many bits as leave room for a product with ten times the range of a number.
        const BITS: u32 = 56;
        let times = |bits: i128, fraction: i128| (bits * fraction + (1 << (BITS - 1))) >> BITS;
        let point = |place: usize| self.points.get(place).map(|&(x, y)| (wide(x), wide(y)));
        let [(x0, y0), (x1, y1)] = [from, from + 1].map(|it| point(it).unwrap_or_default());
        // What the slope at a point would rise by over this whole segment.
        let rise = |place: usize| match place.checked_sub(1).and_then(point).zip(point(place + 1)) {
            Some((left, right)) => {
                times(right.1 - left.1, ((x1 - x0) << BITS) / (right.0 - left.0))
            }
            None => 0,
        };
        let (d0, d1, dy) = (rise(from), rise(from + 1), y1 - y0);
        let t = ((wide(x) - x0) << BITS) / (x1 - x0);
        let coefficients = [d0 + d1 - 2 * dy, 3 * dy - 2 * d0 - d1, d0, y0];
        coefficients.into_iter().fold(0, |sum, coefficient| times(sum, t) + coefficient)
    }
}
