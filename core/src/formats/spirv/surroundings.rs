//! Finds assembly inside a log or a message.

use std::borrow::Cow;

use super::grammar::TableId;
use super::lex::{Lexer, is_opcode};
use crate::formats::decoration::{blank, is_fence, without_colour_codes};
use crate::text::Span;

/// An instruction is looked for in this many lines that are not comments.
const LOOKAHEAD: usize = 200;

/// Whether some line near the top starts as an instruction does.
pub fn is_assembly(text: &str) -> bool {
    let code =
        text.lines().map(without_colour_codes).filter(|line| Lexer::new(line).next().is_some());
    code.take(LOOKAHEAD).any(|line| opcode(&line).is_some())
}

/// The assembly alone: without colour codes, and with spaces over the prose before its first
/// instruction and after its last. What could be a faulty instruction stays, to be reported.
pub fn assembly_in(text: &str) -> Cow<'_, str> {
    let mut text = without_colour_codes(text);
    for line in [prose_before(&text), prose_after(&text)].concat() {
        blank(text.to_mut(), line.start as usize, line.range().len());
    }
    text
}

/// The opcode of the instruction that starts the line.
fn opcode(line: &str) -> Option<&str> {
    let mut words = Lexer::new(line).map(|word| word.of(line));
    let first = words.next()?;
    let opcode = if first.starts_with('%') { words.nth(1)? } else { first };
    (is_opcode(opcode) && TableId::OPCODES.find(opcode).is_some()).then_some(opcode)
}

/// Each line of a part of `text`, without its line feed.
fn lines(text: &str, part: Span) -> impl DoubleEndedIterator<Item = Span> {
    part.of(text).split('\n').map(move |line| {
        let start = line.as_ptr().addr() - text.as_ptr().addr();
        Span::new(start, start + line.len())
    })
}

fn prose_before(text: &str) -> Vec<Span> {
    let all = lines(text, Span::new(0, text.len()));
    let before: Vec<Span> = all.take_while(|line| opcode(line.of(text)).is_none()).collect();
    prose(text, before.into_iter().rev())
}

fn prose_after(text: &str) -> Vec<Span> {
    let mut all = lines(text, Span::new(0, text.len()));
    let Some(last) = all.rfind(|line| opcode(line.of(text)).is_some()) else { return Vec::new() };
    // Any other instruction may go on in the lines that follow.
    if opcode(last.of(text)) != Some("OpFunctionEnd") {
        return Vec::new();
    }
    prose(text, lines(text, Span::new(last.end as usize, text.len())))
}

/// Of lines that lead away from the assembly, those that cannot be part of it. Past a fence, none
/// can.
fn prose(text: &str, lines: impl Iterator<Item = Span>) -> Vec<Span> {
    let mut is_outside = false;
    let is_prose = |line: &Span| {
        is_outside |= is_fence(line.of(text).trim_start().as_bytes());
        is_outside || is_prose(line.of(text))
    };
    lines.filter(is_prose).collect()
}

/// Whether this line differs from an instruction by more than one typing error.
fn is_prose(line: &str) -> bool {
    let words: Vec<&str> = Lexer::new(line).map(|word| word.of(line)).collect();
    let [first, rest @ ..] = words.as_slice() else { return false };
    let is_name =
        |word: &str| word.bytes().all(|it| it.is_ascii_alphanumeric() || b"_|".contains(&it));
    let is_code = |word: &&str| is_opcode(word) || word.starts_with(['%', '"', '!']);
    let is_plain = |word: &&str| word.starts_with(char::is_lowercase) || word.ends_with(':');
    !is_code(first)
        && !rest.iter().any(|word| is_opcode(word) || *word == "=")
        && (rest.iter().any(is_plain)
            || !is_name(first) && !rest.iter().any(is_code) && !first.contains("Op"))
}
