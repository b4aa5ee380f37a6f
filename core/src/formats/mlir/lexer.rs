//! MLIR's tokens, which are the same in every dialect.

use smallvec::SmallVec;

use crate::text::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MlirToken {
    /// A keyword, a built-in type, or the name of an operation.
    Word,
    /// `%x`, or `%x#1`.
    Value,
    /// `^bb0`.
    Label,
    /// `@name`, or `@"name"`.
    Symbol,
    /// `#name`: an attribute of a dialect, or an alias.
    Hash,
    /// `!name`: a type of a dialect, or an alias.
    Bang,
    Number,
    String,
    /// `->` or `=>`.
    Arrow,
    /// Any other character, by its first byte.
    Mark(u8),
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: MlirToken,
    pub span: Span,
    pub starts_line: bool,
}

impl Token {
    pub fn is(self, mark: u8) -> bool {
        self.kind == MlirToken::Mark(mark)
    }
}

/// A place in the stream of tokens. To look ahead, copy it.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    /// The input, up to where reading ends.
    text: &'a str,
    pub token: Token,
    pub previous: Token,
}

impl<'a> Cursor<'a> {
    /// At the first token of `span`.
    pub fn new(text: &'a str, span: Span) -> Self {
        let text = text.get(..span.end as usize).unwrap_or_default();
        let start = Span { start: span.start, end: span.start };
        let token = Token { kind: MlirToken::End, span: start, starts_line: true };
        let mut cursor = Self { text, token, previous: token };
        cursor.bump();
        cursor.token.starts_line = true;
        cursor
    }

    /// At the first token of another span of the same text.
    pub fn elsewhere(&self, span: Span) -> Self {
        Self::new(self.text, span)
    }

    /// The rest of the text, from the current token on.
    pub fn rest(&self) -> &'a str {
        self.text.get(self.token.span.start as usize..).unwrap_or_default()
    }

    /// At the first token of `rest`, which is an end of [`Self::rest`].
    pub fn at_rest(&self, rest: &str) -> Self {
        self.elsewhere(Span::new(self.text.len() - rest.len(), self.text.len()))
    }

    pub fn kind(&self) -> MlirToken {
        self.token.kind
    }

    pub fn at(&self, mark: u8) -> bool {
        self.token.is(mark)
    }

    /// The current token, as it is written.
    pub fn written(&self) -> &'a str {
        self.token.span.of(self.text)
    }

    /// The token before it, as it is written.
    pub fn written_before(&self) -> &'a str {
        self.previous.span.of(self.text)
    }

    /// Moves on, and gives the token that it leaves behind.
    pub fn bump(&mut self) -> Token {
        self.previous = self.token;
        self.token = lex(self.text.as_bytes(), self.token.span.end as usize);
        self.previous
    }

    /// The cursor one token on.
    pub fn ahead(mut self) -> Self {
        self.bump();
        self
    }

    pub fn eat(&mut self, mark: u8) -> bool {
        self.eat_kind(MlirToken::Mark(mark))
    }

    pub fn eat_kind(&mut self, kind: MlirToken) -> bool {
        let found = self.kind() == kind;
        if found {
            self.bump();
        }
        found
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        self.written() == word && self.eat_kind(MlirToken::Word)
    }

    /// Reads an integer, with its sign.
    pub fn integer(&mut self) -> Option<i64> {
        let mut after = *self;
        let negative = after.eat(b'-');
        let size = match after.written().strip_prefix("0x") {
            Some(digits) => u64::from_str_radix(digits, 16),
            None => after.written().parse(),
        };
        let size = size.ok()?.cast_signed();
        *self = after.ahead();
        Some(if negative { size.wrapping_neg() } else { size })
    }

    /// Moves past one token or, if it opens a bracket, past all up to the closing one.
    pub fn skip(&mut self) {
        if !matches!(self.kind(), MlirToken::End | MlirToken::Mark(b'(' | b'[' | b'{' | b'<')) {
            self.bump();
            return;
        }
        let mut brackets = Brackets::default();
        while self.kind() != MlirToken::End {
            brackets.take(self.bump());
            if brackets.depth() == 0 {
                break;
            }
        }
    }

    /// Moves past the `{` and all up to its `}`, without making tokens. Says whether there is one.
    pub fn skip_braces(&mut self) -> bool {
        let text = self.text.as_bytes();
        let close = closing_brace(text, self.token.span.end as usize);
        let span = close.map_or(Span::new(text.len(), text.len()), |at| Span::new(at, at + 1));
        self.token = Token { kind: MlirToken::Mark(b'}'), span, starts_line: false };
        self.bump();
        close.is_some()
    }

    /// Moves past a type or an attribute that is one name and what it has in angle brackets.
    pub fn skip_named(&mut self) -> &'a str {
        let first = self.token.span;
        self.skip();
        if self.at(b'<') {
            self.skip();
        }
        first.to(self.previous.span).of(self.text)
    }

    /// Moves to the first token of a later line.
    pub fn skip_line(&mut self) {
        self.bump();
        while !self.token.starts_line && self.kind() != MlirToken::End {
            self.bump();
        }
    }

    /// How much space stands just before the current token.
    pub fn indentation(&self) -> usize {
        indentation(self.text, self.token.span.start)
    }

    /// The current token and all after it.
    pub fn tokens(mut self) -> impl Iterator<Item = Token> {
        std::iter::from_fn(move || (self.kind() != MlirToken::End).then(|| self.bump()))
    }
}

