//! RISC-V. The vector registers are left out.

use std::sync::LazyLock;

use super::operand::numbered;
use super::table::{Convention, Role, Table};
use super::{Instruction, Register, Semantics};

pub(super) static TABLE: LazyLock<Table> =
    LazyLock::new(|| Table::read(include_str!("tables/riscv.txt")));

pub(super) const CONVENTION: Convention = Convention {
    naming: registers,
    arguments: "a0-7 fa0-7",
    results: "a0-1 fa0-1",
    clobbered: "ra t0-6 a0-7 ft0-11 fa0-7",
    preserved: "s0-11 fs0-11",
};

/// The names of `x0` to `x31`. The first is always zero, so it holds no value to follow.
const INTEGER: [&str; 32] = [
    "", "ra", "sp", "gp", "tp", "t0", "t1", "t2", "s0", "s1", "a0", "a1", "a2", "a3", "a4", "a5",
    "a6", "a7", "s2", "s3", "s4", "s5", "s6", "s7", "s8", "s9", "s10", "s11", "t3", "t4", "t5",
    "t6",
];

/// The names of `f0` to `f31`.
const FLOATING: [&str; 32] = [
    "ft0", "ft1", "ft2", "ft3", "ft4", "ft5", "ft6", "ft7", "fs0", "fs1", "fa0", "fa1", "fa2",
    "fa3", "fa4", "fa5", "fa6", "fa7", "fs2", "fs3", "fs4", "fs5", "fs6", "fs7", "fs8", "fs9",
    "fs10", "fs11", "ft8", "ft9", "ft10", "ft11",
];

pub(super) fn semantics(instruction: &Instruction) -> Option<Semantics> {
    let operands = &instruction.operands;
    // `objdump` writes the return as the jump that it is.
    let is_return = instruction.mnemonic == "jr" && operands.first()?.text == "ra";
    let (row, roles) = match is_return {
        true => TABLE.find("ret", 0)?,
        false => TABLE.find(instruction.mnemonic, operands.len())?,
    };
    let mut accesses = Vec::new();
    for (operand, role) in operands.iter().zip(roles) {
        let role = if operand.text.contains('(') { Role::Read } else { role };
        for mention in operand.mentions(registers) {
            accesses.extend(role.accesses(&mention));
        }
    }
    accesses.extend(row.implied_accesses(registers));
    Some(row.finish(accesses, &CONVENTION))
}

pub(super) fn registers(name: &str) -> Option<Vec<Register>> {
    let by_number =
        |prefix, names: &[&'static str]| Some(names[numbered(name, prefix, 32)? as usize]);
    let whole = match name {
        "fp" => "s0",
        _ if INTEGER.contains(&name) || FLOATING.contains(&name) => name,
        _ => by_number("x", &INTEGER).or_else(|| by_number("f", &FLOATING))?,
    };
    (!whole.is_empty()).then(|| vec![Register::new(whole, Register::ALL)])
}
