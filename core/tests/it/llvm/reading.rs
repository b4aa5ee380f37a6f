//! The reader: every version's syntax, text as people paste it, and faults.

use cutaway_core::facts::{self, Facts};
use cutaway_core::formats::{self, OpenError};
use cutaway_core::text::Lines;
use cutaway_core::view::graph::Line;

use super::{open, random};

fn facts(text: &str) -> Facts {
    facts::of_module(&*open(text))
}

/// Checks each function's blocks, as `name: opcodes -> successors; …`, and then the diagnostics.
#[track_caller]
fn check(text: &str, expected: &[&str]) {
    let (facts, lines) = (facts(text), Lines::new(text));
    let functions = facts.regions.iter().map(|region| {
        let blocks = region.blocks.iter().map(|block| {
            let successors: String = block.succs.iter().map(|each| format!(" ->{each}")).collect();
            block.ops.join(" ") + &successors
        });
        format!("{}: {}", region.name.as_ref().unwrap(), blocks.collect::<Vec<_>>().join("; "))
    });
    let diagnostics = facts.diagnostics.iter().map(|each| {
        let (line, column) = lines.position(each.span.start);
        format!("{line}:{column}: {}: {}", each.severity, each.message)
    });
    assert_eq!(functions.chain(diagnostics).collect::<Vec<_>>(), expected);
}

#[test]
fn typed_pointers_and_unlabelled_blocks() {
    check(
        "%node = type { i32, %node* }
         define i32 @f(%node addrspace(1)*, i32 (i8*, ...)* %printf) {
           getelementptr inbounds %node, %node addrspace(1)* %0, i64 0, i32 0
           %3 = load i32, i32 addrspace(1)* %2
           switch i32 %3, label %6 [ i32 1, label %4
                                     i32 2, label %4 ]
         ; <label>:4
           tail call i32 (i8*, ...) %printf(i8* bitcast ([2 x i8]* @s to i8*), i32 %3) nounwind
           br label %6
           ret i32 %5
         }",
        &["f: getelementptr load switch ->2 ->1 ->1; call br ->2; ret"],
    );
}

#[test]
fn debug_records_and_intrinsics_are_not_operations() {
    check(
        "define void @f(i32 %x) {
             #dbg_value(!DIArgList(i32 %x), !1, !DIExpression(DW_OP_LLVM_arg, 0), !2)
           call void @llvm.dbg.value(metadata i32 %x, metadata !1, metadata !DIExpression()), !dbg !2
           ret void
         }",
        &["f: ret"],
    );
}

#[test]
fn exceptions_and_indirect_jumps() {
    check(
        r#"define { i32 } @"a \22b\22"() prefix { i8 } { i8 1 } personality ptr @p {
           invoke void @g() [ "deopt"(i32 1) ]
               to label %"n 1" unwind label %pad
         "n 1":
           callbr void asm sideeffect "}", "!i"() to label %jump [label %dispatch]
         jump:
           indirectbr ptr blockaddress(@f, %jump), [label %jump, label %pad]
         pad:
           %e = landingpad { ptr, i32 } cleanup
                  catch ptr null
           resume { ptr, i32 } %e
         dispatch:
           %s = catchswitch within none [label %handler] unwind label %pad
         handler:
           %t = catchpad within %s [ptr null, i32 64]
           catchret from %t to label %jump
         }"#,
        &["a \"b\": invoke ->1 ->3; callbr ->2 ->4; indirectbr ->2 ->3; landingpad resume; \
           catchswitch ->3 ->5; catchpad catchret ->2"],
    );
}

#[test]
fn version_22() {
    let text = "define void @f(ptr %p) nocreateundeforpoison memory(read, target_mem0: none) {
        %v = alloca <vscale x 2 x i64>
        call void @llvm.lifetime.start.p0(ptr %v)
        %a = ptrtoaddr ptr %p to i64
        %x = load <2 x float>, ptr %v
        %y = fadd fast <2 x float> %x, splat (float 1.0e+00)
        ret void }";
    check(text, &["f: alloca call ptrtoaddr load fadd ret"]);
    let found = &facts(text).regions[0].deps[1].on[0];
    assert_eq!((found.kind, found.op), ("def", Some(1)));
}

