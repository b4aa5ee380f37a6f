//! Available expressions: those that every path from the entry has computed, with no write of
//! their variables since.
//!
//! ```text
//! in(entry) = ∅
//! in(B)     = ⋂ out(P), over the predecessors P of B
//! out(B)    = gen(B) ∪ (in(B) − kill(B))
//! ```

mod expressions;

pub use self::expressions::{Expression, Expressions, Operator, Term};
use super::solver::{Direction, Meet, Problem, Solution};
use super::{Limit, Order, Procedure, Set, Statement};

/// Solves the equations. The facts are the expressions that it returns.
pub fn solve(procedure: &Procedure, order: Order) -> Result<(Expressions, Solution), Limit> {
    let (graph, expressions) = (&procedure.graph, Expressions::of(procedure)?);
    let facts = expressions.all.len();
    let mut problem = Problem::new(graph, Direction::Forward, Meet::Intersection, facts);
    for (block, transfer) in procedure.blocks.iter().zip(&mut problem.transfers) {
        for statement in &block.statements {
            expressions.step_over(&mut transfer.generated, statement);
            for &written in &statement.defines {
                transfer.killed.union_with(expressions.mentioning(written));
            }
        }
        transfer.killed.difference_with(&transfer.generated);
    }
    if let Some(entry) = problem.transfers.first_mut() {
        entry.boundary.clear();
    }
    Ok((expressions, problem.solve(graph, order)?))
}

impl Expressions {
    /// Each statement that computes an expression which is available already, with that expression.
    pub fn redundant<'a>(
        &self,
        procedure: &'a Procedure,
        solution: &Solution,
    ) -> Vec<(&'a Statement, usize)> {
        let mut redundant = Vec::new();
        for (block, available_in) in procedure.blocks.iter().zip(solution.fixed_point().ins) {
            let mut available = available_in.clone();
            for statement in &block.statements {
                let again = self.computed(statement).filter(|&it| available.contains(it));
                redundant.extend(again.map(|expression| (statement, expression)));
                self.step_over(&mut available, statement);
            }
        }
        redundant
    }

    /// Turns what is available before a statement into what is available after it.
    fn step_over(&self, available: &mut Set, statement: &Statement) {
        available.extend(self.computed(statement));
        for &written in &statement.defines {
            available.difference_with(self.mentioning(written));
        }
    }
}
