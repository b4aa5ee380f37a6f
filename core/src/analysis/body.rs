//! The code that the memory analyses look at, and the queries that they share.

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Cfg;
use crate::graph::Node;
use crate::ir::meaning::{Cast, Effect, Object, Origin, Promises, Shape, Storage};
use crate::ir::{Block, Definition, Ir, Meaning, Op, Value};

/// How many steps a pointer is followed back towards its object.
pub(super) const MAX_LOOKUP: usize = 10;

/// How many blocks are searched for a path before one is assumed.
const MAX_PATH_SEARCH: usize = 32;

/// Values numbered from here on are [derived](Derived).
const FIRST_DERIVED: usize = 1 << 31;

/// Constant addresses that phi translation has worked out, and that the IR has no value for.
#[derive(Clone, Debug, Default)]
pub(super) struct Derived(Vec<(Origin, Shape)>, FxHashMap<(Origin, Shape), usize>);

impl Derived {
    pub fn intern(&mut self, origin: Origin, shape: Shape) -> Value {
        let index = *self.1.entry((origin, shape)).or_insert_with_key(|entry| {
            self.0.push(entry.clone());
            self.0.len() - 1
        });
        Value::new(FIRST_DERIVED + index)
    }
}

/// One region's operations, with what they mean and how control flows between them.
#[derive(Clone, Copy)]
pub struct Body<'a> {
    /// The structure.
    pub ir: &'a Ir,
    /// What it means.
    pub meaning: &'a Meaning,
    /// The region's control flow.
    pub cfg: &'a Cfg,
    derived: &'a [(Origin, Shape)],
}

impl<'a> Body<'a> {
    /// The region that `cfg` was made of.
    pub fn new(ir: &'a Ir, meaning: &'a Meaning, cfg: &'a Cfg) -> Self {
        Self { ir, meaning, cfg, derived: &[] }
    }

    pub(super) fn with(self, derived: &'a Derived) -> Self {
        Self { derived: &derived.0, ..self }
    }