#[test]
fn what_is_not_known_is_kept_flagged_and_feared() {
    let text = "define void @f(ptr novel %p) #0 {\n store i8 0, ptr %p\n %x = frobnicate ptr %p\n load i8, ptr %p\n leap label %end\nend:\n ret void\n}";
    check(
        text,
        &[
            "f: store frobnicate load leap ->1; ret",
            "1:20: warning: `novel` is not an attribute that Cutaway knows, so it promises nothing",
            "1:30: warning: `#0` is not defined here, so nothing is assumed of those attributes",
            "3:7: warning: `frobnicate` is not an instruction that Cutaway knows, so it may read and write anything",
            "5:2: warning: `leap` is not an instruction that Cutaway knows, so it may read and write anything",
        ],
    );
    let found = &facts(text).regions[0].deps[2].on[0];
    assert_eq!((found.kind, found.op), ("clobber", Some(1)));
}

#[test]
fn fields_of_a_type_that_is_not_defined_may_overlap() {
    let text = "define void @f(ptr %p) {
        %q = getelementptr %struct.gone, ptr %p, i32 0, i32 1
        store i32 0, ptr %q
        load i32, ptr %p
        ret void }";
    assert_eq!(facts(text).regions[0].deps[1].on[0].kind, "clobber");
}

#[test]
fn a_fault_costs_one_instruction() {
    check(
        "define void @f() {\n %a = add i32 1,\n %b = load i32 %a\n store i32 %c, ptr null\n br label %nowhere\n}",
        &[
            "f: add load store br ->1; ",
            "2:17: error: expected a value before the end of the line",
            "3:16: error: expected `,`, found `%a`",
            "4:12: error: `%c` is not defined in this function",
            "5:11: error: there is no block `%nowhere` in this function",
        ],
    );
    check(
        "define void @f() {\n %a = add i32 1, 1\n %a = add i32 1, 1\ndefine void @g() {\n ret void\n}",
        &[
            "f: add add",
            "g: ret",
            "1:13: error: this function's body has no closing `}`",
            "3:2: error: `%a` is defined twice",
            "3:2: error: this block does not end in a terminator, such as `br` or `ret`",
        ],
    );
}

#[test]
fn entities_may_share_a_line() {
    let text = "@g = constant i32 0 declare void @h() #0 attributes #0 = { memory(none) } !0 = !{} \
        define void @a() { call void @h() #dbg_value(i32 0, !0, !0, !0) load i32, ptr @g ret void } \
        $c = comdat any module asm \"define\" define void @b() { ret void, !\\31st\\20note !0 }";
    check(text, &["a: call load ret", "b: ret"]);
    assert_eq!(facts(text).regions[0].deps.len(), 1, "the call touches no memory");
}

#[test]
fn an_entity_may_take_several_lines() {
    check(
        "/* define void @old() {\n ret void\n} */\n@t\n= global [2 x ptr] [\n ptr @f,\n ptr\n \
         getelementptr (i8, ptr @t, i64 1)\n]\ndeclare void\n @g(\n i32)\n\
         define\ninternal\nfastcc\nvoid\n@f()\n{\n ret void\n}",
        &["f: ret"],
    );
}

