//! Register allocation by graph colouring, after Chaitin, with Briggs's optimism.
//!
//! 1. *Build.* Two variables interfere if one is defined where the other is live.
//! 2. *Simplify.* A variable with fewer than k neighbours can always be coloured, so it leaves the
//!    graph for a stack. If there is none, the one that is cheapest to spill goes.
//! 3. *Select.* Each comes back with the lowest register that none of its neighbours has. One for
//!    which there is none is spilled.
//!
//! Each variable is one live range, and all registers are alike. It does not coalesce, and it stops
//! before the spill code is written.

use super::solver::Solution;
use super::{Limit, Order, Procedure, Set, Variable, liveness};
use crate::graph::{Loops, Node};

/// A loop is taken to run so many times.
const TRIPS: u64 = 10;

/// One step.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Decision {
    /// A block is scanned backwards.
    Build {
        /// The block.
        node: Node,
        /// The new edges, each as the variable that is defined and the one that is live.
        edges: Vec<(Variable, Variable)>,
    },
    /// A variable goes on the stack. With k neighbours or more, it may have to be spilled.
    Simplify {
        /// The variable.
        variable: Variable,
        /// How many neighbours it has left.
        degree: usize,
    },
    /// A variable comes off the stack.
    Select {
        /// The variable.
        variable: Variable,
        /// Its register, from 0, unless it is spilled.
        register: Option<usize>,
    },
}

/// The registers of a procedure's variables, and the steps that chose them.
pub struct Allocation {
    /// What the live ranges follow from.
    pub liveness: Solution,
    /// The interference graph: the neighbours of each variable.
    pub neighbours: Vec<Set>,
    /// What it costs to spill each: its uses and definitions, weighted by their loops.
    pub costs: Vec<u64>,
    /// The register of each, unless it is spilled.
    pub registers: Vec<Option<usize>>,
    /// The steps.
    pub steps: Vec<Decision>,
}

/// Allocates `k` registers.
pub fn allocate(procedure: &Procedure, k: usize) -> Result<Allocation, Limit> {
    let count = procedure.variables.len();
    Limit::LIVE_RANGES.check(count)?;
    let mut allocation = Allocation {
        liveness: liveness::solve(procedure, Order::Postorder)?,
        neighbours: vec![Set::with_capacity(count); count],
        costs: spill_costs(procedure),
        registers: vec![None; count],
        steps: Vec::new(),
    };
    allocation.build(procedure);
    let stack = allocation.simplify(k);
    allocation.select(stack, k);
    Ok(allocation)
}

impl Allocation {
    fn build(&mut self, procedure: &Procedure) {
        let live_out = self.liveness.fixed_point().outs;
        for (node, block) in procedure.blocks.iter().enumerate() {
            let mut edges = Vec::new();
            liveness::scan(block, live_out[node], |statement, live| {
                for &defined in &statement.defines {
                    for other in live.ones().filter(|&other| other != defined) {
                        if !self.neighbours[defined].put(other) {
                            self.neighbours[other].insert(defined);
                            edges.push((defined, other));
                        }
                    }
                }
            });
            self.steps.push(Decision::Build { node, edges });
        }
    }

    fn simplify(&mut self, k: usize) -> Vec<Variable> {
        let mut degrees = Vec::from_iter(self.neighbours.iter().map(|set| set.count_ones(..)));
        let mut remaining = Vec::from_iter(0..degrees.len());
        let mut stack = Vec::new();
        loop {
            let price = |variable: Variable| self.costs[variable] as f64 / degrees[variable] as f64;
            let trivial = remaining.iter().find(|&&variable| degrees[variable] < k);
            let cheapest = || remaining.iter().min_by(|&&a, &&b| price(a).total_cmp(&price(b)));
            let Some(&variable) = trivial.or_else(cheapest) else { return stack };

            self.steps.push(Decision::Simplify { variable, degree: degrees[variable] });
            remaining.retain(|&other| other != variable);
            for neighbour in self.neighbours[variable].ones() {
                degrees[neighbour] -= 1;
            }
            stack.push(variable);
        }
    }

    fn select(&mut self, mut stack: Vec<Variable>, k: usize) {
        while let Some(variable) = stack.pop() {
            let taken = Set::from_iter(
                self.neighbours[variable].ones().filter_map(|it| self.registers[it]),
            );
            let register = (0..k).find(|&register| !taken.contains(register));
            self.registers[variable] = register;
            self.steps.push(Decision::Select { variable, register });
        }
    }
}

fn spill_costs(procedure: &Procedure) -> Vec<u64> {
    let loops = Loops::new(&procedure.graph, &procedure.dominators);
    let mut costs = vec![0_u64; procedure.variables.len()];
    for (node, block) in procedure.blocks.iter().enumerate() {
        let depth = std::iter::successors(loops.innermost(node), |&id| loops.parent(id)).count();
        let weight = TRIPS.saturating_pow(depth as u32);
        let named = block.statements.iter().flat_map(|it| it.uses.iter().chain(&it.defines));
        for &variable in named.chain(&block.passed) {
            costs[variable] = costs[variable].saturating_add(weight);
        }
    }
    costs
}
