//! `cutaway facts`.

use std::io::Write;

use cutaway_core::facts;

use super::module::Opened;
use super::source::Source;

/// Prints each function's blocks, dominators, loops and memory dependences, as JSON.
#[derive(clap::Args)]
pub struct Facts {
    /// The IR, or `-` for standard input.
    file: Source,
}

impl Facts {
    pub fn run(self, out: &mut dyn Write) -> anyhow::Result<()> {
        let opened = Opened::read(&self.file)?;
        let facts = facts::of_module(&*opened.module);
        opened.report(&facts.diagnostics)?;
        serde_json::to_writer(&mut *out, &facts)?;
        Ok(writeln!(out)?)
    }
}
