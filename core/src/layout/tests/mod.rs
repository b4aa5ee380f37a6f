//! Random diagrams obey the rules, and familiar shapes look as they should.

mod properties;
mod rules;
mod shapes;

use super::{Diagram, Edge, Size};
use crate::graph::Graph;

/// A diagram of the graph, with equal nodes and no labels.
fn plain(graph: &Graph) -> Diagram {
    Diagram {
        nodes: vec![Size { width: 200, height: 60 }; graph.len()],
        edges: graph.edges().map(|(from, to)| Edge { from, to, ..Edge::default() }).collect(),
        ..Diagram::default()
    }
}
