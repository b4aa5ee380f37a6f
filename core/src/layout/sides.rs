//! Decides on which side each branch leaves, and where each join sits, so that few edges cross.
//!
//! The steps are taken in sequence. Later steps depend only on the order of the open wires, so of
//! two partial drawings that leave the same order, only the cheaper one is kept. A beam search keeps
//! the best few orders. In structured code they soon become one again, which makes the search exact
//! there, and keeps the effect of an edit local.
//!
//! The choices affect only the number of crossings: any of them gives a valid drawing.

use super::flow::{Direction, Flank, Flow, Link, StepId, StepKind};
use super::nesting::FrameId;
use super::sequence::Readiness;

/// How many orders are kept.
const BEAM: usize = 24;
/// How many wires they may have between them, so that a step costs no more in a large graph.
const BEAM_WIRES: usize = 300;
/// How many wires an order remembers, around the latest step.
const WINDOW: usize = 64;

const CROSSING: u32 = 100;
/// A bus's stem stands for all the cases that are still to come.
const CROSSING_A_STEM: u32 = 250;
/// For a join that does not continue the oldest of its lines.
const LEAVING_THE_LINE: u32 = 30;
/// For a branch that does not leave on its preferred side.
const CHANGING_SIDES: u32 = 4;
/// In comparing orders: an extra wire is one that failed to merge, and may well cross later.
const OPEN_WIRE: u32 = 40;
/// An order this much worse than the best is dropped.
const PRUNING_MARGIN: u32 = 250;

/// What was decided for one step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Choice {
    /// Where its side link leaves.
    pub side: Direction,
    /// Which of its wires it sits on, if not the one that continues the oldest line.
    pub seat: Option<Direction>,
}

/// The choice for each step.
pub fn choose(flow: &Flow) -> Vec<Choice> {
    let mut search = Search::new(flow);
    let mut readiness = Readiness::new(&flow.steps, flow.nesting, false);
    for step in 0..flow.steps.len() {
        readiness.finish(step);
        search.advance(step, &readiness.closed);
        readiness.closed.clear();
    }
    let mut choices = vec![Choice::default(); flow.steps.len()];
    let mut latest = search.beam.first().and_then(|best| best.history);
    while let Some(decision) = latest.map(|index| &search.decisions[index]) {
        choices[decision.step] = decision.choice;
        latest = decision.earlier;
    }
    choices
}

const BARE: u32 = 1 << 31;

#[derive(Clone, Copy)]
struct Wire {
    mark: u32,
    /// The step at which its straight line began, plus [`BARE`] until a node sits on the line.
    since: u32,
}

/// One way of drawing the steps so far.
#[derive(Clone, Copy, Default)]
struct Order {
    /// Where its wires are in the search's buffer.
    start: usize,
    end: usize,
    hash: u64,
    cost: u32,
    /// Its last recorded decision.
    history: Option<usize>,
    /// Its choice for the latest step, which is recorded only if it stays in the beam.
    choice: Choice,
}

impl Order {
    fn score(&self) -> u32 {
        self.cost + OPEN_WIRE * (self.end - self.start) as u32
    }
}

/// A value for [`Choice::seat`], and the place among the wires that it means.
type Seat = (Option<Direction>, usize);

struct Decision {
    step: StepId,
    choice: Choice,
    earlier: Option<usize>,
}

struct Search<'a> {
    flow: &'a Flow<'a>,
    /// What it costs to cross a wire of each mark.
    crossing_costs: Vec<u32>,
    /// For each step, the links into it that have not been started.
    unstarted: Vec<usize>,
    beam: Vec<Order>,
    wires: Vec<Wire>,
    candidates: Vec<Order>,
    candidate_wires: Vec<Wire>,
    /// The order that is being worked on.
    row: Vec<Wire>,
    decisions: Vec<Decision>,
}

