//! Reading a 10 MB module, against `mlir-opt` reading and verifying it.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use super::quantile;
use crate::project::{command, cutaway, output};

const ROUNDS: usize = 5;
const BYTES: usize = 10 << 20;

/// Loops, branches, views and tensors, in the proportions of a kernel that is half lowered.
const FUNCTION: &str = r#"
func.func @NAME(%a: memref<64x64xf32>, %b: memref<?xf32>, %t: tensor<8x8xf32>, %n: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.000000e+00 : f32
  %row = memref.subview %a[%n, 0] [1, 64] [1, 1] : memref<64x64xf32> to memref<64xf32, strided<[1], offset: ?>>
  affine.for %i = 0 to 63 {
    affine.for %j = 0 to 64 step 4 {
      %v = affine.vector_load %a[%i + 1, %j] : memref<64x64xf32>, vector<4xf32>
      %w = arith.mulf %v, %v : vector<4xf32>
      vector.store %w, %a[%i, %j] : memref<64x64xf32>, vector<4xf32>
    }
  }
  %sum = scf.for %k = %c0 to %n step %c1 iter_args(%acc = %zero) -> (f32) {
    %x = memref.load %b[%k] : memref<?xf32>
    %low = arith.cmpf olt, %x, %zero : f32
    %y = scf.if %low -> (f32) {
      memref.store %x, %row[%k] : memref<64xf32, strided<[1], offset: ?>>
      scf.yield %zero : f32
    } else {
      scf.yield %x : f32
    }
    %next = arith.addf %acc, %y : f32
    scf.yield %next : f32
  }
  %u = linalg.generic {indexing_maps = [#same, #same], iterator_types = ["parallel", "parallel"]} ins(%t : tensor<8x8xf32>) outs(%t : tensor<8x8xf32>) {
  ^bb0(%in: f32, %out: f32):
    %e = math.exp %in : f32
    linalg.yield %e : f32
  } -> tensor<8x8xf32>
  %first = tensor.extract %u[%c0, %c1] : tensor<8x8xf32>
  %more = arith.cmpf ogt, %first, %sum : f32
  cf.cond_br %more, ^bb1(%first : f32), ^bb1(%sum : f32)
^bb1(%result: f32):
  return %result : f32
}"#;

/// Compares reading MLIR with `mlir-opt`'s parser and verifier, each on one thread.
#[derive(clap::Args)]
pub struct Mlir;

impl Mlir {
    pub fn run(self) -> Result<()> {
        let (cutaway, folder) = (cutaway()?, tempfile::tempdir()?);
        let functions = |count| (0..count).map(|n| FUNCTION.replace("NAME", &format!("f{n}")));
        let module = |count| {
            let body: String = functions(count).collect();
            format!("#same = affine_map<(d0, d1) -> (d0, d1)>{body}")
        };
        let (custom, generic) = (folder.path().join("a.mlir"), folder.path().join("b.mlir"));
        // The generic form is some 1.9 times as long.
        fs::write(&custom, module(BYTES / FUNCTION.len() * 10 / 19))?;
        output(
            command("mlir-opt").arg("--mlir-print-op-generic").arg(&custom).arg("-o").arg(&generic),
        )?;
        fs::write(&custom, module(BYTES / FUNCTION.len()))?;

        println!(
            "{:<10}{:>6}{:>13}{:>14}{:>8}",
            "form", "MB", "cutaway (s)", "mlir-opt (s)", "ratio"
        );
        for (form, file) in [("custom", &custom), ("generic", &generic)] {
            let round = |_| Ok((reading(&cutaway, file)?, peer(file)?));
            let (ours, theirs) = (0..ROUNDS).map(round).collect::<Result<(Vec<_>, Vec<_>)>>()?;
            let (ours, theirs) = (quantile(ours, 0.5), quantile(theirs, 0.5));
            let size = fs::metadata(file)?.len() as f64 / 1e6;
            println!("{form:<10}{size:>6.1}{ours:>13.3}{theirs:>14.3}{:>7.1}×", theirs / ours);
        }
        Ok(())
    }
}

/// Seconds to read the structure, and then each function with its meaning.
fn reading(cutaway: &Path, file: &Path) -> Result<f64> {
    let timed = output(command(cutaway).args(["facts", "--time"]).arg(file))?;
    serde_json::from_str::<serde_json::Value>(&timed)?["parse"].as_f64().context("no time")
}

/// Seconds of `mlir-opt`'s own timer for parsing, which verifies too. Starting and printing are
/// left out.
fn peer(file: &Path) -> Result<f64> {
    let flags = ["--mlir-disable-threading", "--mlir-timing", "-o", "/dev/null"];
    let report = command("mlir-opt").args(flags).arg(file).output()?.stderr;
    let report = String::from_utf8_lossy(&report);
    let line = report.lines().find(|line| line.ends_with("Parser"));
    let seconds = line.and_then(|line| line.split_whitespace().next());
    Ok(seconds.with_context(|| format!("mlir-opt gave no time: {report}"))?.parse()?)
}
