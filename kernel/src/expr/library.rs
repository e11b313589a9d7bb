//! What every expression of a rule set can call: curves and the game's functions.

use alloc::{boxed::Box, vec::Vec};

use super::Function;
use crate::num::{Arithmetic, Num};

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
    pub step: bool,
}

impl Curve {
    pub fn at(&self, x: Num, math: &Arithmetic) -> Num {
        // A step is a comparison, so it is taken on the grid: 0.1 × 30 has reached the point at 3.
        let reached = |point: &(Num, Num)| match self.step {
            true => point.0.on_grid() <= x.on_grid(),
            false => point.0 <= x,
        };
        let after = self.points.partition_point(reached);
        let (x0, y0) = self.points[after.saturating_sub(1)];
        match self.points.get(after) {
            Some(&(x1, y1)) if after > 0 && !self.step => {
                let rise = math.mul(math.sub(y1, y0), math.sub(x, x0));
                math.add(y0, math.div(rise, math.sub(x1, x0)))
            }
            _ => y0,
        }
    }
}
