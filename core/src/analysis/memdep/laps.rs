//! The walk for structured code, whose addresses are implied by indices and are no values.
//!
//! LLVM's [walk](super::walk) gives up on an address that the function does not compute, which here
//! would be nearly all. This one makes up the addresses that it needs, and goes around each loop
//! twice. On the first lap it looks at the iteration just before, where `a[i]` is `a[i + step]`,
//! so a match is exact. The second stands for all earlier ones: `a[i + step + k]`, for any `k > 0`.
//!
//! Above its definition, a value is replaced by a *twin*: some value that it takes at some time,
//! with its range. If the walk comes back into that code, the two are then not taken for one.

use rustc_hash::FxHashSet;

use super::question::Probe;
use super::{Dependence, Dependences, Event, Finding, Obstacle, Question};
use crate::analysis::Body;
use crate::ir::meaning::{Arithmetic, Call, Cast, Index, NoWrap, Offset, Origin, Shape};
use crate::ir::{Block, Value};

/// How many scans one walk may make.
const SCAN_LIMIT: usize = 2000;
/// How many values of one address are looked into.
const PART_LIMIT: usize = 64;

/// The header whose back edge last changed the address, and how many times it has.
type Laps = Option<(Block, u8)>;

/// An edge, taken backwards.
#[derive(Clone, Copy)]
struct Crossing {
    block: Block,
    predecessor: Block,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Forward,
    OutOfLoop,
    FirstLap,
    SecondLap,
}

impl Dependences<'_> {
    /// Follows a probe from the top of `start`.
    pub(super) fn walk_in_laps(&mut self, probe: Probe, start: Block) -> Vec<Finding> {
        let mut findings: Vec<Finding> = Vec::new();
        let mut visited = FxHashSet::default();
        let mut work = vec![(start, probe.location.pointer, None)];
        while let Some((block, before, laps)) = work.pop() {
            for predecessor in self.body.ir.predecessors(block).rev() {
                let Some((after, laps)) = self.cross(before, laps, block, predecessor) else {
                    continue;
                };
                if !visited.insert((predecessor, after)) {
                    continue;
                }
                if visited.len() > SCAN_LIMIT {
                    let dependence = self.give_up(start, Obstacle::BlockLimit(SCAN_LIMIT));
                    return vec![Finding { block: start, dependence, address: None }];
                }
                if let Some((_, lap)) = laps.filter(|laps| laps.0 == block && after != before) {
                    self.tell(Event::Lapped { header: block, first: lap == 1 });
                }
                let mut probe = probe;
                probe.location.pointer = after;
                self.tell(Event::Entered(predecessor, Some(after)));
                match self.scan(Question::Location(probe), predecessor, None) {
                    Dependence::NonLocal => work.push((predecessor, after, laps)),
                    dependence => {
                        add(
                            &mut findings,
                            Finding { block: predecessor, dependence, address: Some(after) },
                        );
                    }
                }
            }
        }
        findings
    }

    /// Follows each argument of a call that touches memory through its arguments alone.
    pub(super) fn walk_arguments_in_laps(&mut self, call: &Call, start: Block) -> Vec<Finding> {
        let mut findings = Vec::new();
        for (index, argument) in call.arguments.iter().enumerate() {
            let Some(location) = call.location(index) else { continue };
            let question = Question::plain(location, !argument.access.writes());
            self.walk(question, start).into_iter().for_each(|found| add(&mut findings, found));
        }
        findings
    }

    /// What `address` is at the end of `predecessor`, unless that way has nothing new to show.
    fn cross(
        &mut self,
        address: Value,
        laps: Laps,
        block: Block,
        predecessor: Block,
    ) -> Option<(Value, Laps)> {
        let body = self.body;
        let is_header = body.cfg.loops().headed_by(body.cfg.node(block)?).is_some();
        let lap = laps.filter(|laps| laps.0 == block).map_or(0, |laps| laps.1);
        let kind = match (body.block_dominates(block, predecessor), lap) {
            _ if !body.is_reachable(predecessor) => return None,
            (false, _) if !is_header => Kind::Forward,
            (false, 0) => Kind::OutOfLoop,
            (true, 0) => Kind::FirstLap,
            (true, 1) => Kind::SecondLap,
            // It is one address on every lap, and it has left the loop before the first.
            _ => return None,
        };
        let crossing = Crossing { block, predecessor, kind };
        let swept = (kind == Kind::SecondLap).then(|| self.sweep(address, crossing)).flatten();
        let carried = swept.unwrap_or_else(|| self.carry(address, crossing, &mut { PART_LIMIT }));
        let has_lapped = carried != address && matches!(kind, Kind::FirstLap | Kind::SecondLap);
        Some((carried, if has_lapped { Some((block, lap + 1)) } else { laps }))
    }

    /// A value on the other side of a crossing.
    fn carry(&mut self, value: Value, crossing: Crossing, budget: &mut usize) -> Value {
        let Some(left) = budget.checked_sub(1) else { return self.twin(value) };
        *budget = left;
        let body = self.body();
        let (before, shape) = (body.origin(value).clone(), body.shape(value));
        let is_left_behind = body.home(value) == Some(crossing.block);
        let mut origin = before.clone();
        let mut carry = |part: &mut Value| *part = self.carry(*part, crossing, budget);
        match &mut origin {
            Origin::Within(part) if matches!(shape, Shape::Pointer(_)) => carry(part),
            Origin::Copy(part) | Origin::Cast(_, part) => carry(part),
            Origin::Arithmetic(_, left, right, _) => [left, right].into_iter().for_each(carry),
            Origin::Offset(offset) => {
                carry(&mut offset.base);
                offset.indices.iter_mut().for_each(|index| carry(&mut index.value));
            }
            Origin::Integer(_) => {}
            _ if !is_left_behind => {}
            Origin::Phi(incoming) => return self.carry_phi(value, incoming, crossing),
            _ => return self.twin(value),
        }
        match origin {
            Origin::Within(part) if origin != before || is_left_behind => self.twin(part),
            _ if origin == before => value,
            _ => self.state.derived.intern(origin, shape),
        }
    }

    fn carry_phi(&mut self, phi: Value, incoming: &[(Block, Value)], crossing: Crossing) -> Value {
        let mut given =
            incoming.iter().filter(|entry| entry.0 == crossing.predecessor).map(|entry| entry.1);
        // Two edges from one block may pass different values.
        let only = given.next().filter(|&first| given.all(|other| other == first));
        match (only, crossing.kind) {
            (Some(value), Kind::Forward | Kind::FirstLap) => value,
            _ => self.twin(phi),
        }
    }

    /// `address` in all iterations before this one, if each moves it by the same number of bytes.
    fn sweep(&mut self, address: Value, crossing: Crossing) -> Option<Value> {
        let stride = slope(self.body(), address, crossing, &mut { PART_LIMIT })?;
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

    fn twin(&mut self, value: Value) -> Value {
        let body = self.body();
        let (shape, is_twin) = (body.shape(value), matches!(body.origin(value), Origin::Within(_)));
        if is_twin && !body.has(value) {
            value
        } else {
            self.state.derived.intern(Origin::Within(value), shape)
        }
    }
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
        _ => Some(0),
    }
}

/// Adds a finding, unless another lap has ended at the same place.
fn add(findings: &mut Vec<Finding>, new: Finding) {
    let is_same =
        |old: &Finding| (old.block, old.dependence.op()) == (new.block, new.dependence.op());
    if !findings.iter().any(is_same) {
        findings.push(new);
    }
}
