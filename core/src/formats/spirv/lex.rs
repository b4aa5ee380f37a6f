//! The words of assembly text.

use crate::text::Span;

/// Splits text at space, and leaves out comments. A string is one word, line breaks and all.
#[derive(Clone)]
pub struct Lexer<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Lexer<'a> {
    /// Reads the whole of `text`.
    pub fn new(text: &'a str) -> Self {
        Self { text, at: text.len() - text.trim_start_matches('\u{feff}').len() }
    }

    /// Reads a part of `text`.
    pub fn within(text: &'a str, span: Span) -> Self {
        Self { text: text.get(..span.end as usize).unwrap_or_default(), at: span.start as usize }
    }

    /// The next word, which stays the next.
    pub fn peek(&self) -> Option<Span> {
        self.clone().next()
    }

    /// Whether the next word starts an instruction: it is an opcode, or an id before `=`.
    pub fn at_instruction(&self) -> bool {
        let mut ahead = self.clone().map(|span| span.of(self.text));
        ahead.next().is_some_and(|word| {
            is_opcode(word) || word.starts_with('%') && ahead.next() == Some("=")
        })
    }

    fn skip_space(&mut self) {
        let bytes = self.text.as_bytes();
        while let Some(&byte) = bytes.get(self.at) {
            if byte == b';' {
                let rest = &bytes[self.at..];
                self.at += memchr::memchr(b'\n', rest).unwrap_or(rest.len());
            } else if is_space(byte) {
                self.at += 1;
            } else {
                break;
            }
        }
    }
}

impl Iterator for Lexer<'_> {
    type Item = Span;

    fn next(&mut self) -> Option<Span> {
        self.skip_space();
        let (start, bytes) = (self.at, self.text.as_bytes());
        let (mut quoted, mut escaped) = (false, false);
        while let Some(&byte) = bytes.get(self.at) {
            if !quoted && (is_space(byte) || byte == b';') {
                break;
            }
            quoted ^= byte == b'"' && !escaped;
            escaped = byte == b'\\' && !escaped;
            self.at += 1;
        }
        (start < self.at).then(|| Span::new(start, self.at))
    }
}

/// The punctuation is that of `OpUnknown(opcode, length)`.
fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\n' | b'\r' | b'(' | b',' | b')')
}

/// Whether a word is shaped like an opcode.
pub fn is_opcode(word: &str) -> bool {
    matches!(word.as_bytes(), [b'O', b'p', b'A'..=b'Z', ..])
}
