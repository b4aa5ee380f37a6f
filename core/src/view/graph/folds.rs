//! Which of a region's blocks are drawn, which are folded into one box, and which are left out.

use std::collections::VecDeque;

use super::Options;
use super::draft::Caption;
use super::scene::FrameKind;
use crate::analysis::Cfg;
use crate::graph::{Graph, Node};

/// How many edges away from a block its neighbourhood ends.
const RADIUS: usize = 2;
/// The most blocks that a neighbourhood has above its centre, and again below it.
const NEIGHBOURS: usize = 12;

/// Blocks that share a frame, and fold together.
pub struct Cluster<'a> {
    pub caption: Caption,
    pub header: Node,
    pub nodes: &'a [Node],
}

/// The loops of a region, numbered in file order. `name` gives a block's part of a fold's name.
pub fn loops(cfg: &Cfg, name: impl Fn(Node) -> String) -> Vec<Cluster<'_>> {
    let loops = cfg.loops();
    let in_file_order = cfg.graph().nodes().filter_map(|node| loops.headed_by(node));
    let cluster = |(id, number)| {
        let header = loops.header(id);
        let (title, fold) = (format!("loop {number}"), format!("loop {}", name(header)));
        let caption = Caption { kind: FrameKind::Loop, title, fold };
        Cluster { caption, header, nodes: loops.nodes(id) }
    };
    in_file_order.zip(1..).map(cluster).collect()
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
    pub fn folded(graph: &Graph, clusters: &[Cluster], options: &Options) -> Self {
        let is_folded = |cluster: &Cluster| {
            options.folded_loops != options.toggled.contains(&cluster.caption.fold)
        };
        let mut folded: Vec<_> =
            (0..clusters.len()).filter(|&at| is_folded(&clusters[at])).collect();
        folded.sort_by_key(|&index| std::cmp::Reverse(clusters[index].nodes.len()));
        let mut covers: Vec<Option<usize>> = vec![None; graph.len()];
        for index in folded {
            if covers[clusters[index].header].is_none() {
                for &node in clusters[index].nodes {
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
