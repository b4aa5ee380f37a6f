//! What depends on an operation, against the answers of all operations.

use cutaway_core::analysis::memdep::{Dependences, Dependents, MemoryDependence};
use cutaway_core::analysis::{Body, Cfg, flatten};
use cutaway_core::view::function::FunctionState;
use cutaway_core::view::graph::FunctionContext;
use cutaway_core::view::memory;
use cutaway_core::view::selection::Selection;

use super::{open, random};

#[test]
fn they_are_the_operations_whose_answers_name_it() {
    assert!(check(&random::module(0..100)) > 1000);
    assert!(check(include_str!("../../../../static/examples/stencil.mlir")) > 0);
    assert!(check(include_str!("../../../../static/examples/aliased.spvasm")) > 0);
}

/// Checks every operation of a module, and says how many dependents they have in all.
fn check(text: &str) -> usize {
    let module = open(text);
    let mut found = 0;
    for index in 0..module.symbols().len() {
        let function = flatten(&module.function(index).unwrap());
        let (ir, meaning) = (&function.code.ir, &function.code.meaning);
        let cfg = Cfg::new(ir, function.body);
        let body = Body::new(ir, meaning, &cfg);
        let mut state = MemoryDependence::default();
        let mut analysis = state.on(body);
        let answers: Vec<_> = Dependences::queries(body).map(|op| (op, analysis.of(op))).collect();
        for op in cfg.blocks().iter().flat_map(|&block| ir.ops(block)) {
            let expected = answers.iter().filter_map(|(asker, answer)| {
                let finding = answer.findings.iter().find(|it| it.dependence.op() == Some(op))?;
                Some((*asker, finding.dependence))
            });
            let dependents = analysis.dependents(op);
            assert_eq!((&dependents.found, dependents.not_asked), (&expected.collect(), 0));
            found += dependents.found.len();
        }
    }
    found
}

/// A loop around a switch, in which each call depends on every other.
fn dispatch(cases: usize) -> String {
    let labels: String = (0..cases).map(|k| format!("i32 {k}, label %c{k}\n")).collect();
    let blocks: String =
        (0..cases).map(|k| format!("c{k}:\ncall void @g(i32 {k})\nbr label %top\n")).collect();
    format!(
        "define void @f(i32 %n) {{\ncall void @g(i32 %n)\nbr label %top
         top:\nswitch i32 %n, label %c0 [\n{labels}]\n{blocks}}}\ndeclare void @g(i32)"
    )
}

/// A function whose first operation is a load, and which goes on with `count` parts.
fn after_a_load(count: usize, part: impl Fn(usize) -> String) -> String {
    let parts: String =
        (0..count).map(|k| format!("{}\nbr label %b{k}\nb{k}:\n", part(k))).collect();
    format!(
        "define void @f(ptr %p) {{\nload i32, ptr %p, !invariant.group !0\n{parts}ret void\n}}
         declare i32 @look(i32) memory(read)\ndeclare void @llvm.assume(i1)\n!0 = !{{}}"
    )
}

/// Calls that each depend on the load, past all the calls before them.
fn readers(count: usize) -> String {
    after_a_load(count, |k| format!("%r{k} = call i32 @look(i32 {k})"))
}

/// A loop of `count` stores, none of which writes what its load reads through a phi as wide.
fn wide_phi(count: usize) -> String {
    let labels: String = (1..count).map(|k| format!("i32 {k}, label %c{k}\n")).collect();
    let case = |k| format!("c{k}:\n%a{k} = getelementptr i32, ptr %p, i32 {k}\nbr label %join\n");
    let cases: String = (0..count).map(case).collect();
    let entries: Vec<_> = (0..count).map(|k| format!("[%a{k}, %c{k}]")).collect();
    let (entries, stores) = (entries.join(", "), "store i32 0, ptr %q\n".repeat(count));
    format!(
        "define void @f(ptr noalias %p, ptr noalias %q, i32 %n) {{
         switch i32 %n, label %c0 [\n{labels}]\n{cases}
         join:\n%chosen = phi ptr {entries}\nbr label %loop
         loop:\n%x = load i32, ptr %chosen\n{stores}br label %loop\n}}"
    )
}

/// What depends on the first operation that touches memory, and the steps that finding it took.
fn dependents_of_first(text: &str) -> (Dependents, usize) {
    let function = open(text).function(0).unwrap();
    let (ir, meaning) = (&function.code.ir, &function.code.meaning);
    let cfg = Cfg::new(ir, function.body);
    let body = Body::new(ir, meaning, &cfg);
    let mut state = MemoryDependence::default();
    let mut analysis = state.on(body);
    (analysis.dependents(Dependences::queries(body).next().unwrap()), analysis.steps())
}

#[test]
fn the_work_grows_with_the_function_and_no_faster() {
    let shapes: [fn(usize) -> String; 3] = [dispatch, readers, wide_phi];
    for shape in shapes {
        let [small, large] = [600, 3000].map(|count| dependents_of_first(&shape(count)).1);
        assert!(large <= 6 * small, "{small} steps, then {large}");
    }
}

#[test]
fn all_calls_of_a_large_dispatch_loop_are_found() {
    let (dependents, _) = dependents_of_first(&dispatch(2000));
    assert_eq!((dependents.found.len(), dependents.not_asked), (2000, 0));
}

#[test]
fn all_loads_of_a_large_invariant_group_are_asked() {
    let load = |k| format!("%v{k} = load i32, ptr %p, !invariant.group !0");
    let (dependents, _) = dependents_of_first(&after_a_load(2000, load));
    assert_eq!((dependents.found.len(), dependents.not_asked), (1, 0));
}

#[test]
fn assumes_about_other_values_cost_nothing() {
    let part = |k| {
        format!(
            "%i{k} = call i32 @look(i32 {k}) memory(none)\n%ok{k} = icmp sgt i32 %i{k}, 0
             call void @llvm.assume(i1 %ok{k})
             %a{k} = getelementptr inbounds i32, ptr %p, i32 %i{k}\nstore i32 0, ptr %a{k}"
        )
    };
    assert_eq!(dependents_of_first(&after_a_load(2000, part)).0.not_asked, 0);
}

/// What the inspector says of the first operation that touches memory.
fn explain_first(text: &str) -> String {
    let module = open(text);
    let function = FunctionState::read(&*module, 0, None).unwrap();
    let code = &function.function.code;
    let access = function.ops().find(|&op| code.meaning.effects[op].touches_memory());
    let selection = Selection { first: access.map(|op| code.ir.op_span(op)), second: None };
    let context = FunctionContext { module: &*module, state: &function };
    let sections = memory::explain(context, Default::default(), selection);
    sections.iter().map(ToString::to_string).collect()
}

#[test]
fn a_search_that_stops_says_so() {
    let says_so = |count| explain_first(&readers(count)).contains("The search stopped before");
    assert_eq!([says_so(20), says_so(1000)], [false, true]);
}

#[test]
fn a_load_is_not_called_invariant_if_part_of_its_loop_was_not_searched() {
    let [small, large] = [20, 1000].map(|count| explain_first(&wide_phi(count)));
    assert!(small.contains("Invariant") && !small.contains("the loop's last"), "{small}");
    assert!(!large.contains("Invariant") && large.contains("the loop's last"), "{large}");
}
