//! What each algorithm finds, in every order.

use cutaway_core::session::Request;
use cutaway_core::session::textbook::{AlgorithmStep, Predict};
use cutaway_core::textbook::Algorithm::{self, *};
use cutaway_core::textbook::Order;
use cutaway_core::view::textbook::{Prediction, Setup};

use super::{OPTIMISTIC, SUM, open, step};

/// `expected` has questions with their answers at the end, as in `in test: n, s | out exit: `. The
/// question `end` is answered by a part of the conclusion.
#[track_caller]
fn check(algorithm: Algorithm, text: &str, expected: &str) {
    let mut session = open(text);
    for order in algorithm.orders().iter().copied().map(Some).chain([None]) {
        let setup = Setup { order, registers: 2, ..Setup::new(algorithm) };
        let last = step(&mut session, setup, u32::MAX);
        for earlier in 0..last.last {
            assert_eq!(step(&mut session, setup, earlier).shown.unwrap().conclusion, None);
        }
        let conclusion = last.shown.unwrap().conclusion.unwrap().plain();
        for (question, answer) in expected.split(" | ").map(|it| it.split_once(": ").unwrap()) {
            if question == "end" {
                assert!(conclusion.contains(answer), "{conclusion}");
                continue;
            }
            let prediction = Prediction::read(question).unwrap();
            let found = Predict { setup, step: u32::MAX, prediction }.answer(&mut session);
            assert_eq!(found.map(|(it, _)| it.0.join(", ")).as_deref(), Some(answer), "{question}");
        }
    }
}

/// A cycle of `left` and `right` that can be entered at both, and a block that nothing reaches.
const IRREDUCIBLE: &str = "define i32 @f(i1 %c) {
    entry:; %x = alloca i32; store i32 1, ptr %x; br i1 %c, label %left, label %right
    left:; store i32 2, ptr %x; br label %right
    right:; %v = load i32, ptr %x; br i1 %c, label %left, label %exit
    orphan:; store i32 3, ptr %x; br label %right
    exit:; ret i32 %v; }";

const MLIR: &str = "func.func @f(%n: index, %step: index, %first: i32) -> i32 {
    %c0 = arith.constant 0 : index; %two = arith.constant 2 : i32
    %total = scf.for %i = %c0 to %n step %step iter_args(%sum = %first) -> i32 {
      %next = arith.addi %sum, %two : i32; scf.yield %next : i32; }
    return %total : i32; }";

/// `int x = 1, y; if (x < 2) y = x + 2; return y;`, in which `x` has an initialiser.
const SPIRV: &str = "OpCapability Shader; OpMemoryModel Logical GLSL450
    %int = OpTypeInt 32 1; %bool = OpTypeBool; %ptr = OpTypePointer Function %int
    %type = OpTypeFunction %int; %one = OpConstant %int 1; %two = OpConstant %int 2
    %f = OpFunction %int None %type
    %entry = OpLabel; %x = OpVariable %ptr Function %one; %y = OpVariable %ptr Function
      %a = OpLoad %int %x; %c = OpSLessThan %bool %a %two
      OpSelectionMerge %join None; OpBranchConditional %c %then %join
    %then = OpLabel; %b = OpIAdd %int %a %two; OpStore %y %b; OpBranch %join
    %join = OpLabel; %r = OpLoad %int %y; OpReturnValue %r; OpFunctionEnd";

fn function(body: &str) -> String {
    format!("define void @f(i32 %a, i32 %b, i1 %c) {{; entry:; {body}; ret void; }}")
}

#[test]
fn liveness() {
    check(Liveness, SUM, "in entry:  | in test: n, s, i | in exit: s | end: No store is dead");
    check(Liveness, IRREDUCIBLE, "in left:  | out left: x | in right: x | out right: ");
    check(Liveness, SPIRV, "in entry: y | end: Some path reads y before any write");
    let twice = "%x = alloca i32; store i32 1, ptr %x; store i32 2, ptr %x; load i32, ptr %x";
    check(Liveness, &function(twice), "end: 1 store is dead");
}

#[test]
fn a_phi_uses_its_operand_on_the_edge() {
    check(Liveness, OPTIMISTIC, "out head: %more, %x | in latch: %more | out change: %more");
}

