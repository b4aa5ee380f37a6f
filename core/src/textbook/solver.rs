//! The worklist algorithm, for problems whose transfer functions are `gen ∪ (x − kill)`.
//!
//! Facts flow into a block from its neighbours on one side, where they are *met*, and out of it on
//! the other side, as its *result*. Every result starts at the top of the lattice and only descends,
//! so the algorithm ends, at the same fixed point in any order.

use std::collections::VecDeque;

use super::{Limit, Order, Set};
use crate::graph::{Graph, Node};

/// Which way facts flow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// From the start of a block to its end, and on to its successors.
    Forward,
    /// From its end to its start, and on to its predecessors.
    Backward,
}

impl Direction {
    /// The blocks whose results `node` meets.
    pub fn sources(self, graph: &Graph, node: Node) -> &[Node] {
        match self {
            Self::Forward => graph.predecessors(node),
            Self::Backward => graph.successors(node),
        }
    }

    /// The blocks that meet the result of `node`.
    pub fn targets(self, graph: &Graph, node: Node) -> &[Node] {
        match self {
            Self::Forward => graph.successors(node),
            Self::Backward => graph.predecessors(node),
        }
    }
}

/// How facts combine where paths join.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meet {
    /// A fact holds if it does on some path.
    Union,
    /// A fact holds if it does on every path.
    Intersection,
}

/// The part of the equations that belongs to one block.
#[derive(Clone, Debug)]
pub struct Transfer {
    /// What is met together with the results of its neighbours. It is the top of the lattice, which
    /// changes nothing, except at a boundary such as the entry.
    pub boundary: Set,
    /// What the block makes true.
    pub generated: Set,
    /// What it makes false.
    pub killed: Set,
}

/// A system of data-flow equations.
#[derive(Clone, Debug)]
pub struct Problem {
    /// Which way facts flow.
    pub direction: Direction,
    /// How they combine.
    pub meet: Meet,
    /// The set that every result starts as.
    pub top: Set,
    /// The equations of each block.
    pub transfers: Vec<Transfer>,
}

/// One step: a block is taken from the worklist, and its sets are computed again.
#[derive(Clone, Debug)]
pub struct Visit {
    /// The block.
    pub node: Node,
    /// What flows into it.
    pub met: Set,
    /// What flows out of it.
    pub result: Set,
    /// The blocks that joined the worklist because that changed.
    pub queued: Vec<Node>,
}

/// A problem, and the steps that solved it.
#[derive(Clone, Debug)]
pub struct Solution {
    /// The equations.
    pub problem: Problem,
    /// The steps.
    pub visits: Vec<Visit>,
    first_worklist: Vec<Node>,
}

/// How things stand between two steps.
pub struct State<'a> {
    /// The set at the start of each block.
    pub ins: Vec<&'a Set>,
    /// The set at its end.
    pub outs: Vec<&'a Set>,
    /// The blocks that are still to be visited, the next one first.
    pub worklist: VecDeque<Node>,
}

impl Problem {
    /// One over so many facts, in which no block does anything yet.
    pub(super) fn new(graph: &Graph, direction: Direction, meet: Meet, facts: usize) -> Self {
        let empty = Set::with_capacity(facts);
        let mut top = empty.clone();
        top.set_range(.., meet == Meet::Intersection);
        let transfer = Transfer { boundary: top.clone(), generated: empty.clone(), killed: empty };
        Self { direction, meet, top, transfers: vec![transfer; graph.len()] }
    }

    /// Finds the fixed point. The worklist is a queue, which starts with every block in `order`.
    pub fn solve(self, graph: &Graph, order: Order) -> Result<Solution, Limit> {
        let first_worklist = blocks_in(order, graph);
        let mut worklist = VecDeque::from(first_worklist.clone());
        let mut is_listed = vec![true; graph.len()];
        let mut results = vec![self.top.clone(); graph.len()];
        let mut visits = Vec::new();

        while let Some(node) = worklist.pop_front() {
            is_listed[node] = false;
            let Transfer { boundary, generated, killed } = &self.transfers[node];

            let mut met = boundary.clone();
            for &source in self.direction.sources(graph, node) {
                match self.meet {
                    Meet::Union => met.union_with(&results[source]),
                    Meet::Intersection => met.intersect_with(&results[source]),
                }
            }
            let mut result = met.clone();
            result.difference_with(killed);
            result.union_with(generated);

            let mut queued = Vec::new();
            if result != results[node] {
                results[node].clone_from(&result);
                for &target in self.direction.targets(graph, node) {
                    if !is_listed[target] {
                        is_listed[target] = true;
                        worklist.push_back(target);
                        queued.push(target);
                    }
                }
            }
            visits.push(Visit { node, met, result, queued });
            Limit::STEPS.check(visits.len())?;
        }
        Ok(Solution { problem: self, visits, first_worklist })
    }
}

fn blocks_in(order: Order, graph: &Graph) -> Vec<Node> {
    match order {
        Order::ReversePostorder => graph.reverse_postorder(),
        Order::Postorder => graph.reverse_postorder().into_iter().rev().collect(),
        _ => graph.nodes().collect(),
    }
}

impl Solution {
    /// How things stand after so many steps.
    pub fn after(&self, steps: usize) -> State<'_> {
        let Problem { direction, top, transfers, .. } = &self.problem;
        let mut met = Vec::from_iter(transfers.iter().map(|transfer| &transfer.boundary));
        let mut results = vec![top; transfers.len()];
        let mut worklist = VecDeque::from(self.first_worklist.clone());
        for visit in self.visits.iter().take(steps) {
            (met[visit.node], results[visit.node]) = (&visit.met, &visit.result);
            worklist.pop_front();
            worklist.extend(&visit.queued);
        }
        match direction {
            Direction::Forward => State { ins: met, outs: results, worklist },
            Direction::Backward => State { ins: results, outs: met, worklist },
        }
    }

    /// How things stand at the end.
    pub fn fixed_point(&self) -> State<'_> {
        self.after(self.visits.len())
    }
}
