//! The steps of the textbook register allocator.

mod sentences;

use std::collections::BTreeSet;
use std::rc::Rc;

use super::names::{self, tag};
use super::prediction::names_of;
use super::problems::variables_note;
use super::{
    Answer, Demonstration, Illustration, InterferenceGraph, LiveRange, Prediction, RangeState,
    Specimen,
};
use crate::prose;
use crate::text::Span;
use crate::textbook::colouring::{self, Allocation, Decision};
use crate::textbook::{Limit, Set, Variable, liveness};
use crate::view::graph::overlay::{Mark, Shade};
use crate::view::panel::{Item, Tone, count, line};

const START: &str = "Liveness is solved, and the interference graph has no edges yet. Each block \
                     will be scanned backwards, from what is live at its end.";
const LIMITS: &str = "This textbook allocator has one kind of register, and neither coalesces nor \
                      splits live ranges.";
const COSTS: &str = "The cost of spilling a variable is the number of its uses and definitions, \
                     each times 10 for every loop around it.";

pub(super) struct ColouringSteps {
    specimen: Rc<Specimen>,
    allocation: Allocation,
    k: usize,
}

/// How things stand between two steps.
struct Progress {
    neighbours: Vec<Set>,
    states: Vec<RangeState>,
    stack: Vec<Variable>,
}

impl ColouringSteps {
    pub fn new(specimen: Rc<Specimen>, k: usize) -> Result<Self, Limit> {
        Ok(Self { allocation: colouring::allocate(&specimen.procedure, k)?, specimen, k })
    }

    fn after(&self, step: usize) -> Progress {
        let count = self.allocation.registers.len();
        let (mut neighbours, mut states) =
            (vec![Set::with_capacity(count); count], vec![RangeState::Waiting; count]);
        let mut stack = Vec::new();
        for decision in self.allocation.steps.iter().take(step) {
            match *decision {
                Decision::Build { ref edges, .. } => {
                    for &(one, other) in edges {
                        neighbours[one].insert(other);
                        neighbours[other].insert(one);
                    }
                }
                Decision::Simplify { variable, .. } => {
                    states[variable] = RangeState::Stacked;
                    stack.push(variable);
                }
                Decision::Select { variable, register } => {
                    states[variable] = register.map_or(RangeState::Spilled, RangeState::Coloured);
                    stack.pop();
                }
            }
        }
        Progress { neighbours, states, stack }
    }

    /// Calls `visit` with each operation of a block, and what is live after it.
    fn scan(&self, node: usize, live_out: &Set, mut visit: impl FnMut(Span, &Set)) {
        liveness::scan(&self.specimen.procedure.blocks[node], live_out, |statement, live| {
            if statement.op.is_some() {
                visit(statement.span, live);
            }
        });
    }

    fn marks(
        &self,
        decision: Option<&Decision>,
        current: Option<Variable>,
        progress: &Progress,
    ) -> Vec<Mark> {
        let Specimen { procedure, names, .. } = &*self.specimen;
        let (live_out, mut marks) = (self.allocation.liveness.fixed_point().outs, Vec::new());
        if let Some(variable) = current {
            for node in procedure.graph.nodes() {
                self.scan(node, live_out[node], |span, live| {
                    if live.contains(variable) {
                        marks.push(Mark::new(span, Shade::Use));
                    }
                });
            }
        }
        if let Some(&Decision::Build { node, .. }) = decision {
            marks.push(names.current(node));
            self.scan(node, live_out[node], |span, live| {
                marks.push(tag(span, names::brief(&names.variables, live.ones())))
            });
        }
        for (_, statement) in procedure.statements().filter(|it| it.1.op.is_some()) {
            match statement.defines.first().map(|&variable| progress.states[variable]) {
                Some(state @ RangeState::Coloured(_)) => {
                    marks.push(tag(statement.span, state.words()))
                }
                Some(state @ RangeState::Spilled) => marks.push(Mark {
                    span: statement.span,
                    shade: Shade::Toned(Tone::Bad),
                    tag: state.words(),
                }),
                _ => {}
            }
        }
        marks
    }

