//! Landmarks of made-up control flow, judged by their definitions.

use std::collections::BTreeSet;

use proptest::prelude::*;

use super::*;
use crate::formats::{self, Module};
use crate::graph::random::{seeded, tangled};
use crate::graph::{DepthFirst, Graph, sample};
use crate::view::function::FunctionState;
use crate::view::graph::{CallGraph, EntryKind, Options, Scene, WireKind, folds, toggle_fold};

struct Sample {
    module: Box<dyn Module>,
    state: FunctionState,
}

impl Sample {
    fn read(text: &str) -> Self {
        let module = formats::open(text.into()).unwrap();
        Self { state: FunctionState::read(&*module, 0, None).unwrap(), module }
    }

    /// A function with this control flow. Of its last blocks, every other one does not return.
    fn of(graph: &Graph) -> Self {
        let block = |node: Node| {
            let end = match graph.successors(node) {
                [] => ["ret void", "unreachable"][node % 2].to_owned(),
                [only] => format!("br label %b{only}"),
                [yes, no] => format!("br i1 %c, label %b{yes}, label %b{no}"),
                [default, cases @ ..] => {
                    let case = |(value, to)| format!("i32 {value}, label %b{to} ");
                    let cases: String = cases.iter().enumerate().map(case).collect();
                    format!("switch i32 %n, label %b{default} [ {cases}]")
                }
            };
            format!("b{node}:\n  {end}\n")
        };
        let body: String = graph.nodes().map(block).collect();
        Self::read(&format!("define void @f(i1 %c, i32 %n) {{\n{body}}}"))
    }

    fn context(&self) -> FunctionContext<'_> {
        FunctionContext { module: &*self.module, state: &self.state }
    }

    fn cfg(&self) -> Cfg {
        Cfg::new(self.context().ir(), self.context().body())
    }

    fn draw(&self, toggled: &BTreeSet<String>) -> Scene {
        let toggled = toggled.clone();
        let options = Options { outline: true, overview: true, toggled, ..Options::default() };
        self.context().draw(&options, &mut CallGraph::default())
    }

    /// The origin and the blocks of each landmark.
    fn landmarks(&self) -> Vec<(Origin, Vec<Node>)> {
        let cfg = self.cfg();
        let skeleton =
            folds::clusters(self.context(), &cfg, &Options::default(), |it| it.to_string());
        let landmarks = Landmarks::find(self.context(), &cfg, &skeleton);
        let each = |id: LandmarkId| (landmarks.all[id].origin, landmarks.nodes(id).collect());
        (0..landmarks.all.len()).map(each).collect()
    }
}

fn structured(most: usize) -> impl Strategy<Value = Graph> {
    let make = |(len, jumps, seed)| Graph::from_successors(sample::function(len, jumps, seed));
    (2..most, any::<bool>(), any::<u64>()).prop_map(make)
}

fn any_graph() -> impl Strategy<Value = Graph> {
    prop_oneof![tangled(12), tangled(90), structured(200)]
}

proptest! {
    #![proptest_config(seeded(80))]

    #[test]
    fn folding_loses_no_block_and_neither_invents_nor_drops_an_edge(
        graph in any_graph(),
        clicks in prop::collection::vec(any::<prop::sample::Index>(), 0..5),
    ) {
        let (sample, mut toggled) = (Sample::of(&graph), BTreeSet::new());
        let mut scene = sample.draw(&toggled);
        for click in clicks.iter().take(scene.outline.entries.len()) {
            let entry = click.get(&scene.outline.entries).clone();
            toggle_fold(&mut toggled, entry.toggle.clone());
            scene = sample.draw(&toggled);
            prop_assert_ne!(scene.entry_of(&entry.toggle).unwrap().is_folded, entry.is_folded);
        }
        let spans = Vec::from_iter(sample.cfg().blocks().iter().map(|&it| sample.context().ir().block_span(it)));
        let cards = Vec::from_iter(spans.iter().map(|&span| scene.find(span).unwrap().node));
        prop_assert_eq!(BTreeSet::from_iter(&cards).len(), scene.nodes.len());
        let folds = BTreeSet::from_iter(scene.outline.entries.iter().map(|it| folds::fold_of(&it.toggle)));
        prop_assert_eq!(folds.len(), scene.outline.entries.len());
        let is_folded = |node: Node| scene.fold_over(spans[node]).is_some();
        for node in graph.nodes() {
            prop_assert_eq!(is_folded(node), scene.outline.folds_over(spans[node]).next().is_some());
        }
        let between = graph.edges().filter(|&(from, to)| cards[from] != cards[to] || !is_folded(from));
        let expected = BTreeSet::from_iter(between.map(|(from, to)| (cards[from], cards[to])));
        prop_assert_eq!(BTreeSet::from_iter(scene.wires.iter().map(|it| (it.from, it.to))), expected);
    }

    #[test]
    fn a_region_has_one_way_in_and_one_way_out_and_a_case_one_way_in(graph in any_graph()) {
        let reached = DepthFirst::new(&graph, [0]).preorder;
        for (origin, nodes) in Sample::of(&graph).landmarks() {
            let edges = || graph.edges().filter(|edge| reached.contains(&edge.0));
            let crossing = |inward: bool| {
                let crosses = |&(from, to): &(Node, Node)| nodes.contains(&from) != inward && nodes.contains(&to) == inward;
                BTreeSet::from_iter(edges().filter(crosses).map(|edge| edge.1))
            };
            if matches!(origin, Origin::Region | Origin::Case(_)) {
                prop_assert!(crossing(true).iter().all(|&entry| entry == nodes[0]), "{origin:?}");
            }
            if origin == Origin::Region {
                prop_assert_eq!(crossing(false).len(), 1);
                prop_assert!(nodes.iter().all(|&node| !graph.successors(node).is_empty()));
            }
        }
    }

    #[test]
    fn an_edge_between_folds_goes_up_only_if_it_repeats_a_loop(graph in structured(300)) {
        let sample = Sample::of(&graph);
        let (scene, cfg) = (sample.draw(&BTreeSet::new()), sample.cfg());
        let card = |node| scene.find(sample.context().ir().block_span(cfg.block(node))).unwrap().node;
        let repeats = graph.edges().filter(|&(from, to)| cfg.dominators().dominates(to, from));
        let repeats = BTreeSet::from_iter(repeats.map(|(from, to)| (card(from), card(to))));
        for wire in scene.wires.iter().filter(|wire| wire.kind == WireKind::Back) {
            prop_assert!(repeats.contains(&(wire.from, wire.to)));
        }
    }
}