/// The brackets that are open.
///
/// Angle brackets are also comparisons, so they are matched loosely: `>` closes only a `<`, and any
/// other closing bracket forgets the `<` in its way.
#[derive(Default)]
pub struct Brackets(SmallVec<[Token; 6]>);

impl Brackets {
    pub fn depth(&self) -> usize {
        self.0.len()
    }

    pub fn innermost(&self) -> Option<Token> {
        self.0.last().copied()
    }

    /// The innermost one that cannot be a comparison.
    pub fn innermost_sure(&self) -> Option<Token> {
        self.0.iter().copied().rfind(|open| !open.is(b'<'))
    }

    /// The `<` that is left open, if this token closes a bracket around it.
    pub fn forgotten_by(&self, token: Token) -> Option<Token> {
        let closes = matches!(token.kind, MlirToken::Mark(b')' | b']' | b'}'));
        self.innermost().filter(|open| closes && open.is(b'<'))
    }

    /// Opens or closes a bracket, if the token is one.
    #[inline]
    pub fn take(&mut self, token: Token) {
        match token.kind {
            MlirToken::Mark(b'(' | b'[' | b'{' | b'<') => self.0.push(token),
            MlirToken::Mark(b'>') if self.innermost().is_some_and(|open| open.is(b'<')) => {
                self.0.pop();
            }
            MlirToken::Mark(b')' | b']' | b'}') => {
                while self.0.pop().is_some_and(|open| open.is(b'<')) {}
            }
            _ => {}
        }
    }
}

/// How wide the space just before an offset is. A tab counts as four.
pub fn indentation(text: &str, offset: u32) -> usize {
    let before = text.get(..offset as usize).unwrap_or_default().chars().rev();
    let spaces = before.take_while(|each| matches!(each, ' ' | '\t' | '\u{a0}'));
    spaces.map(|each| if each == '\t' { 4 } else { 1 }).sum()
}

/// A name without its sigil or its quotes.
pub fn bare(name: &str) -> &str {
    name.trim_start_matches('@').trim_matches('"')
}

fn lex(text: &[u8], from: usize) -> Token {
    let (start, starts_line) = skip_space(text, from);
    let next = start + 1;
    let (kind, end) = match (text.get(start), text.get(next)) {
        (None, _) => (MlirToken::End, start),
        (Some(b'a'..=b'z' | b'A'..=b'Z' | b'_'), _) => {
            (MlirToken::Word, run(text, next, is_in_word))
        }
        (Some(b'0'..=b'9'), _) => (MlirToken::Number, number_end(text, next)),
        (Some(b'%'), _) => (MlirToken::Value, value_end(text, next)),
        (Some(b'^'), _) => (MlirToken::Label, name_end(text, next)),
        (Some(b'#'), Some(&byte)) if is_in_word(byte) => (MlirToken::Hash, name_end(text, next)),
        (Some(b'!'), _) => (MlirToken::Bang, name_end(text, next)),
        (Some(b'@'), Some(b'"')) => (MlirToken::Symbol, string_end(text, next + 1)),
        (Some(b'@'), _) => (MlirToken::Symbol, run(text, next, is_in_word)),
        (Some(b'"'), _) => (MlirToken::String, string_end(text, next)),
        (Some(b'-' | b'='), Some(b'>')) => (MlirToken::Arrow, next + 1),
        // A comparison in an integer set, which opens no bracket.
        (Some(b'<'), Some(b'=')) => (MlirToken::Mark(b'~'), next + 1),
        (Some(&byte), _) => (MlirToken::Mark(byte), run(text, next, |byte| byte & 0xc0 == 0x80)),
    };
    Token { kind, span: Span::new(start, end), starts_line }
}

