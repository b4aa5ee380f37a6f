//! An estimate of what the inliner's cost of a function is made of.
//!
//! LLVM prints its own figures only as the whole callee for each call, which grows with the square
//! of a file. This counts the callee once, by the inliner's two main rules. It leaves out what
//! depends on the call: the code that constant arguments remove, and the saving of the call itself.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use cutaway_core::advice::{Phrase, Sentence};
use cutaway_core::ir::Op;
use cutaway_core::ir::meaning::{Cast, Origin};
use cutaway_core::sentence;

use crate::program::IrFunction;
use crate::sources::{Point, Sources};

/// The cost of an instruction, and of setting up one argument.
const INSTRUCTION: usize = 5;

/// What a call costs beyond that.
const CALL_PENALTY: usize = 25;

/// How many of the costliest lines are named.
const LINES: usize = 3;

/// The intrinsics that become no code.
const FREE: &[&str] = &["lifetime.", "assume", "experimental.noalias", "invariant.", "dbg."];

pub fn describe(callee: &IrFunction, sources: &Sources) -> Vec<Sentence> {
    let (mut calls, mut others) = ((0, 0), (0, 0));
    let mut lines = BTreeMap::<_, (usize, Point)>::new();
    for op in callee.ops() {
        let (cost, tally) = match arguments(callee, op) {
            Some(arguments) => (INSTRUCTION * (1 + arguments) + CALL_PENALTY, &mut calls),
            None if is_free(callee, op) => continue,
            None => (INSTRUCTION, &mut others),
        };
        *tally = (tally.0 + 1, tally.1 + cost);
        if let Some(frame) = callee.frames(op).last().filter(|_| callee.defined_at.is_some()) {
            let line = (frame.point.file, sources.line(frame.point));
            lines.entry(line).or_insert((0, frame.point)).0 += cost;
        }
    }
    let counted =
        |count: usize, thing: &str| format!("{count} {thing}{}", if count == 1 { "" } else { "s" });
    let parts =
        [(calls, "call"), (others, if calls.0 > 0 { "other instruction" } else { "instruction" })];
    let parts = parts.into_iter().filter(|((count, _), _)| *count > 0);
    let parts =
        parts.map(|((count, cost), it)| format!("{cost} for {}", counted(count, it)).into());
    let loops = match callee.loops().count() {
        0 => String::new(),
        count => format!(" It has {}, whose code counts once.", counted(count, "loop")),
    };
    let mut paragraphs = vec![sentence![
        "An estimate from its optimised body, before what this call's arguments save: ",
        Sentence::list(parts),
        ".",
        loops,
    ]];
    let mut lines = Vec::from_iter(lines.into_values());
    lines.sort_by_key(|&(cost, _)| Reverse(cost));
    if lines.len() > 1 {
        let line = |&(cost, point): &(usize, Point)| {
            let place = Phrase::Source(sources.line(point).to_string(), sources.position(point));
            sentence![Sentence(vec![place]), format!(" (cost {cost})")]
        };
        let costliest = Sentence::list(lines.iter().take(LINES).map(line));
        paragraphs.push(sentence![
            "The costliest lines are ",
            costliest,
            ", with what was inlined there."
        ]);
    }
    paragraphs
}

/// How many arguments a real call has.
fn arguments(function: &IrFunction, op: Op) -> Option<usize> {
    let is_intrinsic = function.callee(op).is_some_and(|it| it.starts_with("llvm."));
    let is_call = matches!(function.ir().op_name(op), "call" | "invoke") && !is_intrinsic;
    function.body().effect(op).call().filter(|_| is_call).map(|call| call.arguments.len())
}

fn is_free(function: &IrFunction, op: Op) -> bool {
    let ir = function.ir();
    if let Some(intrinsic) = function.callee(op).and_then(|it| it.strip_prefix("llvm.")) {
        return FREE.iter().any(|free| intrinsic.starts_with(free));
    }
    match (ir.op_name(op), ir.result(op).map(|it| function.body().origin(it))) {
        ("phi" | "alloca" | "ret" | "unreachable" | "extractvalue" | "freeze", _) => true,
        ("br", _) => ir.edges(op).len() == 1,
        // An addressing mode does one index.
        (_, Some(Origin::Offset(offset))) => offset.indices.len() <= 1,
        (_, Some(Origin::Cast(cast, _))) => *cast != Cast::SignExtend,
        _ => false,
    }
}
