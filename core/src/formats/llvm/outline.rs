//! The first pass: where each function, global, type and metadata node is written.
//!
//! It looks at how each entity starts, and jumps over function bodies and most other lines. A line
//! that starts no entity may be a log's, and is passed in silence unless it [looks like code](stray).

use rustc_hash::FxHashMap;

use super::lexer::{Key, Lexer, LlvmToken, line_end, plain, string_end};
use super::{keywords, stray};
use crate::formats::{Symbol, no_function, not_ir};
use crate::text::{Diagnostic, Span};

/// A line of a log may start with `define`, so a function's name must follow within so many lines.
const HEADER_LINES: usize = 8;

/// Where one module defines each name. Each offset is that of the first token of the definition.
#[derive(Default)]
pub(super) struct Definitions {
    pub data_layout: Option<String>,
    pub triple: Option<String>,
    pub types: FxHashMap<Key<'static>, u32>,
    pub globals: FxHashMap<Key<'static>, u32>,
    pub attribute_groups: FxHashMap<u32, u32>,
    pub metadata: FxHashMap<u32, u32>,
    source_named: bool,
}

/// The whole input. It can hold several modules, as an offload bundle or a log of dumps does.
#[derive(Default)]
pub(super) struct Outline {
    pub modules: Vec<Definitions>,
    pub symbols: Vec<Symbol>,
    /// The module that each symbol belongs to.
    pub homes: Vec<usize>,
    pub diagnostics: Vec<Diagnostic>,
    /// Something in the text starts as only LLVM IR does.
    pub has_entity: bool,
}

impl Outline {
    pub fn new(text: &str) -> Self {
        let mut scanner = Scanner { text, ..Scanner::default() };
        let mut at = 0;
        while at < text.len() {
            at = scanner.line(at);
        }
        scanner.end_module();
        scanner.report_emptiness();
        scanner.outline
    }
}

#[derive(Default)]
struct Scanner<'a> {
    text: &'a str,
    outline: Outline,
    module: Definitions,
    /// Where the line that is being read ends.
    line_end: usize,
    has_function: bool,
    /// Code was reported as left out, and no entity has come since.
    is_astray: bool,
}

impl<'a> Scanner<'a> {
    /// Reads from `at` to the next entity or the end of the line, and says where to go on.
    fn line(&mut self, at: usize) -> usize {
        if at >= self.line_end {
            self.line_end = line_end(self.text.as_bytes(), at);
        }
        let first = Lexer::new(&self.text[..self.line_end], at);
        if first.kind == LlvmToken::End {
            return self.after_comments(at);
        }
        let was_astray = std::mem::take(&mut self.is_astray);
        if let Some(next) = self.entity(first).or_else(|| self.broken_entity(first)) {
            self.outline.has_entity = true;
            return next;
        }
        let diagnostic = stray::diagnose(first, &self.text[self.line_end..]);
        self.is_astray = was_astray || diagnostic.is_some();
        self.outline.diagnostics.extend(diagnostic.filter(|it| it.is_error() || !was_astray));
        self.line_end + 1
    }

    /// The same as [`Self::entity`], for one that has a line break among its first tokens.
    fn broken_entity(&mut self, first: Lexer<'a>) -> Option<usize> {
        let next_end = |end: usize| line_end(self.text.as_bytes(), (end + 1).min(self.text.len()));
        let three_lines = &self.text[..next_end(next_end(self.line_end))];
        self.entity(Lexer::new(three_lines, first.start))
    }

    /// Where to go on after a line that has no token. It may open a comment of several lines.
    fn after_comments(&mut self, at: usize) -> usize {
        let rest = self.text[at..self.line_end].trim_start();
        // The blocks that a loop pass prints are part of a log, and of no function here.
        self.is_astray |= rest.starts_with("; Preheader:") || rest.starts_with("; Loop:");
        if !rest.starts_with("/*") {
            return self.line_end + 1;
        }
        let open = self.line_end - rest.len();
        let Some(length) = self.text[open + 2..].find("*/") else {
            let message = "this comment has no closing `*/`";
            self.outline.diagnostics.push(Diagnostic::error(Span::new(open, open + 2), message));
            return self.text.len();
        };
        open + length + 4
    }

