//! Integers of any width.
//!
//! Each operation is written once, on exact numbers: compute the true result, see whether it fits,
//! and keep its low bits. Up to 64 bits the exact numbers are `i128`, and beyond that `BigInt`.

use std::ops::{BitAnd, BitOr, BitXor, Shl, Shr};

use num_bigint::{BigInt, BigUint};
use num_traits::{FromPrimitive, Signed, ToPrimitive};

use super::ending::{Done, Fault, Use};
use super::execute::{Computed, Marked};
use crate::program::action::{Flags, Growing, IntegerOp, Sign};
use crate::program::{Cause, Mark, Word};

/// A number that has room for the true result of an operation.
pub(super) trait Integer:
    Clone
    + Ord
    + Signed
    + From<u64>
    + FromPrimitive
    + ToPrimitive
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    fn from_words(words: &[Word]) -> Self;

    /// Writes a number that is not negative.
    fn to_words(&self, words: &mut [Word], mark: Mark);

    /// The product, or another number that has the same low bits and does not fit either.
    fn times(self, other: Self) -> Self;

    /// The number of bits that it takes, if it is not negative.
    fn length(&self) -> u32;

    fn ones(&self) -> u32;

    /// Its lowest bits.
    #[inline]
    fn wrapped(self, bits: u32) -> Self {
        self & ((Self::one() << bits) - Self::one())
    }

    /// The number that so many bits stand for.
    #[inline]
    fn read_as(self, sign: Sign, bits: u32) -> Self {
        let is_negative = sign == Sign::Signed && !(self.clone() >> (bits - 1)).is_zero();
        if is_negative { self - (Self::one() << bits) } else { self }
    }

    #[inline]
    fn fits(&self, sign: Sign, bits: u32) -> bool {
        self.clone().wrapped(bits).read_as(sign, bits) == *self
    }

    /// The least or the greatest number that so many bits can stand for.
    fn extreme(is_least: bool, sign: Sign, bits: u32) -> Self {
        match (sign, is_least) {
            (Sign::Signed, true) => -(Self::one() << (bits - 1)),
            (Sign::Signed, false) => (Self::one() << (bits - 1)) - Self::one(),
            (Sign::Unsigned, true) => Self::zero(),
            (Sign::Unsigned, false) => (Self::one() << bits) - Self::one(),
        }
    }
}

impl Integer for i128 {
    #[inline]
    fn from_words(words: &[Word]) -> Self {
        words.iter().take(2).rev().fold(0, |high, word| high << 64 | Self::from(word.bits))
    }

    #[inline]
    fn to_words(&self, words: &mut [Word], mark: Mark) {
        for (word, shift) in words.iter_mut().zip([0, 64]) {
            *word = Word { bits: (self >> shift) as u64, mark };
        }
    }

    #[inline]
    fn times(self, other: Self) -> Self {
        self.wrapping_mul(other)
    }

    fn length(&self) -> u32 {
        Self::BITS - self.leading_zeros()
    }

    fn ones(&self) -> u32 {
        self.count_ones()
    }
}

impl Integer for BigInt {
    fn from_words(words: &[Word]) -> Self {
        let halves = words.iter().flat_map(|word| [word.bits as u32, (word.bits >> 32) as u32]);
        BigUint::new(halves.collect()).into()
    }

    fn to_words(&self, words: &mut [Word], mark: Mark) {
        let digits = self.iter_u64_digits().chain(std::iter::repeat(0));
        words.iter_mut().zip(digits).for_each(|(word, bits)| *word = Word { bits, mark });
    }

    fn times(self, other: Self) -> Self {
        self * other
    }

    fn length(&self) -> u32 {
        self.bits() as u32
    }

    fn ones(&self) -> u32 {
        self.magnitude().count_ones() as u32
    }
}

/// The signed number that the lowest bits of a word stand for.
#[inline]
pub(super) fn sign_extended(word: u64, bits: u32) -> i64 {
    (word << (64 - bits)) as i64 >> (64 - bits)
}

#[inline]
pub(super) fn compute<N: Integer>(
    op: IntegerOp,
    flags: Flags,
    bits: u32,
    [left, right]: [Marked<N>; 2],
) -> Done<Computed<N>> {
    if let IntegerOp::Divide(sign) | IntegerOp::Remainder(sign) = op {
        check_division(sign, bits, &left, &right)?;
    }
    let mut mark = left.mark.max(right.mark);
    let operands = Operands { left: left.number, right: right.number, bits };
    if mark.is_tainted() && !mark.is_poison() && can_mask(op) {
        mark = Mark::PLAIN;
    }
    let (number, broken) = match operands.apply(op, flags) {
        Ok(number) => (number.wrapped(bits), None),
        Err(cause) => (N::zero(), Some(cause)),
    };
    Ok((Marked { number, mark }, broken))
}

/// Whether an operation can make ordinary bits of undefined ones, as a bit-field's first write does.
fn can_mask(op: IntegerOp) -> bool {
    use IntegerOp::*;
    matches!(op, And | Or | ShiftRight(_) | Wrapping(Growing::ShiftLeft))
}

fn check_division<N: Integer>(sign: Sign, bits: u32, left: &Marked<N>, right: &Marked<N>) -> Done {
    Use::Divisor.of(Word { bits: 0, mark: right.mark })?;
    if right.number.is_zero() {
        return Err(Fault::Other("it divides by zero").into());
    }
    let [left, right] = [left, right].map(|it| it.number.clone().read_as(sign, bits));
    if right == -N::one() && left == N::extreme(true, sign, bits) {
        return Err(
            Fault::Other("it divides the least signed number by -1, which overflows").into()
        );
    }
    Ok(())
}

