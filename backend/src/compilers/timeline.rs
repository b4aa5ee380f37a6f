//! Makes a function's timeline, from dumps that are read as they come.
//!
//! A limit may end the job's process at any time. So each step also goes into a journal, on that
//! process's standard error, from which the server can [`salvage`] the steps so far.

use std::io::{self, Write};

use cutaway_core::passes::log::Entry;
use cutaway_core::passes::{Gaps, Recorder, Remark, Step, Timeline};
use cutaway_core::workspace::{Encoding, Extra, Output, OutputKind};
use serde::{Deserialize, Serialize};

use super::dumping::{self, Scope};
use super::{Call, Job, Stop, remarks};

/// How a compiler ends when it has reported an error, rather than crashed.
const REFUSED: i32 = 1;

/// The most of a compiler's complaint that is passed on, in bytes.
const MAX_COMPLAINT: usize = 4 << 10;

const LABEL: &str = "passes";

/// A line of the journal.
#[derive(Serialize, Deserialize)]
enum Progress {
    Command(String),
    Step(Step),
    /// The compiler has ended.
    End {
        cut_short: String,
        remarks: Vec<Remark>,
    },
}

/// Gives the job the timeline that `extra` asks for. `maker` is a call of `program`.
pub fn make(job: &mut Job, program: &str, maker: &Call, extra: &Extra) -> Result<(), Stop> {
    let command = |gaps: &Gaps| {
        let dumping = dumping::flags(program, Scope::Function(&extra.function, gaps));
        let dumping = dumping.ok_or_else(|| Stop::Refused(format!("{program} shows no passes")))?;
        Ok::<_, Stop>(maker.clone().args(dumping).args(remarks::flags(program)))
    };
    let mut call = command(&Gaps::default())?;
    let (mut timeline, gaps) = record(job, &call, &extra.function, &mut io::stderr())?;
    let fuller = command(&gaps)?;
    // If there is no time for this, the journal has the first timeline, which says what it lacks.
    if fuller.words() != call.words() {
        (timeline, _) = record(job, &fuller, &extra.function, &mut io::sink())?;
        call = fuller;
    }
    let json = serde_json::to_vec(&timeline).map_err(io::Error::from)?;
    job.output(&extra.to_string(), LABEL, OutputKind::Passes, json, &call)
}

/// Runs the pipeline, and keeps its steps even if the compiler crashes.
fn record(
    job: &mut Job,
    call: &Call,
    function: &str,
    journal: &mut dyn Write,
) -> Result<(Timeline, Gaps), Stop> {
    let mut note = |progress: Progress| journal.write_all(&serde_json::to_vec(&progress)?);
    note(Progress::Command(call.line()))?;
    let (mut compiler, mut recorder) = (job.start(call)?, Recorder::new(function));
    let mut steps = Vec::new();
    let take = |entry: Entry| {
        recorder.take(entry);
        for step in &recorder.steps()[steps.len()..] {
            let step = Step { delta: job.portable_ir(&step.delta), ..step.clone() };
            note(Progress::Step(step.clone()))?;
            steps.push(step);
        }
        Ok(())
    };
    let complaints = dumping::read(&mut compiler.stderr, take)?;
    let ran = compiler.wait()?;
    let failure = match ran.breach {
        Some(breach) => Some(format!("the compiler was stopped: {breach}")),
        None => (!ran.succeeded()).then(|| format!("the compiler failed ({})", ran.status)),
    };
    // An error's message may have looked like dumps, so after one no step counts.
    let has_errors = ran.breach.is_none() && ran.status.code() == Some(REFUSED);
    if let Some(failure) = failure.as_ref().filter(|_| has_errors || steps.is_empty()) {
        let complaint = complaints.first().unwrap_or(failure);
        return Err(Stop::Refused(
            complaint[..complaint.floor_char_boundary(MAX_COMPLAINT)].into(),
        ));
    }
    let gaps = recorder.gaps(&String::from_utf8_lossy(&ran.stdout));
    let cut_short = failure.unwrap_or(recorder.finish().cut_short);
    let yaml = job.read(remarks::FILE).unwrap_or_default();
    let remarks = remarks::read(&String::from_utf8_lossy(&yaml), function);
    note(Progress::End { cut_short: cut_short.clone(), remarks: remarks.clone() })?;
    Ok((Timeline { function: function.to_owned(), steps, remarks, cut_short }, gaps))
}

/// The timeline in the journal of a job that was stopped for this reason, if it has a step.
pub fn salvage(journal: &str, extra: &Extra, reason: &str) -> Option<Output> {
    let (function, cut_short) = (extra.function.clone(), reason.to_owned());
    let mut timeline = Timeline { function, cut_short, ..Timeline::default() };
    let mut command = String::new();
    for progress in serde_json::Deserializer::from_str(journal).into_iter().map_while(Result::ok) {
        match progress {
            Progress::Command(line) => command = line,
            Progress::Step(step) => timeline.steps.push(step),
            Progress::End { cut_short, remarks } => {
                (timeline.cut_short, timeline.remarks) = (cut_short, remarks);
            }
        }
    }
    if timeline.steps.is_empty() {
        return None;
    }
    Some(Output {
        name: extra.to_string(),
        label: LABEL.to_owned(),
        kind: OutputKind::Passes,
        text: serde_json::to_string(&timeline).ok()?,
        encoding: Encoding::Utf8,
        command,
    })
}
