//! Sweeps down the drawing, and turns the flow into a plan.
//!
//! The sweep alternates between a [`row`] of nodes that stand side by side, and the [`channel`]
//! below it, in which wires merge and frames close. A step joins the first row that it can.
//!
//! A node sits on the column of one of its wires, and its straight link stays on that column. So
//! the main line through any stretch of code is one column, and straight by construction.

mod channel;
mod merges;
mod row;
mod shifts;

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::Diagram;
use super::columns::Columns;
use super::flow::{Direction, Flow, FlowStep, StepId};
use super::front::Front;
use super::plan::{WireId, WiringPlan};
use super::sequence::Readiness;
use super::sides::Choice;

/// How many wires away a search goes, for each wire that it is after.
const REACH: usize = 48;

/// How hard columns are drawn together, by what connects them.
mod strength {
    pub const MERGE: i32 = 1;
    pub const BRANCH: i32 = 2;
    pub const FLANK: i32 = 2;
    pub const SHIFT: i32 = 2;
    pub const RETURN: i32 = 6;
}

/// The plan, and the constraints between its columns.
pub fn wire(diagram: &Diagram, flow: &Flow, choices: &[Choice]) -> (WiringPlan, Columns) {
    let mut sweep = Sweep::new(diagram, flow, choices);
    loop {
        let row = sweep.cross_channel();
        if row.is_empty() {
            break;
        }
        sweep.loosen(&row);
        sweep.draw_row(&row);
    }
    sweep.plan.columns = sweep.front.wires.iter().map(|wire| wire.column).collect();
    (sweep.plan, sweep.front.columns)
}

/// The open wires of one mark.
#[derive(Clone, Copy, Default)]
struct Bundle {
    count: usize,
    /// One of them.
    any: WireId,
    /// The last one to start, open or not.
    latest: Option<WireId>,
    /// How many have yet to start.
    unstarted: usize,
    /// When two of them last merged, counted in merges.
    merged_at: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum StepState {
    Early,
    /// Ready, but something that will end is in the way.
    Blocked,
    Gathered,
    Drawn,
}

struct Sweep<'a> {
    diagram: &'a Diagram,
    flow: &'a Flow<'a>,
    choices: &'a [Choice],
    /// From a node's left border to its column, unless a label needs more.
    axis: i32,
    readiness: Readiness<'a>,
    front: Front,
    plan: WiringPlan,
    bundles: Vec<Bundle>,
    states: Vec<StepState>,
    /// No step before this one is still to be drawn.
    first_undrawn: StepId,
    /// The blocked steps, by the mark whose wires have to end first.
    blocked: FxHashMap<usize, Vec<StepId>>,
    /// For each frame, the wire on which its header sat.
    entrances: Vec<WireId>,
    /// The lanes and walls of the row that is being drawn.
    flanks: Vec<WireId>,
    /// The wires that the last row started.
    fresh: Vec<WireId>,
    /// The wires that continue a node's column, oldest first, until they count as long.
    trailing: VecDeque<WireId>,
    /// Wires that have a new neighbour to their right.
    seams: Vec<WireId>,
    /// The merges that are not yet in the plan, as `(from, into)`.
    merges: Vec<(WireId, WireId)>,
}

impl<'a> Sweep<'a> {
    fn new(diagram: &'a Diagram, flow: &'a Flow<'a>, choices: &'a [Choice]) -> Self {
        let (steps, frames, edges) =
            (flow.steps.len(), flow.nesting.frames.len(), diagram.edges.len());
        let mut sweep = Self {
            diagram,
            flow,
            choices,
            axis: 0,
            readiness: Readiness::new(&flow.steps, flow.nesting, true),
            front: Front::default(),
            plan: WiringPlan {
                starts: vec![0; edges],
                upward: vec![false; edges],
                walls: vec![[0; 2]; frames],
                ..WiringPlan::default()
            },
            bundles: Vec::new(),
            states: vec![StepState::Early; steps],
            first_undrawn: 0,
            blocked: FxHashMap::default(),
            entrances: vec![0; frames],
            flanks: Vec::new(),
            fresh: Vec::new(),
            trailing: VecDeque::new(),
            seams: Vec::new(),
            merges: Vec::new(),
        };
        sweep.axis = sweep.common_axis();
        sweep.start_bundles();
        sweep
    }

    /// Counts the links to come, and starts a wire for each step that none leads to.
    fn start_bundles(&mut self) {
        let (flow, steps) = (self.flow, self.flow.steps.len());
        let links = flow.steps.iter().flat_map(|step| step.links());
        let marks = if links.clone().any(|link| link.stray) { 2 * steps } else { steps };
        self.bundles.resize(flow.mark(marks), Bundle::default());
        for link in links {
            self.bundles[flow.mark(link.to)].unstarted += usize::from(!link.stray);
        }
        let mut last = None;
        for root in self.readiness.ready.clone() {
            let wire = self.front.insert(flow.mark(root), last, Direction::Right);
            self.count(wire);
            if let Some(last) = last {
                self.front.pull(last, wire, 0, strength::MERGE);
            }
            last = Some(wire);
        }
    }

    /// Stray wires have marks of their own above all others, so that nothing waits for them.
    fn stray_mark(&self, step: StepId) -> usize {
        self.flow.mark(self.flow.steps.len() + step)
    }

    /// Adds a new wire to its bundle.
    fn count(&mut self, wire: WireId) {
        let bundle = &mut self.bundles[self.front.wires[wire].mark];
        bundle.count += 1;
        bundle.any = wire;
        self.front.wires[wire].earlier = bundle.latest.replace(wire);
    }

    /// The wire that a gathered step sits on.
    fn seat(&self, step: StepId) -> WireId {
        self.bundles[self.flow.mark(step)].any
    }

    /// The step that a wire leads to, unless it is a wall or a stray.
    fn target(&self, wire: WireId) -> Option<&FlowStep> {
        self.flow.steps.get(self.front.wires[wire].mark.checked_sub(self.flow.mark(0))?)
    }

    fn finish(&mut self, step: StepId) {
        self.states[step] = StepState::Drawn;
        self.readiness.finish(step);
        self.unblock(self.flow.mark(step));
    }

    fn unblock(&mut self, mark: usize) {
        self.readiness.ready.extend(self.blocked.remove(&mark).into_iter().flatten());
    }
}
