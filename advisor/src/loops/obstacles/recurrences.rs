//! The values that pass from one iteration to the next.
//!
//! The vectoriser takes counters, and reductions: values that are only ever combined by one
//! associative operation, and that nothing else in the loop reads.

use cutaway_core::advice::Sentence;
use cutaway_core::ir::{Op, Value};
use cutaway_core::sentence;
use cutaway_core::workspace::Language;
use rustc_hash::FxHashSet;

use super::{Facts, Obstacle, memory, no_way_round};
use crate::loops::copies::LoopCopy;
use crate::names::callee_name;
use crate::syntax::{Node, NodeKind};

const NEEDS_THE_LAST: &str = "each iteration needs the one before";

/// A phi of the header that is no counter, and whose next value is computed from it.
pub struct Recurrence {
    pub phi: Op,
    pub kind: RecurrenceKind,
    /// The operations that lead from it to its next value.
    cycle: Vec<Op>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RecurrenceKind {
    /// Integers, combined by one operation.
    Reduction,
    FloatSum,
    FloatProduct,
    /// The least or the greatest of some floats, found by comparing.
    FloatExtreme,
    /// A sum or a product that is computed in a wider type of float, and rounded each time.
    Rounded,
    /// It would be a reduction, but this operation of the loop reads it too.
    Running(Op),
    /// The next value is read from memory.
    Chase,
    Other,
}

pub fn find(copy: &LoopCopy) -> Vec<Recurrence> {
    let ir = copy.function().ir();
    let recurrence = |phi: Op| {
        let next = copy.carried_to(phi)?;
        if copy.affine(ir.result(phi)?).is_some() {
            return None;
        }
        let operands = |op| Vec::from_iter(ir.operands(op).filter_map(|it| copy.ir.definition(it)));
        let (before, after) = (
            reach(copy, copy.ir.definition(next)?, operands),
            reach(copy, phi, |op| users(copy, op)),
        );
        let cycle =
            Vec::from_iter(copy.ir.ops().filter(|op| before.contains(op) && after.contains(op)));
        (cycle.len() > 1).then(|| Recurrence { phi, kind: classify(copy, phi, &cycle), cycle })
    };
    ir.ops(copy.ir.header()).filter_map(recurrence).collect()
}

/// The operations that are reached from one within a single iteration.
fn reach(copy: &LoopCopy, start: Op, next: impl Fn(Op) -> Vec<Op>) -> FxHashSet<Op> {
    let (mut seen, mut pending) = (FxHashSet::from_iter([start]), vec![start]);
    while let Some(op) = pending.pop() {
        let goes_on = op == start || copy.carried_to(op).is_none();
        pending.extend(next(op).into_iter().filter(|&it| goes_on && seen.insert(it)));
    }
    seen
}

fn users(copy: &LoopCopy, op: Op) -> Vec<Op> {
    let ir = copy.function().ir();
    let users = ir.result(op).into_iter().flat_map(|it| ir.uses(it)).map(|it| ir.user(it));
    users.filter(|&it| ir.block_of(it).is_some_and(|block| copy.ir.contains(block))).collect()
}

fn classify(copy: &LoopCopy, phi: Op, cycle: &[Op]) -> RecurrenceKind {
    let (function, ir) = (copy.function(), copy.function().ir());
    let in_cycle = |value| ir.defining_op(value).is_some_and(|op| cycle.contains(&op));
    let operation = |&op: &Op| {
        let name = function.callee(op).map_or(ir.op_name(op).to_owned(), callee_name);
        let carried = Vec::from_iter(ir.operands(op).map(in_cycle));
        match (&*name, &carried[..]) {
            ("phi" | "select" | "zext" | "sext" | "trunc" | "freeze", _) => None,
            ("add" | "fadd" | "mul" | "fmul", [true, true]) => Some("twice".to_owned()),
            ("sub", [true, false]) => Some("add".to_owned()),
            ("fsub", [true, false]) => Some("fadd".to_owned()),
            ("fmuladd", _) if is_addend(copy, op, in_cycle) => Some("fadd".to_owned()),
            _ => Some(name),
        }
    };
    let mut operations = Vec::from_iter(cycle.iter().filter_map(operation));
    operations.sort_unstable();
    operations.dedup();
    let kind = match Vec::from_iter(operations.iter().map(String::as_str))[..] {
        _ if cycle.iter().any(|&op| function.body().effect(op).touches_memory()) => {
            return RecurrenceKind::Chase;
        }
        ["fadd"] => RecurrenceKind::FloatSum,
        ["fmul"] => RecurrenceKind::FloatProduct,
        ["fadd" | "fmul", "fpext", "fptrunc"] => return RecurrenceKind::Rounded,
        ["fcmp"] => RecurrenceKind::FloatExtreme,
        []
        | ["add" | "mul" | "and" | "or" | "xor" | "smin" | "smax" | "umin" | "umax"]
        | ["minnum" | "maxnum" | "minimum" | "maximum"] => RecurrenceKind::Reduction,
        _ => return RecurrenceKind::Other,
    };
    // A reduction may be stored to one address, if each store replaces the last.
    let reads_it = |user: &Op| {
        let address = function.body().effect(*user).access().map(|it| it.location.pointer);
        !cycle.contains(user)
            && *user != phi
            && address.is_none_or(|it| copy.ir.definition(it).is_some())
    };
    let reader = cycle.iter().flat_map(|&op| users(copy, op)).find(reads_it);
    reader.map_or(kind, RecurrenceKind::Running)
}

/// Whether only the last argument of `a * b + c` is carried.
fn is_addend(copy: &LoopCopy, call: Op, is_carried: impl Fn(Value) -> bool) -> bool {
    let arguments = copy.function().body().effect(call).call().map(|it| &it.arguments);
    arguments.is_some_and(|all| all.iter().map(|it| is_carried(it.value)).eq([false, false, true]))
}

/// Whether an assignment makes no use of what its target held.
fn is_overwrite(assignment: Node) -> bool {
    let is_target = |node: Node| assignment.target().is_some_and(|it| it.is_same_as(node));
    assignment.name() == "="
        && assignment.child(1).is_some_and(|it| !it.descendants().any(is_target))
}

impl Recurrence {
    /// The assignment that gives the next value. Of several, it is one that reads the last.
    pub fn update<'a>(&self, copy: &LoopCopy<'a>) -> Option<Node<'a>> {
        let steps = self.cycle.iter().rev().filter(|&&op| op != self.phi);
        let points = steps.filter_map(|&op| copy.function().frame(op)).map(|it| it.point);
        let updates = points.filter_map(|point| {
            let around = copy.names.syntax.around(point);
            let assignment = around.iter().copied().rfind(|node| node.target().is_some());
            if let Some(assignment) = assignment.filter(|it| it.is_inside_macro()) {
                return Some(assignment.whole_macro());
            }
            // A select that was made of an `if` has the place of its condition.
            let branch = around.iter().rfind(|node| node.kind() == NodeKind::If);
            let Some(name) = self.variable(copy) else { return assignment };
            let is_update = |node: &Node| node.target().is_some_and(|it| it.name() == name);
            around
                .iter()
                .copied()
                .rfind(is_update)
                .or_else(|| branch?.descendants().find(is_update))
        });
        updates.min_by_key(|&update| is_overwrite(update))
    }

    fn variable(&self, copy: &LoopCopy) -> Option<String> {
        copy.names.variable(copy.function().ir().result(self.phi)?)
    }

    pub fn name(&self, copy: &LoopCopy) -> Sentence {
        let (body, next) = (copy.function().body(), copy.carried_to(self.phi));
        let stores_it =
            |&(op, _): &(Op, Value)| body.effect(op).access().and_then(|it| it.stored) == next;
        let stored = || copy.accesses().find(stores_it).map(|(store, _)| copy.names.access(store));
        let target = || Some(self.update(copy)?.target()?.quoted());
        // clang gives the iterator of a range's `for` a name of its own.
        let variable = self.variable(copy).map(|name| match name.starts_with("__begin") {
            true => "the iterator".into(),
            false => Sentence::code(name),
        });
        let name = variable.or_else(target).or_else(stored);
        name.unwrap_or_else(|| "the result".into())
    }
}

