//! Planning a command line, against starting clang to ask for its plan.

use std::fs;
use std::process::Stdio;

use anyhow::{Result, ensure};

use super::figure::{Budget, report};
use super::{quantile, seconds};
use crate::project::{command, cutaway, output};

const ROUNDS: usize = 15;

/// Compares the driver's model with `clang -ccc-print-bindings`.
#[derive(clap::Args)]
pub struct Driver;

impl Driver {
    pub fn run(self) -> Result<()> {
        let (cutaway, folder) = (cutaway()?, tempfile::tempdir()?);
        let many: String = (0..20).map(|number| format!(" k{number}.cu")).collect();
        let eight = "--offload-arch=sm_52,sm_60,sm_61,sm_70,sm_75,sm_80,sm_86,sm_90";
        println!("{:<34}{:>12}{:>12}{:>9}", "command line", "model (µs)", "clang (µs)", "ratio");
        let mut least = f64::INFINITY;
        for (name, line) in [
            ("one C file", "-O2 -Wall -I inc -DNDEBUG -c a.c"),
            ("CUDA, 2 GPUs", "-c k.cu --offload-arch=sm_70 --offload-arch=sm_80"),
            (
                "HIP, relocatable, linked",
                "-fgpu-rdc k.hip x.o --offload-arch=gfx90a --offload-arch=gfx942",
            ),
            ("OpenMP, 2 vendors, 2 files", "-fopenmp a.c b.cpp --offload-arch=gfx90a,sm_80"),
            ("CUDA, 20 files, 8 GPUs", &format!("{eight}{many}")),
        ] {
            let words = || line.split(' ').chain(["-nogpulib", "-nogpuinc"]);
            for file in words().filter(|word| !word.starts_with('-')) {
                fs::write(folder.path().join(file), "")?;
            }
            let mut clang = command("clang");
            clang.args(["--no-default-config", "-ccc-print-bindings"]).args(words());
            clang.current_dir(&folder).env("TMPDIR", folder.path()).stderr(Stdio::null());
            let (mut ours, mut theirs) = (Vec::new(), Vec::new());
            for _ in 0..ROUNDS {
                let timed =
                    output(command(&cutaway).args(["bindings", "--time", "--"]).args(words()))?;
                ours.push(timed.trim().parse()?);
                theirs.push(seconds(|| {
                    ensure!(clang.status()?.success(), "clang refuses {line}");
                    Ok(())
                })?);
            }
            let (ours, theirs) = (quantile(ours, 0.5) * 1e6, quantile(theirs, 0.5) * 1e6);
            println!("{name:<34}{ours:>12.0}{theirs:>12.0}{:>8.0}×", theirs / ours);
            least = least.min(theirs / ours);
        }
        report(
            "The largest plan of the driver, as fast as clang",
            least,
            "×",
            Budget::AtLeast(100.0),
        )
    }
}
