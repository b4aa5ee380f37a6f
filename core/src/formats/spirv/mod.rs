//! SPIR-V 1.0 to 1.6, as a binary, as words written out, or as assembly.
//!
//! Every form first becomes words, and [framing](binary) turns those into instructions, knowing
//! only the [grammar]. A [`Program`] indexes them. Only `lower` and `semantics` know what they mean. A module
//! that came as words gets its text from the [disassembler](mod@disassemble).

pub mod assemble;
pub mod binary;
pub mod debug;
pub mod disassemble;
mod dump;
mod editing;
pub mod environment;
pub mod function;
pub mod grammar;
pub mod ids;
pub mod input;
pub mod instruction;
mod layout;
mod lex;
mod lower;
pub mod names;
mod number;
mod placement;
pub mod program;
mod respell;
mod revise;
mod semantics;
mod signature;
mod surroundings;
mod tokens;

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use self::binary::Binary;
use self::disassemble::{Listing, Naming, disassemble};
use self::grammar::OperandKind;
use self::ids::Id;
use self::input::{Input, Parsed};
use self::lex::Lexer;
use self::program::{At, Program};
use super::editing::EditSyntax;
use super::{Conventions, Format, Module, Symbol, Token, no_function};
use crate::ir::{Function, Notes};
use crate::text::{Diagnostic, Span};

/// A module, together with a text of it.
#[derive(Debug)]
pub struct SpirvModule {
    program: Program,
    text: Rc<String>,
    /// Where each instruction is written.
    spans: Vec<Span>,
    diagnostics: Vec<Diagnostic>,
    symbols: Vec<Symbol>,
    /// Where each symbol's `OpFunction` is.
    headers: Vec<At>,
    is_assembly: bool,
    context: OnceCell<lower::Context>,
}

impl SpirvModule {
    /// Opens a module. Assembly is kept as it is written, and words get friendly names.
    pub fn open(input: Input<'_>) -> Self {
        match input {
            Input::Words(binary) => Self::listed(binary, Naming::Friendly),
            Input::Text(text) => {
                let parsed = input::parse(&text);
                Self { is_assembly: true, ..Self::new(text.into_owned(), parsed) }
            }
        }
    }

    /// The same module with a listing as its text. Assembly with faults would lose them, and has
    /// no such form.
    pub fn relisted(&self, naming: Naming) -> Option<Self> {
        let is_faulty = self.is_assembly && self.diagnostics.iter().any(Diagnostic::is_error);
        (!is_faulty).then(|| Self {
            is_assembly: self.is_assembly,
            ..Self::listed(self.program.binary().clone(), naming)
        })
    }

    /// Adds what another tool has found wrong with it.
    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    /// Whether it came as assembly, and not as words.
    pub fn is_assembly(&self) -> bool {
        self.is_assembly
    }

    fn listed(binary: Binary, naming: Naming) -> Self {
        let Listing { text, spans } = disassemble(&binary, naming);
        let last_line = Span::new(text.rfind("; error").unwrap_or_default(), text.len() - 1);
        let fault = binary.fault.iter().map(|it| Diagnostic::error(last_line, it.to_string()));
        let diagnostics = fault.collect();
        Self::new(text, Parsed { binary, spans, diagnostics })
    }

    fn new(text: String, Parsed { binary, spans, diagnostics }: Parsed) -> Self {
        let (program, text) = (Program::new(binary), Rc::new(text));
        let (symbols, headers, is_assembly, context) = Default::default();
        let mut module =
            Self { program, text, spans, diagnostics, symbols, headers, is_assembly, context };
        module.find_symbols();
        module.report_what_is_left_out();
        module
    }

    /// An instruction with a fault is missing, so those around it only seem to be misplaced.
    fn report_what_is_left_out(&mut self) {
        if self.diagnostics.iter().any(Diagnostic::is_error) {
            return;
        }
        for (at, message) in placement::faults(self.program.instructions()) {
            self.diagnostics.push(Diagnostic::warning(self.spans[at], message));
        }
        if self.program.functions().next().is_none() {
            self.diagnostics.extend(no_function(&self.text));
        }
    }

    /// Two functions may have the same name, so the later ones are told apart by their ids.
    fn find_symbols(&mut self) {
        let mut taken = FxHashSet::default();
        for function in self.program.functions() {
            let (id, header) = (function.id(), function.range().start);
            if !function.is_declaration() {
                let name = function.name().filter(|name| !name.is_empty());
                let mut name = name.unwrap_or_else(|| self.written(id).replace('%', ""));
                if !taken.insert(name.clone()) {
                    name = format!("{name}.{id}");
                }
                self.symbols.push(Symbol { name, span: self.span_of(function.range()) });
                self.headers.push(header);
            } else if !self.symbols.is_empty() {
                let message = "a function's declaration has to come before all definitions";
                self.diagnostics.push(Diagnostic::warning(self.spans[header], message));
            }
        }
    }

