//! What each statement is to a listing.

use super::{Filters, LineKind};
use crate::formats::assembly::directive::{Directive, SectionKind, Sections, foreign_body_end};
use crate::formats::assembly::statement::{Statement, StatementKind, Statements};
use crate::formats::assembly::{Architecture, AssemblyModule, ptx, stray};
use crate::text::Span;

/// A statement with all that its showing depends on.
pub struct Entry {
    pub statement: Statement,
    pub kind: LineKind,
    pub directive: Option<Directive>,
    pub section: SectionKind,
}

/// The statements, less those of debug sections if directives are filtered.
pub fn all(module: &AssemblyModule, filters: Filters) -> Vec<Entry> {
    let (text, is_ptx) = (module.text.as_str(), module.target.architecture == Architecture::Ptx);
    let mut statements = Statements::new(text, Span::new(0, text.len()), module.target);
    let (mut entries, mut sections) = (Vec::new(), Sections::default());
    while let Some(mut statement) = statements.next() {
        let head = statement.head.of(text);
        let directive = match statement.kind {
            StatementKind::Directive if is_ptx && ptx::is_declaration(head.as_bytes()) => {
                sections = Sections::default();
                None
            }
            StatementKind::Directive => Some(Directive::named(head)),
            StatementKind::Assignment => Some(Directive::Set),
            _ => None,
        };
        if directive == Some(Directive::Section) {
            sections.switch(text, &statement);
        } else if let Some(end) = foreign_body_end(head) {
            statement.span.end = statements.skip_past(end).end;
        }
        let is_debug = sections.current == SectionKind::Debug || sections.is_unwind_data;
        let kind = match (statement.kind, directive) {
            (StatementKind::Comment, _) => LineKind::Comment,
            _ if is_log(module, &statement) => LineKind::Comment,
            (StatementKind::Label, _) => LineKind::Label,
            (_, Some(Directive::Section)) if is_ptx => LineKind::Annotation,
            (_, Some(Directive::Section | Directive::Mode | Directive::Binding)) => {
                LineKind::Setting
            }
            (_, Some(Directive::Storage | Directive::Set)) => LineKind::Data,
            // A loader needs a GPU kernel's metadata. It has a section of its own.
            _ if foreign_body_end(head).is_some() => LineKind::Data,
            _ if is_debug => LineKind::Annotation,
            _ if is_coff_definition(text, &statement) => LineKind::Setting,
            (StatementKind::Instruction, _) | (_, Some(Directive::Encoding)) => {
                LineKind::Instruction
            }
            (_, Some(Directive::Annotation)) => LineKind::Annotation,
            (_, Some(Directive::Alignment)) => LineKind::Alignment,
            _ if is_ptx && module.starts_function(statement.span) => LineKind::Label,
            _ => LineKind::Data,
        };
        let is_table = matches!(kind, LineKind::Label | LineKind::Annotation | LineKind::Comment);
        if !(is_debug && is_table && filters.directives) {
            entries.push(Entry { statement, kind, directive, section: sections.current });
        }
    }
    entries
}

/// Whether a line is part of a log around the assembly. One inside a function never is.
fn is_log(module: &AssemblyModule, statement: &Statement) -> bool {
    let (symbols, start) = (&module.outline.symbols, statement.span.start);
    let last = symbols[..symbols.partition_point(|symbol| symbol.span.start <= start)].last();
    last.is_none_or(|last| !last.span.contains(start))
        && match statement.kind {
            StatementKind::Instruction => stray::is_prose(&module.text, statement, module.target),
            kind => kind == StatementKind::Stray,
        }
}

/// Whether a statement is part of `.def f; .scl 2; .type 32; .endef`.
fn is_coff_definition(text: &str, statement: &Statement) -> bool {
    match statement.head.of(text) {
        ".def" | ".scl" | ".endef" => true,
        ".type" => statement.arguments().of(text).trim().parse::<u32>().is_ok(),
        _ => false,
    }
}
