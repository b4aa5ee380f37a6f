//! The real `mlir-opt`, as the reference for the reader.

use std::process::Command;

use crate::support::{finish, run};

const SUM: &str = include_str!("../../../static/examples/sum.mlir");
const LOWER: &str = "--convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts";

#[test]
fn custom_syntax_and_the_generic_form_give_the_same_facts() {
    let stencil = include_str!("../../../static/examples/stencil.mlir");
    for text in [SUM, stencil, include_str!("edits/sample.mlir")] {
        for passes in
            ["--cse", "--lower-affine --convert-scf-to-cf", &format!("--lower-affine {LOWER}")]
        {
            let facts = |form| {
                let mut tool = Command::new("mlir-opt");
                let printed = finish(tool.args(passes.split(' ')).arg(form), text.as_bytes());
                let ran = run(&["facts", "-"], printed.stdout);
                assert_eq!((printed.status, ran.status, &*ran.stderr), (0, 0, ""));
                ran.stdout
            };
            assert_eq!(
                facts("--mlir-print-debuginfo"),
                facts("--mlir-print-op-generic"),
                "{passes}"
            );
        }
    }
}
