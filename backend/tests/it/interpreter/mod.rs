//! `cutaway run`, against the same code when it is compiled and run.

mod command;
mod instructions;
mod kernels;
mod mlir;
mod programs;
mod shaders;
mod timeline;
mod undefined;

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::{Ran, finish};

/// A file of `backend/tests/programs`.
fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/programs").join(name)
}

/// What a command prints, which has to succeed.
#[track_caller]
fn printed(command: &mut Command, stdin: &str) -> String {
    let ran = finish(command, stdin.as_bytes());
    assert_eq!(ran.status, 0, "{command:?}: {}", ran.stderr);
    ran.stdout
}

/// Builds a text in a language with clang, and runs it.
#[track_caller]
fn natively(language: &str, text: &str, flags: &[&str], arguments: &[&str]) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("program");
    let mut clang = Command::new("clang++");
    printed(clang.args(["-w", "-x", language, "-", "-lm", "-o"]).arg(&program).args(flags), text);
    finish(Command::new(program).args(arguments), b"")
}
