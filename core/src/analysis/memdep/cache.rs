//! Remembered scans, and keeping them true through edits.
//!
//! An entry is the outcome of one [`Question`] from one starting point. A reverse map leads from
//! each operation to the entries that stopped at it. When that operation is erased, those entries
//! turn dirty: all that they passed is still passed, so they go on from where they stopped. Most
//! functions are never edited, so entries are filed in that map only when an edit comes.

use rustc_hash::FxHashMap;

use super::{Dependence, Dependences, MemoryDependence, Question};
use crate::analysis::Body;
use crate::ir::meaning::Effect;
use crate::ir::{Block, Ir, Meaning, Op, Value};

/// A question's number in the cache, the block that is scanned, and the operation that the scan
/// starts above, if it does not start at the end.
type Key = (u32, Block, Option<Op>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Entry {
    Clean(Dependence),
    /// All from this operation down to the start has been passed.
    Dirty(Option<Op>),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Cache {
    questions: Vec<Question>,
    numbers: FxHashMap<Question, u32>,
    entries: FxHashMap<Key, Entry>,
    /// The entries that the two maps below do not know of yet. Before the first edit that is all of
    /// them, and no list is kept.
    unfiled: Option<Vec<Key>>,
    /// The entries that stopped at each operation, or will resume there.
    waiting_on: FxHashMap<Op, Vec<Key>>,
    /// The entries that any edit of their block may change.
    fragile: FxHashMap<Block, Vec<Key>>,
    /// How many operations scans have looked at.
    pub examined: usize,
}

/// What an edit did to the remembered answers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Invalidated {
    /// These scans, each of one block, will go on from where they stopped.
    Dirty(Vec<(Question, Block)>),
    /// The edit changed what alias analysis knows, so nothing is remembered.
    Everything,
}

impl Cache {
    pub fn number(&mut self, question: Question) -> u32 {
        *self.numbers.entry(question).or_insert_with(|| {
            self.questions.push(question);
            self.questions.len() as u32 - 1
        })
    }

    /// Starts the tables at the size that they usually reach in a function of so many blocks.
    fn make_room(&mut self, blocks: usize) {
        if self.entries.capacity() == 0 {
            self.numbers.reserve(2 * blocks);
            self.entries.reserve(8 * blocks);
        }
    }

    /// Forgets all scans, if there are more than `most`. No walk may be in progress.
    pub fn clear_if_over(&mut self, most: usize) {
        if self.entries.len() > most {
            self.questions.clear();
            self.numbers.clear();
            self.entries.clear();
            self.unfiled = None;
            self.waiting_on.clear();
            self.fragile.clear();
        }
    }

    fn file(&mut self, body: Body<'_>, key: Key) {
        let Some(&Entry::Clean(dependence)) = self.entries.get(&key) else { return };
        if let Some(op) = dependence.op() {
            self.waiting_on.entry(op).or_default().push(key);
        }
        // A shorter block may fit the scan limit, and a store may turn out only to write back.
        let stores_a_load = |op| {
            let source = body.effect(op).access().and_then(|store| body.defining_op(store.stored?));
            source.is_some_and(|source| matches!(body.effect(source), Effect::Load(_)))
        };
        match dependence {
            Dependence::Clobber(op) if stores_a_load(op) => {
                self.fragile.entry(key.1).or_default().push(key)
            }
            Dependence::Unknown => self.fragile.entry(key.1).or_default().push(key),
            _ => {}
        }
    }
}

impl Dependences<'_> {
    /// Scans `block` from above `start`, or from its end.
    pub(super) fn scan(
        &mut self,
        question: Question,
        block: Block,
        start: Option<Op>,
    ) -> Dependence {
        self.state.cache.make_room(self.body.cfg.blocks().len());
        let number = self.state.cache.number(question);
        self.scan_numbered(&question, (number, block, start))
    }

    pub(super) fn scan_numbered(&mut self, question: &Question, key: Key) -> Dependence {
        let (_, block, start) = key;
        self.state.memo.steps += 1;
        let start = self.state.candidates.point(self.body, block, start);
        // With nothing to examine, a scan costs less than an entry.
        if self.story.is_some() || start.candidate.is_none() {
            return self.scan_from(question, block, start, None);
        }
        let last_passed = match self.state.cache.entries.get(&key) {
            Some(&Entry::Clean(dependence)) => return dependence,
            Some(&Entry::Dirty(last_passed)) => last_passed,
            None => None,
        };
        let dependence = self.scan_from(question, block, start, last_passed);
        self.state.cache.entries.insert(key, Entry::Clean(dependence));
        if let Some(unfiled) = &mut self.state.cache.unfiled {
            unfiled.push(key);
        }
        dependence
    }
}

