//! The words of a statement: names, numbers, strings and marks.

use super::statement::string_end;
use crate::text::Span;

/// What a word is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WordKind {
    /// A symbol, a label, a register without its `%`, or a keyword.
    Name,
    /// It starts with a digit. So does a reference to a numbered label, `1f`.
    Number,
    /// Text in quotes: data, or a symbol with unusual characters.
    String,
    /// One character of punctuation.
    Mark,
}

/// A piece of a statement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Word {
    /// Where it is written.
    pub span: Span,
    /// What it is.
    pub kind: WordKind,
}

fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'$' | 0x80..)
}

/// The words at `span`. AT&T's `$` before a constant is a mark, and PTX's `$L` starts a name.
pub fn words(text: &str, span: Span) -> impl Iterator<Item = Word> + Clone {
    let bytes = text.as_bytes().get(..span.end as usize).unwrap_or_default();
    let mut at = span.start as usize;
    std::iter::from_fn(move || {
        while bytes.get(at)?.is_ascii_whitespace() {
            at += 1;
        }
        let (start, rest) = (at, &bytes[at..]);
        let run =
            |belongs: fn(u8) -> bool| start + rest.iter().take_while(|&&it| belongs(it)).count();
        let (kind, end) = match rest {
            [b'"', ..] => (WordKind::String, string_end(bytes, start)),
            [b'0'..=b'9', ..] => (WordKind::Number, run(is_in_name)),
            // Microsoft's mangling.
            [b'?', ..] => (WordKind::Name, run(|it| is_in_name(it) || matches!(it, b'?' | b'@'))),
            [b'$', b'L', b'_', ..] => (WordKind::Name, run(is_in_name)),
            [first, ..] if *first != b'$' && is_in_name(*first) => {
                (WordKind::Name, run(is_in_name))
            }
            _ => (WordKind::Mark, start + 1),
        };
        at = end;
        Some(Word { span: Span::new(start, end), kind })
    })
}

/// The words of an expression that may be symbols, without their quotes.
pub fn names(text: &str, span: Span) -> impl Iterator<Item = Span> + Clone {
    let is_name = |word: &Word| matches!(word.kind, WordKind::Name | WordKind::String);
    words(text, span).filter(is_name).map(move |word| unquoted(text, word.span))
}

/// A name without the quotes around it, if it has any.
pub fn unquoted(text: &str, name: Span) -> Span {
    match name.of(text).as_bytes() {
        [b'"', .., b'"'] => Span { start: name.start + 1, end: name.end - 1 },
        _ => name,
    }
}

/// `span` without the white space at its ends.
pub fn trimmed(text: &str, span: Span) -> Span {
    let rest = span.of(text).trim_ascii_start();
    let start = span.end as usize - rest.len();
    Span::new(start, start + rest.trim_ascii_end().len())
}

/// The pieces between the commas that are outside any brackets and strings.
pub fn comma_separated(text: &str, span: Span) -> impl Iterator<Item = Span> + Clone {
    let bytes = text.as_bytes().get(..span.end as usize).unwrap_or_default();
    let mut at = span.start as usize;
    let pieces = std::iter::from_fn(move || {
        let (start, mut depth) = (at, 0);
        bytes.get(start)?;
        while let Some(&byte) = bytes.get(at).filter(|&&byte| byte != b',' || depth > 0) {
            let is_shift =
                || bytes.get(at + 1) == Some(&byte) || at > start && bytes[at - 1] == byte;
            match byte {
                b'"' => at = string_end(bytes, at) - 1,
                b'<' if is_shift() => {}
                b'(' | b'[' | b'{' | b'<' => depth += 1,
                b')' | b']' | b'}' | b'>' if depth > 0 => depth -= 1,
                _ => {}
            }
            at += 1;
        }
        at += 1;
        Some(trimmed(text, Span::new(start, at - 1)))
    });
    pieces.filter(|piece| !piece.is_empty())
}
