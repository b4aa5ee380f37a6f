//! Which edits may remove which obstacle of a loop.

use cutaway_core::advice::Sentence;
use cutaway_core::ir::Op;
use cutaway_core::workspace::Language;

use super::obstacles::recurrences::{self, RecurrenceKind};
use super::obstacles::{Facts, Test, conflicts, is_repeated, is_unbounded, sets_errno};
use crate::checks;
use crate::evidence::Evidence;
use crate::reloads::ignored_restrict;
use crate::remedies::{aliasing, distribution, flags, floats, interchange, order, read_once};
use crate::trial::Candidate;

/// The edits of one kind.
pub struct Remedy {
    /// The tests that they may get the loop through.
    pub tests: &'static [Test],
    /// A later tier is wider, and is tried only if no edit of the earlier ones works.
    pub tiers: Vec<Vec<Candidate>>,
}

/// The remedies for every obstacle that the loop may have. What rules one out goes to `reasons`.
pub fn find(evidence: &Evidence, facts: &Facts, reasons: &mut Vec<Sentence>) -> Vec<Remedy> {
    use Test::{Bounds, Cost, Dependences, Enabled, Exits, Operations, Order, Recurrences, Size};
    let (copy, statement) = (facts.copy, facts.statement);
    let mut all = Vec::new();
    let mut add = |tests, mut tiers: Vec<Vec<Candidate>>| {
        tiers.retain(|tier| !tier.is_empty());
        all.push(Remedy { tests, tiers });
    };
    if !copy.is_forbidden() {
        add(&[Enabled, Size, Cost], flags::optimise(evidence));
    }
    add(&[Cost], flags::widen(evidence));
    if evidence.language() == Language::Rust {
        add(
            &[Exits],
            vec![statement.map(|it| checks::hoisting_candidates(evidence, it)).unwrap_or_default()],
        );
        return all;
    }

    let swapped = statement.and_then(interchange::candidate);
    add(&[Dependences, Recurrences, Order, Cost], vec![Vec::from_iter(swapped)]);
    let repeated = copy.ir.ops().find(|&op| is_repeated(copy, op));
    let once = statement
        .zip(repeated)
        .and_then(|(it, call)| read_once::call(copy.names, it, copy.ir, call));
    add(&[Operations], vec![Vec::from_iter(once)]);
    if copy.ir.ops().any(|op| sets_errno(copy, op)) {
        add(&[Operations], vec![vec![flags::no_math_errno()]]);
    }
    let recurrences = recurrences::find(copy);
    let extremes =
        Vec::from_iter(recurrences.iter().filter(|it| it.kind == RecurrenceKind::FloatExtreme));
    if !extremes.is_empty() {
        let updates = Option::<Vec<_>>::from_iter(extremes.iter().map(|it| it.update(copy)));
        let calls = updates.and_then(|updates| floats::use_fmax(&updates));
        add(&[Recurrences], vec![Vec::from_iter(calls), vec![flags::finite_math()]]);
    }
    let in_loop = statement.and_then(floats::reassociate);
    add(&[Order], vec![Vec::from_iter(in_loop), vec![flags::associative_math()]]);

    // A run-time check settles the pairs whose ranges are known, unless there are too many.
    let mut pairs = conflicts(copy);
    let is_checkable = |op: Op| {
        let address = copy.accesses().find(|it| it.0 == op).map(|it| it.1);
        address.is_some_and(|it| !is_unbounded(copy, it) && copy.affine(it).is_some())
    };
    let is_hard = |pair: &[Op; 2]| !pair.iter().all(|&op| is_checkable(op));
    let failed = facts.failed();
    if pairs.iter().any(is_hard) {
        pairs.retain(is_hard);
    } else if copy.record("CantReorderMemOps").is_none() && failed[0] != Size {
        pairs.clear();
    }
    if !pairs.is_empty() {
        let mut remarks =
            Vec::from_iter(ignored_restrict(copy.names, pairs.iter().flatten().copied()));
        let tiers =
            aliasing::candidates(copy.names, statement, &pairs, &facts.reloads, &mut remarks);
        if failed.iter().any(|test| [Exits, Bounds, Dependences].contains(test)) {
            reasons.extend(remarks);
        }
        add(&[Exits, Bounds, Dependences, Size], tiers);
    }

    if let Some(statement) = statement {
        let is_in_memory = !facts.dependences.is_empty() || failed.contains(&Dependences);
        let mut edits = if is_in_memory { order::swaps(statement) } else { Vec::new() };
        edits.extend(distribution::in_source(statement));
        if is_in_memory && !copy.ir.has_property("llvm.loop.distribute.enable") {
            edits.extend(distribution::by_pragma(statement));
        }
        add(&[Dependences, Recurrences], vec![edits]);
    }
    all
}
