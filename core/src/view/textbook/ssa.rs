//! The steps of building SSA: frontiers, then phis, then names.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::names::{self, listed, tag, verb};
use super::{Answer, Demonstration, Illustration, Prediction, Specimen};
use crate::graph::Node;
use crate::prose;
use crate::text::Span;
use crate::textbook::ssa::{self, Climb, Construction, Phi, Placement, Renaming, Version};
use crate::textbook::{Limit, VariableKind};
use crate::view::panel::{Item, Piece, Prose, code, count, line, paragraphs};

/// The most phis of one block that are written on the graph.
const PHIS_ON_GRAPH: usize = 2;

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
    phis: &'a [Phi],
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
        let phis = &ssa.phis[..placements.last().map_or(0, |last| last.placed.end)];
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

    fn of_climb(&self, Climb { join, predecessor, gainers }: &Climb) -> Prose {
        let names = &self.specimen.names;
        let (to, from) = (names.block(*join), names.block(*predecessor));
        if gainers.is_empty() {
            return prose![
                from,
                " is the immediate dominator of its successor ",
                to,
                ", or has it in its frontier already, so no frontier grows."
            ];
        }
        let dominate = verb(
            gainers.len(),
            ", which dominates its predecessor ",
            ", which dominate its predecessor ",
        );
        prose![
            to.clone(),
            " joins the frontier of ",
            listed(&names.blocks, gainers.iter().copied()),
            dominate,
            from,
            " without strictly dominating ",
            to,
            "."
        ]
    }

    fn of_placement(&self, step: &Placement) -> Prose {
        let names = &self.specimen.names;
        let (variable, block) = (names.variable(step.variable), names.block(step.node));
        let lead = prose![block, " defines ", variable.clone()];
        let placed = &self.ssa.phis[step.placed.clone()];
        match step.pruned {
            _ if !placed.is_empty() => {
                let joins = listed(&names.blocks, placed.iter().map(|phi| phi.node));
                let queued = if step.queued.is_empty() {
                    "."
                } else {
                    ", which is a new definition for the worklist."
                };
                prose![
                    lead,
                    ", so ",
                    joins,
                    ", in its frontier, ",
                    verb(placed.len(), "gets a phi", "each get a phi"),
                    queued
                ]
            }
            Some(join) => prose![
                lead,
                ", but ",
                names.block(join),
                ", in its frontier, needs no phi: ",
                variable,
                " is dead there."
            ],
            None if self.ssa.frontiers[step.node].is_empty() => {
                prose![lead, ", and its frontier is empty, so no phi is needed."]
            }
            None => prose![lead, ", and its frontier has the phis already."],
        }
    }

    fn of_renaming(&self, step: &Renaming) -> Prose {
        let names = &self.specimen.names;
        let versions = |versions: Vec<Version>| {
            let mut seen = BTreeSet::new();
            let spelled = versions.into_iter().map(|it| names.version(it));
            names::sentence_list(spelled.filter(|it| seen.insert(it.clone())).map(code))
        };
        let operands = self.ssa.phis.iter().flat_map(|phi| &phi.operands);
        let passed = Vec::from_iter(operands.filter(|it| it.0 == step.node).map(|it| it.1));
        let parts = [
            (" defines ", step.pushed.clone(), ""),
            (" reads ", step.loads.iter().map(|it| it.1).collect(), " from the tops of the stacks"),
            (" passes ", passed, " to phis"),
        ];
        let parts = Vec::from_iter(parts.into_iter().filter(|part| !part.1.is_empty()));
        let (mut sentence, last) = (prose![names.block(step.node)], parts.len());
        for ((lead, named, tail), place) in parts.into_iter().zip(1..) {
            let joint = if place == 1 {
                ""
            } else if place == last {
                ", and"
            } else {
                ","
            };
            sentence = prose![sentence, joint, lead, versions(named), tail];
        }
        prose![sentence, if last == 0 { " has nothing to rename." } else { "." }]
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
        let mut shown = Vec::from_iter(operands.iter().copied().take(6).map(operand));
        shown.extend(operands.get(6).map(|_| "…".to_owned()));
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
        let rows = stacks.into_iter().enumerate().filter(|it| !it.1.is_empty()).take(24).map(row);
        Some(Item::Table(vec!["Variable".into(), "Stack, from the top".into()], rows.collect()))
    }

    fn conclusion(&self) -> Prose {
        match self.specimen.procedure.kind {
            _ if self.specimen.is_machine_code => "These are the dominance frontiers. Machine code has no variables to rename.".into(),
            VariableKind::Values => "These are the dominance frontiers. The function is in SSA already: it has no stack slot to promote. Compile with -O0 to see phis placed.".into(),
            VariableKind::Slots => {
                let slots = count(self.specimen.names.variables.len(), "stack slot");
                format!("The function is in SSA, with {} for {slots}.", count(self.ssa.phis.len(), "phi")).into()
            }
        }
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
        let (phase, sentence, node) = match (progress.climbs, progress.placements, progress.renamings) {
            (_, _, [.., last]) => {
                joins.extend(procedure.graph.successors(last.node).iter().chain([&last.node]));
                ("Renaming. ", self.of_renaming(last), Some(last.node))
            }
            (_, [.., last], _) => {
                joins.extend(self.ssa.phis[last.placed.clone()].iter().map(|phi| phi.node));
                ("Placing phis. ", self.of_placement(last), Some(last.node))
            }
            ([.., last], ..) => {
                gainers = &last.gainers;
                ("Frontiers. ", self.of_climb(last), Some(last.predecessor))
            }
            _ => ("", "Every dominance frontier starts empty. Only a block with several ways in can be in one.".into(), None),
        };
        let (title, waiting) = self.worklist(&progress);
        let mut shown = Illustration {
            sentence: prose![Piece::Strong(phase.into()), sentence],
            conclusion: (step == self.steps()).then(|| self.conclusion()),
            worklists: vec![(title, names::set(&names.blocks, waiting))],
            focus: node.map(|node| names.blocks[node].span),
            marks: node.map(|node| names.current(node)).into_iter().collect(),
            ..Illustration::default()
        };

        let mut phis_of = vec![Vec::new(); names.blocks.len()];
        progress.phis.iter().for_each(|phi| phis_of[phi.node].push(phi));
        for (node, phis) in phis_of.iter().enumerate() {
            if progress.renamings.is_empty() {
                let text = format!(
                    "DF {}",
                    names::brief(&names.blocks, progress.frontiers[node].iter().copied())
                );
                shown.labels.extend(names.label(node, true, text, gainers.contains(&node)));
            }
            let mut spelled = Vec::from_iter(
                phis.iter().take(PHIS_ON_GRAPH).map(|phi| self.spell(phi, &progress)),
            );
            spelled.extend(
                phis.get(PHIS_ON_GRAPH).map(|_| format!("+{}", phis.len() - PHIS_ON_GRAPH)),
            );
            if !phis.is_empty() {
                shown.labels.extend(names.label(
                    node,
                    false,
                    spelled.join("  "),
                    joins.contains(&node),
                ));
            }
        }
        let span = |op| procedure.code.ir.op_span(op);
        for renaming in progress.renamings {
            shown.marks.extend(
                renaming
                    .loads
                    .iter()
                    .map(|&(op, it)| tag(span(op), format!("= {}", names.version(it)))),
            );
            shown.marks.extend(
                renaming
                    .stores
                    .iter()
                    .map(|&(op, it)| tag(span(op), format!("defines {}", names.version(it)))),
            );
        }

        shown.items.extend(self.stacks(progress.renamings));
        if let Some(node) = names.node_at(selected).or(node) {
            let frontier = names::set(&names.blocks, progress.frontiers[node].iter().copied());
            shown.items.push(line(prose!["The frontier of ", names.block(node), ": ", frontier]));
            shown.items.extend(paragraphs(
                phis_of[node].iter().map(|phi| code(self.spell(phi, &progress)).into()).collect(),
            ));
        }
        shown.items.push(Item::Aside("A block's dominance frontier (DF) is where its dominance ends, and where what it defines meets other definitions.".into()));
        shown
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
                progress
                    .phis
                    .iter()
                    .filter(|phi| phi.result.variable == variable)
                    .map(|phi| phi.node)
                    .collect()
            }
            _ => return None,
        };
        Some(blocks.into_iter().map(|node: Node| &names.blocks[node].name).collect())
    }
}
