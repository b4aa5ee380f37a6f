//! x86-64, in AT&T's syntax and in Intel's.
//!
//! A general register has four parts: its two low bytes, the rest of its low half, and its high
//! half. A vector register has three: `xmm`, and what `ymm` and `zmm` each add. The flags have
//! three: carry, overflow, and those that describe the result.

use std::sync::LazyLock;

use super::operand::{Mention, numbered};
use super::table::{Convention, Role, Row, Table, implied};
use super::{Access, AccessKind, Instruction, Register, Semantics, Written, X86Abi};

pub(super) static TABLE: LazyLock<Table> =
    LazyLock::new(|| Table::read(include_str!("tables/x86.txt")));

const LOW_BYTE: u8 = 0b0001;
const HIGH_BYTE: u8 = 0b0010;
const WORD: u8 = 0b0011;
const DOUBLE_WORD: u8 = 0b0111;
const QUAD_WORD: u8 = 0b1111;

const SYSTEM_V: Convention = Convention {
    naming: registers,
    // A variadic callee is told in `al` how many vector registers it is given.
    arguments: "rdi rsi rdx rcx r8 r9 al zmm0-7",
    results: "rax rdx zmm0-1",
    clobbered: "rax rcx rdx rsi rdi r8-11 zmm0-31 k0-7 flags",
    preserved: "rbx rbp r12-15",
};

const WINDOWS: Convention = Convention {
    naming: registers,
    arguments: "rcx rdx r8 r9 xmm0-3",
    results: "rax zmm0",
    clobbered: "rax rcx rdx r8-11 zmm0-5 zmm16-31 k0-7 flags",
    preserved: "rbx rbp rsi rdi r12-15 xmm6-15",
};

const I386: Convention = Convention {
    naming: registers,
    arguments: "",
    results: "eax edx",
    clobbered: "rax rcx rdx zmm0-7 k0-7 flags",
    preserved: "ebx ebp esi edi",
};

pub(super) fn convention(abi: X86Abi) -> &'static Convention {
    match abi {
        X86Abi::SystemV => &SYSTEM_V,
        X86Abi::Windows => &WINDOWS,
        X86Abi::I386 => &I386,
    }
}

