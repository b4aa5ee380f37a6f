//! PTX. Its registers are virtual, and a call preserves all of them.

use std::sync::LazyLock;

use super::table::{Convention, Role, Table};
use super::{AccessKind, Instruction, Register, Semantics};

pub(super) static TABLE: LazyLock<Table> =
    LazyLock::new(|| Table::read(include_str!("tables/ptx.txt")));

const CONVENTION: Convention =
    Convention { naming: registers, arguments: "", results: "", clobbered: "", preserved: "" };

/// How the names of the registers start that the hardware sets, and that end in a number.
const SPECIAL: [&str; 4] = ["%clock", "%envreg", "%pm", "%reserved_smem"];

pub(super) fn semantics(instruction: &Instruction) -> Option<Semantics> {
    // The table has a mnemonic by its first parts: `ld.param` stands for `ld.param.u64`.
    let mnemonic = instruction.mnemonic;
    let ends = mnemonic.match_indices('.').map(|(end, _)| end).chain([mnemonic.len()]);
    let count = instruction.operands.len();
    let (row, roles) = ends.rev().find_map(|end| TABLE.find(&mnemonic[..end], count))?;

    let guards = instruction.prefix.mentions(registers).into_iter();
    let mut accesses = Vec::from_iter(guards.map(|guard| guard.access(AccessKind::Read)));
    let is_guarded = !instruction.prefix.text.is_empty();
    for (operand, role) in instruction.operands.iter().zip(roles) {
        let role = match role {
            _ if operand.text.starts_with('[') => Role::Read,
            Role::Write if is_guarded => Role::MayWrite,
            role => role,
        };
        for mention in operand.mentions(registers) {
            accesses.extend(role.accesses(&mention));
        }
    }
    Some(row.finish(accesses, &CONVENTION))
}

pub(super) fn registers(name: &str) -> Option<Vec<Register>> {
    let is_numbered = name.starts_with('%') && name.ends_with(|it: char| it.is_ascii_digit());
    let is_virtual = is_numbered && !SPECIAL.iter().any(|special| name.starts_with(special));
    (is_virtual || name == "%SP" || name == "%SPL")
        .then(|| vec![Register::new(name, Register::ALL)])
}
