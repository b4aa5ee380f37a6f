//! Capture tracking: whether, and from where on, others may know the address of a local object.
//!
//! Until its address escapes, an object can be reached only through the pointers that this function
//! computes from it: no call can touch it, and no loaded pointer can point to it.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::{Aliasing, Escape, Memo, Timing};
use crate::analysis::Body;
use crate::ir::meaning::{Call, Captures, Cast, Effect, ModRef, Origin};
use crate::ir::{Op, Value};

/// An object with more uses than this is taken to have escaped.
const MAX_USES: usize = 100;

/// All the escapes of one object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Leak {
    how: Escape,
    /// The last operation that comes before them all.
    from: Op,
    /// What others can then do to the object.
    allows: ModRef,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Escapes {
    leaks: FxHashMap<Value, Option<Leak>>,
    /// Whether an operation may follow a leak's first.
    follows: FxHashMap<(Op, Op), bool>,
}

impl Memo {
    /// Whether, after an edit, every object still escapes as it was found to.
    pub fn escapes_still_hold(&mut self, body: Body<'_>) -> bool {
        self.escapes.follows.clear();
        self.escapes.leaks.iter().all(|(&object, known)| *known == leak_of(body, object))
    }
}

impl Aliasing<'_> {
    /// If the local `object` may have escaped before `op` runs, or `as_it_runs`: how, and what that
    /// lets others do to it.
    pub(super) fn escaped(
        &mut self,
        object: Value,
        op: Option<Op>,
        as_it_runs: bool,
    ) -> Option<(Escape, ModRef)> {
        let (body, escapes) = (self.body, &mut self.memo.escapes);
        let leak = (*escapes.leaks.entry(object).or_insert_with(|| leak_of(body, object)))?;
        let by_then = match op.filter(|_| self.timing == Timing::Before) {
            Some(op) if op != leak.from || !as_it_runs => *escapes
                .follows
                .entry((leak.from, op))
                .or_insert_with(|| body.may_follow(leak.from, op)),
            _ => true,
        };
        by_then.then_some((leak.how, leak.allows))
    }
}

fn leak_of(body: Body<'_>, object: Value) -> Option<Leak> {
    let ir = body.ir;
    let mut pointers: SmallVec<[Value; 8]> = smallvec![object];
    let (mut followed, mut uses) = (0, 0);
    let mut leak: Option<Leak> = None;
    while let Some(&pointer) = pointers.get(followed) {
        followed += 1;
        for op in ir.uses(pointer).map(|place| ir.user(place)) {
            uses += 1;
            if uses > MAX_USES {
                let from = ir.ops(*body.cfg.blocks().first()?).next()?;
                return Some(Leak { how: Escape::TooManyUses, from, allows: ModRef::all() });
            }
            let captures = captures(body, op, pointer);
            if !captures.elsewhere.is_empty() {
                let here = Leak { how: Escape::At(op), from: op, allows: captures.elsewhere };
                leak = Some(leak.map_or(here, |leak| merge(body, leak, here)));
            }
            let mut copies = passed_on(body, op, pointer);
            // What has escaped here anyway needs no following through the result.
            copies
                .extend(ir.result(op).filter(|_| !captures.elsewhere.contains(captures.in_result)));
            for copy in copies {
                if !pointers.contains(&copy) {
                    pointers.push(copy);
                }
            }
        }
    }
    leak
}

/// The block arguments that `op` hands `pointer` to.
fn passed_on(body: Body<'_>, op: Op, pointer: Value) -> SmallVec<[Value; 2]> {
    let ir = body.ir;
    let pairs = ir
        .edges(op)
        .iter()
        .flat_map(|&edge| ir.edge_arguments(edge).zip(ir.arguments(ir.target(edge))));
    pairs.filter(|&(passed, _)| passed == pointer).map(|(_, &argument)| argument).collect()
}

/// What becomes of `pointer` in an operation that uses it.
fn captures(body: Body<'_>, op: Op, pointer: Value) -> Captures {
    let leaks = Captures { in_result: ModRef::empty(), ..Captures::ANYWHERE };
    match body.effect(op) {
        Effect::Call(call) => captured_by_call(call, pointer),
        Effect::Return => Captures::NEVER,
        effect if let Some(access) = effect.access() => {
            // An address that the access only implies is based on the pointer that it takes.
            let address = access.location.pointer;
            let is_implied = body.defining_op(address) == Some(op);
            let only_accesses = (address == pointer || is_implied)
                && access.stored != Some(pointer)
                && !access.volatile;
            if only_accesses { Captures::NEVER } else { leaks }
        }
        // What an operation hands to its regions is not followed.
        Effect::None if !body.ir.regions(op).is_empty() => leaks,
        Effect::None => match body.ir.result(op).map(|result| body.origin(result)) {
            Some(Origin::Compare(..)) => Captures::NEVER,
            Some(
                Origin::Offset(_)
                | Origin::Within(_)
                | Origin::Copy(_)
                | Origin::Cast(Cast::Pointer, _)
                | Origin::Select(..)
                | Origin::Phi(_),
            ) => Captures::IN_RESULT,
            _ if body.ir.operands(op).all(|operand| operand != pointer) => Captures::NEVER,
            _ => leaks,
        },
        _ => leaks,
    }
}

fn captured_by_call(call: &Call, pointer: Value) -> Captures {
    let mut all = Captures::NEVER;
    for argument in call.arguments.iter().filter(|argument| argument.value == pointer) {
        all.in_result |= argument.captures.in_result;
        all.elsewhere |= if call.volatile { ModRef::all() } else { argument.captures.elsewhere };
    }
    all
}

fn merge(body: Body<'_>, a: Leak, b: Leak) -> Leak {
    let allows = a.allows | b.allows;
    let is_reachable =
        |leak: Leak| body.ir.block_of(leak.from).is_some_and(|block| body.is_reachable(block));
    if !is_reachable(b) || a.from == b.from || body.dominates(a.from, b.from) {
        return Leak { allows, ..a };
    }
    if !is_reachable(a) || body.dominates(b.from, a.from) {
        return Leak { allows, ..b };
    }
    let fork = || {
        let node =
            body.cfg.dominators().nearest_common(body.node_of(a.from)?, body.node_of(b.from)?)?;
        body.ir.terminator(body.cfg.block(node))
    };
    Leak { from: fork().unwrap_or(a.from), allows, ..a }
}
