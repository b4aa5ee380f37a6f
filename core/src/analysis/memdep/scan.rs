//! Going up one block, operation by operation, until something stops the scan.

use super::candidates::Point;
use super::question::{Probe, location_of};
use super::{Dependence, Dependences, Event, Obstacle, Question, Why};
use crate::analysis::Body;
use crate::analysis::alias::{Alias, Aliasing, Cause, Memo, Timing, Touch};
use crate::ir::meaning::{
    Access, Call, Effect, Location, ObjectKind, Ordering, Origin, Role, Size,
};
use crate::ir::{Block, Op};

/// LLVM's scan gives up at this operation, counting those that do not touch memory too.
const LLVM_SCAN_LIMIT: usize = 100;
/// The same for other formats. It only keeps the work on a huge block from growing quadratically.
const SCAN_LIMIT: usize = 2000;

/// What a scan does at an operation that may affect it.
enum ScanStep {
    Pass(Why),
    Def(Why),
    Clobber(Why),
}

impl Dependences<'_> {
    /// Scans `block` from above `start`, or from its end, and remembers nothing.
    pub(super) fn scan_uncached(
        &mut self,
        question: &Question,
        block: Block,
        start: Option<Op>,
    ) -> Dependence {
        let start = self.state.candidates.point(self.body, block, start);
        self.scan_from(question, block, start, None)
    }

    /// Scans up `block` from the point `start`. All from `last_passed` down is known to be of no
    /// concern.
    pub(super) fn scan_from(
        &mut self,
        question: &Question,
        block: Block,
        start: Point,
        last_passed: Option<Op>,
    ) -> Dependence {
        let (body, candidates) = (self.body.with(&self.state.derived), &self.state.candidates);
        let limit = if body.meaning.mirrors_llvm { LLVM_SCAN_LIMIT } else { SCAN_LIMIT };
        let mut judge = Judge::new(body, &mut self.state.memo, *question, self.story.is_some());
        let mut point = last_passed.map_or(start, |op| candidates.above(op));
        while let Some(op) = point.candidate.expand() {
            point = candidates.above(op);
            let count = (start.depth - point.depth) as usize;
            if count >= limit {
                break;
            }
            self.state.cache.examined += 1;
            let step = judge.step(question, op, limit - count);
            let (dependence, why) = match step {
                None => continue,
                Some(ScanStep::Pass(why)) => {
                    if let Some(story) = &mut self.story {
                        story.push(Event::Passed(op, why));
                    }
                    continue;
                }
                Some(ScanStep::Def(why)) => (Dependence::Def(op), why),
                Some(ScanStep::Clobber(why)) => (Dependence::Clobber(op), why),
            };
            self.tell(Event::Stopped(op, dependence, why));
            return dependence;
        }
        if start.depth as usize >= limit {
            return self.give_up(block, Obstacle::ScanLimit(limit));
        }
        self.past_top(block)
    }

    /// Whether a scan with this question goes past `op`, wherever it started.
    pub(super) fn passes(&mut self, question: Question, op: Op) -> bool {
        self.state.cache.examined += 1;
        let mut judge = Judge::new(self.body, &mut self.state.memo, question, false);
        matches!(judge.step(&question, op, 0), None | Some(ScanStep::Pass(_)))
    }
}

struct Judge<'a> {
    body: Body<'a>,
    aliasing: Aliasing<'a>,
    /// Whether the reasons for passing an operation are wanted.
    explains: bool,
}

impl<'a> Judge<'a> {
    fn new(body: Body<'a>, memo: &'a mut Memo, question: Question, explains: bool) -> Self {
        let aliasing = match question {
            Question::Location(_) => Aliasing::new(body, memo, Timing::Before),
            Question::Call(_) => Aliasing::new(body, memo, Timing::Ever),
            Question::CallAboveArguments(_) => {
                Aliasing::new(body, memo, Timing::Ever).across_iterations()
            }
        };
        Self { body, aliasing, explains }
    }

    /// What a scan does at `op`, if it may look at `budget` more operations.
    fn step(&mut self, question: &Question, op: Op, budget: usize) -> Option<ScanStep> {
        match question {
            Question::Location(probe) => self.for_location(probe, op, budget),
            Question::Call(call) => self.for_call(*call, op, true),
            Question::CallAboveArguments(call) => self.for_call(*call, op, false),
        }
    }

    /// What `op` means for an access that comes after it. `None` if it has no bearing on memory.
    fn for_location(&mut self, probe: &Probe, op: Op, budget: usize) -> Option<ScanStep> {
        let effect = self.body.effect(op);
        match effect {
            Effect::Load(load) => return Some(self.load(probe, op, load)),
            Effect::Store(store) => return Some(self.store(probe, op, store, budget)),
            Effect::Call(call) if let Some(step) = self.marker(probe, call) => return Some(step),
            _ => {}
        }
        if let Some(why) = self.makes_address(probe, op) {
            return Some(ScanStep::Def(why));
        }
        Some(match effect {
            _ if !effect.touches_memory() => return None,
            _ if probe.invariant => ScanStep::Pass(Why::Invariant),
            Effect::Fence(Ordering::Release) if probe.reads => ScanStep::Pass(Why::ReleaseFence),
            _ => match self.aliasing.touch(op, &probe.location) {
                touch if touch.access.is_empty() => ScanStep::Pass(Why::Touches(touch)),
                touch if probe.reads && !touch.access.writes() => ScanStep::Pass(Why::BothRead),
                touch => ScanStep::Clobber(Why::Touches(touch)),
            },
        })
    }

