//! clang, for C, C++, CUDA and HIP.
//!
//! Our flags come before the user's, so that theirs win, except for those that say what to write
//! and where. None of ours changes what the optimiser does.

use cutaway_advisor::remarks;
use cutaway_core::driver::action::{ActionId, Class};
use cutaway_core::driver::{DEFAULT_TARGET, args};
use cutaway_core::view::driver::real;
use cutaway_core::workspace::{Emit, Language, ModuleId, ModuleRole, OutputKind};

use super::advice::{Advising, REMARKS_FILE};
use super::dumping::{self, Scope};
use super::offload::{self, OffloadSide};
use super::sysroot::Headers;
use super::{Call, Family, Job, JobError, Pipeline, action, linking, sdk, stand_ins};

pub const FAMILY: Family = Family {
    package: Some("clangxx"),
    ir: Some(|job, module| emitting_module(job, module, Emit::Ir)),
    assembly: Some(|job, module| emitting_module(job, module, Emit::Assembly)),
    // Unlike `-masm=intel`, this is accepted for every target.
    intel_flags: "-mllvm --x86-asm-syntax=intel",
    link: Some(link),
    pipeline: Some(&PIPELINE),
    action: Some(|job, action| explaining(job, |job| show_action(job, action))),
    phases: Some(|job| phases(job, &job.request().output_name()).map(drop)),
    headers: Some(stand_ins::script),
    ..Family::new("clang", LANGUAGES, |job| explaining(job, compile))
};

pub const PIPELINE: Pipeline = Pipeline {
    program: "clang",
    dump_flags,
    // The first flag loads it early enough for its options to be known.
    loading_plugin: Some(|file, options| {
        let loading = vec![format!("-fplugin={file}"), format!("-fpass-plugin={file}")];
        [loading, quietly_to_llvm(options)].concat()
    }),
    advising: Some(ADVISING),
};

pub const ADVISING: Advising = Advising {
    remark_flags: |folder, passes| {
        let file = format!("-foptimization-record-file={folder}/{REMARKS_FILE}");
        vec![file, format!("-foptimization-record-passes={}", remarks::pattern(passes))]
    },
    llvm_flags: |option| vec!["-mllvm".into(), option],
    debug_flags: |language| match language {
        Language::C => &["-g", "-gcolumn-info"],
        _ => &["-gline-tables-only", "-gcolumn-info"],
    },
    substituting: |call, source, path| {
        let mapping = format!("{source};{}", path.display());
        Some(call.args(["-Xclang", "-remap-file", "-Xclang", &mapping]))
    },
    assembling: |call| call.replacing("-emit-llvm", "-fverbose-asm"),
    syntax_flags: &["-fsyntax-only", "-w", "-Xclang", "-ast-dump=json"],
    own_opt: |_| None,
};

const LANGUAGES: &[Language] = &[Language::C, Language::Cpp, Language::Cuda, Language::Hip];

/// The name of the output that holds the phases.
const PHASES: &str = "phases";

fn dump_flags(scope: Scope) -> Vec<String> {
    quietly_to_llvm(dumping::llvm_flags(scope))
}

fn quietly_to_llvm(options: Vec<String>) -> Vec<String> {
    options.into_iter().flat_map(|flag| ["-mllvm".into(), flag]).chain(["-w".into()]).collect()
}

/// Does some work, and says so if it fails for want of headers that this server lacks.
fn explaining(
    job: &mut Job,
    work: impl FnOnce(&mut Job) -> Result<(), JobError>,
) -> Result<(), JobError> {
    sdk::write_headers(job)?;
    match work(job) {
        Err(JobError::Failed) => {
            let lacking = headers(job).explain(job.said());
            let lacking = lacking.or_else(|| sdk::explain(job.input().language, job.said()));
            Err(lacking.map_or(JobError::Failed, JobError::Refused))
        }
        outcome => outcome,
    }
}

fn compile(job: &mut Job) -> Result<(), JobError> {
    // Starting clang is most of a small compile, so it is asked for its phases only at need.
    if may_offload(job) {
        let sides = offload::sides(&phases(job, PHASES)?);
        return emit_all(job, &sides);
    }
    let outcome = emit_all(job, &[OffloadSide::Only]);
    if matches!(outcome, Err(JobError::Failed)) {
        phases(job, PHASES)?;
    }
    outcome
}

/// Whether there may be devices. A file of more flags may hold any.
fn may_offload(job: &Job) -> bool {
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

fn link(job: &mut Job) -> Result<Call, JobError> {
    if !matches!(headers(job), Headers::Host(_)) {
        return Err(linking::foreign_target());
    }
    // GNU's linker reads bitcode only through a plug-in, which few installations have.
    let is_set = |option: &str| job.flags().iter().any(|flag| flag.starts_with(option));
    let needs_lld = is_set("-flto") && !is_set("-fuse-ld") && job.tool("ld.lld").is_ok();
    let call = linking::with_driver(job, |flags| with_flags(job, None, flags));
    Ok(call.args(needs_lld.then_some("-fuse-ld=lld")))
}

fn show_action(job: &mut Job, action: ActionId) -> Result<(), JobError> {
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
    let (language, call) = (job.input().language, without_settings(job.compiler()));
    let named_for_it = job.source().ends_with(&format!(".{}", language.extensions()[0]));
    if named_for_it { call } else { call.args(["-x", language.id()]) }
}

pub fn without_settings(clang: Call) -> Call {
    let target = format!("--target={}-unknown-linux-gnu", std::env::consts::ARCH);
    clang.args(["--no-default-config", &target])
}

/// The flags, such that `-include` reads the header itself. The driver would take a precompiled one
/// from beside it, which a project's build has made with another compiler or other flags.
pub fn including_sources(flags: &[String]) -> Vec<String> {
    let direct = |argument: &[String]| match argument {
        [option, header] if option == "-include" => {
            ["-Xclang", option, "-Xclang", header].map(String::from).into()
        }
        _ => argument.to_vec(),
    };
    args::split(flags).into_iter().flat_map(direct).collect()
}

/// Names of variables cost little in C. In C++ they make the IR five times as long.
fn debug_info(job: &Job) -> &'static str {
    if job.input().language == Language::C { "-g" } else { "-gline-tables-only" }
}

