//! Live variables: those that some path from here reads before it writes them.
//!
//! ```text
//! out(B) = ⋃ in(S), over the successors S of B, and what their phis take from B
//! in(B)  = use(B) ∪ (out(B) − def(B))
//! ```

use super::solver::{Direction, Meet, Problem, Solution};
use super::{BasicBlock, Limit, Order, Procedure, Set, Statement};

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

/// Calls `visit` with each statement of a block, from the last, and with what is live after it.
pub fn scan<'a>(block: &'a BasicBlock, live_out: &Set, mut visit: impl FnMut(&'a Statement, &Set)) {
    let mut live = live_out.clone();
    for statement in block.statements.iter().rev() {
        visit(statement, &live);
        step_back(&mut live, statement);
    }
}

/// The operations that define only variables which are dead after them.
pub fn dead_definitions<'a>(procedure: &'a Procedure, solution: &Solution) -> Vec<&'a Statement> {
    let mut dead = Vec::new();
    for (block, live_out) in procedure.blocks.iter().zip(solution.fixed_point().outs) {
        scan(block, live_out, |statement, live| {
            let Statement { op, defines, .. } = statement;
            if op.is_some() && !defines.is_empty() && !defines.iter().any(|&it| live.contains(it)) {
                dead.push(statement);
            }
        });
    }
    dead
}

/// Turns what is live after a statement into what is live before it.
fn step_back(live: &mut Set, statement: &Statement) {
    for &defined in &statement.defines {
        live.remove(defined);
    }
    live.extend(statement.uses.iter().copied());
}
