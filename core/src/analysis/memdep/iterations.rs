//! The walk for code that need not share LLVM's limits: MLIR and SPIR-V.
//!
//! LLVM's [walk](super::walk) gives up on an address that the function does not compute, which here
//! would be nearly all. This one makes up the addresses that it needs, and goes around each loop
//! twice. The first time it looks at the previous iteration, where `a[i]` is `a[i + step]`, so a
//! match is exact. The second time stands for all earlier ones: `a[i + step + k]`, for any `k > 0`.
//!
//! Above its definition, a value is replaced by a *twin*: some value that it takes at some time,
//! with its range. If the walk comes back into that code, the two are then not taken for one. So
//! above the load of its index, `a[i]` is any element of `a`.

use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};

use super::findings::Findings;
use super::question::Probe;
use super::{Dependence, Dependences, Event, Finding, Obstacle, Question};
use crate::analysis::Body;
use crate::ir::meaning::{Arithmetic, Call, Cast, Index, NoWrap, Offset, Origin, Shape};
use crate::ir::{Block, Value};

/// How many scans one walk may make.
const SCAN_LIMIT: usize = 2000;
/// How many values of one address are looked into.
const PART_LIMIT: usize = 64;

/// The back edge that last changed the address.
#[derive(Clone, Copy)]
struct BackEdge {
    header: Block,
    /// It led to the previous iteration, rather than to all before that one.
    to_previous: bool,
}

/// An edge, taken backwards.
#[derive(Clone, Copy)]
struct Crossing {
    block: Block,
    predecessor: Block,
    kind: CrossingKind,
}

/// The state of translating one address over a crossing.
struct Carry {
    crossing: Crossing,
    /// The twins that it holds already. They stand for other iterations than any that is made now.
    older_twins: Vec<Value>,
    /// How many more of its values are looked into.
    budget: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum CrossingKind {
    /// An edge into a block that heads no loop.
    Forward,
    /// An edge into a loop's header from outside.
    OutOfLoop,
    /// A back edge, taken for the first time.
    PreviousIteration,
    /// A back edge, taken again.
    EarlierIterations,
}

impl Dependences<'_> {
    /// Follows a probe from the top of `start`.
    pub(super) fn walk_iterations(&mut self, probe: Probe, start: Block) -> Vec<Finding> {
        let mut findings = Findings::default();
        let mut visited = FxHashSet::default();
        let mut work = vec![(start, probe.location.pointer, None)];
        while let Some((block, before, taken)) = work.pop() {
            for predecessor in self.body.ir.predecessors(block).rev() {
                let Some((after, taken)) = self.cross(before, taken, block, predecessor) else {
                    continue;
                };
                if !visited.insert((predecessor, after)) {
                    continue;
                }
                if visited.len() > SCAN_LIMIT {
                    let dependence = self.give_up(start, Obstacle::BlockLimit(SCAN_LIMIT));
                    return vec![Finding { block: start, dependence, address: None }];
                }
                if let Some(BackEdge { header, to_previous }) = taken
                    && header == block
                    && after != before
                {
                    self.tell(Event::TookBackEdge { header, to_previous });
                }
                let mut probe = probe;
                probe.location.pointer = after;
                self.tell(Event::Entered(predecessor, Some(after)));
                match self.scan(Question::Location(probe), predecessor, None) {
                    Dependence::NonLocal => work.push((predecessor, after, taken)),
                    dependence => {
                        findings.add(Finding {
                            block: predecessor,
                            dependence,
                            address: Some(after),
                        });
                    }
                }
            }
        }
        findings.into_list()
    }

    /// Follows each argument of a call that touches memory through its arguments alone.
    pub(super) fn walk_arguments(&mut self, call: &Call, start: Block) -> Vec<Finding> {
        let mut findings = Findings::default();
        for (index, argument) in call.arguments.iter().enumerate() {
            let Some(location) = call.location(index) else { continue };
            let question = Question::plain(location, !argument.access.writes());
            self.walk(question, start).into_iter().for_each(|found| findings.add(found));
        }
        findings.into_list()
    }

