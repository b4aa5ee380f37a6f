//! Why a loop was left scalar.
//!
//! The name of each of the vectoriser's remarks says which of its tests failed. The module for that
//! test then finds the operations that fail it, and says so in the source's terms.

mod cost;
mod exits;
mod memory;
mod operations;
pub mod recurrences;

use cutaway_core::advice::Sentence;
use cutaway_core::ir::Op;
use cutaway_core::sentence;
use cutaway_core::workspace::Language;

pub use self::memory::{conflicts, is_unbounded};
pub use self::operations::{is_repeated, sets_errno};
use super::code;
use super::copies::{Home, LoopCopy};
use super::dependences::{self, Dependence};
use crate::evidence::Evidence;
use crate::reloads::{self, Reload};
use crate::remarks::Record;
use crate::syntax::Node;

/// The most obstacles that are given for one loop.
const MAX_OBSTACLES: usize = 4;

pub struct Obstacle {
    /// What follows "Not vectorised: ".
    pub cause: Sentence,
    /// A few words for the loop's row.
    pub summary: Sentence,
    pub reason: Sentence,
}

/// What is known of the copy that is explained.
pub struct Facts<'a> {
    pub copy: &'a LoopCopy<'a>,
    pub statement: Option<Node<'a>>,
    pub reloads: Vec<Reload>,
    pub dependences: Vec<Dependence>,
    pub language: Language,
    /// Whether the output computes with vectors within one iteration.
    pub has_vector_body: bool,
}

/// The vectoriser's tests, the most basic first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Test {
    /// Is it asked to vectorise at all?
    Enabled,
    /// Does each operation have a vector form?
    Operations,
    /// Is the number of iterations known when the loop starts?
    Exits,
    /// Can the range of each access be checked at run time?
    Bounds,
    Dependences,
    /// Is each value that passes between iterations a counter or a reduction?
    Recurrences,
    /// May floating-point operations be reordered?
    Order,
    /// May the code grow?
    Size,
    Cost,
    Other,
}

impl Test {
    /// The test that the remark of this name says has failed. One that only sums up has none.
    pub fn of(name: &str) -> Option<Self> {
        Some(match name {
            "MissedDetails" | "Vectorized" => return None,
            name if name.starts_with("Interleav") || name.starts_with("Scalable") => return None,
            "AllDisabled" | "MissedExplicitlyDisabled" | "MissedForceOnly" => Self::Enabled,
            "CantVectorizeLibcall"
            | "CantVectorizeInstruction"
            | "CantVectorizeIntrinsic"
            | "NonSimpleLoad"
            | "NonSimpleStore"
            | "LoopContainsUnsupportedSwitch"
            | "CantVectorizeInstructionReturnType"
            | "NoCFGForSelect" => Self::Operations,
            "UnsupportedUncountableLoop"
            | "CantComputeNumberOfIterations"
            | "UnknownLoopCountComplexCFG"
            | "NoInductionVariable" => Self::Exits,
            name if name.contains("EarlyExit") || name.contains("Faulting") => Self::Exits,
            "CantIdentifyArrayBounds" | "CantCheckMemDepsAtRunTime" | "CantReorderMemOps" => {
                Self::Bounds
            }
            "UnsafeDep" | "CantVectorizeStoreToLoopInvariantAddress" => Self::Dependences,
            "NonReductionValueUsedOutsideLoop" | "ValueUsedOutsideLoop" => Self::Recurrences,
            "CantReorderFPOps" | "UnsafeFP" => Self::Order,
            name if name.ends_with("OptForSize") => Self::Size,
            "VectorizationNotBeneficial" => Self::Cost,
            _ => Self::Other,
        })
    }

    /// The tests that these remarks about one loop say have failed, the most basic first. Where the
    /// vectoriser is off, LLVM 21 names none.
    pub fn failed<'a>(names: impl Iterator<Item = &'a str>) -> Vec<Self> {
        let mut tests = Vec::from_iter(names.filter_map(Self::of));
        tests.sort_unstable();
        tests.dedup();
        if tests.is_empty() { vec![Self::Enabled] } else { tests }
    }
}

impl<'a> Facts<'a> {
    pub fn of(evidence: &Evidence, copy: &'a LoopCopy<'a>, home: Home<'a>) -> Self {
        Self {
            copy,
            statement: home.statement(),
            reloads: reloads::find(copy.ir),
            dependences: dependences::find(copy),
            language: evidence.language(),
            has_vector_body: code::has_vector_body(&evidence.output, home.extent()),
        }
    }

    /// What a `for` goes over, if this operation is a part of its iterator and not of its body.
    fn iterator_of(&self, op: Op) -> Option<Node<'a>> {
        let parts = self.statement?.loop_parts()?;
        let mut frames = self.copy.function().frames(op).iter();
        parts.range.filter(|_| !frames.any(|frame| parts.body.extent().contains(frame.point)))
    }

    /// The tests that the copy has failed, the most basic first. There is at least one.
    pub fn failed(&self) -> Vec<Test> {
        if self.copy.is_forbidden() {
            return vec![Test::Enabled];
        }
        Test::failed(self.copy.records.iter().map(|(_, record)| &*record.name))
    }
}