/// The recurrences that are neither counters nor reductions.
pub fn unrecognised(facts: &Facts) -> Vec<Obstacle> {
    let copy = facts.copy;
    let explain = |recurrence: Recurrence| {
        if let Some(&dependence) = facts.dependences.iter().find(|it| it.later == recurrence.phi) {
            return Some(memory::at_distance(copy, dependence, ""));
        }
        let iterators = recurrence.cycle.iter().map(|&op| facts.iterator_of(op));
        if let Some(range) = iterators.reduce(Option::and).flatten()
            && recurrence.kind == RecurrenceKind::Other
        {
            return Some(irregular_iterator(range));
        }
        let name = recurrence.name(copy);
        let update =
            recurrence.update(copy).map(|it| sentence![" in ", it.quoted()]).unwrap_or_default();
        let reason = match recurrence.kind {
            RecurrenceKind::FloatExtreme => return Some(extreme(name, update)),
            RecurrenceKind::Running(reader) => sentence![
                &name,
                " is changed",
                update,
                ", and ",
                reading(copy, reader),
                " needs each value \
                 that it has on the way. A vector loop can give only the last.",
            ],
            RecurrenceKind::Chase => sentence![
                &name,
                " gets its next value from memory",
                update,
                ", at a place that depends on \
                 the last. So the loads have to run in turn.",
            ],
            RecurrenceKind::Rounded => sentence![
                &name,
                " is converted to a wider type and rounded again",
                update,
                ". Only a sum or a product that is computed in the variable's own type can be \
                 split among a vector's elements.",
            ],
            RecurrenceKind::Other => sentence![
                &name,
                " gets its next value from its last",
                update,
                ". Only a value that is \
                 combined by one operation, such as a plain sum, can be split among a vector's \
                 elements.",
                no_way_round(copy),
            ],
            _ => return None,
        };
        let summary = sentence!["Each iteration needs ", name, " from the one before"];
        Some(Obstacle::new(NEEDS_THE_LAST, summary, reason.capitalized()))
    };
    let mut found = Vec::from_iter(find(copy).into_iter().filter_map(explain).take(1));
    if found.is_empty() {
        let forwarded =
            facts.dependences.iter().find(|it| copy.function().code().phi(it.later).is_some());
        found.extend(forwarded.map(|&dependence| memory::at_distance(copy, dependence, "")));
    }
    found
}

