//! Dominators by iteration: the blocks that every path from the entry to a block goes through.
//!
//! ```text
//! dom(entry) = {entry}
//! dom(B)     = {B} ∪ ⋂ dom(P), over the predecessors P of B
//! ```

use super::solver::{Direction, Meet, Problem, Solution};
use super::{Limit, Order};
use crate::graph::Graph;

/// Solves the equations. The facts are the blocks, and `dom(B)` is the set at the end of `B`.
pub fn solve(graph: &Graph, order: Order) -> Result<Solution, Limit> {
    let mut problem = Problem::new(graph, Direction::Forward, Meet::Intersection, graph.len());
    for (node, transfer) in problem.transfers.iter_mut().enumerate() {
        transfer.generated.insert(node);
    }
    if let Some(entry) = problem.transfers.first_mut() {
        entry.boundary.clear();
    }
    problem.solve(graph, order)
}
