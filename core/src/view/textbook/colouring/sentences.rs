//! What is said of each step of the textbook register allocator.

use std::collections::BTreeSet;

use super::{ColouringSteps, Progress};
use crate::graph::Node;
use crate::prose;
use crate::textbook::Variable;
use crate::textbook::colouring::Decision;
use crate::view::panel::{Piece, Prose, code, count};
use crate::view::textbook::RangeState;
use crate::view::textbook::names::{listed, sentence_list, verb};

impl ColouringSteps {
    pub(super) fn sentence(&self, decision: &Decision, progress: &Progress) -> Prose {
        let (phase, sentence) = match *decision {
            Decision::Build { node, ref edges } => ("Build. ", self.of_build(node, edges)),
            Decision::Simplify { variable, degree } => {
                ("Simplify. ", self.of_simplify(variable, degree))
            }
            Decision::Select { variable, .. } => ("Select. ", self.of_select(variable, progress)),
        };
        prose![Piece::Strong(phase.into()), sentence]
    }

    fn of_build(&self, node: Node, edges: &[(Variable, Variable)]) -> Prose {
        let (names, block) = (&self.specimen.names, &self.specimen.procedure.blocks[node]);
        if block.statements.iter().all(|statement| statement.defines.is_empty()) {
            return prose![names.block(node), " defines no variable, so it adds no edge."];
        }
        if edges.is_empty() {
            let why = " adds no edge: nothing new is live where it defines a variable.";
            return prose![names.block(node), why];
        }
        let pair = |&(one, other): &(Variable, Variable)| {
            code(format!("{}–{}", names.variables[one].name, names.variables[other].name))
        };
        let [noun, first] = match edges.len() {
            1 => [" adds the edge ", ": the first"],
            _ => [" adds the edges ", ": the first of each"],
        };
        let edges = sentence_list(edges.iter().map(pair));
        prose![names.block(node), noun, edges, first, " is defined while the second is live."]
    }

    fn of_simplify(&self, variable: Variable, degree: usize) -> Prose {
        let (name, k) = (self.specimen.names.variable(variable), self.k);
        let neighbours = count(degree, "neighbour");
        if degree < k {
            let why = format!("with {neighbours} left, fewer than {k}, it can always be coloured.");
            return prose![name, " goes on the stack: ", why];
        }
        let cost = self.allocation.costs[variable];
        prose![
            format!("Every variable that is left has {k} or more neighbours, so "),
            name,
            " goes on the stack and may be spilled: ",
            format!("its cost of {cost} for {neighbours} is the lowest per neighbour."),
        ]
    }

    fn of_select(&self, variable: Variable, progress: &Progress) -> Prose {
        let name = self.specimen.names.variable(variable);
        let state @ RangeState::Coloured(_) = progress.states[variable] else {
            return prose![name, " is spilled: its neighbours have every register."];
        };
        let register_of = |other: Variable| match progress.states[other] {
            RangeState::Coloured(register) => Some(register),
            _ => None,
        };
        let taken =
            BTreeSet::from_iter(progress.neighbours[variable].ones().filter_map(register_of));
        let gets = prose![name, " gets ", code(state.words())];
        if taken.is_empty() {
            return prose![gets, ": none of its neighbours has a register."];
        }
        let taken =
            sentence_list(taken.into_iter().map(|it| code(RangeState::Coloured(it).words())));
        prose![gets, ", the lowest that is free: its neighbours have ", taken, "."]
    }

    pub(super) fn conclusion(&self, progress: &Progress) -> Prose {
        let (spilled, registers) = (self.spilled(progress), count(self.k, "register"));
        if spilled.is_empty() {
            let used = BTreeSet::from_iter(self.allocation.registers.iter().flatten()).len();
            return format!("With {registers}, nothing is spilled: the variables take {used}.")
                .into();
        }
        let are = verb(spilled.len(), " is spilled.", " are spilled.");
        prose![format!("With {registers}, "), listed(&self.specimen.names.variables, spilled), are]
    }
}
