//! The reverse question: which operations depend on this one?
//!
//! Only an operation's own search can say where it ends. So each operation that can run later is
//! asked, the nearest first, for as long as the [budget](super::budget) lasts.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::walk::CallQuestions;
use super::{Dependence, Dependences, Question};
use crate::analysis::Body;
use crate::ir::meaning::{Effect, Origin};
use crate::ir::{Block, Op, Value};

/// The most scans that are remembered from one asker to the next. Most are never needed again, and
/// a table that outgrows the processor's cache makes every step several times slower.
const REMEMBERED_SCANS: usize = 10_000;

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
        let Some(home) = body.ir.block_of(op).filter(|_| can_be_depended_on(body, op)) else {
            return Dependents::default();
        };
        let size = body.cfg.blocks().iter().map(|&block| body.ir.ops(block).count()).sum();
        let limit = self.step_limit(size);
        let paths = ShortestPaths::new(body, home);
        let mut askers = paths.accesses_after(body, op).into_iter();
        let mut found = Vec::new();
        while self.steps() < limit
            && let Some(asker) = askers.next()
        {
            self.state.cache.clear_if_over(REMEMBERED_SCANS);
            if let Some(dependence) = self.dependence_on(asker, op, &paths) {
                found.push((asker, dependence));
            }
        }
        found.sort_by_cached_key(|&(asker, _)| (body.node_of(asker), body.ir.op_span(asker)));
        Dependents { found, not_asked: askers.len() }
    }

    /// How `asker` depends on `op`, if it does.
    fn dependence_on(&mut self, asker: Op, op: Op, paths: &ShortestPaths) -> Option<Dependence> {
        if self.surely_passes(asker, op) {
            return None;
        }
        let is_on_op = |dependence: &Dependence| dependence.op() == Some(op);
        if let Some(dependence) = self.follow_call(asker, paths).filter(is_on_op) {
            return Some(dependence);
        }
        self.of(asker).findings.into_iter().map(|finding| finding.dependence).find(is_on_op)
    }

    /// One finding of a call: that on the shortest path back. A call's walk has no limit on blocks,
    /// so it has this finding whatever its other paths meet, and those may be thousands.
    fn follow_call(&mut self, asker: Op, paths: &ShortestPaths) -> Option<Dependence> {
        let body = self.body;
        let call = body.effect(asker).call()?;
        let mut question = Question::of(body, asker)?;
        if question != Question::Call(asker) || self.follows_arguments(call) {
            return None;
        }
        let questions = CallQuestions::new(body, asker, call);
        let mut block = body.ir.block_of(asker)?;
        let mut dependence = self.scan_uncached(&question, block, Some(asker));
        for predecessor in paths.back_from(block) {
            if dependence != Dependence::NonLocal {
                break;
            }
            self.state.memo.steps += 1;
            question = questions.above(block, question);
            block = predecessor;
            dependence = self.scan_uncached(&question, block, None);
        }
        match dependence {
            // Another path may come to the same operation with the other question.
            Dependence::Def(_) if !body.meaning.mirrors_llvm => None,
            _ => Some(dependence),
        }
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

/// The shortest path from the end of one block to each block that can run after it.
struct ShortestPaths {
    start: Block,
    /// Those blocks, the nearest first. The start is among them if it is on a cycle.
    reached: Vec<Block>,
    /// The block before each on its path.
    previous: FxHashMap<Block, Block>,
}

impl ShortestPaths {
    fn new(body: Body<'_>, start: Block) -> Self {
        let mut paths = Self { start, reached: Vec::new(), previous: FxHashMap::default() };
        let mut work = VecDeque::from([start]);
        while let Some(block) = work.pop_front() {
            for next in body.ir.successors(block) {
                if let Entry::Vacant(entry) = paths.previous.entry(next) {
                    entry.insert(block);
                    paths.reached.push(next);
                    work.push_back(next);
                }
            }
        }
        paths
    }

    /// The blocks before `block` on its path, ending with the start.
    fn back_from(&self, block: Block) -> impl Iterator<Item = Block> {
        let previous = |block: &Block| self.previous.get(block).copied();
        std::iter::successors(previous(&block), move |each| {
            if *each == self.start { None } else { previous(each) }
        })
    }

    /// The reachable operations that touch memory and can run after `op`, which is in the start
    /// block. The nearest come first.
    fn accesses_after(&self, body: Body<'_>, op: Op) -> Vec<Op> {
        let ir = body.ir;
        let mut later: Vec<Op> =
            std::iter::successors(ir.next_op(op), |&each| ir.next_op(each)).collect();
        for &block in &self.reached {
            let is_new = |&each: &Op| block != self.start || !ir.precedes(op, each);
            later.extend(ir.ops(block).take_while(is_new));
        }
        later.retain(|&each| {
            body.effect(each).touches_memory()
                && ir.block_of(each).is_some_and(|block| body.is_reachable(block))
        });
        later
    }
}
