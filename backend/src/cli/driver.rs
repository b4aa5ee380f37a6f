//! `cutaway phases` and `cutaway bindings`.

use std::io::Write;

use anyhow::anyhow;
use cutaway_core::driver::args::CommandLine;
use cutaway_core::driver::printed::{bindings, phases};
use cutaway_core::driver::{Plan, plan};

/// A clang command line.
#[derive(clap::Args)]
pub struct Clang {
    /// Clang's arguments, after `--`. No file is read.
    #[arg(last = true, required = true, value_name = "CLANG_ARGS")]
    arguments: Vec<String>,
}

impl Clang {
    pub fn phases(self, out: &mut dyn Write) -> anyhow::Result<()> {
        Ok(out.write_all(phases::write(&self.plan()?.graph).as_bytes())?)
    }

    pub fn bindings(self, out: &mut dyn Write) -> anyhow::Result<()> {
        let jobs = self.plan()?.jobs.map_err(|refusal| anyhow!(refusal.message))?;
        Ok(out.write_all(bindings::write(&jobs).as_bytes())?)
    }

    fn plan(&self) -> anyhow::Result<Plan> {
        let plan = CommandLine::from_words(&self.arguments).and_then(|line| plan(&line));
        let plan = plan.map_err(|refusal| anyhow!(refusal.message))?;
        for warning in &plan.warnings {
            eprintln!("cutaway: warning: {}", warning.message);
        }
        Ok(plan)
    }
}
