//! Which bits of an integer are the same on every run.

use super::integers::{Integers, Interval, MAX_DEPTH};
use crate::analysis::Body;
use crate::ir::Value;
use crate::ir::meaning::{Arithmetic, Cast, NoWrap, Origin, signed};

/// The known bits of an integer. Of one wider than 64 bits, nothing is known.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bits {
    zeros: u64,
    pub ones: u64,
    width: u32,
}

/// The lowest `count` bits.
fn low_bits(count: u32) -> u64 {
    u64::MAX.unbounded_shr(64 - count.min(64))
}

impl Bits {
    pub fn of(integers: Integers<'_>, value: Value) -> Self {
        Self::at_depth(integers, value, 0)
    }

    fn new(zeros: u64, ones: u64, width: u32) -> Self {
        Self { zeros: zeros & low_bits(width), ones: ones & low_bits(width), width }
    }

    /// A number that is at most `most`, and has this many zeros at its low end.
    fn bounded(most: u64, trailing_zeros: u32, width: u32) -> Self {
        Self::new(
            !u64::MAX.unbounded_shr(most.leading_zeros()) | low_bits(trailing_zeros),
            0,
            width,
        )
    }

    pub fn at_depth(integers: Integers<'_>, value: Value, depth: u32) -> Self {
        let body = integers.body;
        let width = body.bits(value);
        let unknown = Self::new(0, 0, width.clamp(1, 64));
        let operand = |operand| Self::at_depth(integers, operand, depth + 1);
        let computed = match *body.origin(value) {
            _ if !(1..=64).contains(&width) => unknown,
            Origin::Integer(number) => Self::new(!number as u64, number as u64, width),
            _ if depth >= MAX_DEPTH => unknown,
            Origin::Copy(source) => operand(source),
            Origin::Cast(cast, source) if body.bits(source) <= 64 => {
                operand(source).cast(cast, width)
            }
            Origin::Select(_, a, b) => operand(a).either(operand(b)),
            Origin::Arithmetic(how, a, b, no_wrap) => {
                Self::compute(how, operand(a), operand(b), no_wrap)
            }
            Origin::Phi(ref incoming) => match Self::of_counter(integers, value, depth) {
                Some(bits) if bits.zeros | bits.ones != 0 => bits,
                _ if depth + 1 >= MAX_DEPTH => unknown,
                _ => {
                    integers.count_steps(incoming.len());
                    let others = incoming.iter().filter(|entry| entry.1 != value);
                    others
                        .map(|entry| Self::at_depth(integers, entry.1, MAX_DEPTH - 1))
                        .reduce(Self::either)
                        .unwrap_or(unknown)
                }
            },
            _ => unknown,
        };
        let promised = match body.promises(value).range {
            Some((low @ 0.., end)) if width <= 64 && low < end => {
                Self::bounded((end - 1) as u64, 0, width).zeros
            }
            _ => 0,
        };
        Self::new(computed.zeros | promised, computed.ones & !promised, unknown.width)
    }

    /// What stays true of a loop counter from one step to the next.
    fn of_counter(integers: Integers<'_>, phi: Value, depth: u32) -> Option<Self> {
        use Arithmetic::*;
        let (start, how, step, no_wrap) = recurrence(integers.body, phi)?;
        let [start, step] = [start, step].map(|value| Self::at_depth(integers, value, depth + 1));
        let alignment = start.trailing_zeros().min(step.trailing_zeros());
        let keeps_sign =
            no_wrap.contains(NoWrap::SIGNED) && start.is_non_negative() && step.is_non_negative();
        let all = low_bits(start.width);
        Some(match how {
            Add | Multiply if keeps_sign => Self::bounded(all >> 1, alignment, start.width),
            Add | Multiply | Subtract | And | Or | OrDisjoint => {
                Self::bounded(all, alignment, start.width)
            }
            ShiftLeft => Self::bounded(all, start.trailing_zeros(), start.width),
            ShiftRightUnsigned | DivideUnsigned => Self::bounded(start.most(), 0, start.width),
            _ => return None,
        })
    }

    fn cast(self, cast: Cast, width: u32) -> Self {
        let extend = |bits: u64| signed(bits.into(), self.width) as u64;
        match cast {
            Cast::ZeroExtend { non_negative } => {
                let kept = low_bits(self.width - u32::from(non_negative));
                Self::new(self.zeros | !kept, self.ones & kept, width)
            }
            Cast::SignExtend => Self::new(extend(self.zeros), extend(self.ones), width),
            Cast::Truncate => Self::new(self.zeros, self.ones, width),
            Cast::Pointer | Cast::ToInteger | Cast::ToPointer => Self::new(0, 0, width),
        }
    }

