//! Attaches a tool's diagnostics to the operations that they are about.
//!
//! A tool names a place in the source. If it refused the source, that very text is the module, and
//! the place is in it. Otherwise an operation's location says that it comes from there.

use serde::{Deserialize, Serialize};

use super::Document;
use crate::ir::SourcePosition;
use crate::text::{Diagnostic, Span};
use crate::view::function::{FunctionState, is_same_file};
use crate::view::problem;
use crate::view::selection::Target;
use crate::workspace::{Message, Position};

/// A tool's diagnostics.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Complaints {
    /// What it said.
    pub messages: Vec<Message>,
    /// The module is the source itself, since the tool made nothing of it.
    pub refused: bool,
}

impl Document {
    /// The function in which a tool found the first fault of a source that it refused.
    pub(super) fn faulty_function(&self) -> Option<usize> {
        let mut places = self.complaints.messages.iter().filter_map(|it| it.position.as_ref());
        places.find_map(|at| self.function_at(self.offset_of(at)?))
    }

    /// Adds to a function's problems those that the tool has with it.
    pub(super) fn complain_of(&self, function: &mut FunctionState) {
        if self.complaints.refused {
            self.link_to_itself(function);
        }
        for Message { severity, message, position } in
            self.complaints.messages.iter().take(problem::MOST)
        {
            let spans = position.iter().flat_map(|at| self.ops_at(function, at));
            let about = |span| Diagnostic { severity: *severity, span, message: message.clone() };
            let problems: Vec<_> = spans.take(problem::MOST).map(about).collect();
            function.problems.extend(problems);
        }
    }

    fn ops_at(&self, function: &FunctionState, at: &Position) -> Vec<Span> {
        if let Some(offset) = self.offset_of(at) {
            return Vec::from_iter(function.span_around(offset));
        }
        let is_there = |from: &SourcePosition| {
            (from.line, from.column) == (at.line, at.column) && is_same_file(&from.file, &at.file)
        };
        let comes_from_there =
            |op: &_| function.notes.positions.get(op).is_some_and(|all| all.iter().any(is_there));
        function.ops().filter(comes_from_there).map(|op| function.span(Target::Op(op))).collect()
    }

    /// Where a place in the source is in the module's text, if that is the source.
    fn offset_of(&self, at: &Position) -> Option<u32> {
        if !self.complaints.refused || self.source.as_ref() != Some(&at.file) {
            return None;
        }
        Some(self.lines().span(at.line)?.start.saturating_add(at.column.saturating_sub(1)))
    }

    /// Says of each operation without a location that it comes from where it is written.
    fn link_to_itself(&self, function: &mut FunctionState) {
        let Some(file) = self.source.as_deref().map(Into::into) else { return };
        let position = SourcePosition { file, line: 0, column: 0 };
        for op in function.ops().collect::<Vec<_>>() {
            let span = function.span(Target::Op(op));
            let (line, column) = self.lines().position(span.start);
            if !span.is_empty() {
                let own = || vec![SourcePosition { line, column, ..position.clone() }];
                function.notes.positions.entry(op).or_insert_with(own);
            }
        }
    }
}
