//! The reader of machine code, against the compilers and the assemblers.

mod graphs;
mod listings;
mod machine_passes;

use std::env::consts::ARCH;
use std::path::Path;
use std::process::Command;

use crate::support::{Ran, finish};

/// Runs a command line, which must succeed, beside the programs of `backend/tests/assembly`. `GCC`
/// stands for the pinned GCC.
fn tool(line: &str, stdin: &str) -> Ran {
    let gcc = if line.contains(".cpp") { "g++" } else { "gcc" };
    let line = line.replace("GCC", &format!("{ARCH}-conda-linux-gnu-{gcc}"));
    let mut words = line.split_whitespace();
    let mut command = Command::new(words.next().unwrap());
    command.current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/assembly"));
    let ran = finish(command.args(words), stdin.as_bytes());
    assert_eq!(ran.status, 0, "{line}: {}", ran.stderr);
    ran
}
