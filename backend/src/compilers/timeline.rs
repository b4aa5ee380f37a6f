//! Makes a function's timeline, from dumps that are read as they come.
//!
//! A limit may end the job's process at any time. So each step also goes into a journal, on that
//! process's standard error, from which the server can [`salvage`] the steps so far.

use std::io::{self, Read, Write};
use std::sync::mpsc;
use std::thread;

use cutaway_advisor::remarks;
use cutaway_core::passes::log::{self, Entry};
use cutaway_core::passes::{Gaps, Recorder, Remark, Snapshot, Timeline, TimelineStep};
use cutaway_core::workspace::{Capabilities, CompileRequest, Encoding, Output, OutputKind, Want};
use serde::{Deserialize, Serialize};

use super::advice::REMARKS_FILE;
use super::dumping::{self, Scope};
use super::{Call, Job, JobError, plugin};

/// How a compiler ends when it has reported an error, rather than crashed.
const REFUSED: i32 = 1;

/// The most of a compiler's complaint that is passed on, in bytes.
const MAX_COMPLAINT: usize = 4 << 10;

const LABEL: &str = "passes";

/// How many entries of a log may wait for each stage of its reading.
const BACKLOG: usize = 32;
/// That of a main thread, which the readers of IR are made for.
const STACK: usize = 8 << 20;

/// What prints a log.
#[derive(Clone, Copy)]
enum Dumper {
    /// Our [`plugin`]. Each of its dumps is a change.
    Plugin,
    /// The compiler itself. Most of its dumps repeat the one before.
    Compiler,
}

/// What one run of the compiler gave.
struct Recorded {
    timeline: Timeline,
    gaps: Gaps,
    has_crashed: bool,
}

/// A line of the journal.
#[derive(Serialize, Deserialize)]
enum Progress {
    /// A run starts.
    Command(String),
    TimelineStep(TimelineStep),
    /// The compiler has ended.
    End {
        cut_short: String,
        remarks: Vec<Remark>,
    },
}

/// Whether a run's progress is written down.
#[derive(Clone, Copy)]
enum Journal {
    Kept,
    Skipped,
}

impl Journal {
    fn note(self, progress: impl FnOnce() -> Progress) -> io::Result<()> {
        match self {
            Self::Kept => io::stderr().write_all(&serde_json::to_vec(&progress())?),
            Self::Skipped => Ok(()),
        }
    }
}

/// Gives the job a function's timeline in the module that `maker` makes. One that goes on to
/// `machine` code has the register allocator's remarks, which no other compile gives.
pub fn make(job: &mut Job, maker: &Call, function: &str, machine: bool) -> Result<(), JobError> {
    let Some(pipeline) = job.family().pipeline.filter(|_| maker.runs_pipeline) else {
        return Err(JobError::Refused(format!("{} shows no passes", maker.name())));
    };
    let advising = pipeline.advising.as_ref().filter(|_| machine);
    let recording = advising.map(|it| (it.remark_flags)(".", &["regalloc"])).unwrap_or_default();
    let command = |gaps: &Gaps| {
        let dumping = (pipeline.dump_flags)(Scope::Function(function, gaps));
        maker.clone().args(dumping).args(&recording)
    };
    // It prints the same dumps as the plugin, with nothing but the compiler.
    let mut call = command(&Gaps::default());
    Journal::Kept.note(|| Progress::Command(call.line()))?;
    let timeline = match follow(job, &maker.clone().args(&recording), function)? {
        Some(timeline) => timeline,
        None => {
            Journal::Kept.note(|| Progress::Command(call.line()))?;
            let mut recorded = record(job, &call, function, Dumper::Compiler, Journal::Kept)?;
            let fuller = command(&recorded.gaps);
            // If there is no time for this, the journal has the first timeline, which says what it
            // lacks.
            if fuller.words() != call.words() {
                recorded = record(job, &fuller, function, Dumper::Compiler, Journal::Skipped)?;
                call = fuller;
            }
            recorded.timeline
        }
    };
    let json = serde_json::to_vec(&timeline).map_err(io::Error::from)?;
    job.answer(LABEL, OutputKind::Passes, json, &call)
}

/// The timeline that the plugin gives, if the compiler takes it. Where the compiler fails with it,
/// the fault may be the plugin's, so that run does not count.
fn follow(job: &mut Job, maker: &Call, function: &str) -> Result<Option<Timeline>, JobError> {
    let Some(call) = plugin::following(job, maker, function)? else { return Ok(None) };
    match record(job, &call, function, Dumper::Plugin, Journal::Kept) {
        Ok(recorded) if !recorded.has_crashed => Ok(Some(recorded.timeline)),
        Ok(_) | Err(JobError::Refused(_)) => Ok(None),
        Err(error) => Err(error),
    }
}

