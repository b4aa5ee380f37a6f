//! How far a load could be widened so that it also reads another location.
//!
//! LLVM once merged neighbouring loads this way and no longer does, so no other answer uses this.

use super::Dependences;
use crate::analysis::Body;
use crate::analysis::body::MAX_LOOKUP;
use crate::ir::meaning::{Effect, Location, Ordering, Origin, Shape};
use crate::ir::{Op, Value};

impl Dependences<'_> {
    /// The size, in bytes, of the narrowest wider load at the same address that covers `other`.
    ///
    /// It cannot fault, as it stays within the load's alignment, and it has to fit a register.
    pub fn widened_size(&self, load: Op, other: &Location) -> Option<u64> {
        let body = self.body;
        let Effect::Load(access) = body.effect(load) else { return None };
        let is_integer = matches!(body.shape(body.ir.result(load)?), Shape::Integer(_));
        let (base, start) = at_fixed_offset(body, access.location.pointer);
        let (other_base, other_start) = at_fixed_offset(body, other.pointer);
        if !is_integer
            || access.volatile
            || access.ordering != Ordering::Plain
            || base != other_base
        {
            return None;
        }
        let needed = u64::try_from(other_start.checked_sub(start)?)
            .ok()?
            .checked_add(other.size.upper_bound()?)?;
        let size =
            needed.max(access.location.size.upper_bound()? + 1).checked_next_power_of_two()?;
        let widest = body.meaning.machine.integer_bits.iter().max()? / 8;
        (size <= access.align.min(widest).into()).then_some(size)
    }
}

fn at_fixed_offset(body: Body<'_>, mut pointer: Value) -> (Value, i64) {
    let mut bytes = 0_i64;
    for _ in 0..MAX_LOOKUP {
        pointer = body.strip(pointer);
        match body.origin(pointer) {
            Origin::Offset(offset) if offset.indices.is_empty() => {
                (pointer, bytes) = (offset.base, bytes.wrapping_add(offset.bytes))
            }
            _ => break,
        }
    }
    (pointer, bytes)
}