    fn compute(how: Arithmetic, a: Self, b: Self, no_wrap: NoWrap) -> Self {
        use Arithmetic::*;
        let (width, all) = (a.width, low_bits(a.width));
        let shift = b.constant().filter(|&shift| shift < width.into()).map(|shift| shift as u32);
        let are_non_negative = a.is_non_negative() && b.is_non_negative();
        let mut bits = match (how, shift) {
            (And, _) => Self::new(a.zeros | b.zeros, a.ones & b.ones, width),
            (Or | OrDisjoint, _) => Self::new(a.zeros & b.zeros, a.ones | b.ones, width),
            (Xor, _) => Self::new(
                a.zeros & b.zeros | a.ones & b.ones,
                a.zeros & b.ones | a.ones & b.zeros,
                width,
            ),
            (Add, _) => a.plus(b, 0),
            (Subtract, _) => a.plus(Self::new(b.ones, b.zeros, width), 1),
            (Multiply, _) => Self::bounded(
                a.most().saturating_mul(b.most()),
                a.trailing_zeros() + b.trailing_zeros(),
                width,
            ),
            (ShiftLeft, Some(by)) => Self::new(a.zeros << by | low_bits(by), a.ones << by, width),
            (ShiftLeft, None) => Self::bounded(all, a.trailing_zeros(), width),
            (ShiftRightUnsigned, Some(by)) => {
                Self::new(a.zeros >> by | !(all >> by), a.ones >> by, width)
            }
            (ShiftRightSigned, Some(by)) => {
                let shifted = |bits: u64| (signed(bits.into(), width) >> by) as u64;
                Self::new(shifted(a.zeros), shifted(a.ones), width)
            }
            (ShiftRightUnsigned, None) => Self::bounded(a.most(), 0, width),
            (DivideUnsigned, _) => Self::bounded(a.most() / b.ones.max(1), 0, width),
            (DivideSigned, _) if are_non_negative => {
                Self::bounded(a.most() / b.ones.max(1), 0, width)
            }
            (RemainderUnsigned, _) if b.constant().is_some_and(u64::is_power_of_two) => {
                Self::new(a.zeros | !(b.ones - 1), a.ones & (b.ones - 1), width)
            }
            (RemainderUnsigned, _) => {
                Self::bounded(a.most().min(b.most().saturating_sub(1)), 0, width)
            }
            (RemainderSigned, _) if a.is_non_negative() => {
                Self::bounded(a.most().min(b.most().saturating_sub(1)), 0, width)
            }
            (MinUnsigned, _) => Self::bounded(a.most().min(b.most()), 0, width),
            (MaxSigned, _) if a.is_non_negative() != b.is_non_negative() => {
                Self::bounded(all >> 1, 0, width)
            }
            (MinSigned | MaxUnsigned | MaxSigned, _) => a.either(b),
            _ => Self::new(0, 0, width),
        };
        let keeps_sign = matches!(how, Add | Multiply) && are_non_negative
            || how == ShiftLeft && a.is_non_negative();
        if keeps_sign && no_wrap.contains(NoWrap::SIGNED) {
            bits.zeros |= bits.sign() & !bits.ones;
        }
        bits
    }

    /// A bit of a sum is known where both operands' bits are, and the least and the greatest sum
    /// agree on the carry into it.
    fn plus(self, other: Self, carry: u64) -> Self {
        let least = self.ones.wrapping_add(other.ones).wrapping_add(carry);
        let greatest = self.most().wrapping_add(other.most()).wrapping_add(carry);
        let known = (self.zeros | self.ones) & (other.zeros | other.ones) & !(least ^ greatest);
        Self::new(!least & known, least & known, self.width)
    }

    fn either(self, other: Self) -> Self {
        Self::new(self.zeros & other.zeros, self.ones & other.ones, self.width)
    }

    fn sign(self) -> u64 {
        1 << (self.width - 1)
    }

    fn is_non_negative(self) -> bool {
        self.zeros & self.sign() != 0
    }

    /// The greatest that it can be, as an unsigned number.
    fn most(self) -> u64 {
        !self.zeros & low_bits(self.width)
    }

    fn trailing_zeros(self) -> u32 {
        self.zeros.trailing_ones()
    }

    fn constant(self) -> Option<u64> {
        (self.ones == self.most()).then_some(self.ones)
    }

    pub fn contradicts(self, other: Self) -> bool {
        self.zeros & other.ones | self.ones & other.zeros != 0
    }

    /// The signed numbers that have these bits.
    pub fn interval(self) -> Interval {
        let open_sign = self.sign() & !(self.zeros | self.ones);
        let read = |bits: u64| signed(bits.into(), self.width);
        Interval { low: read(self.ones | open_sign), high: read(self.most() & !open_sign) }
    }
}

/// If `phi` starts at one value and then takes steps of another: those two, and how it steps.
pub(super) fn recurrence(body: Body<'_>, phi: Value) -> Option<(Value, Arithmetic, Value, NoWrap)> {
    let Origin::Phi(incoming) = body.origin(phi) else { return None };
    let [(_, a), (_, b)] = **incoming else { return None };
    [(a, b), (b, a)].into_iter().find_map(|(start, next)| match *body.origin(next) {
        Origin::Arithmetic(how, left, step, no_wrap) if left == phi => {
            Some((start, how, step, no_wrap))
        }
        Origin::Arithmetic(
            how @ (Arithmetic::Add | Arithmetic::Multiply),
            step,
            right,
            no_wrap,
        ) if right == phi => Some((start, how, step, no_wrap)),
        _ => None,
    })
}
