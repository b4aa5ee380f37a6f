//! Literal numbers, written and read as SPIRV-Tools does.

use std::fmt::Write;

/// The layout of a floating-point number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FloatFormat {
    exponent: u8,
    fraction: u8,
}

/// How a literal's bits are meant. An integer carries its width, which is at most 64.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NumberType {
    Unsigned(u8),
    Signed(u8),
    Float(FloatFormat),
}

const SINGLE: FloatFormat = FloatFormat { exponent: 8, fraction: 23 };
const DOUBLE: FloatFormat = FloatFormat { exponent: 11, fraction: 52 };
/// It has no infinities: its largest exponent holds ordinary numbers.
const E4M3: FloatFormat = FloatFormat { exponent: 4, fraction: 3 };

impl NumberType {
    /// A 32-bit float.
    pub const FLOAT: Self = Self::Float(SINGLE);

    /// The type that `OpTypeInt` declares with these operands.
    pub fn integer(width: u32, signed: bool) -> Option<Self> {
        let width = (1..=64).contains(&width).then_some(width as u8)?;
        Some(if signed { Self::Signed(width) } else { Self::Unsigned(width) })
    }

    /// The type that `OpTypeFloat` declares with these operands.
    pub fn float(width: u32, encoding: Option<u32>) -> Option<Self> {
        use spirv::FPEncoding::{BFloat16KHR, Float8E4M3EXT, Float8E5M2EXT};
        Some(Self::Float(match (width, encoding.map(spirv::FPEncoding::from_u32)) {
            (16, None) => FloatFormat { exponent: 5, fraction: 10 },
            (32, None) => SINGLE,
            (64, None) => DOUBLE,
            (16, Some(Some(BFloat16KHR))) => FloatFormat { exponent: 8, fraction: 7 },
            (8, Some(Some(Float8E4M3EXT))) => E4M3,
            (8, Some(Some(Float8E5M2EXT))) => FloatFormat { exponent: 5, fraction: 2 },
            _ => return None,
        }))
    }

    /// How many bits it has.
    pub fn width(self) -> u32 {
        match self {
            Self::Unsigned(width) | Self::Signed(width) => width.into(),
            Self::Float(format) => format.sign_bit() + 1,
        }
    }

    /// How many words a literal takes.
    pub fn words(self) -> usize {
        self.width().div_ceil(32) as usize
    }

    /// Writes the literal that has these words.
    pub fn write(self, words: &[u32], out: &mut String) {
        let bits = bits_of(words);
        match self {
            Self::Unsigned(_) => write_decimal(bits, out),
            Self::Signed(width) => {
                let value = if width <= 32 { i64::from(bits as i32) } else { bits as i64 };
                if value < 0 {
                    out.push('-');
                }
                write_decimal(value.unsigned_abs(), out);
            }
            Self::Float(format) => format.write(bits, out),
        }
    }

    /// The bits of a literal, if it is one of this type. A signed one is sign-extended.
    pub fn parse(self, text: &str) -> Option<u64> {
        let (negative, digits) = split_sign(text);
        let unused = 64 - self.width();
        match self {
            Self::Unsigned(_) if negative => None,
            Self::Unsigned(_) => parse_magnitude(digits).filter(|n| n.leading_zeros() >= unused),
            Self::Signed(_) => {
                let magnitude = parse_magnitude(digits)?;
                let bits = if negative { magnitude.wrapping_neg() } else { magnitude };
                let extended = (bits << unused) as i64 >> unused;
                let written = if negative { -i128::from(magnitude) } else { magnitude.into() };
                let is_pattern = !negative && hex_digits(digits).is_some();
                let fits = i128::from(extended) == written
                    || is_pattern && magnitude.leading_zeros() >= unused;
                fits.then_some(extended as u64)
            }
            Self::Float(format) => {
                Some(format.parse(digits)? | u64::from(negative) << format.sign_bit())
            }
        }
    }
}

/// A literal's words as one number. The low word comes first.
pub fn bits_of(words: &[u32]) -> u64 {
    words.iter().take(2).rev().fold(0, |bits, &word| bits << 32 | u64::from(word))
}

