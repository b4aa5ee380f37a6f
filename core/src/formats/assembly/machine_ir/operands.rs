//! The registers and the stack slots that an instruction names.
//!
//! A dump spells out all that an instruction reads and writes. A call's mask is not needed: in valid
//! code, no register is read after a call has clobbered it.

use super::line::tokens;
use crate::formats::TokenKind;
use crate::machine::{Access, AccessKind, Machine, Register, X86Abi};
use crate::text::Span;

/// The machine of a function, where its words tell. They need not, before registers are allocated.
pub fn machine(function: &str) -> Option<Machine> {
    const X86: Machine = Machine::X86 { is_intel: false, abi: X86Abi::SystemV };
    const SIGNS: [(Machine, &[&str]); 4] = [
        (X86, &["$eflags", "$xmm", "$rax", "$eax", "$rdi", "$edi", "$rcx", "$ecx", "$rsp"]),
        (Machine::Aarch64, &["$nzcv", "$wzr", "$xzr", "RET_ReallyLR", "RET undef $lr", "RET $lr"]),
        (Machine::RiscV, &["PseudoRET", "PseudoCALL", "PseudoTAIL"]),
        (Machine::Amdgpu, &["$vgpr", "$sgpr"]),
    ];
    let found = SIGNS.iter().find(|(_, signs)| signs.iter().any(|sign| function.contains(sign)));
    found.map(|&(machine, _)| machine)
}

/// What the instruction at `span` does with virtual registers, and with those of `machine`.
pub fn accesses(text: &str, span: Span, machine: Option<Machine>) -> Vec<Access> {
    let (mut accesses, mut flags) = (Vec::new(), Vec::new());
    let (mut is_result, mut is_in_mask) = (true, false);
    for token in tokens(text, span) {
        let word = token.span.of(text);
        match (token.kind, word) {
            (TokenKind::Opcode, _) => (is_result, flags) = (false, Vec::new()),
            (TokenKind::Keyword, "regmask" | "CustomRegMask" | "liveout") => is_in_mask = true,
            (TokenKind::Keyword, _) => flags.push(word),
            (TokenKind::Punctuation, ">" | ")") => is_in_mask = false,
            (TokenKind::Punctuation, ",") => flags.clear(),
            (TokenKind::Value, _) if !is_in_mask => {
                let (name, sub_register) = word.split_once('.').unwrap_or((word, ""));
                let is_written =
                    is_result || flags.iter().any(|it| ["def", "implicit-def"].contains(it));
                let kind = match (is_written, flags.contains(&"undef")) {
                    (false, true) => continue,
                    (false, false) => AccessKind::Read,
                    (true, false) if !sub_register.is_empty() => AccessKind::MayWrite,
                    (true, _) => AccessKind::Write,
                };
                let registers = match name.strip_prefix('$') {
                    Some(name) => machine.map(|it| it.named_by_llvm(name)).unwrap_or_default(),
                    None => Vec::from_iter(Register::virtual_named(name)),
                };
                if !registers.is_empty() {
                    let (name, span) = (name.to_owned(), Some(token.span));
                    accesses.push(Access { kind, name, span, registers });
                }
            }
            _ => {}
        }
    }
    accesses
}

/// An access to one of a function's stack slots, by the slot's number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SlotAccess {
    /// It reads the slot.
    Load(usize),
    /// It writes the slot.
    Store(usize),
}

impl SlotAccess {
    /// Those of an instruction, which lists them after `::`.
    pub fn all(instruction: &str) -> impl Iterator<Item = Self> {
        let operands = instruction.split_once(" :: ").map_or("", |(_, operands)| operands);
        operands.match_indices(" %stack.").filter_map(move |(at, mark)| {
            let digits = operands[at + mark.len()..].split(|it: char| !it.is_ascii_digit()).next();
            let slot = digits?.parse().ok()?;
            Some(if operands[..at].ends_with("from") {
                Self::Load(slot)
            } else {
                Self::Store(slot)
            })
        })
    }
}

/// How many stack slots a function has, apart from those whose places its caller fixes.
pub fn count_slots(function: &str) -> usize {
    let objects = function.lines().filter_map(|line| line.trim_start().strip_prefix("fi#"));
    objects.filter(|rest| !rest.starts_with('-')).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(instruction: &str, expected: &str) {
        let found = accesses(instruction, Span::new(0, instruction.len()), machine(instruction));
        let described = found.iter().map(|access| {
            let wholes = Vec::from_iter(access.registers.iter().map(|it| it.whole.as_str()));
            format!("{:?} {}", access.kind, wholes.join("+"))
        });
        assert_eq!(Vec::from_iter(described).join(", "), expected);
    }

    #[test]
    fn results_and_implicit_definitions_are_written_and_the_rest_is_read() {
        check(
            "%7:gr64 = nuw SHL64ri %6:gr64(tied-def 0), 2, implicit-def dead $eflags",
            "Write %7, Read %6, Write flags",
        );
        check("MOV64mr %stack.0, 1, $noreg, 0, $noreg, killed $rdi", "Read rdi");
    }

    #[test]
    fn a_part_of_a_register_keeps_the_rest_unless_that_is_undefined() {
        check("%5.sub_32bit:gr64 = COPY %2.sub_8bit:gr32", "MayWrite %5, Read %2");
        check("undef %5.sub_32bit:gr64 = XOR32rr undef %2:gr32, undef %2:gr32", "Write %5");
    }

    #[test]
    fn the_registers_of_a_mask_are_not_read() {
        check("CALL64pcrel32 @g, <regmask $bh $rbx>, implicit $edi", "Read rdi");
        check("BL @g, CustomRegMask($x19,$x20), implicit-def $nzcv", "Write flags");
    }

    #[test]
    fn a_tuple_stands_for_each_of_its_registers() {
        check(
            "$vgpr0_vgpr1 = COPY $sgpr4_sgpr5, implicit $exec_lo",
            "Write v0+v1, Read s4+s5, Read exec",
        );
    }

    #[test]
    fn the_registers_of_another_machine_are_not_followed() {
        check("%0:dpr = COPY $d1", "Write %0");
    }
}
