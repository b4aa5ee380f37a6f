//! One action of clang's driver, really done.
//!
//! Clang usually does several actions in one process, and keeps nothing in between. With
//! `-save-temps` each is a job with a file of its own. So we ask for those jobs' commands, run the
//! ones that lead to the action, and make its file readable.

use std::path::Path;

use cutaway_core::driver::action::{Action, ActionId, Class};
use cutaway_core::driver::args::CommandLine;
use cutaway_core::driver::file_type::FileType;
use cutaway_core::driver::jobs::{self, File};
use cutaway_core::driver::printed::commands;
use cutaway_core::driver::{Plan, plan};
use cutaway_core::view::driver::real;
use cutaway_core::workspace::OutputKind;

use super::{Call, Job, JobError};

/// With no vendor's library, calls into it stay unresolved in the linked device code.
const LEAVE_UNRESOLVED: [&str; 2] = ["-Xoffload-linker", "--unresolved-symbols=ignore-all"];

/// The model's plan for a call of clang.
pub fn planned(call: &Call) -> Option<Plan> {
    plan(&CommandLine::from_words(call.words()).ok()?).ok()
}

/// The commands with which `driver` would do an action, as a user can run them.
pub fn commands(job: &mut Job, driver: &Call, action: ActionId) -> Result<String, JobError> {
    let steps = DriverJobs::of(job, &driver.portable())?;
    let step = steps.doing(action)?;
    Ok(job.without_folder(&job.toolchain.script(&steps.commands[step])))
}

/// Gives the job what an action makes when `driver` runs, or a note on why it cannot be made.
pub fn output(job: &mut Job, driver: &Call, action: ActionId) -> Result<(), JobError> {
    let driver = driver.clone().args(LEAVE_UNRESOLVED).args(["-save-temps", "-Qunused-arguments"]);
    let steps = DriverJobs::of(job, &driver)?;
    let last = steps.doing(action)?;
    let mut missing = Vec::new();
    let mut outcome = Ok(None);
    for step in steps.leading_to(last) {
        outcome = steps.run(job, step, &mut missing);
        if outcome.is_err() {
            break;
        }
    }
    let action = &steps.plan.graph[action];
    if let Some(note) = note(&missing, action, &outcome) {
        job.output(real::NOTE, "note", OutputKind::Text, note.into(), &driver)?;
    }
    match (outcome?, steps.jobs[last].outputs.first()) {
        (Some(printed), Some(File::Path(name))) if &**name == "-" => {
            job.output(real::OUTPUT, "standard output", OutputKind::Text, printed, &driver)
        }
        (Some(_), Some(File::Path(name))) => {
            let (kind, text) = readable(job, action, name)?;
            job.output(real::OUTPUT, name, kind, text, &driver)
        }
        _ => Ok(()),
    }
}

/// The model's jobs, each with the real commands that do it.
struct DriverJobs {
    plan: Plan,
    jobs: Vec<jobs::Job>,
    commands: Vec<Vec<Vec<String>>>,
}

/// What a step's last command printed, unless its tool is missing.
type Printed = Result<Option<Vec<u8>>, JobError>;

impl DriverJobs {
    fn of(job: &mut Job, driver: &Call) -> Result<Self, JobError> {
        let unknown =
            || JobError::Refused("Cutaway cannot tell this command line's jobs apart".into());
        let plan = planned(driver).ok_or_else(unknown)?;
        let jobs = plan.jobs.clone().map_err(|refusal| JobError::Refused(refusal.message))?;
        let ran = job.try_run(&driver.clone().arg("-###"))?;
        if !ran.succeeded() {
            let errors = ran.stderr.lines().filter(|line| line.contains(": error: "));
            errors.for_each(|line| job.log(&format!("{line}\n")));
            return Err(JobError::Failed);
        }
        let commands = commands::read(&ran.stderr).ok().and_then(|all| commands::deal(&jobs, all));
        Ok(Self { plan, commands: commands.ok_or_else(unknown)?, jobs })
    }

    fn doing(&self, action: ActionId) -> Result<usize, JobError> {
        let step = self.jobs.iter().position(|step| step.actions.contains(&action));
        step.ok_or_else(|| JobError::Refused(format!("no job does an action {action}")))
    }

