//! Tells code from a log, in a line that starts no entity of the module.

use super::keywords;
use super::lexer::{Lexer, LlvmToken};
use super::types::Type;
use crate::text::{Diagnostic, Span, quoted};

/// What to say of the line that starts at `first`, if it looks like code. The lexer ends with that
/// line, and `following` is the text after it.
///
/// Only the loss of a whole function is an error, since logs quote instructions and declarations.
pub(super) fn diagnose(first: Lexer<'_>, following: &str) -> Option<Diagnostic> {
    if is_instruction(first) {
        return Some(passed_over(first, "this code is outside any function, and is left out"));
    }
    let is_keyword = matches!(first.word(), "define" | "declare");
    let name = header_name(first);
    let opens_body = tokens(name.unwrap_or(first)).any(|token| token.at(b'{'))
        || following.trim_start().starts_with('{');
    if is_keyword && tokens(first).any(|token| token.kind == LlvmToken::Global || is_type(token)) {
        let message = "expected a name and parameters, as in `@f()`; this function is left out";
        let diagnostic = if opens_body { Diagnostic::error } else { Diagnostic::warning };
        return Some(diagnostic(line(first), message));
    }
    if name.is_some() {
        let found = quoted(first.text());
        return Some(if opens_body {
            let message = format!("expected `define`, found {found}; this function is left out");
            Diagnostic::error(first.span(), message)
        } else {
            let message = format!("expected `declare`, found {found}; this line is left out");
            Diagnostic::warning(first.span(), message)
        });
    }
    let message = "this looks like a definition but is none, and is left out";
    is_faulty_definition(first).then(|| passed_over(first, message))
}

/// Whether it is `type @name(`, which outside a function can only be part of a header.
pub(super) fn is_faulty_header(first: Lexer<'_>) -> bool {
    is_type(first) && first.peek().kind == LlvmToken::Global && first.peek().peek().at(b'(')
}

fn tokens(first: Lexer<'_>) -> impl Iterator<Item = Lexer<'_>> {
    let all = std::iter::successors(Some(first), |token| Some(token.peek()));
    all.take_while(|token| token.kind != LlvmToken::End)
}

fn line(first: Lexer<'_>) -> Span {
    first.span().to(tokens(first).last().unwrap_or(first).span())
}

fn passed_over(first: Lexer<'_>, message: &str) -> Diagnostic {
    Diagnostic::warning(line(first), message)
}

/// Whether it is a primitive type, and not one that is also a common word.
fn is_type(token: Lexer<'_>) -> bool {
    Type::named(token.word()).is_some_and(|ty| !matches!(ty, Type::Opaque | Type::Metadata))
}

/// `%x = word`, or an opcode and then what only IR has there. A constant expression, which may
/// start a line of a global's initialiser, has a parenthesis there.
fn is_instruction(first: Lexer<'_>) -> bool {
    let second = first.peek();
    if first.kind == LlvmToken::Local {
        return second.at(b'=') && keywords::opcode(second.peek().word()).is_some();
    }
    if keywords::opcode(first.word()).is_none() {
        return false;
    }
    let is_qualifier =
        |word| keywords::is_attribute(word) || matches!(word, "call" | "volatile" | "atomic");
    let operand = tokens(second).find(|token| !is_qualifier(token.word()));
    operand.is_some_and(is_type) || first.word() == "unreachable" && second.kind == LlvmToken::End
}

/// The name in `type @name(`, or in `anything @name(… {`, if the line has that.
fn header_name(first: Lexer<'_>) -> Option<Lexer<'_>> {
    let ends_type = |token: &Lexer<'_>| {
        is_type(*token)
            || matches!(
                token.kind,
                LlvmToken::Local | LlvmToken::Mark(b'*' | b'}' | b'>' | b']' | b')')
            )
    };
    let opens_body = tokens(first).last().is_some_and(|last| last.at(b'{'));
    let mut names =
        tokens(first).filter(|token| opens_body || ends_type(token)).map(|token| token.peek());
    names.find(|name| name.kind == LlvmToken::Global && name.peek().at(b'('))
}

/// Whether it is a global, a type, an attribute group, a target or a metadata node, but for one of
/// its first tokens.
fn is_faulty_definition(first: Lexer<'_>) -> bool {
    let is_variable = |token: Lexer<'_>| {
        let kind = tokens(token).find(|token| !keywords::is_attribute(token.word()));
        kind.is_some_and(|kind| matches!(kind.word(), "global" | "constant" | "alias"))
    };
    let (second, third) = (first.peek(), first.peek().peek());
    let value = if second.at(b'=') { third } else { second };
    match first.kind {
        LlvmToken::Global => is_variable(second),
        LlvmToken::Local => {
            second.word() == "type" || second.at(b'=') && third.peek().nesting() > 0
        }
        LlvmToken::Metadata => {
            first.numbered().is_some() && (second.at(b'!') || second.word() == "distinct")
        }
        LlvmToken::Hash => first.numbered().is_some() && second.at(b'='),
        _ if first.word() == "attributes" => second.at(b'=') || second.kind == LlvmToken::Hash,
        _ if second.kind == LlvmToken::Hash => second.numbered().is_some() && third.at(b'='),
        _ if first.word() == "target" && !second.at(b'(') => {
            tokens(second).take(3).any(|it| it.kind == LlvmToken::String)
        }
        _ if matches!(second.word(), "datalayout" | "triple") => third.at(b'='),
        _ => {
            (first.at(b'=') || second.at(b'=') || third.at(b'='))
                && is_variable(if third.at(b'=') { third.peek() } else { value })
        }
    }
}
