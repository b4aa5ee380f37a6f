//! Memory dependences across regions and around loops. A line's comment names it (`// a`) and says
//! what it depends on (`// b: def a, clobber b, entry`).

use super::MlirModule;
use crate::analysis::memdep::{Dependence, MemoryDependence};
use crate::analysis::{Body, Cfg, flatten, verify};
use crate::formats::Module;
use crate::text::Lines;

#[track_caller]
fn check(body: &str) {
    check_module(format!(
        "func.func @f(%A: memref<64xf32>, %M: memref<8x8xf32> {{llvm.noalias}}, \
         %D: memref<?x?xf32> {{llvm.noalias}}, %n: index, %c: i1, %x: f32) {{
           %c0 = arith.constant 0 : index
           %c1 = arith.constant 1 : index
           {body}
           return
         }}"
    ));
}

/// Checks the last function of a whole file.
#[track_caller]
fn check_module(text: String) {
    let module = MlirModule::open(text.clone());
    let function = module.function(module.symbols().len() - 1).unwrap();
    assert_eq!((&function.code.diagnostics[..], &verify(&function)[..]), (&[][..], &[][..]));
    let flat = flatten(&function);
    let (ir, lines) = (&flat.code.ir, Lines::new(&text));
    let comment = |op| {
        let line = lines.span(lines.position(ir.op_span(op).start).0).unwrap().of(&text);
        line.split_once("// ").map_or("?", |parts| parts.1.trim())
    };
    let name = |op| comment(op).split(':').next().unwrap();
    let cfg = Cfg::new(ir, flat.body);
    let mut analysis = MemoryDependence::default();
    let mut checked = 0;
    for op in cfg.blocks().iter().flat_map(|&block| ir.ops(block)) {
        let Some((_, expected)) = comment(op).split_once(": ") else { continue };
        let answer = analysis.on(Body::new(ir, &flat.code.meaning, &cfg)).of(op);
        let describe = |dependence| match dependence {
            Dependence::Def(op) => format!("def {}", name(op)),
            Dependence::Clobber(op) => format!("clobber {}", name(op)),
            Dependence::NonFuncLocal => "entry".to_owned(),
            other => format!("{other:?}"),
        };
        let mut found: Vec<_> =
            answer.findings.iter().map(|each| describe(each.dependence)).collect();
        found.sort();
        assert_eq!(found.join(", "), expected, "{}", flat.code.op_text(op));
        checked += 1;
    }
    assert!(checked > 0);
}

#[test]
fn arms_of_a_conditional() {
    check(
        "memref.store %x, %A[%c0] : memref<64xf32> // a
         scf.if %c {
           memref.store %x, %A[%c1] : memref<64xf32> // other
           %0 = memref.load %A[%c0] : memref<64xf32> // in: def a
         } else {
           memref.store %x, %A[%n] : memref<64xf32> // b
         }
         %1 = memref.load %A[%c0] : memref<64xf32> // after: clobber b, def in",
    );
}

#[test]
fn the_iteration_just_before_is_exact() {
    check(
        "affine.for %i = 1 to 64 {
           %0 = affine.load %A[%i - 1] : memref<64xf32> // l: def s, entry
           affine.store %0, %A[%i] : memref<64xf32> // s
         }",
    );
}

#[test]
fn earlier_iterations_may_clobber() {
    check(
        "scf.for %i = %c0 to %n step %c1 {
           %c3 = arith.constant 3 : index
           %j = arith.addi %i, %c3 : index
           %0 = memref.load %A[%i] : memref<64xf32> // l: clobber s, entry
           memref.store %x, %A[%j] : memref<64xf32> // s
         }",
    );
}

#[test]
fn an_update_in_place_carries_nothing() {
    check(
        "affine.for %i = 0 to 8 {
           affine.for %j = 0 to 8 {
             %0 = affine.load %M[%i, %j] : memref<8x8xf32> // l: entry
             affine.store %x, %M[%i, %j] : memref<8x8xf32> // s: def l
           }
         }",
    );
}

#[test]
fn a_reduction_reads_its_start_or_its_last_sum() {
    check(
        "scf.for %i = %c0 to %n step %c1 {
           memref.store %x, %D[%i, %n] : memref<?x?xf32> // start
           scf.for %k = %c0 to %n step %c1 {
             %0 = memref.load %D[%i, %n] : memref<?x?xf32> // l: def start, def sum
             memref.store %x, %D[%i, %n] : memref<?x?xf32> // sum
             memref.store %x, %A[%k] : memref<64xf32> // other
           }
         }",
    );
}

