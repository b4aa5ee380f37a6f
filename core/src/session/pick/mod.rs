//! From a place in an editor to a selection.

mod function;
mod operation;

use serde::{Deserialize, Serialize};

use super::{Choose, Place, Request, Session};
use crate::text::Span;
use crate::view::assembly::registers::Registers;
use crate::view::format;
use crate::view::function::FunctionState;

/// Which text a place is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Pane {
    /// The file that the module was compiled from.
    Source,
    /// The module's own text.
    Ir,
}

/// Says which file the editor holds now, for all that is linked to its lines.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Relink(pub String);

impl Request for Relink {
    type Reply = ();

    fn answer(self, session: &mut Session) {
        let documents = session.document.iter_mut().chain(&mut session.passes.parked);
        let function = session.function.as_mut().map(|function| &mut function.source);
        for source in documents.map(|document| &mut document.source).chain(function) {
            *source = Some(self.0.clone());
        }
        if let Some(assembly) = &mut session.assembly {
            self.answer(assembly);
        }
    }
}

/// Selects what is at a place, turning to its function if need be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pick {
    /// The text.
    pub pane: Pane,
    /// The line, from 1.
    pub line: u32,
    /// The column in bytes, from 1.
    pub column: u32,
}

impl Request for Pick {
    /// Nothing, if no function has anything there.
    type Reply = Option<Place>;

    fn answer(self, session: &mut Session) -> Option<Place> {
        let caret = Caret { line: self.line, column: self.column };
        let span = match self.pane {
            Pane::Source => {
                session.turn_to_line(caret)?;
                let function = session.function.as_ref()?;
                operation::choose(function, caret).map(|op| function.function.code.ir.op_span(op))
            }
            Pane::Ir => {
                let document = session.document.as_ref()?;
                let line = document.lines().span(self.line)?;
                let around = [line.start, line.end.saturating_sub(2)];
                let instruction = format::of(&*document.module).instruction_span(line);
                match around.into_iter().rev().find_map(|at| document.function_at(at)) {
                    Some(index)
                        if session.passes.parked.is_some()
                            && index != session.function.as_ref()?.index =>
                    {
                        let name = document.module.symbols()[index].name.clone();
                        return Choose::Name(name).answer(session);
                    }
                    Some(index) => session.turn_to(index)?,
                    None if instruction.is_none() => return None,
                    None => {}
                }
                caret.written_on(line, session.function.as_ref()?).or(instruction)
            }
        };
        let register = span.and_then(|span| self.register(session, span));
        session.place(span.into_iter().chain(register).collect())
    }
}

impl Pick {
    /// The register of the instruction at `span` that the caret is on, or right after.
    fn register(self, session: &Session, span: Span) -> Option<Span> {
        let context = session.shown().filter(|_| self.pane == Pane::Ir)?;
        let accesses = Registers::of(context)?.accesses(context.op_at(span)?)?;
        let caret = session.document.as_ref()?.lines().span(self.line)?.start
            + self.column.checked_sub(1)?;
        accesses
            .iter()
            .filter_map(|access| access.span)
            .find(|it| (it.start..=it.end).contains(&caret))
    }
}

impl Session {
    /// Turns to the function that has code of a source line. A step of a timeline is of one function,
    /// so any other is looked for in the final module.
    fn turn_to_line(&mut self, caret: Caret) -> Option<()> {
        let (document, current) = (self.document.as_ref()?, self.function.as_ref());
        let chosen = function::choose(document, current, caret);
        let is_current = chosen == current.map(|function| function.index);
        let Some(whole) = self.passes.parked.as_ref().filter(|_| !is_current) else {
            return self.turn_to(chosen?);
        };
        let index = function::choose(whole, None, caret)?;
        if whole.module.symbols()[index].name == document.module.symbols()[current?.index].name {
            return None;
        }
        self.leave_stop();
        self.turn_to(index)
    }
}

/// A line and a column, from 1.
#[derive(Clone, Copy)]
struct Caret {
    line: u32,
    column: u32,
}

impl Caret {
    /// Orders the columns of its line: the closest before the caret first, then those after it.
    fn distance(self, column: u32) -> (bool, u32) {
        (column > self.column, column.abs_diff(self.column))
    }

    /// What starts on a line of the IR, closest to the caret; or else the innermost thing that goes
    /// on over that line.
    fn written_on(self, line: Span, function: &FunctionState) -> Option<Span> {
        let spans = function.targets().iter().map(|&target| function.span(target));
        let starting = spans.filter(|span| line.contains(span.start) && !span.is_empty());
        starting
            .min_by_key(|span| self.distance(span.start - line.start + 1))
            .or_else(|| function.span_around(line.start))
    }
}
