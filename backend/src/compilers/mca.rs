//! `llvm-mca`, which estimates what machine code costs.

use std::env;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use cutaway_advisor::{Printed, ToolError};
use cutaway_core::workspace::{Language, OutputKind, ToolAnalysis};

use super::{Call, Family, Job, JobError, diagnostics};

/// Assembly needs no tool. With flags, it is simulated as they say.
pub const FAMILY: Family = Family {
    package: Some("llvm-tools"),
    analyse: Some(analyse),
    ..Family::new(PROGRAM, &[Language::Assembly], compile)
};

pub const PROGRAM: &str = "llvm-mca";

fn compile(job: &mut Job) -> Result<(), JobError> {
    let call = job.compiler().args(job.flags()).arg(job.source());
    let ran = job.try_run(&call)?;
    job.log(&ran.stderr);
    diagnostics::read(&ran.stderr).take(diagnostics::MOST).for_each(|found| job.report(found));
    job.output("text", "report", OutputKind::Text, Job::stdout_of(&call, ran)?, &call)
}

fn analyse(job: &mut Job, analysis: ToolAnalysis) -> Result<Call, JobError> {
    match analysis {
        ToolAnalysis::Throughput => Ok(job.compiler().args(job.flags()).arg(job.source())),
        _ => Err(FAMILY.lacks(&format!("analysis `{}`", analysis.name()))),
    }
}

/// Runs it for the advisor, on a text that it reads from a file in `scratch`.
pub struct Mca {
    pub program: Option<PathBuf>,
    pub scratch: PathBuf,
    /// Gives a call its environment.
    pub command: fn(&Call) -> Command,
}

impl Mca {
    /// The one that a job may run.
    pub fn of(job: &Job) -> Result<Self, JobError> {
        let program = job.tool(PROGRAM).ok().map(|call| call.program);
        Ok(Self { program, scratch: env::current_dir()?, command: super::process::command })
    }

    pub fn run(&self, text: &str, flags: &[String]) -> Result<Printed, ToolError> {
        let program = self.program.clone().ok_or(ToolError::Missing { program: PROGRAM })?;
        let mut file = tempfile::Builder::new().prefix(".cutaway-").tempfile_in(&self.scratch)?;
        file.write_all(text.as_bytes())?;
        let call = Call::new(program).args(flags);
        let reading = call.clone().reading(Path::to_owned(file.path()));
        let [stdout, stderr] = super::advice::output(self.command, &reading)?;
        Ok(Printed { stdout, stderr, command: call.line() })
    }
}
