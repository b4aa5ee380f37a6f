//! The one pass that opening a module makes. It finds the functions, the data that names labels,
//! and the source files.
//!
//! A function starts at a symbol's label in a section of code. It takes in the parts that a compiler
//! has moved away under symbols of their own: GCC's `.cold`, and the funclets of Windows.

use rustc_hash::FxHashSet;

use super::by_hand::inner_labels;
use super::call_sites::CallSites;
use super::directive::{Directive, SectionKind, Sections, foreign_body_end};
use super::positions::Files;
use super::statement::{Statement, StatementKind, Statements};
use super::target::{Architecture, LabelRole, Target};
use super::words::{comma_separated, names, unquoted};
use super::{ptx, stray};
use crate::formats::Symbol;
use crate::text::{Diagnostic, Span};

/// Data that names labels or symbols, such as a jump table.
pub struct Table {
    pub label: Span,
    /// The first name in each of its values.
    pub entries: Vec<Span>,
}

#[derive(Default)]
pub struct Outline {
    pub symbols: Vec<Symbol>,
    /// In file order.
    pub tables: Vec<Table>,
    pub files: Files,
    pub call_sites: CallSites,
    pub diagnostics: Vec<Diagnostic>,
}

/// The function that is being passed through.
struct OpenFunction {
    name: Span,
    span: Span,
    has_instructions: bool,
    has_data: bool,
    /// A directive will say where it ends, so the symbols before that are inside it.
    is_delimited: bool,
    has_ended: bool,
}

struct Outliner<'a> {
    text: &'a str,
    target: Target,
    outline: Outline,
    sections: Sections,
    open: Option<OpenFunction>,
    /// The last symbol that was declared a function.
    declared: &'a str,
    exported: FxHashSet<&'a str>,
    last_label: Span,
    /// The labels that are jumped to and never called, in a text that was written by hand.
    inner_labels: Option<FxHashSet<&'a str>>,
    /// How many of PTX's braces are open.
    depth: usize,
}

impl Outline {
    pub fn new(text: &str, target: Target) -> Self {
        let mut outliner = Outliner {
            text,
            target,
            outline: Self::default(),
            sections: Sections::default(),
            open: None,
            declared: "",
            exported: FxHashSet::default(),
            last_label: Span::default(),
            inner_labels: None,
            depth: 0,
        };
        let mut statements = Statements::new(text, Span::new(0, text.len()), target);
        while let Some(statement) = statements.next() {
            match statement.kind {
                StatementKind::Instruction => outliner.instruction(&statement),
                StatementKind::Label => {
                    outliner.outline.call_sites.end(text, false);
                    outliner.label(&statement);
                }
                StatementKind::Directive => outliner.directive(&statement, &mut statements),
                StatementKind::Brace => outliner.brace(&statement),
                StatementKind::Relocation => outliner.extend(statement.span),
                _ => {}
            }
        }
        outliner.close();
        outliner.outline.call_sites.end(text, false);
        outliner.outline
    }
}

impl<'a> Outliner<'a> {
    fn instruction(&mut self, statement: &Statement) {
        if self.sections.current != SectionKind::Code {
            return;
        }
        self.outline.call_sites.instruction(self.text, statement, self.target);
        match &mut self.open {
            Some(open) if !open.has_ended && open.is_delimited => {
                open.has_instructions = true;
                open.span.end = statement.span.end;
            }
            _ if stray::is_prose(self.text, statement, self.target) => {}
            Some(open) if !open.has_ended => {
                open.has_instructions = true;
                open.span.end = statement.span.end;
            }
            // Instructions that were copied without their function's label.
            _ => {
                let start = if self.open.is_none() && !self.last_label.is_empty() {
                    self.last_label.start
                } else if self.target.is_disassembly {
                    let before = &self.text[..statement.span.start as usize];
                    before.rfind('\n').map_or(0, |end| end as u32 + 1)
                } else {
                    statement.span.start
                };
                self.start(Span::default(), Span { start, end: statement.span.end }, false);
                self.open.iter_mut().for_each(|open| open.has_instructions = true);
            }
        }
        if self.target.is_disassembly {
            self.extend(statement.comment);
        }
    }

    fn extend(&mut self, span: Span) {
        if let Some(open) = self.open.as_mut().filter(|open| !open.has_ended) {
            open.span.end = open.span.end.max(span.end);
        }
    }

