//! Memory dependences, as arrows and in words.
//!
//! Nothing is worked out here. Each sentence puts into words a reason that the analysis recorded.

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
use crate::analysis::alias::Switches;
use crate::analysis::memdep::{Answer, Dependence, Dependences, Dependents, MemoryDependence};
use crate::analysis::{Body, Cfg, flatten};
use crate::ir::{Function, Op};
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

/// The analysis of the function on screen.
pub(super) struct Memory {
    function: Function,
    cfg: Cfg,
    analysis: MemoryDependence,
    /// Each operation's answer, once they have all been needed.
    answers: Option<Vec<(Op, Answer)>>,
    /// What depends on the operation that was last asked about.
    dependents: Option<(Op, Dependents)>,
}

impl Memory {
    /// The one that the subject keeps, made anew if it used other alias analyses.
    fn of<'a>(material: FunctionContext<'a>, switches: Switches) -> RefMut<'a, Self> {
        RefMut::map(material.subject.memory.borrow_mut(), |kept| {
            kept.take_if(|memory| memory.analysis.switches() != switches);
            kept.get_or_insert_with(|| {
                let function = flatten(&material.subject.function);
                let cfg = Cfg::new(&function.code.ir, function.body);
                Self {
                    function,
                    cfg,
                    analysis: MemoryDependence::new(switches),
                    answers: None,
                    dependents: None,
                }
            })
        })
    }

    fn body(&self) -> Body<'_> {
        Body::new(&self.function.code.ir, &self.function.code.meaning, &self.cfg)
    }

    fn dependences(&mut self) -> Dependences<'_> {
        let code = &self.function.code;
        self.analysis.on(Body::new(&code.ir, &code.meaning, &self.cfg))
    }

    /// The operation that is written at `span`, if it may read or write memory.
    fn access_at(&self, material: FunctionContext, span: Span) -> Option<Op> {
        material.subject.target(span)?.op().filter(|&op| self.body().effect(op).touches_memory())
    }

    fn answers(&mut self) -> &[(Op, Answer)] {
        let code = &self.function.code;
        let body = Body::new(&code.ir, &code.meaning, &self.cfg);
        let answer = |op| (op, self.analysis.on(body).of(op));
        self.answers.get_or_insert_with(|| Dependences::queries(body).map(answer).collect())
    }

    /// Whether `op` touches memory and can run, and so has an answer.
    fn has_answer(&self, op: Op) -> bool {
        let body = self.body();
        body.effect(op).touches_memory()
            && body.ir.block_of(op).is_some_and(|block| body.is_reachable(block))
    }

    /// The operations that depend on `op`, and how.
    fn dependents(&mut self, op: Op) -> Dependents {
        if let Some((_, known)) = self.dependents.as_ref().filter(|known| known.0 == op) {
            return known.clone();
        }
        // A new analysis stops at the same place whatever was selected before, and is not kept.
        let found = MemoryDependence::new(self.analysis.switches()).on(self.body()).dependents(op);
        self.dependents = Some((op, found.clone()));
        found
    }
}
