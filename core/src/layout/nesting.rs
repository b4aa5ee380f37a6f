//! The tree of frames: natural loops, and the caller's groups among them.
//!
//! Every frame is entered only through its header, which therefore dominates it. So one walk down
//! the dominator tree places every node: it is in its dominator's frame, or one further out.

use std::cmp::Reverse;

use super::{FrameKind, Group};
use crate::graph::{Dominators, Forest, Graph, Lists, LoopId, Loops, Node};

/// A frame's number. A frame's is higher than that of the frame around it.
pub type FrameId = usize;

/// The whole diagram, as a frame that is not drawn.
pub const WHOLE: FrameId = 0;

/// Which frames there are, and what is in them.
pub struct Nesting {
    /// The header and kind of each frame. Those of [`WHOLE`] mean nothing.
    pub frames: Vec<(Node, FrameKind)>,
    pub tree: Forest,
    /// The innermost frame around each node.
    pub innermost: Vec<FrameId>,
}

impl Nesting {
    pub fn new(graph: &Graph, dominators: &Dominators, groups: &[Group]) -> Self {
        let loops = Loops::new(graph, dominators);
        let headed = groups.iter().enumerate().map(|(index, group)| (group.header, index));
        let headed = Lists::new(graph.len(), headed);
        let mut frames = vec![(0, FrameKind::Loop)];
        let (mut members, mut parents) = (vec![Members::All], vec![None]);
        let mut innermost = vec![WHOLE; graph.len()];
        for &node in dominators.preorder() {
            let mut frame = dominators.parent(node).map_or(WHOLE, |above| innermost[above]);
            while !members[frame].contains(&loops, node) {
                frame = parents[frame].unwrap_or(WHOLE);
            }
            let sound = headed[node].iter().filter_map(|&index| {
                Some((index, single_entry_nodes(graph, dominators, &groups[index])?))
            });
            for (kind, mut inside) in outermost_first(&loops, node, sound.collect()) {
                if let Members::Listed(nodes) = &mut inside {
                    nodes.retain(|&node| members[frame].contains(&loops, node));
                }
                frames.push((node, kind));
                members.push(inside);
                parents.push(Some(frame));
                frame = frames.len() - 1;
            }
            innermost[node] = frame;
        }
        Self { frames, tree: Forest::new(&parents, &[WHOLE]), innermost }
    }

    /// The frames that `node` is the header of, from the inside out.
    pub fn headed_by(&self, node: Node) -> impl Iterator<Item = FrameId> + Clone + '_ {
        std::iter::successors(Some(self.innermost[node]), |&frame| self.tree.parent(frame))
            .take_while(move |&frame| frame != WHOLE && self.frames[frame].0 == node)
    }

    /// The innermost frame around `node` that it is not the header of.
    pub fn around(&self, node: Node) -> FrameId {
        let outermost = self.headed_by(node).last();
        outermost.and_then(|frame| self.tree.parent(frame)).unwrap_or(self.innermost[node])
    }

    /// The outermost frame that is left on the way from one frame to another.
    pub fn left_between(&self, from: FrameId, to: FrameId) -> Option<FrameId> {
        (!self.tree.is_ancestor(from, to)).then(|| self.tree.highest_apart(from, to))
    }
}

enum Members {
    All,
    Loop(LoopId),
    /// In ascending order.
    Listed(Vec<Node>),
}

impl Members {
    fn contains(&self, loops: &Loops, node: Node) -> bool {
        match self {
            Self::All => true,
            Self::Loop(id) => loops.contains(*id, node),
            Self::Listed(nodes) => nodes.binary_search(&node).is_ok(),
        }
    }
}

/// The group's reachable nodes in ascending order, unless it has a second way in.
fn single_entry_nodes(graph: &Graph, dominators: &Dominators, group: &Group) -> Option<Vec<Node>> {
    let reachable = |node: &Node| dominators.is_reachable(*node);
    let mut nodes: Vec<Node> = group.nodes.iter().copied().filter(reachable).collect();
    nodes.push(group.header);
    nodes.sort_unstable();
    nodes.dedup();
    let is_enclosed = |node: Node| {
        let mut sources = graph.predecessors(node).iter().copied().filter(reachable);
        dominators.dominates(group.header, node)
            && sources.all(|source| nodes.binary_search(&source).is_ok())
    };
    nodes.iter().all(|&node| node == group.header || is_enclosed(node)).then_some(nodes)
}

/// Sorts a header's groups. Its loop goes around them, unless one holds all of it and so stands
/// for it.
fn outermost_first(
    loops: &Loops,
    header: Node,
    mut groups: Vec<(usize, Vec<Node>)>,
) -> Vec<(FrameKind, Members)> {
    let own = loops.headed_by(header);
    let body = own.map_or(&[][..], |id| loops.nodes(id));
    let holds_loop = |nodes: &[Node]| body.iter().all(|node| nodes.binary_search(node).is_ok());
    groups.sort_by_key(|(_, nodes)| Reverse((holds_loop(nodes), nodes.len())));
    let own = own.filter(|_| !groups.first().is_some_and(|(_, nodes)| holds_loop(nodes)));
    let groups =
        groups.into_iter().map(|(id, nodes)| (FrameKind::Group(id), Members::Listed(nodes)));
    own.map(|id| (FrameKind::Loop, Members::Loop(id))).into_iter().chain(groups).collect()
}
