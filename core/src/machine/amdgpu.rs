//! AMD's GPUs, from GCN to RDNA and CDNA.
//!
//! As in LLVM, an instruction that writes a vector register counts as replacing it, although the
//! lanes that `exec` has turned off keep their values.

use std::sync::LazyLock;

use super::operand::numbered;
use super::table::{Convention, Role, Table, implied};
use super::{AccessKind, Instruction, Register, Semantics, Written};

pub(super) static TABLE: LazyLock<Table> =
    LazyLock::new(|| Table::read(include_str!("tables/amdgpu.txt")));

const LOW: u8 = 0b01;
const HIGH: u8 = 0b10;

/// Above `v39`, a call preserves every other run of eight.
pub(super) const CONVENTION: Convention = Convention {
    naming: registers,
    arguments: "v0-31 s0-15",
    results: "v0-31",
    clobbered: "s4-29 vcc scc v0-39 v48-55 v64-71 v80-87 v96-103 v112-119 v128-135 v144-151 \
        v160-167 v176-183 v192-199 v208-215 v224-231 v240-247 a0-31",
    preserved: "",
};

/// How a mnemonic ends that names its encoding.
const ENCODINGS: [&str; 4] = ["_dpp", "_sdwa", "_e32", "_e64"];

pub(super) fn semantics(instruction: &Instruction) -> Option<Semantics> {
    let (mnemonic, operands) = (instruction.mnemonic, &instruction.operands[..]);
    if let Some(halves) = dual(instruction) {
        let [first, second] = halves.map(|(mnemonic, operands)| single(&mnemonic, &operands));
        let accesses = [first?.accesses, second?.accesses].concat();
        return Some(Semantics {
            sentence: "Does two vector operations at once.".into(),
            accesses,
        });
    }
    single(mnemonic, operands)
}

/// The two halves of `v_dual_mov_b32 v0, 0 :: v_dual_add_f32 v1, v2, v3`.
fn dual<'a>(instruction: &Instruction<'a>) -> Option<[(String, Vec<Written<'a>>); 2]> {
    let operands = &instruction.operands;
    let place = operands.iter().position(|operand| operand.text.contains(" :: "))?;
    let Written { text, start } = operands[place];
    let (last, rest) = text.split_once(" :: ")?;
    let (mnemonic, first) = rest.split_once(' ')?;
    let first = Written { text: first, start: start + text.len() - first.len() };
    let halves = [
        (instruction.mnemonic, [&operands[..place], &[Written { text: last, start }]].concat()),
        (mnemonic, [&[first], &operands[place + 1..]].concat()),
    ];
    Some(halves.map(|(mnemonic, operands)| (mnemonic.replace("_dual", ""), operands)))
}

fn single(mnemonic: &str, operands: &[Written]) -> Option<Semantics> {
    let stem = ENCODINGS.iter().fold(mnemonic, |stem, it| stem.strip_suffix(it).unwrap_or(stem));
    let (row, mut roles) = TABLE.find(stem, operands.len())?;
    let has = |modifier| operands.last().is_some_and(|it| it.text.contains(modifier));
    if stem.starts_with("buffer_atomic") && (has(" glc") || has(" sc0") || has("_RETURN")) {
        roles[0] = Role::Update;
    }
    // These leave some lanes, or some bits of each lane, as they were.
    let is_partial = mnemonic.ends_with("_dpp")
        || has("UNUSED_PRESERVE")
        || (stem.contains("_d16") && !stem.contains("store") && !stem.contains("write"));
    if is_partial && roles.first() == Some(&Role::Write) {
        roles[0] = Role::Update;
    }

    let mut accesses = Vec::new();
    for (operand, role) in operands.iter().zip(roles) {
        for mention in operand.mentions(registers) {
            accesses.extend(role.accesses(&mention));
        }
    }
    accesses.extend(row.implied_accesses(registers));
    if !stem.starts_with("s_") && !matches!(stem, "v_readlane_b32" | "v_writelane_b32") {
        accesses.extend(implied(AccessKind::Read, "exec", registers));
    }
    Some(row.finish(accesses, &CONVENTION))
}

pub(super) fn registers(name: &str) -> Option<Vec<Register>> {
    let (whole, parts) = match name {
        "vcc" | "exec" => (name, LOW | HIGH),
        "vcc_lo" | "exec_lo" => (name.trim_end_matches("_lo"), LOW),
        "vcc_hi" | "exec_hi" => (name.trim_end_matches("_hi"), HIGH),
        "scc" | "m0" => (name, Register::ALL),
        _ => {
            return match name.split_once('.') {
                Some((name, "l")) => numbered_registers(name, LOW),
                Some((name, "h")) => numbered_registers(name, HIGH),
                _ => numbered_registers(name, LOW | HIGH),
            };
        }
    };
    Some(vec![Register::new(whole, parts)])
}

/// `v3`, or a range such as `s[4:7]`.
fn numbered_registers(name: &str, parts: u8) -> Option<Vec<Register>> {
    let bank = ["s", "v", "a", "ttmp"].into_iter().find(|bank| name.starts_with(bank))?;
    let number = |digits| numbered(digits, "", 1024);
    let rest = &name[bank.len()..];
    let (first, last) = match rest.strip_prefix('[') {
        Some(range) => range.strip_suffix(']')?.split_once(':')?,
        None => (rest, rest),
    };
    let numbers = Some(number(first)?..=number(last)?).filter(|it| (1..=32).contains(&it.len()))?;
    Some(numbers.map(|number| Register::new(format!("{bank}{number}"), parts)).collect())
}
