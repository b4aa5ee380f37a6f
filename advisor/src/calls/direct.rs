//! Why was this call not inlined?

use cutaway_core::advice::Sentence;
use cutaway_core::sentence;
use cutaway_core::workspace::Question;
use rustc_hash::FxHashMap;

use super::cost;
use super::decision::{Decision, Decisions, Wording};
use super::inlining::{self, Definitions};
use super::survivors::{self, Call, Remains, was_inlined};
use crate::checks::is_panic;
use crate::evidence::Evidence;
use crate::globals::Globals;
use crate::names::callee_name;
use crate::operations;
use crate::sources::Point;
use crate::trial::{Case, Judgement, Tiers, Trial};

/// The most other decisions at one place that an answer tells.
const MAX_OTHERS: usize = 4;

/// The starts of the symbols of intrinsics, and of the calls that only carry an exception along.
const PLUMBING: &[&str] =
    &["llvm.", "__cxa_", "_Unwind_", "__clang_call_terminate", "_ZSt9terminatev"];

pub fn cases<'a>(evidence: &'a Evidence<'a>) -> Vec<Case<'a>> {
    let globals = Globals::read(&evidence.output_text);
    let (decisions, definitions) = (Decisions::read(&evidence.records), Definitions::new(evidence));
    let mut costs = FxHashMap::default();
    let places = survivors::by_place(&evidence.output, |call| is_asked_about(call, &globals));
    let case = |(point, calls): (Point, Vec<Call<'a>>)| {
        // A macro, or a library's code, can put calls of several functions at one place.
        let mut decided = Vec::from_iter(calls.iter().map(|&it| (decisions.of(it, evidence), it)));
        decided.sort_by_key(|&(decision, call)| (call.is_in_library(), decision, call.symbol()));
        decided.dedup_by_key(|&mut (decision, call)| (decision, call.symbol()));
        let (decision, call) = decided[0];
        let symbol = call.symbol().unwrap_or_default();
        let (name, wording) = (callee_name(symbol), Wording { call, evidence, globals: &globals });
        let written = evidence.syntax.call_at(point);

        let ops = calls.iter().map(|call| (call.function, call.op));
        let mut answer = operations::answer(evidence, Question::Call, point, ops);
        let (few_words, cause) = wording.cause(decision);
        answer.summary = sentence![Sentence::code(&name), ": ", few_words];
        answer.headline = sentence![Sentence::code(&name), " is not inlined, because ", cause, "."];
        if call.is_in_library() {
            let inlined = written.map_or("here".into(), |it| sentence!["for ", it.quoted()]);
            answer.reasons.push(sentence![
                "The call is in the code that was inlined ",
                inlined,
                "."
            ]);
        }
        answer.reasons.extend(wording.background(decision));
        if matches!(decision, Decision::TooCostly { .. }) {
            // The inliner saw it before its loops were vectorised and unrolled.
            let mut modules = evidence.vectoriser_input.iter().chain([&evidence.output]);
            let callee = modules.find_map(|module| module.function(symbol));
            let describe = || callee.map(|it| cost::describe(it, evidence.sources()));
            answer
                .reasons
                .extend(costs.entry(symbol).or_insert_with(describe).iter().flatten().cloned());
        }
        let others = decided[1..].iter().take(MAX_OTHERS);
        answer.reasons.extend(
            others.map(|&(decision, call)| another(&Wording { call, ..wording }, decision, symbol)),
        );

        let own = written.filter(|_| !call.is_in_library());
        let tiers = inlining::candidates(decision, &wording, own, &definitions);
        Case { answer, search: Tiers::search(tiers, move |trial| judge(trial, point, &name)) }
    };
    places.into_iter().map(case).collect()
}

fn is_asked_about(call: Call, globals: &Globals) -> bool {
    call.symbol().is_some_and(|symbol| {
        let is_failure = call.is_in_library() && globals.has(symbol, "noreturn");
        let is_marker = symbol.contains("__rust_no_alloc_shim");
        let is_plumbing = PLUMBING.iter().any(|start| symbol.starts_with(start));
        !(is_plumbing || is_marker || is_failure || is_panic(symbol))
    })
}

/// A decision on another copy of the call, or on a call of another function at its place.
fn another(wording: &Wording, decision: Decision, first_callee: &str) -> Sentence {
    let (call, cause) = (wording.call, wording.cause(decision).1);
    let name = |symbol| Sentence::code(callee_name(symbol));
    let which = match call.symbol().filter(|&it| it != first_callee) {
        Some(callee) => sentence!["A call of ", name(callee), " at the same place"],
        None => sentence!["Its copy in ", name(&call.function.symbol)],
    };
    sentence![which, " is not inlined, because ", cause, "."]
}

/// An edit may change the callee's symbol, so it goes by its name.
fn judge(trial: &Trial, point: Point, name: &str) -> Judgement {
    let Remains { point, calls, has_inlined_code } = Remains::at(point, trial);
    let is_same = |call: &&Call| call.symbol().is_some_and(|it| callee_name(it) == name);
    let result = match calls.iter().find(is_same) {
        None if has_inlined_code || was_inlined(point, trial) => return Ok("inlined".into()),
        None => "The call is gone, but nothing shows that it was inlined.".into(),
        Some(&call) => match Decisions::read(&trial.records).recorded(call) {
            Some(Decision::TooCostly { cost, threshold }) => {
                format!("The call stays: its cost is {cost}, and the threshold {threshold}.")
            }
            _ => "The call stays.".into(),
        },
    };
    Err(Sentence::from(result).into())
}
