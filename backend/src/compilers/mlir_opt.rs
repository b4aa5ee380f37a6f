//! An MLIR pipeline, and the step from its result to LLVM IR.

use cutaway_core::workspace::{Language, ModuleId, ModuleRole, Output, OutputKind};

use super::dumping::Scope;
use super::verify::Verifier;
use super::{Call, Family, Job, JobError, Pipeline, llc};

pub const FAMILY: Family = Family {
    package: Some("mlir"),
    pipeline: Some(&PIPELINE),
    through_llc: Some(assembly),
    intel_flags: llc::INTEL_FLAGS,
    verify: Some(verify),
    ..Family::new("mlir-opt", &[Language::Mlir], compile)
};

pub const PIPELINE: Pipeline =
    Pipeline { program: "mlir-opt", dump_flags, loading_plugin: None, advising: None };

/// `mlir-translate`'s own flag. Among a pipeline's, it makes LLVM IR the main output.
const TRANSLATE: &str = "--mlir-to-llvmir";

/// The pipeline's result, as `mlir-translate` is given it.
const LOWERED: &str = "cutaway-lowered.mlir";

/// Locations tie each operation, and each diagnostic of a later step, to its line of the source.
const ALWAYS: [&str; 4] = [
    "--mlir-print-debuginfo",
    "--allow-unregistered-dialect",
    "--mlir-disable-threading",
    "--mlir-print-op-on-diagnostic=false",
];

fn compile(job: &mut Job) -> Result<(), JobError> {
    let (asked, flags): (Vec<_>, Vec<_>) = job.flags().iter().partition(|it| is(it, TRANSLATE));
    // LLVM's tools refuse an option that is given twice.
    let ours = ALWAYS.into_iter().filter(|ours| !flags.iter().any(|flag| is(flag, ours)));
    let call = job.compiler().arg(job.source()).args(flags.iter().copied()).args(ours);
    let module = job.run(&call).or_else(|error| show_refused(job, &call).and(Err(error)))?;
    let call = call.running_pipeline();

    let is_lowered = String::from_utf8_lossy(&module).contains("llvm.func");
    if !is_lowered && asked.is_empty() {
        return job.output("ir", "MLIR", OutputKind::Ir, module, &call);
    }
    job.write(LOWERED, &module)?;
    let translated = ModuleId::from(ModuleRole::Translated).to_string();
    let lowering = format!("{} >{LOWERED}", with_line_tables(job, &call)?);
    let translate =
        job.tool("mlir-translate").map(|tool| tool.args([TRANSLATE, LOWERED]).after(lowering));
    if !asked.is_empty() {
        let outcome = translate.and_then(|translate| {
            let llvm = job.run(&translate)?;
            job.output(&translated, "LLVM IR", OutputKind::Ir, llvm, &translate)
        });
        job.output("ir", "MLIR", OutputKind::Ir, module, &call).and(outcome)?;
        job.offer_llc();
        return Ok(());
    }
    // A module that is only partly lowered is no mistake, so nothing is said if this fails.
    job.output("ir", "MLIR", OutputKind::Ir, module, &call)?;
    if let Ok(translate) = translate
        && let ran = job.try_run(&translate)?
        && ran.succeeded()
    {
        job.output(&translated, "LLVM IR", OutputKind::Ir, ran.stdout, &translate)?;
        job.offer_llc();
    }
    Ok(())
}

/// The lowered module and its translation have the same assembly.
fn assembly(job: &mut Job, module: &ModuleId) -> Result<Call, JobError> {
    if !matches!(module.role, ModuleRole::Host | ModuleRole::Translated) {
        return Err(JobError::no_module(module));
    }
    let unlowered = "the module has no assembly until it is lowered to the LLVM dialect";
    let call = llc::after_compiling(job, &ModuleRole::Translated.into())?;
    call.ok_or_else(|| JobError::Refused(unlowered.into()))
}

fn dump_flags(scope: Scope) -> Vec<String> {
    let when = if matches!(scope, Scope::Headers) { "after-change" } else { "before-all" };
    let printing = ["after-all", when, "module-scope"].map(|it| format!("--mlir-print-ir-{it}"));
    printing.into_iter().chain(["--mlir-diagnostic-verbosity-level=errors".into()]).collect()
}

/// Only reads and verifies the source. Each part between rules is a module.
fn verify(job: &mut Job) -> Result<Verifier, JobError> {
    let has_parts = job.input().files[0].text.contains("// -----");
    let call = (job.compiler().args(["--allow-unregistered-dialect", "--mlir-disable-threading"]))
        .args(has_parts.then_some("--split-input-file"))
        .arg(job.source());
    Ok(Verifier::new("mlir-opt", call))
}

/// `mlir-translate` keeps locations only in a function that has a debug scope. With one, the rows
/// of the LLVM IR lead back to the source. If this fails, the module goes on as it is.
/// Returns the line that does what `lowering` and this have done.
fn with_line_tables(job: &mut Job, lowering: &Call) -> Result<String, JobError> {
    let call = job.compiler().arg("--ensure-debug-info-scope-on-llvm-func").args(ALWAYS);
    let ran = job.try_run(&call.clone().arg(LOWERED))?;
    if !ran.succeeded() {
        return Ok(lowering.line());
    }
    job.write(LOWERED, ran.stdout)?;
    Ok(format!("{} | {}", lowering.line(), call.line()))
}

/// If the fault is in the source rather than in the flags, makes the source itself an output, so
/// that the fault can be shown on its graph. An operation may have a location in another file.
fn show_refused(job: &mut Job, call: &Call) -> Result<(), JobError> {
    let source = job.read(job.source())?;
    let text = String::from_utf8_lossy(&source);
    let is_ours = |file: &str| file == job.source() || text.contains(&format!("{file}\":"));
    if !job.said().iter().filter_map(|it| it.position.as_ref()).any(|at| is_ours(&at.file)) {
        return Ok(());
    }
    job.output(Output::INPUT, "before mlir-opt", OutputKind::Ir, source, call)
}

/// Whether two flags set the same option. It may have one dash or two, and a value.
fn is(flag: &str, option: &str) -> bool {
    let [a, b] = [flag, option].map(|word| word.trim_start_matches('-').split('=').next());
    a == b
}
