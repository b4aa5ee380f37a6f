//! Reading LLVM IR and answering every dependence query, beside LLVM's own libraries.

use std::ffi::OsStr;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::quantile;
use crate::project::{command, cutaway, output, root, run};

const ROUNDS: usize = 7;

/// Time the LLVM reader and memory dependence, beside LLVM's. It needs GNU time.
#[derive(clap::Args)]
pub struct Memdep {
    /// A large module of LLVM IR, such as SQLite's amalgamation at -O1.
    module: PathBuf,
}

impl Memdep {
    pub fn run(self) -> Result<()> {
        let (module, cutaway) = (self.module.canonicalize()?, cutaway()?);
        let folder = tempfile::tempdir()?;
        let (oracle, memory) = (folder.path().join("oracle"), folder.path().join("memory"));
        let mut build = command(root().join("scripts/build-with-llvm"));
        run(build.args(["-O2", "backend/tests/llvm/oracle.cpp", "-o"]).arg(&oracle))?;

        let measure = |line: &[&OsStr]| -> Result<[f64; 3]> {
            let printed = output(
                command("time")
                    .args(["-f", "%M", "-o"])
                    .arg(&memory)
                    .args(line)
                    .arg(&module)
                    .arg("--time"),
            )?;
            let seconds: serde_json::Value = serde_json::from_str(&printed)?;
            let milliseconds = |key| seconds[key].as_f64().map(|it| it * 1e3).context("no time");
            let kilobytes: f64 = fs::read_to_string(&memory)?.trim().parse()?;
            Ok([milliseconds("parse")?, milliseconds("memdep")?, kilobytes / 1024.0])
        };
        let round =
            |_| Ok([measure(&[cutaway.as_ref(), "facts".as_ref()])?, measure(&[oracle.as_ref()])?]);
        let rounds = (0..ROUNDS).map(round).collect::<Result<Vec<_>>>()?;

        println!("{:<18}{:>10}{:>10}{:>18}", "", "Cutaway", "LLVM", "LLVM / Cutaway");
        for (figure, title) in
            ["reading, ms", "every query, ms", "peak memory, MB"].iter().enumerate()
        {
            let [ours, theirs] = [0, 1]
                .map(|who| quantile(rounds.iter().map(|round| round[who][figure]).collect(), 0.5));
            println!("{title:<18}{ours:>10.0}{theirs:>10.0}{:>18.1}", theirs / ours);
        }
        Ok(())
    }
}
