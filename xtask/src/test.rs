//! Everything that CI runs, the quick things first.

use std::process::Command;
use std::time::Instant;
use std::{env, fs};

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
    /// Goes on after a failure, so that one run shows them all.
    pub fn run(self) -> Result<()> {
        let mut failed = Vec::new();
        for &(name, step) in STEPS {
            if self.steps.is_empty() || self.steps.iter().any(|wanted| wanted == name) {
                eprintln!("\n== {name}");
                let start = Instant::now();
                if let Err(error) = step() {
                    eprintln!("{error:#}");
                    failed.push(name);
                }
                eprintln!("== {name} took {} s", start.elapsed().as_secs());
            }
        }
        ensure!(failed.is_empty(), "these steps failed: {}", failed.join(", "));
        Ok(())
    }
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
