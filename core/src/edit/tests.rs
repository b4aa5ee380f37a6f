use super::*;
use crate::formats;

/// Makes the edit with this title, of the first block or operation whose text starts with `what`,
/// and compares what the function's text becomes, whatever its spacing.
#[track_caller]
fn check(text: &str, what: &str, title: &str, expected: &str) {
    let module = formats::open(text.into()).unwrap();
    let function = module.function(0).unwrap();
    let ir = &function.code.ir;
    let starts = |span: Span| span.of(module.text()).starts_with(what);
    let op = ir.pre_order(function.op).skip(1).find(|&op| starts(ir.op_span(op)));
    let edits = op.map(|op| of_op(&*module, &function, op, None)).unwrap_or_else(|| {
        let block = ir.blocks(function.body).find(|&block| starts(ir.block_span(block)));
        of_block(&*module, &function, block.unwrap())
    });
    let edit = edits.iter().find(|edit| edit.title == title).unwrap_or_else(|| panic!("{edits:?}"));
    let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    assert_eq!(words(&edit.apply(text).unwrap()), words(expected));
}

const LLVM: &str = "define i32 @f(i1 %0, ptr %1) {
  %3 = load i32, ptr %1
  %4 = add i32 1, 2
  br i1 %0, label %5, label %6
5:
  br label %6
dead:
  br label %6
6:
  %7 = phi i32 [ 0, %dead ], [ %3, %2 ], [ %4, %5 ]
  ret i32 %7
}";

const MLIR: &str = "func.func @f(%c: i1, %m: memref<f32>, %x: f32) {
  memref.store %x, %m[] : memref<f32>
  cf.cond_br %c, ^a, ^b(%x, %m : f32, memref<f32>)
^a:
  cf.br ^b(%x, %m : f32, memref<f32>)
^b(%y: f32, %n: memref<f32>):
  return
}";

#[test]
fn a_numbered_value_gets_a_name_when_it_moves() {
    let moved = LLVM
        .replace("  %4 = add i32 1, 2\n", "")
        .replace("%3 = load", "%4 = add i32 1, 2 %3 = load");
    check(LLVM, "%4", "Move up", &moved.replace("%4", "%moved1"));
}

#[test]
fn phis_follow_a_split() {
    let after = |text: String, name| text.replace("%3, %2", &format!("%3, %{name}"));
    let block = LLVM.replace("%4 = add", "br label %split1 split1: %4 = add");
    check(LLVM, "%4", "Split the block before it", &after(block, "split1"));
    let edge = LLVM.replace("%5, label %6", "%5, label %edge1 edge1: br label %6");
    check(LLVM, "br i1", "Split the critical edge to %6", &after(edge, "edge1"));
}

#[test]
fn phis_forget_an_erased_block() {
    let expected = LLVM.replace("dead:\n  br label %6", "").replace("[ 0, %dead ], ", "");
    check(LLVM, "dead", "Erase the unreachable block", &expected);
}

#[test]
fn branches_follow_a_blocks_arguments() {
    let less = MLIR.replace("%x, %m : f32, ", "%m : ").replace("%y: f32, ", "");
    check(MLIR, "^b", "Erase the argument %y", &less);
    let more = MLIR.replace("^a:", "^a(%added1: i32):").replace(
        "cf.cond_br %c, ^a",
        "%added1_0 = arith.constant 0 : i32 cf.cond_br %c, ^a(%added1_0 : i32)",
    );
    check(MLIR, "^a", "Add an argument", &more);
}

const GENERIC: &str = r#""func.func"() <{sym_name = "f"}> ({
^entry(%c: i1, %m: memref<f32>, %x: f32):
  "memref.store"(%x, %m) : (f32, memref<f32>) -> ()
  "cf.cond_br"(%c, %x, %x)[^a, ^b] <{operandSegmentSizes = array<i32: 1, 1, 1>}> : (i1, f32, f32) -> ()
^a(%y: f32):
  "func.return"() : () -> ()
^b(%z: f32):
  "func.return"() : () -> ()
}) : () -> ()"#;

#[test]
fn the_generic_form_keeps_its_operands_types_and_sizes_in_step() {
    let with = |changes: &[(&str, &str)]| {
        changes.iter().fold(GENERIC.to_owned(), |text, (old, new)| text.replace(old, new))
    };
    let less = [("%x, %x", "%x"), ("1, 1, 1", "1, 0, 1"), ("f32, f32", "f32"), ("(%y: f32)", "")];
    check(GENERIC, "^a", "Erase the argument %y", &with(&less));
    let more = [
        ("\"cf.cond_br", "%added1_0 = arith.constant 0 : i32 \"cf.cond_br"),
        ("%x, %x", "%x, %added1_0, %x"),
        ("1, 1, 1", "1, 2, 1"),
        ("f32, f32", "f32, i32, f32"),
        ("%y: f32", "%y: f32, %added1: i32"),
    ];
    check(GENERIC, "^a", "Add an argument", &with(&more));
    let marked = [("sym_name", "arg_attrs = [{}, {llvm.noalias}, {}], sym_name")];
    check(GENERIC, "\"memref.store", "Mark %m as not aliasing", &with(&marked));
}

