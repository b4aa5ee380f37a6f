//! LLVM IR through a pipeline of the user's, or from bitcode to text.

use std::collections::HashMap;

use cutaway_advisor::remarks;
use cutaway_core::heat::Estimates;
use cutaway_core::text::Severity;
use cutaway_core::workspace::{Language, Message, ModuleId, OutputKind, Position, ToolAnalysis};

use super::advice::{Advising, REMARKS_FILE};
use super::verify::Verifier;
use super::{Call, Family, Job, JobError, Pipeline, diagnostics, dumping, llc};

pub const FAMILY: Family = Family {
    package: Some("llvm-tools"),
    pipeline: Some(&PIPELINE),
    through_llc: Some(assembly),
    intel_flags: llc::INTEL_FLAGS,
    verify: Some(verify),
    analyse: Some(analyse),
    ..Family::new("opt", &[Language::Llvm], compile)
};

pub const PIPELINE: Pipeline = Pipeline {
    program: "opt",
    dump_flags: dumping::llvm_flags,
    loading_plugin: Some(|file, options| {
        [vec![format!("-load-pass-plugin={file}")], options].concat()
    }),
    advising: Some(Advising {
        remark_flags: |folder, passes| {
            let file = format!("-pass-remarks-output={folder}/{REMARKS_FILE}");
            vec![file, format!("-pass-remarks-filter={}", remarks::pattern(passes))]
        },
        llvm_flags: |option| vec![option],
        debug_flags: |_| &[],
        substituting: |_, _, _| None,
        assembling: |_| None,
        syntax_flags: &[],
        own_opt: |_| None,
    }),
};

/// How `opt` ends the verifier's report.
const BROKEN: &str = "input module is broken!";
/// How it ends that of a module with debug information, before it aborts.
const ABORTING: &str = "LLVM ERROR: Broken module found";

fn compile(job: &mut Job) -> Result<(), JobError> {
    // `opt` would refuse a module that does not verify, which is one that people want to look at.
    let call = match job.flags() {
        [] => job.tool("llvm-dis")?,
        flags => job.compiler().args(flags).arg("-S").running_pipeline(),
    };
    let source = &job.input().files[0].text;
    blank_byte_order_mark(job)?;
    let call = call.args([job.source(), "-o", "-"]);
    let ran = job.try_run(&call)?;
    job.log(&ran.stderr);
    let faults = verifier_faults(&ran.stderr, job.source(), source);
    for message in faults.into_iter().chain(diagnostics::read(&ran.stderr)).take(diagnostics::MOST)
    {
        job.report(message);
    }
    job.output("ir", "LLVM IR", OutputKind::Ir, Job::stdout_of(&call, ran)?, &call)?;
    job.offer_llc();
    Ok(())
}

fn assembly(job: &mut Job, module: &ModuleId) -> Result<Call, JobError> {
    if job.flags().is_empty() && *module == ModuleId::default() {
        blank_byte_order_mark(job)?;
        return llc::reading(job, job.source());
    }
    llc::after_compiling(job, module)?.ok_or_else(|| JobError::no_module(module))
}

fn verify(job: &mut Job) -> Result<Verifier, JobError> {
    blank_byte_order_mark(job)?;
    let flags = ["-passes=verify", "-disable-output", "-disable-symbolication"];
    let call = job.compiler().args(flags).arg(job.source());
    Ok(Verifier { last_words: &[ABORTING, BROKEN], ..Verifier::new("opt", call) })
}

fn analyse(job: &mut Job, analysis: ToolAnalysis) -> Result<Call, JobError> {
    if analysis.tool().0 != FAMILY.program {
        return Err(FAMILY.lacks(&format!("analysis `{}`", analysis.name())));
    }
    blank_byte_order_mark(job)?;
    let printer = match analysis {
        ToolAnalysis::BlockFrequency => Estimates::PASSES.to_owned(),
        _ => format!("-passes=print<{}>", analysis.name()),
    };
    Ok(job.compiler().args([&printer, "-disable-output", job.source()]))
}

/// LLVM refuses a byte-order mark. As many spaces leave the columns as they are.
fn blank_byte_order_mark(job: &Job) -> Result<(), JobError> {
    match job.input().files[0].text.strip_prefix('\u{feff}') {
        Some(rest) => job.write(job.source(), format!("   {rest}")),
        None => Ok(()),
    }
}

/// The verifier names no places. It writes a sentence, and then the instructions that it is about,
/// indented. The fault is put on the last of those, if just one line of the source reads so.
fn verifier_faults(log: &str, file: &str, source: &str) -> Vec<Message> {
    let Some((report, _)) = log.split_once(BROKEN) else { return Vec::new() };
    let mut lines_by_gist = HashMap::new();
    for (line, number) in source.lines().zip(1..) {
        lines_by_gist.entry(gist(line)).and_modify(|only| *only = None).or_insert(Some(number));
    }
    let mut faults: Vec<Message> = Vec::new();
    for line in report.lines() {
        if line.starts_with(|first: char| first.is_ascii_uppercase()) || line.ends_with('!') {
            faults.push(diagnostics::message_of(Severity::Error, line, None));
        } else if let Some(fault) = faults.last_mut()
            && line.starts_with("  ")
            && let Some(&only) = lines_by_gist.get(&gist(line))
        {
            fault.position = only.map(|line| Position { file: file.into(), line, column: 0 });
        }
    }
    faults
}

/// An instruction without what LLVM may print in another way than it was written.
fn gist(line: &str) -> String {
    let end = [";", ", align ", ", !", " #"].into_iter().filter_map(|mark| line.find(mark)).min();
    line[..end.unwrap_or(line.len())].split_whitespace().collect()
}
