//! `cutaway facts`.

use std::hint::black_box;
use std::io::Write;
use std::time::{Duration, Instant};

use cutaway_core::facts;
use serde_json::json;

use super::module::Opened;
use super::source::Source;

/// Prints each function's blocks, dominators, loops and memory dependences, as JSON.
#[derive(clap::Args)]
pub struct Facts {
    /// The IR, or `-` for standard input.
    file: Source,
    /// Print only the seconds that one thread takes to read every function, and to answer every query.
    #[arg(long)]
    time: bool,
}

impl Facts {
    pub fn run(self, out: &mut dyn Write) -> anyhow::Result<()> {
        if self.time {
            return self.time(out);
        }
        let opened = Opened::read(&self.file)?;
        let facts = facts::of_module(&*opened.module);
        opened.report(&facts.diagnostics)?;
        serde_json::to_writer(&mut *out, &facts)?;
        Ok(writeln!(out)?)
    }

    fn time(self, out: &mut dyn Write) -> anyhow::Result<()> {
        let start = Instant::now();
        let opened = Opened::read(&self.file)?;
        let opening = start.elapsed().as_secs_f64();
        let mut diagnostics = opened.module.diagnostics().to_vec();
        let mut answering = Duration::ZERO;
        for function in (0..).map_while(|index| opened.module.function(index)) {
            diagnostics.extend_from_slice(&function.code.diagnostics);
            let start = Instant::now();
            if !opened.module.conventions().is_machine_code {
                black_box(facts::count_findings(&function));
            }
            answering += start.elapsed();
        }
        let reading = start.elapsed() - answering;
        opened.report(&diagnostics)?;
        let seconds = json!({ "open": opening, "parse": reading.as_secs_f64(), "memdep": answering.as_secs_f64() });
        Ok(writeln!(out, "{seconds}")?)
    }
}
