//! Gives each column its x: far enough from its neighbours, and near what it is connected to.
//!
//! This is a linear programme, and has a physical reading. A *separation* is a rigid strut that can
//! only push. A *pull* is a spring of constant force, which costs its strength times the length of
//! the run that it stands for. Columns start packed to the left, and the springs are attached one
//! at a time. Each drags the later of its two columns, and all that this pushes or pulls, until it
//! is at rest or the struts and springs in the way take up its force. That is the out-of-kilter
//! method for the dual minimum-cost flow, with Dijkstra's algorithm to find what has to move.
//!
//! Each spring has a fixed amount of work, so the whole takes linear time. One that runs out
//! stops where it is, which leaves a longer run but never an overlap.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::graph::Lists;

pub type Column = usize;

/// How many ties one spring may look at.
const WORK_LIMIT: usize = 400;

/// The columns, and the constraints between them.
#[derive(Default)]
pub struct Columns {
    struts: Vec<Tie>,
    springs: Vec<(Tie, i32)>,
    /// For each column, its latest strut to the right.
    latest: Vec<Option<usize>>,
}

/// A strut or a spring. It is *slack* by how much more than `length` its ends are apart.
#[derive(Clone, Copy)]
struct Tie {
    ends: [Column; 2],
    length: i32,
    /// How much more force it can take up against being stretched, and against being squeezed.
    reserve: [i32; 2],
}

impl Columns {
    pub fn add(&mut self) -> Column {
        self.latest.push(None);
        self.latest.len() - 1
    }

    /// Requires that `right` be at least `gap` to the right of `left`. There must be no cycle.
    pub fn separate(&mut self, left: Column, right: Column, gap: i32) {
        match self.latest[left].map(|index| &mut self.struts[index]) {
            Some(strut) if strut.ends[1] == right => strut.length = strut.length.max(gap),
            _ => {
                self.latest[left] = Some(self.struts.len());
                self.struts.push(Tie { ends: [left, right], length: gap, reserve: [0, i32::MAX] });
            }
        }
    }

    /// Adds a cost for the distance of `column` from `offset` to the right of `anchor`.
    pub fn pull(&mut self, anchor: Column, column: Column, offset: i32, strength: i32) {
        let spring = Tie { ends: [anchor, column], length: offset, reserve: [0, 0] };
        self.springs.push((spring, strength));
    }

    /// The x of each column.
    pub fn solve(self) -> Vec<i32> {
        let (count, first_spring) = (self.latest.len(), self.struts.len());
        let xs = packed_left(count, &self.struts);
        let mut ties = self.struts;
        ties.extend(self.springs.iter().map(|&(spring, _)| spring));
        let ends = (0..2 * ties.len()).map(|end| (ties[end / 2].ends[end % 2], end));
        let mut solver = Solver {
            ends: Lists::new(count, ends),
            ties,
            xs,
            visits: vec![UNVISITED; count],
            visited: Vec::new(),
            queue: BinaryHeap::new(),
        };
        for (index, &(_, strength)) in self.springs.iter().enumerate() {
            solver.attach(first_spring + index, strength);
        }
        solver.xs
    }
}

fn packed_left(count: usize, struts: &[Tie]) -> Vec<i32> {
    let rightward = Lists::new(count, struts.iter().enumerate().map(|(id, s)| (s.ends[0], id)));
    let mut unplaced_to_left = vec![0; count];
    for strut in struts {
        unplaced_to_left[strut.ends[1]] += 1;
    }
    let mut work: Vec<Column> = (0..count).filter(|&c| unplaced_to_left[c] == 0).collect();
    let mut xs = vec![0; count];
    while let Some(left) = work.pop() {
        for &strut in &rightward[left] {
            let Tie { ends: [_, right], length, .. } = struts[strut];
            xs[right] = xs[right].max(xs[left] + length);
            unplaced_to_left[right] -= 1;
            if unplaced_to_left[right] == 0 {
                work.push(right);
            }
        }
    }
    xs
}

/// How a column was reached from the one being dragged.
#[derive(Clone, Copy)]
struct Visit {
    /// How far the dragged column goes before this one has to follow.
    play: i32,
    /// The end of the tie that moves it: twice the tie's number, plus 1 for its second end.
    from: usize,
}

const UNVISITED: Visit = Visit { play: i32::MAX, from: 0 };

