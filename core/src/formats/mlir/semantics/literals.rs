//! The attributes that give numbers: `3`, `1.5`, `true` and `dense<…>`.

use num_bigint::{BigInt, Sign};

use super::UNREADABLE;
use crate::formats::mlir::lexer::{Cursor, MlirToken, bare};
use crate::program::builder::{Lowered, Unsupported};
use crate::program::{Constant, Scalar};

/// The most elements that one number is repeated for, unless it is 0.
const LONGEST_SPLAT: u64 = 1 << 20;

/// Reads one number. In hexadecimal, a float is written as its bits.
pub fn scalar(at: &mut Cursor<'_>, lane: Scalar) -> Lowered<Constant> {
    let is_negative = at.eat(b'-');
    let written = at.written();
    at.bump();
    let magnitude = match (lane, written) {
        (_, "true" | "false") => Some(u8::from(written == "true").into()),
        _ if let Some(digits) = written.strip_prefix("0x") => {
            BigInt::parse_bytes(digits.as_bytes(), 16)
        }
        (Scalar::Float(format), _) => {
            let number: f64 = written.parse().map_err(|_| UNREADABLE)?;
            return Ok(Constant::float(if is_negative { -number } else { number }, format));
        }
        _ => written.parse().ok(),
    };
    let magnitude: BigInt = magnitude.ok_or(UNREADABLE)?;
    Ok(Constant::integer(if is_negative { -magnitude } else { magnitude }, lane.bits()))
}

/// Reads a number or `dense<…>`, as one sequence of so many scalars.
pub fn elements(mut at: Cursor<'_>, lane: Scalar, count: u64) -> Lowered<Constant> {
    if at.kind() == MlirToken::Word && !matches!(at.written(), "true" | "false") {
        return dense(at, lane, count);
    }
    Ok(Constant::Parts(vec![scalar(&mut at, lane)?]))
}

/// Reads `dense<…>`, as one sequence of so many scalars.
fn dense(mut at: Cursor<'_>, lane: Scalar, count: u64) -> Lowered<Constant> {
    let kind = at.written();
    if !at.eat_word("dense") || !at.eat(b'<') {
        return Err(Unsupported(
            format!("a constant that is written as {}", crate::text::quoted(kind)).into(),
        ));
    }
    let mut parts = Vec::new();
    if at.kind() == MlirToken::String {
        parts = packed(bare(at.written()), lane, count).ok_or(UNREADABLE)?;
        at.bump();
    }
    while !at.at(b'>') {
        if !(at.eat(b'[') || at.eat(b']') || at.eat(b',')) {
            parts.push(scalar(&mut at, lane)?);
        }
    }
    match &parts[..] {
        [only] if *only == Constant::integer(0, lane.bits()) => Ok(Constant::ZERO),
        [only] if count <= LONGEST_SPLAT => Ok(Constant::Parts(vec![only.clone(); count as usize])),
        [_] => Err(Unsupported("a constant of this size".into())),
        _ if parts.len() as u64 == count => Ok(Constant::Parts(parts)),
        _ => Err(Unsupported::ILL_TYPED),
    }
}

/// The scalars of `0x…`, which is their bytes in memory. Booleans take one bit each.
fn packed(written: &str, lane: Scalar, count: u64) -> Option<Vec<Constant>> {
    let digits = written.strip_prefix("0x")?;
    let byte = |at| u8::from_str_radix(digits.get(at..at + 2)?, 16).ok();
    let bytes: Vec<u8> = (0..digits.len()).step_by(2).map(byte).collect::<Option<_>>()?;
    if lane == Scalar::BOOL {
        let bits =
            bytes.iter().flat_map(|byte| (0..8).map(move |bit| Constant::integer(byte >> bit, 1)));
        return Some(bits.take(count.try_into().ok()?).collect());
    }
    let number = |bytes| Constant::integer(BigInt::from_bytes_le(Sign::Plus, bytes), lane.bits());
    Some(bytes.chunks(lane.bytes() as usize).map(number).collect())
}

/// The text of a string, with its escapes resolved.
pub fn string(at: Cursor<'_>) -> String {
    String::from_utf8_lossy(&crate::formats::mlir::meaning::symbol(at.written())).into_owned()
}
