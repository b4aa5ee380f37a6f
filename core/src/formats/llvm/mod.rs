//! LLVM IR as text, from version 3.7 to 22.
//!
//! Opening a module only [outlines](outline) it. A function is read when it is asked for, and reads
//! in turn just the types, globals and metadata that it mentions. There is no syntax tree: each
//! instruction goes straight into the shared IR and the memory vocabulary.

mod attributes;
mod call;
mod control;
mod function;
mod globals;
mod instruction;
mod intrinsics;
mod keywords;
mod lexer;
mod library;
mod memory;
mod metadata;
mod notes;
mod operand;
mod outline;
mod parser;
mod subprogram;
mod tags;
mod target;
mod tokens;
mod types;

use std::cell::RefCell;
use std::rc::Rc;

use self::lexer::Lexer;
use self::outline::Outline;
use self::parser::{Parser, Tables};
use super::{Format, Module, Symbol, Token};
use crate::ir::{Function, Notes, SourcePosition};
use crate::text::{Diagnostic, Span};

/// Whether these bytes are bitcode, bare or in Darwin's wrapper.
pub fn is_bitcode(bytes: &[u8]) -> bool {
    bytes.starts_with(b"BC\xc0\xde") || bytes.starts_with(&0x0b17_c0de_u32.to_le_bytes())
}

pub(super) struct LlvmModule {
    text: Rc<String>,
    outline: Outline,
    /// For each module of the outline.
    tables: Vec<RefCell<Tables>>,
}

impl LlvmModule {
    pub fn open(text: String) -> Self {
        let text = without_decoration(text);
        let mut outline = Outline::new(&text);
        let first = Lexer::new(&text, text.len() - text.trim_start_matches('\u{feff}').len());
        if !outline.recognised && first.kind != lexer::Kind::End {
            let message =
                "this is not IR that Cutaway knows: no line starts with `define` or `declare`";
            outline.diagnostics.push(Diagnostic::error(first.span(), message));
        }
        let tables = outline.modules.iter().map(|module| Tables::new(module).into()).collect();
        Self { text: Rc::new(text), outline, tables }
    }
}

/// Blanks out the colour codes of a terminal and the no-break spaces of a web page. No offset
/// moves, and LLVM itself writes neither, not even in a string.
fn without_decoration(mut text: String) -> String {
    let mut from = 0;
    while let Some(distance) = memchr::memchr2(0x1b, 0xc2, &text.as_bytes()[from..]) {
        let start = from + distance;
        let length = match text.as_bytes()[start..] {
            [0xc2, 0xa0, ..] => 2,
            [0x1b, b'[', ref rest @ ..] => {
                let parameters =
                    rest.iter().take_while(|&&byte| byte == b';' || byte.is_ascii_digit()).count();
                if rest.get(parameters).is_some_and(u8::is_ascii_alphabetic) {
                    parameters + 3
                } else {
                    0
                }
            }
            _ => 0,
        };
        text.replace_range(start..start + length, &" ".repeat(length));
        from = start + 1;
    }
    text
}

impl Module for LlvmModule {
    fn format(&self) -> Format {
        Format::Llvm
    }

    fn text(&self) -> &Rc<String> {
        &self.text
    }

    fn diagnostics(&self) -> &[Diagnostic] {
        &self.outline.diagnostics
    }

    fn symbols(&self) -> &[Symbol] {
        &self.outline.symbols
    }

    fn function(&self, index: usize) -> Option<Function> {
        let span = self.outline.symbols.get(index)?.span;
        let home = self.outline.homes[index];
        let lexer = Lexer::new(&self.text[..span.end as usize], span.start as usize);
        let mut tables = self.tables[home].borrow_mut();
        let parser = Parser::new(&self.text, lexer, &self.outline.modules[home], &mut tables);
        Some(function::read(&self.text, span, parser))
    }

    fn defined_at(&self, index: usize) -> Option<SourcePosition> {
        let span = self.outline.symbols.get(index)?.span;
        subprogram::position(&self.text, span, &self.outline.modules[self.outline.homes[index]])
    }

    fn notes(&self, function: &Function) -> Notes {
        let span = function.code.ir.op_span(function.op);
        let found = self.outline.symbols.binary_search_by_key(&span, |symbol| symbol.span);
        let definitions = found.map(|index| &self.outline.modules[self.outline.homes[index]]);
        definitions.map(|definitions| notes::read(function, definitions)).unwrap_or_default()
    }

    fn tokens(&self, span: Span) -> Vec<Token> {
        tokens::split(&self.text, span)
    }
}
