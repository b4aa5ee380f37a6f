//! LLVM IR as text, from version 3.7 to 22.
//!
//! Opening a module only outlines it. A function is read when it is asked for, and reads
//! in turn just the types, globals and metadata that it mentions. There is no syntax tree: each
//! instruction goes straight into the shared IR and the memory vocabulary.

mod attributes;
mod call;
mod control;
mod editing;
mod excerpt;
mod function;
mod globals;
mod inlined;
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
pub mod scev;
mod semantics;
mod stray;
mod subprogram;
mod tags;
mod target;
mod tokens;
mod types;

use std::cell::RefCell;
use std::rc::Rc;

use self::lexer::Lexer;
pub(crate) use self::lexer::{plain, word_end};
use self::outline::{Definitions, Outline};
use self::parser::{Parser, Tables};
use super::decoration::blank_unusual_spaces;
use super::editing::EditSyntax;
use super::{Conventions, Format, Inlined, Module, Symbol, Token};
use crate::ir::{Function, Notes, SourcePosition};
use crate::program::Program;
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
    pub fn open(mut text: String) -> Self {
        // LLVM itself writes none, not even in a string.
        blank_unusual_spaces(&mut text);
        let outline = Outline::new(&text);
        let tables = outline.modules.iter().map(|module| Tables::new(module).into()).collect();
        Self { text: Rc::new(text), outline, tables }
    }

    /// The definitions of the module that a function is in.
    fn home_of(&self, function: &Function) -> Option<&Definitions> {
        let span = function.code.ir.op_span(function.op);
        let index = self.outline.symbols.binary_search_by_key(&span, |symbol| symbol.span).ok()?;
        Some(&self.outline.modules[self.outline.homes[index]])
    }

    /// Whether anything in the text is LLVM IR.
    pub fn has_code(&self) -> bool {
        self.outline.has_entity
    }
}

impl Module for LlvmModule {
    fn format(&self) -> Format {
        Format::Llvm
    }

    fn conventions(&self) -> Conventions {
        Conventions {
            verifier: Some("opt"),
            // Only the entry block has any, and those are the function's parameters.
            shows_block_arguments: false,
            is_lasting_name: |name| !name.bytes().all(|it| it == b'%' || it.is_ascii_digit()),
            ..Conventions::DEFAULT
        }
    }

    fn edit_syntax(&self) -> Option<&'static dyn EditSyntax> {
        Some(&editing::LlvmSyntax)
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

    fn inlined(&self) -> Vec<Inlined> {
        inlined::find(&self.text, &self.outline)
    }

    fn never_returning(&self) -> Vec<String> {
        let of_module = |(home, tables): (&Definitions, &RefCell<Tables>)| {
            let (lexer, mut tables) = (Lexer::new(&self.text, 0), tables.borrow_mut());
            Parser::new(&self.text, lexer, home, &mut tables).never_returning()
        };
        self.outline.modules.iter().zip(&self.tables).flat_map(of_module).collect()
    }

    fn notes(&self, function: &Function) -> Notes {
        self.home_of(function).map(|home| notes::read(function, home)).unwrap_or_default()
    }

    fn excerpt(&self, function: &Function) -> Option<String> {
        excerpt::cut(function, self.home_of(function)?)
    }

    fn program(&self, index: usize) -> Option<Program> {
        semantics::lower(self, index)
    }

    fn tokens(&self, span: Span) -> Vec<Token> {
        tokens::split(&self.text, span, true)
    }

    fn brief_tokens(&self, span: Span) -> Vec<Token> {
        tokens::split(&self.text, span, false)
    }
}
