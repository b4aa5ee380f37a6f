use std::fmt::Write;

use super::*;
use crate::ir::meaning::Traits;
use crate::ir::{Condition, Op, Value};

/// An operation as `results=name(operands)->edges{regions}`, with `?` if it was only inferred.
fn sketch(code: &Code, op: Op, out: &mut String) {
    let ir = &code.ir;
    let names = |values: &mut dyn Iterator<Item = Value>| {
        values.map(|value| code.value_name(value)).collect::<Vec<_>>().join(",")
    };
    let list = |values: &mut dyn Iterator<Item = Value>| match names(values) {
        none if none.is_empty() => none,
        some => format!("({some})"),
    };
    if !ir.results(op).is_empty() {
        write!(out, "{}=", names(&mut ir.results(op).iter().copied())).unwrap();
    }
    let mark = if code.meaning.traits[op].contains(Traits::INFERRED) { "?" } else { "" };
    write!(out, "{}{mark}{}", ir.op_name(op), list(&mut ir.operands(op))).unwrap();
    for &edge in ir.edges(op) {
        let when = match ir.condition(edge) {
            Condition::Always => String::new(),
            Condition::Case(constant) => constant.of(&code.text).to_owned(),
            other => format!("{other:?}"),
        };
        let passed = list(&mut ir.edge_arguments(edge));
        write!(out, " {when}->{}{passed}", code.block_name(ir.target(edge))).unwrap();
    }
    for &region in ir.regions(op) {
        out.push('{');
        for block in ir.blocks(region) {
            let arguments = list(&mut ir.arguments(block).iter().copied());
            write!(out, "^{}{arguments}", code.block_name(block)).unwrap();
            for op in ir.ops(block) {
                out.push(' ');
                sketch(code, op, out);
            }
        }
        out.push('}');
    }
}

fn diagnostics(module: &MlirModule) -> Vec<(String, String)> {
    let functions: Vec<_> = (0..).map_while(|index| module.function(index)).collect();
    let inside = functions.iter().flat_map(|function| &function.code.diagnostics);
    let all = module.diagnostics().iter().chain(inside);
    all.map(|each| (each.span.of(module.text()).to_owned(), each.message.clone())).collect()
}

/// Reads `text` without a complaint, and compares the operations of its module.
#[track_caller]
fn check(text: &str, expected: &str) {
    let module = MlirModule::open(text.to_owned());
    assert_eq!(diagnostics(&module), []);
    let mut out = String::new();
    let outline = module.outline().unwrap();
    sketch(&outline.code, outline.roots[0], &mut out);
    assert_eq!(out, format!("builtin.module{{^ {expected}}}"));
}

#[track_caller]
fn check_functions(text: &str, expected: &[&str]) {
    assert!(is_mlir(text));
    let module = MlirModule::open(text.to_owned());
    let names: Vec<&str> = module.symbols().iter().map(|symbol| symbol.name.as_str()).collect();
    assert_eq!(names, expected);
    assert!((0..names.len()).all(|index| module.function(index).is_some()));
}

#[test]
fn the_generic_form_shares_operands_among_edges() {
    check(
        r#""t.f"() ({ ^a(%c: i1, %x: i32, %y: i32):
            "cf.cond_br"(%c, %x, %y)[^b, ^b] <{operandSegmentSizes = array<i32: 1, 1, 1>}> : (i1, i32, i32) -> ()
          ^b(%z: i32):
            "cf.switch"(%z, %x, %y)[^b, ^b] <{case_operand_segments = array<i32: 1>, case_values = dense<-7> : vector<1xi32>, operandSegmentSizes = array<i32: 1, 1, 1>}> : (i32, i32, i32) -> ()
        }, {}) : () -> ()"#,
        "t.f{^a(%c,%x,%y) cf.cond_br(%c) True->b(%x) False->b(%y)\
         ^b(%z) cf.switch(%z) Default->b(%x) -7->b(%y)}{}",
    );
}

#[test]
fn custom_branches_pass_values() {
    check(
        "func.func @f(%x: i32) {
           cf.switch %x : i32, [
             default: ^a(%x : i32),
             -1: ^b
           ]
         ^a(%y: i32): llvm.invoke @g(%y) to ^b unwind ^b : (i32) -> ()
         ^b: return }",
        "func.func{^(%x) cf.switch(%x) Default->a(%x) -1->b\
         ^a(%y) llvm.invoke(%y) Return->b Unwind->b^b func.return}",
    );
}

#[test]
fn known_operations_get_their_implicit_arguments_and_terminators() {
    check(
        "func.func @f(%n: index, %c: i1) {
           %r:2 = scf.for %i = %n to %n step %n
               iter_args(%a = %c, %b = %c) -> (i1, i1) { scf.yield %b, %a : i1, i1 } {unroll}
           scf.if %r#1 {} else { affine.parallel (%j, %k) = (0, %n) to (4, 4) {} }
           scf.forall (%t) in (%n) {}
           return
         }",
        "func.func{^(%n,%c) %r#0,%r#1=scf.for(%n,%n,%n,%c,%c){^(%i,%a,%b) scf.yield(%b,%a)} \
         scf.if(%r#1){^ scf.yield}{^ affine.parallel(%n){^(%j,%k) affine.yield} scf.yield} \
         scf.forall(%n){^(%t) scf.forall.in_parallel{^}} func.return}",
    );
}

