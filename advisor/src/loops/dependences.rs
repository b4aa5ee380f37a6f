//! The dependences that a loop carries through memory over a known number of iterations.
//!
//! Two addresses that move by the same step, and start `d` steps apart, meet `d` iterations apart.
//! Where GVN has replaced the later load with a phi, the dependence is read from that phi.

use cutaway_core::advice::Sentence;
use cutaway_core::formats::llvm::scev::Scev;
use cutaway_core::ir::{Op, Value};
use cutaway_core::sentence;
use cutaway_core::view::panel::count;

use super::copies::LoopCopy;
use crate::loop_access::gist;

/// How many accesses of one loop are compared with each other.
const MAX_ACCESSES: usize = 200;

/// How many phis a stored value is followed through.
const MAX_FORWARDING: u32 = 8;

#[derive(Clone, Copy)]
pub struct Dependence {
    pub earlier: Op,
    pub later: Op,
    pub distance: u32,
}

pub fn find(copy: &LoopCopy) -> Vec<Dependence> {
    let accesses = Vec::from_iter(copy.accesses().take(MAX_ACCESSES));
    let addresses = Vec::from_iter(accesses.iter().map(|&(_, address)| copy.affine(address)));
    let mut found = Vec::new();
    for (&(earlier, first), from) in accesses.iter().zip(&addresses) {
        for (&(later, second), to) in accesses.iter().zip(&addresses) {
            let distance = match (from, to) {
                _ if !copy.writes(earlier) && !copy.writes(later) => None,
                (Some(from), Some(to)) => distance(from, to),
                // An address that stays is read before it is written.
                _ if first == second && copy.ir.definition(first).is_none() => {
                    let is_read_first = !copy.writes(later) && later < earlier;
                    is_read_first.then_some(1)
                }
                _ => None,
            };
            found.extend(distance.map(|distance| Dependence { earlier, later, distance }));
        }
    }
    found.extend(copy.ir.ops().filter_map(|op| forwarded(copy, op)));
    if let Some(&Scev::Constant(back_edges)) = copy.counts().and_then(|it| it.exact.as_ref()) {
        found.retain(|it| i128::from(it.distance) <= back_edges);
    }
    found.sort_by_key(|it| it.distance);
    found
}

fn distance(from: &(Scev, Scev), to: &(Scev, Scev)) -> Option<u32> {
    let ((ahead, step), (behind, other_step)) = (from, to);
    let gap = ahead.plus(-1, behind).filter(|_| step == other_step)?;
    match (&gap, step) {
        (&Scev::Constant(gap), &Scev::Constant(step)) if gap.checked_rem(step)? == 0 => {
            u32::try_from(gap / step).ok().filter(|&distance| distance > 0)
        }
        // The rows of a matrix are a step apart that is not a constant.
        _ => (1..=4)
            .find(|&distance| gap.plus(-i128::from(distance), step) == Some(Scev::Constant(0))),
    }
}

/// A phi that stands for a load has that load's place, and gets the value that the loop stores.
fn forwarded(copy: &LoopCopy, later: Op) -> Option<Dependence> {
    let mut value = copy.carried_to(later)?;
    copy.names.object(later)?.subscript()?;
    for distance in 1..=MAX_FORWARDING {
        let stores_it = |&(op, address): &(Op, Value)| {
            let stored = copy.function().body().effect(op).access().and_then(|it| it.stored);
            stored == Some(value) && copy.affine(address).is_some()
        };
        if let Some((earlier, _)) = copy.accesses().find(stores_it) {
            return Some(Dependence { earlier, later, distance });
        }
        value = copy.carried_to(copy.ir.definition(value)?)?;
    }
    None
}

impl Dependence {
    /// Whether the later iteration uses what the earlier one computed.
    pub fn is_flow(self, copy: &LoopCopy) -> bool {
        !copy.writes(self.later)
    }

    /// Whether it is between these two instructions of a report, in either order.
    pub fn is_between(self, copy: &LoopCopy, instructions: &[String]) -> bool {
        let is_listed =
            |op| instructions.iter().any(|it| it == gist(copy.function().code().op_text(op)));
        is_listed(self.earlier) && is_listed(self.later)
    }

    /// Whether the vectoriser stops at it.
    pub fn is_obstacle(self, copy: &LoopCopy) -> bool {
        let listed = copy.access_analysis().into_iter().flat_map(|it| &it.dependences);
        let is_unsafe =
            listed.filter(|it| !it.is_safe()).any(|it| self.is_between(copy, &it.accesses));
        let is_phi = copy.function().code().phi(self.later).is_some();
        is_unsafe || (is_phi && copy.record("NonReductionValueUsedOutsideLoop").is_some())
    }

    pub fn describe(self, copy: &LoopCopy) -> Sentence {
        let [earlier, later] = [self.earlier, self.later].map(|op| copy.names.access(op));
        let when = match self.distance {
            1 => "in the iteration before".into(),
            distance => format!("{} before", count(distance as usize, "iteration")),
        };
        match (copy.writes(self.earlier), copy.writes(self.later)) {
            (true, false) => {
                sentence![later, " reads what was stored to ", earlier, " ", when, "."]
            }
            (true, true) => {
                sentence![
                    "The store to ",
                    later,
                    " replaces what was stored to ",
                    earlier,
                    " ",
                    when,
                    "."
                ]
            }
            (false, _) => {
                sentence!["The store to ", later, " replaces what ", earlier, " read ", when, "."]
            }
        }
        .capitalized()
    }
}
