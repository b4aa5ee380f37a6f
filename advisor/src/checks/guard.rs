//! Bounds checks in the IR. A check is a branch of which one edge leads straight to a call that
//! reports an index out of bounds.

use cutaway_core::ir::meaning::{Arithmetic, Origin, Predicate};
use cutaway_core::ir::{Block, Condition, Edge, Op, Value};

use crate::program::{Frame, IrFunction};

/// How many blocks may lie between a branch and the call, and how many parts a condition may have.
const MAX_STEPS: usize = 6;

/// What a failed check reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    /// Rust's `a[i]`. The call is given the index and the length.
    Index,
    /// Rust's `a[i..j]`.
    Range,
    /// The same of a `str`, whose ends also have to be those of characters.
    Text,
    /// Rust's `copy_from_slice`.
    Lengths,
    /// One of libstdc++'s assertions. The call's last argument is the condition, as text.
    Assertion,
    /// libstdc++'s `at` and its kin.
    OutOfRange,
}

/// Each by a part of the mangled name, which is the same in both of Rust's schemes.
const FAILURES: &[(&str, Failure)] = &[
    ("4core9panicking18panic_bounds_check", Failure::Index),
    ("4core5slice5index16slice_index_fail", Failure::Range),
    ("4core5slice5index22slice_index_order_fail", Failure::Range),
    ("4core5slice5index24slice_end_index_len_fail", Failure::Range),
    ("4core5slice5index26slice_start_index_len_fail", Failure::Range),
    ("4core3str16slice_error_fail", Failure::Text),
    ("17len_mismatch_fail", Failure::Lengths),
    ("St21__glibcxx_assert_fail", Failure::Assertion),
    ("St24__throw_out_of_range_fmt", Failure::OutOfRange),
];

impl Failure {
    pub fn of(symbol: &str) -> Option<Self> {
        FAILURES.iter().find(|(part, _)| symbol.contains(part)).map(|&(_, failure)| failure)
    }
}

/// Whether a function only reports a panic or a failed assertion.
pub fn is_panic(symbol: &str) -> bool {
    let parts = ["4core9panicking", "3std9panicking", "13unwrap_failed", "13expect_failed"];
    Failure::of(symbol).is_some()
        || parts.iter().any(|part| symbol.contains(part))
        || symbol == "__assert_fail"
}

/// Whether a block is where a failed bounds check goes.
pub fn is_failure(function: &IrFunction, block: Block) -> bool {
    failure_from(function, block).is_some()
}

/// Whether a block is where any failed check or assertion goes.
pub fn panics(function: &IrFunction, block: Block) -> bool {
    let mut ops = straight_on(function, block).flat_map(|block| function.ir().ops(block));
    ops.any(|op| function.callee(op).is_some_and(is_panic))
}

fn failure_from(function: &IrFunction, block: Block) -> Option<(Op, Failure)> {
    let mut ops = straight_on(function, block).flat_map(|block| function.ir().ops(block));
    ops.find_map(|op| Some((op, Failure::of(function.callee(op)?)?)))
}

/// A block, and those that follow it without a choice.
fn straight_on(function: &IrFunction, block: Block) -> impl Iterator<Item = Block> {
    let ir = function.ir();
    let next = |&block: &Block| match ir.edges_from(block) {
        &[only] => Some(ir.target(only)),
        _ => None,
    };
    std::iter::successors(Some(block), next).take(MAX_STEPS)
}

/// One copy of a check.
#[derive(Clone, Copy)]
pub struct Guard<'a> {
    pub function: &'a IrFunction,
    pub branch: Op,
    /// The edge that is taken if the check fails.
    pub edge: Edge,
    pub call: Op,
    pub failure: Failure,
}

impl<'a> Guard<'a> {
    pub fn all(function: &'a IrFunction) -> impl Iterator<Item = Self> {
        let ir = function.ir();
        let branches = function.cfg.blocks().iter().filter_map(|&block| ir.terminator(block));
        branches.flat_map(move |branch| Self::of(function, branch))
    }

    /// The checks that an operation makes. A `switch` on a length can make several.
    pub fn of(function: &'a IrFunction, branch: Op) -> impl Iterator<Item = Self> {
        let ir = function.ir();
        let edges = ir.edges(branch);
        let chooses = edges.len() > 1 && matches!(ir.op_name(branch), "br" | "switch");
        edges.iter().filter(move |_| chooses).filter_map(move |&edge| {
            let (call, failure) = failure_from(function, ir.target(edge))?;
            Some(Self { function, branch, edge, call, failure })
        })
    }

    /// The places that may be the check's, the likeliest first. The calls of several checks may
    /// have been merged, and so may their branches.
    pub fn frames(self) -> impl Iterator<Item = Frame> {
        let ops = [self.call, self.branch].into_iter().chain(self.comparisons());
        let has_column = move |&op: &Op| self.function.stack(op).iter().all(|at| at.column > 0);
        ops.filter(has_column).filter_map(move |op| self.function.frame(op))
    }

    /// The comparisons that the branch's condition is made of.
    pub fn comparisons(self) -> Vec<Op> {
        let (ir, mut found) = (self.function.ir(), Vec::new());
        let mut pending = Vec::from_iter(ir.operands(self.branch).take(1));
        for _ in 0..2 * MAX_STEPS {
            let Some(value) = pending.pop() else { break };
            match *self.function.body().origin(value) {
                Origin::Compare(..) => found.extend(ir.defining_op(value)),
                Origin::Arithmetic(Arithmetic::And | Arithmetic::Or, a, b, _) => {
                    pending.extend([a, b]);
                }
                Origin::Select(a, b, c) => pending.extend([a, b, c]),
                _ => {}
            }
        }
        if ir.op_name(self.branch) == "br" { found } else { Vec::new() }
    }

    /// What holds if the check passes, where that is one comparison.
    pub fn passes_if(self) -> Option<(Predicate, Value, Value)> {
        let (predicate, left, right) = taken_if(self.function, self.edge)?;
        Some((predicate.negated(), left, right))
    }

    /// An argument of the call, as it is when this check fails.
    pub fn argument(self, place: usize) -> Option<Value> {
        let (ir, body) = (self.function.ir(), self.function.body());
        let mut value = body.effect(self.call).call()?.arguments.get(place)?.value;
        let onward = straight_on(self.function, ir.target(self.edge));
        let path = Vec::from_iter(ir.block_of(self.branch).into_iter().chain(onward));
        for step in path.windows(2).rev() {
            if let Origin::Phi(incoming) = body.origin(value)
                && ir.defining_op(value).and_then(|phi| ir.block_of(phi)) == Some(step[1])
            {
                value = incoming.iter().find(|(from, _)| *from == step[0])?.1;
            }
        }
        Some(value)
    }
}

/// The comparison that holds on an edge.
pub fn taken_if(function: &IrFunction, edge: Edge) -> Option<(Predicate, Value, Value)> {
    let ir = function.ir();
    let condition = ir.operands(ir.edge_terminator(edge)).next()?;
    let &Origin::Compare(predicate, left, right) = function.body().origin(condition) else {
        return None;
    };
    match ir.condition(edge) {
        Condition::True => Some((predicate, left, right)),
        Condition::False => Some((predicate.negated(), left, right)),
        _ => None,
    }
}
