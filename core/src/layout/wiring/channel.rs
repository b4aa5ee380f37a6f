//! Between two rows: wires merge into trunks, frames close, and ready steps gather their wires.

use smallvec::SmallVec;

use super::{REACH, StepState, Sweep};
use crate::layout::flow::{Direction, StepId, StepKind};
use crate::layout::nesting::FrameId;
use crate::layout::plan::{PlanPart, WireId};

type Wires = SmallVec<[WireId; 4]>;

impl Sweep<'_> {
    /// Does all that can be done without drawing a node. Returns the next row.
    pub(super) fn cross_channel(&mut self) -> Vec<StepId> {
        self.join_trunks();
        let mut row = Vec::new();
        loop {
            self.merge_neighbours();
            if !self.readiness.closed.is_empty() {
                self.commit_merges();
                for frame in std::mem::take(&mut self.readiness.closed) {
                    self.close(frame);
                }
            } else if let Some(step) = self.readiness.ready.pop() {
                self.admit(step, &mut row);
            } else if let Some(step) = row.is_empty().then(|| self.first_blocked()).flatten() {
                // Only stray links can make steps wait for each other in a ring.
                self.gather(step, &self.open_wires(self.flow.mark(step)), &mut row);
            } else {
                self.commit_merges();
                row.sort_unstable();
                return row;
            }
        }
    }

    fn close(&mut self, frame: FrameId) {
        let exit = self.release_exits(frame);
        for wall in self.plan.walls[frame] {
            self.seams.extend(self.front.remove(wall));
        }
        self.plan.parts.push(PlanPart::FrameBottom(frame));
        self.unblock(frame);
        if let Some(exit) = exit {
            self.return_to_line(exit, self.entrances[frame]);
        }
    }

    /// Gathers a ready step for the next row, unless it has to wait for something in its way.
    fn admit(&mut self, step: StepId, row: &mut Vec<StepId>) {
        if matches!(self.states[step], StepState::Gathered | StepState::Drawn) {
            return;
        }
        match self.unfinished_row_above(step).map_or_else(|| self.find_wires(step), Err) {
            Ok(wires) => self.gather(step, &wires, row),
            Err(obstacle) => {
                self.states[step] = StepState::Blocked;
                self.blocked.entry(obstacle).or_default().push(step);
            }
        }
    }

    /// Merges a step's wires into its seat. A turn ends there, and any other step joins the row.
    fn gather(&mut self, step: StepId, wires: &[WireId], row: &mut Vec<StepId>) {
        let kind = self.flow.steps[step].kind;
        let seat = match self.choices[step].seat.filter(|_| !matches!(kind, StepKind::Turn(_))) {
            Some(Direction::Left) => wires.first(),
            Some(Direction::Right) => wires.last(),
            None => wires.iter().min_by_key(|&&wire| self.priority(wire)),
        };
        let Some(&seat) = seat else { return };
        let strays = self.open_wires(self.stray_mark(step));
        for &wire in wires.iter().chain(&strays).filter(|&&wire| wire != seat) {
            self.merge(wire, seat);
        }
        if let StepKind::Turn(_) = kind {
            self.seams.extend(self.front.remove(seat));
            self.finish(step);
            return;
        }
        if let StepKind::Tap { .. } = kind {
            self.tidy_beside(seat);
        }
        self.states[step] = StepState::Gathered;
        row.push(step);
    }

    /// For the first tap of a wrapped row, the mark of a step of the row above that is not drawn.
    fn unfinished_row_above(&self, step: StepId) -> Option<usize> {
        let StepKind::Tap { below: Some(first) } = self.flow.steps[step].kind else { return None };
        let undrawn = (first..step).rfind(|&above| self.states[above] != StepState::Drawn);
        undrawn.map(|above| self.flow.mark(above))
    }

    /// A step's wires from left to right, or a lower mark that is in the way. Wires that are very
    /// far apart come in no order, and wait for nothing.
    fn find_wires(&self, step: StepId) -> Result<Wires, usize> {
        let mark = self.flow.mark(step);
        let bundle = self.bundles[mark];
        let mut found = [Wires::new(), Wires::from_slice(&[bundle.any])];
        let mut ends = [Some(bundle.any); 2];
        let mut obstacle = None;
        // Both ways in turn, so that the search costs no more than the wires' spread.
        for _ in 0..bundle.count * REACH {
            if found[0].len() + found[1].len() == bundle.count {
                let [left, right] = found;
                return Ok(left.into_iter().rev().chain(right).collect());
            }
            if ends == [None; 2] {
                break;
            }
            for side in [Direction::Left, Direction::Right] {
                let end = &mut ends[side as usize];
                *end = end.and_then(|wire| self.front.neighbour(wire, side));
                let Some(wire) = *end else { continue };
                let other = self.front.wires[wire].mark;
                if other == mark {
                    found[side as usize].push(wire);
                } else if other < mark {
                    *end = None;
                    obstacle = obstacle.or(self.may_wait_for(step, other).then_some(other));
                }
            }
        }
        obstacle.map_or_else(|| Ok(self.open_wires(mark)), Err)
    }

    fn open_wires(&self, mark: usize) -> Wires {
        let latest = self.bundles.get(mark).and_then(|bundle| bundle.latest);
        let wires = std::iter::successors(latest, |&wire| self.front.wires[wire].earlier);
        wires.filter(|&wire| self.front.wires[wire].is_open).collect()
    }

    fn first_blocked(&mut self) -> Option<StepId> {
        while self.states.get(self.first_undrawn) == Some(&StepState::Drawn) {
            self.first_undrawn += 1;
        }
        (self.first_undrawn..self.states.len())
            .find(|&step| self.states[step] == StepState::Blocked)
    }

    /// Whether the mark `obstacle` can end before `step` is drawn: the walls around it cannot.
    fn may_wait_for(&self, step: StepId, obstacle: usize) -> bool {
        let frame = self.flow.steps[step].frame;
        obstacle >= self.flow.mark(0) || !self.flow.nesting.tree.is_ancestor(obstacle, frame)
    }
}