impl Obstacle {
    fn new(cause: impl Into<Sentence>, summary: impl Into<Sentence>, reason: Sentence) -> Self {
        Self { cause: cause.into(), summary: summary.into(), reason }
    }

    /// In the vectoriser's own words, where we have none.
    fn quoting(record: &Record) -> Self {
        let words = complaint(record);
        let reason = sentence!["The vectoriser says: ", words.as_str(), "."];
        Self::new(words.as_str(), Sentence::from(words.as_str()).capitalized(), reason)
    }
}

/// What ends the reason for a true recurrence. In a nest, another order of the loops may help. A
/// loop without a counter may be one instruction on another processor, as one that counts bits is.
fn no_way_round(copy: &LoopCopy) -> &'static str {
    if copy.ir.parent().is_none() && copy.is_counted() {
        " Only another algorithm changes this."
    } else {
        ""
    }
}

/// What a remark says is wrong, without the general advice that follows it.
pub fn complaint(record: &Record) -> String {
    let message = record.message();
    let mut words = message.trim_start_matches("loop not vectorized: ").to_owned();
    words.truncate(words.find(". ").unwrap_or(words.len()));
    words.get_mut(..1).map(str::make_ascii_lowercase);
    words
}

/// The obstacles of a scalar copy, the most basic first. There is at least one.
pub fn find(evidence: &Evidence, facts: &Facts) -> Vec<Obstacle> {
    let records = || facts.copy.records.iter().map(|&(_, record)| record);
    let mut tests = facts.failed();
    if tests[0] == Test::Exits
        && let Some(range) = exits::inclusive_range(facts)
    {
        return vec![range];
    }
    // No promise removes a recurrence, so it leads what promises may remove.
    tests.sort_by_key(|&test| (test.min(Test::Bounds), test != Test::Recurrences));
    let mut obstacles: Vec<Obstacle> = Vec::new();
    for &test in &tests {
        let mut own = records().filter(|record| Test::of(&record.name) == Some(test));
        let mut found = match test {
            Test::Enabled => vec![disabled(evidence, facts.copy)],
            Test::Operations => operations::find(facts, own.clone()),
            Test::Exits => exits::find(facts),
            Test::Bounds => memory::unbounded(facts),
            Test::Dependences => memory::dependent(facts),
            Test::Recurrences => recurrences::unrecognised(facts),
            Test::Order => recurrences::ordered(facts),
            Test::Size => vec![cost::size()],
            // The cost model has no say in a loop that it was not allowed to version.
            Test::Cost if tests.len() > 1 => continue,
            Test::Cost => vec![cost::speed(facts)],
            Test::Other => Vec::new(),
        };
        if found.is_empty() && obstacles.is_empty() && Some(&test) == tests.last() {
            found.extend(own.next().map(Obstacle::quoting));
        }
        for obstacle in found {
            let summary = obstacle.summary.to_string();
            if obstacles.iter().all(|known| known.summary.to_string() != summary) {
                obstacles.push(obstacle);
            }
        }
        // Whatever else is wrong with a loop follows from a call in it, or hardly matters.
        if test == Test::Operations
            && !obstacles.is_empty()
            && operations::has_opaque_call(facts.copy)
        {
            break;
        }
    }
    if obstacles.is_empty() {
        let reason = "The vectoriser left it alone, and gave no reason.";
        obstacles.push(Obstacle::new("no reason is given", "No reason is given", reason.into()));
    }
    obstacles.truncate(MAX_OBSTACLES);
    obstacles
}

fn disabled(evidence: &Evidence, copy: &LoopCopy) -> Obstacle {
    let flags = evidence.compiler.flags();
    let has_flag =
        |start: &str| flags.iter().rfind(|flag| flag.contains(start)).map(Sentence::code);
    let level = Sentence::code(if evidence.language() == Language::Rust { "-O" } else { "-O2" });
    if copy.is_forbidden() {
        let reason = "A pragma on this loop tells the vectoriser to leave it as it is.";
        return Obstacle::new("a pragma turns that off", "A pragma turns it off", reason.into());
    }
    if let Some(flag) = has_flag("-flto=thin").filter(|_| evidence.vectoriser_input.is_none()) {
        let reason = sentence![
            "With ",
            flag,
            " the vectoriser runs in the linker, so this compile cannot tell."
        ];
        return Obstacle::new("that is left to the linker", "Left to the linker", reason);
    }
    let reason = match has_flag("no-vectorize") {
        Some(flag) => sentence![flag, " turns the vectoriser off."],
        None if copy.records.is_empty() && evidence.vectoriser_input.is_some() => {
            let reason = "The vectoriser passed it over. It does so in a function that is not to be \
                optimised, and in a loop that holds a cycle with several ways in.";
            return Obstacle::new(
                "the vectoriser did not look at it",
                "Not looked at",
                reason.into(),
            );
        }
        None => sentence![
            "At this level of optimisation the vectoriser is off. It is on at ",
            level,
            "."
        ],
    };
    Obstacle::new("the vectoriser is off", "The vectoriser is off", reason)
}
