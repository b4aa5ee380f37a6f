//! The order in which the many edges of one node leave its bus.
//!
//! Cases that run into the same code should be neighbours. So all nodes are gathered into ever
//! larger clusters along the other edges, the most exclusive joins first, and each cluster stays
//! in one piece. Where that says nothing, nodes keep the order of their numbers.

use std::slice::Chunks;

use super::Diagram;
use super::flow::Link;
use crate::graph::{Graph, Node, Sets};

/// A bus with more edges than this is wrapped into rows, about as many as each has edges.
const WIDEST_SINGLE_ROW: usize = 12;

pub struct Cases {
    /// Each node's place in the clustered order.
    places: Vec<usize>,
}

impl Cases {
    pub fn new(graph: &Graph, postorder: &[Node]) -> Self {
        let mut joins = postorder.to_vec();
        joins.reverse();
        joins.sort_by_key(|&node| graph.predecessors(node).len());

        // Each cluster is a list that starts at its representative, which is its lowest node.
        let mut clusters = Sets::new(graph.len());
        let mut last: Vec<Node> = graph.nodes().collect();
        let mut next = vec![None; graph.len()];
        for to in joins {
            for &from in graph.predecessors(to) {
                let (a, b) = (clusters.find(from), clusters.find(to));
                if a != b && graph.successors(from).len() <= 2 {
                    let (front, back) = (a.min(b), a.max(b));
                    next[last[front]] = Some(back);
                    last[front] = last[back];
                    clusters.attach(back, front);
                }
            }
        }
        let firsts = graph.nodes().filter(|&node| clusters.find(node) == node);
        let order = firsts.flat_map(|first| std::iter::successors(Some(first), |&node| next[node]));
        let mut places = vec![0; graph.len()];
        for (place, node) in order.enumerate() {
            places[node] = place;
        }
        Self { places }
    }

    /// Sorts a node's links into rows. The last row's first link is the one that runs straight.
    pub fn rows<'a>(&self, diagram: &Diagram, links: &'a mut [Link]) -> Chunks<'a, Link> {
        let edge = |link: &Link| link.edge.map(|edge| diagram.edges[edge]).unwrap_or_default();
        links.sort_by_key(|link| self.places[edge(link).to]);
        let count = links.len();
        let per_row = if count <= WIDEST_SINGLE_ROW { count } else { count.isqrt().max(8) };
        let per_row = count.div_ceil(count.div_ceil(per_row));
        let straight = (count - 1) / per_row * per_row;
        match links.iter().position(|link| edge(link).likely) {
            Some(likely) if likely < straight => links[likely..=straight].rotate_left(1),
            Some(likely) => links[straight..=likely].rotate_right(1),
            None => {}
        }
        links.chunks(per_row)
    }
}
