//! Placing phis, in the iterated dominance frontier of each variable's definitions.

use std::collections::VecDeque;
use std::ops::Range;

use super::Version;
use crate::graph::Node;
use crate::textbook::{Limit, Order, Procedure, Set, Variable, liveness};

/// A phi of one variable, at the start of a block.
#[derive(Clone, Debug)]
pub struct Phi {
    /// The version that it defines. Its number is 0 until it is renamed.
    pub result: Version,
    /// Its block.
    pub node: Node,
    /// The version that it takes from each predecessor, in the order in which those are renamed.
    pub operands: Vec<(Node, Version)>,
}

/// One step: a block that defines a variable is taken from the worklist.
#[derive(Clone, Debug)]
pub struct Placement {
    /// The variable.
    pub variable: Variable,
    /// The block.
    pub node: Node,
    /// The phis that its frontier gets, by their places among all.
    pub placed: Range<usize>,
    /// The blocks that joined the worklist, since they now define the variable.
    pub queued: Vec<Node>,
    /// The first block of its frontier that gets no phi because the variable is dead there.
    pub pruned: Option<Node>,
}

pub(super) fn place(
    procedure: &Procedure,
    frontiers: &[Vec<Node>],
) -> Result<(Vec<Phi>, Vec<Placement>), Limit> {
    let liveness = liveness::solve(procedure, Order::Postorder)?;
    let live_in = liveness.fixed_point().ins;
    let no_blocks = Set::with_capacity(procedure.graph.len());
    let mut defining_blocks = vec![no_blocks.clone(); procedure.variables.len()];
    for (node, statement) in procedure.statements() {
        for &variable in &statement.defines {
            defining_blocks[variable].insert(node);
        }
    }

    let (mut phis, mut steps, mut operands) = (Vec::new(), Vec::new(), 0);
    for (variable, mut defining) in defining_blocks.into_iter().enumerate() {
        let mut has_phi = no_blocks.clone();
        let mut worklist = VecDeque::from_iter(defining.ones());
        while let Some(node) = worklist.pop_front() {
            let (first, mut queued, mut pruned) = (phis.len(), Vec::new(), None);
            for &join in &frontiers[node] {
                if !live_in[join].contains(variable) {
                    pruned.get_or_insert(join);
                } else if !has_phi.put(join) {
                    phis.push(Phi {
                        result: Version { variable, number: 0 },
                        node: join,
                        operands: Vec::new(),
                    });
                    operands += procedure.graph.predecessors(join).len();
                    if !defining.put(join) {
                        worklist.push_back(join);
                        queued.push(join);
                    }
                }
            }
            steps.push(Placement { variable, node, placed: first..phis.len(), queued, pruned });
            Limit::PHI_OPERANDS.check(operands)?;
            Limit::STEPS.check(steps.len())?;
        }
    }
    Ok((phis, steps))
}
