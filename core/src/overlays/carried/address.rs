//! Whether two accesses of one loop touch the same bytes, from how their addresses are computed.
//!
//! That two accesses depend on each other is already known, so this only tells their copies apart.

use crate::analysis::Cfg;
use crate::analysis::sum::Sum;
use crate::graph::LoopId;
use crate::ir::meaning::Origin;
use crate::ir::{Block, Code, Op, Value};

pub(super) struct Addresses<'a> {
    pub code: &'a Code,
    pub cfg: &'a Cfg,
    /// Those of [`Graph::ranks`](crate::graph::Graph::ranks).
    pub ranks: &'a [usize],
    pub id: LoopId,
}

impl Addresses<'_> {
    /// Whether `later` comes to bytes that `earlier` has touched before it, if that can be told.
    pub fn meet(&self, earlier: Op, later: Op) -> Option<bool> {
        let ((first, first_size), (second, second_size)) = (self.of(earlier)?, self.of(later)?);
        if first.terms != second.terms {
            return None;
        }
        let mut stride = 0_i128;
        for (&value, factor) in &first.terms {
            stride = stride.checked_add(self.step(value)?.checked_mul(*factor)?)?;
        }
        // At an address that stays, each copy of the one meets each copy of the other.
        if stride == 0 {
            return None;
        }
        // They overlap where the second's lead over the first is strictly between these.
        let (mut low, mut high) = (-second_size, first_size);
        let mut lead = second.constant.checked_sub(first.constant)?;
        if !self.comes_before(earlier, later) {
            lead = lead.checked_add(stride)?;
        }
        if stride < 0 {
            (stride, lead, low, high) = (stride.checked_neg()?, lead.checked_neg()?, -high, -low);
        }
        if lead <= low {
            lead = low + stride - low.checked_sub(lead)? % stride;
        }
        Some(low < lead && lead < high)
    }

    /// Within one iteration.
    fn comes_before(&self, one: Op, other: Op) -> bool {
        let ir = &self.code.ir;
        let place = |op| Some((self.ranks[self.cfg.node(ir.block_of(op)?)?], ir.op_span(op)));
        place(one) < place(other)
    }

    /// An access's address and size.
    fn of(&self, op: Op) -> Option<(Sum, i128)> {
        let location = &self.code.meaning.effects[op].access()?.location;
        Some((Sum::of(self.code, location.pointer)?, location.size.upper_bound()?.into()))
    }

    /// What each iteration adds to a value that is no sum itself, if that is a constant.
    fn step(&self, value: Value) -> Option<i128> {
        let ir = &self.code.ir;
        let block = ir.defining_op(value).and_then(|op| ir.block_of(op));
        let Some(block) = block.filter(|&block| self.contains(block)) else { return Some(0) };
        let Origin::Phi(incoming) = &self.code.meaning.origins[value] else { return None };
        if block != self.cfg.block(self.cfg.loops().header(self.id)) {
            return None;
        }
        let mut nexts = incoming.iter().filter(|&&(from, _)| self.contains(from));
        let (Some(&(_, next)), None) = (nexts.next(), nexts.next()) else { return None };
        let Sum { constant, terms } = Sum::of(self.code, next)?;
        terms.into_iter().eq([(value, 1)]).then_some(constant)
    }

    fn contains(&self, block: Block) -> bool {
        self.cfg.node(block).is_some_and(|node| self.cfg.loops().contains(self.id, node))
    }
}