impl<'a> Search<'a> {
    fn new(flow: &'a Flow<'a>) -> Self {
        let mut crossing_costs = vec![CROSSING; flow.mark(0)];
        let mut unstarted = vec![0; flow.steps.len()];
        for step in &flow.steps {
            let is_stem = matches!(step.kind, StepKind::Tap { .. });
            crossing_costs.push(if is_stem { CROSSING_A_STEM } else { CROSSING });
            step.links().filter(|link| !link.stray).for_each(|link| unstarted[link.to] += 1);
        }
        Self {
            flow,
            crossing_costs,
            unstarted,
            beam: vec![Order::default()],
            wires: Vec::new(),
            candidates: Vec::new(),
            candidate_wires: Vec::new(),
            row: Vec::new(),
            decisions: Vec::new(),
        }
    }

    /// Extends every order by `id` in every way, and keeps the best.
    fn advance(&mut self, id: StepId, closed: &[FrameId]) {
        let step = &self.flow.steps[id];
        step.links().filter(|link| !link.stray).for_each(|link| self.unstarted[link.to] -= 1);
        let flanks = self.flow.flanks(id);
        let sides = if step.side.is_some() {
            &[Direction::Right, Direction::Left][..]
        } else {
            &[Direction::Right]
        };
        for index in 0..self.beam.len() {
            let order = self.beam[index];
            let (gathering, seats) = self.seats(id, &self.wires[order.start..order.end]);
            for (seat, at) in seats.into_iter().flatten() {
                for &side in sides {
                    let choice = Choice { side, seat };
                    let (middle, crossed) = self.draw(order, id, at, side, &flanks);
                    let cost = order.cost + gathering + crossed + choice.cost(step.preferred_side);
                    self.propose(Order { cost, choice, ..order }, middle, closed);
                }
            }
        }
        self.select(id);
    }

    /// The cost of gathering a step's wires, and where it might sit.
    fn seats(&self, id: StepId, wires: &[Wire]) -> (u32, [Option<Seat>; 3]) {
        let mark = self.flow.mark(id) as u32;
        let Some(first) = wires.iter().position(|wire| wire.mark == mark) else {
            return (0, [Some((None, wires.len())), None, None]);
        };
        let (mut last, mut oldest, mut cost, mut passed) = (first, first, 0, 0);
        for (at, wire) in wires.iter().enumerate().skip(first + 1) {
            if wire.mark == mark {
                (last, cost) = (at, passed);
                oldest = if wire.since < wires[oldest].since { at } else { oldest };
            } else {
                passed += self.crossing_costs[wire.mark as usize];
            }
        }
        let other = |side, at| (at != oldest).then_some((Some(side), at));
        (cost, [Some((None, oldest)), other(Direction::Left, first), other(Direction::Right, last)])
    }

    /// Makes `row` what `order` becomes when the step sits at `at`. Returns about where the step's
    /// wires are, and the cost of merging them into trunks.
    fn draw(
        &mut self,
        order: Order,
        id: StepId,
        at: usize,
        side: Direction,
        flanks: &[Flank],
    ) -> (usize, u32) {
        let (flow, step) = (self.flow, &self.flow.steps[id]);
        let (before, after) = self.wires[order.start..order.end].split_at(at);
        let fresh = |mark: usize| Wire { mark: mark as u32, since: id as u32 };
        let own = flow.mark(id) as u32;
        let is_other = |wire: &&Wire| wire.mark != own;
        self.row.clear();
        self.row.extend(before.iter().filter(is_other));
        for flank in flanks.iter().rev() {
            if let Flank::Wall(frame) = *flank {
                self.row.push(fresh(frame));
            }
        }
        let middle = self.row.len();
        let line = after.first().map_or(id as u32, |seat| seat.since & !BARE);
        let mut links = [(step.straight, line), (step.side, id as u32 | BARE)];
        if side == Direction::Left {
            links.reverse();
        }
        let mut started = [None; 2];
        for (link, since) in links {
            if let Some(link) = link.filter(|link| !link.stray) {
                started[self.row.len() - middle] = Some(link);
                self.row.push(Wire { mark: flow.mark(link.to) as u32, since });
            }
        }
        self.row.extend(flanks.iter().map(|flank| match *flank {
            Flank::Lane(turn) => fresh(flow.mark(turn)),
            Flank::Wall(frame) => fresh(frame),
        }));
        self.row.extend(after.iter().filter(is_other));
        let merged = [1, 0].map(|nth| started[nth].map(|link| self.join_trunk(middle + nth, link)));
        (middle, merged.into_iter().flatten().sum())
    }

