//! Cuts a text into statements, in one pass over its bytes and without allocating.

use super::target::{Architecture, Target};
use super::{disassembly, ptx};
use crate::formats::decoration::is_fence;
use crate::text::{ByteSet, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StatementKind {
    Label,
    Directive,
    /// `name = value`.
    Assignment,
    Instruction,
    /// A line with nothing but a comment.
    Comment,
    /// PTX's `{` or `}`.
    Brace,
    /// What `objdump -r` prints below an instruction. Its head is the symbol.
    Relocation,
    /// A line that no assembler takes, such as a shell's prompt.
    Stray,
}

#[derive(Clone, Copy, Debug)]
pub struct Statement {
    pub kind: StatementKind,
    /// All of it but its comment.
    pub span: Span,
    /// Its first word. A label's is its name, with any quotes.
    pub head: Span,
    /// The comment after it, with its mark.
    pub comment: Span,
}

impl Statement {
    /// What follows its first word.
    pub fn arguments(&self) -> Span {
        Span { start: self.head.end, end: self.span.end }
    }
}

const ENDS_WORD: ByteSet = ByteSet::of(b" \t\r\n:;,=#\"(/");
const MAY_END_CODE: ByteSet = ByteSet::of(b"\n\"#;/@");
/// Those, and what makes a label or an assignment.
const ENDS_PLAIN_CODE: ByteSet = ByteSet::of(b"\n\"#;/@:=");

/// The statements of a piece of a text.
#[derive(Clone)]
pub struct Statements<'a> {
    /// The text, up to the end of the piece.
    pub(super) bytes: &'a [u8],
    pub(super) at: usize,
    pub(super) target: Target,
}

impl Iterator for Statements<'_> {
    type Item = Statement;

    // Inlined, so that a plain statement stays in registers.
    #[inline(always)]
    fn next(&mut self) -> Option<Statement> {
        if !self.target.is_disassembly {
            let is_separator = |byte: u8| byte == b';' && !self.target.has_semicolon_comments;
            let is_between = |byte: &u8| byte.is_ascii_whitespace() || is_separator(*byte);
            self.at += self.bytes.get(self.at..)?.iter().position(|byte| !is_between(byte))?;
            if let Some(plain) = self.plain_statement() {
                return Some(plain);
            }
        }
        // Copied field by field, since a result that is written in place would put the plain one
        // in memory too.
        let Statement { kind, span, head, comment } = if self.target.is_disassembly {
            disassembly::next_statement(self)?
        } else {
            self.statement()
        };
        Some(Statement { kind, span, head, comment })
    }
}

impl<'a> Statements<'a> {
    pub fn new(text: &'a str, piece: Span, target: Target) -> Self {
        let bytes = text.as_bytes().get(..piece.end as usize).unwrap_or_default();
        Self { bytes, at: piece.start as usize, target }
    }

    /// Takes a label, or an instruction or directive with no string or separator in its line.
    /// Nearly all that a compiler writes is one of those.
    #[inline(always)]
    fn plain_statement(&mut self) -> Option<Statement> {
        let (bytes, start) = (self.bytes, self.at);
        let kind = match bytes[start] {
            _ if self.target.architecture == Architecture::Ptx => return None,
            b'a'..=b'z' => StatementKind::Instruction,
            b'.' => StatementKind::Directive,
            _ => return None,
        };
        let word_end = ENDS_WORD.find(bytes, start);
        let head = Span::new(start, word_end);
        let end = ENDS_PLAIN_CODE.find(bytes, word_end);
        match bytes.get(end)? {
            b'\n' => {
                self.at = end;
                let (span, comment) = (self.trimmed(start, end), Span::new(end, end));
                Some(Statement { kind, span, head, comment })
            }
            b':' if end == word_end && self.ends_label(end) => {
                Some(self.finish(StatementKind::Label, head, end + 1))
            }
            _ if self.target.starts_comment(&bytes[end..]) => Some(self.finish(kind, head, end)),
            _ => None,
        }
    }

