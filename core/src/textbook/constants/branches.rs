//! What a branch depends on, and where it can lead.

use super::Lattice;
use crate::graph::Node;
use crate::interpreter::Integer;
use crate::ir::meaning::Destination;
use crate::ir::{Code, Condition, Op, Value};
use crate::textbook::Procedure;

/// The value that alone decides which edge an operation takes.
///
/// That is the first operand of a branch, of a structured `if`, and of the test of a `while`. The
/// test of a counted loop is not written, so there is none.
pub(super) fn selector(procedure: &Procedure, op: Op) -> Option<Value> {
    let (flat, Code { ir, meaning, .. }) = (&procedure.code.ir, &*procedure.written);
    let first = flat.operands(op).next().filter(|_| flat.edges(op).len() > 1)?;
    if !ir.edges(op).is_empty() {
        return Some(first);
    }
    if let Some(flow) = meaning.flows.get(&op) {
        return (!flow.repeats && ir.operands(op).len() == 1).then_some(first);
    }
    let region = ir.region_of(ir.block_of(op)?)?;
    let mut jumps = meaning.flows.get(&ir.owner(region))?.jumps.iter();
    let if_true = jumps.find(|jump| jump.from == op && jump.condition == Condition::True)?;
    (if_true.to != Destination::Region(region)).then_some(first)
}

/// The blocks that a terminator can lead to, given what it branches on.
pub(super) fn targets(procedure: &Procedure, op: Op, selector: Lattice) -> Vec<Node> {
    let Code { ir, text, .. } = &*procedure.code;
    let mut edges = ir.edges(op).to_vec();
    if let Lattice::Constant(selector) = selector {
        let holds = |condition| match condition {
            Condition::True if selector.bits == 1 => Some(selector.number != 0),
            Condition::False if selector.bits == 1 => Some(selector.number == 0),
            Condition::Case(span) => {
                Some(Integer::new(span.of(text).parse().ok()?, selector.bits)? == selector)
            }
            Condition::Default => Some(false),
            _ => None,
        };
        let verdicts: Option<Vec<bool>> =
            edges.iter().map(|&edge| holds(ir.condition(edge))).collect();
        match verdicts.map(|verdicts| verdicts.iter().position(|&holds| holds)) {
            Some(Some(taken)) => edges = vec![edges[taken]],
            Some(None) => edges.retain(|&edge| ir.condition(edge) == Condition::Default),
            None => {}
        }
    }
    edges.into_iter().filter_map(|edge| procedure.node(ir.target(edge))).collect()
}
