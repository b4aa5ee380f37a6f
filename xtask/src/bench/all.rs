//! Every benchmark in turn, and then one table of the figures that have a budget.

use std::{env, fs};

use anyhow::{Result, ensure};

use super::figure::COLLECTION;
use crate::project::command;

/// The quick ones come first.
const NAMES: &str = "driver memdep assembly mlir spirv interpreter server agreement drawing layout \
    growth project passes browser build";

/// Run every benchmark, on real programs that it fetches, and print one table.
#[derive(clap::Args)]
pub struct All {
    /// Leave out this benchmark, such as `build`.
    #[arg(long, value_name = "NAME")]
    skip: Vec<String>,
}

impl All {
    pub fn run(self) -> Result<()> {
        let table = tempfile::NamedTempFile::new()?;
        let mut failed = Vec::new();
        for name in NAMES.split(' ').filter(|&name| self.skip.iter().all(|it| it != name)) {
            println!("\n== {name}");
            let mut bench = command(env::current_exe()?);
            bench.args(["bench", name]).env(COLLECTION, table.path());
            if !bench.status()?.success() {
                failed.push(name);
            }
        }
        println!("\n| Work | Measured | Budget | |\n| --- | ---: | --- | --- |");
        print!("{}", fs::read_to_string(&table)?);
        ensure!(failed.is_empty(), "these benchmarks failed: {}", failed.join(", "));
        Ok(())
    }
}
