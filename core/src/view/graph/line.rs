//! The coloured text of a row, and how an operation's text is tidied into one.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::formats::{Module, TokenKind};
use crate::text::Span;
use crate::view::names::Demangler;

/// The widest row, in characters. A longer one goes on below, once, and is then cut.
const COLUMNS: usize = 64;
/// The widest row when details are shown.
const DETAILED_COLUMNS: usize = 120;
/// What starts a row's second line.
const INDENT: &str = "    ";
/// The longest name or string in a row without details.
const TOKEN_COLUMNS: usize = 36;
/// Few rows change their colour more often than this.
const USUAL_RUNS: usize = 12;

/// Text in runs of one colour each. It holds no control characters.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Line {
    text: String,
    /// Each run's kind, and the byte at which it ends.
    runs: Vec<(TokenKind, u32)>,
    /// The byte at which it goes on below, if it is too long for one line.
    wrap: Option<u32>,
    /// In machine code, the byte at which each register starts, and its span in the module.
    registers: Vec<(u32, Span)>,
}

impl Line {
    /// Words in the ordinary colour.
    pub fn plain(words: &str) -> Self {
        let mut line = Self::default();
        line.push(TokenKind::Punctuation, &shorten(words, COLUMNS));
        line
    }

    /// What is written at `span`. Without `details`, attributes and metadata are left out, and
    /// symbols are demangled.
    pub fn tidy(module: &dyn Module, span: Span, details: bool) -> Self {
        let columns = if details { DETAILED_COLUMNS } else { COLUMNS };
        let (text, runs) = (String::with_capacity(columns), Vec::with_capacity(USUAL_RUNS));
        let mut line = Self { text, runs, ..Self::default() };
        let (source, has_registers) = (module.text(), module.conventions().is_machine_code);
        let (is_printable, demangler) = (is_plain(span.of(source)), Demangler::of(source));
        let mut end = 0;
        for token in if details { module.tokens(span) } else { module.brief_tokens(span) } {
            let written = token.span.of(source);
            if token.span.start > end && line.takes_space_before(written) {
                line.push_space();
            }
            end = token.span.end;
            if token.kind == TokenKind::Value && has_registers {
                line.registers.push((line.text.len() as u32, token.span));
            }
            let is_symbol = matches!(token.kind, TokenKind::Global | TokenKind::Label);
            if !details && (is_symbol || written.len() > TOKEN_COLUMNS) {
                line.push(token.kind, &brief(token.kind, written, &demangler));
            } else if is_printable {
                line.push_printable(token.kind, written);
            } else {
                line.push(token.kind, written);
            }
            if line.text.len() > 2 * columns && line.text.chars().nth(2 * columns).is_some() {
                break;
            }
        }
        line.fit(columns);
        line
    }

    /// The text without its colours.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The register that is written at a column of its first or its second line, each from 0.
    pub fn register_at(&self, line: usize, column: usize) -> Option<Span> {
        let (start, column) = match (line, self.wrap) {
            (1.., Some(wrap)) => (wrap as usize, column.checked_sub(INDENT.len())?),
            _ => (0, column),
        };
        let at = (start + self.text[start..].char_indices().nth(column)?.0) as u32;
        let is_there =
            |&&(start, span): &&(u32, Span)| (start..start + span.end - span.start).contains(&at);
        Some(self.registers.iter().find(is_there)?.1)
    }

    /// How many characters its longer line has.
    pub fn columns(&self) -> usize {
        let (first, second) =
            self.text.split_at(self.wrap.map_or(self.text.len(), |at| at as usize));
        let count = |text: &str| if text.is_ascii() { text.len() } else { text.chars().count() };
        count(first.trim_end()).max(INDENT.len() + count(second))
    }

    /// How many lines it takes: one or two.
    pub fn height(&self) -> i32 {
        1 + i32::from(self.wrap.is_some())
    }

    /// The runs of each line, with the name of their colour unless that is the ordinary one.
    pub fn lines(&self) -> Vec<Vec<(Option<&'static str>, &str)>> {
        let within = |from: u32, to: u32| {
            let mut start = from;
            self.runs.iter().filter_map(move |&(kind, end)| {
                let end = end.clamp(start, to);
                let run = &self.text[std::mem::replace(&mut start, end) as usize..end as usize];
                (!run.is_empty()).then_some((kind.colour(), run))
            })
        };
        let length = self.text.len() as u32;
        let second =
            self.wrap.map(|at| [(None, INDENT)].into_iter().chain(within(at, length)).collect());
        [within(0, self.wrap.unwrap_or(length)).collect()].into_iter().chain(second).collect()
    }