/// The bits of two integers of one width.
struct Operands<N> {
    left: N,
    right: N,
    bits: u32,
}

impl<N: Integer> Operands<N> {
    #[inline]
    fn read_as(&self, sign: Sign) -> (N, N) {
        (self.left.clone().read_as(sign, self.bits), self.right.clone().read_as(sign, self.bits))
    }

    #[inline]
    fn distance(&self) -> Result<u32, Cause> {
        self.right.to_u32().filter(|&distance| distance < self.bits).ok_or(Cause::ShiftTooFar)
    }

    #[inline]
    fn exact(&self, op: Growing, sign: Sign) -> Result<N, Cause> {
        let (left, right) = self.read_as(sign);
        Ok(match op {
            Growing::Add => left + right,
            Growing::Subtract => left - right,
            Growing::Multiply => left.times(right),
            Growing::ShiftLeft => left << self.distance()?,
        })
    }

    #[inline]
    fn apply(&self, op: IntegerOp, flags: Flags) -> Result<N, Cause> {
        let Self { left, right, bits } = self;
        let promise = |flag, holds: bool, cause| {
            if flags.contains(flag) && !holds { Err(cause) } else { Ok(()) }
        };
        let count = |number: u32| N::from(number.into());
        Ok(match op {
            IntegerOp::Wrapping(op) => {
                for sign in [Sign::Signed, Sign::Unsigned] {
                    if let Some(cause) = flags.overflow(sign)
                        && !self.exact(op, sign)?.fits(sign, *bits)
                    {
                        return Err(cause);
                    }
                }
                self.exact(op, Sign::Unsigned)?
            }
            IntegerOp::Saturating(op, sign) => match self.exact(op, sign)? {
                exact if exact.fits(sign, *bits) => exact,
                exact => N::extreme(exact.is_negative(), sign, *bits),
            },
            IntegerOp::Overflows(op, sign) => {
                count((!self.exact(op, sign)?.fits(sign, *bits)).into())
            }
            IntegerOp::Compare(relation, sign) => {
                if flags.contains(Flags::SAME_SIGN) {
                    let (left, right) = self.read_as(Sign::Signed);
                    promise(
                        Flags::SAME_SIGN,
                        left.is_negative() == right.is_negative(),
                        Cause::DifferentSigns,
                    )?;
                }
                let (left, right) = self.read_as(sign);
                count(relation.holds(Some(left.cmp(&right))).into())
            }
            IntegerOp::Divide(sign) => {
                let (left, right) = self.read_as(sign);
                let quotient = left.clone() / right.clone();
                promise(Flags::EXACT, quotient.clone().times(right) == left, Cause::Inexact)?;
                quotient
            }
            IntegerOp::Remainder(sign) => {
                let (left, right) = self.read_as(sign);
                left % right
            }
            IntegerOp::ShiftRight(sign) => {
                let distance = self.distance()?;
                promise(Flags::EXACT, left.clone().wrapped(distance).is_zero(), Cause::Inexact)?;
                left.clone().read_as(sign, *bits) >> distance
            }
            IntegerOp::Minimum(sign) | IntegerOp::Maximum(sign) => {
                let (left, right) = self.read_as(sign);
                if op == IntegerOp::Minimum(sign) { left.min(right) } else { left.max(right) }
            }
            IntegerOp::And => left.clone() & right.clone(),
            IntegerOp::Or => {
                promise(
                    Flags::DISJOINT,
                    (left.clone() & right.clone()).is_zero(),
                    Cause::NotDisjoint,
                )?;
                left.clone() | right.clone()
            }
            IntegerOp::Xor => left.clone() ^ right.clone(),
            IntegerOp::Absolute => {
                let magnitude = left.clone().read_as(Sign::Signed, *bits).abs();
                promise(
                    Flags::NO_SIGNED_WRAP,
                    magnitude.fits(Sign::Signed, *bits),
                    Cause::SignedOverflow,
                )?;
                magnitude
            }
            IntegerOp::CountOnes => count(left.ones()),
            IntegerOp::LeadingZeros => {
                promise(Flags::NON_ZERO, !left.is_zero(), Cause::Zero)?;
                count(bits - left.length())
            }
            IntegerOp::TrailingZeros => {
                promise(Flags::NON_ZERO, !left.is_zero(), Cause::Zero)?;
                let below_lowest = (left.clone() & -left.clone()) - N::one();
                count(below_lowest.wrapped(*bits).ones())
            }
            IntegerOp::Reverse(group) => {
                let group = u32::from(group);
                let groups =
                    (0..bits / group).map(|index| (left.clone() >> (index * group)).wrapped(group));
                groups.fold(N::zero(), |earlier, each| earlier << group | each)
            }
        })
    }
}

/// The same number in another width, and the promise that this breaks.
#[inline]
pub(super) fn resize<N: Integer>(
    number: N,
    sign: Sign,
    flags: Flags,
    [before, after]: [u32; 2],
) -> (N, Option<Cause>) {
    let read_as = |sign| number.clone().read_as(sign, before);
    let overflow = |sign| flags.overflow(sign).filter(|_| !read_as(sign).fits(sign, after));
    let broken = overflow(Sign::Signed).or_else(|| overflow(Sign::Unsigned));
    (read_as(sign).wrapped(after), broken)
}