#[test]
fn a_store_before_a_loop_is_only_some_iterations_own() {
    check(
        "affine.store %x, %A[3] : memref<64xf32> // near
         affine.store %x, %A[40] : memref<64xf32> // far
         affine.for %i = 0 to 8 {
           %0 = affine.load %A[%i] : memref<64xf32> // l: clobber near
         }",
    );
}

#[test]
fn views_are_seen_through() {
    check(
        "%row = memref.subview %M[2, 0] [1, 8] [1, 1] : memref<8x8xf32> to memref<8xf32, strided<[1], offset: 16>>
         %flat = memref.collapse_shape %M [[0, 1]] : memref<8x8xf32> into memref<64xf32>
         memref.store %x, %row[%c1] : memref<8xf32, strided<[1], offset: 16>> // s
         affine.store %x, %M[1, 1] : memref<8x8xf32> // other
         %0 = affine.load %flat[17] : memref<64xf32> // l: def s
         %1 = affine.vector_load %M[2, 4] : memref<8x8xf32>, vector<4xf32> // beside: entry
         linalg.fill ins(%x : f32) outs(%row : memref<8xf32, strided<[1], offset: 16>>) // fill
         %2 = affine.load %M[2, 7] : memref<8x8xf32> // in: clobber fill
         %3 = affine.load %M[3, 0] : memref<8x8xf32> // out: entry",
    );
}

#[test]
fn a_masked_write_defines_nothing_for_sure() {
    check(
        "%v = vector.broadcast %x : f32 to vector<4xf32>
         vector.transfer_write %v, %A[%n] : vector<4xf32>, memref<64xf32> // partial
         %0 = memref.load %A[%n] : memref<64xf32> // a: clobber partial
         vector.transfer_write %v, %A[%n] {in_bounds = [true]} : vector<4xf32>, memref<64xf32> // whole
         %1 = vector.load %A[%n] : memref<64xf32>, vector<4xf32> // b: def whole",
    );
}

#[test]
fn a_buffer_is_safe_from_calls_until_it_escapes() {
    check(
        "%b = memref.alloc() : memref<4xf32> // alloc
         memref.store %x, %b[%c1] : memref<4xf32> // s: def alloc
         call @g(%A) : (memref<64xf32>) -> ()
         %0 = memref.load %b[%c1] : memref<4xf32> // a: def s
         call @h(%b) : (memref<4xf32>) -> () // h
         %1 = memref.load %b[%c1] : memref<4xf32> // b: clobber h",
    );
}

#[test]
fn buffers_that_a_loop_swaps() {
    check(
        "%p = memref.alloc() : memref<f32> // p
         %q = memref.alloc() : memref<f32> // q
         %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%a = %p, %b = %q) -> (memref<f32>, memref<f32>) {
           %0 = memref.load %a[] : memref<f32> // l: def s, entry
           memref.store %x, %b[] : memref<f32> // s
           scf.yield %b, %a : memref<f32>, memref<f32>
         }",
    );
}

#[test]
fn an_unknown_operation_may_do_anything_around_its_regions() {
    check(
        "memref.store %x, %A[%c0] : memref<64xf32> // s
         my.repeat { // repeat
           %0 = memref.load %A[%c0] : memref<64xf32> // l: clobber repeat
         }",
    );
}

#[test]
fn fields_of_an_llvm_struct() {
    check(
        "%one = llvm.mlir.constant(1 : i64) : i64
         %p = llvm.alloca %one x !llvm.struct<(i8, array<2 x f32>)> : (i64) -> !llvm.ptr
         %a = llvm.getelementptr %p[0, 1, %one] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.struct<(i8, array<2 x f32>)>
         %b = llvm.getelementptr %p[8] : (!llvm.ptr) -> !llvm.ptr, i8
         llvm.store %x, %a : f32, !llvm.ptr // s
         llvm.store %x, %p : f32, !llvm.ptr // other
         %0 = llvm.load %b : !llvm.ptr -> f32 // l: def s",
    );
}

#[test]
fn a_linalg_operation_touches_its_memrefs_once() {
    check(
        "linalg.fill ins(%x : f32) outs(%M : memref<8x8xf32>) // fill
         linalg.matmul ins(%D, %D : memref<?x?xf32>, memref<?x?xf32>) outs(%M : memref<8x8xf32>) // product: clobber fill
         %0 = memref.load %M[%c0, %c0] : memref<8x8xf32> // l: clobber product",
    );
}

