//! Which of a region's blocks are drawn, which are folded into one box, and which are left out.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::draft::Caption;
use super::line::printable;
use super::scene::{FrameKind, Sign};
use super::{FunctionContext, Options, loop_copies};
use crate::analysis::Cfg;
use crate::analysis::constructs::{Construct, ConstructKind, constructs};
use crate::graph::{Graph, Node};
use crate::layout::Group;

/// How many edges away from a block its neighbourhood ends.
const RADIUS: usize = 2;
/// The most blocks that a neighbourhood has above its centre, and again below it.
const NEIGHBOURS: usize = 12;

/// What comes before a fold's name in the toggle that opens it in a large function.
const OPEN: &str = "open ";

pub fn opener(fold: &str) -> String {
    format!("{OPEN}{fold}")
}

/// The fold that a toggle is about.
pub fn fold_of(toggle: &str) -> &str {
    toggle.strip_prefix(OPEN).unwrap_or(toggle)
}

/// Changes [`Options::toggled`] for a click on something with this toggle.
pub fn toggle_fold(toggled: &mut BTreeSet<String>, toggle: String) {
    if let Some(fold) = toggle.strip_prefix(OPEN) {
        toggled.remove(fold);
        toggled.insert(toggle);
    } else if !toggled.remove(&toggle) {
        toggled.remove(&opener(&toggle));
        toggled.insert(toggle);
    }
}

/// Blocks that share a frame, and fold together.
pub struct Cluster<'a> {
    pub caption: Caption,
    /// The one at which it is entered comes first.
    pub nodes: Cow<'a, [Node]>,
    /// It is a natural loop, which the layout frames without being told.
    pub natural: bool,
    /// For a loop, its line in the source.
    pub line: Option<u32>,
    pub is_folded: bool,
    /// What its card says, if that is more than its caption.
    pub summary: Option<Summary>,
}

/// The card of a folded landmark.
pub struct Summary {
    pub sign: Sign,
    pub note: String,
    /// The toggle that opens it.
    pub unfold: String,
    pub is_cold: bool,
    /// It is as large as a block, so that its sign can be read when the whole function is on screen.
    pub is_large: bool,
}

impl Cluster<'_> {
    pub fn header(&self) -> Node {
        self.nodes[0]
    }
}

/// The loops of a region, and its structured constructs. A loop construct
/// takes the place of the natural loop in it. `name` gives a block's part of a fold's name.
pub fn clusters<'a>(
    context: FunctionContext,
    cfg: &'a Cfg,
    options: &Options,
    name: impl Fn(Node) -> String,
) -> Vec<Cluster<'a>> {
    let caption = |kind, noun: &str, header| Caption {
        kind,
        title: noun.to_owned(),
        fold: format!("{noun} {}", name(header)),
    };
    let cluster = |caption: Caption, nodes: Cow<'a, [Node]>, line| Cluster {
        natural: matches!(nodes, Cow::Borrowed(_)),
        is_folded: (options.folded_loops && caption.kind == FrameKind::Loop)
            != options.toggled.contains(&caption.fold),
        summary: None,
        caption,
        nodes,
        line,
    };
    let mut loops = BTreeMap::new();
    for id in cfg.loops().ids() {
        loops.insert(cfg.loops().header(id), Cow::from(cfg.loops().nodes(id)));
    }
    let mut clusters = Vec::new();
    for Construct { kind, nodes, .. } in declared_constructs(context, cfg) {
        if kind != ConstructKind::Loop {
            let caption = caption(FrameKind::Region, kind.name(), nodes[0]);
            clusters.push(cluster(caption, nodes.into(), None));
        } else if loops.get(&nodes[0]).is_none_or(|natural| natural.len() < nodes.len()) {
            loops.insert(nodes[0], nodes.into());
        }
    }
    let copies = loop_copies(context, cfg);
    let mut unnatural = copies.len() + 1..;
    for (header, nodes) in loops {
        let title = match cfg.loops().headed_by(header) {
            Some(id) => printable(&copies[id].title()).into_owned(),
            None => format!("loop {}", unnatural.next().unwrap_or_default()),
        };
        let caption = Caption { title, ..caption(FrameKind::Loop, "loop", header) };
        let line = cfg.loops().headed_by(header).and_then(|id| copies[id].line(context));
        clusters.push(cluster(caption, nodes, line));
    }
    clusters
}

