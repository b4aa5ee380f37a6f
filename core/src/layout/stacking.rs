//! Gives every part its y, by placing each in turn as high as the parts above it allow.
//!
//! Parts that overlap from left to right keep their order, so the plan's topology is kept, but
//! rows are not: a tall node does not push down what is beside it. A merge with nothing below it
//! is moved down into the next merge of its wire, which turns a staircase of runs into one.

use std::ops::Range;

use super::metrics::{
    APPROACH, CORNER, FRAME_CLEARANCE, FRAME_MARGIN, LABEL_STRIP, NODE_MARGIN, PORT_INSET,
    ROW_BREAK, TITLE, TRACK, WIRE_MARGIN, label_room,
};
use super::nesting::{FrameId, Nesting};
use super::plan::{PlanPart, Shape, WireId, WiringPlan};
use super::skyline::{Level, Skyline};
use super::{Diagram, Frame, Point, Rect};
use crate::graph::Node;

/// Where everything is.
pub struct Stack {
    pub nodes: Vec<Rect>,
    /// The frames, [`super::nesting::WHOLE`] among them.
    pub frames: Vec<Frame>,
    /// The x of each wire.
    pub xs: Vec<i32>,
    /// For each edge, the run that takes it from its source to its first wire, if one does.
    pub departures: Vec<Option<Departure>>,
    /// For each wire, the run in which it ends, if it does not reach its target.
    pub endings: Vec<Option<usize>>,
    pub runs: Vec<Run>,
}

#[derive(Clone, Copy)]
pub struct Departure {
    /// Where the run starts, straight below the port.
    pub corner: Point,
    pub is_bus: bool,
}

/// A horizontal line that carries wires over to another.
pub struct Run {
    pub y: i32,
    pub into: WireId,
    /// The later run that this one has become part of.
    pub sunk_into: Option<usize>,
    /// Whether the target is right below it, so that its wires may enter by ports of their own.
    pub is_entry: bool,
    /// Whether `into` starts here, and so brings no edge of its own.
    pub is_shift: bool,
    span: Range<i32>,
}

pub fn stack(diagram: &Diagram, nesting: &Nesting, plan: &WiringPlan, columns: &[i32]) -> Stack {
    let frames = nesting.frames.iter().enumerate().map(|(id, &(header, kind))| {
        let depth = nesting.tree.depth(id).saturating_sub(1);
        Frame { rect: Rect::default(), header, kind, depth }
    });
    let stack = Stack {
        nodes: vec![Rect::default(); diagram.nodes.len()],
        frames: frames.collect(),
        xs: plan.columns.iter().map(|&column| columns[column]).collect(),
        departures: vec![None; diagram.edges.len()],
        endings: vec![None; plan.columns.len()],
        runs: Vec::new(),
    };
    let mut stacker = Stacker {
        diagram,
        plan,
        stack,
        skyline: Skyline::default(),
        latest_runs: vec![None; plan.columns.len()],
        originals: (0..plan.columns.len()).collect(),
        axes: vec![0; diagram.nodes.len()],
    };
    for part in &plan.parts {
        match *part {
            PlanPart::FrameTop(frame) => stacker.open(frame),
            PlanPart::FrameBottom(frame) => stacker.close(frame),
            PlanPart::Node { node, seat, shape, lane } => stacker.node(node, seat, shape, lane),
            PlanPart::Jog { edge, port } => stacker.jog(edge, port),
            PlanPart::Bus { stem, ref taps, is_wrapped } => {
                stacker.bus(stem, &plan.taps[taps.clone()], is_wrapped)
            }
            PlanPart::Merge { from, into } => stacker.merge(from, into),
            PlanPart::Shifts(ref shifts) => stacker.shift(shifts),
        }
    }
    stacker.stack
}

struct Stacker<'a> {
    diagram: &'a Diagram,
    plan: &'a WiringPlan,
    stack: Stack,
    skyline: Skyline,
    /// For each wire, the last run that joined it.
    latest_runs: Vec<Option<usize>>,
    /// For each wire, itself, or the one that it was before a shift that went nowhere.
    originals: Vec<WireId>,
    /// For each node, the x of its column.
    axes: Vec<i32>,
}

