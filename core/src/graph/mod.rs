//! Plain directed graphs, and the structure that control flow has: orders, dominators and loops.
//!
//! Nodes are the numbers `0..len`, and node 0 is the entry. Nothing here recurses, and everything
//! takes close to linear time, so very large graphs neither overflow the stack nor hang.

mod dominators;
mod lists;
mod loops;
mod order;
#[cfg(test)]
pub(crate) mod random;
#[cfg(test)]
pub(crate) mod sample;
mod sets;
#[cfg(test)]
mod tests;
mod tree;

pub use dominators::Dominators;
pub(crate) use lists::Lists;
pub use loops::{LoopId, Loops};
pub use order::{Components, DepthFirst};
pub(crate) use sets::Sets;
pub(crate) use tree::Forest;

/// A node's number.
pub type Node = usize;

/// A directed graph that keeps the order of each node's successors, and their repeats.
#[derive(Clone, Debug, Default)]
pub struct Graph {
    successors: Lists,
    predecessors: Lists,
}

impl Graph {
    /// A graph with one node for each list of successors. Every successor must be a node.
    pub fn from_successors(
        lists: impl IntoIterator<Item = impl IntoIterator<Item = Node>>,
    ) -> Self {
        let (mut len, mut edges) = (0, Vec::new());
        for list in lists {
            edges.extend(list.into_iter().map(|to| (len, to)));
            len += 1;
        }
        Self::from_edges(len, &edges)
    }

    /// A graph of `len` nodes with these `(from, to)` edges. Both ends must be below `len`.
    pub fn from_edges(len: usize, edges: &[(Node, Node)]) -> Self {
        Self {
            successors: Lists::new(len, edges.iter().copied()),
            predecessors: Lists::new(len, edges.iter().map(|&(from, to)| (to, from))),
        }
    }

    /// The number of nodes.
    pub fn len(&self) -> usize {
        self.successors.len()
    }

    /// Whether there is no node, not even an entry.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// All nodes.
    pub fn nodes(&self) -> std::ops::Range<Node> {
        0..self.len()
    }

    /// All `(from, to)` edges, by source and then in successor order.
    pub fn edges(&self) -> impl Iterator<Item = (Node, Node)> + '_ {
        self.nodes().flat_map(|from| self.successors(from).iter().map(move |&to| (from, to)))
    }

    /// The target of each edge out of `node`.
    pub fn successors(&self, node: Node) -> &[Node] {
        &self.successors[node]
    }

    /// The source of each edge into `node`, in the order that the edges were given.
    pub fn predecessors(&self, node: Node) -> &[Node] {
        &self.predecessors[node]
    }

    /// The nodes that the entry reaches, each before its successors except along a cycle.
    pub fn reverse_postorder(&self) -> Vec<Node> {
        let mut order = DepthFirst::new(self, self.nodes().take(1)).postorder;
        order.reverse();
        order
    }

    /// Each node's place in the [reverse postorder](Self::reverse_postorder), or 0 if it has none.
    pub fn ranks(&self) -> Vec<usize> {
        let mut ranks = vec![0; self.len()];
        self.reverse_postorder()
            .into_iter()
            .enumerate()
            .for_each(|(rank, node)| ranks[node] = rank);
        ranks
    }
}
