//! Everything that CI runs, the quick things first.

use std::io::{self, BufRead, BufReader};
use std::process::Command;
use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{env, fs, iter, thread};

use anyhow::{Result, ensure};

use crate::package;
use crate::project::{command, output, root, run, target};
use crate::web::install_packages;

/// The client that shows our Compiler Explorer API to be the real one, and the scripts' linters.
const PYTHON_PACKAGES: &[&str] = &["cexpl==0.1.0", "mypy==1.18.2", "ruff==0.14.0"];

/// Git patterns for our C++.
const CPP_SOURCES: &[&str] = &[
    "backend/src/compilers/headers",
    "backend/tests/it/driver/*.cpp",
    "backend/tests/it/gpu/*.cu",
    "backend/tests/llvm/oracle.cpp",
    "backend/plugin",
];

/// How much of a failed step's output is repeated at the end.
const REPEATED_LINES: usize = 120;

type Step = fn() -> Result<()>;

const STEPS: &[(&str, Step)] = &[
    ("format", format),
    ("scripts", scripts),
    ("typescript", typescript),
    ("clippy", clippy),
    ("rust", rust),
    ("browser", browser),
    ("package", package::check),
];

/// Run formatting, lints and every test.
#[derive(clap::Args)]
pub struct Test {
    /// Run only these steps.
    #[arg(value_parser = clap::builder::PossibleValuesParser::new(STEPS.iter().map(|step| step.0)))]
    steps: Vec<String>,
}

impl Test {
    /// Goes on after a failure, and ends with the last words of each step that failed.
    pub fn run(self) -> Result<()> {
        let is_wanted = |name| self.steps.is_empty() || self.steps.iter().any(|it| it == name);
        let wanted = Vec::from_iter(STEPS.iter().filter(|(name, _)| is_wanted(name)));
        if let [(_, step)] = wanted[..] {
            return step();
        }
        let mut failed = Vec::new();
        for &(name, _) in wanted {
            eprintln!("\n== {name}");
            let start = Instant::now();
            failed.extend(run_alone(name)?.err().map(|last_lines| (name, last_lines)));
            eprintln!("== {name} took {} s", start.elapsed().as_secs());
        }
        for (name, last_lines) in &failed {
            eprintln!("\n== {name} failed, and ended with:\n{last_lines}");
        }
        let names = Vec::from_iter(failed.iter().map(|&(name, _)| name));
        ensure!(names.is_empty(), "these steps failed: {}", names.join(", "));
        Ok(())
    }
}

/// Runs a step in a process of its own, and passes on what it prints. A failure has the last of that.
fn run_alone(step: &str) -> Result<Result<(), String>> {
    let (reader, writer) = io::pipe()?;
    let mut child = command(env::current_exe()?)
        .args(["test", step])
        .stdout(writer.try_clone()?)
        .stderr(writer)
        .spawn()?;
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        for line in BufReader::new(reader).split(b'\n').map_while(Result::ok) {
            let line = String::from_utf8_lossy(&line).into_owned();
            eprintln!("{line}");
            _ = sender.send(line);
        }
    });
    let status = child.wait()?;
    // A server that a failed test has left running keeps the pipe open.
    let lines =
        Vec::from_iter(iter::from_fn(|| receiver.recv_timeout(Duration::from_secs(1)).ok()));
    let last_lines = lines[lines.len().saturating_sub(REPEATED_LINES)..].join("\n");
    Ok(if status.success() { Ok(()) } else { Err(last_lines) })
}

fn cargo(line: &str) -> Result<()> {
    run(command("cargo").args(line.split(' ')))
}

fn format() -> Result<()> {
    cargo("fmt --all --check")?;
    cargo("fmt --check --manifest-path fuzz/Cargo.toml")?;
    let listed = output(command("git").arg("ls-files").args(CPP_SOURCES))?;
    run(command("clang-format").args(["--dry-run", "-Werror"]).args(listed.lines()))
}

fn scripts() -> Result<()> {
    let mut shell = vec![root().join("run"), root().join(".ci/run")];
    for script in fs::read_dir(root().join("scripts"))? {
        shell.extend(Some(script?.path()).filter(|path| path.extension().is_none()));
    }
    run(command("shellcheck").args(shell))?;
    run(python()?.args(["-m", "ruff", "check", "--no-cache", "scripts"]))?;
    run(python()?.args([
        "-m",
        "mypy",
        "--strict",
        "--ignore-missing-imports",
        "--cache-dir=/dev/null",
        "scripts",
    ]))
}

/// Python with our packages. They are where the backend's and the browser's tests look for them too.
fn python() -> Result<Command> {
    let packages = target().join("tmp/python");
    let (stamp, wanted) = (packages.join("installed"), PYTHON_PACKAGES.join(" "));
    if fs::read_to_string(&stamp).ok().as_ref() != Some(&wanted) {
        let install =
            ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--upgrade"];
        run(command("python3").args(install).args(PYTHON_PACKAGES).arg("--target").arg(&packages))?;
        fs::write(stamp, wanted)?;
    }
    let mut python = command("python3");
    python.env("PYTHONPATH", packages);
    Ok(python)
}

fn typescript() -> Result<()> {
    install_packages(root())?;
    run(command("npm").args(["run", "--silent", "lint"]))
}

fn clippy() -> Result<()> {
    let each = [
        "--all-targets --features toolchain-tests",
        "--package xtask --all-targets",
        "--package cutaway-frontend --package cutaway-worker --target wasm32-unknown-unknown",
        "--manifest-path fuzz/Cargo.toml",
    ];
    each.iter().try_for_each(|which| cargo(&format!("clippy --locked {which} -- -D warnings")))
}

fn rust() -> Result<()> {
    python()?;
    cargo("test --locked --no-fail-fast --features toolchain-tests")
}

fn browser() -> Result<()> {
    python()?;
    let program = crate::project::cutaway()?;
    // The static site. The release build has just made its wasm in this folder.
    run(command(env::current_exe()?)
        .args(["web", "--release"])
        .env("CARGO_TARGET_DIR", target().join("web")))?;
    run(command("npm").args(["test", "--silent"]).env("CUTAWAY", program))
}