/// Writes a number. A listing is mostly these, and `write!` takes several times as long.
pub fn write_decimal(number: u64, out: &mut String) {
    if number >= 10 {
        write_decimal(number / 10, out);
    }
    out.push(char::from(b'0' + (number % 10) as u8));
}

/// Reads an unsigned 32-bit literal.
pub fn parse_word(text: &str) -> Option<u32> {
    NumberType::Unsigned(32).parse(text).map(|bits| bits as u32)
}

fn split_sign(text: &str) -> (bool, &str) {
    (text.starts_with('-'), text.strip_prefix(['-', '+']).unwrap_or(text))
}

fn hex_digits(text: &str) -> Option<&str> {
    text.strip_prefix("0x").or_else(|| text.strip_prefix("0X"))
}

/// As in C: `0x` starts hexadecimal, and `0` octal.
fn parse_magnitude(text: &str) -> Option<u64> {
    let (digits, radix) = match hex_digits(text) {
        Some(digits) => (digits, 16),
        None => (text, if text.starts_with('0') { 8 } else { 10 }),
    };
    u64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))
}

impl FloatFormat {
    fn sign_bit(self) -> u32 {
        u32::from(self.exponent + self.fraction)
    }

    fn bias(self) -> i64 {
        (1 << (self.exponent - 1)) - 1
    }

    /// The exponent field of infinities and NaNs.
    fn top(self) -> u64 {
        (1 << self.exponent) - 1
    }

    /// The exponent field and the fraction field.
    fn fields(self, bits: u64) -> (u64, u64) {
        (bits >> self.fraction & self.top(), bits & ((1 << self.fraction) - 1))
    }

    /// The magnitude, as a significand and the power of two that scales it.
    fn unpack(self, bits: u64) -> (u64, i64) {
        let (exponent, fraction) = self.fields(bits);
        let scale = exponent.max(1) as i64 - self.bias() - i64::from(self.fraction);
        (fraction | u64::from(exponent != 0) << self.fraction, scale)
    }

    /// The bits of `significand × 2^scale`, rounded toward zero. Past the top it is infinity.
    fn pack(self, significand: u64, scale: i64) -> u64 {
        if significand == 0 {
            return 0;
        }
        let exponent = scale + i64::from(significand.ilog2()) + self.bias();
        if exponent > self.top() as i64 {
            return self.top() << self.fraction;
        }
        let aligned = significand << significand.leading_zeros();
        let dropped = 63 - i64::from(self.fraction) + (1 - exponent).max(0);
        let kept = if dropped < 64 { aligned >> dropped } else { 0 };
        // A normal number's leading one carries into the exponent field.
        ((exponent.max(1) as u64 - 1) << self.fraction) + kept
    }

    /// Only ordinary singles and doubles are decimal, with enough digits to be read back exactly.
    fn write(self, bits: u64, out: &mut String) {
        if bits >> self.sign_bit() & 1 == 1 {
            out.push('-');
        }
        let (exponent, fraction) = self.fields(bits);
        let ordinary = exponent != self.top() && (exponent != 0 || fraction == 0);
        match self {
            SINGLE if ordinary => write_general(f32::from_bits(bits as u32).abs().into(), 9, out),
            DOUBLE if ordinary => write_general(f64::from_bits(bits).abs(), 17, out),
            _ => write_hexadecimal(self.unpack(bits), out),
        }
    }

    /// Reads a float that has no sign.
    fn parse(self, text: &str) -> Option<u64> {
        if let Some(digits) = hex_digits(text) {
            let (significand, scale) = parse_hexadecimal(digits)?;
            return Some(self.pack(significand, scale));
        }
        if !text.starts_with(|first: char| first.is_ascii_digit() || first == '.') {
            return None;
        }
        let bits = if self == DOUBLE {
            text.parse::<f64>().ok()?.to_bits()
        } else {
            let single = text.parse::<f32>().ok().filter(|single| single.is_finite())?;
            let (significand, scale) = SINGLE.unpack(single.to_bits().into());
            self.pack(significand, scale)
        };
        (self == E4M3 || self.fields(bits).0 != self.top()).then_some(bits)
    }
}