    /// Notes the entity that starts at `first`, if one does, and says where to go on.
    fn entity(&mut self, first: Lexer<'a>) -> Option<usize> {
        let mut lexer = first.peek();
        match (first.kind, first.word()) {
            (LlvmToken::Word, "define") => return self.function(first.start),
            (LlvmToken::Word, "declare") => {
                let name = function_name(self.text, first.start)?;
                self.module.globals.insert(name.key().into_owned(), first.start as u32);
                self.has_function = true;
                return Some(self.next_entity(name.end));
            }
            (LlvmToken::Word, "attributes")
                if let Ok(number) = lexer.name().parse()
                    && lexer.peek().at(b'=') =>
            {
                lexer.advance();
                self.module.attribute_groups.insert(number, lexer.end as u32);
            }
            (LlvmToken::Word, "source_filename") if lexer.at(b'=') => {
                if self.module.source_named {
                    self.end_module();
                }
                self.module.source_named = true;
            }
            (LlvmToken::Word, "target") if is_target(first) => self.target(lexer.take()),
            (LlvmToken::Word, "module") if lexer.word() == "asm" => {}
            (LlvmToken::Word, comdat) if comdat.starts_with('$') && lexer.at(b'=') => {}
            (LlvmToken::Global, _) if lexer.at(b'=') => {
                self.module.globals.insert(first.key().into_owned(), lexer.end as u32);
            }
            (LlvmToken::Local, _) if lexer.eat(b'=') && lexer.word() == "type" => {
                self.module.types.insert(first.key().into_owned(), lexer.end as u32);
            }
            (LlvmToken::Metadata, _) if lexer.at(b'=') => {
                if let Ok(number) = first.name().parse() {
                    self.module.metadata.insert(number, lexer.end as u32);
                }
            }
            _ => return None,
        }
        Some(self.next_entity(lexer.end))
    }

    /// From inside an entity, where the next one on its line starts, or else the next line.
    fn next_entity(&mut self, from: usize) -> usize {
        let bytes = self.text.as_bytes();
        if from > self.line_end {
            self.line_end = line_end(bytes, from);
        }
        // Every entity has one of these, and most lines have no second one.
        let rest = &bytes[from..self.line_end];
        let has_body = matches!(rest, [.., b'{' | b'}'] | [.., b'{' | b'}', b'\r'])
            && self.text[from..self.line_end].contains(") {");
        if !has_body && memchr::memchr2(b'=', b'@', rest).is_none() {
            return self.line_end + 1;
        }
        let mut lexer = Lexer::new(&self.text[..self.line_end], from);
        while lexer.kind != LlvmToken::End {
            if starts_entity(lexer) || stray::is_faulty_header(lexer) {
                return lexer.start;
            }
            lexer.advance();
        }
        self.line_end + 1
    }

    fn report_emptiness(&mut self) {
        let diagnostics = &mut self.outline.diagnostics;
        if self.has_function || diagnostics.iter().any(Diagnostic::is_error) {
            return;
        }
        let is_ir = self.outline.has_entity || Lexer::new(self.text, 0).kind == LlvmToken::End;
        diagnostics.extend(if is_ir { no_function(self.text) } else { not_ir(self.text) });
    }

    fn target(&mut self, lexer: Lexer<'_>) {
        let value = Some(plain(lexer.peek().peek().text()));
        if lexer.word() == "triple" {
            self.module.triple = value;
        } else {
            if self.module.data_layout.is_some() && !self.module.globals.is_empty() {
                self.end_module();
            }
            self.module.data_layout = value;
        }
    }

    fn end_module(&mut self) {
        self.outline.modules.push(std::mem::take(&mut self.module));
    }