/// Where the next token starts, and whether a line break comes first.
fn skip_space(text: &[u8], mut at: usize) -> (usize, bool) {
    let mut starts_line = false;
    loop {
        at = run(text, at, |byte| byte == b' ');
        let Some(&byte) = text.get(at) else { return (text.len(), starts_line) };
        if !MAY_START_SPACE[usize::from(byte)] {
            return (at, starts_line);
        }
        match &text[at..] {
            [b'\t' | b'\r', ..] => at += 1,
            [b'\n', ..] => (at, starts_line) = (at + 1, true),
            [b'/', b'/', ..] => at = line_end(text, at),
            // A byte-order mark, and the no-break space of text that is copied from a web page.
            [0xef, 0xbb, 0xbf, ..] => at += 3,
            [0xc2, 0xa0, ..] => at += 2,
            _ => return (at, starts_line),
        }
    }
}

fn line_end(text: &[u8], at: usize) -> usize {
    memchr::memchr(b'\n', &text[at..]).map_or(text.len(), |length| at + length)
}

/// The `}` that closes a `{` before `at`.
fn closing_brace(text: &[u8], mut at: usize) -> Option<usize> {
    let mut depth = 0_usize;
    loop {
        at = run(text, at, |byte| !BEARS_ON_BRACES[usize::from(byte)]);
        match text.get(at..)? {
            [] => return None,
            [b'}', ..] if depth == 0 => return Some(at),
            [b'}', ..] => (at, depth) = (at + 1, depth - 1),
            [b'{', ..] => (at, depth) = (at + 1, depth + 1),
            [b'"', ..] => at = string_end(text, at + 1),
            [b'/', b'/', ..] => at = line_end(text, at),
            _ => at += 1,
        }
    }
}

static MAY_START_SPACE: [bool; 256] = set_of(b"\t\r\n/\xef\xc2");
static BEARS_ON_BRACES: [bool; 256] = set_of(b"{}\"/");
static IN_WORD: [bool; 256] =
    set_of(b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.$");

const fn set_of(mut bytes: &[u8]) -> [bool; 256] {
    let mut set = [false; 256];
    while let [byte, rest @ ..] = bytes {
        (set[*byte as usize], bytes) = (true, rest);
    }
    set
}

fn is_in_word(byte: u8) -> bool {
    IN_WORD[usize::from(byte)]
}

fn run(text: &[u8], mut at: usize, belongs: impl Fn(u8) -> bool) -> usize {
    while text.get(at).is_some_and(|&byte| belongs(byte)) {
        at += 1;
    }
    at
}

/// A name after a sigil is all digits, or may hold dashes too.
fn name_end(text: &[u8], at: usize) -> usize {
    if text.get(at).is_some_and(u8::is_ascii_digit) {
        return run(text, at, |byte| byte.is_ascii_digit());
    }
    let end = run(text, at, |byte| is_in_word(byte) || byte == b'-');
    end - usize::from(end > at && text.get(end - 1..=end) == Some(b"->"))
}

fn value_end(text: &[u8], at: usize) -> usize {
    let end = name_end(text, at);
    match text.get(end..end + 2) {
        Some([b'#', b'0'..=b'9']) => name_end(text, end + 1),
        _ => end,
    }
}

/// Shapes such as `4x8xf32` are one token, too.
fn number_end(text: &[u8], at: usize) -> usize {
    let end = run(text, at, is_in_word);
    match text.get(end - 1..end + 2) {
        Some([b'e' | b'E', b'+' | b'-', b'0'..=b'9']) => run(text, end + 1, is_in_word),
        _ => end,
    }
}

/// A string that is not closed ends with its line.
fn string_end(text: &[u8], mut at: usize) -> usize {
    while let Some(stop) = text.get(at..).and_then(|rest| memchr::memchr3(b'"', b'\\', b'\n', rest))
    {
        at += stop;
        match text[at] {
            b'"' => return at + 1,
            b'\n' => return at,
            _ => at += 2,
        }
    }
    text.len()
}
