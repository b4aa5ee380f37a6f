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
    ///
    /// ```
    /// use cutaway_core::analysis::memdep::{Dependences, MemoryDependence};
    /// use cutaway_core::analysis::{Body, Cfg};
    ///
    /// let text = r#"target datalayout = "n8:16:32:64"
    ///     define void @f(ptr %p) {
    ///       %first = load i8, ptr %p, align 4
    ///       %q = getelementptr i8, ptr %p, i64 2
    ///       %third = load i8, ptr %q
    ///       ret void
    ///     }"#;
    /// let function = cutaway_core::formats::open(text.into())?.function(0).unwrap();
    /// let cfg = Cfg::new(&function.code.ir, function.body);
    /// let body = Body::new(&function.code.ir, &function.code.meaning, &cfg);
    /// let [first, third] = Dependences::queries(body).collect::<Vec<_>>()[..] else { panic!() };
    /// let location = |load| body.effect(load).access().unwrap().location;
    ///
    /// // One load of four bytes would read both. A load cannot be widened backward.
    /// let mut analysis = MemoryDependence::default();
    /// assert_eq!(analysis.on(body).widened_size(first, &location(third)), Some(4));
    /// assert_eq!(analysis.on(body).widened_size(third, &location(first)), None);
    /// # Ok::<(), cutaway_core::OpenError>(())
    /// ```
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
