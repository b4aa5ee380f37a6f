//! The accesses that the loop access analysis cannot put in order.

use cutaway_core::advice::Sentence;
use cutaway_core::analysis::alias::Timing;
use cutaway_core::analysis::memdep::MemoryDependence;
use cutaway_core::ir::meaning::{Location, Size};
use cutaway_core::ir::{Op, Value};
use cutaway_core::sentence;

use super::{Facts, Obstacle, no_way_round};
use crate::loop_access::{self, gist};
use crate::loops::copies::LoopCopy;
use crate::loops::dependences::Dependence;

/// How many accesses of one loop are compared with each other.
const MAX_ACCESSES: usize = 64;

const MAY_OVERLAP: &str = "its accesses may overlap";
const SAME_ELEMENT: &str = "two iterations may touch the same element";

/// Two accesses through different pointers that nothing tells apart. The first is a store.
pub fn conflicts(copy: &LoopCopy) -> Vec<[Op; 2]> {
    let (body, mut memory) = (copy.function().body(), MemoryDependence::default());
    let accesses = Vec::from_iter(copy.accesses().take(MAX_ACCESSES));
    let anywhere =
        |op| body.effect(op).access().map(|it| Location { size: Size::Anywhere, ..it.location });
    let mut found = Vec::new();
    for &(store, target) in accesses.iter().filter(|&&(op, _)| copy.writes(op)) {
        for &(other, address) in &accesses {
            if let Some((a, b)) = anywhere(store).zip(anywhere(other))
                && copy.names.root(target) != copy.names.root(address)
                && !memory.on(body).aliasing(Timing::Ever).across_iterations().alias(&a, &b).is_no()
            {
                found.push([store, other]);
            }
        }
    }
    found
}

/// Whether the bytes that an address goes over are not known when the loop starts.
pub fn is_unbounded(copy: &LoopCopy, address: Value) -> bool {
    copy.ir.definition(address).is_some() && copy.affine(address).is_none()
}

/// The accesses that would need a run-time check, and have no range to check.
pub fn unbounded(facts: &Facts) -> Vec<Obstacle> {
    let (copy, conflicts) = (facts.copy, conflicts(facts.copy));
    let explain = |(access, address): (Op, Value)| {
        let inputs = copy.inputs(address);
        let reloads = Vec::from_iter(facts.reloads.iter().filter(|it| inputs.contains(&it.load)));
        let this = copy.names.access(access);
        if let Some(reload) = reloads.first()
            && reloads.len() == inputs.len()
        {
            let reason = sentence![
                reload.explain(copy.names),
                " So where ",
                this,
                " lies is not known beforehand."
            ];
            return Some(Obstacle::new(MAY_OVERLAP, reload.summary(copy.names), reason));
        }
        let [store, other] = *conflicts.iter().find(|pair| pair.contains(&access))?;
        let rival = match access == store {
            true => copy.names.access(other),
            false => copy.names.writer(store),
        };
        let varying = inputs.iter().find(|&&op| reloads.iter().all(|it| it.load != op));
        let how = match varying {
            Some(&op) if copy.function().body().effect(op).access().is_some() => {
                sentence![" depends on what is read from ", copy.names.access(op)]
            }
            _ => " does not move by a fixed step".into(),
        };
        let reason = sentence![
            "The address of ",
            &this,
            how,
            ". So no check before the loop can show that it never \
             meets ",
            &rival,
            ".",
        ];
        Some(Obstacle::new(MAY_OVERLAP, sentence![this, " may meet ", rival].capitalized(), reason))
    };
    let candidates = copy.accesses().filter(|&(_, address)| is_unbounded(copy, address));
    let candidates = Vec::from_iter(candidates.take(MAX_ACCESSES));
    // The analysis stops before it sees this, but it outlasts every promise.
    let mut found = Vec::from_iter(candidates.iter().find_map(|&(op, at)| histogram(copy, op, at)));
    found.extend(candidates.into_iter().filter_map(explain).take(2));
    if copy.record("CantReorderMemOps").is_some() {
        let reason = "So many pointers may overlap that checking them all before the loop would \
            cost more than LLVM allows.";
        found.push(Obstacle::new(
            MAY_OVERLAP,
            "It would need too many run-time checks",
            reason.into(),
        ));
    }
    found
}

/// The dependences that the analysis found, and that forbid a vector loop.
pub fn dependent(facts: &Facts) -> Vec<Obstacle> {
    let listed = facts.copy.access_analysis().into_iter().flat_map(|it| &it.dependences);
    let explain = |listed: &loop_access::Dependence| match facts
        .dependences
        .iter()
        .find(|it| it.is_between(facts.copy, &listed.accesses))
    {
        Some(&dependence) => Some(at_distance(facts.copy, dependence, &listed.kind)),
        None => at_unknown_distance(facts.copy, listed),
    };
    let mut found = Vec::from_iter(same_address(facts));
    found.extend(listed.filter(|it| !it.is_safe()).filter_map(explain).take(2));
    found
}

