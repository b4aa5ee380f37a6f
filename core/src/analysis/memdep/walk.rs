//! Going on from a block into its predecessors, until every path has ended.
//!
//! Each block is visited once, with one address. A block that would need two ends the path.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::findings::Findings;
use super::question::Probe;
use super::translate::Address;
use super::{Dependence, Dependences, Event, Finding, Obstacle, Question};
use crate::analysis::{Body, Cfg};
use crate::ir::meaning::{Access, Call, Effect};
use crate::ir::{Block, Op, Value};

/// How many blocks are visited with one address.
const BLOCK_LIMIT: usize = 200;
/// With more findings than this, the whole answer is unknown.
const FINDING_LIMIT: usize = 100;
/// How often an address is translated along one path. LLVM has no such limit, but a larger stack.
const TRANSLATION_LIMIT: usize = 200;

type Blocks = SmallVec<[Block; 16]>;

struct Walk {
    probe: Probe,
    findings: Vec<Finding>,
    translations: usize,
}

/// The blocks that a walk has visited. One table serves every walk, since making it costs more than
/// most walks do.
#[derive(Clone, Debug, Default)]
pub(super) struct Visits {
    /// The number of the walk at hand, from 1.
    walk: u64,
    /// The last walk that visited each block, and its address there, if it had one.
    latest: SecondaryMap<Block, (u64, Option<Value>)>,
}

impl Visits {
    /// Marks blocks as visited, and adds those that were not yet to `new`. If one has been visited
    /// with another address, marks none.
    fn claim(
        &mut self,
        blocks: impl Iterator<Item = (Block, Option<Value>)>,
        new: &mut Blocks,
    ) -> Result<(), Obstacle> {
        let first = new.len();
        for (block, address) in blocks {
            let latest = &mut self.latest[block];
            if latest.0 != self.walk {
                *latest = (self.walk, address);
                new.push(block);
            } else if latest.1 != address {
                self.release(new, first);
                return Err(Obstacle::TwoAddresses(block));
            }
        }
        Ok(())
    }

    /// Marks a block as visited with no address, and says whether it was not yet.
    fn visit(&mut self, block: Block) -> bool {
        std::mem::replace(&mut self.latest[block], (self.walk, None)).0 != self.walk
    }

    /// Takes back the claims from the place `first` on.
    fn release(&mut self, claimed: &mut Blocks, first: usize) {
        for block in claimed.drain(first..) {
            self.latest[block] = Default::default();
        }
    }
}

/// What a call asks in the predecessors of a block.
pub(super) struct CallQuestions {
    call: Op,
    /// The blocks that define its arguments. LLVM's walk takes no notice of them.
    argument_blocks: FxHashSet<Block>,
}

impl CallQuestions {
    pub fn new(body: Body<'_>, op: Op, call: &Call) -> Self {
        let mut argument_blocks = FxHashSet::default();
        if !body.meaning.mirrors_llvm {
            argument_blocks.extend(call.arguments.iter().filter_map(|it| body.home(it.value)));
        }
        Self { call: op, argument_blocks }
    }

    /// The question above `block`, given the one that was asked in it.
    pub fn above(&self, block: Block, asked: Question) -> Question {
        if self.argument_blocks.contains(&block) {
            Question::CallAboveArguments(self.call)
        } else {
            asked
        }
    }
}

/// The last edge of the text comes first, as in LLVM. The order decides which path ends where a
/// limit is reached.
fn predecessors(cfg: &Cfg, block: Block) -> impl ExactSizeIterator<Item = Block> {
    let nodes = cfg.node(block).map_or(&[][..], |node| cfg.graph().predecessors(node));
    nodes.iter().rev().map(|&node| cfg.block(node))
}

