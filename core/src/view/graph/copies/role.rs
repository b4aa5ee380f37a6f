//! The loops that LLVM's vectoriser and unroller make of one.
//!
//! The vectoriser leaves a chain: the vector body, perhaps a narrower one, and the loop that it was
//! given. It marks them all as vectorised, so that it does not come to them again. The unroller
//! puts a loop for the odd iterations before or after the one that it unrolls.

use rustc_hash::FxHashMap;

use super::NaturalLoop;
use super::width::width;
use crate::graph::LoopId;
use crate::ir::meaning::{Arithmetic, Origin};
use crate::ir::{Lanes, LoopNote, SourcePosition, Value};

const NO_UNROLLING: &str = "llvm.loop.unroll.disable";
const NO_RUN_TIME_UNROLLING: &str = "llvm.loop.unroll.runtime.disable";

/// What a loop does for the one that was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    VectorBody(Lanes),
    VectorRemainder(Lanes),
    /// The vectoriser's main loop, with several iterations in one and no vectors.
    Interleaved,
    /// The vectoriser's input, after its main loop. The unroller may have repeated its body.
    ScalarRemainder(Option<u32>),
    /// The same, where the main loop never leads to it.
    ScalarFallback,
    /// Its body is repeated so many times.
    Unrolled(u32),
    UnrollRemainder,
}

/// A loop's role, and the main loop of those that share its iterations. That may be itself.
#[derive(Clone, Copy)]
pub(super) struct Part {
    pub role: Option<Role>,
    pub leader: LoopId,
}

/// One for each of a region's loops.
pub(super) fn parts(loops: &[NaturalLoop]) -> Vec<Part> {
    let mut parts = Vec::from_iter((0..loops.len()).map(|leader| Part { role: None, leader }));
    if loops.iter().all(|natural| natural.note().is_none()) {
        return parts;
    }
    let mut before = vec![Vec::new(); loops.len()];
    for natural in loops {
        natural.next_loops().into_iter().for_each(|next| before[next].push(natural.id));
    }
    let cfg = loops[0].cfg;
    let in_order = cfg.graph().reverse_postorder().into_iter();
    let in_order = Vec::from_iter(in_order.filter_map(|node| cfg.loops().headed_by(node)));
    let remainders = Vec::from_iter(loops.iter().filter_map(|&it| unrolling(it, loops, &before)));
    for unrolling in &remainders {
        parts[unrolling.remainder].role = Some(Role::UnrollRemainder);
    }
    for &id in in_order.iter().filter(|&&id| loops[id].has(LoopNote::VECTORIZED)) {
        // A remainder of unrolling may stand between the vector body and the scalar loop.
        let is_between = |&&earlier: &&LoopId| parts[earlier].role == Some(Role::UnrollRemainder);
        let further = before[id].iter().filter(is_between).flat_map(|&earlier| &before[earlier]);
        let earlier = Vec::from_iter(before[id].iter().chain(further).copied());
        join_vectorized(loops, id, &earlier, &mut parts);
    }
    find_fallbacks(loops, &mut parts);
    for Unrolling { remainder, unrolled, factor } in remainders {
        let Some(unrolled) = unrolled else { continue };
        parts[remainder].leader = parts[unrolled].leader;
        match &mut parts[unrolled].role {
            Some(Role::ScalarRemainder(times)) => *times = Some(factor),
            role @ None => *role = Some(Role::Unrolled(factor)),
            Some(_) => {}
        }
    }
    parts
}

/// Gives a loop of the vectoriser's its role. The `earlier` ones, which lead to it, have theirs.
fn join_vectorized(loops: &[NaturalLoop], id: LoopId, earlier: &[LoopId], parts: &mut [Part]) {
    let natural = loops[id];
    let starts_afresh = natural.counters().any(|it| it.starts_at_zero && it.step != Some(1));
    let is_open_chain = |&&other: &&LoopId| match parts[other].role {
        Some(Role::VectorBody(_) | Role::VectorRemainder(_)) => true,
        None | Some(Role::Interleaved) => is_interleaved(loops[other]),
        Some(_) => false,
    };
    let is_same_loop = |&&other: &&LoopId| start(loops[other]) == start(natural);
    let previous = earlier.iter().filter(is_open_chain).find(is_same_loop).copied();
    let leader = previous.map_or(id, |previous| parts[previous].leader);
    parts[id] = match width(natural) {
        Some(lanes) if starts_afresh => Part { role: Some(Role::VectorBody(lanes)), leader: id },
        Some(lanes) if natural.has(NO_RUN_TIME_UNROLLING) && previous.is_some() => {
            Part { role: Some(Role::VectorRemainder(lanes)), leader }
        }
        _ if previous.is_none() || is_interleaved(natural) => return,
        _ => Part { role: Some(Role::ScalarRemainder(None)), leader },
    };
    let lanes = &natural.function.notes().lanes;
    if parts[leader].role.is_none() && !loops[leader].own_ops().any(|op| lanes.contains_key(&op)) {
        parts[leader].role = Some(Role::Interleaved);
    }
}

