//! Invariant groups, in which C++ compilers put the accesses to a vtable pointer.
//!
//! All accesses in the group that go through one pointer see one value. So a load depends on the
//! nearest that dominates it, whatever lies between.

use rustc_hash::FxHashMap;

use super::{Dependence, Dependences, Event, Question, Why};
use crate::analysis::Body;
use crate::ir::meaning::Effect;
use crate::ir::{Block, Definition, Op, Value};

/// How many casts of a pointer are looked through.
const MAX_CASTS: usize = 64;

/// For each load in a group, its *leader*: the nearest access of that group that dominates it.
#[derive(Clone, Debug)]
pub(super) struct Leaders(FxHashMap<Op, Op>);

impl Leaders {
    /// Goes down the dominator tree once, with a stack of the accesses through each pointer.
    fn new(body: Body<'_>) -> Self {
        let dominators = body.cfg.dominators();
        let unreachable = body.cfg.graph().nodes().filter(|&node| !dominators.is_reachable(node));
        let nodes = dominators.preorder().iter().copied().chain(unreachable);
        let mut stacks: FxHashMap<Value, Vec<Op>> = FxHashMap::default();
        let mut leaders = FxHashMap::default();
        for op in nodes.flat_map(|node| body.ir.ops(body.cfg.block(node))) {
            let Some(access) = body.effect(op).access().filter(|it| it.grouped) else { continue };
            if let Some(pointer) = group_pointer(body, access.location.pointer)
                && let Some(stack) = stacks.get_mut(&pointer)
            {
                while stack.pop_if(|above| !body.dominates(*above, op)).is_some() {}
                leaders.extend(stack.last().map(|&leader| (op, leader)));
            }
            stacks.entry(access.location.pointer).or_default().push(op);
        }
        Self(leaders)
    }
}

/// The pointer that names the group of an access through `pointer`. A constant names none.
fn group_pointer(body: Body<'_>, pointer: Value) -> Option<Value> {
    // A call that returns its argument starts a new group; a cast does not.
    let is_cast =
        |pointer| body.defining_op(pointer).is_some_and(|op| body.effect(op).call().is_none());
    let spellings = std::iter::successors(Some(pointer), |&each| {
        body.same_address(each).filter(|_| is_cast(each))
    });
    spellings.take(MAX_CASTS).last().filter(|&first| body.definition(first) != Definition::Outside)
}

impl Dependences<'_> {
    /// Scans above `op` in its block, unless its group has a better answer.
    pub(super) fn scan_with_groups(
        &mut self,
        question: Question,
        op: Op,
        block: Block,
    ) -> Dependence {
        let Some(leader) = self.group_leader(op) else {
            return self.scan(question, block, Some(op));
        };
        if self.body.ir.block_of(leader) == Some(block) {
            return self.stop_at_leader(leader);
        }
        let story = self.story.take();
        let has_local_def = matches!(self.scan(question, block, Some(op)), Dependence::Def(_));
        self.story = story;
        if has_local_def { self.scan(question, block, Some(op)) } else { Dependence::NonLocal }
    }

    pub(super) fn stop_at_leader(&mut self, leader: Op) -> Dependence {
        self.tell(Event::Stopped(leader, Dependence::Def(leader), Why::Grouped));
        Dependence::Def(leader)
    }

    /// The nearest access of `load`'s group that dominates it.
    pub(super) fn group_leader(&mut self, load: Op) -> Option<Op> {
        let body = self.body;
        if !matches!(body.effect(load), Effect::Load(access) if access.grouped) {
            return None;
        }
        self.state.leaders.get_or_insert_with(|| Leaders::new(body)).0.get(&load).copied()
    }
}
