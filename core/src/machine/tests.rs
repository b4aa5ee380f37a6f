//! Each instruction is written as `[PREFIX ]MNEMONIC<tab>OPERAND; OPERAND`.

use super::reaching::{Effects, Flow, Reached};
use super::*;
use crate::graph::Graph;

const ATT: Machine = Machine::X86 { is_intel: false, abi: X86Abi::SystemV };
const INTEL: Machine = Machine::X86 { is_intel: true, abi: X86Abi::SystemV };

fn instruction(line: &str) -> Instruction<'_> {
    let (head, operands) = line.split_once('\t').unwrap_or((line, ""));
    let written = |text| Written { text, start: 0 };
    let (prefix, mnemonic) = head.split_once(' ').unwrap_or(("", head));
    let operands = operands.split("; ").filter(|it| !it.is_empty()).map(written).collect();
    Instruction { prefix: written(prefix), mnemonic, operands }
}

/// `expected` has the names that are read, an arrow, and those that are written.
fn check(machine: Machine, line: &str, expected: &str) {
    let accesses = machine.semantics(&instruction(line)).expect(line).accesses;
    let names = |is_read| {
        let chosen = accesses.iter().filter(|access| access.kind.is_read() == is_read);
        let name = |access: &Access| match access.kind {
            AccessKind::MayWrite => format!("{}?", access.name),
            _ => access.name.clone(),
        };
        Vec::from_iter(chosen.map(name)).join(" ")
    };
    assert_eq!(format!("{} -> {}", names(true), names(false)).trim(), expected, "{line}");
}

#[test]
fn x86_in_both_syntaxes() {
    check(ATT, "addl\t4(%rdi,%rcx,4); %eax", "%eax %rdi %rcx -> %eax flags");
    check(INTEL, "add\teax; dword ptr [rdi + 4*rcx + 4]", "eax rdi rcx -> eax flags");
    check(ATT, "movl\t%eax; eax(%rip)", "%eax ->");
    check(ATT, "idivl\t8(%rsp)", "%rsp eax edx -> eax edx flags");
    check(INTEL, "mul\tbyte ptr [rsi]", "rsi al -> al ah flags");
    check(ATT, "xorl\t%eax; %eax", "-> %eax flags");
    check(ATT, "shlq\t%cl; %rdx", "%rdx %cl -> %rdx flags?");
    check(ATT, "rep stosq", "rax rdi rcx -> rdi rcx");
    check(ATT, "jbe\t.L1", "CF ZF ->");
    check(ATT, "movsd\t%xmm1; %xmm0", "%xmm0 %xmm1 -> %xmm0");
    check(ATT, "movsd\t(%rdi); %xmm0", "%rdi -> %xmm0");
    check(INTEL, "vaddps\tzmm0 {k1}; zmm1; zmm2", "zmm0 k1 zmm1 zmm2 -> zmm0");
    check(INTEL, "vaddps\tzmm0 {k1} {z}; zmm1; zmm2", "k1 zmm1 zmm2 -> zmm0");
}

#[test]
fn other_targets() {
    check(Machine::Aarch64, "ldp\tx29; x30; [sp]; #16", "sp -> x29 x30 sp");
    check(Machine::Aarch64, "add\tx0; x0; :lo12:x1", "x0 -> x0");
    check(Machine::Aarch64, "mov.s\tv0[1]; wzr", "v0 -> v0");
    check(Machine::RiscV, "lw\ta0; %lo(a1)(a2)", "a2 -> a0");
    check(Machine::RiscV, "sd\tzero; 8(x2)", "x2 ->");
    check(Machine::Ptx, "@!%p1 ld.global.v2.u32\t{%r1, %r2}; [%rd1+8]", "%p1 %rd1 -> %r1? %r2?");
    check(Machine::Ptx, "mov.u32\t%r1; %tid.x", "-> %r1");
    check(Machine::Amdgpu, "v_add_co_u32_e32\tv0; vcc; s[4:5]; -v1", "s[4:5] v1 exec -> v0 vcc");
}

#[test]
fn an_unknown_instruction_claims_nothing() {
    for line in ["aesenc\t%xmm1; %xmm0", "addl\t%eax", "\u{e9}\t%eax", ""] {
        assert_eq!(ATT.semantics(&instruction(line)), None, "{line}");
    }
}

#[test]
fn a_sentence_names_the_condition() {
    let sentence = ATT.semantics(&instruction("cmovll\t%esi; %eax")).unwrap().sentence;
    assert_eq!(sentence, "Copies a value if the comparison gave less, as signed numbers.");
}

#[test]
fn every_implied_register_exists() {
    let tables: [(&table::Table, operand::Naming); 4] = [
        (&x86::TABLE, x86::registers),
        (&aarch64::TABLE, aarch64::registers),
        (&riscv::TABLE, riscv::registers),
        (&amdgpu::TABLE, amdgpu::registers),
    ];
    for (table, naming) in tables {
        for name in table.implied_names() {
            assert!(naming(name).is_some() || ["A", "D"].contains(&name), "{name}");
        }
    }
}

/// Runs a search, and lists what is found as `BLOCK.INDEX`.
fn search(blocks: &[&[&str]], edges: &[(usize, usize)], run: impl Fn(Flow) -> Reached) -> String {
    let effects = |line: &&str| match ATT.semantics(&instruction(line)) {
        Some(semantics) => Effects::Known(semantics.accesses),
        None => Effects::Unknown(ATT.named(&instruction(line))),
    };
    let blocks = Vec::from_iter(blocks.iter().map(|it| it.iter().map(effects).collect()));
    let reached = run(Flow { graph: &Graph::from_edges(blocks.len(), edges), blocks: &blocks });
    let places = reached.instructions.keys().map(|(block, index)| format!("{block}.{index}"));
    Vec::from_iter(reached.includes_entry.then(|| "entry".into()).into_iter().chain(places))
        .join(" ")
}

fn named(name: &str) -> Vec<Register> {
    x86::registers(name).unwrap()
}

#[test]
fn a_value_goes_round_a_loop() {
    let blocks: [&[&str]; 3] =
        [&["xorl\t%eax; %eax"], &["addl\t%edi; %eax", "jne\t.L1"], &["retq"]];
    let edges = [(0, 1), (1, 1), (1, 2)];
    assert_eq!(search(&blocks, &edges, |it| it.definitions((1, 0), &named("eax"))), "0.0 1.0");
    assert_eq!(search(&blocks, &edges, |it| it.definitions((1, 0), &named("edi"))), "entry");
    assert_eq!(search(&blocks, &edges, |it| it.uses((1, 0), &named("eax"))), "1.0 2.0");
}

#[test]
fn a_narrow_write_leaves_the_rest_of_its_register() {
    let block = ["movq\t$1; %rax", "movl\t$2; %eax", "sete\t%al", "incl\t%ecx", "pushq\t%rax"];
    let found = |name| search(&[&block], &[], |it| it.definitions((0, 4), &named(name)));
    assert_eq!([found("rax"), found("al"), found("ah")], ["0.1 0.2", "0.2", "0.1"]);
    assert_eq!([found("CF"), found("ZF")], ["entry", "0.3"]);
}

#[test]
fn a_search_ends_at_a_call_that_clobbers_and_at_what_is_unknown() {
    let block = ["movl\t$1; %ebx", "movl\t$1; %ecx", "callq\tf", "rdrand\t%esi", "nop"];
    let found = |name| search(&[&block], &[], |it| it.definitions((0, 4), &named(name)));
    assert_eq!([found("ebx"), found("ecx"), found("esi")], ["0.0", "0.2", "0.3"]);
}
