//! `cutaway job`: one compile, as the server runs it in the sandbox.

use std::io::Write;
use std::{fs, process};

use anyhow::Result;

use crate::compilers::Order;
use crate::sandbox;

/// Carries out the order in the current folder.
#[derive(clap::Args)]
pub struct Job;

impl Job {
    pub fn run(self, out: &mut dyn Write) -> Result<()> {
        let order: Order = serde_json::from_slice(&fs::read(Order::FILE)?)?;
        fs::remove_file(Order::FILE)?;
        sandbox::end_with_the_server();
        let finished = order.carry_out()?;
        out.write_all(&finished.answer)?;
        out.flush()?;
        if !finished.repeatable {
            process::exit(Order::REACHED_A_LIMIT);
        }
        Ok(())
    }
}
