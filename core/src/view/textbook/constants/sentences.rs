//! What is said of each step of constant propagation, and of each value.

use super::ConstantSteps;
use crate::prose;
use crate::textbook::constants::{CellId, Input, Lattice, Propagation, Rule, State, Work};
use crate::view::panel::{Piece, Prose, code};
use crate::view::textbook::names::{self, verb};
use crate::view::textbook::symbols::{arithmetic_symbol, cast_name, comparison_symbol, infix};

/// The most operands that a reason spells out.
const MOST_OPERANDS: usize = 8;

const NOT_FOLLOWED: &str = ": it is a parameter, comes from memory or a call, or is otherwise no \
                            arithmetic on integers.";

impl ConstantSteps {
    pub(super) fn sentence(&self, step: &Propagation, before: &State) -> Prose {
        let lead = match step.work {
            Work::Edge(edge) if before.is_reached[edge.1] => {
                prose![self.edge_piece(edge), " is another way in, so only the phis are evaluated"]
            }
            Work::Edge(edge) => {
                prose![
                    self.edge_piece(edge),
                    " is the first way in, so the whole block is evaluated"
                ]
            }
            Work::Value(cell) => {
                let value = before.values[cell];
                let rest = format!(" has moved down to {value}, so its users are evaluated again");
                prose![self.named[cell].piece(), rest]
            }
        };
        let (branches, mut lowered): (Vec<_>, Vec<_>) =
            step.lowered.iter().copied().partition(|it| self.is_branch(it.0));
        // A long list is folded, and the constants are the news.
        lowered.sort_by_key(|&(_, value)| value == Lattice::Bottom);
        let changes = lowered.iter().map(|&(cell, value)| {
            Piece::Anchor(self.named[cell].span, format!("{} = {value}", self.named[cell].name))
        });
        let outcome = match lowered.len() {
            0 => prose![lead, ": no value changes"],
            _ => prose![lead, ": ", names::sentence_list(changes)],
        };
        let edges = Vec::from_iter(step.queued.iter().filter_map(|work| match *work {
            Work::Edge(edge) => Some(self.edge_piece(edge)),
            Work::Value(_) => None,
        }));
        let why = match branches[..] {
            _ if edges.is_empty() => return prose![outcome, "."],
            [(_, known @ Lattice::Constant(_))] => format!("; the branch is on {known}, so only "),
            [(cell, _)] if self.has_choice(cell) => "; the branch may go any way, so ".to_owned(),
            _ => "; ".to_owned(),
        };
        let join = verb(edges.len(), " joins", " join");
        prose![outcome, why, names::sentence_list(edges.into_iter()), join, " the worklist."]
    }

    fn has_choice(&self, branch: CellId) -> bool {
        self.specimen.procedure.graph.successors(self.constants.cells[branch].node).len() > 1
    }

    /// Such as `%x is 3, from 1 + 2.`
    pub(super) fn reason(&self, id: CellId, state: &State) -> Prose {
        let (cell, value) = (&self.constants.cells[id], state.values[id]);
        let said = prose![self.named[id].piece(), format!(" is {value}")];
        if !state.is_reached[cell.node] {
            return prose![said, ": no executable edge leads to its block."];
        }
        let counted = state.operands(cell);
        let mut operands =
            Vec::from_iter(counted.iter().take(MOST_OPERANDS).map(Lattice::to_string));
        operands.extend(counted.get(MOST_OPERANDS).map(|_| "…".to_owned()));
        let formula = match cell.rule {
            _ if value != state.evaluate(cell) => {
                return prose![
                    said,
                    " for now: an operand has moved down, and is on the worklist."
                ];
            }
            Rule::Phi(_) => format!("φ({})", operands.join(", ")),
            Rule::Arithmetic(op, _) => infix(arithmetic_symbol(op), &operands),
            Rule::Compare(predicate, _) => infix(comparison_symbol(predicate), &operands),
            Rule::Select(_) => format!("select({})", operands.join(", ")),
            Rule::Cast(cast, ..) => format!("{}({})", cast_name(cast), operands.concat()),
            Rule::Copy(Input::Cell(source)) => self.named[source].name.clone(),
            Rule::Copy(Input::Known(Lattice::Bottom)) => return prose![said, NOT_FOLLOWED],
            Rule::Copy(Input::Known(_)) => return prose![said, ", as it is written."],
        };
        let ending = match cell.rule.inputs().len() - counted.len() {
            0 => ".".to_owned(),
            1 => "; it ignores 1 edge that is not executable.".to_owned(),
            ignored => format!("; it ignores {ignored} edges that are not executable."),
        };
        prose![said, ", from ", code(formula), ending]
    }
}
