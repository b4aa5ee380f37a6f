//! A row of nodes: the room that they take, and the wires that they start.

use super::{Sweep, strength};
use crate::graph::Node;
use crate::layout::flow::{Direction, Flank, Link, StepId, StepKind};
use crate::layout::front::LANE;
use crate::layout::metrics::{
    AXIS, CORNER, FRAME_MARGIN, NODE_MARGIN, PORT_INSET, WIRE_MARGIN, label_room,
};
use crate::layout::plan::{PlanPart, Shape, WireId};

impl Sweep<'_> {
    pub(super) fn draw_row(&mut self, row: &[StepId]) {
        for &step in row {
            if let StepKind::Node(node) = self.flow.steps[step].kind {
                self.place(step, node);
            }
        }
        for &step in row {
            self.front.keep_apart(self.seat(step));
        }
        self.front.row += 1;
        while let Some(flank) = self.flanks.pop() {
            self.front.keep_apart(flank);
        }
        for &step in row {
            self.branch(step);
        }
        for &wire in &self.fresh {
            self.front.keep_apart(wire);
        }
        for &wire in &self.fresh {
            self.front.wires[wire].room = [WIRE_MARGIN; 2];
        }
    }

    /// Puts a node on its seat, inside the frames that it heads and beside its lanes.
    fn place(&mut self, step: StepId, node: Node) {
        let (seat, shape) = (self.seat(step), self.shape(step, node));
        self.front.wires[seat].room =
            [shape.axis + NODE_MARGIN, shape.width - shape.axis + NODE_MARGIN];
        self.front.wires[seat].is_bare = false;
        let (mut left, mut right, mut lane) = (seat, seat, None);
        let tops = self.plan.parts.len();
        for flank in self.flow.flanks(step) {
            match flank {
                Flank::Lane(turn) => {
                    right = self.add_flank(self.flow.mark(turn), seat, right, Direction::Right);
                    self.front.wires[right].rank = LANE;
                    self.count(right);
                    lane = Some(right);
                }
                Flank::Wall(frame) => {
                    left = self.add_flank(frame, seat, left, Direction::Left);
                    right = self.add_flank(frame, seat, right, Direction::Right);
                    self.plan.walls[frame] = [left, right];
                    self.entrances[frame] = seat;
                    self.plan.parts.push(PlanPart::FrameTop(frame));
                }
            }
        }
        self.plan.parts[tops..].reverse();
        self.plan.parts.push(PlanPart::Node { node, seat, shape, lane });
    }

    fn add_flank(&mut self, mark: usize, seat: WireId, beside: WireId, side: Direction) -> WireId {
        let wire = self.front.insert(mark, Some(beside), side);
        self.front.wires[wire].room = [FRAME_MARGIN; 2];
        self.front.pull(seat, wire, 0, strength::FLANK);
        self.flanks.push(wire);
        wire
    }

    /// Fits the node's ports and their labels along its bottom border.
    fn shape(&self, id: StepId, node: Node) -> Shape {
        let step = &self.flow.steps[id];
        let [straight, side] = [step.straight, step.side].map(|link| self.label_room(link));
        let (straight, side) = (straight + 2 * WIRE_MARGIN, side + 2 * WIRE_MARGIN);
        let asked = self.diagram.nodes[node].width;
        if step.side.is_none() {
            Shape { axis: self.axis, width: asked.max(self.axis + straight + CORNER), port: 0 }
        } else if self.choices[id].side == Direction::Left {
            let axis = self.axis.max(PORT_INSET + side);
            Shape { axis, width: asked.max(axis + straight + CORNER), port: PORT_INSET - axis }
        } else {
            let inset = side.max(PORT_INSET);
            let width = asked.max(self.axis + straight + inset);
            Shape { axis: self.axis, width, port: width - inset - self.axis }
        }
    }

    /// An axis that leaves room for all but very long labels on its left, so that nodes line up.
    pub(super) fn common_axis(&self) -> i32 {
        let steps = self.flow.steps.iter().zip(self.choices);
        steps
            .filter(|(step, choice)| {
                matches!(step.kind, StepKind::Node(_)) && choice.side == Direction::Left
            })
            .map(|(step, _)| PORT_INSET + self.label_room(step.side) + 2 * WIRE_MARGIN)
            .filter(|&axis| axis <= 2 * AXIS)
            .fold(AXIS, i32::max)
    }

    fn label_room(&self, link: Option<Link>) -> i32 {
        let edge = link.and_then(|link| link.edge);
        edge.map_or(0, |edge| label_room(self.diagram.edges[edge].label_width))
    }

    /// Starts the links of a step, and of the taps that share a bus with it.
    fn branch(&mut self, mut id: StepId) {
        let (stem, first_tap) = (self.seat(id), self.plan.taps.len());
        let is_wrapped = matches!(self.flow.steps[id].kind, StepKind::Tap { .. });
        loop {
            let step = self.flow.steps[id];
            let seat = self.seat(id);
            if let Some(link) = step.side {
                self.start_side(id, seat, link);
            }
            self.finish(id);
            let Some(link) = step.straight else {
                self.seams.extend(self.front.remove(seat));
                break;
            };
            let column = self.front.wires[seat].column;
            let wire = self.front.replace(seat, self.link_mark(link), column);
            self.start(id, wire, link);
            self.trailing.extend(link.edge.map(|_| wire));
            if self.flow.steps[link.to].kind != (StepKind::Tap { below: None }) {
                break;
            }
            self.fresh.pop();
            id = link.to;
        }
        if self.plan.taps.len() > first_tap {
            let taps = first_tap..self.plan.taps.len();
            self.plan.parts.push(PlanPart::Bus { stem, taps, is_wrapped });
        }
    }

    fn start_side(&mut self, id: StepId, seat: WireId, link: Link) {
        let wire = self.front.insert(self.link_mark(link), Some(seat), self.choices[id].side);
        let mut port = 0;
        if let (StepKind::Node(node), Some(edge)) = (self.flow.steps[id].kind, link.edge) {
            port = self.shape(id, node).port;
            self.plan.parts.push(PlanPart::Jog { edge, port });
        }
        self.front.pull(seat, wire, port, strength::BRANCH);
        self.start(id, wire, link);
    }

    fn start(&mut self, from: StepId, wire: WireId, link: Link) {
        self.count(wire);
        self.bundles[self.flow.mark(link.to)].unstarted -= usize::from(!link.stray);
        self.front.wires[wire].room[1] += self.label_room(Some(link));
        self.fresh.push(wire);
        if let Some(edge) = link.edge {
            self.plan.starts[edge] = wire;
            self.plan.upward[edge] = matches!(self.flow.steps[link.to].kind, StepKind::Turn(_));
            if matches!(self.flow.steps[from].kind, StepKind::Tap { .. }) {
                self.plan.taps.push(edge);
            }
        }
    }

    fn link_mark(&self, link: Link) -> usize {
        if link.stray { self.stray_mark(link.to) } else { self.flow.mark(link.to) }
    }
}