#[test]
fn nested_branches_are_regions() {
    let graph = Graph::from_successors(
        [&[1, 5][..], &[2, 3], &[4], &[4], &[6], &[6], &[]].map(<[_]>::to_vec),
    );
    let regions = Sample::of(&graph).landmarks().into_iter().filter(|it| it.0 == Origin::Region);
    let regions = Vec::from_iter(regions.map(|(_, nodes)| BTreeSet::from_iter(nodes)));
    assert_eq!(regions, [BTreeSet::from_iter(0..6), BTreeSet::from_iter(1..4)]);
}

#[test]
fn a_function_of_thousands_of_blocks_opens_on_a_screenful() {
    for seed in 0..4 {
        let sample =
            Sample::of(&Graph::from_successors(sample::function(3000, seed % 2 == 0, seed)));
        let scene = sample.draw(&BTreeSet::new());
        assert!((2..=50).contains(&scene.nodes.len()), "{} cards", scene.nodes.len());
    }
}

#[test]
fn unwinding_dead_ends_and_unlikely_branches_are_cold() {
    let sample = Sample::read(
        r#"define void @f(i1 %c) personality ptr @p {
        entry:
          br i1 %c, label %grow, label %check, !prof !0
        grow:
          br label %check
        check:
          br i1 %c, label %panic, label %call
        call:
          invoke void @g() to label %done unwind label %cleanup
        done:
          ret void
        cleanup:
          %e = landingpad { ptr, i32 } cleanup
          resume { ptr, i32 } %e
        panic:
          unreachable
        }
        !0 = !{!"branch_weights", !"expected", i32 1, i32 2000}"#,
    );
    let cold = sample.landmarks().into_iter().filter(|it| it.0 == Origin::Cold);
    let cold = Vec::from_iter(cold.map(|(_, nodes)| BTreeSet::from_iter(nodes)));
    assert_eq!(cold, [BTreeSet::from([1]), BTreeSet::from([5, 6])]);
}

#[test]
fn cases_that_share_a_tail_are_listed_in_their_loop() {
    let successors = [&[1][..], &[6, 2, 3, 4], &[5], &[5], &[1], &[1], &[]];
    let outline = Sample::of(&Graph::from_successors(successors.map(<[_]>::to_vec)))
        .draw(&BTreeSet::new())
        .outline;
    let rows =
        outline.rows(|_| true).into_iter().map(|row| (row.depth, &outline.entries[row.entry]));
    let cases = rows
        .filter(|row| row.1.kind == EntryKind::Case)
        .map(|(depth, it)| (depth, it.title.as_str(), it.blocks));
    assert_eq!(
        BTreeSet::from_iter(cases),
        [(1, "case 0", 1), (1, "case 1", 1), (1, "case 2", 1)].into()
    );
}

#[test]
fn a_deep_nest_of_loops_opens_on_a_screenful() {
    let (depth, last) = (100, 200);
    let successors = |node: Node| match node {
        _ if node < depth => vec![node + 1],
        _ if node < last => vec![last - 1 - node, node + 1],
        _ => vec![],
    };
    let scene =
        Sample::of(&Graph::from_successors((0..=last).map(successors))).draw(&BTreeSet::new());
    assert!(scene.nodes.len() < 30, "{} cards", scene.nodes.len());
}
