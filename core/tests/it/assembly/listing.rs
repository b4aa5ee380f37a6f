//! What the filters leave, and what each line knows.

use cutaway_core::formats::Module;
use cutaway_core::formats::assembly::{AssemblyModule, Filters, ListingLine};
use cutaway_core::view::names::Demangler;

/// Each line, demangled, with its function's number and its source lines.
#[track_caller]
fn check(text: &str, expected: &[&str]) {
    let module = AssemblyModule::open(text.replace('|', "\n\t"));
    let demangler = Demangler::of(module.text());
    let describe = |line: &ListingLine| {
        let function = line.function.map_or("-".to_owned(), |index| index.to_string());
        let code = module.renamed(line.span, |symbol| demangler.demangled(symbol));
        let places = line.positions.iter().map(|it| format!(" @{}:{}", it.file, it.line));
        format!("{function} {code}{}", places.collect::<String>())
    };
    assert_eq!(module.listing(Filters::ALL).iter().map(describe).collect::<Vec<_>>(), expected);
}

#[test]
fn debug_tables_go_and_instructions_keep_their_places() {
    check(
        "|.text|.globl _Z1fi\n_Z1fi: # @_Z1fi\n.Lfunc_begin0:|.file 0 \".\" \"a.cpp\" md5 0x1|.file 1 \"/usr\" \"v.h\"\
         |.cfi_startproc\n# %bb.0:|.loc 0 2 3 prologue_end\n.LBB0_1:|movl $_ZN1n1vE, %eax # one\
         |.loc 1 9 9 # /usr/v.h:9:9 @[ a.cpp:4:5 ]|jne .LBB0_1|.loc 0 0 0|retq\n.Lfunc_end0:\
         |.section .debug_info\n.Linfo:|.long .Lfunc_begin0",
        &[
            "- .text",
            "- .globl f(int)",
            "0 f(int):",
            "0 .LBB0_1:",
            "0 movl $n::v, %eax @a.cpp:2",
            "0 jne .LBB0_1 @/usr/v.h:9 @a.cpp:4",
            "0 retq",
        ],
    );
}

#[test]
fn strings_are_neither_cut_nor_demangled() {
    check(
        "|.data\n.L.str:|.asciz \"_Z1fi; a # b\u{a0}\\\" // c\"\np:|.quad .L.str, _Z1fi|.octa 1",
        &[
            "- .data",
            "- .L.str:",
            "- .asciz \"_Z1fi; a # b\u{a0}\\\" // c\"",
            "- p:",
            "- .quad .L.str, f(int)",
            "- .octa 1",
        ],
    );
}

#[test]
fn declarations_of_ptx_stay_whole() {
    check(
        ".target sm_70\n.extern .func (.param .b32 r) vprintf\n(|.param .b64 a\n)\n;\n\
         .global .b8 _$_str[2] = {37, 0};|.section .debug_info|{\n.b8 1|}",
        &[
            "- .target sm_70",
            "- .extern .func (.param .b32 r) vprintf",
            "- (",
            "- .param .b64 a",
            "- )",
            "- ;",
            "- .global .b8 _$_str[2] = {37, 0};",
        ],
    );
}