    /// Of a large graph, only one variable and its neighbours are drawn.
    fn picture(
        &self,
        decision: Option<&Decision>,
        current: Option<Variable>,
        progress: &Progress,
    ) -> InterferenceGraph {
        let (variables, most) = (&self.specimen.names.variables, InterferenceGraph::MOST_RANGES);
        let added =
            if let Some(Decision::Build { edges, .. }) = decision { &edges[..] } else { &[] };
        let edges = progress.neighbours.iter().map(|set| set.count_ones(..)).sum::<usize>() / 2;
        let mut caption =
            format!("{} and {}.", count(variables.len(), "live range"), count(edges, "edge"));
        let mut drawn = Vec::from_iter(0..variables.len());
        if drawn.len() > most {
            let busiest = || {
                drawn.iter().copied().rev().max_by_key(|&it| progress.neighbours[it].count_ones(..))
            };
            let centre = current.or(added.first().map(|edge| edge.0)).or_else(busiest).unwrap_or(0);
            drawn =
                [centre].into_iter().chain(progress.neighbours[centre].ones()).take(most).collect();
            let degree = count(progress.neighbours[centre].count_ones(..), "neighbour");
            caption += &format!(
                " This is {}, with {} of its {degree}.",
                variables[centre].name,
                drawn.len() - 1
            );
        }
        let range = |&variable: &Variable| LiveRange {
            name: variables[variable].name.clone(),
            span: variables[variable].span,
            state: progress.states[variable],
            is_current: current == Some(variable),
        };
        let is_new =
            BTreeSet::from_iter(added.iter().map(|&(one, other)| (one.min(other), one.max(other))));
        let mut graph = InterferenceGraph {
            ranges: drawn.iter().map(range).collect(),
            edges: Vec::new(),
            caption,
        };
        for (to, &other) in drawn.iter().enumerate() {
            for (from, &one) in drawn[..to]
                .iter()
                .enumerate()
                .filter(|it| progress.neighbours[other].contains(*it.1))
            {
                let stands_out = is_new.contains(&(one.min(other), one.max(other)))
                    || current.is_some_and(|it| it == one || it == other);
                graph.edges.push((from, to, stands_out));
            }
        }
        graph
    }

    fn spilled(&self, progress: &Progress) -> Vec<Variable> {
        (0..progress.states.len())
            .filter(|&it| progress.states[it] == RangeState::Spilled)
            .collect()
    }

    /// The variable that is declared or defined at a span.
    fn variable_at(&self, span: Span) -> Option<Variable> {
        let Specimen { procedure, names, .. } = &*self.specimen;
        let accessed = || {
            let (_, statement) = procedure.statements().find(|it| it.1.span == span)?;
            statement.defines.first().or(statement.uses.first()).copied()
        };
        names.variables.iter().position(|it| it.span == span).or_else(accessed)
    }
}

impl Demonstration for ColouringSteps {
    fn steps(&self) -> usize {
        self.allocation.steps.len()
    }

    fn illustrate(&self, step: usize, selected: Option<Span>) -> Illustration {
        let (names, progress) = (&self.specimen.names, self.after(step));
        let decision = step.checked_sub(1).map(|index| &self.allocation.steps[index]);
        let (focus, decided) = match decision {
            Some(&Decision::Build { node, .. }) => (Some(names.blocks[node].span), None),
            Some(&(Decision::Simplify { variable, .. } | Decision::Select { variable, .. })) => {
                (None, Some(variable))
            }
            None => (None, None),
        };
        let current = selected.and_then(|span| self.variable_at(span)).or(decided);
        let worklist = match step < names.blocks.len() {
            true => ("Blocks to scan".into(), names::set(&names.blocks, step..names.blocks.len())),
            false => {
                ("Stack".into(), names::set(&names.variables, progress.stack.iter().rev().copied()))
            }
        };
        let mut shown = Illustration {
            sentence: decision.map_or(START.into(), |decision| self.sentence(decision, &progress)),
            conclusion: (step == self.steps()).then(|| self.conclusion(&progress)),
            worklists: vec![worklist],
            focus,
            marks: self.marks(decision, current, &progress),
            interference: Some(self.picture(decision, current, &progress)),
            ..Illustration::default()
        };
        for (node, live) in self.allocation.liveness.fixed_point().outs.into_iter().enumerate() {
            let text = format!("live {}", names::brief(&names.variables, live.ones()));
            shown.labels.extend(names.label(node, true, text, false));
        }
        if let Some(variable) = current {
            let neighbours = names::set(&names.variables, progress.neighbours[variable].ones());
            shown.items.push(line(prose![
                "The rows after which ",
                names.variable(variable),
                " is live are shaded. Its neighbours: ",
                neighbours
            ]));
        }
        let note = format!("{} {LIMITS}", variables_note(&self.specimen));
        shown.items.extend([Item::Aside(note.into()), Item::Aside(COSTS.into())]);
        shown
    }

    fn candidates(&self, _: &Prediction) -> Vec<String> {
        names_of(&self.specimen.names.variables)
    }

    fn answer(&self, step: usize, prediction: &Prediction) -> Option<Answer> {
        let (names, progress) = (&self.specimen.names, self.after(step));
        let variables = match (prediction, self.allocation.steps.get(step)) {
            (Prediction::Next, Some(&Decision::Build { node, .. })) => {
                return Some(Answer(vec![names.blocks[node].name.clone()]));
            }
            (
                Prediction::Next,
                Some(&(Decision::Simplify { variable, .. } | Decision::Select { variable, .. })),
            ) => vec![variable],
            (Prediction::Next, None) => Vec::new(),
            (Prediction::Spilled, _) => self.spilled(&progress),
            (Prediction::Neighbours(name), _) => {
                progress.neighbours[names::find(&names.variables, name)?].ones().collect()
            }
            _ => return None,
        };
        Some(
            variables
                .into_iter()
                .map(|variable: Variable| &names.variables[variable].name)
                .collect(),
        )
    }
}
