//! The general registers, as far as following an address from one to another needs them.

use super::target::Architecture;

/// A general register. Those that overlap, such as `eax` and `rax`, are the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Register(pub u8);

impl Register {
    pub fn named(name: &str, architecture: Architecture) -> Option<Self> {
        match architecture {
            Architecture::X86 => x86(name),
            Architecture::AArch64 => aarch64(name),
            Architecture::RiscV => risc_v(name),
            _ => None,
        }
    }
}

fn numbered(digits: &str, limit: u8) -> Option<u8> {
    digits.parse().ok().filter(|&number| number < limit)
}

/// Numbered as the machine encodes them.
pub fn x86(name: &str) -> Option<Register> {
    let number = match name {
        "rax" | "eax" | "ax" | "al" | "ah" => 0,
        "rcx" | "ecx" | "cx" | "cl" | "ch" => 1,
        "rdx" | "edx" | "dx" | "dl" | "dh" => 2,
        "rbx" | "ebx" | "bx" | "bl" | "bh" => 3,
        "rsp" | "esp" | "sp" | "spl" => 4,
        "rbp" | "ebp" | "bp" | "bpl" => 5,
        "rsi" | "esi" | "si" | "sil" => 6,
        "rdi" | "edi" | "di" | "dil" => 7,
        _ => numbered(name.strip_prefix('r')?.trim_end_matches(['d', 'w', 'b']), 32)?,
    };
    Some(Register(number))
}

pub fn aarch64(name: &str) -> Option<Register> {
    let number = match name {
        "fp" => 29,
        "lr" => 30,
        "sp" => 31,
        _ => numbered(name.strip_prefix(['x', 'w'])?, 31)?,
    };
    Some(Register(number))
}

pub fn risc_v(name: &str) -> Option<Register> {
    let number = match name.split_at_checked(1)? {
        ("r", "a") => 1,
        ("s", "p") => 2,
        ("f", "p") => 8,
        ("a", digits) => 10 + numbered(digits, 8)?,
        ("t", digits) => numbered(digits, 7).map(|it| if it < 3 { 5 + it } else { 25 + it })?,
        ("s", digits) => numbered(digits, 12).map(|it| if it < 2 { 8 + it } else { 16 + it })?,
        ("x", digits) => numbered(digits, 32)?,
        _ => return None,
    };
    Some(Register(number))
}
