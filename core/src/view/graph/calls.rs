//! The call graph of a module, from its direct calls.

use rustc_hash::FxHashMap;

use super::draft::{Card, Draft, Link};
use super::scene::{Action, NodeKind, Scene};
use crate::formats::Module;
use crate::graph::{Graph, Node};
use crate::view::names::Demangler;
use crate::view::panel::count;

/// A module with more functions than this is drawn only around the current one.
const WHOLE: usize = 150;
/// The most callers, and the most callees, that are drawn around a function.
const NEAR: usize = 60;
/// Callers' callers and callees' callees are added while there are fewer than this on their side.
const FEW: usize = 16;

/// Who calls whom in one module. Finding out reads every function, so it waits until it is drawn.
#[derive(Default)]
pub struct CallGraph(Option<Calls>);

/// The module's symbols come first, then the functions that it only declares.
struct Calls {
    names: Vec<String>,
    graph: Graph,
}

impl Calls {
    fn read(module: &dyn Module) -> Self {
        let mut names: Vec<_> = module.symbols().iter().map(|each| each.name.clone()).collect();
        let mut nodes: FxHashMap<String, Node> = names.iter().cloned().zip(0..).collect();
        let mut edges = Vec::new();
        for caller in 0..module.symbols().len() {
            let Some(function) = module.function(caller) else { continue };
            // LLVM's intrinsics are operations in all but syntax, and would link everything.
            let calls = module.notes(&function).calls.into_iter().map(|(_, callee)| callee);
            for callee in calls.filter(|callee| !callee.starts_with("llvm.")) {
                let callee = *nodes.entry(callee).or_insert_with_key(|name| {
                    names.push(name.clone());
                    names.len() - 1
                });
                edges.push((caller, callee));
            }
        }
        edges.sort_unstable();
        edges.dedup();
        Self { graph: Graph::from_edges(names.len(), &edges), names }
    }
}

impl CallGraph {
    pub(super) fn draw(&mut self, module: &dyn Module, current: usize) -> Scene {
        let Calls { names, graph } = self.0.get_or_insert_with(|| Calls::read(module));
        let defined = module.symbols().len();
        let calls =
            if graph.len() <= WHOLE { graph.edges().collect() } else { near(graph, current) };
        let mut shown: Vec<Node> = match graph.len() {
            ..=WHOLE => graph.nodes().collect(),
            _ => calls.iter().flat_map(|&(from, to)| [from, to]).chain([current]).collect(),
        };
        shown.sort_by_key(|&node| (!graph.predecessors(node).is_empty(), node));
        shown.dedup();

        let demangler = Demangler::of(module.text());
        let card = |&node: &Node| {
            let (kind, action) = match node {
                _ if node == current => (NodeKind::Centre, Action::Open(node)),
                _ if node < defined => (NodeKind::Plain, Action::Open(node)),
                _ => (NodeKind::Faint, Action::None),
            };
            let mut name = names[node].clone();
            demangler.supply(&mut name);
            Card::new(kind, &name, if node < defined { "" } else { "external" }, action)
        };
        let cards: FxHashMap<Node, usize> = shown.iter().copied().zip(0..).collect();
        let links = calls.iter().map(|(from, to)| Link::new(cards[from], cards[to])).collect();
        let draft = Draft { cards: shown.iter().map(card).collect(), links, ..Draft::default() };
        let summary = format!(
            "{} of {} · {} · {} · indirect calls are not shown",
            shown.len(),
            count(graph.len(), "function"),
            count(graph.predecessors(current).len(), "caller"),
            count(graph.successors(current).len(), "callee"),
        );
        Scene { summary, ..draft.finish() }
    }
}

/// The calls that lead to a function, and those that follow from it.
fn near(graph: &Graph, centre: Node) -> Vec<(Node, Node)> {
    let mut calls = spread(centre, |node| graph.successors(node));
    calls.extend(
        spread(centre, |node| graph.predecessors(node)).iter().map(|&(to, from)| (from, to)),
    );
    calls.sort_unstable();
    calls.dedup();
    calls
}

/// The edges at `centre`, then those of its neighbours for as long as the picture stays small.
fn spread<'a>(centre: Node, next: impl Fn(Node) -> &'a [Node]) -> Vec<(Node, Node)> {
    let mut edges: Vec<_> = next(centre).iter().take(NEAR).map(|&end| (centre, end)).collect();
    let mut opened = vec![centre];
    let mut done = 0;
    while let Some(&(_, node)) = edges.get(done) {
        if !opened.contains(&node) && edges.len() + next(node).len() <= FEW {
            opened.push(node);
            edges.extend(next(node).iter().map(|&end| (node, end)));
        }
        done += 1;
    }
    edges
}
