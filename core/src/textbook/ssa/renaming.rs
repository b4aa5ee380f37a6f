//! Renaming, with a stack of versions for each variable.

use super::Phi;
use crate::graph::Node;
use crate::ir::Op;
use crate::textbook::{Procedure, Variable};

/// One of a variable's names in SSA.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Version {
    /// The variable.
    pub variable: Variable,
    /// From 1. Version 0 is the undefined value that it has before any store.
    pub number: usize,
}

/// One step: a block is renamed. The steps follow the dominator tree in preorder.
#[derive(Clone, Debug)]
pub struct Renaming {
    /// The block.
    pub node: Node,
    /// The versions that it pushes on the stacks: those of its phis, and then of its stores.
    pub pushed: Vec<Version>,
    /// Each of its loads, with the version that it reads.
    pub loads: Vec<(Op, Version)>,
    /// Each of its stores, with the version that it defines.
    pub stores: Vec<(Op, Version)>,
}

struct Stacks {
    stacks: Vec<Vec<usize>>,
    counters: Vec<usize>,
}

impl Stacks {
    fn push(&mut self, variable: Variable) -> Version {
        self.counters[variable] += 1;
        self.stacks[variable].push(self.counters[variable]);
        self.top(variable)
    }

    fn top(&self, variable: Variable) -> Version {
        Version { variable, number: self.stacks[variable].last().copied().unwrap_or(0) }
    }
}

pub(super) fn rename(procedure: &Procedure, phis: &mut [Phi]) -> Vec<Renaming> {
    let Procedure { graph, dominators, blocks, variables, .. } = procedure;
    let mut phis_of = vec![Vec::new(); graph.len()];
    for (index, phi) in phis.iter().enumerate() {
        phis_of[phi.node].push(index);
    }
    let mut names =
        Stacks { stacks: vec![Vec::new(); variables.len()], counters: vec![0; variables.len()] };
    let mut steps = Vec::<Renaming>::new();
    // The steps of the blocks from the root down to the current one.
    let mut path = Vec::<usize>::new();

    for &node in dominators.preorder() {
        for finished in path.drain(dominators.depth(node)..) {
            for version in &steps[finished].pushed {
                names.stacks[version.variable].pop();
            }
        }
        let mut step = Renaming { node, pushed: Vec::new(), loads: Vec::new(), stores: Vec::new() };
        for &phi in &phis_of[node] {
            phis[phi].result = names.push(phis[phi].result.variable);
            step.pushed.push(phis[phi].result);
        }
        for statement in &blocks[node].statements {
            let Some(op) = statement.op else { continue };
            for &variable in &statement.uses {
                step.loads.push((op, names.top(variable)));
            }
            for &variable in &statement.defines {
                let version = names.push(variable);
                step.stores.push((op, version));
                step.pushed.push(version);
            }
        }
        for &phi in graph.successors(node).iter().flat_map(|&successor| &phis_of[successor]) {
            phis[phi].operands.push((node, names.top(phis[phi].result.variable)));
        }
        path.push(steps.len());
        steps.push(step);
    }
    steps
}
