//! Makes an [`Extra`], which as a rule is one more run of the command that made the module.

use cutaway_core::workspace::{Extra, ExtraKind, Output, OutputKind};

use super::offload::{self, Side};
use super::{Call, Family, Job, Stop, clang, ptxas, rustc, sdk, stand_ins, timeline};

pub fn make(job: &mut Job, family: &Family, extra: &Extra) -> Result<(), Stop> {
    let name = extra.to_string();
    match extra.kind {
        ExtraKind::Passes | ExtraKind::MachinePasses => {
            let call = maker(job, family, extra, extra.kind == ExtraKind::MachinePasses)?;
            // A family may have had another program make the module.
            let program = if job.is_compiler(&call) { family.program } else { call.name() };
            timeline::make(job, program, &call, extra)
        }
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
        ExtraKind::Headers if is_clang(job, family) => job.output(
            &name,
            "headers",
            OutputKind::Text,
            stand_ins::script().into(),
            &job.compiler(),
        ),
        ExtraKind::Verify => super::verify::make(job, &name),
        _ => Err(Stop::Refused(format!("{} makes no `{name}`", family.program))),
    }
}

fn is_clang(job: &Job, family: &Family) -> bool {
    family.program == "clang" && clang::FAMILY.languages.contains(&job.input().language)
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
