//! Makes an [`Extra`], which as a rule is one more run of the command that made the module.
//!
//! A timeline's dumps stay here, and only their differences are sent.

use cutaway_core::passes::{Timeline, log, remarks};
use cutaway_core::workspace::{Extra, ExtraKind, Output, OutputKind};

use super::offload::{self, Side};
use super::{Call, Family, Job, Stop, clang, dumping, ptxas, rustc, sdk};
use crate::sandbox::{Breach, Ran};

const REMARKS: &str = "remarks.yaml";

/// The passes whose remarks are about a place in the source.
const REMARKING: &str = "inline|licm|gvn|loop-.*|slp-vectorizer|tailcallelim|regalloc";

pub fn make(job: &mut Job, family: &Family, extra: &Extra) -> Result<(), Stop> {
    let name = extra.to_string();
    match extra.kind {
        ExtraKind::Passes | ExtraKind::MachinePasses => timeline(job, family, extra),
        ExtraKind::Assembly => {
            let call = maker(job, family, extra, true)?;
            let text = String::from_utf8_lossy(&job.run(&call)?).into_owned();
            let text = job.without_folder(&text) + &ptxas::report(job, &text)?;
            job.output(&name, "assembly", OutputKind::Assembly, text.into(), &call)
        }
        ExtraKind::Module if is_clang(job, family) => {
            let call = maker(job, family, extra, false)?;
            let text = job.run(&call)?;
            job.output(&name, "module", OutputKind::Ir, text, &call)
        }
        ExtraKind::Module => {
            let (output, call) = compiled(job, family, &extra.module)?;
            let bytes = output.bytes().unwrap_or_default().into_owned();
            job.output(&name, "module", OutputKind::Ir, bytes, &call)
        }
        ExtraKind::Phases if is_clang(job, family) => clang::phases(job, &name).map(drop),
        ExtraKind::Uniformity if family.program == "opt" => uniformity(job, &name),
        ExtraKind::Headers if is_clang(job, family) => {
            job.output(&name, "headers", OutputKind::Text, sdk::script().into(), &job.compiler())
        }
        _ => Err(Stop::Refused(format!("{} makes no `{name}`", family.program))),
    }
}

fn is_clang(job: &Job, family: &Family) -> bool {
    family.program == "clang" && clang::FAMILY.languages.contains(&job.input().language)
}

fn timeline(job: &mut Job, family: &Family, extra: &Extra) -> Result<(), Stop> {
    let call = maker(job, family, extra, extra.kind == ExtraKind::MachinePasses)?;
    // A family may have had another program make the module.
    let program = if job.is_compiler(&call) { family.program } else { call.name() };
    let dumping = dumping::flags(program, Some(&extra.function));
    let dumping = dumping.ok_or_else(|| Stop::Refused(format!("{program} shows no passes")))?;
    let recording =
        if program == "clang" || program == "opt" { remarking(program) } else { vec![] };
    let call = call.clone().args(dumping).args(recording);
    let timeline = record(job, &call, &extra.function)?;
    let json = serde_json::to_vec(&timeline).map_err(std::io::Error::from)?;
    job.output(&extra.to_string(), "passes", OutputKind::Passes, json, &call)
}

fn uniformity(job: &mut Job, name: &str) -> Result<(), Stop> {
    let call = job.compiler().args(["-passes=print<uniformity>", "-disable-output", job.source()]);
    let ran = job.try_run(&call)?;
    if !ran.succeeded() {
        job.log(&ran.stderr);
        return Err(Stop::Failed);
    }
    job.output(name, "uniformity", OutputKind::Text, ran.stderr.into(), &call)
}

/// The command that makes an extra's module, or that goes on to its assembly.
fn maker(job: &mut Job, family: &Family, extra: &Extra, assembly: bool) -> Result<Call, Stop> {
    match family.program {
        _ if is_clang(job, family) => clang_emitting(job, extra, assembly),
        "rustc" => Ok(rustc::emitting(job, assembly)),
        other if assembly => Err(Stop::Refused(format!("{other} makes no assembly"))),
        _ => Ok(compiled(job, family, &extra.module)?.1),
    }
}

/// Line tables are all that a snapshot needs. Full debug information doubles the cost of dumping.
fn clang_emitting(job: &mut Job, extra: &Extra, assembly: bool) -> Result<Call, Stop> {
    let side = side(job, extra)?;
    sdk::write_headers(job)?;
    let chose_debug_info = job.flags().iter().any(|flag| flag.starts_with("-g"));
    let call = clang::emitting(job, job.input().unit_of(&extra.module), &side, assembly);
    Ok(call.args((!chose_debug_info).then_some("-gline-tables-only")))
}

/// The side that a module's name tells of. Other flags may name other devices, of which the first
/// then stands for it.
fn side(job: &mut Job, extra: &Extra) -> Result<Side, Stop> {
    let named = match extra.module.split('@').next().and_then(|it| it.split_once(':')) {
        Some((_, arch)) => Side::Device(arch.to_owned()),
        None if clang::may_offload(job) => return Ok(Side::Host),
        None => return Ok(Side::Only),
    };
    if extra.flags.is_none() {
        return Ok(named);
    }
    let mut sides = offload::sides(&clang::phases(job, clang::PHASES)?);
    job.forget_outputs(clang::PHASES);
    Ok(if sides.contains(&named) { named } else { sides.swap_remove(0) })
}

/// Finds a module and its command by compiling as usual, which most tools do in no time.
fn compiled(job: &mut Job, family: &Family, module: &str) -> Result<(Output, Call), Stop> {
    let outcome = (family.compile)(job);
    let found = job.forget_outputs(module);
    outcome.and(found.ok_or_else(|| Stop::Refused(format!("there is no `{module}`"))))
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