    fn derived(self, value: Value) -> Option<&'a (Origin, Shape)> {
        self.derived.get(value.index().checked_sub(FIRST_DERIVED)?)
    }

    /// Whether the IR has this value, rather than phi translation having made it up.
    pub fn has(self, value: Value) -> bool {
        value.index() < FIRST_DERIVED
    }

    /// What an operation does to memory.
    pub fn effect(self, op: Op) -> &'a Effect {
        &self.meaning.effects[op]
    }

    /// How a value is computed.
    pub fn origin(self, value: Value) -> &'a Origin {
        self.derived(value).map_or(&self.meaning.origins[value], |derived| &derived.0)
    }

    pub(super) fn shape(self, value: Value) -> Shape {
        self.derived(value).map_or(self.meaning.shapes[value], |derived| derived.1)
    }

    pub(super) fn promises(self, value: Value) -> Promises {
        // A derived integer that is "within" another is that one at some other time.
        let value = match self.derived(value) {
            Some(&(Origin::Within(model), shape @ Shape::Integer(_)))
                if shape == self.shape(model) =>
            {
                model
            }
            _ => value,
        };
        self.meaning.promises.get(&value).copied().unwrap_or_default()
    }

    /// Where a value is defined.
    pub fn definition(self, value: Value) -> Definition {
        if self.has(value) { self.ir.definition(value) } else { Definition::Outside }
    }

    pub(super) fn defining_op(self, value: Value) -> Option<Op> {
        if self.has(value) { self.ir.defining_op(value) } else { None }
    }

    /// The block that computes a value. The function's parameters have none.
    pub(super) fn home(self, value: Value) -> Option<Block> {
        match self.definition(value) {
            Definition::Result(op) => self.ir.block_of(op),
            Definition::Argument(block) => (self.cfg.node(block) != Some(0)).then_some(block),
            Definition::Outside => None,
        }
    }

    pub(super) fn node_of(self, op: Op) -> Option<Node> {
        self.cfg.node(self.ir.block_of(op)?)
    }

    /// The object that a pointer is the start of.
    pub fn object(self, pointer: Value) -> Option<Object> {
        if let Origin::Object(object) = self.origin(pointer) { Some(*object) } else { None }
    }

    /// What a declared object may share with others.
    pub(super) fn storage(self, object: Value) -> &'a [Storage] {
        self.meaning.storage.get(&object).map_or(&[], Vec::as_slice)
    }

    pub(super) fn integer(self, value: Value) -> Option<i128> {
        if let Origin::Integer(number) = self.origin(value) { Some(*number) } else { None }
    }

    pub(super) fn space(self, pointer: Value) -> Option<u32> {
        if let Shape::Pointer(space) = self.shape(pointer) { Some(space) } else { None }
    }

    /// The width of an integer, or of a pointer's arithmetic.
    pub(super) fn bits(self, value: Value) -> u32 {
        match self.shape(value) {
            Shape::Integer(bits) => bits,
            Shape::Pointer(space) => self.meaning.machine.index_bits(space),
            Shape::Other => 64,
        }
    }

    /// The pointer that this one is a cast or a copy of, and so has the address of.
    pub(super) fn same_address(self, pointer: Value) -> Option<Value> {
        match self.origin(pointer) {
            Origin::Copy(source) | Origin::Cast(Cast::Pointer, source) => Some(*source),
            Origin::Offset(offset) if offset.bytes == 0 && offset.indices.is_empty() => {
                Some(offset.base)
            }
            Origin::Phi(incoming) if let [(_, only)] = **incoming => Some(only),
            _ => None,
        }
    }

    /// A pointer without its casts and copies. In unreachable code, casts can form a cycle.
    pub(super) fn strip(self, pointer: Value) -> Value {
        let spellings = std::iter::successors(Some(pointer), |&each| self.same_address(each));
        spellings.take(8 * MAX_LOOKUP).last().unwrap_or(pointer)
    }

    /// The pointer that this one is computed from, in the same object.
    pub(super) fn based_on(self, pointer: Value) -> Option<Value> {
        match self.origin(pointer) {
            Origin::Offset(offset) => Some(offset.base),
            Origin::Within(base) => Some(*base),
            _ => self.same_address(pointer),
        }
    }

    /// The pointer that this one is based on in the end: ideally, the start of an object.
    pub fn root(self, pointer: Value) -> Value {
        let bases = std::iter::successors(Some(pointer), |&each| self.based_on(each));
        bases.take(MAX_LOOKUP + 1).last().unwrap_or(pointer)
    }

    /// Whether some path from the entry leads to `block`.
    pub fn is_reachable(self, block: Block) -> bool {
        self.cfg.node(block).is_some_and(|node| self.cfg.dominators().is_reachable(node))
    }

    /// Whether every path to `low` goes through `high`, or the two are one.
    pub(super) fn block_dominates(self, high: Block, low: Block) -> bool {
        let nodes = self.cfg.node(high).zip(self.cfg.node(low));
        nodes.is_some_and(|(high, low)| self.cfg.dominators().dominates(high, low))
    }

    /// Whether every path to `low` has gone through `high` before.
    pub(super) fn dominates(self, high: Op, low: Op) -> bool {
        match self.ir.block_of(high).zip(self.ir.block_of(low)) {
            Some((a, b)) if a == b => self.ir.precedes(high, low),
            Some((a, b)) => self.block_dominates(a, b),
            None => false,
        }
    }

    /// Whether control may go from the end of `from` to the start of `to`.
    pub(super) fn may_flow(self, from: Node, to: Node) -> bool {
        self.search(self.cfg.graph().successors(from), to)
    }

    /// Whether `to` may run after `from`.
    pub(super) fn may_follow(self, from: Op, to: Op) -> bool {
        match self.node_of(from).zip(self.node_of(to)) {
            Some((a, b)) if a == b => self.ir.precedes(from, to) || a != 0 && self.may_flow(a, b),
            Some((a, b)) => b != 0 && self.search(&[a], b),
            None => true,
        }
    }

    fn search(self, starts: &[Node], goal: Node) -> bool {
        let mut work: SmallVec<[Node; MAX_PATH_SEARCH]> = starts.into();
        let mut seen = SmallVec::<[Node; MAX_PATH_SEARCH]>::new();
        while let Some(node) = work.pop() {
            if seen.contains(&node) {
                continue;
            }
            seen.push(node);
            if node == goal
                || self.cfg.dominators().dominates(node, goal)
                || seen.len() == MAX_PATH_SEARCH
            {
                return true;
            }
            work.extend_from_slice(self.cfg.graph().successors(node));
        }
        false
    }
}
