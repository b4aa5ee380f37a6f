//! `cutaway phases` and `cutaway bindings`.

use std::hint::black_box;
use std::io::Write;
use std::time::Instant;

use anyhow::anyhow;
use cutaway_core::driver::args::CommandLine;
use cutaway_core::driver::printed::{bindings, phases};
use cutaway_core::driver::{Plan, plan};
use cutaway_core::text::Diagnostic;

const TIMED_RUNS: u32 = 20;

/// A clang command line.
#[derive(clap::Args)]
pub struct Clang {
    /// Clang's arguments, after `--`. No file is read.
    #[arg(last = true, required = true, value_name = "CLANG_ARGS")]
    arguments: Vec<String>,
    /// Prints only the seconds that reading the line and planning its actions and jobs take.
    #[arg(long, hide = true)]
    time: bool,
}

impl Clang {
    pub fn phases(self, out: &mut dyn Write) -> anyhow::Result<()> {
        self.print(out, |plan| Ok(phases::write(&plan.graph)))
    }

    pub fn bindings(self, out: &mut dyn Write) -> anyhow::Result<()> {
        self.print(out, |plan| Ok(bindings::write(&plan.jobs?)))
    }

    fn print(
        &self,
        out: &mut dyn Write,
        write: fn(Plan) -> Result<String, Diagnostic>,
    ) -> anyhow::Result<()> {
        let refused = |refusal: Diagnostic| anyhow!(refusal.message);
        let plan = self.plan().map_err(refused)?;
        if self.time {
            let start = Instant::now();
            (0..TIMED_RUNS).for_each(|_| drop(black_box(self.plan())));
            return Ok(writeln!(out, "{}", (start.elapsed() / TIMED_RUNS).as_secs_f64())?);
        }
        for warning in &plan.warnings {
            eprintln!("cutaway: warning: {}", warning.message);
        }
        Ok(out.write_all(write(plan).map_err(refused)?.as_bytes())?)
    }

    fn plan(&self) -> Result<Plan, Diagnostic> {
        plan(&CommandLine::from_words(&self.arguments)?)
    }
}
