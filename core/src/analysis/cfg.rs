//! A region's control flow, as a plain graph.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use crate::graph::{Dominators, Graph, Loops, Node};
use crate::ir::{Block, Ir, Region};

/// The blocks of one region, numbered from 0 in their order, and the structure that their edges
/// give them. Each tree is found when it is first asked for.
#[derive(Clone, Debug)]
pub struct Cfg {
    blocks: Vec<Block>,
    nodes: FxHashMap<Block, Node>,
    graph: Graph,
    dominators: OnceCell<Dominators>,
    post_dominators: OnceCell<Dominators>,
    loops: OnceCell<Loops>,
}

impl Cfg {
    /// The control flow of `region`. An edge that leaves the region is left out.
    pub fn new(ir: &Ir, region: Region) -> Self {
        let blocks: Vec<Block> = ir.blocks(region).collect();
        let nodes: FxHashMap<Block, Node> = blocks.iter().copied().zip(0..).collect();
        let successors = |&block| ir.successors(block).filter_map(|to| nodes.get(&to).copied());
        let graph = Graph::from_successors(blocks.iter().map(successors));
        let (dominators, post_dominators, loops) = Default::default();
        Self { blocks, nodes, graph, dominators, post_dominators, loops }
    }

    /// The block of each node.
    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    /// The block that a node stands for.
    pub fn block(&self, node: Node) -> Block {
        self.blocks[node]
    }

    /// The node of a block, if the block is in this region.
    pub fn node(&self, block: Block) -> Option<Node> {
        self.nodes.get(&block).copied()
    }

    /// The edges.
    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// Which blocks every path from the entry to a block goes through.
    pub fn dominators(&self) -> &Dominators {
        self.dominators.get_or_init(|| Dominators::new(&self.graph))
    }

    /// Which blocks every path from a block to an exit goes through.
    pub fn post_dominators(&self) -> &Dominators {
        self.post_dominators.get_or_init(|| Dominators::post(&self.graph))
    }

    /// The natural loops.
    pub fn loops(&self) -> &Loops {
        self.loops.get_or_init(|| Loops::new(&self.graph, self.dominators()))
    }
}
