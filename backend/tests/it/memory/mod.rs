//! Memory dependences in MLIR and SPIR-V, judged from outside.
//!
//! No tool answers the same question for them, so these tests ask only that no answer is bolder than
//! the truth. A program has one access on each line. What `cutaway facts` [claims] of its loads is
//! held against what LLVM knows of the lowered program, and against a [trace] of a real run.

mod claims;
mod glslang;
mod mlir;
#[path = "../../../../core/tests/it/runs/random_mlir.rs"]
mod random_mlir;
mod random_shaders;
mod trace;

use std::ffi::OsStr;
use std::process::Command;

use crate::llvm_tools::random::Dice;
use crate::support::finish;

/// What a program prints for an input, if it succeeds.
#[track_caller]
fn pipe(program: impl AsRef<OsStr>, args: &str, input: &str) -> String {
    let ran = finish(Command::new(program).args(args.split_whitespace()), input.as_bytes());
    assert_eq!(ran.status, 0, "{}{}", ran.stdout, ran.stderr);
    ran.stdout
}

/// Fails at the first load whose answer is too bold, and shows the lines that lead up to it.
#[track_caller]
fn assert_none(faults: &[claims::Fault], text: &str) {
    let Some(first) = faults.first() else { return };
    let lines = text.lines().zip(1..).filter(|(_, number)| first.load.abs_diff(*number) < 40);
    let around: Vec<_> = lines.map(|(line, number)| format!("{number:5} {line}")).collect();
    panic!("{} faults, the first of them {first:?}\n{}", faults.len(), around.join("\n"));
}
