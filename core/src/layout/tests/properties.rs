//! What holds for all graphs, tried on random ones.

use proptest::prelude::*;
use proptest::sample::Index;

use super::plain;
use super::rules::{checked, crossings};
use crate::graph::random::{seeded, tangled};
use crate::graph::{Dominators, Graph, sample};
use crate::layout::{Diagram, Edge, FrameKind, Group, Layout, Size, layout};

/// Diagrams of the graphs, with all sorts of sizes, labels and hints.
fn dressed(graphs: impl Strategy<Value = Graph>) -> impl Strategy<Value = Diagram> {
    graphs.prop_flat_map(|graph| {
        let size = (10..420, 10..240).prop_map(|(width, height)| Size { width, height });
        let edge = |(from, to)| {
            let labels = prop::sample::select(vec![0, 7, 7, 60]);
            (labels, prop::bool::weighted(0.15)).prop_map(move |(label_width, likely)| Edge {
                from,
                to,
                label_width,
                likely,
            })
        };
        (vec![size; graph.len()], graph.edges().map(edge).collect::<Vec<_>>())
            .prop_map(|(nodes, edges)| Diagram { nodes, edges, ..Diagram::default() })
    })
}

fn functions(jumps: bool) -> impl Strategy<Value = Graph> {
    (2..70usize, any::<u64>())
        .prop_map(move |(len, seed)| Graph::from_successors(sample::function(len, jumps, seed)))
}

/// Functions with a few gotos, and one node that jumps to a great many.
fn interpreters() -> impl Strategy<Value = Graph> {
    let gotos = prop::collection::vec(any::<(Index, Index)>(), 0..4);
    let cases = prop::collection::vec(any::<Index>(), 0..30);
    (functions(true), gotos, any::<Index>(), cases).prop_map(|(graph, gotos, switch, cases)| {
        let added = gotos.into_iter().chain(cases.into_iter().map(|case| (switch, case)));
        let added = added.map(|(from, to)| (from.index(graph.len()), to.index(graph.len())));
        Graph::from_edges(graph.len(), &graph.edges().chain(added).collect::<Vec<_>>())
    })
}

/// Whether each edge out of `node` starts to the left of each other.
fn port_order(diagram: &Diagram, drawing: &Layout, node: usize) -> Vec<bool> {
    let routes = diagram.edges.iter().zip(&drawing.edges).filter(|(edge, _)| edge.from == node);
    let xs: Vec<i32> = routes.map(|(_, route)| route.label.x).collect();
    xs.iter().flat_map(|a| xs.iter().map(move |b| a < b)).collect()
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn tangles_obey_the_rules(diagram in dressed(tangled(20))) {
        checked(&diagram);
    }

    #[test]
    fn functions_obey_the_rules(diagram in dressed(functions(true))) {
        checked(&diagram);
    }

    #[test]
    fn interpreters_obey_the_rules(diagram in dressed(interpreters())) {
        checked(&diagram);
    }

    #[test]
    fn groups_obey_the_rules(
        mut diagram in dressed(prop_oneof![functions(true), tangled(12)]),
        spans in prop::collection::vec(any::<(Index, Index)>(), 1..12),
    ) {
        let len = diagram.nodes.len();
        for (first, count) in spans {
            let header = first.index(len);
            let nodes = (header..=header + count.index(len - header)).collect();
            diagram.groups.push(Group { header, nodes });
        }
        checked(&diagram);
    }

    #[test]
    fn what_a_node_dominates_gets_a_frame(graph in functions(true), header in any::<Index>()) {
        let header = header.index(graph.len());
        let nodes = Dominators::new(&graph).dominated(header).to_vec();
        let drawing = checked(&Diagram { groups: vec![Group { header, nodes }], ..plain(&graph) });
        prop_assert!(drawing.frames.iter().any(|frame| frame.kind == FrameKind::Group(0)));
    }

    #[test]
    fn structured_code_has_no_crossings(graph in functions(false)) {
        prop_assert_eq!(crossings(&checked(&plain(&graph))), 0);
    }

    #[test]
    fn sizes_do_not_change_the_arrangement(diagram in dressed(functions(true))) {
        let nodes = diagram.nodes.iter().rev().copied().collect();
        let (before, after) = (layout(&diagram), layout(&Diagram { nodes, ..diagram.clone() }));
        prop_assert_eq!(&before, &layout(&diagram));
        for node in 0..diagram.nodes.len() {
            prop_assert_eq!(port_order(&diagram, &before, node), port_order(&diagram, &after, node));
        }
    }
}

#[test]
fn splitting_an_edge_seldom_swaps_other_branches() {
    let mut upsets = 0;
    for seed in 0..100 {
        let graph = Graph::from_successors(sample::function(50, true, seed));
        let before = plain(&graph);
        let mut after = before.clone();
        let split = &mut after.edges[seed as usize % before.edges.len()];
        let to = std::mem::replace(&mut split.to, graph.len());
        after.edges.push(Edge { from: graph.len(), to, ..Edge::default() });
        after.nodes.push(after.nodes[0]);
        let (old, new) = (layout(&before), layout(&after));
        let has_swapped =
            |&node: &usize| port_order(&before, &old, node) != port_order(&after, &new, node);
        upsets += usize::from(graph.nodes().filter(has_swapped).count() > 1);
    }
    assert!(upsets <= 10, "{upsets} of 100 edits made several branches change sides");
}
