//! When wires with one target become a trunk, and which of them goes on.

use rustc_hash::FxHashMap;

use super::{REACH, Sweep, strength};
use crate::layout::flow::Direction;
use crate::layout::plan::{PlanPart, WireId};

/// How many wires on each side of its stem a wrapped bus tidies up.
const WIDEST_TIDYING: usize = 8 * REACH;

impl Sweep<'_> {
    /// Merges each new wire into a trunk that it can reach, if more are to follow it.
    pub(super) fn join_trunks(&mut self) {
        for &wire in &self.fresh {
            self.seams
                .extend(self.front.neighbour(wire, Direction::Left).into_iter().chain([wire]));
        }
        self.merge_neighbours();
        while let Some(wire) = self.fresh.pop() {
            let mark = self.front.wires[wire].mark;
            let bundle = self.bundles[mark];
            if !self.front.wires[wire].is_open || bundle.count == 1 || bundle.unstarted == 0 {
                continue;
            }
            let trunks = [Direction::Left, Direction::Right].into_iter().filter_map(|side| {
                let mut wires = self.front.beyond(wire, side).take(REACH).enumerate();
                let found = wires.find(|&(_, other)| self.front.wires[other].mark <= mark);
                found.filter(|&(_, other)| self.front.wires[other].mark == mark)
            });
            if let Some((_, trunk)) = trunks.min() {
                self.join(wire, trunk);
                self.merge_neighbours();
            }
        }
    }

    /// Merges wires that have come to lie side by side and lead to the same step.
    pub(super) fn merge_neighbours(&mut self) {
        while let Some(left) = self.seams.pop() {
            let Some(right) = self.front.neighbour(left, Direction::Right) else { continue };
            let (a, b) = (&self.front.wires[left], &self.front.wires[right]);
            if a.is_open && a.mark == b.mark && a.mark >= self.flow.mark(0) {
                if self.priority(left) < self.priority(right) {
                    self.join(right, left);
                } else {
                    self.join(left, right);
                }
            }
        }
    }

    /// Leaves one trunk for each target on each side of a stem, before its next row of taps.
    pub(super) fn tidy_beside(&mut self, stem: WireId) {
        for side in [Direction::Left, Direction::Right] {
            let wires: Vec<WireId> = self.passing(stem, side).collect();
            let mut trunks = FxHashMap::default();
            for &wire in wires.iter().rev() {
                let trunk = trunks.entry(self.front.wires[wire].mark).or_insert(wire);
                if *trunk != wire {
                    *trunk = self.join(wire, *trunk);
                }
            }
        }
    }

    /// The wires on one side of a stem that lead past its taps, nearest first.
    pub(super) fn passing(&self, stem: WireId, side: Direction) -> impl Iterator<Item = WireId> {
        let mark = self.front.wires[stem].mark;
        let wires = self.front.beyond(stem, side).take(WIDEST_TIDYING);
        wires.take_while(move |&wire| self.front.wires[wire].mark > mark)
    }

    /// Of two wires that merge, the one for which this is less goes on. While more are to come that
    /// is the older. In the end it is rather one that continues a column of nodes.
    pub(super) fn priority(&self, wire: WireId) -> (bool, usize) {
        let wire = &self.front.wires[wire];
        (wire.is_bare && !wire.is_lane() && self.bundles[wire.mark].unstarted == 0, wire.rank)
    }

    /// Merges `wire` into `trunk`, or the other way if it must not bend. Returns what goes on.
    fn join(&mut self, wire: WireId, trunk: WireId) -> WireId {
        let (a, b) = (&self.front.wires[wire], &self.front.wires[trunk]);
        let bundle = self.bundles[a.mark];
        let is_last = bundle.unstarted == 0 && bundle.count == 2;
        let holds_its_course = a.is_at_detour_limit() && a.detours > b.detours && !is_last;
        let turned = a.is_lane() || holds_its_course && !b.is_lane();
        let (from, into) = if turned { (trunk, wire) } else { (wire, trunk) };
        self.merge(from, into);
        into
    }

    pub(super) fn merge(&mut self, from: WireId, into: WireId) {
        self.seams.extend(self.front.remove(from));
        self.front.pull(into, from, 0, strength::MERGE);
        let wires = &mut self.front.wires;
        wires[into].detours = wires[into].detours.max(wires[from].detours + 1);
        self.bundles[wires[from].mark].count -= 1;
        let bundle = &mut self.bundles[wires[into].mark];
        bundle.any = into;
        bundle.merged_at = self.merges.len();
        self.merges.push((from, into));
    }

    /// Adds the merges to the plan. Those of one bundle stay together, to share a run.
    pub(super) fn commit_merges(&mut self) {
        self.merges.sort_by_key(|&(_, into)| self.bundles[self.front.wires[into].mark].merged_at);
        let merges = self.merges.drain(..).map(|(from, into)| PlanPart::Merge { from, into });
        self.plan.parts.extend(merges);
    }
}
