//! Rooted trees that answer questions of ancestry quickly.

use std::ops::Range;

use super::Lists;

/// Trees over some of the numbers `0..len`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Forest {
    places: Vec<TreeNode>,
    children: Lists,
    preorder: Vec<usize>,
}

#[derive(Clone, Debug, Default)]
struct TreeNode {
    parent: Option<usize>,
    depth: usize,
    /// An ancestor, at such a distance that any other is a logarithmic number of hops away.
    jump: usize,
    /// Where the subtree lies in `preorder`. Empty for a number that is in no tree.
    subtree: Range<usize>,
}

impl Forest {
    /// The trees below `roots`. Children are in the order of their numbers.
    pub fn new(parents: &[Option<usize>], roots: &[usize]) -> Self {
        let links = parents.iter().enumerate().filter_map(|(child, &up)| Some((up?, child)));
        let children = Lists::new(parents.len(), links);
        let mut places = vec![TreeNode::default(); parents.len()];
        let mut preorder = Vec::with_capacity(parents.len());
        let mut work: Vec<usize> = roots.iter().rev().copied().collect();
        while let Some(node) = work.pop() {
            let parent = parents[node];
            places[node] = TreeNode {
                parent,
                depth: parent.map_or(0, |parent| places[parent].depth + 1),
                jump: parent.map_or(node, |parent| jump_below(&places, parent)),
                subtree: preorder.len()..preorder.len() + 1,
            };
            preorder.push(node);
            work.extend(children[node].iter().rev());
        }
        for &node in preorder.iter().rev() {
            if let Some(&last) = children[node].last() {
                places[node].subtree.end = places[last].subtree.end;
            }
        }
        Self { places, children, preorder }
    }

    pub fn parent(&self, node: usize) -> Option<usize> {
        self.places[node].parent
    }

    pub fn children(&self, node: usize) -> &[usize] {
        &self.children[node]
    }

    /// The number of proper ancestors.
    pub fn depth(&self, node: usize) -> usize {
        self.places[node].depth
    }

    /// Every node of every tree, each before its descendants.
    pub fn preorder(&self) -> &[usize] {
        &self.preorder
    }

    /// Where `node` and its descendants lie in [`Self::preorder`].
    pub fn subtree(&self, node: usize) -> Range<usize> {
        self.places[node].subtree.clone()
    }

    pub fn contains(&self, node: usize) -> bool {
        !self.places[node].subtree.is_empty()
    }

    /// Whether `high` is `low` or above it.
    pub fn is_ancestor(&self, high: usize, low: usize) -> bool {
        self.contains(low) && self.places[high].subtree.contains(&self.places[low].subtree.start)
    }

    /// The lowest ancestor of both, if they are in one tree.
    pub fn common_ancestor(&self, a: usize, b: usize) -> Option<usize> {
        if self.is_ancestor(a, b) { Some(a) } else { self.parent(self.highest_apart(a, b)) }
    }

    /// The highest ancestor of `node` that is no ancestor of `other`, as `node` must not be.
    pub fn highest_apart(&self, mut node: usize, other: usize) -> usize {
        while let Some(parent) = self.parent(node).filter(|&up| !self.is_ancestor(up, other)) {
            let jump = self.places[node].jump;
            node = if self.is_ancestor(jump, other) { parent } else { jump };
        }
        node
    }
}

/// Skew-binary jumps: two jumps of one length above the parent merge into one.
fn jump_below(places: &[TreeNode], parent: usize) -> usize {
    let near = places[parent].jump;
    let far = places[near].jump;
    let [parent_depth, near_depth, far_depth] = [parent, near, far].map(|node| places[node].depth);
    if parent_depth - near_depth == near_depth - far_depth { far } else { parent }
}
