//! A run of a program, in the form in which Compiler Explorer's API gives it.

use cutaway_core::protocol::{Ending, Execution, RunResult, Stream};
use serde::{Deserialize, Serialize};

use super::{StreamLine, standard_error};

/// The status of a program that did not end of its own accord, or never started.
const NO_STATUS: i32 = -1;
/// As in a shell, the status after a signal is this plus the signal's number.
const SIGNALLED: i32 = 128;

/// What came of a client's request to run its program.
#[derive(Clone, Serialize, Deserialize)]
pub enum Run {
    Tried(Box<RunResult>),
    /// The server does not run it, for this reason.
    Refused(String),
}

#[derive(Default, Serialize, utoipa::ToSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct ExecutionAnswer {
    did_execute: bool,
    code: i32,
    stdout: Vec<StreamLine>,
    stderr: Vec<StreamLine>,
    timed_out: bool,
    truncated: bool,
    /// In milliseconds.
    exec_time: u32,
    /// Always false.
    ok_to_cache: bool,
    build_result: BuildResult,
}

#[derive(Default, Serialize, utoipa::ToSchema)]
struct BuildResult {
    code: i32,
    stdout: Vec<StreamLine>,
    stderr: Vec<StreamLine>,
}

impl ExecutionAnswer {
    pub fn new(run: &Run) -> Self {
        let (execution, stderr) = match run {
            Run::Tried(result) => (result.execution.as_ref(), standard_error(&result.build)),
            Run::Refused(reason) => (None, vec![plain(reason)]),
        };
        let build_result =
            BuildResult { code: execution.is_none().into(), stdout: Vec::new(), stderr };
        let Some(Execution { ending, stdout, stderr, milliseconds }) = execution else {
            let stderr = vec![plain("Build failed")];
            return Self { code: NO_STATUS, stderr, build_result, ..Self::default() };
        };
        let (code, last_words) = match ending {
            Ending::Exited { status } => (*status, None),
            Ending::Signalled { number, name } => {
                (SIGNALLED + number, Some(format!("The program was ended by {name}")))
            }
            Ending::Stopped { reason, .. } => {
                (NO_STATUS, Some(format!("The program was stopped: {reason}")))
            }
        };
        Self {
            did_execute: true,
            code,
            stdout: lines(stdout).collect(),
            stderr: lines(stderr).chain(last_words.as_deref().map(plain)).collect(),
            timed_out: matches!(ending, Ending::Stopped { timed_out: true, .. }),
            truncated: stdout.truncated || stderr.truncated,
            exec_time: *milliseconds,
            ok_to_cache: false,
            build_result,
        }
    }

    pub fn text(&self) -> String {
        let mut text = format!("# Execution result with exit code {}\n", self.code);
        for (heading, lines) in [
            ("Build", &self.build_result.stderr),
            ("Standard out", &self.stdout),
            ("Standard error", &self.stderr),
        ] {
            if !lines.is_empty() {
                text += &format!("# {heading}:\n");
                text.extend(lines.iter().flat_map(|line| [&line.text, "\n"]));
            }
        }
        text
    }
}

/// A program's lines are never taken for diagnostics.
fn lines(stream: &Stream) -> impl Iterator<Item = StreamLine> {
    stream.text.lines().chain(stream.truncated.then_some("[Truncated]")).map(plain)
}

fn plain(text: &str) -> StreamLine {
    StreamLine { text: text.to_owned(), tag: None }
}