#[test]
fn code_that_is_passed_over_is_reported_once() {
    let after_f =
        |text, said| check(&format!("define void @f() {{ ret void }}\n{text}"), &["f: ret", said]);
    after_f(
        "Define void @g() {\n %x = add i32 1, 1\n ret void\n}",
        "2:1: error: expected `define`, found `Define`; this function is left out",
    );
    after_f(
        "\u{200b}define void @g()\n{ ret void }",
        "2:1: error: expected `define`, found the invisible character U+200B; this function is left out",
    );
    after_f(
        "define void g() {\n call void @f()\n ret void\n}",
        "2:1: error: expected a name and parameters, as in `@f()`; this function is left out",
    );
    after_f(
        "declar void @g()",
        "2:1: warning: expected `declare`, found `declar`; this line is left out",
    );
    after_f(
        "Instruction does not dominate all uses!\n  %x = add i32 1, 1\n  ret i32 %x",
        "3:3: warning: this code is outside any function, and is left out",
    );
    for definition in [
        "@g internal global i32 0",
        "g = global i32 0",
        "%t = typ { i32 }",
        "atributes #0 = { cold }",
        "target datalayot = \"e\"",
        "!0 !{}",
    ] {
        after_f(
            definition,
            "2:1: warning: this looks like a definition but is none, and is left out",
        );
    }
    after_f(
        "func.func @g() {\n return\n}",
        "2:1: error: expected `define`, found `func.func`; this function is left out",
    );
    after_f("/* to do", "2:1: error: this comment has no closing `*/`");
}

#[test]
fn a_hash_starts_no_comment() {
    check(
        "define void @f() {\n # store i8 0, ptr null\n ret void\n}",
        &["f:  ret", "2:2: error: expected an instruction, found `#`"],
    );
}

#[test]
fn other_inputs_are_named() {
    check(
        "int main() {}",
        &[
            "1:1: error: no function was found: this is not LLVM IR, MLIR, SPIR-V or assembly that Cutaway knows",
        ],
    );
    assert_eq!(formats::open(b"BC\xc0\xde".to_vec()).err(), Some(OpenError::Bitcode));
    assert_eq!(cutaway_core::analyze(b"\xff\xfed\0").err(), Some(OpenError::NotText(0)));
    assert_eq!(formats::open(b"; a\rb".to_vec()).err(), Some(OpenError::CarriageReturns));
}

#[test]
fn saving_and_pasting_change_nothing() {
    let clean = random::module(0..10);
    let log = format!(
        "[1/2] clang -c a.c\na.c:1: warning: \"define x {{\ndefine a macro first\ncall to foo(int) inlined\n\
         *** IR Dump After GVNPass on f ***\n{clean}1 warning.\n\tcall\tfoo@PLT\n\tret\n%0:gr32 = COPY $edi\n"
    );
    let expected = facts(&clean);
    assert!(expected.diagnostics.is_empty() && expected.regions.len() == 10);
    for variant in [
        clean.replace('\n', "\r\n"),
        format!("\u{feff}{clean}"),
        format!(
            "{clean}; Preheader:\nentry:\n  br label %loop\n\n; Loop:\nloop:\n  br label %loop\n"
        ),
        clean.replace("define", "\u{feff}define"),
        format!("Why is this slow?\n```llvm\n{clean}```\n"),
        clean.replace(' ', "\t"),
        clean.trim_end().to_owned(),
        clean.replace("  ", "\u{a0}\u{a0}"),
        clean.replace("define", "\x1b[1;32mdefine\x1b[0m"),
        clean.replace('\n', "\n    "),
        log,
    ] {
        assert!(facts(&variant) == expected, "{:?}…", &variant[..60]);
    }
}

#[test]
fn each_module_of_a_bundle_has_its_own_attributes() {
    let module = |memory| {
        format!(
            "source_filename = \"k\"\ndeclare void @g() #0\nattributes #0 = {{ memory({memory}) }}
             define void @f(ptr %p) {{\n call void @g()\n load i8, ptr %p\n ret void }}\n"
        )
    };
    let regions = facts(&(module("read") + &module("write"))).regions;
    assert_eq!(
        regions.iter().map(|region| region.deps[1].on[0].kind).collect::<Vec<_>>(),
        ["non_func_local", "clobber"]
    );
}

