//! A way between two rows that goes round the blocks, for an arrow whose curve would cross them.
//!
//! Lines are drawn at a small distance from each side of each obstacle. They make a grid, and the
//! way is the cheapest one along it, where each bend costs as much as some length.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::metrics::ROW;
use crate::layout::{Point, Rect};

/// How far from an obstacle the lines are. Arrows take these in turn, so that they stay apart.
const MARGINS: [i32; 3] = [16, 23, 11];
/// How close a way may come to an obstacle.
const CLEARANCE: i32 = 7;
/// What a bend costs, and an end on the right of its row, where the threads of values are.
const BEND: i32 = 60;
const RIGHT_SIDE: i32 = 40;
/// The most crossings that a grid may have.
const MAX_GRID: usize = 40_000;
/// A label is looked for at steps of this length, and so many of them.
const LABEL_STEP: usize = 12;
const LABEL_STEPS: usize = 40;

/// The corners of a way from a side of `from` to a side of `to`, for the arrow of this number.
pub fn find(from: Rect, to: Rect, obstacles: &[Rect], number: usize) -> Option<Vec<Point>> {
    let margin = MARGINS[number % MARGINS.len()];
    let apart = if from == to { 5 } else { 0 };
    let ends = |row: Rect, shift| {
        let y = row.y + row.height / 2 + shift;
        [Point { x: row.x - margin, y }, Point { x: row.right() + margin, y }]
    };
    let (starts, goals) = (ends(from, apart), ends(to, -apart));
    let mut way =
        Grid::new(obstacles, margin, [starts, goals].as_flattened())?.way(starts, goals)?;
    let on_border = |row: Rect, at: Point| Point { x: at.x.clamp(row.x, row.right()), ..at };
    way.insert(0, on_border(from, *way.first()?));
    way.push(on_border(to, *way.last()?));
    Some(corners(&way))
}

/// The first and the last point, and those at which the line turns.
fn corners(way: &[Point]) -> Vec<Point> {
    let turns = way.array_windows().filter(|[a, _, c]| a.x != c.x && a.y != c.y);
    way.first().into_iter().chain(turns.map(|[_, b, _]| b)).chain(way.last()).copied().collect()
}

/// Where a label goes on a way: where it covers least, near the middle of a short way or the start
/// of a long one.
pub fn label(way: &[Point], width: i32, obstacles: &[Rect]) -> Rect {
    let stretches = way.array_windows().flat_map(|&[a, b]| {
        let (dx, dy) = ((b.x - a.x).signum(), (b.y - a.y).signum());
        let steps = (0..(b.x - a.x).abs() + (b.y - a.y).abs()).step_by(LABEL_STEP);
        steps.map(move |step| Point { x: a.x + dx * step, y: a.y + dy * step })
    });
    let steps: Vec<Point> = stretches.take(LABEL_STEPS).collect();
    let middle = (steps.len() / 2).min(LABEL_STEPS / 3);
    let places = steps.into_iter().enumerate().flat_map(|(step, Point { x, y })| {
        let label = |left| Rect { x: x - left, y: y - ROW / 2, width, height: ROW };
        [width / 2, width - 6, 6].map(|left| (label(left), step.abs_diff(middle)))
    });
    let covered = |label: &Rect| {
        let area = |it: &Rect| {
            let width = it.right().min(label.right()) - it.x.max(label.x);
            width * (it.bottom().min(label.bottom()) - it.y.max(label.y))
        };
        obstacles.iter().filter(|it| it.overlaps(*label)).map(area).sum::<i32>()
    };
    places.min_by_key(|(label, distance)| (covered(label), *distance)).unwrap_or_default().0
}

/// Lines, whose crossings are numbered row by row.
struct Grid {
    xs: Vec<i32>,
    ys: Vec<i32>,
    /// The crossings that lie in an obstacle.
    blocked: Vec<bool>,
}

impl Grid {
    /// Each obstacle has a line through its middle too, so no step can pass over it.
    fn new(obstacles: &[Rect], margin: i32, ends: &[Point]) -> Option<Self> {
        let (mut xs, mut ys): (Vec<_>, Vec<_>) = ends.iter().map(|at| (at.x, at.y)).unzip();
        for it in obstacles {
            xs.extend([it.x - margin, it.x + it.width / 2, it.right() + margin]);
            ys.extend([it.y - margin, it.y + it.height / 2, it.bottom() + margin]);
        }
        for lines in [&mut xs, &mut ys] {
            lines.sort_unstable();
            lines.dedup();
        }
        let crossings = xs.len().checked_mul(ys.len()).filter(|&all| all <= MAX_GRID)?;
        let mut blocked = vec![false; crossings];
        let between = |lines: &[i32], low, high| {
            lines.partition_point(|&line| line <= low)..lines.partition_point(|&line| line < high)
        };
        for it in obstacles.iter().map(|it| it.grown(CLEARANCE)) {
            for row in between(&ys, it.y, it.bottom()) {
                blocked[row * xs.len()..][between(&xs, it.x, it.right())].fill(true);
            }
        }
        Some(Self { xs, ys, blocked })
    }

    fn point(&self, crossing: usize) -> Point {
        Point { x: self.xs[crossing % self.xs.len()], y: self.ys[crossing / self.xs.len()] }
    }

    fn crossing(&self, Point { x, y }: Point) -> Option<usize> {
        Some(self.ys.binary_search(&y).ok()? * self.xs.len() + self.xs.binary_search(&x).ok()?)
    }

    /// The free crossings next to one, each with whether the step to it is upright.
    fn neighbours(&self, crossing: usize) -> impl Iterator<Item = (usize, bool)> {
        let (width, column) = (self.xs.len(), crossing % self.xs.len());
        let steps = [
            (column > 0).then(|| (crossing - 1, false)),
            (column + 1 < width).then_some((crossing + 1, false)),
            crossing.checked_sub(width).map(|above| (above, true)),
            Some((crossing + width, true)),
        ];
        steps.into_iter().flatten().filter(|step| self.blocked.get(step.0) == Some(&false))
    }

    /// Dijkstra's search from the goals, on crossings together with the direction of the last step.
    /// Of each pair of ends, the second is on the right.
    fn way(&self, starts: [Point; 2], goals: [Point; 2]) -> Option<Vec<Point>> {
        let state = |crossing: usize, upright: bool| 2 * crossing + usize::from(upright);
        let mut toward_goal = vec![None; 2 * self.blocked.len()];
        let mut queue = BinaryHeap::new();
        for (goal, cost) in goals.into_iter().zip([0, RIGHT_SIDE]) {
            let goal = state(self.crossing(goal)?, false);
            queue.push(Reverse((cost, goal, goal)));
        }
        while let Some(Reverse((cost, here, next))) = queue.pop() {
            if toward_goal[here].is_some() {
                continue;
            }
            toward_goal[here] = Some(next);
            let at = self.point(here / 2);
            if starts.contains(&at) {
                let onward = |&here: &usize| toward_goal[here].filter(|&next| next != here);
                let states = std::iter::successors(Some(here), onward);
                return Some(states.map(|state| self.point(state / 2)).collect());
            }
            for (crossing, upright) in self.neighbours(here / 2) {
                let to = self.point(crossing);
                let length = (to.x - at.x).abs() + (to.y - at.y).abs();
                let bend = if upright == (here % 2 == 1) { 0 } else { BEND };
                let side = if to == starts[1] { RIGHT_SIDE } else { 0 };
                queue.push(Reverse((cost + length + bend + side, state(crossing, upright), here)));
            }
        }
        None
    }
}