pub fn at_distance(copy: &LoopCopy, dependence: Dependence, kind: &str) -> Obstacle {
    let (what, distance) = (dependence.describe(copy), dependence.distance);
    if kind.ends_with("PreventsForwarding") {
        let reason = sentence![
            what,
            " A vector load would take its elements from two recent stores, which makes a \
            processor wait, so LLVM leaves the loop alone.",
        ];
        let summary = format!("It reads what it stored {distance} iterations before");
        let summary =
            if distance == 1 { "It reads what it has just stored".into() } else { summary };
        return Obstacle::new("it reads what it has just stored", summary, reason);
    }
    let is_circular = dependence.is_flow(copy) && feeds(copy, dependence.later, dependence.earlier);
    let (summary, ending) = match is_circular {
        true => (
            "Each iteration needs the one before",
            " The new value is computed from that, so the iterations have to run in turn.",
        ),
        false => (
            "Its statements are in the wrong order for vectors",
            " A vector loop runs each statement for several iterations before the next statement, \
             which would turn these two round.",
        ),
    };
    let summary = match distance {
        2.. if is_circular => format!("Each iteration needs the one {distance} before"),
        _ => summary.into(),
    };
    let last_word = if is_circular { no_way_round(copy) } else { "" };
    Obstacle::new("one iteration depends on another", summary, sentence![what, ending, last_word])
}

/// Whether a store's value is computed from the result of an operation.
fn feeds(copy: &LoopCopy, from: Op, store: Op) -> bool {
    let stored = copy.function().body().effect(store).access().and_then(|it| it.stored);
    stored.is_some_and(|value| copy.inputs(value).contains(&from))
}

fn at_unknown_distance(copy: &LoopCopy, listed: &loop_access::Dependence) -> Option<Obstacle> {
    let is_listed = |&(op, _): &(Op, Value)| {
        listed.accesses.iter().any(|it| it == gist(copy.function().code().op_text(op)))
    };
    let pair = Vec::from_iter(copy.accesses().filter(is_listed));
    let &(store, target) = pair.iter().find(|&&(op, _)| copy.writes(op))?;
    let &(other, address) = pair.iter().find(|&&(op, _)| op != store)?;
    let [written, read] = [store, other].map(|op| copy.names.access(op));
    if target == address {
        // Where only the array's own address is read again, that is the obstacle.
        let is_reloaded = copy.ir.definition(copy.names.root(target)).is_some();
        return (!is_reloaded || key(copy, target).is_some())
            .then(|| hit_twice(copy, store, target));
    }
    let why = match [target, address].map(|it| copy.affine(it).map(|(_, step)| step)) {
        [Some(a), Some(b)] if a == b => "how far apart they are is not known",
        [Some(_), Some(_)] => "they move by different steps",
        _ => "they do not both move by a fixed step",
    };
    // Both may be inside one call, such as that of `swap`.
    let (both, summary) = match written == read {
        true => (
            sentence!["Two accesses of ", &written],
            sentence!["Two accesses of ", written, " may meet"],
        ),
        false => (
            sentence!["The store to ", &written, " and ", &read],
            sentence![written, " may meet ", read].capitalized(),
        ),
    };
    let ending = ". So as far as LLVM knows, one iteration may change what another reads.";
    let reason = sentence![both, " are in the same array, and ", why, ending];
    Some(Obstacle::new(SAME_ELEMENT, summary, reason))
}

/// A store that updates an element whose index is read from memory, as in `bins[keys[i]]++`.
fn histogram(copy: &LoopCopy, store: Op, target: Value) -> Option<Obstacle> {
    let is_update =
        copy.accesses().any(|(op, address)| address == target && feeds(copy, op, store));
    (is_update && key(copy, target).is_some()).then(|| hit_twice(copy, store, target))
}

/// A load that an address is computed from, and that reads another element in each iteration.
fn key(copy: &LoopCopy, address: Value) -> Option<Op> {
    let inputs = copy.inputs(address);
    let mut accesses = copy.accesses().filter(|(op, _)| inputs.contains(op));
    accesses.find(|&(_, from)| copy.affine(from).is_some()).map(|(op, _)| op)
}

fn hit_twice(copy: &LoopCopy, store: Op, target: Value) -> Obstacle {
    let written = copy.names.access(store);
    let index =
        key(copy, target).map(|op| sentence![", since it depends on ", copy.names.access(op)]);
    let reason = sentence![
        "As far as LLVM knows, ",
        &written,
        " may be the same element in two iterations",
        index.unwrap_or_default(),
        ". A vector loop would then lose one of the two updates, so no promise about pointers helps.",
    ];
    let summary = sentence![written, " may be hit twice"].capitalized();
    Obstacle::new(SAME_ELEMENT, summary, reason)
}

/// A store to an address that stays, which LICM could not keep in a register.
fn same_address(facts: &Facts) -> Option<Obstacle> {
    let copy = facts.copy;
    copy.record("CantVectorizeStoreToLoopInvariantAddress")?;
    let stays =
        |&(op, address): &(Op, Value)| copy.writes(op) && copy.ir.definition(address).is_none();
    let (store, _) = copy.accesses().find(stays)?;
    let this = copy.names.access(store);
    let conflict = conflicts(copy).into_iter().find(|pair| pair.contains(&store));
    let why = match conflict.and_then(|pair| pair.into_iter().find(|&op| op != store)) {
        Some(other) => sentence!["since ", copy.names.access(other), " may be the same memory"],
        None => Sentence::from("and cannot be kept in a register until the loop ends"),
    };
    let reason = sentence!["The loop stores to ", &this, " again and again, ", why, "."];
    let summary = sentence!["It stores to ", this, " in each iteration"];
    Some(Obstacle::new("its iterations all write one place", summary, reason))
}
