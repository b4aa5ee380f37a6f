//! rustc, for a file on its own.

mod defaults;
mod messages;
mod outline;

use std::env::consts::ARCH;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use cutaway_core::workspace::{Emit, File, Language, ModuleId, OutputKind};

use self::defaults::{ENVIRONMENT, Trial};
use super::advice::Advising;
use super::dumping::{self, Scope};
use super::{Call, Family, Job, JobError, Pipeline, installed, linking};

/// Optional: it comes with the toolchain that builds Cutaway, but not with the compilers alone.
pub const FAMILY: Family = Family {
    ir: Some(|job, module| emitting(job, module, &IR)),
    assembly: Some(|job, module| emitting(job, module, &ASSEMBLY)),
    intel_flags: "-Cllvm-args=--x86-asm-syntax=intel",
    link: Some(link),
    pipeline: Some(&PIPELINE),
    ..Family::new("rustc", &[Language::Rust], compile)
};

pub const PIPELINE: Pipeline = Pipeline {
    program: "rustc",
    dump_flags,
    loading_plugin: None,
    advising: Some(Advising {
        remark_flags: |folder, passes| {
            let passes = passes.iter().map(|pass| format!("-Cremark={pass}"));
            // Runs that overlap would give their temporary files the same names.
            let folders = ["remark", "temps"].map(|kind| format!("-Z{kind}-dir={folder}"));
            passes.chain(folders).collect()
        },
        llvm_flags: |option| vec![format!("-Cllvm-args={option}")],
        debug_flags: |_| &[],
        substituting,
        assembling: |call| {
            let call = call.replacing("--emit=llvm-ir", "--emit=asm")?;
            Some(call.args(["-Zverbose-asm", "-Zfewer-names=no"]))
        },
        syntax_flags: &[],
        own_opt,
    }),
};

/// The options that say what is written, and in which form. Cutaway has to read it, so it chooses.
const OUTPUT_FLAGS: [&str; 4] = ["--emit", "--error-format", "--json", "--color"];

/// A kind of output that is text.
struct Emission {
    /// What `--emit` calls it.
    flag: &'static str,
    name: &'static str,
    label: &'static str,
    kind: OutputKind,
}

const IR: Emission =
    Emission { flag: "llvm-ir", name: "ir", label: "LLVM IR", kind: OutputKind::Ir };
const ASSEMBLY: Emission =
    Emission { flag: "asm", name: "assembly", label: "assembly", kind: OutputKind::Assembly };
const MIR: Emission = Emission { flag: "mir", name: "mir", label: "MIR", kind: OutputKind::Text };
/// What flags such as `--help` and `--print` make rustc write in place of IR.
const OTHER: Emission = Emission { flag: "", name: "text", label: "text", kind: OutputKind::Text };

fn compile(job: &mut Job) -> Result<(), JobError> {
    let Flags { mut passed, emitted } = Flags::of(job);
    let mut wanted = Vec::from_iter([IR, ASSEMBLY, MIR]);
    wanted.retain(|emission| emitted.contains(&emission.flag));
    if job.emit() == Emit::Assembly {
        wanted = vec![ASSEMBLY];
    } else if wanted.is_empty() {
        wanted = vec![IR];
    }
    passed.push("--error-format=json".into());
    let start = command(job, &passed);
    for emission in wanted {
        let call = writing(start.clone(), job.source(), &emission);
        let ran = job.try_run(&call)?;
        messages::report(job, &ran.stderr);
        let text = String::from_utf8_lossy(&Job::stdout_of(&call, ran)?).into_owned();
        let is_other = emission.kind == OutputKind::Ir && !text.starts_with("; ModuleID");
        let Emission { name, label, kind, .. } = if is_other { OTHER } else { emission };
        job.output(name, label, kind, job.without_folder(&text).into(), &call)?;
    }
    Ok(())
}

/// The command that prints the crate's IR, or its assembly.
fn emitting(job: &Job, module: &ModuleId, emission: &Emission) -> Result<Call, JobError> {
    if *module != ModuleId::default() {
        return Err(JobError::no_module(module));
    }
    Ok(writing(command(job, &Flags::of(job).passed), job.source(), emission))
}

/// rustc links with a C compiler: that of its own installation, or else the system's.
fn link(job: &mut Job) -> Result<Call, JobError> {
    let linker = job.tool(&format!("{ARCH}-conda-linux-gnu-cc")).or_else(|_| job.tool("cc"))?;
    // That finds `ld` on `PATH`, which in the sandbox has only rustc's folder.
    let tools = job.tool("ld")?.program.with_file_name("");
    Ok(command(job, &Flags::of(job).passed)
        .local_arg(Some(format!("-Clinker={}", linker.program.display())))
        .local_arg(Some(format!("-Clink-arg=-B{}", tools.display())))
        .args(["-Ccodegen-units=1", "-o", linking::PROGRAM, job.source()]))
}

