//! Where operations and blocks sit, and which comes first.
//!
//! Each operation has a sequence number that rises along its block. Numbers start far apart, and a
//! new operation takes the middle of its gap, so a block is renumbered only after some thirty
//! insertions at one spot.

use super::{Block, Ir, Op, Region};

const GAP: u64 = 1 << 32;

impl Ir {
    /// Whether `a` comes before `b`. Both must sit in one block.
    pub fn precedes(&self, a: Op, b: Op) -> bool {
        self.sequence[a] < self.sequence[b]
    }

    /// Moves `op` into `block`: before `next`, or to the end.
    pub fn place_op(&mut self, op: Op, block: Block, next: Option<Op>) {
        self.block_ops.insert(block, op, next);
        let low = self.previous_op(op).map_or(0, |previous| self.sequence[previous]);
        let high = self.next_op(op).map_or(low.saturating_add(2 * GAP), |next| self.sequence[next]);
        self.sequence[op] = low.midpoint(high);
        if self.sequence[op] == low {
            for (op, place) in self.block_ops.iter(block).zip(1..) {
                self.sequence[op] = place * GAP;
            }
        }
    }

    /// Moves `block` into `region`: before `next`, or to the end.
    pub fn place_block(&mut self, block: Block, region: Region, next: Option<Block>) {
        self.region_blocks.insert(region, block, next);
    }

    /// Takes `op` out of its block, and out of the use lists of its operands and successors.
    pub fn erase_op(&mut self, op: Op) {
        self.block_ops.remove(op);
        let data = &self.ops[op];
        let edges = data.edges.as_slice(&self.pools.edges);
        let passed = edges.iter().map(|&edge| &self.edges[edge].arguments);
        for list in passed.chain([&data.operands]) {
            list.as_slice(&self.pools.uses).iter().for_each(|&each| self.value_uses.remove(each));
        }
        edges.iter().for_each(|&edge| self.block_edges.remove(edge));
    }
}

#[cfg(test)]
mod tests {
    use crate::ir::{Ir, Name};
    use crate::text::Span;

    #[test]
    fn order_survives_crowding_one_gap() {
        let mut ir = Ir::default();
        let block = ir.new_block(Name::None, Span::default());
        let mut next = None;
        for _ in 0..200 {
            let op = ir.new_op("nop", Span::default());
            ir.place_op(op, block, next);
            next = Some(op);
        }
        let ops: Vec<_> = ir.ops(block).collect();
        assert!(ops.windows(2).all(|pair| pair[0] > pair[1] && ir.precedes(pair[0], pair[1])));
        assert!(ir.ops(block).rev().eq(ops.into_iter().rev()));
    }
}
