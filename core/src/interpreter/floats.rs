//! Floating-point arithmetic, and conversions between all kinds of scalar.
//!
//! Formats up to the double are computed in doubles and rounded again. For the basic operations
//! that gives the same result as rounding once. The two wider formats are computed in software.

use std::cmp::Ordering;

use rustc_apfloat::ieee::{Quad, X87DoubleExtended};
use rustc_apfloat::{Float, Round};

use super::ending::{Done, Outcome};
use super::execute::{Computed, Marked};
use super::integers::{self, Integer};
use crate::program::action::{Flags, FloatOp, Sign};
use crate::program::{Cause, FloatFormat, Scalar};

/// Each float is given and returned as its bits.
#[inline]
pub(super) fn compute(
    op: FloatOp,
    flags: Flags,
    format: FloatFormat,
    operands: [Marked<i128>; 3],
) -> Done<Computed<i128>> {
    let mark = operands[0].mark.max(operands[1].mark).max(operands[2].mark);
    let all @ [a, b, _] = operands.map(|operand| operand.number as u128);
    let sign_bit = 1 << (format.bits() - 1);
    let result = match (op, format) {
        (FloatOp::Negate, _) => a ^ sign_bit,
        (FloatOp::Absolute, _) => a & !sign_bit,
        (FloatOp::CopySign, _) => a & !sign_bit | b & sign_bit,
        (FloatOp::Classify(classes), _) => (class(format, a) & classes != 0).into(),
        (_, FloatFormat::Extended) => in_software::<X87DoubleExtended>(op, all)?,
        (_, FloatFormat::Quad) => in_software::<Quad>(op, all)?,
        _ => in_doubles(op, format, all),
    };
    let breaks_promise = |bits: u128| {
        let class = class(format, bits);
        flags.contains(Flags::NO_NANS) && class & NAN != 0
            || flags.contains(Flags::NO_INFINITIES) && class & INFINITE != 0
    };
    let is_broken = flags.intersects(Flags::NO_NANS | Flags::NO_INFINITIES)
        && (all.into_iter().any(breaks_promise) || !op.gives_boolean() && breaks_promise(result));
    Ok((Marked { number: result as i128, mark }, is_broken.then_some(Cause::NotFinite)))
}

#[inline]
fn in_doubles(op: FloatOp, format: FloatFormat, operands: [u128; 3]) -> u128 {
    let [a, b, c] = operands.map(|bits| format.to_f64(bits));
    format.round(match op {
        FloatOp::Add => a + b,
        FloatOp::Subtract => a - b,
        FloatOp::Multiply => a * b,
        FloatOp::Divide => a / b,
        FloatOp::Remainder => a % b,
        FloatOp::MultiplyAdd if format == FloatFormat::Single => {
            (a as f32).mul_add(b as f32, c as f32).into()
        }
        FloatOp::MultiplyAdd => a.mul_add(b, c),
        FloatOp::Minimum | FloatOp::Maximum if a.is_nan() || b.is_nan() => f64::NAN,
        FloatOp::MinimumNumber | FloatOp::MaximumNumber if a.is_nan() => b,
        FloatOp::MinimumNumber | FloatOp::MaximumNumber if b.is_nan() => a,
        FloatOp::Minimum | FloatOp::MinimumNumber => std::cmp::min_by(a, b, f64::total_cmp),
        FloatOp::Maximum | FloatOp::MaximumNumber => std::cmp::max_by(a, b, f64::total_cmp),
        FloatOp::Maths(function) => (function.compute)(a, b),
        FloatOp::Compare(relation) => return relation.holds(a.partial_cmp(&b)).into(),
        FloatOp::Negate | FloatOp::Absolute | FloatOp::CopySign | FloatOp::Classify(_) => a,
    })
}

fn in_software<F: Float>(op: FloatOp, operands: [u128; 3]) -> Done<u128> {
    let [a, b, c] = operands.map(F::from_bits);
    let result = match op {
        FloatOp::Add => (a + b).value,
        FloatOp::Subtract => (a - b).value,
        FloatOp::Multiply => (a * b).value,
        FloatOp::Divide => (a / b).value,
        FloatOp::Remainder => a.c_fmod(b).value,
        FloatOp::MultiplyAdd => a.mul_add(b, c).value,
        FloatOp::MinimumNumber => a.min(b),
        FloatOp::MaximumNumber => a.max(b),
        FloatOp::Minimum => a.minimum(b),
        FloatOp::Maximum => a.maximum(b),
        FloatOp::Maths(function) => {
            let direction = match function.name {
                "floor" => Round::TowardNegative,
                "ceil" => Round::TowardPositive,
                "trunc" => Round::TowardZero,
                "round" => Round::NearestTiesToAway,
                "roundeven" => Round::NearestTiesToEven,
                name => {
                    let what = format!("`{name}` of a float that is wider than a double");
                    return Err(Outcome::Unsupported(what).into());
                }
            };
            a.round_to_integral(direction).value
        }
        FloatOp::Compare(relation) => return Ok(relation.holds(a.partial_cmp(&b)).into()),
        FloatOp::Negate | FloatOp::Absolute | FloatOp::CopySign | FloatOp::Classify(_) => a,
    };
    Ok(result.to_bits())
}

