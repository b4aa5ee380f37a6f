//! Tokens, one at a time, from any offset of the text.

use std::borrow::Cow;
use std::hash::{Hash, Hasher};

use super::keywords;
use super::types::Type;
use crate::text::{ByteSet, Diagnostic, Span, quoted};

pub(super) type Parse<T> = Result<T, Box<Diagnostic>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum LlvmToken {
    /// A keyword, an opcode or a primitive type.
    Word,
    /// `%name`: a value, a block or a named type.
    Local,
    /// `@name`.
    Global,
    /// `name:`, which starts a block or a named field.
    Label,
    Number,
    String,
    /// `!name` or `!7`.
    Metadata,
    /// `#7`, an attribute group, or `#dbg_value`, a debug record.
    Hash,
    Mark(u8),
    End,
}

/// A name in the form that tells whether two spellings mean the same: `%"x"` is `%x`, but `%"0"` is
/// not `%0`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Key<'a> {
    Number(u32),
    Name(Cow<'a, [u8]>),
}

impl Hash for Key<'_> {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Number(number) => state.write_u32(*number),
            Self::Name(name) => state.write(name),
        }
    }
}

impl<'a> Key<'a> {
    /// The key of a name that is written without sigil or colon.
    pub fn new(name: &'a str) -> Self {
        match name.as_bytes().first() {
            Some(b'"') => Self::Name(unquote(name)),
            _ if let Some(number) = decimal(name.as_bytes()) => Self::Number(number),
            _ => Self::Name(name.as_bytes().into()),
        }
    }

    pub fn into_owned(self) -> Key<'static> {
        match self {
            Self::Number(number) => Key::Number(number),
            Self::Name(name) => Key::Name(name.into_owned().into()),
        }
    }
}

fn decimal(digits: &[u8]) -> Option<u32> {
    let push = |number: u32, &digit: &u8| {
        number.checked_mul(10)?.checked_add((digit as char).to_digit(10)?)
    };
    digits.iter().try_fold(0, push).filter(|_| !digits.is_empty())
}

/// The bytes that a string or a name stands for.
fn unquote(text: &str) -> Cow<'_, [u8]> {
    let text = text.trim_matches('"');
    let Some((plain, mut rest)) = text.split_once('\\') else { return text.as_bytes().into() };
    let mut bytes = plain.as_bytes().to_vec();
    loop {
        let escaped = rest.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok());
        bytes.push(escaped.unwrap_or(b'\\'));
        rest = if escaped.is_some() { &rest[2..] } else { rest.strip_prefix('\\').unwrap_or(rest) };
        let Some((plain, next)) = rest.split_once('\\') else { break };
        bytes.extend(plain.bytes());
        rest = next;
    }
    bytes.extend(rest.bytes());
    bytes.into()
}

/// A string or a name without its quotes and escapes, for people.
pub(crate) fn plain(text: &str) -> String {
    String::from_utf8_lossy(&unquote(text)).into_owned()
}

