//! What became of a loop that is not left scalar: it was vectorised, it holds others, or it is gone.

use cutaway_core::advice::{Sentence, Verdict};
use cutaway_core::ir::Op;
use cutaway_core::sentence;
use rustc_hash::FxHashSet;

use super::code::{self, Assumption};
use super::copies::{Home, LoopCopy};
use super::variables;
use crate::evidence::Evidence;
use crate::names::callee_name;
use crate::program::{Frame, IrFunction};
use crate::remarks::Record;
use crate::sources::Extent;
use crate::syntax::Node;

/// The most pairs of pointers that are named.
const MAX_PAIRS: usize = 3;

/// A verdict with its words.
pub struct Outcome {
    pub verdict: Verdict,
    pub headline: Sentence,
    pub summary: Sentence,
    pub reasons: Vec<Sentence>,
}

impl Outcome {
    fn new(
        verdict: Verdict,
        headline: impl Into<Sentence>,
        summary: impl Into<Sentence>,
        reason: impl Into<Sentence>,
    ) -> Self {
        Self {
            verdict,
            headline: headline.into(),
            summary: summary.into(),
            reasons: vec![reason.into()],
        }
    }
}

/// The width in a remark that a loop was vectorised, and whether it is times `vscale`.
pub fn width(record: &Record) -> (u32, bool) {
    let factor = record.get("VectorizationFactor").unwrap_or_default();
    let least = factor.rsplit(' ').next().and_then(|it| it.parse().ok());
    (least.unwrap_or(1), factor.contains("vscale"))
}

pub fn vectorized(
    evidence: &Evidence,
    home: Home,
    record: &Record,
    copy: Option<&LoopCopy>,
) -> Outcome {
    let ((width, scalable), extent) = (width(record), home.extent());
    let mut conditions = copy.map(overlap_checks).unwrap_or_default();
    conditions.extend(assumptions(evidence, home, copy));
    let checked = copy.and_then(LoopCopy::access_analysis).is_some_and(|it| !it.checks.is_empty());
    let in_order = code::adds_in_order(&evidence.output, extent);
    let verdict = Verdict::Vectorized { width, scalable, checked, in_order };
    let elements =
        if scalable { format!("{width} × vscale elements") } else { format!("{width} elements") };
    let work = match record.get("InterleaveCount") {
        Some("1") | None => format!("Each iteration of the vector loop handles {elements}."),
        Some(vectors) => {
            format!("Each iteration of the vector loop handles {vectors} vectors of {elements}.")
        }
    };
    let headline = format!("Vectorised, {}.", verdict.label());
    let mut outcome = Outcome::new(verdict, headline, "With no check for overlap", work);
    if !conditions.is_empty() {
        let conditions = Sentence::list(conditions);
        outcome.summary = sentence!["After a run-time check that ", &conditions];
        let fallback = ". If that fails, a scalar loop runs instead.";
        outcome.reasons.push(sentence![
            "Before the loop, the code checks that ",
            conditions,
            fallback
        ]);
    }
    if in_order {
        outcome.summary = "Its terms are still added one by one, in order".into();
        let reason = "Another order of the additions could change the result. So the elements of \
            each vector are added in turn, which gains little for the sum itself.";
        outcome.reasons.push(reason.into());
    }
    let flags = evidence.compiler.flags();
    if let Some(callee) = code::scalarised_call(&evidence.output, extent, &evidence.machine, flags)
    {
        let callee = Sentence::code(callee);
        outcome.summary = sentence![&callee, " is still called for each element"];
        let why = " has no vector form here, so the vector loop calls it once for each element.";
        outcome.reasons.push(sentence![callee, why]);
    }
    outcome
}

/// The memory that has to be apart for the vector loop to run, as clauses.
fn overlap_checks(copy: &LoopCopy) -> Vec<Sentence> {
    let Some(analysis) = copy.access_analysis() else { return Vec::new() };
    let function = copy.function();
    let name = |group: &Vec<String>| {
        let address = function.value(group.first()?)?;
        let access = copy.accesses().find(|&(_, own)| own == address);
        access.and_then(|(op, _)| copy.names.pointer(op)).or_else(|| copy.names.base(address))
    };
    let mut clauses = Vec::new();
    for check in &analysis.checks {
        let mut names = check.each_ref().map(name);
        names.sort();
        let clause = match names {
            [Some(a), Some(b)] if a == b => {
                sentence!["the parts of ", Sentence::code(a), " are apart"]
            }
            [Some(a), Some(b)] => {
                sentence![Sentence::code(a), " and ", Sentence::code(b), " are apart"]
            }
            _ => "its arrays are apart".into(),
        };
        if !clauses.contains(&clause) {
            clauses.push(clause);
        }
    }
    if clauses.len() > MAX_PAIRS {
        clauses = vec![format!("{} pairs of pointers are apart", clauses.len()).into()];
    }
    clauses
}

