//! What an operation is in the structure of the code, and how control runs through its regions.

use crate::ir::{Condition, Op, Region, Value};

bitflags::bitflags! {
    /// The rules that an operation and its regions follow.
    ///
    /// With none of them, an operation is a terminator if it has edges, and each block of its
    /// regions ends in a terminator.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Traits: u8 {
        /// It ends its block.
        const TERMINATOR = 1;
        /// The format does not know it. It may be a terminator, its regions may be graphs, and its
        /// edges may pass values that are not listed.
        const FOREIGN = 1 << 1;
        /// Its operands and results were guessed from their spelling, since the reader does not
        /// know its syntax.
        const INFERRED = 1 << 2;
        /// It is not written, but implied by the operation around it. Its span is empty.
        const IMPLICIT = 1 << 3;
        /// Its regions are graphs: a use may come before its definition, and nothing terminates.
        const GRAPH = 1 << 4;
        /// Its regions are definitions, such as a function's body. They do not run where they
        /// stand, and see no value from outside.
        const ISOLATED = 1 << 5;
    }
}

/// Where control goes inside, or out of, an operation that has regions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Destination {
    /// To the entry of one of its regions.
    Region(Region),
    /// Back to the operation itself, which then does whatever it does between two regions.
    Owner,
    /// On to the next operation.
    After,
}

/// A way that control takes, although no branch is written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Jump {
    /// The operation that has the regions, or the last operation of a block in one of them.
    pub from: Op,
    /// Where it leads.
    pub to: Destination,
    /// When it is taken.
    pub condition: Condition,
    /// The arguments or results that it defines, each with the value that it gets.
    pub passes: Vec<(Value, Value)>,
}

/// How control runs through the regions of one operation.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Flow {
    /// Every way in, between and out.
    pub jumps: Vec<Jump>,
    /// A region may run more than once.
    pub repeats: bool,
    /// Each way out of a region has to give all of the operation's results.
    pub yields: bool,
}
