//! How quickly the page loads, draws and pans. The measuring is in e2e/bench/.

use std::path::PathBuf;

use anyhow::Result;

use crate::project::{command, cutaway, run};

/// Time the Graph view in Chromium, beside opt.
#[derive(clap::Args)]
pub struct Browser {
    /// SQLite's amalgamation, from `clang -O1 -S -emit-llvm -fno-discard-value-names sqlite3.c`.
    sqlite: PathBuf,
}

impl Browser {
    pub fn run(self) -> Result<()> {
        run(command("npx")
            .args(["playwright", "test", "--config", "e2e/bench", "graph"])
            .env("CUTAWAY", cutaway()?)
            .env("SQLITE_IR", self.sqlite.canonicalize()?))
    }
}
