//! One line of coloured text, and how an operation's text is tidied into one.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::formats::{Module, Token, TokenKind};
use crate::text::Span;
use crate::view::names::short_name;

/// The longest row, in characters.
const COLUMNS: usize = 64;
/// The longest row when details are shown.
const DETAILED_COLUMNS: usize = 140;
/// The longest name or string in a row without details.
const TOKEN_COLUMNS: usize = 36;

/// Text in runs of one colour each. It holds no control characters.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Line {
    text: String,
    /// Each run's kind, and the byte at which it ends.
    runs: Vec<(TokenKind, u32)>,
}

impl Line {
    /// Words in the ordinary colour.
    pub fn plain(words: &str) -> Self {
        let mut line = Self::default();
        line.push(TokenKind::Punctuation, &shorten(words, COLUMNS));
        line
    }

    /// What is written at `span`, on one line. Without `details`, attributes and metadata are left
    /// out, and symbols are demangled.
    pub fn tidy(module: &dyn Module, span: Span, details: bool) -> Self {
        let columns = if details { DETAILED_COLUMNS } else { COLUMNS };
        Self::of_tokens(module.text(), &module.tokens(span), details, columns)
    }

    fn of_tokens(text: &str, tokens: &[Token], details: bool, columns: usize) -> Self {
        let mut line = Self { text: String::with_capacity(columns), runs: Vec::with_capacity(8) };
        let mut end = 0;
        let mut spaced = false;
        for token in tokens {
            spaced |= token.span.start > end;
            end = token.span.end;
            if token.detail && !details {
                continue;
            }
            let written = token.span.of(text);
            if std::mem::take(&mut spaced) && line.takes_space_before(written) {
                line.push_space();
            }
            let word = if details { written.into() } else { brief(token.kind, written) };
            line.push(token.kind, &word);
            if line.text.len() > columns && line.cut(columns) {
                break;
            }
        }
        line
    }

    /// The text without its colours.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// How many characters it has.
    pub fn columns(&self) -> usize {
        self.text.chars().count()
    }

    /// Each run, with the name of its colour unless that is the ordinary one.
    pub fn runs(&self) -> impl Iterator<Item = (Option<&'static str>, &str)> {
        let mut start = 0;
        self.runs.iter().map(move |&(kind, end)| {
            let range = std::mem::replace(&mut start, end) as usize..end as usize;
            (colour(kind), &self.text[range])
        })
    }

    /// Adds words of our own, in a quiet colour.
    pub fn remark(mut self, words: &str) -> Self {
        self.push(TokenKind::Metadata, words);
        self
    }

    /// Drops the brackets that open an operation's first region, which is drawn as a box instead.
    pub fn without_opening(mut self) -> Self {
        self.truncate(self.text.trim_end_matches([' ', '(', '{']).len());
        self
    }

    fn takes_space_before(&self, word: &str) -> bool {
        !self.text.is_empty()
            && !self.text.ends_with(['[', '('])
            && !matches!(word, "]" | ")" | ",")
    }

    fn push_space(&mut self) {
        self.text.push(' ');
        if let Some((_, end)) = self.runs.last_mut() {
            *end += 1;
        }
    }

    fn push(&mut self, kind: TokenKind, word: &str) {
        self.text.push_str(&printable(word));
        let end = self.text.len() as u32;
        match self.runs.last_mut() {
            Some(last) if colour(last.0) == colour(kind) => last.1 = end,
            _ => self.runs.push((kind, end)),
        }
    }

    /// Ends the line with an ellipsis if it is longer than `columns`, and says whether it was.
    fn cut(&mut self, columns: usize) -> bool {
        let mut tail = self.text.char_indices().skip(columns - 1);
        let (Some((end, _)), Some(_)) = (tail.next(), tail.next()) else { return false };
        self.truncate(end);
        self.push(TokenKind::Punctuation, "…");
        true
    }

    fn truncate(&mut self, length: usize) {
        self.text.truncate(length);
        let kept = self.runs.partition_point(|&(_, end)| (end as usize) < length);
        self.runs.truncate(kept + 1);
        if let Some((_, end)) = self.runs.last_mut() {
            *end = length as u32;
        }
    }
}

fn colour(kind: TokenKind) -> Option<&'static str> {
    match kind {
        TokenKind::Opcode => Some("opcode"),
        TokenKind::Keyword => Some("keyword"),
        TokenKind::Type => Some("type"),
        TokenKind::Global => Some("global"),
        TokenKind::Label => Some("label"),
        TokenKind::Constant => Some("constant"),
        TokenKind::String => Some("string"),
        TokenKind::Metadata => Some("metadata"),
        TokenKind::Value | TokenKind::Punctuation => None,
    }
}

fn brief(kind: TokenKind, written: &str) -> Cow<'_, str> {
    match written.strip_prefix('@') {
        Some(name) if kind == TokenKind::Global => {
            format!("@{}", shorten(&short_name(name.trim_matches('"')), TOKEN_COLUMNS)).into()
        }
        _ => shorten(written, TOKEN_COLUMNS),
    }
}

/// `text` with a space for each character that XML forbids or that would break the line.
pub fn printable(text: &str) -> Cow<'_, str> {
    let unfit = |each: char| each.is_control() || matches!(each, '\u{fffe}' | '\u{ffff}');
    if text.contains(unfit) { text.replace(unfit, " ").into() } else { text.into() }
}

/// `text` in at most `columns` characters. The middle goes, since names differ most at their ends.
pub fn shorten(text: &str, columns: usize) -> Cow<'_, str> {
    if text.len() <= columns || text.chars().nth(columns).is_none() {
        return text.into();
    }
    let head = (columns - 1) / 2;
    let tail = text.chars().skip(text.chars().count() - (columns - 1 - head));
    text.chars().take(head).chain(['…']).chain(tail).collect::<String>().into()
}

/// A number with its noun: `1 block`, `2 blocks`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
