//! The words of assembly text.

use crate::formats::decoration::{is_fence, unusual_space};
use crate::text::Span;

/// Splits text at space, and leaves out comments and fences. A string is one word, line breaks and all.
#[derive(Clone)]
pub struct Lexer<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Lexer<'a> {
    /// Reads the whole of `text`.
    pub fn new(text: &'a str) -> Self {
        Self { text, at: 0 }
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
            self.at += match byte {
                _ if is_space(byte) => 1,
                b';' => line_length(&bytes[self.at..]),
                b'`' | b'~' if is_fence(&bytes[self.at..]) => line_length(&bytes[self.at..]),
                0x80.. if let length @ 1.. = unusual_space(&bytes[self.at..]) => length,
                _ => break,
            };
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
            let is_unusual = byte >= 0x80 && unusual_space(&bytes[self.at..]) > 0;
            if !quoted && (is_space(byte) || byte == b';' || is_unusual) {
                break;
            }
            quoted ^= byte == b'"' && !escaped;
            escaped = byte == b'\\' && !escaped;
            self.at += 1;
        }
        (start < self.at).then(|| Span::new(start, self.at))
    }
}

fn line_length(bytes: &[u8]) -> usize {
    memchr::memchr(b'\n', bytes).unwrap_or(bytes.len())
}

/// The punctuation is that of `OpUnknown(opcode, length)`.
fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\n' | b'\r' | b'(' | b',' | b')')
}

/// Whether a word is shaped like an opcode.
pub fn is_opcode(word: &str) -> bool {
    matches!(word.as_bytes(), [b'O', b'p', b'A'..=b'Z', ..])
}
