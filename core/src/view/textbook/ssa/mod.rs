//! The steps of building SSA: frontiers, then phis, then names.

mod sentences;

use std::collections::BTreeSet;
use std::rc::Rc;

use super::names::{self, tag};
use super::prediction::names_of;
use super::{Answer, BlockLabel, Demonstration, Illustration, Prediction, Specimen};
use crate::graph::Node;
use crate::ir::Op;
use crate::prose;
use crate::text::Span;
use crate::textbook::Limit;
use crate::textbook::ssa::{self, Climb, Construction, Phi, Placement, Renaming, Version};
use crate::view::graph::overlay::Mark;
use crate::view::panel::{Item, Piece, Prose, code, count, line, paragraphs};

/// The most phis of one block that are written on the graph, and the most operands of one.
const PHIS_ON_GRAPH: usize = 2;
const MOST_OPERANDS: usize = 6;
/// The most variables whose stacks are listed.
const MOST_STACKS: usize = 24;

const START: &str = "Every dominance frontier starts empty. Only a join, which is a block with \
                     several ways in, can be in one.";
const FRONTIER: &str = "A block's dominance frontier (DF) is where its dominance ends, and where \
                        what it defines can meet other definitions. Each block dominates itself, \
                        but not strictly.";
const PLACING: &str = "As in mem2reg, a variable gets no phi where it is dead. That pass goes on to \
                       remove each phi whose operands are all one value.";
const RENAMING: &str = "The blocks are taken down the dominator tree. Each phi and each store \
                        pushes a new version on its variable's stack, and each load reads the top.";

pub(super) struct SsaSteps {
    specimen: Rc<Specimen>,
    ssa: Construction,
}

/// The steps of each phase that have been taken.
struct Progress<'a> {
    climbs: &'a [Climb],
    placements: &'a [Placement],
    renamings: &'a [Renaming],
    frontiers: Vec<Vec<Node>>,
    /// Those of each block.
    phis: Vec<Vec<&'a Phi>>,
    is_renamed: Vec<bool>,
}

impl SsaSteps {
    pub fn new(specimen: Rc<Specimen>) -> Result<Self, Limit> {
        Ok(Self { ssa: ssa::build(&specimen.procedure)?, specimen })
    }

    fn after(&self, step: usize) -> Progress<'_> {
        fn take<'a, T>(steps: &'a [T], left: &mut usize) -> &'a [T] {
            let taken = steps.len().min(*left);
            *left -= taken;
            &steps[..taken]
        }
        let (ssa, blocks, mut left) = (&self.ssa, self.specimen.procedure.graph.len(), step);
        let climbs = take(&ssa.climbs, &mut left);
        let placements = take(&ssa.placements, &mut left);
        let renamings = take(&ssa.renamings, &mut left);
        let (mut frontiers, mut is_renamed) = (vec![Vec::new(); blocks], vec![false; blocks]);
        for climb in climbs {
            climb.gainers.iter().for_each(|&block| frontiers[block].push(climb.join));
        }
        renamings.iter().for_each(|renaming| is_renamed[renaming.node] = true);
        let mut phis = vec![Vec::new(); blocks];
        for phi in &ssa.phis[..placements.last().map_or(0, |last| last.placed.end)] {
            phis[phi.node].push(phi);
        }
        Progress { climbs, placements, renamings, frontiers, phis, is_renamed }
    }

    /// The name of the list that the next step takes from, and its blocks.
    fn worklist(&self, progress: &Progress) -> (String, Vec<Node>) {
        let (ssa, names) = (&self.ssa, &self.specimen.names);
        let mut joins =
            Vec::from_iter(ssa.climbs[progress.climbs.len()..].iter().map(|it| it.join));
        joins.dedup();
        let placements = &ssa.placements[progress.placements.len()..];
        match placements.first() {
            _ if !joins.is_empty() || ssa.renamings.is_empty() => ("Joins to do".into(), joins),
            Some(next) => {
                let own = placements.iter().take_while(|it| it.variable == next.variable);
                let later = BTreeSet::from_iter(own.clone().flat_map(|it| &it.queued));
                let waiting = own.map(|it| it.node).filter(|node| !later.contains(node));
                (format!("Worklist of {}", names.variables[next.variable].name), waiting.collect())
            }
            None => {
                let waiting = ssa.renamings[progress.renamings.len()..].iter().map(|it| it.node);
                ("To rename".into(), waiting.collect())
            }
        }
    }

    /// Such as `i₂ = φ(i₁, ?)`.
    fn spell(&self, phi: &Phi, progress: &Progress) -> String {
        let names = &self.specimen.names;
        let mut operands = phi.operands.clone();
        operands.sort_by_key(|operand| operand.0);
        let operand = |(from, version): (Node, Version)| match progress.is_renamed[from] {
            true => names.version(version),
            false => "?".to_owned(),
        };
        let result = match progress.is_renamed[phi.node] {
            true => names.version(phi.result),
            false => names.variables[phi.result.variable].name.clone(),
        };
        let mut shown = Vec::from_iter(operands.iter().copied().take(MOST_OPERANDS).map(operand));
        shown.extend(operands.get(MOST_OPERANDS).map(|_| "…".to_owned()));
        format!("{result} = φ({})", shown.join(", "))
    }

    /// The stack of each variable at the end of the block that was last renamed, with its top last.
    fn stacks(&self, renamings: &[Renaming]) -> Option<Item> {
        let Specimen { procedure, names, .. } = &*self.specimen;
        let current = renamings.last()?.node;
        let mut stacks = vec![Vec::new(); names.variables.len()];
        let open = renamings.iter().filter(|it| procedure.dominators.dominates(it.node, current));
        for &version in open.flat_map(|it| &it.pushed) {
            stacks[version.variable].push(version);
        }
        let row = |(variable, stack): (usize, Vec<Version>)| {
            let versions = stack.into_iter().rev().map(|it| code(names.version(it)));
            vec![names.variable(variable).into(), names::table_list(versions)]
        };
        let mut rows = stacks.into_iter().enumerate().filter(|it| !it.1.is_empty()).map(row);
        let mut listed = Vec::from_iter(rows.by_ref().take(MOST_STACKS));
        let rest = rows.count();
        listed.extend((rest > 0).then(|| vec![count(rest, "other").into(), Prose::default()]));
        Some(Item::Table(vec!["Variable".into(), "Stack, from the top".into()], listed))
    }

    /// The frontiers and the phis so far, with those of some blocks as new.
    fn labels(&self, progress: &Progress, gainers: &[Node], joins: &[Node]) -> Vec<BlockLabel> {
        let (names, mut labels) = (&self.specimen.names, Vec::new());
        for (node, phis) in progress.phis.iter().enumerate() {
            if progress.renamings.is_empty() {
                let frontier =
                    names::brief(&names.blocks, progress.frontiers[node].iter().copied());
                labels.extend(names.label(
                    node,
                    true,
                    format!("DF {frontier}"),
                    gainers.contains(&node),
                ));
            }
            if !phis.is_empty() {
                let (first, rest) = phis.split_at(phis.len().min(PHIS_ON_GRAPH));
                let mut spelled = Vec::from_iter(first.iter().map(|phi| self.spell(phi, progress)));
                spelled.extend(rest.first().map(|_| format!("+{}", rest.len())));
                labels.extend(names.label(node, false, spelled.join("  "), joins.contains(&node)));
            }
        }
        labels
    }

    /// The version of each load and store of a block.
    fn tags(&self, Renaming { loads, stores, .. }: &Renaming) -> Vec<Mark> {
        let Specimen { procedure, names, .. } = &*self.specimen;
        let tagged = |lead, &(op, version): &(Op, Version)| {
            tag(procedure.code.ir.op_span(op), format!("{lead} {}", names.version(version)))
        };
        let loads = loads.iter().map(|load| tagged("=", load));
        loads.chain(stores.iter().map(|store| tagged("defines", store))).collect()
    }
}

