//! Measures: the values that a run, an algorithm or the compiler's report gives.
//!
//! A question asks the learner to predict one, and a claim or a goal says what one is. The first
//! word says where it comes from: `run value %x`, `final in entry`, `loop verdict 3`.

mod evaluate;
mod reading;

use std::fmt;

pub use self::reading::{Choices, Reading};
use super::Query;
use super::error::QueryError;
use super::query::SelectableKind;
use crate::text::Span;
use crate::view::{stepping, textbook};

/// A value, a name or a set that an analysis works out.
#[derive(Clone, Debug, PartialEq)]
pub struct Measure {
    /// The line of the lesson on which it is written.
    pub(super) line: u32,
    text: String,
    source: Source,
}

#[derive(Clone, Debug, PartialEq)]
enum Source {
    Run(stepping::Prediction),
    /// The greatest figure among those of the operations that a query finds.
    RunAt(Figure, Query),
    Algorithm(Moment, textbook::Prediction),
    AlgorithmSteps,
    /// Of the loop that starts on this line.
    LoopVerdict(u32),
    LoopCycles(u32),
}

/// What a run counts for each operation.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Figure {
    Executions,
    Ways,
    Sectors,
}

/// Which step of an algorithm.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Moment {
    Now,
    Next,
    Final,
}

impl Figure {
    fn of(self, span: Span) -> stepping::Prediction {
        match self {
            Self::Executions => stepping::Prediction::Executions(span),
            Self::Ways => stepping::Prediction::Ways(span),
            Self::Sectors => stepping::Prediction::Sectors(span),
        }
    }
}

/// The first word of a text, and the rest.
fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.trim().split_once(' ').unwrap_or((text.trim(), ""));
    (word, rest.trim_start())
}

impl Measure {
    /// Whether a text starts as a measure does.
    pub(super) fn starts(text: &str) -> bool {
        ["run", "now", "next", "final", "loop"].contains(&first_word(text).0)
    }

    pub(super) fn read(line: u32, text: &str) -> Result<Self, QueryError> {
        let source = match first_word(text) {
            ("run", rest) => of_run(line, rest)?,
            ("final", "steps") => Source::AlgorithmSteps,
            ("next", "") => Source::Algorithm(Moment::Now, textbook::Prediction::Next),
            ("now", fact) => of_algorithm(Moment::Now, fact)?,
            ("next", fact) => of_algorithm(Moment::Next, fact)?,
            ("final", fact) => of_algorithm(Moment::Final, fact)?,
            ("loop", rest) => of_loop(rest)?,
            _ => return Err(QueryError::BadMeasure),
        };
        Ok(Self { line, text: text.to_owned(), source })
    }

    /// Whether it is what an algorithm takes from its worklist next.
    pub(super) fn is_next_work(&self) -> bool {
        self.source == Source::Algorithm(Moment::Now, textbook::Prediction::Next)
    }

    /// Whether the step shows it, so that there is nothing to predict.
    pub(super) fn is_on_screen(&self) -> bool {
        matches!(self.source, Source::AlgorithmSteps | Source::Algorithm(Moment::Now, _))
            && !self.is_next_work()
    }

    /// Whether it comes from the compiler's report on loops.
    pub(super) fn is_of_loop(&self) -> bool {
        matches!(self.source, Source::LoopVerdict(_) | Source::LoopCycles(_))
    }
}

/// As it is written.
impl fmt::Display for Measure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

fn of_run(line: u32, text: &str) -> Result<Source, QueryError> {
    let at = |figure, query| match Query::read(line, query)? {
        query if query.finds == SelectableKind::Code => Ok(Source::RunAt(figure, query)),
        _ => Err(QueryError::NotCode),
    };
    match first_word(text) {
        ("block", "") => Ok(Source::Run(stepping::Prediction::NextBlock)),
        ("result", "") => Ok(Source::Run(stepping::Prediction::Result)),
        ("value", name) if !name.is_empty() => {
            let name = format!("%{}", name.trim_start_matches('%'));
            Ok(Source::Run(stepping::Prediction::Value(name)))
        }
        ("element", place) => {
            let parts = place.strip_suffix(']').and_then(|it| it.split_once('['));
            let read = parts.and_then(|(name, index)| Some((name, index.parse().ok()?)));
            let (name, index) =
                read.ok_or(QueryError::BadArguments { usage: "run element NAME[INDEX]" })?;
            Ok(Source::Run(stepping::Prediction::Element(name.to_owned(), index)))
        }
        ("count", query) => at(Figure::Executions, query),
        ("ways", query) => at(Figure::Ways, query),
        ("sectors", query) => at(Figure::Sectors, query),
        _ => Err(QueryError::UnknownMeasure {
            valid: "`value NAME`, `block`, `result`, `element NAME[INDEX]`, `count QUERY`, \
                    `ways QUERY` or `sectors QUERY`",
        }),
    }
}

fn of_algorithm(moment: Moment, text: &str) -> Result<Source, QueryError> {
    match textbook::Prediction::read(text) {
        Some(textbook::Prediction::Next) | None => Err(QueryError::UnknownMeasure {
            valid: "`in BLOCK`, `out BLOCK`, `dom BLOCK`, `frontier BLOCK`, `phis VARIABLE`, \
                    `value NAME`, `neighbours VARIABLE` or `spilled`",
        }),
        Some(fact) => Ok(Source::Algorithm(moment, fact)),
    }
}

fn of_loop(text: &str) -> Result<Source, QueryError> {
    let (word, line) = first_word(text);
    match (word, line.parse()) {
        ("verdict", Ok(line)) => Ok(Source::LoopVerdict(line)),
        ("cycles", Ok(line)) => Ok(Source::LoopCycles(line)),
        _ => Err(QueryError::UnknownMeasure { valid: "`verdict LINE` or `cycles LINE`" }),
    }
}
