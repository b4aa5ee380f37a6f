//! The steps of sparse conditional constant propagation.

mod sentences;

use std::rc::Rc;

use super::names::{self, Named, tag, verb};
use super::{Answer, Demonstration, Illustration, Prediction, Specimen};
use crate::prose;
use crate::text::Span;
use crate::textbook::constants::{
    self, Cell, CellId, Constants, FlowEdge, Holder, Input, Lattice, Rule, State, Work,
};
use crate::textbook::{Limit, Order, VariableKind};
use crate::view::graph::overlay::{Mark, Shade};
use crate::view::panel::{Item, Piece, Tone, paragraphs};

/// The most reasons that one step lists, and the most phis that are written above a block.
const MOST_REASONS: usize = 100;
const PHIS_ON_GRAPH: usize = 4;

const START: &str = "No block is known to run, and every value is ⊤. Only the way into the function \
                     is on a worklist.";
const LATTICE: &str = "⊤ has no value yet, and ⊥ is not known to be a constant integer. A phi (φ) \
                       is the meet of what comes along the executable edges, which are drawn thick.";
const SLOTS: &str = "The stack slots were first put in SSA form. Their phis are above the blocks.";

pub(super) struct ConstantSteps {
    specimen: Rc<Specimen>,
    constants: Constants,
    order: Order,
    /// What each cell is called.
    named: Vec<Named>,
}

impl ConstantSteps {
    pub fn new(specimen: Rc<Specimen>, order: Order) -> Result<Self, Limit> {
        let constants = constants::propagate(&specimen.procedure, order)?;
        let name = |cell: &Cell| match cell.holder {
            Holder::Value(value) => {
                Named::new(specimen.procedure.code.value_name(value), cell.span)
            }
            Holder::Version(version) => Named::new(&specimen.names.version(version), cell.span),
            Holder::Branch(_) => Named::new("", cell.span),
        };
        let named = constants.cells.iter().map(name).collect();
        Ok(Self { specimen, constants, order, named })
    }

    fn is_branch(&self, cell: CellId) -> bool {
        matches!(self.constants.cells[cell].holder, Holder::Branch(_))
    }

    fn edge(&self, (from, to): FlowEdge) -> String {
        let blocks = &self.specimen.names.blocks;
        format!("{} → {}", from.map_or("start", |from| &blocks[from].name), blocks[to].name)
    }

    fn edge_piece(&self, edge: FlowEdge) -> Piece {
        Piece::Anchor(self.specimen.names.blocks[edge.1].span, self.edge(edge))
    }

    fn draw(&self, state: &State, lowered: &[(CellId, Lattice)], shown: &mut Illustration) {
        let Specimen { procedure, names, .. } = &*self.specimen;
        let mut is_new = vec![false; self.named.len()];
        lowered.iter().for_each(|&(cell, _)| is_new[cell] = true);
        let mut phis = vec![(Vec::new(), false); names.blocks.len()];
        for (id, cell) in self.constants.cells.iter().enumerate().filter(|it| !self.is_branch(it.0))
        {
            let (name, value) = (&self.named[id].name, state.values[id]);
            if cell.span == names.blocks[cell.node].span {
                phis[cell.node].0.push(format!("{name} = {value}"));
                phis[cell.node].1 |= is_new[id];
                continue;
            }
            let text = if let Holder::Version(_) = cell.holder {
                format!("{name} = {value}")
            } else {
                value.to_string()
            };
            shown.marks.push(match value {
                _ if is_new[id] => Mark { span: cell.span, shade: Shade::Lit, tag: text },
                Lattice::Constant(_) => {
                    Mark { span: cell.span, shade: Shade::Toned(Tone::Good), tag: text }
                }
                _ => tag(cell.span, text),
            });
        }
        for (node, (mut values, is_new)) in
            phis.into_iter().enumerate().filter(|it| !it.1.0.is_empty())
        {
            let rest = values.split_off(values.len().min(PHIS_ON_GRAPH)).len();
            values.extend((rest > 0).then(|| format!("+{rest}")));
            shown.labels.extend(names.label(node, false, values.join(", "), is_new));
        }
        for (from, to) in procedure
            .graph
            .edges()
            .filter(|&(from, to)| state.executable.contains(&(Some(from), to)))
        {
            shown.edges.extend(
                procedure.blocks[from].statements.last().map(|it| (it.span, names.blocks[to].span)),
            );
        }
    }