/// What else has to hold: that a stride is 1, or that the indices do what they seem to.
///
/// The access analysis lacks what the vectoriser assumes later, and the output lacks the checks that
/// have been merged with others or moved.
fn assumptions(evidence: &Evidence, home: Home, copy: Option<&LoopCopy>) -> Vec<Sentence> {
    let mut all = Vec::new();
    if let Some((copy, analysis)) = copy.and_then(|it| Some((it, it.access_analysis()?))) {
        let strides = analysis.unit_strides.iter().filter_map(|name| copy.function().value(name));
        all.extend(strides.map(|value| Assumption::UnitStride(copy.function(), value)));
        all.extend(analysis.assumes_no_wrap.then_some(Assumption::NoWrap));
    }
    if all.is_empty() {
        let host = copy.map(|it| &*it.function().symbol);
        all.extend(code::assumptions(&evidence.output, home.extent(), host));
    }
    let mut clauses = Vec::new();
    for assumption in all {
        let clause = match assumption {
            Assumption::NoWrap => "no index wraps around or steps over its bound".into(),
            Assumption::UnitStride(function, value) => {
                let name = variables::name_at_start(evidence.names(function), home, value);
                sentence![name.map_or("a stride".into(), Sentence::code), " is 1"]
            }
        };
        if !clauses.contains(&clause) {
            clauses.push(clause);
        }
    }
    clauses
}

pub fn outer(evidence: &Evidence, copy: &LoopCopy, home: Home) -> Outcome {
    let inner =
        copy.function().loops().filter(|it| it.parent().is_some_and(|it| it.id == copy.ir.id));
    let homes = inner.filter_map(|it| Home::of(it, &evidence.syntax)).map(|it| it.extent().start());
    let line =
        homes.filter(|&it| it != home.extent().start()).map(|it| evidence.sources().line(it)).min();
    let (summary, reason) = match line {
        Some(line) => (
            format!("It holds the loop at line {line}"),
            "LLVM vectorises only innermost loops, so the verdict that matters is that of the loop inside.",
        ),
        None => (
            "It has cycles within cycles".into(),
            "It has several ways back to its start, of which LLVM makes a nest of loops. It vectorises \
             only innermost loops.",
        ),
    };
    Outcome::new(Verdict::Outer, "Not vectorised: it holds another loop.", summary, reason)
}

/// A statement of which the vectoriser was given no loop. `records` are the remarks made in it.
pub fn gone(evidence: &Evidence, statement: Extent, records: &[&Record]) -> Outcome {
    let left = Vec::from_iter(evidence.output.ops_in(statement));
    let record = |name: &str| records.iter().find(|record| record.name == name);
    let is_deleted = records.iter().any(|record| record.pass == "loop-delete");
    if let Some(unrolled) = record("FullyUnrolled") {
        return written_out(unrolled.get("UnrollCount"), &left);
    }
    if let Some(callee) = library_call(evidence, records, &left) {
        let name = Sentence::code(&callee);
        let reason = sentence!["LLVM recognised what it does, and calls ", &name, " instead."];
        let headline = sentence!["Replaced by a call of ", &name, "."];
        return Outcome::new(
            Verdict::Call(callee),
            headline,
            sentence!["Replaced by ", name],
            reason,
        );
    }
    if !is_deleted && left.iter().any(|&(function, op)| closes(evidence, function, op, statement)) {
        let reason = "It shares its start with another loop, or can be entered in the middle. The \
            vectoriser looks only at cycles with one way in of their own.";
        let headline = "Not vectorised: LLVM does not see it as a loop of its own.";
        return Outcome::new(Verdict::Scalar, headline, "No loop of its own to LLVM", reason);
    }
    if !is_deleted && is_unrolled_elsewhere(evidence, &left) {
        return written_out(None, &left);
    }
    let computes = |&(function, op): &(&IrFunction, Op)| {
        !["br", "icmp", "phi", "ret", "select", "switch"].contains(&function.ir().op_name(op))
    };
    let function = evidence.syntax.function_at(statement.start()).map(Node::extent);
    let is_compiled = function.is_some_and(|it| evidence.output.ops_in(it).next().is_some());
    // rustc's loops are deleted at a place in its library.
    let may_be_deleted = is_deleted
        || left.first().is_some_and(|it| has_library_record(evidence, it.0, "Invariant"));
    if may_be_deleted && (left.iter().any(computes) || has_result(evidence, statement)) {
        let reason = "LLVM worked out what it leaves behind, and computes that with no loop.";
        Outcome::new(
            Verdict::Formula,
            "Replaced by a formula.",
            "Its result is computed directly",
            reason,
        )
    } else if left.iter().any(computes) {
        let reason = "Some of its code is left, but no loop of its own: it never runs twice, or LLVM \
            has merged it into the loop around it.";
        Outcome::new(Verdict::Removed, "No loop is left.", "No loop is left", reason)
    } else if is_compiled || !records.is_empty() {
        let reason = "It is never reached, it has no effect, its result was known while compiling, \
            or all of its work is done once, outside it.";
        Outcome::new(Verdict::Removed, "Removed.", "Nothing is left of it", reason)
    } else {
        let reason =
            "The compiler leaves out a static, inline or generic function that nothing needs.";
        Outcome::new(
            Verdict::NotCompiled,
            "Its function is not in the output.",
            "Its function is not in the output",
            reason,
        )
    }
}

