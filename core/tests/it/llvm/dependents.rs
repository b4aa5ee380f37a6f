//! What depends on an operation, against the answers of all operations.

use cutaway_core::analysis::memdep::{Dependences, MemoryDependence};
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

#[test]
fn the_work_grows_with_the_function_and_no_faster() {
    let steps = |cases| {
        let function = open(&dispatch(cases)).function(0).unwrap();
        let (ir, meaning) = (&function.code.ir, &function.code.meaning);
        let cfg = Cfg::new(ir, function.body);
        let mut state = MemoryDependence::default();
        let mut analysis = state.on(Body::new(ir, meaning, &cfg));
        let dependents = analysis.dependents(ir.ops(cfg.block(0)).next().unwrap());
        assert_eq!(dependents.found.len() + dependents.not_asked, cases);
        analysis.steps()
    };
    assert!(steps(1000) <= 11 * steps(100));
}

#[test]
fn a_search_that_stops_says_so() {
    let says_so = |cases| {
        let module = open(&dispatch(cases));
        let subject = FunctionState::read(&*module, 0, None).unwrap();
        let first = subject.ops().next().map(|op| subject.function.code.ir.op_span(op));
        let material = FunctionContext { module: &*module, subject: &subject };
        let sections =
            memory::explain(material, Default::default(), Selection { first, second: None });
        sections.last().unwrap().to_string().contains("The search stopped before")
    };
    assert_eq!([says_so(20), says_so(500)], [false, true]);
}
