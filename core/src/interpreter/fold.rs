//! The machine's integer arithmetic, for an analysis that folds constants of the shared IR.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::execute::Marked;
use super::integers::{self, Integer as _};
use crate::ir::meaning::{Arithmetic, Cast, Predicate, signed};
use crate::program::Mark;
use crate::program::action::{Flags, IntegerOp, Relation, Sign};

/// An integer of up to 128 bits. A result that does not fit wraps around.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Integer {
    /// Its bits, read as a signed number.
    pub number: i128,
    /// Its width.
    pub bits: u32,
}

impl Integer {
    /// The lowest bits of a number.
    pub fn new(number: i128, bits: u32) -> Option<Self> {
        (1..=128).contains(&bits).then(|| Self { number: signed(number, bits), bits })
    }

    /// The result of arithmetic, unless it is poison or the behaviour is undefined.
    pub fn compute(self, arithmetic: Arithmetic, other: Self) -> Option<Self> {
        let op = match arithmetic {
            Arithmetic::Add => IntegerOp::ADD,
            Arithmetic::Subtract => IntegerOp::SUBTRACT,
            Arithmetic::Multiply => IntegerOp::MULTIPLY,
            Arithmetic::DivideUnsigned => IntegerOp::Divide(Sign::Unsigned),
            Arithmetic::DivideSigned => IntegerOp::Divide(Sign::Signed),
            Arithmetic::RemainderUnsigned => IntegerOp::Remainder(Sign::Unsigned),
            Arithmetic::RemainderSigned => IntegerOp::Remainder(Sign::Signed),
            Arithmetic::ShiftLeft => IntegerOp::SHIFT_LEFT,
            Arithmetic::ShiftRightUnsigned => IntegerOp::ShiftRight(Sign::Unsigned),
            Arithmetic::ShiftRightSigned => IntegerOp::ShiftRight(Sign::Signed),
            Arithmetic::And => IntegerOp::And,
            Arithmetic::Or | Arithmetic::OrDisjoint => IntegerOp::Or,
            Arithmetic::Xor => IntegerOp::Xor,
            Arithmetic::MinUnsigned => IntegerOp::Minimum(Sign::Unsigned),
            Arithmetic::MinSigned => IntegerOp::Minimum(Sign::Signed),
            Arithmetic::MaxUnsigned => IntegerOp::Maximum(Sign::Unsigned),
            Arithmetic::MaxSigned => IntegerOp::Maximum(Sign::Signed),
        };
        Self::of_bits(self.apply(op, other)?, self.bits)
    }

    /// The result of a comparison, which has one bit.
    pub fn compare(self, predicate: Predicate, other: Self) -> Option<Self> {
        let mut relation = Relation::empty();
        relation.set(Relation::LESS, predicate.less);
        relation.set(Relation::EQUAL, predicate.equal);
        relation.set(Relation::GREATER, predicate.greater);
        let sign = if predicate.signed { Sign::Signed } else { Sign::Unsigned };
        Self::of_bits(self.apply(IntegerOp::Compare(relation, sign), other)?, 1)
    }

    /// The result of a conversion to an integer of so many bits.
    pub fn convert(self, cast: Cast, bits: u32) -> Option<Self> {
        match cast {
            Cast::SignExtend | Cast::Truncate => Self::new(self.number, bits),
            Cast::ZeroExtend { .. } => Self::new(self.unsigned().to_i128()?, bits),
            Cast::Pointer | Cast::ToInteger | Cast::ToPointer => None,
        }
    }

    fn unsigned(self) -> BigInt {
        BigInt::from(self.number).wrapped(self.bits)
    }

    fn of_bits(number: BigInt, bits: u32) -> Option<Self> {
        Self::new(number.read_as(Sign::Signed, bits).to_i128()?, bits)
    }

    fn apply(self, op: IntegerOp, other: Self) -> Option<BigInt> {
        let operands = [self, other].map(|it| Marked { number: it.unsigned(), mark: Mark::PLAIN });
        let (result, poison) = integers::compute(op, Flags::empty(), self.bits, operands).ok()?;
        poison.is_none().then_some(result.number)
    }
}
