//! Reaching definitions: those from which some path leads here with no other definition of the same
//! variable on it.
//!
//! ```text
//! in(B)  = ⋃ out(P), over the predecessors P of B
//! out(B) = gen(B) ∪ (in(B) − kill(B))
//! ```

use super::solver::{Direction, Meet, Problem, Solution};
use super::{Limit, Order, Procedure, Set, Statement, Variable};
use crate::graph::Node;
use crate::text::Span;

/// A statement's write of one variable.
#[derive(Clone, Copy, Debug)]
pub struct Assignment {
    /// The variable.
    pub variable: Variable,
    /// The statement's block.
    pub node: Node,
    /// Where the statement is written.
    pub span: Span,
}

/// The definitions of a procedure.
pub struct Definitions {
    /// Each one, in written order.
    pub all: Vec<Assignment>,
    of_variable: Vec<Set>,
}

/// Solves the equations. The facts are the definitions that it returns.
pub fn solve(procedure: &Procedure, order: Order) -> Result<(Definitions, Solution), Limit> {
    let (graph, definitions) = (&procedure.graph, Definitions::of(procedure)?);
    let mut problem = Problem::new(graph, Direction::Forward, Meet::Union, definitions.all.len());
    for (number, definition) in definitions.all.iter().enumerate() {
        let transfer = &mut problem.transfers[definition.node];
        definitions.step_over(&mut transfer.generated, number);
        transfer.killed.union_with(&definitions.of_variable[definition.variable]);
        transfer.killed.remove(number);
    }
    Ok((definitions, problem.solve(graph, order)?))
}

impl Definitions {
    /// The use-def chains: each use of a variable, with the definitions of it that reach the use.
    pub fn chains<'a>(
        &self,
        procedure: &'a Procedure,
        solution: &Solution,
    ) -> Vec<(&'a Statement, Set)> {
        let (mut chains, mut numbers) = (Vec::new(), 0..);
        for (block, reaching_in) in procedure.blocks.iter().zip(solution.fixed_point().ins) {
            let mut reaching = reaching_in.clone();
            for statement in &block.statements {
                for &used in &statement.uses {
                    chains.push((statement, &reaching & &self.of_variable[used]));
                }
                for number in numbers.by_ref().take(statement.defines.len()) {
                    self.step_over(&mut reaching, number);
                }
            }
        }
        chains
    }

    /// Turns what reaches a definition into what reaches the point after it.
    fn step_over(&self, reaching: &mut Set, number: usize) {
        reaching.difference_with(&self.of_variable[self.all[number].variable]);
        reaching.insert(number);
    }

    fn of(procedure: &Procedure) -> Result<Self, Limit> {
        let (mut all, mut of_variable) = (Vec::new(), vec![Set::new(); procedure.variables.len()]);
        for (node, statement) in procedure.statements() {
            for &variable in &statement.defines {
                of_variable[variable].grow_and_insert(all.len());
                all.push(Assignment { variable, node, span: statement.span });
                Limit::DEFINITIONS.check(all.len())?;
            }
        }
        Ok(Self { all, of_variable })
    }
}
