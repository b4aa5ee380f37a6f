//! Reading assembly, beside `llvm-mc`.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::figure::{Budget, report};
use super::programs::SQLITE;
use super::{quantile, seconds};
use crate::project::{command, cutaway, output};

const ROUNDS: usize = 7;

/// Time the reader of assembly, beside llvm-mc
#[derive(clap::Args)]
pub struct Assembly {
    /// A large file of assembly for this machine [default: SQLite at -O2]
    listing: Option<PathBuf>,
}

impl Assembly {
    pub fn run(self) -> Result<()> {
        let listing =
            self.listing.map_or_else(|| SQLITE.assembly("-O2"), |it| Ok(it.canonicalize()?))?;
        let cutaway = cutaway()?;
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
        let times =
            [0, 1, 2].map(|at| quantile(rounds.iter().map(|round| round[at]).collect(), 0.5));
        for (title, time) in titles.iter().zip(times) {
            println!("{title:<28}{:>7.0} ms{:>7.0} MB/s", time * 1e3, megabytes / time);
        }
        report("Reading assembly, in MB/s", megabytes / times[1], "", Budget::AtLeast(100.0))
    }
}
