//! One step of a run of the interpreter, as the function on screen shows it.
//!
//! A step is shown after it has been taken, for one thread. The run may have started in another
//! function, so the step may be in another too.

pub mod comparison;
mod feeding;
mod findings;
mod layouts;
mod memory;
mod prediction;
mod rows;
mod selected;
mod stack;
mod strides;
mod warp;

use serde::{Deserialize, Serialize};

pub use self::layouts::Layouts;
pub use self::memory::{MemoryCell, MemoryPanel, ObjectRows, Touch};
pub use self::prediction::Prediction;
pub use self::strides::{Direction, Stops, Stride};
pub use self::warp::{MemoryUnit, WarpPicture};
use super::ending::Narrator;
use super::graph::overlay::Mark;
use super::graph::{Arrow, FunctionContext, Traversal};
use super::panel::{Item, Piece, Prose, Section, code};
use crate::analysis::alias::Switches;
use crate::interpreter::{Activation, Machine, Replay, Step, Thread};
use crate::program::{Definition, Program, Site};
use crate::text::{Lines, Span};

/// All that the page shows of a step.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct StepView {
    /// Its number. Step 0 is the start.
    pub step: Step,
    /// The number of the run's last step.
    pub last: Step,
    /// The thread whose values are shown.
    pub thread: u32,
    /// What the step did.
    pub now: Prose,
    /// How the run ends, whichever step is shown.
    pub ending: Prose,
    /// The operation that the thread is at, if that is on screen.
    pub current: Option<Span>,
    /// Its line in the source.
    pub source_line: Option<u32>,
    /// Its line in the IR.
    pub ir_line: Option<u32>,
    /// The blocks that have run, the rows' values and costs, and what is wrong.
    pub marks: Vec<Mark>,
    /// From a load to the store that fed it, and from undefined behaviour to its cause.
    pub arrows: Vec<Arrow>,
    /// The edges that have been taken.
    pub traversals: Vec<Traversal>,
    /// What the selection did.
    pub selected: Vec<Item>,
    /// Where the threads of a warp went with the selected access.
    pub warp: Option<WarpPicture>,
    /// A kernel's races, divergent barriers and costly accesses.
    pub findings: Vec<Section>,
    /// What the objects hold.
    pub memory: MemoryPanel,
    /// The open calls, and the output so far.
    pub sections: Vec<Section>,
}

/// What the user looks at more closely.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Attention {
    /// The span of the selected block or operation.
    pub selected: Option<Span>,
    /// The alias analyses that its dependences rest on.
    pub aliasing: Switches,
    /// The name of the object of which more elements are shown.
    pub expanded: Option<String>,
}

/// The function on screen, and a step of a run.
pub struct StepContext<'a> {
    function: FunctionContext<'a>,
    lines: &'a Lines,
    stops: Stops<'a>,
    /// The machine on each side of the step.
    before: Machine,
    after: Machine,
    /// Whether to leave out what only later steps tell.
    pub conceals_outcome: bool,
}

impl<'a> StepContext<'a> {
    /// That of a step, or of the last if there are fewer. `lines` are those of the module's text.
    pub fn new(stops: Stops<'a>, lines: &'a Lines, replay: &mut Replay, step: Step) -> Self {
        let step = step.min(replay.end().step());
        let before = replay.seek(step.saturating_sub(1)).clone();
        Self {
            function: stops.function,
            lines,
            stops,
            before,
            after: replay.seek(step).clone(),
            conceals_outcome: false,
        }
    }

    /// What to show.
    pub fn view(&self, replay: &mut Replay, layouts: &Layouts, attention: &Attention) -> StepView {
        let current = self.current();
        let position = current.and_then(|span| self.function.op_at(span));
        let position = position.and_then(|op| self.function.state.source_position(op));
        let mut view = StepView {
            step: self.after.step(),
            last: replay.end().step(),
            thread: self.stops.thread,
            now: self.now(),
            ending: self.ending(replay),
            current,
            source_line: position.map(|at| at.line),
            ir_line: current.map(|span| self.lines.position(span.start).0),
            marks: self.marks(replay),
            arrows: Vec::from_iter(self.arrow_to_cause()),
            traversals: self.traversals(),
            findings: Vec::from_iter(self.findings(replay)),
            memory: self.memory(layouts, attention.expanded.as_deref()),
            sections: self.calls().into_iter().chain(self.output()).collect(),
            ..StepView::default()
        };
        if let Some(span) = attention.selected {
            self.describe_selection(replay, span, attention.aliasing, &mut view);
        }
        view
    }

