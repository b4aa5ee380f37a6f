//! Telling pointers apart by the kind of memory that they point into.

use super::{Aliasing, Analysis, Reason};
use crate::analysis::body::MAX_LOOKUP;
use crate::ir::Value;
use crate::ir::meaning::AddressSpace;

impl Aliasing<'_> {
    pub(super) fn apart_by_space(&self, a: Value, b: Value) -> Option<Reason> {
        let (first, second) = (self.space_of(a)?, self.space_of(b)?);
        if first.reaches & second.reaches == 0 {
            return Some(Reason::Spaces(first.number, second.number));
        }
        let body = self.body;
        let from_host = |pointer, space: u32, other| {
            let (pointer, other) = (body.root(body.strip(pointer)), body.root(body.strip(other)));
            let is_hidden = body.meaning.machine.device_only.contains(&space) && pointer != other;
            let is_sure = body.defining_op(pointer).is_some()
                || body.object(other).is_some_and(|object| object.distinct);
            (is_hidden && is_sure && body.promises(pointer).from_host)
                .then_some(Reason::FromHost { pointer, space })
        };
        if first.number == second.number {
            return None;
        }
        from_host(a, second.number, b).or_else(|| from_host(b, first.number, a))
    }

    /// Whether a pointer points into a space that the code cannot write.
    pub(super) fn is_in_constant_space(&self, pointer: Value) -> bool {
        let is_constant = |pointer| self.space_of(pointer).is_some_and(|space| space.constant);
        !self.body.meaning.machine.spaces.is_empty()
            && (is_constant(pointer) || is_constant(self.body.root(pointer)))
    }

    fn space_of(&self, pointer: Value) -> Option<AddressSpace> {
        let (body, machine) = (self.body, &self.body.meaning.machine);
        if machine.spaces.is_empty() || !self.uses(Analysis::Spaces) {
            return None;
        }
        let bases = std::iter::successors(Some(pointer), |&each| body.based_on(each));
        let mut spaces = bases.take(MAX_LOOKUP).map(|each| body.space(each));
        machine.space(spaces.find(|&space| space != machine.traced_space)??).copied()
    }
}