/// Hands each entry of a log to `take`, and returns the log's complaints. Reading the pipe, reading
/// the IR and comparing it each have a thread, so that the compiler seldom waits for them.
fn read_log(
    log: impl Read + Send,
    read_ahead: impl Fn(Entry) -> Option<Snapshot> + Send,
    mut take: impl FnMut(Entry, Option<Snapshot>) -> io::Result<()>,
) -> io::Result<Vec<String>> {
    let (text_sender, texts) = mpsc::sync_channel::<String>(BACKLOG);
    let (snapshot_sender, snapshots) = mpsc::sync_channel(BACKLOG);
    thread::scope(|scope| {
        let reader = thread::Builder::new().spawn_scoped(scope, move || {
            dumping::read(log, |text| text_sender.send(text).map_err(io::Error::other))
        })?;
        thread::Builder::new().stack_size(STACK).spawn_scoped(scope, move || {
            for text in texts {
                let snapshot = log::entries(&text).next().and_then(&read_ahead);
                if snapshot_sender.send((text, snapshot)).is_err() {
                    break;
                }
            }
        })?;
        for (text, mut snapshot) in snapshots {
            log::entries(&text).try_for_each(|entry| take(entry, snapshot.take()))?;
        }
        reader.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// Runs the pipeline, and keeps its steps even if the compiler crashes.
fn record(
    job: &mut Job,
    call: &Call,
    function: &str,
    dumper: Dumper,
    journal: Journal,
) -> Result<Recorded, JobError> {
    let (mut compiler, mut recorder) = (job.start(call)?, Recorder::new(function));
    let read_ahead = |entry: Entry| match dumper {
        Dumper::Plugin => Snapshot::read(entry, function),
        Dumper::Compiler => None,
    };
    let take = |entry: Entry, snapshot| {
        let known = recorder.steps().len();
        recorder.take_read(entry, snapshot);
        let note = |step: &TimelineStep| {
            journal.note(|| Progress::TimelineStep(portable(job, step.clone())))
        };
        recorder.steps()[known..].iter().try_for_each(note)
    };
    let complaints = read_log(&mut compiler.stderr, read_ahead, take)?;
    let ran = compiler.wait()?;
    let failure = match ran.breach {
        Some(breach) => Some(breach.to_string()),
        None => (!ran.succeeded()).then(|| format!("the compiler failed ({})", ran.status)),
    };
    // An error's message may have looked like dumps, so after one no step counts.
    let has_errors = ran.breach.is_none() && ran.status.code() == Some(REFUSED);
    if let Some(failure) = failure.as_ref().filter(|_| has_errors || recorder.steps().is_empty()) {
        let complaint = complaints.first().unwrap_or(failure);
        return Err(JobError::Refused(
            complaint[..complaint.floor_char_boundary(MAX_COMPLAINT)].into(),
        ));
    }
    let gaps = recorder.gaps(&String::from_utf8_lossy(&ran.stdout));
    let Timeline { steps, cut_short, callees, .. } = recorder.finish();
    let cut_short = failure.unwrap_or(cut_short);
    let yaml = job.read(REMARKS_FILE).unwrap_or_default();
    let records = remarks::read(&String::from_utf8_lossy(&yaml));
    let own = records.iter().filter(|record| record.function == function);
    let remarks = Vec::from_iter(own.filter_map(remarks::Record::to_remark));
    journal.note(|| Progress::End { cut_short: cut_short.clone(), remarks: remarks.clone() })?;
    let steps = steps.into_iter().map(|step| portable(job, step)).collect();
    let callees = job.portable_ir(&callees);
    let timeline = Timeline { function: function.to_owned(), steps, remarks, cut_short, callees };
    Ok(Recorded { timeline, gaps, has_crashed: ran.breach.is_none() && !ran.succeeded() })
}

fn portable(job: &Job, step: TimelineStep) -> TimelineStep {
    TimelineStep { delta: job.portable_ir(&step.delta), ..step }
}

/// The timeline in the journal of a job that was stopped for this reason, if it has a step.
pub fn salvage(journal: &str, request: &CompileRequest, reason: &str) -> Option<Output> {
    let Want::Timeline { function, .. } = &request.want else { return None };
    let (function, cut_short) = (function.clone(), reason.to_owned());
    let mut timeline = Timeline { function, cut_short, ..Timeline::default() };
    let mut command = String::new();
    for progress in serde_json::Deserializer::from_str(journal).into_iter().map_while(Result::ok) {
        match progress {
            Progress::Command(line) => {
                command = line;
                timeline.steps.clear();
            }
            Progress::TimelineStep(step) => timeline.steps.push(step),
            Progress::End { cut_short, remarks } => {
                (timeline.cut_short, timeline.remarks) = (cut_short, remarks);
            }
        }
    }
    if timeline.steps.is_empty() {
        return None;
    }
    Some(Output {
        name: request.output_name(),
        label: LABEL.to_owned(),
        kind: OutputKind::Passes,
        text: serde_json::to_string(&timeline).ok()?,
        encoding: Encoding::Utf8,
        command,
        capabilities: Capabilities::default(),
    })
}
