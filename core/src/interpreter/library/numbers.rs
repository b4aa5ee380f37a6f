//! Numbers from text, random numbers, and the maths that does not give just a float.

use std::collections::VecDeque;

use super::{Done, Function, Invocation, NOTHING, Reply, after, number};
use crate::program::{FloatFormat, Scalar, Space, Word};

pub fn find(name: &str) -> Option<Function> {
    Some(match name {
        "abs" | "labs" | "llabs" => |call| number(call.signed(0)?.wrapping_abs()),
        "atoi" | "atol" | "atoll" => |call| number(read_integer(&call.text(0)?, 10).0),
        "strtol" | "strtoll" => |call| parse_integer(call, i64::MIN.into(), i64::MAX.into()),
        "strtoul" | "strtoull" => {
            |call| parse_integer(call, -i128::from(u64::MAX), u64::MAX.into())
        }
        "atof" => |call| Ok(Reply::Return(Word::plain(read_float(&call.text(0)?).0.to_bits()))),
        "strtod" => |call| parse_float(call, FloatFormat::Double),
        "strtof" => |call| parse_float(call, FloatFormat::Single),
        "lround" | "lroundf" | "llround" | "llroundf" => {
            |call| number(call.float(0)?.0.round() as i64)
        }
        "lrint" | "lrintf" | "llrint" | "llrintf" => {
            |call| number(call.float(0)?.0.round_ties_even() as i64)
        }
        "frexp" | "frexpf" => split_exponent,
        "modf" | "modff" => split_fraction,
        "rand" | "random" => |call| number(call.library().random.next()),
        "srand" | "srandom" => |call| {
            call.library().random = Random::new(call.unsigned(0)? as u32);
            NOTHING
        },
        // No time passes, so that every run is the same.
        "clock" => |_| number(0),
        "time" => |call| match call.unsigned(0)? {
            0 => number(0),
            _ => call.put(call.word(0)?, b"", call.pointer_type().bytes()).and(number(0)),
        },
        "__errno_location" => |call| call.own_object("errno", make_errno).map(Reply::Return),
        _ => return None,
    })
}

fn make_errno(call: &mut Invocation) -> Done<Word> {
    let errno = call.machine.allocate(Space::Global, 4, 4, Some(Scalar::Integer(32).into()))?;
    call.put(errno, b"", 4).and(Ok(errno))
}

fn float(number: f64, format: FloatFormat) -> Word {
    Word::plain(format.round(number) as u64)
}

fn split_exponent(call: &mut Invocation) -> Done<Reply> {
    let (number, format) = call.float(0)?;
    let (fraction, exponent) = libm::frexp(number);
    call.machine.store_word(call.word(1)?, Scalar::Integer(32), Word::plain(exponent as u64))?;
    Ok(Reply::Return(float(fraction, format)))
}

fn split_fraction(call: &mut Invocation) -> Done<Reply> {
    let (number, format) = call.float(0)?;
    let (fraction, whole) = libm::modf(number);
    call.machine.store_word(call.word(1)?, Scalar::Float(format), float(whole, format))?;
    Ok(Reply::Return(float(fraction, format)))
}

fn parse_integer(call: &mut Invocation, least: i128, most: i128) -> Done<Reply> {
    let (number, length) = read_integer(&call.text(0)?, call.unsigned(2)?.min(36) as u32);
    tell_end(call, length)?;
    Ok(Reply::Return(Word::plain(number.clamp(least, most) as u64)))
}

fn parse_float(call: &mut Invocation, format: FloatFormat) -> Done<Reply> {
    let (number, length) = read_float(&call.text(0)?);
    tell_end(call, length)?;
    Ok(Reply::Return(float(number, format)))
}

fn tell_end(call: &mut Invocation, length: usize) -> Done {
    if call.unsigned(1)? == 0 {
        return Ok(());
    }
    let end = after(call.word(0)?, length as u64);
    call.machine.store_word(call.word(1)?, call.pointer_type(), end)
}

/// The integer at the start of a text, and how many bytes it takes. A radix of 0 is as in C's source.
fn read_integer(text: &[u8], radix: u32) -> (i128, usize) {
    let signed = text.trim_ascii_start();
    let unsigned = signed.strip_prefix(b"-").or(signed.strip_prefix(b"+")).unwrap_or(signed);
    let (radix, digits) = match (radix, unsigned) {
        (0 | 16, [b'0', b'x' | b'X', rest @ ..])
            if rest.first().is_some_and(u8::is_ascii_hexdigit) =>
        {
            (16, rest)
        }
        (0, [b'0', ..]) => (8, unsigned),
        (0, _) => (10, unsigned),
        _ => (radix.max(2), unsigned),
    };
    let values = digits.iter().map_while(|&digit| char::from(digit).to_digit(radix));
    let push =
        |high: i128, digit: u32| high.saturating_mul(radix.into()).saturating_add(digit.into());
    let (count, magnitude) = (values.clone().count(), values.fold(0, push));
    let length = if count == 0 { 0 } else { text.len() - digits.len() + count };
    (if signed.starts_with(b"-") { -magnitude } else { magnitude }, length)
}

/// The same for a decimal float.
fn read_float(text: &[u8]) -> (f64, usize) {
    const LONGEST: usize = 400;
    let rest = text.trim_ascii_start();
    let could_belong = |byte: &&u8| byte.is_ascii_alphanumeric() || b"+-.".contains(byte);
    let most = rest.iter().take(LONGEST).take_while(could_belong).count();
    let parse = |length| {
        Some((
            str::from_utf8(&rest[..length]).ok()?.parse().ok()?,
            text.len() - rest.len() + length,
        ))
    };
    (1..=most).rev().find_map(parse).unwrap_or_default()
}

/// The additive feedback generator of glibc's `rand`, so that a program prints what it does there.
#[derive(Clone)]
pub struct Random {
    /// The last 31 terms.
    terms: VecDeque<u32>,
}

impl Random {
    pub fn new(seed: u32) -> Self {
        let multiply = |term: &i64| Some((term * 16807).rem_euclid(i32::MAX.into()));
        let seeds = std::iter::successors(Some((seed.max(1) as i32).into()), multiply);
        let mut random = Self { terms: seeds.take(31).map(|term| term as u32).collect() };
        random.terms.rotate_left(3);
        (0..310).for_each(|_| _ = random.next());
        random
    }

    fn next(&mut self) -> u32 {
        let term = self.terms[0].wrapping_add(self.terms[28]);
        self.terms.pop_front();
        self.terms.push_back(term);
        term >> 1
    }
}
