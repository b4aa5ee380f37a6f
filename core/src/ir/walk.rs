//! Going through operations, and all that is nested in them.

use std::ops::ControlFlow;

use super::{Block, Ir, Op, Region};

impl Ir {
    /// The operations directly in `op`'s regions, in order.
    pub fn children(&self, op: Op) -> impl DoubleEndedIterator<Item = Op> {
        let blocks = self.regions(op).iter().flat_map(|&region| self.blocks(region));
        blocks.flat_map(|block| self.ops(block))
    }

    /// `op` and all that is nested in it, each operation before its regions.
    pub fn pre_order(&self, op: Op) -> impl Iterator<Item = Op> {
        let mut pending = vec![op];
        std::iter::from_fn(move || {
            let op = pending.pop()?;
            pending.extend(self.children(op).rev());
            Some(op)
        })
    }

    /// The regions in `op` that have a block, however deep, in the order in which they open.
    pub fn nested_regions(&self, op: Op) -> impl Iterator<Item = Region> {
        let mut pending: Vec<Region> = self.regions(op).iter().rev().copied().collect();
        let all = std::iter::from_fn(move || {
            let region = pending.pop()?;
            let ops = self.blocks(region).flat_map(|block| self.ops(block));
            pending.extend(ops.flat_map(|op| self.regions(op)).rev());
            Some(region)
        });
        all.filter(|&region| self.entry(region).is_some())
    }

    /// Visits the operations of `block` in post-order: each one after all that is nested in it.
    ///
    /// `visit` may edit the IR. What it erases, be it the current operation or a later one, is not
    /// visited afterwards, and neither is what it adds. It stops the walk by breaking.
    pub fn walk<B>(
        &mut self,
        block: Block,
        visit: impl FnMut(&mut Self, Op) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let first = self.ops(block).next();
        first.map_or(ControlFlow::Continue(()), |first| self.walk_range(first, None, visit))
    }

    /// The same as [`Self::walk`], from `first` up to but without `end`, or to the block's end.
    pub fn walk_range<B>(
        &mut self,
        first: Op,
        end: Option<Op>,
        mut visit: impl FnMut(&mut Self, Op) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let range = std::iter::successors(Some(first), |&op| self.next_op(op));
        // Post-order is pre-order from the right, read backwards.
        let mut pending: Vec<Op> = range.take_while(|&op| Some(op) != end).collect();
        let mut order = Vec::new();
        while let Some(op) = pending.pop() {
            order.push(op);
            pending.extend(self.children(op));
        }
        order.into_iter().rev().try_for_each(|op| match self.block_of(op) {
            Some(_) => visit(self, op),
            None => ControlFlow::Continue(()),
        })
    }
}
