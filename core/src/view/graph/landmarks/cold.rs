//! The paths of errors, panics and unwinding.
//!
//! A block is cold if every way to it unwinds, takes a branch that is marked as unlikely, or enters
//! code from which the function can neither return nor go round a loop.

use super::level::{Group, Level};
use super::{Landmarks, Origin, Unit};
use crate::analysis::Cfg;
use crate::graph::{DepthFirst, Graph, Node};
use crate::ir::Condition;
use crate::view::graph::FunctionContext;

/// The terminators after which a function does not return to its caller as usual.
const DEAD_ENDS: [&str; 8] = [
    "unreachable",
    "resume",
    "llvm.unreachable",
    "llvm.resume",
    "OpUnreachable",
    "ud2",
    "brk",
    "unimp",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Warmth {
    /// It is cold, and so is all that follows it.
    Final,
    /// It is cold, and leads back to warm code.
    Detour,
    Warm,
}

pub(super) fn warmths(context: FunctionContext, cfg: &Cfg) -> Vec<Warmth> {
    let (ir, graph) = (context.ir(), cfg.graph());
    let is_doomed = doomed(context, cfg);
    let usual_successors = |from: Node| {
        let edges = ir.edges_from(cfg.block(from)).iter().copied().filter(|edge| {
            ir.condition(*edge) != Condition::Unwind && !context.notes().unlikely.contains(edge)
        });
        let is_doomed = &is_doomed;
        let targets = edges.filter_map(|edge| cfg.node(ir.target(edge)));
        targets.filter(move |&to| is_doomed[from] || !is_doomed[to])
    };
    let usual = Graph::from_successors(graph.nodes().map(usual_successors));
    let warm = DepthFirst::new(&usual, [0]).preorder;
    let reversed =
        Graph::from_successors(graph.nodes().map(|node| graph.predecessors(node).iter().copied()));

    let mut warmths = vec![Warmth::Final; graph.len()];
    for node in DepthFirst::new(&reversed, warm.iter().copied()).preorder {
        warmths[node] = Warmth::Detour;
    }
    warm.into_iter().for_each(|node| warmths[node] = Warmth::Warm);
    warmths
}

/// Whether all paths from each block come to a dead end.
fn doomed(context: FunctionContext, cfg: &Cfg) -> Vec<bool> {
    let (ir, graph) = (context.ir(), cfg.graph());
    let is_dead_end = |&node: &Node| {
        let last = ir.ops(cfg.block(node)).next_back();
        graph.successors(node).is_empty()
            && last.is_some_and(|op| DEAD_ENDS.contains(&ir.op_name(op)))
    };
    let mut ways_on = Vec::from_iter(graph.nodes().map(|node| graph.successors(node).len()));
    let mut is_doomed = vec![false; graph.len()];
    let mut pending = Vec::from_iter(graph.nodes().filter(is_dead_end));
    while let Some(node) = pending.pop() {
        is_doomed[node] = true;
        for &from in graph.predecessors(node) {
            ways_on[from] -= 1;
            if ways_on[from] == 0 {
                pending.push(from);
            }
        }
    }
    is_doomed
}

/// Each detour of a level, and one group of all the cold code that does not come back.
pub(super) fn find(landmarks: &Landmarks, level: &Level) -> Vec<Group> {
    let warmth = |unit: Unit| landmarks.census(unit).warmth;
    if warmth(level.units[0]) != Warmth::Warm {
        return Vec::new();
    }
    let is_detour = |unit| warmth(unit) == Warmth::Detour;
    let mut groups =
        level.grow(|unit| is_detour(unit).then_some(Origin::Cold), |unit, _| is_detour(unit));
    let members =
        Vec::from_iter((1..level.outside()).filter(|&at| warmth(level.units[at]) == Warmth::Final));
    if !members.is_empty() {
        groups.push(Group { origin: Origin::Cold, members });
    }
    groups
}
