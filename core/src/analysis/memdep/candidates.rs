//! The operations that can stop a scan, so that a scan need not visit the others.
//!
//! Most operations only compute a value. A block's candidates are linked when it is first scanned.

use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;

use crate::analysis::Body;
use crate::ir::meaning::{Effect, Origin};
use crate::ir::{Block, Op};

/// A place between two operations of a block.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Point {
    /// How many operations are above it, candidates or not.
    pub depth: u32,
    /// The nearest candidate above it.
    pub candidate: PackedOption<Op>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Candidates {
    /// The end of each block that has been linked.
    ends: SecondaryMap<Block, Option<Point>>,
    above: SecondaryMap<Op, Point>,
}

impl Candidates {
    /// The point just above `start`, or else the end of the block.
    #[inline]
    pub fn point(&mut self, body: Body<'_>, block: Block, start: Option<Op>) -> Point {
        let end = self.ends[block].unwrap_or_else(|| self.link(body, block));
        start.map_or(end, |start| self.above(start))
    }

    /// The point just above an operation, in a block of which a point has been asked for.
    pub fn above(&self, op: Op) -> Point {
        self.above[op]
    }

    /// Has a block linked again, after its operations have changed.
    pub fn forget(&mut self, block: Block) {
        self.ends[block] = None;
    }

    #[inline(never)]
    fn link(&mut self, body: Body<'_>, block: Block) -> Point {
        let mut point = Point::default();
        for op in body.ir.ops(block) {
            self.above[op] = point;
            point.depth += 1;
            if is_candidate(body, op) {
                point.candidate = op.into();
            }
        }
        self.ends[block] = Some(point);
        point
    }
}

/// Besides touching memory, an operation can allocate what a scan looks for, or select its address.
fn is_candidate(body: Body<'_>, op: Op) -> bool {
    let makes_address = |it| matches!(body.origin(it), Origin::Object(_) | Origin::Select(..));
    !matches!(body.effect(op), Effect::None) || body.ir.result(op).is_some_and(makes_address)
}
