//! Makes the extras `advice`, `fixes`, `cost` and `profile`, by letting the advisor run a family's compiler.

mod workbench;

use std::path::{Path, PathBuf};
use std::{env, io, thread};

use cutaway_advisor::{Budget, Simulator, ToolError};
use cutaway_core::advice::{Report, Trials};
use cutaway_core::cost::Costs;
use cutaway_core::heat::ProfileFormat;
use cutaway_core::workspace::{File, FixScope, Language, ModuleId, OutputKind};

pub use self::workbench::{Workbench, output};
use super::{Call, Job, JobError, demangling, diagnostics, process};

/// How many compilers one job runs at once. It has only one place in the queue.
const PARALLELISM: usize = 2;

/// What the file of remarks is called, where a tool lets us choose.
pub const REMARKS_FILE: &str = "remarks.yaml";

/// How to get more than IR out of a command that prints a module.
pub struct Advising {
    /// The flags that write the remarks of these passes as YAML, into files in a folder.
    pub remark_flags: fn(folder: &str, passes: &[&str]) -> Vec<String>,
    /// The flags that pass an option on to LLVM.
    pub llvm_flags: fn(option: String) -> Vec<String>,
    /// The flags that give each operation its line and column, whatever the user's say.
    pub debug_flags: fn(Language) -> &'static [&'static str],
    /// The command, with the text of the file at a path in place of that of one of its sources.
    pub substituting: fn(Call, source: &str, &Path) -> Option<Call>,
    /// The command that prints assembly in place of the module, with the names of its blocks.
    pub assembling: fn(Call) -> Option<Call>,
    /// The flags that print the syntax tree in place of the module, if there are any.
    pub syntax_flags: &'static [&'static str],
    /// Where a compiler's own `opt` is, if that is not beside it.
    pub own_opt: fn(compiler: &Path) -> Option<PathBuf>,
}

/// Gives the job the report on the module that `maker` prints, or else the fixes that are wanted.
pub fn make(
    job: &mut Job,
    module: &ModuleId,
    maker: Call,
    wanted: &FixScope,
) -> Result<(), JobError> {
    let advice = cutaway_advisor::advise(&workbench(job, module, &maker)?, wanted, budget(job));
    let advice = advice.map_err(|error| explained(job, error))?;
    job.note_commands(advice.0.commands.clone());
    answer(job, wanted, advice, &maker)
}

/// Gives the job the report, or else the trials if fixes are wanted.
pub fn answer(
    job: &mut Job,
    wanted: &FixScope,
    (mut report, mut trials): (Report, Trials),
    maker: &Call,
) -> Result<(), JobError> {
    demangling::supply(&|symbols| demangling::ask(job, symbols), &mut report, &mut trials);
    let (label, json) = match wanted {
        FixScope::Nothing => ("advice", serde_json::to_vec(&report)),
        _ => ("fixes", serde_json::to_vec(&trials)),
    };
    job.answer(label, OutputKind::Text, json.map_err(io::Error::from)?, maker)
}

/// The costs of the loops of the module that `maker` prints.
pub fn estimate(
    job: &mut Job,
    module: &ModuleId,
    maker: &Call,
    simulator: Simulator,
    wanted: &FixScope,
) -> Result<Costs, JobError> {
    let workbench = workbench(job, module, maker)?;
    let costs = cutaway_advisor::estimate(&workbench, simulator, wanted, budget(job));
    costs.map_err(|error| explained(job, error))
}

/// Gives the job the profile that the `.profdata` among its files stands for.
pub fn read_counters(job: &mut Job, module: &ModuleId, maker: &Call) -> Result<(), JobError> {
    let mut names = job.input().files.iter().map(|file| &file.name);
    let Some(name) = names.rfind(|name| name.ends_with(ProfileFormat::COUNTERS_EXTENSION)) else {
        return Err(JobError::Refused("none of the files is a `.profdata`".into()));
    };
    if job.family().program != "clang" {
        return Err(JobError::Refused("only clang reads a `.profdata`".into()));
    }
    let profile = cutaway_advisor::heat::read_counters(&workbench(job, module, maker)?, name, name);
    let profile = profile.map_err(|error| explained(job, error))?;
    let json = serde_json::to_string(&profile).map_err(io::Error::from)?;
    job.answer("profile", OutputKind::Text, json.into(), maker)
}

fn workbench(job: &Job, module: &ModuleId, maker: &Call) -> Result<Workbench, JobError> {
    let pipeline = job.family().pipeline.filter(|_| maker.runs_pipeline);
    let Some(advising) = pipeline.and_then(|pipeline| pipeline.advising.as_ref()) else {
        return Err(JobError::Refused(format!("{} makes no remarks", maker.name())));
    };
    let mut files: Vec<File> = job.input().files.clone();
    files.sort_by_key(|file| file.name != job.input().unit_of(module));
    Ok(Workbench {
        advising,
        call: maker.clone(),
        opt: (advising.own_opt)(job.program()).or(job.tool("opt").ok().map(|it| it.program)),
        language: job.input().language,
        flags: job.flags().to_vec(),
        files,
        scratch: env::current_dir()?,
        command: process::command,
    })
}

fn budget(job: &Job) -> Budget {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    Budget { deadline: Some(job.halfway()), parallelism: cores.min(PARALLELISM) }
}

/// Gives the job what a tool said as it failed.
fn explained(job: &mut Job, error: ToolError) -> JobError {
    match error {
        ToolError::Failed { log } => {
            job.log(&log);
            diagnostics::read(&log).take(diagnostics::MOST).for_each(|found| job.report(found));
            JobError::Failed
        }
        ToolError::Io(error) => error.into(),
        missing => JobError::Refused(missing.to_string()),
    }
}
