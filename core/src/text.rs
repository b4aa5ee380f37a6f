//! Places in a text, and messages about them.

use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};

/// A half-open range of bytes in a UTF-8 text.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Span {
    /// The first byte.
    pub start: u32,
    /// One past the last byte.
    pub end: u32,
}

impl Span {
    /// The span between two offsets. Readers refuse texts too long for 32 bits.
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    /// The same bytes, as a range to index with.
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// Whether it covers no byte.
    pub fn is_empty(self) -> bool {
        self.start >= self.end
    }

    /// Whether the byte at `offset` is inside.
    pub fn contains(self, offset: u32) -> bool {
        (self.start..self.end).contains(&offset)
    }

    /// From this span's start to `last`'s end.
    pub fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end }
    }

    /// What it covers in `text`; nothing, if it does not fit that text.
    pub fn of(self, text: &str) -> &str {
        text.get(self.range()).unwrap_or_default()
    }
}

/// A set of bytes, as a table.
pub(crate) struct ByteSet([bool; 256]);

impl ByteSet {
    pub const fn of(members: &[u8]) -> Self {
        let (mut table, mut index) = ([false; 256], 0);
        while index < members.len() {
            table[members[index] as usize] = true;
            index += 1;
        }
        Self(table)
    }

    pub const fn complement(mut self) -> Self {
        let mut byte = 0;
        while byte < self.0.len() {
            self.0[byte] = !self.0[byte];
            byte += 1;
        }
        self
    }

    pub fn has(&self, byte: u8) -> bool {
        self.0[usize::from(byte)]
    }

    /// Whether a text has any member.
    pub fn is_in(&self, text: &str) -> bool {
        self.find(text.as_bytes(), 0) < text.len()
    }

    /// The offset of the first member at or after `from`, or else the length.
    #[inline(always)]
    pub fn find(&self, bytes: &[u8], mut from: usize) -> usize {
        let is_member = |&byte: &u8| self.has(byte);
        // A processor cannot predict where a word ends, so a chunk is tested without branches.
        while let Some(chunk) = bytes[from..].first_chunk::<8>() {
            match chunk.iter().rfold(0, |bits, byte| 2 * bits + u32::from(is_member(byte))) {
                0 => from += chunk.len(),
                members => return from + members.trailing_zeros() as usize,
            }
        }
        bytes[from..].iter().position(is_member).map_or(bytes.len(), |distance| from + distance)
    }
}

/// How much a [`Diagnostic`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub enum Severity {
    /// Information that needs no action.
    Note,
    /// The input was read, but a part of it was not understood.
    Warning,
    /// The input is wrong here.
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

/// A message about a place in the input.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Diagnostic {
    /// How much it matters.
    pub severity: Severity,
    /// Where it is.
    pub span: Span,
    /// What is wrong, as a phrase without a full stop.
    pub message: String,
}

impl Diagnostic {
    /// An error in the input.
    pub fn error(span: Span, message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, span, message: message.into() }
    }

    /// Something that was kept without being understood.
    pub fn warning(span: Span, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, span, message: message.into() }
    }

    /// Whether the input is wrong here.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// A piece of the input as a message shows it: short, and with a name for what cannot be seen.
pub fn quoted(piece: &str) -> String {
    let mut characters = piece.chars();
    match (characters.next(), characters.next()) {
        (Some(only), None) if !only.is_ascii_graphic() && only.escape_debug().len() > 1 => {
            format!("the invisible character U+{:04X}", u32::from(only))
        }
        _ => {
            let shown = |each: char| match each {
                '"' | '\'' | '\\' => each.to_string(),
                _ => each.escape_debug().to_string(),
            };
            format!("`{}`", piece.chars().take(40).map(shown).collect::<String>())
        }
    }
}

/// Turns offsets into line numbers and back. Lines and columns count from 1, columns in bytes.
#[derive(Clone, Debug)]
pub struct Lines {
    starts: Vec<u32>,
    length: u32,
}

impl Lines {
    /// Finds the lines of `text`.
    pub fn new(text: &str) -> Self {
        let breaks = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at as u32 + 1);
        Self { starts: std::iter::once(0).chain(breaks).collect(), length: text.len() as u32 }
    }

    /// The line and column of the byte at `offset`.
    pub fn position(&self, offset: u32) -> (u32, u32) {
        let line = self.starts.partition_point(|&start| start <= offset);
        (line as u32, offset - self.starts[line - 1] + 1)
    }

    /// A whole line, with its line break.
    pub fn span(&self, line: u32) -> Option<Span> {
        let start = *self.starts.get(line.checked_sub(1)? as usize)?;
        Some(Span { start, end: self.starts.get(line as usize).copied().unwrap_or(self.length) })
    }
}

/// A text in a language like C without its comments, for heuristics.
///
/// String literals are not recognised.
pub fn without_c_comments(text: &str) -> String {
    let lines: Vec<_> = text.lines().filter_map(|line| line.split("//").next()).collect();
    let text = lines.join("\n");
    let mut pieces = text.split("/*");
    let first = pieces.next();
    first.into_iter().chain(pieces.filter_map(|piece| Some(piece.split_once("*/")?.1))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn offsets_and_lines_agree() {
        let text = "ab\r\n\nc";
        let lines = Lines::new(text);
        assert_eq!([0, 3, 4, 5].map(|at| lines.position(at)), [(1, 1), (1, 4), (2, 1), (3, 1)]);
        let line = |number| lines.span(number).map(|span| span.of(text));
        assert_eq!([0, 1, 2, 3, 4].map(line), [None, Some("ab\r\n"), Some("\n"), Some("c"), None]);
    }
}
