//! The questions other than an operation's own dependences.

use cutaway_core::analysis::alias::{Alias, Analysis, Switches, Timing};
use cutaway_core::analysis::memdep::{Dependence, Dependences, MemoryDependence};
use cutaway_core::analysis::{Body, Cfg};
use cutaway_core::ir::Op;
use cutaway_core::ir::meaning::Location;
use cutaway_core::view::function::FunctionState;
use cutaway_core::view::graph::FunctionContext;
use cutaway_core::view::memory;

/// Asks about the first function of `text`, given its accesses and their locations.
fn ask<T>(
    text: &str,
    switches: Switches,
    question: impl FnOnce(&mut Dependences, &[(Op, Location)]) -> T,
) -> T {
    let function = super::open(text).function(0).unwrap();
    assert_eq!(function.code.diagnostics, []);
    let cfg = Cfg::new(&function.code.ir, function.body);
    let body = Body::new(&function.code.ir, &function.code.meaning, &cfg);
    let located = |op| Some((op, body.effect(op).access()?.location));
    let accesses: Vec<_> = Dependences::queries(body).filter_map(located).collect();
    question(&mut MemoryDependence::new(switches).on(body), &accesses)
}

#[test]
fn any_location_from_any_point() {
    let text = "define void @f(ptr noalias %p, ptr noalias %q) {
        store i32 1, ptr %p
        br label %next
      next:
        store i32 2, ptr %q
        store i32 3, ptr %p
        ret void }";
    ask(text, Switches::default(), |analysis, accesses| {
        let &[(first, p), (second, q), (third, _)] = accesses else { panic!() };
        let mut found = |location, point| {
            let answer = analysis.of_location(location, true, point);
            (answer.local, answer.findings[0].dependence)
        };
        assert_eq!(found(p, third), (false, Dependence::Def(first)));
        assert_eq!(found(q, third), (true, Dependence::Def(second)));
        assert_eq!(found(q, second), (false, Dependence::NonFuncLocal));
    });
}

#[test]
fn widening_stays_within_alignment_and_registers() {
    let widened = |load: &str, offset: i32| {
        let text = format!(
            "target datalayout = \"n8:16:32:64\"
             define void @f(ptr %p) {{
               load {load}
               %q = getelementptr i8, ptr %p, i64 {offset}
               load i8, ptr %q
               ret void }}"
        );
        ask(&text, Switches::default(), |analysis, accesses| {
            analysis.widened_size(accesses[0].0, &accesses[1].1)
        })
    };
    assert_eq!(widened("i8, ptr %p, align 4", 1), Some(2));
    assert_eq!(widened("i8, ptr %p, align 4", 3), Some(4));
    assert_eq!(widened("i8, ptr %p, align 4", 4), None);
    assert_eq!(widened("i8, ptr %p, align 4", -1), None);
    assert_eq!(widened("i32, ptr %p, align 64", 7), Some(8));
    assert_eq!(widened("i32, ptr %p, align 64", 8), None);
    assert_eq!(widened("volatile i8, ptr %p, align 4", 1), None);
    assert_eq!(widened("float, ptr %p, align 8", 4), None);
}

#[test]
fn each_alias_analysis_can_be_switched_off() {
    let text = r#"target triple = "amdgcn-amd-amdhsa"
      define void @f(ptr addrspace(1) %p, ptr addrspace(1) noalias %b, ptr addrspace(1) %q, ptr addrspace(3) %l) {
        store i32 0, ptr addrspace(1) %p, !tbaa !1, !noalias !5
        store i32 0, ptr addrspace(1) %b
        store i32 0, ptr addrspace(1) %q, !tbaa !2
        store i32 0, ptr addrspace(1) %q, !alias.scope !5
        store i32 0, ptr addrspace(3) %l
        ret void }
      !0 = !{!"root"}
      !1 = !{!"int", !0}
      !2 = !{!"float", !0}
      !3 = distinct !{!3}
      !4 = distinct !{!4, !3}
      !5 = !{!4}"#;
    for off in Analysis::ALL {
        let verdicts: Vec<_> = ask(text, Switches::without([off]), |analysis, accesses| {
            let mut aliasing = analysis.aliasing(Timing::Before);
            accesses[1..]
                .iter()
                .map(|other| aliasing.alias(&accesses[0].1, &other.1).alias)
                .collect()
        });
        assert_eq!(
            verdicts,
            Analysis::ALL.map(|each| if each == off { Alias::May } else { Alias::No })
        );
    }
}

#[test]
fn arrows_go_both_ways_from_the_selection() {
    let text = "define void @f(ptr %p, ptr %q) {\n store i8 1, ptr %p\n store i8 2, ptr %q\n load i8, ptr %q\n ret void }";
    let module = super::open(text);
    let state = FunctionState::read(&*module, 0, None).unwrap();
    let spans: Vec<_> = state.ops().map(|op| state.function.code.ir.op_span(op)).collect();
    let arrows = |selected: Option<usize>, all| {
        let context = FunctionContext { module: &*module, state: &state };
        let arrows =
            memory::arrows(context, Switches::default(), selected.map(|index| spans[index]), all);
        let place = |span| {
            spans
                .iter()
                .position(|&each| each == span)
                .map_or("block".to_owned(), |at| at.to_string())
        };
        arrows
            .iter()
            .map(|arrow| format!("{} {} {}", place(arrow.from), arrow.label, place(arrow.to)))
            .collect::<Vec<_>>()
    };
    assert_eq!(arrows(Some(0), false), ["0 from the caller block", "1 clobber 0"]);
    assert_eq!(arrows(Some(2), false), ["2 def 1"]);
    assert_eq!(arrows(None, true), ["1 clobber 0", "2 def 1"]);
    assert!(arrows(None, false).is_empty());
}