/// A scalar loop of the vectoriser's that no vector body leads to belongs to the one at its place.
fn find_fallbacks(loops: &[NaturalLoop], parts: &mut [Part]) {
    let is_body = |id: &LoopId| matches!(parts[*id].role, Some(Role::VectorBody(_)));
    let mut bodies = FxHashMap::<_, Vec<LoopId>>::default();
    for id in (0..loops.len()).filter(is_body) {
        bodies.entry(start(loops[id])).or_default().push(id);
    }
    for natural in loops.iter().filter(|it| it.has(LoopNote::VECTORIZED)) {
        if let Some(&[leader]) = bodies.get(&start(*natural)).map(Vec::as_slice)
            && parts[natural.id].role.is_none()
            && !start(*natural).is_empty()
            && natural.counters().any(|counter| counter.starts_at_zero)
            && is_alternative(*natural, loops[leader])
        {
            parts[natural.id] = Part { role: Some(Role::ScalarFallback), leader };
        }
    }
}

/// Whether one branch enters either loop, with no other loop on the way.
fn is_alternative(one: NaturalLoop, other: NaturalLoop) -> bool {
    let (dominators, loops) = (one.cfg.dominators(), one.cfg.loops());
    let fork = dominators.nearest_common(one.header(), other.header());
    fork.is_some_and(|fork| loops.innermost(fork) == loops.parent(one.id))
        && !one.next_loops().contains(&other.id)
        && !other.next_loops().contains(&one.id)
}

fn start<'a>(natural: NaturalLoop<'a>) -> &'a [SourcePosition] {
    natural.note().map_or(&[], |note| &note.start)
}

fn is_interleaved(natural: NaturalLoop) -> bool {
    natural.has(LoopNote::VECTORIZED)
        && natural.counters().any(|it| it.starts_at_zero && it.step.is_some_and(|step| step > 1))
}

/// One unrolling of a loop whose number of iterations is known only at run time.
struct Unrolling {
    remainder: LoopId,
    unrolled: Option<LoopId>,
    factor: u32,
}

/// The unrolling whose remainder a loop is. Such a loop counts up to `n % factor`, and all that
/// its identifier says is that it is not to be unrolled.
fn unrolling(
    natural: NaturalLoop,
    loops: &[NaturalLoop],
    before: &[Vec<LoopId>],
) -> Option<Unrolling> {
    let note = natural.note()?;
    if !note.start.is_empty() || note.properties != [NO_UNROLLING] {
        return None;
    }
    let latch = natural.latches().next()?;
    let condition = natural.function.ir().operands(latch).next()?;
    let &Origin::Compare(_, left, right) = natural.origin(condition) else { return None };
    let factor = modulus(natural, right).or_else(|| modulus(natural, left))?;

    let is_partner = |&other: &LoopId| {
        let mut latches = loops[other].latches();
        let is_vector = loops[other].has(LoopNote::VECTORIZED) && width(loops[other]).is_some();
        let is_main = is_vector || is_interleaved(loops[other]);
        !is_main && latches.any(|theirs| natural.positions(theirs) == natural.positions(latch))
    };
    let next = natural.next_loops().into_iter().filter(|&next| loops[next].resumes(natural));
    let previous = before[natural.id].iter().copied().filter(|&it| natural.resumes(loops[it]));
    let partners = Vec::from_iter(next.chain(previous).filter(is_partner));
    let unrolled = if let [only] = partners[..] { Some(only) } else { None };
    Some(Unrolling { remainder: natural.id, unrolled, factor })
}

/// The `k` of a value that is `n % k`.
fn modulus(natural: NaturalLoop, value: Value) -> Option<u32> {
    let uncast = if let Origin::Cast(_, inner) = *natural.origin(value) { inner } else { value };
    let &Origin::Arithmetic(operation, _, right, _) = natural.origin(uncast) else { return None };
    let &Origin::Integer(constant) = natural.origin(right) else { return None };
    let constant = u32::try_from(constant).ok()?;
    match operation {
        Arithmetic::And => constant.checked_add(1)?.checked_next_power_of_two(),
        Arithmetic::RemainderUnsigned => Some(constant),
        _ => None,
    }
}