impl Stacker<'_> {
    fn level(&self, span: &Range<i32>) -> Level {
        self.skyline.level(span, [None; 2])
    }

    fn open(&mut self, frame: FrameId) {
        let [left, right] = self.plan.walls[frame].map(|wall| self.stack.xs[wall]);
        let span = left - FRAME_MARGIN..right + FRAME_MARGIN;
        let level = self.level(&span);
        let y = level.run.max(level.node - (APPROACH - FRAME_CLEARANCE));
        self.stack.frames[frame].rect = Rect { x: left, y, width: right - left, height: 0 };
        self.skyline.cover(&span, Level { run: y + TITLE, node: y + TITLE }, None);
    }

    fn close(&mut self, frame: FrameId) {
        let rect = self.stack.frames[frame].rect;
        let span = rect.x - FRAME_MARGIN..rect.right() + FRAME_MARGIN;
        let y = self.level(&span).run + (FRAME_CLEARANCE - TRACK);
        self.stack.frames[frame].rect.height = y - rect.y;
        let run = y + FRAME_CLEARANCE;
        self.skyline.cover(&span, Level { run, node: run + FRAME_CLEARANCE }, None);
    }

    fn node(&mut self, node: Node, seat: WireId, shape: Shape, lane: Option<WireId>) {
        self.axes[node] = self.stack.xs[seat];
        let x = self.axes[node] - shape.axis;
        let right = x + shape.width + NODE_MARGIN;
        let span = x - NODE_MARGIN..lane.map_or(right, |lane| self.stack.xs[lane] + WIRE_MARGIN);
        if let Some(id) = self.latest_runs[self.originals[seat]] {
            let run = &mut self.stack.runs[id];
            let above = run.span.start.max(x)..run.span.end.min(x + shape.width);
            run.is_entry = self.skyline.is_exposed(&above, id);
        }
        let height = self.diagram.nodes[node].height;
        let rect = Rect { x, y: self.level(&span).node, width: shape.width, height };
        self.stack.nodes[node] = rect;
        self.cover_with_labels(&span, rect.bottom());
    }

    fn cover_with_labels(&mut self, span: &Range<i32>, y: i32) {
        let run = y + LABEL_STRIP;
        self.skyline.cover(span, Level { run, node: run + APPROACH }, None);
    }

    fn jog(&mut self, edge: usize, port: i32) {
        let source = self.diagram.edges[edge].from;
        let (axis, wire) = (self.axes[source], self.stack.xs[self.plan.starts[edge]]);
        if (wire - axis).abs() <= port.abs() + (PORT_INSET - CORNER) {
            return;
        }
        let x = axis + port;
        let span = span_between(x, wire);
        let y = self.level(&span).run;
        self.stack.departures[edge] = Some(Departure { corner: Point { x, y }, is_bus: false });
        self.skyline.cover(&span, below_run(y), None);
    }

    fn bus(&mut self, stem: WireId, edges: &[usize], is_wrapped: bool) {
        let x = self.stack.xs[stem];
        let span = edges.iter().fold(span_between(x, x), |span, &edge| {
            let tap = self.stack.xs[self.plan.starts[edge]];
            let label = label_room(self.diagram.edges[edge].label_width);
            union(&span, &span_between(tap, tap + label))
        });
        let y = self.level(&span).run + if is_wrapped { ROW_BREAK } else { 0 };
        for &edge in edges {
            self.stack.departures[edge] = Some(Departure { corner: Point { x, y }, is_bus: true });
        }
        let run = y + LABEL_STRIP;
        self.skyline.cover(&span, Level { run, node: run + TRACK }, None);
    }

    /// In each direction the foremost wire moves first, so that none crosses another.
    fn shift(&mut self, shifts: &[(WireId, WireId)]) {
        let xs = &self.stack.xs;
        let mut shifts = shifts.to_vec();
        shifts.sort_by_key(|&(from, into)| if xs[into] < xs[from] { xs[from] } else { -xs[from] });
        for (from, into) in shifts {
            if self.stack.xs[from] == self.stack.xs[into] {
                self.originals[into] = self.originals[from];
            } else {
                self.merge(from, into);
                self.stack.runs.last_mut().into_iter().for_each(|run| run.is_shift = true);
            }
        }
    }

    fn merge(&mut self, from: WireId, into: WireId) {
        let (from, into) = (self.originals[from], self.originals[into]);
        let id = self.stack.runs.len();
        let sinking = [from, into].map(|wire| {
            let is_exposed =
                |&run: &usize| self.skyline.is_exposed(&self.stack.runs[run].span, run);
            self.latest_runs[wire].filter(is_exposed)
        });
        let mut span = span_between(self.stack.xs[from], self.stack.xs[into]);
        let mut y = self.skyline.level(&span, sinking).run;
        for run in sinking.into_iter().flatten() {
            let run = &mut self.stack.runs[run];
            run.sunk_into = Some(id);
            span = union(&span, &run.span);
            y = y.max(run.y);
        }
        self.skyline.cover(&span, below_run(y), Some(id));
        let is_shift = sinking[1].is_some_and(|run| self.stack.runs[run].is_shift);
        self.stack.runs.push(Run { y, into, sunk_into: None, is_entry: false, is_shift, span });
        self.stack.endings[from] = Some(id);
        self.latest_runs[into] = Some(id);
    }
}

fn below_run(y: i32) -> Level {
    Level { run: y + TRACK, node: y + APPROACH }
}

fn span_between(a: i32, b: i32) -> Range<i32> {
    a.min(b) - WIRE_MARGIN..a.max(b) + WIRE_MARGIN
}

fn union(a: &Range<i32>, b: &Range<i32>) -> Range<i32> {
    a.start.min(b.start)..a.end.max(b.end)
}
