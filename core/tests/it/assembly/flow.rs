//! What compilers here do not write: other compilers' habits, and assembly by hand.

use super::graphs;

/// In `text`, `|` starts an indented line.
#[track_caller]
fn check(text: &str, expected: &[&str]) {
    assert_eq!(graphs(&text.replace('|', "\n\t")), expected);
}

#[test]
fn compiler_explorer_s_listing_has_demangled_labels_and_no_directives() {
    check(
        "f(int, int):|test edi, edi|je .L2|jmp g(char const*)\n.L2:|ret\ng(char const*):|mov eax, 1|ret",
        &["f(int, int): f(int, int) je 2 1; jmp; .L2 ret", "g(char const*): g(char const*) ret"],
    );
}

#[test]
fn labels_by_hand_are_places_in_their_function() {
    check(
        ".globl f\nf:|jmp check\nagain:|call g\ncheck:|dec %ecx|jnz again|ret\ng:|xor %eax, %eax|ret",
        &["f: f jmp 2; again call 2; check jnz 1 3; ret", "g: g ret"],
    );
}

#[test]
fn numbered_labels_are_found_by_direction() {
    check(
        "f:\n1:|decl %eax; jnz 1b; jmp 1f|nop\n1:|rep ret",
        &["f: f 1; 1 jnz 1 2; jmp 4; nop 4; 1 ret"],
    );
}

#[test]
fn instructions_need_no_label() {
    check(".L3:|addq $4, %rdi|cmpq %rdi, %rax|jne .L3|ret", &["(unnamed): .L3 jne 0 1; ret"]);
    check("|add w0, w0, w1|ret", &["(unnamed): ret"]);
}

#[test]
fn gcc_for_aarch64_has_no_dot_in_conditions_and_counts_tables_from_an_anchor() {
    check(
        "f:|cmp w0, 1|bhi .L1|adrp x1, .L4|add x1, x1, :lo12:.L4|ldrb w1, [x1,w0,uxtw]|adr x2, .Lrtx4\
         |add x1, x2, w1, sxtb #2|br x1\n.Lrtx4:|.section .rodata\n.L4:|.byte (.L3 - .Lrtx4) / 4\
         |.byte (.L1 - .Lrtx4) / 4|.text\n.L3:|bic w0, w0, w2|mov x16, x3|br x16\n.L1:|ret",
        &["f: f bhi 3 1; br 2 3; .L3 br; .L1 ret"],
    );
}

#[test]
fn a_table_s_address_is_followed_through_the_stack() {
    check(
        "f:|leaq .L8(%rip), %rax|movq %rax, 8(%rsp)|leaq .L9(%rip), %rax|jmp *(%rax,%rdi,8)\n\
         .L1:|movq 8(%rsp), %rax|jmp *(%rax,%rsi,8)\n.L2:|movq (%rdx), %rax|jmp *%rax\
         |.section .rodata\n.L8:|.quad .L2\n.L9:|.quad .L1",
        &["f: f jmp 1; .L1 jmp 2; .L2 jmp"],
    );
}

#[test]
fn a_call_returns_unless_the_module_shows_otherwise() {
    let with = |callee: &str, rest: &str| {
        graphs(&format!("f:\n\ttestl %edi, %edi\n\tje .L1\n\tcall {callee}\n.L1:\n\tret\n{rest}"))
            .remove(0)
    };
    let (returns, stops) = ("f: f je 2 1; call 2; .L1 ret", "f: f je 2 1; call; .L1 ret");
    assert_eq!(with("g", ""), returns);
    assert_eq!(with("abort@PLT", ""), stops);
    assert_eq!(with("g", "g:\n\tud2"), stops);
    assert_eq!(with("g", "h:\n\tpushq %rax\n\tcall g"), stops);
    assert_eq!(with("g", "h:\n\tcall g\n\tcall g"), returns);
}

#[test]
fn a_guarded_instruction_of_ptx_may_go_on() {
    check(
        ".visible .entry k(\n.param .u32 n\n)\n.maxntid 64\n{|@!%p1 ret;\n$L__BB0_1:|call.uni (r),|g,|(|a|);|@%p2 bra $L__BB0_1;|ret;\n}",
        &["k: ret 1; $L__BB0_1 bra 1 2; ret"],
    );
}

#[test]
fn an_unknown_target_gets_no_edges_and_a_warning() {
    let text = "\t.text\n\t.globl f\nf:\n\tcmp r0, #0\n\tbeq .LBB0_2\n\tadd r0, r0, r1\n.LBB0_2:\n\tbx lr\n";
    assert_eq!(graphs(text), ["f: f add; .LBB0_2 bx"]);
    assert!(cutaway_core::analyze(text).unwrap().diagnostics[0].message.contains("not known"));
}

#[test]
fn a_disassembly_loses_its_padding_and_its_unlinked_jumps_lead_nowhere() {
    check(
        "0000000000000000 <f>:| 0:\t85 ff \ttest %edi,%edi| 2:\t74 06 \tje a <f+0xa>\
         | 4:\te9 00 00 00 00 \tjmp 9 <f+0x9>| 9:\t90 \tnop| a:\tc3 \tret| b:\tcc \tint3",
        &["f: f je 2 1; jmp; ret"],
    );
}