    /// Its instructions, indexed.
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// Where an instruction is written.
    pub fn span(&self, at: At) -> Span {
        self.spans[at]
    }

    /// Where some instructions are written; at least one.
    fn span_of(&self, range: Range<At>) -> Span {
        self.spans[range.start].to(self.spans[range.end - 1])
    }

    /// The instruction in which `span` starts.
    pub fn instruction_at(&self, span: Span) -> Option<At> {
        let at = self.spans.partition_point(|each| each.end <= span.start);
        self.spans.get(at)?.contains(span.start).then_some(at)
    }

    fn words_of(&self, at: At) -> Lexer<'_> {
        Lexer::within(&self.text, self.spans[at])
    }

    /// Where the id that an instruction defines is written.
    fn result_span(&self, at: At) -> Span {
        self.words_of(at).next().unwrap_or_default()
    }

    /// An id as the text writes it, with its `%`.
    pub fn written(&self, id: Id) -> String {
        let span = self.program.defined_at(id).map(|at| self.result_span(at));
        span.map_or_else(|| format!("%{id}"), |span| span.of(&self.text).to_owned())
    }

    /// An id as an instruction that takes it writes it.
    fn written_at(&self, user: At, id: Id) -> String {
        let mut operands = self.written_operands(user);
        let found = operands.find(|(operand, _)| operand.kind.is_id() && operand.word() == id);
        found.map_or_else(|| self.written(id), |(_, word)| word.to_owned())
    }

    /// An instruction's operands in the order of its words, each with its text.
    pub fn written_operands(
        &self,
        at: At,
    ) -> impl Iterator<Item = (instruction::Operand<'_>, &str)> {
        let instruction = &self.program.instructions()[at];
        let head =
            if instruction.result().is_some() || instruction.entry().is_none() { 3 } else { 1 };
        let mut words = self.words_of(at).skip(head);
        instruction.operands().map(move |operand| {
            let span = if operand.kind == OperandKind::Result {
                Some(self.result_span(at))
            } else {
                words.next()
            };
            (operand, span.unwrap_or_default().of(&self.text))
        })
    }

    /// What [`Module::symbols`] calls a function, or else what it calls itself.
    fn symbol_name(&self, id: Id) -> Option<String> {
        let function = self.program.function(id)?;
        match self.headers.binary_search(&function.range().start) {
            Ok(index) => Some(self.symbols[index].name.clone()),
            Err(_) => function.name(),
        }
    }
}

impl Module for SpirvModule {
    fn format(&self) -> Format {
        Format::Spirv
    }

    fn conventions(&self) -> Conventions {
        Conventions {
            verifier: Some("spirv-val"),
            is_lasting_name: |_| true,
            dumps_whole_modules: true,
            ..Conventions::DEFAULT
        }
    }

    fn edit_syntax(&self) -> Option<&'static dyn EditSyntax> {
        Some(&editing::SpirvSyntax)
    }

    fn revised(&self, text: &str) -> Option<Box<dyn Module>> {
        Some(Box::new(self.reassembled(text)))
    }

    fn text(&self) -> &Rc<String> {
        &self.text
    }

    fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    fn symbols(&self) -> &[Symbol] {
        &self.symbols
    }

    fn function(&self, index: usize) -> Option<Function> {
        let source = self.program.function_at(*self.headers.get(index)?)?;
        let context = self.context.get_or_init(|| lower::Context::new(&self.program));
        Some(lower::function(self, context, source))
    }

    fn notes(&self, function: &Function) -> Notes {
        let header = self.instruction_at(function.code.ir.op_span(function.op));
        let source = header.and_then(|at| self.program.function_at(at));
        source.map(|source| lower::notes::read(self, source, function)).unwrap_or_default()
    }

    fn entry_point(&self) -> Option<usize> {
        let mut functions = self.headers.iter().filter_map(|&at| self.program.function_at(at));
        functions.position(|function| function.entry_points().next().is_some())
    }

    fn program(&self, index: usize) -> Option<crate::program::Program> {
        semantics::lower(self, index)
    }

    fn tokens(&self, span: Span) -> Vec<Token> {
        self.split(span)
    }
}