impl Dependences<'_> {
    /// A call has no address to translate, and no limit but that of each scan. LLVM takes its
    /// arguments to be the same in every iteration, and leaves it to GVN to see that they are not.
    pub(super) fn walk_for_call(&mut self, op: Op, call: &Call, start: Block) -> Vec<Finding> {
        let body = self.body;
        let questions = CallQuestions::new(body, op, call);
        let above = |block, asked| {
            let question = questions.above(block, asked);
            predecessors(body.cfg, block).map(move |predecessor| (predecessor, question))
        };
        let mut work: Vec<_> = above(start, Question::Call(op)).collect();
        let (mut asked_above, mut findings) = (FxHashSet::default(), Findings::default());
        self.state.visits.walk += 1;
        let own_number = self.state.cache.number(Question::Call(op));
        while let Some((block, question)) = work.pop() {
            self.state.memo.steps += 1;
            let (number, is_new) = match question {
                Question::Call(_) => (own_number, self.state.visits.visit(block)),
                _ => (self.state.cache.number(question), asked_above.insert(block)),
            };
            if !is_new {
                continue;
            }
            self.tell(Event::Entered(block, None));
            match self.scan_numbered(&question, (number, block, None)) {
                Dependence::NonLocal => work.extend(above(block, question)),
                dependence => findings.add(Finding { block, dependence, address: None }),
            }
        }
        findings.into_list()
    }

    pub(super) fn walk_for_access(
        &mut self,
        op: Op,
        access: &Access,
        block: Block,
    ) -> Vec<Finding> {
        let address = Some(access.location.pointer);
        if let Some(leader) = self.group_leader(op) {
            let block = self.body.ir.block_of(leader).unwrap_or(block);
            return vec![Finding { block, dependence: self.stop_at_leader(leader), address }];
        }
        let is_followed = access.is_unordered()
            || matches!(self.body.effect(op), Effect::Advance(_))
            || !self.body.meaning.mirrors_llvm && !access.volatile;
        match Question::of(self.body, op) {
            Some(question) if is_followed => self.walk(question, block),
            _ => {
                vec![Finding { block, dependence: self.give_up(block, Obstacle::Ordered), address }]
            }
        }
    }

    /// Follows a question about a location from the top of `block`.
    pub(super) fn walk(&mut self, question: Question, block: Block) -> Vec<Finding> {
        let Question::Location(probe) = question else { return Vec::new() };
        if !self.body.meaning.mirrors_llvm {
            return self.walk_iterations(probe, block);
        }
        self.state.visits.walk += 1;
        let mut walk = Walk { probe, findings: Vec::new(), translations: 0 };
        let pointer = probe.location.pointer;
        match self.follow(&mut walk, &Address::Input(pointer), block, false) {
            Ok(()) => walk.findings,
            Err(obstacle) => vec![Finding {
                block,
                dependence: self.give_up(block, obstacle),
                address: Some(pointer),
            }],
        }
    }

    /// Follows one address back from `start`, as far as it stays the same.
    fn follow(
        &mut self,
        walk: &mut Walk,
        address: &Address,
        start: Block,
        scans_start: bool,
    ) -> Result<(), Obstacle> {
        let pointer = address.value();
        let mut probe = walk.probe;
        probe.location.pointer = pointer;
        let question = Question::Location(probe);
        let number = self.state.cache.number(question);
        let mut work = Blocks::from_slice(&[start]);
        let (mut budget, mut scans) = (BLOCK_LIMIT, scans_start);
        while let Some(block) = work.pop() {
            if walk.findings.len() > FINDING_LIMIT {
                return Err(Obstacle::FindingLimit(FINDING_LIMIT));
            }
            if scans {
                self.tell(Event::Entered(block, Some(pointer)));
                let dependence = self.scan_numbered(&question, (number, block, None));
                if dependence != Dependence::NonLocal && self.body.is_reachable(block) {
                    walk.findings.push(Finding { block, dependence, address: Some(pointer) });
                    continue;
                }
            }
            self.state.memo.steps += predecessors(self.body.cfg, block).len();
            let went_on = if address.is_computed_in(self.body(), block) {
                self.translate_and_follow(walk, address, block)
            } else {
                self.claim_predecessors(pointer, block, &mut budget, &mut work)
            };
            match went_on {
                Ok(()) => scans = true,
                Err(obstacle) if !scans => return Err(obstacle),
                Err(obstacle) => {
                    let dependence = self.give_up(block, obstacle);
                    walk.findings.push(Finding { block, dependence, address: Some(pointer) });
                }
            }
        }
        Ok(())
    }

    fn claim_predecessors(
        &mut self,
        pointer: Value,
        block: Block,
        budget: &mut usize,
        work: &mut Blocks,
    ) -> Result<(), Obstacle> {
        let blocks = predecessors(self.body.cfg, block).map(|each| (each, Some(pointer)));
        let first = work.len();
        self.state.visits.claim(blocks, work)?;
        let Some(left) = budget.checked_sub(work.len() - first) else {
            self.state.visits.release(work, first);
            return Err(Obstacle::BlockLimit(BLOCK_LIMIT));
        };
        *budget = left;
        Ok(())
    }

    /// Follows into each predecessor of `block` what `address` is there.
    fn translate_and_follow(
        &mut self,
        walk: &mut Walk,
        address: &Address,
        block: Block,
    ) -> Result<(), Obstacle> {
        let before = address.value();
        if !address.can_be_translated(self.body()) {
            return Err(Obstacle::Untranslatable(before));
        }
        if walk.translations == TRANSLATION_LIMIT {
            return Err(Obstacle::TranslationLimit(TRANSLATION_LIMIT));
        }
        let translations: SmallVec<[_; 4]> = predecessors(self.body.cfg, block)
            .map(|each| (each, self.translate(address, block, each)))
            .collect();
        let value = |translated: &Option<Address>| translated.as_ref().map(Address::value);
        let blocks = translations.iter().map(|(each, translated)| (*each, value(translated)));
        let mut new = Blocks::new();
        self.state.visits.claim(blocks, &mut new)?;
        let mut new = new.into_iter().peekable();
        walk.translations += 1;
        for (to, translated) in
            translations.iter().filter(|(each, _)| new.next_if_eq(each).is_some())
        {
            let followed =
                translated.as_ref().ok_or(Obstacle::Unavailable(before)).and_then(|translated| {
                    if translated.value() != before {
                        self.tell(Event::Translated {
                            from: block,
                            to: *to,
                            before,
                            after: translated.value(),
                        });
                    }
                    self.follow(walk, translated, *to, true)
                });
            if let Err(obstacle) = followed {
                let dependence = self.give_up(*to, obstacle);
                walk.findings.push(Finding { block: *to, dependence, address: value(translated) });
            }
        }
        walk.translations -= 1;
        Ok(())
    }
}
