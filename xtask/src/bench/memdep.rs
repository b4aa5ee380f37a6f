//! Reading LLVM IR and answering every dependence query, beside LLVM's own libraries.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::figure::{Budget, report};
use super::programs::{ADA, LUA, SQLITE, given_or};
use super::quantile;
use crate::project::{command, cutaway, output, root, run, target};

const ROUNDS: usize = 7;

/// Time the LLVM reader and memory dependence, beside LLVM's. It needs GNU time.
#[derive(clap::Args)]
pub struct Memdep {
    /// Large modules of LLVM IR [default: SQLite, C++ at -O1, and C with -g].
    modules: Vec<PathBuf>,
}

/// Builds the program that asks LLVM's libraries.
pub fn oracle() -> Result<PathBuf> {
    let (oracle, mut build) =
        (target().join("oracle"), command(root().join("scripts/build-with-llvm")));
    run(build.args(["-O2", "backend/tests/llvm/oracle.cpp", "-o"]).arg(&oracle))?;
    Ok(oracle)
}

impl Memdep {
    pub fn run(self) -> Result<()> {
        let (cutaway, oracle) = (cutaway()?, oracle()?);
        let usual = [(&SQLITE, "-O1"), (&ADA, "-O1"), (&LUA, "-O2 -g")];
        for (name, module) in given_or(&self.modules, &usual)? {
            let lines: [&[&OsStr]; 2] = [&[cutaway.as_ref(), "facts".as_ref()], &[oracle.as_ref()]];
            let round = |_| Ok([measure(lines[0], &module)?, measure(lines[1], &module)?]);
            let rounds = (0..ROUNDS).map(round).collect::<Result<Vec<_>>>()?;
            let median = |figure: usize, who: usize| {
                quantile(rounds.iter().map(|round| round[who][figure]).collect(), 0.5)
            };
            println!("{name:<24}{:>10}{:>10}", "Cutaway", "LLVM");
            for (title, figure) in
                ["reading, ms", "every query, ms", "peak memory, MB"].iter().zip(0..)
            {
                println!("{title:<24}{:>10.0}{:>10.0}", median(figure, 0), median(figure, 1));
            }
            let ratio = |figure| median(figure, 1) / median(figure, 0);
            report(
                format!("Reading {name}, as fast as LLVM"),
                ratio(0),
                "×",
                Budget::AtLeast(3.0),
            )?;
            report(
                format!("Every query of {name}, as fast as LLVM"),
                ratio(1),
                "×",
                Budget::AtLeast(2.5),
            )?;
        }
        Ok(())
    }
}

/// The milliseconds of reading and of answering, and the most megabytes.
fn measure(line: &[&OsStr], module: &Path) -> Result<[f64; 3]> {
    let (memory, mut time) = (tempfile::NamedTempFile::new()?, command("time"));
    time.args(["-f", "%M", "-o"]).arg(memory.path()).args(line).arg(module).arg("--time");
    let seconds: serde_json::Value = serde_json::from_str(&output(&mut time)?)?;
    let milliseconds = |key| seconds[key].as_f64().map(|it| it * 1e3).context("no time");
    let kilobytes: f64 = fs::read_to_string(&memory)?.trim().parse()?;
    Ok([milliseconds("parse")?, milliseconds("memdep")?, kilobytes / 1024.0])
}
