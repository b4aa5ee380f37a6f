//! The steps of the worklist solver, in the words of the problem that it solves.

use std::rc::Rc;

use super::names::{self, Named, listed, verb};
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
}

pub(super) struct DataFlowSteps {
    pub specimen: Rc<Specimen>,
    pub solution: Solution,
    pub words: &'static Vocabulary,
    /// What the members of the sets are called.
    pub facts: Vec<Named>,
    /// The marks of every step.
    pub tags: Vec<Mark>,
    /// What the fixed point tells, and the marks that show it.
    pub conclusion: (Prose, Vec<Mark>),
    /// What the facts are, in a sentence.
    pub note: &'static str,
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
            marks: self.tags.clone(),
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
            shown.conclusion = Some(prose!["The worklist is empty. ", self.conclusion.0.clone()]);
            shown.marks.extend(self.conclusion.1.iter().cloned());
        }
        if let Some(node) = names.node_at(selected).or(visit.map(|visit| visit.node)) {
            shown.items.extend(self.details(&state, node));
        }
        shown
            .items
            .extend([Item::Listing(self.words.equations.into()), Item::Aside(self.note.into())]);
        shown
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
        Some(set.ones().map(|fact| &self.facts[fact].name).collect())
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
        if is_top { "all".to_owned() } else { names::brief(&self.facts, set.ones()) }
    }

    fn details(&self, state: &State, node: Node) -> [Item; 2] {
        let transfer = &self.solution.problem.transfers[node];
        let locals =
            self.words.locals.into_iter().flatten().zip([&transfer.generated, &transfer.killed]);
        let sets = locals.chain(self.sets(state, node).map(|(name, _, set)| (name, set)));
        let rows = sets.map(|(name, set)| vec![name.into(), names::set(&self.facts, set.ones())]);
        [
            line(prose!["The sets of ", self.specimen.names.block(node), ":"]),
            Item::Table(Vec::new(), rows.collect()),
        ]
    }

    fn sentence(&self, visit: &Visit, before: &State) -> Prose {
        let (names, problem) = (&self.specimen.names, &self.solution.problem);
        let old = match problem.direction {
            Direction::Forward => before.outs[visit.node],
            Direction::Backward => before.ins[visit.node],
        };
        let subject = prose![code(self.words.result), " of ", names.block(visit.node)];
        if *old == visit.result {
            return prose![subject, " stays as it is, so nothing joins the worklist."];
        }
        let transfer = &problem.transfers[visit.node];
        let (change, local) = match problem.meet {
            Meet::Union => (" gains ", &transfer.generated),
            Meet::Intersection => (" loses ", &transfer.killed),
        };
        let (own, other): (Vec<_>, Vec<_>) =
            old.symmetric_difference(&visit.result).partition(|&fact| local.contains(fact));
        let is_entry = visit.node == 0 && problem.meet == Meet::Intersection;
        let by_neighbours =
            if is_entry { "nothing comes before the entry" } else { self.words.by_neighbours };
        let clauses = [(own, self.words.by_block), (other, by_neighbours)];
        let mut sentence = prose![subject, change];
        for (place, (facts, why)) in clauses.into_iter().filter(|it| !it.0.is_empty()).enumerate() {
            let joint = if place == 0 { "" } else { " and " };
            sentence = prose![sentence, joint, listed(&self.facts, facts), format!(" ({why})")];
        }
        let targets = problem.direction.targets(&self.specimen.procedure.graph, visit.node);
        let (waiting, ending) = match &visit.queued[..] {
            [] if targets.is_empty() => return prose![sentence, "."],
            [] => (targets, [" is on the worklist already.", " are on the worklist already."]),
            queued => (queued, [" joins the worklist.", " join the worklist."]),
        };
        let joint = if visit.queued.is_empty() { "; " } else { ", so " };
        prose![
            sentence,
            joint,
            listed(&names.blocks, waiting.iter().copied()),
            verb(waiting.len(), ending[0], ending[1])
        ]
    }
}
