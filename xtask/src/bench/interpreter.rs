//! Running IR, beside `lli -force-interpreter`.

use std::fs;

use anyhow::{Result, ensure};

use super::figure::{Budget, report};
use super::race;
use crate::project::{command, cutaway, output, run};

const ROUNDS: usize = 3;

/// Each is the rest of a `main`, which leaves a `sum`. `lli` interprets few intrinsics and calls
/// little of the library, so they need none.
const PROGRAMS: &[(&str, &str)] = &[
    (
        "a sieve",
        "static char is[300000];
         for (int i = 2; i < 300000; i++)
           if (!is[i]) { sum += i; for (int j = 2 * i; j < 300000; j += i) is[j] = 1; }",
    ),
    ("recursion", "sum = fibonacci(28);"),
    (
        "a product of matrices",
        "static double a[90][90], c[90][90];
         for (int i = 0; i < 8100; i++) a[i / 90][i % 90] = i % 7;
         for (int i = 0; i < 90; i++) for (int j = 0; j < 90; j++)
           for (int k = 0; k < 90; k++) c[i][j] += a[i][k] * a[k][j];
         for (int i = 0; i < 90; i++) sum += c[i][i];",
    ),
    (
        "a sort",
        "static unsigned a[1500];
         for (int i = 1; i < 1500; i++) a[i] = a[i - 1] * 1664525 + 1013904223;
         for (int i = 1; i < 1500; i++)
           for (int j = i; j && a[j - 1] > a[j]; j--) { unsigned t = a[j]; a[j] = a[j - 1]; a[j - 1] = t; }
         for (int i = 0; i < 1500; i++) sum = sum * 31 + a[i];",
    ),
];

const HEAD: &str = "int printf(const char *, ...);
    unsigned fibonacci(unsigned n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
    int main(void) { unsigned sum = 0;";

/// Time the interpreter, beside lli's
#[derive(clap::Args)]
pub struct Interpreter {}

impl Interpreter {
    pub fn run(self) -> Result<()> {
        let (cutaway, folder) = (cutaway()?, tempfile::tempdir()?);
        let [source, ir] = ["program.c", "program.ll"].map(|name| folder.path().join(name));
        let mut least = f64::INFINITY;
        for (title, body) in PROGRAMS {
            fs::write(&source, format!("{HEAD}\n{body}\nprintf(\"%u\\n\", sum); }}"))?;
            for level in ["-O0", "-O1"] {
                let flags = [level, "-ffp-contract=off", "-S", "-emit-llvm", "-o"];
                run(command("clang").args(flags).args([&ir, &source]))?;
                let ours = || output(command(&cutaway).arg("run").arg(&ir));
                let peer = || output(command("lli").arg("-force-interpreter").arg(&ir));
                ensure!(ours()? == peer()?, "the results of {title} differ");
                let (ours, peer) = race(ROUNDS, ours, peer)?;
                println!(
                    "{title:<24}{level}{:>7.0} ms{:>6.1}× as fast as lli",
                    ours * 1e3,
                    peer / ours
                );
                least = least.min(peer / ours);
            }
        }
        report(
            "The interpreter's slowest program, as fast as lli",
            least,
            "×",
            Budget::AtLeast(1.0),
        )
    }
}