    /// Wrapped and cut to fewer columns.
    pub fn narrowed(mut self, columns: usize) -> Self {
        self.wrap = None;
        self.fit(columns);
        self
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
        !matches!(self.text.as_bytes(), [] | [.., b'[' | b'(']) && !matches!(word, "]" | ")" | ",")
    }

    fn push_space(&mut self) {
        self.text.push(' ');
        if let Some((_, end)) = self.runs.last_mut() {
            *end += 1;
        }
    }

    fn push(&mut self, kind: TokenKind, word: &str) {
        self.push_printable(kind, &printable(word));
    }

    #[inline]
    fn push_printable(&mut self, kind: TokenKind, word: &str) {
        self.text.push_str(word);
        let end = self.text.len() as u32;
        let kind = if kind.colour().is_some() { kind } else { TokenKind::Punctuation };
        match self.runs.last_mut() {
            Some(last) if last.0 == kind => last.1 = end,
            _ => self.runs.push((kind, end)),
        }
    }

    /// Wraps it after a comma, or else between words, and ends what still does not fit with `…`.
    fn fit(&mut self, columns: usize) {
        if self.text.len() <= columns {
            return;
        }
        let offset = |text: &str, column| match text.is_ascii() {
            true => (column < text.len()).then_some(column),
            false => text.char_indices().nth(column).map(|(at, _)| at),
        };
        let Some(limit) = offset(&self.text, columns) else { return };
        let late = |at: &usize| *at > limit * 2 / 5;
        let head = &self.text.as_bytes()[..limit];
        let after = |mark: &str| {
            let mut ends = (0..=limit).rev().take_while(late);
            ends.find(|&end| head[..end].ends_with(mark.as_bytes()))
        };
        let wrap = ["], ", ", ", "(", " "].into_iter().find_map(after).unwrap_or(limit);
        self.wrap = Some(wrap as u32);
        let (rest, room) = (&self.text[wrap..], columns - INDENT.len());
        if let (Some(end), Some(_)) = (offset(rest, room - 1), offset(rest, room)) {
            self.truncate(wrap + end);
            self.push(TokenKind::Punctuation, "…");
        }
    }

    fn truncate(&mut self, length: usize) {
        self.text.truncate(length);
        self.wrap = self.wrap.filter(|&at| (at as usize) < length);
        let kept = self.runs.partition_point(|&(_, end)| (end as usize) < length);
        self.runs.truncate(kept + 1);
        if let Some((_, end)) = self.runs.last_mut() {
            *end = length as u32;
        }
    }
}

fn brief<'a>(kind: TokenKind, written: &'a str, demangler: &Demangler) -> Cow<'a, str> {
    match (kind, written.split_at_checked(1)) {
        (TokenKind::Global | TokenKind::Label, Some((sigil @ ("@" | "%"), name)))
            if is_mangled(name) =>
        {
            format!("{sigil}{}", readable_by(demangler, name, TOKEN_COLUMNS)).into()
        }
        (TokenKind::Global, _) => readable_by(demangler, written, TOKEN_COLUMNS),
        _ => shorten(written, TOKEN_COLUMNS),
    }
}

fn is_mangled(name: &str) -> bool {
    matches!(name.trim_start_matches(['"', '_']).bytes().next(), Some(b'Z' | b'R' | b'?'))
}

/// The name of a function, or of a block that is named after one that was inlined, demangled. Outer
/// namespaces go first to make it fit.
pub fn readable(name: &str, columns: usize) -> Cow<'_, str> {
    readable_by(&Demangler::of(""), name, columns)
}

fn readable_by<'a>(demangler: &Demangler, name: &'a str, columns: usize) -> Cow<'a, str> {
    if !is_mangled(name) {
        return shorten(name, columns);
    }
    let name = name.trim_matches('"');
    let (symbol, suffix) = name.split_at(name.rfind(".exit").unwrap_or(name.len()));
    let short = format!("{}{suffix}", demangler.short_name(symbol));
    let tails = short.match_indices("::").map(|(at, _)| &short[at + 2..]);
    let fitting =
        [short.as_str()].into_iter().chain(tails).find(|it| it.chars().count() <= columns);
    shorten(fitting.unwrap_or(&short), columns).into_owned().into()
}

/// `text` with a space for each character that XML forbids or that would break the line.
pub fn printable(text: &str) -> Cow<'_, str> {
    let unfit = |each: char| each.is_control() || matches!(each, '\u{fffe}' | '\u{ffff}');
    let is_unfit = !is_plain(text) && text.contains(unfit);
    if is_unfit { text.replace(unfit, " ").into() } else { text.into() }
}

/// Whether it is all printable ASCII. Without an early exit, the loop is vectorised.
fn is_plain(text: &str) -> bool {
    text.bytes().fold(true, |all, byte| all & matches!(byte, b' '..=b'~'))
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
