//! What a claim or a goal says.

use std::fmt;

use super::error::{EvaluationError, QueryError};
use super::evaluator::Evaluator;
use super::query::names;
use super::{Measure, Query};
use crate::prose;
use crate::view::panel::{Prose, code};

/// A statement about a workspace: `no op load | in-loop # The loop loads nothing`.
#[derive(Clone, Debug, PartialEq)]
pub struct Condition {
    /// What it means, in the author's words.
    pub label: String,
    /// The line of the lesson on which it is written.
    pub(super) line: u32,
    statement: Statement,
}

#[derive(Clone, Debug, PartialEq)]
enum Statement {
    /// A query finds so many items; without a number, at least one.
    Count(Option<usize>, Query),
    /// A measure has this value.
    Is(Measure, String),
}

impl Condition {
    pub(super) fn read(line: u32, text: &str) -> Result<Self, QueryError> {
        let (text, label) = text.split_once(" # ").unwrap_or((text, text));
        let statement = if Measure::starts(text) {
            let (measure, value) = text.rsplit_once(" is ").ok_or(QueryError::NoValue)?;
            Statement::Is(Measure::read(line, measure)?, value.trim().to_owned())
        } else {
            let (count, query) = text.split_once(' ').unwrap_or((text, ""));
            let count = match count {
                "some" => None,
                "no" => Some(0),
                number => Some(number.parse().map_err(|_| QueryError::NoCount)?),
            };
            Statement::Count(count, Query::read(line, query)?)
        };
        Ok(Self { label: label.trim().to_owned(), line, statement })
    }

    pub(super) fn measure(&self) -> Option<&Measure> {
        match &self.statement {
            Statement::Count(..) => None,
            Statement::Is(measure, _) => Some(measure),
        }
    }

    /// What is there instead, unless it holds. The evaluator has to show `function`.
    pub(super) fn objection(
        &self,
        evaluator: &mut Evaluator,
        function: Option<&str>,
    ) -> Result<Option<Prose>, EvaluationError> {
        match &self.statement {
            Statement::Count(wanted, query) => {
                evaluator.require(query.finds, function)?;
                let found = query.find(evaluator);
                let lead = match found.len() {
                    count if wanted.map_or(count > 0, |wanted| wanted == count) => return Ok(None),
                    0 => return Ok(Some("There is none.".into())),
                    1 => "There is one: ".to_owned(),
                    count => format!("There are {count}: "),
                };
                Ok(Some(prose![lead, names(evaluator, &found, ", "), "."]))
            }
            Statement::Is(measure, value) => match measure.evaluate(evaluator, function) {
                Ok(reading) if reading.compare(value).is_ok() => Ok(None),
                Ok(reading) => Ok(Some(prose!["It is ", code(reading.text()), "."])),
                Err(EvaluationError::NoValue { .. }) => Ok(Some("There is no such value.".into())),
                Err(error) => Err(error),
            },
        }
    }
}

/// What it says, without its label.
impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.statement {
            Statement::Count(Some(count), query) => write!(f, "{count} {query}"),
            Statement::Count(None, query) => write!(f, "some {query}"),
            Statement::Is(measure, value) => write!(f, "{measure} is {value}"),
        }
    }
}