    fn load(&mut self, probe: &Probe, op: Op, load: &Access) -> ScanStep {
        if load.volatile && probe.volatile {
            return ScanStep::Clobber(Why::Volatile);
        }
        let is_plain = probe.ordering == Ordering::Plain && !probe.volatile;
        let weak = if is_plain { Ordering::Monotonic } else { Ordering::Unordered };
        if load.ordering > weak
            && self.aliasing.unordered_space(op, probe.location.pointer).is_none()
        {
            return ScanStep::Clobber(Why::Atomic(load.ordering));
        }
        // One read stops at another only if they are sure to overlap.
        let pointers = [load.location.pointer, probe.location.pointer];
        if probe.reads && !self.explains && self.aliasing.have_different_starts(pointers) {
            return ScanStep::Pass(Why::BothRead);
        }
        let verdict = self.aliasing.alias(&load.location, &probe.location);
        let why = Why::Access(verdict);
        match verdict.alias {
            Alias::No => ScanStep::Pass(why),
            Alias::Must if probe.reads && self.supplies(load, probe) => defines(probe, why),
            // One load's value can be extracted from the other's.
            Alias::Partial if probe.reads && verdict.nested => ScanStep::Clobber(why),
            _ if probe.reads => ScanStep::Pass(Why::BothRead),
            _ if !self.aliasing.possible(&load.location).writes() => {
                ScanStep::Pass(Why::ReadsConstant)
            }
            _ => defines(probe, why),
        }
    }

    fn store(&mut self, probe: &Probe, op: Op, store: &Access, budget: usize) -> ScanStep {
        let is_ordered = !store.is_unordered() && store.ordering != Ordering::Plain;
        if is_ordered && (probe.volatile || probe.ordering > Ordering::Unordered) {
            return ScanStep::Clobber(Why::Atomic(store.ordering));
        }
        if store.volatile && probe.volatile {
            return ScanStep::Clobber(Why::Volatile);
        }
        let verdict = match self.aliasing.touch(op, &probe.location) {
            Touch { cause: Cause::Access(verdict), .. } => verdict,
            touch if touch.access.is_empty() => return ScanStep::Pass(Why::Touches(touch)),
            _ => self.aliasing.alias(&store.location, &probe.location),
        };
        match verdict.alias {
            Alias::No => ScanStep::Pass(Why::Access(verdict)),
            Alias::Must if self.supplies(store, probe) => defines(probe, Why::Access(verdict)),
            _ if probe.invariant => ScanStep::Pass(Why::Invariant),
            Alias::Must => ScanStep::Clobber(Why::Partly),
            _ if let Some(load) = self.writes_back(probe, op, store, budget) => {
                ScanStep::Pass(Why::WritesBack(load))
            }
            _ => ScanStep::Clobber(Why::Access(verdict)),
        }
    }

    /// Whether an access that starts at the probe's address settles what is there. LLVM says so
    /// whatever the two sizes are, and leaves it to GVN to compare them.
    fn supplies(&self, access: &Access, probe: &Probe) -> bool {
        let (has, wanted) = (access.location.size, probe.location.size);
        let covers =
            has == wanted || wanted.upper_bound().is_some_and(|it| it <= has.lower_bound());
        access.is_whole() && (covers || self.body.meaning.mirrors_llvm)
    }

    /// If the store writes what a load has just read from the location, that load. Then it
    /// either misses the location or, both being aligned, leaves it as it was.
    fn writes_back(&mut self, probe: &Probe, op: Op, store: &Access, budget: usize) -> Option<Op> {
        let ir = self.body.ir;
        let size = probe
            .location
            .size
            .upper_bound()
            .filter(|_| store.location.size == probe.location.size)?;
        let source = self
            .body
            .defining_op(store.stored?)
            .filter(|&source| ir.block_of(source) == ir.block_of(op))?;
        let Effect::Load(load) = self.body.effect(source) else { return None };
        let mut between = std::iter::successors(Some(source), |&each| ir.next_op(each))
            .take_while(|&each| each != op)
            .enumerate();
        let is_harmless = u64::from(probe.align.min(store.align)) >= size
            && self.aliasing.alias(&load.location, &probe.location).alias == Alias::Must
            && between.all(|(count, each)| {
                count < budget && !self.aliasing.touch(each, &probe.location).access.writes()
            });
        is_harmless.then_some(source)
    }

