//! Sparse conditional constant propagation, after Wegman and Zadeck.
//!
//! It starts by assuming that no block runs and that every value is ⊤, and gives up only as much of
//! that as it must. One worklist has the edges that are found to be executable, and the other has
//! the values that have moved down the lattice. A phi ignores the edges that are not executable,
//! which is how this finds constants that folding and dead-code removal, taken in turn, do not.
//!
//! It follows integers of up to 128 bits. An undefined value is ⊥.

mod branches;
mod cells;
mod lattice;

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

pub use self::cells::{Cell, CellId, Holder, Input, Rule};
pub use self::lattice::Lattice;
use super::{Limit, Order, Procedure, ssa};
use crate::graph::Node;

/// An edge, by its ends. The one that enters the function has no source.
pub type FlowEdge = (Option<Node>, Node);

const ENTRY: FlowEdge = (None, 0);

/// An entry of one of the two worklists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Work {
    /// An edge is executable.
    Edge(FlowEdge),
    /// A cell has moved down, and some of its users have read it before.
    Value(CellId),
}

/// One step.
#[derive(Clone, Debug)]
pub struct Propagation {
    /// What was taken from a worklist.
    pub work: Work,
    /// The cells that moved down, each with its new value.
    pub lowered: Vec<(CellId, Lattice)>,
    /// What joined the worklists.
    pub queued: Vec<Work>,
}

/// How things stand between two steps.
#[derive(Clone, Debug)]
pub struct State {
    /// What is known of each cell.
    pub values: Vec<Lattice>,
    /// The edges that have been taken from the worklist.
    pub executable: FxHashSet<FlowEdge>,
    /// Whether one of those leads to each block.
    pub is_reached: Vec<bool>,
    /// The worklist of edges.
    pub edges: VecDeque<FlowEdge>,
    /// The worklist of values.
    pub changed: VecDeque<CellId>,
}

/// The cells of a procedure, and the steps that gave them their values.
pub struct Constants {
    /// The cells.
    pub cells: Vec<Cell>,
    /// The steps.
    pub steps: Vec<Propagation>,
    start: State,
}

/// Runs the algorithm.
pub fn propagate(procedure: &Procedure, order: Order) -> Result<Constants, Limit> {
    let cells = cells::of(procedure, &ssa::build(procedure)?);
    let start = State {
        values: vec![Lattice::Top; cells.len()],
        executable: FxHashSet::default(),
        is_reached: vec![false; procedure.graph.len()],
        edges: procedure.blocks.first().map(|_| ENTRY).into_iter().collect(),
        changed: VecDeque::new(),
    };
    let (mut propagator, mut steps) =
        (Propagator::new(procedure, &cells, start.clone()), Vec::new());
    while let Some(work) = propagator.state.take(order) {
        steps.push(propagator.step(work)?);
        Limit::STEPS.check(steps.len())?;
    }
    Ok(Constants { cells, steps, start })
}

struct Propagator<'a> {
    procedure: &'a Procedure,
    cells: &'a [Cell],
    users: Vec<Vec<CellId>>,
    state: State,
    is_evaluated: Vec<bool>,
    /// The values that are on their worklist, and the edges that have ever been on theirs.
    listed: FxHashSet<Work>,
    /// How many operands have been read. A phi reads all of its own each time that one changes.
    reads: usize,
}

impl<'a> Propagator<'a> {
    fn new(procedure: &'a Procedure, cells: &'a [Cell], state: State) -> Self {
        let mut users = vec![Vec::new(); cells.len()];
        for (user, cell) in cells.iter().enumerate() {
            for input in cell.rule.inputs() {
                if let Input::Cell(used) = input
                    && users[used].last() != Some(&user)
                {
                    users[used].push(user);
                }
            }
        }
        let (is_evaluated, listed) = (vec![false; cells.len()], FxHashSet::default());
        Self { procedure, cells, users, state, is_evaluated, listed, reads: 0 }
    }