const IN_NAME: ByteSet =
    ByteSet::of(b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.$-");
const AFTER_NAME: ByteSet = IN_NAME.complement();

/// A place in the text, and the token that is there.
#[derive(Clone, Copy)]
pub(super) struct Lexer<'a> {
    source: &'a str,
    pub kind: LlvmToken,
    pub start: usize,
    pub end: usize,
    /// Where the token before this one ended.
    pub previous_end: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(source: &'a str, offset: usize) -> Self {
        let mut lexer =
            Self { source, kind: LlvmToken::End, start: offset, end: offset, previous_end: offset };
        lexer.advance();
        lexer
    }

    /// Most tokens are of three kinds, and follow the last at once or after one space.
    pub fn advance(&mut self) {
        let bytes = self.source.as_bytes();
        let at = self.end + usize::from(bytes.get(self.end) == Some(&b' '));
        (self.previous_end, self.start) = (self.end, at);
        (self.kind, self.end) = match bytes.get(at) {
            Some(&mark @ (b',' | b'=' | b'(' | b')' | b'[' | b']')) => {
                (LlvmToken::Mark(mark), at + 1)
            }
            Some(b'a'..=b'z') => or_label(bytes, LlvmToken::Word, word_end(bytes, at + 1)),
            Some(b'%') if bytes.get(at + 1) != Some(&b'"') => {
                (LlvmToken::Local, word_end(bytes, at + 1))
            }
            _ => return self.advance_from(at),
        };
    }

    #[inline(never)]
    fn advance_from(&mut self, mut at: usize) {
        let bytes = self.source.as_bytes();
        let first = loop {
            match bytes.get(at) {
                Some(b' ' | b'\n' | b'\t' | b'\r') => at += 1,
                Some(b';') => at = line_end(bytes, at),
                Some(b'/') if bytes.get(at + 1) == Some(&b'*') => {
                    let close = memchr::memmem::find(&bytes[at + 2..], b"*/");
                    at = close.map_or(bytes.len(), |length| at + length + 4);
                }
                Some(&byte) => break byte,
                None => return (self.kind, self.start, self.end) = (LlvmToken::End, at, at),
            }
        };
        self.start = at;
        let second = || bytes.get(at + 1).copied().unwrap_or(0);
        (self.kind, self.end) = match first {
            b'%' => (LlvmToken::Local, name_end(bytes, at + 1)),
            b'@' => (LlvmToken::Global, name_end(bytes, at + 1)),
            b'!' if IN_NAME.has(second()) || second() == b'\\' => {
                (LlvmToken::Metadata, metadata_name_end(bytes, at + 1))
            }
            b'#' => (LlvmToken::Hash, word_end(bytes, at + 1)),
            b'$' if second() == b'"' => (LlvmToken::Word, name_end(bytes, at + 1)),
            b'"' => or_label(bytes, LlvmToken::String, string_end(bytes, at)),
            b'0'..=b'9' | b'-' | b'+' => or_label(bytes, LlvmToken::Number, number_end(bytes, at)),
            _ if IN_NAME.has(first) => or_label(bytes, LlvmToken::Word, word_end(bytes, at)),
            _ => (LlvmToken::Mark(first), self.source.ceil_char_boundary(at + 1)),
        };
    }

    /// The token at another offset of the same text.
    pub fn jump(&self, offset: usize) -> Self {
        Self::new(self.source, offset)
    }

    pub fn span(&self) -> Span {
        Span::new(self.start, self.end)
    }

    /// From `start` to the end of the last token taken.
    pub fn span_from(&self, start: usize) -> Span {
        Span::new(start, self.previous_end.max(start))
    }

    #[inline]
    pub fn text(&self) -> &'a str {
        &self.source[self.start..self.end]
    }

    /// The token's text if it is a word, or else nothing.
    pub fn word(&self) -> &'a str {
        if self.kind == LlvmToken::Word { self.text() } else { "" }
    }

    /// A name without its sigil, or a label without its colon.
    pub fn name(&self) -> &'a str {
        match self.kind {
            LlvmToken::Label => &self.source[self.start..self.end - 1],
            LlvmToken::Local | LlvmToken::Global | LlvmToken::Metadata | LlvmToken::Hash => {
                &self.source[self.start + 1..self.end]
            }
            _ => self.text(),
        }
    }

    pub fn key(&self) -> Key<'a> {
        Key::new(self.name())
    }

    /// The number that a name such as `!12` or `#3` is.
    pub fn numbered(&self) -> Option<u32> {
        decimal(&self.source.as_bytes()[self.start + 1..self.end])
    }

    /// Whether the token is the first of its line, or there is none.
    pub fn starts_line(&self) -> bool {
        let gap = &self.source.as_bytes()[self.previous_end..self.start];
        self.kind == LlvmToken::End || gap != b" " && gap.contains(&b'\n')
    }

    /// The same place, one token on.
    pub fn peek(&self) -> Self {
        let mut next = *self;
        next.advance();
        next
    }

    /// Takes the token, and gives the lexer as it was.
    pub fn take(&mut self) -> Self {
        let before = *self;
        self.advance();
        before
    }

    pub fn at(&self, mark: u8) -> bool {
        self.kind == LlvmToken::Mark(mark)
    }

    pub fn eat(&mut self, mark: u8) -> bool {
        self.advance_if(self.at(mark))
    }

    #[inline]
    pub fn at_word(&self, word: &str) -> bool {
        self.end - self.start == word.len() && self.word() == word
    }

    #[inline]
    pub fn eat_word(&mut self, word: &str) -> bool {
        self.advance_if(self.at_word(word))
    }

    fn advance_if(&mut self, wanted: bool) -> bool {
        if wanted {
            self.advance();
        }
        wanted
    }

    pub fn expect(&mut self, mark: u8) -> Parse<()> {
        if self.eat(mark) { Ok(()) } else { Err(self.expected(&format!("`{}`", mark as char))) }
    }

    #[inline]
    pub fn expect_word(&mut self, word: &str) -> Parse<()> {
        if self.eat_word(word) { Ok(()) } else { Err(self.expected(&format!("`{word}`"))) }
    }

    pub fn number<T: std::str::FromStr>(&mut self) -> Parse<T> {
        let number = self.text().parse().map_err(|_| self.expected("a number"))?;
        self.advance();
        Ok(number)
    }

    /// An error at this token or, if the line ended too soon, at the end of that line.
    #[cold]
    pub fn expected(&self, what: &str) -> Box<Diagnostic> {
        if !self.starts_line() {
            return self.unexpected(what);
        }
        let span = Span::new(self.previous_end, self.previous_end);
        Box::new(Diagnostic::error(span, format!("expected {what} before the end of the line")))
    }

    /// An error at this token.
    #[cold]
    pub fn unexpected(&self, what: &str) -> Box<Diagnostic> {
        Box::new(Diagnostic::error(
            self.span(),
            format!("expected {what}, found {}", quoted(self.text())),
        ))
    }

    /// By how much the token changes the depth of brackets.
    pub fn nesting(&self) -> i32 {
        match self.kind {
            LlvmToken::Mark(b'(' | b'[' | b'{' | b'<') => 1,
            LlvmToken::Mark(b')' | b']' | b'}' | b'>') => -1,
            _ => 0,
        }
    }

    /// Passes one token or, if it opens a bracket, all up to the one that closes it. A bracket that
    /// is left open ends where the next statement starts.
    #[inline]
    pub fn skip(&mut self) {
        if self.nesting() > 0 { self.skip_brackets() } else { self.advance() }
    }

    fn skip_brackets(&mut self) {
        if let Some(end) = closed_in_line(self.source.as_bytes(), self.end) {
            self.end = end;
            return self.advance();
        }
        let mut depth = 0;
        loop {
            depth += self.nesting();
            self.advance();
            if depth <= 0 || self.starts_statement() {
                break;
            }
        }
    }

    /// After a [`skip`](Self::skip) from `open`, checks that it ended with the matching bracket.
    pub fn expect_closed(&self, open: Self) -> Parse<()> {
        let close = match open.kind {
            LlvmToken::Mark(b'[') => b']',
            LlvmToken::Mark(b'{') => b'}',
            LlvmToken::Mark(b'<') => b'>',
            _ => return Ok(()),
        };
        if self.source.as_bytes()[self.previous_end - 1] == close {
            return Ok(());
        }
        let message = format!("this `{}` is never closed", open.text());
        Err(Box::new(Diagnostic::error(open.span(), message)))
    }

    /// Passes `( … )`, if it is there.
    pub fn skip_parentheses(&mut self) {
        if self.at(b'(') {
            self.skip();
        }
    }

    fn starts_statement(&self) -> bool {
        match self.kind {
            LlvmToken::End => true,
            LlvmToken::Local | LlvmToken::Global | LlvmToken::Metadata => {
                self.starts_line() && self.peek().at(b'=')
            }
            LlvmToken::Word => match self.text() {
                "define" | "declare" | "br" | "ret" | "store" | "call" => true,
                word if self.starts_line() => keywords::opcode(word).is_some_and(|(_, form)| {
                    // A constant expression has a flag or a parenthesis next, and no type.
                    let next = self.peek();
                    !form.can_be_constant() || Type::named(next.word()).is_some() || next.at(b'<')
                }),
                _ => false,
            },
            _ => false,
        }
    }
}

