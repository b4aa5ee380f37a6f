//! Draws a flow graph so that it reads like code: sized boxes and edges in, geometry out.
//!
//! The drawing is made from the top down. At any height there is a row of open *wires*,
//! each on its way to a node. A node takes in its wires and starts new ones. Wires are vertical
//! and never swap places, so edges cross only where a horizontal *run* carries one wire over to
//! another with the same target. Nothing is kept for a wire on the way past other nodes, which is
//! why long edges cost no more than short ones.
//!
//! The phases, of which only the last three look at sizes:
//!
//! 1. `nesting` finds the loops, and nests the caller's groups among them.
//! 2. `flow` makes the graph acyclic, splits wide branches, and puts it in one sequence.
//! 3. `sides` searches for the side on which each branch crosses least.
//! 4. `wiring` sweeps down row by row, merging wires into trunks.
//! 5. `columns` gives each column its x.
//! 6. `stacking` gives everything its y, and `routes` reads off each edge's path.

mod cases;
mod columns;
mod flow;
mod front;
mod geometry;
mod metrics;
mod nesting;
mod plan;
mod routes;
mod sequence;
mod sides;
mod skyline;
mod stacking;
#[cfg(test)]
mod tests;
mod wiring;

pub use geometry::{Point, Rect, Size};

use crate::graph::{Dominators, Graph, Node};

/// What to lay out. Lengths are in pixels.
#[derive(Clone, Debug, Default)]
pub struct Diagram {
    /// The least size of each node. Node 0 is the entry.
    pub nodes: Vec<Size>,
    /// The edges. Those of one node are in the order in which they should be read.
    pub edges: Vec<Edge>,
    /// Sets of nodes to frame, besides the loops.
    pub groups: Vec<Group>,
    /// Even a few edges of one node are wrapped into rows of so many, so that the whole fits a screen.
    pub row_length: Option<usize>,
}

/// An edge between two nodes of the diagram.
#[derive(Clone, Copy, Debug, Default)]
pub struct Edge {
    /// The source.
    pub from: Node,
    /// The target.
    pub to: Node,
    /// The room that its label needs, or 0.
    pub label_width: i32,
    /// Whether this is the usual way out of its source, to be drawn straight.
    pub likely: bool,
}

/// Nodes that belong together.
///
/// A group with a way in other than its header gets no frame. One that sticks out of the loop or
/// group around its header is cut down to fit. One that holds all of its header's loop takes the
/// place of that loop's frame.
#[derive(Clone, Debug, Default)]
pub struct Group {
    /// The node through which the group is entered.
    pub header: Node,
    /// Its nodes, with or without the header.
    pub nodes: Vec<Node>,
}

/// A drawing. The origin is its top left corner, and y grows downward.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Layout {
    /// The extent of the whole.
    pub size: Size,
    /// Where each node is. One may be wider than was asked, to fit its ports.
    pub nodes: Vec<Rect>,
    /// The path of each edge.
    pub edges: Vec<Route>,
    /// The boxes around loops and groups, each before those inside it.
    pub frames: Vec<Frame>,
}

/// The path of an edge.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Route {
    /// Its corners, from the source's bottom border to the target's top border, or to its right
    /// border if the edge goes upward. Segments are horizontal or vertical.
    pub points: Vec<Point>,
    /// Where the edge parts from its source's others. Its label has room below and to the right.
    pub label: Point,
    /// Whether it closes a cycle, and so goes up.
    pub upward: bool,
}

/// The box around a loop or a group, with room for a title at its top right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Frame {
    /// Where it is.
    pub rect: Rect,
    /// The node through which it is entered.
    pub header: Node,
    /// What it surrounds.
    pub kind: FrameKind,
    /// The number of frames around it.
    pub depth: usize,
}

/// What a frame surrounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FrameKind {
    /// The natural loop of its header.
    Loop,
    /// The diagram's group with this index.
    Group(usize),
}

/// Lays out a diagram, all of whose edges and groups must name nodes that it has.
pub fn layout(diagram: &Diagram) -> Layout {
    if diagram.nodes.is_empty() {
        return Layout::default();
    }
    let ends: Vec<_> = diagram.edges.iter().map(|edge| (edge.from, edge.to)).collect();
    let graph = Graph::from_edges(diagram.nodes.len(), &ends);
    let dominators = Dominators::new(&graph);
    let nesting = nesting::Nesting::new(&graph, &dominators, &diagram.groups);
    let flow = flow::Flow::new(diagram, &graph, &dominators, &nesting);
    let choices = sides::choose(&flow);
    let (plan, columns) = wiring::wire(diagram, &flow, &choices);
    let stack = stacking::stack(diagram, &nesting, &plan, &columns.solve());
    routes::finish(diagram, &plan, stack)
}
