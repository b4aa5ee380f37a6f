//! Depth-first orders and strongly connected components.

use super::{Graph, Node};

/// A depth-first walk that follows successors in their order.
#[derive(Clone, Debug)]
pub struct DepthFirst {
    /// The nodes reached, as they are first met.
    pub preorder: Vec<Node>,
    /// The nodes reached, in the order in which the walk finishes them.
    pub postorder: Vec<Node>,
    /// For each node of the graph, the node that it was first met from.
    pub parents: Vec<Option<Node>>,
}

impl DepthFirst {
    /// Walks from each root in turn that no earlier one has reached.
    pub fn new(graph: &Graph, roots: impl IntoIterator<Item = Node>) -> Self {
        let mut walk = Self {
            preorder: Vec::with_capacity(graph.len()),
            postorder: Vec::with_capacity(graph.len()),
            parents: vec![None; graph.len()],
        };
        let mut seen = vec![false; graph.len()];
        for root in roots {
            if !seen[root] {
                walk.descend(graph, root, &mut seen);
            }
        }
        walk
    }

    fn descend(&mut self, graph: &Graph, root: Node, seen: &mut [bool]) {
        seen[root] = true;
        self.preorder.push(root);
        let mut path = vec![(root, graph.successors(root).iter())];
        while let Some((node, successors)) = path.last_mut() {
            if let Some(&next) = successors.find(|&&next| !seen[next]) {
                seen[next] = true;
                self.preorder.push(next);
                self.parents[next] = Some(*node);
                path.push((next, graph.successors(next).iter()));
            } else {
                self.postorder.push(*node);
                path.pop();
            }
        }
    }
}

/// The strongly connected components of the whole graph, reachable or not.
///
/// They are numbered in topological order: no edge leads to a lower number.
#[derive(Clone, Debug)]
pub struct Components {
    of: Vec<usize>,
    count: usize,
}

impl Components {
    /// Finds them by Kosaraju's method: in reverse postorder, a node that is not yet placed
    /// belongs with all the others that reach it.
    pub fn new(graph: &Graph) -> Self {
        const UNPLACED: usize = usize::MAX;
        let mut components = Self { of: vec![UNPLACED; graph.len()], count: 0 };
        let mut work = Vec::new();
        for &first in DepthFirst::new(graph, graph.nodes()).postorder.iter().rev() {
            if components.of[first] != UNPLACED {
                continue;
            }
            work.push(first);
            while let Some(node) = work.pop() {
                if components.of[node] == UNPLACED {
                    components.of[node] = components.count;
                    work.extend(graph.predecessors(node));
                }
            }
            components.count += 1;
        }
        components
    }

    /// The number of components.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The component that holds `node`.
    pub fn of(&self, node: Node) -> usize {
        self.of[node]
    }
}