    fn step(&mut self, work: Work) -> Result<Propagation, Limit> {
        let due: Vec<CellId> = match work {
            Work::Edge(edge @ (_, block)) => {
                let is_first = !self.state.is_reached[block];
                self.state.enter(edge);
                let [start, end] =
                    [block, block + 1].map(|node| self.cells.partition_point(|it| it.node < node));
                (start..end)
                    .filter(|&cell| is_first || matches!(self.cells[cell].rule, Rule::Phi(_)))
                    .collect()
            }
            Work::Value(cell) => {
                self.listed.remove(&work);
                self.users[cell].iter().copied().filter(|&user| self.is_evaluated[user]).collect()
            }
        };
        let mut step = Propagation { work, lowered: Vec::new(), queued: Vec::new() };
        for cell in due {
            self.reads += self.cells[cell].rule.inputs().len();
            Limit::READS.check(self.reads)?;
            self.visit(cell, &mut step);
        }
        Ok(step)
    }

    fn visit(&mut self, id: CellId, step: &mut Propagation) {
        let (cell, before) = (&self.cells[id], self.state.values[id]);
        self.is_evaluated[id] = true;
        let value = before.meet(self.state.evaluate(cell));
        if value == before {
            return;
        }
        self.state.values[id] = value;
        step.lowered.push((id, value));
        let consequences = match cell.holder {
            Holder::Branch(op) => {
                let targets = branches::targets(self.procedure, op, value).into_iter();
                targets.map(|target| Work::Edge((Some(cell.node), target))).collect()
            }
            _ if self.users[id].iter().any(|&user| self.is_evaluated[user]) => {
                vec![Work::Value(id)]
            }
            _ => Vec::new(),
        };
        for work in consequences.into_iter().filter(|&work| self.listed.insert(work)) {
            self.state.queue(work);
            step.queued.push(work);
        }
    }
}

impl State {
    /// What is known of an input.
    pub fn value(&self, input: Input) -> Lattice {
        match input {
            Input::Cell(cell) => self.values[cell],
            Input::Known(value) => value,
        }
    }

    /// The inputs of a cell that count: of a phi, only those that come along executable edges.
    pub fn operands(&self, cell: &Cell) -> Vec<Lattice> {
        let Rule::Phi(incoming) = &cell.rule else {
            return cell.rule.inputs().into_iter().map(|input| self.value(input)).collect();
        };
        let taken =
            incoming.iter().filter(|(from, _)| self.executable.contains(&(Some(*from), cell.node)));
        taken.map(|&(_, input)| self.value(input)).collect()
    }

    /// The value that a cell has by its rule.
    pub fn evaluate(&self, cell: &Cell) -> Lattice {
        let operands = self.operands(cell);
        match (&cell.rule, &operands[..]) {
            (&Rule::Arithmetic(op, _), &[left, right]) => left.compute(op, right),
            (&Rule::Compare(predicate, _), &[left, right]) => {
                left.combine(right, |a, b| a.compare(predicate, b))
            }
            (&Rule::Cast(cast, bits, _), &[only]) => {
                only.combine(only, |a, _| a.convert(cast, bits))
            }
            (Rule::Select(_), &[condition, yes, no]) => match condition {
                Lattice::Top => Lattice::Top,
                Lattice::Constant(condition) if condition.number != 0 => yes,
                Lattice::Constant(_) => no,
                Lattice::Bottom => yes.meet(no),
            },
            _ => operands.into_iter().fold(Lattice::Top, Lattice::meet),
        }
    }

    fn enter(&mut self, edge: FlowEdge) {
        self.executable.insert(edge);
        self.is_reached[edge.1] = true;
    }

    fn queue(&mut self, work: Work) {
        match work {
            Work::Edge(edge) => self.edges.push_back(edge),
            Work::Value(cell) => self.changed.push_back(cell),
        }
    }

    /// Takes the next entry from one of the worklists.
    pub fn take(&mut self, order: Order) -> Option<Work> {
        if self.changed.is_empty() || (order == Order::EdgesFirst && !self.edges.is_empty()) {
            self.edges.pop_front().map(Work::Edge)
        } else {
            self.changed.pop_front().map(Work::Value)
        }
    }
}

impl Constants {
    /// How things stand after so many steps.
    pub fn after(&self, steps: usize) -> State {
        let mut state = self.start.clone();
        for step in self.steps.iter().take(steps) {
            match step.work {
                Work::Edge(edge) => {
                    state.edges.pop_front();
                    state.enter(edge);
                }
                Work::Value(_) => _ = state.changed.pop_front(),
            }
            step.lowered.iter().for_each(|&(cell, value)| state.values[cell] = value);
            step.queued.iter().for_each(|&work| state.queue(work));
        }
        state
    }
}
