//! Invariant groups, in which C++ compilers put the accesses to a vtable pointer.
//!
//! All accesses in the group that go through one pointer see one value. So a load depends on the
//! nearest that dominates it, whatever lies between.

use super::{Dependence, Dependences, Event, Question, Why};
use crate::ir::meaning::Effect;
use crate::ir::{Block, Definition, Op};

/// How many operations above a load are tried first.
const NEARBY: usize = 32;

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
        let Effect::Load(access) = body.effect(load) else { return None };
        if !access.grouped {
            return None;
        }
        // A call that returns its argument starts a new group; a cast does not.
        let is_cast =
            |pointer| body.defining_op(pointer).is_some_and(|op| body.effect(op).call().is_none());
        let spellings = std::iter::successors(Some(access.location.pointer), |&each| {
            body.same_address(each).filter(|_| is_cast(each))
        });
        let pointer = spellings
            .take(64)
            .last()
            .filter(|&pointer| body.definition(pointer) != Definition::Outside)?;
        let is_member = |&op: &Op| {
            body.effect(op)
                .access()
                .is_some_and(|access| access.grouped && access.location.pointer == pointer)
        };
        // It is usually just above, which spares a look at every use of the pointer.
        let above = std::iter::successors(body.ir.previous_op(load), |&op| body.ir.previous_op(op));
        if let Some(near) = above.take(NEARBY).find(is_member) {
            return Some(near);
        }
        let users = body.ir.uses(pointer).map(|place| body.ir.user(place));
        users
            .inspect(|_| self.state.memo.steps += 1)
            .filter(is_member)
            .filter(|&op| body.dominates(op, load))
            .reduce(|a, b| if body.dominates(a, b) { b } else { a })
    }
}
