//! clang, for C, C++, CUDA and HIP.
//!
//! Our flags come before the user's, so that theirs win, except for those that say what to write
//! and where. None of ours changes what the optimiser does.

use cutaway_core::driver::DEFAULT_TARGET;
use cutaway_core::driver::action::ActionId;
use cutaway_core::view::driver::real;
use cutaway_core::workspace::{Language, OutputKind};

use super::offload::{self, Side};
use super::{Call, Family, Job, OUTPUT_OPTION, Stop, action, installed, sdk};

pub const FAMILY: Family = Family {
    program: "clang",
    languages: &[Language::C, Language::Cpp, Language::Cuda, Language::Hip],
    package: Some("clangxx"),
    compile,
};

fn compile(job: &mut Job) -> Result<(), Stop> {
    sdk::write_headers(job)?;
    let action = action::asked(job);
    if let Some(action) = action.filter(|_| job.option(real::ONLY).is_some()) {
        return show_action(job, action);
    }
    let phases = phases(job)?;
    offload::sides(&phases).iter().try_for_each(|side| emit(job, side))?;
    // The flags may have changed since the action was chosen, which is no fault of the source's.
    match action.map(|action| show_action(job, action)) {
        None | Some(Err(Stop::Failed | Stop::Refused(_))) => Ok(()),
        Some(outcome) => outcome,
    }
}

fn show_action(job: &mut Job, action: ActionId) -> Result<(), Stop> {
    let plain = with_flags(job, None).arg(job.source());
    let excuses = sdk::excuses(&plain);
    let plain = plain.args(excuses.clone());
    let commands = action::commands(job, &plain, action)?;
    job.output(real::COMMAND, "command", OutputKind::Text, commands.into(), &plain)?;
    // Debug information links IR to the source, and would only clutter any other output.
    let makes_ir = action::planned(&plain).is_some_and(|plan| plan.graph[action].output.is_llvm());
    let call = if makes_ir { compiler(job).arg(job.source()).args(excuses) } else { plain };
    action::output(job, &call, action)
}

/// The driver with none of its installation's settings, so that it acts the same everywhere.
pub fn driver(job: &Job) -> Call {
    let target = format!("--target={}-unknown-linux-gnu", std::env::consts::ARCH);
    let language = job.input().language;
    let call = job.compiler().args(["--no-default-config", &target]);
    let named_for_it = job.source().ends_with(&format!(".{}", language.extensions()[0]));
    if named_for_it { call } else { call.args(["-x", language.id()]) }
}

/// The driver, ready to compile the source with the user's flags.
pub fn compiler(job: &Job) -> Call {
    // Names of variables cost little in C. In C++ they make the IR five times as long.
    let is_c = job.input().language == Language::C;
    with_flags(job, Some(if is_c { "-g" } else { "-gline-tables-only" }))
}

fn with_flags(job: &Job, debug_info: Option<&str>) -> Call {
    driver(job)
        .args(installed::sysroot(job.program()).map(|path| format!("--sysroot={}", path.display())))
        .args(debug_info)
        .args(["-fdebug-compilation-dir=.", "-fno-discard-value-names"])
        .arg("-fno-crash-diagnostics")
        .args(sdk::flags(job.input().language))
        .args(job.flags())
        .arg("-fno-color-diagnostics")
}

/// Asks for the action graph or the driver's refusal, with the default target of the page's model.
fn phases(job: &mut Job) -> Result<String, Stop> {
    let call = driver(job).arg(format!("--target={DEFAULT_TARGET}")).arg("-ccc-print-phases");
    let call = call.args(job.flags()).args(["-fno-color-diagnostics", job.source()]);
    let ran = job.plan(&call)?;
    if ran.status.code().is_some() && !ran.stderr.is_empty() {
        job.output("phases", "phases", OutputKind::Phases, ran.stderr.clone().into(), &call)?;
    }
    Ok(ran.stderr)
}

/// The command that prints one side's IR, or its assembly.
pub fn emitting(job: &Job, side: &Side, assembly: bool) -> Call {
    compiler(job)
        .args(side.flags())
        .arg("-Qunused-arguments")
        .arg("-S")
        .args((!assembly).then_some("-emit-llvm"))
        .args(["-o", "-", job.source()])
}

/// Compiles for the host or for one device.
fn emit(job: &mut Job, side: &Side) -> Result<(), Stop> {
    let assembly = job.option(OUTPUT_OPTION) == Some("assembly");
    let call = emitting(job, side, assembly);
    let text = job.run(&call)?;
    // Flags such as `-E` and `--help` make clang write something else.
    let (name, kind) = match &text[..] {
        [] => return Ok(()),
        _ if assembly => ("assembly", OutputKind::Assembly),
        text if text.starts_with(b"; ModuleID") => ("ir", OutputKind::Ir),
        _ => ("text", OutputKind::Text),
    };
    job.output(&side.name(name), &side.label(), kind, text, &call)
}
