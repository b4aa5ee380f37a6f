//! The algorithms of a compiler course, each with a record of its steps.
//!
//! They work on a [`Procedure`]: the reachable blocks of a function, as statements that use and
//! define variables. Four of them only state their equations, and share the [`solver`]. Each is
//! written to be read beside a textbook, and nothing else in Cutaway rests on them.

pub mod available;
pub mod colouring;
pub mod constants;
pub mod dominators;
pub mod liveness;
mod procedure;
pub mod reaching;
mod slots;
pub mod solver;
pub mod ssa;

use serde::{Deserialize, Serialize};

pub use self::procedure::{BasicBlock, Procedure, Statement, Variable, VariableKind};

/// A set of small numbers: of variables, definitions, expressions or blocks.
pub type Set = fixedbitset::FixedBitSet;

/// One of the algorithms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Algorithm {
    /// See [`liveness`].
    Liveness,
    /// See [`reaching`].
    ReachingDefinitions,
    /// See [`available`].
    AvailableExpressions,
    /// See [`dominators`].
    Dominators,
    /// See [`ssa`].
    Ssa,
    /// See [`constants`].
    Constants,
    /// See [`colouring`].
    Colouring,
}

impl Algorithm {
    /// Each one, with its name in links and its title.
    pub const ALL: [(Self, &str, &str); 7] = [
        (Self::Liveness, "liveness", "Liveness"),
        (Self::ReachingDefinitions, "reaching-definitions", "Reaching definitions"),
        (Self::AvailableExpressions, "available-expressions", "Available expressions"),
        (Self::Dominators, "dominators", "Dominators by iteration"),
        (Self::Ssa, "ssa", "Building SSA"),
        (Self::Constants, "constants", "Sparse conditional constant propagation"),
        (Self::Colouring, "colouring", "Textbook register allocation"),
    ];

    /// Its name in links.
    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    /// Its title.
    pub fn title(self) -> &'static str {
        Self::ALL[self as usize].2
    }

    /// The one with this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().find(|each| each.1 == name).map(|each| each.0)
    }

    /// Whether what counts as a variable is for the user to choose.
    pub fn has_variables(self) -> bool {
        !matches!(self, Self::Dominators | Self::Ssa | Self::Constants)
    }

    /// The orders that it can work in, the usual one first. It has none if its order is fixed.
    pub fn orders(self) -> &'static [Order] {
        match self {
            Self::Liveness => &[Order::Postorder, Order::ReversePostorder, Order::Written],
            Self::ReachingDefinitions | Self::AvailableExpressions | Self::Dominators => {
                &[Order::ReversePostorder, Order::Postorder, Order::Written]
            }
            Self::Constants => &[Order::ValuesFirst, Order::EdgesFirst],
            Self::Ssa | Self::Colouring => &[],
        }
    }
}

/// The order in which work is taken up. It changes the number of steps, and never the result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Order {
    /// The worklist starts with each block before its successors, except along a cycle.
    ReversePostorder,
    /// It starts with each block after its successors.
    Postorder,
    /// It starts with the blocks as they are written.
    Written,
    /// Constant propagation empties its list of values before it takes an edge.
    ValuesFirst,
    /// It empties its list of edges before it takes a value.
    EdgesFirst,
}

impl Order {
    /// Each one, with its name in links and its title.
    pub const ALL: [(Self, &str, &str); 5] = [
        (Self::ReversePostorder, "reverse-postorder", "Reverse postorder"),
        (Self::Postorder, "postorder", "Postorder"),
        (Self::Written, "written", "As written"),
        (Self::ValuesFirst, "values-first", "Values first"),
        (Self::EdgesFirst, "edges-first", "Edges first"),
    ];

    /// Its name in links.
    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    /// Its title.
    pub fn title(self) -> &'static str {
        Self::ALL[self as usize].2
    }

    /// The one with this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().find(|each| each.1 == name).map(|each| each.0)
    }
}

/// A bound on the work, which keeps the record of the steps small.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the limit is {most} {things}")]
pub struct Limit {
    /// How many there may be.
    pub most: usize,
    /// Of what.
    pub things: &'static str,
}

impl Limit {
    const BLOCKS: Self = Self { most: 2_000, things: "blocks" };
    const OPERATIONS: Self = Self { most: 20_000, things: "operations" };
    const VARIABLES: Self = Self { most: 4_000, things: "variables" };
    const DEFINITIONS: Self = Self { most: 4_000, things: "definitions" };
    const EXPRESSIONS: Self = Self { most: 4_000, things: "expressions" };
    const LIVE_RANGES: Self = Self { most: 1_000, things: "live ranges" };
    const PHI_OPERANDS: Self = Self { most: 200_000, things: "operands of phis" };
    const FRONTIERS: Self = Self { most: 200_000, things: "members of frontiers" };
    const READS: Self = Self { most: 2_000_000, things: "reads of operands" };
    const STEPS: Self = Self { most: 20_000, things: "steps" };

    fn check(self, number: usize) -> Result<(), Self> {
        if number <= self.most { Ok(()) } else { Err(self) }
    }
}