    fn conclude(&self, state: &State, shown: &mut Illustration) {
        let names = &self.specimen.names;
        let is_found = |&(id, cell): &(CellId, &Cell)| {
            let is_literal = matches!(cell.rule, Rule::Copy(Input::Known(_)));
            matches!((cell.holder, state.values[id]), (Holder::Value(_), Lattice::Constant(_)))
                && !is_literal
        };
        let found = self.constants.cells.iter().enumerate().filter(is_found).count();
        let dead = Vec::from_iter((0..names.blocks.len()).filter(|&node| !state.is_reached[node]));
        shown.labels.extend(
            dead.iter().filter_map(|&node| names.label(node, true, "never runs".into(), true)),
        );
        let blocks = match dead.len() {
            0 => prose!["every block may run."],
            number => prose![
                names::listed(&names.blocks, dead),
                verb(number, " never runs.", " never run.")
            ],
        };
        let found = names::tally(found, "value", "constant");
        shown.conclusion = Some(prose!["Both worklists are empty. ", found, ", and ", blocks]);
    }
}

impl Demonstration for ConstantSteps {
    fn steps(&self) -> usize {
        self.constants.steps.len()
    }

    fn illustrate(&self, step: usize, selected: Option<Span>) -> Illustration {
        let (names, state) = (&self.specimen.names, self.constants.after(step));
        let edges = names::table_list(state.edges.iter().map(|&edge| self.edge_piece(edge)));
        let values = names::set(&self.named, state.changed.iter().copied());
        let mut shown = Illustration {
            sentence: START.into(),
            worklists: vec![("Edges".into(), edges), ("Values".into(), values)],
            ..Illustration::default()
        };
        let taken = step.checked_sub(1).map(|index| &self.constants.steps[index]);
        let lowered = taken.map_or(&[][..], |taken| &taken.lowered);
        self.draw(&state, lowered, &mut shown);
        if let Some(taken) = taken {
            shown.sentence = self.sentence(taken, &self.constants.after(step - 1));
            shown.focus = Some(match taken.work {
                Work::Edge((_, node)) => {
                    shown.marks.push(names.current(node));
                    names.blocks[node].span
                }
                Work::Value(cell) => self.named[lowered.first().map_or(cell, |it| it.0)].span,
            });
        }
        if step == self.steps() {
            self.conclude(&state, &mut shown);
        }
        let chosen = (0..self.named.len()).filter(|&cell| Some(self.named[cell].span) == selected);
        let mut explained = Vec::from_iter(chosen.filter(|&cell| !self.is_branch(cell)));
        if explained.is_empty() {
            explained.extend(lowered.iter().map(|it| it.0).filter(|&cell| !self.is_branch(cell)));
        }
        let reasons =
            explained.into_iter().take(MOST_REASONS).map(|cell| self.reason(cell, &state));
        shown.items = paragraphs(reasons.collect());
        shown.items.push(Item::Aside(LATTICE.into()));
        if self.specimen.procedure.kind == VariableKind::Slots {
            shown.items.push(Item::Aside(SLOTS.into()));
        }
        shown
    }

    fn candidates(&self, prediction: &Prediction) -> Vec<String> {
        match prediction {
            Prediction::Value(_) => vec![Lattice::Top.to_string(), Lattice::Bottom.to_string()],
            _ => Vec::new(),
        }
    }

    fn answer(&self, step: usize, prediction: &Prediction) -> Option<Answer> {
        let state = self.constants.after(step);
        match prediction {
            Prediction::Value(name) => {
                Some(Answer(vec![state.values[names::find(&self.named, name)?].to_string()]))
            }
            Prediction::Next => {
                Some(Answer::from_iter(state.clone().take(self.order).map(|work| match work {
                    Work::Edge(edge) => self.edge(edge),
                    Work::Value(cell) => self.named[cell].name.clone(),
                })))
            }
            _ => None,
        }
    }
}
