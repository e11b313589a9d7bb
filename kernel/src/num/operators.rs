//! A number's operators, for games. The simulation uses `Arithmetic`, which reports what went wrong.

use core::{cmp::Ordering, iter::Sum, ops};

use super::{Arithmetic, Num, wide};

macro_rules! operators {
    ($($op:ident $method:ident $assign_op:ident $assign:ident),*) => {$(
        impl ops::$op for Num {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                Arithmetic::default().$method(self, other)
            }
        }

        impl ops::$op<i32> for Num {
            type Output = Self;

            #[inline]
            fn $method(self, whole: i32) -> Self {
                ops::$op::$method(self, Self::from_int(whole))
            }
        }

        impl ops::$assign_op for Num {
            #[inline]
            fn $assign(&mut self, other: Self) {
                *self = ops::$op::$method(*self, other);
            }
        }

        impl ops::$assign_op<i32> for Num {
            #[inline]
            fn $assign(&mut self, whole: i32) {
                *self = ops::$op::$method(*self, whole);
            }
        }
    )*};
}

operators!(
    Add add AddAssign add_assign,
    Sub sub SubAssign sub_assign,
    Mul mul MulAssign mul_assign,
    Div div DivAssign div_assign
);

impl ops::Neg for Num {
    type Output = Self;

    fn neg(self) -> Self {
        Self::ZERO - self
    }
}

impl PartialEq<i32> for Num {
    fn eq(&self, whole: &i32) -> bool {
        *self == Self::from_int(*whole)
    }
}

impl PartialOrd<i32> for Num {
    fn partial_cmp(&self, whole: &i32) -> Option<Ordering> {
        Some(self.cmp(&Self::from_int(*whole)))
    }
}

/// Saturates once, at the end, so the order of the terms cannot matter.
impl Sum for Num {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        Arithmetic::default().narrow(terms.map(wide).sum())
    }
}
