//! The ways out of a loop whose time is not known when the loop starts.

use cutaway_core::advice::Sentence;
use cutaway_core::ir::meaning::Effect;
use cutaway_core::ir::{Block, Op};
use cutaway_core::sentence;

use super::{Facts, Obstacle};
use crate::checks::{checked_by, is_failure, panics};
use crate::loops::copies::LoopCopy;
use crate::syntax::{Node, NodeKind};

const UNKNOWN: &str = "its number of iterations is not known";
const EARLY: &str = "it may stop early";
const CHECKED: &str = "a bounds check may stop it early";

pub fn find(facts: &Facts) -> Vec<Obstacle> {
    let copy = facts.copy;
    let exits = Vec::from_iter(copy.ir.exits());
    if exits.is_empty() {
        let reason = "Nothing in it leaves it, so it has no number of iterations.";
        return vec![Obstacle::new("it never ends", "It never ends", reason.into())];
    }
    if copy.counts().is_none() {
        return Vec::new();
    }
    let mut uncounted = exits.clone();
    uncounted.retain(|&(branch, _)| copy.exit_count(branch).is_none());
    let has_count = uncounted.len() < exits.len();
    // Beside another way out, LLVM need not count even a plain test, which is then not to blame.
    let has_cause = |&(branch, to): &(Op, Block)| {
        let function = copy.function();
        function.body().effect(branch).call().is_some()
            || panics(function, to)
            || function.ir().operands(branch).take(1).any(|it| !copy.inputs(it).is_empty())
    };
    if uncounted.iter().any(has_cause) {
        uncounted.retain(has_cause);
    }
    let each = uncounted.into_iter().map(|(branch, to)| explain(facts, branch, to, has_count));
    each.take(2).collect()
}

/// Rust's `a..=b`, where it is what hides the counter from LLVM.
pub fn inclusive_range(facts: &Facts) -> Option<Obstacle> {
    let (copy, range) = (facts.copy, facts.statement?.loop_parts()?.range?.bare());
    if range.class() != "Range"
        || range.name() != "..="
        || copy.counts().is_none()
        || copy.is_counted()
    {
        return None;
    }
    let reason = sentence![
        range.quoted(),
        " does not step past its end, since that could overflow. So LLVM finds no counter with a \
         fixed step. A range with ",
        Sentence::code(".."),
        " has one.",
    ];
    Some(Obstacle::new(UNKNOWN, sentence![range.quoted(), " hides the counter"], reason))
}

