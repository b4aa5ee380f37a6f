//! Reads a formula as LLVM prints it.

use super::{Operator, Scev};
use crate::formats::llvm::plain;
use crate::ir::meaning::unsigned;

/// How deep an expression may nest.
const MAX_NESTING: usize = 64;
/// Arithmetic in fewer bits than this is expected to wrap around.
const WIDE: u32 = 32;

impl Scev {
    /// Reads the expression at the start of a text. `***COULDNOTCOMPUTE***` is none.
    pub fn read(text: &str) -> Option<Self> {
        Cursor(text).expression(Reading { depth: 0, has_masks: false })
    }

    /// The same, but a conversion that drops bits becomes a mask, as in `%n & 7`, and a count is
    /// unsigned. A formula that extends the sign of such bits is none.
    pub fn read_with_masks(text: &str) -> Option<Self> {
        Cursor(text).expression(Reading { depth: 0, has_masks: true })
    }

    /// The same for a number of iterations, which is unsigned also where it has only a few bits.
    pub fn read_count(text: &str) -> Option<Self> {
        let mut cursor = Cursor(text);
        let count = cursor.expression(Reading { depth: 0, has_masks: true })?;
        // The conversion that ends last is inside no other, so its type is that of the whole.
        let last = text[..text.len() - cursor.0.len()].rsplit_once(" to i");
        Some(match last.and_then(|(_, rest)| rest.split_once(')')?.0.parse().ok()) {
            Some(bits) if bits < WIDE => count.masked(bits),
            _ => count,
        })
    }

    /// Its low bits.
    pub fn masked(self, bits: u32) -> Self {
        let mask = Self::Constant(unsigned(-1, bits));
        Self::Operation(Operator::And, vec![self.unmasked(&mask), mask])
    }

    /// The low bits of a sum or a product depend only on the low bits of its operands.
    fn unmasked(self, mask: &Self) -> Self {
        match self {
            Self::Operation(Operator::And, mut operands) if operands.last() == Some(mask) => {
                operands.swap_remove(0)
            }
            Self::Operation(operator @ (Operator::Add | Operator::Multiply), operands) => {
                Self::Operation(
                    operator,
                    operands.into_iter().map(|it| it.unmasked(mask)).collect(),
                )
            }
            other => other,
        }
    }
}

#[derive(Clone, Copy)]
struct Reading {
    depth: usize,
    has_masks: bool,
}

/// The text that has yet to be read.
pub(super) struct Cursor<'a>(pub &'a str);

impl<'a> Cursor<'a> {
    pub fn eat(&mut self, words: &str) -> bool {
        self.0.strip_prefix(words).map(|rest| self.0 = rest).is_some()
    }

    fn take_while(&mut self, is_part: impl Fn(char) -> bool) -> &'a str {
        let taken;
        (taken, self.0) = self.0.split_at(self.0.find(|it| !is_part(it)).unwrap_or(self.0.len()));
        taken
    }

    /// `%name`, `@name` or `%"a name"`.
    pub fn name(&mut self) -> Option<&'a str> {
        let start = self.0;
        self.0 = self.0.strip_prefix(['%', '@'])?;
        if self.eat("\"") {
            self.0 = self.0.split_once('"')?.1;
        } else {
            self.take_while(|it| it.is_ascii_alphanumeric() || "-$._".contains(it));
        }
        Some(&start[..start.len() - self.0.len()])
    }

    fn expression(&mut self, reading: Reading) -> Option<Scev> {
        if reading.depth > MAX_NESTING {
            return None;
        }
        let reading = Reading { depth: reading.depth + 1, ..reading };
        if self.eat("(") {
            return self.parenthesised(reading);
        }
        if self.eat("{") {
            return self.recurrence(reading);
        }
        if self.0.starts_with(['%', '@']) {
            return self.name().map(|name| Scev::Value(name.to_owned()));
        }
        match self.take_while(|it| it.is_ascii_alphanumeric() || it == '-') {
            "null" | "false" => Some(Scev::Constant(0)),
            "true" => Some(Scev::Constant(1)),
            "vscale" => Some(Scev::Value("vscale".into())),
            // A count that is a constant has its type before it.
            word if word.starts_with('i') && self.eat(" ") => match self.expression(reading)? {
                Scev::Constant(count) if reading.has_masks => {
                    Some(Scev::Constant(unsigned(count, word[1..].parse().ok()?)))
                }
                count => Some(count),
            },
            word => word.parse().ok().map(Scev::Constant),
        }
    }

    fn parenthesised(&mut self, reading: Reading) -> Option<Scev> {
        let conversions = ["zext ", "sext ", "trunc ", "ptrtoint ", "ptrtoaddr "];
        if let Some(conversion) = conversions.iter().find(|conversion| self.eat(conversion)) {
            return self.conversion(conversion.trim_end(), reading);
        }
        let (mut operands, mut operator) = (vec![self.expression(reading)?], None);
        while self.eat(" ") {
            operator = Some(match self.take_while(|it| it != ' ') {
                "+" => Operator::Add,
                "*" => Operator::Multiply,
                "/u" => Operator::Divide,
                "smin" | "umin" | "umin_seq" => Operator::Min,
                "smax" | "umax" => Operator::Max,
                _ => return None,
            });
            self.eat(" ");
            operands.push(self.expression(reading)?);
        }
        self.0 = self.0.strip_prefix(')')?;
        self.skip_promises();
        Some(Scev::Operation(operator?, operands))
    }

    /// What follows the name of a conversion: `i64 %n to i3)`.
    fn conversion(&mut self, name: &str, reading: Reading) -> Option<Scev> {
        let (from, to);
        (from, self.0) = self.0.split_once(' ')?;
        if self.eat("addrspace") {
            self.0 = self.0.split_once(' ')?.1;
        }
        let is_truncated = self.0.starts_with("(trunc ");
        let operand = self.expression(reading)?;
        (to, self.0) = self.0.split_once(')')?;
        let bits = |ty: &str| ty.rsplit_once('i').and_then(|(_, bits)| bits.parse::<u32>().ok());
        let (Some(from), Some(to), true) = (bits(from), bits(to), reading.has_masks) else {
            return Some(operand);
        };
        let has_lost_bits = is_truncated || (from < WIDE && !matches!(operand, Scev::Value(_)));
        match name {
            "trunc" if to < WIDE => Some(operand.masked(to)),
            "zext" if has_lost_bits => Some(operand.masked(from)),
            "sext" if has_lost_bits && from < WIDE => None,
            _ => Some(operand),
        }
    }

    fn recurrence(&mut self, reading: Reading) -> Option<Scev> {
        let mut terms = vec![self.expression(reading)?];
        while self.eat(",+,") {
            terms.push(self.expression(reading)?);
        }
        self.0 = self.0.strip_prefix('}').filter(|_| terms.len() > 1)?;
        self.skip_promises();
        self.0 = self.0.strip_prefix('<')?;
        let header = plain(&self.name()?[1..]);
        self.0 = self.0.strip_prefix('>')?;
        Some(Scev::Recurrence { terms, header })
    }

    fn skip_promises(&mut self) {
        while ["<nuw>", "<nsw>", "<nw>"].iter().any(|promise| self.eat(promise)) {}
    }
}
