//! clang, for C, C++, CUDA and HIP.
//!
//! Our flags come before the user's, so that theirs win, except for those that say what to write
//! and where. None of ours changes what the optimiser does.

use cutaway_core::workspace::{Language, OutputKind};

use super::offload::{self, Side};
use super::{Call, Family, Job, OUTPUT_OPTION, Stop, installed};

pub const FAMILY: Family = Family {
    program: "clang",
    languages: &[Language::C, Language::Cpp, Language::Cuda, Language::Hip],
    package: Some("clangxx"),
    compile,
};

fn compile(job: &mut Job) -> Result<(), Stop> {
    let phases = phases(job)?;
    let sides = offload::sides(&phases);
    offload::write_headers(job)?;
    sides.iter().try_for_each(|side| emit(job, side))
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
    let language = job.input().language;
    // Names of variables cost little in C. In C++ they make the IR five times as long.
    let debug_info = if language == Language::C { "-g" } else { "-gline-tables-only" };
    driver(job)
        .args(installed::sysroot(job.program()).map(|path| format!("--sysroot={}", path.display())))
        .args([debug_info, "-fdebug-compilation-dir=.", "-fno-discard-value-names"])
        .arg("-fno-crash-diagnostics")
        .args(offload::flags(language))
        .args(job.flags())
        .arg("-fno-color-diagnostics")
}

/// Asks for the action graph. If the driver refuses the flags, the compile will say why.
fn phases(job: &mut Job) -> Result<String, Stop> {
    let call = driver(job).arg("-ccc-print-phases").args(job.flags()).arg(job.source());
    let ran = job.plan(&call)?;
    if ran.succeeded() && !ran.stderr.is_empty() {
        job.output("phases", "phases", OutputKind::Phases, ran.stderr.clone().into(), &call)?;
    }
    Ok(ran.stderr)
}

/// Compiles for the host or for one device.
fn emit(job: &mut Job, side: &Side) -> Result<(), Stop> {
    let assembly = job.option(OUTPUT_OPTION) == Some("assembly");
    let call = compiler(job)
        .args(side.flags())
        .arg("-Qunused-arguments")
        .arg("-S")
        .args((!assembly).then_some("-emit-llvm"))
        .args(["-o", "-", job.source()]);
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
