//! Assembly for the modules of tools that stop at LLVM IR.

use cutaway_core::workspace::ModuleId;

use super::{Call, Job, JobError};

pub const PROGRAM: &str = "llc";

pub const INTEL_FLAGS: &str = "--x86-asm-syntax=intel";

/// The module, as `llc` is given it.
const MODULE: &str = "cutaway-module.ll";

/// Gives the command that prints a file of the job's as assembly, for the target that it names.
pub fn reading(job: &Job, file: &str) -> Result<Call, JobError> {
    Ok(job.tool(PROGRAM)?.args([file, "-o", "-"]))
}

/// The same for one of the modules that compiling as usual makes.
pub fn after_compiling(job: &mut Job, module: &ModuleId) -> Result<Option<Call>, JobError> {
    (job.family().compile)(job)?;
    let Some((output, maker)) = job.forget_outputs(&module.to_string()) else { return Ok(None) };
    job.write(MODULE, output.text)?;
    Ok(Some(reading(job, MODULE)?.after(format!("{} >{MODULE}", maker.line()))))
}
