//! The record of one query: each step that the analysis took, with its reason.

use super::Dependence;
use crate::analysis::alias::{Touch, Verdict};
use crate::ir::meaning::Ordering;
use crate::ir::{Block, Op, Value};

/// One step of a query.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// The walk went on to the end of this block, looking for this address.
    Entered(Block, Option<Value>),
    /// Going from a block to its predecessor, the address became another.
    Translated {
        /// The block that computes the address.
        from: Block,
        /// Its predecessor.
        to: Block,
        /// The address in the block.
        before: Value,
        /// The address in the predecessor.
        after: Value,
    },
    /// The walk went back around a loop, and the address changed with it.
    TookBackEdge {
        /// The loop's header.
        header: Block,
        /// It now looks at the iteration just before, rather than at all before that one.
        to_previous: bool,
    },
    /// The scan went past this operation, though it touches memory.
    Passed(Op, Why),
    /// The scan ended at this operation.
    Stopped(Op, Dependence, Why),
    /// The scan went through the rest of this block.
    ReachedTop(Block),
    /// The analysis gave up in this block.
    GaveUp(Block, Obstacle),
}

/// Why a scan went past an operation, or stopped at it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Why {
    /// Its location lies so.
    Access(Verdict),
    /// It may do this to the location.
    Touches(Touch),
    /// It may touch memory that the call that asks touches.
    Conflicts(Touch),
    /// It only reads, and so does the operation that asks.
    BothRead,
    /// It reads memory that a write is not allowed to change.
    ReadsConstant,
    /// Both are volatile, and so keep their order.
    Volatile,
    /// It is atomic, and the operation that asks may not move above it.
    Atomic(Ordering),
    /// A release fence holds back earlier writes, but not later reads.
    ReleaseFence,
    /// The load that asks is marked as reading memory that never changes.
    Invariant,
    /// It is in the same invariant group as the load that asks.
    Grouped,
    /// It stores the value that this load just read from the location.
    WritesBack(Op),
    /// It allocates the object.
    Allocates,
    /// It starts the object's lifetime.
    StartsLifetime,
    /// It starts a lifetime that is not known to begin at the address, and writes nothing.
    OtherLifetime,
    /// It chooses the address, which GVN can follow into both choices.
    ChoosesAddress,
    /// It is the same call, and only reads.
    SameCall,
    /// It is the same call in an earlier iteration, where its arguments may have been others.
    OtherArguments,
    /// It is the same call, but one whose result can change by itself.
    Unrepeatable,
    /// It starts at the same address, but is not sure to touch every byte that is asked for.
    Partly,
    /// It would be a def, but the load that asks may see another invocation's write instead.
    Coherent,
}

/// Why the analysis gave up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// It scanned this many operations of one block.
    ScanLimit(usize),
    /// It visited this many blocks with one address.
    BlockLimit(usize),
    /// It had more findings than this.
    FindingLimit(usize),
    /// The address was translated this many times along one path.
    TranslationLimit(usize),
    /// The operation is not an access to one location.
    NoLocation,
    /// A volatile or ordered access is not followed out of its block.
    Ordered,
    /// This address is computed in the block, in a way that cannot be taken back to a predecessor.
    Untranslatable(Value),
    /// No value in the block is what this address would be there.
    Unavailable(Value),
    /// This predecessor was already visited with another address.
    TwoAddresses(Block),
}