fn dump_flags(scope: Scope) -> Vec<String> {
    let llvm = dumping::llvm_flags(scope).into_iter();
    llvm.map(|flag| format!("-Cllvm-args={flag}")).chain(["-Awarnings".into()]).collect()
}

/// rustc can read only a crate's root from elsewhere. It then looks for modules in its own folder.
fn substituting(call: Call, source: &str, path: &Path) -> Option<Call> {
    let folder = Path::new(source).parent()?.to_owned();
    Some(call.replacing(source, "-")?.inside(folder).reading(path.to_owned()))
}

/// rustc's LLVM is as a rule newer than clang's. The component `llvm-tools` has its `opt`.
fn own_opt(rustc: &Path) -> Option<PathBuf> {
    let targets = fs::read_dir(installed::prefix(rustc)?.join("lib/rustlib")).ok()?;
    targets.filter_map(|target| Some(target.ok()?.path().join("bin/opt"))).find(|it| it.is_file())
}

/// The command that prints a file's IR outside the sandbox, with the same defaults as a job has.
pub fn printing_ir(program: PathBuf, file: &File, flags: &[String]) -> Call {
    let (rustc, flags) = (Call::new(program).env(ENVIRONMENT), Flags::read(flags).passed);
    let try_with = |flags: Vec<String>| {
        let ran = rustc.clone().args(flags).arg(&file.name).command().output().ok()?;
        Some(Trial::read(&ran.stdout, &String::from_utf8_lossy(&ran.stderr)))
    };
    let defaults = defaults::choose(&file.text, &flags, try_with);
    writing(with_flags(rustc, defaults, &flags), &file.name, &IR)
}

/// Gives a command that runs outside the sandbox the same defaults as a job has for that file.
pub fn add_defaults(command: &mut Command, file: &Path, source: &str, flags: &[String]) {
    let try_with = |flags: Vec<String>| {
        let mut trial = Command::new(command.get_program());
        let ran = trial.envs([ENVIRONMENT]).args(flags).arg(file).output().ok()?;
        Some(Trial::read(&ran.stdout, &String::from_utf8_lossy(&ran.stderr)))
    };
    let defaults = defaults::choose(source, flags, try_with);
    command.envs([ENVIRONMENT]).args(defaults);
}

/// rustc with the defaults, and then these flags.
fn command(job: &Job, flags: &[String]) -> Call {
    let rustc = job.compiler().env(ENVIRONMENT);
    let try_with = |flags: Vec<String>| {
        let ran = job.probe(&rustc.clone().args(flags).arg(job.source())).ok()?;
        Some(Trial::read(&ran.stdout, &ran.stderr))
    };
    let defaults = defaults::choose(&job.input().files[0].text, flags, try_with);
    with_flags(rustc, defaults, flags)
}

fn with_flags(rustc: Call, defaults: Vec<String>, flags: &[String]) -> Call {
    let has_debug_info = flags.iter().any(|flag| flag == "-g");
    rustc
        .args(defaults)
        .args((!has_debug_info).then_some("-Cdebuginfo=line-tables-only"))
        .args(flags)
}

fn writing(command: Call, source: &str, emission: &Emission) -> Call {
    let emit = format!("--emit={}", emission.flag);
    command.args(["-Ccodegen-units=1", &emit, "-o", "-", source]).running_pipeline()
}

/// The user's flags.
#[derive(Default)]
struct Flags<'a> {
    /// All but the [`OUTPUT_FLAGS`].
    passed: Vec<String>,
    /// The kinds that `--emit` names.
    emitted: Vec<&'a str>,
}

impl<'a> Flags<'a> {
    fn of(job: &Job<'a>) -> Self {
        Self::read(job.flags())
    }

    fn read(words: &'a [String]) -> Self {
        let (mut flags, mut words) = (Self::default(), words.iter());
        while let Some(word) = words.next() {
            let (name, joined) =
                word.split_once('=').map_or((&**word, None), |(a, b)| (a, Some(b)));
            if !OUTPUT_FLAGS.contains(&name) {
                flags.passed.push(word.clone());
                continue;
            }
            let value = joined.or_else(|| words.next().map(String::as_str)).unwrap_or_default();
            if name == "--emit" {
                flags.emitted.extend(value.split(',').filter_map(|kind| kind.split('=').next()));
            }
        }
        flags
    }
}
