//! The question that LICM asks of a load: what, anywhere in its loop, may write what it reads?
//!
//! A dependence is only the *nearest* access on each path. In a loop of `a = *k; b = *k; *o = a + b`,
//! `b` depends on `a`, but it is the store that keeps both in the loop.

use rustc_hash::FxHashSet;

use super::Dependences;
use crate::analysis::Body;
use crate::analysis::alias::{Timing, Touch};
use crate::graph::LoopId;
use crate::ir::meaning::{Effect, Origin, Role};
use crate::ir::{Block, Op, Value};

/// What keeps a load in the innermost loop around it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LoopWriters {
    /// The loop's header.
    pub header: Block,
    /// The value of the loop that the address changes with, if it changes.
    pub varies_with: Option<Value>,
    /// The operations of the loop that may write the location, in any iteration.
    pub writers: Vec<(Op, Touch)>,
    /// How many of the loop's operations write memory, but not this location.
    pub ruled_out: usize,
    /// How many more write memory, but were not compared with it since the search had to stop.
    pub not_asked: usize,
}

impl Dependences<'_> {
    /// For a load in a loop, what in that loop may write its location.
    pub fn loop_writers(&mut self, load: Op) -> Option<LoopWriters> {
        let body = self.body;
        let Effect::Load(access) = body.effect(load) else { return None };
        let loops = body.cfg.loops();
        let id = loops.innermost(body.node_of(load)?)?;
        let mut nodes = loops.nodes(id).to_vec();
        nodes.sort_unstable();
        let varies_with = varying_input(body, id, load);
        let ops = nodes.into_iter().flat_map(|node| body.ir.ops(body.cfg.block(node)));
        let mut candidates: Vec<Op> = ops.collect();
        let limit = self.step_limit(candidates.len());
        candidates.retain(|&op| op != load && writes(body.effect(op)));
        let mut candidates = candidates.into_iter();
        let (mut writers, mut ruled_out) = (Vec::new(), 0);
        while self.steps() < limit
            && let Some(op) = candidates.next()
        {
            let mut aliasing = self.aliasing(Timing::Ever);
            if varies_with.is_some() {
                aliasing = aliasing.across_iterations();
            }
            let touch = aliasing.touch(op, &access.location);
            if touch.access.writes() && !access.invariant {
                writers.push((op, touch));
            } else {
                ruled_out += 1;
            }
        }
        let header = body.cfg.block(loops.header(id));
        Some(LoopWriters { header, varies_with, writers, ruled_out, not_asked: candidates.len() })
    }
}

/// Whether an operation really writes, rather than only claiming to so that it stays in place.
fn writes(effect: &Effect) -> bool {
    let is_marker =
        |role| matches!(role, Role::Assume | Role::InvariantStart(_) | Role::InvariantEnd(_));
    effect.mod_ref().writes() && !effect.call().is_some_and(|call| is_marker(call.role))
}

/// A phi, a load or a call of the loop that the operands of `load` are computed from.
fn varying_input(body: Body<'_>, id: LoopId, load: Op) -> Option<Value> {
    let in_loop = |&value: &Value| {
        let node = body.home(value).and_then(|block| body.cfg.node(block));
        node.is_some_and(|node| body.cfg.loops().contains(id, node))
    };
    let (mut work, mut seen) = (Vec::from_iter(body.ir.operands(load)), FxHashSet::default());
    while let Some(value) = work.pop() {
        if !in_loop(&value) || !seen.insert(value) {
            continue;
        }
        let is_pure = |&op: &Op| {
            !body.effect(op).touches_memory()
                && body.ir.regions(op).is_empty()
                && !matches!(body.origin(value), Origin::Phi(_) | Origin::Object(_))
        };
        match body.defining_op(value).filter(is_pure) {
            Some(op) => work.extend(body.ir.operands(op)),
            None => return Some(value),
        }
    }
    None
}
