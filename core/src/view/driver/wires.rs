//! The arrows between steps, and the room that they need between rows.
//!
//! A wire runs down its source's column, and across in the gap above its target. If steps stand in
//! the way, it steps aside and runs down the gutter beside that column. Wires that
//! cross one gap towards different places get tracks of their own, so that none seem to join.

use super::fold::Group;
use super::lanes::Grid;
use crate::layout::Point;

pub const CARD_WIDTH: i32 = 156;
pub const CARD_HEIGHT: i32 = 40;
/// The least room between two rows.
const ROW_GAP: i32 = 22;
const TRACK: i32 = 8;
/// From a card's side to the gutter's wire.
const GUTTER: i32 = 14;
/// From the middle of a card's top to where wires from either side enter.
const PORT: i32 = 32;

/// A wire's way across one gap.
#[derive(Clone, Copy)]
struct Crossing {
    /// The row below the gap.
    row: usize,
    from: i32,
    to: i32,
    track: i32,
}

struct Route {
    source: usize,
    target: usize,
    crossings: Vec<Crossing>,
}

/// The top of each row, and each wire's points. `centres` are the steps' horizontal middles.
pub fn route(
    groups: &[Group],
    grid: &Grid,
    centres: &[i32],
    top: i32,
) -> (Vec<i32>, Vec<Vec<Point>>) {
    let ends = groups
        .iter()
        .enumerate()
        .flat_map(|(target, group)| group.inputs.iter().map(move |&source| (source, target)));
    let mut routes: Vec<Route> = ends.map(|(from, to)| plan(grid, centres, from, to)).collect();
    let row_count = grid.cells.iter().map(|cell| cell.row + 1).max().unwrap_or(0);
    let tracks = assign_tracks(&mut routes, row_count);
    let tops = tracks.iter().enumerate().scan(top, |y, (row, &tracks)| {
        let room = ROW_GAP + tracks * TRACK;
        *y += if row == 0 { 0 } else { CARD_HEIGHT + room };
        Some(*y)
    });
    let tops: Vec<i32> = tops.collect();
    let points = |route: &Route| {
        let (x, row) = (centres[route.source], grid.cells[route.source].row);
        let mut points = vec![Point { x, y: tops[row] + CARD_HEIGHT }];
        for crossing in &route.crossings {
            let y = tops[crossing.row] - (ROW_GAP + TRACK) / 2 - crossing.track * TRACK;
            points.extend([Point { x: crossing.from, y }, Point { x: crossing.to, y }]);
        }
        let x = route.crossings.last().map_or(x, |crossing| crossing.to);
        points.push(Point { x, y: tops[grid.cells[route.target].row] });
        points
    };
    let wires = routes.iter().map(points).collect();
    (tops, wires)
}

fn plan(grid: &Grid, centres: &[i32], source: usize, target: usize) -> Route {
    let (start, end) = (centres[source], centres[target]);
    let (cell, row) = (grid.cells[source], grid.cells[target].row);
    let side = if start <= end { -1 } else { 1 };
    let across = |row, from, to| Crossing { row, from, to, track: 0 };
    let port = end + side * PORT;
    let crossings = if !grid.is_clear_below(cell, row) {
        let gutter = start - side * (CARD_WIDTH / 2 + GUTTER);
        let port = end + (gutter - end).clamp(-PORT, PORT);
        vec![across(cell.row + 1, start, gutter), across(row, gutter, port)]
    } else if start == end {
        Vec::new()
    } else {
        vec![across(row, start, port)]
    };
    Route { source, target, crossings }
}

/// Gives each crossing the lowest track on which it meets only wires that are going its way, and
/// returns the number of tracks above each row.
fn assign_tracks(routes: &mut [Route], row_count: usize) -> Vec<i32> {
    // For each gap, one stretch for all the crossings towards one place.
    let mut gaps: Vec<Vec<Crossing>> = vec![Vec::new(); row_count];
    for crossing in routes.iter().flat_map(|route| &route.crossings) {
        let gap = &mut gaps[crossing.row];
        match gap.iter_mut().rfind(|stretch| stretch.to == crossing.to) {
            Some(stretch) if stretch.length() < crossing.length() => *stretch = *crossing,
            Some(_) => {}
            None => gap.push(*crossing),
        }
    }
    for gap in &mut gaps {
        gap.sort_by_key(Crossing::length);
        for next in 0..gap.len() {
            let met = gap[..next].iter().filter(|earlier| earlier.meets(&gap[next]));
            gap[next].track = met.map(|earlier| earlier.track + 1).max().unwrap_or(0);
        }
    }
    for crossing in routes.iter_mut().flat_map(|route| &mut route.crossings) {
        let stretch = gaps[crossing.row].iter().find(|stretch| stretch.to == crossing.to);
        crossing.track = stretch.map_or(0, |stretch| stretch.track);
    }
    gaps.iter().map(|gap| gap.iter().map(|it| it.track + 1).max().unwrap_or(0)).collect()
}

impl Crossing {
    fn length(&self) -> i32 {
        (self.to - self.from).abs()
    }

    /// Whether two would overlap on one track. Leaving one card in opposite directions is fine.
    fn meets(&self, other: &Self) -> bool {
        let (left, right) = (self.from.min(self.to), self.from.max(self.to));
        left < other.from.max(other.to) && other.from.min(other.to) < right
    }
}
