//! The real `mlir-opt`: as the reference for the reader, and as a compiler in the sandbox.

use std::process::Command;

use cutaway_core::workspace::{Compilation, Input, Language, OutputKind};

use crate::support::server::Server;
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

fn labels(compilation: &Compilation) -> Vec<&str> {
    compilation.outputs_of(OutputKind::Ir).map(|output| output.label.as_str()).collect()
}

#[test]
fn a_lowered_module_goes_on_to_llvm_ir() {
    let server = Server::start();
    let compile = |flags: &str| server.compile(&Input::new(Language::Mlir, SUM, flags));
    let branches = compile("--convert-scf-to-cf --allow-unregistered-dialect");
    assert_eq!(labels(&branches), ["MLIR"]);
    assert!(branches.outputs[0].text.contains("cf.cond_br"));
    assert_eq!(labels(&compile(LOWER)), ["MLIR", "LLVM IR"]);
    let translated = compile(&format!("{LOWER} --mlir-to-llvmir"));
    assert!(translated.succeeded && translated.outputs[0].text.contains("define float @sum"));
    assert!(!compile("--mlir-to-llvmir").succeeded);
}

#[test]
fn a_diagnostic_lands_on_its_operation() {
    let wrong = SUM.replace("arith.addf", "arith.addi");
    let compilation = Server::start().compile(&Input::new(Language::Mlir, &wrong, "--cse"));
    let position = compilation.diagnostics[0].position.as_ref().unwrap();
    assert_eq!((position.file.as_str(), position.line, position.column), ("example.mlir", 8, 13));
}