/// As C's `%.*g` does.
fn write_general(value: f64, digits: usize, out: &mut String) {
    let scientific = format!("{value:.*e}", digits - 1);
    let (significand, exponent) = scientific.split_once('e').unwrap_or_default();
    let exponent: i32 = exponent.parse().unwrap_or_default();
    let trim = |number: &str| -> usize {
        let trimmed = number.trim_end_matches('0').trim_end_matches('.');
        if number.contains('.') { trimmed.len() } else { number.len() }
    };
    if (-4..digits as i32).contains(&exponent) {
        let fixed = format!("{value:.*}", (digits as i32 - 1 - exponent) as usize);
        out.push_str(&fixed[..trim(&fixed)]);
    } else {
        _ = write!(out, "{}e{exponent:+03}", &significand[..trim(significand)]);
    }
}

fn write_hexadecimal((significand, scale): (u64, i64), out: &mut String) {
    if significand == 0 {
        return out.push_str("0x0p+0");
    }
    let fraction = format!("{:016x}", significand << significand.leading_zeros() << 1);
    let fraction = fraction.trim_end_matches('0');
    let point = if fraction.is_empty() { "" } else { "." };
    _ = write!(out, "0x1{point}{fraction}p{:+}", scale + i64::from(significand.ilog2()));
}

/// Reads `1.8p+3` as a significand and a power of two. Digits that do not fit are dropped.
fn parse_hexadecimal(text: &str) -> Option<(u64, i64)> {
    let (digits, exponent) = text.split_once('p')?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let mut scale = i64::from(exponent.parse::<i32>().ok()?) - 4 * fraction.len() as i64;
    let mut significand = 0;
    for digit in whole.chars().chain(fraction.chars()) {
        let digit = digit.to_digit(16)?;
        if significand >> 60 == 0 {
            significand = significand << 4 | u64::from(digit);
        } else {
            scale += 4;
        }
    }
    Some((significand, scale))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn written(number: NumberType, bits: u64) -> String {
        let mut text = String::new();
        number.write(&[bits as u32, (bits >> 32) as u32][..number.words()], &mut text);
        text
    }

    fn check(number: Option<NumberType>, cases: &[(&str, Option<&str>)]) {
        let number = number.unwrap();
        for &(input, expected) in cases {
            let found = number.parse(input).map(|bits| written(number, bits));
            assert_eq!(found.as_deref(), expected, "{input}");
        }
    }

    #[test]
    fn integers() {
        let signed = [("0xff", Some("-1")), ("-128", Some("-128")), ("010", Some("8"))];
        check(NumberType::integer(8, true), &signed);
        check(NumberType::integer(8, true), &[("128", None), ("-129", None), ("0x100", None)]);
        check(NumberType::integer(8, false), &[("255", Some("255")), ("256", None), ("-1", None)]);
    }

    #[test]
    fn singles() {
        let cases = [
            ("0.1", Some("0.100000001")),
            ("1e20", Some("1.00000002e+20")),
            ("100", Some("100")),
            ("-0.0", Some("-0")),
            ("1e-40", Some("0x1.16c2p-133")),
            ("0x1.8p+128", Some("0x1.8p+128")),
            ("0x1.fffffffp+3", Some("15.999999")),
            ("0x1p+200", Some("0x1p+128")),
            ("1e39", None),
            ("inf", None),
        ];
        check(NumberType::float(32, None), &cases);
    }

    #[test]
    fn narrow_floats_round_toward_zero() {
        let halves = [("0.1", Some("0x1.998p-4")), ("1e-7", Some("0x1p-24")), ("70000", None)];
        check(NumberType::float(16, None), &halves);
        check(Some(NumberType::Float(E4M3)), &[("448", Some("0x1.cp+8"))]);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn every_float_is_read_back(bits: u64, width in prop::sample::select(&[16, 32, 64])) {
            let (number, bits) = (NumberType::float(width, None).unwrap(), bits >> (64 - width));
            prop_assert_eq!(number.parse(&written(number, bits)), Some(bits));
        }
    }
}
