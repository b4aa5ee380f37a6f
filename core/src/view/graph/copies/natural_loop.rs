//! What can be seen of one loop in the IR.

use crate::analysis::Cfg;
use crate::graph::{LoopId, Node};
use crate::ir::meaning::{Arithmetic, Origin};
use crate::ir::{LoopNote, Op, SourcePosition, Value};
use crate::view::graph::FunctionContext;

/// How many blocks are searched between one loop and the next. The vectoriser leaves a dozen.
const BETWEEN: usize = 32;
/// How many phis a value passes on its way from one loop into the next.
const PHIS_BETWEEN: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct NaturalLoop<'a> {
    pub function: FunctionContext<'a>,
    pub cfg: &'a Cfg,
    pub id: LoopId,
}

/// An integer phi of a header, to which each iteration adds the same value.
pub(super) struct Counter {
    pub value: Value,
    pub starts_at_zero: bool,
    /// What is added, if that is a constant.
    pub step: Option<i128>,
}

impl<'a> NaturalLoop<'a> {
    pub fn header(self) -> Node {
        self.cfg.loops().header(self.id)
    }

    pub fn contains(self, node: Node) -> bool {
        self.cfg.loops().contains(self.id, node)
    }

    /// Its blocks, without those of the loops in it.
    pub fn own_nodes(self) -> impl Iterator<Item = Node> {
        let loops = self.cfg.loops();
        let nodes = loops.nodes(self.id).iter().copied();
        nodes.filter(move |&node| loops.innermost(node) == Some(self.id))
    }

    pub fn own_ops(self) -> impl Iterator<Item = Op> {
        self.own_nodes().flat_map(move |node| self.function.ir().ops(self.cfg.block(node)))
    }

    pub fn terminator(self, node: Node) -> Option<Op> {
        self.function.ir().terminator(self.cfg.block(node))
    }

    /// The branches back to its header.
    pub fn latches(self) -> impl Iterator<Item = Op> {
        let sources = self.cfg.graph().predecessors(self.header()).iter().copied();
        sources.filter(move |&node| self.contains(node)).filter_map(move |it| self.terminator(it))
    }

    pub fn note(self) -> Option<&'a LoopNote> {
        self.latches().find_map(|latch| self.function.notes().loops.get(&latch))
    }

    pub fn has(self, property: &str) -> bool {
        self.note().is_some_and(|note| note.properties.iter().any(|it| it == property))
    }

    pub fn positions(self, op: Op) -> &'a [SourcePosition] {
        self.function.notes().positions.get(&op).map_or(&[], Vec::as_slice)
    }

    pub fn origin(self, value: Value) -> &'a Origin {
        &self.function.code().meaning.origins[value]
    }

    pub fn counters(self) -> impl Iterator<Item = Counter> {
        let ops = self.function.ir().ops(self.cfg.block(self.header()));
        ops.filter_map(move |op| self.counter(op))
    }

    fn counter(self, phi: Op) -> Option<Counter> {
        let (incoming, result) = (self.function.code().phi(phi)?, self.function.ir().result(phi)?);
        let is_inside = |block| self.cfg.node(block).is_some_and(|node| self.contains(node));
        let &(_, next) = incoming.iter().find(|&&(block, _)| is_inside(block))?;
        let step = match *self.origin(next) {
            Origin::Arithmetic(Arithmetic::Add, left, right, _) if left == result => right,
            Origin::Arithmetic(Arithmetic::Add, left, right, _) if right == result => left,
            _ => return None,
        };
        let mut starts = incoming.iter().filter(|&&(block, _)| !is_inside(block));
        Some(Counter {
            value: result,
            starts_at_zero: starts.all(|&(_, start)| *self.origin(start) == Origin::Integer(0)),
            step: if let Origin::Integer(step) = *self.origin(step) { Some(step) } else { None },
        })
    }

    /// Whether one of its phis starts with a value that another loop computes.
    pub fn resumes(self, other: Self) -> bool {
        let (code, ir) = (self.function.code(), self.function.ir());
        let node = |op| self.cfg.node(ir.block_of(op)?);
        let mut ops = Vec::from_iter(ir.ops(self.cfg.block(self.header())));
        for _ in 0..PHIS_BETWEEN {
            let incoming = ops.iter().filter_map(|&op| code.phi(op)).flatten();
            ops = incoming.filter_map(|&(_, value)| ir.defining_op(value)).take(BETWEEN).collect();
            ops.retain(|&op| node(op).is_some_and(|node| !self.contains(node)));
            if ops.iter().filter_map(|&op| node(op)).any(|node| other.contains(node)) {
                return true;
            }
        }
        false
    }

    /// The loops beside it that control can enter next, the nearest first.
    pub fn next_loops(self) -> Vec<LoopId> {
        let (graph, loops) = (self.cfg.graph(), self.cfg.loops());
        let around = loops.parent(self.id);
        let exits = self.own_nodes().flat_map(|node| graph.successors(node)).copied();
        let mut reached = Vec::from_iter(exits.filter(|&node| !self.contains(node)).take(BETWEEN));
        let (mut next, mut done) = (Vec::new(), 0);
        while let Some(&node) = reached.get(done).filter(|_| done < BETWEEN) {
            done += 1;
            match loops.headed_by(node) {
                Some(id) if loops.parent(id) == around => next.push(id),
                None if loops.innermost(node) == around => {
                    let onward = graph.successors(node).iter().take(BETWEEN).copied();
                    reached.extend(Vec::from_iter(onward.filter(|it| !reached.contains(it))));
                }
                _ => {}
            }
        }
        next
    }
}
