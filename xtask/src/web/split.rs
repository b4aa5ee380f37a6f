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

/// A function with one of these in its path or its type arguments is left for later, with all that only it calls.
const LATER: &[&str] = &[
    "cpp_demangle::",
    "cutaway_core::driver::",
    "cutaway_core::edit::Edit>::apply",
    "cutaway_core::formats::mlir::",
    "cutaway_core::formats::spirv::",
    "cutaway_core::lesson::",
    "cutaway_core::passes::alignment::",
    "cutaway_core::passes::delta::",
    "cutaway_core::passes::diff::",
    "cutaway_core::passes::excerpt::",
    "cutaway_core::passes::glossary::",
    "cutaway_core::passes::matching::Matcher",
    "cutaway_core::passes::numbers::",
    "cutaway_core::passes::pairing::",
    "cutaway_core::passes::record::",
    "cutaway_core::passes::timeline::Timeline>::record",
    "cutaway_core::passes::uniformity::Uniformity",
    "cutaway_core::passes::version::Reader",
    "cutaway_core::view::assembly::",
    "cutaway_core::view::costs::",
    "cutaway_core::view::driver::",
    "cutaway_core::view::graph::calls::",
    "cutaway_core::view::graph::data::draw",
    "cutaway_core::view::graph::detour::",
    "cutaway_core::view::graph::dot::",
    "cutaway_core::view::graph::morph::Morph>::drift",
    "cutaway_core::view::graph::search::",
    "cutaway_core::view::graph::svg::",
    "cutaway_core::view::graph::trees::",
    "cutaway_core::view::session::Document>::complain_of",
    "cutaway_core::view::session::Document>::faulty_function",
    "cutaway_core::view::session::carry::",
    "cutaway_core::view::session::functions::",
    "cutaway_core::view::session::passes::Diff",
    "cutaway_core::view::session::passes::compare::",
    "cutaway_core::view::session::passes::divergence::",
    "cutaway_core::view::session::passes::rival::",
    "cutaway_core::view::spirv::Teller",
    "cutaway_core::view::spirv::card::",
    "cutaway_core::view::spirv::inspect",
    "cutaway_core::view::spirv::overview::",
    "cutaway_core::view::spirv::types::",
    "cutaway_core::view::what_if::dependences::",
    "cutaway_frontend::app::App>::add_files",
    "cutaway_frontend::app::App>::link",
    "cutaway_frontend::app::App>::open_file",
    "cutaway_frontend::app::App>::open_pasted",
    "cutaway_frontend::app::App>::save_as_page",
    "cutaway_frontend::app::App>::show_file",
    "cutaway_frontend::app::App>::typed",
    "cutaway_frontend::commands::keys::",
    "cutaway_frontend::commands::obey",
    "cutaway_frontend::commands::palette::",
    "cutaway_frontend::commands::shortcuts::",
    "cutaway_frontend::commands::table::",
    "cutaway_frontend::commands::Command",
    "cutaway_frontend::app::tutor::",
    "cutaway_frontend::driver::",
    "cutaway_frontend::graph::export::",
    "cutaway_frontend::lesson::",
    "cutaway_frontend::graph::follow::step",
    "cutaway_frontend::graph::pane::",
    "cutaway_frontend::passes::assembly::__component_assembly",
    "cutaway_frontend::passes::compare::",
    "cutaway_frontend::passes::diff::__component",
    "cutaway_frontend::shell::dialog::",
    "cutaway_frontend::shell::finder::",
    "cutaway_frontend::shell::gallery::",
    "cutaway_frontend::passes::gpu::",
    "cutaway_frontend::passes::inspector::__component_headers",
    "cutaway_frontend::shell::files::__component_name_field",
    "cutaway_frontend::shell::listing::__component",
    "cutaway_frontend::shell::lowering::__component",
    "cutaway_frontend::shell::picker::__component_search",
    "cutaway_frontend::shell::share::__component_ways",
    "miniz_oxide::deflate::",
    "pulldown_cmark::",
    "rspirv::",
    "rustc_demangle::",
];

/// These always run, so they stay, with all that they call. They are `#[inline(never)]`.
const ALWAYS: &[&str] = &[
    "cutaway_core::formats::mlir::is_mlir",
    "<cutaway_core::formats::spirv::input::Input>::in_binary",
    "<cutaway_core::formats::spirv::input::Input>::in_text",
    "<cutaway_frontend::driver::Driver>::provide",
];

/// LLVM merges equal functions under the name of one, so a short one may serve anyone.
const FEWEST_INSTRUCTIONS: u64 = 40;

/// Makes `first` the first part of itself, and writes the `rest`. `module` is what `first` holds.
pub fn split(module: &Module, first: &Path, rest: &Path) -> Result<()> {
    let path = |id: FunctionId| {
        let name = module.funcs.get(id).name.as_deref().unwrap_or_default();
        format!("{:#}", rustc_demangle::demangle(name))
    };
    let is_later = |path: String| LATER.iter().any(|part| path.contains(part));
    let local = || module.funcs.iter_local();
    let later: HashSet<_> = local()
        .filter(|&(id, body)| body.size() >= FEWEST_INSTRUCTIONS && is_later(path(id)))
        .map(|(id, _)| id)
        .collect();
    let always = local().map(|(id, _)| id).filter(|&id| ALWAYS.contains(&&*path(id))).collect();
    let mut kept = reached(module, entries(module), &later);
    kept.extend(reached(module, always, &HashSet::new()));

    let moved = local().filter(|(id, _)| !kept.contains(id));
    let names = moved.filter_map(|(id, _)| module.funcs.get(id).name.as_deref());
    // Binaryen spells a name with spaces otherwise. Only wasm-bindgen's tiny shims have one.
    let names: Vec<_> = names.filter(|name| !name.contains(' ')).collect();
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