const NAN: u16 = 0b11;
const INFINITE: u16 = 1 << 2 | 1 << 9;

/// One of ten bits: a signalling and a quiet NaN, and then from negative infinity up to positive.
fn class(format: FloatFormat, bits: u128) -> u16 {
    let (exponent_bits, fraction_bits) = match format {
        FloatFormat::Half => (5, 10),
        FloatFormat::Brain => (8, 7),
        FloatFormat::Single => (8, 23),
        FloatFormat::Double => (11, 52),
        FloatFormat::Extended => (15, 63),
        FloatFormat::Quad => (15, 112),
    };
    let (sign_at, all_ones) = (format.bits() - 1, (1 << exponent_bits) - 1);
    let (exponent, fraction) =
        (bits >> (sign_at - exponent_bits) & all_ones, bits % (1 << fraction_bits));
    let magnitude = match (exponent, fraction) {
        (0, 0) => 0,
        (0, _) => 1,
        _ if exponent < all_ones => 2,
        (_, 0) => 3,
        _ => return 1 << (fraction >> (fraction_bits - 1)),
    };
    if bits >> sign_at == 0 { 1 << (6 + magnitude) } else { 1 << (5 - magnitude) }
}

#[inline]
pub(super) fn convert<N: Integer>(
    sign: Sign,
    flags: Flags,
    [before, after]: [Scalar; 2],
    Marked { number, mark }: Marked<N>,
) -> Computed<N> {
    let is_negative = || number.clone().read_as(Sign::Signed, before.bits()).is_negative();
    let negative =
        (flags.contains(Flags::NON_NEGATIVE) && is_negative()).then_some(Cause::Negative);
    let float = |bits: u128| N::from_u128(bits).unwrap_or_else(N::zero);
    let (number, broken) = match (before, after) {
        (Scalar::Float(before), Scalar::Float(after)) => {
            let bits = number.to_u128().unwrap_or(0);
            let is_wide = before.bits() > 64;
            (
                float(if is_wide {
                    after.narrow(before.widen(bits))
                } else {
                    after.round(before.to_f64(bits))
                }),
                None,
            )
        }
        (Scalar::Float(format), _) => {
            to_integer(format, number.to_u128().unwrap_or(0), sign, after.bits(), flags)
        }
        (_, Scalar::Float(format)) => {
            (float(to_float(&number.read_as(sign, before.bits()), format)), None)
        }
        _ => integers::resize(number, sign, flags, [before.bits(), after.bits()]),
    };
    (Marked { number, mark }, negative.or(broken))
}

fn to_float<N: Integer>(number: &N, format: FloatFormat) -> u128 {
    const EXACT_IN_DOUBLE: u32 = 53;
    const EXACT_IN_QUAD: u32 = 113;
    let magnitude = number.abs();
    if magnitude.length() <= EXACT_IN_DOUBLE {
        return format.round(number.to_f64().unwrap_or(0.0));
    }
    // The bits that do not fit are kept as one, which is enough to round in the right direction.
    let kept = if format == FloatFormat::Quad { u128::BITS } else { EXACT_IN_QUAD };
    let dropped = magnitude.length().saturating_sub(kept);
    let sticky = u128::from(!magnitude.clone().wrapped(dropped).is_zero());
    let leading = (magnitude >> dropped).to_u128().unwrap_or(0) | sticky;
    let quad = Quad::from_u128(leading).value.scalbn(dropped as i32);
    format.narrow(if number.is_negative() { -quad } else { quad })
}

fn to_integer<N: Integer>(
    format: FloatFormat,
    float: u128,
    sign: Sign,
    bits: u32,
    flags: Flags,
) -> (N, Option<Cause>) {
    let double = format.to_f64(float);
    let whole = match format.bits() > 64 {
        false => N::from_f64(double),
        true if !double.is_finite() => None,
        true => {
            let quad = format.widen(float).abs();
            let dropped = (quad.ilogb().max(0) as u32).saturating_sub(u128::BITS - 1);
            let leading = N::from_u128(quad.scalbn(-(dropped as i32)).to_u128(128).value);
            leading
                .map(|leading| if double < 0.0 { -leading << dropped } else { leading << dropped })
        }
    };
    match (whole.filter(|whole| whole.fits(sign, bits)), double.partial_cmp(&0.0)) {
        (Some(whole), _) => (whole.wrapped(bits), None),
        (None, _) if !flags.contains(Flags::SATURATES) => (N::zero(), Some(Cause::OutOfRange)),
        (None, None) => (N::zero(), None),
        (None, Some(side)) => (N::extreme(side == Ordering::Less, sign, bits).wrapped(bits), None),
    }
}
