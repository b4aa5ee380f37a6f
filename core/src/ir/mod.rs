//! The one IR that every format is read into.
//!
//! It has MLIR's shape. An operation has operands, results, successors and regions; a region has
//! blocks; a block has arguments and an ordered list of operations. A function is an operation with
//! one region, and a phi is an operation like any other.
//!
//! Entities are typed indices into the arenas of an [`Ir`]. What an entity is and where it sits are
//! stored apart, so moving one never changes its index. What operations *do* is stored apart too,
//! in a [`Meaning`].

pub mod block;
mod build;
mod chain;
mod code;
pub mod meaning;
mod order;
mod print;
mod walk;

use smol_str::SmolStr;

use cranelift_entity::{EntityList, ListPool, PrimaryMap, SecondaryMap, entity_impl};

use self::chain::Chains;
pub use self::code::{
    Code, Function, InlinedCall, InlinedCallId, Lanes, LoopNote, Merge, Notes, SourcePosition,
};
pub use self::meaning::Meaning;
use crate::text::Span;

/// An operation: an instruction, or something that holds regions of them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Op(u32);
entity_impl!(Op, "op");

/// A list of operations that run in order, entered at the top.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Block(u32);
entity_impl!(Block, "block");

/// A list of blocks that belongs to an operation. The first one is the entry.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Region(u32);
entity_impl!(Region, "region");

/// Something that operations compute or take.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Value(u32);
entity_impl!(Value, "value");

/// One place at which an operation takes a value.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Use(u32);
entity_impl!(Use, "use");

/// One way out of a terminator. Edges are to blocks what uses are to values.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Edge(u32);
entity_impl!(Edge, "edge");

/// Where a value is defined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Definition {
    /// It is a result of this operation.
    Result(Op),
    /// It is an argument of this block. A function's parameters are its entry block's arguments.
    Argument(Block),
    /// Outside this IR: a constant, a global, or a name that nothing defines.
    Outside,
}

/// What a value or a block is called.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Name {
    /// Nothing.
    #[default]
    None,
    /// As written at this place in the text. A value's name has its sigil; a block's has none.
    Written(Span),
    /// A name that the text only implies, such as the number of LLVM's unlabelled entry block.
    Implied(Box<str>),
}

impl Name {
    /// The name itself, given the text that was read.
    pub fn of<'a>(&'a self, text: &'a str) -> &'a str {
        match self {
            Self::None => "",
            Self::Written(span) => span.of(text),
            Self::Implied(name) => name,
        }
    }
}

/// When control takes an edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Condition {
    /// Always, or nothing more is known.
    #[default]
    Always,
    /// If the condition holds.
    True,
    /// If it does not.
    False,
    /// If the selector equals the constant written here.
    Case(Span),
    /// If no case matches.
    Default,
    /// If the call returns.
    Return,
    /// If the call throws.
    Unwind,
}

#[derive(Clone, Debug)]
struct OpData {
    name: SmolStr,
    span: Span,
    operands: EntityList<Use>,
    results: EntityList<Value>,
    edges: EntityList<Edge>,
    regions: EntityList<Region>,
}

#[derive(Clone, Debug)]
struct BlockData {
    name: Name,
    span: Span,
    arguments: EntityList<Value>,
}

#[derive(Clone, Debug)]
struct ValueData {
    name: Name,
    definition: Definition,
}

#[derive(Clone, Debug)]
struct UseData {
    user: Op,
    value: Value,
}

#[derive(Clone, Debug)]
struct EdgeData {
    terminator: Op,
    target: Block,
    condition: Condition,
    arguments: EntityList<Use>,
}

#[derive(Clone, Debug, Default)]
struct Pools {
    uses: ListPool<Use>,
    values: ListPool<Value>,
    edges: ListPool<Edge>,
    regions: ListPool<Region>,
}

/// The arenas that own every entity, and the lists that order them.
#[derive(Clone, Debug, Default)]
pub struct Ir {
    ops: PrimaryMap<Op, OpData>,
    blocks: PrimaryMap<Block, BlockData>,
    region_owners: PrimaryMap<Region, Op>,
    region_spans: SecondaryMap<Region, Span>,
    values: PrimaryMap<Value, ValueData>,
    uses: PrimaryMap<Use, UseData>,
    edges: PrimaryMap<Edge, EdgeData>,
    pools: Pools,

    block_ops: Chains<Block, Op>,
    region_blocks: Chains<Region, Block>,
    value_uses: Chains<Value, Use>,
    block_edges: Chains<Block, Edge>,
    /// Rises along each block, with gaps. See [`order`].
    sequence: SecondaryMap<Op, u64>,
}

/// Operations.
impl Ir {
    /// The operation's name in its format: `load`, `cf.br`, `OpLoad`.
    pub fn op_name(&self, op: Op) -> &str {
        &self.ops[op].name
    }

    /// Where the operation is written, with its results and regions.
    pub fn op_span(&self, op: Op) -> Span {
        self.ops[op].span
    }

    /// The places at which it takes values, without those that its edges pass on.
    pub fn operand_uses(&self, op: Op) -> &[Use] {
        self.ops[op].operands.as_slice(&self.pools.uses)
    }

    /// The values that it takes, without those that its edges pass on.
    pub fn operands(&self, op: Op) -> impl ExactSizeIterator<Item = Value> + Clone {
        self.operand_uses(op).iter().map(|&each| self.used(each))
    }

    /// The values that it defines.
    pub fn results(&self, op: Op) -> &[Value] {
        self.ops[op].results.as_slice(&self.pools.values)
    }

