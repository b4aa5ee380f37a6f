//! Where a line may move to another column.
//!
//! If lines never did, a node with a long wire above or below it would reserve its width for all of
//! that wire's length. The two columns are drawn together, so the line bends only when that lets
//! several other things move closer.

use super::{REACH, Sweep, strength};
use crate::layout::flow::{Direction, FlowStep, StepId, StepKind};
use crate::layout::front::MAIN_LINE;
use crate::layout::nesting::FrameId;
use crate::layout::plan::{PlanPart, WireId};

/// A wire is long once it has passed this many rows.
const LONG: usize = 3;

impl Sweep<'_> {
    /// Frees long wires from the nodes above them, and the nodes of `row` from long wires and
    /// exits. Where a bus wraps, the remaining wires of the row above may move aside.
    pub(super) fn loosen(&mut self, row: &[StepId]) {
        let mut long = Vec::new();
        while let Some(&wire) = self.trailing.front().filter(|&&wire| self.is_long(wire)) {
            self.trailing.pop_front();
            long.push(wire);
        }
        for &step in row {
            let seat = self.seat(step);
            match self.flow.steps[step].kind {
                StepKind::Node(_) if self.is_long(seat) || self.front.wires[seat].is_exit => {
                    long.push(seat)
                }
                StepKind::Node(_) => {}
                _ => long.extend(self.leftovers(seat)),
            }
        }
        let mut shifts = Vec::new();
        for from in long {
            if self.may_shift(from) {
                shifts.push((from, self.shift(from, strength::SHIFT)));
            }
        }
        for &(_, into) in &shifts {
            self.front.keep_apart(into);
        }
        if !shifts.is_empty() {
            self.plan.parts.push(PlanPart::Shifts(shifts));
        }
    }

    /// Marks the wires that leave a frame, so that the nodes below do not stretch it. Returns the
    /// main one, if the line on which the frame was entered ended inside it.
    pub(super) fn release_exits(&mut self, frame: FrameId) -> Option<WireId> {
        let [left, right] = self.plan.walls[frame];
        let inside = self.front.beyond(left, Direction::Right).take_while(|&wire| wire != right);
        let exits: Vec<WireId> = inside.take(REACH).collect();
        for &exit in &exits {
            self.front.wires[exit].is_exit = true;
        }
        let line = self.front.wires[self.entrances[frame]].rank;
        if exits.iter().any(|&exit| self.front.wires[exit].rank == line) {
            return None;
        }
        let heights = exits.into_iter().filter_map(|exit| match self.target(exit)? {
            &FlowStep { kind: StepKind::Node(_), height, .. } => Some((height, exit)),
            _ => None,
        });
        heights
            .max()
            .map(|(_, exit)| exit)
            .filter(|&exit| !self.front.wires[exit].is_at_detour_limit())
    }

    /// Takes a frame's exit back to the line of the wire on which the frame was entered.
    pub(super) fn return_to_line(&mut self, exit: WireId, entrance: WireId) {
        let into = self.shift(exit, strength::MERGE);
        self.front.wires[into].rank = self.front.wires[entrance].rank;
        self.front.wires[into].is_bare = false;
        self.front.keep_apart(into);
        self.front.pull(entrance, into, 0, strength::RETURN);
        self.seams.push(into);
        self.trailing.push_back(into);
        self.plan.parts.push(PlanPart::Shifts(vec![(exit, into)]));
    }

    /// The wires that have started beside a stem since its last row of taps.
    fn leftovers(&self, stem: WireId) -> impl Iterator<Item = WireId> {
        let beside = [Direction::Left, Direction::Right].map(|side| self.passing(stem, side));
        let since = self.front.wires[stem].start_row;
        beside.into_iter().flatten().filter(move |&wire| self.front.wires[wire].start_row >= since)
    }

    /// Lanes, stems and the main line never bend to save room.
    fn may_shift(&self, id: WireId) -> bool {
        let wire = &self.front.wires[id];
        let is_stem = matches!(self.target(id), Some(FlowStep { kind: StepKind::Tap { .. }, .. }));
        wire.is_open && wire.rank > MAIN_LINE && !is_stem
    }

    fn is_long(&self, wire: WireId) -> bool {
        self.front.wires[wire].start_row + LONG <= self.front.row
    }

    fn shift(&mut self, from: WireId, strength: i32) -> WireId {
        let (mark, column) = (self.front.wires[from].mark, self.front.columns.add());
        let into = self.front.replace(from, mark, column);
        self.front.pull(from, into, 0, strength);
        self.front.wires[into].detours = self.front.wires[from].detours + 1;
        self.bundles[mark].count -= 1;
        self.count(into);
        into
    }
}
