//! MLIR, lowered by the real `mlir-opt` and `mlir-translate`, and then analysed and run by LLVM.
//!
//! Each `func.func` takes two buffers, a count and a condition. In some runs the buffers overlap.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::LazyLock;

use super::claims::{self, Claim, Claims, Fault};
use super::{assert_none, pipe, random_mlir, trace};
use crate::support::build_with_llvm;

const SCENARIOS: &str = include_str!("scenarios.mlir");

/// The passes that also remove what is not used, and those that take the rest to the `llvm` dialect.
const REWRITE: &str = "--convert-vector-to-scf=full-unroll --convert-linalg-to-loops \
    --expand-strided-metadata --lower-affine --convert-vector-to-llvm \
    --allow-unregistered-dialect --mlir-print-debuginfo";
const CONVERT: &str = "--convert-scf-to-cf --convert-func-to-llvm=use-bare-ptr-memref-call-conv \
    --convert-to-llvm --reconcile-unrealized-casts --ensure-debug-info-scope-on-llvm-func \
    --mlir-print-debuginfo";

static ACCESSES: LazyLock<PathBuf> =
    LazyLock::new(|| build_with_llvm("llvm/accesses.cpp", &["-Wall", "-Werror"]));

/// A line, with a use of what it loads. A load gives `i32`, unless it names a vector or `index`.
fn with_use(line: &str) -> String {
    let code = line.split("//").next().unwrap();
    let is_load = code.contains(".load ") || code.contains("_read ");
    let Some((result, _)) = code.split_once(" = ").filter(|_| is_load) else {
        return format!("{code}\n");
    };
    let scalar = if code.contains("xindex>") { "index" } else { "i32" };
    let ty = code.rfind("vector<").map_or(scalar, |at| &code[at..]);
    format!("{code} \"judge.use\"({result}) : ({ty}) -> ()\n")
}

/// LLVM IR in which each access has the line that it comes from, with a `main` after them all.
fn lower(text: &str) -> String {
    let names = text.lines().filter_map(|line| line.strip_prefix("func.func @")?.split('(').next());
    let runs = ["%a, %a, %four, %yes", "%a, %b, %four, %no", "%a, %a, %one, %no"];
    let signature = "(memref<64xi32>, memref<64xi32>, index, i1) -> ()";
    let calls =
        names.flat_map(|name| runs.map(|given| format!("call @{name}({given}) : {signature}\n")));
    let main = format!(
        "func.func @main() -> i32 {{
           %a = memref.alloca() : memref<64xi32>
           %b = memref.alloca() : memref<64xi32>
           %one = arith.constant 1 : index
           %four = arith.constant 4 : index
           %yes = arith.constant true
           %no = arith.constant false
           {}
           %status = arith.constant 0 : i32
           return %status : i32
         }}",
        calls.collect::<String>()
    );
    let kept: String = text.lines().map(with_use).collect();
    let rewritten = pipe("mlir-opt", REWRITE, &format!("{kept}{main}"));
    let lines: Vec<_> = rewritten.lines().filter(|line| !line.contains("judge.use")).collect();
    let lowered = pipe("mlir-opt", CONVERT, &lines.join("\n"));
    let ir = pipe("mlir-translate", "--mlir-to-llvmir", &lowered);
    // Alias analysis cannot see through a memref's descriptor, or that two sums are one. The passes
    // that clear those away leave an access alone if it is volatile.
    let ir = pipe("opt", "-S -passes=scalarize-masked-mem-intrin", &ir);
    let ir = ir.replace("= load ", "= load volatile ").replace("  store ", "  store volatile ");
    pipe("opt", "-S -passes=instsimplify,early-cse", &ir)
}

/// The loads that are said to get their value past a store that LLVM knows to overlap them.
fn judge_by_alias_analysis(claims: &Claims, ir: &str) -> Vec<Fault> {
    let printed = pipe(&*ACCESSES, "paths", ir);
    let paths: BTreeSet<&str> = printed.lines().collect();
    let mut faults = Vec::new();
    for (&load, said) in claims {
        for claim in said {
            let earlier = match *claim {
                Claim::Def(line) => line,
                Claim::Untouched => 0,
                Claim::Clobber(_) | Claim::Unknown => continue,
            };
            if !paths.contains(&*format!("{load} {earlier}")) {
                let problem = format!("{claim:?}, but LLVM finds a store on every path from there");
                faults.push(Fault { load, problem });
            }
        }
    }
    faults
}

fn judge_by_running(claims: &Claims, ir: &str) -> (Vec<Fault>, usize) {
    trace::judge(claims, &pipe("lli", "-O0", &pipe(&*ACCESSES, "trace", ir)))
}

/// Judges a file both ways, and says how many defs it has.
#[track_caller]
fn check(text: &str) -> usize {
    let (claims, ir) = (claims::of_mlir(text), lower(text));
    assert!(!claims::has_unknown(&claims));
    let (mut faults, judged) = judge_by_running(&claims, &ir);
    faults.extend(judge_by_alias_analysis(&claims, &ir));
    assert_none(&faults, text);
    assert!(judged > claims.len());
    claims::count_defs(&claims)
}

#[test]
fn written_scenarios() {
    assert!(check(SCENARIOS) >= 3);
}

#[test]
fn random_functions() {
    assert!(check(&random_mlir::module(0..150)) > 100);
}

#[test]
fn the_generic_form_gets_the_same_claims() {
    let generic = pipe("mlir-opt", "--mlir-print-op-generic", SCENARIOS);
    let kinds = |text| {
        let claims = claims::of_mlir(text).into_values();
        Vec::from_iter(claims.map(|said| Vec::from_iter(said.iter().map(std::mem::discriminant))))
    };
    assert_eq!(kinds(&generic), kinds(SCENARIOS));
}

#[test]
fn both_judges_refuse_a_def_past_a_store_through_an_alias() {
    let line = |mark| SCENARIOS.lines().position(|line| line.ends_with(mark)).unwrap() as u32 + 1;
    let load = line("// reads the second");
    let bold = Claims::from([(load, BTreeSet::from([Claim::Def(line("// first"))]))]);
    let ir = lower(SCENARIOS);
    for faults in [judge_by_alias_analysis(&bold, &ir), judge_by_running(&bold, &ir).0] {
        assert_eq!(Vec::from_iter(faults.iter().map(|fault| fault.load)), [load]);
    }
}
