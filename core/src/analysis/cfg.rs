//! A region's control flow, as a plain graph.

use std::cell::OnceCell;

use cranelift_entity::EntityRef;

use crate::graph::{Dominators, Graph, Loops, Node};
use crate::ir::{Block, Ir, Region};

/// The blocks of one region, numbered from 0 in their order, and the structure that their edges
/// give them. Each tree is found when it is first asked for.
#[derive(Clone, Debug)]
pub struct Cfg {
    blocks: Vec<Block>,
    nodes: Nodes,
    graph: Graph,
    dominators: OnceCell<Dominators>,
    post_dominators: OnceCell<Dominators>,
    loops: OnceCell<Loops>,
}

/// The node of each block, from the region's first block on. A region's blocks are made together, so
/// there are few gaps.
#[derive(Clone, Debug)]
struct Nodes {
    first: usize,
    table: Vec<Option<Node>>,
}

impl Nodes {
    fn new(blocks: &[Block]) -> Self {
        let indices = || blocks.iter().map(|block| block.index());
        let first = indices().min().unwrap_or(0);
        let mut table = vec![None; indices().max().map_or(0, |last| last + 1 - first)];
        indices().zip(0..).for_each(|(index, node)| table[index - first] = Some(node));
        Self { first, table }
    }

    fn of(&self, block: Block) -> Option<Node> {
        *self.table.get(block.index().checked_sub(self.first)?)?
    }
}

impl Cfg {
    /// The control flow of `region`. An edge that leaves the region is left out.
    pub fn new(ir: &Ir, region: Region) -> Self {
        let blocks: Vec<Block> = ir.blocks(region).collect();
        let nodes = Nodes::new(&blocks);
        let successors = |&block| ir.successors(block).filter_map(|to| nodes.of(to));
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
        self.nodes.of(block)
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
