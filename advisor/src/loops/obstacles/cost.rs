//! Loops that could be vectorised, where LLVM judges that it does not pay.

use cutaway_core::advice::Sentence;
use cutaway_core::formats::llvm::scev::Scev;
use cutaway_core::ir::{Op, Value};
use cutaway_core::sentence;

use super::{Facts, Obstacle};
use crate::loops::copies::LoopCopy;

pub fn size() -> Obstacle {
    let reason = "A vector loop would need a run-time check or a scalar loop for the last elements. \
        LLVM adds neither where it optimises for size, or where the loop runs only a few times.";
    Obstacle::new("the code would grow", "The code would grow", reason.into())
}

/// The cost model gives no reasons. What is named here is what vectors are known to do slowly.
pub fn speed(facts: &Facts) -> Obstacle {
    let copy = facts.copy;
    let divides = |op| ["sdiv", "udiv", "srem", "urem"].contains(&copy.function().ir().op_name(op));
    let division = copy.ir.ops().any(divides).then(|| "it divides integers".into());
    let mut slow = Vec::from_iter(copy.accesses().filter_map(|(op, at)| scattered(copy, op, at)));
    if copy.ir.ops().any(|op| copy.function().code().op_text(op).contains("x86_fp80")) {
        slow = vec![sentence!["no vector instruction takes a ", Sentence::code("long double")]];
    }
    slow.dedup();
    slow.truncate(2);
    slow.extend(division);
    let details = match slow.is_empty() {
        true => Sentence::default(),
        false => sentence![" What vectors do slowly here is that ", Sentence::list(slow), "."],
    };
    let verdict =
        "It could be vectorised, but LLVM's cost model expects no gain on this processor.";
    Obstacle::new(
        "that would be no faster",
        "Vectors would be no faster",
        sentence![verdict, details],
    )
}

/// Says so if an access is not of the element next to that of the iteration before.
fn scattered(copy: &LoopCopy, op: Op, address: Value) -> Option<Sentence> {
    let size = copy.function().body().effect(op).access()?.location.size.upper_bound()?;
    copy.ir.definition(address).and(copy.formula(address))?;
    let how = match copy.affine(address) {
        Some((_, Scev::Constant(step))) if step.unsigned_abs() == size.into() => return None,
        Some((_, Scev::Constant(step))) => format!(" jumps by {} bytes", step.unsigned_abs()),
        Some(_) => " jumps by a step that is not a constant".into(),
        None => " is scattered".into(),
    };
    Some(sentence![copy.names.access(op), how])
}
