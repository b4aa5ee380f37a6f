//! clang, for C, C++, CUDA and HIP.
//!
//! Our flags come before the user's, so that theirs win, except for those that say what to write
//! and where. None of ours changes what the optimiser does.

use cutaway_core::driver::DEFAULT_TARGET;
use cutaway_core::driver::action::ActionId;
use cutaway_core::view::driver::real;
use cutaway_core::workspace::{Language, OutputKind};

use super::offload::{self, Side};
use super::sysroot::Headers;
use super::{Call, Family, Job, OUTPUT_OPTION, Stop, action, sdk};

pub const FAMILY: Family = Family {
    program: "clang",
    languages: &[Language::C, Language::Cpp, Language::Cuda, Language::Hip],
    package: Some("clangxx"),
    compile,
};

/// The name of the output that holds the phases.
pub const PHASES: &str = "phases";

fn compile(job: &mut Job) -> Result<(), Stop> {
    match make_outputs(job) {
        Err(Stop::Failed) => {
            let lacking = headers(job).explain(job.said());
            let lacking = lacking.or_else(|| sdk::explain(job.input().language, job.said()));
            Err(lacking.map_or(Stop::Failed, Stop::Refused))
        }
        outcome => outcome,
    }
}

fn make_outputs(job: &mut Job) -> Result<(), Stop> {
    sdk::write_headers(job)?;
    let action = action::asked(job);
    if let Some(action) = action.filter(|_| job.option(real::ONLY).is_some()) {
        return show_action(job, action);
    }
    // Starting clang is most of a small compile, so it is asked for its phases only at need.
    if may_offload(job) {
        let sides = offload::sides(&phases(job, PHASES)?);
        emit_all(job, &sides)?;
    } else if let Err(stop) = emit_all(job, &[Side::Only]) {
        if matches!(stop, Stop::Failed) {
            phases(job, PHASES)?;
        }
        return Err(stop);
    }
    // The flags may have changed since the action was chosen, which is no fault of the source's.
    match action.map(|action| show_action(job, action)) {
        None | Some(Err(Stop::Failed | Stop::Refused(_))) => Ok(()),
        Some(outcome) => outcome,
    }
}

/// Whether there may be devices. A file of more flags may hold any.
pub fn may_offload(job: &Job) -> bool {
    let signs = ["offload", "openmp", "cuda", "hip", "sycl", "-x", "--config", "@"];
    matches!(job.input().language, Language::Cuda | Language::Hip)
        || job.flags().iter().any(|flag| signs.iter().any(|sign| flag.contains(sign)))
}

fn headers(job: &Job) -> Headers {
    Headers::find(job.program(), job.flags(), &job.input().units())
}

fn operands<'a>(job: &Job<'a>) -> Vec<&'a str> {
    job.input().operands(&job.input().flags)
}

fn show_action(job: &mut Job, action: ActionId) -> Result<(), Stop> {
    let whole = |debug_info| with_flags(job, debug_info, job.flags()).args(operands(job));
    let excuses = sdk::excuses(&whole(None));
    let [plain, with_lines] =
        [None, Some(debug_info(job))].map(|it| whole(it).args(excuses.clone()));
    let commands = action::commands(job, &plain, action)?;
    job.output(real::COMMAND, "command", OutputKind::Text, commands.into(), &plain)?;
    // Debug information links IR to the source, and would only clutter any other output.
    let makes_ir = action::planned(&plain).is_some_and(|plan| plan.graph[action].output.is_llvm());
    action::output(job, if makes_ir { &with_lines } else { &plain }, action)
}

/// The driver with none of its installation's settings, so that it acts the same everywhere.
pub fn driver(job: &Job) -> Call {
    let target = format!("--target={}-unknown-linux-gnu", std::env::consts::ARCH);
    let language = job.input().language;
    let call = job.compiler().args(["--no-default-config", &target]);
    let named_for_it = job.source().ends_with(&format!(".{}", language.extensions()[0]));
    if named_for_it { call } else { call.args(["-x", language.id()]) }
}

/// Names of variables cost little in C. In C++ they make the IR five times as long.
fn debug_info(job: &Job) -> &'static str {
    if job.input().language == Language::C { "-g" } else { "-gline-tables-only" }
}

fn with_flags(job: &Job, debug_info: Option<&str>, flags: &[String]) -> Call {
    let call = headers(job)
        .added_to(driver(job))
        .local_arg(job.toolchain.mapping_flag())
        .args(debug_info)
        .args(["-fdebug-compilation-dir=.", "-fno-discard-value-names"])
        .arg("-fno-crash-diagnostics");
    sdk::with_flags(call, job.input()).args(flags).arg("-fno-color-diagnostics")
}

/// Asks for the action graph or the driver's refusal, with the default target of the page's model,
/// and makes that the output of this name.
pub fn phases(job: &mut Job, name: &str) -> Result<String, Stop> {
    let call = driver(job).arg(format!("--target={DEFAULT_TARGET}")).arg("-ccc-print-phases");
    let call = call.args(job.flags()).arg("-fno-color-diagnostics").args(operands(job));
    let ran = job.try_run(&call)?;
    if ran.status.code().is_some() && !ran.stderr.is_empty() {
        job.output(name, "phases", OutputKind::Phases, ran.stderr.clone().into(), &call)?;
    }
    Ok(ran.stderr)
}

/// The command that prints one side of a unit as IR, or as assembly.
pub fn emitting(job: &Job, unit: &str, side: &Side, assembly: bool) -> Call {
    let (units, mut flags) = (job.input().units(), job.flags().to_vec());
    flags.retain(|flag| !units.contains(&&**flag));
    with_flags(job, Some(debug_info(job)), &flags)
        .args(side.flags())
        .args(sdk::excuse_for_device(job.input().language).filter(|_| side.is_device()))
        .arg("-Qunused-arguments")
        .arg("-S")
        .args((!assembly).then_some("-emit-llvm"))
        .args(["-o", "-", unit])
}

/// Compiles each unit for each side. Assembly is asked of the first unit only.
fn emit_all(job: &mut Job, sides: &[Side]) -> Result<(), Stop> {
    let assembly = job.option(OUTPUT_OPTION) == Some("assembly");
    let units = if assembly { vec![job.source()] } else { job.input().units() };
    for unit in &units {
        for side in sides {
            let label = match side {
                _ if units.len() == 1 => side.label(),
                Side::Only => (*unit).to_owned(),
                _ => format!("{unit}, {}", side.label()),
            };
            let call = emitting(job, unit, side, assembly);
            let text = job.run(&call)?;
            // Flags such as `-E` and `--help` make clang write something else.
            let (stem, kind) = match &text[..] {
                [] => continue,
                _ if assembly => ("assembly", OutputKind::Assembly),
                text if text.starts_with(b"; ModuleID") => ("ir", OutputKind::Ir),
                _ => ("text", OutputKind::Text),
            };
            job.output(&job.input().module_of(unit, &side.name(stem)), &label, kind, text, &call)?;
        }
    }
    Ok(())
}
