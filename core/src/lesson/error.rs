//! Why a lesson cannot be read, fails its audit, or cannot judge a workspace.

use crate::settings::Values;
use crate::view::panel::{Prose, code, commas};

/// How many valid names a message lists.
const LISTED: usize = 100;

/// An error at a line of a lesson's file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct LessonError<Cause> {
    /// The line, from 1.
    pub line: u32,
    /// What is wrong there.
    pub cause: Cause,
}

impl<Cause> LessonError<Cause> {
    pub(super) fn new(line: u32, cause: impl Into<Cause>) -> Self {
        Self { line, cause: cause.into() }
    }
}

/// Why a text is not a lesson.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each variant has its message")]
pub enum SyntaxError {
    #[error("a lesson may have up to {} KB", .limit >> 10)]
    TooLong { limit: usize },
    #[error("a lesson may have up to {limit} steps")]
    TooManySteps { limit: usize },
    #[error("a lesson starts with its title, as `# Title`")]
    NoTitle,
    #[error("a lesson has one title; a step starts with `## Title`")]
    SecondTitle,
    #[error("a lesson needs a step, which starts with `## Title`")]
    NoSteps,
    #[error("this belongs in a step, which starts with `## Title`")]
    OutsideStep,
    #[error("a step may have one each of `### Question`, `### Hint` and `### Solution`")]
    UnexpectedHeading,
    #[error("this step has no `### Question`")]
    NoQuestion,
    #[error("a question has one `answer`, one `predict`, or else `goal`s")]
    NoTask,
    #[error("a goal needs a `### Solution` that changes the code or the flags")]
    NoSolution,
    #[error("the step shows this already, so it can be claimed and not predicted")]
    PredictionOnScreen,
    #[error("a line that starts with `|` continues a directive, and there is none before it")]
    NothingToContinue,
    #[error("the first step needs a file: a code block that opens as ```c a.c")]
    NoFile,
    #[error("a file starts with its language and name")]
    MalformedFile,
    #[error("a file has no use here")]
    MisplacedFile,
    #[error("a directive is written `key: value`")]
    MalformedDirective,
    #[error("`{key}` has no use under this heading")]
    MisplacedDirective { key: &'static str },
    #[error("`replace` takes the old text and the new, each in quotes")]
    MalformedReplace,
    #[error("no file has `{old}`")]
    NothingToReplace { old: String },
    #[error("a query about passes needs an `at` before it, such as `at: start`")]
    PassQueryWithoutAt,
    #[error(transparent)]
    UnknownName(#[from] UnknownName),
    #[error(transparent)]
    Query(#[from] QueryError),
}

/// Why a text is not a query or a condition.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each variant has its message")]
pub enum QueryError {
    #[error("a quote is not closed")]
    UnclosedQuote,
    #[error("this starts with `some`, `no` or a number, or else is written `MEASURE is VALUE`")]
    NoCount,
    #[error("a query starts with `op`, `block`, `action` or `job`")]
    BadStart,
    #[error("a measure starts with `run`, `now`, `next`, `final` or `loop`")]
    BadMeasure,
    #[error("after its first word, this measure takes {valid}")]
    UnknownMeasure { valid: &'static str },
    #[error("this is written `MEASURE is VALUE`")]
    NoValue,
    #[error("this query has to find blocks or operations")]
    NotCode,
    #[error("a query may have up to {limit} parts")]
    TooManyTerms { limit: usize },
    #[error("a `|` or a `not` has no word after it")]
    MissingWord,
    #[error("`{word}` is none of the words that fit here: {}", .valid.join(", "))]
    UnknownWord { word: String, valid: Vec<&'static str> },
    #[error("this is written `{usage}`")]
    BadArguments { usage: &'static str },
    #[error("`{word}` is not a filter, so it takes no `not`")]
    NegatedMove { word: &'static str },
}

/// Why a question cannot be judged, or a query evaluated, on a workspace.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each variant has its message")]
pub enum EvaluationError {
    #[error("no compiler has run on this code. Check again when the server can compile it")]
    NotCompiled,
    #[error("this does not compile here. Fix it, or restart the step")]
    CompileFailed,
    #[error("clang refuses this: {message}")]
    DriverRefuses { message: String },
    #[error("there is no function to look at")]
    NoFunction,
    #[error("this is about the function {function}, which is not on screen")]
    OtherFunction { function: String },
    #[error("a lesson's function may have up to {limit} rows")]
    FunctionTooLong { limit: usize },
    #[error("no timeline has been recorded for this code")]
    NoTimeline,
    #[error(transparent)]
    UnknownPass(UnknownName),
    #[error("first select a row of the graph, or a block by its name")]
    NoCodeSelected,
    #[error("first select a card of the Driver view")]
    NoCardSelected,
    #[error("first go to a step of the timeline")]
    NoPassSelected,
    #[error("what the question is about is not on screen. Restart the step")]
    AnswerNotOnScreen,
    #[error("first type or pick your prediction")]
    NoPrediction,
    #[error("the prediction is about the step's own code and flags. Restart the step")]
    InputChanged,
    #[error("`{measure}` has no value here")]
    NoValue { measure: String },
    #[error("this needs an algorithm, such as `set: algorithm liveness`")]
    NoAlgorithm,
    #[error("the compiler's report on these loops has not been made. Open the Loops view")]
    NoReport,
    #[error("this finds nothing")]
    FindsNothing,
}

/// Why a lesson that can be read fails its audit.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each variant has its message")]
pub enum AuditError {
    #[error(transparent)]
    UnknownName(#[from] UnknownName),
    #[error("`{key}` cannot be `{value}`; it takes {valid}")]
    BadValue { key: String, value: String, valid: Values },
    #[error("this has no outputs")]
    NoOutputs,
    #[error("this does not compile:\n{log}")]
    CompileFailed { log: String },
    #[error(transparent)]
    Evaluation(#[from] EvaluationError),
    #[error("this is untrue. {found}")]
    UntrueClaim { found: Prose },
    #[error("the question starts out answered")]
    StartsAnswered,
    #[error("the solution does not answer the question{reasons}")]
    WrongSolution { reasons: String },
}

/// A name that is not among the valid ones.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no {noun} `{name}` here; {}", describe(.valid))]
pub struct UnknownName {
    /// What it should name: `view`, `function`.
    pub noun: &'static str,
    /// The name as it is written.
    pub name: String,
    /// The names that would be accepted.
    pub valid: Vec<String>,
}

impl UnknownName {
    pub(super) fn new(
        noun: &'static str,
        name: &str,
        valid: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        Self { noun, name: name.to_owned(), valid: valid.into_iter().map(Into::into).collect() }
    }

    /// Refuses `name` unless it is among the `valid` ones.
    pub(super) fn check(
        noun: &'static str,
        name: &str,
        valid: impl IntoIterator<Item = impl Into<String>>,
    ) -> Result<(), Self> {
        let error = Self::new(noun, name, valid);
        if error.valid.contains(&error.name) { Ok(()) } else { Err(error) }
    }
}

fn describe(valid: &[String]) -> String {
    match valid {
        [] => "this step has none".to_owned(),
        [only] => format!("the valid name is `{only}`"),
        _ => format!("the valid names are {}", commas(valid.iter().map(code), LISTED)),
    }
}
