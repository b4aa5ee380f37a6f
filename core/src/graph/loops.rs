//! The forest of natural loops, as LLVM's `LoopInfo` has it.
//!
//! An edge to a node that dominates its source is a back edge. A loop is a header with everything
//! that reaches one of its back edges without passing through it. Cycles with several ways in are
//! not loops, and nodes that the entry does not reach are in none.

use super::{Dominators, Forest, Graph, Node, Sets};

/// A loop's number. Loops are numbered in the order of their headers' numbers.
pub type LoopId = usize;

/// The natural loops of a graph.
#[derive(Clone, Debug, Default)]
pub struct Loops {
    headers: Vec<Node>,
    innermost: Vec<Option<LoopId>>,
    /// The nodes in loops, each below the header of the innermost loop that it does not head.
    members: Forest,
}

impl Loops {
    /// Finds the loops of `graph`, whose dominators are given.
    pub fn new(graph: &Graph, dominators: &Dominators) -> Self {
        let latches = |header: Node| {
            let sources = graph.predecessors(header).iter().copied();
            sources.filter(move |&source| dominators.dominates(header, source))
        };
        let headers: Vec<Node> =
            graph.nodes().filter(|&node| latches(node).next().is_some()).collect();
        let mut innermost = vec![None; graph.len()];
        if headers.is_empty() {
            return Self { innermost, ..Self::default() };
        }
        for (id, &header) in headers.iter().enumerate() {
            innermost[header] = Some(id);
        }

        // Inner loops come first, and each is then represented by its header.
        let mut parents = vec![None; graph.len()];
        let mut outermost = Sets::new(graph.len());
        let mut work = Vec::new();
        for &header in dominators.preorder().iter().rev() {
            work.extend(latches(header));
            while let Some(node) = work.pop() {
                let node = outermost.find(node);
                if node != header && dominators.is_reachable(node) {
                    parents[node] = Some(header);
                    outermost.attach(node, header);
                    innermost[node] = innermost[node].or(innermost[header]);
                    work.extend(graph.predecessors(node));
                }
            }
        }
        let roots: Vec<Node> = headers.iter().copied().filter(|&h| parents[h].is_none()).collect();
        Self { headers, innermost, members: Forest::new(&parents, &roots) }
    }

    /// All loops.
    pub fn ids(&self) -> std::ops::Range<LoopId> {
        0..self.headers.len()
    }

    /// The only node through which the loop is entered.
    pub fn header(&self, id: LoopId) -> Node {
        self.headers[id]
    }

    /// The innermost loop around this one.
    pub fn parent(&self, id: LoopId) -> Option<LoopId> {
        self.innermost(self.members.parent(self.header(id))?)
    }

    /// 1 for an outermost loop, 2 for a loop in that, and so on.
    pub fn depth(&self, id: LoopId) -> usize {
        self.members.depth(self.header(id)) + 1
    }

    /// The innermost loop that holds `node`.
    pub fn innermost(&self, node: Node) -> Option<LoopId> {
        self.innermost[node]
    }

    /// The loop whose header is `node`.
    pub fn headed_by(&self, node: Node) -> Option<LoopId> {
        self.innermost(node).filter(|&id| self.header(id) == node)
    }

    /// The loop's nodes, those of inner loops too. The header comes first.
    pub fn nodes(&self, id: LoopId) -> &[Node] {
        &self.members.preorder()[self.members.subtree(self.header(id))]
    }

    /// Whether `node` is in the loop or one inside it, in constant time.
    pub fn contains(&self, id: LoopId, node: Node) -> bool {
        self.members.is_ancestor(self.header(id), node)
    }
}