/// Where the line that holds `at` ends, before its line feed.
pub(super) fn line_end(bytes: &[u8], at: usize) -> usize {
    memchr::memchr(b'\n', &bytes[at..]).map_or(bytes.len(), |length| at + length)
}

/// Where the string that opens at `at` ends. One that is never closed ends with its line.
pub(super) fn string_end(bytes: &[u8], at: usize) -> usize {
    match memchr::memchr2(b'"', b'\n', &bytes[at + 1..]) {
        Some(length) => at + 1 + length + usize::from(bytes[at + 1 + length] == b'"'),
        None => bytes.len(),
    }
}

/// Where the bracket that is open at `at` ends, if that is on its line and before any comment. A
/// table of constants can be megabytes long, so it is not split into tokens.
fn closed_in_line(bytes: &[u8], mut at: usize) -> Option<usize> {
    const STOPS: ByteSet = ByteSet::of(b"()[]{}<>\";/\n");
    // Without a limit, each of many brackets that are left open would be followed to the line's end.
    const DEEPEST: u32 = 16;
    let mut depth = 1;
    while depth > 0 {
        let stop = STOPS.find(bytes, at);
        at = stop + 1;
        match bytes.get(stop)? {
            b'(' | b'[' | b'{' | b'<' if depth < DEEPEST => depth += 1,
            b')' | b']' | b'}' | b'>' => depth -= 1,
            b'"' => at = string_end(bytes, stop),
            _ => return None,
        }
    }
    Some(at)
}

/// Where the run of a name's characters from `at` ends.
#[inline(always)]
pub(crate) fn word_end(bytes: &[u8], at: usize) -> usize {
    AFTER_NAME.find(bytes, at)
}

/// The name of a kind of metadata has no quotes, but may have escapes such as `\37`.
fn metadata_name_end(bytes: &[u8], at: usize) -> usize {
    let mut end = word_end(bytes, at);
    while bytes.get(end) == Some(&b'\\') {
        end = word_end(bytes, end + 1);
    }
    end
}

fn name_end(bytes: &[u8], at: usize) -> usize {
    if bytes.get(at) == Some(&b'"') { string_end(bytes, at) } else { word_end(bytes, at) }
}

fn number_end(bytes: &[u8], at: usize) -> usize {
    let end = word_end(bytes, at + 1);
    let has_exponent = bytes.get(end) == Some(&b'+') && matches!(bytes[end - 1], b'e' | b'E');
    if has_exponent { word_end(bytes, end + 1) } else { end }
}

fn or_label(bytes: &[u8], kind: LlvmToken, end: usize) -> (LlvmToken, usize) {
    if bytes.get(end) == Some(&b':') { (LlvmToken::Label, end + 1) } else { (kind, end) }
}
