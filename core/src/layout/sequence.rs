//! Which steps may be drawn next, and the one sequence in which they are ordered.
//!
//! A step is ready when all links into it have been started, and the frames that they leave have
//! been closed. That is what puts a join below its arms and a loop's exits below its body.

use super::flow::{FlowStep, Link, StepId, StepKind};
use super::nesting::{FrameId, Nesting, WHOLE};
use crate::graph::Lists;

/// Tracks which steps are ready during a walk through them.
pub struct Readiness<'a> {
    steps: &'a [FlowStep],
    nesting: &'a Nesting,
    /// Whether stray links hold their targets back.
    strays_count: bool,
    /// For each step, the links that it still waits for.
    awaited: Vec<usize>,
    /// For each frame, its steps and inner frames that are not done.
    unfinished: Vec<usize>,
    /// For each frame, the target of each link that leaves it and no frame around it.
    exits: Lists,
    /// The steps that have become ready. The walker takes them from here.
    pub ready: Vec<StepId>,
    /// The frames that have been finished, inner ones first. The walker takes them from here.
    pub closed: Vec<FrameId>,
}

impl<'a> Readiness<'a> {
    pub fn new(steps: &'a [FlowStep], nesting: &'a Nesting, strays_count: bool) -> Self {
        let frames = nesting.frames.len();
        let mut unfinished: Vec<_> = (0..frames).map(|f| nesting.tree.children(f).len()).collect();
        let (mut awaited, mut exits) = (vec![0; steps.len()], Vec::new());
        for step in steps {
            unfinished[step.frame] += 1;
            for link in step.links().filter(|link| strays_count || !link.stray) {
                awaited[link.to] += 1;
                let left = nesting.left_between(step.frame, steps[link.to].frame);
                exits.extend(left.map(|frame| (frame, link.to)));
            }
        }
        Self {
            ready: (0..steps.len()).filter(|&step| awaited[step] == 0).collect(),
            closed: Vec::new(),
            exits: Lists::new(frames, exits.iter().copied()),
            steps,
            nesting,
            strays_count,
            awaited,
            unfinished,
        }
    }

    /// Notes that a step has been drawn.
    pub fn finish(&mut self, id: StepId) {
        let step = &self.steps[id];
        for link in step.links() {
            let stays = self.nesting.tree.is_ancestor(step.frame, self.steps[link.to].frame);
            if stays && (self.strays_count || !link.stray) {
                release(&mut self.awaited, &mut self.ready, link.to);
            }
        }
        let mut frame = step.frame;
        while frame != WHOLE {
            self.unfinished[frame] -= 1;
            if self.unfinished[frame] > 0 {
                break;
            }
            self.closed.push(frame);
            for &exit in &self.exits[frame] {
                release(&mut self.awaited, &mut self.ready, exit);
            }
            frame = self.nesting.tree.parent(frame).unwrap_or(WHOLE);
        }
    }
}

fn release(awaited: &mut [usize], ready: &mut Vec<StepId>, step: StepId) {
    awaited[step] -= 1;
    if awaited[step] == 0 {
        ready.push(step);
    }
}

/// Renumbers the steps depth first, with side branches before the straight way.
///
/// Few wires are open at any point of this order, and whatever ends by itself has done so before
/// the wires around it meet.
pub fn reorder(steps: &[FlowStep], nesting: &Nesting) -> Vec<FlowStep> {
    let mut readiness = Readiness::new(steps, nesting, false);
    readiness.ready.reverse();
    let mut order = Vec::with_capacity(steps.len());
    let mut places = vec![0; steps.len()];
    while let Some(id) = readiness.ready.pop() {
        places[id] = order.len();
        order.push(id);
        let older = readiness.ready.len();
        readiness.finish(id);
        let left_a_frame = readiness.closed.drain(..).count() > 0;
        readiness.ready[older..].sort_by_key(|&next| match steps[next].kind {
            StepKind::Turn(_) => usize::MAX,
            _ if left_a_frame => usize::MAX - 1 - steps[next].height,
            _ => 0,
        });
    }
    let moved = |link: Link| Link { to: places[link.to], ..link };
    let renumbered = |step: FlowStep| FlowStep {
        kind: match step.kind {
            StepKind::Tap { below } => StepKind::Tap { below: below.map(|tap| places[tap]) },
            other => other,
        },
        straight: step.straight.map(moved),
        side: step.side.map(moved),
        ..step
    };
    order.into_iter().map(|id| renumbered(steps[id])).collect()
}
