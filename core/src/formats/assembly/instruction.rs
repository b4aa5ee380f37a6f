//! The parts of one instruction.

use super::statement::Statement;
use super::target::{Architecture, Target};
use super::words::{comma_separated, trimmed};
use crate::text::Span;

/// An instruction, split up. A part that it lacks has an empty span.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instruction {
    /// What stands before the mnemonic: x86's `lock` and `rep`, or PTX's guard `@!%p1`.
    pub prefix: Span,
    /// Its name, with any suffixes: `movl`, `b.eq`, `ld.global.f32`.
    pub mnemonic: Span,
    /// All of its operands, without PTX's `;`.
    pub arguments: Span,
}

impl Instruction {
    /// Splits the instruction at `span`, which has no comment.
    pub fn split(text: &str, span: Span, target: Target) -> Self {
        let written = span.of(text);
        let end = span.start as usize + written.strip_suffix(';').unwrap_or(written).len();
        let mut rest = Span::new(span.start as usize, end);
        let mut prefix = Span { start: span.start, end: span.start };
        loop {
            let length = rest.of(text).bytes().take_while(|it| !it.is_ascii_whitespace()).count();
            let word = Span { start: rest.start, end: rest.start + length as u32 };
            rest = trimmed(text, Span { start: word.end, end: rest.end });
            if rest.is_empty() || !is_prefix(word.of(text), target.architecture) {
                return Self { prefix, mnemonic: word, arguments: rest };
            }
            prefix.end = word.end;
        }
    }

    /// The same for a statement, whose first word is known.
    #[inline(always)]
    pub(super) fn of(text: &str, statement: &Statement, target: Target) -> Self {
        let Statement { span, head, .. } = *statement;
        let rest = text.as_bytes().get(statement.arguments().range()).unwrap_or_default();
        let blanks = rest.len() - rest.trim_ascii_start().len();
        if blanks == 0
            || target.architecture == Architecture::Ptx
            || target.is_disassembly
            || is_prefix(head.of(text), target.architecture)
        {
            return Self::split(text, span, target);
        }
        let arguments = Span { start: head.end + blanks as u32, end: span.end };
        Self { prefix: Span { start: span.start, end: span.start }, mnemonic: head, arguments }
    }

    /// Its operands, in the order in which they are written.
    pub fn operands(self, text: &str) -> impl Iterator<Item = Span> + Clone {
        comma_separated(text, self.arguments)
    }
}

#[inline]
fn is_prefix(word: &str, architecture: Architecture) -> bool {
    match architecture {
        Architecture::Ptx => word.starts_with('@'),
        Architecture::X86 => {
            matches!(
                word,
                "lock"
                    | "rep"
                    | "repe"
                    | "repz"
                    | "repne"
                    | "repnz"
                    | "notrack"
                    | "bnd"
                    | "data16"
                    | "addr32"
                    | "cs"
                    | "ds"
                    | "es"
                    | "fs"
                    | "gs"
                    | "ss"
                    | "xacquire"
                    | "xrelease"
            ) || word.starts_with("rex")
                || word.starts_with('{')
        }
        _ => false,
    }
}