#[test]
fn a_structured_loop_keeps_its_counter_and_bounds_live() {
    check(Liveness, MLIR, "in for.i: %n, %step, %two | end: No result is unused");
    check(Colouring, MLIR, "neighbours %next: %n, %step, %two, %i");
}

#[test]
fn a_slot_that_is_reached_in_another_way_is_no_variable() {
    let with = |other| {
        let both = "%x = alloca i32; %y = alloca i32; load i32, ptr %x; load i32, ptr %y";
        function(&format!("{both}; {other}"))
    };
    check(Liveness, &with("call void @llvm.lifetime.end.p0(i64 4, ptr %y)"), "in entry: x, y");
    let wrapped = "%x = alloca i32; %y = alloca { i32 }; load i32, ptr %x; load i32, ptr %y";
    check(Liveness, &function(wrapped), "in entry: x");
    for other in [
        "call void @g(ptr %y)",
        "store ptr %y, ptr @g",
        "load volatile i32, ptr %y",
        "store i8 0, ptr %y",
        "load float, ptr %y",
    ] {
        check(Liveness, &with(other), "in entry: x");
    }
}

#[test]
fn reaching_definitions() {
    check(ReachingDefinitions, SUM, "in test: d1, d2, d3, d4, d5 | out body: d1, d4, d5");
    check(ReachingDefinitions, IRREDUCIBLE, "in right: d1, d2 | out left: d2");
    check(ReachingDefinitions, SPIRV, "in then: d1 | in join: d1, d2");
    check(ReachingDefinitions, OPTIMISTIC, "in head: %more, %x, %c, %y");
}

#[test]
fn available_expressions() {
    check(AvailableExpressions, SUM, "in test:  | in body: i < n | out body:  | in exit: i < n");
    check(AvailableExpressions, SPIRV, "out then: x < 2");
    let on_one_arm = "%s = add i32 %a, %b; br i1 %c, label %then, label %join
        then:; %p = mul i32 %a, %b; br label %join
        join:; %t = add i32 %a, %b; %q = mul i32 %a, %b; %u = add i32 %b, %a";
    check(AvailableExpressions, &function(on_one_arm), "in join: %a + %b | end: 1 computation is");
}

#[test]
fn a_load_stands_for_its_variable_until_a_store() {
    let with = |between| {
        let rest = "%w = mul i32 %v, 2; %z = add i32 %w, 1";
        function(&format!("%x = alloca i32; %v = load i32, ptr %x; {between}; {rest}"))
    };
    check(AvailableExpressions, &with(""), "out entry: x * 2, (x * 2) + 1");
    check(AvailableExpressions, &with("store i32 0, ptr %x"), "out entry: ");
}

#[test]
fn expressions_differ_by_their_operators() {
    let calls = "call i32 @llvm.smin.i32(i32 %a, i32 %b); call i32 @llvm.smax.i32(i32 %a, i32 %b)
        zext i1 %c to i8; zext i1 %c to i16; icmp slt i32 %a, 0; icmp ult i32 %a, 0";
    check(AvailableExpressions, &function(calls), "end: No computation is redundant");
}

#[test]
fn dominators_and_frontiers() {
    check(Dominators, SUM, "dom entry: entry | dom body: entry, test, body");
    check(Dominators, IRREDUCIBLE, "dom left: entry, left | dom exit: entry, right, exit");
    check(Ssa, SUM, "frontier entry:  | frontier test: test | frontier body: test");
    check(Ssa, IRREDUCIBLE, "frontier left: right | frontier right: left");
    check(Ssa, MLIR, "frontier for.i: for.i, entry#2 | end: no stack slot");
}

#[test]
fn the_entry_of_machine_code_can_be_in_a_cycle() {
    let assembly = "\t.text\n\t.globl f\n\t.type f,@function\nf:\n\tdecl %edi\n\tjne f\n\tretq\n";
    check(Ssa, assembly, "frontier f: f");
    check(Dominators, assembly, "dom f: f");
    let refusal = step(&mut open(assembly), Setup::new(Liveness), 0).shown.unwrap_err();
    assert!(refusal.starts_with("Machine code has registers"));
}

