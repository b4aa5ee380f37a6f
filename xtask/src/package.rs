//! The release archive, which is also what the Docker image is made from.

use std::env::consts::ARCH;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use crate::project::{command, cutaway, root, run, target};
use crate::server::Server;

/// What goes into the archive besides the program.
const FILES: &[&str] = &[
    "CHANGELOG.md",
    "LICENSE-APACHE",
    "LICENSE-MIT",
    "README.md",
    "SECURITY.md",
    "docs",
    "environment.yml",
    "scripts/health-check",
    "scripts/install-toolchain",
    "scripts/install_toolchain.py",
];

/// Build the release archive, in target/package.
#[derive(clap::Args)]
pub struct Package {}

impl Package {
    pub fn run(self) -> Result<()> {
        println!("{}", archive()?.display());
        Ok(())
    }
}

fn archive() -> Result<PathBuf> {
    let name = format!("cutaway-{}-{ARCH}-linux", env!("CARGO_PKG_VERSION"));
    let stage = tempfile::tempdir()?;
    let top = stage.path().join(&name);
    fs::create_dir_all(top.join("bin"))?;
    run(command("llvm-strip").arg(cutaway()?).arg("-o").arg(top.join("bin/cutaway")))?;
    run(command("cp").args(["-R", "--parents"]).args(FILES).arg(&top))?;

    fs::create_dir_all(target().join("package"))?;
    let archive = target().join(format!("package/{name}.tar.gz"));
    let mut tar = command("tar");
    run(tar
        .args(["--owner=0", "--group=0", "-czf"])
        .arg(&archive)
        .arg("-C")
        .arg(stage.path())
        .arg(name))?;
    Ok(archive)
}

/// Takes the Dockerfile's steps without Docker: unpacks the archive away from the checkout,
/// installs only the compilers beside it, and uses the result with nothing else on `PATH`.
pub fn check() -> Result<()> {
    let home = tempfile::tempdir()?;
    let inside = |name: &str| home.path().join(name);
    run(command("tar")
        .arg("-xzf")
        .arg(archive()?)
        .args(["--strip-components=1", "-C"])
        .arg(home.path()))?;
    run(command(inside("scripts/install-toolchain")).arg("--compilers").arg(inside("toolchain")))?;
    ensure!(!inside("toolchain/bin/cargo").exists(), "the image would hold build tools");

    let installed = || isolated(&inside("bin/cutaway"), home.path());
    run(installed().arg("doctor"))?;
    let server = Server::start(installed())?;
    run(command(root().join("scripts/health-check")).env("CUTAWAY_LISTEN", server.address()))?;
    ensure!(server.get("")?.body.contains("<title>Cutaway"), "the web app is not in the program");
    server.compile("c", "#include <stdio.h>", "--target=aarch64-linux-gnu")?;
    server.compile("c", "int main(void) {}", "")
}

fn isolated(program: &Path, home: &Path) -> Command {
    let mut command = Command::new(program);
    command.current_dir(home).env_clear().env("HOME", home).env("PATH", home.join("toolchain/bin"));
    command
}
