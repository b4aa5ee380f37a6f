//! The readers drop nothing in silence: when one token of a valid file is deleted or misspelt, and
//! the real tool refuses the result, Cutaway gives a diagnostic or still finds every operation.
//!
//! Every token of each file is tried, in each way. The real tool is asked only about the few mutants
//! in which Cutaway finds less and says nothing.

use std::ops::Range;
use std::process::Command;

use cutaway_core::formats;
use cutaway_core::ir::meaning::Traits;
use cutaway_core::ir::{Code, Op};

use crate::support::finish;

const LLVM_AS: &[&str] = &["llvm-as", "--disable-output"];
const MLIR_OPT: &[&str] = &["mlir-opt", "--allow-unregistered-dialect"];
const SPIRV_AS: &[&str] = &["spirv-as", "-", "-o", "/dev/null"];

#[test]
fn llvm_ir() {
    check(LLVM_AS, include_str!("mutation/sample.ll"));
    check(LLVM_AS, include_str!("../../../static/examples/pick.ll"));
}

#[test]
fn mlir_in_custom_syntax() {
    check(MLIR_OPT, include_str!("mutation/sample.mlir"));
    check(MLIR_OPT, include_str!("../../../static/examples/stencil.mlir"));
}

#[test]
fn mlir_in_the_generic_form() {
    let custom = include_bytes!("../../../static/examples/sum.mlir");
    let flags = ["--mlir-print-op-generic", "--mlir-print-debuginfo"];
    check(MLIR_OPT, &finish(Command::new("mlir-opt").args(flags), custom).stdout);
}

#[test]
fn spirv_assembly() {
    check(SPIRV_AS, include_str!("../../../static/examples/aliased.spvasm"));
}

#[track_caller]
fn check(tool: &[&str], text: &str) {
    let accepts =
        |text: &str| finish(Command::new(tool[0]).args(&tool[1..]), text.as_bytes()).status == 0;
    assert!(accepts(text), "{tool:?} refuses the sample");
    let whole = read_in_silence(text).expect("the sample has a diagnostic");
    assert!(whole.functions > 0);
    let mut lost = Vec::new();
    for token in tokens(text) {
        for new in slips(&text[token.clone()]) {
            let mutant = [&text[..token.start], &new, &text[token.end..]].concat();
            let is_less = |found: Found| {
                found.functions < whole.functions || found.operations < whole.operations
            };
            if read_in_silence(&mutant).is_some_and(is_less) && !accepts(&mutant) {
                let line = text[..token.start].matches('\n').count();
                lost.push(format!(
                    "line {}: {}",
                    line + 1,
                    mutant.lines().nth(line).unwrap_or_default()
                ));
            }
        }
    }
    assert!(lost.is_empty(), "these lose an operation in silence:\n{}", lost.join("\n"));
}

#[derive(Clone, Copy)]
struct Found {
    functions: usize,
    operations: usize,
}

/// How much the reader finds, unless it has anything to say.
fn read_in_silence(text: &str) -> Option<Found> {
    let module = formats::open(text.into()).ok().filter(|it| it.diagnostics().is_empty())?;
    let mut found = Found { functions: 0, operations: 0 };
    for function in (0..module.symbols().len()).filter_map(|index| module.function(index)) {
        let Code { ir, meaning, diagnostics, .. } = &*function.code;
        if !diagnostics.is_empty() {
            return None;
        }
        found.functions += 1;
        let is_written = |&op: &Op| !meaning.traits[op].contains(Traits::IMPLICIT);
        found.operations += ir.pre_order(function.op).filter(is_written).count();
    }
    Some(found)
}

/// Each name, with its sigil, and each other character that is not space. The readers' own lexers
/// have no part in this.
fn tokens(text: &str) -> Vec<Range<usize>> {
    let is_in_name = |each: char| each.is_alphanumeric() || "_.$".contains(each);
    let mut tokens: Vec<Range<usize>> = Vec::new();
    for (at, each) in text.char_indices().filter(|(_, each)| !each.is_whitespace()) {
        let end = at + each.len_utf8();
        let follows_name = text[..at].ends_with(|last| is_in_name(last) || "%@^#!".contains(last));
        match tokens.last_mut() {
            Some(token) if follows_name && is_in_name(each) => token.end = end,
            _ => tokens.push(at..end),
        }
    }
    tokens
}

/// What a slip makes of a token: nothing, or the token with a character less or more.
fn slips(token: &str) -> Vec<String> {
    let without =
        |at: usize| token.chars().enumerate().filter(|it| it.0 != at).map(|it| it.1).collect();
    let mut slips = vec![
        String::new(),
        without(0),
        without(token.len() / 2),
        token.replacen('.', "", 1),
        format!("{token}q"),
        format!("\u{200b}{token}"),
    ];
    slips.sort();
    slips.dedup();
    slips.retain(|slip| slip != token);
    slips
}