#[test]
fn phis_are_placed_where_their_variable_is_live() {
    check(Ssa, SUM, "phis n:  | phis s: test | phis i: test | end: 2 phis for 3 stack slots");
    check(Ssa, IRREDUCIBLE, "phis x: right");
    check(Ssa, SPIRV, "phis x:  | phis y: join");
}

#[test]
fn constants() {
    check(Constants, OPTIMISTIC, "value x: 1 | value c: false | value y: 1 | end: change never");
    check(Constants, SUM, "value i₁: 0 | value %i1: ⊥ | end: No value is constant");
    check(Constants, IRREDUCIBLE, "value v: ⊥ | end: every block may run");
    check(Constants, SPIRV, "value c: true | value r: 3");
}

#[test]
fn what_is_undefined_is_not_a_constant() {
    for formula in ["sdiv i8 1, 0", "sdiv i8 -128, -1", "shl i8 1, 8", "add i8 undef, 1"] {
        check(Constants, &function(&format!("%x = {formula}")), "value x: ⊥");
    }
    check(
        Constants,
        &function("%x = add i8 127, 1; %y = mul i32 %a, 0"),
        "value x: -128 | value y: 0",
    );
}

#[test]
fn constants_decide_structured_branches_and_not_counted_loops() {
    check(Constants, MLIR, "value i: ⊥ | value two: 2 | end: every block may run");
    let branches =
        "func.func @f() -> i32 {; %a = arith.constant 3 : i32; %b = arith.constant 4 : i32
        %c = arith.cmpi slt, %a, %b : i32
        %r = scf.if %c -> i32 {; scf.yield %a : i32; } else {; scf.yield %b : i32; }
        cf.switch %r : i32, [default: ^other, 3: ^three(%b : i32)]
        ^three(%x: i32):; return %x : i32; ^other:; return %a : i32; }";
    check(Constants, branches, "value r: 3 | value x: 4 | end: if.else and other never run");
}

#[test]
fn colouring() {
    check(Colouring, SUM, "neighbours n: s, i | spilled: n | end: With 2 registers, n is spilled");
    check(Colouring, SPIRV, "neighbours x: y | spilled: ");
}

#[test]
fn a_square_takes_two_registers_although_no_variable_is_sure_of_one() {
    let slots = "%p = alloca i8; %q = alloca i8; %r = alloca i8; %s = alloca i8";
    let pair = |[x, y]: [char; 2]| {
        format!("store i8 0, ptr %{x}; store i8 0, ptr %{y}; load i8, ptr %{x}")
    };
    let sides = [['p', 'q'], ['q', 'r'], ['r', 's'], ['s', 'p']].map(pair).join("; ");
    check(Colouring, &function(&format!("{slots}; {sides}")), "neighbours p: q, s | spilled: ");
}

#[test]
fn the_order_changes_the_number_of_steps() {
    let steps = |algorithm| step(&mut open(SUM), Setup::new(algorithm), 0).orders;
    let (post, reverse) = (Order::Postorder, Order::ReversePostorder);
    assert_eq!(steps(Liveness)[..2], [(post, Some(6)), (reverse, Some(8))]);
    assert_eq!(steps(Dominators)[..2], [(reverse, Some(5)), (post, Some(8))]);
}

#[test]
fn a_function_that_lacks_any_one_line_is_stepped_to_an_end() {
    for sample in [SUM, OPTIMISTIC, IRREDUCIBLE, MLIR, SPIRV] {
        let lines = Vec::from_iter(sample.lines().flat_map(|line| line.split("; ")));
        for missing in 0..lines.len() {
            let mut session = open(&[&lines[..missing], &lines[missing + 1..]].concat().join("\n"));
            if session.function().is_none() {
                continue;
            }
            for (algorithm, ..) in Algorithm::ALL {
                let setup = Setup::new(algorithm);
                for number in 0..=step(&mut session, setup, 0).last {
                    let AlgorithmStep { last, shown, .. } = step(&mut session, setup, number);
                    assert!(
                        shown.is_err() || shown.unwrap().conclusion.is_some() == (number == last)
                    );
                }
            }
        }
    }
}
