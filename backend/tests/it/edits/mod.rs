//! Edits, against the real tools. Here is every single edit of a sample: whatever it leaves valid
//! in our verifier's eyes, they accept.

mod page;
mod sequences;
mod verdicts;

use std::collections::BTreeSet;
use std::process::Command;

use cutaway_core::analysis::verify;
use cutaway_core::edit::{self, Edit};
use cutaway_core::formats::{self, Module};

use crate::support::finish;

/// Every edit of each block and operation, and a move of each operation into each other block.
fn edits(module: &dyn Module) -> Vec<Edit> {
    let mut all = Vec::new();
    for function in (0..).map_while(|index| module.function(index)) {
        let ir = &function.code.ir;
        let blocks: Vec<_> = ir.nested_regions(function.op).flat_map(|it| ir.blocks(it)).collect();
        for (number, &block) in blocks.iter().enumerate() {
            all.extend(edit::of_block(module, &function, block));
            for (op, other) in ir.ops(block).zip(blocks.iter().cycle().skip(number + 1)) {
                all.extend(edit::of_op(module, &function, op, ir.terminator(*other)));
            }
        }
    }
    all
}

fn is_valid(text: &str) -> bool {
    let module = formats::open(text.into()).unwrap();
    let mut functions = (0..).map_while(|index| module.function(index));
    module.diagnostics().is_empty()
        && functions.all(|it| it.code.diagnostics.is_empty() && verify(&it).is_empty())
}

/// `refusal` says why the real tools refuse a text, if they do.
fn check(text: &str, refusal: impl Fn(&str) -> Option<String>) {
    assert!(is_valid(text));
    assert_eq!(refusal(text), None);
    let (mut seen, mut kinds, mut broken) = (BTreeSet::new(), BTreeSet::new(), 0);
    for edit in edits(&*formats::open(text.into()).unwrap()) {
        let edited = edit.apply(text).unwrap();
        if !is_valid(&edited) {
            broken += 1;
        } else {
            // Moving one operation up gives the same text as moving its neighbour down.
            if seen.insert(edited.clone()) {
                assert_eq!(refusal(&edited), None, "after `{}`:\n{edited}", edit.title);
            }
            let words = edit.title.split(' ').filter(|word| !word.starts_with(['%', '^']));
            kinds.insert(words.collect::<Vec<_>>().join(" "));
        }
    }
    let expected = [
        "Add an argument",
        "Erase",
        "Erase the argument",
        "Erase the unreachable block",
        "Mark as not aliasing",
        "Move before the other",
        "Move up",
        "Split the block before it",
        "Split the critical edge to",
    ];
    assert_eq!(
        expected.into_iter().filter(|&kind| !kinds.contains(kind)).collect::<Vec<_>>(),
        [""; 0]
    );
    assert!(broken > 0);
}

/// What a shell command says if it fails on this input.
fn complaint(command: &str, input: &str) -> Option<String> {
    let ran = finish(Command::new("sh").args(["-c", command]), input.as_bytes());
    (ran.status != 0).then_some(ran.stderr)
}

#[test]
fn opt_accepts_them() {
    check(include_str!("sample.ll"), |text| complaint("opt -passes=verify -disable-output", text));
}

#[test]
fn mlir_opt_accepts_them() {
    check(include_str!("sample.mlir"), |text| complaint("mlir-opt --mlir-disable-threading", text));
}

#[test]
fn mlir_opt_accepts_them_in_the_generic_form() {
    let mut print = Command::new("mlir-opt");
    let generic =
        finish(print.arg("--mlir-print-op-generic"), include_bytes!("sample.mlir")).stdout;
    check(&generic, |text| complaint("mlir-opt --mlir-disable-threading", text));
}

#[test]
fn spirv_val_accepts_them() {
    check(include_str!("sample.spvasm"), |text| complaint("spirv-as - -o - | spirv-val -", text));
}
