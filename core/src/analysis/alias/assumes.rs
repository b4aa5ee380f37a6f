//! What a function states to be true with `llvm.assume`, indexed by the values that it is about.

use rustc_hash::FxHashMap;

use crate::analysis::Body;
use crate::ir::meaning::{Origin, Predicate};
use crate::ir::{Op, Value};

/// A statement that some value compares in this way with `other`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Comparison {
    pub assume: Op,
    pub predicate: Predicate,
    pub other: Value,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Assumes {
    comparisons: FxHashMap<Value, Vec<Comparison>>,
    /// The key is two roots, the lesser first.
    separations: FxHashMap<[Value; 2], Vec<Op>>,
}

impl Assumes {
    pub fn new(body: Body<'_>) -> Self {
        let mut assumes = Self::default();
        let ops = body.cfg.blocks().iter().flat_map(|&block| body.ir.ops(block));
        for assume in ops.filter(|&op| body.effect(op).states_a_fact()) {
            let Some(call) = body.effect(assume).call() else { continue };
            if let Some(condition) = call.arguments.first()
                && let Origin::Compare(predicate, left, right) = *body.origin(condition.value)
            {
                for (value, predicate, other) in
                    [(left, predicate, right), (right, predicate.swapped(), left)]
                {
                    let comparison = Comparison { assume, predicate, other };
                    assumes.comparisons.entry(value).or_default().push(comparison);
                }
            }
            for pair in &call.separate {
                let roots = sorted(pair.map(|pointer| body.root(pointer)));
                assumes.separations.entry(roots).or_default().push(assume);
            }
        }
        assumes
    }

    /// The comparisons of `value`, in the order of the function.
    pub fn comparisons(&self, value: Value) -> &[Comparison] {
        self.comparisons.get(&value).map_or(&[], Vec::as_slice)
    }

    /// The operations that state two roots to be in separate allocations.
    pub fn separations(&self, roots: [Value; 2]) -> &[Op] {
        self.separations.get(&sorted(roots)).map_or(&[], Vec::as_slice)
    }
}

fn sorted([a, b]: [Value; 2]) -> [Value; 2] {
    [a.min(b), a.max(b)]
}
