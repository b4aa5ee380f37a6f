//! MLIR gives what `mlir-runner` gives, in custom syntax, in the generic form and while it is lowered.

mod functions;
mod operations;

use std::path::Path;
use std::process::Command;

use super::{printed, sample};
use crate::support::run;

/// The stages on the way to the `llvm` dialect.
const STAGES: [&str; 4] = [
    "--convert-linalg-to-loops --scf-forall-to-for --expand-strided-metadata",
    "--convert-vector-to-scf=full-unroll --affine-expand-index-ops --lower-affine --convert-scf-to-cf",
    "--arith-expand --convert-math-to-llvm --convert-math-to-libm --convert-vector-to-llvm",
    "--finalize-memref-to-llvm --convert-to-llvm --reconcile-unrealized-casts",
];
const GENERIC: &str = "--mlir-print-op-generic";

#[track_caller]
fn mlir_opt(passes: &str, text: &str) -> String {
    printed(Command::new("mlir-opt").args(passes.split_whitespace()), text)
}

/// What a module's `main` prints when it is compiled.
#[track_caller]
fn compiled(text: &str) -> String {
    let folder = printed(Command::new("clang").arg("-print-resource-dir"), "");
    let libraries = std::fs::read_dir(Path::new(folder.trim()).join("../..")).unwrap();
    let mut runner = Command::new("mlir-runner");
    for library in libraries.map(|entry| entry.unwrap().path()) {
        let name = library.file_name().unwrap().to_string_lossy();
        if name.starts_with("libmlir_runner_utils.") || name.starts_with("libmlir_c_runner_utils.")
        {
            runner.arg(format!("--shared-libs={}", library.display()));
        }
    }
    printed(runner.args(["-O0", "--entry-point-result=void"]), &mlir_opt(&STAGES.join(" "), text))
}

/// Leaves out what may differ: the address of a memref, and the sign of a NaN.
fn comparable(output: &str) -> Vec<String> {
    let words = |line: &str| {
        Vec::from_iter(line.split_whitespace().filter(|word| !word.starts_with("0x"))).join(" ")
    };
    output.replace("-nan", "nan").lines().map(words).collect()
}

/// Runs `main` as it is written, and after each of the first `stages`, each in both forms.
#[track_caller]
fn check(text: &str, stages: usize) {
    let expected = comparable(&compiled(text));
    assert!(expected.len() > 5);
    for stage in 0..=stages {
        let passes = STAGES[..stage].join(" ");
        let custom = if stage == 0 { text.to_owned() } else { mlir_opt(&passes, text) };
        for form in [mlir_opt(&format!("{passes} {GENERIC}"), text), custom] {
            let ran = run(&["run", "-"], &form);
            assert_eq!(ran.status, 0, "stage {stage}: {}", ran.stderr);
            let got = comparable(&ran.stdout);
            let difference = got.iter().zip(&expected).find(|(got, expected)| got != expected);
            assert_eq!((difference, got.len()), (None, expected.len()), "stage {stage}");
        }
    }
}

#[test]
fn programs_print_the_same() {
    // After the last stage, the runner's library prints a memref from its descriptor.
    for (name, stages) in [("control", 4), ("affine", 3), ("memref", 3), ("vector", 2)] {
        check(&std::fs::read_to_string(sample(&format!("mlir/{name}.mlir"))).unwrap(), stages);
    }
}

#[test]
fn a_run_stops_where_it_goes_wrong() {
    let deep = "scf.execute_region { ".repeat(190) + &"scf.yield } ".repeat(190);
    let cases = [
        (&deep[..], "regions that nest so deeply"),
        ("%x = memref.load %m[%c0, %c4] : memref<4x4xi32>", "an index is outside its dimension"),
        (
            "memref.dealloc %m : memref<4x4xi32> %x = memref.load %m[%c0, %c0] : memref<4x4xi32>",
            "freed",
        ),
        ("%x = arith.divui %c4, %c0 : index", "by zero"),
        ("scf.for %i = %c0 to %c4 step %c0 {}", "its step is not positive"),
        ("%x = arith.shli %c4, %c99 : index scf.for %i = %c0 to %x step %c4 {}", "poison"),
        ("%x = tensor.empty() : tensor<4xf32>", "`tensor.empty`"),
        ("gpu.barrier", "`gpu.barrier`"),
    ];
    for (operations, reason) in cases {
        let text = format!(
            "func.func @main() {{
               %c0 = arith.constant 0 : index
               %c4 = arith.constant 4 : index
               %c99 = arith.constant 99 : index
               %m = memref.alloc() : memref<4x4xi32>
               {operations}
               return
             }}"
        );
        let ran = run(&["run", "-"], text);
        assert!(
            ran.status == 1 && ran.stderr.contains(":6:") && ran.stderr.contains(reason),
            "{ran:?}"
        );
    }
}
