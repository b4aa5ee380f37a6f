//! The drawing before it has coordinates: what is on which column, in order from the top.

use std::ops::Range;

use super::columns::Column;
use super::nesting::FrameId;
use crate::graph::Node;

pub type WireId = usize;

#[derive(Default)]
pub struct WiringPlan {
    /// Of two parts that overlap from left to right, the earlier is above the later.
    pub parts: Vec<PlanPart>,
    /// The column of each wire.
    pub columns: Vec<Column>,
    /// For each edge, the wire on which it starts.
    pub starts: Vec<WireId>,
    /// For each edge, whether it ends by going up a lane.
    pub upward: Vec<bool>,
    /// The edges that leave buses, one bus after another.
    pub taps: Vec<usize>,
    /// For each frame, its left and right wall.
    pub walls: Vec<[WireId; 2]>,
}

pub enum PlanPart {
    FrameTop(FrameId),
    FrameBottom(FrameId),
    Node {
        node: Node,
        /// The wire that it sits on.
        seat: WireId,
        shape: Shape,
        /// Its outermost lane.
        lane: Option<WireId>,
    },
    /// A run from a node's side port out to the edge's wire, unless that is below the node.
    Jog {
        edge: usize,
        port: i32,
    },
    /// A run from a stem to the wires of these [`WiringPlan::taps`].
    Bus {
        stem: WireId,
        taps: Range<usize>,
        /// Whether it is a further row of a bus.
        is_wrapped: bool,
    },
    /// A run that ends one wire by carrying it over to another.
    Merge {
        from: WireId,
        into: WireId,
    },
    /// Wires that move to new columns together, as `(from, into)`, and keep their order.
    Shifts(Vec<(WireId, WireId)>),
}

/// How a node lies across its column.
#[derive(Clone, Copy, Default)]
pub struct Shape {
    /// From its left border to the column.
    pub axis: i32,
    pub width: i32,
    /// From the column to where its side port is, if the edge bends.
    pub port: i32,
}
