//! Makes a function's timeline.
//!
//! The dumps never reach the server. `cutaway record` runs the compiler inside the sandbox, reads
//! them as they come, and reports each step as a line of JSON.

use std::io;

use cutaway_core::passes::{Gaps, Remark, Step, Timeline};
use cutaway_core::workspace::{Extra, OutputKind};
use serde::{Deserialize, Serialize};

use super::dumping::{self, Scope};
use super::{Call, Job, Stop, remarks};
use crate::sandbox::Breach;

/// A line of what `cutaway record` prints.
#[derive(Serialize, Deserialize)]
pub enum Report {
    Step(Step),
    /// The compiler has ended. `cut_short` says why, if that was before its last pass.
    End {
        cut_short: String,
        remarks: Vec<Remark>,
        gaps: Gaps,
    },
    /// The compiler reported this error. Its messages may have looked like dumps, so no step counts.
    Refused(String),
}

/// One run of the compiler.
struct Recording {
    call: Call,
    timeline: Timeline,
    gaps: Gaps,
}

/// Gives the job the timeline that `extra` asks for. `maker` is a call of `program`.
pub fn make(job: &mut Job, program: &str, maker: &Call, extra: &Extra) -> Result<(), Stop> {
    let command = |gaps: &Gaps| {
        let dumping = dumping::flags(program, Scope::Function(&extra.function, gaps));
        let dumping = dumping.ok_or_else(|| Stop::Refused(format!("{program} shows no passes")))?;
        Ok::<_, Stop>(maker.clone().args(dumping).args(remarks::flags(program)))
    };
    let mut recording = record(job, command(&Gaps::default())?, &extra.function)?;
    let fuller = command(&recording.gaps)?;
    if fuller.words() != recording.call.words() {
        // Without the time for this, the first timeline stands, and says what it cannot tell.
        match record(job, fuller, &extra.function) {
            Ok(second) if second.timeline.cut_short.is_empty() => recording = second,
            Ok(_) | Err(Stop::Refused(_)) => {}
            Err(stop) => return Err(stop),
        }
    }
    let json = serde_json::to_vec(&recording.timeline).map_err(io::Error::from)?;
    job.output(&extra.to_string(), "passes", OutputKind::Passes, json, &recording.call)
}

/// Runs the pipeline, and keeps its steps even if it does not reach its end.
fn record(job: &mut Job, call: Call, function: &str) -> Result<Recording, Stop> {
    let ran = job.run_under(&["record", &format!("--function={function}")], &call)?;
    let cut_short = match ran.breach {
        Some(Breach::Cancelled) => return Err(Stop::Breach(Breach::Cancelled)),
        Some(breach) => format!("the compiler was stopped: {breach}"),
        None => format!("the dumps could not be read ({})", ran.status),
    };
    let timeline = Timeline { function: function.to_owned(), cut_short, ..Timeline::default() };
    let mut recording = Recording { call, timeline, gaps: Gaps::default() };
    let timeline = &mut recording.timeline;
    for report in
        serde_json::Deserializer::from_slice(&ran.stdout).into_iter().map_while(Result::ok)
    {
        match report {
            Report::Step(step) => {
                timeline.steps.push(Step { delta: job.without_folder(&step.delta), ..step });
            }
            Report::End { cut_short, remarks, gaps } => {
                (timeline.cut_short, timeline.remarks, recording.gaps) = (cut_short, remarks, gaps);
            }
            Report::Refused(complaint) => return Err(Stop::Refused(complaint)),
        }
    }
    if timeline.steps.is_empty() && !timeline.cut_short.is_empty() {
        return Err(Stop::Refused(recording.timeline.cut_short));
    }
    Ok(recording)
}
