//! Reads a formula as LLVM prints it.

use super::{Operator, Scev};
use crate::formats::llvm::plain;

/// How deep an expression may nest.
const MAX_NESTING: usize = 64;

impl Scev {
    /// Reads the expression at the start of a text. `***COULDNOTCOMPUTE***` is none.
    pub fn read(text: &str) -> Option<Self> {
        Cursor(text).expression(0)
    }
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

    fn expression(&mut self, depth: usize) -> Option<Scev> {
        if depth > MAX_NESTING {
            return None;
        }
        if self.eat("(") {
            return self.parenthesised(depth + 1);
        }
        if self.eat("{") {
            return self.recurrence(depth + 1);
        }
        if self.0.starts_with(['%', '@']) {
            return self.name().map(|name| Scev::Value(name.to_owned()));
        }
        match self.take_while(|it| it.is_ascii_alphanumeric() || it == '-') {
            "null" | "false" => Some(Scev::Constant(0)),
            "true" => Some(Scev::Constant(1)),
            "vscale" => Some(Scev::Value("vscale".into())),
            // A count that is a constant has its type before it.
            word if word.starts_with('i') && self.eat(" ") => self.expression(depth + 1),
            word => word.parse().ok().map(Scev::Constant),
        }
    }

    fn parenthesised(&mut self, depth: usize) -> Option<Scev> {
        let conversions = ["zext ", "sext ", "trunc ", "ptrtoint ", "ptrtoaddr "];
        if conversions.iter().any(|conversion| self.eat(conversion)) {
            self.0 = self.0.split_once(' ')?.1;
            if self.eat("addrspace") {
                self.0 = self.0.split_once(' ')?.1;
            }
            let operand = self.expression(depth)?;
            self.0 = self.0.split_once(')')?.1;
            return Some(operand);
        }
        let (mut operands, mut operator) = (vec![self.expression(depth)?], None);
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
            operands.push(self.expression(depth)?);
        }
        self.0 = self.0.strip_prefix(')')?;
        self.skip_promises();
        Some(Scev::Operation(operator?, operands))
    }

    fn recurrence(&mut self, depth: usize) -> Option<Scev> {
        let mut terms = vec![self.expression(depth)?];
        while self.eat(",+,") {
            terms.push(self.expression(depth)?);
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
