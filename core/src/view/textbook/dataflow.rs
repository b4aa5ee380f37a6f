//! The steps of the worklist solver, in the words of the problem that it solves.

use std::rc::Rc;

use super::names::{self, Named, listed, verb};
use super::prediction::names_of;
use super::{Answer, Demonstration, Illustration, Prediction, Specimen};
use crate::graph::Node;
use crate::prose;
use crate::text::Span;
use crate::textbook::Set;
use crate::textbook::solver::{Direction, Meet, Solution, State, Visit};
use crate::view::graph::overlay::Mark;
use crate::view::panel::{Item, Prose, code, line};

/// How one problem is spoken of.
pub(super) struct Vocabulary {
    pub equations: &'static str,
    /// How it starts, as a sentence.
    pub start: &'static str,
    /// The name of the set that a visit computes.
    pub result: &'static str,
    /// The names of a block's two local sets, if they are worth showing.
    pub locals: Option<[&'static str; 2]>,
    /// Why a fact is gained or lost through the block's own code, as a clause.
    pub by_block: &'static str,
    /// Why it is through the block's neighbours.
    pub by_neighbours: &'static str,
    /// Why it is at the entry, if that has an equation of its own.
    pub at_entry: Option<&'static str>,
}

/// What the members of the sets are, in one function.
#[derive(Default)]
pub(super) struct Facts {
    pub named: Vec<Named>,
    /// What they are, in a sentence.
    pub note: &'static str,
    /// The marks of every step.
    pub tags: Vec<Mark>,
    /// What the fixed point tells.
    pub conclusion: Prose,
    /// The marks that show it.
    pub findings: Vec<Mark>,
}

pub(super) struct DataFlowSteps {
    pub specimen: Rc<Specimen>,
    pub solution: Solution,
    pub words: &'static Vocabulary,
    pub facts: Facts,
}

impl Demonstration for DataFlowSteps {
    fn steps(&self) -> usize {
        self.solution.visits.len()
    }

    fn illustrate(&self, step: usize, selected: Option<Span>) -> Illustration {
        let (names, state) = (&self.specimen.names, self.solution.after(step));
        let worklist = names::set(&names.blocks, state.worklist.iter().copied());
        let mut shown = Illustration {
            sentence: self.words.start.into(),
            worklists: vec![("Worklist".into(), worklist)],
            marks: self.facts.tags.clone(),
            ..Illustration::default()
        };
        let visit = step.checked_sub(1).map(|index| &self.solution.visits[index]);
        let before = self.solution.after(step.saturating_sub(1));
        if let Some(visit) = visit {
            shown.sentence = self.sentence(visit, &before);
            shown.focus = Some(names.blocks[visit.node].span);
            shown.marks.push(names.current(visit.node));
        }
        for node in 0..names.blocks.len() {
            for ((name, is_below, set), (.., old)) in
                self.sets(&state, node).zip(self.sets(&before, node))
            {
                let text = format!("{name} {}", self.brief(set));
                shown.labels.extend(names.label(node, is_below, text, set != old));
            }
        }
        if step == self.steps() {
            shown.conclusion =
                Some(prose!["The worklist is empty. ", self.facts.conclusion.clone()]);
            shown.marks.extend(self.facts.findings.iter().cloned());
        }
        if let Some(node) = names.node_at(selected).or(visit.map(|visit| visit.node)) {
            shown.items.extend(self.details(&state, node));
        }
        shown.items.extend([
            Item::Listing(self.words.equations.into()),
            Item::Aside(self.facts.note.into()),
        ]);
        shown
    }

    fn candidates(&self, prediction: &Prediction) -> Vec<String> {
        names_of(if prediction.is_set() { &self.facts.named } else { &self.specimen.names.blocks })
    }