/// Whether a loop assigns a variable that is used after it.
fn has_result(evidence: &Evidence, statement: Extent) -> bool {
    let function = evidence.syntax.function_at(statement.start());
    let nodes = || function.into_iter().flat_map(Node::descendants);
    let mut assigned = nodes().filter(|it| statement.contains(it.start())).filter_map(Node::target);
    let is_used_later = |variable: Node| {
        let is_outside = variable.declaration().is_none_or(|it| !statement.contains(it.start()));
        is_outside
            && nodes().any(|it| {
                it.start() >= statement.end()
                    && it.kind() == variable.kind()
                    && it.is_same_as(variable)
            })
    };
    assigned.any(is_used_later)
}

fn written_out(iterations: Option<&str>, left: &[(&IrFunction, Op)]) -> Outcome {
    let iterations = iterations.map_or("iterations".into(), |count| format!("{count} iterations"));
    let summary = format!("Its {iterations} are written out");
    let reason =
        format!("Its {iterations} are written out one after the other, so no loop is left.");
    let mut outcome = Outcome::new(Verdict::Unrolled, "Unrolled completely.", summary, reason);
    if left.iter().any(|&(function, op)| function.has_vectors(op)) {
        outcome.summary = sentence![outcome.summary, ", with vectors"];
        outcome.reasons.push("That code uses vector instructions.".into());
    }
    outcome
}

/// The function that LLVM calls in place of a loop.
fn library_call(
    evidence: &Evidence,
    records: &[&Record],
    left: &[(&IrFunction, Op)],
) -> Option<String> {
    let recognised = records.iter().filter(|it| it.pass == "loop-idiom" && it.kind == "Passed");
    let mut named = recognised.filter_map(|record| match record.get("NewFunction") {
        Some(symbol) => Some(callee_name(symbol)),
        None => record.name.contains("StrLen").then(|| "strlen".into()),
    });
    // The remark about a nest is made in its innermost loop.
    named.next().or_else(|| {
        left.iter().find_map(|&(function, op)| {
            let callee = callee_name(function.callee(op).filter(|it| it.starts_with("llvm.mem"))?);
            let is_idiom = |record: &Record| record.pass == "loop-idiom" && record.kind == "Passed";
            let leaf = function.stack(op).first()?;
            let is_here = |record: &Record| {
                record
                    .location
                    .as_ref()
                    .is_some_and(|at| (at.line, at.column) == (leaf.line, leaf.column))
            };
            evidence.records.iter().any(|it| is_idiom(it) && is_here(it)).then_some(callee)
        })
    })
}

/// Whether an operation is still the branch back to the start of a statement.
fn closes(evidence: &Evidence, function: &IrFunction, op: Op, statement: Extent) -> bool {
    let start = function.notes.loops.get(&op).map(|it| Frame::all(&it.start, evidence.sources()));
    start.is_some_and(|frames| frames.first().is_some_and(|it| it.point == statement.start()))
}

/// Whether LLVM unrolled a loop that starts in a library, as rustc's do, and this looks like it.
fn is_unrolled_elsewhere(evidence: &Evidence, left: &[(&IrFunction, Op)]) -> bool {
    let Some(&(function, _)) = left.first() else { return false };
    let mut seen = FxHashSet::default();
    let repeats = left
        .iter()
        .any(|&(function, op)| function.has_vectors(op) || !seen.insert(function.site(op)));
    has_library_record(evidence, function, "FullyUnrolled")
        && (repeats || !has_library_record(evidence, function, "Invariant"))
}

fn has_library_record(evidence: &Evidence, function: &IrFunction, name: &str) -> bool {
    let mut records =
        evidence.records.iter().filter(|it| it.name == name && it.function == function.symbol);
    records.any(|it| {
        it.location.as_ref().and_then(|at| evidence.sources().locate_remark(at)).is_none()
    })
}