    /// Notes the function that is defined at `start`, and says where it ends.
    fn function(&mut self, start: usize) -> Option<usize> {
        let mut lexer = function_name(self.text, start)?;
        let name = lexer.take();
        self.has_function = true;
        let end = match body_start(lexer) {
            Ok(open) => body_end(self.text.as_bytes(), open).unwrap_or_else(|end| {
                let message = "this function's body has no closing `}`";
                self.outline.diagnostics.push(Diagnostic::error(name.span(), message));
                end
            }),
            Err(end) => {
                let message = "this function has no body: expected `{` after its parameters";
                self.outline.diagnostics.push(Diagnostic::error(name.span(), message));
                self.is_astray = true;
                return Some(end);
            }
        };
        self.module.globals.insert(name.key().into_owned(), start as u32);
        self.outline.symbols.push(Symbol { name: plain(name.name()), span: Span::new(start, end) });
        self.outline.homes.push(self.outline.modules.len());
        Some(end)
    }
}

/// Whether an entity starts at a token in the middle of a line.
pub(super) fn starts_entity(token: Lexer<'_>) -> bool {
    match token.kind {
        LlvmToken::Word => {
            keywords::starts_entity(token.text()) || token.text() == "target" && is_target(token)
        }
        LlvmToken::Global | LlvmToken::Local | LlvmToken::Metadata => token.peek().at(b'='),
        _ => false,
    }
}

/// Whether it is `target triple =` or `target datalayout =`.
fn is_target(first: Lexer<'_>) -> bool {
    let second = first.peek();
    matches!(second.word(), "triple" | "datalayout") && second.peek().at(b'=')
}

/// The name in the header that starts at `start`.
fn function_name(text: &str, start: usize) -> Option<Lexer<'_>> {
    let mut lexer = Lexer::new(text, start).peek();
    let mut lines = 0;
    while lexer.kind != LlvmToken::Global {
        lines += usize::from(lexer.starts_line());
        let is_past = matches!(lexer.word(), "define" | "declare")
            || matches!(lexer.kind, LlvmToken::End | LlvmToken::Label)
            || keywords::opcode(lexer.word()).is_some();
        if is_past || lines > HEADER_LINES {
            return None;
        }
        lexer.advance();
    }
    lexer.peek().at(b'(').then_some(lexer)
}

/// From a function's parameters, the offset of the brace that opens its body. Without one, the
/// offset at which the header ends.
pub(super) fn body_start(mut lexer: Lexer<'_>) -> Result<usize, usize> {
    loop {
        match (lexer.kind, lexer.word()) {
            (LlvmToken::Mark(b'{'), _) => return Ok(lexer.start),
            (LlvmToken::End | LlvmToken::Label | LlvmToken::Mark(b'=' | b'}'), _)
            | (_, "define" | "declare") => {
                return Err(lexer.previous_end);
            }
            (LlvmToken::String, _) => {
                lexer.advance();
                lexer.eat(b'=');
            }
            // A type and a constant follow, and either may be in braces.
            (_, "prefix" | "prologue") => (0..3).for_each(|_| lexer.skip()),
            _ => lexer.skip(),
        }
    }
}

/// The offset after the brace that closes the one at `open`. Without one, the offset at which the
/// next definition starts.
fn body_end(bytes: &[u8], open: usize) -> Result<usize, usize> {
    let (mut at, mut depth) = (open + 1, 1);
    let mut line = 0..0;
    while let Some(distance) = memchr::memchr3(b'{', b'}', b'"', &bytes[at..]) {
        let found = at + distance;
        if found >= line.end {
            let start = memchr::memrchr(b'\n', &bytes[at..found]).map(|gap| at + gap + 1);
            line = start.unwrap_or(at)..line_end(bytes, found);
            let words = bytes[line.clone()].trim_ascii_start();
            let first = words.split(u8::is_ascii_whitespace).next();
            if matches!(first, Some(b"define" | b"attributes")) {
                return Err(line.start);
            }
        }
        let in_comment = bytes[at.max(line.start)..found].contains(&b';');
        at = match bytes[found] {
            _ if in_comment => line.end,
            b'"' => string_end(bytes, found),
            b'}' if depth == 1 => return Ok(found + 1),
            brace => {
                depth += if brace == b'{' { 1 } else { -1 };
                found + 1
            }
        };
    }
    Err(bytes.len())
}
