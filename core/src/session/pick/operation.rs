//! Which operation a place in the source stands for.
//!
//! It is the one that starts nearest to the caret. But a line in a loop also has code before the
//! loop (a guard, a peeled iteration, whatever was hoisted) and in loops that run the remaining
//! iterations. The copy in the main loop is the one that is meant.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Caret;
use crate::analysis::{Cfg, flatten};
use crate::graph::{LoopId, Node};
use crate::ir::{Code, Op};
use crate::view::function::{FunctionState, is_source};

/// An operation of the line.
struct Candidate {
    op: Op,
    column: u32,
    node: Option<Node>,
    innermost: Option<LoopId>,
    rank: LoopRank,
}

/// How much a loop is the main one for a line. Outside loops, all is zero.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct LoopRank {
    depth: usize,
    /// The most bytes that one access takes. A vector loop beats its scalar remainder by this.
    width: u64,
    /// How many operations it has. An unrolled loop beats its remainder by this.
    size: usize,
}

pub fn choose(function: &FunctionState, caret: Caret) -> Option<Op> {
    let ops = ops_of_line(function, caret.line);
    if ops.len() <= 1 {
        return ops.first().map(|&(op, _)| op);
    }
    let flat = flatten(&function.function);
    let cfg = Cfg::new(&flat.code.ir, flat.body);
    let candidates = candidates(&flat.code, &cfg, &ops);
    // Where all else is equal, one that touches memory is preferred.
    let key = |candidate: &&Candidate| {
        let touches_memory = function.function.code.meaning.effects[candidate.op].touches_memory();
        (caret.distance(candidate.column), Reverse(candidate.rank), !touches_memory)
    };

    let mut chosen = candidates.iter().min_by_key(key)?;
    // Code that is only outside the main loop is chosen just if the caret is right on it.
    while chosen.column != caret.column {
        let beside = candidates.iter().filter(|other| other.innermost == chosen.innermost);
        let columns: FxHashSet<u32> = beside.map(|other| other.column).collect();
        let is_better = |other: &&Candidate| {
            let ends = chosen.node.zip(other.node);
            let follows = ends.is_some_and(|(high, low)| cfg.dominators().dominates(high, low));
            let is_deeper = other.rank.depth > chosen.rank.depth;
            let is_copy = chosen.innermost.is_some() && columns.contains(&other.column);
            other.rank > chosen.rank && (is_deeper && follows || is_copy)
        };
        let Some(better) = candidates.iter().filter(is_better).min_by_key(key) else { break };
        chosen = better;
    }
    Some(chosen.op)
}

/// The operations of a line, with their columns. Failing those, the ones that its calls inlined.
fn ops_of_line(function: &FunctionState, line: u32) -> Vec<(Op, u32)> {
    let own = Vec::from_iter(function.ops_of_line(line));
    if !own.is_empty() {
        return own;
    }
    let inlined = |op: Op| {
        let mut positions = function.notes.positions.get(&op)?.iter();
        let source = function.source.as_deref();
        let call = positions.find(|at| at.line == line && is_source(source, &at.file))?;
        Some((op, call.column))
    };
    function.ops().filter_map(inlined).collect()
}

fn candidates(code: &Code, cfg: &Cfg, ops: &[(Op, u32)]) -> Vec<Candidate> {
    let loops = cfg.loops();
    let rank_of = |&id: &LoopId| {
        let all = || loops.nodes(id).iter().flat_map(|&node| code.ir.ops(cfg.block(node)));
        let accesses = all().filter_map(|op| code.meaning.effects[op].access());
        let width = accesses.map(|access| access.location.size.lower_bound()).max().unwrap_or(0);
        LoopRank { depth: loops.depth(id), width, size: all().count() }
    };
    let mut ranks = FxHashMap::default();
    let candidate = |&(op, column): &(Op, u32)| {
        let node = code.ir.block_of(op).and_then(|block| cfg.node(block));
        let innermost = node.and_then(|node| loops.innermost(node));
        let rank = innermost.map(|id| *ranks.entry(id).or_insert_with_key(rank_of));
        Candidate { op, column, node, innermost, rank: rank.unwrap_or_default() }
    };
    ops.iter().map(candidate).collect()
}
