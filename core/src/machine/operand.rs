//! Finds the registers in an operand's text.

use super::{Access, AccessKind, Register};
use crate::text::Span;

/// The registers that a word stands for, if it is the name of any.
pub(super) type Naming = fn(&str) -> Option<Vec<Register>>;

/// A piece of a listing.
#[derive(Clone, Copy, Debug)]
pub struct Written<'a> {
    /// What it says.
    pub text: &'a str,
    /// The offset at which it starts.
    pub start: usize,
}

/// The name of a register, in an operand.
#[derive(Clone)]
pub(super) struct Mention<'a> {
    pub name: Written<'a>,
    pub registers: Vec<Register>,
}

impl<'a> Written<'a> {
    /// What is written at a span of a listing.
    pub fn at(span: Span, listing: &'a str) -> Self {
        Self { text: span.of(listing), start: span.start as usize }
    }

    /// Its words that name registers, in order. A word may end in a range, as `v[0:3]` does.
    pub(super) fn mentions(self, naming: Naming) -> Vec<Mention<'a>> {
        let is_in_word = |it: char| it.is_alphanumeric() || "_.$%".contains(it);
        let (mut mentions, mut end) = (Vec::new(), 0);
        // `objdump` follows an address with its symbol, in angle brackets.
        let text = self.text.split('<').next().unwrap_or_default();
        while let Some(skipped) = text[end..].find(is_in_word) {
            let start = end + skipped;
            end = text[start..].find(|it| !is_in_word(it)).map_or(text.len(), |it| start + it);
            let range = text[end..].strip_prefix('[').and_then(|rest| rest.split_once(']'));
            if let Some((range, _)) = range.filter(|(range, _)| range.contains(':'))
                && range.bytes().all(|it| it.is_ascii_digit() || it == b':')
            {
                end += range.len() + 2;
            }
            // A relocation is part of a symbol: `v1@PLT`, `:lo12:x2`, `%hi(a0)`.
            let is_symbol = text[end..].starts_with('@')
                || text[..start].ends_with(':')
                || is_relocation(&text[..start]);
            if let Some(registers) = naming(&text[start..end]).filter(|_| !is_symbol) {
                let name = Written { text: &text[start..end], start: self.start + start };
                mentions.push(Mention { name, registers });
            }
        }
        mentions
    }
}

/// Whether a text ends by opening one of RISC-V's relocations, such as `%lo(`.
fn is_relocation(before: &str) -> bool {
    before.ends_with("hi(") || before.ends_with("lo(")
}

impl Mention<'_> {
    pub fn access(&self, kind: AccessKind) -> Access {
        let Written { text, start } = self.name;
        let span = Some(Span::new(start, start + text.len()));
        Access { kind, name: text.to_owned(), span, registers: self.registers.clone() }
    }
}

/// The number that follows a prefix, if it is below `count` and written plainly.
pub(super) fn numbered(name: &str, prefix: &str, count: u16) -> Option<u16> {
    let digits = name.strip_prefix(prefix)?;
    let is_plain = digits.bytes().all(|it| it.is_ascii_digit()) && !digits.starts_with('0');
    digits.parse().ok().filter(|&number| number < count && (is_plain || digits == "0"))
}
