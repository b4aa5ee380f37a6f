//! Colours for an operation's text.

use super::dialects;
use super::lexer::{Brackets, Cursor, MlirToken};
use crate::formats::{Token, TokenKind};
use crate::text::Span;

/// The tokens at `span`, where an operation or a block's label starts.
pub fn of(text: &str, span: Span) -> Vec<Token> {
    let mut at = Cursor::new(text, span);
    let mut tokens = Vec::new();
    let mut brackets = Brackets::default();
    let mut named = !matches!(at.kind(), MlirToken::Value | MlirToken::Word | MlirToken::String);
    // Where the attributes, location or type that is being passed ends.
    let (mut detail_end, mut type_end) = (0, 0);
    while at.kind() != MlirToken::End {
        let span = at.token.span;
        if span.end > detail_end.max(type_end) {
            if named && let Some(end) = end_of_detail(at) {
                detail_end = end;
            } else if is_type(at) {
                let mut end = at;
                end.skip_named();
                type_end = end.previous.span.end;
            }
        }
        let is_name = !named
            && brackets.depth() == 0
            && matches!(at.kind(), MlirToken::Word | MlirToken::String);
        named |= is_name;
        let kind = match at.kind() {
            _ if is_name => TokenKind::Opcode,
            MlirToken::Value => TokenKind::Value,
            _ if span.end <= type_end => TokenKind::Type,
            MlirToken::Word if matches!(at.written(), "true" | "false") => TokenKind::Constant,
            MlirToken::Word if dialects::is_known(at.written()) => TokenKind::Opcode,
            MlirToken::Word => TokenKind::Keyword,
            MlirToken::Label => TokenKind::Label,
            MlirToken::Symbol => TokenKind::Global,
            MlirToken::Hash | MlirToken::Bang => TokenKind::Metadata,
            MlirToken::Number => TokenKind::Constant,
            MlirToken::String => TokenKind::String,
            MlirToken::Arrow | MlirToken::Mark(_) | MlirToken::End => TokenKind::Punctuation,
        };
        tokens.push(Token { span, kind, detail: span.end <= detail_end });
        brackets.take(at.bump());
    }
    tokens
}

/// The end of the dictionary of attributes, or of the location, that starts here.
///
/// Properties, between `<{` and `}>`, are the generic form's way to write what an operation is
/// about, such as its callee or its constant. They are no detail.
fn end_of_detail(mut at: Cursor<'_>) -> Option<u32> {
    let first = at.ahead();
    let is_dictionary = at.at(b'{')
        && !at.previous.is(b'<')
        && matches!(first.kind(), MlirToken::Word | MlirToken::String)
        && matches!(first.ahead().kind(), MlirToken::Mark(b'=' | b',' | b'}'))
        && !matches!(at.written_before(), "linalg.map" | "linalg.reduce");
    (is_dictionary || at.eat_word("loc") || at.eat_word("attributes")).then(|| {
        at.skip();
        at.previous.span.end
    })
}

fn is_type(at: Cursor<'_>) -> bool {
    let word = at.written();
    let width =
        ["i", "si", "ui", "f", "bf", "tf"].iter().find_map(|start| word.strip_prefix(start));
    at.kind() == MlirToken::Bang
        || matches!(word, "index" | "none" | "memref" | "tensor" | "vector" | "complex" | "tuple")
        || width.is_some_and(|width| width.starts_with(|digit: char| digit.is_ascii_digit()))
}