pub(super) fn semantics(
    instruction: &Instruction,
    is_intel: bool,
    abi: X86Abi,
) -> Option<Semantics> {
    // A rounding mode, such as `{rn-sae}`, is written as if it were an operand.
    let mut operands = instruction.operands.clone();
    operands.retain(|operand| !operand.text.starts_with('{'));
    if !is_intel {
        operands.reverse();
    }
    let mnemonic = instruction.mnemonic.to_ascii_lowercase();
    let Form { row, mut roles, suffix, is_avx } = Form::of(&mnemonic, &operands, is_intel)?;
    let plain = Vec::from_iter(operands.iter().map(|&it| plain_register(it, is_intel)));

    let is_scalar_move = ["movss", "movsd", "movsh"].contains(&mnemonic.as_str());
    if is_scalar_move && matches!(plain[..], [Some(_), Some(_)]) {
        roles[0] = Role::Update;
    }
    let is_masked = operands.first().is_some_and(|it| it.text.contains('{'));
    if let [.., Some(one), Some(other)] = &plain[..]
        && row.is_idiom()
        && !is_masked
        && one.name.text == other.name.text
    {
        roles.fill(Role::Ignored);
        roles[0] = Role::Write;
    }

    let mut accesses = Vec::new();
    for ((&operand, role), plain) in operands.iter().zip(roles).zip(&plain) {
        let Some(register) = plain else {
            let address = mentions(operand, is_intel);
            let address = address.iter().filter(|_| role != Role::Ignored);
            accesses.extend(address.map(|it| it.access(AccessKind::Read)));
            continue;
        };
        let masks = &mentions(operand, is_intel)[1..];
        let merges = !masks.is_empty()
            && !operand.text.contains("{z}")
            && !register.registers[0].whole.starts_with('k');
        let role = match role {
            _ if merges => Role::Update,
            Role::VectorDestination if is_avx => Role::Write,
            role => role,
        };
        accesses.extend(role.accesses(register).map(|access| widened(access, is_avx)));
        accesses.extend(masks.iter().map(|mask| mask.access(AccessKind::Read)));
    }
    // A gather or a scatter clears its mask as it goes.
    if mnemonic.contains("gather") || mnemonic.contains("scatter") {
        let masks = accesses.iter().filter(|it| it.registers[0].whole.starts_with('k'));
        let cleared = masks.map(|mask| Access { kind: AccessKind::Write, ..mask.clone() });
        accesses.extend(Vec::from_iter(cleared));
    }

    let size = suffix.or_else(|| operands.first().and_then(|&it| size_of(it, is_intel)));
    let mut unnamed = Vec::from_iter(row.implied());
    if instruction.prefix.text.starts_with("rep") && is_string(row) {
        unnamed.push((Role::Update, "rcx"));
    }
    // A shift by zero leaves the flags as they are.
    let is_by_register = operands.last().is_some_and(|it| it.text.trim_start_matches('%') == "cl");
    if is_by_register
        && ["sh", "sa", "ro"].iter().any(|it| mnemonic.starts_with(it))
        && operands.len() > 1
    {
        unnamed.iter_mut().for_each(|(role, _)| *role = Role::MayWrite);
    }
    for (role, name) in unnamed {
        let name = sized(name, size)?;
        let each = role.kinds().iter().filter_map(|&kind| implied(kind, name, registers));
        accesses.extend(each.map(|access| widened(access, false)));
    }
    if mnemonic == "vzeroupper" {
        let upper = (0..16).map(|it| Register::new(format!("xmm{it}"), 0b110)).collect();
        let name = "the upper halves".to_owned();
        accesses.push(Access { kind: AccessKind::Write, name, span: None, registers: upper });
    }
    Some(row.finish(accesses, convention(abi)))
}

/// A mnemonic's row in the table.
struct Form {
    row: Row,
    roles: Vec<Role>,
    /// The size in bytes that AT&T's suffix gives.
    suffix: Option<u8>,
    is_avx: bool,
}

impl Form {
    fn of(mnemonic: &str, operands: &[Written], is_intel: bool) -> Option<Self> {
        let is_avx = mnemonic.starts_with('v');
        // `movsd` is also a string instruction, which has no operand that is a vector register.
        let has_vector = operands.iter().any(|operand| operand.text.contains("mm"));
        let mnemonic = if mnemonic == "movsd" && !has_vector { "movsl" } else { mnemonic };
        let find = |name: &str, suffix| {
            let legacy = || TABLE.find(name.strip_prefix('v')?, operands.len());
            let (row, roles) = TABLE.find(name, operands.len()).or_else(legacy)?;
            Some(Self { row, roles, suffix, is_avx })
        };
        find(mnemonic, None).or_else(|| {
            let (stem, letter) = mnemonic.split_at_checked(mnemonic.len().checked_sub(1)?)?;
            match letter {
                "b" => find(stem, Some(1)),
                "w" => find(stem, Some(2)),
                "l" => find(stem, Some(4)),
                "d" if is_intel => find(stem, Some(4)),
                "q" => find(stem, Some(8)),
                "x" | "y" | "z" if is_avx => find(stem, None),
                _ => None,
            }
        })
    }
}

fn is_string(row: Row) -> bool {
    row.implied().any(|(_, name)| name == "rdi" || name == "rsi")
}