    /// The first value that it defines.
    pub fn result(&self, op: Op) -> Option<Value> {
        self.ops[op].results.first(&self.pools.values)
    }

    /// Its ways out, in the format's successor order.
    pub fn edges(&self, op: Op) -> &[Edge] {
        self.ops[op].edges.as_slice(&self.pools.edges)
    }

    /// The regions that it holds.
    pub fn regions(&self, op: Op) -> &[Region] {
        self.ops[op].regions.as_slice(&self.pools.regions)
    }

    /// The block that it sits in.
    pub fn block_of(&self, op: Op) -> Option<Block> {
        self.block_ops.owner(op)
    }

    /// The operation after it in its block.
    pub fn next_op(&self, op: Op) -> Option<Op> {
        self.block_ops.next(op)
    }

    /// The operation before it in its block.
    pub fn previous_op(&self, op: Op) -> Option<Op> {
        self.block_ops.previous(op)
    }
}

/// Blocks and regions.
impl Ir {
    /// What the block is called.
    pub fn block_name(&self, block: Block) -> &Name {
        &self.blocks[block].name
    }

    /// Where its label is written. A block without one has an empty span where it starts.
    pub fn block_span(&self, block: Block) -> Span {
        self.blocks[block].span
    }

    /// The values that it is entered with.
    pub fn arguments(&self, block: Block) -> &[Value] {
        self.blocks[block].arguments.as_slice(&self.pools.values)
    }

    /// Its operations, in order.
    pub fn ops(&self, block: Block) -> impl DoubleEndedIterator<Item = Op> + Clone {
        self.block_ops.iter(block)
    }

    /// Its last operation.
    pub fn terminator(&self, block: Block) -> Option<Op> {
        self.block_ops.last(block)
    }

    /// Its terminator's edges.
    pub fn edges_from(&self, block: Block) -> &[Edge] {
        self.terminator(block).map_or(&[], |op| self.edges(op))
    }

    /// Its use list: the edges that lead to it, oldest first.
    pub fn edges_into(&self, block: Block) -> impl DoubleEndedIterator<Item = Edge> + Clone {
        self.block_edges.iter(block)
    }

    /// The target of each edge out of it, repeats kept.
    pub fn successors(&self, block: Block) -> impl DoubleEndedIterator<Item = Block> + Clone {
        self.edges_from(block).iter().map(|&edge| self.target(edge))
    }

    /// The source of each edge into it, repeats kept.
    pub fn predecessors(&self, block: Block) -> impl DoubleEndedIterator<Item = Block> + Clone {
        self.edges_into(block).filter_map(|edge| self.source(edge))
    }

    /// The region that it sits in.
    pub fn region_of(&self, block: Block) -> Option<Region> {
        self.region_blocks.owner(block)
    }

    /// A region's blocks, in order.
    pub fn blocks(&self, region: Region) -> impl DoubleEndedIterator<Item = Block> + Clone {
        self.region_blocks.iter(region)
    }

    /// The block at which a region is entered.
    pub fn entry(&self, region: Region) -> Option<Block> {
        self.region_blocks.first(region)
    }

    /// Where a nested region is written, with its brackets.
    pub fn region_span(&self, region: Region) -> Span {
        self.region_spans[region]
    }

    /// Whether nothing of a nested region is written: its operation only implies it.
    pub fn is_implied(&self, region: Region) -> bool {
        self.region_span(region).is_empty() && self.block_of(self.owner(region)).is_some()
    }

    /// The operation that holds a region.
    pub fn owner(&self, region: Region) -> Op {
        self.region_owners[region]
    }
}

/// Values, uses and edges.
impl Ir {
    /// Every value, in the order in which they were made.
    pub fn values(&self) -> impl Iterator<Item = Value> + use<> {
        self.values.keys()
    }

    /// What the value is called. A constant is called as it is written.
    pub fn value_name(&self, value: Value) -> &Name {
        &self.values[value].name
    }

    /// Where it is defined.
    pub fn definition(&self, value: Value) -> Definition {
        self.values[value].definition
    }

    /// The operation whose result it is.
    pub fn defining_op(&self, value: Value) -> Option<Op> {
        match self.definition(value) {
            Definition::Result(op) => Some(op),
            Definition::Argument(_) | Definition::Outside => None,
        }
    }

    /// Its use list, oldest first.
    pub fn uses(&self, value: Value) -> impl DoubleEndedIterator<Item = Use> + Clone {
        self.value_uses.iter(value)
    }

    /// The operation that takes a value at this place.
    pub fn user(&self, place: Use) -> Op {
        self.uses[place].user
    }

    /// The value that is taken at this place.
    pub fn used(&self, place: Use) -> Value {
        self.uses[place].value
    }

    /// The operation that the edge leaves.
    pub fn edge_terminator(&self, edge: Edge) -> Op {
        self.edges[edge].terminator
    }

    /// The block that it leaves.
    pub fn source(&self, edge: Edge) -> Option<Block> {
        self.block_of(self.edge_terminator(edge))
    }

    /// The block that it leads to.
    pub fn target(&self, edge: Edge) -> Block {
        self.edges[edge].target
    }

    /// When control takes it.
    pub fn condition(&self, edge: Edge) -> Condition {
        self.edges[edge].condition
    }

    /// The values that it passes to its target's arguments.
    pub fn edge_arguments(&self, edge: Edge) -> impl ExactSizeIterator<Item = Value> + Clone {
        self.edges[edge].arguments.as_slice(&self.pools.uses).iter().map(|&each| self.used(each))
    }
}