    /// What `address` is at the end of `predecessor`, unless that edge need not be followed.
    fn cross(
        &mut self,
        address: Value,
        taken: Option<BackEdge>,
        block: Block,
        predecessor: Block,
    ) -> Option<(Value, Option<BackEdge>)> {
        let body = self.body;
        let is_header = body.cfg.loops().headed_by(body.cfg.node(block)?).is_some();
        let of_this_loop = taken.filter(|edge| edge.header == block);
        let kind = match (body.block_dominates(block, predecessor), of_this_loop) {
            _ if !body.is_reachable(predecessor) => return None,
            (false, _) if !is_header => CrossingKind::Forward,
            (false, None) => CrossingKind::OutOfLoop,
            (true, None) => CrossingKind::PreviousIteration,
            (true, Some(edge)) if edge.to_previous => CrossingKind::EarlierIterations,
            // All iterations are covered, and the loop's entry was followed before its back edge.
            _ => return None,
        };
        let crossing = Crossing { block, predecessor, kind };
        let carried = if kind == CrossingKind::EarlierIterations
            && let Some(swept) = self.sweep(address, crossing)
        {
            swept
        } else {
            let older_twins = twins_in(self.body(), address);
            self.carry(address, &mut Carry { crossing, older_twins, budget: PART_LIMIT })
        };
        let taken = match kind {
            _ if carried == address => taken,
            CrossingKind::Forward | CrossingKind::OutOfLoop => taken,
            CrossingKind::PreviousIteration => Some(BackEdge { header: block, to_previous: true }),
            CrossingKind::EarlierIterations => Some(BackEdge { header: block, to_previous: false }),
        };
        Some((carried, taken))
    }

    /// A value on the other side of a crossing.
    fn carry(&mut self, value: Value, carry: &mut Carry) -> Value {
        let Some(left) = carry.budget.checked_sub(1) else { return self.twin(value, carry) };
        carry.budget = left;
        self.state.memo.steps += 1;
        let body = self.body();
        let is_left_behind = body.home(value) == Some(carry.crossing.block);
        if matches!(body.origin(value), Origin::Phi(_)) {
            if !is_left_behind {
                return value;
            }
            return self.incoming(value, carry.crossing).unwrap_or_else(|| self.twin(value, carry));
        }
        let (before, shape) = (body.origin(value).clone(), body.shape(value));
        let mut origin = before.clone();
        let mut carry_part = |part: &mut Value| *part = self.carry(*part, carry);
        match &mut origin {
            Origin::Within(part) if matches!(shape, Shape::Pointer(_)) => carry_part(part),
            Origin::Copy(part) | Origin::Cast(_, part) => carry_part(part),
            Origin::Arithmetic(_, left, right, _) => [left, right].into_iter().for_each(carry_part),
            Origin::Select(test, yes, no) => [test, yes, no].into_iter().for_each(carry_part),
            Origin::Offset(offset) => {
                carry_part(&mut offset.base);
                offset.indices.iter_mut().for_each(|index| carry_part(&mut index.value));
            }
            Origin::Integer(_) => {}
            _ if !is_left_behind => {}
            _ => return self.twin(value, carry),
        }
        match origin {
            Origin::Within(part) if origin != before || is_left_behind => self.twin(part, carry),
            _ if origin == before => value,
            _ => self.state.derived.intern(origin, shape),
        }
    }

    /// The value that a phi takes over a crossing, if there is exactly one.
    fn incoming(&mut self, phi: Value, crossing: Crossing) -> Option<Value> {
        let mut values = self.state.phis.taken(self.body, phi, crossing.predecessor);
        // Two edges from one block may pass different values.
        let only = values.next().filter(|&first| values.all(|other| other == first));
        only.filter(|_| {
            matches!(crossing.kind, CrossingKind::Forward | CrossingKind::PreviousIteration)
        })
    }

    /// `address` in all iterations before this one, if each moves it by the same number of bytes.
    fn sweep(&mut self, address: Value, crossing: Crossing) -> Option<Value> {
        let mut budget = PART_LIMIT;
        let stride = slope(self.body(), address, crossing, &mut budget)?;
        if stride == 0 {
            return None;
        }
        let shape = self.body().shape(address);
        let derived = &mut self.state.derived;
        let any = derived.intern(Origin::Within(address), Shape::Integer(32));
        let widened = Origin::Cast(Cast::ZeroExtend { non_negative: false }, any);
        let mut offset = Offset::new(address, stride);
        offset.indices.push(Index { value: derived.intern(widened, Shape::Integer(64)), stride });
        // The sum does not wrap around, but nor does it stay inside the object.
        offset.no_wrap = NoWrap::SIGNED;
        Some(derived.intern(Origin::Offset(Box::new(offset)), shape))
    }