struct Solver {
    ties: Vec<Tie>,
    /// For each column, the ends of ties at it, numbered as in [`Visit::from`].
    ends: Lists,
    xs: Vec<i32>,
    visits: Vec<Visit>,
    visited: Vec<Column>,
    queue: BinaryHeap<Reverse<(i32, Column)>>,
}

impl Solver {
    fn slack(&self, tie: &Tie) -> i32 {
        self.xs[tie.ends[1]] - self.xs[tie.ends[0]] - tie.length
    }

    fn attach(&mut self, id: usize, strength: i32) {
        let spring = self.ties[id];
        let stretched = self.slack(&spring) > 0;
        let later = usize::from(spring.ends[1] > spring.ends[0]);
        let (dragged, anchor) = (spring.ends[later], spring.ends[1 - later]);
        let rightward = stretched == (later == 0);
        let (mut force, mut work_left) = (0, WORK_LIMIT);
        while force < strength && self.slack(&spring) != 0 {
            let distance = self.slack(&spring).abs();
            match self.drag(dragged, anchor, rightward, distance, &mut work_left) {
                DragEnd::Arrived => {}
                DragEnd::Held => force += self.load(dragged, anchor, rightward, strength - force),
                DragEnd::Exhausted => break,
            }
        }
        // A spring that stopped short of its length has no spare force.
        let spare = if self.slack(&spring) == 0 { strength - force } else { 0 };
        self.ties[id].reserve =
            if stretched { [spare, strength + force] } else { [strength + force, spare] };
    }

    /// Moves a column by up to `distance`, with all that has to follow, but never `anchor`.
    fn drag(
        &mut self,
        column: Column,
        anchor: Column,
        rightward: bool,
        distance: i32,
        work_left: &mut usize,
    ) -> DragEnd {
        for column in self.visited.drain(..) {
            self.visits[column] = UNVISITED;
        }
        self.queue.clear();
        self.visit(column, Visit { play: 0, from: 0 });
        let (mut moved, mut stop) = (distance, DragEnd::Arrived);
        while let Some(Reverse((play, next))) = self.queue.pop() {
            if play > self.visits[next].play {
                continue;
            }
            let is_held = self.visits[anchor].play == play;
            if is_held || self.ends[next].len() > *work_left {
                (moved, stop) = (play, if is_held { DragEnd::Held } else { DragEnd::Exhausted });
                break;
            }
            *work_left -= self.ends[next].len();
            self.spread(next, rightward, distance);
        }
        for &column in &self.visited {
            let shift = moved.saturating_sub(self.visits[column].play).max(0);
            self.xs[column] += if rightward { shift } else { -shift };
        }
        stop
    }

    /// Visits the columns that `column` would move before the drag has gone `distance`.
    fn spread(&mut self, column: Column, rightward: bool, distance: i32) {
        for index in 0..self.ends[column].len() {
            let end = self.ends[column][index];
            let (tie, squeezes) = (&self.ties[end / 2], squeezes(end, rightward));
            if tie.reserve[usize::from(squeezes)] > 0 {
                let give = if squeezes { self.slack(tie) } else { -self.slack(tie) };
                let (other, play) = (tie.ends[1 - end % 2], self.visits[column].play + give.max(0));
                if play < distance.min(self.visits[other].play) {
                    self.visit(other, Visit { play, from: end });
                }
            }
        }
    }

    fn visit(&mut self, column: Column, visit: Visit) {
        if self.visits[column].play == UNVISITED.play {
            self.visited.push(column);
        }
        self.visits[column] = visit;
        self.queue.push(Reverse((visit.play, column)));
    }

    /// Puts as much of `force` as they can bear on the ties by which `anchor` holds `dragged`.
    fn load(&mut self, dragged: Column, anchor: Column, rightward: bool, mut force: i32) -> i32 {
        for commit in [false, true] {
            let mut column = anchor;
            while column != dragged {
                let end = self.visits[column].from;
                let (tie, way) = (&mut self.ties[end / 2], usize::from(squeezes(end, rightward)));
                if commit {
                    tie.reserve[way] -= force;
                    tie.reserve[1 - way] = tie.reserve[1 - way].saturating_add(force);
                } else {
                    force = force.min(tie.reserve[way]);
                }
                column = tie.ends[end % 2];
            }
        }
        force
    }
}

enum DragEnd {
    Arrived,
    /// To go further it would have to move the anchor.
    Held,
    Exhausted,
}

/// Whether moving this end of a tie brings it towards the other's side.
fn squeezes(end: usize, rightward: bool) -> bool {
    end.is_multiple_of(2) == rightward
}
