//! The order in which the many edges of one node leave its bus.
//!
//! Cases that run into the same code should be neighbours. So all nodes are gathered into ever
//! larger clusters along the other edges, the most exclusive joins first, and each cluster stays
//! in one piece. Where that says nothing, nodes keep the order of their numbers.

use super::Diagram;
use super::flow::{Direction, Link};
use crate::graph::{Graph, Node, Sets};

/// A bus with more edges than this is wrapped into rows, about as many as each has edges.
const WIDEST_SINGLE_ROW: usize = 12;

/// An edge's place on its bus.
pub struct Tap {
    pub link: Link,
    /// The side of the stem on which it is in order.
    pub side: Direction,
    pub starts_row: bool,
}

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

    /// A node's links as taps: row by row, and in each from the outside in, since a tap's wire goes
    /// next to the stem. The last one runs straight. It is the likely link, or else the one that
    /// `prefer` picks from the last row.
    pub fn taps(
        &self,
        diagram: &Diagram,
        links: &mut [Link],
        prefer: impl Fn(&[Link]) -> usize,
    ) -> Vec<Tap> {
        let edge = |link: &Link| link.edge.map(|edge| diagram.edges[edge]).unwrap_or_default();
        links.sort_by_key(|link| self.places[edge(link).to]);
        let count = links.len();
        let per_row = match diagram.row_length {
            Some(length) => count.isqrt().max(length),
            None if count <= WIDEST_SINGLE_ROW => count,
            None => count.isqrt().max(8),
        };
        let per_row = count.div_ceil(count.div_ceil(per_row));
        let last_row = (count - 1) / per_row * per_row;
        let straight = match links.iter().position(|link| edge(link).likely) {
            Some(likely) if likely < last_row => {
                links[likely..=last_row].rotate_left(1);
                last_row
            }
            Some(likely) => likely,
            None => last_row + prefer(&links[last_row..]),
        };
        let mut taps = Vec::with_capacity(count);
        for start in (0..count).step_by(per_row) {
            let stem = if start == last_row { straight } else { start };
            let left = (start..stem).map(|index| (index, Direction::Left));
            let right =
                (stem..count.min(start + per_row)).rev().map(|index| (index, Direction::Right));
            for (index, side) in left.chain(right) {
                taps.push(Tap { link: links[index], side, starts_row: taps.len() == start });
            }
        }
        taps
    }
}
