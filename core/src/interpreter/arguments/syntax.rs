//! Reads the text of one argument.

use num_bigint::BigInt;

use super::shapes::Pointee;
use super::{Argument, ArgumentError};
use crate::interpreter::integers::Integer;
use crate::program::action::Sign;
use crate::program::{Cause, Constant, FloatFormat, Scalar, Site, Type, Word};

const MOST_NESTING: u32 = 16;
/// The most elements of a range.
const LONGEST_RANGE: i64 = 1 << 20;

type Read<T = Argument> = Result<T, ArgumentError>;

pub struct Reader<'a> {
    text: &'a str,
    rest: &'a str,
    index: usize,
    pointer: Scalar,
    /// How many more elements ranges may stand for.
    room: u64,
    depth: u32,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str, index: usize, pointer_bits: u32, room: u64) -> Self {
        let (pointer, room) = (Scalar::Pointer(pointer_bits), room.min(LONGEST_RANGE as u64));
        Self { text, rest: text.trim_start(), index, pointer, room, depth: 0 }
    }

    pub fn whole(&mut self, ty: &Type, pointee: Option<&Pointee>) -> Read {
        let argument = self.value(ty, pointee)?;
        if self.rest.is_empty() { Ok(argument) } else { Err(self.expected("the end")) }
    }

    fn expected(&self, expected: &'static str) -> ArgumentError {
        let column = self.text[..self.text.len() - self.rest.len()].chars().count() + 1;
        ArgumentError::Syntax { index: self.index, column, expected }
    }

    fn eat(&mut self, token: &str) -> bool {
        let rest = self.rest.strip_prefix(token);
        self.rest = rest.map_or(self.rest, str::trim_start);
        rest.is_some()
    }

    fn expect(&mut self, token: &str, expected: &'static str) -> Read<()> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(expected)) }
    }

    /// The number or name that comes next.
    fn word(&self) -> &'a str {
        let end = self.rest.find(|it: char| !it.is_ascii_alphanumeric() && !"+-.".contains(it));
        let word = &self.rest[..end.unwrap_or(self.rest.len())];
        word.split("..").next().unwrap_or(word)
    }

    /// Takes that word, if `parse` makes something of it.
    fn parse<T>(
        &mut self,
        expected: &'static str,
        parse: impl FnOnce(&str) -> Option<T>,
    ) -> Read<T> {
        let parsed = parse(self.word()).ok_or_else(|| self.expected(expected))?;
        self.eat(self.word());
        Ok(parsed)
    }

    fn count(&mut self) -> Read<u64> {
        self.parse("a whole number", |word| word.parse::<u32>().ok().map(u64::from))
    }

    fn value(&mut self, ty: &Type, pointee: Option<&Pointee>) -> Read {
        if self.depth == MOST_NESTING {
            return Err(self.expected("less nesting"));
        }
        self.depth += 1;
        let value = match (ty, self.word()) {
            (Type::Scalar(scalar), word @ ("poison" | "undef")) => {
                self.eat(word);
                let cause =
                    if word == "poison" { Cause::PoisonConstant } else { Cause::UndefinedConstant };
                let word = Word::tainted(Site::ARGUMENT, cause);
                Ok(Argument::Value(Constant::Scalar(vec![word; scalar.words() as usize].into())))
            }
            (Type::Scalar(Scalar::Pointer(_)), _) => self.pointer(pointee),
            (&Type::Scalar(scalar), _) => self
                .parse("a number that fits the parameter", |word| number(word, scalar))
                .map(Argument::Value),
            (Type::Sequence { .. }, _) => self.parts(ty, ["[", "]"]),
            (Type::Record { .. }, _) => self.parts(ty, ["{", "}"]),
        };
        self.depth -= 1;
        value
    }

    /// Each element or field of a type.
    fn parts(&mut self, ty: &Type, [open, close]: [&str; 2]) -> Read {
        self.expect(open, if open == "[" { "`[`" } else { "`{`" })?;
        let mut parts = Vec::new();
        while let Some((_, part)) = ty.part(parts.len()) {
            if !parts.is_empty() {
                if let Type::Sequence { count, .. } = *ty
                    && self.eat(";")
                {
                    self.parse("the length of the array", |it| {
                        it.parse().ok().filter(|it: &u64| *it == count)
                    })?;
                    parts = self.repeated(&parts, count)?;
                    break;
                }
                self.expect(",", "`,` and another value")?;
            }
            parts.push(self.value(part, None)?);
        }
        self.expect(close, "a closing bracket")?;
        Ok(Argument::Parts(parts))
    }

    /// So many values, which are those of a pattern over and over.
    fn repeated(&mut self, pattern: &[Argument], count: u64) -> Read<Vec<Argument>> {
        let cost = pattern.iter().map(weight).max().unwrap_or(1).saturating_mul(count);
        self.room = self.room.checked_sub(cost).ok_or_else(|| self.expected("fewer elements"))?;
        Ok(pattern.iter().cycle().take(count as usize).cloned().collect())
    }

    /// A struct whose type the format states, and that type with the length of its last array.
    fn declared(&mut self, fields: &[(u64, Type)], mut bytes: u64) -> Read<(Type, Argument)> {
        self.expect("{", "`{`")?;
        let (mut fields, mut values) = (fields.to_vec(), Vec::new());
        for (offset, field) in &mut fields {
            if !values.is_empty() {
                self.expect(",", "`,` and another value")?;
            }
            if let Type::Sequence { element, count: count @ 0, stride } = field {
                self.expect("[", "`[`")?;
                let (pattern, length) = self.elements(&mut Type::clone(element), None, true)?;
                values.push(Argument::Parts(self.repeated(&pattern, length)?));
                (*count, bytes) =
                    (length, offset.saturating_add(length.saturating_mul(*stride)).max(bytes));
            } else {
                values.push(self.value(field, None)?);
            }
        }
        self.expect("}", "`}`")?;
        Ok((Type::Record { fields: fields.into(), bytes }, Argument::Parts(values)))
    }

    fn pointer(&mut self, pointee: Option<&Pointee>) -> Read {
        if self.eat("null") {
            return Ok(Argument::Value(Constant::ZERO));
        }
        if self.eat("@") {
            return self.alias();
        }
        if self.rest.starts_with('"') {
            return self.string();
        }
        if self.rest.starts_with('{') {
            let (element, fields) = match pointee.filter(|it| it.is_declared).map(|it| &it.element)
            {
                Some(Type::Record { fields, bytes }) => self.declared(fields, *bytes)?,
                _ => self.fields(pointee)?,
            };
            return Ok(Argument::Object { element, count: 1, pattern: vec![fields] });
        }
        let written = if self.rest.starts_with('[') { None } else { Some(self.scalar_type()?) };
        self.expect("[", "`[`")?;
        self.array(written.map(Type::Scalar), pointee)
    }

    fn alias(&mut self) -> Read {
        let index = self.index;
        let (argument, bytes) = self.parse("the number of an earlier argument", |word| {
            let (argument, bytes) = word.split_once('+').unwrap_or((word, "0"));
            let argument =
                argument.parse::<usize>().ok()?.checked_sub(1).filter(|&it| it < index)?;
            Some((argument, bytes.parse().ok()?))
        })?;
        Ok(Argument::Into { argument, bytes })
    }

    /// It is written as in JSON.
    fn string(&mut self) -> Read {
        let mut strings = serde_json::Deserializer::from_str(self.rest).into_iter::<String>();
        let text =
            strings.next().and_then(Result::ok).ok_or_else(|| self.expected("a whole string"))?;
        self.rest = self.rest[strings.byte_offset()..].trim_start();
        let byte = |byte: u8| Argument::Value(Word::plain(byte.into()).into());
        let pattern = Vec::from_iter(text.bytes().chain([0]).map(byte));
        Ok(Argument::Object {
            element: Scalar::Integer(8).into(),
            count: pattern.len() as u64,
            pattern,
        })
    }

    fn scalar_type(&mut self) -> Read<Scalar> {
        use FloatFormat::*;
        let floats = [Half, Brain, Single, Double, Extended, Quad].map(Scalar::Float);
        let named = floats.into_iter().chain([self.pointer]);
        self.parse("a pointer, such as `[1, 2, 3]`, `f32[0; 64]`, `\"text\"` or `null`", |word| {
            let integer = word.strip_prefix('i').and_then(|bits| bits.parse().ok());
            let integer = integer.filter(|bits| (1..=128).contains(bits)).map(Scalar::Integer);
            integer.or_else(|| named.into_iter().find(|scalar| scalar.name() == word))
        })
    }

    /// A struct whose fields are given with their offsets. `24: end` pads it to that size.
    fn fields(&mut self, pointee: Option<&Pointee>) -> Read<(Type, Argument)> {
        self.expect("{", "`{`")?;
        let (mut fields, mut values, mut bytes) = (Vec::new(), Vec::new(), 0);
        loop {
            let offset = self.count()?;
            self.expect(":", "`:` and the field's type, as in `{0: i32 5}`")?;
            bytes = bytes.max(offset);
            if !self.eat("end") {
                let scalar = self.scalar_type()?;
                values.push(self.value(&scalar.into(), pointee.and_then(|it| it.behind(offset)))?);
                fields.push((offset, scalar.into()));
                bytes = bytes.max(offset + scalar.bytes());
            }
            if !self.eat(",") {
                self.expect("}", "`,` or `}`")?;
                return Ok((
                    Type::Record { fields: fields.into(), bytes },
                    Argument::Parts(values),
                ));
            }
        }
    }

    /// What follows a `[`.
    fn array(&mut self, written: Option<Type>, pointee: Option<&Pointee>) -> Read {
        let is_declared = pointee.is_some_and(|it| it.is_declared);
        let inferred = pointee.map(|it| it.element.clone());
        let mut element = written.or(inferred).unwrap_or(Scalar::Integer(32).into());
        let (pattern, count) = self.elements(&mut element, pointee, is_declared)?;
        Ok(Argument::Object { element, count, pattern })
    }

    /// The pattern of an array, and its length. Structs give their own type, unless it is declared.
    fn elements(
        &mut self,
        element: &mut Type,
        pointee: Option<&Pointee>,
        is_declared: bool,
    ) -> Read<(Vec<Argument>, u64)> {
        let mut pattern = Vec::new();
        while !self.rest.starts_with([']', ';']) {
            if !pattern.is_empty() {
                self.expect(",", "`,` or `]`")?;
            }
            if self.rest.starts_with('{') && !is_declared {
                let (ty, fields) = self.fields(pointee)?;
                if !pattern.is_empty() && ty != *element {
                    return Err(self.expected("the same fields in each element"));
                }
                *element = ty;
                pattern.push(fields);
            } else if self.rest[self.word().len()..].starts_with("..") {
                pattern.extend(self.range(element)?);
            } else {
                pattern.push(self.value(element, pointee.and_then(|it| it.behind(0)))?);
            }
        }
        let count = if self.eat(";") { self.count()? } else { pattern.len() as u64 };
        self.expect("]", "`]`")?;
        Ok((pattern, count))
    }

    fn range(&mut self, element: &Type) -> Read<Vec<Argument>> {
        let first = self.parse("a whole number", |word| word.parse::<i64>().ok())?;
        self.eat("..");
        let room = self.room;
        let is_short = |end: &i64| *end > first && end.abs_diff(first) <= room;
        let end = self.parse("the end of a range that is not too long", |it| {
            it.parse().ok().filter(is_short)
        })?;
        self.room -= end.abs_diff(first);
        let value = |each: i64| match *element {
            Type::Scalar(scalar) => number(&each.to_string(), scalar).map(Argument::Value),
            _ => None,
        };
        (first..end)
            .map(value)
            .collect::<Option<_>>()
            .ok_or_else(|| self.expected("a range that fits the elements"))
    }
}

/// The number of values that an argument is made of.
fn weight(argument: &Argument) -> u64 {
    match argument {
        Argument::Parts(parts) | Argument::Object { pattern: parts, .. } => {
            parts.iter().map(weight).sum::<u64>().max(1)
        }
        Argument::Value(_) | Argument::Into { .. } => 1,
    }
}

/// An integer may be given as signed or as unsigned.
fn number(word: &str, scalar: Scalar) -> Option<Constant> {
    let integer = match (scalar, word) {
        (Scalar::Float(format), _) => return Some(Constant::float(word.parse().ok()?, format)),
        (_, "true" | "false") => u8::from(word == "true").into(),
        _ if let Some(digits) = word.strip_prefix("0x") => {
            BigInt::parse_bytes(digits.as_bytes(), 16)?
        }
        _ => word.parse().ok()?,
    };
    let fits = [Sign::Signed, Sign::Unsigned].iter().any(|&sign| integer.fits(sign, scalar.bits()));
    fits.then(|| Constant::integer(integer, scalar.bits()))
}