    fn twin(&mut self, value: Value, carry: &Carry) -> Value {
        if is_twin(self.body(), value) {
            return value;
        }
        let shape = self.body().shape(value);
        let mut twin = self.state.derived.intern(Origin::Within(value), shape);
        // Two indices that shared a twin would cancel each other, or add up.
        while matches!(shape, Shape::Integer(_)) && carry.older_twins.contains(&twin) {
            twin = self.state.derived.intern(Origin::Within(twin), shape);
        }
        twin
    }
}

fn is_twin(body: Body<'_>, value: Value) -> bool {
    !body.has(value) && matches!(body.origin(value), Origin::Within(_))
}

/// The twins that an address is made of.
fn twins_in(body: Body<'_>, address: Value) -> Vec<Value> {
    if body.has(address) {
        return Vec::new();
    }
    let mut parts = vec![address];
    let mut next = 0;
    while let Some(&value) = parts.get(next) {
        next += 1;
        let inner: SmallVec<[Value; 3]> = match *body.origin(value) {
            _ if body.has(value) => continue,
            Origin::Copy(part) | Origin::Cast(_, part) => smallvec![part],
            Origin::Arithmetic(_, left, right, _) => smallvec![left, right],
            Origin::Select(test, yes, no) => smallvec![test, yes, no],
            Origin::Offset(ref offset) => {
                offset.indices.iter().map(|index| index.value).chain([offset.base]).collect()
            }
            _ => continue,
        };
        for part in inner {
            if !parts.contains(&part) {
                parts.push(part);
            }
        }
    }
    parts.retain(|&part| is_twin(body, part));
    parts
}

/// By how much a value grows when its loop's back edge is taken backwards, if that is constant.
fn slope(body: Body<'_>, value: Value, crossing: Crossing, budget: &mut usize) -> Option<i64> {
    *budget = budget.checked_sub(1)?;
    let mut of = |part| slope(body, part, crossing, budget);
    let constant = |part| i64::try_from(body.integer(part)?).ok();
    match *body.origin(value) {
        Origin::Phi(ref incoming) if body.home(value) == Some(crossing.block) => {
            let mut back =
                incoming.iter().filter(|entry| body.block_dominates(crossing.block, entry.0));
            let next = back.next().filter(|_| back.next().is_none())?.1;
            match *body.origin(next) {
                Origin::Arithmetic(Arithmetic::Add, from, step, _) if from == value => {
                    constant(step)
                }
                Origin::Offset(ref step) if step.base == value && step.indices.is_empty() => {
                    Some(step.bytes)
                }
                _ => None,
            }
        }
        Origin::Offset(ref offset) => {
            offset.indices.iter().try_fold(of(offset.base)?, |sum, index| {
                sum.checked_add(of(index.value)?.checked_mul(index.stride)?)
            })
        }
        Origin::Copy(source) => of(source),
        Origin::Arithmetic(Arithmetic::Add, left, right, _) => of(left)?.checked_add(of(right)?),
        Origin::Arithmetic(Arithmetic::Subtract, left, right, _) => {
            of(left)?.checked_sub(of(right)?)
        }
        Origin::Arithmetic(Arithmetic::Multiply, left, right, _)
            if let Some(factor) = constant(right) =>
        {
            of(left)?.checked_mul(factor)
        }
        Origin::Arithmetic(_, left, right, _) => (of(left)? == 0 && of(right)? == 0).then_some(0),
        Origin::Cast(_, source) => of(source).filter(|&slope| slope == 0),
        Origin::Select(test, yes, no) => {
            [test, yes, no].into_iter().all(|part| of(part) == Some(0)).then_some(0)
        }
        Origin::Integer(_) => Some(0),
        // What the header loads, for one, is another value each time.
        _ if body.home(value) == Some(crossing.block) => None,
        _ => Some(0),
    }
}
