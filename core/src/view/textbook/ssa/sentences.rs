//! What is said of each step of building SSA.

use rustc_hash::FxHashSet;

use super::SsaSteps;
use crate::prose;
use crate::textbook::VariableKind;
use crate::textbook::ssa::{Climb, Placement, Renaming, Version};
use crate::view::panel::{Prose, code, count};
use crate::view::textbook::names::{listed, sentence_list, verb};

impl SsaSteps {
    pub(super) fn of_climb(&self, Climb { join, predecessor, gainers }: &Climb) -> Prose {
        let names = &self.specimen.names;
        let (from, to) = (|| names.block(*predecessor), || names.block(*join));
        let edge = prose!["The edge from ", from(), " to ", to()];
        if gainers.is_empty() {
            let why = match self.specimen.procedure.dominators.parent(*join) == Some(*predecessor) {
                true => prose![" strictly dominates ", to()],
                false => prose![" has ", to(), " in its frontier already"],
            };
            return prose![edge, " adds to no frontier, because ", from(), why, "."];
        }
        let [frontiers, dominate, negated] = match gainers.len() {
            1 => [" in the frontier of ", ", which dominates ", " but does not"],
            _ => [" in the frontiers of ", ", which dominate ", " but do not"],
        };
        let gainers = listed(&names.blocks, gainers.iter().copied());
        let why = prose![dominate, from(), negated, " strictly dominate ", to()];
        prose![edge, " puts ", to(), frontiers, gainers, why, "."]
    }

    pub(super) fn of_placement(&self, step: &Placement) -> Prose {
        let names = &self.specimen.names;
        let variable = || names.variable(step.variable);
        let lead = prose![names.block(step.node), " defines ", variable()];
        let placed = &self.ssa.phis[step.placed.clone()];
        if placed.is_empty() {
            return match step.pruned {
                Some(join) => {
                    let join = prose![names.block(join), ", in its frontier, needs no phi: "];
                    prose![lead, ", but ", join, variable(), " is dead there."]
                }
                None if self.ssa.frontiers[step.node].is_empty() => {
                    prose![lead, ", but its frontier is empty, so it adds no phi."]
                }
                None => prose![lead, ", but each block of its frontier has a phi of it already."],
            };
        }
        let joins = listed(&names.blocks, placed.iter().map(|phi| phi.node));
        let get = verb(placed.len(), "gets a phi", "each get a phi");
        let placed = prose![lead, ", so ", joins, ", in its frontier, ", get];
        if step.queued.is_empty() {
            return prose![placed, "."];
        }
        let queued = listed(&names.blocks, step.queued.iter().copied());
        let join = verb(step.queued.len(), " joins", " join");
        prose![placed, "; a phi is a definition too, so ", queued, join, " the worklist."]
    }

    pub(super) fn of_renaming(&self, step: &Renaming, earlier: &[Renaming]) -> Prose {
        let operands = self.ssa.phis.iter().flat_map(|phi| &phi.operands);
        let passed = operands.filter(|it| it.0 == step.node).map(|it| it.1);
        let mut clauses = Vec::from_iter(
            [
                (" pushes ", self.versions(step.pushed.iter().copied()), ""),
                (" reads ", self.versions(step.loads.iter().map(|it| it.1)), ""),
                (" passes ", self.versions(passed), " to phis"),
            ]
            .into_iter()
            .filter_map(|(lead, versions, tail)| Some(prose![lead, versions?, tail])),
        );
        let last = clauses.pop().unwrap_or(" has nothing to rename".into());
        let mut sentence = prose![self.specimen.names.block(step.node)];
        for (place, clause) in clauses.iter().enumerate() {
            let joint = if place + 1 == clauses.len() { ", and" } else { "," };
            sentence = prose![sentence, clause.clone(), joint];
        }
        match self.versions(self.popped(step, earlier)) {
            Some(popped) => {
                let lead = "The walk goes back up the dominator tree and pops ";
                prose![lead, popped, "; then ", sentence, last, "."]
            }
            None => prose![sentence, last, "."],
        }
    }

    /// What leaves the stacks on the way from the block of the step before.
    fn popped(&self, step: &Renaming, earlier: &[Renaming]) -> impl Iterator<Item = Version> {
        let dominators = &self.specimen.procedure.dominators;
        let is_left = move |it: &&Renaming| {
            earlier.last().is_some_and(|last| dominators.dominates(it.node, last.node))
                && !dominators.dominates(it.node, step.node)
        };
        earlier.iter().filter(is_left).flat_map(|it| it.pushed.iter().copied()).rev()
    }

    /// A list of them without repeats, if there are any.
    fn versions(&self, versions: impl Iterator<Item = Version>) -> Option<Prose> {
        let mut seen = FxHashSet::default();
        let spelled = versions.map(|it| self.specimen.names.version(it));
        let list = sentence_list(spelled.filter(|it| seen.insert(it.clone())).map(code));
        (!seen.is_empty()).then_some(list)
    }

    pub(super) fn conclusion(&self) -> Prose {
        let found = "These are the dominance frontiers.";
        match self.specimen.procedure.kind {
            _ if self.specimen.is_machine_code => {
                format!("{found} Machine code has no variables to rename.")
            }
            VariableKind::Values => format!(
                "{found} The function has no stack slot to promote. Unoptimised code, as from -O0, \
                 shows phis being placed."
            ),
            VariableKind::Slots => {
                let slots = count(self.specimen.names.variables.len(), "stack slot");
                let phis = count(self.ssa.phis.len(), "phi");
                format!("The function is in SSA, with {phis} for {slots}.")
            }
        }
        .into()
    }
}
