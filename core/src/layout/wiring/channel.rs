//! Between two rows: wires merge into trunks, frames close, and ready steps gather their wires.

use super::{REACH, Stage, Sweep, strength};
use crate::layout::flow::{Kind, Side, StepId};
use crate::layout::nesting::FrameId;
use crate::layout::plan::{Part, WireId};

impl Sweep<'_> {
    /// Does all that can be done without drawing a node. Returns the next row.
    pub(super) fn cross_channel(&mut self) -> Vec<StepId> {
        self.join_trunks();
        let mut row = Vec::new();
        loop {
            self.merge_neighbours();
            if !self.progress.closed.is_empty() {
                self.commit_merges();
                for frame in std::mem::take(&mut self.progress.closed) {
                    self.close(frame);
                }
            } else if let Some(step) = self.progress.ready.pop() {
                self.admit(step, true, &mut row);
            } else if let Some(step) = row.is_empty().then(|| self.first_blocked()).flatten() {
                // Only stray links can make steps wait for each other in a ring.
                self.admit(step, false, &mut row);
            } else {
                self.commit_merges();
                row.sort_unstable();
                return row;
            }
        }
    }

    /// Merges each new wire into a trunk that it can reach, if more are to follow it.
    fn join_trunks(&mut self) {
        for index in 0..self.fresh.len() {
            let wire = self.fresh[index];
            self.seams.extend(self.front.neighbour(wire, Side::Left).into_iter().chain([wire]));
        }
        self.merge_neighbours();
        while let Some(wire) = self.fresh.pop() {
            let mark = self.front.wires[wire].mark;
            let bundle = self.bundles[mark];
            if !self.front.wires[wire].is_open || bundle.count == 1 || bundle.unstarted == 0 {
                continue;
            }
            let trunks = [Side::Left, Side::Right].into_iter().filter_map(|side| {
                let mut wires = self.front.beyond(wire, side).take(REACH).enumerate();
                let found = wires.find(|&(_, other)| self.front.wires[other].mark <= mark);
                found.filter(|&(_, other)| self.front.wires[other].mark == mark)
            });
            if let Some((_, trunk)) = trunks.min() {
                self.merge(wire, trunk);
                self.merge_neighbours();
            }
        }
    }

    /// Merges wires that have come to lie side by side and lead to the same step.
    fn merge_neighbours(&mut self) {
        while let Some(left) = self.seams.pop() {
            let Some(right) = self.front.neighbour(left, Side::Right) else { continue };
            let (a, b) = (&self.front.wires[left], &self.front.wires[right]);
            if a.is_open && a.mark == b.mark && a.mark >= self.flow.mark(0) {
                let (from, into) = if self.claim(left) < self.claim(right) {
                    (right, left)
                } else {
                    (left, right)
                };
                self.merge(from, into);
            }
        }
    }

    /// Of two wires that merge, the one for which this is less goes on. While more are to come that
    /// is the older. In the end it is rather one that continues a column of nodes.
    fn claim(&self, wire: WireId) -> (bool, usize) {
        let wire = &self.front.wires[wire];
        let is_lane = wire.seniority == 0;
        (wire.is_bare && !is_lane && self.bundles[wire.mark].unstarted == 0, wire.seniority)
    }

    fn merge(&mut self, from: WireId, into: WireId) {
        self.seams.extend(self.front.remove(from));
        self.front.pull(into, from, 0, strength::MERGE);
        self.bundles[self.front.wires[from].mark].count -= 1;
        let bundle = &mut self.bundles[self.front.wires[into].mark];
        bundle.any = into;
        bundle.merged_at = self.merges.len();
        self.merges.push((from, into));
    }

    /// Adds the merges to the plan. Those of one bundle stay together, to share a run.
    fn commit_merges(&mut self) {
        self.merges.sort_by_key(|&(_, into)| self.bundles[self.front.wires[into].mark].merged_at);
        self.plan
            .parts
            .extend(self.merges.drain(..).map(|(from, into)| Part::Merge { from, into }));
    }

    fn close(&mut self, frame: FrameId) {
        let exit = self.displaced_exit(frame);
        for wall in self.plan.walls[frame] {
            self.seams.extend(self.front.remove(wall));
        }
        self.plan.parts.push(Part::FrameBottom(frame));
        self.unblock(frame);
        if let Some(exit) = exit {
            self.return_to_line(exit, self.entrances[frame]);
        }
    }

    /// Gathers a ready step for the next row. If `patient`, it waits for what is in its way.
    fn admit(&mut self, step: StepId, patient: bool, row: &mut Vec<StepId>) {
        if matches!(self.stages[step], Stage::Gathered | Stage::Drawn) {
            return;
        }
        let mark = self.flow.mark(step);
        let row_above = self.unfinished_row_above(step).filter(|_| patient);
        let wires = match row_above.map_or_else(|| self.find_bundle(mark, patient), Err) {
            Ok(wires) => wires,
            Err(obstacle) => {
                self.stages[step] = Stage::Blocked;
                self.blocked.entry(obstacle).or_default().push(step);
                return;
            }
        };
        let is_turn = matches!(self.flow.steps[step].kind, Kind::Turn(_));
        let seat = self.gather(&wires, self.choices[step].seat.filter(|_| !is_turn));
        let strays = self.stray_mark(step);
        if self.bundles.get(strays).is_some_and(|bundle| bundle.count > 0) {
            for wire in self.find_bundle(strays, false).unwrap_or_default() {
                self.merge(wire, seat);
            }
        }
        if is_turn {
            self.seams.extend(self.front.remove(seat));
            self.finish(step);
        } else {
            self.stages[step] = Stage::Gathered;
            row.push(step);
        }
    }

    /// For the first tap of a wrapped row, the mark of a step of the row above that is not drawn.
    fn unfinished_row_above(&self, step: StepId) -> Option<usize> {
        let Kind::Tap { below: Some(first) } = self.flow.steps[step].kind else { return None };
        let undrawn = (first..step).rfind(|&above| self.stages[above] != Stage::Drawn);
        undrawn.map(|above| self.flow.mark(above))
    }

    /// The wires of a mark from left to right or, if `patient`, a lower mark that is in the way.
    fn find_bundle(&self, mark: usize, patient: bool) -> Result<Wires, usize> {
        let bundle = self.bundles[mark];
        let mut found = [Wires::new(), Wires::from_slice(&[bundle.any])];
        let mut ends = [Some(bundle.any); 2];
        let mut obstacle = None;
        // Both ways in turn, so that the search costs no more than the wires' spread.
        while found[0].len() + found[1].len() < bundle.count && ends != [None; 2] {
            for side in [Side::Left, Side::Right] {
                let end = &mut ends[side as usize];
                *end = end.and_then(|wire| self.front.neighbour(wire, side));
                let Some(wire) = *end else { continue };
                let other = self.front.wires[wire].mark;
                if other == mark {
                    found[side as usize].push(wire);
                } else if patient && other < mark && self.may_wait_for(other, mark) {
                    (*end, obstacle) = (None, obstacle.or(Some(other)));
                } else if patient && other < mark {
                    *end = None;
                }
            }
        }
        let [mut wires, right] = found;
        wires.reverse();
        wires.extend(right);
        match obstacle {
            Some(obstacle) if wires.len() < bundle.count => Err(obstacle),
            _ => Ok(wires),
        }
    }

    /// Merges the wires into the one at `seat`, or else the most senior, and returns that.
    fn gather(&mut self, wires: &[WireId], seat: Option<Side>) -> WireId {
        let seat = match seat {
            Some(Side::Left) => wires.first(),
            Some(Side::Right) => wires.last(),
            None => wires.iter().min_by_key(|&&wire| self.claim(wire)),
        };
        let seat = seat.copied().unwrap_or_default();
        for &wire in wires.iter().filter(|&&wire| wire != seat) {
            self.merge(wire, seat);
        }
        seat
    }

    fn first_blocked(&mut self) -> Option<StepId> {
        while self.stages.get(self.first_undrawn) == Some(&Stage::Drawn) {
            self.first_undrawn += 1;
        }
        (self.first_undrawn..self.stages.len()).find(|&step| self.stages[step] == Stage::Blocked)
    }

    /// Whether `obstacle` can end before the step of `mark`: the step's own walls cannot.
    fn may_wait_for(&self, obstacle: usize, mark: usize) -> bool {
        let first_step = self.flow.mark(0);
        let frame = self.flow.steps[mark - first_step].frame;
        obstacle >= first_step || !self.flow.nesting.tree.is_ancestor(obstacle, frame)
    }
}

type Wires = smallvec::SmallVec<[WireId; 4]>;
