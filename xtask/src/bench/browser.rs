//! How quickly the page loads, draws and pans. The measuring is in e2e/bench/.

use std::env;
use std::path::PathBuf;

use anyhow::Result;

use super::programs::SQLITE;
use crate::project::{command, cutaway, run, target};

/// Time the first graph on a slow network, the Loops view beside clang, a step of a run, and the Graph
/// view beside opt, in Chromium.
#[derive(clap::Args)]
pub struct Browser {
    /// SQLite's amalgamation, from `clang -O1 -S -emit-llvm -fno-discard-value-names sqlite3.c`
    /// [default: fetched].
    sqlite: Option<PathBuf>,
}

impl Browser {
    pub fn run(self) -> Result<()> {
        let program = cutaway()?;
        // The static site. The release build has just made its wasm in this folder.
        run(command(env::current_exe()?)
            .args(["web", "--release"])
            .env("CARGO_TARGET_DIR", target().join("web")))?;

        let sqlite = self.sqlite.map_or_else(|| SQLITE.ir("-O1"), |it| Ok(it.canonicalize()?))?;
        run(command("npx")
            .args(["playwright", "test", "--config", "e2e/bench"])
            .args(["load.bench", "loops.bench", "interpreter.bench", "graph.bench"])
            .env("SQLITE_IR", sqlite)
            .env("CUTAWAY", program))
    }
}
