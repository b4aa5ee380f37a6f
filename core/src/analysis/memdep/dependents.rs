//! The reverse question: which operations depend on this one?
//!
//! Only an operation's own search can say where it ends, and all searches together can take time
//! that is quadratic in the function. So only those that can run later are asked, the nearest first,
//! and the work is held to a multiple of the function's size.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::{Dependence, Dependences, Question};
use crate::analysis::Body;
use crate::ir::meaning::{Effect, Origin};
use crate::ir::{Block, Op, Value};

/// The steps that may be taken for each operation of the function.
const STEPS_PER_OPERATION: usize = 100;
/// A function that is smaller than this gets the steps of one of this size.
const SMALL_FUNCTION: usize = 200;

/// What depends on one operation.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Dependents {
    /// The operations with a finding at it, in their order, each with that finding.
    pub found: Vec<(Op, Dependence)>,
    /// How many more may have one, but were not asked since the search had to stop.
    pub not_asked: usize,
}

impl Dependences<'_> {
    /// The operations that depend on `op`.
    pub fn dependents(&mut self, op: Op) -> Dependents {
        let body = self.body;
        let mut dependents = Dependents::default();
        if !can_be_depended_on(body, op) {
            return dependents;
        }
        let size: usize = body.cfg.blocks().iter().map(|&block| body.ir.ops(block).count()).sum();
        let limit = self.steps() + size.max(SMALL_FUNCTION) * STEPS_PER_OPERATION;
        let mut askers = later_accesses(body, op).into_iter();
        while self.steps() < limit
            && let Some(asker) = askers.next()
        {
            if !self.surely_passes(asker, op) {
                let findings = self.of(asker).findings.into_iter().map(|it| it.dependence);
                let at_op = findings.filter(|dependence| dependence.op() == Some(op));
                dependents.found.extend(at_op.take(1).map(|dependence| (asker, dependence)));
            }
        }
        dependents.not_asked = askers.len();
        dependents.found.sort_by_key(|&(asker, _)| (body.node_of(asker), body.ir.op_span(asker)));
        dependents
    }

    /// A measure of all the work that the analysis has done. Each step takes about the same time.
    pub fn steps(&self) -> usize {
        self.state.cache.examined + self.state.memo.steps
    }

    /// Whether the search from `asker` would go past `op`, as far as that is known without making it.
    fn surely_passes(&mut self, asker: Op, op: Op) -> bool {
        let body = self.body;
        match (Question::of(body, asker), body.effect(asker)) {
            (Some(question @ Question::Call(_)), _) if body.meaning.mirrors_llvm => {
                self.passes(question, op)
            }
            (Some(question @ Question::Call(_)), _) if !body.meaning.structured => {
                self.passes(question, op) && self.passes(Question::CallAboveArguments(asker), op)
            }
            (Some(question), Effect::Load(access) | Effect::Store(access)) => {
                !access.grouped
                    && is_same_address_at(body, access.location.pointer, op)
                    && self.passes(question, op)
            }
            _ => false,
        }
    }
}

/// Whether a scan can stop at `op`: it touches memory, or makes an object or chooses an address.
fn can_be_depended_on(body: Body<'_>, op: Op) -> bool {
    let origin = body.ir.result(op).map(|result| body.origin(result));
    body.effect(op).touches_memory()
        || body.effect(op).call().is_some()
        || matches!(origin, Some(Origin::Object(_) | Origin::Select(..)))
}

/// Whether a walk that comes to `op` cannot have translated `pointer` on its way.
fn is_same_address_at(body: Body<'_>, pointer: Value, op: Op) -> bool {
    let Some(home) = body.home(pointer) else { return true };
    let runs_once = |node| node == 0 || !body.may_flow(node, node);
    body.ir.block_of(op).is_some_and(|block| body.block_dominates(home, block))
        && body.cfg.node(home).is_some_and(runs_once)
}

/// The reachable operations that touch memory and can run after `op`, the nearest first.
fn later_accesses(body: Body<'_>, op: Op) -> Vec<Op> {
    let ir = body.ir;
    let Some(home) = ir.block_of(op) else { return Vec::new() };
    let mut later: Vec<Op> =
        std::iter::successors(ir.next_op(op), |&each| ir.next_op(each)).collect();
    let mut work: VecDeque<Block> = VecDeque::from([home]);
    let mut seen = FxHashSet::default();
    while let Some(block) = work.pop_front() {
        for next in ir.successors(block).filter(|&next| seen.insert(next)) {
            if next == home {
                later.extend(ir.ops(home).take_while(|&each| !ir.precedes(op, each)));
            } else {
                later.extend(ir.ops(next));
                work.push_back(next);
            }
        }
    }
    later.retain(|&each| {
        body.effect(each).touches_memory()
            && ir.block_of(each).is_some_and(|block| body.is_reachable(block))
    });
    later
}
