//! Where a line may move to another column.
//!
//! If lines never did, a node with a long wire above or below it would claim its width for all of
//! that wire's length. The two columns are drawn together, so the line bends only when that lets
//! several other things move closer.

use super::{REACH, Sweep, strength};
use crate::layout::flow::{Kind, Side, StepId};
use crate::layout::nesting::FrameId;
use crate::layout::plan::{Part, WireId};

/// A wire is long once it has passed this many rows.
const LONG: usize = 3;

/// The seniority of the line through the entry, which never bends to save room.
const MAIN_LINE: usize = 1;

impl Sweep<'_> {
    /// Frees long wires from the nodes above them, and the nodes of `row` from long wires.
    pub(super) fn loosen(&mut self, row: &[StepId]) {
        let mut long = Vec::new();
        while let Some(&wire) = self.trailing.front().filter(|&&wire| self.is_long(wire)) {
            self.trailing.pop_front();
            long.push(wire);
        }
        let nodes = row.iter().filter(|&&step| matches!(self.flow.steps[step].kind, Kind::Node(_)));
        long.extend(nodes.map(|&step| self.seat(step)).filter(|&seat| self.is_long(seat)));
        let mut shifts = Vec::new();
        for from in long {
            let wire = &self.front.wires[from];
            if wire.is_open && wire.seniority != MAIN_LINE {
                shifts.push((from, self.shift(from, strength::SHIFT)));
            }
        }
        for &(_, into) in &shifts {
            self.front.keep_apart(into);
        }
        if !shifts.is_empty() {
            self.plan.parts.push(Part::Shifts(shifts));
        }
    }

    /// The frame's main exit, if the line on which the frame was entered ended inside it.
    pub(super) fn displaced_exit(&self, frame: FrameId) -> Option<WireId> {
        let [left, right] = self.plan.walls[frame];
        let line = self.front.wires[self.entrances[frame]].seniority;
        let exits = self.front.beyond(left, Side::Right).take_while(|&wire| wire != right);
        let mut main = None;
        for exit in exits.take(REACH) {
            let wire = &self.front.wires[exit];
            if wire.seniority == line {
                return None;
            }
            let target = &self.flow.steps[wire.mark - self.flow.mark(0)];
            if matches!(target.kind, Kind::Node(_)) {
                main = main.max(Some((target.height, exit)));
            }
        }
        main.map(|(_, exit)| exit)
    }

    /// Takes a frame's exit back to the line of the wire on which the frame was entered.
    pub(super) fn return_to_line(&mut self, exit: WireId, entrance: WireId) {
        let into = self.shift(exit, strength::MERGE);
        self.front.wires[into].seniority = self.front.wires[entrance].seniority;
        self.front.wires[into].is_bare = false;
        self.front.keep_apart(into);
        self.front.pull(entrance, into, 0, strength::MAIN_LINE);
        self.seams.push(into);
        self.trailing.push_back(into);
        self.plan.parts.push(Part::Shifts(vec![(exit, into)]));
    }

    fn is_long(&self, wire: WireId) -> bool {
        self.front.wires[wire].born + LONG <= self.front.row
    }

    fn shift(&mut self, from: WireId, strength: i32) -> WireId {
        let (mark, column) = (self.front.wires[from].mark, self.front.columns.add());
        let into = self.front.replace(from, mark, column);
        self.front.pull(from, into, 0, strength);
        self.bundles[mark].any = into;
        into
    }
}
