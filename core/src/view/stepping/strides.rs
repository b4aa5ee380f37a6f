//! Where a step forward or back ends.

use cranelift_entity::EntityRef;
use serde::{Deserialize, Serialize};

use crate::interpreter::{Machine, Replay, Step};
use crate::program::{Jump, Program, RoutineId, Site};
use crate::text::Span;
use crate::view::graph::FunctionContext;

/// How far one move goes. Only the operations of the function on screen count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stride {
    /// Over one operation.
    #[default]
    Operation,
    /// To the end of a block.
    Block,
    /// To a branch that can close a loop.
    Iteration,
    /// To the selected operation, or to the end of the selected block.
    Selection,
}

impl Stride {
    /// Each stride, with its name in links and its title.
    pub const ALL: [(Self, &str, &str); 4] = [
        (Self::Operation, "operation", "By operation"),
        (Self::Block, "block", "By block"),
        (Self::Iteration, "iteration", "By iteration"),
        (Self::Selection, "selection", "To the selection"),
    ];

    /// Its name in links.
    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    /// The stride with this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().find(|each| each.1 == name).map(|each| each.0)
    }

    /// The one after it, and after the last the first.
    pub fn following(self) -> Self {
        Self::ALL[(self as usize + 1) % Self::ALL.len()].0
    }
}

/// Which way a move goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Direction {
    /// Towards the start.
    Back,
    /// Towards the end.
    Forward,
}

/// The steps that can be stopped at: those that one thread takes in the function on screen.
pub struct Stops<'a> {
    pub(super) function: FunctionContext<'a>,
    pub(super) thread: u32,
    pub(super) routine: Option<RoutineId>,
    /// The first instruction of each of its operations, with that operation's span.
    pub(super) operations: Vec<(Site, Span)>,
    extent: Span,
}

impl<'a> Stops<'a> {
    /// Those of a thread, or of the last one if the run has fewer.
    pub fn new(function: FunctionContext<'a>, replay: &Replay, thread: u32) -> Self {
        let (program, extent) =
            (replay.end().program(), function.module.symbols()[function.state.index].span);
        let operations =
            Vec::from_iter(program.operations().filter(|(_, span)| extent.contains(span.start)));
        let routine = operations.first().and_then(|&(site, _)| program.routine_at(site));
        let thread = thread.min(replay.end().threads().len() as u32 - 1);
        Self { function, thread, routine, operations, extent }
    }

    /// The step that a move from `step` ends at. Without a stop on the way, that is an end of the run.
    pub fn seek(
        &self,
        replay: &Replay,
        step: Step,
        direction: Direction,
        stride: Stride,
        selected: Option<Span>,
    ) -> Step {
        let (sites, last) =
            (self.sites(replay.end().program(), stride, selected), replay.end().step());
        match direction {
            Direction::Forward => self.first(replay, step, &sites).unwrap_or(last),
            Direction::Back => {
                self.latest(replay, step.min(last).saturating_sub(1), &sites).unwrap_or(0)
            }
        }
    }

    /// The next step after `step` at which the value with this name is computed.
    pub fn next_definition(&self, replay: &Replay, step: Step, name: &str) -> Option<Step> {
        let body = replay.end().program().routines[self.routine?].body.as_ref()?;
        let definition = body.definitions.iter().find(|it| it.name == name)?;
        self.first(replay, step, &self.sites_at(definition.span))
    }

    fn first(&self, replay: &Replay, after: Step, sites: &[Site]) -> Option<Step> {
        replay.first(after.saturating_add(1)..=replay.end().step(), sites, |it| self.takes_part(it))
    }

    /// The last step up to `step` at which the thread runs one of these operations.
    pub(super) fn latest(&self, replay: &Replay, step: Step, sites: &[Site]) -> Option<Step> {
        replay.last(1..=step, sites, |it| self.takes_part(it))
    }

    /// Whether the thread is one of those that took a machine's last step.
    pub(super) fn takes_part(&self, machine: &Machine) -> bool {
        machine.block().is_none_or(|block| block.active.contains(&self.thread))
    }

    pub(super) fn is_on_screen(&self, span: Span) -> bool {
        self.extent.contains(span.start)
    }

    /// Those of the operation with this span, or of the last one in the block with it.
    pub(super) fn sites_at(&self, span: Span) -> Vec<Site> {
        let ir = self.function.ir();
        let op =
            self.function.op_at(span).or_else(|| ir.ops(self.function.block_at(span)?).next_back());
        self.sites_where(|span| op.is_some_and(|op| ir.op_span(op) == span))
    }

    fn sites_where(&self, is_wanted: impl Fn(Span) -> bool) -> Vec<Site> {
        self.operations
            .iter()
            .filter(|&&(_, span)| is_wanted(span))
            .map(|&(site, _)| site)
            .collect()
    }

    fn sites(&self, program: &Program, stride: Stride, selected: Option<Span>) -> Vec<Site> {
        let sources = |is_wanted: &dyn Fn(&Jump) -> bool| {
            let own =
                program.jumps.values().filter(|jump| self.is_on_screen(program.span(jump.from)));
            Vec::from_iter(
                own.filter(|jump| is_wanted(jump)).map(|jump| operation_start(program, jump.from)),
            )
        };
        let rank = |site| program.code.get(site).map(|instruction| instruction.rank);
        let ends_block = |span| {
            self.function.op_at(span).is_some_and(|op| self.function.ir().next_op(op).is_none())
        };
        match (stride, selected) {
            (Stride::Operation, _) | (Stride::Selection, None) => self.sites_where(|_| true),
            (Stride::Block, _) => {
                [sources(&|jump| jump.block.is_some()), self.sites_where(ends_block)].concat()
            }
            (Stride::Iteration, _) => sources(&|jump| rank(jump.to) <= rank(jump.from)),
            (Stride::Selection, Some(span)) => self.sites_at(span),
        }
    }
}

/// The first instruction of the operation that an instruction is a part of.
fn operation_start(program: &Program, site: Site) -> Site {
    (0..=site.index()).map(Site::new).rfind(|&it| program.code[it].starts_step).unwrap_or(site)
}