    fn statement(&mut self) -> Statement {
        let (bytes, start) = (self.bytes, self.at);
        let rest = &bytes[start..];
        if rest.starts_with(b"/*") {
            let end = memchr::memmem::find(rest, b"*/").map_or(rest.len(), |end| end + 2);
            return self.comment_up_to(start + end);
        }
        if rest[0] == b'#' || self.target.starts_comment(rest) || is_fence(rest) {
            return self.comment_up_to(self.line_end(start));
        }
        let word_end = match rest[0] {
            b'"' => string_end(bytes, start),
            _ => ENDS_WORD.find(bytes, start),
        };
        let head = Span::new(start, word_end);
        if word_end > start && bytes.get(word_end) == Some(&b':') && self.ends_label(word_end) {
            return self.finish(StatementKind::Label, head, word_end + 1);
        }
        if self.target.architecture == Architecture::Ptx {
            return ptx::statement(self, head);
        }
        let end = self.code_end(word_end);
        let code = bytes[start..end].trim_ascii_end();
        // Compiler Explorer shows labels demangled, with spaces and brackets.
        if code.ends_with(b":") && is_demangled(code) {
            let end = start + code.len();
            return self.finish(StatementKind::Label, Span::new(start, end - 1), end);
        }
        let after_word = bytes[word_end..end].trim_ascii_start();
        let kind = match rest[0] {
            _ if after_word.starts_with(b"=") && word_end > start => StatementKind::Assignment,
            b'.' => StatementKind::Directive,
            b'a'..=b'z' | b'A'..=b'Z' | b'{' if bytes.get(word_end) != Some(&b':') => {
                StatementKind::Instruction
            }
            _ => StatementKind::Stray,
        };
        self.finish(kind, head, end.max(start + 1))
    }

    /// Whether the colon at `colon` ends a label, and is not part of `ns::f` or `a.c:3:1: error`.
    fn ends_label(&self, colon: usize) -> bool {
        !matches!(self.bytes.get(colon + 1), Some(b':' | b'0'..=b'9'))
    }

    /// Where the code of a statement ends: at a comment, a separator or the end of the line.
    pub(super) fn code_end(&self, mut at: usize) -> usize {
        loop {
            at = MAY_END_CODE.find(self.bytes, at);
            match self.bytes.get(at) {
                None | Some(b'\n' | b';') => return at,
                Some(b'"') => at = string_end(self.bytes, at),
                Some(_) if self.target.starts_comment(&self.bytes[at..]) => return at,
                Some(b'/') if self.is_final_block_comment(at) => return at,
                Some(_) => at += 1,
            }
        }
    }

    /// Whether `/* … */` starts at `at` and fills the rest of its line.
    fn is_final_block_comment(&self, at: usize) -> bool {
        self.bytes[at..].starts_with(b"/*") && {
            let rest = self.bytes[at + 2..].split(|&byte| byte == b'\n' || byte == b'/').next();
            let after = at + 3 + rest.map_or(0, <[u8]>::len);
            self.bytes.get(after - 1) == Some(&b'/')
                && matches!(self.bytes.get(self.after_blanks(after)), None | Some(b'\r' | b'\n'))
        }
    }

    /// Makes the statement whose code ends at `end`, and takes the comment after it.
    #[inline(always)]
    pub(super) fn finish(&mut self, kind: StatementKind, head: Span, end: usize) -> Statement {
        let span = self.trimmed(head.start as usize, end);
        self.at = self.after_blanks(end);
        let mut comment = Span::new(self.at, self.at);
        if self.target.starts_comment(&self.bytes[self.at..]) {
            comment = self.comment_up_to(self.line_end(self.at)).comment;
        }
        Statement { kind, span, head, comment }
    }

    #[inline(always)]
    fn comment_up_to(&mut self, end: usize) -> Statement {
        let nothing = Span::new(self.at, self.at);
        let comment = self.trimmed(self.at, end);
        self.at = end;
        Statement { kind: StatementKind::Comment, span: nothing, head: nothing, comment }
    }

    /// Goes on after the line that holds `word`, for a directive whose body is in another language.
    pub fn skip_past(&mut self, word: &str) -> Span {
        let start = self.at;
        let found = memchr::memmem::find(&self.bytes[start..], word.as_bytes());
        self.at = found.map_or(self.bytes.len(), |distance| self.line_end(start + distance));
        Span::new(start, self.at)
    }

    pub(super) fn line_end(&self, from: usize) -> usize {
        memchr::memchr(b'\n', &self.bytes[from..]).map_or(self.bytes.len(), |end| from + end)
    }

    pub(super) fn after_blanks(&self, from: usize) -> usize {
        from + self.bytes[from..].iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count()
    }

    pub(super) fn trimmed(&self, start: usize, end: usize) -> Span {
        Span::new(start, start + self.bytes[start..end].trim_ascii_end().len())
    }
}

/// Whether some words are a demangled name, and not a sentence.
fn is_demangled(code: &[u8]) -> bool {
    let has = |part: &[u8]| memchr::memmem::find(code, part).is_some();
    has(b"(") || has(b"<") || has(b"::") || code[0].is_ascii_lowercase() && has(b" for ")
}

/// The offset after the string that opens at `start`. One that is not closed ends with its line.
pub fn string_end(bytes: &[u8], start: usize) -> usize {
    let mut at = start + 1;
    while let Some(distance) = memchr::memchr3(b'"', b'\\', b'\n', &bytes[at..]) {
        at += distance;
        match bytes[at] {
            b'"' => return at + 1,
            b'\n' => return at,
            _ if matches!(bytes.get(at + 1), Some(b'"' | b'\\')) => at += 2,
            _ => at += 1,
        }
    }
    bytes.len()
}
