//! How many iterations of its source's loop one vector of a vectorised loop stands for.

use std::collections::BTreeMap;

use super::NaturalLoop;
use crate::analysis::sum::Sum;
use crate::ir::meaning::Size;
use crate::ir::{Lanes, Op, Value};

/// The instructions whose vectors may be of another length than the loop's width.
const REARRANGING: &[&str] =
    &["load", "store", "phi", "bitcast", "shufflevector", "insertelement", "extractelement"];

/// A loop's width, if it has vectors and a counter that steps over whole ones.
///
/// A loop that reads every third element loads three times as many as its width, and may compute
/// with them all. So the width is what most accesses cover, and only failing that a vector's length.
pub(super) fn width(natural: NaturalLoop) -> Option<Lanes> {
    let (ir, notes) = (natural.function.ir(), natural.function.notes());
    let vectors =
        Vec::from_iter(natural.own_ops().filter_map(|op| Some((op, *notes.lanes.get(&op)?))));
    natural.counters().find_map(|counter| {
        let accesses =
            vectors.iter().filter_map(|&(op, _)| Some((covered(natural, op, counter.value)?, 1)));
        let computed = vectors
            .iter()
            .map(|&(op, lanes)| (lanes, usize::from(!REARRANGING.contains(&ir.op_name(op)))));
        let lanes = commonest(accesses).or_else(|| commonest(computed))?;
        let steps_over = |step: i128| step.checked_rem(lanes.count.into()) == Some(0);
        let is_vector = lanes.count > 1 || lanes.is_scalable;
        (is_vector && counter.step.is_none_or(steps_over)).then_some(lanes)
    })
}

/// Over how many values of a counter an access reaches.
fn covered(natural: NaturalLoop, op: Op, counter: Value) -> Option<Lanes> {
    let code = natural.function.code();
    let location = &code.meaning.effects[op].access()?.location;
    let (Size::Exact(bytes) | Size::Scalable(bytes)) = location.size else { return None };
    let stride = Sum::of(code, location.pointer)?.terms.get(&counter)?.unsigned_abs();
    if u128::from(bytes).checked_rem(stride)? != 0 {
        return None;
    }
    let count = u32::try_from(u128::from(bytes) / stride).ok()?;
    Some(Lanes { count, is_scalable: matches!(location.size, Size::Scalable(_)) })
}

/// The one with the most votes, and of equals the shortest.
fn commonest(votes: impl Iterator<Item = (Lanes, usize)>) -> Option<Lanes> {
    let mut tally = BTreeMap::<Lanes, usize>::new();
    votes.for_each(|(lanes, weight)| *tally.entry(lanes).or_default() += weight);
    tally.into_iter().rev().max_by_key(|&(_, count)| count).map(|(lanes, _)| lanes)
}