    fn label(&mut self, statement: &Statement) {
        if self.sections.current == SectionKind::Debug {
            return;
        }
        let span = unquoted(self.text, statement.head);
        let name = span.of(self.text);
        self.last_label = span;
        if self.sections.current != SectionKind::Code
            || self.target.architecture == Architecture::Ptx
        {
            return;
        }
        let is_declared = name == self.declared || statement.comment.of(self.text).contains(" @");
        if self.target.is_local(name) && !is_declared {
            match LabelRole::of(name) {
                LabelRole::FunctionEnd => self.end(),
                role if role.starts_block() => self.extend(statement.span),
                _ => {}
            }
            return;
        }
        if let Some(open) = &mut self.open
            && is_part_of(name, open.name.of(self.text))
            && !statement.comment.of(self.text).contains(" @")
        {
            open.has_ended = false;
            return self.extend(statement.span);
        }
        let is_inside = match &self.open {
            Some(open) if !open.has_ended && !self.target.is_disassembly && !is_declared => {
                let is_alias = !open.has_instructions && !open.has_data;
                is_alias
                    || !self.exported.contains(name) && (open.is_delimited || self.is_inner(name))
            }
            _ => false,
        };
        if is_inside {
            self.extend(statement.span);
        } else {
            self.start(span, statement.span, is_declared || self.target.is_disassembly);
        }
    }

    /// Whether a symbol that nothing declares is a place in a function, as `again:` may be.
    fn is_inner(&mut self, name: &str) -> bool {
        let (text, target) = (self.text, self.target);
        self.inner_labels.get_or_insert_with(|| inner_labels(text, target)).contains(name)
    }

    fn directive(&mut self, statement: &Statement, statements: &mut Statements) {
        let (text, name) = (self.text, statement.head.of(self.text));
        let first_argument = || {
            let argument = comma_separated(text, statement.arguments()).next();
            unquoted(text, argument.unwrap_or_default()).of(text)
        };
        if self.target.architecture == Architecture::Ptx
            && ptx::is_declaration(name.as_bytes())
            && let Some(function) = ptx::defined_function(text, statement.span)
        {
            (self.sections.current, self.depth) = (SectionKind::Code, 0);
            return self.start(function, statement.span, true);
        }
        match name {
            ".loc" => {}
            ".file" | ".cv_file" => self.outline.files.declare(text, statement),
            ".type" if statement.span.of(text).ends_with("function") => {
                self.declared = first_argument()
            }
            ".def" => self.declared = first_argument(),
            ".globl" | ".global" | ".weak" => _ = self.exported.insert(first_argument()),
            ".cfi_startproc" | ".seh_proc" => {
                self.open.iter_mut().for_each(|it| it.is_delimited = true)
            }
            ".cfi_endproc" | ".seh_endproc" => self.end(),
            ".size"
                if self.open.as_ref().is_some_and(|it| it.name.of(text) == first_argument()) =>
            {
                self.end();
            }
            _ => match Directive::named(name) {
                Directive::Section => self.sections.switch(text, statement),
                Directive::Encoding => self.instruction(statement),
                Directive::Values => self.data(Some(statement.arguments())),
                Directive::Strings => self.data(None),
                _ => _ = foreign_body_end(name).map(|end| statements.skip_past(end)),
            },
        }
    }

    fn data(&mut self, values: Option<Span>) {
        match (self.sections.current, &mut self.open) {
            (SectionKind::Debug | SectionKind::Exceptions, _) => return,
            (SectionKind::Code, Some(open)) => open.has_data |= !open.has_ended,
            _ => {}
        }
        let (text, tables) = (self.text, &mut self.outline.tables);
        let values = values.into_iter().flat_map(|values| comma_separated(text, values));
        for entry in values.filter_map(|value| names(text, value).next()) {
            match tables.last_mut().filter(|table| table.label == self.last_label) {
                Some(table) => table.entries.push(entry),
                None => tables.push(Table { label: self.last_label, entries: vec![entry] }),
            }
        }
    }

    fn brace(&mut self, statement: &Statement) {
        self.extend(statement.span);
        if statement.span.of(self.text) == "{" {
            self.depth += 1;
        } else {
            self.depth = self.depth.saturating_sub(1);
            if self.depth == 0 {
                self.end();
            }
        }
    }

    fn start(&mut self, name: Span, span: Span, is_delimited: bool) {
        self.close();
        let (has_instructions, has_data, has_ended) = (false, false, false);
        self.open =
            Some(OpenFunction { name, span, has_instructions, has_data, is_delimited, has_ended });
    }

    fn end(&mut self) {
        self.open.iter_mut().for_each(|open| open.has_ended = true);
    }

    /// A function whose body is unreachable has no instruction, but it has an end.
    fn close(&mut self) {
        let Some(open) = self.open.take() else { return };
        if open.has_instructions || open.has_ended {
            let name = if open.name.is_empty() { UNNAMED } else { open.name.of(self.text) };
            self.outline.symbols.push(Symbol { name: name.to_owned(), span: open.span });
        }
    }
}

/// What instructions are called that have no symbol above them.
const UNNAMED: &str = "(unnamed)";

/// Whether `label` starts a part of `function` that the compiler has set apart.
pub fn is_part_of(label: &str, function: &str) -> bool {
    match label.strip_prefix(function) {
        Some(suffix) => {
            matches!(suffix, ".cold" | ".eh")
                || suffix.starts_with(".cold.")
                || suffix.starts_with(".__part.")
        }
        None => label.starts_with("?dtor$") || label.starts_with("?catch$"),
    }
}
