//! Answers to questions about a source file, and the fixes that were tried for them.
//!
//! This module holds the answers, and `cutaway-advisor` finds them. A [`Report`] is the extra
//! `advice`, and [`Trials`] are the extra `fixes`. Links hold both as JSON, so a field is only ever
//! added, with a default. They name places in the source and never in the IR, so they hold at any
//! step of a timeline.

mod fix;
mod sentence;
mod survey;

use serde::{Deserialize, Serialize};

pub use self::fix::{Attempt, Fix, Patch, Replacement, Trials, Tried};
pub use self::sentence::{Phrase, Sentence};
pub use self::survey::{Definition, Survey, SurveyedLoop};
use crate::ir::SourcePosition;
use crate::passes::Remark;
use crate::workspace::{Position, Subject};

/// What one ordinary compile of a file tells.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Report {
    /// Every loop of the user's files, in source order.
    pub loops: Vec<SourceLoop>,
    /// The loads, calls and bounds checks that there is something to say of, in source order.
    pub operations: Vec<Answer>,
    /// What the optimiser said, of every function.
    pub remarks: Vec<Remark>,
    /// What limits all of this, such as a tool that is missing.
    pub caveats: Vec<Sentence>,
    /// The commands behind it, quoted for a POSIX shell.
    pub commands: Vec<String>,
    /// What `llvm-cxxfilt` makes of the symbols that our libraries fail on, as a module's comments have it.
    pub names: String,
}

impl Report {
    /// Applies `change` to each text for the user that may name a function.
    pub fn rewrite(&mut self, change: &dyn Fn(&mut String)) {
        for answer in self.loops.iter_mut().map(|it| &mut it.answer).chain(&mut self.operations) {
            change(&mut answer.function);
            let sentences = [&mut answer.headline, &mut answer.summary];
            sentences.into_iter().chain(&mut answer.reasons).for_each(|it| it.rewrite(change));
        }
        self.remarks.iter_mut().for_each(|remark| change(&mut remark.message));
    }
    /// The answers for the loops, and then those for the operations.
    pub fn answers(&self) -> impl Iterator<Item = &Answer> {
        self.loops.iter().map(|it| &it.answer).chain(&self.operations)
    }

    /// The answer about a subject.
    pub fn answer(&self, subject: &Subject) -> Option<&Answer> {
        self.answers().find(|answer| answer.subject == *subject)
    }

    /// The loop that a subject names.
    pub fn source_loop(&self, subject: &Subject) -> Option<&SourceLoop> {
        self.loops.iter().find(|it| it.answer.subject == *subject)
    }
}

/// The answer to one question, in the terms of the source.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Answer {
    /// The question and its place. No two answers of a report have the same.
    pub subject: Subject,
    /// The function that it is written in, as the source names it.
    pub function: String,
    /// The answer in one sentence, such as "Not vectorised: its number of iterations is not known."
    pub headline: Sentence,
    /// A few words without a full stop, for a row of a list.
    pub summary: Sentence,
    /// The explanation, one paragraph to each.
    pub reasons: Vec<Sentence>,
    /// The operations that it is about. For a loop, they are the branches that close its copies.
    pub sites: Vec<Site>,
    /// Whether there are edits to try. If there are none, the reasons say why.
    pub has_candidates: bool,
}

/// An operation of the IR, named so that it is found again in any version of its function.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Site {
    /// The symbol of the function that holds it.
    pub function: String,
    /// Its name, such as `load`.
    pub opcode: String,
    /// Its own place in the source, and then each call that it was inlined through.
    pub stack: Vec<Position>,
}

impl Site {
    /// Whether an operation of its function, with this name and these positions, is the one meant.
    pub fn is(&self, opcode: &str, stack: &[SourcePosition]) -> bool {
        let same = |(ours, theirs): (&Position, &SourcePosition)| {
            (ours.line, ours.column) == (theirs.line, theirs.column)
        };
        self.opcode == opcode
            && self.stack.len() == stack.len()
            && self.stack.iter().zip(stack).all(same)
    }
}

/// One loop of the source, with all of its copies: inlined, versioned, vector body and remainder.
///
/// A call of a library function whose loop was inlined, such as `std::accumulate`, counts as one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourceLoop {
    /// Where it starts, and why it has its verdict.
    pub answer: Answer,
    /// The line on which it ends.
    pub last_line: u32,
    /// How many loops of the source are around it.
    pub depth: u32,
    /// What became of it. It is vectorised if any copy is.
    pub verdict: Verdict,
    /// How often its body runs, in the source's names, if that is known before it starts.
    pub trip_count: Option<Sentence>,
    /// The dependences that it carries over a known number of iterations.
    pub carried: Vec<Carried>,
    /// The symbols of the functions that hold its code. Its own function comes first.
    pub hosts: Vec<String>,
    /// The vectoriser's and the other loop passes' remarks about it, by their places in the report.
    pub remarks: Vec<usize>,
}

/// What the optimiser made of a loop.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// One iteration of the new loop does the work of several.
    Vectorized {
        /// How many elements a vector has. If it is `scalable`, that is times `vscale`.
        width: u32,
        /// Whether the machine decides how long a vector is.
        scalable: bool,
        /// Whether a check at run time, that some memory does not overlap, chooses it.
        checked: bool,
        /// Whether the terms of a sum of floats are still added one by one.
        #[serde(default)]
        in_order: bool,
    },
    /// Its iterations were written out, and no loop is left.
    Unrolled,
    /// A call of this library function took its place.
    Call(String),
    /// Its result is computed directly.
    Formula,
    /// No loop is left, because it had no effect, never ran or never ran twice.
    Removed,
    /// It holds other loops, and LLVM vectorises only innermost ones.
    Outer,
    /// It handles one element at a time.
    Scalar,
    /// Its function is not in the output, as nothing uses it.
    NotCompiled,
}

impl Verdict {
    /// Vectorised, with no check and no sum that keeps its order.
    pub const fn wide(width: u32, scalable: bool) -> Self {
        Self::Vectorized { width, scalable, checked: false, in_order: false }
    }

    /// Whether it is [`Self::Vectorized`].
    pub fn is_vectorized(&self) -> bool {
        matches!(self, Self::Vectorized { .. })
    }

    /// In a word or two.
    pub fn label(&self) -> String {
        match self {
            Self::Vectorized { width, scalable: false, .. } => format!("{width} wide"),
            Self::Vectorized { width, .. } => format!("vscale × {width} wide"),
            Self::Unrolled => "unrolled".into(),
            Self::Call(callee) => callee.clone(),
            Self::Formula => "formula".into(),
            Self::Removed => "removed".into(),
            Self::Outer => "outer".into(),
            Self::Scalar => "scalar".into(),
            Self::NotCompiled => "unused".into(),
        }
    }
}

/// A dependence through memory between two iterations of a loop.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Carried {
    /// How many iterations later the second access comes. It is at least 1.
    pub distance: u32,
    /// The access of the earlier iteration, in each copy of the loop.
    pub earlier: Vec<Site>,
    /// The access of the later one, in the same copies.
    pub later: Vec<Site>,
    /// Whether it keeps the loop from being vectorised.
    pub is_obstacle: bool,
    /// What it is, in words.
    pub description: Sentence,
}
