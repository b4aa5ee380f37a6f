//! Memory dependences, as arrows and in words.
//!
//! Nothing is analysed here. Each sentence describes a reason that the analysis recorded.

mod arrows;
mod blockers;
mod reasons;
mod sections;
mod story;
mod words;

use std::cell::RefMut;

pub use self::arrows::arrows;
pub use self::blockers::blockers;
pub use self::sections::{explain, summary};
use super::graph::FunctionContext;
use super::memory_cache::Memory;
use crate::analysis::alias::Switches;
use crate::analysis::memdep::Dependence;
use crate::ir::Op;
use crate::text::Span;

/// What `op` depends on along each path, if it touches memory and can run.
pub fn dependences(
    function: FunctionContext,
    switches: Switches,
    op: Op,
) -> Option<Vec<Dependence>> {
    let mut memory = Memory::of(function, switches);
    if !memory.has_answer(op) {
        return None;
    }
    let answer = memory.dependences().of(op);
    Some(answer.findings.iter().map(|finding| finding.dependence).collect())
}

/// Whether any path leads to `op`.
pub fn is_reachable(function: FunctionContext, switches: Switches, op: Op) -> bool {
    let memory = Memory::of(function, switches);
    let body = memory.body();
    body.ir.block_of(op).is_some_and(|block| body.is_reachable(block))
}

impl Memory {
    /// The one that the function's state keeps, made again if it used other alias analyses.
    fn of<'a>(context: FunctionContext<'a>, switches: Switches) -> RefMut<'a, Self> {
        RefMut::map(context.state.memory.borrow_mut(), |kept| {
            kept.take_if(|memory| memory.analysis.switches() != switches);
            kept.get_or_insert_with(|| Self::new(&context.state.function, switches))
        })
    }

    /// The operation that is written at `span`, if it may read or write memory.
    fn access_at(&self, context: FunctionContext, span: Span) -> Option<Op> {
        context.state.target(span)?.op().filter(|&op| self.body().effect(op).touches_memory())
    }
}
