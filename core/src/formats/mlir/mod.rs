//! MLIR, in the generic form and in the custom syntax of any dialect.
//!
//! Opening a text reads the structure around its functions, and passes over the bodies of those
//! that a known dialect defines. A function is read when it is asked for, into code of its own, and
//! only then is its meaning worked out.

#[cfg(test)]
mod dependence_tests;
mod dialects;
mod editing;
mod functions;
mod lexer;
mod meaning;
mod notes;
mod parser;
mod payload;
mod semantics;
mod syntax;
#[cfg(test)]
mod tests;
mod tokens;

use std::cell::OnceCell;
use std::rc::Rc;

use self::functions::Unit;
use self::lexer::{Cursor, MlirToken};
use self::parser::{Bodies, Parsed, Part};
use self::syntax::Aliases;
use super::editing::EditSyntax;
use super::{Conventions, Format, Module, Outline, Symbol, Token, no_function, not_ir};
use crate::ir::{Code, Function, Notes};
use crate::program::Program;
use crate::text::{Diagnostic, Span};

/// Whether the text is MLIR rather than LLVM IR. The first line that only one of them could hold
/// decides, so a log may come first.
pub fn is_mlir(text: &str) -> bool {
    let mut has_comment = false;
    for line in text.trim_start_matches('\u{feff}').lines().map(str::trim_start) {
        has_comment |= line.starts_with("//");
        let llvm = ["define ", "declare ", "target ", "source_filename ", "; ModuleID", "@"];
        if llvm.iter().any(|start| line.starts_with(start)) {
            return false;
        }
        let at = Cursor::new(line, Span::new(0, line.len()));
        if at.kind() == MlirToken::Hash && at.ahead().at(b'=') || parser::starts_operation(at) {
            return true;
        }
    }
    has_comment
}

/// An MLIR file.
pub struct MlirModule {
    text: Rc<String>,
    diagnostics: Vec<Diagnostic>,
    parts: Vec<Part>,
    symbols: Vec<Symbol>,
    units: Vec<Unit>,
    globals: meaning::Globals,
    outline: OnceCell<Outline>,
}

impl MlirModule {
    /// Finds the functions of `text`.
    pub fn open(text: String) -> Self {
        let read = |bodies| parser::read_parts(&text, Span::new(0, text.len()), bodies);
        let (mut parsed, mut parts) = read(Bodies::Skipped);
        // Where braces do not balance, only the parser can tell where a function ends.
        if parsed.diagnostics.iter().any(Diagnostic::is_error) {
            (parsed, parts) = read(Bodies::Read);
        }
        let names = functions::symbol_names(&text, &parsed.ir, &parts);
        let (symbols, units) = functions::find(&text, &parsed, &parts, &names);
        let globals = meaning::Globals::find(&text, &parsed.ir, parts.iter().map(|part| part.root));
        let mut diagnostics = parsed.diagnostics;
        drop_inside(&mut diagnostics, &symbols);
        let mut ops = parts.iter().flat_map(|part| parsed.ir.pre_order(part.root));
        if symbols.is_empty() && ops.all(|op| parsed.ir.op_name(op) == "builtin.module") {
            let is_ir = !parts.is_empty() || diagnostics.is_empty();
            diagnostics.extend(if is_ir { no_function(&text) } else { not_ir(&text) });
        }
        Self {
            text: Rc::new(text),
            diagnostics,
            parts,
            symbols,
            units,
            globals,
            outline: OnceCell::new(),
        }
    }

    /// Whether anything in the text is MLIR.
    pub fn has_code(&self) -> bool {
        !self.parts.is_empty()
    }

    /// The aliases that the text at `span` can use.
    fn aliases(&self, span: Span) -> Option<Aliases<'_>> {
        let part = self.parts.partition_point(|part| part.end < span.end);
        Some(Aliases { text: &self.text, table: &self.parts.get(part)?.aliases })
    }

    fn read_outline(&self) -> Outline {
        let text = self.text.as_str();
        let (mut parsed, parts) = parser::read_parts(text, Span::new(0, text.len()), Bodies::Read);
        for part in &parts {
            payload::complete(&mut parsed, Aliases { text, table: &part.aliases }, part.root);
        }
        let names = functions::symbol_names(text, &parsed.ir, &parts);
        let roots = parts.iter().map(|part| part.root).collect();
        Outline { code: into_code(Rc::clone(&self.text), parsed), roots, names }
    }
}

/// Leaves out the diagnostics that are inside functions, which report their own.
fn drop_inside(diagnostics: &mut Vec<Diagnostic>, functions: &[Symbol]) {
    diagnostics.sort_by_key(|diagnostic| diagnostic.span);
    let mut spans = functions.iter().map(|function| function.span).peekable();
    diagnostics.retain(|diagnostic| {
        while spans.next_if(|span| span.end <= diagnostic.span.start).is_some() {}
        !spans.peek().is_some_and(|span| span.contains(diagnostic.span.start))
    });
}

fn into_code(text: Rc<String>, parsed: Parsed) -> Code {
    let mut code = Code { text, ir: parsed.ir, diagnostics: parsed.diagnostics, ..Code::default() };
    code.meaning.traits = parsed.traits;
    code
}

impl Module for MlirModule {
    fn format(&self) -> Format {
        Format::Mlir
    }

    fn conventions(&self) -> Conventions {
        Conventions { verifier: Some("mlir-opt"), ..Conventions::DEFAULT }
    }

    fn edit_syntax(&self) -> Option<&'static dyn EditSyntax> {
        Some(&editing::MlirSyntax)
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
        let (text, span) = (self.text(), self.symbols.get(index)?.span);
        let (mut parsed, op) = match *self.units.get(index)? {
            Unit::Written(prefix) => parser::read_operation(text, span, prefix),
            Unit::Implicit => parser::read_implicit_module(text, span),
        };
        let (op, aliases) = (op?, self.aliases(span)?);
        payload::complete(&mut parsed, aliases, op);
        let body = parsed.ir.regions(op).iter().copied().find(|&r| parsed.ir.entry(r).is_some())?;
        let operands = std::mem::take(&mut parsed.operands);
        let mut code = into_code(Rc::clone(text), parsed);
        meaning::describe(&mut code.ir, &mut code.meaning, aliases, &self.globals, operands, op);
        Some(Function { code: Rc::new(code), op, body })
    }

    fn notes(&self, function: &Function) -> Notes {
        let aliases = self.aliases(function.code.ir.op_span(function.op));
        aliases.map(|aliases| notes::of(function, aliases)).unwrap_or_default()
    }

    fn program(&self, index: usize) -> Option<Program> {
        semantics::lower(self, index)
    }

    fn tokens(&self, span: Span) -> Vec<Token> {
        tokens::of(self.text(), span)
    }

    fn outline(&self) -> Option<&Outline> {
        Some(self.outline.get_or_init(|| self.read_outline()))
    }
}
