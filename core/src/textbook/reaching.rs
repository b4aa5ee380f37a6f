//! Reaching definitions: those from which some path leads here with no other definition of the same
//! variable on it.
//!
//! ```text
//! in(B)  = ⋃ out(P), over the predecessors P of B
//! out(B) = gen(B) ∪ (in(B) − kill(B))
//! ```

use super::solver::{Direction, Meet, Problem, Solution};
use super::{Limit, Order, Procedure, Set, Variable};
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

/// Solves the equations. The facts are the definitions that it returns, which are in written order.
pub fn solve(procedure: &Procedure, order: Order) -> Result<(Vec<Assignment>, Solution), Limit> {
    let definitions = Vec::from_iter(procedure.statements().flat_map(|(node, statement)| {
        statement.defines.iter().map(move |&variable| Assignment {
            variable,
            node,
            span: statement.span,
        })
    }));
    Limit::DEFINITIONS.check(definitions.len())?;
    let mut of_variable = vec![Set::new(); procedure.variables.len()];
    for (number, definition) in definitions.iter().enumerate() {
        of_variable[definition.variable].grow_and_insert(number);
    }

    let graph = &procedure.graph;
    let mut problem = Problem::new(graph, Direction::Forward, Meet::Union, definitions.len());
    for (number, definition) in definitions.iter().enumerate() {
        let transfer = &mut problem.transfers[definition.node];
        transfer.killed.union_with(&of_variable[definition.variable]);
        transfer.killed.remove(number);
        transfer.generated.difference_with(&of_variable[definition.variable]);
        transfer.generated.insert(number);
    }
    Ok((definitions, problem.solve(graph, order)?))
}