    fn answer(&self, step: usize, prediction: &Prediction) -> Option<Answer> {
        let (blocks, state) = (&self.specimen.names.blocks, self.solution.after(step));
        let set = match prediction {
            Prediction::Next => {
                return Some(
                    state.worklist.front().map(|&it| &blocks[it].name).into_iter().collect(),
                );
            }
            Prediction::In(block) => state.ins[names::find(blocks, block)?],
            Prediction::Out(block) => state.outs[names::find(blocks, block)?],
            _ => return None,
        };
        Some(set.ones().map(|fact| &self.facts.named[fact].name).collect())
    }
}

impl DataFlowSteps {
    /// The sets that a block shows, each with its name and whether it is below the block.
    fn sets<'a>(
        &self,
        state: &State<'a>,
        node: Node,
    ) -> impl Iterator<Item = (&'static str, bool, &'a Set)> {
        match self.words.locals {
            Some(_) => vec![("in", false, state.ins[node]), ("out", true, state.outs[node])],
            None => vec![(self.words.result, false, state.outs[node])],
        }
        .into_iter()
    }

    fn brief(&self, set: &Set) -> String {
        let is_top =
            self.solution.problem.meet == Meet::Intersection && set.is_full() && set.len() > 2;
        if is_top { "all".to_owned() } else { names::brief(&self.facts.named, set.ones()) }
    }

    fn details(&self, state: &State, node: Node) -> [Item; 2] {
        let transfer = &self.solution.problem.transfers[node];
        let locals =
            self.words.locals.into_iter().flatten().zip([&transfer.generated, &transfer.killed]);
        let sets = locals.chain(self.sets(state, node).map(|(name, _, set)| (name, set)));
        let rows =
            sets.map(|(name, set)| vec![name.into(), names::set(&self.facts.named, set.ones())]);
        [
            line(prose!["The sets of ", self.specimen.names.block(node), ":"]),
            Item::Table(Vec::new(), rows.collect()),
        ]
    }

    fn sentence(&self, visit: &Visit, before: &State) -> Prose {
        let Visit { node, met, result, .. } = visit;
        let (words, problem) = (self.words, &self.solution.problem);
        let (met_name, old_met, old) = match problem.direction {
            Direction::Forward => ("in", before.ins[*node], before.outs[*node]),
            Direction::Backward => ("out", before.outs[*node], before.ins[*node]),
        };
        let (change, local) = match problem.meet {
            Meet::Union => (" gains ", &problem.transfers[*node].generated),
            Meet::Intersection => (" loses ", &problem.transfers[*node].killed),
        };
        let of_block = |set| prose![code(set), " of ", self.specimen.names.block(*node)];
        if old == result {
            let stays = " stays as it is, so nothing joins the worklist.";
            if old_met == met || words.locals.is_none() {
                return prose![of_block(words.result), stays];
            }
            let changed = listed(&self.facts.named, old_met.symmetric_difference(met));
            let own = prose![", but its ", code(words.result)];
            return prose![of_block(met_name), change, changed, own, stays];
        }
        let (own, other): (Vec<_>, Vec<_>) =
            (old ^ result).ones().partition(|&fact| local.contains(fact));
        let by_neighbours = words.at_entry.filter(|_| *node == 0).unwrap_or(words.by_neighbours);
        let clauses = [(own, words.by_block), (other, by_neighbours)];
        let mut sentence = prose![of_block(words.result), change];
        let clauses = clauses.into_iter().filter(|(facts, _)| !facts.is_empty());
        for ((facts, why), joint) in clauses.zip(["", ", and "]) {
            let facts = listed(&self.facts.named, facts);
            sentence = prose![sentence, joint, facts, format!(" ({why})")];
        }
        prose![sentence, self.consequence(visit)]
    }

    /// The end of a sentence: what a change does to the worklist.
    fn consequence(&self, Visit { node, queued, .. }: &Visit) -> Prose {
        let Specimen { procedure, names, .. } = &*self.specimen;
        let direction = self.solution.problem.direction;
        let targets = direction.targets(&procedure.graph, *node);
        let neighbours = |blocks: &[Node]| {
            let noun = match direction {
                Direction::Forward => verb(blocks.len(), "its successor ", "its successors "),
                Direction::Backward => verb(blocks.len(), "its predecessor ", "its predecessors "),
            };
            prose![noun, listed(&names.blocks, blocks.iter().copied())]
        };
        if !queued.is_empty() {
            let join = verb(queued.len(), " joins", " join");
            prose![", so ", neighbours(queued), join, " the worklist."]
        } else if !targets.is_empty() {
            let are = verb(targets.len(), " is", " are");
            prose!["; ", neighbours(targets), are, " on the worklist already."]
        } else {
            prose!["."]
        }
    }
}
