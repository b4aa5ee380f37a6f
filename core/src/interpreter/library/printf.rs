//! The formats of `printf`, as glibc writes them.

use super::{Done, Fault, Invocation, Outcome, Use, after};
use crate::interpreter::ending::Limit;
use crate::interpreter::integers::sign_extended;
use crate::program::{FloatFormat, Scalar, Type, Word};

/// The widest field, and the greatest precision.
const LONGEST_FIELD: usize = 1 << 15;

/// Where the next value to print is.
pub enum Arguments {
    /// At this place among the arguments of the call.
    Passed(usize),
    /// At this address.
    Listed(Word),
}

impl Arguments {
    pub fn from_index(index: usize) -> Self {
        Self::Passed(index)
    }

    /// Those of the `va_list` at an index.
    pub fn from_list(call: &mut Invocation, index: usize) -> Done<Self> {
        let list = call.word(index)?;
        Ok(Self::Listed(match call.machine.program.abi.argument_pointer {
            Some(offset) => call.machine.load_word(after(list, offset), call.pointer_type())?,
            None => list,
        }))
    }

    fn next(&mut self, call: &mut Invocation, scalar: Scalar) -> Done<Word> {
        let word = match self {
            Self::Passed(index) => {
                let given = call.arguments.get(*index).map(|argument| &argument.value.ty);
                let is_float = |scalar| matches!(scalar, Scalar::Float(_));
                match given {
                    Some(&Type::Scalar(given))
                        if is_float(given) == is_float(scalar) && given.words() == 1 => {}
                    Some(_) => {
                        return Err(Fault::Other(
                            "an argument does not have the type that the format says",
                        )
                        .into());
                    }
                    None => {
                        return Err(Fault::Other(
                            "the format asks for more arguments than there are",
                        )
                        .into());
                    }
                }
                *index += 1;
                call.word(*index - 1)?
            }
            Self::Listed(pointer) => {
                let slot = call.machine.program.abi.argument_slot.max(1);
                // Only a GPU aligns a value beyond its slot.
                let align = if call.machine.is_alone() { slot } else { scalar.bytes().max(slot) };
                let place = Word {
                    bits: pointer.bits.checked_next_multiple_of(align).unwrap_or(0),
                    ..*pointer
                };
                *pointer = after(place, scalar.bytes());
                call.machine.load_word(place, scalar)?
            }
        };
        Use::Argument.of(word).and(Ok(word))
    }

    fn next_signed(&mut self, call: &mut Invocation, bits: u32) -> Done<i64> {
        Ok(sign_extended(self.next(call, Scalar::Integer(bits.max(32)))?.bits, bits))
    }
}

/// What is between a `%` and its conversion.
#[derive(Default)]
struct Specification {
    flags: Vec<u8>,
    width: usize,
    precision: Option<usize>,
    /// The width of an integer argument.
    bits: u32,
}

/// The text of the format at an index.
pub fn format(call: &mut Invocation, index: usize, mut arguments: Arguments) -> Done<Vec<u8>> {
    let (format, mut text) = (call.text(index)?, Vec::new());
    let mut rest = &format[..];
    while let Some(&byte) = rest.split_off_first() {
        if byte != b'%' {
            text.push(byte);
            continue;
        }
        let specification = Specification::read(&mut rest, call, &mut arguments)?;
        let conversion = rest.split_off_first().copied().unwrap_or(b'%');
        let field = specification.convert(conversion, call, &mut arguments)?;
        call.machine.spend(field.len() as u64)?;
        text.extend(field);
    }
    Ok(text)
}

fn take_while<'a>(rest: &mut &'a [u8], members: &[u8]) -> &'a [u8] {
    let length = rest.iter().take_while(|byte| members.contains(byte)).count();
    rest.split_off(..length).unwrap_or_default()
}

impl Specification {
    fn read(rest: &mut &[u8], call: &mut Invocation, arguments: &mut Arguments) -> Done<Self> {
        let long_bits = call.machine.program.abi.pointer_bits;
        let mut number = |rest: &mut &[u8]| match take_while(rest, b"*") {
            [] => Ok(take_while(rest, b"0123456789").iter().fold(0_i64, |high, digit| {
                high.saturating_mul(10).saturating_add((digit - b'0').into())
            })),
            _ => arguments.next_signed(call, 32),
        };
        let mut flags = take_while(rest, b"-+ #0'").to_vec();
        let width = number(rest)?;
        flags.extend((width < 0).then_some(b'-'));
        let precision = if take_while(rest, b".").is_empty() { -1 } else { number(rest)? };
        let bits = match take_while(rest, b"hljztLq") {
            b"hh" => 8,
            b"h" => 16,
            b"" => 32,
            b"l" | b"z" | b"t" => long_bits,
            b"L" => return Err(Outcome::Unsupported("printing a `long double`".into()).into()),
            _ => 64,
        };
        if width.unsigned_abs().max(precision.max(0) as u64) > LONGEST_FIELD as u64 {
            return Err(Limit::Output.into());
        }
        Ok(Self {
            flags,
            width: width.unsigned_abs() as usize,
            precision: precision.try_into().ok(),
            bits,
        })
    }

    fn has(&self, flag: u8) -> bool {
        self.flags.contains(&flag)
    }