fn irregular_iterator(range: Node) -> Obstacle {
    let subject = sentence!["The iterator of ", range.quoted()];
    let reason = sentence![&subject, " works out each of its states from the last."];
    Obstacle::new(NEEDS_THE_LAST, sentence![subject, " has no fixed step"], reason)
}

fn reading(copy: &LoopCopy, reader: Op) -> Sentence {
    let is_access = |op| copy.function().body().effect(op).access().is_some();
    let affected = reach(copy, reader, |op| users(copy, op));
    match copy.ir.ops().find(|op| affected.contains(op) && is_access(*op)) {
        Some(access) if copy.writes(access) => copy.names.writer(access),
        Some(access) => copy.names.access(access),
        None => {
            let ir = copy.function().ir();
            let mut phis = ir.ops(copy.ir.header()).filter(|op| affected.contains(op));
            let variable = phis.find_map(|phi| copy.names.variable(ir.result(phi)?));
            variable.map_or("the rest of the loop".into(), Sentence::code)
        }
    }
}

fn extreme(name: Sentence, update: Sentence) -> Obstacle {
    let reason = sentence![
        &name,
        " is chosen by comparing floats",
        update,
        ". With a NaN, or with both 0.0 and -0.0, \
         the order of such comparisons changes the result, so LLVM keeps that order.",
    ];
    let summary = sentence!["The comparisons with ", name, " must keep their order"];
    Obstacle::new("its comparisons must keep their order", summary, reason.capitalized())
}

/// The sums and products of floats, which a vector loop would round differently.
pub fn ordered(facts: &Facts) -> Vec<Obstacle> {
    let explain = |recurrence: Recurrence| {
        let (operations, joint, parts) = match recurrence.kind {
            RecurrenceKind::FloatSum => ("additions", " to ", "sums"),
            RecurrenceKind::FloatProduct => ("multiplications", " of ", "products"),
            _ => return None,
        };
        let summary = sentence![
            "The ",
            operations,
            joint,
            recurrence.name(facts.copy),
            " must keep their order"
        ];
        let advice = match facts.language {
            Language::Rust if !facts.has_vector_body => format!(
                " Rust has no flag that allows it. Keep several partial {parts} yourself, with one for each element of a chunk."
            ),
            _ => String::new(),
        };
        let reason = sentence![
            &summary,
            ". A vector loop would keep several partial ",
            parts,
            ", and floats round differently in another order.",
            advice,
        ];
        Some(Obstacle::new(format!("its {operations} must keep their order"), summary, reason))
    };
    find(facts.copy).into_iter().filter_map(explain).take(2).collect()
}
