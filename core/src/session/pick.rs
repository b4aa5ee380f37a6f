//! From a place in an editor to a selection.

use serde::{Deserialize, Serialize};

use super::{Place, Request, Session};
use crate::formats::spirv::SpirvModule;
use crate::ir::Op;
use crate::text::Span;
use crate::view::function::FunctionState;
use crate::view::spirv;

/// How much IR is read in search of a source line, in bytes. Each caret move may search.
const SEARCHED: usize = 2 << 20;

/// Which text a place is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Pane {
    /// The file that the module was compiled from.
    Source,
    /// The module's own text.
    Ir,
}

/// Says which file the editor holds now, for all that is linked to its lines.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Relink(pub String);

impl Request for Relink {
    type Reply = ();

    fn answer(self, session: &mut Session) {
        let documents = session.document.iter_mut().chain(&mut session.passes.parked);
        let subject = session.subject.as_mut().map(|subject| &mut subject.source);
        for source in documents.map(|document| &mut document.source).chain(subject) {
            *source = Some(self.0.clone());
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
        let span = match self.pane {
            Pane::Source => {
                session.turn_to(self.function_with_line(session)?)?;
                let subject = session.subject.as_ref()?;
                self.op_from_source(subject).map(|op| subject.function.code.ir.op_span(op))
            }
            Pane::Ir => {
                let document = session.document.as_ref()?;
                let line = document.lines().span(self.line)?;
                let around = [line.start, line.end.saturating_sub(2)];
                let instruction = document
                    .module
                    .downcast::<SpirvModule>()
                    .and_then(|it| spirv::instruction_span(it, line));
                match around.into_iter().rev().find_map(|at| document.function_at(at)) {
                    Some(index) => session.turn_to(index)?,
                    None => instruction.map(drop)?,
                }
                self.written_on(line, session.subject.as_ref()?).or(instruction)
            }
        };
        session.place(span.into_iter().collect())
    }
}

impl Pick {
    fn function_with_line(self, session: &Session) -> Option<usize> {
        let has_line = |subject: &FunctionState| subject.ops_of_line(self.line).next().is_some();
        if let Some(current) = session.subject.as_ref().filter(|subject| has_line(subject)) {
            return Some(current.index);
        }
        let document = session.document.as_ref()?;
        let (symbols, mut read) = (document.module.symbols(), 0);
        // The user's own come first, although a library's may have the line too, by inlining.
        let candidates = document.own_functions().into_iter().chain(0..symbols.len());
        let mut affordable = candidates.take_while(|&index| {
            read += symbols[index].span.range().len();
            read <= SEARCHED
        });
        affordable.find(|&index| document.read(index).is_some_and(|it| has_line(&it)))
    }

    /// The operation that starts closest before the caret, or else closest after it. Where several
    /// start there, one that touches memory has most to tell.
    fn op_from_source(self, subject: &FunctionState) -> Option<Op> {
        let effects = &subject.function.code.meaning.effects;
        let nearest = subject.ops_of_line(self.line).min_by_key(|&(op, column)| {
            (column > self.column, column.abs_diff(self.column), !effects[op].touches_memory())
        });
        nearest.map(|(op, _)| op)
    }

    /// What starts on a line of the IR, closest before the caret; or else the innermost thing that
    /// goes on over that line.
    fn written_on(self, line: Span, subject: &FunctionState) -> Option<Span> {
        let caret = line.start + self.column.saturating_sub(1);
        let spans = || subject.targets().iter().map(|&target| subject.span(target));
        let starting = spans().filter(|span| line.contains(span.start) && !span.is_empty());
        starting
            .min_by_key(|span| (span.start > caret, span.start.abs_diff(caret)))
            .or_else(|| subject.span_around(line.start))
    }
}