    /// A call that starts a lifetime, or that is a load or a store of some lanes.
    fn marker(&mut self, probe: &Probe, call: &Call) -> Option<ScanStep> {
        match call.role {
            Role::LifetimeStart(index) => {
                let object = Location::new(call.location(index.into())?.pointer, Size::Onward);
                let is_it = self.aliasing.alias(&object, &probe.location).alias == Alias::Must;
                Some(if is_it {
                    ScanStep::Def(Why::StartsLifetime)
                } else {
                    ScanStep::Pass(Why::OtherLifetime)
                })
            }
            Role::MaskedLoad(index) | Role::MaskedStore(index) => {
                let verdict = self.aliasing.alias(&call.location(index.into())?, &probe.location);
                Some(match (verdict.alias, call.role) {
                    (Alias::Must, _) => ScanStep::Def(Why::Access(verdict)),
                    (Alias::No, _) | (_, Role::MaskedLoad(_)) => {
                        ScanStep::Pass(Why::Access(verdict))
                    }
                    _ => ScanStep::Clobber(Why::Access(verdict)),
                })
            }
            _ => None,
        }
    }

    /// Whether `op` allocates the probe's object, or selects its address.
    fn makes_address(&mut self, probe: &Probe, op: Op) -> Option<Why> {
        let result = self.body.ir.result(op)?;
        match self.body.origin(result) {
            Origin::Object(object) if object.is_on_stack() || object.kind == ObjectKind::Heap => {
                let root = self.aliasing.root(probe.location.pointer);
                let [a, b] = [result, root].map(|pointer| Location::new(pointer, Size::Exact(1)));
                (root == result || self.aliasing.alias(&a, &b).alias == Alias::Must)
                    .then_some(Why::Allocates)
            }
            Origin::Select(..)
                if result == probe.location.pointer && self.body.meaning.mirrors_llvm =>
            {
                Some(Why::ChoosesAddress)
            }
            _ => None,
        }
    }

    /// What `op` means for a call that comes after it. With `same_values`, the names of the call's
    /// arguments stand for the same values in both places.
    fn for_call(&mut self, asker: Op, op: Op, same_values: bool) -> Option<ScanStep> {
        let effect = self.body.effect(op);
        if !effect.touches_memory() {
            return None;
        }
        let call = self.body.effect(asker).call()?;
        let touch = match (location_of(effect), effect) {
            (Some(location), _) => self.aliasing.touch(asker, &location),
            (None, Effect::Call(other)) => {
                let touch = self.aliasing.conflict((asker, call), (op, other));
                if touch.access.is_empty()
                    && let Some(step) = self.unconflicting_call(call, other, same_values)
                {
                    return Some(step);
                }
                touch
            }
            (None, Effect::Fence(_)) if let Some(touch) = self.aliasing.spares(op, call) => touch,
            // An atomic that says what it orders is, for all other memory, only an access.
            (None, _)
                if let Some(access) = effect.access().filter(|access| !access.volatile)
                    && self.body.meaning.ordered_spaces.contains_key(&op)
                    && (access.ordering == Ordering::Monotonic
                        || self.aliasing.spares(op, call).is_some()) =>
            {
                self.aliasing.touch(asker, &access.location)
            }
            (None, _) => return Some(ScanStep::Clobber(why_opaque(effect))),
        };
        Some(if touch.access.is_empty() {
            ScanStep::Pass(Why::Conflicts(touch))
        } else {
            ScanStep::Clobber(Why::Conflicts(touch))
        })
    }

    /// What `earlier` means for `call`, if anything, though neither writes what the other touches.
    fn unconflicting_call(
        &self,
        call: &Call,
        earlier: &Call,
        same_values: bool,
    ) -> Option<ScanStep> {
        if call.volatile && earlier.volatile && !self.body.meaning.mirrors_llvm {
            return Some(ScanStep::Clobber(Why::Volatile));
        }
        let is_repeat = !earlier.footprint.any().writes()
            && (call.callee, call.form, &call.arguments)
                == (earlier.callee, earlier.form, &earlier.arguments);
        if !is_repeat {
            None
        } else if call.unrepeatable {
            Some(ScanStep::Clobber(Why::Unrepeatable))
        } else if same_values {
            Some(ScanStep::Def(Why::SameCall))
        } else {
            Some(ScanStep::Pass(Why::OtherArguments))
        }
    }
}

/// The step at an access that is a def, unless another invocation can write in between.
fn defines(probe: &Probe, why: Why) -> ScanStep {
    if probe.coherent { ScanStep::Clobber(Why::Coherent) } else { ScanStep::Def(why) }
}

/// Why no call is moved above an operation that has no one location.
fn why_opaque(effect: &Effect) -> Why {
    let cause = match effect {
        _ if let Some(access) = effect.access() => {
            return if access.ordering == Ordering::Plain {
                Why::Volatile
            } else {
                Why::Atomic(access.ordering)
            };
        }
        Effect::Fence(ordering) => Cause::Orders(*ordering),
        Effect::Handler => Cause::Handler,
        _ => Cause::NotUnderstood,
    };
    Why::Touches(Touch { access: effect.mod_ref(), cause })
}
