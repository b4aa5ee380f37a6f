//! Reading assembly, beside `llvm-mc`.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::{quantile, seconds};
use crate::project::{command, cutaway, output};

const ROUNDS: usize = 7;

/// Time the reader of assembly, beside llvm-mc
#[derive(clap::Args)]
pub struct Assembly {
    /// A large file of assembly for this machine, such as SQLite's amalgamation at -O2
    listing: PathBuf,
}

impl Assembly {
    pub fn run(self) -> Result<()> {
        let (listing, cutaway) = (self.listing.canonicalize()?, cutaway()?);
        let round = |_| -> Result<[f64; 3]> {
            let printed = output(command(&cutaway).args(["facts", "--time"]).arg(&listing))?;
            let times: serde_json::Value = serde_json::from_str(&printed)?;
            let time = |key| times[key].as_f64().context("no time");
            let peer = seconds(|| output(command("llvm-mc").arg("--filetype=null").arg(&listing)))?;
            Ok([time("open")?, time("parse")?, peer])
        };
        let rounds = (0..ROUNDS).map(round).collect::<Result<Vec<_>>>()?;
        let megabytes = fs::metadata(&listing)?.len() as f64 / 1e6;
        println!("{megabytes:.1} MB of assembly");
        let titles =
            ["finding the functions", "and every function's graph", "llvm-mc, with no output"];
        for (figure, title) in titles.iter().enumerate() {
            let time = quantile(rounds.iter().map(|round| round[figure]).collect(), 0.5);
            println!("{title:<28}{:>7.0} ms{:>7.0} MB/s", time * 1e3, megabytes / time);
        }
        Ok(())
    }
}