    /// The value with this name, such as `%x`, if the call on screen has computed it.
    pub fn value(&self, name: &str) -> Option<String> {
        let definition = self.definitions().iter().find(|it| it.name == name)?;
        Some(self.after.write_value(&definition.operand.ty, self.activation()?.value(definition)?))
    }

    /// The name of the block that the step has gone to, if it has taken an edge.
    pub fn block_entered(&self) -> Option<&'a str> {
        let taken = self.traversals().into_iter().find(|edge| edge.is_latest)?;
        let (ir, block) = (self.function.ir(), self.function.block_at(taken.ends.1)?);
        // After a structured operation, control goes on in the block that it has never left.
        let is_around = |op| !ir.regions(op).is_empty() && ir.block_of(op) == Some(block);
        let resumes = ir.ancestors(self.function.op_at(taken.ends.0)?).any(is_around);
        (!resumes).then(|| self.function.block_name(block))
    }

    fn program(&self) -> &Program {
        self.after.program()
    }

    fn thread(&self) -> &Thread {
        &self.after.threads()[self.stops.thread as usize]
    }

    fn narrator<'b>(&'b self, machine: &'b Machine) -> Narrator<'b> {
        Narrator { machine, text: self.function.module.text() }
    }

    /// The operation of the step, if it is on screen and the thread took part.
    fn own_operation(&self) -> Option<Site> {
        let is_own = |&site: &Site| self.stops.is_on_screen(self.program().span(site));
        self.after.last().filter(is_own).filter(|_| self.stops.takes_part(&self.after))
    }

    /// That operation, or else the call that the function waits in, or the barrier.
    fn current(&self) -> Option<Span> {
        let waits_at = || self.activation()?.call.or(self.thread().barrier());
        self.own_operation().or_else(waits_at).map(|site| self.program().span(site))
    }

    /// The call whose values are shown: the one that took the step, even if that was its last, or
    /// else the innermost call of the function on screen.
    fn activation(&self) -> Option<Activation<'_>> {
        if self.own_operation().is_none() {
            return self.thread().calls().rfind(|call| Some(call.routine) == self.stops.routine);
        }
        let (depth, earlier) =
            self.before.threads()[self.stops.thread as usize].calls().enumerate().last()?;
        Some(self.thread().calls().nth(depth).unwrap_or(earlier))
    }

    /// The values that the function on screen names.
    fn definitions(&self) -> &[Definition] {
        let body = self.stops.routine.and_then(|it| self.program().routines[it].body.as_ref());
        body.map_or(&[], |body| &body.definitions)
    }

    /// An operation, as a link that selects it in whichever function it is.
    fn operation(&self, site: Site) -> Prose {
        self.linked(self.narrator(&self.after).operation(site).into())
    }

    /// An operation that is not written gets the words of its row.
    fn spelled(&self, piece: Piece) -> Piece {
        match piece {
            Piece::Anchor(span, code) if !code.contains(char::is_alphabetic) => {
                let row = self.function.op_at(span).map(|op| self.function.line(op, false));
                Piece::Anchor(
                    span,
                    row.as_ref().map_or("an implicit operation", |it| it.text()).into(),
                )
            }
            piece => piece,
        }
    }

    /// It is false in the callees that were added to a snapshot, which no view has.
    fn can_be_shown(&self, span: Span) -> bool {
        (span.start as usize) < self.function.code().text.len()
    }

    /// Makes each link to an operation that is not on screen turn to its function.
    fn linked(&self, prose: Prose) -> Prose {
        let link = |piece| match self.spelled(piece) {
            Piece::Anchor(span, words) if !self.can_be_shown(span) => code(words),
            Piece::Anchor(span, code) if !self.stops.is_on_screen(span) => {
                let (line, column) = self.lines.position(span.start);
                Piece::Elsewhere { line, column, code }
            }
            piece => piece,
        };
        Prose(prose.0.into_iter().map(link).collect())
    }
}

/// A link to a step, as one thread sees it.
fn step_link(step: Step, thread: u32) -> Piece {
    Piece::RunStep { step, thread, words: format!("step {step}") }
}