/// Edits. The caller changes the IR, except where it says otherwise, and then says what it did.
impl MemoryDependence {
    /// How many operations scans have looked at so far: the work that the cache did not save.
    pub fn examined(&self) -> usize {
        self.cache.examined
    }

    /// Erases `op` from `ir`. It must not be a terminator, and nothing may use its results.
    pub fn erase(
        &mut self,
        ir: &mut Ir,
        meaning: &Meaning,
        cfg: &crate::analysis::Cfg,
        op: Op,
    ) -> Invalidated {
        let unfiled = self.cache.unfiled.replace(Vec::new());
        let mut unfiled = unfiled.unwrap_or_else(|| self.cache.entries.keys().copied().collect());
        unfiled.sort_unstable();
        for key in unfiled {
            self.cache.file(Body::new(ir, meaning, cfg), key);
        }
        let (block, next) = (ir.block_of(op), ir.next_op(op));
        ir.erase_op(op);
        block.into_iter().for_each(|block| self.candidates.forget(block));
        self.leaders = None;
        if meaning.effects[op].states_a_fact()
            || !self.memo.escapes_still_hold(Body::new(ir, meaning, cfg))
        {
            self.invalidate_predecessors();
            return Invalidated::Everything;
        }
        let cache = &mut self.cache;
        let mut dirty = Vec::new();
        for key in cache.waiting_on.remove(&op).unwrap_or_default() {
            let Some(entry) = cache.entries.get_mut(&key) else { continue };
            if matches!(*entry, Entry::Clean(found) if found.op() == Some(op))
                || *entry == Entry::Dirty(Some(op))
            {
                *entry = Entry::Dirty(next);
                if let Some(next) = next {
                    cache.waiting_on.entry(next).or_default().push(key);
                }
                dirty.push((cache.questions[key.0 as usize], key.1));
            }
        }
        for key in block.and_then(|block| cache.fragile.remove(&block)).unwrap_or_default() {
            if let Some(Entry::Clean(_)) = cache.entries.get(&key) {
                cache.entries.remove(&key);
            }
        }
        Invalidated::Dirty(dirty)
    }

    /// Forgets the scans of a block that an operation was put into or taken out of.
    pub fn invalidate_block(&mut self, body: Body<'_>, block: Block) {
        self.leaders = None;
        self.candidates.forget(block);
        let states_a_fact = |op| body.effect(op).states_a_fact();
        if self.memo.escapes_still_hold(body) && !body.ir.ops(block).any(states_a_fact) {
            self.cache.entries.retain(|key, _| key.1 != block);
        } else {
            self.invalidate_predecessors();
        }
    }

    /// Forgets the scans that looked for an address, so that they are made again.
    pub fn invalidate_pointer(&mut self, pointer: Value) {
        self.leaders = None;
        let Cache { questions, entries, .. } = &mut self.cache;
        entries.retain(|key, _| match questions[key.0 as usize] {
            Question::Location(probe) => probe.location.pointer != pointer,
            Question::Call(_) | Question::CallAboveArguments(_) => true,
        });
    }

    /// Forgets everything, as a change to the edges or to what a value means requires.
    pub fn invalidate_predecessors(&mut self) {
        let examined = self.cache.examined;
        *self = Self::new(self.switches());
        self.cache.examined = examined;
    }
}