fn declared_constructs(context: FunctionContext, cfg: &Cfg) -> Vec<Construct> {
    match &context.notes().merges[..] {
        [] => Vec::new(),
        merges => constructs(context.ir(), cfg, merges),
    }
}

/// What one card stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Block(Node),
    /// The cluster with this index.
    Folded(usize),
}

/// The cards of a region.
pub struct Plan {
    pub parts: Vec<Part>,
    /// The card that shows each block, or stands in for it.
    pub cards: Vec<Option<usize>>,
}

impl Plan {
    /// The whole region, in file order, with one card for each outermost folded cluster.
    pub fn folded(graph: &Graph, clusters: &[Cluster]) -> Self {
        let mut folded: Vec<_> = (0..clusters.len()).filter(|&at| clusters[at].is_folded).collect();
        folded.sort_by_key(|&index| std::cmp::Reverse(clusters[index].nodes.len()));
        let mut covers: Vec<Option<usize>> = vec![None; graph.len()];
        for index in folded {
            if covers[clusters[index].header()].is_none() {
                for &node in clusters[index].nodes.iter() {
                    covers[node].get_or_insert(index);
                }
            }
        }

        let mut parts = Vec::new();
        let mut folded_cards = vec![None; clusters.len()];
        let mut add = |part| {
            parts.push(part);
            parts.len() - 1
        };
        let card = |(node, cover): (Node, Option<usize>)| match cover {
            Some(index) => *folded_cards[index].get_or_insert_with(|| add(Part::Folded(index))),
            None => add(Part::Block(node)),
        };
        let cards = covers.into_iter().enumerate().map(card).map(Some).collect();
        Self { parts, cards }
    }

    /// The cards that an open cluster's frame goes around.
    pub fn group(&self, cluster: &Cluster) -> Option<Group> {
        let header = self.cards[cluster.header()]?;
        let mut nodes: Vec<_> = cluster.nodes.iter().filter_map(|&node| self.cards[node]).collect();
        nodes.sort_unstable();
        nodes.dedup();
        let is_open =
            !cluster.is_folded && (nodes.len() > 1 || matches!(self.parts[header], Part::Block(_)));
        is_open.then_some(Group { header, nodes })
    }

    /// The blocks shortly before and after `centre`, in the order that control reaches them.
    pub fn around(graph: &Graph, centre: Node) -> Self {
        let mut near = nearest(centre, |node| graph.predecessors(node));
        near.extend(nearest(centre, |node| graph.successors(node)));
        let mut plan = Self { parts: Vec::new(), cards: vec![None; graph.len()] };
        for node in graph.reverse_postorder().into_iter().chain(near.iter().copied()) {
            if near.contains(&node) && plan.cards[node].is_none() {
                plan.cards[node] = Some(plan.parts.len());
                plan.parts.push(Part::Block(node));
            }
        }
        plan
    }
}

fn nearest<'a>(centre: Node, neighbours: impl Fn(Node) -> &'a [Node]) -> Vec<Node> {
    let mut found = vec![centre];
    let mut queue = VecDeque::from([(centre, 0)]);
    while let Some((node, distance)) = queue.pop_front().filter(|next| next.1 < RADIUS) {
        for &next in neighbours(node) {
            if found.len() <= NEIGHBOURS && !found.contains(&next) {
                found.push(next);
                queue.push_back((next, distance + 1));
            }
        }
    }
    found
}
