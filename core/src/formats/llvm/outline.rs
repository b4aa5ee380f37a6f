//! The first pass: where each function, global, type and metadata node is written.
//!
//! It looks only at how lines start, and jumps over function bodies. A line that starts no entity
//! is passed in silence, which is how the log around a piece of IR goes unnoticed.

use rustc_hash::FxHashMap;

use super::lexer::{Key, Kind, Lexer, line_end, plain, string_end};
use crate::formats::Symbol;
use crate::text::{Diagnostic, Span};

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
    /// Whether anything at all looked like IR.
    pub recognised: bool,
}

impl Outline {
    pub fn new(text: &str) -> Self {
        let mut scanner =
            Scanner { text, outline: Self::default(), module: Definitions::default() };
        let mut at = text.len() - text.trim_start_matches('\u{feff}').len();
        while at < text.len() {
            at = scanner.entity(at);
        }
        scanner.end_module();
        scanner.outline
    }
}

struct Scanner<'a> {
    text: &'a str,
    outline: Outline,
    module: Definitions,
}

impl Scanner<'_> {
    /// Notes the entity that starts the line at `at`, if one does, and says where to go on.
    fn entity(&mut self, at: usize) -> usize {
        let end = line_end(self.text.as_bytes(), at);
        let mut lexer = Lexer::new(&self.text[..end], at);
        let first = lexer.take();
        match (first.kind, first.word()) {
            (Kind::Word, "define") if let Some(end) = self.function(first.start) => {
                self.outline.recognised = true;
                return end;
            }
            (Kind::Word, "declare") if let Some(name) = function_name(self.text, first.start) => {
                self.module.globals.insert(name.key().into_owned(), first.start as u32);
            }
            (Kind::Word, "attributes") if let Ok(number) = lexer.name().parse() => {
                self.module.attribute_groups.insert(number, lexer.peek().end as u32);
            }
            (Kind::Word, "source_filename") if lexer.at(b'=') => {
                if self.module.source_named {
                    self.end_module();
                }
                self.module.source_named = true;
            }
            (Kind::Word, "target") if lexer.peek().at(b'=') => self.target(lexer),
            (Kind::Global, _) if lexer.at(b'=') => {
                self.module.globals.insert(first.key().into_owned(), lexer.end as u32);
            }
            (Kind::Local, _) if lexer.eat(b'=') && lexer.word() == "type" => {
                self.module.types.insert(first.key().into_owned(), lexer.end as u32);
            }
            (Kind::Metadata, _) if lexer.at(b'=') => {
                if let Ok(number) = first.name().parse() {
                    self.module.metadata.insert(number, lexer.end as u32);
                }
            }
            _ => return end + 1,
        }
        self.outline.recognised = true;
        end + 1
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
        let end = match body_start(lexer) {
            Ok(open) => body_end(self.text.as_bytes(), open).unwrap_or_else(|end| {
                let message = "this function's body has no closing `}`";
                self.outline.diagnostics.push(Diagnostic::error(name.span(), message));
                end
            }),
            Err(end) => {
                let message = "this function has no body: expected `{` after its parameters";
                self.outline.diagnostics.push(Diagnostic::error(name.span(), message));
                return Some(end);
            }
        };
        self.module.globals.insert(name.key().into_owned(), start as u32);
        self.outline.symbols.push(Symbol { name: plain(name.name()), span: Span::new(start, end) });
        self.outline.homes.push(self.outline.modules.len());
        Some(end)
    }
}

/// The name in the header that starts at `start`. It is on the first line or the next.
fn function_name(text: &str, start: usize) -> Option<Lexer<'_>> {
    let mut lexer = Lexer::new(text, start).peek();
    let mut lines = 0;
    while lexer.kind != Kind::Global {
        lines += usize::from(lexer.starts_line());
        if lines > 2 || matches!(lexer.word(), "define" | "declare") {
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
            (Kind::Mark(b'{'), _) => return Ok(lexer.start),
            (Kind::End | Kind::Label | Kind::Mark(b'=' | b'}'), _) | (_, "define" | "declare") => {
                return Err(lexer.previous_end);
            }
            (Kind::String, _) => {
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