#[test]
fn types_and_scopes_tell_accesses_apart() {
    let root = r#"#llvm.tbaa_root<id = "C">"#;
    let [int, float] = ["int", "float"].map(|name| {
        let ty = format!(r#"<id = "{name}", members = {{<{root}, 0>}}>"#);
        format!("tbaa = [#llvm.tbaa_tag<base_type = {ty}, access_type = {ty}, offset = 0>]")
    });
    let scope = "[#llvm.alias_scope<id = distinct[1]<>, domain = <id = distinct[0]<>>>]";
    check(&format!(
        "%p, %q = call @two() : () -> (!llvm.ptr, !llvm.ptr)
         llvm.store %x, %p {{{int}}} : f32, !llvm.ptr // a
         llvm.store %x, %q {{{float}}} : f32, !llvm.ptr
         llvm.store %x, %q {{noalias_scopes = {scope}}} : f32, !llvm.ptr // b
         %0 = llvm.load %p {{alias_scopes = {scope}, {int}}} : !llvm.ptr -> f32 // l: def a
         %1 = llvm.load %q {{{int}}} : !llvm.ptr -> f32 // m: def b"
    ));
}

#[test]
fn a_buffer_can_escape_through_a_loops_argument() {
    check(
        "%b = memref.alloc() : memref<f32>
         %o = memref.alloc() : memref<f32>
         %r = scf.for %i = %c0 to %n step %c1 iter_args(%a = %b) -> memref<f32> {
           func.call @keep(%a) : (memref<f32>) -> ()
           scf.yield %o : memref<f32>
         }
         memref.store %x, %b[] : memref<f32>
         call @later() : () -> () // later
         %0 = memref.load %b[] : memref<f32> // l: clobber later",
    );
}

#[test]
fn an_operation_that_is_not_listed_may_write_the_memref_that_it_takes() {
    check(
        r#"memref.store %x, %A[%c0] : memref<64xf32>
         "memref.from_a_later_version"(%A) : (memref<64xf32>) -> () // new
         %0 = memref.load %A[%c0] : memref<64xf32> // l: clobber new"#,
    );
}

#[test]
fn a_weak_alias_may_become_any_global() {
    for (linkage, answer) in [("external", "def own"), ("weak", "clobber other")] {
        check_module(format!(
            "llvm.mlir.alias {linkage} @name : i32 {{
               %0 = llvm.mlir.addressof @first : !llvm.ptr
               llvm.return %0 : !llvm.ptr
             }}
             llvm.func @f(%x: i32) {{
               %name = llvm.mlir.addressof @name : !llvm.ptr
               %second = llvm.mlir.addressof @second : !llvm.ptr
               llvm.store %x, %second : i32, !llvm.ptr // own
               llvm.store %x, %name : i32, !llvm.ptr // other
               %0 = llvm.load %second : !llvm.ptr -> i32 // l: {answer}
               llvm.return
             }}"
        ));
    }
}

#[test]
fn spirv_variables_overlap_as_they_are_declared() {
    for (first, second, operands, answer) in [
        ("bind(0, 0)", "bind(0, 1)", "", "def own"),
        ("bind(0, 0) {aliased}", "bind(0, 1)", "", "def own"),
        ("bind(0, 0) {aliased}", "bind(0, 1) {aliased}", "", "clobber other"),
        ("bind(2, 1)", "{binding = 1 : i32, descriptor_set = 2 : i32}", "", "clobber other"),
        ("{coherent}", "", "", "clobber own"),
        ("{volatile}", "", "", "Unknown"),
        ("", "", r#"["Volatile|Aligned", 4]"#, "Unknown"),
    ] {
        let ty = "!spirv.ptr<f32, StorageBuffer>";
        check_module(format!(
            r#"spirv.module Logical GLSL450 {{
                 spirv.GlobalVariable @a {first} : {ty}
                 spirv.GlobalVariable @b {second} : {ty}
                 spirv.func @f(%x: f32) "None" {{
                   %a = spirv.mlir.addressof @a : {ty}
                   %b = spirv.mlir.addressof @b : {ty}
                   spirv.Store "StorageBuffer" %a, %x : f32 // own
                   spirv.Store "StorageBuffer" %b, %x : f32 // other
                   %0 = spirv.Load "StorageBuffer" %a {operands} : f32 // l: {answer}
                   spirv.Return
                 }}
               }}"#
        ));
    }
}