    fn convert(
        &self,
        conversion: u8,
        call: &mut Invocation,
        arguments: &mut Arguments,
    ) -> Done<Vec<u8>> {
        let pointer = call.pointer_type();
        let (prefix, body, takes_zeros) = match conversion.to_ascii_lowercase() {
            b'%' => return Ok(b"%".to_vec()),
            b'c' => return Ok(self.pad(b"", &[arguments.next_signed(call, 8)? as u8], false)),
            b's' => {
                let (start, most) = (
                    arguments.next(call, pointer)?,
                    self.precision.map_or(u64::MAX, |it| it as u64),
                );
                return Ok(self.pad(b"", &call.text_at(start, most)?, false));
            }
            b'p' => match arguments.next(call, pointer)?.bits {
                0 => (String::new(), "(nil)".to_owned(), false),
                address => ("0x".to_owned(), format!("{address:x}"), false),
            },
            kind @ (b'd' | b'i' | b'u' | b'o' | b'x') => {
                let (prefix, digits) = self.integer(kind, arguments.next_signed(call, self.bits)?);
                (prefix.to_owned(), digits, self.precision.is_none())
            }
            kind @ (b'f' | b'e' | b'g' | b'a') => {
                let number =
                    f64::from_bits(arguments.next(call, Scalar::Float(FloatFormat::Double))?.bits);
                let base = if kind == b'a' && number.is_finite() { "0x" } else { "" };
                let prefix = format!("{}{base}", self.sign(number.is_sign_negative()));
                (prefix, self.float(kind, number.abs()), number.is_finite())
            }
            _ => {
                let what = format!("the conversion `%{}`", conversion.escape_ascii());
                return Err(Outcome::Unsupported(what).into());
            }
        };
        let field = self.pad(prefix.as_bytes(), body.as_bytes(), takes_zeros);
        Ok(if conversion.is_ascii_uppercase() { field.to_ascii_uppercase() } else { field })
    }

    fn pad(&self, prefix: &[u8], body: &[u8], takes_zeros: bool) -> Vec<u8> {
        let padding = |byte| vec![byte; self.width.saturating_sub(prefix.len() + body.len())];
        if self.has(b'-') {
            [prefix, body, &padding(b' ')].concat()
        } else if self.has(b'0') && takes_zeros {
            [prefix, &padding(b'0'), body].concat()
        } else {
            [&padding(b' '), prefix, body].concat()
        }
    }

    fn sign(&self, is_negative: bool) -> &'static str {
        match (is_negative, self.has(b'+'), self.has(b' ')) {
            (true, ..) => "-",
            (_, true, _) => "+",
            (.., true) => " ",
            _ => "",
        }
    }

    fn integer(&self, kind: u8, signed: i64) -> (&'static str, String) {
        let (unsigned, least) =
            (signed as u64 & u64::MAX >> (64 - self.bits), self.precision.unwrap_or(1));
        let digits = match kind {
            _ if signed == 0 && least == 0 => String::new(),
            b'u' => format!("{unsigned:0least$}"),
            b'o' => format!("{unsigned:0least$o}"),
            b'x' => format!("{unsigned:0least$x}"),
            _ => format!("{:0least$}", signed.unsigned_abs()),
        };
        let prefix = match kind {
            b'd' | b'i' => self.sign(signed < 0),
            b'o' if self.has(b'#') && !digits.starts_with('0') => "0",
            b'x' if self.has(b'#') && signed != 0 => "0x",
            _ => "",
        };
        (prefix, digits)
    }

    /// The number is not negative.
    fn float(&self, kind: u8, number: f64) -> String {
        if !number.is_finite() {
            return if number.is_nan() { "nan" } else { "inf" }.to_owned();
        }
        let precision = self.precision.unwrap_or(6);
        let scientific = |precision: usize| {
            let text = format!("{number:.precision$e}");
            let (digits, exponent) = text.split_once('e').unwrap_or_default();
            (digits.to_owned(), exponent.parse().unwrap_or(0_i32))
        };
        let power = |(digits, exponent): (String, i32)| (digits, format!("e{exponent:+03}"));
        let (mut digits, exponent) = match kind {
            b'f' => (format!("{number:.precision$}"), String::new()),
            b'e' => power(scientific(precision)),
            b'a' => self.hexadecimal(number),
            _ => match scientific(precision.max(1) - 1) {
                (_, exponent) if (-4..precision.max(1) as i32).contains(&exponent) => {
                    let decimals = (precision.max(1) as i32 - 1 - exponent) as usize;
                    (format!("{number:.decimals$}"), String::new())
                }
                other => power(other),
            },
        };
        let is_trimmed =
            kind == b'g' && !self.has(b'#') || kind == b'a' && self.precision.is_none();
        if is_trimmed && digits.contains('.') {
            digits.truncate(digits.trim_end_matches('0').trim_end_matches('.').len());
        }
        let point = if self.has(b'#') && !digits.contains('.') { "." } else { "" };
        format!("{digits}{point}{exponent}")
    }

    fn hexadecimal(&self, number: f64) -> (String, String) {
        const DIGITS: usize = 13;
        let exponent = if number == 0.0 { 0 } else { libm::ilogb(number).max(f64::MIN_EXP - 1) };
        let (wanted, scaled) = (self.precision.unwrap_or(DIGITS), libm::ldexp(number, -exponent));
        let kept = wanted.min(DIGITS);
        let whole = libm::ldexp(scaled, 4 * kept as i32).round_ties_even() as u64;
        let digits = format!("{whole:0length$x}{}", "0".repeat(wanted - kept), length = kept + 1);
        let point = if wanted > 0 { "." } else { "" };
        (format!("{}{point}{}", &digits[..1], &digits[1..]), format!("p{exponent:+}"))
    }
}
