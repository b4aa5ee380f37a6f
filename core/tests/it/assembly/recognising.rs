//! Which texts are taken for assembly, as people paste them.

use cutaway_core::analyze;
use cutaway_core::formats::assembly::{AssemblyModule, Filters};
use cutaway_core::formats::{self, Format, Module};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::graphs;

const SAMPLES: [&str; 7] = [
    include_str!("../../../../static/examples/search.s"),
    "f:\n\ttest edi, edi\n\tje .L2\n\tmov eax, DWORD PTR [rsi]\n.L2:\n\tret\n",
    "_f: ; @f\n\tcbz w0, LBB0_2\n\tadd w0, w0, #1 ; =1\nLBB0_2:\n\tret\n",
    "f:\n\tbeqz a0, .LBB0_2\n\taddi a0, a0, 1\n.LBB0_2:\n\tret\n",
    ".version 7.0\n.target sm_70\n.visible .entry f()\n{\n\t@%p1 bra $L__BB0_2;\n\tmov.u32 %r1, 1;\n$L__BB0_2:\n\tret;\n}\n",
    "0000000000000000 <f>:\n   0:\t74 02 \tje 4 <f+0x4>\n   2:\t31 c0 \txor %eax,%eax\n   4:\tc3 \tret\n",
    "# Machine code for function f: IsSSA\n\nbb.0:\n  successors: %bb.1, %bb.2\n  JCC_1 %bb.2, 4\nbb.1:\nbb.2:\n  RET 0\n# End machine code for function f.\n",
];

fn each_line(text: &str, change: impl Fn(usize, &str) -> String) -> String {
    (1..).zip(text.lines()).map(|(number, line)| change(number, line) + "\n").collect()
}

#[test]
fn decoration_and_a_log_change_nothing() {
    for clean in SAMPLES {
        assert!(graphs(clean)[0].matches("; ").count() >= 2, "{clean}");
        for decorated in [
            format!("```asm\n{clean}```\n"),
            format!("\u{feff}{}", clean.replace('\n', "\r\n").trim_end()),
            format!("$ cc -O2 -S a.c -o -\n{clean}$ exit\n"),
            format!("Here is what I get:\n\n{clean}\nThanks for looking\n"),
            each_line(clean, |_, line| format!("\x1b[32m{line}\x1b[m")),
            each_line(clean, |_, line| format!("    {line}  ")),
            clean.replace('\t', "    "),
            clean.replace('\t', "\u{a0}\u{a0}"),
        ] {
            assert_eq!(graphs(&decorated), graphs(clean), "{decorated}");
        }
    }
}

#[test]
fn mangled_text_has_its_cause_named() {
    let clean = SAMPLES[0];
    for (text, cause) in [
        (each_line(clean, |number, line| format!("{number:6}\t{line}")), "line numbers"),
        (each_line(clean, |number, line| format!("{number}:{line}")), "line numbers"),
        (each_line(clean, |_, line| format!("+{line}")), "a diff"),
        (each_line(clean, |_, line| format!("> {line}")), "a quotation"),
        (serde_json::to_string(clean).unwrap(), "written as `\\n`"),
    ] {
        let said = analyze(text.as_str()).unwrap().diagnostics;
        assert!(said.len() == 1 && said[0].message.contains(cause), "{said:?} of\n{text}");
    }
}

#[test]
fn programs_and_logs_that_quote_assembly_are_not_taken_for_it() {
    for text in [
        "void f(void) {\n  __asm {\n    mov eax, 1\n    add eax, ebx\n    ret\n  }\n}\n",
        "global_asm!(r#\"\n.globl f\nf:\n  mov eax, 1\n  ret\n\"#);\n",
        "struct s v = {\n  .text = 1,\n  .data = 2,\n  .byte = 3,\n};\n",
        "int f(int a0, int a1)\n{\nagain:\n  return a0, a1;\n}\n",
        "a.s:3:2: error: invalid instruction\n  movx %eax, %ebx\n  ^~~~\nmake: *** [a.o] Error 1\n",
        "all:\n\tcc -c a.c\n\tcc -o a a.o\nclean:\n\trm a\n",
        "clang -c a.s -Wa,--noexecstack -Wl,-z,now\n",
        "module asm \".text\"\nmodule asm \"f: ret\"\ndeclare void @f()\n",
        "entry:\n  %a0 = add i32 %x1, %w2\n  ret i32 %a0\n",
        "  10: 48 89 e5\n  13: 90 90 90\n",
    ] {
        assert_ne!(formats::open(text.into()).unwrap().format(), Format::Assembly, "{text}");
    }
}

proptest! {
    #![proptest_config(Config { cases: 1500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn damaged_text_is_read_without_a_panic(
        sample in 0..SAMPLES.len(),
        edits in prop::collection::vec((any::<usize>(), 0..12usize, "[\n\t \":;#/*{}<>.,=@\\\\é0L]{0,3}"), 1..5),
    ) {
        let mut text = SAMPLES[sample].to_owned();
        for (at, length, new) in edits {
            let start = text.floor_char_boundary(at % (text.len() + 1));
            text.replace_range(start..text.floor_char_boundary(start + length), &new);
        }
        _ = analyze(text.as_str());
        let module = AssemblyModule::open(text);
        for line in module.listing(Filters { comments: false, directives: false, labels: false }) {
            prop_assert!(module.text().get(line.span.range()).is_some());
            module.tokens(line.span);
        }
        for function in (0..module.symbols().len()).filter_map(|index| module.function(index)) {
            module.notes(&function);
        }
    }
}
