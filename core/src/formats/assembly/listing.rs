//! The filtered listing: the lines of a module that a person wants to read.
//!
//! With every filter on, what is left still assembles to the same code and data. What goes is debug
//! information, the notes for unwinders and linkers, comments, and the labels that nothing left names.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::directive::{Directive, SectionKind, Sections, foreign_body_end};
use super::statement::{Statement, StatementKind, Statements};
use super::target::{Architecture, LabelRole};
use super::words::{comma_separated, names, unquoted, words};
use super::{AssemblyModule, ptx};
use crate::ir::SourcePosition;
use crate::text::Span;

/// What a listing leaves out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Filters {
    /// The lines that have only a comment.
    pub comments: bool,
    /// Debug tables, and the directives that change no code or data.
    pub directives: bool,
    /// The local labels that no line of the listing names.
    pub labels: bool,
}

impl Filters {
    /// Every filter.
    pub const ALL: Self = Self { comments: true, directives: true, labels: true };
}

/// What a line of a listing is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineKind {
    /// A label, or the header of a PTX function.
    Label,
    /// An instruction, or a directive that encodes one.
    Instruction,
    /// It emits data, or declares storage or a symbol's value.
    Data,
    /// It pads to a boundary.
    Alignment,
    /// It emits nothing, but the assembler needs it: a section, a function's binding, a syntax.
    Setting,
    /// It is for other tools. The filter of directives takes it out.
    Annotation,
    /// It has only a comment.
    Comment,
}

/// A statement of a listing. One that is written on several lines has a line for each.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ListingLine {
    /// What it is.
    pub kind: LineKind,
    /// Its code in the module's text, without indentation. An instruction's is its operation's.
    pub span: Span,
    /// The comment after the code, with its mark.
    pub comment: Span,
    /// The function that it is part of, with its jump tables, by its place among the symbols.
    pub function: Option<usize>,
    /// For an instruction, its place in the source, then each call that it was inlined through.
    pub positions: Rc<[SourcePosition]>,
}

/// A statement with all that its showing depends on.
struct Entry {
    statement: Statement,
    kind: LineKind,
    directive: Option<Directive>,
    section: SectionKind,
}

impl AssemblyModule {
    /// The lines that `filters` leave, in order.
    pub fn listing(&self, filters: Filters) -> Vec<ListingLine> {
        let text = self.text.as_str();
        let entries = self.entries(filters);
        let used = used_names(text, &entries);
        let is_code = |name: &str| !self.is_data(name);
        // COFF leaves a call to the linker only if the callee is declared a function.
        let mut is_called = false;
        let is_shown = |entry: &Entry| {
            let Entry { statement, kind, directive, section } = entry;
            match (kind, directive) {
                (LineKind::Comment, _) => !filters.comments,
                (LineKind::Label, None) if statement.kind == StatementKind::Label => {
                    let name = unquoted(text, statement.head).of(text);
                    let is_numbered = name.starts_with(|first: char| first.is_ascii_digit());
                    let is_own = !self.target.is_local(name) && *section != SectionKind::Debug;
                    !filters.labels
                        || is_own
                        || is_numbered
                        || used.contains(name)
                        || self.symbol_starting_at(statement.span.start)
                }
                _ if !filters.directives => true,
                (LineKind::Annotation, _) => false,
                (LineKind::Setting, Some(Directive::Annotation)) => {
                    if statement.head.of(text) == ".def" {
                        is_called = defined_name(text, statement)
                            .is_some_and(|it| is_code(it) && used.contains(it));
                    }
                    is_called
                }
                (_, Some(Directive::Binding)) => defined_name(text, statement).is_none_or(is_code),
                (_, Some(Directive::Set)) => {
                    is_alias(text, statement)
                        || defined_name(text, statement).is_some_and(|name| used.contains(name))
                }
                _ => true,
            }
        };
        let mut shown: Vec<bool> = entries.iter().map(is_shown).collect();
        if filters.directives {
            hide_empty_sections(text, &entries, &mut shown);
        }
        self.lines(&entries, &shown)
    }

    fn symbol_starting_at(&self, offset: u32) -> bool {
        self.outline.symbols.binary_search_by_key(&offset, |symbol| symbol.span.start).is_ok()
    }

