//! GCC, for C and C++.
//!
//! It has no IR that Cutaway reads, so each unit's module is its assembly. As with clang, our flags
//! come before the user's, and none of them changes the code.

mod parser;
mod report;

use std::path::Path;
use std::process::{Command, Stdio};

use cutaway_core::workspace::{Emit, Language, ModuleId, ModuleRole, OutputKind};

use super::diagnostics::{self, ColumnUnit};
use super::family::Reporter;
use super::{Call, Family, Job, JobError, linking};

pub const FAMILY: Family = Family {
    has_language,
    ir: Some(emitting_module),
    assembly: Some(emitting_module),
    intel_flags: if cfg!(target_arch = "x86_64") { "-masm=intel" } else { "" },
    is_assembly_only: true,
    link: Some(link),
    report: Some(Reporter { report: report::make, estimate: report::estimate }),
    ..Family::new("gcc", &[Language::C, Language::Cpp], compile)
};

/// The least debug information that gives each instruction a `.loc`.
const LINE_TABLES: &str = "-g1";

/// The driver is installed with C alone, and `g++` adds the compiler of C++ to it.
fn has_language(gcc: &Path, language: Language) -> bool {
    let compiler = if language == Language::C { "cc1" } else { "cc1plus" };
    let mut command = Command::new(gcc);
    let asked = command.arg(format!("-print-prog-name={compiler}")).stdin(Stdio::null()).output();
    // If it finds none, it prints the bare name.
    asked.is_ok_and(|said| said.stdout.starts_with(b"/"))
}

/// Compiles each unit. Assembly that is asked for by that name is of the first unit only.
fn compile(job: &mut Job) -> Result<(), JobError> {
    let as_module = job.emit() == Emit::Ir;
    let units = if as_module { job.input().units() } else { vec![job.source()] };
    for unit in &units {
        let call = emitting(job, unit, job.flags());
        let text = run(job, &call)?;
        let text = job.without_folder(&String::from_utf8_lossy(&text));
        // Flags such as `-E` and `--help` make GCC write something else.
        let is_assembly = text.lines().take(4).any(|line| line.starts_with("\t.file\t"));
        let (stem, kind) = match (is_assembly, as_module) {
            _ if text.is_empty() => continue,
            (_, false) => ("assembly", OutputKind::Assembly),
            (true, true) => ("ir", OutputKind::Ir),
            (false, true) => ("text", OutputKind::Text),
        };
        // With `-fsyntax-only` it writes the first line alone.
        if kind == OutputKind::Ir && text.lines().nth(1).is_none() {
            continue;
        }
        let name = job.input().module_of(unit, &ModuleId::default()).name_with_stem(stem);
        let label = if units.len() == 1 { "host" } else { unit };
        job.output(&name, label, kind, text.into(), &call)?;
    }
    Ok(())
}

/// Like [`Job::run`], but GCC's columns leave out a byte-order mark.
fn run(job: &mut Job, call: &Call) -> Result<Vec<u8>, JobError> {
    let ran = job.try_run(call)?;
    job.log(&ran.stderr);
    for mut message in diagnostics::read(&ran.stderr).take(diagnostics::MOST) {
        diagnostics::recount_column(&mut message, ColumnUnit::Bytes, job.input());
        job.report(message);
    }
    Job::stdout_of(call, ran)
}

fn emitting_module(job: &mut Job, module: &ModuleId) -> Result<Call, JobError> {
    Ok(emitting(job, unit_of(job, module)?, job.flags()))
}

fn unit_of<'a>(job: &Job<'a>, module: &ModuleId) -> Result<&'a str, JobError> {
    match module.role {
        ModuleRole::Host => Ok(job.input().unit_of(module)),
        _ => Err(JobError::no_module(module)),
    }
}

/// The command that prints a unit's assembly.
fn emitting(job: &Job, unit: &str, flags: &[String]) -> Call {
    let (units, mut flags) = (job.input().units(), flags.to_vec());
    flags.retain(|flag| !units.contains(&flag.as_str()));
    with_flags(job, &flags).args(["-S", "-o", "-", unit])
}

/// Without `g++` as the driver, exceptions could not pass through the shared C++ library.
fn link(job: &mut Job) -> Result<Call, JobError> {
    Ok(linking::with_driver(job, |flags| with_flags(job, flags).arg("-shared-libgcc")))
}

fn with_flags(job: &Job, flags: &[String]) -> Call {
    let language = job.input().language;
    let is_named_for_it = job.source().ends_with(&format!(".{}", language.extensions()[0]));
    job.compiler()
        .args(if is_named_for_it { Vec::new() } else { vec!["-x", language.id()] })
        .local_arg(job.toolchain.mapping_flag())
        .args([LINE_TABLES, "-fdiagnostics-column-unit=byte"])
        .args(flags)
        .arg("-fdiagnostics-color=never")
}
