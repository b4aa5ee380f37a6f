//! Splits the wasm in two, so that the first picture does not wait for code that it does not run.
//!
//! Binaryen's `wasm-split` moves functions to a second module, and leaves placeholders that fetch
//! it when called (static/src/program.ts). So a wrong choice here costs time, never correctness;
//! e2e/weight.spec.ts notices one.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use anyhow::Result;
use walrus::ir::{Visitor, dfs_in_order};
use walrus::{ElementItems, ExportItem, FunctionId, FunctionKind, Module};

use crate::project::{command, run};

/// A function with one of these in its path is left for later, with all that only it calls.
const LATER: &[&str] = &[
    "cpp_demangle::",
    "cutaway_core::driver::",
    "cutaway_core::formats::mlir::",
    "cutaway_core::formats::spirv::",
    "cutaway_core::view::driver::",
    "cutaway_frontend::driver::",
    "rspirv::",
    "rustc_demangle::",
];

/// These look at every input, so they stay, with all that they call. They are `#[inline(never)]`.
const SNIFFERS: &[&str] = &["::mlir::is_mlir", "::spirv::input::Input::recognise"];

/// LLVM merges equal functions under the name of one, so a short one may serve anyone.
const FEWEST_INSTRUCTIONS: u64 = 40;

/// Makes `first` the first part of itself, and writes the `rest`. `module` is what `first` holds.
pub fn split(module: &Module, first: &Path, rest: &Path) -> Result<()> {
    let is_named = |id: FunctionId, parts: &[&str]| {
        let name = module.funcs.get(id).name.as_deref().unwrap_or_default();
        let path = format!("{:#}", rustc_demangle::demangle(name));
        parts.iter().any(|part| path.contains(part))
    };
    let local = || module.funcs.iter_local();
    let later: HashSet<_> = local()
        .filter(|&(id, body)| body.size() >= FEWEST_INSTRUCTIONS && is_named(id, LATER))
        .map(|(id, _)| id)
        .collect();
    let sniffers = local().map(|(id, _)| id).filter(|&id| is_named(id, SNIFFERS)).collect();
    let mut kept = reached(module, entries(module), &later);
    kept.extend(reached(module, sniffers, &HashSet::new()));

    let moved = local().filter(|(id, _)| !kept.contains(id));
    let names: Vec<_> = moved.filter_map(|(id, _)| module.funcs.get(id).name.clone()).collect();
    let list = rest.with_extension("txt");
    fs::write(&list, names.join("\n"))?;
    run(command("wasm-split")
        .arg(first)
        .args(["--split-funcs", &format!("@{}", list.display()), "--export-prefix", "%"])
        .args([Path::new("-o1"), first, Path::new("-o2"), rest]))
}

/// The functions that can be called from outside, or through a pointer.
fn entries(module: &Module) -> Vec<FunctionId> {
    let exported = module.exports.iter().filter_map(|export| match export.item {
        ExportItem::Function(id) => Some(id),
        _ => None,
    });
    let in_tables = module.elements.iter().flat_map(|element| match &element.items {
        ElementItems::Functions(ids) => ids.clone(),
        ElementItems::Expressions(..) => Vec::new(),
    });
    exported.chain(in_tables).collect()
}

/// All that direct calls lead to from `starts`, without entering a `barred` function.
fn reached(
    module: &Module,
    starts: Vec<FunctionId>,
    barred: &HashSet<FunctionId>,
) -> HashSet<FunctionId> {
    let mut found = HashSet::new();
    let mut pending = Callees(starts);
    while let Some(id) = pending.0.pop() {
        if let FunctionKind::Local(body) = &module.funcs.get(id).kind
            && !barred.contains(&id)
            && found.insert(id)
        {
            dfs_in_order(&mut pending, body, body.entry_block());
        }
    }
    found
}

struct Callees(Vec<FunctionId>);

impl Visitor<'_> for Callees {
    fn visit_function_id(&mut self, callee: &FunctionId) {
        self.0.push(*callee);
    }
}
