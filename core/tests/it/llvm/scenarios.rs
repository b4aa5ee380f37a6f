//! The files of `tests/memory`, in which a comment says what its instruction depends on.
//!
//! `; [a]` names an instruction. `; => clobber a, caller | words` expects exactly those findings,
//! and those words in the explanation.

use std::collections::{BTreeSet, HashMap};

use cutaway_core::analysis::alias::Switches;
use cutaway_core::analysis::memdep::{Dependence, MemoryDependence};
use cutaway_core::analysis::{Body, Cfg};
use cutaway_core::view::function::FunctionState;
use cutaway_core::view::graph::FunctionContext;
use cutaway_core::view::memory;

fn check(text: &str) {
    let module = super::open(text);
    for index in 0..module.symbols().len() {
        let state = FunctionState::read(&*module, index, None).unwrap();
        let (code, name) = (&state.function.code, &module.symbols()[index].name);
        assert_eq!(code.diagnostics, [], "in {name}");
        let comment = |op| text[code.ir.op_span(op).end as usize..].lines().next().unwrap();
        let label = |op| Some((op, comment(op).split_once("; [")?.1.split_once(']')?.0));
        let labels: HashMap<_, _> = state.ops().filter_map(label).collect();
        let cfg = Cfg::new(&code.ir, state.function.body);
        let body = Body::new(&code.ir, &code.meaning, &cfg);
        let expectations: Vec<_> =
            state.ops().filter_map(|op| Some((op, comment(op).split_once("=> ")?.1))).collect();
        assert!(!expectations.is_empty(), "{name} expects nothing");

        for (op, expectation) in expectations {
            let (expected, words) = expectation.split_once(" | ").unwrap_or((expectation, ""));
            let called = |op| labels.get(&op).copied().unwrap_or(code.op_text(op));
            let findings = MemoryDependence::default().on(body).of(op).findings;
            let found = findings.iter().map(|finding| match finding.dependence {
                Dependence::Def(op) => format!("def {}", called(op)),
                Dependence::Clobber(op) => format!("clobber {}", called(op)),
                Dependence::NonLocal => "non_local".to_owned(),
                Dependence::NonFuncLocal => "caller".to_owned(),
                Dependence::Unknown => "unknown".to_owned(),
            });
            let context = FunctionContext { module: &*module, state: &state };
            let selection = [code.ir.op_span(op)].into_iter().collect();
            let sections = memory::explain(context, Switches::default(), selection);
            let story: String = sections.iter().map(ToString::to_string).collect();
            let context = format!("in {name}, of `{}`:\n{story}", code.op_text(op));
            let expected: BTreeSet<_> = expected.split(", ").map(str::to_owned).collect();
            assert_eq!(found.collect::<BTreeSet<_>>(), expected, "{context}");
            assert!(story.contains(words), "no \"{words}\" {context}");
        }
    }
}

macro_rules! scenarios {
    ($($name:ident),*) => {$(
        #[test]
        fn $name() {
            check(include_str!(concat!("../../memory/", stringify!($name), ".ll")));
        }
    )*};
}

scenarios!(amdgpu, intrinsics, nvptx, objects, offsets, ordering, paths, tags);

/// A function that stores, runs `between`, and loads the same address.
fn store_then_load(between: &str, expected: &str) {
    check(&format!(
        "define void @f(ptr %p) {{\n store i32 1, ptr %p ; [it]\n{between} load i32, ptr %p ; => {expected}\n ret void\n}}"
    ));
}

#[test]
fn a_scan_gives_up_at_its_hundredth_instruction() {
    store_then_load(&"add i32 1, 1\n".repeat(98), "def it");
    store_then_load(&"add i32 1, 1\n".repeat(99), "unknown | gave up after 100 instructions");
}

#[test]
fn debug_intrinsics_do_not_count_towards_that() {
    let debug =
        "call void @llvm.dbg.value(metadata i32 0, metadata !1, metadata !DIExpression())\n";
    store_then_load(&debug.repeat(200), "def it");
}

#[test]
fn a_walk_gives_up_after_two_hundred_blocks() {
    let chain =
        |blocks| (0..blocks).map(|n| format!("br label %b{n}\nb{n}:\n")).collect::<String>();
    store_then_load(&chain(200), "def it");
    store_then_load(&chain(201), "unknown | gave up after 200 blocks");
}
