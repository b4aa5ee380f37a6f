//! An instruction's text as tokens to colour, with its clutter marked.

use super::keywords;
use super::lexer::{Kind, Lexer};
use super::types::Type;
use crate::formats::{Token, TokenKind};
use crate::text::Span;

pub(super) fn split(text: &str, span: Span) -> Vec<Token> {
    let Some(text) = text.get(..span.end as usize).filter(|_| !span.of(text).is_empty()) else {
        return Vec::new();
    };
    let mut lexer = Lexer::new(text, span.start as usize);
    let mut tokens: Vec<Token> = Vec::new();
    let (mut previous, mut opcode, mut clutter_end) = ("", "", 0);
    while lexer.kind != Kind::End {
        if lexer.start >= clutter_end {
            clutter_end = clutter(lexer, opcode).unwrap_or(0);
        }
        let kind = match (lexer.kind, lexer.word()) {
            (Kind::Word, word)
                if opcode.is_empty() && !matches!(word, "tail" | "musttail" | "notail") =>
            {
                opcode = word;
                TokenKind::Opcode
            }
            (Kind::Local, _)
                if previous == "label"
                    || opcode == "phi" && previous == "," && lexer.peek().at(b']') =>
            {
                TokenKind::Label
            }
            _ => kind_of(lexer),
        };
        // In a list of targets the edges say as much.
        let detail = lexer.start < clutter_end || previous == "," && lexer.word() == "label";
        tokens.push(Token { span: lexer.span(), kind, detail });
        previous = lexer.take().text();
    }
    tokens
}

fn kind_of(token: Lexer<'_>) -> TokenKind {
    match token.kind {
        Kind::Word if Type::named(token.text()).is_some() => TokenKind::Type,
        Kind::Word if keywords::is_literal(token.text()) => TokenKind::Constant,
        Kind::Word => TokenKind::Keyword,
        Kind::Local if is_type_name(token.name()) => TokenKind::Type,
        Kind::Local => TokenKind::Value,
        Kind::Global => TokenKind::Global,
        Kind::Label => TokenKind::Label,
        Kind::Number => TokenKind::Constant,
        Kind::String => TokenKind::String,
        Kind::Metadata | Kind::Hash | Kind::Mark(b'!') => TokenKind::Metadata,
        Kind::Mark(_) | Kind::End => TokenKind::Punctuation,
    }
}

fn is_type_name(name: &str) -> bool {
    let name = name.trim_start_matches('"');
    ["struct.", "class.", "union."].iter().any(|prefix| name.starts_with(prefix))
}

/// If an attribute, an alignment or an attachment starts at this token, the offset of its end.
fn clutter(mut lexer: Lexer<'_>, opcode: &str) -> Option<usize> {
    let after_comma = lexer.eat(b',');
    let first = lexer.take();
    match (first.kind, first.word()) {
        (Kind::Word, "align") if lexer.kind == Kind::Number => lexer.advance(),
        (Kind::Metadata, _) if matches!(lexer.kind, Kind::Metadata | Kind::Mark(b'!')) => {
            lexer.advance();
            if lexer.at(b'(') || lexer.at(b'{') && after_comma {
                lexer.skip();
            }
        }
        _ if after_comma => return None,
        (Kind::Hash, _) | (Kind::Word, "tail" | "notail") => {}
        (Kind::Word, "addrspace" | "noalias" | "nneg") => return None,
        (Kind::Word, "nuw" | "nsw") if opcode != "getelementptr" => return None,
        (Kind::Word, word) if keywords::is_attribute(word) => lexer.skip_parentheses(),
        _ => return None,
    }
    Some(lexer.previous_end)
}