fn with_flags(job: &Job, debug_info: Option<&str>, flags: &[String]) -> Call {
    let headers = headers(job);
    let system = headers.system_flags().into_iter().filter(|_| job.has_local_files());
    let call = system
        .fold(headers.added_to(driver(job)), |call, flag| call.local_arg(Some(flag)))
        .local_arg(job.toolchain.mapping_flag())
        .args(debug_info)
        .args(["-fdebug-compilation-dir=.", "-fno-discard-value-names"])
        .arg("-fno-crash-diagnostics");
    sdk::with_flags(call, job.input()).args(flags).arg("-fno-color-diagnostics").running_pipeline()
}

/// Asks for the action graph or the driver's refusal, with the default target of the page's model,
/// and makes that the output of this name.
fn phases(job: &mut Job, name: &str) -> Result<String, JobError> {
    let call = driver(job).arg(format!("--target={DEFAULT_TARGET}")).arg("-ccc-print-phases");
    let call = call.args(job.flags()).arg("-fno-color-diagnostics").args(operands(job));
    let ran = job.try_run(&call)?;
    if ran.status.code().is_some() && !ran.stderr.is_empty() {
        job.output(name, "phases", OutputKind::Phases, ran.stderr.clone().into(), &call)?;
    }
    Ok(ran.stderr)
}

/// The command that prints one side of a unit as IR, or as assembly.
fn emitting(job: &Job, unit: &str, side: &OffloadSide, emit: Emit) -> Call {
    let (units, mut flags) = (job.input().units(), job.flags().to_vec());
    flags.retain(|flag| !units.contains(&&**flag));
    with_flags(job, Some(debug_info(job)), &flags)
        .args(side.flags())
        .args(sdk::excuse_for_device(job.input().language).filter(|_| side.is_device()))
        .arg("-Qunused-arguments")
        .arg("-S")
        .args((emit == Emit::Ir).then_some("-emit-llvm"))
        .args(["-o", "-", unit])
}

/// The command for an extra. Line tables are all that a snapshot needs, and full debug information
/// doubles the cost of dumping.
fn emitting_module(job: &mut Job, module: &ModuleId, emit: Emit) -> Result<Call, JobError> {
    let module = match module.role {
        ModuleRole::Action => module_of_action(job).ok_or_else(|| JobError::no_module(module))?,
        _ => module.clone(),
    };
    let side = side_of(job, &module)?;
    sdk::write_headers(job)?;
    let chose_debug_info = job.flags().iter().any(|flag| flag.starts_with("-g"));
    let call = emitting(job, job.input().unit_of(&module), &side, emit);
    Ok(call.args((!chose_debug_info).then_some("-gline-tables-only")))
}

/// The module that the request's driver action works on.
fn module_of_action(job: &Job) -> Option<ModuleId> {
    let call = with_flags(job, None, job.flags()).args(operands(job));
    let graph = action::planned(&call)?.graph;
    let mut action = graph.actions.get(job.request().shown_action?)?;
    let arch = action.side.device().and(action.arch.as_deref());
    // An offload action has the host's input first, and any other action has only its own side's.
    while let Some(&input) = action.inputs.first() {
        action = &graph[input];
    }
    let Class::Input { name, .. } = &action.class else { return None };
    Some(job.input().module_of(name, &ModuleId::of_device(arch)))
}

/// A module's side. Other flags may name other devices, of which the first then stands for it.
fn side_of(job: &mut Job, module: &ModuleId) -> Result<OffloadSide, JobError> {
    let named = match &module.role {
        ModuleRole::Device(arch) => OffloadSide::Device(arch.clone()),
        ModuleRole::Host if may_offload(job) => return Ok(OffloadSide::Host),
        ModuleRole::Host => return Ok(OffloadSide::Only),
        _ => return Err(JobError::no_module(module)),
    };
    if !job.request().has_other_flags() {
        return if may_offload(job) { Ok(named) } else { Err(JobError::no_module(module)) };
    }
    let mut sides = offload::sides(&phases(job, PHASES)?);
    job.forget_outputs(PHASES);
    Ok(if sides.contains(&named) { named } else { sides.swap_remove(0) })
}

/// Compiles each unit for each side. Assembly is asked of the first unit only.
fn emit_all(job: &mut Job, sides: &[OffloadSide]) -> Result<(), JobError> {
    let assembly = job.emit() == Emit::Assembly;
    let units = if assembly { vec![job.source()] } else { job.input().units() };
    for unit in &units {
        for side in sides {
            let label = match side {
                _ if units.len() == 1 => side.label(),
                OffloadSide::Only => (*unit).to_owned(),
                _ => format!("{unit}, {}", side.label()),
            };
            let call = emitting(job, unit, side, job.emit());
            let text = job.run(&call)?;
            // Flags such as `-E` and `--help` make clang write something else.
            let (stem, kind) = match &text[..] {
                [] => continue,
                _ if assembly => ("assembly", OutputKind::Assembly),
                text if text.starts_with(b"; ModuleID") => ("ir", OutputKind::Ir),
                _ => ("text", OutputKind::Text),
            };
            let module = job.input().module_of(unit, &side.module());
            job.output(&module.name_with_stem(stem), &label, kind, text, &call)?;
        }
    }
    Ok(())
}