    /// The statements, less those of debug sections if directives are filtered.
    fn entries(&self, filters: Filters) -> Vec<Entry> {
        let (text, is_ptx) = (self.text.as_str(), self.target.architecture == Architecture::Ptx);
        let mut statements = Statements::new(text, Span::new(0, text.len()), self.target);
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
                (StatementKind::Comment | StatementKind::Stray, _) => LineKind::Comment,
                (StatementKind::Label, _) => LineKind::Label,
                (_, Some(Directive::Section)) if is_ptx => LineKind::Annotation,
                (_, Some(Directive::Section | Directive::Mode | Directive::Binding)) => {
                    LineKind::Setting
                }
                (_, Some(Directive::Storage | Directive::Set)) => LineKind::Data,
                _ if is_debug => LineKind::Annotation,
                _ if is_coff_definition(text, &statement) => LineKind::Setting,
                (StatementKind::Instruction, _) | (_, Some(Directive::Encoding)) => {
                    LineKind::Instruction
                }
                (_, Some(Directive::Annotation)) => LineKind::Annotation,
                (_, Some(Directive::Alignment)) => LineKind::Alignment,
                _ if is_ptx && self.symbol_starting_at(statement.span.start) => LineKind::Label,
                _ => LineKind::Data,
            };
            let is_table =
                matches!(kind, LineKind::Label | LineKind::Annotation | LineKind::Comment);
            if !(is_debug && is_table && filters.directives) {
                entries.push(Entry { statement, kind, directive, section: sections.current });
            }
        }
        entries
    }

    fn lines(&self, entries: &[Entry], shown: &[bool]) -> Vec<ListingLine> {
        let (text, symbols) = (self.text.as_str(), &self.outline.symbols);
        let nowhere: Rc<[SourcePosition]> = Rc::new([]);
        let (mut lines, mut positions) = (Vec::new(), Rc::clone(&nowhere));
        let (mut started, mut is_in_table) = (0, false);
        for (Entry { statement, kind, .. }, &is_shown) in entries.iter().zip(shown) {
            while symbols.get(started).is_some_and(|next| next.span.start <= statement.span.start) {
                (started, positions) = (started + 1, Rc::clone(&nowhere));
            }
            let head = statement.head.of(text);
            match kind {
                LineKind::Annotation if matches!(head, ".loc" | ".cv_loc") => {
                    positions = self.outline.files.positions(text, statement).into();
                }
                LineKind::Label => is_in_table = LabelRole::of(head) == LabelRole::JumpTable,
                LineKind::Setting | LineKind::Alignment => is_in_table = false,
                _ => {}
            }
            if !is_shown {
                continue;
            }
            let is_inside =
                |&last: &usize| is_in_table || statement.span.start < symbols[last].span.end;
            let function = started.checked_sub(1).filter(is_inside);
            let positions = if *kind == LineKind::Instruction { &positions } else { &nowhere };
            let line = |span, comment| ListingLine {
                kind: *kind,
                span,
                comment,
                function,
                positions: Rc::clone(positions),
            };
            let mut rest = statement.span;
            while let Some(length) = rest.of(text).find('\n') {
                let end = rest.start + length as u32;
                let piece = super::words::trimmed(text, Span { start: rest.start, end });
                lines.extend(
                    (!piece.is_empty())
                        .then(|| line(piece, Span { start: piece.end, end: piece.end })),
                );
                rest = super::words::trimmed(text, Span { start: end + 1, end: rest.end });
            }
            lines.push(line(rest, statement.comment));
        }
        lines
    }

    /// Whether a symbol is known to be no function's.
    fn is_data(&self, name: &str) -> bool {
        let functions = self.function_names.get_or_init(|| {
            self.outline.symbols.iter().map(|symbol| symbol.name.as_str().into()).collect()
        });
        !functions.contains(name)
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

/// The symbol that a binding or an assignment is about.
fn defined_name<'a>(text: &'a str, statement: &Statement) -> Option<&'a str> {
    let name = match statement.kind {
        StatementKind::Assignment => statement.head,
        _ => comma_separated(text, statement.arguments()).next()?,
    };
    Some(unquoted(text, name).of(text))
}

/// Whether an assignment gives a symbol a second name.
fn is_alias(text: &str, statement: &Statement) -> bool {
    let all = if statement.kind == StatementKind::Assignment {
        statement.span
    } else {
        statement.arguments()
    };
    let is_symbol = |name: Span| !name.of(text).contains('.');
    words(text, all).count() == 3 && names(text, all).filter(|&name| is_symbol(name)).count() == 2
}

/// The names that code and data mention, and those that the values of these mention in turn.
fn used_names<'a>(text: &'a str, entries: &[Entry]) -> FxHashSet<&'a str> {
    let (mut used, mut values) = (FxHashSet::default(), FxHashMap::default());
    let mentions =
        |statement: &Statement| names(text, statement.arguments()).map(|name| name.of(text));
    for Entry { statement, kind, directive, .. } in entries {
        match (kind, directive) {
            (_, Some(Directive::Set)) => {
                values.extend(defined_name(text, statement).zip(Some(statement)))
            }
            (_, Some(Directive::Strings)) => {}
            (LineKind::Instruction | LineKind::Data, _) => used.extend(mentions(statement)),
            _ => {}
        }
    }
    let mut pending: Vec<&str> =
        values.keys().copied().filter(|name| used.contains(name)).collect();
    while let Some(name) = pending.pop() {
        let mentioned = values.remove(name).into_iter().flat_map(mentions);
        pending.extend(mentioned.filter(|name| used.insert(name)));
    }
    used
}

/// Hides each choice of a section into which nothing that is shown goes, and the padding there.
fn hide_empty_sections(text: &str, entries: &[Entry], shown: &mut [bool]) {
    let is_relative =
        |entry: &Entry| matches!(entry.statement.head.of(text), ".previous" | ".popsection");
    if entries.iter().any(is_relative) {
        return;
    }
    let mut start = 0;
    for section in entries.chunk_by(|_, next| next.directive != Some(Directive::Section)) {
        let shown = &mut shown[start..start + section.len()];
        start += section.len();
        let is_content = |entry: &Entry| match entry.kind {
            LineKind::Setting | LineKind::Comment => false,
            LineKind::Alignment => entry.section == SectionKind::Code,
            _ => !matches!(entry.directive, Some(Directive::Storage | Directive::Set)),
        };
        if !section.iter().zip(&*shown).any(|(entry, &is_shown)| is_shown && is_content(entry)) {
            for (entry, is_shown) in section.iter().zip(shown) {
                *is_shown &=
                    !matches!(entry.directive, Some(Directive::Section | Directive::Alignment));
            }
        }
    }
}
