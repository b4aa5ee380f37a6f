//! May against did: no run of a random function contradicts what the analyses say of it.

mod judge;
mod random_flow;
mod random_mlir;
mod templates;

use cutaway_core::formats::{self, Module};

use self::judge::{Tally, judge};
use crate::llvm::random::Dice;

const SEEDS: u64 = 40;

/// Runs each function whose name starts with `f` with each list of arguments.
fn judge_all(analysed: &dyn Module, run: &dyn Module, runs: &[&[&str]]) -> Tally {
    let mut tally = Tally::default();
    for (index, symbol) in analysed.symbols().iter().enumerate() {
        if symbol.name.starts_with('f') {
            judge(
                &analysed.function(index).unwrap(),
                run.program(index).unwrap(),
                runs,
                &mut tally,
            );
        }
    }
    tally
}

fn open(text: &str) -> Box<dyn Module> {
    let module = formats::open(text.into()).unwrap();
    assert_eq!(module.diagnostics(), []);
    module
}

#[track_caller]
fn check(text: &str, runs: &[&[&str]]) {
    let module = open(text);
    let Tally { faults, defs, disjoint } = judge_all(&*module, &*module, runs);
    assert!(faults.is_empty(), "{} faults, the first of them: {}", faults.len(), faults[0]);
    assert!(defs > 200 && disjoint > 10_000, "{defs} defs, {disjoint} pairs that do not alias");
}

const LLVM_RUNS: &[&[&str]] = &[
    &["i32[0; 999]", "i32[0; 999]", "i32[0; 999]", "f32[0; 4]", "4"],
    &["i32[0; 999]", "@1", "i32[0; 999]", "f32[0; 4]", "3"],
    &["i32[0; 999]", "@1+4", "i32[0; 999]", "f32[0; 4]", "2"],
];

#[test]
fn llvm() {
    check(&random_flow::module(&templates::LLVM, 0..SEEDS), LLVM_RUNS);
}

#[test]
fn mlir() {
    let runs: &[&[&str]] =
        &[&["", "", "4", "false"], &["", "@1", "4", "true"], &["", "@1+4", "1", "false"]];
    check(&random_mlir::module(0..SEEDS), runs);
}

#[test]
fn spirv() {
    let table = "[2, 0, 0, 3, 1, 1, 2, 0]";
    let runs: &[&[&str]] =
        &[&["4", "", "", "", table], &["3", "", "@2", "", table], &["1", "", "@2", "", table]];
    check(&random_flow::module(&templates::SPIRV, 0..SEEDS), runs);
}

/// The analyses are told that `%q` is `noalias`, and the runs break that promise.
#[test]
fn a_false_promise_is_found_out() {
    let text = random_flow::module(&templates::LLVM, 0..SEEDS / 2);
    let promised = open(&text.replace("ptr nonnull %q", "ptr noalias %q"));
    let faults = judge_all(&*promised, &*open(&text), LLVM_RUNS).faults;
    for kind in ["do not alias", "came between"] {
        assert!(faults.iter().any(|fault| fault.contains(kind)), "{faults:?}");
    }
}
