//! An instruction's text as tokens to colour, with its clutter marked.

use super::keywords;
use super::lexer::{Lexer, LlvmToken};
use super::types::Type;
use crate::formats::{Token, TokenKind};
use crate::text::Span;

/// Without `details`, clutter is passed over and not split.
pub(super) fn split(text: &str, span: Span, details: bool) -> Vec<Token> {
    let Some(text) = text.get(..span.end as usize).filter(|_| !span.of(text).is_empty()) else {
        return Vec::new();
    };
    let mut lexer = Lexer::new(text, span.start as usize);
    let mut tokens: Vec<Token> = Vec::with_capacity(span.range().len() / 3);
    let (mut previous, mut opcode, mut clutter_end) = ("", "", 0);
    while lexer.kind != LlvmToken::End {
        if lexer.start >= clutter_end
            && let Some(after) = clutter(lexer, opcode)
        {
            if !details {
                (lexer, previous) = (after, "");
                continue;
            }
            clutter_end = after.previous_end;
        }
        let kind = match (lexer.kind, lexer.word()) {
            (LlvmToken::Word, word)
                if opcode.is_empty() && !matches!(word, "tail" | "musttail" | "notail") =>
            {
                opcode = word;
                TokenKind::Opcode
            }
            (LlvmToken::Local, _)
                if previous == "label"
                    || opcode == "phi" && previous == "," && lexer.peek().at(b']') =>
            {
                TokenKind::Label
            }
            _ => kind_of(lexer),
        };
        // In a list of targets the edges say as much.
        let detail = lexer.start < clutter_end || previous == "," && lexer.word() == "label";
        if details || !detail {
            tokens.push(Token { span: lexer.span(), kind, detail });
        }
        previous = lexer.take().text();
    }
    tokens
}

fn kind_of(token: Lexer<'_>) -> TokenKind {
    match token.kind {
        LlvmToken::Word if Type::named(token.text()).is_some() => TokenKind::Type,
        LlvmToken::Word if keywords::is_literal(token.text()) => TokenKind::Constant,
        LlvmToken::Word => TokenKind::Keyword,
        LlvmToken::Local if is_type_name(token.name()) => TokenKind::Type,
        LlvmToken::Local => TokenKind::Value,
        LlvmToken::Global => TokenKind::Global,
        LlvmToken::Label => TokenKind::Label,
        LlvmToken::Number => TokenKind::Constant,
        LlvmToken::String => TokenKind::String,
        LlvmToken::Metadata | LlvmToken::Hash | LlvmToken::Mark(b'!') => TokenKind::Metadata,
        LlvmToken::Mark(_) | LlvmToken::End => TokenKind::Punctuation,
    }
}

fn is_type_name(name: &str) -> bool {
    let name = name.trim_start_matches('"');
    ["struct.", "class.", "union."].iter().any(|prefix| name.starts_with(prefix))
}

/// If an attribute, an alignment or an attachment starts at this token, the token after it.
#[inline(always)]
fn clutter<'a>(mut lexer: Lexer<'a>, opcode: &str) -> Option<Lexer<'a>> {
    let after_comma = lexer.eat(b',');
    match (lexer.kind, lexer.word()) {
        (LlvmToken::Word, "align")
            if let bytes @ Lexer { kind: LlvmToken::Number, .. } = lexer.peek() =>
        {
            return Some(bytes.peek());
        }
        (LlvmToken::Metadata, _) => {
            lexer.advance();
            if !matches!(lexer.take().kind, LlvmToken::Metadata | LlvmToken::Mark(b'!')) {
                return None;
            }
            if lexer.at(b'(') || lexer.at(b'{') && after_comma {
                lexer.skip();
            }
        }
        _ if after_comma => return None,
        (LlvmToken::Hash, _) | (LlvmToken::Word, "tail" | "notail") => lexer.advance(),
        (LlvmToken::Word, "addrspace" | "noalias" | "nneg") => return None,
        (LlvmToken::Word, "nuw" | "nsw") if opcode != "getelementptr" => return None,
        (LlvmToken::Word, word) if Type::named(word).is_none() && keywords::is_attribute(word) => {
            lexer.advance();
            lexer.skip_parentheses();
        }
        _ => return None,
    }
    Some(lexer)
}
