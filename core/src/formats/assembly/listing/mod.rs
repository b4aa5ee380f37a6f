//! The filtered listing: the lines of a module that a person wants to read.
//!
//! With every filter on, what is left still assembles to the same code and data. What goes is debug
//! information, the notes for unwinders and linkers, comments, and the labels that nothing left names.

mod entry;
mod filter;

use std::rc::Rc;

use super::AssemblyModule;
use super::target::LabelRole;
use super::words::trimmed;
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

impl AssemblyModule {
    /// The lines that `filters` leave, in order.
    pub fn listing(&self, filters: Filters) -> Vec<ListingLine> {
        let (text, symbols) = (self.text.as_str(), &self.outline.symbols);
        let entries = entry::all(self, filters);
        let shown = filter::shown(self, &entries, filters);
        let nowhere: Rc<[SourcePosition]> = Rc::new([]);
        let (mut lines, mut positions) = (Vec::new(), Rc::clone(&nowhere));
        let (mut started, mut is_in_table) = (0, false);
        for (entry, is_shown) in entries.iter().zip(shown) {
            let (statement, kind) = (&entry.statement, entry.kind);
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
            let positions = if kind == LineKind::Instruction { &positions } else { &nowhere };
            let line = |span, comment| ListingLine {
                kind,
                span,
                comment,
                function,
                positions: Rc::clone(positions),
            };
            let mut rest = statement.span;
            while let Some(length) = rest.of(text).find('\n') {
                let end = rest.start + length as u32;
                let piece = trimmed(text, Span { start: rest.start, end });
                lines.push(line(piece, Span { start: piece.end, end: piece.end }));
                rest = trimmed(text, Span { start: end + 1, end: rest.end });
            }
            lines.push(line(rest, statement.comment));
        }
        lines
    }
}
