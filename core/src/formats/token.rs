//! The pieces of an operation's text, as a view colours them.

use serde::{Deserialize, Serialize};

use crate::text::Span;

/// What a token is, for colouring it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TokenKind {
    /// The name of an operation.
    Opcode,
    /// Any other word of the format.
    Keyword,
    /// A type.
    Type,
    /// The name of a local value.
    Value,
    /// The name of a global or a function.
    Global,
    /// The name of a block.
    Label,
    /// A number or another constant.
    Constant,
    /// Text in quotes.
    String,
    /// A reference to metadata or attributes.
    Metadata,
    /// Anything else.
    Punctuation,
}

impl TokenKind {
    /// The class that gives it its colour, unless it has that of plain text.
    pub fn colour(self) -> Option<&'static str> {
        match self {
            Self::Opcode => Some("opcode"),
            Self::Keyword => Some("keyword"),
            Self::Type => Some("type"),
            Self::Global => Some("global"),
            Self::Label => Some("label"),
            Self::Constant => Some("constant"),
            Self::String => Some("string"),
            Self::Metadata => Some("metadata"),
            Self::Value | Self::Punctuation => None,
        }
    }
}

/// A piece of an operation's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    /// Where it is written.
    pub span: Span,
    /// What it is.
    pub kind: TokenKind,
    /// It is an attribute, an alignment or metadata, which a row shows only when asked to.
    pub detail: bool,
}
