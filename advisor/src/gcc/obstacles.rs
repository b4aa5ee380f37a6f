//! GCC's reasons for not vectorising a loop, in plain words.

use super::records::Record;
use super::vectoriser::LoopAnalysis;

pub struct Obstacle {
    /// Parts of the messages that mean it. None is of a message after which the analysis goes on.
    signs: &'static [&'static str],
    /// What follows "Not vectorised: ".
    pub cause: &'static str,
    pub explanation: &'static str,
}

const OBSTACLES: &[Obstacle] = &[
    Obstacle {
        signs: &["would need a runtime alias check"],
        cause: "it would need a check that its arrays do not overlap",
        explanation: "GCC cannot tell that a store leaves the loop's other memory alone. The cost \
            model of -O2 does not allow a check at run time.",
    },
    Obstacle {
        signs: &["iterations would need to be peeled"],
        cause: "some iterations would be left over",
        explanation: "Its number of iterations is not known to be a multiple of the vector's width. \
            The cost model of -O2 does not allow a second loop for the rest.",
    },
    Obstacle {
        signs: &["iteration count too small", "iteration count smaller than"],
        cause: "it has too few iterations",
        explanation: "GCC expects fewer iterations than vector code needs in order to gain.",
    },
    Obstacle {
        signs: &["not profitable", "never be profitable", "would be more expensive"],
        cause: "GCC expects vector code to be no faster",
        explanation: "It can be vectorised, but by GCC's estimate for this processor the vector \
            loop costs as much as the scalar one, or more.",
    },
    Obstacle {
        signs: &["number of iterations cannot be computed"],
        cause: "its number of iterations is not known",
        explanation: "GCC cannot compute before the loop starts how often it will run.",
    },
    Obstacle {
        signs: &["control flow in loop", "latch block not empty", "abnormal loop exit"],
        cause: "it has a branch that GCC cannot remove",
        explanation: "All the lanes of a vector take one path. GCC could not turn a branch or an \
            early exit of this loop into straight code. A call that may set errno hides one.",
    },
    Obstacle {
        signs: &["loop nest containing", "nested loops", "inner loop", "inner-loop", "outerloop"],
        cause: "it holds another loop",
        explanation: "That may have been inlined. GCC vectorises an outer loop only in simple nests \
            of two loops.",
    },
    Obstacle {
        signs: &["create required epilog"],
        cause: "GCC cannot make a loop for the iterations that are left over",
        explanation: "That loop would have to go on from the values that the vector loop leaves, \
            and GCC cannot compute one of them.",
    },
    Obstacle {
        signs: &["multiple exits", "early break", "early exit", "safely apply code motion"],
        cause: "it can be left early",
        explanation: "A vector loop would read or write past the iteration that leaves, and GCC \
            cannot show that this is safe.",
    },
    Obstacle {
        signs: &["outer-loop already vectorized"],
        cause: "the loop around it is vectorised instead",
        explanation: "Each of its iterations works on vectors, whose lanes are iterations of the \
            loop around it.",
    },
    Obstacle {
        signs: &["statement clobbers memory"],
        cause: "it has a call that may change memory",
        explanation: "A function that is not inlined, or an asm statement, has to run once for each \
            iteration, in order.",
    },
    Obstacle {
        signs: &["volatile type"],
        cause: "it has a volatile access",
        explanation: "Volatile accesses have to happen one by one, in order.",
    },
    Obstacle {
        signs: &["can throw an exception"],
        cause: "it may throw an exception",
        explanation: "The iterations after the one that throws must have no effect.",
    },
    Obstacle {
        signs: &["possible dependence between data-refs", "compilation time alias"],
        cause: "an iteration uses memory that a nearby one writes",
        explanation: "Doing those iterations at once would change the order of the two accesses.",
    },
    Obstacle {
        signs: &[
            "possible alias involving gather/scatter",
            "runtime alias check not supported",
            "versioning not supported",
            "versioning not yet supported",
            "alias run-time tests exceeds",
        ],
        cause: "two of its accesses may overlap",
        explanation: "GCC cannot tell that a store leaves the loop's other memory alone, and it \
            cannot check that before the loop starts.",
    },
    Obstacle {
        signs: &["complicated access pattern", "not suitable for", "data ref analysis failed"],
        cause: "its accesses follow no pattern that GCC can vectorise",
        explanation: "An address does not move by a fixed step, or the elements that are used \
            cannot be gathered into a vector on this processor.",
    },
    Obstacle {
        signs: &["unsupported use in stmt", "relevant phi not supported", "unsupported phi"],
        cause: "each iteration needs a value from the one before",
        explanation: "That value is neither a counter nor a reduction that GCC may reorder.",
    },
    Obstacle {
        signs: &["relevant stmt not supported", "op not supported by target"],
        cause: "an operation has no vector form",
        explanation: "GCC knows no way to do one of its operations on vectors on this processor.",
    },
    Obstacle {
        signs: &["no vectype for", "unsupported data-type"],
        cause: "a type has no vector form",
        explanation: "This processor has no vectors of a type that the loop uses.",
    },
];

/// The first of an analysis's failures that is known here, with the record that says it.
pub fn find(analysis: LoopAnalysis<'_>) -> Option<(&'static Obstacle, &Record)> {
    analysis.failures().find_map(|record| {
        let is_meant = |it: &&Obstacle| it.signs.iter().any(|sign| record.message.contains(sign));
        let obstacle = OBSTACLES.iter().find(is_meant)?;
        // At the end it is about the smallest vectors, which hold almost no type.
        let is_misleading = !record.is_detail && record.message.contains("no vectype");
        (!is_misleading).then_some((obstacle, record))
    })
}