    /// Merges the new wire at `at` into a trunk that it can reach, if more are to follow it.
    fn join_trunk(&mut self, at: usize, link: Link) -> u32 {
        if self.unstarted[link.to] == 0 {
            return 0;
        }
        let mark = self.row[at].mark;
        let cost_to_trunk = |wires: &mut dyn Iterator<Item = &Wire>| {
            let mut cost = 0;
            for wire in wires {
                if wire.mark <= mark {
                    return (wire.mark == mark).then_some(cost);
                }
                cost += self.crossing_costs[wire.mark as usize];
            }
            None
        };
        let left = cost_to_trunk(&mut self.row[..at].iter().rev());
        let right = cost_to_trunk(&mut self.row[at + 1..].iter());
        let cost = left.into_iter().chain(right).min().unwrap_or(0);
        if cost > 0 {
            self.row.remove(at);
        }
        cost
    }

    /// Adds `row` as a candidate, without the walls of closed frames and with neighbours merged.
    fn propose(&mut self, order: Order, middle: usize, closed: &[FrameId]) {
        let first = middle.saturating_sub(WINDOW / 2).min(self.row.len().saturating_sub(WINDOW));
        let (start, mut hash) = (self.candidate_wires.len(), 0u64);
        let first_target = self.flow.mark(0) as u32;
        // Frames close from the inside out, and no frame further in is still open.
        let closed_walls = closed.last().map_or(first_target, |&frame| frame as u32)..first_target;
        for &wire in
            self.row[first..].iter().take(WINDOW).filter(|it| !closed_walls.contains(&it.mark))
        {
            match self.candidate_wires[start..].last_mut() {
                Some(last) if last.mark == wire.mark => last.since = last.since.min(wire.since),
                _ => {
                    hash = (hash.rotate_left(5) ^ u64::from(wire.mark)).wrapping_mul(0x9e37_79b9);
                    self.candidate_wires.push(wire);
                }
            }
        }
        let end = self.candidate_wires.len();
        self.candidates.push(Order { start, end, hash, ..order });
    }

    /// Makes the best distinct candidates the beam.
    fn select(&mut self, step: StepId) {
        self.candidates.sort_by_key(Order::score);
        let limit = self.candidates.first().map_or(0, |best| best.score() + PRUNING_MARGIN);
        let least = self.candidates.iter().map(|order| order.cost).min().unwrap_or(0);
        self.beam.clear();
        let mut wires = 0;
        for mut order in self.candidates.drain(..).take_while(|order| order.score() <= limit) {
            let has_room = self.beam.len() < BEAM && wires < BEAM_WIRES;
            if has_room && self.beam.iter().all(|kept| kept.hash != order.hash) {
                wires += order.end - order.start;
                if order.choice != Choice::default() {
                    let earlier = order.history.replace(self.decisions.len());
                    self.decisions.push(Decision { step, choice: order.choice, earlier });
                }
                self.beam.push(Order { cost: order.cost - least, ..order });
            }
        }
        std::mem::swap(&mut self.wires, &mut self.candidate_wires);
        self.candidate_wires.clear();
    }
}

impl Choice {
    fn cost(self, preferred_side: Direction) -> u32 {
        let side = if self.side == preferred_side { 0 } else { CHANGING_SIDES };
        side + self.seat.map_or(0, |_| LEAVING_THE_LINE)
    }
}
