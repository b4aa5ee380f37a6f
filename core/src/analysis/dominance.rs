//! Dominance across nested regions.
//!
//! An operation dominates what follows it in its block, the blocks that its block dominates, and
//! all that is nested in either. In a graph region order means nothing, so there each operation
//! dominates every other. As in LLVM and MLIR, everything dominates unreachable code.

use rustc_hash::FxHashMap;

use super::Cfg;
use crate::ir::meaning::Traits;
use crate::ir::{Block, Code, Definition, Op, Region, Value};

/// Answers which comes first on every path. Each region's tree is found when it is first needed.
pub struct Dominance<'a> {
    code: &'a Code,
    regions: FxHashMap<Region, Cfg>,
}

impl<'a> Dominance<'a> {
    /// For any of the code's regions.
    pub fn new(code: &'a Code) -> Self {
        Self { code, regions: FxHashMap::default() }
    }

    /// Whether `high` has run to its end, on every path, by the time that `low` starts.
    pub fn op_dominates(&mut self, high: Op, low: Op) -> bool {
        let ir = &self.code.ir;
        let Some(block) = ir.block_of(high) else { return false };
        match ir.ancestor_in(block, low) {
            Some(_) if self.is_graph(block) || !self.is_reachable(block) => true,
            Some(ancestor) => ir.precedes(high, ancestor),
            None => self.block_dominates(block, low),
        }
    }

    /// Whether every path to `low` has entered `high`.
    pub fn block_dominates(&mut self, high: Block, low: Op) -> bool {
        let ir = &self.code.ir;
        let Some(region) = ir.region_of(high) else { return false };
        let mut blocks = ir.ancestors(low).filter_map(|op| ir.block_of(op));
        let Some(beside) = blocks.find(|&block| ir.region_of(block) == Some(region)) else {
            return false;
        };
        let cfg = self.cfg(region);
        let (Some(high), Some(low)) = (cfg.node(high), cfg.node(beside)) else { return false };
        !cfg.dominators().is_reachable(low) || cfg.dominators().dominates(high, low)
    }

    /// Whether `user` may take `value`.
    pub fn is_available(&mut self, value: Value, user: Op) -> bool {
        match self.code.ir.definition(value) {
            Definition::Result(op) => self.op_dominates(op, user),
            Definition::Argument(block) => self.block_dominates(block, user),
            Definition::Outside => true,
        }
    }

    /// Whether order means nothing in the block. That may be so in an operation that is not known.
    fn is_graph(&self, block: Block) -> bool {
        let Code { ir, meaning, .. } = self.code;
        let is_alone = ir.is_entry(block) && ir.next_block(block).is_none();
        let traits = ir.parent_op(block).map(|owner| meaning.traits[owner]).unwrap_or_default();
        is_alone && traits.intersects(Traits::GRAPH | Traits::FOREIGN)
    }

    fn is_reachable(&mut self, block: Block) -> bool {
        self.code.ir.region_of(block).is_some_and(|region| {
            let cfg = self.cfg(region);
            cfg.node(block).is_some_and(|node| cfg.dominators().is_reachable(node))
        })
    }

    fn cfg(&mut self, region: Region) -> &Cfg {
        self.regions.entry(region).or_insert_with(|| Cfg::new(&self.code.ir, region))
    }
}
