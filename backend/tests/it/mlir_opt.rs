//! The real `mlir-opt`: as the reference for the reader, and as a compiler in the sandbox.

use std::process::Command;

use cutaway_core::view::lowering;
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
            assert_same_facts(text, passes);
        }
    }
}

#[test]
fn named_linalg_operations_imply_the_regions_that_mlir_gives_them() {
    assert_same_facts(include_str!("linalg.mlir"), "--verify-each");
}

/// What an LLVM module's tags tell apart, they still do after it is imported.
#[test]
fn tags_mean_the_same_in_the_llvm_dialect() {
    let source = "struct S { int a; float b; };
        static inline __attribute__((always_inline))
        void g(int *restrict p, int *restrict q) { *p = 1; *q = 2; *q = *p; }
        int f(struct S *s, float *x, int *p, int *q) { g(p, q); s->a = 1; *x = 2; return s->a; }";
    let pipe = |line: &str, input: &str| {
        let ran = finish(Command::new("sh").args(["-c", line]), input.as_bytes());
        assert_eq!(ran.status, 0, "{}", ran.stderr);
        ran.stdout
    };
    let clang = "clang -O1 -Xclang -disable-llvm-passes -S -emit-llvm -xc - -o -";
    let llvm = pipe(&format!("{clang} | opt -S '-passes=function(sroa),always-inline'"), source);
    let kinds = |ir: &str| {
        let facts = cutaway_core::analyze(ir).unwrap();
        let deps = facts.regions.iter().flat_map(|region| &region.deps);
        let is_access = |name: &str| name.ends_with("load") || name.ends_with("store");
        let ops = &facts.regions.last().unwrap().blocks[0].ops;
        Vec::from_iter(deps.filter(|it| is_access(&ops[it.op])).map(|it| it.on[0].kind))
    };
    assert_eq!(kinds(&llvm).iter().filter(|&&kind| kind == "def").count(), 3);
    for form in ["", "--mlir-print-op-generic --mlir-print-local-scope"] {
        let imported = pipe(&format!("mlir-translate --import-llvm | mlir-opt {form}"), &llvm);
        assert_eq!(kinds(&imported), kinds(&llvm), "{imported}");
    }
}

#[track_caller]
fn assert_same_facts(text: &str, passes: &str) {
    let facts = |form| {
        let printed =
            finish(Command::new("mlir-opt").args(passes.split(' ')).arg(form), text.as_bytes());
        let ran = run(&["facts", "-"], printed.stdout);
        assert_eq!((printed.status, ran.status, &*ran.stderr), (0, 0, ""), "{}", printed.stderr);
        ran.stdout
    };
    assert_eq!(facts("--mlir-print-debuginfo"), facts("--mlir-print-op-generic"), "{passes}");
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
    assert!(translated.outputs[0].text.contains("!DILocation(line: 8, column: 13"));
    assert!(!compile("--mlir-to-llvmir").succeeded);
}

#[test]
fn each_lowering_takes_tensors_as_far_as_it_says() {
    let product = "!t = tensor<4x4xf32>
        func.func @f(%a: !t, %c: !t) -> !t {
          %r = linalg.matmul ins(%a, %a : !t, !t) outs(%c : !t) -> !t
          return %r : !t
        }";
    let signs = ["tensor<", "memref<", "scf.for", "cf.cond_br", "llvm.fmul", "fmul float"];
    let server = Server::start();
    for (label, sign) in lowering::choices("").zip(signs) {
        let flags = lowering::flags_of(label);
        let compiled = server.compile(&Input::new(Language::Mlir, product, &flags));
        assert!(compiled.succeeded && compiled.outputs[0].text.contains(sign), "{compiled:?}");
        assert_eq!(lowering::chosen(&flags), label);
    }
}

#[test]
fn a_diagnostic_lands_on_its_operation() {
    let wrong = SUM.replace("arith.addf", "arith.addi");
    let compilation = Server::start().compile(&Input::new(Language::Mlir, &wrong, "--cse"));
    let position = compilation.diagnostics[0].position.as_ref().unwrap();
    assert_eq!((position.file.as_str(), position.line, position.column), ("example.mlir", 8, 13));
    assert_eq!(compilation.output("ir:input").unwrap().text, wrong);
}

#[test]
fn a_mistake_in_the_flags_gives_no_module() {
    let server = Server::start();
    for flags in ["--no-such-pass", "--pass-pipeline=builtin.module(no-such-pass)"] {
        let compilation = server.compile(&Input::new(Language::Mlir, SUM, flags));
        assert!(!compilation.succeeded && compilation.outputs.is_empty(), "{compilation:?}");
    }
}
