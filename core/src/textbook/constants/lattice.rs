//! The three levels of what is known of a value.

use std::fmt;

use crate::interpreter::Integer;
use crate::ir::meaning::Arithmetic;

/// What is known of a value. It only ever moves down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lattice {
    /// ⊤: nothing that can run has given it a value yet.
    Top,
    /// It is always this.
    Constant(Integer),
    /// ⊥: it is not known to be a constant.
    Bottom,
}

impl Lattice {
    /// What is known of a value that may be either.
    pub fn meet(self, other: Self) -> Self {
        match (self, other) {
            (Self::Top, known) | (known, Self::Top) => known,
            _ if self == other => self,
            _ => Self::Bottom,
        }
    }

    /// The result of arithmetic. One operand may decide it, as 0 does in `⊥ × 0`.
    pub(super) fn compute(self, arithmetic: Arithmetic, other: Self) -> Self {
        let absorbing = match arithmetic {
            Arithmetic::Multiply | Arithmetic::And => Some(0),
            Arithmetic::Or | Arithmetic::OrDisjoint => Some(-1),
            _ => None,
        };
        match (self, other) {
            (Self::Constant(known), Self::Bottom) | (Self::Bottom, Self::Constant(known))
                if Some(known.number) == absorbing =>
            {
                Self::Constant(known)
            }
            _ => self.combine(other, |left, right| left.compute(arithmetic, right)),
        }
    }

    /// The result of an operation on two values. `fold` gives none where that is undefined.
    pub(super) fn combine(
        self,
        other: Self,
        fold: impl Fn(Integer, Integer) -> Option<Integer>,
    ) -> Self {
        match (self, other) {
            (Self::Top, _) | (_, Self::Top) => Self::Top,
            (Self::Bottom, _) | (_, Self::Bottom) => Self::Bottom,
            (Self::Constant(left), Self::Constant(right)) => {
                fold(left, right).map_or(Self::Bottom, Self::Constant)
            }
        }
    }
}

impl fmt::Display for Lattice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Top => f.write_str("⊤"),
            Self::Constant(Integer { number, bits: 1 }) => write!(f, "{}", number != 0),
            Self::Constant(Integer { number, .. }) => write!(f, "{number}"),
            Self::Bottom => f.write_str("⊥"),
        }
    }
}