/// `has_count` says whether another way out has a known time.
fn explain(facts: &Facts, branch: Op, to: Block, has_count: bool) -> Obstacle {
    let (copy, function) = (facts.copy, facts.copy.function());
    if function.body().effect(branch).call().is_some() {
        let reason =
            sentence![copy.names.call(branch), " may throw, which would end the loop there."];
        return Obstacle::new(EARLY, "A call may throw", reason.capitalized());
    }
    let tested = function.ir().operands(branch).next();
    let inputs = tested.map(|value| copy.inputs(value)).unwrap_or_default();
    let reloads = Vec::from_iter(facts.reloads.iter().filter(|it| inputs.contains(&it.load)));
    if let Some(reload) = reloads.first().filter(|_| reloads.len() == inputs.len()) {
        let (cause, outcome) = match is_failure(function, to) {
            true => (CHECKED, " So a bounds check stays in the loop, and may end it."),
            false => (UNKNOWN, " So the number of iterations is not known."),
        };
        let reason = sentence![reload.explain(copy.names), outcome];
        return Obstacle::new(cause, reload.summary(copy.names), reason);
    }
    let varying = inputs.iter().copied().find(|&op| reloads.iter().all(|it| it.load != op));
    let cause = varying.map(|op| depends_on(copy, op));
    let test = tested.and_then(|value| function.ir().defining_op(value)).unwrap_or(branch);
    let point = function.frame(test).or(function.frame(branch)).map(|frame| frame.point);
    if is_failure(function, to) {
        let check = checked_by(function, branch, copy.names.syntax)
            .map_or("A bounds check".into(), |it| sentence!["The bounds check of ", it.quoted()]);
        let when = cause.map(|cause| sentence![", since it ", cause]).unwrap_or_default();
        let reason = sentence![&check, " may end the loop in any iteration", when, "."];
        return Obstacle::new(CHECKED, sentence![check, " may fail"], reason);
    }
    if panics(function, to) {
        let around = point.map(|at| copy.names.syntax.around(at)).unwrap_or_default();
        let culprit = around.into_iter().rfind(|it| {
            matches!(it.kind(), NodeKind::Assignment | NodeKind::Binary | NodeKind::Call)
                || it.class() == "Macro"
        });
        let culprit = culprit.map_or("A check".into(), |it| it.whole_macro().quoted());
        let reason = sentence![&culprit, " may fail, and so end the loop, in any iteration."];
        return Obstacle::new("a check may stop it early", sentence![culprit, " may fail"], reason);
    }
    let parts = facts.statement.and_then(Node::loop_parts).filter(|_| copy.ir.is_latch(branch));
    let own = parts.as_ref().and_then(|it| it.condition);
    let condition = point.and_then(|at| copy.names.syntax.condition_at(at)).or(own);
    let range = parts.and_then(|it| it.range).or(facts.iterator_of(branch));
    let range = range.map(|it| sentence!["the iterator of ", it.quoted()]);
    let written = condition.map(|it| it.whole_macro()).filter(|it| it.text() != ":");
    let subject = written.map(Node::quoted).or(range).unwrap_or_else(|| "a test".into());
    let Some(cause) = cause else {
        let reason = sentence![
            "LLVM cannot work out from ",
            subject,
            " when the loop ends: as far as it knows, the \
             counter may wrap around or step over its bound.",
        ];
        return Obstacle::new(UNKNOWN, "Its counter may miss the bound", reason);
    };
    if !has_count {
        let reason = sentence![
            "When it ends is decided by ",
            &subject,
            ", which ",
            cause,
            ". A vector loop has to know beforehand how many elements there are.",
        ];
        return Obstacle::new(UNKNOWN, sentence!["When it ends depends on ", subject], reason);
    }
    let reason =
        sentence!["It may stop at ", &subject, ", which ", cause, ". ", why_not_ahead(copy)];
    Obstacle::new(EARLY, sentence!["It may stop early, at ", subject], reason)
}

fn depends_on(copy: &LoopCopy, input: Op) -> Sentence {
    let function = copy.function();
    match function.body().effect(input) {
        Effect::Call(_) => sentence!["depends on ", copy.names.call(input)],
        _ if copy
            .names
            .object(input)
            .is_some_and(|it| it.kind() == NodeKind::Call && it.subscript().is_none())
            && function.code().phi(input).is_none() =>
        {
            "depends on what the loop reads".into()
        }
        effect if effect.touches_memory() => {
            sentence!["depends on what is read from ", copy.names.access(input)]
        }
        _ => {
            let name = function.ir().result(input).and_then(|it| copy.names.variable(it));
            name.map_or("depends on a value in which LLVM finds no fixed step".into(), |name| {
                let ending = ", and that does not change by a fixed step";
                sentence!["depends on ", Sentence::code(name), ending]
            })
        }
    }
}

fn why_not_ahead(copy: &LoopCopy) -> &'static str {
    if copy.ir.ops().any(|op| copy.writes(op)) {
        "A vector loop would have written elements past that point."
    } else if copy.records.iter().any(|(_, record)| record.name.contains("Faulting")) {
        "A vector loop would read elements past that point, and nothing says that those exist."
    } else {
        "LLVM vectorises only the simplest such searches, with one early exit and no running result."
    }
}
