//! Memory dependence: which earlier operation does this one depend on through memory?
//!
//! The answer is the one that LLVM 21's `MemoryDependenceAnalysis` gives, which is what GVN sees.
//! From the operation, a scan goes up its block, asking [alias analysis](super::alias) about each
//! operation until one stops it. If none does, a walk goes on into every predecessor, and
//! translates the address where it passes a phi. Each path gives one [`Finding`].
//!
//! Other formats have no reason to share LLVM's limits. Their scans are longer, and their walk goes
//! back through a loop's iterations, with addresses that the function need not compute.
//!
//! Nothing is computed until it is asked for, and each scan is remembered. A remembered
//! answer is always the answer that a fresh analysis would give.

mod budget;
mod cache;
mod candidates;
mod dependents;
mod findings;
mod groups;
mod hoisting;
mod iterations;
mod phis;
mod question;
mod scan;
mod story;
mod translate;
mod walk;
mod widening;

use self::cache::Cache;
pub use self::cache::Invalidated;
use self::candidates::Candidates;
pub use self::dependents::Dependents;
use self::groups::Leaders;
pub use self::hoisting::LoopWriters;
use self::phis::Phis;
pub use self::question::Question;
pub use self::story::{Event, Obstacle, Why};
use self::walk::Visits;
use super::Body;
use super::alias::{Aliasing, Memo, Switches, Timing};
use super::body::Derived;
use crate::ir::meaning::{Call, Effect, Location};
use crate::ir::{Block, Op, Value};

/// What a scan of one block found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dependence {
    /// This operation gives the memory its value, or has the same value, or allocates it. For a
    /// write, it may also be a read that has to come first.
    Def(Op),
    /// This operation may touch the memory, in a way that is not known exactly.
    Clobber(Op),
    /// Nothing in the block: the answer is in its predecessors.
    NonLocal,
    /// Nothing in the function: the answer is in its caller.
    NonFuncLocal,
    /// The analysis gave up.
    Unknown,
}

impl Dependence {
    /// The operation that is depended on.
    pub fn op(self) -> Option<Op> {
        match self {
            Self::Def(op) | Self::Clobber(op) => Some(op),
            Self::NonLocal | Self::NonFuncLocal | Self::Unknown => None,
        }
    }
}

/// Where one path back from an operation ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Finding {
    /// The block that it ends in.
    pub block: Block,
    /// What it ends at.
    pub dependence: Dependence,
    /// What the address is in that block. A call has none, nor has a failed translation.
    pub address: Option<Value>,
}

/// All that an operation depends on.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Answer {
    /// The scan of its own block settled it.
    pub local: bool,
    /// One finding if it is local, or else one for each path.
    pub findings: Vec<Finding>,
}

/// What the analysis remembers of one body. It borrows nothing, so the body can be edited.
#[derive(Clone, Debug, Default)]
pub struct MemoryDependence {
    memo: Memo,
    derived: Derived,
    phis: Phis,
    /// The leaders in invariant groups, once one has been needed.
    leaders: Option<Leaders>,
    cache: Cache,
    candidates: Candidates,
    visits: Visits,
}

impl MemoryDependence {
    /// An analysis that knows nothing yet, and uses these alias analyses.
    pub fn new(switches: Switches) -> Self {
        Self { memo: Memo::new(switches), ..Self::default() }
    }

    /// The alias analyses that it uses.
    pub fn switches(&self) -> Switches {
        self.memo.switches
    }

    /// The analysis of `body`. It must be given the same body each time, or be told of the edits.
    pub fn on<'a>(&'a mut self, body: Body<'a>) -> Dependences<'a> {
        Dependences { body, state: self, story: None }
    }
}

/// The analysis, together with its body.
pub struct Dependences<'a> {
    body: Body<'a>,
    state: &'a mut MemoryDependence,
    /// What has happened so far, if it is being recorded.
    story: Option<Vec<Event>>,
}

impl Dependences<'_> {
    /// The body, with the addresses that phi translation has added to it.
    pub fn body(&self) -> Body<'_> {
        self.body.with(&self.state.derived)
    }

    /// The alias analysis that the scans use.
    pub fn aliasing(&mut self, timing: Timing) -> Aliasing<'_> {
        Aliasing::new(self.body.with(&self.state.derived), &mut self.state.memo, timing)
    }

    /// The reachable operations that may read or write memory, in order.
    pub fn queries(body: Body<'_>) -> impl Iterator<Item = Op> {
        let blocks = body.cfg.blocks().iter().filter(move |&&block| body.is_reachable(block));
        blocks
            .flat_map(move |&block| body.ir.ops(block))
            .filter(move |&op| body.effect(op).touches_memory())
    }

    /// What `op` depends on within its own block.
    pub fn local(&mut self, op: Op) -> Dependence {
        let Some(block) = self.body.ir.block_of(op) else { return Dependence::Unknown };
        match Question::of(self.body, op) {
            Some(question) => self.scan_with_groups(question, op, block),
            None if self.body.ir.previous_op(op).is_none() => self.past_top(block),
            None => self.give_up(block, Obstacle::NoLocation),
        }
    }

    /// What `op` depends on, within its block or beyond it.
    pub fn of(&mut self, op: Op) -> Answer {
        let Some(block) = self.body.ir.block_of(op) else { return Answer::default() };
        let effect = self.body.effect(op);
        let dependence = self.local(op);
        let findings = match effect {
            _ if dependence != Dependence::NonLocal => None,
            Effect::Call(call) if self.follows_arguments(call) => {
                Some(self.walk_arguments(call, block))
            }
            Effect::Call(call) => Some(self.walk_for_call(op, call, block)),
            Effect::Load(access) | Effect::Store(access) | Effect::Advance(access) => {
                Some(self.walk_for_access(op, access, block))
            }
            _ => None,
        };
        let address = effect.access().map(|access| access.location.pointer);
        Answer {
            local: findings.is_none(),
            findings: findings.unwrap_or_else(|| vec![Finding { block, dependence, address }]),
        }
    }

    /// What a read, or a write, of any location would depend on if it stood just before `point`.
    pub fn of_location(&mut self, location: Location, reads: bool, point: Op) -> Answer {
        let Some(block) = self.body.ir.block_of(point) else { return Answer::default() };
        let question = Question::plain(location, reads);
        match self.scan(question, block, Some(point)) {
            Dependence::NonLocal => Answer { local: false, findings: self.walk(question, block) },
            dependence => Answer {
                local: true,
                findings: vec![Finding { block, dependence, address: Some(location.pointer) }],
            },
        }
    }

    /// The same as [`Self::of`], with each step on the way. Nothing is taken from the cache.
    pub fn explain(&mut self, op: Op) -> (Answer, Vec<Event>) {
        self.story = Some(Vec::new());
        let answer = self.of(op);
        (answer, self.story.take().unwrap_or_default())
    }

    /// Whether a call is followed out of its block as one access for each of its arguments.
    fn follows_arguments(&self, call: &Call) -> bool {
        self.body.meaning.structured && call.footprint.elsewhere().is_empty()
    }

    fn tell(&mut self, event: Event) {
        if let Some(story) = &mut self.story {
            story.push(event);
        }
    }

    fn give_up(&mut self, block: Block, obstacle: Obstacle) -> Dependence {
        self.tell(Event::GaveUp(block, obstacle));
        Dependence::Unknown
    }

    fn past_top(&mut self, block: Block) -> Dependence {
        self.tell(Event::ReachedTop(block));
        let is_entry = self.body.cfg.blocks().first() == Some(&block);
        if is_entry { Dependence::NonFuncLocal } else { Dependence::NonLocal }
    }
}
