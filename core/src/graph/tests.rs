//! Each fast algorithm beside the definition that it implements.

use proptest::prelude::*;

use super::random::{seeded, tangled};
use super::*;

/// Whether a path leads from `from` to `to` without touching `avoided`.
fn reaches(graph: &Graph, from: Node, to: Node, avoided: Option<Node>) -> bool {
    let (mut seen, mut work) = (vec![false; graph.len()], vec![from]);
    while let Some(node) = work.pop() {
        if Some(node) != avoided && !std::mem::replace(&mut seen[node], true) {
            work.extend(graph.successors(node));
        }
    }
    seen[to]
}

fn dominates(graph: &Graph, high: Node, low: Node) -> bool {
    reaches(graph, 0, low, None) && !reaches(graph, 0, low, Some(high))
}

fn pairs(graph: &Graph) -> impl Iterator<Item = (Node, Node)> {
    graph.nodes().flat_map(|a| graph.nodes().map(move |b| (a, b)))
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn dominators_are_on_every_path(graph in tangled(16)) {
        let tree = Dominators::new(&graph);
        for (a, b) in pairs(&graph) {
            prop_assert_eq!(tree.dominates(a, b), dominates(&graph, a, b));
            prop_assert_eq!(tree.dominated(a).contains(&b), tree.dominates(a, b));
            prop_assert_eq!(tree.children(a).contains(&b), tree.parent(b) == Some(a));
            let common = graph.nodes().filter(|&c| tree.dominates(c, a) && tree.dominates(c, b));
            prop_assert_eq!(tree.nearest_common(a, b), common.max_by_key(|&c| tree.depth(c)));
        }
    }

    #[test]
    fn dominators_of_larger_graphs_match_petgraph(graph in tangled(150)) {
        let mut peer = petgraph::Graph::<(), ()>::new();
        let nodes: Vec<_> = graph.nodes().map(|_| peer.add_node(())).collect();
        peer.extend_with_edges(graph.edges().map(|(from, to)| (nodes[from], nodes[to])));
        let expected = petgraph::algo::dominators::simple_fast(&peer, nodes[0]);
        let tree = Dominators::new(&graph);
        for node in graph.nodes() {
            let parent = expected.immediate_dominator(nodes[node]).map(|parent| parent.index());
            prop_assert_eq!(tree.parent(node), parent);
        }
    }

    #[test]
    fn post_dominators_are_on_every_way_out(graph in tangled(12)) {
        let tree = Dominators::post(&graph);
        let exits = |from, avoided| {
            let mut ends = graph.nodes().filter(|&end| graph.successors(end).is_empty());
            ends.any(|end| reaches(&graph, from, end, avoided))
        };
        prop_assert!(graph.nodes().all(|node| tree.is_reachable(node)));
        if graph.nodes().all(|node| exits(node, None)) {
            for (a, b) in pairs(&graph) {
                prop_assert_eq!(tree.dominates(a, b), !exits(b, Some(a)));
            }
        }
    }

    #[test]
    fn components_reach_each_other(graph in tangled(12)) {
        let components = Components::new(&graph);
        for (a, b) in pairs(&graph) {
            let mutual = reaches(&graph, a, b, None) && reaches(&graph, b, a, None);
            prop_assert_eq!(components.of(a) == components.of(b), mutual);
        }
        prop_assert!(graph.edges().all(|(from, to)| components.of(from) <= components.of(to)));
    }

    #[test]
    fn loops_hold_what_reaches_their_latches(graph in tangled(14)) {
        let loops = Loops::new(&graph, &Dominators::new(&graph));
        for (header, node) in pairs(&graph) {
            let inside = reaches(&graph, 0, node, None)
                && graph.predecessors(header).iter().any(|&latch| {
                    dominates(&graph, header, latch)
                        && (node == header || reaches(&graph, node, latch, Some(header)))
                });
            let id = loops.headed_by(header);
            prop_assert_eq!(id.is_some_and(|id| loops.contains(id, node)), inside);
            prop_assert_eq!(id.is_some_and(|id| loops.nodes(id).contains(&node)), inside);
        }
        for node in graph.nodes() {
            let mut around: Vec<_> = loops.ids().filter(|&id| loops.contains(id, node)).collect();
            around.sort_by_key(|&id| loops.nodes(id).len());
            let chain = std::iter::successors(loops.innermost(node), |&id| loops.parent(id));
            prop_assert_eq!(&chain.collect::<Vec<_>>(), &around);
            prop_assert_eq!(loops.innermost(node).map_or(0, |id| loops.depth(id)), around.len());
        }
    }
}

#[test]
fn an_endless_loop_ends_at_its_latch() {
    let tree = Dominators::post(&Graph::from_successors([[1], [2], [1]]));
    assert_eq!([0, 1, 2].map(|node| tree.parent(node)), [Some(1), Some(2), None]);
}

#[test]
fn successors_keep_their_order_and_repeats() {
    let graph = Graph::from_successors([vec![2, 1, 2], vec![2], vec![], vec![0]]);
    assert_eq!(graph.successors(0), [2, 1, 2]);
    assert_eq!(graph.predecessors(2), [0, 0, 1]);
    assert_eq!(graph.reverse_postorder(), [0, 1, 2]);
}

#[test]
fn an_empty_graph_has_empty_answers() {
    let graph = Graph::default();
    assert!(graph.reverse_postorder().is_empty());
    assert!(Dominators::post(&graph).roots().is_empty());
    assert!(Loops::new(&graph, &Dominators::new(&graph)).ids().is_empty());
}

#[test]
fn fifty_thousand_nested_loops_need_no_stack() {
    const LEN: usize = 100_000;
    let mut edges: Vec<_> = (1..LEN).map(|node| (node - 1, node)).collect();
    edges.extend((0..LEN / 2).map(|header| (LEN - 1 - header, header)));
    let graph = Graph::from_edges(LEN, &edges);
    let dominators = Dominators::new(&graph);
    let loops = Loops::new(&graph, &dominators);
    assert_eq!(dominators.nearest_common(LEN - 1, 7), Some(7));
    assert_eq!(loops.depth(LEN / 2 - 1), LEN / 2);
    assert_eq!(Dominators::post(&graph).parent(0), Some(1));
}
