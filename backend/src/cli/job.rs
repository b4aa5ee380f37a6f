//! `cutaway job`: one compile, as the server runs it in the sandbox.

use std::io::Write;
use std::{env, fs, process};

use anyhow::Result;

use crate::compilers::{self, Inspection, Order};
use crate::sandbox;

/// Carries out the order in the current folder.
#[derive(clap::Args)]
pub struct Job {
    /// The order is about a project's unit.
    #[arg(long)]
    inspection: bool,
}

impl Job {
    pub fn run(self, out: &mut dyn Write) -> Result<()> {
        let order = fs::read(Order::FILE)?;
        fs::remove_file(Order::FILE)?;
        sandbox::end_with_the_server();
        if self.inspection {
            let inspection: Inspection = serde_json::from_slice(&order)?;
            let findings =
                inspection.carry_out(&env::current_dir()?, compilers::process::command)?;
            return Ok(serde_json::to_writer(out, &findings)?);
        }
        let finished = serde_json::from_slice::<Order>(&order)?.carry_out()?;
        out.write_all(&finished.answer)?;
        out.flush()?;
        if !finished.repeatable {
            process::exit(Order::REACHED_A_LIMIT);
        }
        Ok(())
    }
}
