//! PTX's statements, which end with `;` and not with their line, and its functions' headers.

use super::statement::{Statement, StatementKind, Statements, string_end};
use super::words::{WordKind, words};
use crate::text::{ByteSet, Span};

const MAY_END: ByteSet = ByteSet::of(b";{=\"/\n");

/// Whether a directive declares something, and so may run over several lines.
pub fn is_declaration(directive: &[u8]) -> bool {
    matches!(
        directive,
        b".visible"
            | b".extern"
            | b".weak"
            | b".common"
            | b".entry"
            | b".func"
            | b".alias"
            | b".global"
            | b".const"
            | b".shared"
            | b".local"
            | b".param"
            | b".reg"
            | b".pragma"
            | b".branchtargets"
            | b".calltargets"
            | b".callprototype"
            | b".tex"
    )
}

/// Reads the statement that starts with the word `head`, which is no label's.
pub fn statement(statements: &mut Statements, head: Span) -> Statement {
    let (bytes, start) = (statements.bytes, head.start as usize);
    let after_word = statements.after_blanks(head.end as usize);
    match bytes[start] {
        b'{' | b'}' => {
            statements.finish(StatementKind::Brace, Span::new(start, start + 1), start + 1)
        }
        _ if bytes[after_word..].starts_with(b": ") && !head.is_empty() => {
            statements.finish(StatementKind::Label, head, after_word + 1)
        }
        b'.' if is_declaration(&bytes[head.range()]) => {
            statements.finish(StatementKind::Directive, head, end(statements, start, true))
        }
        b'.' => statements.finish(StatementKind::Directive, head, statements.code_end(start)),
        b'a'..=b'z' | b'@' => {
            statements.finish(StatementKind::Instruction, head, end(statements, start, false))
        }
        _ => statements.finish(StatementKind::Stray, head, statements.line_end(start)),
    }
}

/// The offset after a statement's `;`, or after a header that a body follows.
fn end(statements: &Statements, start: usize, mut may_have_body: bool) -> usize {
    let bytes = statements.bytes;
    // Of the instructions, only a call is written on several lines.
    let opening = bytes[start..].split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
    let is_long = may_have_body || opening.take(2).any(|word| word.starts_with(b"call"));
    let (mut at, mut code_end) = (start, start);
    loop {
        let next = MAY_END.find(bytes, at);
        if !bytes[at..next].trim_ascii().is_empty() {
            code_end = next;
        }
        at = match &bytes[next..] {
            [] => return code_end,
            [b';', ..] => return next + 1,
            [b'{', ..] if may_have_body => return code_end,
            [b'\n', ..] if !is_long => return code_end,
            [b'/', b'/', ..] => statements.line_end(next),
            [b'"', ..] => string_end(bytes, next),
            [byte, ..] => {
                may_have_body &= *byte != b'=';
                next + 1
            }
        };
    }
}

/// The name of the function that a declaration defines, if a body follows it.
pub fn defined_function(text: &str, declaration: Span) -> Option<Span> {
    if declaration.of(text).ends_with(';') {
        return None;
    }
    let mut words = words(text, declaration);
    words.find(|word| matches!(word.span.of(text), ".entry" | ".func"))?;
    let mut depth = 0;
    let name = words.find(|word| {
        let written = word.span.of(text);
        depth += i32::from(written == "(") - i32::from(written == ")");
        depth == 0 && word.kind == WordKind::Name && !written.starts_with('.')
    });
    name.map(|word| word.span)
}