impl Demonstration for SsaSteps {
    fn steps(&self) -> usize {
        self.ssa.climbs.len() + self.ssa.placements.len() + self.ssa.renamings.len()
    }

    fn illustrate(&self, step: usize, selected: Option<Span>) -> Illustration {
        let Specimen { procedure, names, .. } = &*self.specimen;
        let progress = self.after(step);
        let (mut gainers, mut joins) = (&[][..], Vec::new());
        let (phase, sentence, node) =
            match (progress.climbs, progress.placements, progress.renamings) {
                (_, _, [earlier @ .., last]) => {
                    joins.extend(procedure.graph.successors(last.node).iter().chain([&last.node]));
                    ("Renaming. ", self.of_renaming(last, earlier), Some(last.node))
                }
                (_, [.., last], _) => {
                    joins.extend(self.ssa.phis[last.placed.clone()].iter().map(|phi| phi.node));
                    ("Placing phis. ", self.of_placement(last), Some(last.node))
                }
                ([.., last], ..) => {
                    gainers = &last.gainers;
                    ("Frontiers. ", self.of_climb(last), Some(last.predecessor))
                }
                _ => ("", START.into(), None),
            };
        let (title, waiting) = self.worklist(&progress);
        let mut shown = Illustration {
            sentence: prose![Piece::Strong(phase.into()), sentence],
            conclusion: (step == self.steps()).then(|| self.conclusion()),
            worklists: vec![(title, names::set(&names.blocks, waiting))],
            focus: node.map(|node| names.blocks[node].span),
            marks: node.map(|node| names.current(node)).into_iter().collect(),
            labels: self.labels(&progress, gainers, &joins),
            ..Illustration::default()
        };
        shown.marks.extend(progress.renamings.iter().flat_map(|renaming| self.tags(renaming)));
        shown.items.extend(self.stacks(progress.renamings));
        if let Some(node) = names.node_at(selected).or(node) {
            let frontier = names::set(&names.blocks, progress.frontiers[node].iter().copied());
            shown.items.push(line(prose!["The frontier of ", names.block(node), ": ", frontier]));
            let phis =
                progress.phis[node].iter().map(|phi| code(self.spell(phi, &progress)).into());
            shown.items.extend(paragraphs(phis.collect()));
        }
        let note = match (progress.placements, progress.renamings) {
            ([], []) => FRONTIER,
            (_, []) => PLACING,
            _ => RENAMING,
        };
        shown.items.push(Item::Aside(note.into()));
        shown
    }

    fn candidates(&self, _: &Prediction) -> Vec<String> {
        names_of(&self.specimen.names.blocks)
    }

    fn answer(&self, step: usize, prediction: &Prediction) -> Option<Answer> {
        let (names, progress) = (&self.specimen.names, self.after(step));
        let blocks = match prediction {
            Prediction::Next => self.worklist(&progress).1.into_iter().take(1).collect(),
            Prediction::Frontier(block) => {
                progress.frontiers[names::find(&names.blocks, block)?].clone()
            }
            Prediction::Phis(variable) => {
                let variable = names::find(&names.variables, variable)?;
                let phis = progress.phis.iter().flatten();
                phis.filter(|phi| phi.result.variable == variable).map(|phi| phi.node).collect()
            }
            _ => return None,
        };
        Some(blocks.into_iter().map(|node: Node| &names.blocks[node].name).collect())
    }
}
