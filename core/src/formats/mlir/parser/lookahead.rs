//! Tells by its looks what starts at a cursor: an operation, a block, a region or a definition.

use super::ResultGroup;
use crate::formats::mlir::dialects::{self, Prefix};
use crate::formats::mlir::lexer::{Brackets, Cursor, MlirToken, Token, bare};

/// Steps over `%a, %b:2 =`, showing each group to `found`. That may happen before it fails.
pub fn results<'a>(mut at: Cursor<'a>, mut found: impl FnMut(ResultGroup)) -> Option<Cursor<'a>> {
    while at.kind() == MlirToken::Value {
        let name = at.bump().span;
        let count = if at.eat(b':') { at.integer()? } else { 1 };
        found((name, u32::try_from(count).unwrap_or(u32::MAX)));
        if !at.eat(b',') {
            return at.eat(b'=').then_some(at);
        }
    }
    None
}

/// Whether something has to follow this token.
pub fn wants_more(token: Token) -> bool {
    matches!(token.kind, MlirToken::Arrow | MlirToken::Mark(b',' | b':' | b'='))
}

/// Whether it is `dialect.name` or `"name"(`, which name nothing but operations.
pub fn is_full_name(at: Cursor<'_>) -> bool {
    match at.kind() {
        MlirToken::Word => dialects::is_qualified(at.written()),
        MlirToken::String => at.ahead().at(b'('),
        _ => false,
    }
}

/// Whether it is `call @`, which is short for `func.call @`.
pub fn is_call(at: Cursor<'_>) -> bool {
    at.written() == "call" && at.ahead().kind() == MlirToken::Symbol
}

/// Whether an operation with results starts here.
pub fn is_assignment(at: Cursor<'_>, prefix: Prefix) -> bool {
    results(at, |_| ()).is_some_and(|name| {
        // `%i = max #map(…)` is the bound of a loop, and `%x = call @f()` is an operation.
        let short = || prefix.qualify(name.written()).is_some();
        is_full_name(name)
            || (name.kind() == MlirToken::Word
                && (at.token.starts_line || is_call(name))
                && short())
    })
}

/// Whether an operation, a block or an alias surely starts a line here, so that a bracket which is
/// still open, or a type which is still missing, must not take it in.
pub fn interrupts(at: Cursor<'_>, prefix: Prefix) -> bool {
    if !at.token.starts_line {
        return false;
    }
    match at.kind() {
        MlirToken::Value => !at.previous.is(b',') && is_assignment(at, prefix),
        MlirToken::Label => !wants_more(at.previous) && is_block_start(at),
        MlirToken::Hash | MlirToken::Bang => is_alias(at),
        MlirToken::String => is_full_name(at) && dialects::is_qualified(bare(at.written())),
        MlirToken::Word
            if is_full_name(at) || matches!(at.written(), "return" | "call" | "module") =>
        {
            // The names of attributes have a dialect too.
            let next = at.ahead();
            let may_be_attribute = at.previous.is(b'{') || at.previous.is(b',');
            !(matches!(next.kind(), MlirToken::Mark(b'=' | b','))
                || may_be_attribute && next.at(b'}'))
        }
        _ => false,
    }
}

/// Whether it is a character that MLIR has only in strings, comments and a dialect's `<…>`.
pub fn is_foreign(token: Token) -> bool {
    matches!(
        token.kind,
        MlirToken::Mark(b';' | b'#' | b'`' | b'\'' | b'\\' | b'&' | ..b' ' | 0x7f..)
    )
}

/// Whether a line that starts like this is surely an operation, and not a line of a log.
pub fn starts_operation(at: Cursor<'_>) -> bool {
    let next = at.ahead();
    let opens = matches!(next.kind(), MlirToken::Symbol | MlirToken::Mark(b'{'));
    match at.kind() {
        MlirToken::Value => results(at, |_| ()).is_some_and(is_full_name),
        MlirToken::String => is_full_name(at),
        _ if matches!(at.written(), "module" | "func") => opens || next.written() == "attributes",
        // A compiler's message starts with a file name and a colon.
        _ if next.at(b':') => false,
        _ if dialects::is_known(at.written()) => true,
        _ => is_full_name(at) && (opens || at.rest().trim_end().ends_with('{')),
    }
}

