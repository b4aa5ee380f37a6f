//! The edges from calls to landing pads, from a function's exception table.
//!
//! In the Itanium ABI's table, each call site is three differences of labels: `start - base`,
//! `end - start`, and `pad - base` or else 0. They are found by that shape, whatever their encoding.

use std::ops::Range;

use super::body::Body;
use super::branches::Transfer;
use super::flow::{Exits, Place};
use super::target::LabelRole;
use super::words::names;
use crate::ir::Condition;
use crate::text::Span;

pub fn add_landing_pads(body: &Body, exits: &mut [Exits]) {
    let mut done = 0;
    for (range, pad) in call_sites(body) {
        let is_llvm = body.labels[range.start].role == LabelRole::Temporary;
        // Call sites never overlap.
        let items = body.labels[range.start].item.max(done)..body.labels[range.end].item;
        done = done.max(items.end);
        let calls: Vec<usize> =
            items.filter(|&it| body.items[it].branch.transfer == Transfer::Call).collect();
        for &call in &calls {
            // A call site starts and ends with a call that may throw.
            let is_outermost = [calls.first(), calls.last()].contains(&Some(&call));
            if is_outermost || if is_llvm { is_invoke(body, call) } else { may_throw(body, call) } {
                exits[call].jumps.push((Place::Label(pad), Condition::Unwind));
            }
        }
    }
}

/// The labels around each run of calls that has a landing pad, and the pad's label.
fn call_sites(body: &Body) -> Vec<(Range<usize>, usize)> {
    let difference = |value: Span| {
        let mut names = names(body.text, value);
        let pair = (names.next()?, names.next()?);
        value.of(body.text).contains('-').then_some(pair)
    };
    let site = |values: &[(Span, Span)]| {
        let (start, _) = difference(values[0].1)?;
        let (end, from) = difference(values[1].1)?;
        let (pad, _) = difference(values[2].1)?;
        let (start, end, pad) = (body.label(start)?, body.label(end)?, body.label(pad)?);
        let has_base = body.label(from) == Some(start) && start != pad;
        let is_length = difference(values[2].1).is_some_and(|it| body.label(it.1) == Some(end));
        (has_base && !is_length).then_some((start..end, pad))
    };
    let mut sites: Vec<_> = body.exception_values.windows(3).filter_map(site).collect();
    sites.sort_by_key(|site| site.0.start);
    sites
}

/// LLVM merges call sites that have one pad, over the calls between them that cannot throw. But it
/// leaves a label on each side of a call that can, in the call's own block.
pub fn is_invoke(body: &Body, call: usize) -> bool {
    let first_after = body.labels.partition_point(|label| label.item <= call);
    let (before, after) = body.labels.split_at(first_after);
    let is_plain = |items: Range<usize>| {
        body.items[items].iter().all(|item| item.branch.transfer == Transfer::Next)
    };
    let is_relevant = |role: LabelRole| role == LabelRole::Temporary || role.starts_block();
    let opening = before.iter().rev().find(|label| is_relevant(label.role));
    let closing = after.iter().find(|label| {
        !label.role.starts_block() && label.item == body.items.len() || is_relevant(label.role)
    });
    opening.is_some_and(|it| it.role == LabelRole::Temporary && is_plain(it.item..call))
        && closing.is_some_and(|it| !it.role.starts_block() && is_plain(call + 1..it.item))
}

/// GCC merges call sites in the same way, and leaves no sign. But destructors and these functions of
/// the runtime do not throw.
fn may_throw(body: &Body, call: usize) -> bool {
    let Some(callee) = body.callee(call) else { return true };
    let name = callee.of(body.text).trim_start_matches('_');
    let never = [
        "memcpy",
        "memmove",
        "memset",
        "memcmp",
        "strlen",
        "free",
        "cxa_begin_catch",
        "cxa_allocate_exception",
        "cxa_free_exception",
    ];
    let is_destructor =
        name.starts_with("ZN") && ["D0Ev", "D1Ev", "D2Ev"].iter().any(|it| name.ends_with(it));
    !(never.contains(&name)
        || is_destructor
        || name.starts_with("ZdlPv")
        || name.starts_with("ZdaPv"))
}
