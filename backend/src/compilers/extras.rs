//! Makes an [`Extra`]: a function's timeline, or a module's assembly.
//!
//! Either is one more run of the command that made the module. A timeline's dumps stay here, and
//! only their differences are sent.

use cutaway_core::passes::{Timeline, log, remarks};
use cutaway_core::workspace::{Extra, ExtraKind, Language, OutputKind};

use super::offload::Side;
use super::{Call, Family, Job, Stop, clang, dumping, rustc, sdk};
use crate::sandbox::{Breach, Ran};

const REMARKS: &str = "remarks.yaml";

/// The passes whose remarks are about a place in the source.
const REMARKING: &str = "inline|licm|gvn|loop-.*|slp-vectorizer|tailcallelim|regalloc";

pub fn make(job: &mut Job, family: &Family, extra: &Extra) -> Result<(), Stop> {
    let to_assembly = extra.kind != ExtraKind::Passes;
    let (program, call) = match family.program {
        "clang" if clang::FAMILY.languages.contains(&job.input().language) => {
            ("clang", clang_emitting(job, &extra.module, to_assembly)?)
        }
        "rustc" => ("rustc", rustc::emitting(job, to_assembly)),
        other if to_assembly => return Err(Stop::Refused(format!("{other} makes no assembly"))),
        other => (other, maker(job, family, &extra.module)?),
    };
    if extra.kind == ExtraKind::Assembly {
        let text = String::from_utf8_lossy(&job.run(&call)?).into_owned();
        let text = job.without_folder(&text);
        return job.output(
            &extra.to_string(),
            "assembly",
            OutputKind::Assembly,
            text.into(),
            &call,
        );
    }
    // A family may have had another program make the module.
    let program = if job.is_compiler(&call) { program } else { call.name() };
    let dumping = dumping::flags(program, Some(&extra.function));
    let dumping = dumping.ok_or_else(|| Stop::Refused(format!("{program} shows no passes")))?;
    let recording =
        if program == "clang" || program == "opt" { remarking(program) } else { vec![] };
    let call = call.clone().args(dumping).args(recording);
    let timeline = record(job, &call, &extra.function)?;
    let json = serde_json::to_vec(&timeline).map_err(std::io::Error::from)?;
    job.output(&extra.to_string(), "passes", OutputKind::Passes, json, &call)
}

/// Line tables are all that a snapshot needs. Full debug information doubles the cost of dumping.
fn clang_emitting(job: &mut Job, module: &str, assembly: bool) -> Result<Call, Stop> {
    let side = match module.split_once(':') {
        Some((_, arch)) => Side::Device(arch.to_owned()),
        None if may_offload(job) => Side::Host,
        None => Side::Only,
    };
    sdk::write_headers(job)?;
    let chose_debug_info = job.flags().iter().any(|flag| flag.starts_with("-g"));
    let call = clang::emitting(job, &side, assembly);
    Ok(call.args((!chose_debug_info).then_some("-gline-tables-only")))
}

fn may_offload(job: &Job) -> bool {
    let offloads =
        |flag: &String| ["offload", "openmp", "cuda", "hip"].iter().any(|it| flag.contains(it));
    matches!(job.input().language, Language::Cuda | Language::Hip)
        || job.flags().iter().any(offloads)
}

/// Finds the command that makes a module by compiling as usual, which these tools do in no time.
fn maker(job: &mut Job, family: &Family, module: &str) -> Result<Call, Stop> {
    (family.compile)(job)?;
    job.forget_outputs(module).ok_or_else(|| Stop::Refused(format!("there is no `{module}`")))
}

fn remarking(program: &str) -> Vec<String> {
    let (file, passes) = match program {
        "opt" => ("-pass-remarks-output", "-pass-remarks-filter"),
        _ => ("-foptimization-record-file", "-foptimization-record-passes"),
    };
    vec![format!("{file}={REMARKS}"), format!("{passes}={REMARKING}")]
}

/// Runs the pipeline, and keeps what it dumped even if it does not reach its end.
fn record(job: &mut Job, call: &Call, function: &str) -> Result<Timeline, Stop> {
    let Ran { status, stderr, breach, .. } = job.dump(call)?;
    let (dumps, ending) = match breach {
        Some(Breach::Cancelled) => return Err(Stop::Breach(Breach::Cancelled)),
        Some(breach) => (log::whole_dumps(&stderr), format!("the compiler was stopped: {breach}")),
        None if status.success() => (&*stderr, String::new()),
        None => (&*stderr, format!("the compiler failed ({status})")),
    };
    let mut timeline = Timeline::record(dumps, function);
    if timeline.steps.is_empty() && !ending.is_empty() {
        let complaint = stderr.lines().find(|line| line.contains("error"));
        return Err(Stop::Refused(complaint.map_or(ending, str::to_owned)));
    }
    timeline.steps.iter_mut().for_each(|step| step.delta = job.without_folder(&step.delta));
    if timeline.cut_short.is_empty() {
        timeline.cut_short = ending;
    }
    let yaml = job.read(REMARKS).unwrap_or_default();
    timeline.remarks = remarks::read(&String::from_utf8_lossy(&yaml), function);
    Ok(timeline)
}
