//! `cutaway record`: runs a compiler that dumps its passes, and turns the dumps into a timeline.
//!
//! The server runs it in a job's sandbox, and reads the [`Report`]s that it prints.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use cutaway_core::passes::Recorder;
use cutaway_core::passes::log::Entry;

use crate::compilers::timeline::Report;
use crate::compilers::{dumping, remarks};

/// Where the compiler's standard output goes.
const OUTPUT: &str = ".cutaway-output";

/// How a compiler ends when it has reported an error, rather than crashed.
const REFUSED: i32 = 1;

/// The most of a compiler's complaint that is passed on, in bytes.
const MAX_COMPLAINT: usize = 4 << 10;

#[derive(clap::Args)]
pub struct Record {
    /// The symbol of the function to follow.
    #[arg(long)]
    function: String,
    /// The compiler and its arguments.
    #[arg(last = true, required = true)]
    command: Vec<String>,
}

impl Record {
    pub fn run(self, out: &mut dyn Write) -> Result<()> {
        let program = Path::new(&self.command[0]);
        let mut compiler = Command::new(program)
            .args(&self.command[1..])
            .env("PATH", program.parent().unwrap_or(program))
            .stdout(File::create(OUTPUT)?)
            .stderr(Stdio::piped())
            .spawn()?;
        let mut recorder = Recorder::new(&self.function);
        let mut take = |entry: Entry| {
            let reported = recorder.steps().len();
            recorder.take(entry);
            let mut steps = recorder.steps()[reported..].iter().cloned();
            steps.try_for_each(|step| report(&Report::Step(step), out))
        };
        let complaints = dumping::read(compiler.stderr.take().context("no pipe")?, &mut take)?;
        let status = compiler.wait()?;
        let failure = match status.signal() {
            Some(libc::SIGXFSZ) => "the compiler was stopped: it reached the output limit".into(),
            _ => format!("the compiler failed ({status})"),
        };
        if status.code() == Some(REFUSED) {
            let complaint = complaints.first().unwrap_or(&failure);
            let complaint = &complaint[..complaint.floor_char_boundary(MAX_COMPLAINT)];
            return Ok(report(&Report::Refused(complaint.to_owned()), out)?);
        }
        // Only the output shows what LLVM's last passes did, if they dumped nothing.
        let output = fs::read(OUTPUT)?;
        if status.success() && output.starts_with(b"; ModuleID") {
            take(Entry::output(&String::from_utf8_lossy(&output)))?;
        }
        let gaps = recorder.gaps().clone();
        let cut_short = if status.success() { recorder.finish().cut_short } else { failure };
        let yaml = fs::read(remarks::FILE).unwrap_or_default();
        let remarks = remarks::read(&String::from_utf8_lossy(&yaml), &self.function);
        Ok(report(&Report::End { cut_short, remarks, gaps }, out)?)
    }
}

/// Each is flushed at once, since a limit may end this process at any time.
fn report(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer(&mut *out, report)?;
    writeln!(out)?;
    out.flush()
}