#[test]
fn deep_nesting_is_an_error_on_a_small_stack() {
    let deep =
        |open: &str, inside, close: &str| open.repeat(50_000) + inside + &close.repeat(50_000);
    let chain = |line: fn(usize) -> String| (0..50_000).map(line).collect::<String>();
    let cases = [
        (String::new(), format!("alloca {}", deep("[1 x ", "i8", "]"))),
        (
            String::new(),
            format!("load i8, ptr {}", deep("getelementptr (i8, ptr ", "null", ", i64 1)")),
        ),
        (chain(|n| format!("%t{n} = type {{ %t{} }}\n", n + 1)), "alloca %t0".to_owned()),
        (chain(|n| format!("@a{n} = alias i8, ptr @a{}\n", n + 1)), "load i8, ptr @a0".to_owned()),
    ];
    let read = move || {
        for (definitions, instruction) in cases {
            let facts =
                facts(&format!("{definitions}define void @f() {{\n{instruction}\nret void\n}}"));
            assert_eq!(facts.diagnostics[0].message, "this is nested more than 128 levels deep");
        }
    };
    std::thread::Builder::new().stack_size(1 << 20).spawn(read).unwrap().join().unwrap();
}

#[test]
fn debug_information_gives_places_and_names() {
    let module = open(
        r#"define void @f(ptr %0, i1 %c) {
           %2 = alloca i32
             #dbg_value(ptr %0, !5, !DIExpression(), !3)
             #dbg_assign(i1 poison, !6, !DIExpression(), !9, ptr %2, !DIExpression(), !3)
           call void @g(), !dbg !4
           br i1 %c, label %a, label %b, !prof !7
         a: ret void
         b: ret void }
         !1 = !DIFile(filename: "a.c", directory: "/")
         !2 = distinct !DISubprogram(name: "f", file: !1, spFlags: DISPFlagDefinition | DISPFlagOptimized)
         !3 = !DILocation(line: 9, column: 2, scope: !2)
         !4 = !DILocation(line: 4, scope: !2, inlinedAt: !3)
         !5 = !DILocalVariable(name: "out", arg: 1, scope: !2)
         !6 = !DILocalVariable(name: "sum", scope: !2)
         !7 = !{!"branch_weights", !"expected", i32 1, i32 2000}"#,
    );
    let function = module.function(0).unwrap();
    let (notes, code) = (module.notes(&function), &function.code);
    let (call, callee) = &notes.calls[0];
    let places: Vec<_> =
        notes.positions[call].iter().map(|at| (&*at.file, at.line, at.column)).collect();
    assert_eq!((callee.as_str(), places), ("g", vec![("a.c", 4, 0), ("a.c", 9, 2)]));
    let named = [&notes.variables, &notes.addresses].map(|names| {
        names
            .iter()
            .map(|(&value, name)| format!("{} {name}", code.value_name(value)))
            .collect::<Vec<_>>()
    });
    assert_eq!(named, [["%0 out"], ["%2 sum"]]);
    assert_eq!(
        notes.likely.iter().map(|&edge| code.block_name(code.ir.target(edge))).collect::<Vec<_>>(),
        ["b"]
    );
}

#[test]
fn rows_leave_out_attributes_alignment_and_metadata() {
    let row = |instruction: &str| {
        let module = open(&format!("define void @f(ptr %p) {{\n{instruction}\n}}"));
        let function = module.function(0).unwrap();
        let ir = &function.code.ir;
        let op = ir.terminator(ir.entry(function.body).unwrap()).unwrap();
        Line::tidy(&*module, ir.op_span(op), false).text().to_owned()
    };
    assert_eq!(
        row("%x = load volatile i32, ptr %p, align 4, !tbaa !{}, !dbg !7"),
        "%x = load volatile i32, ptr %p"
    );
    assert_eq!(
        row("tail call fastcc void @g(ptr noundef align 8 dereferenceable(8) %p) #3"),
        "call void @g(ptr %p)"
    );
    assert_eq!(
        row("%q = getelementptr inbounds nuw i8, ptr %p, i64 4"),
        "%q = getelementptr i8, ptr %p, i64 4"
    );
    assert_eq!(row("%x = add nsw i32 1, 2"), "%x = add nsw i32 1, 2");
}