#[test]
fn an_access_offers_to_mark_its_argument() {
    check(LLVM, "%3", "Mark %1 as not aliasing", &LLVM.replace("ptr %1)", "ptr noalias %1)"));
    let marked = MLIR.replace("%m: memref<f32>", "%m: memref<f32> {llvm.noalias}");
    check(MLIR, "memref.store", "Mark %m as not aliasing", &marked);
}

#[test]
fn an_edit_fits_only_its_own_text() {
    let patches = vec![Patch { at: 1, old: "é".into(), new: "e".into() }];
    let edit = Edit { title: String::new(), function: 0, change: Change::Other, patches };
    assert_eq!(
        ["aéb", "abc", "é", ""].map(|text| edit.apply(text)),
        [Some("aeb".into()), None, None, None]
    );
}

/// The text after the operation that starts with `what` is moved before the one that starts with
/// `anchor`, if that is offered.
fn moved(text: &str, what: &str, anchor: &str) -> Option<String> {
    let module = formats::open(text.into()).unwrap();
    let function = module.function(0).unwrap();
    let find = |start: &str| {
        let mut ops = function.code.ir.pre_order(function.op);
        ops.find(|&op| function.code.op_text(op).starts_with(start)).unwrap()
    };
    let edits = of_op(&*module, &function, find(what), Some(find(anchor)));
    edits.iter().find(|edit| edit.title == "Move before the other")?.apply(text)
}

const SIBLINGS: &str = r#"func.func @f(%c: i1, %m: memref<4xi32>, %k: i32, %i: index) {
  scf.if %c {
    %0 = arith.muli %k, %k : i32
    memref.store %0, %m[%i] {note = "%0"} : memref<4xi32>
  } else {
    %0 = arith.muli %i, %i : index
    memref.store %k, %m[%0] {note = "%0"} : memref<4xi32>
    memref.dealloc %m : memref<4xi32>
  }
  return
}"#;

#[test]
fn a_use_stays_on_its_value_in_a_sibling_region() {
    let text = moved(SIBLINGS, "memref.store %k", "memref.store %0").unwrap();
    for kept in [r#"%k, %m[%v0_1] {note = "%0"}"#, "%v0_1 = arith.muli %i", "memref.store %0,"] {
        assert!(text.contains(kept), "{text}");
    }
}

#[test]
fn nothing_is_renamed_without_need() {
    for (what, anchor) in
        [("memref.dealloc", "memref.store %0"), ("memref.store %k", "%0 = arith.muli %i")]
    {
        assert!(!moved(SIBLINGS, what, anchor).unwrap().contains("%v0"));
    }
}

#[test]
fn no_other_value_inherits_the_uses_of_an_erased_one() {
    let less = SIBLINGS.replace("%0 = arith.muli %k, %k : i32", "");
    check(SIBLINGS, "%0", "Erase", &less.replace("store %0", "store %v0_1"));
}

#[test]
fn an_implied_number_is_written_out_before_it_would_change() {
    let text = "define i32 @f() {\n  %1 = add i32 1, 1\n  add i32 2, 2\n  ret i32 %2\n}";
    check(text, "%1", "Erase", "define i32 @f() { %2 = add i32 2, 2 ret i32 %2 }");
    let up = "define i32 @f() { %moved1 = add i32 2, 2 %1 = add i32 1, 1 ret i32 %moved1 }";
    check(text, "add i32 2", "Move up", up);
}

#[test]
fn a_new_phi_comes_before_debug_records() {
    let text =
        "define void @f() {\n  br label %b\nb: ; note\n    #dbg_label(!1, !2)\n  ret void\n}";
    check(text, "b:", "Add an argument", &text.replace("note", "note %added1 = phi i32 [ 0, %0 ]"));
}

#[test]
fn a_sampled_image_stays_in_the_block_of_its_user() {
    let text = "%f = OpFunction %void None %type
        %a = OpLabel
        %both = OpSampledImage %sampled %image %sampler
        %twice = OpFAdd %v2 %uv %uv
        %colour = OpImageSampleImplicitLod %v4 %both %twice
        OpBranch %b
        %b = OpLabel
        OpReturn
        OpFunctionEnd";
    let text = format!("%sampled = OpTypeSampledImage %2d\n{text}");
    let module = formats::open(text.clone().into()).unwrap();
    let function = module.function(0).unwrap();
    let splits =
        |op| of_op(&*module, &function, op, None).iter().any(|it| it.title.starts_with("Split"));
    let offered: Vec<bool> = function.code.ir.children(function.op).map(splits).collect();
    assert_eq!(offered, [true, false, false, true, true]);
    assert_eq!(moved(&text, "%colour", "OpReturn"), None);
    assert!(moved(&text, "%twice", "OpReturn").is_some());
}
