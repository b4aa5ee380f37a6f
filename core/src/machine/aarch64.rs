//! AArch64, with Neon and the common part of SVE.
//!
//! A vector register has two parts, since a call preserves only the low 64 bits of some.

use std::sync::LazyLock;

use super::operand::numbered;
use super::table::{Convention, Role, Table};
use super::{AccessKind, Instruction, Register, Semantics, Written};

pub(super) static TABLE: LazyLock<Table> =
    LazyLock::new(|| Table::read(include_str!("tables/aarch64.txt")));

const LOW: u8 = 0b01;
const HIGH: u8 = 0b10;

pub(super) const CONVENTION: Convention = Convention {
    naming: registers,
    // `x8` points to where a large result goes.
    arguments: "x0-8 v0-7",
    results: "x0-1 v0-3",
    clobbered: "x0-18 x30 v0-7 HIGH8-15 v16-31 p0-15 flags",
    preserved: "x19-29 d8-15",
};

pub(super) fn semantics(instruction: &Instruction) -> Option<Semantics> {
    let operands = &instruction.operands;
    let mnemonic = instruction.mnemonic.to_ascii_lowercase();
    // Apple writes a vector's shape on the mnemonic: `add.4s`.
    let stem = || TABLE.find(mnemonic.split_once('.')?.0, operands.len());
    let (row, mut roles) = TABLE.find(&mnemonic, operands.len()).or_else(stem)?;
    // With a constant, the vector forms of `orr` and `bic` work in place.
    if matches!(mnemonic.get(..3), Some("orr" | "bic"))
        && operands.get(1)?.mentions(registers).is_empty()
        && !operands[1].text.ends_with("zr")
    {
        roles[0] = Role::Update;
    }
    let merges = operands.iter().any(|operand| operand.text.ends_with("/m"));

    let mut accesses = Vec::new();
    for (place, (operand, role)) in operands.iter().zip(roles).enumerate() {
        let mut mentions = operand.mentions(registers);
        if operand.text.starts_with('[') {
            accesses.extend(mentions.iter().map(|it| it.access(AccessKind::Read)));
            let is_indexed = operand.text.ends_with('!') || place + 1 < operands.len();
            let base = mentions.first().filter(|_| is_indexed);
            accesses.extend(base.map(|base| base.access(AccessKind::Write)));
            continue;
        }
        if let [first, last] = &mut mentions[..]
            && operand.text.contains('-')
        {
            first.registers.extend(between(&first.registers[0], &last.registers[0]));
        }
        let role = match role {
            Role::Write if merges || is_lane(*operand) => Role::Update,
            role => role,
        };
        for mut access in mentions.iter().flat_map(|mention| role.accesses(mention)) {
            // Writing a scalar clears the rest of its vector register.
            if access.kind == AccessKind::Write {
                access.registers.iter_mut().for_each(|register| register.parts = Register::ALL);
            }
            accesses.push(access);
        }
    }
    accesses.extend(row.implied_accesses(registers));
    Some(row.finish(accesses, &CONVENTION))
}

fn is_lane(operand: Written) -> bool {
    operand.text.ends_with(']')
}

/// The vector registers inside a range, such as `{v0.4s - v3.4s}`.
fn between(first: &Register, last: &Register) -> Vec<Register> {
    let [from, to] = [first, last].map(|it| numbered(&it.whole, "v", 32).unwrap_or(0));
    (from + 1..to).map(|number| Register::new(format!("v{number}"), first.parts)).collect()
}

pub(super) fn registers(name: &str) -> Option<Vec<Register>> {
    let (name, shape) = name.split_once('.').unwrap_or((name, ""));
    let is_shape = shape.trim_start_matches(|it: char| it.is_ascii_digit()).len() <= 1;
    let is_half = ["8b", "4h", "2s", "1d"].contains(&shape);
    let banks = [
        ("x", 31, "x", Register::ALL),
        ("w", 31, "x", Register::ALL),
        ("v", 32, "v", if is_half { LOW } else { LOW | HIGH }),
        ("q", 32, "v", LOW | HIGH),
        ("z", 32, "v", LOW | HIGH),
        ("d", 32, "v", LOW),
        ("s", 32, "v", LOW),
        ("h", 32, "v", LOW),
        ("b", 32, "v", LOW),
        ("HIGH", 32, "v", HIGH),
        ("p", 16, "p", Register::ALL),
    ];
    let register = match name {
        _ if !is_shape => return None,
        "sp" | "wsp" => Register::new("sp", Register::ALL),
        "fp" => Register::new("x29", Register::ALL),
        "lr" => Register::new("x30", Register::ALL),
        "flags" => Register::new("flags", Register::ALL),
        _ => banks.into_iter().find_map(|(prefix, count, bank, parts)| {
            Some(Register::new(format!("{bank}{}", numbered(name, prefix, count)?), parts))
        })?,
    };
    Some(vec![register])
}
