//! What the tests share.

#![cfg_attr(not(feature = "toolchain-tests"), allow(dead_code))]

#[cfg(feature = "toolchain-tests")]
pub mod postgres;
pub mod server;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// The program under test.
pub fn cutaway() -> Command {
    Command::new(env!("CARGO_BIN_EXE_cutaway"))
}

/// How a command ended.
#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

/// Runs `cutaway ARGS` with `stdin` as its input.
pub fn run(args: &[&str], stdin: impl AsRef<[u8]>) -> Ran {
    finish(cutaway().args(args), stdin.as_ref())
}

/// Builds a C++ program of `backend/tests` that uses LLVM's libraries, and says where it is.
pub fn build_with_llvm(source: &str, flags: &[&str]) -> PathBuf {
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    let source = here.join("tests").join(source);
    let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join(source.file_stem().unwrap());
    let mut script = Command::new(here.join("../scripts/build-with-llvm"));
    let built = finish(script.arg(source).args(flags).arg("-o").arg(&program), b"");
    assert_eq!(built.status, 0, "{}", built.stderr);
    program
}

/// Runs any command to its end. One that is not installed fails the test.
pub fn finish(command: &mut Command, stdin: &[u8]) -> Ran {
    let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = piped.spawn().unwrap_or_else(|error| panic!("{piped:?}: {error}"));
    let mut input = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        // A command may end without reading its input.
        scope.spawn(move || input.write_all(stdin).ok());
        child.wait_with_output().unwrap()
    });
    Ran {
        status: output.status.code().expect("a signal ended the command"),
        stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
        stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
    }
}
