//! Live variables: those that some path from here reads before it writes them.
//!
//! ```text
//! out(B) = ⋃ in(S), over the successors S of B, and what their phis take from B
//! in(B)  = use(B) ∪ (out(B) − def(B))
//! ```

use super::solver::{Direction, Meet, Problem, Solution};
use super::{Limit, Order, Procedure, Set, Statement};

/// Solves the equations. The facts are the procedure's variables.
pub fn solve(procedure: &Procedure, order: Order) -> Result<Solution, Limit> {
    let Procedure { graph, blocks, variables, .. } = procedure;
    Limit::VARIABLES.check(variables.len())?;
    let mut problem = Problem::new(graph, Direction::Backward, Meet::Union, variables.len());
    for (block, transfer) in blocks.iter().zip(&mut problem.transfers) {
        transfer.boundary.extend(block.passed.iter().copied());
        for statement in block.statements.iter().rev() {
            step_back(&mut transfer.generated, statement);
            transfer.killed.extend(statement.defines.iter().copied());
        }
    }
    problem.solve(graph, order)
}

/// Turns what is live after a statement into what is live before it.
pub fn step_back(live: &mut Set, statement: &Statement) {
    for &defined in &statement.defines {
        live.remove(defined);
    }
    live.extend(statement.uses.iter().copied());
}
