//! The open wires at one height of the drawing, from left to right.

use super::columns::{Column, Columns};
use super::flow::Direction;
use super::metrics::WIRE_MARGIN;
use super::plan::WireId;

/// The rank of a lane, which no other wire takes over.
pub const LANE: usize = 0;
/// The rank of the line through the entry.
pub const MAIN_LINE: usize = 1;

const MOST_DETOURS: usize = 3;

pub struct Wire {
    pub column: Column,
    /// What it leads to: see [`super::flow::Flow::mark`].
    pub mark: usize,
    /// The lower this is, the longer its line has run straight. In a merge the lowest continues.
    pub rank: usize,
    /// Whether no node sits on its line.
    pub is_bare: bool,
    /// Whether it has come out of a frame.
    pub is_exit: bool,
    /// The row that started it.
    pub start_row: usize,
    /// The most runs that any of its edges has taken to get here.
    pub detours: usize,
    /// The wire of the same mark that was started before it.
    pub earlier: Option<WireId>,
    /// The room that it takes at this height, to its left and right.
    pub room: [i32; 2],
    pub is_open: bool,
    neighbours: [Option<WireId>; 2],
}

impl Wire {
    pub fn is_lane(&self) -> bool {
        self.rank == LANE
    }

    /// Whether it should not bend again unless it must. This bounds the length of every path.
    pub fn is_at_detour_limit(&self) -> bool {
        self.detours >= MOST_DETOURS
    }
}

/// A doubly linked list, so that a step costs the same however many wires pass by.
#[derive(Default)]
pub struct Front {
    pub wires: Vec<Wire>,
    pub columns: Columns,
    /// The number of rows that have been drawn.
    pub row: usize,
}

impl Front {
    /// A wire on a new column, next to `beside` if there is one.
    pub fn insert(&mut self, mark: usize, beside: Option<WireId>, side: Direction) -> WireId {
        let column = self.columns.add();
        let beyond = beside.and_then(|wire| self.neighbour(wire, side));
        let neighbours = if side == Direction::Right { [beside, beyond] } else { [beyond, beside] };
        self.push(column, mark, MAIN_LINE + column, neighbours)
    }

    /// Ends a wire, and starts another in its place that continues its line on `column`.
    pub fn replace(&mut self, old: WireId, mark: usize, column: Column) -> WireId {
        self.wires[old].is_open = false;
        let new = self.push(column, mark, self.wires[old].rank, self.wires[old].neighbours);
        self.wires[new].is_bare = self.wires[old].is_bare;
        new
    }

    /// Ends a wire. Returns the one that was to its left.
    pub fn remove(&mut self, id: WireId) -> Option<WireId> {
        self.wires[id].is_open = false;
        let [left, right] = self.wires[id].neighbours;
        self.tie(left, right);
        left
    }

    pub fn neighbour(&self, id: WireId, side: Direction) -> Option<WireId> {
        self.wires[id].neighbours[side as usize]
    }

    /// The wires to one side of `id`, nearest first.
    pub fn beyond(&self, id: WireId, side: Direction) -> impl Iterator<Item = WireId> + '_ {
        std::iter::successors(self.neighbour(id, side), move |&wire| self.neighbour(wire, side))
    }

    /// Keeps a wire's column clear of its neighbours', by the room that they now take.
    pub fn keep_apart(&mut self, id: WireId) {
        let [left, right] = self.wires[id].neighbours;
        for pair in [(left, Some(id)), (Some(id), right)] {
            if let (Some(left), Some(right)) = pair {
                let (left, right) = (&self.wires[left], &self.wires[right]);
                self.columns.separate(left.column, right.column, left.room[1] + right.room[0]);
            }
        }
    }

    /// Draws one wire's column towards `offset` to the right of another's.
    pub fn pull(&mut self, anchor: WireId, wire: WireId, offset: i32, strength: i32) {
        self.columns.pull(self.wires[anchor].column, self.wires[wire].column, offset, strength);
    }

    fn push(
        &mut self,
        column: Column,
        mark: usize,
        rank: usize,
        neighbours: [Option<WireId>; 2],
    ) -> WireId {
        let id = self.wires.len();
        self.wires.push(Wire {
            column,
            mark,
            rank,
            is_bare: true,
            is_exit: false,
            start_row: self.row,
            detours: 0,
            earlier: None,
            room: [WIRE_MARGIN; 2],
            is_open: true,
            neighbours,
        });
        self.tie(neighbours[0], Some(id));
        self.tie(Some(id), neighbours[1]);
        id
    }

    fn tie(&mut self, left: Option<WireId>, right: Option<WireId>) {
        if let Some(left) = left {
            self.wires[left].neighbours[1] = right;
        }
        if let Some(right) = right {
            self.wires[right].neighbours[0] = left;
        }
    }
}