/// In AT&T's syntax a register has a `%`, and `eax` alone is a symbol.
fn mentions(operand: Written<'_>, is_intel: bool) -> Vec<Mention<'_>> {
    let mut mentions = operand.mentions(registers);
    mentions.retain(|mention| is_intel || mention.name.text.starts_with('%'));
    mentions
}

/// The register that an operand is, if it is not memory or a number.
fn plain_register(operand: Written<'_>, is_intel: bool) -> Option<Mention<'_>> {
    let first = mentions(operand, is_intel).into_iter().next()?;
    let text = operand.text.trim_start_matches('*').split('{').next()?.trim();
    (first.name.text == text).then_some(first)
}

/// Writing 32 bits clears the rest of a general register, and AVX clears the rest of a vector one.
fn widened(mut access: Access, is_avx: bool) -> Access {
    for register in access.registers.iter_mut().filter(|_| !access.kind.is_read()) {
        if register.whole.starts_with('r') && register.parts == DOUBLE_WORD {
            register.parts = QUAD_WORD;
        } else if register.whole.starts_with("xmm") && is_avx {
            register.parts = 0b111;
        }
    }
    access
}

fn size_of(operand: Written, is_intel: bool) -> Option<u8> {
    if let Some(register) = plain_register(operand, is_intel) {
        return match register.registers[0].parts {
            LOW_BYTE | HIGH_BYTE => Some(1),
            WORD => Some(2),
            DOUBLE_WORD => Some(4),
            _ => Some(8),
        };
    }
    let first = operand.text.split_whitespace().next()?.to_ascii_lowercase();
    Some(1 << ["byte", "word", "dword", "qword"].iter().position(|&it| it == first)?)
}

/// `A` is the accumulator at the operand's size, and `D` holds the high half of a value of twice that.
fn sized(name: &'static str, size: Option<u8>) -> Option<&'static str> {
    let names = match name {
        "A" => ["al", "ax", "eax", "rax"],
        "D" => ["ah", "dx", "edx", "rdx"],
        _ => return Some(name),
    };
    Some(names[size?.ilog2() as usize])
}

pub(super) fn registers(name: &str) -> Option<Vec<Register>> {
    let name = name.strip_prefix('%').unwrap_or(name);
    let vector = |(prefix, parts)| Some((format!("xmm{}", numbered(name, prefix, 32)?), parts));
    let (whole, parts) = match name {
        "flags" => ("flags".to_owned(), 0b111),
        "CF" => ("flags".to_owned(), 0b001),
        "OF" => ("flags".to_owned(), 0b010),
        "ZF" | "SF" | "PF" => ("flags".to_owned(), 0b100),
        _ if numbered(name, "k", 8).is_some() => (name.to_owned(), Register::ALL),
        _ => {
            let widths = [("xmm", 0b001), ("ymm", 0b011), ("zmm", 0b111)];
            widths.into_iter().find_map(vector).or_else(|| general(name))?
        }
    };
    Some(vec![Register::new(whole, parts)])
}

fn general(name: &str) -> Option<(String, u8)> {
    let stem = name.trim_end_matches(['b', 'w', 'd']);
    if let Some(8..) = numbered(stem, "r", 32) {
        let parts = match &name[stem.len()..] {
            "b" => LOW_BYTE,
            "w" => WORD,
            "d" => DOUBLE_WORD,
            "" => QUAD_WORD,
            _ => return None,
        };
        return Some((stem.to_owned(), parts));
    }
    const NAMES: [[&str; 5]; 8] = [
        ["rax", "eax", "ax", "al", "ah"],
        ["rbx", "ebx", "bx", "bl", "bh"],
        ["rcx", "ecx", "cx", "cl", "ch"],
        ["rdx", "edx", "dx", "dl", "dh"],
        ["rsi", "esi", "si", "sil", ""],
        ["rdi", "edi", "di", "dil", ""],
        ["rbp", "ebp", "bp", "bpl", ""],
        ["rsp", "esp", "sp", "spl", ""],
    ];
    NAMES.iter().find_map(|names| {
        let place = names.iter().position(|&it| it == name && !it.is_empty())?;
        Some((names[0].to_owned(), [QUAD_WORD, DOUBLE_WORD, WORD, LOW_BYTE, HIGH_BYTE][place]))
    })
}