    /// A step and all that it needs, in the order of running.
    fn leading_to(&self, last: usize) -> Vec<usize> {
        let mut is_needed = vec![false; last + 1];
        is_needed[last] = true;
        for step in (0..=last).rev() {
            if is_needed[step] {
                self.jobs[step].needs.iter().for_each(|&need| is_needed[need] = true);
            }
        }
        (0..=last).filter(|&step| is_needed[step]).collect()
    }

    /// Where a tool is missing, an empty file stands in for its output, so later steps still work.
    fn run(&self, job: &mut Job, step: usize, missing: &mut Vec<String>) -> Printed {
        let mut printed = None;
        for command in &self.commands[step] {
            let program = Path::new(&command[0]).file_name().unwrap_or_default().to_string_lossy();
            let Ok(tool) = job.tool(&program) else {
                missing.extend(Some(program.to_string()).filter(|name| !missing.contains(name)));
                if let [File::Path(output)] = self.jobs[step].outputs.as_slice() {
                    job.write(output.rsplit('/').next().unwrap_or_default(), "")?;
                }
                return Ok(None);
            };
            printed = Some(job.run(&tool.args(&command[1..]))?);
        }
        Ok(printed)
    }
}

fn note(missing: &[String], action: &Action, outcome: &Printed) -> Option<String> {
    let Some(first) = missing.first() else {
        let links_program = action.side.device().is_none() && action.output == FileType::Image;
        let hint = "A whole program needs a main function and every library that it calls, \
            such as a GPU's runtime. With -c, the plan ends before the linker.";
        return (links_program && outcome.is_err()).then(|| hint.into());
    };
    let remedy = match first.as_str() {
        "ptxas" | "fatbinary" => {
            "conda-forge's cuda-nvcc-tools=12 has NVIDIA's tools, under NVIDIA's licence"
        }
        "lld" | "ld.lld" | "wasm-ld" | "lld-link" => "conda-forge's lld has it",
        name if name.starts_with("clang-") => "conda-forge's clang-tools has it",
        _ => "it comes with the target's own tools",
    };
    let (tools, verb) = (missing.join(" and "), if missing.len() == 1 { "is" } else { "are" });
    let effect = match outcome {
        Ok(Some(_)) => "so an empty file stands in for the device code here",
        _ => "so this step cannot run",
    };
    Some(format!(
        "{tools} {verb} not installed on this server, {effect}. \
         To add what is missing, put it on the server's PATH: {remedy}."
    ))
}

/// An action's file as text: itself, or what the matching LLVM tool says of it.
fn readable(job: &mut Job, action: &Action, name: &str) -> Result<(OutputKind, Vec<u8>), JobError> {
    use FileType::*;
    let is_cubin = action.arch.as_ref().is_some_and(|arch| arch.starts_with("sm_"));
    let path = format!("./{name}");
    let (kind, call) = match (&action.class, action.output) {
        (Class::Bundle, _) | (_, HipFatbin) => {
            let suffix = if action.output == HipFatbin { "o" } else { action.output.suffix() };
            let list = ["--list".into(), format!("--type={suffix}"), format!("--input={path}")];
            (OutputKind::Text, job.tool("clang-offload-bundler")?.args(list))
        }
        (Class::Package, _) => {
            (OutputKind::Text, job.tool("llvm-objdump")?.args(["--offloading", &path]))
        }
        (_, Bitcode | LtoBitcode) => {
            (OutputKind::Ir, job.tool("llvm-dis")?.args([&path, "-o", "-"]))
        }
        (_, Object | Image) => {
            let dump = job.tool("llvm-objdump")?.args(["--section-headers", "--demangle", &path]);
            (OutputKind::Text, dump.arg(if is_cubin { "--syms" } else { "--disassemble" }))
        }
        (_, IrText | LtoText) => return Ok((OutputKind::Ir, job.read(name)?)),
        (_, Assembly) => return Ok((OutputKind::Assembly, job.read(name)?)),
        _ => {
            let bytes = job.read(name)?;
            let size = format!("{} bytes of {}", bytes.len(), action.output_name());
            return Ok((OutputKind::Text, if bytes.contains(&0) { size.into() } else { bytes }));
        }
    };
    Ok((kind, job.run(&call)?))
}
