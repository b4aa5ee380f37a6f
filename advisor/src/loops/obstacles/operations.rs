//! The operations that have no vector form.

use cutaway_core::advice::Sentence;
use cutaway_core::ir::Op;
use cutaway_core::ir::meaning::Effect;
use cutaway_core::sentence;

use super::{Facts, Obstacle};
use crate::checks::is_failure;
use crate::loops::copies::LoopCopy;
use crate::names::callee_name;
use crate::remarks::Record;

/// The functions of `<math.h>` that may set `errno`, without their `f` or `l`.
const SETTING_ERRNO: &str = "acos acosh asin asinh atan atan2 atanh cos cosh exp exp2 exp10 expm1 \
    fmod hypot ldexp log log10 log1p log2 lrint lround llrint llround pow sin sinh sqrt tan tanh";

pub fn find<'a>(facts: &Facts, records: impl Iterator<Item = &'a Record>) -> Vec<Obstacle> {
    let copy = facts.copy;
    // The remarks name only the first, and some only the loop.
    let named = Vec::from_iter(records.flat_map(|record| copy.ops_at(record)));
    let mut ops = Vec::from_iter(copy.ir.ops());
    ops.sort_by_key(|op| !named.contains(op));
    let mut found = Vec::from_iter(ops.into_iter().filter_map(|op| explain(copy, op)).take(2));
    if found.is_empty() && copy.record("NoCFGForSelect").is_some() {
        let reason = "A vector loop runs both sides of each branch, and one side here does \
            something that cannot be masked off.";
        found.push(Obstacle::new("its branches cannot be removed", "It branches", reason.into()));
    }
    found
}

/// Whether an operation is a call of a mathematical function that may set `errno`.
pub fn sets_errno(copy: &LoopCopy, op: Op) -> bool {
    let is_mathematical = |name: &str| {
        SETTING_ERRNO.split(' ').any(|it| ["", "f", "l"].map(Some).contains(&name.strip_prefix(it)))
    };
    copy.function().callee(op).is_some_and(is_mathematical) && copy.writes(op)
}

/// Whether an operation is a call that only reads memory, with the same arguments in each iteration.
pub fn is_repeated(copy: &LoopCopy, op: Op) -> bool {
    let effect = copy.function().body().effect(op);
    let is_fixed = copy.function().ir().operands(op).all(|it| copy.ir.definition(it).is_none());
    is_real_call(copy, op) && effect.touches_memory() && !copy.writes(op) && is_fixed
}

pub fn has_opaque_call(copy: &LoopCopy) -> bool {
    copy.ir.ops().any(|op| is_real_call(copy, op) && !sets_errno(copy, op))
}

/// Most intrinsics are only operations that are written as calls.
fn is_real_call(copy: &LoopCopy, op: Op) -> bool {
    let is_operation =
        |symbol: &str| symbol.starts_with("llvm.") && !symbol.starts_with("llvm.mem");
    copy.function().body().effect(op).call().is_some()
        && !copy.function().callee(op).is_some_and(is_operation)
}

fn explain(copy: &LoopCopy, op: Op) -> Option<Obstacle> {
    let function = copy.function();
    match function.body().effect(op) {
        Effect::Call(_) if is_real_call(copy, op) => Some(call(copy, op)),
        Effect::Load(access) | Effect::Store(access) | Effect::Update(access)
            if !access.is_unordered() =>
        {
            let (this, kind) =
                (copy.names.access(op), if access.volatile { "volatile" } else { "atomic" });
            let reason = sentence![
                &this,
                " is ",
                kind,
                ", so each access has to happen on its own and in order."
            ];
            let summary = sentence![this, " is ", kind].capitalized();
            Some(Obstacle::new(format!("an access is {kind}"), summary, reason.capitalized()))
        }
        _ if function.ir().op_name(op) == "switch"
            && copy.record("LoopContainsUnsupportedSwitch").is_some() =>
        {
            let leaves = function.ir().edges(op).iter().map(|&edge| function.ir().target(edge));
            let mut leaves = leaves.filter(|&to| !copy.ir.contains(to));
            let line = function.frame(op).map(|it| copy.names.syntax.sources.line(it.point));
            let place = line.map(|line| format!(" on line {line}")).unwrap_or_default();
            let reason = format!(
                "The choice among several cases{place} may leave the loop, which a vector loop cannot do."
            );
            let obstacle = Obstacle::new(
                "one of its cases leaves it",
                "A case leaves the loop",
                reason.into(),
            );
            leaves.any(|to| !is_failure(function, to)).then_some(obstacle)
        }
        _ => None,
    }
}

fn call(copy: &LoopCopy, op: Op) -> Obstacle {
    let symbol = copy.function().callee(op);
    let name = symbol.map(callee_name);

    let callee = name.map_or("a function through a pointer".into(), Sentence::code);
    if sets_errno(copy, op) {
        let errno = Sentence::code("errno");
        let reason = sentence![
            copy.names.call(op),
            " has to set ",
            &errno,
            " if its argument is out of range, so it \
             stays a call of the library for each element.",
        ];
        let cause = sentence![callee, " may set ", errno];
        return Obstacle::new(&cause, &cause, reason.capitalized());
    }
    if let Some(writer) =
        copy.ir.ops().find(|&it| copy.writes(it)).filter(|_| is_repeated(copy, op))
    {
        let (call, writer) = (copy.names.call(op), copy.names.writer(writer));
        let again = " is made again on every iteration, because ";
        let reason = sentence![call, again, writer, " may change what it reads."];
        let cause = sentence!["it calls ", callee, " again and again"];
        return Obstacle::new(&cause, cause.clone().capitalized(), reason.capitalized());
    }
    if copy.function().code().op_text(op).contains(" asm ") {
        let reason = "It holds inline assembly, which LLVM cannot look into.";
        return Obstacle::new("it holds assembly", "It holds assembly", reason.into());
    }
    let is_here =
        symbol.is_some_and(|it| copy.names.syntax.functions().any(|own| own.symbol() == it));
    let why = if is_here { " was not inlined, and" } else { "" };
    let reason = sentence![
        copy.names.call(op),
        why,
        " has no vector form: it has to be made once for each iteration."
    ];
    Obstacle::new(
        sentence!["it calls ", &callee],
        sentence!["It calls ", callee],
        reason.capitalized(),
    )
}