#[test]
fn unknown_dialects_are_read_by_their_looks() {
    check(
        "hw.module @m(in %clock : i1, out q : i1) {
           sv.if %late { sv.finish }
           %late = comb.xor bin %clock, %clock {sv.name} : i1
           %w = hlo.while(%i = %late) : tensor<i1>
             cond { hlo.return %i : tensor<i1> } do { hlo.return %i : tensor<i1> }
           %d = flow.reshape %w : tensor<?xf32>{%late} -> tensor<1xf32>
         }",
        "hw.module?{^(%clock) sv.if?(%late){^ sv.finish?} %late=comb.xor?(%clock,%clock) \
         %w=hlo.while?(%late){^(%i) hlo.return?(%i)}{^(%i) hlo.return?(%i)} %d=flow.reshape?(%w,%late)}",
    );
}

#[test]
fn attributes_are_no_regions() {
    check(
        "#set = affine_set<(d0) : (d0 >= 0, d0 <= 9)>
         !t = tensor<2xf32>
         func.func private @g(%unused: !t {llvm.noalias})
         func.func @f(%t: !t) attributes {llvm.emit_c_interface} {
           %r = linalg.map { arith.negf } ins(%t : !t) outs(%t : !t) loc(#here)
           return
         }
         #here = loc(\"a.py\":1:2)
         {-# dialect_resources: { builtin: { blob: \"0x00\" } } #-}",
        "func.func func.func{^(%t) %r=linalg.map(%t,%t)\
         {^body(%in0) %v0=arith.negf(%in0) linalg.yield(%v0)} func.return}",
    );
}

#[test]
fn a_named_linalg_operation_implies_its_region() {
    check(
        "!bytes = memref<4x4xi8>
         func.func @f(%a: !bytes, %c: memref<4x4xi32>) {
           linalg.matmul ins(%a, %c : !bytes, memref<4x4xi32>) outs(%c : memref<4x4xi32>)
           linalg.unheard_of ins(%a : !bytes) outs(%a : !bytes)
           return
         }",
        "func.func{^(%a,%c) linalg.matmul(%a,%c,%c){^body(%in0,%in1,%out) %v0=arith.extsi(%in0) \
         %v1=arith.muli(%v0,%in1) %v2=arith.addi(%out,%v1) linalg.yield(%v2)} \
         linalg.unheard_of(%a,%a) func.return}",
    );
}

#[test]
fn a_body_ends_at_its_own_brace() {
    let next = "\nfunc.func @g() { return }";
    let tricky = "func.func @f() { // }\n t.op {a = \"}\\\"}\"} / return }";
    check_functions(&format!("{tricky}{next}"), &["f", "g"]);
    let half_typed = "func.func @f() {\n t.op {a = \n 1\n %x = t.op\n return }";
    check_functions(&format!("module {{ {half_typed}{next} }}"), &["f", "g"]);
}

#[test]
fn functions_are_found_inside_whatever_holds_definitions() {
    check_functions(
        "hal.executable @e { hal.variant @v { builtin.module { tt.func @\"a b\"() { tt.return } } } }
         gpu.module @k { gpu.func @f() kernel { gpu.return } }
         func.func @f() { return }
         util.initializer { util.return }",
        &["a b", "f", "f (2)", "util.initializer"],
    );
    check_functions("%x = arith.constant 1 : i32\nfunc.func @f() { return }", &["module", "f"]);
}

#[test]
fn a_log_of_pass_dumps_is_a_list_of_parts() {
    let log = "$ mlir-opt a.mlir --cse --mlir-print-ir-after-all
// -----// IR Dump After CSE (cse) //----- //
func.func @f() {
  return
}
a.mlir:3:4: remark: done
// -----
func.func @f() { return }
";
    check_functions(log, &["f · After CSE (cse)", "f"]);
    check_functions(
        &format!("\u{feff}{}", log.replace('\n', "\r\n")),
        &["f · After CSE (cse)", "f"],
    );
}

#[test]
fn llvm_ir_is_not_taken_for_it() {
    assert!(!is_mlir("%struct.a = type { i32 }\ndefine void @f() {\n  ret void\n}"));
    assert!(!is_mlir("entry:\n  br label %for.cond\nfor.cond:\n  %x = add i32 1, 2"));
}

#[test]
fn mistakes_are_reported_where_they_are_and_the_rest_is_read() {
    let module = MlirModule::open(
        "func.func @f(%a: i32) {
           %x = call @g(%a, %gone
           %y = arith.addi %a, %a : i32
           cf.br ^nowhere"
            .to_owned(),
    );
    let expected = [
        ("(", "this `(` is never closed"),
        ("^nowhere", "this region has no block `^nowhere`"),
        ("{", "this `{` is never closed"),
        ("%gone", "nothing in sight defines `%gone`"),
    ];
    assert_eq!(diagnostics(&module), expected.map(|(at, what)| (at.into(), what.into())));
    let function = module.function(0).unwrap();
    assert_eq!(function.code.ir.children(function.op).count(), 3);
}

/// Checks what is said of some lines between a load and a store, and that both are still found.
#[track_caller]
fn check_mistake(lines: &str, at: &str, said: &str) {
    let module = MlirModule::open(format!(
        "func.func @f(%m: memref<f32>) {{\n  %x = memref.load %m[] : memref<f32>\n  {lines}\n  \
         memref.store %x, %m[] : memref<f32>\n  return\n}}"
    ));
    assert_eq!(diagnostics(&module), [(at.into(), said.into())]);
    let function = module.function(0).unwrap();
    let ir = &function.code.ir;
    let names: Vec<_> = ir.children(function.op).map(|op| ir.op_name(op)).collect();
    assert!(names[0] == "memref.load" && names.ends_with(&["memref.store", "func.return"]));
}

#[test]
fn a_mistake_does_not_take_the_next_operation_with_it() {
    check_mistake("memref.dealloc %m : memref<f32", "<", "this `<` is never closed");
    check_mistake("call @g(%m) : (memref<f32) -> ()", "<", "this `<` is never closed");
    check_mistake("\"t.op\"(%m) : (memref<f32) -> ()", "<", "this `<` is never closed");
    check_mistake("t.op {a = 1", "{", "this `{` is never closed");
    check_mistake("memref.dealloc %m :", ":", "expected more after `:`");
    check_mistake("\"t.op\"() : () -> tensor<f32", "<", "this `<` is never closed");
    check_mistake("\"t.op\"() : () ->", "->", "expected a type after `->`");
    check_mistake("t.op \"text", "\"text", "this string is never closed");
}

#[test]
fn a_faulty_line_is_not_lost_in_the_operation_above() {
    check_mistake(
        "{doc = \"a\"} ins(%m : memref<f32>)",
        "{",
        "`{` starts no operation, so this line is read as more of the `memref.load` above",
    );
    check_mistake("dealloc %m", "dealloc %m", "expected an operation, found `dealloc`");
    check_mistake("    %x, %m[]", "%x, %m[]", "expected an operation, found `%x`");
    check_mistake(
        "; t.op",
        "; t.op",
        "expected an operation, found `;`; a comment starts with `//`",
    );
    check_mistake(
        "\u{2060}t.op",
        "\u{2060}",
        "expected an operation, found the invisible character U+2060",
    );
    check_mistake(
        "t.op\n  dealloc %m",
        "dealloc",
        "`dealloc` starts no operation, so this line is read as more of the `t.op` above",
    );
}

#[test]
fn lines_may_break_anywhere_and_operations_may_share_one() {
    check(
        "func.func @f(%m: memref<f32>, %c: i1)
         -> f32
         {
         %x =
         memref.load %m[]
         : memref<f32>
         memref.store
           %x, %m[] :
         memref<f32> t.op %y = call @g() : () -> f32
         scf.if %c
         {
         }
         else
         {
         }
         return %x : f32
         }",
        "func.func{^(%m,%c) %x=memref.load(%m) memref.store(%x,%m) t.op? %y=func.call \
         scf.if(%c){^ scf.yield}{^ scf.yield} func.return(%x)}",
    );
}

#[test]
fn deep_nesting_and_huge_groups_are_refused() {
    let deep = MlirModule::open("scf.execute_region {".repeat(100_000));
    assert!(diagnostics(&deep).iter().any(|each| each.1.contains("nested more than 200 deep")));
    let wide = MlirModule::open("%x:4000000000 = t.many".to_owned());
    assert_eq!(diagnostics(&wide)[0].0, "%x");
}

#[test]
fn notes_follow_location_aliases_through_call_sites() {
    let module = MlirModule::open(
        r#"func.func @f() { call @g() : () -> () loc(#site)
           return }
           #inner = loc("lib.py":7:3)
           #site = loc(callsite(#inner at "main.py":20:1))"#
            .to_owned(),
    );
    let notes = module.notes(&module.function(0).unwrap());
    let (call, callee) = &notes.calls[0];
    let places: Vec<_> = notes.positions[call].iter().map(|at| (&*at.file, at.line)).collect();
    assert_eq!((callee.as_str(), places), ("g", vec![("lib.py", 7), ("main.py", 20)]));
}

#[test]
fn attributes_and_locations_are_details() {
    let text = r#"%x = t.op %y {a = 1} : memref<4xf32> loc("f":1:1)"#;
    let shown = tokens::of(text, Span::new(0, text.len())).into_iter().filter(|each| !each.detail);
    assert_eq!(shown.map(|each| each.span.of(text)).collect::<String>(), "%x=t.op%y:memref<4xf32>");
}
