//! The import graph has no cycle, and the modules of `core` keep to their layers.

mod imports;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use petgraph::algo::tarjan_scc;
use petgraph::graph::DiGraph;

use self::imports::{Crate, Imports};

/// The workspace's crates whose top-level modules are checked.
const CRATES: &[&str] = &["core", "advisor", "backend", "page", "frontend"];

/// The modules of `core`, lowest layer first. A module may import only from lower layers.
const LAYERS: &[&[&str]] = &[
    &["graph", "text"],
    &["driver", "ir", "layout", "machine", "program"],
    &["analysis", "formats", "interpreter"],
    &["edit", "facts", "heat", "passes", "textbook"],
    &["workspace"],
    &["advice", "shader"],
    &["cost", "protocol"],
    &["view"],
    &["overlays"],
    &["session"],
    &["settings"],
    &["lesson"],
];

fn member(name: &str) -> Crate {
    Crate::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(name).join("src"))
}

/// The imports that are part of a cycle, each as `from -> to (files)`.
fn in_cycles(imports: &Imports) -> Vec<String> {
    let mut graph = DiGraph::<&str, ()>::new();
    let mut nodes = BTreeMap::new();
    for (from, to) in imports.keys() {
        let [from, to] =
            [from, to].map(|it| *nodes.entry(it).or_insert_with(|| graph.add_node(it)));
        graph.add_edge(from, to, ());
    }
    let components = tarjan_scc(&graph);
    let component = |module: &String| components.iter().position(|it| it.contains(&nodes[module]));
    describe(imports, |from, to| component(from) == component(to))
}

fn describe(imports: &Imports, is_wanted: impl Fn(&String, &String) -> bool) -> Vec<String> {
    let wanted = imports.iter().filter(|((from, to), _)| is_wanted(from, to));
    let files = |files: &BTreeSet<String>| Vec::from_iter(files.iter().cloned()).join(", ");
    wanted.map(|((from, to), places)| format!("{from} -> {to} ({})", files(places))).collect()
}

#[test]
fn no_crate_has_a_cycle_between_its_modules() {
    for name in CRATES {
        let imports = member(name).imports_within(&[]);
        assert!(!imports.is_empty(), "no import was found in {name}");
        let cycles = in_cycles(&imports);
        assert!(cycles.is_empty(), "{name} has a cycle:\n{}", cycles.join("\n"));
    }
}

#[test]
fn the_views_have_no_cycle() {
    let cycles = in_cycles(&member("core").imports_within(&["view"]));
    assert!(cycles.is_empty(), "view has a cycle:\n{}", cycles.join("\n"));
}

#[test]
fn core_imports_only_from_lower_layers() {
    let core = member("core");
    let listed = BTreeSet::from_iter(LAYERS.concat());
    assert_eq!(core.top_level_modules(), listed, "each module needs a place in LAYERS");
    let layer = |module: &String| LAYERS.iter().position(|it| it.contains(&module.as_str()));
    let upward = describe(&core.imports_within(&[]), |from, to| layer(from) <= layer(to));
    assert!(upward.is_empty(), "these do not lead to a lower layer:\n{}", upward.join("\n"));
}

/// Whether there is a cycle in a crate in which `b` imports `a`, and `a/inner.rs` has this text.
fn has_cycle(inner: &str) -> bool {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("modules");
    fs::create_dir_all(folder.join("a")).unwrap();
    for (name, text) in [
        ("lib.rs", "mod a; mod b; mod c {} pub use self::b::{B, f as g};"),
        ("a/mod.rs", "mod inner; pub struct A;"),
        ("a/inner.rs", inner),
        ("b.rs", "use crate::a::A; pub struct B; #[macro_export] macro_rules! m { () => {} }"),
    ] {
        fs::write(folder.join(name), text).unwrap();
    }
    !in_cycles(&Crate::read(&folder).imports_within(&[])).is_empty()
}

#[test]
fn every_way_to_name_another_module_is_an_import() {
    for inner in [
        "use crate::b::B;",
        "use crate::{c, b::{self}};",
        "use super::super::b::*;",
        "use crate::B;",
        "use crate::g;",
        "use crate::m;",
        "use crate::*; fn f(_: B) {}",
        "fn f() -> Vec<crate::b::B> { use crate::c; vec![] }",
        "fn f() { format!(\"{}\", [crate::b::f()]); }",
        "mod deeper { use super::super::super::b; }",
    ] {
        assert!(has_cycle(inner), "{inner}");
    }
    for inner in [
        "use crate::c; use super::A; use std::fmt; use serde_json;",
        "/// [`crate::b::B`]\nconst TEXT: &str = \"crate::b::B\";",
        "use crate::*; fn f(b: u8) -> u8 { b }",
        "#[cfg(test)] mod tests { use crate::b::B; }",
    ] {
        assert!(!has_cycle(inner), "{inner}");
    }
}
