//! Why is this call indirect?

use cutaway_core::advice::Sentence;
use cutaway_core::analysis::memdep::{Dependence, MemoryDependence};
use cutaway_core::ir::meaning::{Effect, Origin};
use cutaway_core::ir::{Definition, Op, Value};
use cutaway_core::sentence;
use cutaway_core::workspace::Question;
use rustc_hash::FxHashMap;

use super::dispatch::{Dispatch, Methods};
use super::pointers::AddressTaken;
use super::survivors::{self, Call, Remains, was_inlined};
use crate::edit;
use crate::evidence::Evidence;
use crate::globals::Globals;
use crate::names::{Names, callee_name};
use crate::operations::{self, some_of};
use crate::program::IrFunction;
use crate::sources::Point;
use crate::syntax::Node;
use crate::trial::{Candidate, Case, Judgement, Tiers, Trial};

pub fn cases<'a>(evidence: &'a Evidence<'a>) -> Vec<Case<'a>> {
    let places = survivors::by_place(&evidence.output, |call| call.pointer().is_some());
    if places.is_empty() {
        return Vec::new();
    }
    let globals = Globals::read(&evidence.output_text);
    let (methods, taken) = (Methods::new(evidence, &globals), AddressTaken::new(&evidence.syntax));
    let mut analyses = FxHashMap::<&str, MemoryDependence>::default();
    let case = |(point, calls): (Point, Vec<Call<'a>>)| {
        let call = calls.iter().copied().find(|it| !it.is_in_library()).unwrap_or(calls[0]);
        let (names, written) = (evidence.names(call.function), evidence.syntax.call_at(point));
        let analysis = analyses.entry(&call.function.symbol).or_default();
        let subject = match (written, call.is_in_library()) {
            (Some(written), false) => written.quoted(),
            (Some(written), true) => sentence!["A call inside ", written.quoted()],
            (None, _) => "This".into(),
        };
        let ops = calls.iter().map(|call| (call.function, call.op));
        let mut answer = operations::answer(evidence, Question::IndirectCall, point, ops);
        let mut candidates = Vec::new();
        if let Some(dispatch) = Dispatch::of(call, written, evidence) {
            (answer.headline, answer.summary) = dispatch.verdict(subject);
            answer.reasons.extend(dispatch.targets(&methods));
            candidates = dispatch.candidates(&methods);
            if let Some((table, bytes)) = dispatch.slot {
                let source = Source::of(call.function, table, analysis);
                let slot = format!("The target is read from byte {bytes} of the vtable. ");
                let origin = source.describe("The vtable pointer", names);
                answer.reasons.push(sentence![slot, origin]);
                candidates.extend(source.was_known.then(strict_vtables));
            }
        } else {
            let pointer = written.filter(|_| !call.is_in_library()).and_then(|it| it.child(0));
            let name = pointer.map(|it| without_star(it).quoted());
            let through = name
                .clone()
                .map_or("a function pointer".into(), |it| sentence!["the pointer ", it]);
            let unknown = ", and the compiler does not know its value.";
            answer.headline = sentence![subject, " goes through ", through, unknown];
            answer.summary =
                name.map_or("a function pointer".into(), |it| sentence![it, ": pointer"]);
            answer.reasons.extend(taken.targets(call, pointer, &globals));
            let source = call.pointer().map(|it| Source::of(call.function, it, analysis));
            answer.reasons.extend(source.map(|it| it.describe("The pointer", names)));
        }
        Case { answer, search: Tiers::search(vec![candidates], move |trial| judge(trial, point)) }
    };
    places.into_iter().map(case).collect()
}

/// `f` of C's `(*f)`.
fn without_star(callee: Node) -> Node {
    let callee = callee.bare();
    let is_star = callee.class() == "UnaryOperator" && callee.name() == "*";
    callee.child(0).filter(|_| is_star).map_or(callee, Node::bare)
}

/// Where a pointer to code, or to a vtable, comes from.
struct Source {
    value: Value,
    is_read: bool,
    /// What may write it last, by our memory dependence analysis.
    clobbers: Vec<Op>,
    /// Whether the function itself has stored a constant there, as a constructor does.
    was_known: bool,
}

impl Source {
    fn of(function: &IrFunction, value: Value, analysis: &mut MemoryDependence) -> Self {
        let (ir, body) = (function.ir(), function.body());
        let read = ir.defining_op(value).and_then(|op| match body.effect(op) {
            Effect::Load(access) => Some((op, access.location.pointer)),
            _ => None,
        });
        let Some((load, address)) = read else {
            return Self { value, is_read: false, clobbers: Vec::new(), was_known: false };
        };
        let findings = analysis.on(body).of(load).findings.into_iter();
        let clobbers = findings.filter_map(|finding| match finding.dependence {
            Dependence::Clobber(op) if body.effect(op).mod_ref().writes() => Some(op),
            _ => None,
        });
        let sets = |user| match body.effect(user) {
            Effect::Store(access) if access.location.pointer == address => {
                access.stored.is_some_and(|it| function.code().value_name(it).contains("@_ZTV"))
            }
            _ => false,
        };
        let was_known = ir.uses(address).any(|place| sets(ir.user(place)));
        Self { value, is_read: true, clobbers: clobbers.collect(), was_known }
    }

    fn describe(&self, subject: &str, names: Names) -> Sentence {
        let function = names.function;
        let mut writers = Vec::from_iter(self.clobbers.iter().map(|&op| names.writer(op)));
        writers.dedup();
        let origin =
            match (function.ir().definition(self.value), function.body().origin(self.value)) {
                _ if !writers.is_empty() => {
                    let known = if self.was_known { "is set in this function, but " } else { "" };
                    let writers = some_of(writers.into_iter());
                    sentence![
                        known,
                        "is read from memory after ",
                        writers,
                        ", which may have changed it"
                    ]
                }
                _ if self.is_read => "is read from memory".into(),
                (Definition::Argument(_), _) => "comes from the caller".into(),
                (_, Origin::Phi(_) | Origin::Select(..)) => {
                    "depends on the path that leads here".into()
                }
                (Definition::Result(op), _) if function.body().effect(op).call().is_some() => {
                    sentence!["is the result of ", names.call(op)]
                }
                _ => "is computed at run time".into(),
            };
        sentence![subject, " ", origin, "."]
    }
}

fn strict_vtables() -> Candidate {
    let flag = "-fstrict-vtable-pointers";
    Candidate {
        title: sentence!["Compile with ", Sentence::code(flag)],
        promise: sentence![
            "Where an object is replaced by one of another class at the same address, old \
             pointers to it are used only through ",
            Sentence::code("std::launder"),
            ". With link-time optimisation, every unit needs the flag.",
        ],
        patch: edit::flags(&[flag]),
    }
}

fn judge(trial: &Trial, point: Point) -> Judgement {
    let Remains { point, calls, has_inlined_code } = Remains::at(point, trial);
    if calls.iter().any(|call| call.pointer().is_some()) {
        return Err(Sentence::from("The call is still indirect.").into());
    }
    if has_inlined_code || was_inlined(point, trial) {
        return Ok("direct, and inlined".into());
    }
    match calls.iter().filter_map(|call| call.symbol()).find(|it| !it.starts_with("llvm.")) {
        Some(callee) => Ok(format!("a direct call of {}", callee_name(callee))),
        None => Err(Sentence::from("The code is no longer in the output.").into()),
    }
}
