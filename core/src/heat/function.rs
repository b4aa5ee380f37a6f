//! The heat of one function's blocks and edges.

use rustc_hash::FxHashMap;

use super::Basis;
use crate::ir::{Block, Edge};

/// How a function's time is spread over its blocks, and how much each edge is taken.
#[derive(Clone, Debug, PartialEq)]
pub struct Heat {
    /// Whether it was measured, and how.
    pub basis: Basis,
    blocks: FxHashMap<Block, f64>,
    edges: FxHashMap<Edge, f64>,
}

impl Heat {
    /// From the time of each block and the traffic on each edge, each in any unit.
    pub fn new(
        basis: Basis,
        mut blocks: FxHashMap<Block, f64>,
        mut edges: FxHashMap<Edge, f64>,
    ) -> Self {
        let total = blocks.values().sum::<f64>().max(f64::MIN_POSITIVE);
        blocks.values_mut().for_each(|time| *time /= total);
        let busiest = edges.values().copied().fold(f64::MIN_POSITIVE, f64::max);
        edges.values_mut().for_each(|traffic| *traffic /= busiest);
        Self { basis, blocks, edges }
    }

    /// A block's share of the function's time, from 0 to 1. The shares add up to 1.
    pub fn block(&self, block: Block) -> f64 {
        self.blocks.get(&block).copied().unwrap_or(0.0)
    }

    /// The share of several blocks together, such as those of a loop.
    pub fn blocks(&self, blocks: impl IntoIterator<Item = Block>) -> f64 {
        blocks.into_iter().fold(0.0, |sum, block| sum + self.block(block))
    }

    /// How much an edge is taken, from 0 to 1 for the function's busiest.
    pub fn edge(&self, edge: Edge) -> f64 {
        self.edges.get(&edge).copied().unwrap_or(0.0)
    }
}
