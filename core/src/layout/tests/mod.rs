//! Random diagrams obey the rules, and familiar shapes look as they should.

mod rules;

use proptest::prelude::*;

use self::rules::{checked, crossings};
use super::*;
use crate::graph::random::{seeded, tangled};

/// A diagram of the graph, with sizes, labels and hints that vary with `salt`.
fn dressed(graph: &Graph, salt: usize) -> Diagram {
    let pick = |key: usize, count: usize| ((key + salt) * 2_654_435_761 >> 7) % count;
    let size = |node| Size {
        width: 20 + pick(node, 400) as i32,
        height: 20 + 18 * pick(node + 1000, 12) as i32,
    };
    let edge = |(id, (from, to))| Edge {
        from,
        to,
        label_width: [0, 7, 7, 60][pick(id + 2000, 4)],
        likely: pick(id + 3000, 6) == 0,
    };
    Diagram {
        nodes: graph.nodes().map(size).collect(),
        edges: graph.edges().enumerate().map(edge).collect(),
        groups: Vec::new(),
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn any_graph_obeys_the_rules(graph in tangled(20), salt in 0..1000usize) {
        crossings(&checked(&dressed(&graph, salt)));
    }
}