/// Whether the label here starts a block, rather than naming a successor.
pub fn is_block_start(at: Cursor<'_>) -> bool {
    let mut after = at.ahead();
    if after.at(b'(') {
        after.skip();
    }
    // `unwind ^bb2 : (i32) -> ()` goes on with a type.
    let is_operation = |next: Cursor<'_>| {
        let short = dialects::short_name(next.written()).is_some();
        short || matches!(next.kind(), MlirToken::Value | MlirToken::Label) || is_full_name(next)
    };
    after.eat(b':') && !after.at(b'(') && (at.token.starts_line || is_operation(after))
}

/// What the `{` at a cursor opens.
#[derive(PartialEq, Eq)]
pub enum Braces {
    Region,
    /// `{name = …` or `{name, …`.
    Attributes,
    /// A list of something else, or a region whose first operation is faulty.
    Other,
    /// `{}`.
    Empty,
    /// `{dialect.name}`: one operation, or one attribute without a value.
    Name,
}

/// Looks into the braces of an operation whose regions have this prefix.
pub fn braces(at: Cursor<'_>, prefix: Prefix) -> Braces {
    let first = at.ahead();
    let second = first.ahead();
    let is_region = match first.kind() {
        MlirToken::Mark(b'}') => return Braces::Empty,
        MlirToken::Label => is_block_start(first),
        MlirToken::Value => {
            results(first, |_| ()).is_some_and(|name| name.kind() != MlirToken::Value)
        }
        MlirToken::Word | MlirToken::String if second.at(b'=') || second.at(b',') => {
            return Braces::Attributes;
        }
        MlirToken::String => second.at(b'('),
        MlirToken::Word if second.at(b'}') && dialects::names_a_terminator(first.written()) => true,
        MlirToken::Word if second.at(b'}') && is_full_name(first) => return Braces::Name,
        MlirToken::Word if second.at(b'}') => false,
        MlirToken::Word => prefix.qualify(first.written()).is_some(),
        _ => false,
    };
    if is_region { Braces::Region } else { Braces::Other }
}

/// Whether some line directly inside the braces at the cursor starts an operation.
pub fn holds_operation(mut at: Cursor<'_>) -> bool {
    let mut brackets = Brackets::default();
    loop {
        brackets.take(at.bump());
        if brackets.depth() == 0 || at.kind() == MlirToken::End {
            return false;
        }
        if brackets.depth() == 1 && interrupts(at, Prefix::Usual) {
            return true;
        }
    }
}

/// Whether it is `#name =` or `!name =`.
pub fn is_alias(at: Cursor<'_>) -> bool {
    matches!(at.kind(), MlirToken::Hash | MlirToken::Bang) && at.ahead().at(b'=')
}

/// Whether it is the `{-#` that opens a file's resources.
pub fn is_resources(at: Cursor<'_>) -> bool {
    at.at(b'{') && at.ahead().at(b'-')
}

/// Whether `@name(` follows after a few tokens, as it does in the header of a function.
pub fn is_faulty_header(at: Cursor<'_>) -> bool {
    let mut near = std::iter::successors(Some(at), |at| Some(at.ahead())).take(4);
    near.any(|at| at.kind() == MlirToken::Symbol && at.ahead().at(b'('))
}

/// Whether it is `kernel.mlir:12:`, with which a compiler's message starts.
pub fn is_file_position(at: Cursor<'_>) -> bool {
    let mut after = at.ahead();
    after.token.span.start == at.token.span.end
        && after.eat(b':')
        && after.kind() == MlirToken::Number
}
