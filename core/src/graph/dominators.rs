//! Dominator and post-dominator trees.
//!
//! A node dominates another if every path from the entry to the other passes through it. Nodes
//! that the entry does not reach are outside the tree: they dominate nothing, and nothing
//! dominates them.
//!
//! Post-dominators are the dominators of the reversed graph, seen from a virtual exit that follows
//! every node without successors. A cycle that nothing leaves is taken to end at its last node in
//! reverse postorder, which is a latch, so that every node has a place in that tree.

use super::{Components, DepthFirst, Forest, Graph, Lists, Node};

/// A tree of dominators, or of post-dominators.
#[derive(Clone, Debug, Default)]
pub struct Dominators {
    tree: Forest,
    roots: Vec<Node>,
}

impl Dominators {
    /// The dominators, from node 0.
    pub fn new(graph: &Graph) -> Self {
        if graph.is_empty() {
            return Self::default();
        }
        Self { tree: Forest::new(&immediate_dominators(graph, 0), &[0]), roots: vec![0] }
    }

    /// The post-dominators. The virtual exit is left out, so its children are the roots.
    pub fn post(graph: &Graph) -> Self {
        let exit = graph.len();
        let mut reversed: Vec<_> = graph.edges().map(|(from, to)| (to, from)).collect();
        reversed.extend(last_nodes(graph).into_iter().map(|node| (exit, node)));
        let mut parents = immediate_dominators(&Graph::from_edges(exit + 1, &reversed), exit);
        parents.pop();
        let roots: Vec<Node> = graph.nodes().filter(|&node| parents[node] == Some(exit)).collect();
        for &root in &roots {
            parents[root] = None;
        }
        Self { tree: Forest::new(&parents, &roots), roots }
    }

    /// The nodes of the tree that have no parent.
    pub fn roots(&self) -> &[Node] {
        &self.roots
    }

    /// The immediate dominator: none for a root, or outside the tree.
    pub fn parent(&self, node: Node) -> Option<Node> {
        self.tree.parent(node)
    }

    /// The nodes that `node` immediately dominates, in the order of their numbers.
    pub fn children(&self, node: Node) -> &[Node] {
        self.tree.children(node)
    }

    /// The number of nodes that strictly dominate `node`.
    pub fn depth(&self, node: Node) -> usize {
        self.tree.depth(node)
    }

    /// Whether `node` is in the tree.
    pub fn is_reachable(&self, node: Node) -> bool {
        self.tree.contains(node)
    }

    /// Whether `high` dominates `low`, in constant time. A reachable node dominates itself.
    pub fn dominates(&self, high: Node, low: Node) -> bool {
        self.tree.is_ancestor(high, low)
    }

    /// The lowest node that dominates both, in logarithmic time.
    pub fn nearest_common(&self, a: Node, b: Node) -> Option<Node> {
        self.tree.common_ancestor(a, b)
    }

    /// The nodes of the tree, each before those that it dominates.
    pub fn preorder(&self) -> &[Node] {
        self.tree.preorder()
    }

    /// The nodes that `node` dominates, itself first.
    pub fn dominated(&self, node: Node) -> &[Node] {
        &self.preorder()[self.tree.subtree(node)]
    }
}

/// One node of each strongly connected component that no edge leaves.
fn last_nodes(graph: &Graph) -> Vec<Node> {
    let components = Components::new(graph);
    let mut settled = vec![false; components.count()];
    for (from, to) in graph.edges() {
        settled[components.of(from)] |= components.of(from) != components.of(to);
    }
    let mut nodes = DepthFirst::new(graph, graph.nodes()).postorder;
    nodes.retain(|&node| !std::mem::replace(&mut settled[components.of(node)], true));
    nodes
}

/// Lengauer and Tarjan's algorithm, with path compression. It works on preorder numbers.
fn immediate_dominators(graph: &Graph, root: Node) -> Vec<Option<Node>> {
    let DepthFirst { preorder, parents, .. } = DepthFirst::new(graph, [root]);
    let count = preorder.len();
    let mut numbers = vec![None; graph.len()];
    for (number, &node) in preorder.iter().enumerate() {
        numbers[node] = Some(number);
    }
    let parent = |number: usize| parents[preorder[number]].and_then(|up| numbers[up]).unwrap_or(0);
    let ancestors: Vec<usize> = (0..count).map(parent).collect();

    let mut paths = Paths::new(ancestors.clone(), (0..count).collect());
    for node in (1..count).rev() {
        for from in graph.predecessors(preorder[node]).iter().filter_map(|&from| numbers[from]) {
            let candidate = if from > node {
                let least = paths.least(from, node);
                paths.semi[least]
            } else {
                from
            };
            paths.semi[node] = paths.semi[node].min(candidate);
        }
    }

    // A node shares its dominator with the node of least semidominator on the tree path from its
    // own semidominator down to it, unless that one is no better than itself.
    let waiting = Lists::new(count, (1..count).map(|node| (paths.semi[node], node)));
    let mut paths = Paths::new(ancestors, paths.semi);
    let mut dominators = vec![0; count];
    for semi in (0..count).rev() {
        for &node in &waiting[semi] {
            dominators[node] = paths.least(node, semi);
        }
    }
    let mut result = vec![None; graph.len()];
    for node in 1..count {
        let (least, semi) = (dominators[node], paths.semi[node]);
        dominators[node] = if paths.semi[least] == semi { semi } else { dominators[least] };
        result[preorder[node]] = Some(preorder[dominators[node]]);
    }
    result
}

/// Paths up the depth-first tree, compressed as they are asked about.
struct Paths {
    ancestors: Vec<usize>,
    /// The node of least semidominator from each node up to, but without, its ancestor.
    least: Vec<usize>,
    semi: Vec<usize>,
    stack: Vec<usize>,
}

impl Paths {
    fn new(ancestors: Vec<usize>, semi: Vec<usize>) -> Self {
        Self { least: (0..ancestors.len()).collect(), ancestors, semi, stack: Vec::new() }
    }

    /// Of `node` and its ancestors numbered above `limit`, the one of least semidominator. The
    /// limit must never grow from one call to the next.
    fn least(&mut self, node: usize, limit: usize) -> usize {
        let mut top = node;
        while self.ancestors[top] > limit {
            self.stack.push(top);
            top = self.ancestors[top];
        }
        while let Some(below) = self.stack.pop() {
            if self.semi[self.least[top]] < self.semi[self.least[below]] {
                self.least[below] = self.least[top];
            }
            self.ancestors[below] = self.ancestors[top];
            top = below;
        }
        self.least[node]
    }
}
